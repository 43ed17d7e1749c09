// What the file verbs and SORT share: the record area, and the end of a statement.
#pragma once

#include <string_view>

#include "files/records.hpp"

namespace cobeq::machine {

/// The FILE STATUS that a file's own records and state give.
struct Verdict {
  Tracked fails;
  std::string_view failure = "00";
  std::string_view success = "00";
  Tracked hasWrongLength;  ///< A READ succeeds, but with the status 04.
};

/// Sets the status, `raised` and the diversion, or abends if nothing takes the failure. `mode` is
/// the one that the file is open in, or is being opened in.
void conclude(Run& run, const program::Effect& effect, const Asked& asked, const Verdict& verdict,
              Mode mode);

Extent areaOf(const Run& run, const program::File& file);
/// Puts a record into the area of the effect's file, and its length where that is wanted. Returns
/// whether that length is in conflict with the file's description.
Tracked deliverRecord(Run& run, const program::Effect& effect, const Record& record);
/// The length of the record that a WRITE, REWRITE or RELEASE sends; 0 if the file takes none such.
uint32_t lengthToWrite(Run& run, const program::Effect& effect);
/// The bytes that are kept of a record of that length which the run writes.
uint32_t storedSize(const Run& run, const program::File& file, uint32_t length);
Record takeRecord(Run& run, const program::Effect& effect, uint32_t length);
void noteChange(Run& run, const program::Effect& effect, program::EffectKind verb,
                const Record& record, const analysis::Advance& advance = {});
/// As OPEN OUTPUT does.
void startAfresh(Run& run, program::FileId file);
/// Halts if what the file holds now is not known.
void checkReadable(Run& run, program::FileId file);

// reading.cpp
Verdict readRecord(Run& run, const program::Effect& effect);
Verdict startAtKey(Run& run, const program::Effect& effect);
/// The RELATIVE KEY, as the key of a record.
Record relativeKeyOf(Run& run, Records& records, const program::File& file);

// writing.cpp
Verdict writeRecord(Run& run, const program::Effect& effect);
Verdict rewriteRecord(Run& run, const program::Effect& effect);
Verdict deleteRecord(Run& run, const program::Effect& effect);

/// QSAM's record area is a place in a buffer, which moves on.
void forgetArea(Run& run, program::FileId file);
/// IBM leaves the area undefined after a READ that fails. The keys of an indexed file are
/// taken to stay, since programs change a part of one and read again.
void forgetUnread(Run& run, program::FileId file);

}  // namespace cobeq::machine
