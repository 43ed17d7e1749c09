#include "night/model_run.hpp"

#include <fmt/core.h>

#include "cobeq/batch/job.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::replay {
namespace {

using program::FileId;

void putParm(machine::Machine& machine, const std::string& parm) {
  const program::Program& program = *machine.decision().program;
  const program::RegionId region = batch::parmRegionOf(machine.decision());
  if (!region && parm.empty()) return;
  if (!region) throw InputError({}, "the program takes no PARM", "leave --parm out");
  const std::optional<storage::Bytes> text = program.dialect().codePage.encode(parm);
  if (!text || text->size() > INT16_MAX)
    throw InputError({}, "--parm is too long, or has a character that the code page lacks");
  const program::Item& record = program.items[program.regions[region].records.front()];
  const storage::Format& length = program.formats[program.items[record.children.front()].format];
  storage::Bytes bytes(length.size, '\0');
  storage::encodeNumber(length, program.dialect(), text->size(), bytes);
  machine.put(region, 0, (bytes + *text).substr(0, program.regions[region].size));
}

}  // namespace

NightRecords ownRecordsIn(const NightJob& job, const batch::JobFile& file,
                          const std::filesystem::path& path) {
  return recordsIn(
      job.model.decided(), file, path,
      fmt::format("if it is not so, give its form, as in --form {}=lines:ascii", ddNameOf(file)),
      hasSensitiveFields(job));
}

NightRecords givenRecordsOf(const NightJob& job, const NightFiles& files,
                            const batch::JobFile& file) {
  const std::filesystem::path* path = files.given.find(file.id);
  if (path != nullptr) return ownRecordsIn(job, file, *path);
  return [](NightRecord&) { return false; };
}

std::string wholeClock(std::string clock) {
  constexpr std::string_view midnight = "0000-00-00T00:00:00.00";
  std::ranges::replace(clock, ' ', 'T');
  return clock.empty() ? clock
                       : clock.append(midnight.substr(std::min(clock.size(), midnight.size())));
}

ModelRun::ModelRun(const NightJob& job, const NightFiles& files, const analysis::Decision& decision)
    : job_(job),
      named_(files),
      decision_(decision),
      display_(displayPath()),
      counts_(decision.program->instructions.size()) {
  constexpr uint64_t million = 1'000'000;
  machine::Machine machine(decision);
  if (machine::loadGiven(machine, {{"$clock", formats::text(job.night.clock)}})) {
    throw InputError({}, "the program reads the clock, so the night needs its time",
                     "give it, as in --clock 2024-02-29T23:59:58.12");
  }
  putParm(machine, job.night.parm);
  while (files_.size() < decision.program->files.size()) files_.add({});
  for (const batch::JobFile& file : files.own) prepare(file);
  if (!named_.given.stream.empty()) sysin_ = linesIn(named_.given.stream);
  const std::optional<int> steps = job.night.millionSteps;
  outcome_ = machine.runJob(*this, counts_, steps ? *steps * million : machine::defaultStepLimit);
  returnCode_ = machine.returnCode().toInt64();
  display_.commit(true);
}

std::vector<uint64_t> ModelRun::hits() const {
  std::vector<uint64_t> hits;
  for (const analysis::Rule& rule : decision_.rules)
    hits.push_back(rule.arm ? counts_[decision_.program->arms[rule.arm].enter.index] : 1);
  return hits;
}

void ModelRun::prepare(const batch::JobFile& file) {
  Flow& flow = files_[file.id];
  flow.file = &file;
  if (!isResult(decision_, file.id) && !isResult(job_.model.decided(), file.id)) return;
  flow.spool = std::make_unique<Spool>(folder_.path() / std::to_string(file.id.index));
  flow.readsSpool = !isKeyed(decision_.program->files[file.id]);
  if (!flow.readsSpool) return;
  for (openGiven(flow); readGiven(flow);) spoolRecord(file.id);
}

void ModelRun::openGiven(Flow& flow) {
  flow.given = givenRecordsOf(job_, named_, *flow.file);
  flow.read = 0;
}

