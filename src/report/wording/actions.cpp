// Statements as English. One that no form here fits keeps COBOL's words.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cobeq/base/text.hpp"
#include "cobeq/report/sentences.hpp"
#include "wording/pieces.hpp"

namespace cobeq::report {
namespace {

/// In a pattern, a word stands for itself, and a slot for a run of pieces: `$` for a list of
/// operands, `!` for one piece, `#` for an expression, `?` for a loop's condition, and `@` for
/// text to keep as it is.
struct Form {
  std::string_view pattern;
  std::string_view words;
};

/// The first that fits is taken.
constexpr Form forms[] = {
    {"MOVE CORRESPONDING # TO $", "Copy each field of {0} to its namesake in {1}"},
    {"MOVE CORR # TO $", "Copy each field of {0} to its namesake in {1}"},
    {"MOVE # TO $", "Set {1} to {0}"},
    {"COMPUTE ! ROUNDED = #", "Set {0} to {1}, rounded"},
    {"COMPUTE $ = #", "Set {0} to {1}"},
    {"ADD CORRESPONDING # TO $", "Add each field of {0} to its namesake in {1}"},
    {"ADD CORR # TO $", "Add each field of {0} to its namesake in {1}"},
    {"ADD $ TO $ GIVING $", "Set {2} to the sum of {0} and {1}"},
    {"ADD $ GIVING $", "Set {1} to the sum of {0}"},
    {"ADD $ TO $", "Add {0} to {1}"},
    {"SUBTRACT CORRESPONDING # FROM $", "Subtract each field of {0} from its namesake in {1}"},
    {"SUBTRACT CORR # FROM $", "Subtract each field of {0} from its namesake in {1}"},
    {"SUBTRACT $ FROM # GIVING $", "Set {2} to {1} less {0}"},
    {"SUBTRACT $ FROM $", "Subtract {0} from {1}"},
    {"MULTIPLY # BY # GIVING $", "Set {2} to {0} × {1}"},
    {"MULTIPLY # BY $", "Multiply {1} by {0}"},
    {"DIVIDE # BY # GIVING $ REMAINDER #", "Set {2} to {0} ÷ {1}, and {3} to the remainder"},
    {"DIVIDE # INTO # GIVING $ REMAINDER #", "Set {2} to {1} ÷ {0}, and {3} to the remainder"},
    {"DIVIDE # BY # GIVING $", "Set {2} to {0} ÷ {1}"},
    {"DIVIDE # INTO # GIVING $", "Set {2} to {1} ÷ {0}"},
    {"DIVIDE # INTO $", "Divide {1} by {0}"},
    {"SET ADDRESS OF # TO #", "Find {0} at {1}"},
    {"SET $ UP BY #", "Add {1} to {0}"},
    {"SET $ DOWN BY #", "Subtract {1} from {0}"},
    {"SET $ TO TRUE", "Make {0} hold"},
    {"SET $ TO FALSE", "Make {0} not hold"},
    {"SET $ TO #", "Set {0} to {1}"},
    {"INITIALIZE $ REPLACING @", "Reset {0}, replacing {1}"},
    {"INITIALIZE $ WITH @", "Reset {0}, with {1}"},
    {"INITIALIZE $", "Reset {0}"},
    {"PERFORM VARYING # FROM # BY # UNTIL ?",
     "Repeat the next steps for {0} from {1}, in steps of {2}, until {3}"},
    {"PERFORM UNTIL ?", "Repeat the next steps until {0}"},
    {"PERFORM WITH TEST @", "Repeat the next steps, with the test {0}"},
    {"PERFORM @ VARYING # FROM # BY # UNTIL ?",
     "Repeat {0} for {1} from {2}, in steps of {3}, until {4}"},
    {"PERFORM @ UNTIL ?", "Repeat {0} until {1}"},
    {"PERFORM ! TIMES", "Repeat the next steps {0} times"},
    {"PERFORM @ TIMES", "Repeat {0} times"},
    {"PERFORM @ THRU @", "Carry out {0} to {1}"},
    {"PERFORM @ THROUGH @", "Carry out {0} to {1}"},
    {"PERFORM @", "Carry out {0}"},
    {"GO TO $ DEPENDING ON #", "Go on at one of {0}, as {1} says"},
    {"GO TO @", "Go on at {0}"},
    {"GO @", "Go on at {0}"},
    {"GOBACK", "Finish"},
    {"EXIT PROGRAM", "Finish"},
    {"STOP RUN", "Stop the program"},
    {"CONTINUE", "Do nothing"},
    {"EXIT", "Do nothing"},
    {"NEXT SENTENCE", "Go on after this sentence of the program"},
    {"EXIT PARAGRAPH", "Leave this paragraph"},
    {"EXIT SECTION", "Leave this section"},
    {"EXIT PERFORM", "Leave the loop"},
    {"DISPLAY #", "Write to the log: {0}"},
    {"CALL # USING #", "Call the program {0} with {1}"},
    {"CALL #", "Call the program {0}"},
    {"OPEN @", "Open {0}"},
    {"CLOSE $", "Close {0}"},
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
    {"EXEC SQL @ END-EXEC", "Ask the database: {0}"},
    {"EXEC CICS @ END-EXEC", "Ask CICS: {0}"},
    {"EXEC DLI @ END-EXEC", "Ask the IMS database: {0}"},
};

bool isSlot(std::string_view word) { return word.find_first_of("$!#?@") == 0; }

/// `A OF B C ROUNDED` is `A of B and C (rounded)`.
std::string operandsInWords(const Glossary& glossary, Pieces pieces) {
  std::vector<std::string> operands;
  bool continues = false;
  for (const std::string& piece : pieces) {
    const bool qualifies = piece == "OF" || piece == "IN";
    if (!operands.empty() && (continues || qualifies || piece == "ROUNDED")) {
      operands.back() += piece == "ROUNDED" ? " (rounded)" : " " + piece;
    } else {
      operands.push_back(piece);
    }
    continues = qualifies || piece == "FUNCTION" || piece == "LENGTH" || piece == "ALL";
  }
  for (std::string& operand : operands) operand = namesInWords(glossary, operand);
  return enumerated(operands, "and");
}

/// A loop's condition is as it was written, so it may be abbreviated or spelled with words.
std::string loopTestInWords(const Glossary& glossary, Pieces pieces) {
  const std::string cobol = join(pieces, " ");
  const bool isSimple =
      pieces.size() == 1 || (pieces.size() == 3 && pieces[1].find_first_of("=<>") == 0);
  return isSimple && !cobol.starts_with('(') ? conditionInWords(glossary, cobol)
                                             : namesInWords(glossary, cobol);
}

std::optional<std::string> inForm(const Glossary& glossary, const Form& form, Pieces pieces) {
  if (!form.pattern.starts_with(pieces.front())) return std::nullopt;
  const std::vector<std::string> pattern = piecesOf(form.pattern);
  std::vector<std::string> slots;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::string& word = pattern[at];
    const bool isOnePiece = word == "!" || !isSlot(word);
    const auto end = isOnePiece                 ? pieces.begin() + (pieces.empty() ? 0 : 1)
                     : at + 1 == pattern.size() ? pieces.end()
                                                : std::ranges::find(pieces, pattern[at + 1]);
    const Pieces run(pieces.begin(), end);
    pieces = Pieces(end, pieces.end());
    if (run.empty() || (!isSlot(word) && run.front() != word)) return std::nullopt;
    if (word == "$") slots.push_back(operandsInWords(glossary, run));
    if (word == "?") slots.push_back(loopTestInWords(glossary, run));
    if (word == "#" || word == "!") slots.push_back(namesInWords(glossary, join(run, " ")));
    if (word == "@") slots.push_back(join(run, " "));
  }
  if (!pieces.empty()) return std::nullopt;
  slots.resize(5);
  return fmt::format(fmt::runtime(form.words), slots[0], slots[1], slots[2], slots[3], slots[4]);
}

/// `SET TIER-PLUS TO TRUE` stores the name's first value.
std::optional<std::string> settingOfName(const Glossary& glossary, Pieces pieces) {
  if (pieces.size() != 4 || pieces[0] != "SET" || pieces[3] != "TRUE") return std::nullopt;
  const auto meaning = glossary.conditions.find(pieces[1]);
  if (meaning == glossary.conditions.end()) return std::nullopt;
  const std::vector<std::string> test = piecesOf(meaning->second);
  const std::vector<Pieces> sides = splitAt(test, "=");
  if (sides.size() != 2) return std::nullopt;
  const Pieces value = splitAt(splitAt(sides[1], "OR").front(), "THRU").front();
  return fmt::format("Set {} to {} [{}]", namesInWords(glossary, join(sides[0], " ")),
                     namesInWords(glossary, join(value, " ")), pieces[1]);
}

}  // namespace

std::string actionInWords(const Glossary& glossary, std::string_view statement) {
  std::vector<std::string> pieces = piecesOf(statement);
  if (pieces.empty()) return {};
  // By custom a range ends in an empty paragraph, whose name tells a reader nothing.
  if (pieces.size() >= 4 && pieces[0] == "PERFORM" && pieces[2] == "THRU" &&
      pieces[3].ends_with("-EXIT")) {
    pieces.erase(pieces.begin() + 2, pieces.begin() + 4);
  }
  if (auto words = settingOfName(glossary, pieces)) return *words;
  // The forms know only the usual way to round.
  if (std::ranges::count(pieces, "MODE") > 0) return namesInWords(glossary, statement);
  for (const Form& form : forms) {
    if (auto words = inForm(glossary, form, pieces)) return *words;
  }
  return namesInWords(glossary, statement);
}

std::vector<std::string> actionsInWords(const Glossary& glossary,
                                        std::span<const std::string> then) {
  std::vector<std::string> lines;
  lines.reserve(then.size());
  for (const std::string& statement : then) lines.push_back(actionInWords(glossary, statement));
  if (lines.empty()) lines.emplace_back("Do nothing");
  return lines;
}

}  // namespace cobeq::report
