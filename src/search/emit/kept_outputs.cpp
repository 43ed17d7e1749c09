#include "emit/kept_outputs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "execute/kept_state.hpp"
#include "execute/other_dialect.hpp"

namespace cobeq::search {
namespace {

struct Sighting {
  std::vector<const analysis::Field*> kept;
  std::vector<analysis::RuleId> fires;
  bool isShown = false;  ///< The choice itself has those values.
};

/// Unlike its neighbours' and unlike a blank.
formats::Value markOf(const program::Program& program, const analysis::Field& field,
                      size_t ordinal) {
  const storage::Format& format = program.formats[field.format];
  if (format.category == storage::Category::Float)
    return formats::text(std::to_string(1 + ordinal));
  if (format.category == storage::Category::Numeric ||
      format.category == storage::Category::NumericEdited) {
    const Integer& limit =
        Integer::powerOfTen(std::min(format.digits, std::max(format.scale, 0) + 3));
    const Integer units = Integer(77777 + 1111 * static_cast<int64_t>(ordinal)) % (limit - 1) + 1;
    storage::Bytes bytes(field.size, '\0');
    if (format.isNumeric()) {
      storage::encodeNumber(format, program.dialect(), units, bytes);
    } else {
      storage::editNumber(format, program.dialect(), {units, format.scale}, false, bytes);
    }
    return analysis::decode(program, field, bytes);
  }
  const uint32_t room = field.size / (format.category == storage::Category::National ? 2 : 1);
  // It fills the field, since a path may write only a part.
  std::string mark(1, static_cast<char>('A' + ordinal % 26));
  while (mark.size() < room) mark += "KEPT";
  return formats::text(mark.substr(0, room));
}

/// A choice's `given`, with and without a value in each output that can be kept.
struct Givens {
  formats::Object marked;
  formats::Object blank;
  bool isMarkedAlready = true;
};

Givens givensOf(Runner& runner, const Choice& choice,
                const std::vector<const analysis::Field*>& fields) {
  const Runner::Pin pin(runner, choice.fixed.get());
  Givens givens{runner.givenOf(choice.input)};
  std::unordered_map<std::string_view, size_t> places;
  for (size_t at = 0; at < fields.size(); ++at) places.emplace(fields[at]->key, at);
  const auto mark = [&](size_t at) { return markOf(runner.context().program, *fields[at], at); };
  std::vector<bool> isGiven(fields.size());
  for (auto& [key, value] : givens.marked) {
    const auto found = places.find(key);
    if (found == places.end()) {
      givens.blank.emplace_back(key, value);
      continue;
    }
    isGiven[found->second] = true;
    const formats::Value own = std::exchange(value, mark(found->second));
    givens.isMarkedAlready = givens.isMarkedAlready && own == value;
  }
  // A `given` with earlier calls is as it was written, and may leave fields out.
  for (size_t at = 0; at < fields.size(); ++at) {
    if (isGiven[at]) continue;
    givens.marked.emplace_back(fields[at]->key, mark(at));
    givens.isMarkedAlready = false;
  }
  return givens;
}

Sighting sight(Runner& runner, const Choice& choice,
               const std::vector<const analysis::Field*>& fields) {
  const Context& context = runner.context();
  const Givens givens = givensOf(runner, choice, fields);
  Sighting sighting{.isShown = givens.isMarkedAlready};
  std::vector<program::InstructionId> path;
  const formats::Object plain = finishedAnswerOf(runner.machine(), givens.blank);
  const formats::Object marked = finishedAnswerOf(runner.machine(), givens.marked, &path);
  std::unordered_map<std::string_view, const formats::Value*> before;
  for (const auto& [key, value] : plain) before.emplace(key, &value);
  std::unordered_set<std::string_view> changed;
  for (const auto& [key, value] : marked) {
    if (const auto found = before.find(key); found != before.end() && !(*found->second == value))
      changed.insert(key);
  }
  std::ranges::copy_if(fields, std::back_inserter(sighting.kept),
                       [&](const analysis::Field* field) { return changed.contains(field->key); });
  sighting.fires = firesOf(context.decision, path);
  return sighting;
}

/// The rules under which each output is shown kept so far. A rewrite can wipe it under any one.
class Shown {
 public:
  /// Outputs that no fixture shows yet, and then their pairs with rules.
  std::pair<size_t, size_t> gainOf(const Sighting& sighting) const {
    std::pair<size_t, size_t> gain;
    for (const analysis::Field* field : sighting.kept) {
      const auto found = rules_.find(field);
      gain.first += found == rules_.end() ? 1 : 0;
      gain.second += found == rules_.end()
                         ? sighting.fires.size()
                         : std::ranges::count_if(sighting.fires, [&](analysis::RuleId rule) {
                             return !found->second.contains(rule);
                           });
    }
    return gain;
  }
  void add(const Sighting& sighting) {
    ++fixtures;
    for (const analysis::Field* field : sighting.kept)
      rules_[field].insert(sighting.fires.begin(), sighting.fires.end());
  }
  size_t fixtures = 0;

 private:
  std::map<const analysis::Field*, std::set<analysis::RuleId>> rules_;
};

}  // namespace

void addKeptOutputs(const Context& context, Crew& crew, std::vector<Choice>& choices) {
  std::vector<const analysis::Field*> fields;
  for (const analysis::Field& field : context.decision.interface.inputs) {
    if (field.isKept) fields.push_back(&field);
  }
  if (fields.empty()) return;
  std::vector<Sighting> sightings(choices.size());
  crew.forEach(choices.size(), [&](size_t at, Runner& runner) {
    if (choices[at].grade <= Grade::Worst) sightings[at] = sight(runner, choices[at], fields);
  });
  Shown shown;
  for (const Sighting& sighting : sightings) {
    if (sighting.isShown) shown.add(sighting);
  }
  // Each output is shown once at least. Further rules get a share of the suite.
  const size_t most = std::max<size_t>(12, context.decision.rules.size() / 10);
  for (const Grade worst : {Grade::Clean, Grade::Unconfirmable, Grade::Worst}) {
    while (true) {
      size_t best = 0;
      std::pair<size_t, size_t> gain;
      for (size_t at = 0; at < sightings.size(); ++at) {
        if (choices[at].grade > worst) continue;
        if (const auto its = shown.gainOf(sightings[at]); its > gain)
          std::tie(best, gain) = std::pair(at, its);
      }
      if (gain.first == 0 && (gain.second == 0 || worst == Grade::Worst || shown.fixtures >= most))
        break;
      shown.add(sightings[best]);
      Choice copy{.input = choices[best].input,
                  .grade = choices[best].grade,
                  .fixed = fixedOf(crew.first().machine(),
                                   givensOf(crew.first(), choices[best], fields).marked)};
      for (const analysis::Field* field : sightings[best].kept)
        copy.keptOutputs.push_back(field->key);
      choices.push_back(std::move(copy));
    }
  }
}

}  // namespace cobeq::search
