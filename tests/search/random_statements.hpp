// Programs of a few random MOVEs, arithmetic statements and conditions on items of random PICTUREs.
// Most operands have one of two values, so the prover can know the results exactly. Tests of the
// receivers follow each statement, and show what it knows.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>
#include <vector>

namespace cobeq::search {

class RandomStatements {
 public:
  explicit RandomStatements(uint32_t seed) : random_(seed) {}

  std::string text() {
    std::string text = any({"", "", "", "CBL TRUNC(OPT)\n", "CBL TRUNC(BIN)\n", "CBL SSRANGE\n",
                            "CBL ARITH(EXTEND)\n"});
    std::string linkage = "01 REC.\n05 PICK PIC 9.\n";
    for (const char* name : {"X", "Y"}) linkage += fmt::format("05 {} {}.\n", name, picture(4));
    std::string procedure;
    for (int count = 0; count < 5; ++count) {
      const std::string body = statement();
      procedure += std::exchange(before_, {}) + body + "\n" + std::exchange(after_, {}) + ".\n";
    }
    return text + "IDENTIFICATION DIVISION.\nPROGRAM-ID. MAIN.\nDATA DIVISION.\n" +
           "WORKING-STORAGE SECTION.\n01 SEEN PIC X(8).\n" +
           "01 SEEN-BYTES REDEFINES SEEN PIC S9(18) COMP-5.\n01 SEEN-DIGITS PIC 9(3).\n" +
           "01 ROWS VALUE '123456789012'.\n05 ROW OCCURS 2.\n10 CELL PIC 99 OCCURS 3.\n" + items_ +
           "LINKAGE SECTION.\n" + linkage + "PROCEDURE DIVISION USING REC.\nP0.\n" + procedure +
           "GOBACK.\n";
  }

 private:
  using Texts = std::vector<std::string>;

  uint32_t below(size_t count) { return random_() % count; }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  std::string any(const Texts& texts) { return texts[below(texts.size())]; }

  /// The elements of a braced list are evaluated in order.
  static std::string join(const Texts& parts) { return fmt::format("{}", fmt::join(parts, " ")); }

  std::string picture(uint32_t mostPlaces) {
    std::string text = oneIn(2) ? "PIC S" : "PIC ";
    text += std::string(1 + below(mostPlaces), '9');
    if (oneIn(2)) text += "V" + std::string(1 + below(mostPlaces), '9');
    return text + any({"", "", " COMP-3", " COMP-3", " COMP", " COMP-5"});
  }