bool ModelRun::readGiven(Flow& flow) {
  checkInterruption();
  record_.layout.reset();
  if (!flow.given(record_)) return false;
  flow.mostRead = std::max(flow.mostRead, ++flow.read);
  ++read_;
  return true;
}

void ModelRun::take(FileId file, const machine::JobRecord& record) {
  record_.bytes = record.bytes;
  record_.unset = record.unset;
  record_.writer = record.writer;
  record_.number = record.number;
  record_.layout.reset();
  if (!record.writer) return;
  const std::vector<uint32_t>& layouts = decision_.ports->wiring[record.writer].recordLayouts;
  if (layouts.size() == 1 &&
      batch::shapeOf(decision_, file)->layouts[layouts.front()].blank.size() >= record.bytes.size())
    record_.layout = layouts.front();
}

void ModelRun::spoolRecord(FileId file) {
  // A record that can be rewritten has room for any other of its size.
  if (files_[file].readsSpool && decision_.ports->files[file].isUpdated)
    record_.unset.resize(record_.bytes.size());
  files_[file].spool->append(record_);
}

void ModelRun::rewind(FileId file) {
  Flow& flow = files_[file];
  flow.readsSpool ? flow.spool->rewind() : openGiven(flow);
}

std::optional<machine::JobRecord> ModelRun::read(FileId file) {
  Flow& flow = files_[file];
  if (!(flow.readsSpool ? flow.spool->read(record_) : readGiven(flow))) return std::nullopt;
  return machine::JobRecord{record_.bytes, record_.unset, record_.writer, record_.number};
}

void ModelRun::refuseTwins(FileId file, uint32_t key, uint64_t first, uint64_t second) {
  const program::Program& program = *decision_.program;
  const std::vector<program::PlaceId>& keys = program.files[file].keys;
  const std::filesystem::path* path = named_.given.find(file);
  throw InputError({path != nullptr ? path->string() : ""},
                   fmt::format("records {} and {} have the same {}", std::min(first, second),
                               std::max(first, second),
                               key < keys.size() ? program.places[keys[key]].text : "number"),
                   fmt::format("no two records of {} can; check the file, and that its form is {}",
                               files_[file].file->key, nameOf(files_[file].file->form)));
}

void ModelRun::clear(FileId file) {
  Flow& flow = files_[file];
  if (flow.spool) flow.spool->clear();
  flow.carriage = {};
}

void ModelRun::append(FileId file, const machine::JobRecord& record,
                      const analysis::Advance& advance) {
  char start = '\0';
  const bool isPrinted = files_[file].file->isPrinted;
  for (const char control : isPrinted ? files_[file].carriage.leadOf(advance) : "") {
    if (control != '\n') {
      start = control;
      continue;
    }
    record_ = {.writer = record.writer, .start = std::exchange(start, '\0')};
    spoolRecord(file);
  }
  take(file, record);
  record_.start = start;
  spoolRecord(file);
}

void ModelRun::replace(FileId file, const machine::JobRecord& record) {
  take(file, record);
  record_.start = '\0';
  record_.unset.resize(record_.bytes.size());
  files_[file].spool->replace(record_);
}

void ModelRun::leave(FileId file, const machine::JobRecord& record) {
  take(file, record);
  record_.start = '\0';
  spoolRecord(file);
}

void ModelRun::display(storage::ByteView line) {
  display_.append(decision_.program->dialect().codePage.decode(line) + "\n");
}

std::optional<storage::ByteView> ModelRun::accept() {
  if (!sysin_ || !sysin_(record_)) return std::nullopt;
  const std::optional<storage::Bytes> line = decision_.program->dialect().codePage.encode(
      storage::gnuCobolDialect().codePage.decode(record_.bytes));
  if (!line)
    throw InputError({named_.given.stream.string()}, "it has a character that the code page lacks");
  record_.bytes = *line;
  return record_.bytes;
}

void ModelRun::tick() {
  constexpr uint64_t ticksOfProgress = 256;
  checkInterruption();
  if (++ticks_ % ticksOfProgress == 0)
    job_.handling.progress(fmt::format("the model has read {} records", read_));
}

}  // namespace cobeq::replay
