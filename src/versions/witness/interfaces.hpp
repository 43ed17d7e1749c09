// Where the interfaces of two versions do not match, and what each is given of one input.
#pragma once

#include <map>
#include <set>

#include "cobeq/target/compare.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {

/// An output of either version.
struct JointOutput {
  std::string key;
  /// None for a version whose caller has no such item.
  Both<std::optional<analysis::Field>> fields;
  /// Only one version has it, and it may be one of the other's under a new name.
  bool isDoubtful = false;
};

class Interfaces {
 public:
  explicit Interfaces(const Pair& pair);

  const std::vector<JointOutput>& outputs() const { return outputs_; }
  const target::FieldKinds& kinds() const { return kinds_; }
  /// The keys of one version's inputs and outputs that the other has no like of.
  const std::set<std::string>& unmatched(size_t side) const { return unmatched_[side]; }

  /// Without each input that one version lacks, and may have under another name. A value there
  /// would reach only one version, and part the two for no reason.
  formats::Object withoutDoubts(formats::Object given) const;
  /// Without the inputs that this version lacks. Nothing if that is all of `given`.
  std::optional<formats::Object> narrowed(size_t side, const formats::Object& given) const;
  /// As `cobeq eval` of the version takes it. Nothing if that is `given`.
  std::optional<formats::Object> spelledFor(size_t side, const formats::Object& given) const;

 private:
  void matchFields();
  void matchRecords(const Both<std::vector<formats::FieldRecord>>& fields);

  const Pair& pair_;
  std::vector<JointOutput> outputs_;
  target::FieldKinds kinds_;
  Both<std::set<std::string>> unmatched_;
  /// Keys, or paths such as `TRAN-FILE.TR-AMOUNT`.
  Both<std::set<std::string>> lacked_;
  std::set<std::string> doubtful_;
};

}  // namespace cobeq::versions
