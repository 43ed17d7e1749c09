#include "cases/changer.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

bool isEquality(const Gauge& gauge) {
  return gauge.kind == Gauge::Kind::Numbers && gauge.left == gauge.right;
}

bool isTestOfEquality(const program::Program& program, program::InstructionId at) {
  const program::Predicate& predicate =
      program.predicates[std::get<program::Branch>(program.instructions[at].operation).predicate];
  return predicate.test <= program::Test::NotEqual && !predicate.inLoop &&
         program.exprs[predicate.left].kind == program::ExprKind::Read &&
         program.exprs[predicate.right].kind == program::ExprKind::Read;
}

}  // namespace

std::vector<std::pair<std::string, formats::List*>> listsIn(formats::Object& given) {
  std::vector<std::pair<std::string, formats::List*>> lists;
  for (auto& [key, value] : given) {
    if (!key.starts_with('$')) continue;
    if (auto* list = std::get_if<formats::List>(&value.data)) lists.emplace_back(key, list);
    auto* members = std::get_if<formats::Object>(&value.data);
    for (size_t at = 0; members != nullptr && at < members->size(); ++at) {
      auto& [name, member] = (*members)[at];
      if (auto* list = std::get_if<formats::List>(&member.data))
        lists.emplace_back(key + name, list);
    }
  }
  return lists;
}

bool Changer::changeOneCell(Case& input, FixtureClass kind) {
  for (int tries = 0; tries < 8 && !input.cells().empty(); ++tries) {
    const Cell& cell = dice_.anyOf(input.cells());
    // A key's change costs a new frame, and most text of a record decides nothing.
    const bool isDull = cell.link != 0 || cell.slot().count == 0;
    if ((!isDull || dice_.chance(25)) && drawer_.change(input, cell, kind)) return true;
  }
  return false;
}

bool Changer::change(Case& input, const Case& donor, FixtureClass kind) {
  const size_t way = dice_.below(100);
  if (input.cells().empty() || way < 10) {
    if (rearrange(input, donor)) return true;
  } else if (way < 22) {
    if (borrowCells(input, donor)) return true;
  } else if (way < 34) {
    const auto date = std::ranges::find(input.cells(), CellKind::Date, &Cell::kind);
    const std::optional<int64_t> from =
        date == input.cells().end() ? std::nullopt : input.number(*date);
    if (from && drawer_.change(input, *date, FixtureClass::Ordinary)) {
      drawer_.shiftDates(input, input.number(*date).value_or(*from) - *from, &*date);
      return true;
    }
  }
  return changeOneCell(input, kind);
}

/// Cells that lie together often belong together, as the fields of one line of a claim do.
bool Changer::borrowCells(Case& input, const Case& donor) {
  const std::vector<Cell>& cells = input.cells();
  const size_t first = dice_.below(cells.size());
  const size_t end =
      std::min<size_t>(first + 1 + dice_.ofAnySize(std::ssize(cells) / 2), cells.size());
  bool hasChanged = false;
  for (size_t at = first; at < end; ++at) {
    const Cell* other = cells[at].link == 0 ? donor.counterpartOf(cells[at]) : nullptr;
    if (other != nullptr) hasChanged |= input.setBytes(cells[at], donor.bytes(*other));
  }
  return hasChanged;
}

/// Repeats, drops, swaps or borrows a record of a file. Replies keep to the order of the requests.
bool Changer::rearrange(Case& input, const Case& donor) {
  const auto isOfRecord = [](const Cell& cell) {
    return cell.site.holder == Site::Holder::Record || cell.site.holder == Site::Holder::Row;
  };
  if (std::ranges::none_of(input.cells(), isOfRecord)) return false;
  constexpr size_t mostRecords = 12;
  formats::Object given = runner_.givenOf(input);
  auto lists = listsIn(given);
  std::erase_if(lists, [](const auto& one) {
    return (!one.first.starts_with("$files") && !one.first.starts_with("$tables")) ||
           one.second->empty();
  });
  if (lists.empty()) return false;
  const auto& [name, list] = dice_.anyOf(lists);
  const auto place = list->begin() + dice_.below(list->size());
  const size_t way = dice_.below(100);
  if (way < 20 || list->size() >= mostRecords) {
    list->erase(place);
  } else if (way < 30) {
    std::swap(*place, (*list)[dice_.below(list->size())]);
  } else if (way < 65) {
    list->insert(place, formats::Value(*place));
  } else {
    formats::Object other = runner_.givenOf(donor);
    for (const auto& [otherName, records] : listsIn(other)) {
      if (otherName == name && !records->empty()) list->insert(place, dice_.anyOf(*records));
    }
  }
  std::optional<Case> changed = runner_.caseOf(given);
  if (!changed) return false;
  input = *std::move(changed);
  return true;
}

