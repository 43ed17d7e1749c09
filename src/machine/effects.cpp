// The seam: a request goes out and is recorded, and a reply comes from the fixture.
#include <algorithm>

#include "cobeq/storage/numbers.hpp"
#include "gnucobol_faults.hpp"
#include "gnucobol_refusals.hpp"
#include "operations.hpp"

namespace cobeq::machine {
namespace {

using program::Effect;
using program::EffectKind;

void display(Run& run, const Effect& effect) {
  storage::Bytes line;
  for (const program::ExprId id : effect.sends) {
    const Operand operand = fetch(run, id);
    const program::Expr& expr = run.program.exprs[id];
    if (operand.format != nullptr && !isSet(run, operand.text)) run.restOn(Hazard::UnsetStorage);
    if (operand.text.national) run.unsupported("DISPLAY of national text is not modelled");
    if (operand.kind == program::ExprKind::Number && !expr.text.empty()) {
      line += run.codePage.encode(expr.text).value_or("");
    } else if (!operand.isNumber) {
      line += view(run, operand.text);
    } else if (operand.format == nullptr ||
               operand.format->category == storage::Category::Pointer) {
      run.unsupported("DISPLAY of a pointer or of a numeric function is not modelled");
    } else {
      line += storage::displayNumber(*operand.format, run.dialect(), view(run, operand.text));
      if (run.isIbm) continue;
      gnucobol::checkItem(run, *operand.format);
      gnucobol::punchSign(run, {operand.text.extent, operand.format});
    }
  }
  std::vector<Request>& requests = run.outcome.requests;
  if (run.lineIsOpen) {
    std::ranges::find(requests.rbegin(), requests.rend(), EffectKind::Display, &Request::kind)
        ->bytes += line;
  } else {
    requests.push_back({EffectKind::Display, {}, std::move(line)});
  }
  run.lineIsOpen = !effect.option.empty();
}

Number clockPart(Run& run, const std::string& command) {
  const auto digits = [&](uint32_t start, uint32_t size) {
    return run.memory.digitsAt({run.clock.address + start, size});
  };
  if (command == "TIME") return {digits(8, 8), 0, 8};
  if (command == "DATE") return {digits(2, 6), 0, 6};
  if (command == "DATE YYYYMMDD") return {digits(0, 8), 0, 8};
  const Tracked day = dayNumber(digits(0, 8));
  if (command == "DAY-OF-WEEK") return {(day - 1) % 7 + 1, 0, 1};
  const Tracked dayOfYear = day - dayNumber(digits(0, 4) * 10000 + 101) + 1;
  if (command == "DAY") return {concatenate(digits(2, 2), dayOfYear, 1000), 0, 5};
  return {concatenate(digits(0, 4), dayOfYear, 1000), 0, 7};
}

/// Puts the status where the file wants it. Without such a place, a failure ends the run.
void answer(Run& run, const program::File& file, std::string_view status) {
  run.raised = 0;
  if (!file.status && status != "00") {
    run.unsupported("a failure of file " + file.name + " without FILE STATUS is not modelled");
  }
  if (!file.status) return;
  const Text text = temporaryText(run, run.codePage.encode(status).value_or(""));
  copyText(run, text, resolve(run, file.status).extent);
}

void useOutputFile(Run& run, const Effect& effect) {
  const program::File& file = run.program.files[effect.file];
  const bool isSequential = file.organization == program::Organization::Sequential ||
                            file.organization == program::Organization::LineSequential;
  if (!isSequential || (effect.kind == EffectKind::Open && effect.command != "OUTPUT")) {
    run.unsupported("reading or updating file " + file.name + " is not modelled");
  }
  if (run.isOpen[effect.file] == (effect.kind == EffectKind::Open)) {
    run.unsupported("using file " + file.name +
                    (run.isOpen[effect.file] ? " while it is open" : " while it is closed") +
                    " is not modelled");
  }
  if (effect.kind == EffectKind::Write) {
    Text record = examined(run, effect.sends.front());
    if (file.recordLength) {
      const Tracked length = cutTo(numberOf(run, operandOf(resolve(run, file.recordLength))), 0);
      if (!run.decide(Assumption::Safe, within(length, 1, record.size()))) {
        run.unsupported("writing a record of a length outside its limits is not modelled");
      }
      record = record.part(0, run.pin(length));
    }
    run.outcome.requests.push_back(
        {EffectKind::Write, effect.file, storage::Bytes(view(run, record))});
  } else {
    if (effect.kind == EffectKind::Open) {
      std::erase_if(run.outcome.requests,
                    [&](const Request& old) { return old.file == effect.file; });
    }
    run.isOpen[effect.file] = effect.kind == EffectKind::Open;
  }
  answer(run, file, "00");
}

}  // namespace

void perform(Run& run, const Effect& effect) {
  constexpr size_t requestLimit = 1'000'000;
  if (run.outcome.requests.size() >= requestLimit) {
    run.undefined(Hazard::Endless, "it has written a million lines");
  }
  switch (effect.kind) {
    case EffectKind::Display:
      return display(run, effect);
    case EffectKind::Clock: {
      // The clock sends an unsigned zoned integer, whose digits reach text and groups alike.
      const Operand value = operandOf(clockPart(run, effect.command));
      return move(run, value, resolve(run, effect.receives.front()), UINT32_MAX);
    }
    case EffectKind::Open:
    case EffectKind::Close:
    case EffectKind::Write:
      return useOutputFile(run, effect);
    default:
      break;
  }
  const program::StatementId statement = run.program.instructions[run.outcome.at].statement;
  const bool isExec = effect.kind >= EffectKind::Sql;
  run.unsupported(run.program.statements[statement].verb + (isExec ? " " + effect.command : "") +
                  " is not modelled");
}

}  // namespace cobeq::machine
