// What each of Enterprise COBOL's compiler options does to a dialect.
#pragma once

#include <string_view>

#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::storage {

/// `name` and `value` are in upper case, and may be abbreviated: `AR` and `E`. An option that is
/// neither modelled nor known to change no result joins the dialect's `unmodelledOptions`.
/// GnuCOBOL is given no such options, so its dialect takes only those that decide a layout.
void applyOption(Dialect& dialect, std::string_view name, std::string_view value);

}  // namespace cobeq::storage
