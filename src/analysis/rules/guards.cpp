#include <algorithm>
#include <unordered_map>

#include "cobeq/analysis/analyse.hpp"
#include "flow/must_flow.hpp"
#include "rules/rules.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// Lists of arms as Facts. Each also has its arms as a set, to compare lists without walking them.
class GuardLists {
 public:
  explicit GuardLists(const Program& program)
      : sets_(program.arms.size()),
        links_(1),
        copiesLeft_(limits::copiedGuards + 10 * program.instructions.size()) {}

  bool isComplete() const { return copiesLeft_ > 0; }

  Facts append(Facts list, ArmId arm) {
    if (has(list, arm)) return list;
    const auto [known, isNew] =
        appended_.try_emplace(uint64_t{list} << 32 | arm.index, links_.size());
    if (isNew)
      links_.push_back({arm, list, sets_.with(links_[list].arms, {arm.index, arm.index + 1})});
    return known->second;
  }

  Facts concatenate(Facts first, Facts second) {
    if (first == 0) return second;
    if (!isComplete()) return first;
    std::vector<ArmId> arms;
    for (; !isWithin(second, first); second = links_[second].before) {
      arms.push_back(links_[second].arm);
    }
    copiesLeft_ -= std::min(copiesLeft_, arms.size());
    return appendReversed(first, arms);
  }

  Facts common(Facts a, Facts b) {
    std::vector<ArmId> arms;
    for (; !isWithin(a, b); a = links_[a].before) {
      if (has(b, links_[a].arm)) arms.push_back(links_[a].arm);
    }
    return appendReversed(a, arms);
  }

  /// Copies the list into `guards`, sharing what is there already.
  GuardId keep(Facts list, Store<GuardId, Guard>& guards) {
    std::vector<Facts> missing;
    for (Facts at = list; at != 0 && !links_[at].kept; at = links_[at].before) {
      missing.push_back(at);
    }
    for (; !missing.empty(); missing.pop_back()) {
      Link& link = links_[missing.back()];
      link.kept = guards.add({link.arm, links_[link.before].kept});
    }
    return links_[list].kept;
  }

 private:
  struct Link {
    ArmId arm;
    Facts before = 0;
    Set arms = 0;
    GuardId kept;
  };

  bool has(Facts list, ArmId arm) const { return sets_.contains(links_[list].arms, arm.index); }

  bool isWithin(Facts a, Facts b) const {
    return a == 0 || a == b ||
           (has(b, links_[a].arm) && sets_.isSubset(links_[a].arms, links_[b].arms));
  }

  Facts appendReversed(Facts list, std::vector<ArmId>& arms) {
    for (; !arms.empty(); arms.pop_back()) list = append(list, arms.back());
    return list;
  }

  BitSets sets_;
  std::vector<Link> links_;
  size_t copiesLeft_;
  std::unordered_map<uint64_t, Facts> appended_;  ///< So that equal lists are one.
};

/// The guards of an arm that control never reaches: those that it is written in, and itself.
Facts enclosing(const Program& program, GuardLists& lists, Store<ArmId, Facts>& known, ArmId arm) {
  if (!arm || program.arms[arm].kind == ArmKind::Calculation) return 0;
  if (known[arm] == MustFlow::unreached) {
    const ArmId outer = program.statements[program.arms[arm].statement].arm;
    known[arm] = lists.append(enclosing(program, lists, known, outer), arm);
  }
  return known[arm];
}

}  // namespace

bool findGuards(Decision& decision, const FlowGraph& graph) {
  const Program& program = *decision.program;
  GuardLists lists(program);
  const auto armOf = [&](InstructionId instruction) {
    const auto* enter = std::get_if<Enter>(&program.instructions[instruction].operation);
    return enter != nullptr ? enter->arm : ArmId();
  };
  MustFlow flow(graph, {.common = [&](Facts a, Facts b) { return lists.common(a, b); },
                        .followedBy = [&](Facts a, Facts b) { return lists.concatenate(a, b); },
                        .after =
                            [&](Facts facts, InstructionId instruction) {
                              const ArmId arm = armOf(instruction);
                              const bool branches =
                                  arm && program.arms[arm].kind != ArmKind::Calculation;
                              return branches ? lists.append(facts, arm) : facts;
                            },
                        .throughCalls = true});

  Store<ArmId, Facts> before(program.arms.size(), MustFlow::unreached);
  flow.solve(graph.root(), [&](InstructionId instruction, Facts facts) {
    if (const ArmId arm = armOf(instruction)) {
      before[arm] = before[arm] == MustFlow::unreached ? facts : lists.common(before[arm], facts);
    }
  });

  Store<ArmId, Facts> written(program.arms.size(), MustFlow::unreached);
  for (Rule& rule : decision.rules) {
    if (!rule.arm) continue;
    const Facts list = before[rule.arm] != MustFlow::unreached
                           ? before[rule.arm]
                           : enclosing(program, lists, written, rule.arm);
    rule.guard = lists.keep(lists.append(list, rule.arm), decision.guards);
  }
  return lists.isComplete();
}

std::vector<ArmId> guardsOf(const Decision& decision, RuleId rule) {
  std::vector<ArmId> arms;
  for (GuardId at = decision.rules[rule].guard; at; at = decision.guards[at].before) {
    arms.push_back(decision.guards[at].arm);
  }
  std::ranges::reverse(arms);
  return arms;
}

std::vector<std::string> whenOf(const Decision& decision, RuleId rule) {
  std::vector<std::string> when;
  for (const ArmId arm : guardsOf(decision, rule)) {
    for (const std::string& outcome : decision.program->arms[arm].outcome) {
      // Only a direct repeat says nothing: a field can change, and change back.
      if (when.empty() || when.back() != outcome) when.push_back(outcome);
    }
  }
  return when;
}

}  // namespace cobeq::analysis
