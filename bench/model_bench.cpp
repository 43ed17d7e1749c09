// The model's half of bench/model: times runs of a decision, and writes the same inputs as the
// records that the compiled program is called with.
#include <fmt/core.h>

#include <ctime>
#include <fstream>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/machine.hpp"
#include "cobeq/project/load.hpp"

namespace {

using namespace cobeq;
using Input = std::vector<analysis::Assignment>;

std::vector<formats::Object> readGivens(const std::string& path) {
  std::vector<formats::Object> givens;
  if (!path.ends_with(".jsonl")) {
    for (formats::Fixture& fixture : formats::readSuite(path).fixtures) {
      givens.push_back(std::move(fixture.given));
    }
    return givens;
  }
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);) {
    if (trim(line).empty()) continue;
    const formats::Value value = formats::parseJson(line, path);
    if (const auto* given = value.as<formats::Object>()) givens.push_back(*given);
  }
  return givens;
}

void load(machine::Machine& model, const Input& input, solver::Terms* terms = nullptr) {
  model.reset(terms);
  for (const analysis::Assignment& part : input) model.put(part.region, part.offset, part.bytes);
}

/// Nothing if the model has no ordinary answer, since the compiled program might then not return.
std::optional<Input> inputOf(machine::Machine& model, const formats::Object& given) {
  const auto assignments = analysis::assignmentsOf(model.decision(), given);
  const auto* input = std::get_if<Input>(&assignments);
  if (input == nullptr) return std::nullopt;
  load(model, *input);
  return model.run().ending == machine::Ending::Finished ? std::optional(*input) : std::nullopt;
}

/// Puts each input field in again as variables, as the search does.
void makeSymbolic(machine::Machine& model, solver::Terms& terms) {
  const program::Program& program = *model.decision().program;
  uint32_t group = 0;
  for (const analysis::Field& field : model.decision().interface.inputs) {
    const storage::Format& format = program.formats[field.format];
    const storage::ByteView bytes = model.bytesOf(field);
    const auto variable = [&](const storage::UnitRange& range, const Integer& value) {
      return solver::Tracked(
          terms, terms.variable({.low = range.low, .high = range.high, .group = group}, value));
    };
    if (!format.isNumeric()) {
      for (uint32_t at = 0; at < field.size; ++at) {
        model.putByte(field.region, field.offset + at,
                      variable({0, 255}, static_cast<uint8_t>(bytes[at])));
      }
    } else if (const auto number = decodeNumber(format, program.dialect(), bytes); number.valid) {
      model.putNumber(field.region, field.offset, format,
                      variable(storedRange(format), number.units), 1);
    }
    ++group;
  }
}

/// Folds all that it is told into one number, which a change that only tunes must leave alone.
class Witness : public machine::Observer {
 public:
  uint64_t digest = 0;

  void mix(uint64_t part) { digest = (digest ^ part) * 0x9E3779B97F4A7C15U + (digest >> 29); }
  void see(const solver::Tracked& number) {
    mix(number.value.hash() + (number.isSymbolic() ? (*number.terms)[number.term].depth + 1 : 0));
  }
  bool tested(const machine::Tested& test) override {
    for (const solver::Tracked* part : {&test.truth, &test.left, &test.right}) see(*part);
    mix(test.predicate.index + test.scale * 4 + static_cast<int>(test.compared));
    return test.truth.isTrue();
  }
  int stored(const machine::Stored& store) override {
    see(*store.exact);
    see(*store.scaled);
    mix(store.at.index + store.receiver + store.scale);
    return 0;
  }
  void indexed(program::InstructionId at, program::PlaceId place, const solver::Tracked& row,
               int64_t /*shift*/) override {
    see(row);
    mix(at.index + place.index);
  }
  void assumed(program::InstructionId at, machine::Assumption kind,
               const solver::Tracked& truth) override {
    see(truth);
    mix(at.index + static_cast<int>(kind));
  }
};

enum class Mode : uint8_t { Plain, Watched, Symbolic };

class Bench {
 public:
  Bench(const analysis::Decision& decision, const std::vector<Input>& inputs)
      : model_(decision), inputs_(inputs) {}