bool Changer::mendEquality(Case& input, const CaseRun& run, const Case& parent,
                           const CaseRun& parentRun) {
  for (const Gauge& gauge : run.gauges) {
    const auto wasEqual = [&](const Gauge& old) { return old.at != gauge.at || isEquality(old); };
    if (gauge.kind != Gauge::Kind::Numbers || isEquality(gauge) ||
        !isTestOfEquality(runner_.program(), gauge.at))
      continue;
    const auto old = std::ranges::find(parentRun.gauges, gauge.at, &Gauge::at);
    if (old == parentRun.gauges.end() || !std::ranges::all_of(parentRun.gauges, wasEqual)) continue;
    const auto [kept, wanted] = gauge.left == old->left ? std::pair(gauge.left, gauge.right)
                                                        : std::pair(gauge.right, gauge.left);
    // Totals follow what they count.
    for (auto cell = input.cells().rbegin(); cell != input.cells().rend(); ++cell) {
      if (cell->kind != CellKind::Number || cell->slot().format.scale != gauge.scale ||
          cell->link != 0 || input.number(*cell) != kept)
        continue;
      const Cell* before = parent.counterpartOf(*cell);
      if (before != nullptr && parent.number(*before) == kept)
        return input.setNumber(*cell, wanted);
    }
  }
  return false;
}

std::optional<CaseRun> Changer::runMended(Case& input, const Case& parent,
                                          const CaseRun& parentRun) {
  std::optional<CaseRun> run = runner_.run(input);
  for (int tries = 0; tries < 3 && run && mendEquality(input, *run, parent, parentRun); ++tries)
    run = runner_.run(input);
  return run;
}

std::optional<int64_t> Changer::measured(Case input, const Measure& measure) {
  const std::optional<CaseRun> run = runner_.run(input);
  return run ? measure(input, *run) : std::nullopt;
}

bool Changer::approach(Case& input, const Measure& measure, int64_t target) {
  constexpr int mostCells = 8;
  constexpr int mostSteps = 8;
  const std::optional<int64_t> start = measured(input, measure);
  const size_t count = input.cells().size();
  for (size_t at = 0, first = dice_.below(count + 1), tried = 0;
       start && at < count && tried < mostCells; ++at) {
    const Cell& cell = input.cells()[(first + at) % count];
    const std::optional<int64_t> from = input.number(cell);
    if (!from || cell.link != 0 || cell.meaning().role == Role::Code) continue;
    ++tried;
    // The secant method, from a first step that is large enough to show through any rounding.
    std::pair last(*from, *start);
    int64_t next = *from + (cell.kind == CellKind::Date ? 400 : std::abs(*from) / 16 + 1);
    std::pair best = last;
    for (int step = 0; step < mostSteps && best.second != target; ++step) {
      Case moved = input;
      const auto value = moved.setNumber(cell, next) ? measured(moved, measure) : std::nullopt;
      if (!value || *value == last.second) break;
      if (std::abs(*value - target) < std::abs(best.second - target)) best = {next, *value};
      const Integer leap = Integer(target - *value) * (next - last.first) / (*value - last.second);
      const int64_t toward =
          (target > *value) == ((*value > last.second) == (next > last.first)) ? 1 : -1;
      last = {next, *value};
      next = std::clamp<Integer>(leap.isZero() ? Integer(next + toward) : leap + next,
                                 -largestUnits, largestUnits)
                 .toInt64();
    }
    if (best.first != *from && 4 * std::abs(best.second - target) <= std::abs(*start - target))
      return input.setNumber(cell, best.first);
  }
  return false;
}

}  // namespace cobeq::search
