// The user's words, laid out in fixed format, with the edits that let the driver enter a paragraph.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "zos/deck.hpp"
#include "zos/programs.hpp"

namespace cobeq::harness::zos {
namespace {

using source::Token;
using source::TokenKind;

class Copier {
 public:
  Copier(const Bench& bench, const program::Unit& unit)
      : bench_(bench),
        program_(bench.program),
        file_(*unit.file),
        tokens_(file_.tokens),
        tree_(treeOf(unit)) {
    for (const syntax::Program& tree : file_.programs) {
      markHeaders(tree);
      translate(tree);
    }
  }

  void addEntry() {
    replace(tree_.nameTokens, copyName);
    if (!tree_.endMarker.empty())
      replace(tree_.endMarker, fmt::format("END PROGRAM {}.", copyName));
    shareRecordAreas();
    addStorage();
    std::string header = "PROCEDURE DIVISION";
    for (const size_t number : bench_.areas.parameters) {
      header += number == bench_.areas.parameters.front() ? " USING " : " ";
      header += program_.items[bench_.areas.all[number].item].name;
    }
    replace(tree_.procedure.header, header + ".");
    const bool hasDeclaratives = !tree_.declaratives.empty();
    insertions_[hasDeclaratives ? tree_.declaratives.end : tree_.procedure.header.end] +=
        (hasDeclaratives ? "COBEQ-ENTRY SECTION.\n" : "") + entry();
    const bool hasSections = std::ranges::any_of(tree_.paragraphs, &syntax::Paragraph::isSection);
    insertions_[tree_.procedure.tokens.end] +=
        fmt::format("COBEQ-END{}.\n    GO TO COBEQ-LEAVE.\n", hasSections ? " SECTION" : "");
    for (const program::Statement& statement : program_.statements) {
      if (program_.paragraphs[statement.paragraph].unit != program::UnitId(0)) continue;
      if (isAt(statement.tokens.begin, {"GOBACK"}) ||
          isAt(statement.tokens.begin, {"STOP", "RUN"}) ||
          isAt(statement.tokens.begin, {"EXIT", "PROGRAM"})) {
        leaveAt({statement.tokens.begin, statement.tokens.end});
      }
    }
  }

  std::string print() {
    int depth = 0;
    bool breaks = true;
    for (uint32_t at = tree_.tokens.begin; at <= tree_.tokens.end; ++at) {
      if (const auto insertion = insertions_.find(at); insertion != insertions_.end()) {
        deck_.lines(insertion->second);
        breaks = true;
      }
      if (at == tree_.tokens.end) break;
      const Token& token = tokens_[at];
      const bool isHeader = headers_.contains(at);
      if (isHeader || token.startsLine || std::exchange(breaks, false)) {
        deck_.startLine(isHeader ? areaA : std::max<size_t>(token.location.column, areaB));
      }
      if (const auto found = replacements_.find(at); found != replacements_.end()) {
        printWords(found->second.second);
        at = found->second.first - 1;
        continue;
      }
      // Between arguments, `A, -1` is not `A -1`. A semicolon separates whatever the point is.
      const bool separates = token.separated && depth > 0 && !token.isSymbol(")");
      if (separates) deck_.word(";", false);
      if (token.kind == TokenKind::Missing) {
        printWords("COPY " + token.text + ".");
      } else {
        deck_.word(spellingAt(at), token.spaced || separates);
      }
      depth += token.isSymbol("(") ? 1 : token.isSymbol(")") ? -1 : 0;
    }
    return deck_.take();
  }

 private:
  bool isAt(uint32_t at, std::initializer_list<std::string_view> words) const {
    return std::ranges::all_of(words, [&](std::string_view word) {
      return at < tokens_.size() && tokens_[at++].isWord(word);
    });
  }

  void replace(source::TokenRange range, std::string text) {
    if (!range.empty()) replacements_[range.begin] = {range.end, std::move(text)};
  }

  void printWords(std::string_view text) {
    while (!text.empty()) {
      const size_t end = std::min(text.find(' '), text.size());
      deck_.word(text.substr(0, end));
      text.remove_prefix(std::min(end + 1, text.size()));
    }
  }

