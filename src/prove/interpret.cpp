// Runs the graph once for all inputs: states part at branches and merge where paths meet. Short
// counted loops are run turn by turn, and others once more from an invariant.
#include <algorithm>

#include "cobeq/base/overloaded.hpp"
#include "invariant.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;

constexpr uint64_t stepLimit = 24'000'000;
constexpr uint64_t stepsOfInstruction = 10;
constexpr uint64_t instructionsUnrolled = 2500;
constexpr uint64_t forksUnrolled = 32;
constexpr int turnsUnrolled = 128;

class Interpreter {
 public:
  Interpreter(const program::Program& program, const Layout& layout, const Graph& graph,
              Premises premises, Findings& findings)
      : graph_(graph),
        findings_(findings),
        scope_{program,
               layout,
               graph,
               premises,
               findings.budget,
               findings.nodes,
               findings.facts,
               Memory(program, layout, findings.nodes, findings.facts, findings.budget)},
        waiting_(graph.blocks.size()) {
    findings.isReached = Store<BlockId, bool>(graph.blocks.size());
  }

  void run() {
    scope_.state = {
        graph_.isLocal ? scope_.memory.unknown() : scope_.memory.initial(scope_.premises.firstCall),
        {},
        Paths::root};
    fork(graph_.starts, [](BlockId) {});
    runBlocks(0, graph_.blocks.size());
    for (const auto& [arm, visit] : visits_) findings_.visits[arm].push_back(visit);
    for (const Evaluation& it : evaluations_) findings_.evaluations[it.predicate].push_back(it);
    for (const Offer& offer : scope_.offers) addOffer(offer);
  }

 private:
  /// How much had been found before a turn, so that a turn on a wrong guess can be taken back.
  struct Mark {
    size_t visits;
    size_t evaluations;
    size_t offers;
    size_t sent;
    size_t written;
  };

  struct Loop {
    uint32_t begin = 0;
    uint32_t end = UINT32_MAX;
    bool isCounting = false;  ///< In this turn, a way out was known to be closed.

    bool contains(BlockId block) const { return block.index >= begin && block.index < end; }
  };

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

  /// Goes on to any of the blocks, after `prepare` has changed the state for it.
  void fork(const std::vector<BlockId>& blocks, const std::function<void(BlockId)>& prepare) {
    const State before = scope_.state;
    const NodeId choice = blocks.size() > 1 ? scope_.nodes.unknown({1, blocks.size()}) : NodeId();
    for (size_t at = 0; at < blocks.size(); ++at) {
      if (!blocks[at]) continue;
      scope_.state = before;
      if (choice) {
        scope_.state.path = findings_.paths.alternative(
            before.path, scope_.nodes.make(Operator::Equal, choice, scope_.constant(at + 1)));
      }
      prepare(blocks[at]);
      send(blocks[at], scope_.state);
    }
  }

  State merge(const State& a, const State& b) {
    const auto [path, cameByFirst] = findings_.paths.merge(a.path, b.path);
    return {scope_.memory.merge(cameByFirst, {a.memory, a.facts}, {b.memory, b.facts}),
            scope_.facts.merge(a.facts, b.facts), path, a.raised == b.raised ? a.raised : NodeId()};
  }

