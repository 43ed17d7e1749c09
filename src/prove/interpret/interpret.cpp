// Runs the graph once for all inputs: states part at branches and merge where paths meet. Short
// counted loops are run turn by turn, and others once more from an invariant. A program that
// keeps state is run again until each call starts within an invariant too.
#include <algorithm>

#include "interpret/invariant.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;

constexpr uint64_t leastSteps = 12'000'000;
constexpr uint64_t stepsPerInstruction = 200;
constexpr uint64_t instructionsUnrolled = 2500;
constexpr uint64_t forksUnrolled = 32;
constexpr int turnsUnrolled = 128;
/// State grows call by call, for so many calls and steps, before its bounds are widened.
constexpr int patientCalls = 128;
constexpr uint64_t patientSteps = 400'000;
constexpr int mostCalls = patientCalls + 20;

class Interpreter {
 public:
  Interpreter(const analysis::Decision& decision, const Layout& layout, const Graph& graph,
              const Codes& codes, Premises premises, Findings& findings)
      : decision_(decision),
        graph_(graph),
        findings_(findings),
        scope_(*decision.program, layout, graph, codes, premises, findings),
        waiting_(graph.blocks.size()) {
    findings.isReached = Store<BlockId, bool>(graph.blocks.size());
  }

  /// Without `calls`, nothing is known of the state that earlier calls have left.
  void run(Invariant* calls) {
    scope_.state = {
        graph_.isLocal ? scope_.memory.unknown() : scope_.memory.initial(calls != nullptr),
        {},
        Paths::root};
    if (calls != nullptr) scope_.state = calls->head(scope_, State(scope_.state));
    start_ = scope_.state.memory;
    if (scope_.premises.validity == Validity::OfNumbers) putTextInputs();
    if (scope_.premises.validInputs) putValidInputs();
    fork(graph_.starts, [&](size_t at) {
      if (at + graph_.abendLabels >= graph_.starts.size()) forget(scope_, {});
    });
    runBlocks(0, graph_.blocks.size());
    for (const auto& [arm, visit] : visits_) findings_.visits[arm].push_back(visit);
    for (const Evaluation& it : evaluations_) findings_.evaluations[it.predicate].push_back(it);
    for (const auto& [at, arrival] : arrivals_) findings_.arrivals[at].push_back(arrival);
    for (const Offer& offer : scope_.offers) addOffer(offer);
  }

  /// After a run: whether the next call starts within the guess. If not, the guess has changed.
  bool leavesWithin(Invariant& calls, bool isPatient) {
    if (exits_.empty()) return true;
    const std::vector<Extent>& followed = scope_.layout.followed;
    State next = mergeAll(scope_, exits_);
    const Tree left = std::exchange(next.memory, start_);
    for (const Extent& extent : followed) scope_.memory.copy(next.memory, left, extent);
    std::erase_if(scope_.written, [&](const Slot& slot) {
      const auto run = std::ranges::upper_bound(followed, slot.extent.begin, {}, &Extent::end);
      return run == followed.end() || !run->contains(slot.extent);
    });
    return calls.covers(scope_, next, scope_.written, isPatient) && !calls.tighten();
  }

 private:
  /// How much had been found before a turn, so that a turn on a wrong guess can be taken back.
  struct Mark {
    size_t visits;
    size_t evaluations;
    size_t offers;
    size_t sent;
    size_t written;
    size_t arrivals;
  };

  struct Loop {
    uint32_t begin = 0;
    uint32_t end = UINT32_MAX;
    bool isCounting = false;  ///< In this turn, a way out was known to be closed.

    bool contains(BlockId block) const { return block.index >= begin && block.index < end; }
  };

  void putTextInputs() {
    const ContentId text = scope_.memory.unknownText(0).content;
    for (const analysis::Field& field : decision_.interface.inputs) {
      if (scope_.program.formats[field.format].isNumeric()) continue;
      const uint32_t address = scope_.layout.homes[field.region].extent.begin + field.offset;
      scope_.memory.write(scope_.state.memory, address, {{text, address, field.size}});
    }
  }

