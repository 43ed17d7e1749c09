// A fixture for each row of a constant table, in which a change of any of its cells shows.
#include <algorithm>
#include <bit>

#include "emit/write_up.hpp"
#include "variety/lookups.hpp"
#include "variety/variety.hpp"

#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

using formats::because;
using formats::ReasonKind;

/// Two bits for each of a row's first columns: it is one higher, and it is one lower.
using Cells = std::bitset<256>;

struct RowsShown {
  Input input;
  Grade grade = Grade::NoAnswer;
  std::map<std::pair<size_t, uint32_t>, Cells> cells;  ///< By table and row.
};

class RowSearch {
 public:
  RowSearch(const Context& context, Crew& crew, std::vector<Choice>& choices)
      : context_(context), tables_(context.plan.tables), crew_(crew), choices_(choices) {
    for (const ConstantTable& table : tables_) {
      State& state = states_.emplace_back();
      state.shown.resize(table.shifts.size());
      state.misses.resize(table.shifts.size());
    }
  }

  void readChoices() {
    constexpr size_t inRound = 16;
    std::vector<const Choice*> all;
    for (const Choice& choice : choices_) {
      if (isUsable(choice.grade)) all.push_back(&choice);
    }
    // Those that were made for a cell come first, and cells count in the mildest class.
    std::ranges::stable_sort(all, {}, [&](const Choice* choice) {
      return std::pair(classOf(choice->grade), !isForCell(*choice));
    });
    for (size_t first = 0; first < all.size(); first += inRound) {
      std::vector<RowsShown> runs(std::min(inRound, all.size() - first));
      crew_.forEach(runs.size(), [&](size_t at, Runner& runner) {
        const Choice& choice = *all[first + at];
        const Runner::Pin pin(runner, choice.fixed.get());
        runs[at] = shownBy(runner, choice.input, {}, choice.isOfTable() || isForCell(choice));
      });
      for (size_t at = 0; at < runs.size(); ++at) {
        const Choice& choice = *all[first + at];
        if (!isOrdinary(choice.grade)) {
          harsher_.push_back(std::move(runs[at]));
        } else if (const auto rows = add(runs[at]); canStartFrom(context_, choice)) {
          for (const auto& [table, row] : rows)
            states_[table].starts.emplace_back(choice.input, row);
        }
      }
    }
  }

  void seek(size_t index) {
    constexpr size_t inRound = 32;
    State& state = states_[index];
    const size_t rows = std::min<size_t>(state.shown.size(), context_.tableRows);
    std::vector<uint32_t> open;
    for (uint32_t row = 0; row < rows; ++row) {
      if ((state.live & cellsOf(index, row) & ~state.shown[row]).any()) open.push_back(row);
    }
    if (open.empty()) return;
    findLookups(index);
    for (size_t first = 0; first < open.size(); first += inRound) {
      std::vector<std::vector<RowsShown>> found(std::min(inRound, open.size() - first));
      crew_.forEach(found.size(), [&](size_t at, Runner& runner) {
        found[at] = fixturesFor(runner, index, open[first + at]);
      });
      for (size_t at = 0; at < found.size(); ++at) {
        for (const RowsShown& run : found[at]) accept(index, open[first + at], run);
      }
      crew_.report(context_.decision.name + ": rows of " + nameOf(index));
    }
  }

  void account(formats::Inventory& inventory) {
    for (const RowsShown& run : harsher_) add(run);
    for (size_t index = 0; index < tables_.size(); ++index)
      inventory.tables.push_back(accountOf(index));
  }

 private:
  struct Start {
    RowLookup lookup;
    Cells shows;
  };
  struct State {
    std::vector<Cells> shown;
    std::vector<uint32_t> misses;  ///< The choices that have used the row, and shown no more of it.
    Cells live;                    ///< Those that show in some row.
    std::vector<std::pair<Input, uint32_t>> starts;
    std::vector<Start> lookups;
  };

  bool isForCell(const Choice& choice) const {
    return std::ranges::any_of(choice.duties, [&](const Duty& duty) {
      return context_.plan.goals[duty.goal].message.kind == Says::EntryOff;
    });
  }

  std::string nameOf(size_t table) const {
    return context_.program.items[tables_[table].item].nameOrFiller();
  }

