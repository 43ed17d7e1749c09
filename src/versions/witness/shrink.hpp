// Makes an input smaller and rounder, for as long as it still shows what it is to show.
#pragma once

#include <functional>

#include "cobeq/formats/value.hpp"

namespace cobeq::versions {

using StillShows = std::function<bool(const formats::Object&)>;

/// Drops calls, records and values, puts fields to their `plain` values, and rounds numbers. It
/// asks `stillShows` at most `tries` times.
formats::Object shrunk(formats::Object given, const formats::Object& plain, size_t tries,
                       const StillShows& stillShows);

}  // namespace cobeq::versions
