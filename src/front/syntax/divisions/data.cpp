// The data division.
#include <fmt/core.h>

#include <array>

#include "divisions/divisions.hpp"
#include "pieces.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

/// In their order in a program.
enum class SectionKind : uint8_t { File, Working, Local, Linkage, Opaque };

std::optional<SectionKind> sectionAt(const Parsing& parsing, uint32_t at) {
  if (parsing.at(at + 1) != T::SECTION) return std::nullopt;
  const std::string_view word = parsing.word(at);
  if (word == "FILE") return SectionKind::File;
  if (word == "WORKING-STORAGE") return SectionKind::Working;
  if (word == "LOCAL-STORAGE") return SectionKind::Local;
  if (word == "LINKAGE") return SectionKind::Linkage;
  if (word == "REPORT" || word == "SCREEN" || word == "COMMUNICATION") return SectionKind::Opaque;
  return std::nullopt;
}

/// Whether a level number starts an entry here, although the one before has no period.
bool startsEntry(const Parsing& parsing, uint32_t at) {
  const source::Token& token = parsing.tokens[at];
  return parsing.at(at) == T::Integer && token.startsLine && token.text.size() <= 2 &&
         isAny(parsing.at(at + 1), T::Word, T::FILLER, T::PICTURE) &&
         !isAny(parsing.at(at - 1), T::VALUE, T::IS, T::OCCURS, T::TO, T::THROUGH, T::CONTAINS,
                T::FROM, T::AT, T::LINAGE);
}

uint32_t dataEntryEnd(const Parsing& parsing, uint32_t at) {
  for (++at; !isAny(parsing.at(at), T::Period, T::Missing, T::FD, T::SD, T::EXEC); ++at) {
    if (startsHeader(parsing, at) || startsEntry(parsing, at)) break;
  }
  return at;
}

uint32_t readFiles(Parsing& parsing, uint32_t at, Program& program) {
  // A copybook that is missing here may hold descriptions, and even the FD of what follows it.
  std::vector<DataEntry> homeless;
  const uint32_t first = at;
  at = readEntries(parsing, at, program, homeless);
  if (!homeless.empty() && homeless[0].level != 0) {
    parsing.error(first, "this record belongs to no file", "put an FD or SD entry before it");
  }
  while (isAny(parsing.at(at), T::FD, T::SD)) {
    const TokenRange piece{at, dataEntryEnd(parsing, at)};
    FileDescription file;
    try {
      file = fileDescriptionIn(parsing, piece);
    } catch (const Mismatch& mismatch) {
      parsing.report(mismatch, piece);
    }
    file.tokens = {at, takePeriod(parsing, piece.end)};
    at = readEntries(parsing, file.tokens.end, program, file.records);
    program.files.push_back(std::move(file));
  }
  return at;
}

uint32_t skipOpaqueSection(const Parsing& parsing, uint32_t at, Program& program) {
  bool declaresOperands = false;  // The clauses of a CD entry declare the names that they hold.
  for (; !startsHeader(parsing, at); ++at) {
    const bool startsEntry = parsing.at(at - 1) == T::Period;
    if (startsEntry) declaresOperands = parsing.word(at) == "CD";
    if ((startsEntry || declaresOperands) && parsing.at(at + 1) == T::Word) {
      program.opaqueNames.emplace_back(parsing.word(at + 1));
    }
  }
  return at;
}

/// For each SectionKind but Opaque.
std::array<Extent*, 4> extentsOf(Program& program) {
  return {&program.fileSection, &program.workingStorage.extent, &program.localStorage.extent,
          &program.linkage.extent};
}

uint32_t readSection(Parsing& parsing, uint32_t begin, SectionKind kind, Program& program) {
  uint32_t at = takePeriod(parsing, begin + 2);
  const TokenRange header{begin, at};
  if (kind == SectionKind::Opaque) return skipOpaqueSection(parsing, at, program);
  Extent* extent = extentsOf(program)[static_cast<size_t>(kind)];
  if (extent->written()) {
    parsing.error(begin, fmt::format("the program already has a {} SECTION", parsing.word(begin)),
                  "remove this header, and put its entries in the first");
  }
  if (kind == SectionKind::File) {
    at = readFiles(parsing, at, program);
  } else {
    DataSection& section = kind == SectionKind::Working ? program.workingStorage
                           : kind == SectionKind::Local ? program.localStorage
                                                        : program.linkage;
    at = readEntries(parsing, at, program, section.entries);
  }
  *extent = {header, {begin, at}};
  return at;
}

void placeUnwrittenSections(Program& program) {
  uint32_t place = program.data.header.end;
  for (Extent* extent : extentsOf(program)) {
    if (extent->tokens.empty()) *extent = {{place, place}, {place, place}};
    place = extent->tokens.end;
  }
}

}  // namespace

bool startsData(const Parsing& parsing, uint32_t at) {
  return (parsing.at(at) == T::DATA && parsing.at(at + 1) == T::DIVISION) ||
         sectionAt(parsing, at).has_value();
}

uint32_t readEntries(Parsing& parsing, uint32_t at, Program& program,
                     std::vector<DataEntry>& entries) {
  while (!isAny(parsing.at(at), T::FD, T::SD) && !startsHeader(parsing, at)) {
    const uint32_t begin = at;
    if (parsing.at(at) == T::Period) {
      ++at;
    } else if (parsing.at(at) == T::Missing) {
      entries.push_back(
          {.level = 0, .missingCopybook = parsing.tokens[begin].text, .tokens = {begin, ++at}});
    } else if (parsing.at(at) == T::EXEC) {
      at = execEnd(parsing, at);
      program.declarations.push_back(execIn(parsing, {begin, at}, program));
    } else {
      const TokenRange piece{at, dataEntryEnd(parsing, at)};
      try {
        if (parsing.at(at) != T::Integer) throw Mismatch{at, "a level number"};
        entries.push_back(dataEntryIn(parsing, piece));
        at = takePeriod(parsing, piece.end);
        entries.back().tokens = {begin, at};
      } catch (const Mismatch& mismatch) {
        parsing.report(mismatch, piece);
        at = piece.end;
      }
    }
  }
  return at;
}

uint32_t readData(Parsing& parsing, uint32_t at, Program& program) {
  const uint32_t begin = at;
  if (parsing.at(at) == T::DATA) at = takePeriod(parsing, at + 2);
  program.data.header = {begin, at};
  while (true) {
    while (isAny(parsing.at(at), T::Period, T::Missing)) ++at;
    if (const std::optional<SectionKind> kind = sectionAt(parsing, at)) {
      at = readSection(parsing, at, *kind, program);
    } else if (isAny(parsing.at(at), T::FD, T::SD) && program.files.empty()) {
      parsing.warn(at, "the FILE SECTION has no header; one is assumed", "add FILE SECTION.");
      const uint32_t first = at;
      at = readFiles(parsing, at, program);
      program.fileSection = {{first, first}, {first, at}};
    } else if (!startsHeader(parsing, at)) {
      parsing.error(at, fmt::format("expected a section, but found {}", parsing.describe(at)),
                    "put files in the FILE SECTION, and other data in the WORKING-STORAGE SECTION");
      while (!startsHeader(parsing, at)) ++at;
    } else {
      break;
    }
  }
  program.data.tokens = {begin, at};
  placeUnwrittenSections(program);
  return at;
}

}  // namespace cobeq::syntax
