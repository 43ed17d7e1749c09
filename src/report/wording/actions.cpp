// Statements as English. One that no form here fits keeps COBOL's words.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cobeq/base/mapped.hpp"
#include "cobeq/report/sentences.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::Tree;
using formats::TreeKind;

/// In a pattern, words stand for a verb or for a phrase's keywords, and a slot for what lies
/// between them: `$` for a list of operands, `!` for one that is a single word, `~` for such a one
/// with ROUNDED, `#` for values, `?` for a loop's condition, and `@` for COBOL to keep as it is.
struct Form {
  std::string_view pattern;
  std::string_view words;
};

/// The first that fits is taken.
constexpr Form forms[] = {
    {"MOVE CORRESPONDING # TO $", "Copy each field of {0} to its namesake in {1}"},
    {"MOVE # TO $", "Set {1} to {0}"},
    {"COMPUTE ~ = #", "Set {0} to {1}, rounded"},
    {"COMPUTE $ = #", "Set {0} to {1}"},
    {"ADD CORRESPONDING # TO $", "Add each field of {0} to its namesake in {1}"},
    {"ADD $ TO $ GIVING $", "Set {2} to the sum of {0} and {1}"},
    {"ADD $ GIVING $", "Set {1} to the sum of {0}"},
    {"ADD $ TO $", "Add {0} to {1}"},
    {"SUBTRACT CORRESPONDING # FROM $", "Subtract each field of {0} from its namesake in {1}"},
    {"SUBTRACT $ FROM # GIVING $", "Set {2} to {1} less {0}"},
    {"SUBTRACT $ FROM $", "Subtract {0} from {1}"},
    {"MULTIPLY # BY # GIVING $", "Set {2} to {0} × {1}"},
    {"MULTIPLY # BY $", "Multiply {1} by {0}"},
    {"DIVIDE # BY # GIVING $ REMAINDER #", "Set {2} to {0} ÷ {1}, and {3} to the remainder"},
    {"DIVIDE # INTO # GIVING $ REMAINDER #", "Set {2} to {1} ÷ {0}, and {3} to the remainder"},
    {"DIVIDE # BY # GIVING $", "Set {2} to {0} ÷ {1}"},
    {"DIVIDE # INTO # GIVING $", "Set {2} to {1} ÷ {0}"},
    {"DIVIDE # INTO $", "Divide {1} by {0}"},
    {"SET $ UP BY #", "Add {1} to {0}"},
    {"SET $ DOWN BY #", "Subtract {1} from {0}"},
    {"SET $ TO TRUE", "Make {0} hold"},
    {"SET $ TO FALSE", "Make {0} not hold"},
    {"SET $ TO #", "Set {0} to {1}"},
    {"INITIALIZE $ REPLACING @", "Reset {0}, replacing {1}"},
    {"INITIALIZE $ WITH @", "Reset {0}, with {1}"},
    {"INITIALIZE $", "Reset {0}"},
    {"INITIALIZE #", "Reset {0}"},
    {"PERFORM VARYING # FROM # BY # UNTIL ?",
     "Repeat the next steps for {0} from {1}, in steps of {2}, until {3}"},
    {"PERFORM UNTIL ?", "Repeat the next steps until {0}"},
    {"PERFORM WITH TEST AFTER @", "Repeat the next steps, with the test AFTER {0}"},
    {"PERFORM WITH TEST BEFORE @", "Repeat the next steps, with the test BEFORE {0}"},
    {"PERFORM @ VARYING # FROM # BY # UNTIL ?",
     "Repeat {0} for {1} from {2}, in steps of {3}, until {4}"},
    {"PERFORM @ UNTIL ?", "Repeat {0} until {1}"},
    {"PERFORM ! TIMES", "Repeat the next steps {0} times"},
    {"PERFORM @ TIMES", "Repeat {0} times"},
    {"PERFORM @ THRU @", "Carry out {0} to {1}"},
    {"PERFORM @", "Carry out {0}"},
    {"GO TO $ DEPENDING ON #", "Go on at one of {0}, as {1} says"},
    {"GO TO @", "Go on at {0}"},
    {"GOBACK", "Finish"},
    {"EXIT PROGRAM", "Finish"},
    {"STOP RUN", "Stop the program"},
    {"CONTINUE", "Do nothing"},
    {"EXIT", "Do nothing"},
    {"NEXT SENTENCE", "Do nothing more here"},
    {"EXIT PARAGRAPH", "Leave this paragraph"},
    {"EXIT SECTION", "Leave this section"},
    {"EXIT PERFORM", "Leave the loop"},
    {"DISPLAY #", "Write to the log: {0}"},
    {"CALL # USING #", "Call the program {0} with {1}"},
    {"CALL #", "Call the program {0}"},
    {"OPEN @", "Open {0}"},
    {"CLOSE $", "Close {0}"},
    {"CLOSE @", "Close {0}"},
    {"READ @ INTO #", "Read a record of {0} into {1}"},
    {"READ @", "Read a record of {0}"},
    {"WRITE @ FROM #", "Write {1} as the record {0}"},
    {"WRITE @", "Write the record {0}"},
    {"REWRITE @ FROM #", "Replace the record {0} by {1}"},
    {"REWRITE @", "Replace the record {0}"},
    {"DELETE @", "Delete a record of {0}"},
    {"SEARCH ALL #", "Look for a row of {0}"},
    {"SEARCH #", "Look for a row of {0}"},
    {"ACCEPT # FROM @", "Set {0} to the system's {1}"},
    {"STRING # INTO #", "Join text into {1}: {0}"},
    {"UNSTRING # INTO #", "Split {0} into {1}"},
    {"EXEC SQL @", "Ask the database: {0}"},
    {"EXEC CICS @", "Ask CICS: {0}"},
    {"EXEC DLI @", "Ask the IMS database: {0}"},
};

