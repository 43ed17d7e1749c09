// From a fixture's flat keys to a service's nested JSON, and back.
#pragma once

#include "cobeq/suite/normalisation.hpp"
#include "cobeq/suite/value.hpp"

namespace cobeq::target {

/// Throws an InputError if two keys need the same place.
suite::Object requestOf(const suite::Object& given, const suite::KeyPaths& paths);
/// A key whose path leads nowhere is missing, whatever else has its name.
suite::Object answerOf(const suite::Object& response, const suite::KeyPaths& paths);

}  // namespace cobeq::target
