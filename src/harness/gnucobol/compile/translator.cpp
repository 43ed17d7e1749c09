// What the SQL and CICS translators would do to a listing's statements, with stubs as the services.
#include <fmt/core.h>

#include <set>

#include "cobeq/base/text.hpp"
#include "gnucobol/compile/edits.hpp"
#include "gnucobol/compile/stubs.hpp"

namespace cobeq::harness::gnucobol {
namespace {

/// One that cobeq does not know is in a statement that the model never gets past.
std::string cicsNumberAt(const Listing& listing, size_t at) {
  const syntax::Expr macro{
      listing[at].is("DFHRESP") ? syntax::ExprKind::CicsResponse : syntax::ExprKind::CicsValue,
      upperCase(listing[at + 2].text)};
  return std::to_string(cicsNumber(macro).value_or(0));
}

/// Of a block that is no request: it only declares, or the model cannot execute it.
std::string standInFor(const Listing& listing, size_t at) {
  const bool isSql = listing[at + 1].is("SQL");
  const bool declares = isAnyAt(listing, at + 2, {"DECLARE", "WHENEVER", "BEGIN", "END"}) &&
                        !startsAt(listing, at + 3, {"GLOBAL"});
  if (isSql && declares) return "CONTINUE";
  return refusal("an EXEC " + upperCase(listing[at + 1].text) + " that cobeq does not model");
}

/// cobc runs all the files of one OPEN or CLOSE first, and then takes the last one's error for that
/// of each. The standard makes it a statement for each file.
Listing withOneFileEach(Listing listing, const syntax::SourceFile& file) {
  std::set<std::string> names;
  for (const syntax::Program& tree : file.programs) {
    for (const syntax::FileControl& control : tree.fileControls) names.insert(control.name.word);
  }
  Listing result;
  std::string verb;
  std::string mode;
  bool hasFile = false;
  for (size_t at = 0; at < listing.size(); ++at) {
    const bool isMode = isAnyAt(listing, at, {"INPUT", "OUTPUT", "I-O", "EXTEND"});
    const bool isFile = !verb.empty() && names.contains(upperCase(listing[at].text));
    if (isAnyAt(listing, at, {"OPEN", "CLOSE"})) {
      verb = listing[at].text;
      mode.clear();
      hasFile = false;
    } else if (!verb.empty() && (isMode || isFile)) {
      if (hasFile) result.push_back({isMode ? verb : fmt::format("{} {}", verb, mode)});
      if (isMode) mode = listing[at].text;
      hasFile = isFile;
    } else if (!isAnyAt(listing, at,
                        {"WITH", "NO", "REWIND", "REVERSED", "LOCK", "REEL", "UNIT", "FOR",
                         "REMOVAL", ",", ";"})) {
      verb.clear();
    }
    result.push_back(std::move(listing[at]));
  }
  return result;
}

}  // namespace

Listing translated(Listing listing, const program::Program& program,
                   const syntax::SourceFile& file) {
  const Stubs stubs = stubsOf(program, file);
  Listing result;
  bool inProcedure = false;
  for (size_t at = 0; at < listing.size(); ++at) {
    Word& word = listing[at];
    const auto stub = word.token ? stubs.find(*word.token) : stubs.end();
    if (stub != stubs.end()) appendWords(result, stub->second, word.file, word.line);
    if (word.is("PROGRAM-ID")) inProcedure = false;
    if (startsAt(listing, at, {"PROCEDURE", "DIVISION"})) inProcedure = true;
    if (isExecAt(listing, at)) {
      if (inProcedure && stub == stubs.end()) {
        result.push_back({standInFor(listing, at), word.file, word.line});
      }
      at = findWords(listing, at, {"END-EXEC"});
      const bool endsNothing = !inProcedure && !result.empty() && result.back().is(".");
      if (endsNothing && startsAt(listing, at + 1, {"."})) ++at;
    } else if (isAnyAt(listing, at, {"DFHRESP", "DFHVALUE"}) && startsAt(listing, at + 1, {"("}) &&
               startsAt(listing, at + 3, {")"})) {
      result.push_back({cicsNumberAt(listing, at), word.file, word.line});
      at += 3;
    } else {
      // A static call is linked straight to any function of the C library.
      const bool isStatic = word.is("CALL") && isAnyAt(listing, at + 1, {"STATIC", "EXTERN"});
      result.push_back(std::move(word));
      if (isStatic) ++at;
    }
  }
  return withOneFileEach(std::move(result), file);
}

}  // namespace cobeq::harness::gnucobol
