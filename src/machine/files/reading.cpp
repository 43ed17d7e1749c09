// READ and START, and the file position indicator that they move.
#include "cobeq/front/storage/format.hpp"
#include "files/files.hpp"
#include "files/job.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Effect;
using program::Organization;
using program::Test;

bool isReadable(const FileState& state) {
  return state.mode == Mode::Input || state.mode == Mode::Update;
}

Verdict readStreamed(Run& run, const Effect& effect, FileState& state) {
  const std::optional<Record> record = takeStreamed(run, effect.file);
  if (!record) {
    state.bearing = Bearing::Ended;
    return {1, "10"};
  }
  state.at = *record;
  return {.hasWrongLength = deliverRecord(run, effect, *record)};
}

Verdict readInSequence(Run& run, const Effect& effect, FileState& state) {
  if (effect.option == "PREVIOUS") {
    run.unsupported("READ PREVIOUS of a sequential file is not modelled");
  }
  if (state.bearing == Bearing::Ended) return {1, "46"};
  if (run.seam.job != nullptr) return readStreamed(run, effect, state);
  Records records(run, effect.file);
  const Tracked hasMore = records.exceeds(state.next);
  Verdict verdict{negation(hasMore), "10"};
  if (hasMore.isTrue()) {
    state.at = records.inOrder()[state.next++];
    verdict.hasWrongLength = deliverRecord(run, effect, state.at);
  } else {
    state.bearing = Bearing::Ended;
  }
  return verdict;
}

/// Makes the record the current one. IBM says 02 if the next has the same key of reference.
Verdict arriveAt(Run& run, const Effect& effect, Records& records, const Record& record,
                 Verdict verdict) {
  FileState& state = stateOf(run, effect.file);
  state.at = record;
  state.bearing = Bearing::Past;
  verdict.hasWrongLength = deliverRecord(run, effect, record);
  if (!run.isIbm || records.isUnique(state.key)) return verdict;
  const RecordList& all = records.inOrder(state.key);
  const size_t next = records.rankOf(record, state.key, true);
  records.see(state.key, &record, &record);
  const bool repeats =
      next < all.size() &&
      run.decide(Assumption::Chosen, isSameKey(run, records.keyOf(record, state.key),
                                               records.keyOf(all[next], state.key)));
  if (repeats) verdict.success = "02";
  return verdict;
}

/// False if the RELATIVE KEY has too few digits.
bool tellNumber(Run& run, const program::File& file, const Record& record) {
  if (file.organization != Organization::Relative || file.keys.empty()) return true;
  const uint64_t number = numberOf(run, record);
  const bool fits = number <= storage::storedRange(run.program.formatOf(file.keys.front())).high;
  if (fits || !run.isIbm) putInteger(run, file.keys.front(), fits ? number : 0);
  return fits;
}

Verdict readNext(Run& run, const Effect& effect, FileState& state) {
  if (state.bearing == Bearing::Ended || state.bearing == Bearing::Lost) return {1, "46"};
  const program::File& file = run.program.files[effect.file];
  Records records(run, effect.file);
  const uint32_t key = state.key;
  const bool isPlaced = state.bearing == Bearing::On || state.bearing == Bearing::Past;
  const size_t rank = isPlaced ? records.rankOf(state.at, key, state.bearing == Bearing::Past) : 0;
  const Tracked hasMore = records.exceeds(rank);
  const RecordList& all = records.inOrder(key);
  records.see(key, isPlaced ? &state.at : nullptr, hasMore.isTrue() ? &all[rank] : nullptr);
  if (!hasMore.isTrue()) {
    state.bearing = Bearing::Ended;
    return {negation(hasMore), "10"};
  }
  const Record record = all[rank];
  if (!run.isIbm && !isPlaced && record.serial > state.serialAtOpen && all.size() > 1 &&
      file.organization == Organization::Indexed) {
    run.unsupported("GnuCOBOL's fault with READ NEXT after OPEN and WRITE is not modelled");
  }
  if (state.bearing == Bearing::Past) {
    const Extent last = records.keyOf(state.at, key);
    const Extent own = records.keyOf(record, key);
    run.decide(Assumption::Chosen,
               records.isUnique(key) ? isLowerKey(run, last, own) : isLowerKey(run, own, last));
  }
  if (!tellNumber(run, file, record)) {
    state.bearing = run.isIbm ? Bearing::Lost : state.bearing;
    return {1, "14"};
  }
  return arriveAt(run, effect, records, record, {negation(hasMore), "10"});
}