  std::optional<analysis::Assignment> changed(size_t table, uint32_t row, size_t cell) const {
    const std::vector<TableColumn>& columns = tables_[table].columns;
    if (cell / 2 >= columns.size()) return std::nullopt;
    // Rounding can hide a unit less where it shows a unit more.
    const program::Item& item = context_.program.items[columns[cell / 2].item];
    if (cell % 2 == 1 && !columns[cell / 2].isOrdered &&
        !context_.program.formats[item.format].isNumeric())
      return std::nullopt;
    return changedCell(context_.program, columns[cell / 2], tables_[table].shifts[row],
                       cell % 2 == 0 ? 1 : -1);
  }

  /// Those that can be changed.
  Cells cellsOf(size_t table, uint32_t row) const {
    Cells cells;
    for (size_t cell = 0; cell < std::min(cells.size(), 2 * tables_[table].columns.size()); ++cell)
      cells[cell] = changed(table, row, cell).has_value();
    return cells;
  }

  /// Tries the `wanted` cells of one row, or else the open ones of each row that the run uses.
  RowsShown shownBy(Runner& runner, const Input& input,
                    const std::map<std::pair<size_t, uint32_t>, Cells>& wanted,
                    bool isThorough = false) const {
    constexpr uint32_t mostMisses = 24;
    const std::vector<std::set<uint32_t>> used = rowsUsedBy(runner, input);
    RowsShown run{input, runner.lastSurvey().grade};
    if (!isUsable(run.grade)) return run;
    std::deque<analysis::Assignment> patches;
    std::vector<Trial> trials;
    std::vector<std::pair<Cells*, size_t>> cells;
    for (size_t table = 0; table < used.size(); ++table) {
      for (const uint32_t row : used[table]) {
        const auto own = wanted.find({table, row});
        if (wanted.empty() ? !isThorough && states_[table].misses[row] > mostMisses
                           : own == wanted.end())
          continue;
        const Cells open = wanted.empty() ? ~states_[table].shown[row] : own->second;
        for (size_t cell = 0; cell < std::min(open.size(), 2 * tables_[table].columns.size());
             ++cell) {
          auto patch = open[cell] ? changed(table, row, cell) : std::nullopt;
          if (!patch) continue;
          trials.push_back({.patch = &patches.emplace_back(std::move(*patch))});
          cells.emplace_back(&run.cells[{table, row}], cell);
        }
      }
    }
    runner.tryFaults(trials);
    for (size_t at = 0; at < trials.size(); ++at)
      cells[at].first->set(cells[at].second, trials[at].shows);
    return run;
  }

  /// Returns the tables and rows of which it shows more.
  std::vector<std::pair<size_t, uint32_t>> add(const RowsShown& run) {
    std::vector<std::pair<size_t, uint32_t>> rows;
    for (const auto& [where, cells] : run.cells) {
      State& state = states_[where.first];
      (cells & ~state.shown[where.second]).any() ? rows.push_back(where)
                                                 : void(++state.misses[where.second]);
      state.shown[where.second] |= cells;
      state.live |= cells;
    }
    return rows;
  }

  /// Of the starts, those that show most, and a few for each cell that these do not.
  void findLookups(size_t index) {
    constexpr size_t mostStarts = 96;
    constexpr size_t forEachCell = 3;
    State& state = states_[index];
    const ConstantTable& table = tables_[index];
    const auto starts = spreadOver(state.starts, mostStarts);
    std::vector<std::pair<Cells, size_t>> ranked(starts.size());
    std::vector<uint8_t> isLikely(starts.size());
    crew_.forEach(starts.size(), [&](size_t at, Runner& runner) {
      const std::pair where(index, starts[at].second);
      ranked[at] = {shownBy(runner, starts[at].first, {{where, state.live}}).cells[where], at};
      runner.run(starts[at].first);
      isLikely[at] = runner.flaws().isUnlikely ? 0 : 1;
    });
    std::ranges::stable_sort(ranked, std::greater(), [&](const auto& one) {
      return 3 * one.first.count() + size_t{4} * isLikely[one.second];
    });
    std::map<std::pair<uint32_t, size_t>, size_t> showers;
    std::erase_if(ranked, [&](const auto& one) {
      bool isNeeded = false;
      for (size_t cell = 0; cell < one.first.size(); ++cell) {
        const uint32_t outer = starts[one.second].second / table.dimensions.back().count;
        if (one.first[cell] && showers[{outer, cell}]++ < forEachCell) isNeeded = true;
      }
      return !isNeeded;
    });
    std::vector<std::optional<RowLookup>> lookups(ranked.size());
    crew_.forEach(ranked.size(), [&](size_t at, Runner& runner) {
      const auto& [input, row] = starts[ranked[at].second];
      lookups[at].emplace(runner, index, input, row);
    });
    for (size_t at = 0; at < ranked.size(); ++at)
      state.lookups.push_back({std::move(*lookups[at]), ranked[at].first});
  }

