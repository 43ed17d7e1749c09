#include "input/dictionary.hpp"

namespace cobeq::search {

Dictionary::Dictionary(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  for (const program::InstructionId id : program.instructions.ids()) {
    const program::Operation& operation = program.instructions[id].operation;
    if (!decision.connected[id]) continue;
    if (const auto* unstring = std::get_if<program::Unstring>(&operation)) {
      for (const program::UnstringDelimiter& delimiter : unstring->delimiters) {
        if (!program.exprs[delimiter.text].bytes.empty())
          delimiters.push_back(program.exprs[delimiter.text].bytes);
      }
    }
    if (!std::holds_alternative<program::Branch>(operation) &&
        !std::holds_alternative<program::Inspect>(operation))
      continue;
    for (const program::ExprId part : program::exprsOf(program, id)) {
      const program::Expr& expr = program.exprs[part];
      if (expr.kind == program::ExprKind::Number) numbers.push_back({id, expr.number});
      if (expr.kind == program::ExprKind::Text && !expr.bytes.empty() && !expr.national)
        texts.push_back({id, expr.bytes});
    }
  }
}

}  // namespace cobeq::search
