#include "gnucobol/compile/expanded.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "gnucobol/compile/stubs.hpp"
#include "staging/areas.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using source::Token;
using source::TokenKind;

/// Between arguments, `A, -1` is not `A -1`. A semicolon separates whatever the decimal point is.
void appendToken(Listing& listing, const Token& token, int depth, const source::File* file,
                 uint32_t line) {
  if (token.separated && depth > 0 && !token.isSymbol(")")) listing.push_back({";", file, line});
  listing.push_back({toLatin1(source::spelling(token)), file, line, token.spaced});
}

int depthAfter(const Token& token, int depth) {
  if (token.isSymbol("(")) return depth + 1;
  return token.isSymbol(")") ? depth - 1 : depth;
}

/// The tree keeps no headers of the ENVIRONMENT DIVISION. Each of these ends before or after one.
std::vector<source::TokenRange> environmentParts(const syntax::SourceFile& file,
                                                 const syntax::Program& program) {
  constexpr std::array paragraphs{"SOURCE-COMPUTER", "OBJECT-COMPUTER", "SPECIAL-NAMES",
                                  "FILE-CONTROL", "I-O-CONTROL"};
  const source::TokenRange all = program.environment.tokens;
  std::vector<source::TokenRange> parts = {all};
  for (uint32_t at = all.begin + 1; at < all.end; ++at) {
    const Token& token = file.tokens[at];
    const bool isSection = token.isWord("SECTION");
    const auto isHeader = [&](const char* name) { return token.isWord(name); };
    if (!isSection && std::ranges::none_of(paragraphs, isHeader)) continue;
    parts.push_back({all.begin, isSection ? at - 1 : at});
    parts.push_back({all.begin, at + 1});
  }
  return parts;
}

/// The places where an entry, header or sentence ends without its period.
std::set<uint32_t> missingPeriods(const syntax::SourceFile& file) {
  std::set<uint32_t> places;
  const auto check = [&](source::TokenRange range) {
    if (range.empty()) return;
    const TokenKind last = file.tokens[range.end - 1].kind;
    const bool follows =
        range.end < file.tokens.size() && file.tokens[range.end].kind == TokenKind::Period;
    if (last != TokenKind::Period && !follows) places.insert(range.end);
  };
  for (const syntax::Program& program : file.programs) {
    for (const syntax::Extent* division :
         {&program.identification, &program.environment, &program.data, &program.fileSection,
          &program.workingStorage.extent, &program.localStorage.extent, &program.linkage.extent,
          &program.procedure}) {
      check(division->header);
    }
    for (const source::TokenRange range : environmentParts(file, program)) check(range);
    check(program.endMarker);
    for (const syntax::FileControl& control : program.fileControls) check(control.tokens);
    for (const syntax::FileDescription& description : program.files) check(description.tokens);
    for (const syntax::DataEntry* entry : dataEntriesOf(program)) {
      if (entry->level != 0) check(entry->tokens);
    }
    for (const syntax::Paragraph& paragraph : program.paragraphs) {
      check(paragraph.header);
      for (const syntax::Sentence& sentence : paragraph.sentences) check(sentence.tokens);
    }
  }
  return places;
}

/// A group whose items are all in a missing copybook needs one item to compile.
void fillEmptyGroups(const std::vector<syntax::DataEntry>& entries,
                     std::vector<Insertion>& insertions) {
  for (size_t at = 1; at < entries.size(); ++at) {
    const syntax::DataEntry& group = entries[at - 1];
    if (entries[at].level != 0 || group.level == 0 || group.level >= 49) continue;
    if (!group.picture.empty() || group.usage) continue;
    const auto next = std::find_if(entries.begin() + at, entries.end(),
                                   [](const syntax::DataEntry& entry) { return entry.level != 0; });
    if (next != entries.end() && next->level > group.level && next->level <= 49) continue;
    insertions.push_back({group.tokens.end, Insertion::Side::Opening, "49 FILLER PIC X."});
  }
}

