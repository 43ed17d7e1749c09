#include "versions/product.hpp"

#include <algorithm>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/front/program/request.hpp"
#include "versions/outputs.hpp"
#include "versions/walker.hpp"

namespace cobeq::prove::versions {
namespace {

using solver::Verdict;
using Ends = std::array<std::optional<State>, 2>;

using Tours = std::array<Tour, 2>;

class Product {
 public:
  Product(const analysis::Decision& older, const analysis::Decision& newer,
          const VersionsQuestion& question, Manner manner, Attempt& attempt)
      : common_{{older.program->dialect().codePage, question.effort}, {older, newer}},
        r_(common_.reasoner),
        older_(common_, Version::Old, older),
        newer_(common_, Version::New, newer),
        walkers_{Walker(older_, question.exceptOld, manner.patience),
                 Walker(newer_, question.exceptNew, manner.patience)},
        inputs_(sides()),
        manner_(manner),
        attempt_(attempt) {
    constexpr size_t mostSeeds = 96;
    const size_t step = question.seeds.size() / mostSeeds + 1;
    for (size_t at = 0; at < question.seeds.size(); at += step) inputs_.addSeed(question.seeds[at]);
    for (int count = 0; count < 4; ++count) r_.refuter.addSample();
    if (question.areKnownToDiffer) r_.resign();
  }

  void run() {
    requireLikeCalling();
    if (!older_.layout.isCalledAgain) {
      call(inputs_.first());
      return compare();
    }
    bool isFirst = true;
    Induction induction(
        sides(), [&](size_t side, uint32_t address) { return isLive(*sides().at(side), address); });
    induction.solve(
        inputs_.first(),
        [&](const States& start) {
          call(start);
          // A difference in the first call needs no earlier ones to show it.
          if (std::exchange(isFirst, false)) compare();
          return nextCall();
        },
        snapshot());
    attempt_.hasState = attempt_.proof.isSame();
    compare();
  }

 private:
  std::array<Side*, 2> sides() { return {&older_, &newer_}; }

  void requireLikeCalling() const {
    const program::Program& a = older_.program;
    const program::Program& b = newer_.program;
    if (older_.layout.isCalledAgain != newer_.layout.isCalledAgain ||
        a.isUnderCics() != b.isUnderCics() ||
        (a.mainUnit().initial != b.mainUnit().initial && !a.files.empty()))
      newer_.stick(Obstacle::Kind::Ending);
    if (a.dialect().compiler != b.dialect().compiler ||
        a.dialect().codePage.name != b.dialect().codePage.name ||
        a.requests->declaredTables != b.requests->declaredTables)
      newer_.stick(Obstacle::Kind::Unmodelled);
    // A call at another entry point could change the state in between.
    for (const Side* side : {&older_, &newer_}) {
      const std::vector<program::Entry>& entries = side->program.mainUnit().entries;
      if (side->layout.isCalledAgain && !side->decision.first && entries.size() > 1 &&
          !side->decision.interface.state.empty())
        side->stick(Obstacle::Kind::Unmodelled, entries.back().start);
    }
  }

  bool isLive(const Side& side, uint32_t address) const {
    if (!manner_.skipsDeadState ||
        analysis::callingOf(side.decision) != analysis::Calling::Subprogram)
      return true;
    const auto holdsIt = [&](program::RegionId region, uint32_t offset, uint32_t size) {
      return address - side.layout.homes[region].extent.begin - offset < size;
    };
    const program::Place& code = side.program.places[side.program.mainUnit().returnCode];
    return holdsIt(code.region, code.offset, code.size) ||
           std::ranges::any_of(side.decision.interface.state, [&](const analysis::ByteRange& it) {
             return holdsIt(it.region, it.offset, it.size);
           });
  }

  /// The result goes back to now.
  std::function<void()> snapshot() {
    return [this, saved = std::array{walkers_[0].save(), walkers_[1].save()},
            premises = r_.premises()] {
      walkers_[0].restore(saved[0]);
      walkers_[1].restore(saved[1]);
      r_.dropPremises(premises);
    };
  }

  void call(const States& start) {
    for (size_t at = 0; at < start.size(); ++at)
      walkers_.at(at).send(walkers_.at(at).side.graph.starts.front(), start.at(at));
    runTogether({});
  }

  std::optional<State> merged(std::vector<State> states) {
    return states.empty() ? std::nullopt : std::optional(r_.ways.merge(std::move(states)));
  }

  std::optional<States> nextCall() {
    const Ends ends{merged(walkers_[0].progress().returned),
                    merged(walkers_[1].progress().returned)};
    const auto stops = [&](size_t at) {
      std::vector<FormulaId> any;
      for (const State& state : walkers_.at(at).progress().stopped)
        any.push_back(r_.ways[state.way].whole);
      return r_.f.any(any);
    };
    if (!areEqual(stops(0), stops(1))) newer_.stick(Obstacle::Kind::Ending);
    if (!ends[0] || !ends[1]) return std::nullopt;
    States states{*ends[0], *ends[1]};
    inputs_.renew(states);
    return states;
  }

  void compare() {
    Ends ends;
    for (size_t at = 0; at < ends.size(); ++at) {
      std::vector<State> states = walkers_.at(at).progress().returned;
      std::ranges::copy(walkers_.at(at).progress().stopped, std::back_inserter(states));
      ends.at(at) = merged(std::move(states));
    }
    r_.allowVerdicts();
    if (r_.check({}, Stake::Step).verdict == Verdict::Unsat) older_.stick(Obstacle::Kind::NoInput);
    compareOutputs(sides(), ends, inputs_, attempt_.proof);
  }

