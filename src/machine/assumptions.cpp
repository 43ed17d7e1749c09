#include "assumptions.hpp"

#include <algorithm>
#include <utility>

#include "cobeq/base/mapped.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::PlaceId;

bool overlap(Extent a, Extent b) {
  return a.address < b.address + b.size && b.address < a.address + a.size;
}

/// In the first row of each table, and as laid out. Empty if it has no storage.
Extent laidOut(const Run& run, PlaceId id) {
  const program::Place& place = run.program.places[id];
  const Binding& binding = run.bindings[place.region];
  return binding.end == 0 ? Extent() : Extent{binding.address + place.offset, place.size};
}

bool hasValueAtStart(const analysis::Decision& decision, const program::Place& place) {
  const auto holdsIt = [&](const analysis::Field& field) {
    return field.region == place.region && field.offset < place.offset + place.size &&
           place.offset < field.offset + field.size;
  };
  return std::ranges::any_of(decision.interface.inputs, holdsIt) ||
         std::ranges::count(decision.interface.constants, place.item) > 0;
}

bool hasPart(const analysis::Layout& layout, const program::Place& place) {
  return std::ranges::any_of(
      layout.parts, [&](const analysis::Part& part) { return part.field.item == place.item; });
}

bool isOfOneLayout(const analysis::Decision& decision, const program::Place& place) {
  return std::ranges::any_of(decision.ports->files, [&](const analysis::FilePort& file) {
    if (!file.input) return false;
    const std::vector<analysis::Layout>& all = decision.ports->shapes[file.input].layouts;
    const auto count =
        std::ranges::count_if(all, [&](const auto& one) { return hasPart(one, place); });
    return count > 0 && std::cmp_less(count, all.size());
  });
}

/// Where a MOVE copies what has arrived to, as READ INTO does.
std::vector<PlaceId> copiesOf(const Run& run, const program::Move& move,
                              const std::vector<Extent>& arrived) {
  const PlaceId from = run.program.exprs[move.from].place;
  if (!from) return {};
  const auto holdsIt = [&](Extent one) { return overlap(one, laidOut(run, from)); };
  return std::ranges::any_of(arrived, holdsIt) ? move.to : std::vector<PlaceId>();
}

/// Keeps the terms of the tests that a condition made.
struct Way : Observer {
  bool tested(const Tested& test) override {
    tests.push_back(test.truth);
    return test.truth.isTrue();
  }
  std::vector<Tracked> tests;
};

/// An assumption says nothing of bytes that are unset.
bool breaks(Run& run, uint32_t index) {
  const program::Assumption& assumption = run.program.assumptions[index];
  Way way;
  run.told = {};
  const RunOptions options =
      std::exchange(run.options, {.observer = run.options.observer != nullptr ? &way : nullptr});
  const Outcome outcome = std::exchange(run.outcome, {.at = assumption.start});
  try {
    for (program::InstructionId& at = run.outcome.at;;) {
      const program::Operation& operation = run.program.instructions[at].operation;
      if (std::holds_alternative<program::Stop>(operation)) break;
      if (const auto* branch = std::get_if<program::Branch>(&operation)) {
        at = decideBranch(run, branch->predicate) ? branch->whenTrue : branch->whenFalse;
      } else {
        const auto* jump = std::get_if<program::Jump>(&operation);
        at = jump != nullptr ? jump->target : program::InstructionId(at.index + 1);
      }
    }
  } catch (const Halt&) {
    run.outcome.at = assumption.holds;
  }
  const bool isBroken =
      run.outcome.at != assumption.holds &&
      std::ranges::count(run.outcome.notes, Hazard::UnsetStorage, &Note::hazard) == 0;
  run.options = options;
  run.outcome = outcome;
  for (const Tracked& truth : way.tests) run.decide(Assumption::Safe, truth);
  if (isBroken) run.note(Hazard::BrokenAssumption);
  return isBroken;
}

}  // namespace