/// IBM's compiler does not have it, so both dialects do as GnuCOBOL does.
Verdict readPrevious(Run& run, const Effect& effect, FileState& state) {
  if (state.bearing == Bearing::Before || state.bearing == Bearing::Lost) return {1, "46"};
  if (run.program.files[effect.file].organization == Organization::Relative) {
    run.unsupported("READ PREVIOUS of a relative file is not modelled");
  }
  Records records(run, effect.file);
  const RecordList& all = records.inOrder(state.key);
  const bool isPlaced = state.bearing == Bearing::On || state.bearing == Bearing::Past;
  size_t rank = state.bearing == Bearing::Ended ? all.size() : 0;
  if (isPlaced) rank = records.rankOf(state.at, state.key, state.bearing == Bearing::On);
  records.see(state.key, rank > 0 ? &all[rank - 1] : nullptr, isPlaced ? &state.at : nullptr);
  if (rank == 0) {
    state.bearing = Bearing::Before;
    return {1, "10"};
  }
  arriveAt(run, effect, records, all[rank - 1], {});
  return {};
}

/// The value that a READ or START seeks.
Extent soughtKey(Run& run, const Effect& effect, Records& records, uint32_t key) {
  const program::File& file = run.program.files[effect.file];
  if (file.organization == Organization::Relative) {
    return records.keyOf(relativeKeyOf(run, records, file), 0);
  }
  const Text value = fetch(run, effect.sends.front()).text;
  return keep(run, value, std::min(value.size(), records.keyOf({}, key).size));
}

Verdict readByKey(Run& run, const Effect& effect, FileState& state) {
  Records records(run, effect.file);
  const uint32_t key = program::requestOf(run.program, effect.request).key;
  const Extent value = soughtKey(run, effect, records, key);
  const Found found = records.find(key, Test::Equal, value);
  if (found.record) {
    state.key = key;
    return arriveAt(run, effect, records, *found.record, {negation(found.exists), "23"});
  }
  if (run.isIbm) {
    state.bearing = Bearing::Lost;
  } else if (state.bearing == Bearing::Ended || state.bearing == Bearing::Lost) {
    return {negation(found.exists), "23"};
  } else if (run.program.files[effect.file].organization == Organization::Relative) {
    if (numberOf(run, {.numberAt = value.address}) == 0) return {negation(found.exists), "23"};
    state.at = {.numberAt = value.address};
    state.bearing = Bearing::On;
  } else if (key != state.key) {
    state.bearing = Bearing::Unknown;
  }
  return {negation(found.exists), "23"};
}

Test relationNamed(std::string_view text) {
  if (text == ">") return Test::Greater;
  if (text == ">=") return Test::GreaterOrEqual;
  if (text == "<") return Test::Less;
  return text == "<=" ? Test::LessOrEqual : Test::Equal;
}

}  // namespace

Record relativeKeyOf(Run& run, Records& records, const program::File& file) {
  if (file.keys.empty()) run.unsupported("the file " + file.name + " has no RELATIVE KEY");
  return records.numbered(cutTo(numberOf(run, operandOf(resolve(run, file.keys.front()))), 0));
}

Verdict readRecord(Run& run, const Effect& effect) {
  FileState& state = stateOf(run, effect.file);
  if (!isReadable(state)) return {1, "47"};
  if (!isKeyed(run.program.files[effect.file])) return readInSequence(run, effect, state);
  if (effect.option.empty()) return readByKey(run, effect, state);
  if (state.bearing == Bearing::Unknown) {
    run.unsupported("GnuCOBOL's fault with reading on after a failed request is not modelled");
  }
  return effect.option == "PREVIOUS" ? readPrevious(run, effect, state)
                                     : readNext(run, effect, state);
}

Verdict startAtKey(Run& run, const Effect& effect) {
  FileState& state = stateOf(run, effect.file);
  if (!isReadable(state)) return {1, "47"};
  if (!isKeyed(run.program.files[effect.file])) {
    run.unsupported("START of a sequential file is not modelled");
  }
  Records records(run, effect.file);
  state.key = program::requestOf(run.program, effect.request).key;
  const Found found = records.find(state.key, relationNamed(effect.option),
                                   soughtKey(run, effect, records, state.key));
  state.bearing = found.record ? Bearing::On : Bearing::Lost;
  state.at = found.record.value_or(Record());
  return {negation(found.exists), "23"};
}

}  // namespace cobeq::machine
