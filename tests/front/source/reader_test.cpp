#include "cobeq/front/source/reader.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::source {
namespace {

using testing::HasSubstr;
using Files = std::vector<std::pair<std::string, std::string>>;

/// Puts each line's first character in column 7.
std::string fixed(std::string_view lines) {
  std::string text = "      ";
  for (const char c : lines) text += c == '\n' ? "\n      " : std::string(1, c);
  return text + "\n";
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

struct Read {
  Read(const std::string& text, const Files& copybooks = {}, ReadOptions options = {}) {
    writeFile(folder.path() / "MAIN.cbl", text);
    for (const auto& [name, content] : copybooks) writeFile(folder.path() / name, content);
    options.folders.push_back(folder.path() / "lib");
    try {
      sources = Sources(options);
      expansion = expand(sources, sources.open(folder.path() / "MAIN.cbl"));
    } catch (const InputError& error) {
      expansion.diagnostics = error.diagnostics();
    }
    for (const Diagnostic& diagnostic : expansion.diagnostics) messages += render(diagnostic);
  }

  std::string text() const { return messages + normalText(expansion.tokens); }

  ScratchFolder folder;
  Sources sources;
  Expansion expansion;
  std::string messages;
};

TEST(Reader, GivesTheSameTextForEveryFormOfALine) {
  const std::string margin(6, ' ');
  const std::string cards = fmt::format("{:80}{:80}", "       MOVE 'a'", "       TO X.");
  const std::string forms[] = {
      fixed(" MOVE 'a'\n TO X."),
      fixed(" move \"a\", to x;."),
      margin + " MOVE 'a'\r\n" + margin + " TO X.\r\n\x1A",
      margin + " MOVE 'a'\r" + margin + " TO X.\r",
      margin + " MOVE 'a'\xC2\x85" + margin + " TO X.",
      "\xEF\xBB\xBF" + fixed(" MOVE 'a' TO X."),
      cards,
      "\tMOVE\t'a' TO X.",
      fmt::format("{:72}TAG.'1\n000200 TO X.\n\n000300\n", "000100 MOVE 'a'"),
      fixed("* d\xE9j\xE0 vu's\n/ PAGE\n MOVE 'a' *> IT'S\nD    DISPLAY 1\n TO X."),
      fixed(" MO\n* BETWEEN\n-    VE 'a' TO X."),
      fixed(" EJECT\n MOVE 'a'\n SKIP2.\n TITLE 'T'\n *CONTROL LIST\n TO X."),
      fixed(" CBL APOST\n PROCESS MAP\n MOVE 'a' TO X."),
      "       >>SOURCE FORMAT IS FREE\nMOVE 'a'\n>>D DISPLAY 1\nTO X.",
      "      $SET SOURCEFORMAT\"VARIABLE\"\n       MOVE 'a'" + std::string(90, ' ') + "TO X.",
      fixed(" >>DEFINE N AS 2\n >>IF N > 1\n MOVE 'a'\n >>IF M IS DEFINED\n BAD\n >>END-IF\n"
            " >>ELSE\n BAD\n >>END-IF\n TO X."),
  };
  for (const std::string& form : forms) EXPECT_EQ(Read(form).text(), "MOVE 'a' TO X.") << form;
  const std::string ebcdic = convertEncoding(cards, "UTF-8", "IBM037").value_or("");
  EXPECT_EQ(Read(ebcdic, {}, {.encoding = "cp037"}).text(), "MOVE 'a' TO X.");
  EXPECT_EQ(Read("\t\tMOVE 'a' TO X.", {}, {.tabWidth = 4}).text(), "MOVE 'a' TO X.");
  EXPECT_EQ(Read("MOVE 'a' TO X.", {}, {.format = Format::Free}).text(), "MOVE 'a' TO X.");
}

TEST(Reader, SplitsAndJoinsTokens) {
  const std::pair<std::string, std::string> cases[] = {
      {" A=B+1*(C - -2.5)**2", "A = B + 1 * (C - -2.5) ** 2"},
      {" T (I,J) (1 : 2) U(I; +1) F(A, - B)", "T(I, J)(1:2) U(I, +1) F(A, - B)"},
      {" 'IT''S' \"A\"\"'\" x'c1' n'é' 'A' & 'B' H'1A'", "'IT''S' 'A\"''' X'C1' N'é' 'AB' 26"},
      {" 1.5E-3 .5 100-START 1.", "1.5E-3 .5 100-START 1."},
      {" PIC z,zz9.99-. PICTURE IS 9(3)v9, COMP", "PIC Z,ZZ9.99-. PICTURE IS 9(3)V9 COMP"},
      {" DECIMAL-POINT IS COMMA 1,5 1, 5 PIC Z.ZZ9,99.",
       "DECIMAL-POINT IS COMMA 1.5 1 5 PIC Z,ZZ9.99."},
      {" 'AB\n-    'CD'", "'AB" + std::string(62, ' ') + "CD'"},
      {" 'é\n-    'CD'", "'é" + std::string(63, ' ') + "CD'"},
      {" '" + std::string(63, 'A') + "'\n-    ''B'", "'" + std::string(63, 'A') + "''B'"},
      {" SOURCE-COMPUTER. X WITH DEBUGGING MODE.\nD    A",
       "SOURCE-COMPUTER. X WITH DEBUGGING MODE. A"},
      {" ID DIVISION. PROGRAM-ID. P.\n AUTHOR. O'NEIL.\n     DATA DIVISION.\n DON'T.\n DATA "
       "DIVISION.",
       "ID DIVISION. PROGRAM-ID. P. DATA DIVISION."},
      {" EXEC SQL SELECT T.A,B -- IT'S\n INTO :X,:Y /* COPY ' */ END-EXEC.",
       "EXEC SQL SELECT T.A, B INTO :X, :Y END-EXEC."},
  };
  for (const auto& [lines, expected] : cases) EXPECT_EQ(Read(fixed(lines)).text(), expected);
}

TEST(Reader, CopiesAndReplaces) {
  const Files books = {{"book.CPY", fixed(" 01 :P:-REC PIC X(N) VALUE 'N'.")},
                       {"lib/BOOK.cpy", fixed(" HIDDEN")},
                       {"lib/OUTER", fixed(" MOVE WS-A TO B-OUT OF C, D COPY INNER.")},
                       {"lib/inner.cob", fixed(" ADD 1 TO WS-E")},
                       {"lib/old/INNER.cpy", fixed(" OLD")},
                       {"lib/MAIN.cpy", fixed(" PARAMETERS")},
                       {"SWITCH.cpy", fixed(" A REPLACE ==A== BY ==B==. A")}};
  const std::pair<std::string, std::string> cases[] = {
      {" COPY BOOK REPLACING ==:P:== BY ==IN==\n N BY 12 'N' BY 'Y'.",
       "01 IN-REC PIC X(12) VALUE 'Y'."},
      {" COPY 'outer' SUPPRESS.", "MOVE WS-A TO B-OUT OF C D ADD 1 TO WS-E"},
      {" COPY OUTER REPLACING LEADING ==WS-== BY ==LS-==\n TRAILING ==-OUT== BY ====.",
       "MOVE LS-A TO B OF C D ADD 1 TO LS-E"},
      {" COPY OUTER REPLACING B-OUT OF C BY Z (1) ==WS== BY ==NO==.",
       "MOVE WS-A TO Z(1) D ADD 1 TO WS-E"},
      {" COPY OUTER REPLACING ==C D== BY ==D== ==D== BY ==NO==.",
       "MOVE WS-A TO B-OUT OF D ADD 1 TO WS-E"},
      {" COPY INNER OF OLD. COPY INNER IN SYSLIB.", "OLD ADD 1 TO WS-E"},
      {" EXEC SQL INCLUDE INNER END-EXEC.\n ++INCLUDE INNER", "ADD 1 TO WS-E. ADD 1 TO WS-E"},
      {" ID DIVISION. COPY MAIN.", "ID DIVISION. PARAMETERS"},
      {" A REPLACE ==A== BY ==B==. A C REPLACE ALSO ==C== BY ==D==.\n A C REPLACE LAST OFF. A C "
       "REPLACE OFF. A",
       "A B C B D B C A"},
      {" COPY SWITCH REPLACING ==A== BY ==Z A==. A", "Z A Z B B"},
  };
  for (const auto& [lines, expected] : cases) EXPECT_EQ(Read(fixed(lines), books).text(), expected);
}

TEST(Reader, KeepsEachTokensOrigin) {
  const Read read(fixed("*\n COPY A."), {{"A.cpy", fixed("\n\n COPY B.")}, {"B.cpy", "\t  X"}});
  const Location location = read.expansion.tokens.at(0).location;
  const auto path = [&](const char* name) { return (read.folder.path() / name).string(); };
  EXPECT_EQ(read.sources.position(location), (Position{path("B.cpy"), 1, 11}));
  EXPECT_EQ(read.sources.copiedBy(location),
            (std::vector<Position>{{path("A.cpy"), 3, 8}, {path("MAIN.cbl"), 2, 8}}));
  EXPECT_EQ(read.sources.lineText(location), "          X");
  EXPECT_EQ(read.sources.files().at(2).hash(), sha256("\t  X"));
}

TEST(Reader, RecordsOptionsAndMissingCopybooks) {
  const Read read("CBL trunc(bin),AR(E) SQL('A(B)')\n" + fixed(" A COPY LOST. COPY SQLCA."));
  std::string options;
  for (const auto& option : read.expansion.options)
    options += option.name + "=" + option.value + " ";
  EXPECT_EQ(options, "TRUNC=BIN AR=E SQL='A(B)' ");
  ASSERT_EQ(read.expansion.missing.size(), 1);
  EXPECT_EQ(read.expansion.missing[0].name, "LOST");
  EXPECT_EQ(read.expansion.missing[0].token, 1);
  EXPECT_THAT(read.text(), HasSubstr("05 SQLCODE PIC S9(9)"));
}

TEST(Reader, PrintsFreeFormatThatReadsTheSame) {
  const Read read("DECIMAL-POINT IS COMMA. 1,5 F(A, - B, (C)) PIC Z.ZZ9,99. '" +
                      repeated("é'' ", 100) + "' " + repeated("WORD ", 100),
                  {}, {.format = Format::Free});
  const std::string printed = freeFormatText(read.expansion.tokens);
  EXPECT_EQ(Read(printed, {}, {.format = Format::Free}).text(), read.text());
  EXPECT_THAT(printed, HasSubstr("1,5 F(A, - B, (C)) PIC Z.ZZ9,99."));
  EXPECT_THAT(printed, testing::Not(testing::ContainsRegex("[^\n]{256}")));
}

TEST(Reader, ReportsEachFault) {
  const std::pair<std::string, std::string> cases[] = {
      {" 'AB", "1:8: error: the literal has no closing quote"},
      {" 'AB\n-    CD'", "2:12: error: the continuation of a literal does not start with"},
      {" X'ABC'", "error: the hexadecimal literal does not spell"},
      {" H'G'", "error: the H literal is not a number"},
      {" '\xE9'", "error: the literal is not UTF-8"},
      {" A\xE9", "error: the word is not UTF-8"},
      {" A\u00A0B", "error: the text has a no-break space"},
      {" A ^ B", "1:10: error: the character ^ has no meaning"},
      {" ''", "warning: the literal is empty"},
      {" A.B", "warning: no space follows the period"},
      {" DECIMAL-POINT COMMA 1.5", "error: a number has a period"},
      {" PIC X(2\n 05 B", "error: the picture's parenthesis is not closed"},
      {"MOVE 1 TO A", "1:7: error: program text starts in column 7"},
      {"Y    A", "1:7: warning: column 7 holds no known indicator"},
      {" " + std::string(80, 'A'), "1:73: warning: text runs on past column 72"},
      {" " + std::string(9, '\t') + "A\n A" + std::string(8, '\t') + "B", "a smaller --tab-width"},
      {" " + std::string(8, '\t') + "MOVE A TO BCD", "only with tabs of width 4"},
      {" EXEC SQL COMMIT", "error: this EXEC has no END-EXEC"},
      {" COPY .", "error: the copybook's name is missing"},
      {" COPY LOST.", "1:8: warning: copybook LOST was not found"},
      {" COPY SQLCA", "warning: the statement has no period"},
      {" COPY SQLCA REPLACING ==A== ==B==.", "error: cannot tell what this statement replaces"},
      {" COPY MAIN.", "error: MAIN copies itself"},
      {" >>IF IGY-CICS\n >>END-IF", "error: cannot carry out this >>IF"},
      {" >>ELSE", "error: this >>ELSE has no >>IF"},
      {" >>IF 1 = 1", "error: this >>IF has no >>END-IF"},
      {std::string(limits::lineBytes + 1, ' '), "error: the line is longer than"},
      {repeated(" COPY LOST.\n", limits::copies + 1), "error: the source copies over"},
  };
  for (const auto& [lines, expected] : cases) {
    EXPECT_THAT(Read(fixed(lines)).messages, HasSubstr(expected));
  }
  EXPECT_THAT(Read("A", {}, {.encoding = "NONE"}).messages, HasSubstr("read the file as NONE"));
  EXPECT_THAT(Read("A", {}, {.tabWidth = 0}).messages, HasSubstr("a tab cannot be 0 columns"));
  EXPECT_THAT(Read(repeated("\n\n\n\n\n\n\n\n\n\n", 1'000'001) + "A").messages,
              HasSubstr("over 10000000 lines"));
  EXPECT_EQ(Read(fixed(repeated(" ^\n", 1000))).expansion.diagnostics.size(), limits::errors);
}

TEST(Reader, RefusesRunawayExpansion) {
  Files chain;
  for (uint32_t depth = 0; depth <= limits::copyDepth; ++depth) {
    chain.emplace_back(fmt::format("B{}.cpy", depth), fixed(fmt::format(" COPY B{}.", depth + 1)));
  }
  EXPECT_THAT(Read(fixed(" COPY B0."), chain).messages, HasSubstr("nested over 50 deep"));
  const std::string growth = "REPLACE ==A== BY ==" + std::string(90'000, 'B') + "==.\n";
  EXPECT_THAT(Read(growth + repeated("A\n", 10'000), {}, {.format = Format::Free}).messages,
              HasSubstr("passes the limit"));
}

TEST(Classify, GoesByContent) {
  const std::pair<std::string, Content> cases[] = {
      {fixed("* NOTE\n CBL MAP\n IDENTIFICATION DIVISION."), Content::Program},
      {"*> NOTE\nprogram-id. p.", Content::Program},
      {fixed("* PROGRAM-ID. P.\n 01 A PIC X."), Content::Copybook},
      {fixed("     MOVE A TO B."), Content::Copybook},
      {"//BUILD JOB\n" + fixed(" IDENTIFICATION DIVISION."), Content::Jcl},
      {repeated("Some words about it.\n", 30) + fixed(" PROGRAM-ID. P."), Content::Other},
      {"# Fees\n```\n" + fixed(" PROGRAM-ID. P."), Content::Other},
      {repeated("        * ONE COLUMN LATE\n", 30) + fixed(" PROGRAM-ID. P."), Content::Program},
      {"00012345SMITH     0001250C\n", Content::Other},
      {std::string("\177ELF\0\0\0\0\0\1", 10), Content::Other},
      {"", Content::Other},
  };
  const ScratchFolder folder;
  for (const auto& [text, expected] : cases) {
    writeFile(folder.path() / "member.txt", text);
    EXPECT_EQ(classify(folder.path() / "member.txt", {}), expected) << text;
  }
}

TEST(Sources, FindsAProgramAndNotItsNamesakes) {
  const Read read("",
                  {{"FEE", fixed(" 01 A PIC X.")}, {"lib/fee.COB", fixed(" PROGRAM-ID. FEE.")}});
  const std::filesystem::path& folder = read.folder.path();
  EXPECT_EQ(read.sources.findProgram("FEE", folder / "MAIN.cbl"), folder / "lib/fee.COB");
  EXPECT_EQ(read.sources.findProgram("TAX", folder / "MAIN.cbl"), std::nullopt);
}

}  // namespace
}  // namespace cobeq::source