Arriving::Arriving(const analysis::Decision& decision) : program_(*decision.program) {
  for (const program::Assumption& assumption : program_.assumptions) {
    std::vector<Reading>& readings = readings_.emplace_back();
    for (program::InstructionId id = assumption.start; id != assumption.holds; ++id.index) {
      for (const PlaceId place : accessesOf(program_, id).reads) {
        readings.push_back({place, !hasValueAtStart(decision, program_.places[place]),
                            isOfOneLayout(decision, program_.places[place])});
      }
    }
  }
}

const program::Assumption* Arriving::waitsFor(program::InstructionId start) const {
  for (size_t at = 0; at < readings_.size(); ++at) {
    const program::Assumption& assumption = program_.assumptions[at];
    if (assumption.start == start && std::ranges::any_of(readings_[at], &Reading::isLate)) {
      return &assumption;
    }
  }
  return nullptr;
}

void Arriving::follow(Run& run, bool delivered) {
  std::vector<PlaceId> filled;
  const program::Operation& operation = run.program.instructions[run.outcome.at].operation;
  if (delivered) {
    program::Accesses accesses = accessesOf(run.program, run.outcome.at);
    filled = std::move(accesses.writes);
    filled.insert(filled.end(), accesses.mayWrite.begin(), accesses.mayWrite.end());
  } else if (const auto* move = std::get_if<program::Move>(&operation)) {
    filled = copiesOf(run, *move, arrived_);
  }
  const auto fresh = mapped(filled, [&](PlaceId place) { return laidOut(run, place); });
  if (!fresh.empty()) check(run, fresh, nullptr);
}

void Arriving::tryRecord(Run& run, const analysis::Layout& layout, ByteView bytes) {
  std::vector<Extent> fresh;
  for (const analysis::Part& part : layout.parts) {
    const analysis::Field& field = part.field;
    if (!field.item || field.offset + field.size > bytes.size()) continue;
    const program::Item& item = program_.items[field.item];
    const Binding& home = run.bindings[item.region];
    const Extent extent{home.address + item.offset, field.size};
    if (field.size != item.size || extent.address + extent.size > home.end ||
        std::ranges::any_of(field.rows, [](uint32_t row) { return row != 1; })) {
      continue;
    }
    std::ranges::copy(bytes.substr(field.offset, field.size), run.memory.overwrite(extent).begin());
    fresh.push_back(extent);
  }
  reset();
  check(run, fresh, &layout);
}

void Arriving::check(Run& run, const std::vector<Extent>& fresh, const analysis::Layout* layout) {
  for (const Extent extent : fresh) {
    const auto isSame = [&](Extent one) {
      return one.address == extent.address && one.size == extent.size;
    };
    if (std::ranges::none_of(arrived_, isSame)) arrived_.push_back(extent);
  }
  const auto isIn = [&](const std::vector<Extent>& all, const Reading& reading) {
    const Extent extent = laidOut(run, reading.place);
    return std::ranges::any_of(all, [&](Extent one) { return overlap(one, extent); });
  };
  for (uint32_t at = 0; at < readings_.size(); ++at) {
    const auto isNew = [&](const Reading& one) { return isIn(fresh, one); };
    const auto isThere = [&](const Reading& one) { return !one.isLate || isIn(arrived_, one); };
    if (std::ranges::any_of(readings_[at], isNew) && std::ranges::all_of(readings_[at], isThere)) {
      // While a record is read, it is not known which of its layouts it has.
      const auto isOfOther = [&](const Reading& one) {
        return one.isOfOneLayout &&
               (layout == nullptr || !hasPart(*layout, program_.places[one.place]));
      };
      const bool isDecided = std::ranges::none_of(readings_[at], isOfOther);
      if ((isDecided || layout == nullptr) && breaks(run, at) && isDecided &&
          !run.outcome.brokenAssumption) {
        run.outcome.brokenAssumption = at;
      }
    }
  }
}

}  // namespace cobeq::machine
