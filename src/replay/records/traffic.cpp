#include "records/traffic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/text.hpp"
#include "oracle.hpp"

namespace cobeq::replay {
namespace {

/// Moves the outputs of `record` to `outputs`, under their keys.
void takeOutputs(Record& record, formats::Object& outputs, std::vector<std::string>& ignored) {
  for (auto& [name, value] : record.values) {
    if (name.starts_with(outputPrefix))
      outputs.emplace_back(name.substr(outputPrefix.size()), std::move(value));
  }
  for (const formats::Object* members : {&record.others, &record.unread}) {
    for (const auto& [name, value] : *members) ignored.push_back(name);
  }
  ignored.insert(ignored.end(), record.inputsUnread.begin(), record.inputsUnread.end());
}

/// An output that may be kept is an input too. Where a record has it once, that is its answer.
void takeKeptOutputs(const Columns& inputs, Record& record, formats::Object& outputs) {
  for (const Column& input : inputs) {
    if (!input.isKept || formats::find(outputs, input.name) != nullptr) continue;
    const auto own =
        std::ranges::find(record.values, input.name, &formats::Object::value_type::first);
    if (own == record.values.end()) continue;
    outputs.push_back(std::move(*own));
    record.values.erase(own);
  }
}

/// The new system's answer is judged with them, as any other target's is.
void takeUnknownKeys(const Record& record, formats::Object& answer) {
  for (const auto& [name, value] : record.others) {
    const std::string key = name.substr(name.starts_with(outputPrefix) ? outputPrefix.size() : 0);
    if (target::isUnknownAnswerKey(key)) answer.emplace_back(key, value);
  }
}

formats::Object membersNamed(std::span<const std::string> names) {
  formats::Object members;
  for (const std::string& name : names) members.emplace_back(name, formats::Value());
  return members;
}

/// A name that the inputs have too tells which record it is, and is no answer.
formats::Object withoutNamesOf(const formats::Object& inputs, formats::Object strays) {
  std::erase_if(strays, [&](const auto& stray) {
    return std::ranges::any_of(inputs, [&](const auto& input) {
      return plainHeading(input.first) == plainHeading(stray.first);
    });
  });
  return strays;
}

RawRecord nextInStep(RecordReader& reader, const RecordReader& inputs,
                     const std::optional<RawRecord>& input) {
  std::optional<RawRecord> raw = reader.next();
  if (raw.has_value() == input.has_value()) return raw ? std::move(*raw) : RawRecord();
  throw InputError(
      {reader.name},
      raw ? fmt::format("it has a record {}, and {} has not", raw->number, inputs.name)
          : fmt::format("it has no record {}, and {} has", input ? input->number : 0, inputs.name),
      "give one for each input, in the same order; `cobeq reconcile` matches by key");
}

/// What is not a value of its field cannot be the authority.
std::optional<Fault> faultOfRecorded(const formats::Object& recorded,
                                     const target::FieldKinds& kinds) {
  for (const auto& [key, value] : recorded) {
    if (key == "$error" || value == formats::Value())
      return plainFault(key, "the legacy program's output is empty, or an error");
    const auto kind = kinds.find(key);
    if (kind != kinds.end() && kind->second == formats::FieldKind::Number &&
        value.as<std::string>() != nullptr && !target::decimalOf(value))
      return Fault{key, target::excerptOf(value) + " is not a number"};
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> checkInputs(const RecordReader& reader, const Columns& columns,
                                     const Model& model, const Handling& handling) {
  if (!reader.headings) return {};
  std::vector<std::string> lacking;
  std::vector<std::string> renamed;
  const std::vector<analysis::Field>& inputs = model.decided().interface.inputs;
  for (size_t at = 0; at < inputs.size(); ++at) {
    const std::string& heading = (*reader.headings)[at];
    if (heading.empty()) {
      if (!inputs[at].isKept) lacking.push_back(columns[at].name);
    } else if (plainHeading(heading) != plainHeading(columns[at].name) &&
               heading != inputs[at].reference) {
      renamed.push_back(fmt::format("{} from {}", columns[at].name, heading));
    }
  }
  if (!lacking.empty() &&
      (!handling.allowsMissing ||
       std::ssize(lacking) == std::ranges::count(inputs, false, &analysis::Field::isKept))) {
    throw InputError(
        {reader.name}, "it has no field for " + firstFewOf(lacking),
        fmt::format(
            "name each with --map NAME={}, or let them be zero or spaces with --allow-missing{}",
            lacking.front(),
            reader.unused.empty() ? "" : "; the file has " + firstFewOf(reader.unused)));
  }
  std::vector<std::string> notes;
  if (!renamed.empty()) notes.push_back("inputs under other names: " + firstFewOf(renamed));
  if (!lacking.empty())
    notes.push_back("inputs that were taken as zero or spaces: " + firstFewOf(lacking));
  return notes;
}

Traffic::Traffic(const ReplayJob& job, std::function<bool()> goesOn)
    : job_(job),
      kinds_(target::kindsOf(job.model.suite)),
      mappings_(job.model.suite),
      inputColumns_(inputColumnsOf(job.model)),
      outputColumns_(outputColumnsOf(job.model)),
      dates_(job.handling, inputColumns_) {
  const std::array<Columns*, 2> lists{&inputColumns_, &outputColumns_};
  applyNames(job.handling.names, lists);
  const std::array<const RecordedFile*, 3> files{&job.inputs, job.outputs ? &*job.outputs : nullptr,
                                                 job.results ? &*job.results : nullptr};
  secrecy_ = secrecyOf(&job.model, job.handling, lists, files);
  Reading reading = readingOf(job.inputs);
  reading.refusesInvalidNumbers = !job.handling.allowsInvalid;
  reading.goesOn = std::move(goesOn);
  Columns columns = inputColumns_;
  // A record that was taken before a call has the outputs' fields too, with nothing in them yet.
  areOutputsWithInputs_ = !reading.isLaidOut() && !job.outputs;
  if (areOutputsWithInputs_) {
    std::ranges::move(asOutputs(outputColumns_, inputColumns_), std::back_inserter(columns));
  }
  inputs_ = openRecords(reading, columns);
  notes_ = checkInputs(*inputs_, columns, job.model, job.handling);
  const size_t date =
      std::ranges::find(columns, dates_.namedColumn(), &Column::name) - columns.begin();
  if (inputs_->headings && date < columns.size() && (*inputs_->headings)[date].empty())
    throw InputError({inputs_->name}, "it has no field " + dates_.namedColumn(), "check --date");
  outputs_ = openBeside(job.outputs, outputColumns_);
  if (job.results) resultsFraming_ = readingOf(*job.results).framing;
  results_ = openBeside(job.results, resultsFraming_ < Framing::Fixed
                                         ? columnsOfService(outputColumns_, mappings_)
                                         : outputColumns_);
  strays_ = std::make_unique<StrayAnswers>(job.model, inputColumns_, outputColumns_, job.ignored);
  checkHeadings();
}

void Traffic::checkHeadings() const {
  const auto refuse = [](const RecordReader& reader, const std::optional<Fault>& fault) {
    if (fault) throw InputError({reader.name}, fault->field + ": " + fault->message, fault->advice);
  };
  for (const std::string& name : results_ ? results_->unused : std::vector<std::string>()) {
    if (target::isUnknownAnswerKey(name))
      refuse(*results_, plainFault(name, "an answer has no such key", "check its spelling"));
  }
  const std::optional<std::vector<std::string>>& headings =
      (outputs_ ? outputs_ : inputs_)->headings;
  if (!headings || (!outputs_ && !areOutputsWithInputs_)) return;
  // The outputs are the last of the columns.
  formats::Object recorded;
  const size_t first = headings->size() - outputColumns_.size();
  for (size_t at = 0; at < outputColumns_.size(); ++at) {
    const std::string& name = outputColumns_[at].name;
    if (!(*headings)[first + at].empty() && !name.starts_with('$'))
      recorded.emplace_back(name, formats::Value());
  }
  for (size_t at = 0; at < inputColumns_.size() && areOutputsWithInputs_; ++at) {
    if (inputColumns_[at].isKept && !(*headings)[at].empty())
      recorded.emplace_back(inputColumns_[at].name, formats::Value());
  }
  formats::Object ofInputs = membersNamed(inputs_->unused);
  if (!outputs_) return refuse(*inputs_, strays_->faultOf(ofInputs, false, recorded));
  const formats::Object strays = membersNamed(outputs_->unused);
  refuse(*outputs_, strays_->faultOf(strays, false, recorded));
  ofInputs.emplace_back("FILLER", formats::Value());
  // Only each record of JSON Lines tells what names it has.
  if (inputs_->headings)
    refuse(*outputs_, strays_->faultOf(withoutNamesOf(ofInputs, strays), true, recorded));
}

std::optional<Fault> Traffic::faultOfStrays(const Record& record, const Record& outputs,
                                            const formats::Object& recorded) const {
  // Such a record is compared with nothing, and so cannot count as the same.
  if (!job_.ask && !results_ && recorded.empty() && record.others.empty()) return std::nullopt;
  for (const formats::Object* strays :
       {&record.others, &record.unread, &outputs.others, &outputs.unread}) {
    if (auto fault = strays_->faultOf(*strays, false, recorded, record.values)) return fault;
  }
  if (!outputs_ || (outputs_->headings && inputs_->headings)) return std::nullopt;
  formats::Object strays = outputs_->headings ? membersNamed(outputs_->unused) : outputs.others;
  if (strays.empty()) return std::nullopt;
  std::vector<std::string> known = inputs_->unused;
  known.emplace_back("FILLER");
  for (const formats::Object& names : {record.others, record.unread, membersNamed(known)})
    strays = withoutNamesOf(names, std::move(strays));
  return strays_->faultOf(strays, true, recorded, record.values);
}

std::unique_ptr<RecordReader> Traffic::openBeside(const std::optional<RecordedFile>& file,
                                                  const Columns& outputs) {
  if (!file) return nullptr;
  std::unique_ptr<RecordReader> reader = openRecords(readingOf(*file), asOutputs(outputs, {}));
  if (reader->headings && std::ranges::all_of(*reader->headings, &std::string::empty)) {
    throw InputError({reader->name}, "it has none of the decision's outputs",
                     "name each with --map NAME=" + outputColumns_.front().name);
  }
  return reader;
}

std::optional<RawRecords> Traffic::next() {
  std::optional<RawRecord> input = inputs_->next();
  RawRecords raw;
  if (outputs_) raw.outputs = nextInStep(*outputs_, *inputs_, input);
  if (results_) raw.results = nextInStep(*results_, *inputs_, input);
  if (!input) return std::nullopt;
  raw.inputs = std::move(*input);
  return raw;
}

Exchange Traffic::decode(RawRecords raw) const {
  Exchange exchange{.record = inputs_->decode(std::move(raw.inputs)), .reader = inputs_.get()};
  takeOutputs(exchange.record, exchange.recorded, exchange.ignored);
  if (areOutputsWithInputs_ && !exchange.record.hasGiven)
    takeKeptOutputs(inputColumns_, exchange.record, exchange.recorded);
  const auto readBeside = [&](const RecordReader* reader, RawRecord& own,
                              formats::Object& outputs) {
    if (reader == nullptr || exchange.record.fault) return Record();
    Record record = reader->decode(std::move(own));
    takeOutputs(record, outputs, exchange.ignored);
    if (outputs.empty() && !record.fault && reader == outputs_.get())
      record.fault = plainFault("", "it has none of the decision's outputs");
    if (record.fault) {
      exchange.record = record;
      exchange.reader = reader;
    }
    return record;
  };
  const Record outputs = readBeside(outputs_.get(), raw.outputs, exchange.recorded);
  takeUnknownKeys(readBeside(results_.get(), raw.results, exchange.results), exchange.results);
  if (resultsFraming_ == Framing::Csv) {
    exchange.results = mappings_.fromCells(std::move(exchange.results));
  } else if (resultsFraming_ == Framing::JsonLines) {
    exchange.results = mappings_.fromService(std::move(exchange.results));
  }
  std::optional<Fault>& fault = exchange.record.fault;
  if (!fault) fault = faultOfRecorded(exchange.recorded, kinds_);
  if (!fault) fault = faultOfStrays(exchange.record, outputs, exchange.recorded);
  if (job_.handling.allowsMissing) exchange.record.others.clear();
  if (secrecy_.isEmpty() || exchange.ignored.empty()) return exchange;
  Secrets secrets;
  secrecy_.collect(exchange.record.values, secrets);
  secrecy_.collect(exchange.recorded, secrets);
  for (std::string& name : exchange.ignored) {
    if (secrets.areInName(name)) name = "***";
  }
  return exchange;
}

void Traffic::describe(formats::ParallelRun& run) const {
  run.notes.insert(run.notes.end(), notes_.begin(), notes_.end());
  for (const auto& [title, reader] : {std::pair("Inputs", inputs_.get()),
                                      {"Legacy outputs", outputs_.get()},
                                      {"New system", results_.get()}}) {
    if (reader == nullptr) continue;
    run.facts.emplace_back(title, reader->description);
    if (!reader->unused.empty())
      run.notes.push_back(
          fmt::format("not read from {}: {}", reader->name, firstFewOf(reader->unused)));
  }
  dates_.describe(run, secrecy_);
}

}  // namespace cobeq::replay