  bool areEqual(FormulaId a, FormulaId b) {
    const solver::Finding finding =
        r_.check({r_.f.negation(r_.f.equal(a, b))}, Stake::Verdict, {{a, b}});
    if (finding.sample != nullptr)
      attempt_.proof.suspects.push_back(inputs_.givenOf(*finding.sample));
    return finding.verdict == Verdict::Unsat;
  }

  FormulaId reaches(const Side& side, const std::optional<State>& state) {
    return state ? r_.f.both(r_.ways[state->way].whole, r_.f.negation(side.endings.hasAbended))
                 : Formulas::never;
  }

  /// The runs that wait at the cuts. Both versions must come there together, and nothing is
  /// returned if neither does.
  std::optional<States> takeTogether(const std::array<BlockId, 2>& heads) {
    const Ends there{walkers_[0].take(heads[0]), walkers_[1].take(heads[1])};
    for (const auto& [truth, at] : std::exchange(newer_.endings.undefined, {})) {
      if (!areEqual(truth, Formulas::never)) newer_.stick(Obstacle::Kind::Ending, at);
    }
    if (!areEqual(reaches(older_, there[0]), reaches(newer_, there[1]))) stickAtLoop(heads);
    return there[0] && there[1] ? std::optional(States{*there[0], *there[1]}) : std::nullopt;
  }

  [[noreturn]] void stickAtLoop(const std::array<BlockId, 2>& heads) {
    const size_t at = heads[1] ? 1 : 0;
    const Side& side = walkers_.at(at).side;
    side.stick(Obstacle::Kind::Loop, side.graph.blocks[heads.at(at)].first);
  }

  /// Loops are paired in the order in which they come.
  void runTogether(Tours tours) {
    for (;;) {
      const std::array heads{walkers_[0].advance(tours[0]), walkers_[1].advance(tours[1])};
      if (!heads[0] && !heads[1]) return;
      attempt_.hasLoops = walkers_[0].lacksPatience || walkers_[1].lacksPatience;
      if (!heads[0] || !heads[1]) stickAtLoop(heads);
      alignLoops(heads);
    }
  }

  /// One version may test where the other jumps out, or read its first record before the loop.
  void alignLoops(const std::array<BlockId, 2>& heads) {
    const std::array works{walkers_[0].workOf(heads[0]), walkers_[1].workOf(heads[1])};
    std::array<Tours, 4> alignments{{{{{heads[0], heads[0]}, {heads[1], heads[1]}}},
                                     {{{heads[0], works[0]}, {heads[1], works[1]}}},
                                     {{{heads[0], works[0], 1}, {heads[1], works[1]}}},
                                     {{{heads[0], works[0]}, {heads[1], works[1], 1}}}}};
    // A turn that starts with its READ needs to know nothing of the record before.
    if (walkers_[0].reads(works[0]) && walkers_[1].reads(works[1]))
      std::rotate(alignments.begin(), alignments.begin() + 1, alignments.end());
    const std::function<void()> takeBack = snapshot();
    for (const Tours& tours : alignments) {
      try {
        return runLoops(tours);
      } catch (const Stuck& stuck) {
        if (stuck.obstacle.kind != Obstacle::Kind::Loop) throw;
      }
      takeBack();
      inductions_.erase({tours[0].cut, tours[1].cut});
    }
    stickAtLoop(heads);
  }

  /// What is left is the last turn, whichever that is.
  void runLoops(Tours tours) {
    const std::array cuts{tours[0].cut, tours[1].cut};
    runTogether(tours);
    tours[0].extraTurns = tours[1].extraTurns = 0;
    const std::optional<States> entry = takeTogether(cuts);
    if (!entry) return;
    std::optional<States> back;
    Induction& induction =
        inductions_.try_emplace(cuts, sides(), [](size_t, uint32_t) { return true; }).first->second;
    induction.solve(
        *entry,
        [&](const States& start) {
          for (size_t at = 0; at < start.size(); ++at)
            walkers_.at(at).runBlock(cuts.at(at), start.at(at));
          runTogether(tours);
          return back = takeTogether(cuts);
        },
        snapshot());
    for (size_t at = 0; back && at < cuts.size(); ++at) {
      r_.assume(r_.f.negation(reaches(walkers_.at(at).side, back->at(at))));
      walkers_.at(at).countWithExit(tours.at(at).head, back->at(at).way);
    }
  }

  Common common_;
  Reasoner& r_;
  Side older_;
  Side newer_;
  std::array<Walker, 2> walkers_;
  Inputs inputs_;
  Manner manner_;
  Attempt& attempt_;
  std::map<std::array<BlockId, 2>, Induction> inductions_;  ///< By their cuts.
};

}  // namespace

Attempt runSideBySide(const analysis::Decision& older, const analysis::Decision& newer,
                      const VersionsQuestion& question, Manner manner) {
  Attempt attempt{{.outputs = outputsOf(older, newer)}};
  std::optional<Obstacle> obstacle;
  try {
    Product(older, newer, question, manner, attempt).run();
  } catch (const Stuck& stuck) {
    obstacle = stuck.obstacle;
  } catch (const Formulas::TooLarge&) {
    obstacle = Obstacle{Obstacle::Kind::Limit};
  }
  for (ComparedOutput& output : attempt.proof.outputs) {
    if (!output.obstacle) output.obstacle = obstacle;
  }
  return attempt;
}

}  // namespace cobeq::prove::versions