void fillMissingCopybooks(const syntax::SourceFile& file, std::vector<Insertion>& insertions) {
  for (const syntax::Program& program : file.programs) {
    fillEmptyGroups(program.workingStorage.entries, insertions);
    fillEmptyGroups(program.localStorage.entries, insertions);
    fillEmptyGroups(program.linkage.entries, insertions);
    for (const syntax::FileDescription& description : program.files) {
      fillEmptyGroups(description.records, insertions);
      if (description.records.size() != 1 || description.records.front().level != 0) continue;
      insertions.push_back({description.tokens.end, Insertion::Side::Opening, "01 FILLER PIC X."});
    }
  }
}

uint32_t endOfPrograms(const syntax::SourceFile& file) {
  uint32_t end = 0;
  for (const syntax::Program& program : file.programs) end = std::max(end, program.tokens.end);
  return end;
}

}  // namespace

std::string spelled(std::span<const Token> tokens) {
  Listing words;
  int depth = 0;
  for (const Token& token : tokens) {
    appendToken(words, token, depth, nullptr, 0);
    depth = depthAfter(token, depth);
  }
  std::string text;
  for (const Word& word : words) text += (word.spaced ? " " : "") + word.text;
  return text;
}

std::vector<program::TokenRange> unusedStatements(const analysis::Decision& decision,
                                                  const syntax::SourceFile& file) {
  const program::Program& program = *decision.program;
  std::set<program::StatementId> unsupported;
  for (const program::Instruction& instruction : program.instructions) {
    if (std::holds_alternative<program::Unsupported>(instruction.operation)) {
      unsupported.insert(instruction.statement);
    }
  }
  std::vector<program::TokenRange> unused;
  for (const program::StatementId id : program.statements.ids()) {
    const program::Statement& statement = program.statements[id];
    if (program.units[program.paragraphs[statement.paragraph].unit].file.get() != &file) continue;
    // ALTER needs its GO TO, and a CALL its ENTRY, even where control does not flow into them.
    const bool isNamedElsewhere = statement.verb == "GO TO" || statement.verb == "ENTRY";
    const bool isCutOff =
        !isNamedElsewhere && statement.start && !decision.connected[statement.start];
    if (isCutOff || unsupported.contains(id)) unused.push_back(statement.tokens);
  }
  return unused;
}

Listing expandedListing(const source::Sources& sources, const syntax::SourceFile& file,
                        std::vector<Insertion> insertions,
                        std::span<const program::TokenRange> stubbed) {
  for (const uint32_t place : missingPeriods(file)) {
    insertions.push_back({place, Insertion::Side::Period, "."});
  }
  fillMissingCopybooks(file, insertions);
  std::ranges::stable_sort(insertions, {}, [](const Insertion& insertion) {
    return std::pair(insertion.token, insertion.side);
  });
  std::map<uint32_t, uint32_t> stubEnds;
  for (const program::TokenRange range : stubbed) stubEnds.emplace(range.begin, range.end);

  Listing listing;
  auto next = insertions.begin();
  source::Location place;
  int depth = 0;
  const uint32_t end = endOfPrograms(file);
  for (uint32_t at = 0; at <= end; ++at) {
    for (; next != insertions.end() && next->token <= at; ++next) {
      if (next->token == at) listing.push_back({next->text});
    }
    if (at == end) break;
    const Token& token = file.tokens[at];
    if (token.startsLine || place.line == 0) place = token.location;
    if (const auto stub = stubEnds.find(at); stub != stubEnds.end() && stub->second > at) {
      listing.push_back({refusal("a statement that was left out of the build")});
      at = stub->second - 1;
    } else if (token.kind != TokenKind::Missing) {
      appendToken(listing, token, token.embedded ? 0 : depth, &sources.fileOf(place), place.line);
      listing.back().token = at;
      if (!token.embedded) depth = depthAfter(token, depth);
    }
  }
  return listing;
}

}  // namespace cobeq::harness::gnucobol