  std::vector<RowsShown> fixturesFor(Runner& runner, size_t index, uint32_t row) const {
    const State& state = states_[index];
    const std::pair where(index, row);
    Cells open = state.live & cellsOf(index, row) & ~state.shown[row];
    std::vector<RowsShown> found;
    std::set<Input> tried;
    for (const Start& start : state.lookups) {
      for (size_t cell = 0; cell < std::min(open.size(), 2 * tables_[index].columns.size());
           ++cell) {
        if (!open[cell] || !start.shows[cell]) continue;
        std::optional<Input> input = start.lookup.inputFor(row, &tables_[index].columns[cell / 2]);
        if (!input || !tried.insert(*input).second) continue;
        RowsShown run = shownBy(runner, *input, {{where, open}});
        if (run.cells[where].none() || !isOrdinary(run.grade = runner.gradeOf(*input))) continue;
        open &= ~run.cells[where];
        found.push_back(std::move(run));
      }
    }
    return found;
  }

  void accept(size_t index, uint32_t row, const RowsShown& run) {
    add(run);
    std::vector<std::string> columns;
    const Cells& cells = run.cells.at({index, row});
    for (size_t at = 0; at < std::min(tables_[index].columns.size(), cells.size() / 2); ++at) {
      if (cells[2 * at] || cells[2 * at + 1])
        columns.push_back(context_.program.items[tables_[index].columns[at].item].name);
    }
    choices_.push_back({.input = run.input,
                        .grade = run.grade,
                        .about = {Says::RowOfTable,
                                  {std::to_string(row + 1), nameOf(index), join(columns, ", ")}}});
  }

  formats::Reason whyUnused(size_t index, uint32_t row) const {
    const State& state = states_[index];
    if (row >= context_.tableRows)
      return because(ReasonKind::PastRowLimit, {std::to_string(context_.tableRows)});
    const auto twin =
        state.lookups.empty() ? std::nullopt : state.lookups.front().lookup.twinOf(row);
    return twin ? because(ReasonKind::SameKey, {std::to_string(*twin + 1)})
                : because(ReasonKind::NoLookup);
  }

  formats::ConstantTable accountOf(size_t index) const {
    const ConstantTable& table = tables_[index];
    const State& state = states_[index];
    const formats::SourceLine line =
        lineOf(context_.program, context_.program.items[table.item].location);
    formats::ConstantTable account{nameOf(index), line.file, line.line,
                                   static_cast<uint32_t>(table.shifts.size())};
    const auto shows = [](const Cells& cells, size_t column) {
      return 2 * column < cells.size() && (cells[2 * column] || cells[2 * column + 1]);
    };
    const auto addGap = [&](uint32_t row, size_t column) {
      account.gaps.push_back({row, context_.program.items[table.columns[column].item].name,
                              formats::SideStatus::Unreached, because(ReasonKind::NotShown)});
    };
    for (size_t column = 0; column < table.columns.size() && state.live.any(); ++column) {
      if (!shows(state.live, column)) addGap(0, column);
    }
    for (uint32_t row = 0; row < account.rows; ++row) {
      if (state.shown[row].none()) {
        account.gaps.push_back(
            {row + 1, "", formats::SideStatus::Unreached, whyUnused(index, row)});
        continue;
      }
      ++account.rowsUsed;
      const Cells open = state.live & cellsOf(index, row) & ~state.shown[row];
      for (size_t column = 0; column < table.columns.size(); ++column) {
        ++account.cells;
        if (shows(state.shown[row], column) && !shows(open, column)) {
          ++account.cellsShown;
        } else if (shows(state.live, column)) {
          addGap(row + 1, column);
        }
      }
    }
    return account;
  }

  const Context& context_;
  const std::vector<ConstantTable>& tables_;
  Crew& crew_;
  std::vector<Choice>& choices_;
  std::vector<State> states_;
  std::vector<RowsShown> harsher_;  ///< Of the choices that are not ordinary.
};

}  // namespace

void addTableRows(const Context& context, Crew& crew, bool adds, std::vector<Choice>& choices,
                  formats::Inventory& inventory) {
  if (context.plan.tables.empty()) return;
  RowSearch search(context, crew, choices);
  search.readChoices();
  for (size_t table = 0; table < context.plan.tables.size() && adds; ++table) search.seek(table);
  search.account(inventory);
}

}  // namespace cobeq::search
