#include "causes/readable.hpp"

#include <algorithm>

#include "causes/mapper.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

/// `SCORE < 720` says nothing after `SCORE < 580`. The rarest come first.
void dropImplied(Experiments& experiments, Conjunction& atoms) {
  const auto subjectOf = [&](const Atom& atom) {
    const std::string& text = experiments.quantities()[atom.quantity].text;
    return atom.kind == Atom::Kind::Lacks ? "" : text.substr(0, text.find(' '));
  };
  for (auto atom = atoms.begin(); atom != atoms.end();) {
    const bool isImplied = std::any_of(atoms.begin(), atom, [&](const Atom& rarer) {
      return subjectOf(rarer) == subjectOf(*atom) &&
             std::ranges::all_of(experiments.all(), [&](const Observation& one) {
               return !rarer.holds(one.facts) || atom->holds(one.facts);
             });
    });
    atom = isImplied ? atoms.erase(atom) : atom + 1;
  }
}

/// A range of a result says little by itself, so the inputs that matter get theirs too.
void addRangesOfInputs(Experiments& experiments, const Suspect& suspect, Conjunction& atoms) {
  const Quantities& quantities = experiments.quantities();
  if (std::ranges::none_of(
          atoms, [&](const Atom& atom) { return quantities[atom.quantity].remoteness == 2; }))
    return;
  for (const Fact& fact : suspect.witness->facts) {
    const Quantity& quantity = quantities[fact.quantity];
    const auto isIt = [&](const Cure& cure) { return quantity.cell->isSamePlace(cure.cell); };
    if (!quantity.isWholeCell || quantity.kind > Quantity::Kind::Date || quantity.isOfAnyRow ||
        std::ranges::none_of(suspect.cures, isIt) ||
        std::ranges::count(atoms, fact.quantity, &Atom::quantity) > 0)
      continue;
    Atom range{fact.quantity, Atom::Kind::Within, fact.value, fact.value};
    for (const Observation& one : experiments.all()) {
      if (!overlap(one.symptoms, suspect.symptoms) || !suspect.holds(experiments, one)) continue;
      for (const Fact& its : valuesOf(one.facts, fact.quantity)) {
        range.low = std::min(range.low, its.value);
        range.high = std::max(range.high, its.value);
      }
    }
    if (shareOfPasses(experiments, range) < 0.2) atoms.push_back(range);
  }
  // A limit that most of its values are within only says that the COBOL gets there.
  const bool hasRange = std::ranges::any_of(atoms, [&](const Atom& atom) {
    return quantities[atom.quantity].isWholeCell && atom.kind == Atom::Kind::Within;
  });
  std::erase_if(atoms, [&](const Atom& atom) {
    Rate rate;
    for (const Observation& one : experiments.all()) {
      rate.tried += valuesOf(one.facts, atom.quantity).empty() ? 0 : 1;
      rate.differed += atom.holds(one.facts) ? 1 : 0;
    }
    return hasRange && quantities[atom.quantity].remoteness == 2 && rate.share() > 0.75 &&
           shareOfPasses(experiments, {atom.quantity}) < 0.2;
  });
}

/// A test is only made after certain others, which a reader without the COBOL must be told.
void addContext(Experiments& experiments, std::span<const Gauge> gauges, Conjunction& atoms) {
  const program::Program& program = experiments.runner().program();
  constexpr ptrdiff_t reach = 4;
  for (const Atom& atom : Conjunction(atoms)) {
    const Gauge* own = atom.kind == Atom::Kind::Has ? gaugeOf(experiments, gauges, atom) : nullptr;
    for (ptrdiff_t back = 1; own != nullptr && back <= std::min(reach, own - gauges.data());
         ++back) {
      const Gauge& earlier = *(own - back);
      const Atom before{experiments.quantities().of(earlier)};
      if (earlier.kind == Gauge::Kind::Store || !before.quantity ||
          std::ranges::count(atoms, before) > 0)
        continue;
      const bool isImplied = std::ranges::all_of(experiments.all(), [&](const Observation& one) {
        return !atom.holds(one.facts) || before.holds(one.facts);
      });
      const bool isOfSameStatement =
          program.instructions[earlier.at].statement == program.instructions[own->at].statement;
      if (isImplied && shareOfPasses(experiments, before) < (isOfSameStatement ? 0.8 : 0.5))
        atoms.push_back(before);
    }
  }
}

/// None unless the name is of one group, which a few inputs fill.
std::vector<std::string> inputsOfGroup(const analysis::Decision& decision,
                                       const std::string& name) {
  constexpr size_t mostInputs = 8;
  const program::Program& program = *decision.program;
  const auto named = program.itemsByName.find(name);
  if (named == program.itemsByName.end() || named->second.size() != 1) return {};
  const program::Item& group = program.items[named->second.front()];
  std::vector<std::string> keys;
  uint32_t size = 0;
  for (const analysis::Field& field : decision.interface.inputs) {
    if (field.region != group.region || field.offset < group.offset ||
        field.offset + field.size > group.offset + group.size || !field.rows.empty())
      continue;
    keys.push_back(field.key);
    size += field.size;
  }
  if (size != group.size || keys.size() < 2 || keys.size() > mostInputs) keys.clear();
  return keys;
}

}  // namespace

double shareOfPasses(const Experiments& experiments, const Atom& atom) {
  Rate rate;
  for (const Observation& one : experiments.all()) {
    if (one.judged == nullptr || !one.run.isDeep || !one.hasPassed()) continue;
    ++rate.tried;
    rate.differed += atom.holds(one.facts) ? 1 : 0;
  }
  return rate.tried == 0 ? 0 : rate.share();
}

const Gauge* gaugeOf(Experiments& experiments, std::span<const Gauge> gauges, const Atom& atom) {
  const auto own = std::ranges::find_if(gauges, [&](const Gauge& gauge) {
    return experiments.quantities().of(gauge) == atom.quantity;
  });
  return own == gauges.end() ? nullptr : &*own;
}

Conjunction readable(Experiments& experiments, const Suspect& suspect,
                     std::span<const Gauge> gauges, Conjunction atoms) {
  addContext(experiments, gauges, atoms);
  addRangesOfInputs(experiments, suspect, atoms);
  const auto shareOf = [&](const Atom& atom) { return shareOfPasses(experiments, atom); };
  // What nearly all valid inputs meet only says that this one is valid.
  const auto isTrivial = [&](const Atom& atom) { return shareOf(atom) > 0.98; };
  if (!std::ranges::all_of(atoms, isTrivial)) std::erase_if(atoms, isTrivial);
  std::ranges::stable_sort(atoms, {}, shareOf);
  dropImplied(experiments, atoms);
  return atoms;
}

void spellOutGroups(const analysis::Decision& decision, std::vector<std::string>& conditions) {
  std::set<std::string> seen;
  for (std::string& condition : conditions) {
    std::vector<std::string> notes;
    for (const std::string& word : splitWords(condition, " ()")) {
      const std::vector<std::string> keys = inputsOfGroup(decision, word);
      if (!keys.empty() && seen.insert(word).second)
        notes.push_back(word + " is " + join(keys, ", ") + " in a row");
    }
    if (!notes.empty()) condition += ", where " + join(notes, ", and ");
  }
}

}  // namespace cobeq::search
