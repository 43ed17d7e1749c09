// SORT and MERGE, with RELEASE, RETURN, USING and GIVING.
#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "files/files.hpp"
#include "files/job.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Effect;

const Effect& effectAt(const Run& run, program::InstructionId id) {
  return std::get<Effect>(run.program.instructions[id].operation);
}

/// The order of a sort file's records.
class SortKeys {
 public:
  SortKeys(Run& run, const Effect& sort)
      : run_(run), request_(program::requestOf(run.program, sort.request)) {}

  /// Halts, or notes a working rule, if a key has no value.
  void check(const Record& record) const {
    for (const program::SortKey& key : request_.sortKeys) {
      const Ref ref = refOf(record, key);
      if (ref.extent.address + ref.extent.size > record.extent.address + record.extent.size) {
        run_.undefined(Hazard::OutsideRecord, "a record is too short for its sort key");
      }
      if (ref.format->category == storage::Category::Float) {
        run_.unsupported("a floating-point sort key is not modelled");
      }
      if (!run_.memory.isSet(ref.extent)) run_.restOn(Hazard::UnsetStorage);
      if (ref.format->isNumeric() && !decoded(ref).valid) run_.restOn(Hazard::InvalidDigits);
    }
  }

  bool precedes(const Record& a, const Record& b) const {
    for (const program::SortKey& key : request_.sortKeys) {
      const std::strong_ordering order = compare(refOf(a, key), refOf(b, key));
      if (std::is_neq(order)) return std::is_lt(order) == key.ascending;
    }
    return false;
  }

  /// `precedes`, with its term.
  Tracked tracksPrecedes(const Record& a, const Record& b) const {
    Tracked truth = 0;
    for (auto key = request_.sortKeys.rbegin(); key != request_.sortKeys.rend(); ++key) {
      const Ref low = refOf(key->ascending ? a : b, *key);
      const Ref high = refOf(key->ascending ? b : a, *key);
      const auto left = low.format->isNumeric() ? unitsAt(run_, low) : std::nullopt;
      const auto right = left ? unitsAt(run_, high) : std::nullopt;
      const bool areNumbers = left && right;
      const Tracked tied =
          both(areNumbers ? equal(*left, *right) : isSameKey(run_, low.extent, high.extent), truth);
      truth = either(areNumbers ? less(*left, *right) : isLowerKey(run_, low.extent, high.extent),
                     tied);
    }
    return truth.isTrue() == precedes(a, b) ? truth : Tracked(!truth.isTrue());
  }

 private:
  Ref refOf(const Record& record, const program::SortKey& key) const {
    const program::Program& program = *run_.decision.program;
    const program::Place& place = program.places[key.place];
    return {{record.extent.address + place.offset, place.size}, &program.formats[place.format]};
  }
  storage::DecodedNumber decoded(const Ref& ref) const {
    return storage::decodeNumber(*ref.format, run_.dialect(), run_.memory.view(ref.extent));
  }
  std::strong_ordering compare(const Ref& a, const Ref& b) const {
    if (a.format->isNumeric()) return decoded(a).units <=> decoded(b).units;
    const ByteView left = run_.memory.view(a.extent);
    const ByteView right = run_.memory.view(b.extent);
    const auto& ranks = request_.collation;
    if (!ranks) return left <=> right;
    return std::lexicographical_compare_three_way(
        left.begin(), left.end(), right.begin(), right.end(),
        [&](uint8_t x, uint8_t y) { return (*ranks)[x] <=> (*ranks)[y]; });
  }

  Run& run_;
  const program::Request& request_;
};

/// Without DUPLICATES, IBM's sort may put records with equal keys in any order.
void doubtTies(Run& run, const SortKeys& keys, std::vector<Record>& records) {
  for (auto first = records.begin(); first != records.end();) {
    const auto end = std::find_if(first + 1, records.end(), [&](const Record& other) {
      return keys.precedes(*first, other);
    });
    const bool differ = std::any_of(first + 1, end, [&](const Record& other) {
      return run.memory.view(other.extent) != run.memory.view(first->extent);
    });
    if (differ && end - first > 2) run.restOn(Hazard::SortOrder);
    if (differ && run.doubt(Hazard::SortOrder)) std::reverse(first, end);
    first = end;
  }
}

FileState& sortInProgress(Run& run, const Effect& effect, program::FileId file) {
  FileState& state = stateOf(run, file);
  const bool adds = effect.command == "RELEASE" || effect.command == "USING";
  if (!state.sort || (adds && state.isSorted)) {
    run.unsupported(effect.command + " outside the procedure of a SORT is not modelled");
  }
  return state;
}

const std::vector<Record>& sortedRecords(Run& run, FileState& state) {
  std::vector<Record>& records = state.sortRecords;
  if (std::exchange(state.isSorted, true)) return records;
  const Effect& sort = effectAt(run, state.sort);
  const SortKeys keys(run, sort);
  for (const Record& record : records) keys.check(record);
  std::ranges::stable_sort(records,
                           [&](const Record& a, const Record& b) { return keys.precedes(a, b); });
  for (size_t at = 1; run.memory.hasTerms() && at < records.size(); ++at) {
    run.decide(Assumption::Chosen, keys.tracksPrecedes(records[at], records[at - 1]));
  }
  if (run.isIbm && sort.command == "SORT" &&
      !program::requestOf(run.program, sort.request).keepsOrder) {
    doubtTies(run, keys, records);
  }
  return records;
}

