// The identification and environment divisions.
#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "divisions/divisions.hpp"
#include "pieces.hpp"
#include "statements/sentences.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

uint32_t readProgramId(Parsing& parsing, uint32_t at, Program& program) {
  if (parsing.at(++at) == T::Period) ++at;
  if (isAny(parsing.at(at), T::Period, T::Missing) || startsHeader(parsing, at)) {
    parsing.refuse(at - 1, "the program has no name", "write one after PROGRAM-ID.");
  }
  program.name = upperCase(trim(parsing.tokens[at].text));
  program.nameTokens = {at, at + 1};
  if (parsing.word(++at) == "AS" && parsing.at(at + 1) == T::Literal) {
    program.name = upperCase(parsing.tokens[at + 1].text);
    at += 2;
  }
  const auto isAttribute = [&](uint32_t token) {
    return isAny(parsing.at(token), T::IS, T::INITIAL, T::PROGRAM) ||
           parsing.word(token) == "COMMON" || parsing.word(token) == "RECURSIVE";
  };
  if (parsing.at(at) == T::Period && isAttribute(at + 1)) ++at;
  for (; isAttribute(at); ++at) {
    program.initial = program.initial || parsing.at(at) == T::INITIAL;
    program.common = program.common || parsing.word(at) == "COMMON";
    program.recursive = program.recursive || parsing.word(at) == "RECURSIVE";
  }
  return takePeriod(parsing, at);
}

uint32_t environmentEntryEnd(const Parsing& parsing, uint32_t at) {
  for (++at; !isAny(parsing.at(at), T::Period, T::Missing, T::SELECT); ++at) {
    if (startsHeader(parsing, at)) break;
  }
  return at;
}

void readComputer(const Parsing& parsing, TokenRange piece, Configuration& configuration) {
  for (uint32_t at = piece.begin; at < piece.end; ++at) {
    if (parsing.at(at) != T::SEQUENCE) continue;
    configuration.collatingSequence = parsing.word(at + (parsing.at(at + 1) == T::IS ? 2 : 1));
  }
}

/// Of I-O-CONTROL, only SAME RECORD AREA changes what a program computes.
void readSameAreas(const Parsing& parsing, TokenRange piece, Program& program) {
  for (uint32_t at = piece.begin; at < piece.end; ++at) {
    if (parsing.word(at) != "SAME" || parsing.at(at + 1) != T::RECORD) continue;
    while (isAny(parsing.at(at + 1), T::RECORD, T::AREA, T::FOR)) ++at;
    std::vector<Name>& files = program.sameRecordAreas.emplace_back();
    while (at + 1 < piece.end && parsing.at(at + 1) == T::Word) {
      const std::string word(parsing.word(at + 1));
      if (word == "SAME" || word == "RERUN" || word == "MULTIPLE" || word == "APPLY") break;
      ++at;
      files.push_back({word, {}, {at, at + 1}});
    }
  }
}

/// Those whose names are not also reserved words.
constexpr std::string_view intrinsicFunctions =
    "ABS ACOS ANNUITY ASIN ATAN BIT-OF BIT-TO-CHAR BYTE-LENGTH CHAR CONCATENATE COS CURRENT-DATE "
    "DATE-OF-INTEGER DATE-TO-YYYYMMDD DAY-OF-INTEGER DAY-TO-YYYYDDD DISPLAY-OF EXP EXP10 FACTORIAL "
    "FRACTION-PART HEX-OF HEX-TO-CHAR INTEGER INTEGER-OF-DATE INTEGER-OF-DAY INTEGER-PART LOG "
    "LOG10 LOWER-CASE MAX MEAN MEDIAN MIDRANGE MIN MOD NATIONAL-OF NUMVAL NUMVAL-C NUMVAL-F ORD "
    "ORD-MAX ORD-MIN PI PRESENT-VALUE RANGE REM REVERSE SIN SQRT STANDARD-DEVIATION SUBSTITUTE SUM "
    "TAN TEST-DATE-YYYYMMDD TEST-DAY-YYYYDDD TEST-NUMVAL TEST-NUMVAL-C TEST-NUMVAL-F TRIM "
    "UPPER-CASE VARIANCE YEAR-TO-YYYY";

void readRepository(Parsing& parsing, TokenRange piece) {
  for (uint32_t at = piece.begin; at < piece.end; ++at) {
    for (const std::string& function : splitWords(intrinsicFunctions)) {
      if (parsing.word(at) == "ALL" || parsing.word(at) == function) {
        parsing.intrinsicFunctions.emplace(function);
      }
    }
  }
}

