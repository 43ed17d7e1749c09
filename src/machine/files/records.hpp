// The records of one file, in the order of each of its keys.
#pragma once

#include <optional>
#include <utility>

#include "seam.hpp"

namespace cobeq::machine {

inline constexpr uint32_t recordNumberSize = 8;

/// The state of a file. That of a paragraph's file may start open.
FileState& stateOf(Run& run, program::FileId file);
Mode modeNamed(std::string_view name);
uint64_t numberOf(const Run& run, const Record& record);

struct Found {
  std::optional<Record> record;
  Tracked exists;
};

/// A view of a file's Contents, which it gets from the World when they are first needed.
class Records {
 public:
  Records(Run& run, program::FileId file);
  /// As OPEN OUTPUT does, without asking the World.
  static void empty(Run& run, program::FileId file);

  static void know(Run& run, program::FileId file) { const Records loaded(run, file); }

  uint32_t keyCount() const { return contents_.indexes.size(); }
  bool isUnique(uint32_t key) const;
  const RecordList& inOrder(uint32_t key = 0) const { return contents_.indexes[key]; }
  /// Whether there are more than `count`. The run has chosen so.
  Tracked exceeds(size_t count);

  Extent keyOf(const Record& record, uint32_t key) const;
  /// A record of a relative file, as far as its key goes.
  Record numbered(const Tracked& number);
  /// The first record whose key is in that relation to `value`, which may be a leading part of a
  /// key; for Less and LessOrEqual, the last. The run has chosen so.
  Found find(uint32_t key, program::Test relation, Extent value);
  /// Whether it can be written in sequence after the last record.
  bool follows(const Record& record) const;
  /// The highest that a record of a relative file has ever had.
  uint64_t highestNumber();
  /// How many records are before it, whether or not it is still there. With `orSame`, it counts
  /// too.
  size_t rankOf(const Record& record, uint32_t key, bool orSame) const;
  /// The run now knows of all records between these two. None is the file's start, or its end.
  void see(uint32_t key, const Record* low, const Record* high);

  void append(const Record& record) { contents_.indexes.front().append(record); }
  void replaceAt(size_t index, const Record& record) {
    contents_.indexes.front().replace(index, record);
  }
  void insert(Record record);
  /// A key that does not change keeps its place among its duplicates.
  void replace(const Record& old, Record record);
  void erase(const Record& record);

 private:
  void load();
  std::vector<Record> givenRecords();
  void dropTwins(std::vector<Record>& records, uint32_t key);
  Record recordOf(const Held& held);
  /// With its number, and long enough for its keys.
  Record completed(Record record, uint64_t number);
  ByteView keyBytes(const Record& record, uint32_t key) const {
    return run_.memory.view(keyOf(record, key));
  }
  bool precedes(const Record& a, const Record& b, uint32_t key) const;
  /// How many keys start with less than `value`, or with `orSame` with no more.
  size_t rankOf(uint32_t key, ByteView value, bool orSame) const;
  bool has(uint32_t key, ByteView value) const {
    return select(key, program::Test::Equal, value).has_value();
  }
  size_t entryOf(const Record& record, uint32_t key) const;
  std::optional<Record> select(uint32_t key, program::Test relation, ByteView value) const;
  Tracked relates(const Record& record, uint32_t key, program::Test relation, Extent value);
  Tracked anyRelates(uint32_t key, program::Test relation, Extent value);
  bool takesOffers() const { return contents_.isGiven && run_.seam.world != nullptr; }
  bool wasSeen(uint32_t key, ByteView value) const;
  /// Whether the World has given a record with that key.
  Tracked invite(uint32_t key, Extent value);

  Run& run_;
  program::FileId id_;
  const program::File& file_;
  Contents& contents_;
};

inline bool isKeyed(const program::File& file) {
  return file.organization == program::Organization::Indexed ||
         file.organization == program::Organization::Relative;
}

// keys.cpp
/// Both keys have one size.
Tracked isSameKey(Run& run, Extent a, Extent b);
Tracked isLowerKey(Run& run, Extent a, Extent b);
/// The units of a valid fixed-point number, read without a hazard or an assumption.
std::optional<Tracked> unitsAt(Run& run, const Ref& ref);

}  // namespace cobeq::machine