bool isSlot(char sign) { return std::string_view("$!~#?@").find(sign) != std::string_view::npos; }

/// Its verb and keywords, each as a Phrase without parts, and its operands, as they are written.
std::vector<Tree> inOneRow(const Tree& statement) {
  std::vector<Tree> row{{TreeKind::Phrase, statement.text}};
  for (const Tree& part : statement.parts) {
    // By custom a range ends in an empty paragraph, whose name tells a reader nothing.
    const bool endsInExit = row.size() == 2 && part.is(TreeKind::Phrase, "THRU") &&
                            !part.parts.empty() && part.parts[0].text.ends_with("-EXIT");
    if (part.kind != TreeKind::Phrase) {
      row.push_back(part);
      continue;
    }
    if (!endsInExit) row.push_back({TreeKind::Phrase, part.text});
    row.insert(row.end(), part.parts.begin() + (endsInExit ? 1 : 0), part.parts.end());
  }
  return row;
}

bool isSingleWord(const Tree& value) {
  if (value.kind == TreeKind::Slice) return isSingleWord(value.parts[0]);
  if (value.kind == TreeKind::Literal) return !value.text.starts_with("ALL ");
  return value.kind != TreeKind::Operation && value.kind != TreeKind::Function &&
         value.kind != TreeKind::Rounded && value.text.find(' ') == std::string::npos;
}

/// `A OF B C ROUNDED` is `A of B and C (rounded)`. The forms know only the usual way to round.
std::optional<std::string> operandsInWords(const Glossary& glossary, std::span<const Tree> run) {
  std::vector<std::string> operands;
  for (const Tree& operand : run) {
    const bool isRounded = operand.is(TreeKind::Rounded, "");
    const TreeKind kind = isRounded ? TreeKind::Reference : operand.kind;
    if (kind == TreeKind::Text || kind == TreeKind::Phrase || kind == TreeKind::Rounded)
      return std::nullopt;
    operands.push_back(isRounded ? valueInWords(glossary, operand.parts[0]) + " (rounded)"
                                 : valueInWords(glossary, operand));
  }
  return enumerated(operands, "and");
}