  void putValidInputs() {
    const program::Program& program = scope_.program;
    Store<program::RegionId, std::vector<Extent>> tested(program.regions.size());
    for (const program::Predicate& predicate : program.predicates) {
      if (predicate.test != program::Test::Numeric || !program.exprs[predicate.left].place)
        continue;
      const program::Place& place = program.places[program.exprs[predicate.left].place];
      tested[place.region].push_back(place.isFixed()
                                         ? Extent{place.offset, place.offset + place.size}
                                         : Extent{0, UINT32_MAX});
    }
    for (const analysis::Field& field : decision_.interface.inputs) {
      const storage::Format& format = program.formats[field.format];
      const Extent own{field.offset, field.offset + field.size};
      scope_.budget.spend(tested[field.region].size());
      if (!format.isNumeric() || format.isBinary() || format.size != field.size ||
          std::ranges::any_of(tested[field.region], [&](Extent it) { return it.overlaps(own); })) {
        continue;
      }
      const NodeId units = scope_.nodes.unknown(validValues(viewOf(format), field.size));
      scope_.memory.write(
          scope_.state.memory, scope_.layout.homes[field.region].extent.begin + field.offset,
          {scope_.memory.number(viewOf(format), field.size, units, scope_.constant(1))});
    }
  }

  void addOffer(const Offer& offer) {
    const auto [entry, isNew] = findings_.offers.try_emplace(offer.receiver, offer.bounds);
    std::optional<Bounds>& all = entry->second;
    if (isNew || !all) return;
    if (!offer.bounds) return all.reset();
    all = Bounds{std::min(all->low, offer.bounds->low), std::max(all->high, offer.bounds->high)};
  }

  void send(BlockId to, const State& state) {
    if (!to) return;
    waiting_[to].push_back(state);
    sent_.push_back(to);
  }

  /// Goes on to any of the blocks, after `prepare` has changed the state for that index.
  void fork(const std::vector<BlockId>& blocks, const std::function<void(size_t)>& prepare) {
    const State before = scope_.state;
    const NodeId choice = blocks.size() > 1 ? scope_.nodes.unknown({1, blocks.size()}) : NodeId();
    for (size_t at = 0; at < blocks.size(); ++at) {
      if (!blocks[at]) continue;
      scope_.state = before;
      if (choice) {
        scope_.state.path = findings_.paths.alternative(
            before.path, scope_.nodes.make(Operator::Equal, choice, scope_.constant(at + 1)));
      }
      prepare(at);
      send(blocks[at], scope_.state);
    }
  }

  State take(BlockId block) { return mergeAll(scope_, std::exchange(waiting_[block], {})); }

  void runBlocks(uint32_t begin, uint32_t end) {
    scope_.budget.spend((end - begin) / 4);
    for (uint32_t at = begin; at < end;) {
      const BlockId id(at);
      const uint32_t loopEnd = graph_.blocks[id].loopEnd;
      if (loopEnd != 0) {
        runLoop(id);
      } else if (!waiting_[id].empty()) {
        runBlock(id, take(id));
      }
      at = std::max(at + 1, loopEnd);
    }
  }

  Mark mark() const {
    return {visits_.size(), evaluations_.size(),   scope_.offers.size(),
            sent_.size(),   scope_.written.size(), arrivals_.size()};
  }

  std::span<const Slot> writtenSince(const Mark& mark) {
    scope_.budget.spend(scope_.written.size() - mark.written);
    return std::span(scope_.written).subspan(mark.written);
  }

  void takeBack(const Mark& mark) {
    visits_.resize(mark.visits);
    arrivals_.resize(mark.arrivals);
    evaluations_.resize(mark.evaluations);
    scope_.offers.resize(mark.offers);
    for (; sent_.size() > mark.sent; sent_.pop_back()) {
      if (!loop_.contains(sent_.back())) waiting_[sent_.back()].pop_back();
    }
  }

  /// Returns the state that comes back to the head. GO TO can enter a loop elsewhere than there.
  std::optional<State> turn(BlockId head, const std::optional<State>& state) {
    loop_.isCounting = false;
    if (state) runBlock(head, *state);
    runBlocks(head.index + 1, loop_.end);
    return waiting_[head].empty() ? std::nullopt : std::optional(take(head));
  }

  void runLoop(BlockId head) {
    const Loop outer = std::exchange(loop_, {head.index, graph_.blocks[head].loopEnd});
    const uint64_t instructionsBefore = instructions_;
    const uint64_t forksBefore = forks_;
    std::optional<State> state;
    if (!waiting_[head].empty()) state = take(head);
    for (int turns = 1;; ++turns) {
      const Mark before = mark();
      const std::optional<State> back = turn(head, state);
      if (!back) break;
      if (!loop_.isCounting || turns >= turnsUnrolled || forks_ - forksBefore > forksUnrolled ||
          instructions_ - instructionsBefore > instructionsUnrolled || scope_.budget.isTight()) {
        invariants_[head].start(scope_, state.value_or(*back), *back, writtenSince(before));
        summarise(head, *back);
        break;
      }
      state = back;
    }
    loop_ = outer;
  }

