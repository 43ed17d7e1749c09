// Which differences between two answers a target would be failed for.
#pragma once

#include <algorithm>

#include "cobeq/target/compare.hpp"

namespace cobeq::generate {

class Lens {
 public:
  Lens() = default;
  explicit Lens(const suite::Suite& suite)
      : normalisations_(suite.normalisations), kinds_(target::kindsOf(suite)) {}

  /// Some difference does not count, so that answers have to be compared and not only their hashes.
  bool blurs() const {
    using Kind = suite::NormalisationKind;
    return std::ranges::any_of(normalisations_, [](const suite::Normalisation& one) {
      return one.kind != Kind::TrailingSpaces && one.kind != Kind::Date &&
             one.kind != Kind::NullIsBlank;
    });
  }

  bool fails(const suite::Object& expect, const suite::Object& answer) const {
    return !target::compare(expect, answer, kinds_, normalisations_).empty();
  }

 private:
  std::vector<suite::Normalisation> normalisations_;
  target::FieldKinds kinds_;
};

}  // namespace cobeq::generate
