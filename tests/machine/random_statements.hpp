// Seeded random programs of MOVE, INITIALIZE, arithmetic and IF, over items of every usage.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "analysis/support.hpp"
#include "solver/support.hpp"

namespace cobeq::machine {

class RandomStatements {
 public:
  explicit RandomStatements(solver::Dice& dice) : dice_(dice) {}

  /// All its items are in the record REC.
  std::string program(int statements) {
    std::string record = "01 REC.\n05 I PIC 9. 05 J PIC S9(4) COMP. 05 ROW-COUNT PIC 99.\n";
    for (int at = 0; at < numbers; ++at) record += fmt::format("05 N{} {}.\n", at, numeric());
    for (int at = 0; at < integers; ++at) record += fmt::format("05 W{} {}.\n", at, numeric(true));
    record += R"(05 DAY-1 PIC 9(8). 05 T0 PIC X. 05 T1 PIC X(3). 05 T2 PIC X(8).
05 T3 PIC X(5) JUSTIFIED RIGHT. 05 T4 PIC A(4). 05 SLASHED PIC XX/X.
05 E0 PIC -ZZ9.99. 05 E1 PIC $$,$$9.99CR. 05 E2 PIC ZZZ9. 05 E3 PIC +9(3).9.
05 PAIR. 10 FRONT PIC S99. 10 FILLER PIC X. 10 BACK PIC XX.
05 GRID. 10 LINE-1 OCCURS 3. 15 CELL PIC S9(3) COMP-3 OCCURS 2. 15 TAG PIC XX.
05 LIST. 10 ENTRY-1 PIC 99 OCCURS 0 TO 4 DEPENDING ON ROW-COUNT.)";
    std::string procedure;
    for (int at = 0; at < statements; ++at) procedure += statement() + ".\n";
    return analysis::programText(record, "", procedure + "GOBACK.");
  }

 private:
  static constexpr int numbers = 14;
  static constexpr int integers = 8;

  int64_t between(int64_t low, int64_t high) { return dice_.between(low, high); }
  bool oneIn(int count) { return between(1, count) == 1; }
  std::string pick(const std::vector<std::string>& all) { return all[dice_.below(all.size())]; }

  std::string numeric(bool isInteger = false) {
    const bool isSigned = !oneIn(3);
    const int64_t whole = oneIn(5) ? between(7, 12) : between(1, 5);
    std::string picture = fmt::format("PIC {}9({})", isSigned ? "S" : "", whole);
    if (oneIn(12)) {
      picture += "PP";
    } else if (!isInteger && !oneIn(4)) {
      picture += fmt::format("V9({})", between(1, 6));
    }
    const std::string sign =
        pick({" SIGN LEADING", " SIGN LEADING SEPARATE", " SIGN TRAILING SEPARATE"});
    return picture + pick({"", "", " COMP-3", " COMP-3", " COMP", " COMP-5", isSigned ? sign : ""});
  }

  std::string row() { return pick({"I", "J", "I + 1", "2"}); }
  std::string integer() {
    if (oneIn(6))
      return pick({"CELL(" + row() + ", I)", "ENTRY-1(" + row() + ")", "I", "J", "FRONT"});
    return fmt::format("W{}", between(0, integers - 1));
  }
  std::string number() {
    return oneIn(3) ? integer() : fmt::format("N{}", between(0, numbers - 1));
  }
  std::string literal() {
    return pick(
        {"0", "1", "2", "7", "-1", "-100", "1000", "0.5", "-0.004", "12.345", "99999", "ZERO"});
  }
  std::string operand() { return oneIn(4) ? literal() : number(); }
  std::string text() {
    if (oneIn(4))
      return pick(
          {"T2(I:2)", "T2(2:I)", "T2(J:)", "T2(I:J)", "TAG(" + row() + ")", "LIST", "PAIR"});
    return fmt::format("T{}", between(0, 4));
  }
  std::string textOperand() {
    if (!oneIn(3)) return text();
    return pick({"'A'", "'12'", "'AB1 '", "SPACES", "HIGH-VALUES", "ALL 'AB'", "ALL '7'", "ZEROS",
                 "FUNCTION UPPER-CASE(" + text() + ")", "FUNCTION LOWER-CASE(" + text() + ")",
                 "E0"});
  }
  std::string edited() { return fmt::format("E{}", between(0, 3)); }

