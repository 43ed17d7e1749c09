#include "strategy/pursuit.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "strategy/moves.hpp"
#include "strategy/propagate.hpp"
#include "strategy/random_mutation.hpp"
#include "strategy/starts.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

struct Node {
  Input input;
  Fitness fitness;
  uint32_t variant = 0;
  size_t done = 0;  ///< The moves that have been tried.
  size_t skew = 0;  ///< Where among its climbing moves it starts: after the one that made it.
  uint32_t turns = 0;
  bool isSpent = false;
  uint64_t steps = UINT64_MAX;  ///< The limit of its symbolic run.
};

/// How far a fault has spread, and how near it is to turning a test.
Fitness spreadOf(const Trace& original, const Trace& faulty) {
  const std::vector<uint32_t> matches = align(original, faulty);
  std::set<InstructionId> touched;
  double gap = 1e30;
  double blocked = 0;
  int blockers = 0;
  const bool diverges = original.path != faulty.path;
  for (size_t at = 0; at < matches.size(); ++at) {
    const Event& event = faulty.events[at];
    // A test that only the faulty run makes may be all that hides the fault.
    if (matches[at] == unmatched && event.kind == EventKind::Test && blockers++ < 4)
      blocked += std::log1p(event.gap);
    if (matches[at] == unmatched || original.events[matches[at]].hash == event.hash) continue;
    touched.insert(event.at);
    const Event& twin = original.events[matches[at]];
    if (event.kind == EventKind::Test && event.outcome == twin.outcome)
      gap = std::min({gap, event.gap, twin.gap});
  }
  return {Stage::Showing, -static_cast<double>(touched.size() + (diverges ? 1 : 0)),
          (gap < 1e30 ? std::log1p(gap) : 0) + blocked};
}

InstructionId armAfter(const program::Program& program, const Trace& trace, size_t step) {
  while (step < trace.path.size() &&
         std::holds_alternative<program::Branch>(program.instructions[trace.path[step]].operation))
    ++step;
  return step < trace.path.size() ? trace.path[step] : InstructionId();
}

class Pursuit {
 public:
  Pursuit(Scout& scout, GoalId goal, const Allowance& allowance)
      : scout_(scout),
        runner_(scout.runner()),
        context_(runner_.context()),
        id_(goal),
        goal_(context_.plan.goals[goal]),
        allowance_(allowance),
        endOfWork_(runner_.work() + allowance.work),
        firstRank_(scout.meritOf(goal).rank()),
        route_(context_.decision, context_.influence, goal_.site),
        run_(context_.space),
        followUpRun_(context_.space),
        moves_(runner_, run_, goal, route_, allowance.level),
        followUp_(runner_, followUpRun_, goal, route_, allowance.level) {}

  void run() {
    const Pool& pool = scout_.pool();
    std::vector<SampleId> starts =
        startsOf(context_, pool, id_, allowance_.level, allowance_.variant);
    // No run comes near a site that only another entry point leads to.
    if (starts.empty()) return;
    // A repaired input can be further from the site than others, but has nothing in its way.
    const bool startsRepaired = !pool.repaired.empty() && allowance_.variant % 2 == 0;
    if (startsRepaired)
      starts.insert(starts.begin(), pool.repaired[allowance_.variant / 2 % pool.repaired.size()]);
    const uint64_t endOfStarts = runner_.work() + allowance_.work / 4;
    for (const SampleId start : starts) {
      if (!isOver() && (nodes_.size() < 2 || runner_.work() < endOfStarts))
        add(pool.samples[start].input);
    }
    const size_t seeded = nodes_.size();
    RandomMutator mutator(scout_, goal_.site, starts);
    if (allowance_.level > 0) {
      const std::vector<SampleId> relatives = relativesOf(scout_, id_, 4);
      mutator.addDonors(relatives);
      mutator.addDonors(openers_);
      leadHere(allowance_.variant % 2 == 1 ? relatives : std::vector(openers_));
    }
    for (uint32_t turn = 0; !nodes_.empty() && (!isOver() || (turn == 0 && !isSettled())); ++turn) {
      const uint64_t before = runner_.work();
      const auto next = turn == 0 && startsRepaired ? std::optional<size_t>(0) : choose(turn);
      if (next) expand(*next);
      if (allowance_.level == 0 && !next) break;
      if (allowance_.level == 0 || isOver()) continue;
      if (next) mutator.focusOn(moves_);
      if (next) carry(*next);
      const uint64_t share = std::max<uint64_t>(runner_.work() - before, 1);
      scout_.visit(std::ranges::min_element(nodes_, {}, &Node::fitness)->input,
                   {.findsSlots = true});
      shuffle(mutator, turn, std::max(share, allowance_.work / 5));
      restart(mutator, runner_.work() + std::min(share, allowance_.work / 8));
    }
    runner_.charge(route_.work());
    const auto best = std::ranges::min_element(nodes_, {}, &Node::fitness);
    if (best - nodes_.begin() < static_cast<int>(seeded) || isSettled()) return;
    scout_.visit(best->input, {.keeps = true});
    scout_.markBestFor(id_);
  }

