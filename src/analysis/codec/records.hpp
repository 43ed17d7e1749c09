// One record, area or host variable: from its JSON to its bytes, and back.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cobeq/analysis/staging.hpp"

namespace cobeq::analysis {

/// Ends the reading of `given`. It never leaves the room.
struct Refusal {
  std::string message;
};

/// `unknown WHAT NAME`, with the nearest of `names` or else a list of them.
std::string unknownName(std::string_view what, const std::string& name,
                        std::vector<std::string> names);

/// Throws a Refusal that starts with `path`. Members `$key` and `$verb` are left to the caller.
Buffer bufferOf(const program::Program& program, const Shape& shape, const formats::Value& value,
                const std::string& path);
/// The fields that a patch names.
std::vector<Piece> piecesOf(const program::Program& program, const Shape& shape, uint32_t member,
                            const formats::Value& value, const std::string& path);

/// The first layout that has each of the value's keys, but one that has no others comes before it.
const Layout* layoutNamedBy(const Shape& shape, const formats::Value& value);
/// The buffer's own, if it has one that fits.
const Layout& layoutFor(const Decision& decision, const Shape& shape, const Buffer& buffer,
                        std::span<const uint32_t> candidates);

/// A field that is not set is left out, and its key is added to `unset`. What `isGiven`
/// must read back as the same bytes.
formats::Value valueOf(const program::Program& program, const Shape& shape, const Layout& layout,
                       const Buffer& buffer, bool isGiven, std::vector<std::string>& unset);
formats::Value valueOf(const program::Program& program, const Shape& shape, const Part& part,
                       storage::ByteView bytes);
formats::Value lineValue(const storage::CodePage& codePage, storage::ByteView bytes, bool trims);

inline bool isControl(char32_t character) {
  return character < 0x20 || (character >= 0x7F && character < 0xA0);
}

bool isAllSet(const Buffer& buffer, uint32_t offset, uint32_t size);

/// A record's value with `$verb` or `$key` in front. A string becomes the member `$text`.
formats::Value withMembers(formats::Object members, formats::Value record);

formats::Value inLatin1(const program::Program& program, const Shape& shape,
                        const formats::Value& value, const storage::CodePage& codePage);

/// Throws a Refusal that starts with `what`.
int wholeNumberIn(const formats::Value& value, int least, int most, const std::string& what);

}  // namespace cobeq::analysis