  /// A literal goes as its bytes if a text transfer could change it, or a line end split a quote.
  std::string spellingAt(uint32_t at) const {
    const Token& token = tokens_[at];
    const bool isText = token.kind == TokenKind::Text || token.kind == TokenKind::Terminated;
    const bool mustBeText = at < tree_.data.header.begin || (at > 0 && isAt(at - 1, {"ENTRY"}));
    if (!isText || isInvariant(token.text) || mustBeText) return source::spelling(token);
    std::optional<storage::Bytes> bytes = bench_.codePage.encode(token.text);
    if (!bytes) return source::spelling(token);
    if (token.kind == TokenKind::Terminated) bytes->push_back('\0');
    return "X'" + upperCase(toHex(*bytes)) + "'";
  }

  /// Finds what must start in area A, since a free-format source does not show it.
  void markHeaders(const syntax::Program& tree) {
    const auto mark = [&](source::TokenRange range) {
      if (!range.empty()) headers_.insert(range.begin);
    };
    mark(tree.endMarker);
    mark(tree.declaratives);
    for (const syntax::Paragraph& paragraph : tree.paragraphs) mark(paragraph.header);
    for (const syntax::FileDescription& description : tree.files) mark(description.tokens);
    for (const syntax::DataEntry* entry : dataEntriesOf(tree)) {
      if (entry->level == 1 || entry->level == 77) mark(entry->tokens);
    }
    for (uint32_t at = tree.tokens.begin; at < tree.tokens.end; ++at) {
      const auto isOne = [&](const char* word) { return tokens_[at].isWord(word); };
      const std::array paragraphs{"PROGRAM-ID",    "SOURCE-COMPUTER", "OBJECT-COMPUTER",
                                  "SPECIAL-NAMES", "REPOSITORY",      "FILE-CONTROL",
                                  "I-O-CONTROL",   "AUTHOR",          "INSTALLATION",
                                  "DATE-WRITTEN",  "DATE-COMPILED",   "SECURITY"};
      if (std::ranges::any_of(paragraphs, isOne) || isAt(at + 1, {"DIVISION"}) ||
          (isAt(at + 1, {"SECTION"}) && !isOne("EXIT")) || isAt(at, {"END", "DECLARATIVES"})) {
        headers_.insert(at);
      }
    }
  }

  /// No fixture that is staged reaches an EXEC block, so neither translator is needed.
  void translate(const syntax::Program& tree) {
    const uint32_t end = std::max(tree.procedure.tokens.end, tree.data.tokens.end);
    for (uint32_t at = tree.tokens.begin; at < end; ++at) {
      if ((isAt(at, {"DFHRESP"}) || isAt(at, {"DFHVALUE"})) && at + 3 < end &&
          tokens_[at + 1].isSymbol("(")) {
        const syntax::Expr macro{
            isAt(at, {"DFHRESP"}) ? syntax::ExprKind::CicsResponse : syntax::ExprKind::CicsValue,
            tokens_[at + 2].text};
        replace({at, at + 4}, std::to_string(cicsNumber(macro).value_or(0)));
      }
      if (!isAt(at, {"EXEC"}) && !isAt(at, {"EXECUTE"})) continue;
      uint32_t last = at;
      while (last < end && !isAt(last, {"END-EXEC"})) ++last;
      if (last == end) continue;
      if (at < tree.procedure.header.begin) {
        const bool hasPeriod = last + 1 < end && tokens_[last + 1].kind == TokenKind::Period;
        replace({at, last + (hasPeriod ? 2 : 1)}, "");
      } else {
        const bool declares = isAt(at + 1, {"SQL", "DECLARE"}) || isAt(at + 1, {"SQL", "WHENEVER"});
        replace({at, last + 1}, declares ? "CONTINUE" : "STOP RUN");
      }
      at = last;
    }
    if (tree.implicitEntries.empty()) return;
    std::string& text = insertions_[tree.procedure.header.begin];
    if (!tree.linkage.extent.written()) text += "LINKAGE SECTION.\n";
    for (const syntax::DataEntry& entry : tree.implicitEntries) {
      text += (entry.level == 1 ? "" : "    ") + file_.textOf(entry.tokens) + "\n";
    }
  }

  /// Declaratives may name no paragraph outside them.
  void leaveAt(source::TokenRange range) {
    if (range.begin >= tree_.declaratives.end) replace(range, "GO TO COBEQ-LEAVE");
  }