 private:
  bool isSettled() const {
    return hasNoResult_ || (!scout_.isOpen(id_) && scout_.meritOf(id_).rank() < firstRank_);
  }
  bool isOver() const { return isSettled() || runner_.work() >= endOfWork_; }

  /// It settles the input.
  Node evaluate(Input input) {
    const bool isPatient = goal_.purpose == Purpose::Rule && allowance_.level > 1;
    Probe probe =
        scout_.visit(std::move(input), {.goal = id_, .trace = &original_, .isPatient = isPatient});
    Node node{std::move(probe.input)};
    // Terms for all the passes of an endless loop would cost much and say nothing.
    if (original_.outcome.isEndless()) node.steps = std::min<uint64_t>(original_.path.size(), 3000);
    if (original_.firstHit() == nullptr) {
      node.fitness = shortfallOf(original_, route_);
    } else if (!original_.outcome.hasAnswer()) {
      hasNoResult_ = std::holds_alternative<AtHazard>(goal_.aim);
      node.fitness = {Stage::Showing, 1, 0};
    } else if (probe.shows || probe.grade > Grade::Worst) {
      node.fitness = {Stage::Cleanliness, static_cast<double>(probe.grade),
                      static_cast<double>(original_.outcome.notes.size())};
    } else if (!probe.isLive) {
      node.fitness = {Stage::Showing, probe.infects ? -1.0 : 0.0,
                      -static_cast<double>(std::min(runner_.coverage().countAt(goal_.site), 2U))};
    } else {
      runner_.traceFault(node.input, id_, original_, faulty_);
      runner_.charge(2 * faulty_.events.size());
      node.fitness = spreadOf(original_, faulty_);
      if (nodes_.size() < 3) noteOpeners();
    }
    return node;
  }

  /// A test that only the faulty run makes may hide the fault, and its own witnesses lie at its
  /// edge.
  void noteOpeners() {
    constexpr size_t most = 4;
    const std::vector<uint32_t> matches = align(original_, faulty_);
    for (size_t at = 0; at < matches.size() && openers_.size() < most; ++at) {
      const Event& event = faulty_.events[at];
      if (matches[at] != unmatched || event.kind != EventKind::Test) continue;
      const std::vector<SampleId>& samples = scout_.pool().witnessesAt[event.at];
      if (!samples.empty()) openers_.push_back(samples[scout_.below(samples.size())]);
    }
  }

  /// Returns whether the input was new.
  bool add(const Input& input) {
    if (!tried_.insert(input.hash()).second) return false;
    nodes_.push_back(evaluate(input));
    nodes_.back().variant = allowance_.variant + (nodes_.size() - 1) * allowance_.level;
    return true;
  }

  /// The best that has moves left. Every other turn takes one that has had fewest turns, since a
  /// run that is far from its aim may be the one with an input to steer by.
  std::optional<size_t> choose(uint32_t turn) const {
    const bool explores = turn % 2 == 1;
    const auto rankOf = [&](const Node& node) {
      const bool isTried = node.turns > 0 || node.fitness.stage == Stage::Site;
      return std::tuple(explores && isTried,
                        explores && turn % 4 == 3 ? Fitness{node.fitness.stage} : node.fitness);
    };
    std::optional<size_t> chosen;
    for (size_t at = 0; at < nodes_.size(); ++at) {
      if (!nodes_[at].isSpent && (!chosen || rankOf(nodes_[at]) < rankOf(nodes_[*chosen])))
        chosen = at;
    }
    return chosen;
  }