  std::string function(int depth) {
    const std::string a = oneIn(3) ? expression(depth - 1) : number();
    return "FUNCTION " +
           pick({"ABS(" + a + ")", "INTEGER(" + a + ")", "INTEGER-PART(" + a + ")",
                 "MOD(" + integer() + ", " + pick({"7", "-3", number()}) + ")",
                 "REM(" + a + ", " + number() + ")", "MAX(" + a + ", " + operand() + ")",
                 "MIN(" + a + ", " + number() + ", 3)", "SUM(" + a + ", " + number() + ")",
                 "INTEGER-OF-DATE(DAY-1)", "LENGTH(" + text() + ")"});
  }

  std::string expression(int depth) {
    if (depth <= 0 || oneIn(5)) return operand();
    if (oneIn(8)) return function(depth);
    if (oneIn(12)) return "(" + expression(depth - 1) + " ** " + pick({"1", "2", "3"}) + ")";
    if (oneIn(15)) return pick({"(- " + expression(depth - 1) + ")", "LENGTH OF LIST"});
    const std::string left = expression(depth - 1);
    const std::string sign = pick({" + ", " - ", " * ", " / "});
    return "(" + left + sign + expression(depth - 1) + ")";
  }

  std::string receiver(bool mayBeEdited) {
    const std::string item = mayBeEdited && oneIn(6) ? edited() : number();
    return item + (oneIn(3) ? " ROUNDED" : "");
  }
  std::string receivers(bool mayBeEdited) {
    const std::string first = receiver(mayBeEdited);
    return oneIn(5) ? first + " " + receiver(mayBeEdited) : first;
  }

  std::string arithmetic() {
    const std::string a = operand();
    const std::string computed = "COMPUTE " + receivers(true);
    const std::string statement =
        oneIn(2) ? computed + " = " + expression(static_cast<int>(between(1, 3)))
                 : pick({"ADD " + a + " TO " + receivers(false),
                         "ADD " + pick({"1", integer()}) + " TO " + number(),
                         "SUBTRACT " + pick({"1", integer()}) + " FROM " + integer(),
                         "SUBTRACT " + a + " " + operand() + " FROM " + receivers(false),
                         "MULTIPLY " + a + " BY " + receivers(false),
                         "DIVIDE " + a + " INTO " + receivers(false),
                         "DIVIDE " + a + " BY " + operand() + " GIVING " + receiver(true) +
                             " REMAINDER " + number()});
    return statement + (oneIn(4) ? " ON SIZE ERROR CONTINUE" : "");
  }

  std::string move() {
    const std::string more = oneIn(4) ? " " + number() : "";
    return "MOVE " +
           pick({operand() + " TO " + number() + more, operand() + " TO " + number(),
                 operand() + " TO " + edited(), function(1) + " TO " + number(),
                 pick({integer(), "120", "LENGTH OF LIST"}) + " TO " + text(),
                 textOperand() + " TO " + pick({text(), text() + " " + text(), "SLASHED"}),
                 pick({"T1", "T2(I:2)", "PAIR", "ALL '12'", "'042'"}) + " TO " + number()});
  }

  std::string condition() {
    const std::string relation = pick({" = ", " NOT = ", " < ", " <= ", " > ", " >= "});
    return pick({number() + relation + operand(), integer() + relation + integer(),
                 expression(2) + relation + number(), text() + relation + textOperand(),
                 integer() + relation + textOperand(), pick({number(), text()}) + " NUMERIC",
                 text() + " ALPHABETIC"});
  }

  std::string statement() {
    if (oneIn(40)) return "INITIALIZE " + pick({"PAIR", "GRID", "LIST", "LINE-1(I)"});
    if (oneIn(40))
      return "PERFORM VARYING " + integer() + " FROM 1 BY 7 UNTIL I > 0 CONTINUE END-PERFORM";
    if (oneIn(2)) return arithmetic();
    return oneIn(2) ? move() : "IF " + condition() + " CONTINUE ELSE MOVE 1 TO I";
  }

  solver::Dice& dice_;
};

}  // namespace cobeq::machine