  /// On z/OS a sequential file's record lies in a buffer that exists only while the file is open,
  /// unless it shares the record with another file.
  void shareRecordAreas() {
    std::string selects;
    std::string clauses;
    std::string descriptions;
    for (const program::File& file : program_.files) {
      const auto isThis = [&](const syntax::Name& name) { return name.word == file.name; };
      const bool isShared = std::ranges::any_of(tree_.sameRecordAreas, [&](const auto& names) {
        return std::ranges::any_of(names, isThis);
      });
      // In a rehearsal, GnuCOBOL 3.1.2 would look for the key in the area that was given up.
      if (file.organization == program::Organization::Indexed && !bench_.codePage.isEbcdic)
        continue;
      if (file.unit != program::UnitId(0) || isShared || file.external ||
          std::ranges::count(bench_.areas.all, file.region, &Area::region) == 0) {
        continue;
      }
      const uint32_t number = file.region.index;
      selects += fmt::format("    SELECT COBEQ-FILE-{0} ASSIGN TO CQ{0}.\n", number);
      clauses += fmt::format("    SAME RECORD AREA FOR {} COBEQ-FILE-{}\n", file.name, number);
      descriptions += fmt::format(
          "FD COBEQ-FILE-{0} RECORDING MODE IS F.\n01 COBEQ-RECORD-{0} PIC X.\n", number);
    }
    if (selects.empty()) return;
    const uint32_t end = tree_.fileControls.back().tokens.end;
    insertions_[end] += selects;
    if (!isAt(end, {"I-O-CONTROL"})) {
      insertions_[end] += "I-O-CONTROL.\n" + clauses + "    .\n";
    } else {
      insertions_[end + 2] += clauses + (end + 2 == tree_.data.header.begin ? "    .\n" : "");
    }
    insertions_[tree_.fileSection.header.end] += descriptions;
  }

  void addStorage() {
    const syntax::Extent& section = tree_.workingStorage.extent;
    std::string text = tree_.data.written() ? "" : "DATA DIVISION.\n";
    if (!section.written()) text += "WORKING-STORAGE SECTION.\n";
    text += "01 COBEQ-CODE PIC S9(9) COMP-5.\n01 COBEQ-INDEX PIC S9(9) COMP-5.\n";
    insertions_[section.tokens.end].insert(0, text);
  }

  std::string entry() const {
    const analysis::Decision& decision = bench_.decision;
    std::string loads;
    std::string saves;
    for (const DataSet& dataSet : bench_.plan.dataSets) {
      const std::string& mode = decision.ports->files[dataSet.file].openMode;
      const program::File& file = program_.files[dataSet.file];
      if (mode.empty() || file.unit != program::UnitId(0)) continue;
      loads += fmt::format("    OPEN {} {}\n", mode, file.name);
    }
    for (const Area& area : bench_.areas.all) {
      if (area.kind == AreaKind::Owned) {
        loads += areaCall('L', area, firstOccurrence(program_, area.item));
        saves += areaCall('S', area, firstOccurrence(program_, area.item));
      } else if (area.kind == AreaKind::Index) {
        const std::string& name = program_.items[area.item].name;
        loads += areaCall('L', area, "COBEQ-INDEX") + "    SET " + name + " TO COBEQ-INDEX\n";
        saves += "    SET COBEQ-INDEX TO " + name + "\n" + areaCall('S', area, "COBEQ-INDEX");
      }
    }
    return fmt::format(
        "COBEQ-ENTER.\n{}    PERFORM {}.\n"
        "COBEQ-LEAVE.\n    MOVE RETURN-CODE TO COBEQ-CODE\n{}"
        "    MOVE COBEQ-CODE TO RETURN-CODE\n    GOBACK.\n",
        loads, performedRange(decision), saves);
  }

  const Bench& bench_;
  const program::Program& program_;
  const syntax::SourceFile& file_;
  const std::vector<Token>& tokens_;
  const syntax::Program& tree_;
  std::set<uint32_t> headers_;
  std::map<uint32_t, std::string> insertions_;  ///< Lines that go before a token.
  /// By its first token: where a range ends, and the words that stand for it.
  std::map<uint32_t, std::pair<uint32_t, std::string>> replacements_;
  Deck deck_;
};

}  // namespace

std::string copyOf(const Bench& bench, program::UnitId unit) {
  Copier copier(bench, bench.program.units[unit]);
  if (bench.decision.first && unit == program::UnitId(0)) copier.addEntry();
  return copier.print();
}

}  // namespace cobeq::harness::zos