  void report(std::string_view name, Mode mode, double seconds) {
    Witness witness;
    uint64_t steps = 0;
    for (const Input& input : inputs_) {
      const machine::Outcome& outcome = run(input, mode, witness);
      steps += outcome.steps;
      witness.mix(model_.digest() + static_cast<uint64_t>(outcome.restsOnRule));
      for (const machine::Note& note : outcome.notes) {
        witness.mix(note.at.index * 32 + static_cast<int>(note.hazard));
      }
    }
    machine::Observer idle;
    double fastest = 1e9;
    const std::clock_t first = std::clock();
    for (std::clock_t start = first; start - first < seconds * CLOCKS_PER_SEC;) {
      for (const Input& input : inputs_) run(input, mode, idle);
      const std::clock_t took = std::clock() - start;
      fastest = std::min(fastest, static_cast<double>(std::max<std::clock_t>(took, 1)));
      start += took;
    }
    const auto count = static_cast<double>(inputs_.size());
    fmt::print("{} {:.0f} {:.0f} {:016x}\n", name, count * CLOCKS_PER_SEC / fastest,
               static_cast<double>(steps) / count, witness.digest);
  }

 private:
  const machine::Outcome& run(const Input& input, Mode mode, machine::Observer& observer) {
    load(model_, input, mode == Mode::Symbolic ? &terms_ : nullptr);
    if (mode == Mode::Plain) return model_.run();
    if (mode == Mode::Symbolic) {
      terms_.clear();
      makeSymbolic(model_, terms_);
    }
    path_.clear();
    return model_.run({.observer = &observer, .path = &path_});
  }

  machine::Machine model_;
  const std::vector<Input>& inputs_;
  solver::Terms terms_;
  std::vector<program::InstructionId> path_;
};

/// Writes the parameters' bytes for each input, and prints the program's name and their sizes.
void writeRecords(const analysis::Decision& decision, const std::vector<Input>& inputs,
                  const std::string& path) {
  const program::Program& program = *decision.program;
  const std::vector<program::RegionId>& parameters = program.mainUnit().entries[0].parameters;
  fmt::print("{} {}", program.mainUnit().name, inputs.size());
  for (const program::RegionId id : parameters) fmt::print(" {}", program.regions[id].size);
  fmt::print("\n");
  machine::Machine model(decision);
  std::ofstream records(path, std::ios::binary);
  for (const Input& input : inputs) {
    load(model, input);
    for (const program::RegionId id : parameters) {
      records << model.bytesOf({.region = id, .size = program.regions[id].size});
    }
  }
}

int measure(const std::vector<std::string>& arguments) {
  project::SourceOptions options{.sources = {arguments[0]}, .dialect = arguments[3]};
  options.copybookFolders.assign(arguments.begin() + 5, arguments.end());
  const project::Loaded timed = project::loadOnly(options);
  options.dialect = "gnucobol";
  const project::Loaded compiled = project::loadOnly(options);
  machine::Machine timedModel(timed.decision);
  machine::Machine compiledModel(compiled.decision);
  std::vector<Input> timedInputs;
  std::vector<Input> compiledInputs;
  for (const formats::Object& given : readGivens(arguments[1])) {
    auto first = inputOf(timedModel, given);
    auto second = inputOf(compiledModel, given);
    if (!first || !second) continue;
    timedInputs.push_back(std::move(*first));
    compiledInputs.push_back(std::move(*second));
  }
  if (timedInputs.empty()) throw std::runtime_error("no input has an answer in both dialects");
  writeRecords(compiled.decision, compiledInputs, arguments[2]);
  Bench bench(timed.decision, timedInputs);
  const double seconds = std::stod(arguments[4]);
  bench.report("plain", Mode::Plain, seconds);
  bench.report("watched", Mode::Watched, seconds);
  bench.report("symbolic", Mode::Symbolic, seconds);
  return 0;
}

}  // namespace

int main(int count, char** words) {
  if (count < 6) {
    std::fputs("usage: model_bench SOURCE INPUTS RECORDS DIALECT SECONDS [COPYBOOKS...]\n", stderr);
    return 2;
  }
  try {
    return measure({words + 1, words + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