  /// Those that parted last merge first, so that the two sides of an IF give back its own path.
  State take(BlockId block) {
    const std::vector<State> states = std::exchange(waiting_[block], {});
    Paths& paths = findings_.paths;
    const auto kinship = [&](const State& a, const State& b) {
      return paths[paths.commonAncestor(a.path, b.path)].depth;
    };
    std::vector<State> stack;
    const auto mergeLastTwo = [&] {
      const State last = stack.back();
      stack.pop_back();
      stack.back() = merge(stack.back(), last);
    };
    for (const State& state : states) {
      while (stack.size() > 1 &&
             kinship(stack[stack.size() - 2], stack.back()) >= kinship(stack.back(), state)) {
        mergeLastTwo();
      }
      stack.push_back(state);
    }
    while (stack.size() > 1) mergeLastTwo();
    return stack.back();
  }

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
    return {visits_.size(), evaluations_.size(), scope_.offers.size(), sent_.size(),
            scope_.written.size()};
  }

  std::span<const Slot> writtenSince(const Mark& mark) {
    scope_.budget.spend(scope_.written.size() - mark.written);
    return std::span(scope_.written).subspan(mark.written);
  }

  void takeBack(const Mark& mark) {
    visits_.resize(mark.visits);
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
      scope_.budget.spend(stepsOfInstruction);
      scope_.at = InstructionId(at);
      step(scope_.program.instructions[scope_.at].operation);
    }
    leave(id);
  }

  void step(const program::Operation& operation) {
    const auto forgetEverything = [&] {
      forget(scope_, {});
      scope_.state.raised = {};
    };
    std::visit(Overloaded{
                   [&](const program::Enter& it) {
                     visits_.emplace_back(it.arm, Visit{scope_.state.path, scope_.state.facts});
                   },
                   [&](const program::String&) { forgetWrites(scope_); },
                   [&](const program::Unstring&) { forgetWrites(scope_); },
                   [&](const program::Unsupported&) { forgetEverything(); },
                   [&]<class T>(const T& it) {
                     if constexpr (requires { perform(scope_, it); }) {
                       perform(scope_, it);
                     } else if (graph_.isLocal && (std::is_same_v<T, program::Perform> ||
                                                   std::is_same_v<T, program::Call>)) {
                       forgetEverything();
                     }
                   },
               },
               operation);
  }

  void leave(BlockId id) {
    const Block& block = graph_.blocks[id];
    const program::Operation& operation = scope_.program.instructions[block.last].operation;
    if (const auto* it = std::get_if<program::Branch>(&operation)) return branch(id, *it);
    fork(block.next, [&](BlockId next) {
      const auto* call = std::get_if<program::Call>(&operation);
      const ActivationId activation = graph_.blocks[next].activation;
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
    Evaluation evaluation = evaluate(scope_, operation.predicate);
    evaluation.block = id;
    const std::array known{factsAfter(scope_, evaluation, true),
                           factsAfter(scope_, evaluation, false)};
    for (const bool outcome : {true, false}) {
      const std::optional<Tree>& facts = known[outcome ? 0 : 1];
      const BlockId next = graph_.blocks[id].next[outcome ? 0 : 1];
      evaluation.isPossible[indexOf(outcome ? Side::True : Side::False)] = facts.has_value();
      if (!facts) {
        loop_.isCounting = loop_.isCounting || !loop_.contains(next);
        continue;
      }
      State state = scope_.state;
      if (known[0] && known[1]) {
        state.facts = *facts;
        state.path = findings_.paths.side(state.path, evaluation.sides[indexOf(Side::True)],
                                          outcome, operation.predicate);
      }
      send(next, state);
    }
    forks_ += known[0] && known[1] ? 1 : 0;
    evaluations_.push_back(evaluation);
  }

  const Graph& graph_;
  Findings& findings_;
  Scope scope_;
  Store<BlockId, std::vector<State>> waiting_;
  std::vector<BlockId> sent_;
  std::vector<std::pair<program::ArmId, Visit>> visits_;
  std::vector<Evaluation> evaluations_;
  std::map<BlockId, Invariant> invariants_;
  Loop loop_;
  uint64_t instructions_ = 0;
  uint64_t forks_ = 0;
};

}  // namespace

std::unique_ptr<Findings> interpret(const decision::Decision& decision, const Layout& layout,
                                    const Graph& graph, Premises premises) {
  auto findings = std::make_unique<Findings>(*decision.program, stepLimit);
  try {
    Interpreter(*decision.program, layout, graph, premises, *findings).run();
  } catch (const GaveUp&) {
    return nullptr;
  }
  return findings;
}

}  // namespace cobeq::prove
