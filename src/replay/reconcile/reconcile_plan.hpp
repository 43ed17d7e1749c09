// What a reconciliation compares: its fields, its key and its totals, from the files and options.
#pragma once

#include "cobeq/replay/reconcile.hpp"
#include "cobeq/target/compare.hpp"
#include "dates.hpp"
#include "reconcile/views.hpp"
#include "records/records.hpp"

namespace cobeq::replay {

/// Each index is one of `columns`.
struct ReconcilePlan {
  /// Throws an InputError for an option that names no field, and if the new file lacks a field.
  explicit ReconcilePlan(const ReconcileJob& job);

  Reading legacy;
  Reading actual;
  Columns columns;       ///< The legacy file's fields, and those that only the options name.
  Columns inputColumns;  ///< The decision's inputs, and the key. Empty without a file of inputs.
  std::vector<size_t> keys;
  std::vector<size_t> kept;     ///< What is kept of a record: the keys, then the compared fields.
  std::vector<size_t> carried;  ///< Not compared, but sensitive or a date.
  std::vector<size_t> sums;     ///< Places in `kept`, as are `groupedBy`.
  std::vector<size_t> groupedBy;
  /// For a field of a REDEFINES: the other compared fields, if they have all its bytes.
  std::map<std::string, std::set<std::string>> fieldsUnder;
  /// If both files are laid out, and the legacy's has a REDEFINES. A record's bytes are then kept
  /// after its values.
  std::optional<RecordTypes> types;
  std::string stampColumn;
  std::optional<Watermark> watermark;
  std::optional<DateTally> dates;
  Secrecy secrecy;
  target::FieldKinds kinds;
  std::vector<formats::Normalisation> normalisations{formats::Normalisation()};
  formats::NamedTexts facts;
  std::vector<std::string> notes;
};

}  // namespace cobeq::replay
