// Amendments: COBOL text put in the place of a condition or of statements. No file is touched.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/front/program/build.hpp"

namespace cobeq::program {

/// Its ids are those of the original program. It has either `then` or `when`.
struct Amendment {
  ArmId arm;  ///< None in a program without branches.
  /// Those that `then` replaces, in order; none if the arm is empty or not written.
  std::vector<StatementId> statements;
  std::string then;
  std::string when;
};

/// A bundle with amendments spliced into its tokens, one after another.
class AmendedBundle {
 public:
  /// `original` was built from `bundle`, and outlives this.
  AmendedBundle(Bundle bundle, const Program& original);

  /// The new text counts as standing on the line of the old, so that rules keep their places.
  /// Throws an InputError if it does not fit there.
  void apply(const Amendment& amendment);
  /// Throws an InputError, with the place in its text, if the amendment would not build or could
  /// not be executed.
  void check(const Amendment& amendment) const;

  const Bundle& bundle() const { return bundle_; }
  /// For each arm of the original, the same in `amended`, which is built from `bundle()`. None for
  /// an arm that was replaced, and for a Calculation.
  Store<ArmId, ArmId> armsIn(const Program& amended) const;

 private:
  struct Splice {
    uint32_t file = 0;
    TokenRange replaced;
    uint32_t size = 0;
    bool keepsStatement = false;  ///< Only its head is another, and its phrases stay.
  };
  class Splicer;

  void apply(const Amendment& amendment, bool keepsOwnPlaces);
  uint32_t fileOf(StatementId statement) const;
  /// Where a statement of the original starts now; nothing if it was replaced.
  std::optional<uint32_t> startOf(StatementId statement) const;

  Bundle bundle_;
  const Program& original_;
  std::vector<std::shared_ptr<const syntax::SourceFile>> originalFiles_;
  std::vector<Splice> splices_;
};

}  // namespace cobeq::program
