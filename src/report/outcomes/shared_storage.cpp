#include "outcomes/shared_storage.hpp"

#include <algorithm>

#include "cobeq/analysis/successors.hpp"

namespace cobeq::report {

bool overlap(const program::Program& program, program::ItemId a, program::ItemId b) {
  if (!a || !b || program.items[a].region != program.items[b].region) return false;
  const auto outerTableOf = [&](program::ItemId id) {
    program::ItemId table;
    for (; id; id = program.items[id].parent) {
      if (program.items[id].occurs) table = id;
    }
    return table;
  };
  const program::ItemId first = outerTableOf(a);
  const program::ItemId second = outerTableOf(b);
  const program::Item& x = program.items[first && first != second ? first : a];
  const program::Item& y = program.items[second && first != second ? second : b];
  return x.offset < y.offset + y.extent() && y.offset < x.offset + x.extent();
}

Arguments::Arguments(const analysis::Decision& decision) : program_(*decision.program) {
  for (const program::InstructionId id : program_.instructions.ids()) {
    const auto* call = std::get_if<program::Call>(&program_.instructions[id].operation);
    if (call == nullptr || !decision.connected[id]) continue;
    for (const program::Callee& callee : call->candidates) {
      for (const auto& [argument, region] : analysis::passedTo(program_, *call, callee)) {
        if (argument.passing == program::Passing::Reference && program_.exprs[argument.value].place)
          passed_[region].insert(program_.places[program_.exprs[argument.value].place].item);
      }
    }
  }
}

std::vector<program::ItemId> Arguments::holdersOf(program::ItemId item, int depth) const {
  constexpr int deepestCall = 6;
  std::vector<program::ItemId> holders{item};
  const auto arguments = item ? passed_.find(program_.items[item].region) : passed_.end();
  if (arguments == passed_.end() || depth == deepestCall) return holders;
  for (program::ItemId holder : arguments->second) {
    if (!holder) continue;
    const uint32_t first = program_.items[holder].offset + program_.items[item].offset;
    const auto holdsIt = [&](program::ItemId id) {
      const program::Item& one = program_.items[id];
      return one.offset <= first && first + program_.items[item].size <= one.offset + one.size;
    };
    while (true) {
      const std::vector<program::ItemId>& children = program_.items[holder].children;
      const auto child = std::ranges::find_if(children, holdsIt);
      if (child == children.end()) break;
      holder = *child;
    }
    std::ranges::copy(holdersOf(holder, depth + 1), std::back_inserter(holders));
  }
  return holders;
}

program::ItemId Arguments::homeOf(program::ItemId item) const {
  const std::vector<program::ItemId> holders = holdersOf(item);
  for (const program::ItemId holder : std::span(holders).subspan(1)) {
    if (passed_.at(program_.items[item].region).size() != 1 ||
        program_.items[holder].size != program_.items[item].size ||
        program_.items[holder].name.empty())
      break;
    item = holder;
  }
  return item;
}

}  // namespace cobeq::report