  /// A walk that takes each change that is no worse, for about as much work as the solver has had.
  void shuffle(RandomMutator& mutator, uint32_t turn, uint64_t work) {
    const size_t start = turn % 2 == 0
                             ? std::ranges::min_element(nodes_, {}, &Node::fitness) - nodes_.begin()
                             : (turn / 2 * 7) % nodes_.size();
    Node walker{nodes_[start].input, nodes_[start].fitness, turn};
    Fitness best = std::ranges::min_element(nodes_, {}, &Node::fitness)->fitness;
    uint64_t end = runner_.work() + work;
    for (uint32_t count = 0; !isOver() && (count < 8 || runner_.work() < end); ++count) {
      Input input = mutator.mutated(walker.input);
      if (!tried_.insert(input.hash()).second) continue;
      Node node = evaluate(std::move(input));
      // A walk that is getting somewhere goes on past the pursuit's allowance, by as much again.
      if (node.fitness < walker.fitness && node.fitness < best && extra_ < allowance_.work) {
        best = node.fitness;
        for (uint64_t* limit : {&end, &endOfWork_, &extra_}) *limit += allowance_.work / 8;
      }
      if (node.fitness <= walker.fitness) walker = std::move(node);
    }
    walker.variant = turn;
    if (walker.input != nodes_[start].input) nodes_.push_back(std::move(walker));
  }

  /// Aims afresh from anywhere in the pool, or from a shuffled node: what hides a fault in one
  /// setting is often absent in another.
  void restart(RandomMutator& mutator, uint64_t endOfWork) {
    while (!isOver() && runner_.work() < endOfWork) {
      Input input = ++restarts_ % 2 == 0
                        ? mutator.anySample()
                        : mutator.mutated(nodes_[restarts_ / 2 % nodes_.size()].input);
      runner_.charge(10);
      if (add(input) && (nodes_.back().fitness.stage != Stage::Site || restarts_ % 8 < 2)) {
        leadBack(Stage::Showing);
        if (nodes_.back().fitness.stage == Stage::Showing && !isOver()) expand(nodes_.size() - 1);
      }
    }
  }

  /// Turns the tests that keep each sample from the site, and leaves the rest of its path alone.
  void leadHere(std::span<const SampleId> samples) {
    const uint64_t end =
        runner_.work() +
        allowance_.work / (nodes_.empty() || nodes_.front().fitness.stage > Stage::Showing ? 2 : 3);
    for (const SampleId sample : samples) {
      if (isOver() || runner_.work() >= end) break;
      const Input& input = scout_.pool().samples[sample].input;
      if (!context_.space.supplies().isEmpty && !nodes_.empty() && scout_.below(2) == 0) {
        // One record or command often leaves what a later one needs.
        scout_.visit(input, {.findsSlots = true});
        if (add(joined(context_.space.streams(), input, scout_.asks(), nodes_.front().input,
                       scout_.below(2))))
          leadBack(Stage::Showing, 4);
      }
      if (context_.tails.isDialogue() || !add(input)) continue;
      leadBack(Stage::Showing, 6);
      if (nodes_.back().fitness.stage == Stage::Showing && !isOver()) expand(nodes_.size() - 1);
    }
  }

  /// It gets a fifth of the work at most, since most readers of a big program are out of reach.
  void carry(size_t index) {
    const uint64_t before = runner_.work();
    if (nodes_[index].fitness.stage != Stage::Showing || isOver() ||
        5 * carrying_ > before - (endOfWork_ - allowance_.work))
      return;
    const std::optional<Input> input =
        carried(runner_, id_, nodes_[index].input, allowance_.variant + carries_++);
    if (input && add(*input) && !isOver()) expand(nodes_.size() - 1);
    carrying_ += runner_.work() - before;
  }

  /// A change that has done its part but lost the site or the aim on the way is led back.
  void leadBack(Stage wanted, uint32_t mostSteps = 3) {
    for (uint32_t steps = 0; steps < mostSteps && nodes_.back().fitness.stage > wanted && !isOver();
         ++steps) {
      followUp_.start(nodes_.back().input, nodes_.back().fitness.stage, 2 * nodes_.size(),
                      nodes_.back().steps);
      const Fitness lost = nodes_.back().fitness;
      const std::vector<Move>& moves = followUp_.list();
      const bool improves = std::any_of(
          moves.begin(), moves.begin() + std::min<size_t>(moves.size(), 4), [&](const Move& move) {
            const auto input = followUp_.solve(move);
            return input && add(*input) && nodes_.back().fitness < lost;
          });
      if (!improves) return;
    }
  }

  /// One test of a condition often decides nothing alone, so the next ones are turned as well.
  void completeTurn(const Move& move) {
    const Event& event = moves_.trace().events[move.event];
    const InstructionId arm = armAfter(context_.program, moves_.trace(), event.step);
    const size_t step = event.step;
    std::vector<InstructionId> turned{event.at};
    while (turned.size() < 4 && !isSettled() && !original_.outcome.isEndless() &&
           step < original_.path.size() && original_.path[step] == event.at &&
           armAfter(context_.program, original_, step) == arm) {
      const auto next = followUp_.turnAgain(nodes_.back().input, step, turned);
      if (!next || !add(*next)) return;
    }
  }

