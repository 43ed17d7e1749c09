#include "strategy/pursuit.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "strategy/moves.hpp"
#include "strategy/propagate.hpp"
#include "strategy/random_mutation.hpp"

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
    const Event& otherDialect = original.events[matches[at]];
    if (event.kind == EventKind::Test && event.outcome == otherDialect.outcome)
      gap = std::min({gap, event.gap, otherDialect.gap});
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
  Pursuit(Runner& runner, const Pool& pool, GoalId goal, const Allowance& allowance)
      : runner_(runner),
        context_(runner.context()),
        pool_(pool),
        id_(goal),
        goal_(context_.plan.goals[goal]),
        allowance_(allowance),
        endOfWork_(runner.work() + allowance.work) {
    if (pool.progress[goal].witness) caught_.merit = pool.progress[goal].merit;
  }

  Catch run() {
    const std::vector<SampleId> starts = seeds();
    // No run comes near a site that only another entry point leads to.
    if (starts.empty()) return std::move(caught_);
    for (const SampleId seed : starts) {
      if (caught_.merit.isFinal() && caught_.merit.grade == Grade::Clean) break;
      add(pool_.samples[seed].input, pool_.samples[seed].grade);
    }
    const size_t seeded = nodes_.size();
    RandomMutator mutator(runner_, pool_, starts, id_.index * 64 + allowance_.variant);
    for (uint32_t turn = 0; !isOver() || (turn == 0 && allowance_.tries > 0 && !isSettled());
         ++turn) {
      const uint64_t before = runner_.work();
      // The valid input is further from the site than others, but has nothing in its way.
      const auto next =
          turn == 0 && startsValid() && !nodes_.empty() ? std::optional<size_t>(0) : choose(turn);
      if (next) expand(*next);
      if (allowance_.level == 0 && !next) break;
      if (allowance_.level == 0) continue;
      if (next) carry(*next);
      const uint64_t share = std::max<uint64_t>(runner_.work() - before, 1);
      mutator.focus(std::ranges::min_element(nodes_, {}, &Node::fitness)->input);
      restart(mutator, runner_.work() + share);
      shuffle(mutator, turn, share);
    }
    const auto best = std::ranges::min_element(nodes_, {}, &Node::fitness);
    if (best - nodes_.begin() >= static_cast<int>(seeded) && best != nodes_.end() &&
        best->fitness.stage > Stage::Cleanliness) {
      caught_.others.push_back(best->input);
    }
    return std::move(caught_);
  }

 private:
  /// An input that is only odd gets a few tries at cleaning, and is then good enough.
  bool isSettled() const {
    return caught_.merit.isFinal() && (caught_.merit.grade == Grade::Clean || tries_ >= settleAt_);
  }
  bool isOver() const {
    return isSettled() || (!caught_.merit.isFinal() &&
                           (tries_ >= allowance_.tries || runner_.work() >= endOfWork_));
  }

  bool startsValid() const {
    return allowance_.level > 0 && !pool_.passingValidation.empty() &&
           pool_.progress[id_].meeting.isEmpty();
  }

  const Route& route() {
    if (!route_) route_.emplace(context_.decision, context_.influence, goal_.site);
    return *route_;
  }

  /// What carried a fault of the statements around the site to an output may carry this one too.
  std::vector<SampleId> witnessesNear(InstructionId site) const {
    constexpr uint32_t reach = 40;
    std::vector<SampleId> found;
    for (uint32_t step = 0; step < 2 * reach && found.size() < 8; ++step) {
      const InstructionId near(site.index + (step % 2 == 0 ? step / 2 : -(step / 2 + 1)));
      if (near.index >= pool_.witnessesAt.size() || pool_.witnessesAt[near].empty()) continue;
      if (std::ranges::count(found, pool_.witnessesAt[near].front()) == 0)
        found.push_back(pool_.witnessesAt[near].front());
    }
    return found;
  }

  std::vector<SampleId> seeds() const {
    const Progress& progress = pool_.progress[id_];
    InstructionId site = goal_.site;
    while (pool_.visitors[site].isEmpty() && context_.decision.dominator[site])
      site = context_.decision.dominator[site];
    const bool isUnaimed = std::holds_alternative<AtSite>(goal_.aim);
    std::vector<std::vector<SampleId>> lists{
        isUnaimed ? pool_.witnessesAt[site] : progress.meeting.samples(),
        isUnaimed ? std::vector<SampleId>() : progress.nearest.samples(),
        pool_.visitors[site].samples()};
    const size_t most = context_.isFirstLook    ? 1 + allowance_.level
                        : allowance_.tries == 0 ? 4
                                                : 2 + 3 * allowance_.level;
    std::vector<SampleId> seeds;
    const auto take = [&](const std::vector<SampleId>& list, size_t count) {
      for (size_t at = 0; at < std::min(count, list.size()); ++at) {
        const SampleId sample = list[at == 0 ? 0 : (at + allowance_.variant) % list.size()];
        if (std::ranges::count(seeds, sample) == 0) seeds.push_back(sample);
      }
    };
    if (startsValid()) take(pool_.passingValidation, allowance_.level);
    // A mutant is usually exposed by a witness of the boundary that it moves.
    take(lists[0], isUnaimed && goal_.purpose != Purpose::Rule ? SIZE_MAX : most);
    take(witnessesNear(site), (most + 1) / 2);
    take(lists[1], (most + 1) / 2);
    take(lists[2], (most + 1) / 2);
    if (allowance_.level > 0) take(pool_.repeaters[site], size_t{8} << (allowance_.level - 1) * 2);
    return seeds;
  }

  void noteNovelty(const Input& input) {
    bool isNew = false;
    for (const InstructionId id : original_.path) {
      if (pool_.visitors[id].isEmpty()) isNew = visited_.insert(id.index).second || isNew;
    }
    if (isNew) caught_.others.push_back(input);
  }

  void credit(const Input& input, bool shows, std::optional<Grade> known) {
    const bool counts = shows || goal_.purpose <= Purpose::Boundary;
    if (!counts || Merit{shows, Grade::Clean}.rank() >= caught_.merit.rank()) return;
    grade_ = known ? *known : runner_.gradeOf(input);
    const Merit merit{
        shows, grade_,
        (goal_.edit && goal_.edit->modernAt) || std::holds_alternative<AtHazard>(goal_.aim)};
    if (merit.rank() >= caught_.merit.rank()) return;
    if (merit.isFinal() && !caught_.merit.isFinal())
      settleAt_ = tries_ + (goal_.purpose == Purpose::Rule       ? 8
                            : goal_.purpose == Purpose::Boundary ? 3
                                                                 : 1);
    caught_.witness = input;
    caught_.merit = merit;
  }

  Fitness evaluate(const Input& input, std::optional<Grade> grade) {
    runner_.trace(input, id_, original_);
    if (!grade) noteNovelty(input);
    if (original_.firstHit() == nullptr) return shortfallOf(original_, route());
    if (!original_.outcome.hasAnswer() && std::holds_alternative<AtHazard>(goal_.aim)) {
      caught_.others.push_back(input);
      tries_ = allowance_.tries;
    }
    if (!original_.outcome.hasAnswer()) return {Stage::Showing, 1, 0};
    if (goal_.fault != Fault::None) runner_.trace(input, id_, faulty_, nullptr, &original_);
    const bool shows = goal_.fault == Fault::None || runner_.differ(original_, faulty_);
    const size_t notes = original_.outcome.notes.size();
    const Fitness spread = shows ? Fitness() : spreadOf(original_, faulty_);
    grade_ = Grade::NoAnswer;
    credit(input, shows, grade);
    if (!shows) return spread;
    return {grade_ == Grade::Clean ? Stage::Done : Stage::Cleanliness, static_cast<double>(grade_),
            static_cast<double>(notes)};
  }

  /// Returns whether the input was new.
  bool add(const Input& input, std::optional<Grade> grade = {}) {
    if (!tried_.insert(hashOf(input)).second) return false;
    tries_ += grade && goal_.purpose >= Purpose::Mutant ? 0 : 1;
    const Fitness fitness = evaluate(input, grade);
    nodes_.push_back(
        {input, fitness,
         static_cast<uint32_t>(allowance_.variant + nodes_.size() * allowance_.level)});
    return true;
  }

  /// The best that has moves left. Every other turn takes one that has had fewest turns, since a
  /// run that is far from its aim may be the one with an input to steer by.
  std::optional<size_t> choose(uint32_t turn) const {
    const bool explores = turn % 2 == 1 && !caught_.merit.isFinal();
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
    const uint64_t end = runner_.work() + work;
    for (uint32_t count = 0; !isOver() && (count < 8 || runner_.work() < end); ++count) {
      Input input = mutator.shuffled(walker.input);
      runner_.charge(input.size() / 8 + 10);
      ++tries_;
      if (!tried_.insert(hashOf(input)).second) continue;
      const Fitness fitness = evaluate(input, {});
      if (fitness <= walker.fitness) walker = {std::move(input), fitness, turn};
    }
    if (walker.input != nodes_[start].input) nodes_.push_back(std::move(walker));
  }

  /// Aims afresh from anywhere in the pool, or from a shuffled node: what hides a fault in one
  /// setting is often absent in another.
  void restart(RandomMutator& mutator, uint64_t endOfWork) {
    while (!isOver() && runner_.work() < endOfWork) {
      Input input = ++restarts_ % 2 == 0
                        ? mutator.anySample()
                        : mutator.shuffled(nodes_[restarts_ / 2 % nodes_.size()].input);
      runner_.charge(input.size() / 8 + 10);
      if (!add(input)) {
        ++tries_;
      } else if (nodes_.back().fitness.stage != Stage::Site || restarts_ % 8 < 2) {
        leadBack(Stage::Showing);
        if (nodes_.back().fitness.stage == Stage::Showing && !isOver()) expand(nodes_.size() - 1);
      }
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

  Moves& followUp() {
    if (!followUp_) followUp_.emplace(runner_, id_, route(), allowance_.level);
    return *followUp_;
  }

  /// A change that has done its part but lost the site or the aim on the way is led back.
  void leadBack(Stage wanted) {
    for (uint32_t steps = 0; steps < 3 && nodes_.back().fitness.stage > wanted && !isOver();
         ++steps) {
      followUp().start(nodes_.back().input, nodes_.back().fitness.stage, 2 * tries_);
      const Fitness lost = nodes_.back().fitness;
      const std::vector<Move>& moves = followUp().list();
      const bool improves = std::any_of(
          moves.begin(), moves.begin() + std::min<size_t>(moves.size(), 4), [&](const Move& move) {
            const auto input = followUp().solve(move);
            return input && add(*input) && nodes_.back().fitness < lost;
          });
      if (!improves) return;
    }
  }

  /// One test of a condition often decides nothing alone, so the next ones are turned as well.
  void completeTurn(const Move& move) {
    const Event& event = moves_->trace().events[move.event];
    const InstructionId arm = armAfter(context_.program, moves_->trace(), event.step);
    const size_t step = event.step;
    std::vector<InstructionId> turned{event.at};
    while (turned.size() < 4 && !isSettled() && step < original_.path.size() &&
           original_.path[step] == event.at && armAfter(context_.program, original_, step) == arm) {
      const auto next = followUp().turnAgain(nodes_.back().input, step, turned);
      if (!next || !add(*next)) return;
    }
  }

  /// One hard question can use up a pursuit, so the easy ones are asked before any.
  bool improvesEasily(size_t index) {
    size_t left = 16;
    for (const Move& move : moves_->list()) {
      if (!move.isDirect || move.isFlip) continue;
      if (left-- == 0 || isOver()) break;
      const std::optional<Input> input = moves_->solveQuickly(move);
      if (input && add(*input) && nodes_.back().fitness < nodes_[index].fitness) return true;
    }
    return false;
  }

  void expand(size_t index) {
    const size_t quota = nodes_[index].turns == 0 && allowance_.level > 0 ? 4 : 16;
    if (!moves_) moves_.emplace(runner_, id_, route(), allowance_.level);
    if (std::exchange(started_, index) != index)
      moves_->start(nodes_[index].input, nodes_[index].fitness.stage, nodes_[index].variant);
    if (nodes_[index].turns++ == 0 && allowance_.level > 0 &&
        nodes_[index].fitness.stage == Stage::Showing && improvesEasily(index))
      return;
    const std::vector<Move>& moves = moves_->list();
    const size_t first = std::min(moves_->firstClimb(), moves.size());
    for (size_t count = 0; count < quota && (count == 0 || !isOver()); ++count) {
      size_t at = nodes_[index].done++;
      if (at >= moves.size()) {
        nodes_[index].isSpent = true;
        return;
      }
      if (at >= first) at = first + (at - first + nodes_[index].skew) % (moves.size() - first);
      const Move& move = moves[at];
      const std::optional<Input> input = moves_->solve(move);
      const size_t known = nodes_.size();
      if (!input || !add(*input)) {
        tries_ += caught_.merit.isFinal() || count % 4 == 3 ? 1 : 0;
        continue;
      }
      const bool turnsTest = move.isFlip && !move.inFaulty &&
                             moves_->trace().events[move.event].kind == EventKind::Test;
      if (turnsTest && nodes_.back().fitness >= nodes_[index].fitness) completeTurn(move);
      if (allowance_.level > 0 && (move.isDirect || at < 6))
        leadBack(std::max(nodes_[index].fitness.stage, Stage::Showing));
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

  Runner& runner_;
  const Context& context_;
  const Pool& pool_;
  GoalId id_;
  const Goal& goal_;
  Allowance allowance_;
  uint64_t endOfWork_;
  std::optional<Route> route_;
  std::optional<Moves> moves_;
  std::optional<Moves> followUp_;
  size_t started_ = SIZE_MAX;
  Trace original_;
  Trace faulty_;
  Grade grade_ = Grade::NoAnswer;
  std::vector<Node> nodes_;
  std::unordered_set<uint64_t> tried_;
  std::unordered_set<uint32_t> visited_;
  uint32_t tries_ = 0;
  uint32_t restarts_ = 0;
  uint32_t carries_ = 0;
  uint64_t carrying_ = 0;  ///< The work that they have taken.
  uint32_t settleAt_ = 0;
  Catch caught_;
};

}  // namespace

Catch pursue(Runner& runner, const Pool& pool, GoalId goal, const Allowance& allowance) {
  return Pursuit(runner, pool, goal, allowance).run();
}

std::vector<Input> neighbours(Runner& runner, GoalId goal, const Input& start) {
  const Context& context = runner.context();
  const Route route(context.decision, context.influence, context.plan.goals[goal].site);
  Moves moves(runner, goal, route, 0);
  moves.start(start, Stage::Aim, 0);
  std::vector<Input> found;
  for (const Move& move : moves.list()) {
    if (!move.isDirect || move.isFlip || found.size() == 2) continue;
    if (auto input = moves.solve(move)) found.push_back(std::move(*input));
  }
  return found;
}

}  // namespace cobeq::search
