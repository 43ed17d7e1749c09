// OPEN and CLOSE, the record area, and what follows from a file statement's status.
#include "files/files.hpp"

#include <algorithm>

#include "cobeq/machine/journal.hpp"
#include "files/job.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Effect;
using program::EffectKind;

struct FileHandlers {
  uint32_t declarative = 0;
  uint32_t skip = 0;  ///< Leads past the statement's phrases.
};

FileHandlers handlersOf(const Run& run, const Effect& effect, Mode mode) {
  const std::vector<program::Handler>& all =
      program::requestOf(run.program, effect.request).handlers;
  FileHandlers found;
  for (const program::Handler& handler : all) {
    const bool applies =
        handler.name.empty() || (mode != Mode::Closed && modeNamed(handler.name) == mode);
    if (handler.name == "ERROR") found.skip = handler.diversion;
    if (applies && found.declarative == 0) found.declarative = handler.diversion;
  }
  return found;
}

Verdict openFile(Run& run, const Effect& effect) {
  FileState& state = stateOf(run, effect.file);
  if (state.mode != Mode::Closed) return {1, "41"};
  if (state.isLocked) return {1, "38"};
  const Mode mode = modeNamed(effect.command);
  if (mode == Mode::Output) startAfresh(run, effect.file);
  if (mode == Mode::Input || mode == Mode::Update) {
    checkReadable(run, effect.file);
    if (isStreamed(run, run.program.files[effect.file])) run.seam.job->rewind(effect.file);
  }
  state.mode = mode;
  state.bearing = Bearing::Start;
  state.key = 0;
  state.next = 0;
  state.lastWritten.reset();
  state.serialAtOpen = state.contents.lastSerial;
  forgetArea(run, effect.file);
  return {};
}

Verdict closeFile(Run& run, const Effect& effect) {
  FileState& state = stateOf(run, effect.file);
  if (state.mode == Mode::Closed) return {1, "42"};
  state.mode = Mode::Closed;
  state.isLocked = effect.option == "LOCK";
  forgetArea(run, effect.file);
  // The phrase is meant for a tape, and any other device answers 07.
  const bool hasNoReel =
      effect.option == "NO REWIND" && (!run.isIbm || run.doubt(Hazard::UnverifiedRule));
  return {.success = hasNoReel ? "07" : "00"};
}

Verdict askFile(Run& run, const Effect& effect) {
  switch (effect.kind) {
    case EffectKind::Open:
      return openFile(run, effect);
    case EffectKind::Close:
      return closeFile(run, effect);
    case EffectKind::Read:
      return readRecord(run, effect);
    case EffectKind::Start:
      return startAtKey(run, effect);
    case EffectKind::Write:
      return writeRecord(run, effect);
    case EffectKind::Rewrite:
      return rewriteRecord(run, effect);
    default:
      return deleteRecord(run, effect);
  }
}

/// What fills a line from the end of the named record to the file's length is no part of it, unless
/// the program has set it.
Extent withoutUnsetFilling(Run& run, const Effect& effect, Extent line) {
  const uint32_t named = fetch(run, effect.sends.front()).text.size();
  while (line.size > named && !run.memory.isSet({line.address + line.size - 1, 1})) --line.size;
  return line;
}

bool sharesArea(const Run& run, const program::File& file) {
  return std::ranges::count(run.program.files, file.region, &program::File::region) > 1;
}

Tracked lengthOf(const Run& run, const Record& record) {
  const std::optional<Tracked> given = run.seam.world != nullptr && record.origin
                                           ? run.seam.world->lengthOf(*record.origin)
                                           : std::nullopt;
  return given && given->value == record.extent.size ? *given : Tracked(record.extent.size);
}

/// GnuCOBOL writes and reads all of a relative file's record area, whatever the record's length.
bool hasWholeSlots(const Run& run, const program::File& file) {
  return !run.isIbm && file.organization == program::Organization::Relative;
}

