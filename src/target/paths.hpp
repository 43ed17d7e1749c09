// From a fixture's flat keys to a service's nested JSON, and back.
#pragma once

#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::target {

/// Throws an InputError if two keys need the same place.
formats::Object requestOf(const formats::Object& given, const formats::KeyPaths& paths);
/// A key whose path leads nowhere is missing, whatever else has its name.
formats::Object answerOf(const formats::Object& response, const formats::KeyPaths& paths);

}  // namespace cobeq::target
