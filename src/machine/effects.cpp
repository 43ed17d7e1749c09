// The way into the seam, with DISPLAY and the clock.
#include "cobeq/front/storage/numbers.hpp"
#include "files/job.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/operations.hpp"
#include "seam.hpp"

namespace cobeq::machine {
namespace {

using program::Effect;
using program::EffectKind;

storage::Bytes displayed(Run& run, const Ref& item) {
  const storage::Format& format = *item.format;
  const ByteView bytes = run.memory.view(item.extent);
  storage::Bytes text = storage::displayNumber(format, run.dialect(), bytes);
  if (format.isNumeric()) {
    const storage::DecodedNumber number = storage::decodeNumber(format, run.dialect(), bytes);
    const bool converts = format.usage != storage::Usage::Display || run.dialect().separateSigns;
    if (!number.valid && converts && run.isIbm) run.restOn(Hazard::InvalidDigits);
    if (number.valid && run.options.displaysValues) {
      text = run.codePage.encode(Decimal{number.units, format.scale}.toString()).value_or("");
    }
  }
  if (run.isIbm) return text;
  gnucobol::checkItem(run, format);
  gnucobol::punchSign(run, item);
  return text;
}

void display(Run& run, const Effect& effect) {
  storage::Bytes line;
  for (const program::ExprId id : effect.sends) {
    const Operand operand = fetch(run, id);
    const program::Expr& expr = run.program.exprs[id];
    if (operand.format != nullptr && !isSet(run, operand.text)) run.restOn(Hazard::UnsetStorage);
    if (operand.text.national) run.unsupported("DISPLAY of national text is not modelled");
    if (operand.format != nullptr && run.decision.interface.displays) {
      run.seam.traffic.shown.push_back({keep(run, operand.text.extent), operand.format});
    }
    if (operand.kind == program::ExprKind::Number && !expr.text.empty()) {
      line += run.codePage.encode(expr.text).value_or("");
    } else if (!operand.isNumber) {
      line += view(run, operand.text);
    } else if (operand.format == nullptr ||
               operand.format->category == storage::Category::Pointer) {
      run.unsupported("DISPLAY of a pointer or of a numeric function is not modelled");
    } else {
      line += displayed(run, {operand.text.extent, operand.format});
    }
  }
  Traffic& traffic = run.seam.traffic;
  if (!traffic.lineIsOpen) traffic.displayed.emplace_back();
  traffic.displayed.back() += line;
  traffic.lineIsOpen = !effect.option.empty();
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

}  // namespace

void perform(Run& run, const Effect& effect) {
  checkTraffic(run);
  if (effect.kind == EffectKind::Write && !effect.option.empty() &&
      !run.dialect().addsControlByte) {
    run.unsupported("ADVANCING under the compiler option NOADV is not modelled");
  }
  switch (effect.kind) {
    case EffectKind::Display:
      return display(run, effect);
    case EffectKind::Clock: {
      // The clock sends an unsigned zoned integer, whose digits reach text and groups alike.
      const Operand value = operandOf(clockPart(run, effect.command));
      return move(run, value, resolve(run, effect.receives.front()), UINT32_MAX);
    }
    case EffectKind::Sort:
      return useSort(run, effect);
    default:
      if (effect.kind == EffectKind::Accept && run.seam.job != nullptr)
        return acceptLine(run, effect);
      return effect.file ? useFile(run, effect) : makeRequest(run, effect.request, &effect);
  }
}

}  // namespace cobeq::machine