/// Returns the record's length.
Tracked fillArea(Run& run, const program::File& file, const Record& record, Extent area) {
  if (file.organization == program::Organization::LineSequential) {
    copyText(run, {nullptr, record.extent}, area);
    return run.memory.view(area).find_last_not_of(static_cast<char>(run.codePage.of(' '))) + 1;
  }
  if (!file.isVariable && (run.isIbm || record.origin)) {
    copyText(run, {nullptr, record.extent}, area);
    return area.size;
  }
  const uint32_t size = std::min(record.extent.size, area.size);
  if (hasWholeSlots(run, file)) {
    copyText(run, {nullptr, {record.extent.address, record.origin ? size : area.size}}, area);
  } else {
    run.memory.copy(area.address, record.extent.address, size);
  }
  const uint32_t kept = std::min(size, file.longestEntry);
  if (run.isIbm) run.memory.mark({area.address + kept, area.size - kept}, false);
  return size == record.extent.size ? lengthOf(run, record) : Tracked(size);
}

/// IBM's pages say both that VLR(COMPAT) holds a record to the RECORD clause and that it gives 00.
Tracked isWrongLength(Run& run, const program::File& file, const Tracked& length) {
  const Tracked isWrong = negation(within(length, file.conforming.low, file.conforming.high));
  const bool isOpen = isWrong.isTrue() && run.dialect().vlr == storage::Vlr::Compat;
  return isOpen && run.doubt(Hazard::UnverifiedRule) ? Tracked(0) : isWrong;
}

/// IBM's manual has a program go on after VSAM has failed an OPEN or CLOSE, though its message for
/// an OPEN that nothing handles makes no such exception.
bool survivesFailure(Run& run, const Effect& effect) {
  return run.isIbm && isKeyed(run.program.files[effect.file]) &&
         (effect.kind == EffectKind::Open || effect.kind == EffectKind::Close) &&
         !run.doubt(Hazard::UnverifiedRule);
}

}  // namespace

Extent areaOf(const Run& run, const program::File& file) {
  const Binding& home = run.homes[file.region];
  return {home.address, std::min(home.end - home.address, file.longest)};
}

void forgetArea(Run& run, program::FileId id) {
  const program::File& file = run.program.files[id];
  if (!isKeyed(file)) forgetUnread(run, id);
}

void forgetUnread(Run& run, program::FileId id) {
  const program::File& file = run.program.files[id];
  if (!run.isIbm || sharesArea(run, file)) return;
  const Extent area = areaOf(run, file);
  std::vector<Extent> keys;
  for (size_t at = 0; file.organization == program::Organization::Indexed && at < file.keys.size();
       ++at) {
    const program::Place& key = run.program.places[file.keys[at]];
    const Extent extent{area.address + key.offset, key.size};
    if (key.region == file.region && run.memory.isSet(extent)) keys.push_back(extent);
  }
  run.memory.mark(area, false);
  for (const Extent key : keys) run.memory.mark(key, true);
}

Tracked deliverRecord(Run& run, const Effect& effect, const Record& record) {
  const program::File& file = run.program.files[effect.file];
  const Extent area = areaOf(run, file);
  if (run.options.journal != nullptr) {
    run.options.journal->touch(effect.receives.front(), area.address, area.size);
  }
  const Tracked length = fillArea(run, file, record, area);
  stateOf(run, effect.file).lastLength = length.value.toInt64();
  const bool isCut = run.isIbm && file.isVariable && length.value > file.longestEntry;
  if (file.recordLength) {
    // The manual does not say whether DEPENDING ON counts what was cut off.
    const bool countsAll = !isCut || !run.doubt(Hazard::UnverifiedRule);
    putInteger(run, file.recordLength, countsAll ? length : Tracked(file.longestEntry));
  }
  for (const program::Parameter& hidden :
       program::requestOf(run.program, effect.request).parameters) {
    putInteger(run, hidden.lengthOut, isCut ? file.longestEntry : length.value.toInt64());
  }
  if (record.origin) arrive(run, *record.origin);
  return isWrongLength(run, file, length);
}

