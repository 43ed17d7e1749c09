#include "emit/kept_outputs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "execute/kept_state.hpp"
#include "execute/other_dialect.hpp"

namespace cobeq::search {
namespace {

struct Sighting {
  formats::Object given;  ///< With a value in each output that can be kept.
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

Sighting sight(Runner& runner, const Choice& choice,
               const std::vector<const analysis::Field*>& fields) {
  const Context& context = runner.context();
  Sighting sighting;
  {
    const Runner::Pin pin(runner, choice.fixed.get());
    sighting.given = runner.givenOf(choice.input);
  }
  const formats::Object own = sighting.given;
  formats::Object blank = own;
  for (size_t at = 0; at < fields.size(); ++at) {
    const auto isIt = [&](const auto& member) { return member.first == fields[at]->key; };
    std::erase_if(blank, isIt);
    // A `given` with earlier calls is as it was written, and may leave fields out.
    if (std::ranges::none_of(sighting.given, isIt))
      sighting.given.emplace_back(fields[at]->key, formats::Value());
    std::ranges::find_if(sighting.given, isIt)->second = markOf(context.program, *fields[at], at);
  }
  std::vector<program::InstructionId> path;
  const formats::Object plain = finishedAnswerOf(runner.machine(), blank);
  const formats::Object marked = finishedAnswerOf(runner.machine(), sighting.given, &path);
  for (const analysis::Field* field : fields) {
    const formats::Value* before = formats::find(plain, field->key);
    const formats::Value* after = formats::find(marked, field->key);
    if (before != nullptr && after != nullptr && !(*before == *after))
      sighting.kept.push_back(field);
  }
  sighting.fires = firesOf(context.decision, path);
  sighting.isShown = own == sighting.given;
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
    if (choices[at].grade <= Grade::Unconfirmable)
      sightings[at] = sight(runner, choices[at], fields);
  });
  Shown shown;
  for (const Sighting& sighting : sightings) {
    if (sighting.isShown) shown.add(sighting);
  }
  // Each output is shown once at least. Further rules get a share of the suite.
  const size_t most = std::max<size_t>(12, context.decision.rules.size() / 10);
  for (const Grade worst : {Grade::Clean, Grade::Unconfirmable}) {
    while (true) {
      size_t best = 0;
      std::pair<size_t, size_t> gain;
      for (size_t at = 0; at < sightings.size(); ++at) {
        if (choices[at].grade > worst) continue;
        if (const auto its = shown.gainOf(sightings[at]); its > gain)
          std::tie(best, gain) = std::pair(at, its);
      }
      if (gain.first == 0 && (gain.second == 0 || shown.fixtures >= most)) break;
      shown.add(sightings[best]);
      Choice copy{.input = choices[best].input,
                  .grade = choices[best].grade,
                  .fixed = fixedOf(crew.first().machine(), sightings[best].given)};
      for (const analysis::Field* field : sightings[best].kept)
        copy.keptOutputs.push_back(field->key);
      choices.push_back(std::move(copy));
    }
  }
}

}  // namespace cobeq::search