/// The record at a length that the file takes. GnuCOBOL's sort knows only the longest.
Record fitted(Run& run, Record record, const program::File& file) {
  const uint32_t size =
      run.isIbm ? std::clamp(record.extent.size, file.shortest, file.longest) : file.longest;
  if (size != record.extent.size) record.extent = keep(run, {nullptr, record.extent}, size);
  record.layout.reset();
  return record;
}

/// The sort opens and closes the file of a USING or GIVING itself, and leaves its area undefined.
void takeOver(Run& run, const Effect& effect) {
  const program::File& file = run.program.files[effect.file];
  const FileState& state = stateOf(run, effect.file);
  if (state.mode != Mode::Closed || state.isLocked) {
    run.undefined(Hazard::OutsideDomain, "the file " + file.name + " is open or locked");
  }
  run.memory.mark(areaOf(run, file), false);
  // Under FASTSRT the sort product may do the I/O, and then no status is set.
  if (run.isIbm && file.status && (!run.dialect().fastSort || run.doubt(Hazard::UnverifiedRule))) {
    copyText(run, temporaryText(run, storage::Bytes(2, static_cast<char>(run.codePage.of('0')))),
             resolve(run, file.status).extent);
  }
}

void checkTakesLengths(Run& run, const program::File& file) {
  if (run.isIbm || !file.recordLength) return;
  run.unsupported("GnuCOBOL's fault with the lengths of sort records is not modelled");
}

void readUsing(Run& run, const Effect& effect, program::FileId sortFile) {
  FileState& state = sortInProgress(run, effect, sortFile);
  takeOver(run, effect);
  checkReadable(run, effect.file);
  const Effect& sort = effectAt(run, state.sort);
  const SortKeys keys(run, sort);
  Records input(run, effect.file);
  input.see(0, nullptr, nullptr);
  std::vector<Record>& records = state.sortRecords;
  const bool streams = isStreamed(run, run.program.files[effect.file]);
  if (streams) run.seam.job->rewind(effect.file);
  for (size_t at = 0; streams || input.exceeds(at).isTrue(); ++at) {
    const std::optional<Record> next =
        streams ? takeStreamed(run, effect.file) : input.inOrder()[at];
    if (!next) return;
    records.push_back(fitted(run, *next, run.program.files[sortFile]));
    if (sort.command != "MERGE") continue;
    keys.check(records.back());
    if (at > 0 && run.decide(Assumption::Safe,
                             keys.tracksPrecedes(records.back(), records[records.size() - 2]))) {
      run.undefined(Hazard::OutsideDomain,
                    "the file " + run.program.files[effect.file].name + " is out of order");
    }
  }
}

void writeGiving(Run& run, const Effect& effect, program::FileId sortFile) {
  const std::vector<Record>& sorted = sortedRecords(run, sortInProgress(run, effect, sortFile));
  const program::File& file = run.program.files[effect.file];
  takeOver(run, effect);
  checkTakesLengths(run, file);
  startAfresh(run, effect.file);
  Records output(run, effect.file);
  for (const Record& next : sorted) {
    Record record = fitted(run, next, file);
    record.writer = effect.request;
    if (file.organization == program::Organization::Relative) {
      record.numberAt = output.numbered(output.inOrder().size() + 1).numberAt;
    }
    if (isKeyed(file) && !output.follows(record)) {
      run.undefined(Hazard::OutsideDomain, "the records do not suit the keys of " + file.name);
    }
    if (isKeyed(file)) {
      output.insert(record);
    } else if (!isStreamed(run, file)) {
      output.append(record);
    }
    noteChange(run, effect, program::EffectKind::Write, record);
  }
}

void release(Run& run, const Effect& effect) {
  FileState& state = sortInProgress(run, effect, effect.file);
  const program::File& file = run.program.files[effect.file];
  const uint32_t length = run.isIbm ? lengthToWrite(run, effect) : file.longest;
  if (length == 0) run.undefined(Hazard::OutsideDomain, "the record's length is out of range");
  state.sortRecords.push_back(takeRecord(run, effect, length));
}

void returnRecord(Run& run, const Effect& effect) {
  FileState& state = sortInProgress(run, effect, effect.file);
  const std::vector<Record>& records = sortedRecords(run, state);
  const program::File& file = run.program.files[effect.file];
  if (state.next > records.size()) run.undefined(Hazard::OutsideDomain, "AT END has been met");
  checkTakesLengths(run, file);
  run.raised = state.next == records.size();
  if (!run.raised.isTrue()) deliverRecord(run, effect, records[state.next]);
  ++state.next;
}

}  // namespace

void useSort(Run& run, const Effect& effect) {
  run.raised = 0;
  if (effect.diversion) putInteger(run, effect.diversion, 0);
  if (effect.command == "RELEASE") return release(run, effect);
  if (effect.command == "RETURN") return returnRecord(run, effect);
  const program::FileId sortFile = program::requestOf(run.program, effect.request).sortFile;
  if (effect.command == "USING") return readUsing(run, effect, sortFile);
  if (effect.command == "GIVING") return writeGiving(run, effect, sortFile);
  FileState& state = stateOf(run, effect.file);
  state.sortRecords.clear();
  state.sort = run.outcome.at;
  state.isSorted = false;
  state.next = 0;
  if (!effect.receives.empty()) putInteger(run, effect.receives.front(), 0);
}

}  // namespace cobeq::machine