uint32_t lengthToWrite(Run& run, const Effect& effect) {
  const program::File& file = run.program.files[effect.file];
  const uint32_t named = fetch(run, effect.sends.front()).text.size();
  const bool isLine = file.organization == program::Organization::LineSequential;
  if (!file.recordLength) {
    if (isLine) return named;
    // GnuCOBOL lets the length vary wherever a record is shorter than the file's.
    if (file.shortest == file.longest) return run.isIbm ? file.longest : named;
    return named >= file.shortest ? named : 0;
  }
  Tracked length = cutTo(numberOf(run, operandOf(resolve(run, file.recordLength))), 0);
  // GnuCOBOL rewrites in place only if the record that is named has the length too.
  if (!run.isIbm && effect.kind == EffectKind::Rewrite && !isKeyed(file)) {
    return run.decide(Assumption::Chosen, equal(length, named)) ? named : 0;
  }
  if (!run.isIbm && run.decide(Assumption::Chosen, less(named, length))) length = named;
  const Tracked fits = within(length, std::max(file.shortest, 1U), file.longest);
  return run.decide(Assumption::Chosen, fits) ? run.pin(length) : 0;
}

uint32_t storedSize(const Run& run, const program::File& file, uint32_t length) {
  return hasWholeSlots(run, file) ? std::max(areaOf(run, file).size, length) : length;
}

Record takeRecord(Run& run, const Effect& effect, uint32_t length) {
  const program::File& file = run.program.files[effect.file];
  const Extent kept = keep(run, {nullptr, areaOf(run, file)}, storedSize(run, file, length));
  return {.extent = {kept.address, length}, .writer = effect.request};
}

void noteChange(Run& run, const Effect& effect, EffectKind verb, const Record& record,
                const analysis::Advance& advance) {
  stateOf(run, effect.file).isChanged = true;
  // A record that is one string cannot leave its unset bytes out.
  const analysis::Ports& ports = *run.decision.ports;
  const analysis::ShapeId shape = ports.files[effect.file].output;
  Record shown = record;
  if (shape && !run.memory.isSet(record.extent) &&
      std::ranges::any_of(ports.shapes[shape].layouts, &analysis::Layout::isPlain)) {
    if (effect.kind == EffectKind::Write &&
        std::ranges::all_of(ports.shapes[shape].layouts, &analysis::Layout::isPlain)) {
      shown.extent = withoutUnsetFilling(run, effect, record.extent);
    }
    if (!run.memory.isSet(shown.extent)) run.restOn(Hazard::UnsetStorage);
  }
  JobFiles* job = run.seam.job;
  if (job == nullptr)
    return run.seam.traffic.written.push_back({effect.request, effect.file, verb, shown, advance});
  if (isKeyed(run.program.files[effect.file])) return;
  if (verb == EffectKind::Rewrite) return job->replace(effect.file, jobRecordOf(run, record));
  job->append(effect.file, jobRecordOf(run, effect.option.empty() ? record : shown), advance);
}

void startAfresh(Run& run, program::FileId file) {
  Records::empty(run, file);
  if (isStreamed(run, run.program.files[file])) run.seam.job->clear(file);
  stateOf(run, file).hasAdvanced = false;
  std::erase_if(run.seam.traffic.written, [&](const Written& old) { return old.file == file; });
}

void checkReadable(Run& run, program::FileId id) {
  const program::File& file = run.program.files[id];
  if (stateOf(run, id).hasAdvanced) {
    run.unsupported("reading " + file.name + ", which was written with ADVANCING, is not modelled");
  }
  for (const program::FileId other : run.program.files.ids()) {
    const program::File& writer = run.program.files[other];
    if (other != id && writer.assignment == file.assignment && stateOf(run, other).isChanged) {
      run.unsupported("reading through " + file.name + " what was written through " + writer.name +
                      " is not modelled");
    }
  }
}

