#include "handlers.hpp"

#include <map>
#include <string_view>

namespace cobeq::decision {
namespace {

using namespace program;

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(" ()"), text.size());
    if (end > 0) words.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

/// The verbs that can name a procedure; in any other, such a word would be a count or a literal.
bool canNameProcedures(const Statement& statement) {
  for (const std::string_view verb : {"PERFORM", "GO", "ALTER", "SORT", "MERGE", "XML", "EXEC"}) {
    if (statement.verb.starts_with(verb)) return true;
  }
  return false;
}

}  // namespace

std::vector<NamedProcedures> namedProceduresOf(const Program& program) {
  std::multimap<std::pair<UnitId, std::string_view>, ParagraphId> byName;
  std::vector<NamedProcedures> found;
  for (const InstructionId id : program.instructions.ids()) {
    const Instruction& instruction = program.instructions[id];
    if (!std::holds_alternative<Unsupported>(instruction.operation) || !instruction.statement) {
      continue;
    }
    const Statement& statement = program.statements[instruction.statement];
    if (!canNameProcedures(statement)) continue;
    if (byName.empty()) {
      for (const ParagraphId paragraph : program.paragraphs.ids()) {
        const Paragraph& named = program.paragraphs[paragraph];
        byName.emplace(std::pair(named.unit, std::string_view(named.name)), paragraph);
      }
    }
    NamedProcedures named{id};
    bool isThru = false;
    for (const std::string_view word : wordsOf(statement.text)) {
      const auto [first, last] =
          byName.equal_range({program.paragraphs[statement.paragraph].unit, word});
      for (auto at = first; at != last; ++at) {
        const bool endsRange = isThru && !named.ranges.empty();
        named.ranges.push_back({endsRange ? named.ranges.back().first : at->second,
                                program.paragraphs[at->second].last});
      }
      isThru = word == "THRU" || word == "THROUGH";
    }
    if (!named.ranges.empty()) found.push_back(std::move(named));
  }
  return found;
}

bool runsUnknownCode(const Program& program, InstructionId id) {
  const Instruction& instruction = program.instructions[id];
  const auto* unsupported = std::get_if<Unsupported>(&instruction.operation);
  if (unsupported == nullptr || unsupported->missingCopybook.empty()) return false;
  if (!instruction.statement) return true;
  const Statement& statement = program.statements[instruction.statement];
  return statement.verb == "COPY" || statement.verb == "PERFORM" || statement.verb == "GO TO";
}

}  // namespace cobeq::decision
