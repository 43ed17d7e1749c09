// The fields whose production values are never shown, listed or kept.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/parallel_run.hpp"
#include "cobeq/front/program/program.hpp"

namespace cobeq::replay {

/// The sensitive values of one record, by which their copies in other fields are known.
class Secrets {
 public:
  /// Takes each text and number in it, but for short ones and zero.
  void add(const formats::Value& value);
  /// Whether it is a text or a number that has one, or a piece of one, however that is punctuated.
  bool areIn(const formats::Value& value) const;
  /// Whether it has a whole one.
  bool areInName(std::string_view name) const;
  /// Whether it is a number that equals one.
  bool include(const formats::Value& value) const;

 private:
  void addSpelling(std::string_view spelling);

  std::vector<std::string> spellings_;
  std::vector<std::string> bare_;    ///< Without punctuation, in upper case.
  std::vector<std::string> dotted_;  ///< Likewise, but a number keeps its decimal point.
};

/// A name stands for every field of that name, whatever its qualifiers, subscripts and letter case.
class Secrecy {
 public:
  void add(std::string_view name);
  /// Adds the items of that name, all that share a byte with one, and all that the program can copy
  /// one from or to, in whatever form. False if there is none.
  bool addItems(const program::Program& program, std::string_view name);

  /// Adds each field that holds a copy of a covered value in this record.
  void addCopiesIn(const formats::Object& given);

  bool isEmpty() const { return names_.empty(); }
  /// `field` may be a path, such as `$written.FEE-FILE[0].FEE-ACCT-NO`.
  bool covers(std::string_view field) const;

  /// `path` as far as the first covered field or secret in it, since keys inside those are data.
  std::string shownPath(const std::string& path, const Secrets& secrets) const;

  /// Adds the values of the covered members, at any depth.
  void collect(const formats::Object& members, Secrets& secrets) const;

  /// `given` without the covered members and their copies, nor copies of covered `outputs`.
  formats::Object without(formats::Object given, const formats::Object& outputs) const;
  /// With `***` for covered values, for their copies, and for free text, which may quote one.
  /// `secrets` are those of the rest of the record.
  formats::GroupExample redacted(formats::GroupExample example, std::string_view field,
                                 Secrets secrets) const;
  /// Likewise, and without its arithmetic, which has values of all kinds.
  formats::Cause redacted(formats::Cause cause) const;

 private:
  std::set<std::string> names_;
};

/// Goes into a hash of something hidden, so that no guess can be tried against that hash.
std::string newNonce();

}  // namespace cobeq::replay
