// What other rooms need to know of one record's bytes.
#pragma once

#include "cobeq/analysis/staging.hpp"

namespace cobeq::analysis {

/// From its value in `given` or `expect`. Nothing if that is no record of the shape.
std::optional<Buffer> recordFrom(const program::Program& program, const Shape& shape,
                                 const formats::Value& value);

/// How badly the bytes fit the layout; 0 if all its values are valid. `isSet` is empty if all are.
size_t flawsOf(const program::Program& program, const Layout& layout, storage::ByteView bytes,
               const std::vector<bool>& isSet);

/// All its bytes are characters, and so depend on the code page.
bool isCharacters(const program::Program& program, const Field& field);

}  // namespace cobeq::analysis
