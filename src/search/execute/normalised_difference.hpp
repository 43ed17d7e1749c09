// Which differences between two answers a target would be failed for.
#pragma once

#include <algorithm>

#include "cobeq/target/compare.hpp"

namespace cobeq::search {

class NormalisedDifference {
 public:
  NormalisedDifference() = default;
  explicit NormalisedDifference(const formats::Suite& suite)
      : normalisations_(suite.normalisations), kinds_(target::kindsOf(suite)) {}

  /// Some difference does not count, so that answers have to be compared and not only their hashes.
  bool blurs() const {
    using Kind = formats::NormalisationKind;
    return std::ranges::any_of(normalisations_, [](const formats::Normalisation& one) {
      return one.kind != Kind::TrailingSpaces && one.kind != Kind::Date &&
             one.kind != Kind::NullIsBlank && !formats::isMapping(one.kind);
    });
  }

  bool fails(const formats::Object& expect, const formats::Object& answer) const {
    return !target::compare(expect, answer, kinds_, normalisations_).empty();
  }

 private:
  std::vector<formats::Normalisation> normalisations_;
  target::FieldKinds kinds_;
};

}  // namespace cobeq::search