  std::string literal() {
    if (oneIn(4)) return any({"0", "1", "2", "3", "-1", "7", "0.5", "-0.004", "99", "9999"});
    std::string text = oneIn(3) ? "-" : "";
    text += std::to_string(below(oneIn(4) ? 100'000'000 : 100));
    return oneIn(2) ? text + "." + std::to_string(below(10'000)) : text;
  }

  std::string textLiteral() {
    return any(
        {"'12'", "'0047'", "'AB'", "'1 3'", "'Z'", "SPACES", "ZEROS", "ALL '7'", "ALL '12'"});
  }

  /// The item has one of two values when the statement starts.
  std::string item(const std::string& clauses, const Texts& values) {
    std::string name = "N" + std::to_string(count_++);
    items_ += fmt::format("01 G{0}.\n05 {0} {1}.\n", name, clauses);
    before_ += oneIn(2) ? fmt::format("MOVE {} TO {}\n", values[0], name)
                        : fmt::format("IF PICK > 2 MOVE {1} TO {0} ELSE MOVE {2} TO {0} END-IF\n",
                                      name, values[0], values[1]);
    return name;
  }

  std::string number() {
    const std::string clauses = picture(oneIn(4) ? 9 : 3);
    std::string name = item(clauses, {literal(), literal()});
    if (oneIn(8)) before_ += "INITIALIZE G" + name + "\n";
    return name;
  }

  std::string index() { return oneIn(4) ? "PICK" : item("PIC 9", {any({"1", "2", "4"}), "2"}); }

  std::string operand() {
    if (oneIn(10)) return join({"CELL (", index(), ",", index(), ")"});
    return oneIn(4) ? literal() : oneIn(6) ? any({"X", "Y"}) : number();
  }

  std::string textItem() {
    const std::string clauses = join({any({"PIC X", "PIC XX", "PIC X(5)"}), any({"", "", "JUST"})});
    return item(clauses, {textLiteral(), textLiteral()});
  }

  std::string textOperand() {
    if (oneIn(6)) return join({"ROWS (", index(), ":", oneIn(2) ? index() : any({"", "2"}), ")"});
    return oneIn(3) ? textLiteral() : oneIn(5) ? "G" + number() : textItem();
  }

  std::string watched(const std::string& name, bool isNumber) {
    after_ += fmt::format("MOVE G{0} TO SEEN IF SEEN-BYTES > 0 CONTINUE END-IF\n", name);
    after_ +=
        fmt::format("MOVE G{0}(1:1) TO SEEN-DIGITS IF SEEN-DIGITS > 4 CONTINUE END-IF\n", name);
    after_ += fmt::format("IF {0} NUMERIC CONTINUE END-IF\n", name);
    if (isNumber) after_ += fmt::format("IF {0} > 0 AND {0} < X CONTINUE END-IF\n", name);
    return name;
  }

  std::string receiver() { return watched(number(), true); }

  std::string expression(int depth) {
    if (depth == 0 || oneIn(5)) return operand();
    if (oneIn(12)) return join({"(", expression(depth - 1), "** 2 )"});
    if (oneIn(10))
      return join({"FUNCTION", any({"MAX", "MIN"}), "(", operand(), ",", operand(), ")"});
    if (oneIn(10)) {
      return join({"FUNCTION", any({"ABS", "INTEGER", "INTEGER-PART"}), "(", expression(1), ")"});
    }
    return join({"(", expression(depth - 1), any({"+", "-", "*", "*", "/", "/"}),
                 expression(depth - 1), ")"});
  }

  std::string arithmetic() {
    const std::string rounded = any({"", "ROUNDED"});
    const std::string phrase = any({"", "", "ON SIZE ERROR CONTINUE"});
    switch (below(6)) {
      case 0:
        return join({"ADD", operand(), "TO", receiver(), rounded, phrase, "END-ADD"});
      case 1:
        return join(
            {"SUBTRACT", operand(), "FROM", receiver(), receiver(), phrase, "END-SUBTRACT"});
      case 2:
        return join({"DIVIDE", operand(), "BY", operand(), "GIVING", receiver(), rounded,
                     "REMAINDER", receiver(), phrase, "END-DIVIDE"});
      default:
        return join({"COMPUTE", receiver(), rounded, "=", expression(3), phrase, "END-COMPUTE"});
    }
  }

  std::string statement() {
    const std::string relation = any({"=", "NOT =", "<", "<=", ">", ">="});
    switch (below(12)) {
      case 0:
      case 1:
        return join({"MOVE", operand(), "TO", receiver(), receiver()});
      case 2:
        return join(
            {"MOVE", textOperand(), "TO", oneIn(2) ? receiver() : watched(textItem(), false)});
      case 3:
        return join(
            {"MOVE",
             item(any({"PIC S99 COMP-3", "PIC S999", "PIC 99 COMP"}), {literal(), literal()}), "TO",
             watched(textItem(), false)});
      case 4:
        return join({"IF", expression(2), relation, expression(2), "CONTINUE END-IF"});
      case 5:
        return join({"IF", textItem(), relation, textOperand(), "CONTINUE END-IF"});
      default:
        return arithmetic();
    }
  }

  std::mt19937 random_;
  int count_ = 0;
  std::string items_;
  std::string before_;
  std::string after_;
};

}  // namespace cobeq::search