  /// What is kept is one turn that stands for each of those that remain.
  void summarise(BlockId head, const State& entry) {
    Invariant& invariant = invariants_[head];
    for (;;) {
      const Mark before = mark();
      const std::optional<State> back = turn(head, invariant.head(scope_, entry));
      if (!back) return;
      if (invariant.covers(scope_, *back, writtenSince(before)) && !invariant.tighten()) return;
      takeBack(before);
    }
  }

  void runBlock(BlockId id, const State& state) {
    const Block& block = graph_.blocks[id];
    findings_.isReached[id] = true;
    scope_.state = state;
    scope_.activation = block.activation;
    for (uint32_t at = block.first.index; at <= block.last.index; ++at) {
      ++instructions_;
      scope_.at = InstructionId(at);
      if (scope_.premises.keepsArrivals)
        arrivals_.emplace_back(scope_.at, Arrival{id, scope_.state});
      const program::Operation& operation = scope_.program.instructions[scope_.at].operation;
      if (const auto* enter = std::get_if<program::Enter>(&operation)) {
        visits_.emplace_back(enter->arm, Visit{scope_.state.path, scope_.state.facts});
      }
      execute(scope_);
    }
    leave(id);
  }

  void leave(BlockId id) {
    const Block& block = graph_.blocks[id];
    const program::Operation& operation = scope_.program.instructions[block.last].operation;
    if (const auto* it = std::get_if<program::Branch>(&operation)) return branch(id, *it);
    if (std::holds_alternative<program::Return>(operation) && block.next.empty())
      exits_.push_back(scope_.state);
    fork(block.next, [&](size_t at) {
      if (at > 0 && std::holds_alternative<program::Perform>(operation)) return forget(scope_, {});
      scope_.activation = block.activation;
      const auto* call = std::get_if<program::Call>(&operation);
      const ActivationId activation = graph_.blocks[block.next[at]].activation;
      if (call != nullptr && activation != block.activation) {
        enterCallee(scope_, *call, graph_.activations[activation]);
      } else if (call != nullptr) {
        callAbsent(scope_, *call);
      } else if (activation != block.activation) {
        leaveCallee(scope_);
      }
    });
  }

  void branch(BlockId id, const program::Branch& operation) {
    Evaluation evaluation =
        evaluate(scope_, operation, scope_.program.predicates[operation.predicate].test,
                 scope_.codes.of(scope_.at));
    evaluation.block = id;
    const auto sides = sidesOf(scope_, evaluation);
    for (size_t at = 0; at < sides.size(); ++at) {
      const std::optional<State>& state = sides[at];
      const BlockId next = graph_.blocks[id].next[at];
      evaluation.isPossible[indexOf(at == 0 ? Side::True : Side::False)] = state.has_value();
      if (state) send(next, *state);
      loop_.isCounting = loop_.isCounting || (!state && !loop_.contains(next));
    }
    forks_ += sides[0] && sides[1] ? 1 : 0;
    evaluations_.push_back(evaluation);
  }

  const analysis::Decision& decision_;
  const Graph& graph_;
  Findings& findings_;
  Scope scope_;
  Store<BlockId, std::vector<State>> waiting_;
  std::vector<BlockId> sent_;
  std::vector<std::pair<program::ArmId, Visit>> visits_;
  std::vector<Evaluation> evaluations_;
  std::vector<std::pair<InstructionId, Arrival>> arrivals_;
  std::map<BlockId, Invariant> invariants_;
  Tree start_;
  std::vector<State> exits_;
  Loop loop_;
  uint64_t instructions_ = 0;
  uint64_t forks_ = 0;
};

}  // namespace

std::unique_ptr<Findings> interpret(const analysis::Decision& decision, const Layout& layout,
                                    const Graph& graph, const Codes& codes, Premises premises) {
  const program::Program& program = *decision.program;
  const uint64_t limit = std::max(leastSteps, stepsPerInstruction * program.instructions.size());
  Invariant calls;
  uint64_t spent = 0;
  bool follows = !graph.isLocal && !layout.followed.empty();
  for (int round = 0;; ++round) {
    try {
      auto findings = std::make_unique<Findings>(program, layout, limit);
      Interpreter interpreter(decision, layout, graph, codes, premises, *findings);
      interpreter.run(follows ? &calls : nullptr);
      spent += findings->budget.spent();
      if (!follows || interpreter.leavesWithin(calls, round < patientCalls && spent < patientSteps))
        return findings;
      follows = round < mostCalls && spent < 2 * limit;
    } catch (const GaveUp&) {
      if (round == 0 || !std::exchange(follows, false)) return nullptr;
    }
  }
}

}  // namespace cobeq::prove
