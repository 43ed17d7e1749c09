// Editing as GnuCOBOL 3.1.2 does it, with the faults that docs/reference/cobol/gnucobol-faults.md
// lists.
#pragma once

#include <string>

#include "cobeq/base/decimal.hpp"
#include "cobeq/front/storage/format.hpp"

namespace cobeq::storage {

/// The printed form in ASCII, spelled as `Format::symbols` spells points and currency.
std::string printLikeGnuCobol(const Format& format, const Decimal& value, bool negative);

Decimal deEditLikeGnuCobol(const Format& format, ByteView bytes);

}  // namespace cobeq::storage
