// The dates that records carry: their range, month ends, and watermarks.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "records/columns.hpp"

namespace cobeq::replay {

/// Digits and separators, but not those of `format`.
bool isDateOfOtherForm(std::string_view text, std::string_view format);

/// Splits `FIELD=REST`. Without `=`, the rest is empty.
std::pair<std::string, std::string> fieldAndRest(const std::string& option);

class DateTally {
 public:
  /// Watches each column that has a date format, and the business date: that of `handling`, else
  /// `$clock`. Adds a column for it if there is none. Throws an InputError for a bad option.
  DateTally(const Handling& handling, Columns& columns);

  /// The column that `handling` names; empty if it names none.
  const std::string& namedColumn() const { return named_; }
  bool watches(const std::string& column) const;
  bool isIdle() const { return watched_.empty(); }
  void add(const formats::Object& values);
  /// Whether it has a business date that no earlier call had.
  bool isFirstOfItsDay(const formats::Object& values);
  /// Adds the ranges, but for those of sensitive fields.
  void describe(formats::ParallelRun& run, const Secrecy& secrecy) const;

 private:
  struct Watched {
    formats::DateRange range;
    std::string format;  ///< If empty, the text starts with YYYYMMDD or YYYY-MM-DD.
    int64_t first = INT64_MAX;
    int64_t last = 0;
    uint64_t valid = 0;

    std::optional<int64_t> dayOf(std::string_view text) const;
    void see(std::string_view text);
  };

  std::vector<Watched> watched_;
  std::string asOf_;  ///< If there is one, the first of `watched_` is it.
  std::string named_;
  std::set<int64_t> businessDays_;
};

/// A moment or a sequence number, after which records are left out.
class Watermark {
 public:
  /// Throws an InputError if it is neither.
  explicit Watermark(const std::string& text);

  /// Nothing if the value is not of the watermark's kind. A blank one is not later.
  std::optional<bool> isPassedBy(const formats::Value& value) const;

 private:
  std::optional<std::string> digits_;
  Decimal number_;
};

}  // namespace cobeq::replay