/// One condition name, or one sign between two words. Any other keeps the source's words.
bool isPlainLoopTest(const Tree& test) {
  if (test.kind != TreeKind::LoopTest || test.text.starts_with('(')) return false;
  const Tree& meaning = test.parts[0];
  return toCobol(meaning) == test.text &&
         (meaning.kind == TreeKind::Relation
              ? std::ranges::all_of(meaning.parts, isSingleWord)
              : meaning.kind == TreeKind::ConditionName && isSingleWord(meaning));
}

std::optional<std::string> slotInWords(const Glossary& glossary, char slot,
                                       std::span<const Tree> run) {
  if (slot == '$') return operandsInWords(glossary, run);
  if (slot == '@') return toCobol(run);
  if (slot == '?' && run.size() == 1 && isPlainLoopTest(run[0]))
    return conditionInWords(glossary, run[0].parts[0]);
  if (slot == '~') {
    if (run.size() > 1 || !run[0].is(TreeKind::Rounded, "")) return std::nullopt;
    return slotInWords(glossary, '!', run[0].parts);
  }
  if (slot == '!' && (run.size() > 1 || !isSingleWord(run[0]))) return std::nullopt;
  return namesInWords(glossary, toCobol(run));
}

std::optional<std::string> inForm(const Glossary& glossary, const Form& form,
                                  std::span<const Tree> row) {
  std::string_view rest = form.pattern;
  const auto isNext = [&](const Tree& one) {
    return one.kind == TreeKind::Phrase && rest.starts_with(one.text) &&
           (rest.size() == one.text.size() || rest[one.text.size()] == ' ');
  };
  std::vector<std::string> slots;
  while (!rest.empty()) {
    const char slot = rest[0];
    if (row.empty() || (!isSlot(slot) && !isNext(row[0]))) return std::nullopt;
    rest.remove_prefix(std::min(rest.size(), 1 + (isSlot(slot) ? 1 : row[0].text.size())));
    const size_t count = isSlot(slot) ? std::ranges::find_if(row, isNext) - row.begin() : 1;
    if (isSlot(slot)) {
      const auto words = count > 0 ? slotInWords(glossary, slot, row.first(count)) : std::nullopt;
      if (!words) return std::nullopt;
      slots.push_back(*words);
    }
    row = row.subspan(count);
  }
  if (!row.empty()) return std::nullopt;
  slots.resize(5);
  return fmt::format(fmt::runtime(form.words), slots[0], slots[1], slots[2], slots[3], slots[4]);
}

/// `SET TIER-PLUS TO TRUE` stores the name's first value, and `SET ADDRESS OF` stores none.
std::optional<std::string> specialSetting(const Glossary& glossary, std::span<const Tree> row) {
  if (row.size() < 3 || row[0].text != "SET") return std::nullopt;
  if (row.size() == 4 && row[1].is(TreeKind::Operation, "ADDRESS OF")) {
    return fmt::format("Find {} at {}", valueInWords(glossary, row[1].parts[0]),
                       valueInWords(glossary, row[3]));
  }
  const Tree meaning = glossary.meaningOf(toCobol(row[1]));
  if (row.size() != 3 || row[2].text != "TO TRUE" || meaning.kind != TreeKind::Values)
    return std::nullopt;
  const Tree& first = meaning.parts[1];
  return fmt::format("Set {} to {} [{}]", valueInWords(glossary, meaning.parts[0]),
                     valueInWords(glossary, first.kind == TreeKind::Range ? first.parts[0] : first),
                     row[1].text);
}

}  // namespace

std::string actionInWords(const Glossary& glossary, std::string_view statement) {
  return actionInWords(glossary, glossary.treeOf(statement));
}

std::string actionInWords(const Glossary& glossary, const Tree& statement) {
  const std::vector<Tree> row = inOneRow(statement);
  if (auto words = specialSetting(glossary, row)) return *words;
  for (const Form& form : forms) {
    if (auto words = inForm(glossary, form, row)) return *words;
  }
  return valueInWords(glossary, statement);
}

std::vector<std::string> actionsInWords(const Glossary& glossary,
                                        std::span<const std::string> then) {
  if (then.empty()) return {"Do nothing"};
  return mapped(then, [&](const std::string& one) { return actionInWords(glossary, one); });
}

}  // namespace cobeq::report
