// WRITE, REWRITE and DELETE.
#include "cobeq/front/storage/format.hpp"
#include "files/files.hpp"
#include "files/job.hpp"

namespace cobeq::machine {
namespace {

using program::Effect;
using program::EffectKind;

bool goesInSequence(const program::File& file) {
  return !isKeyed(file) || file.access == program::Access::Sequential;
}

bool isRelative(const program::File& file) {
  return file.organization == program::Organization::Relative;
}

/// GnuCOBOL has one position in a relative file, for reading and for writing.
void moveAlong(const Run& run, const program::File& file, FileState& state, const Record& record) {
  if (run.isIbm || !isRelative(file) || state.bearing == Bearing::Ended ||
      state.bearing == Bearing::Lost) {
    return;
  }
  state.at = record;
  state.bearing = Bearing::Past;
}

/// 22 if an alternate key that must be unique is taken, and 02 if another that changes is.
Verdict checkAlternates(Run& run, Records& records, const Record& record, const Record* old) {
  Verdict verdict{0, "22"};
  for (uint32_t key = 1; key < records.keyCount() && !verdict.fails.isTrue(); ++key) {
    if (old != nullptr && run.decide(Assumption::Chosen, isSameKey(run, records.keyOf(*old, key),
                                                                   records.keyOf(record, key)))) {
      continue;
    }
    const Tracked isTaken =
        records.find(key, program::Test::Equal, records.keyOf(record, key)).exists;
    if (records.isUnique(key)) {
      verdict.fails = either(verdict.fails, isTaken);
    } else if (isTaken.isTrue()) {
      verdict.success = "02";
    }
  }
  return verdict;
}

/// A key that ends past the record has no value.
void checkKeysFit(Run& run, const Records& records, const program::File& file,
                  const Record& record) {
  for (uint32_t key = 0; !isRelative(file) && key < records.keyCount(); ++key) {
    const Extent place = records.keyOf(record, key);
    if (place.address + place.size > record.extent.address + record.extent.size) {
      run.undefined(Hazard::OutsideRecord, "the record is too short for its key");
    }
  }
}

/// The last record that a WRITE in sequence must follow. GnuCOBOL forgets it at OPEN EXTEND.
std::optional<Record> highestOf(const Run& run, Records& records, const program::File& file,
                                const FileState& state) {
  if (state.lastWritten || (!run.isIbm && !isRelative(file))) return state.lastWritten;
  const RecordList& all = records.inOrder();
  records.see(0, all.empty() ? nullptr : &all.back(), nullptr);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

Verdict placeInSequence(Run& run, Records& records, const program::File& file,
                        const FileState& state, Record& record) {
  const std::optional<Record> last = highestOf(run, records, file, state);
  if (!isRelative(file)) {
    if (!last) return {};
    // GnuCOBOL lets an equal key through, to be found a duplicate.
    const Extent before = records.keyOf(*last, 0);
    const Extent own = records.keyOf(record, 0);
    const Tracked ascends =
        run.isIbm ? isLowerKey(run, before, own) : negation(isLowerKey(run, own, before));
    run.decide(Assumption::Chosen, ascends);
    return {negation(ascends), "21"};
  }
  // GnuCOBOL writes behind the slots of deleted records too.
  const uint64_t number = 1 + (!run.isIbm ? records.highestNumber()
                               : last     ? numberOf(run, *last)
                                          : 0);
  record.numberAt = records.numbered(number).numberAt;
  if (file.keys.empty()) return {};
  if (run.isIbm && number > storage::storedRange(run.program.formatOf(file.keys.front())).high) {
    return {1, "24"};
  }
  putInteger(run, file.keys.front(), number);
  return {};
}

Verdict writeByKey(Run& run, const Effect& effect, FileState& state, Record record) {
  const program::File& file = run.program.files[effect.file];
  Records records(run, effect.file);
  checkKeysFit(run, records, file, record);
  Verdict order;
  if (goesInSequence(file)) {
    order = placeInSequence(run, records, file, state, record);
    if (order.fails.isTrue()) return order;
  } else if (isRelative(file)) {
    record.numberAt = relativeKeyOf(run, records, file).numberAt;
    if (numberOf(run, record) == 0) return {1, "24"};
  }
  const Tracked isTaken = records.find(0, program::Test::Equal, records.keyOf(record, 0)).exists;
  if (isTaken.isTrue() && !run.isIbm && isRelative(file)) state.bearing = Bearing::Unknown;
  Verdict verdict =
      isTaken.isTrue() ? Verdict{0, "22"} : checkAlternates(run, records, record, nullptr);
  verdict.fails = either(isTaken, verdict.fails);
  if (!run.isIbm && !isRelative(file) && goesInSequence(file) && state.mode == Mode::Output) {
    verdict.failure = "21";
  }
  if (!run.isIbm || !verdict.fails.isTrue()) state.lastWritten = record;
  if (verdict.fails.isTrue()) return verdict;
  records.insert(record);
  moveAlong(run, file, state, record);
  noteChange(run, effect, EffectKind::Write, record);
  return order.fails.isSymbolic() ? Verdict{order.fails, order.failure, verdict.success} : verdict;
}

/// The record that a REWRITE or DELETE by key is about. `inArea` is one with the area's key.
Found targetOf(Run& run, Records& records, const program::File& file, FileState& state,
               const Record& inArea) {
  const Record sought = isRelative(file) ? relativeKeyOf(run, records, file) : inArea;
  Found found = records.find(0, program::Test::Equal, records.keyOf(sought, 0));
  if (found.record || run.isIbm || !isRelative(file)) return found;
  if (numberOf(run, sought) <= records.highestNumber()) {
    run.unsupported("GnuCOBOL's fault with changing an absent relative record is not modelled");
  }
  moveAlong(run, file, state, sought);
  return found;
}

Verdict rewriteByKey(Run& run, const Effect& effect, FileState& state, Record record) {
  const program::File& file = run.program.files[effect.file];
  Records records(run, effect.file);
  checkKeysFit(run, records, file, record);
  for (uint32_t key = 1; !run.isIbm && goesInSequence(file) && key < records.keyCount(); ++key) {
    if (!records.isUnique(key)) continue;
    run.unsupported("GnuCOBOL's fault with a REWRITE in sequence and a unique key is not modelled");
  }
  const Found old =
      goesInSequence(file) ? Found{state.at, 1} : targetOf(run, records, file, state, record);
  if (!old.record) {
    if (!run.isIbm && checkAlternates(run, records, record, nullptr).fails.isTrue())
      return {1, "22"};
    return {negation(old.exists), "23"};
  }
  record.numberAt = old.record->numberAt;
  Verdict verdict{negation(old.exists), "23"};
  if (goesInSequence(file) && !isRelative(file)) {
    const Tracked isSame = isSameKey(run, records.keyOf(*old.record, 0), records.keyOf(record, 0));
    verdict = {negation(isSame), "21"};
    if (!run.decide(Assumption::Chosen, isSame)) {
      if (run.isIbm) return verdict;
      run.unsupported("GnuCOBOL's fault with a REWRITE that changes the key is not modelled");
    }
  }
  Verdict alternates = checkAlternates(run, records, record, &*old.record);
  if (alternates.fails.isTrue()) return alternates;
  records.replace(*old.record, record);
  moveAlong(run, file, state, record);
  noteChange(run, effect, EffectKind::Rewrite, record);
  verdict.success = alternates.success;
  return verdict;
}

uint32_t linesOf(Run& run, program::ExprId count) {
  constexpr int most = 999;
  const Tracked lines = integerOf(run, count);
  if (!run.decide(Assumption::Safe, within(lines, 0, most))) {
    run.unsupported("advancing by less than 0 or more than 999 lines is not modelled");
  }
  return run.pin(lines);
}

/// A WRITE without ADVANCING is one with AFTER 1. A line that does not fit on a page of LINAGE
/// leads to the next.
analysis::Advance advanceOf(Run& run, const Effect& effect, bool isFirst) {
  analysis::Advance advance{.toPage = effect.option.ends_with("PAGE"),
                            .isBefore = effect.option.starts_with("BEFORE")};
  if (effect.sends.size() > 1) advance.lines = linesOf(run, effect.sends.back());
  const std::optional<program::Page>& page = run.program.files[effect.file].page;
  const auto numberAt = [&](program::PlaceId place) {
    return numberOf(run, operandOf(resolve(run, place))).units;
  };
  if (!page || numberAt(page->lines).value == 0) return advance;
  if (page->top) advance.margin = linesOf(run, page->top);
  advance.toPage = advance.toPage ||
                   run.decide(Assumption::Chosen,
                              less(numberAt(page->lines), numberAt(page->counter) + advance.lines));
  // OPEN has put the paper on the first line.
  if (isFirst && !advance.isBefore) ++advance.lines;
  return advance;
}

/// The status of a REWRITE or DELETE that the file's state does not allow; empty if it does.
std::string_view refusalOfUpdate(const program::File& file, const FileState& state) {
  if (state.mode != Mode::Update) return "49";
  return goesInSequence(file) && !state.hasJustRead ? "43" : "";
}

}  // namespace

Verdict writeRecord(Run& run, const Effect& effect) {
  const program::File& file = run.program.files[effect.file];
  FileState& state = stateOf(run, effect.file);
  const Mode also = goesInSequence(file) ? Mode::Extend : Mode::Update;
  if (state.mode != Mode::Output && state.mode != also) return {1, "48"};
  const uint32_t length = lengthToWrite(run, effect);
  if (length == 0) return {1, "44"};
  state.lastLength = length;
  const Record record = takeRecord(run, effect, length);
  if (isKeyed(file)) return writeByKey(run, effect, state, record);
  state.hasAdvanced = state.hasAdvanced || !effect.option.empty();
  const analysis::Advance advance = advanceOf(run, effect, !state.lastWritten);
  if (!isStreamed(run, file)) Records(run, effect.file).append(record);
  noteChange(run, effect, EffectKind::Write, record, advance);
  state.lastWritten = record;
  forgetArea(run, effect.file);
  return {};
}

Verdict rewriteRecord(Run& run, const Effect& effect) {
  const program::File& file = run.program.files[effect.file];
  FileState& state = stateOf(run, effect.file);
  if (const std::string_view code = refusalOfUpdate(file, state); !code.empty()) return {1, code};
  if (file.organization == program::Organization::LineSequential) {
    run.unsupported("REWRITE of a line sequential file is not modelled");
  }
  uint32_t length = lengthToWrite(run, effect);
  if (length == 0) return {1, "44"};
  // GnuCOBOL does not look at the size of the record that a REWRITE by key names.
  if (!run.isIbm && isKeyed(file) && !file.recordLength)
    length = state.lastLength != 0 ? state.lastLength : file.longest;
  const Record record = takeRecord(run, effect, length);
  if (isKeyed(file)) return rewriteByKey(run, effect, state, record);
  const bool varies = file.shortest != file.longest || !run.isIbm;
  if (varies && length != state.at.extent.size) return {1, "44"};
  if (!isStreamed(run, file)) Records(run, effect.file).replaceAt(state.next - 1, record);
  noteChange(run, effect, EffectKind::Rewrite, record);
  forgetArea(run, effect.file);
  return {};
}

Verdict deleteRecord(Run& run, const Effect& effect) {
  const program::File& file = run.program.files[effect.file];
  FileState& state = stateOf(run, effect.file);
  if (const std::string_view code = refusalOfUpdate(file, state); !code.empty()) return {1, code};
  if (!isKeyed(file)) run.unsupported("DELETE from a sequential file is not modelled");
  Records records(run, effect.file);
  // GnuCOBOL goes by the RELATIVE KEY even in sequence.
  const bool isByKey =
      !goesInSequence(file) || (!run.isIbm && isRelative(file) && !file.keys.empty());
  const Found old =
      isByKey ? targetOf(run, records, file, state, {areaOf(run, file)}) : Found{state.at, 1};
  if (old.record) {
    records.erase(*old.record);
    moveAlong(run, file, state, *old.record);
    noteChange(run, effect, EffectKind::Delete, *old.record);
  }
  return {negation(old.exists), "23"};
}

}  // namespace cobeq::machine
