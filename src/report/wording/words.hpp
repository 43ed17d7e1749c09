// Phrases that the report's formats and the account of a failure share.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/evidence.hpp"

namespace cobeq::report {

inline constexpr std::string_view firstLookInWords =
    "The suite is a first look, from a short search. A mistake passes it more easily than a full "
    "one.";

/// Cut after at most so many bytes, between characters, with `…` for the rest.
std::string shortened(std::string_view text, size_t most = 150);
/// Puts `and 4 more` in the place of the rest.
void cutAfter(size_t most, std::vector<std::string>& items);
/// `a`, `a and b`, `a, b and c`, with that last word.
std::string enumerated(std::span<const std::string> items, std::string_view word);
std::string capitalised(std::string_view text);
/// With a capital and a full stop.
std::string asSentence(std::string_view text);
/// With `standIn` for each control character, so that no terminal obeys it.
std::string onOneLine(std::string_view text, char standIn = ' ');
/// With U+FFFD for what XML and HTML cannot hold: most control characters, and bytes that are not
/// UTF-8.
std::string fitForMarkup(std::string_view text);
std::vector<std::string> fileNamesOf(const std::vector<std::filesystem::path>& paths);
/// `12-14, 20`.
std::string linesInWords(std::span<const uint32_t> lines);
/// `FEES.cbl:12-14, 20`.
std::string placeOf(const std::string& file, std::span<const uint32_t> lines);
std::string placeOf(const std::string& file, uint32_t line);
/// `-1234567.50` as `-1,234,567.50`.
std::string withCommas(std::string_view number);
/// By themselves, or by the fields that they stand for. `DUE-YY/MM` names `DUE-MM` too.
std::set<std::string> keysNamedIn(std::string_view text, const formats::Suite& suite);
/// `tier = "P"` for each member.
std::vector<std::string> assignments(const formats::Object& values);
/// `fee differs, by up to 12.00`.
std::string headlineOf(const formats::Cause& cause);
/// A failed result's cause, then each of its differences.
std::vector<std::string> faultsOf(const formats::FixtureResult& result);

}  // namespace cobeq::report
