#include "cobeq/analysis/successors.hpp"

#include "cobeq/base/overloaded.hpp"

namespace cobeq::analysis {

using namespace program;

Callees calleesOf(const Program& program, const Call& call, std::optional<storage::ByteView> name) {
  if (call.candidates.empty()) return {};
  const Expr& operand = program.exprs[call.name];
  if (operand.kind == ExprKind::Text) name = operand.bytes;
  const auto space = static_cast<char>(program.dialect().codePage.of(' '));
  for (const Callee& callee : call.candidates) {
    if (name && name->starts_with(callee.name) &&
        name->find_first_not_of(space, callee.name.size()) == storage::ByteView::npos) {
      return {{&callee, 1}, true};
    }
  }
  return {call.candidates};
}

std::vector<std::pair<Argument, RegionId>> passedTo(const Program& program, const Call& call,
                                                    const Callee& callee) {
  const std::vector<RegionId>& records =
      program.units[callee.unit].entries[callee.entry].parameters;
  std::vector<std::pair<Argument, RegionId>> passed;
  for (size_t at = 0; at < std::min(records.size(), call.arguments.size()); ++at) {
    if (records[at]) passed.emplace_back(call.arguments[at], records[at]);
  }
  return passed;
}

std::vector<Successor> successorsOf(const Program& program, InstructionId at) {
  using Kind = Successor::Kind;
  std::vector<Successor> all;
  const auto jump = [&](InstructionId to) { all.push_back({Kind::Jump, to}); };
  std::visit(Overloaded{
                 [&](const OneOf<Move, Fill, Compute, String, Unstring, Inspect, CheckOrder, Bind,
                                 Enter, Cancel, Effect> auto&) {
                   all.push_back({Kind::Next, after(at)});
                 },
                 [&](const Branch& it) {
                   all = {{Kind::Jump, it.whenTrue}, {Kind::Jump, it.whenFalse}};
                 },
                 [&](const Jump& it) { jump(it.target); },
                 [&](const Perform& it) {
                   all.push_back({Kind::Perform, program.paragraphs[it.first].start, it.last});
                 },
                 [&](const EndParagraph& it) {
                   all.push_back({Kind::EndParagraph, after(at), it.paragraph});
                 },
                 [&](const Call& it) {
                   const Callees callees = calleesOf(program, it);
                   for (const Callee& callee : callees.possible) {
                     const InstructionId start =
                         program.units[callee.unit].entries[callee.entry].start;
                     all.push_back({Kind::Call, start, {}, &callee});
                   }
                   if (!callees.isCertain) all.push_back({Kind::CallAbsent, after(at)});
                 },
                 [&](const Return&) { all.push_back({Kind::Return}); },
                 [](const Stop&) {},
                 [&](const Unsupported& it) {
                   jump(after(at));
                   // It may or may not perform the paragraphs that it names.
                   const Instruction& next = program.instructions[after(at)];
                   if (std::holds_alternative<Perform>(next.operation) &&
                       next.statement == program.instructions[at].statement) {
                     jump(after(after(at)));
                   }
                   for (const InstructionId other : it.alternatives) jump(other);
                 },
             },
             program.instructions[at].operation);
  return all;
}

}  // namespace cobeq::analysis
