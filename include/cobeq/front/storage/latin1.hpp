// Text of an `ibm` program as the same program holds it under GnuCOBOL.
#pragma once

#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::storage {

/// Character for character, except that HIGH-VALUE is the same byte everywhere.
Bytes toLatin1(const CodePage& codePage, ByteView bytes);

}  // namespace cobeq::storage