uint32_t readEntry(Parsing& parsing, uint32_t at, std::string_view paragraph, Program& program) {
  const TokenRange piece{at, environmentEntryEnd(parsing, at)};
  const uint32_t end = takePeriod(parsing, piece.end);
  try {
    if (parsing.at(at) == T::SELECT) {
      program.fileControls.push_back(fileControlIn(parsing, piece));
      program.fileControls.back().tokens = {at, end};
    } else if (paragraph.ends_with("-COMPUTER") && parsing.at(at) != T::DECIMAL_POINT) {
      readComputer(parsing, piece, program.configuration);
    } else if (paragraph == "I-O-CONTROL") {
      readSameAreas(parsing, piece, program);
    } else if (paragraph == "FILE-CONTROL") {
      throw Mismatch{at, "SELECT"};
    } else if (paragraph == "REPOSITORY") {
      readRepository(parsing, piece);
    } else {
      readSpecialNames(parsing, piece, program.configuration);
    }
  } catch (const Mismatch& mismatch) {
    parsing.report(mismatch, piece);
  }
  return end;
}

/// A copybook that could hold the CONFIGURATION SECTION, or a part of it, could change the decimal
/// point and the collating sequence, and with them any value. `begin` follows PROGRAM-ID.
void requireConfiguration(Parsing& parsing, uint32_t begin, uint32_t end) {
  uint32_t missing = end;
  for (uint32_t at = begin; at < end; ++at) {
    const std::string_view word = parsing.word(at);
    if (parsing.at(at) == T::Missing) {
      if (missing == end) missing = at;
    } else if (word == "ENVIRONMENT" || word == "CONFIGURATION") {
      missing = end;
    } else if (word == "INPUT-OUTPUT" || word == "FILE-CONTROL" || word == "SELECT") {
      break;
    }
  }
  if (missing == end) return;
  parsing.error(missing,
                fmt::format("copybook {} was not found, and here it could set the decimal point or "
                            "the collating sequence",
                            parsing.tokens[missing].text),
                "name its folder with -I; if it sets neither, an empty file of that name will do");
  parsing.diagnostics.back().missingCopybooks = {parsing.tokens[missing].text};
}

}  // namespace

bool startsHeader(const Parsing& parsing, uint32_t at) {
  return parsing.at(at) == T::Header || isAny(parsing.at(at + 1), T::DIVISION, T::SECTION) ||
         startsOrEndsProgram(parsing, at);
}

uint32_t takePeriod(Parsing& parsing, uint32_t at) {
  if (parsing.at(at) == T::Period) return at + 1;
  if (parsing.at(at) != T::Missing) parsing.assumePeriodAfter(at - 1);
  return at;
}

uint32_t readIdentification(Parsing& parsing, uint32_t at, Program& program) {
  const uint32_t begin = at;
  if (parsing.at(at + 1) == T::DIVISION) at = takePeriod(parsing, at + 2);
  program.identification.header = {begin, at};
  while (isAny(parsing.at(at), T::Period, T::Missing)) ++at;
  if (parsing.word(at) != "PROGRAM-ID") {
    parsing.refuse(at, fmt::format("expected PROGRAM-ID, but found {}", parsing.describe(at)),
                   "a program starts with IDENTIFICATION DIVISION. PROGRAM-ID. name.");
  }
  at = readProgramId(parsing, at, program);
  while (isAny(parsing.at(at), T::Period, T::Missing)) ++at;
  if (!startsHeader(parsing, at)) {
    parsing.error(at, fmt::format("expected a division, but found {}", parsing.describe(at)),
                  "put remarks in a comment, or after AUTHOR or REMARKS");
    while (!startsHeader(parsing, at)) ++at;
  }
  program.identification.tokens = {begin, at};
  return at;
}

uint32_t readEnvironment(Parsing& parsing, uint32_t at, Program& program) {
  const uint32_t begin = at;
  if (parsing.word(at) == "ENVIRONMENT") at = takePeriod(parsing, at + 2);
  program.environment.header = {begin, at};
  std::string_view paragraph;
  while (!startsOrEndsProgram(parsing, at) && !startsData(parsing, at) &&
         parsing.at(at + 1) != T::DIVISION) {
    if (isAny(parsing.at(at), T::Period, T::Missing)) {
      ++at;
    } else if (parsing.at(at + 1) == T::SECTION) {
      at = takePeriod(parsing, at + 2);
    } else if (parsing.at(at) == T::Header) {
      paragraph = parsing.word(at);
      at = takePeriod(parsing, at + 1);
    } else {
      at = readEntry(parsing, at, paragraph, program);
    }
  }
  program.environment.tokens = {begin, at};
  if (!program.container) requireConfiguration(parsing, program.nameTokens.end, at);
  return at;
}

}  // namespace cobeq::syntax