  /// One hard question can use up a pursuit, so the easy ones are asked before any.
  bool improvesEasily(size_t index) {
    size_t left = 16;
    for (const Move& move : moves_.list()) {
      if (!move.isDirect || move.isFlip) continue;
      if (left-- == 0 || isOver()) break;
      const std::optional<Input> input = moves_.solveQuickly(move);
      if (input && add(*input) && nodes_.back().fitness < nodes_[index].fitness) return true;
    }
    return false;
  }

  void expand(size_t index) {
    const size_t quota = nodes_[index].turns == 0 && allowance_.level > 0 ? 4 : 16;
    if (std::exchange(started_, index) != index)
      moves_.start(nodes_[index].input, nodes_[index].fitness.stage, nodes_[index].variant,
                   nodes_[index].steps);
    if (nodes_[index].turns++ == 0 && allowance_.level > 0 &&
        nodes_[index].fitness.stage == Stage::Showing && improvesEasily(index))
      return;
    const std::vector<Move>& moves = moves_.list();
    const size_t first = std::min(moves_.firstClimb(), moves.size());
    for (size_t count = 0; count < quota && (count == 0 || !isOver()); ++count) {
      size_t at = nodes_[index].done++;
      if (at >= moves.size()) {
        nodes_[index].isSpent = true;
        return;
      }
      if (at >= first) at = first + (at - first + nodes_[index].skew) % (moves.size() - first);
      const Move& move = moves[at];
      const std::optional<Input> input = moves_.solve(move);
      const size_t known = nodes_.size();
      if (!input || !add(*input)) continue;
      const bool turnsTest = move.isFlip && !move.inFaulty &&
                             moves_.trace().events[move.event].kind == EventKind::Test;
      if (turnsTest && nodes_.back().fitness >= nodes_[index].fitness) completeTurn(move);
      if (allowance_.level > 0 && (move.isDirect || at < 6))
        leadBack(std::max(nodes_[index].fitness.stage, Stage::Showing));
      // Another choice, such as to deliver a field at all, may give a test an input to steer by.
      if (move.isFlip && !move.isDirect && !move.inFaulty && !turnsTest &&
          nodes_[index].fitness.stage == Stage::Site)
        leadBack(Stage::Aim, 1);
      bool improves = false;
      for (size_t child = known; child < nodes_.size(); ++child) {
        const Fitness& fitness = nodes_[child].fitness;
        const bool climbs =
            at >= first && fitness.stage == nodes_[index].fitness.stage &&
            (fitness.stage == Stage::Aim || fitness.first == nodes_[index].fitness.first);
        if (climbs) nodes_[child].skew = at - first + 1;
        improves = improves || fitness < nodes_[index].fitness;
      }
      if (improves) return;
    }
  }

  Scout& scout_;
  Runner& runner_;
  const Context& context_;
  GoalId id_;
  const Goal& goal_;
  Allowance allowance_;
  uint64_t endOfWork_;
  int firstRank_;
  Route route_;
  SymbolicRun run_;
  SymbolicRun followUpRun_;
  Moves moves_;
  Moves followUp_;
  size_t started_ = SIZE_MAX;
  Trace original_;
  Trace faulty_;
  std::vector<Node> nodes_;
  std::vector<SampleId> openers_;
  std::unordered_set<uint64_t> tried_;
  uint64_t extra_ = 0;  ///< The work that has been added to its allowance.
  uint32_t restarts_ = 0;
  uint32_t carries_ = 0;
  uint64_t carrying_ = 0;     ///< The work that they have taken.
  bool hasNoResult_ = false;  ///< The goal is a hazard, and a run that meets it has no answer.
};

}  // namespace

void pursue(Scout& scout, GoalId goal, const Allowance& allowance) {
  Pursuit(scout, goal, allowance).run();
}

std::vector<Input> neighbours(Runner& runner, SymbolicRun& run, size_t indexOfGoal) {
  const Context& context = runner.context();
  const GoalId goal = run.original.goals[indexOfGoal];
  const Route route(context.decision, context.influence, context.plan.goals[goal].site);
  Moves moves(runner, run, goal, route, 0);
  std::vector<Input> found;
  if (run.original.chances[indexOfGoal].empty()) return found;
  moves.startDirectly(indexOfGoal, 0, false);
  for (const Move& move : moves.list()) {
    if (!move.isDirect || move.isFlip || found.size() == 2) continue;
    if (auto input = moves.solve(move)) runner.settle(found.emplace_back(std::move(*input)));
  }
  return found;
}

}  // namespace cobeq::search
