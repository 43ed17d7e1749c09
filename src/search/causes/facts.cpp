#include "causes/facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/symptoms.hpp"
#include "emit/provenance.hpp"
#include "values/moments.hpp"

namespace cobeq::search {
namespace {

using Kind = Quantity::Kind;

const program::Predicate& predicateOfBranch(const program::Program& program,
                                            program::InstructionId at) {
  return program
      .predicates[std::get<program::Branch>(program.instructions[at].operation).predicate];
}

bool isLiteral(const program::Program& program, program::ExprId id) {
  return program.exprs[id].kind <= program::ExprKind::Zero;
}

/// Only so many characters of a text are quantities by themselves.
constexpr uint32_t charactersOfText = 12;

}  // namespace

std::span<const Fact> valuesOf(const Facts& facts, QuantityId quantity) {
  return {std::ranges::lower_bound(facts, quantity, {}, &Fact::quantity),
          std::ranges::upper_bound(facts, quantity, {}, &Fact::quantity)};
}

std::string testInWords(const program::Program& program, program::InstructionId branch,
                        bool holds) {
  using enum program::Test;
  const program::Predicate& predicate = predicateOfBranch(program, branch);
  if (predicate.test > GreaterOrEqual)
    return holds ? predicate.text : "NOT (" + predicate.text + ")";
  constexpr std::array opposites{NotEqual, Equal, GreaterOrEqual, Greater, LessOrEqual, Less};
  return fmt::format(
      "{} {} {}", toText(program, predicate.left),
      relationText(holds ? predicate.test : opposites.at(static_cast<size_t>(predicate.test))),
      toText(program, predicate.right));
}

Quantities::Quantities(const CaseRunner& runner, std::function<bool(std::string_view)> isSecret)
    : runner_(runner),
      isSecret_(std::move(isSecret)),
      isRepeated_(runner.program().instructions.size()) {
  std::vector<const Seed*> lastSeen(isRepeated_.size());
  for (const Seed& seed : runner.seeds()) {
    for (const Gauge& gauge : seed.run.gauges) {
      if (std::exchange(lastSeen[gauge.at.index], &seed) == &seed)
        isRepeated_[gauge.at.index] = true;
    }
  }
}

bool Quantities::namesSecret(std::string_view text) const {
  return std::ranges::any_of(splitWords(text, " ().,[]/"), isSecret_);
}

bool Quantities::isSecret(const Cell& cell) const {
  const analysis::Decision& decision = runner_.model().decision;
  const analysis::Field* first = cell.slot().field;
  const auto isSecretPart = [&](const analysis::Field& field) {
    return field.region == first->region && field.offset >= first->offset &&
           field.offset < first->offset + cell.size && isSecret_(field.key);
  };
  return namesSecret(keyOf(decision, cell)) ||
         (first != nullptr && cell.site.holder == Site::Holder::Interface &&
          std::ranges::any_of(decision.interface.inputs, isSecretPart));
}

formats::Value Quantities::shownValue(const Case& input, const Cell& cell) const {
  return isSecret(cell) ? formats::text("***") : input.value(cell);
}

/// None if it would show a secret value.
QuantityId Quantities::add(Quantity quantity) {
  if (quantity.kind != Kind::Flag &&
      (namesSecret(quantity.text) || (quantity.cell && isSecret(*quantity.cell))))
    return {};
  const auto [place, isNew] = byText_.try_emplace(
      fmt::format("{} {} {}", quantity.text, static_cast<int>(quantity.kind), quantity.scale));
  if (isNew) place->second = all_.add(std::move(quantity));
  return place->second;
}

const std::vector<QuantityId>& Quantities::idsOf(const Gauge& gauge) {
  const uint64_t key = uint64_t{gauge.at.index} << 32 | gauge.receiver << 16 |
                       static_cast<uint8_t>(gauge.scale) << 8 | static_cast<int>(gauge.kind) << 1 |
                       (gauge.holds ? 1 : 0);
  const auto [place, isNew] = ofGauges_.try_emplace(key);
  if (!isNew) return place->second;
  const program::Program& program = runner_.program();
  Quantity number{.kind = Kind::Number, .scale = gauge.scale, .remoteness = 2, .at = gauge.at};
  if (gauge.kind == Gauge::Kind::Store) {
    const program::PlaceId receiver = runner_.receiverOf(gauge.at, gauge.receiver);
    number.text = receiver ? program.places[receiver].text : "a result";
    const QuantityId anywhere = add(number);
    const auto inexact = [&] {
      return gauge.holds ? add({.text = number.text + " has digits to drop",
                                .at = gauge.at,
                                .isOfRounding = true})
                         : QuantityId();
    };
    const QuantityId inexactAnywhere = inexact();
    const program::Statement& statement =
        program.statements[program.instructions[gauge.at].statement];
    if (!statement.lines.empty())
      number.text += fmt::format(" at line {}", lineOf(program, statement.lines.front()).line);
    return place->second = {anywhere, add(number), inexactAnywhere, inexact()};
  }
  const program::Predicate& predicate = predicateOfBranch(program, gauge.at);
  if (predicate.inLoop) return place->second = {QuantityId()};
  place->second = {add({.text = testInWords(program, gauge.at, gauge.holds), .at = gauge.at})};
  if (gauge.kind != Gauge::Kind::Numbers) return place->second;
  number.text = toText(program, predicate.left);
  if (!isLiteral(program, predicate.right)) number.text += " - " + toText(program, predicate.right);
  place->second.push_back(add(number));
  return place->second;
}

/// The whole cell, then the same in any row, then its parts.
const std::vector<QuantityId>& Quantities::idsOf(const Cell& cell) {
  const bool isStaged = cell.site.holder != Site::Holder::Interface;
  const auto [place, isNew] =
      ofCells_.try_emplace({cell.site.slot, isStaged ? cell.site.list : 0, cell.size});
  std::vector<QuantityId>& ids = place->second;
  if (!isNew) return ids;
  const analysis::Decision& decision = runner_.model().decision;
  const bool isCode = cell.meaning().role == Role::Code || cell.meaning().role == Role::Flag;
  const std::string key = keyOf(decision, cell, !isStaged);
  Quantity whole{.text = key,
                 .kind = cell.kind == CellKind::Date   ? Kind::Date
                         : cell.kind == CellKind::Text ? Kind::Text
                         : isCode                      ? Kind::Code
                                                       : Kind::Number,
                 .scale = cell.kind == CellKind::Number ? cell.slot().format.scale : 0,
                 .remoteness = isCode ? 0 : 1,
                 .cell = cell,
                 .isWholeCell = true};
  ids = {add(whole), QuantityId()};
  const auto addPart = [&](std::string text, Kind kind, int remoteness) {
    ids.push_back(add({std::move(text), kind, 0, remoteness, cell}));
  };
  if (const std::string anyRow = target::withoutNumbers(key); anyRow != key && ids[0]) {
    whole.text = "some " + anyRow;
    whole.remoteness = 1;
    whole.isOfAnyRow = true;
    ids[1] = add(whole);
  }
  if (cell.kind == CellKind::Date) {
    addPart("the weekday of " + key, Kind::Weekday, 1);
    addPart("the month of " + key, Kind::Number, 2);
    addPart("the day of the month of " + key, Kind::Number, 2);
  } else if (cell.kind == CellKind::Text && cell.size > 1 && !isStaged) {
    addPart("the length of " + key, Kind::Number, 2);
    for (uint32_t at = 0;
         at < std::min(cell.size, charactersOfText) && cell.meaning().role != Role::Words; ++at)
      addPart(fmt::format("character {} of {}", at + 1, key), Kind::Text, 2);
  }
  return ids;
}

QuantityId Quantities::idOf(analysis::RuleId rule) {
  const auto [place, isNew] = ofRules_.try_emplace(rule.index);
  const program::ArmId id = runner_.model().decision.rules[rule].arm;
  if (!isNew || !id) return place->second;
  const program::Program& program = runner_.program();
  const program::Arm& arm = program.arms[id];
  const std::string text = arm.outcome.empty()
                               ? "the COBOL reaches " + program.paragraphs[arm.paragraph].name
                               : join(arm.outcome, " AND ");
  return place->second = add({.text = text, .at = arm.enter});
}

int64_t Quantities::numberOfText(const std::string& text) {
  const auto [place, isNew] = numbersOfTexts_.try_emplace(text, texts_.size());
  if (isNew) texts_.push_back(text);
  return place->second;
}

void Quantities::addCell(const Case& input, const Cell& cell, Facts& facts) {
  const std::vector<QuantityId>& ids = idsOf(cell);
  const std::string text = cell.kind == CellKind::Text ? input.text(cell) : "";
  const std::optional<int64_t> value =
      cell.kind == CellKind::Text ? numberOfText(text) : input.number(cell);
  if (!value) {
    facts.push_back({add({keyOf(runner_.model().decision, cell, false) +
                          (cell.kind == CellKind::Date ? " is no date" : " is no number")})});
    return;
  }
  facts.insert(facts.end(), {{ids[0], *value}, {ids[1], *value}});
  if (cell.kind == CellKind::Date) {
    const int64_t date = dateOfDayNumber(*value);
    facts.insert(facts.end(),
                 {{ids[2], *value % 7}, {ids[3], date / 100 % 100}, {ids[4], date % 100}});
  } else if (ids.size() > 2) {
    facts.push_back({ids[2], std::ssize(text)});
    for (size_t at = 0; at + 3 < ids.size() && at < text.size(); ++at)
      facts.push_back({ids[at + 3], -static_cast<int64_t>(static_cast<uint8_t>(text[at]))});
  }
}

void Quantities::addDaysBetween(const Case& input, Facts& facts) {
  constexpr size_t mostDates = 8;
  std::vector<std::pair<const Cell*, int64_t>> dates;
  for (const Cell& cell : input.cells()) {
    const auto day =
        cell.kind == CellKind::Date && dates.size() < mostDates ? input.number(cell) : std::nullopt;
    if (!day) continue;
    for (const auto& [other, otherDay] : dates) {
      const auto [place, isNew] = ofDays_.try_emplace({other->site.slot, cell.site.slot});
      if (isNew && !isSecret(*other) && !isSecret(cell)) {
        const analysis::Decision& decision = runner_.model().decision;
        place->second = add({fmt::format("the number of days from {} to {}",
                                         keyOf(decision, *other), keyOf(decision, cell)),
                             Kind::Number, 0, 2});
      }
      facts.push_back({place->second, *day - otherDay});
    }
    dates.emplace_back(&cell, *day);
  }
}

/// Two tests of a loop may each hold for another row, and say nothing of any one.
void Quantities::addTestsOfOnePass(const CaseRun& run, Facts& facts) {
  constexpr size_t reach = 5;
  std::vector<std::pair<program::InstructionId, QuantityId>> pass;
  for (const Gauge& gauge : run.gauges) {
    const QuantityId id =
        gauge.kind == Gauge::Kind::Store || !isRepeated_[gauge.at.index] ? QuantityId() : of(gauge);
    if (!id) continue;
    if (std::ranges::count(pass, gauge.at, [](const auto& one) { return one.first; }) > 0)
      pass.clear();
    for (const auto& [at, earlier] : std::span(pass).last(std::min(pass.size(), reach))) {
      const auto [place, isNew] = ofPairs_.try_emplace(uint64_t{earlier.index} << 32 | id.index);
      if (isNew)
        place->second =
            add({.text = fmt::format("{} and {} hold together", all_[earlier].text, all_[id].text),
                 .at = gauge.at});
      facts.push_back({place->second});
    }
    pass.emplace_back(gauge.at, id);
  }
}

void Quantities::addHazards(const CaseRun& run, Facts& facts) {
  const program::Program& program = runner_.program();
  for (const machine::Note& note : run.notes) {
    const auto flag = [&](const std::string& text) {
      facts.push_back({add({.text = text, .at = note.at})});
    };
    const program::PlaceId receiver = runner_.receiverOf(note.at, 0);
    if (note.hazard == machine::Hazard::Overflow && receiver) {
      const storage::Format& format = program.formatOf(receiver);
      flag(fmt::format("a result has more than {} before the point, and loses the others",
                       counted(std::max(format.digits - format.scale, 0), "digit")));
    } else if (const program::StatementId statement = program.instructions[note.at].statement) {
      flag(fmt::format("the COBOL's {}{} {}", program.statements[statement].verb,
                       receiver ? " into " + program.places[receiver].text : "",
                       describe(note.hazard)));
    }
  }
}

Facts Quantities::factsOf(const Case& input, const CaseRun& run) {
  Facts facts;
  facts.reserve(2 * run.gauges.size() + run.fires.size() + 4 * input.cells().size());
  for (const Gauge& gauge : run.gauges) {
    const std::vector<QuantityId>& ids = idsOf(gauge);
    if (gauge.kind == Gauge::Kind::Store) {
      facts.insert(facts.end(), {{ids[0], gauge.left}, {ids[1], gauge.left}, {ids[2]}, {ids[3]}});
      continue;
    }
    facts.push_back({ids[0]});
    if (ids.size() == 1) continue;
    const bool isAlone =
        isLiteral(runner_.program(), predicateOfBranch(runner_.program(), gauge.at).right);
    facts.push_back({ids[1], gauge.left - (isAlone ? 0 : gauge.right)});
  }
  for (const analysis::RuleId rule : run.fires) facts.push_back({idOf(rule)});
  for (const Cell& cell : input.cells()) addCell(input, cell, facts);
  addDaysBetween(input, facts);
  addTestsOfOnePass(run, facts);
  addHazards(run, facts);
  if (run.kind == FixtureClass::Invalid)
    facts.push_back({add({"some input is no value of its type"})});
  if (run.isDeep) facts.push_back({add({"the input passes the validations"})});
  std::erase_if(facts, [](const Fact& fact) { return !fact.quantity; });
  std::ranges::sort(facts);
  facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
  return {facts.begin(), facts.end()};
}

std::string Quantities::valueInWords(QuantityId id, int64_t value) const {
  constexpr std::array weekdays{"Sunday",   "Monday", "Tuesday", "Wednesday",
                                "Thursday", "Friday", "Saturday"};
  switch (all_[id].kind) {
    case Kind::Date:
      return momentText("YYYY-MM-DD", dateOfDayNumber(value), 0);
    case Kind::Weekday:
      return weekdays.at(value);
    case Kind::Text:
      return formats::toJsonLine(
          formats::text(value < 0 ? std::string(1, value < -127 ? '?' : static_cast<char>(-value))
                                  : texts_.at(value)));
    case Kind::Flag:
    case Kind::Number:
    case Kind::Code:
      break;
  }
  return Decimal{value, all_[id].scale}.toString();
}

}  // namespace cobeq::search