void conclude(Run& run, const Effect& effect, const Asked& asked, const Verdict& verdict,
              Mode mode) {
  const program::File& file = run.program.files[effect.file];
  const auto overCodes = [&](const auto& valueOf) {
    return asked.overStatuses([&](const program::Status& status) -> Tracked {
      if (status.kind != program::StatusKind::Success) return valueOf(status.text);
      const bool isPlain = status.text.empty() || verdict.success != "00" ||
                           (status.text == "97" && run.dialect().hidesStatus97);
      const Tracked success = valueOf(isPlain ? verdict.success : std::string_view(status.text));
      return choose(verdict.fails, valueOf(verdict.failure),
                    choose(verdict.hasWrongLength, valueOf("04"), success));
    });
  };
  const auto raises = [](std::string_view code) { return code[0] == '1' || code[0] == '2'; };
  if (file.status) {
    const Extent status = resolve(run, file.status).extent;
    for (uint32_t at = 0; at < std::min(status.size, 2U); ++at) {
      run.memory.setByte(status.address + at, overCodes([&](std::string_view code) {
                           return run.codePage.of(code[at]);
                         }));
    }
  }
  // Only VSAM knows the codes of a second FILE STATUS item.
  if (run.isIbm && file.status && effect.receives.back() != file.status) {
    run.memory.mark(resolve(run, effect.receives.back()).extent, false);
  }
  run.raised = overCodes(raises);
  const FileHandlers handlers = handlersOf(run, effect, mode);
  const auto isLeft = [&](std::string_view code) {
    // 97 is an OPEN that has succeeded.
    return code[0] != '0' && code != "97" && !(raises(code) && run.hasRaisedArm());
  };
  if (!file.status && handlers.declarative == 0 &&
      run.decide(Assumption::Chosen, overCodes(isLeft)) && !survivesFailure(run, effect)) {
    run.abendInOrder("U4038");
  }
  if (!effect.diversion) return;
  putInteger(run, effect.diversion, overCodes([&](std::string_view code) -> uint32_t {
               if (!isLeft(code)) return 0;
               return handlers.declarative != 0 || raises(code) ? handlers.declarative
                                                                : handlers.skip;
             }));
}

void useFile(Run& run, const Effect& effect) {
  const Mode before = stateOf(run, effect.file).mode;
  const Asked asked = ask(run, effect.request, {});
  const bool isAsked = run.decide(Assumption::Chosen, asked.succeeds());
  const Verdict verdict = isAsked ? askFile(run, effect) : Verdict();
  if (effect.kind == EffectKind::Read && (!isAsked || verdict.fails.isTrue())) {
    forgetUnread(run, effect.file);
  }
  const bool keepsRead = !run.isIbm && effect.kind == EffectKind::Open && before != Mode::Closed;
  if (isAsked && !keepsRead) {
    stateOf(run, effect.file).hasJustRead =
        effect.kind == EffectKind::Read && !verdict.fails.isTrue();
  }
  // GnuCOBOL takes a closed file's declarative by the mode that it was last opened in.
  FileState& state = stateOf(run, effect.file);
  const bool opens = effect.kind == EffectKind::Open && before == Mode::Closed;
  if (opens) state.lastMode = modeNamed(effect.command);
  const bool goesByLast = opens || (!run.isIbm && state.lastMode != Mode::Closed);
  conclude(run, effect, asked, verdict, goesByLast ? state.lastMode : before);
}

void closeFilesOf(Run& run, program::UnitId unit) {
  for (const program::FileId id : run.seam.files.ids()) {
    const program::File& file = run.program.files[id];
    if (file.unit != unit || file.external) continue;
    run.seam.files[id].mode = Mode::Closed;
    run.seam.files[id].isLocked = false;
  }
}

void completeFiles(Run& run) {
  const Store<program::FileId, analysis::FilePort>& files = run.decision.ports->files;
  for (const program::FileId id : files.ids()) {
    if (files[id].isUpdated) Records::know(run, id);
  }
}

}  // namespace cobeq::machine
