// Differences gathered by kind, rule and field, in memory that does not grow with their number.
#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "cobeq/base/large_files.hpp"
#include "oracle.hpp"

namespace cobeq::replay {

class GroupTally {
 public:
  GroupTally(const Handling& handling, const Secrecy& secrecy, target::FieldKinds kinds);

  /// Returns whether it is the first of its group. `given` is the record's inputs, or its key.
  /// `secrets` are those of its other fields.
  bool add(const Discrepancy& discrepancy, uint64_t record, const formats::Object& given,
           const Secrets& secrets);
  /// Tells the user of the first few too.
  void addBadRecord(const RecordReader& reader, const Record& record, Fault fault);

  /// By kind, and then the largest first.
  std::vector<formats::DifferenceGroup> groups() const;
  /// Completes the list of all differences, if there is one.
  void finish();

 private:
  /// A record's differences come one after another.
  struct Records {
    uint64_t count = 0;
    uint64_t last = 0;

    void add(uint64_t record) { count += std::exchange(last, record) == record ? 0 : 1; }
  };

  struct Gathered {
    uint64_t count = 0;
    std::optional<Decimal> total;
    Decimal gross;
    uint64_t digest = 0;      ///< A sum of hashes, so that their order does not matter.
    bool hidesValue = false;  ///< Then `digest` does not tell its differences from others.
    bool hidesAmount = false;
    std::vector<formats::GroupExample> examples;
    Records differing;  ///< Those that add something to `total`.
    Records higher;
    Records lower;
  };

  void addAmount(Gathered& group, const formats::Difference& difference, const std::string& field,
                 uint64_t record) const;
  bool gather(const Discrepancy& discrepancy, formats::GroupExample example, bool hidesValue);

  const Handling& handling_;
  const Secrecy& secrecy_;
  target::FieldKinds kinds_;
  std::map<std::tuple<formats::GroupKind, std::string, std::string>, Gathered> groups_;
  std::optional<DraftFile> list_;
  std::string nonce_;  ///< In the id of each group that hides a value, so that no other run has it.
  uint64_t badRecords_ = 0;
};

}  // namespace cobeq::replay
