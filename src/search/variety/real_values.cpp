#include "variety/real_values.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/mapped.hpp"
#include "values/moments.hpp"

namespace cobeq::search {
namespace {

using Values = std::vector<int64_t>;

struct Draw {
  SlotAt at;
  Values values;
};

class Variator {
 public:
  Variator(Runner& runner, Input input, std::span<const Duty> duties, const Variation& variation)
      : runner_(runner),
        space_(runner.context().space),
        codePage_(runner.context().program.dialect().codePage),
        duties_(duties),
        goals_(mapped(duties, &Duty::goal)),
        keepsPath_(variation.keepsPath),
        runs_(variation.runs),
        random_(variation.seed) {
    const Survey& survey = runner.survey(std::move(input), goals_);
    input_ = survey.input;
    grade_ = survey.grade;
    ending_ = survey.outcome.ending;
    stepLimit_ = faultyStepLimit(survey.outcome.steps);
    pathHash_ = runner.coverage().hash();
    visits_ = runner.coverage().visits().size();
    slots_ = runner.slotsUsed();
  }

  Input run() {
    if (Input likely = withoutUnlikelyValues(space_, input_); likely != input_)
      takes(std::move(likely));
    for (const SlotAt at : space_.differences(input_)) mend(at);
    alignDates();
    std::vector<Draw> draws;
    for (const SlotAt at : slots_) {
      if (!isFree(at)) continue;
      if (std::optional<Values> values = drawn(at)) draws.push_back({at, std::move(*values)});
    }
    spread(std::move(draws));
    return std::move(input_);
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  /// Nothing has asked for a value of it. The first rows stand for a long file.
  bool isFree(SlotAt at) const {
    constexpr uint32_t rows = 8;
    const Slot& slot = *at.slot;
    return slot.kind != SlotKind::Choice && !slot.isSteady && at.row < rows &&
           !slot.name.starts_with("EIB") && !slot.meaning->breaksControl &&
           !slot.meaning->hint.isKey && input_.within(at.key(), slot.count).empty();
  }

  Input with(Input input, std::span<const Draw> draws) const {
    for (const Draw& draw : draws) space_.set(input, draw.at, draw.values);
    return input;
  }

  /// Without a look at its faults.
  bool meets(const Input& input) {
    --runs_;
    const Survey& survey = runner_.survey(input, goals_, {.stepLimit = stepLimit_});
    const auto isMet = [&](GoalId id) {
      const Reading* reading = runner_.readings().of(id);
      return reading != nullptr && reading->met;
    };
    return survey.grade <= grade_ && survey.outcome.ending == ending_ &&
           (keepsPath_ ? runner_.coverage().hash() == pathHash_
                       : 8 * runner_.coverage().visits().size() >= 7 * visits_) &&
           std::ranges::all_of(goals_, isMet);
  }

  bool takes(Input input) {
    --runs_;
    if (!meets(input) || !runner_.serves(input, duties_, stepLimit_, grade_)) return false;
    grade_ = runner_.lastSurvey().grade;
    input_ = std::move(input);
    return true;
  }

  /// Tries a few likely values in place of an unlikely one.
  void mend(SlotAt at) {
    Values values;
    space_.read(input_, at, values);
    if (flawOf(codePage_, *at.slot, values) == Flaw::None || !isOrdinary(grade_)) return;
    std::vector<Values> others;
    const Meaning& meaning = *at.slot->meaning;
    if (at.slot->kind == SlotKind::Number)
      others.push_back({std::clamp(values.front(), meaning.low, meaning.high), 1});
    for (int tries = 0; tries < 3; ++tries) {
      if (std::optional<Values> other = drawn(at)) others.push_back(std::move(*other));
    }
    for (Values& other : others) {
      const Draw draw{at, std::move(other)};
      if (runs_ > 0 && takes(with(input_, {&draw, 1}))) return;
    }
  }

  std::optional<int64_t> dateOf(SlotAt at, std::span<const int64_t> values) const {
    const Slot& slot = *at.slot;
    if (slot.kind == SlotKind::Choice || slot.meaning->role != Role::Moment) return std::nullopt;
    const std::string& calendar = slot.meaning->calendar;
    if (calendar.find('Y') == calendar.npos) return std::nullopt;
    if (slot.kind == SlotKind::Date || slot.kind == SlotKind::Clock)
      return dayNumberOfDate(values[0]) ? std::optional(values[0]) : std::nullopt;
    std::string text = slot.kind == SlotKind::Text
                           ? codePage_.decode(storage::Bytes(values.begin(), values.end()))
                           : std::to_string(values[0]);
    text.insert(0, calendar.size() - std::min(calendar.size(), text.size()), '0');
    return dateOfMoment(calendar, text);
  }

  Values valuesOfDate(SlotAt at, int64_t date) {
    const Slot& slot = *at.slot;
    Values values(space_.plainOf(at).begin(), space_.plainOf(at).end());
    const auto second = static_cast<int64_t>(28800 + below(36000));
    const std::string text = momentText(slot.meaning->calendar, date, second);
    if (slot.kind == SlotKind::Text) {
      std::ranges::transform(text, values.begin(), [&](char one) { return codePage_.of(one); });
    } else {
      values[0] = slot.kind == SlotKind::Number ? std::stoll(text) : date;
    }
    if (slot.kind == SlotKind::Clock) values[1] = second;
    return values;
  }

  /// All dates but the anchor, or only the free ones, so many days later.
  std::vector<Draw> movedDates(int64_t days, std::optional<SlotAt> anchor, bool areOnlyFree) {
    std::vector<Draw> draws;
    Values values;
    for (const SlotAt at : slots_) {
      if (days == 0 || at == anchor || (areOnlyFree && !isFree(at))) continue;
      space_.read(input_, at, values);
      const auto date = dateOf(at, values);
      if (!date) continue;
      const bool varies = areOnlyFree && at.slot->meaning->isOfBirth();
      const auto earlier = static_cast<int64_t>(varies ? below(3000) : 0);
      draws.push_back({at, valuesOfDate(at, daysAfter(*date, days - earlier))});
    }
    return draws;
  }

  /// The other dates keep their distance from the first that was asked for.
  void alignDates() {
    std::optional<SlotAt> anchor;
    // A record also has dates that cannot vary.
    constexpr int64_t mostDays = 1500;
    int64_t days =
        space_.supplies().isEmpty ? static_cast<int64_t>(below(mostDays)) - mostDays / 2 : 0;
    Values values;
    for (const SlotAt at : space_.differences(input_)) {
      space_.read(input_, at, values);
      const auto date = dateOf(at, values);
      const auto plain = dateOf(at, space_.plainOf(at));
      if (anchor || !date || !plain || at.slot->meaning->isOfBirth()) continue;
      anchor = at;
      days = dayNumberOfDate(*date).value_or(0) - dayNumberOfDate(*plain).value_or(0);
    }
    const std::vector<Draw> draws = movedDates(days, anchor, true);
    if (draws.empty() || takes(with(input_, draws))) return;
    // What a rule needs of two dates is often only the days between them.
    const std::vector<Draw> others =
        anchor ? movedDates(days, anchor, false) : movedDates(days / 16, anchor, true);
    if (!others.empty()) takes(with(input_, others));
  }

  /// Mostly near the plain value, and as often smaller as larger.
  int64_t drawnNumber(const Slot& slot, int64_t plain) {
    const Meaning& meaning = *slot.meaning;
    const auto upTo = [&](int64_t most) { return static_cast<int64_t>(random_() % (most + 1)); };
    if (meaning.role == Role::Identifier) return plain + upTo(plain / 2);
    if (meaning.role == Role::Rate) return plain * 7 / 10 + upTo(plain / 2);
    if (meaning.calendar == "DD") return 1 + upTo(27);
    if (const std::set<Decimal>& thresholds = meaning.hint.thresholds;
        !thresholds.empty() && below(2) == 0) {
      // Anywhere in one of the bands that its thresholds make.
      const auto upper = std::next(thresholds.begin(), below(thresholds.size()));
      const auto unitsOf = [&](const Decimal& one) {
        return std::clamp<Integer>(one.cutTo(slot.format.scale).units, 0, 16 * plain).toInt64();
      };
      const int64_t low = upper == thresholds.begin() ? 0 : unitsOf(*std::prev(upper));
      return low + upTo(unitsOf(*upper) - low);
    }
    if (meaning.high - meaning.low <= 12) return meaning.low + upTo(meaning.high - meaning.low);
    const int64_t scaled = below(2) == 0 ? plain / (1 + upTo(7)) : plain * (1 + upTo(2));
    return std::max<int64_t>(scaled + upTo(scaled / 2 + 1), 1);
  }

  std::optional<Values> drawn(SlotAt at) {
    const Slot& slot = *at.slot;
    const Meaning& meaning = *slot.meaning;
    Values values(space_.plainOf(at).begin(), space_.plainOf(at).end());
    const bool isLaterRow = slot.field != nullptr && !slot.field->rows.empty() &&
                            slot.field->rows.back() > 2 && slot.kind == SlotKind::Text;
    const auto& named = !slot.examples.empty() ? slot.examples : meaning.codes;
    if (!named.empty() && (meaning.role == Role::Code || !slot.examples.empty())) {
      const bool canBeOther =
          slot.kind == SlotKind::Text && (named.size() == 1 || meaning.hint.takesBlank);
      if (isLaterRow || (canBeOther && below(named.size() + 1) == 0)) return std::nullopt;
      std::ranges::copy(named[below(named.size())], values.begin());
    } else if (slot.kind == SlotKind::Number && meaning.calendar.find('Y') == std::string::npos &&
               meaning.calendar.size() <= 2 && meaning.calendar != "CC" && values[0] > 0 &&
               values[0] < largestUnits / 16) {
      const solver::Variable& variable = space_.variable(slot.first);
      const int64_t number = std::clamp(drawnNumber(slot, values[0]), meaning.low, meaning.high);
      values[0] = std::clamp<Integer>(number, variable.low, variable.high).toInt64();
    } else if (slot.kind == SlotKind::Text && meaning.role != Role::Moment && !isLaterRow &&
               meaning.role != Role::Code) {
      Slot other = slot;
      other.ordinal += 8 * below(9) + below(8);
      other.row = slot.row ? std::optional(*slot.row + at.row) : std::nullopt;
      const storage::Bytes text = plainText(runner_.context().program, space_.usage(), other);
      std::transform(text.begin(), text.begin() + slot.count, values.begin(),
                     [](char byte) { return static_cast<uint8_t>(byte); });
    } else {
      return std::nullopt;
    }
    return values;
  }

  /// Keeps as many of the draws as still meet the goals.
  void sift(std::span<const Draw> draws, Input& input, std::vector<Draw>& kept) {
    if (draws.empty() || runs_ <= 0) return;
    if (Input changed = with(input, draws); meets(changed)) {
      input = std::move(changed);
      kept.insert(kept.end(), draws.begin(), draws.end());
    } else if (draws.size() > 1) {
      sift(draws.first(draws.size() / 2), input, kept);
      sift(draws.subspan(draws.size() / 2), input, kept);
    }
  }

  void spread(std::vector<Draw> draws) {
    // Those that no test reads go first, since they seldom fail.
    for (size_t size = draws.size(); size > 1; --size)
      std::swap(draws[size - 1], draws[below(size)]);
    const auto tested = std::stable_partition(draws.begin(), draws.end(), [](const Draw& draw) {
      const Meaning& meaning = *draw.at.slot->meaning;
      return meaning.codes.empty() && meaning.hint.thresholds.empty();
    });
    Input input = input_;
    std::vector<Draw> kept;
    const int later = runs_ / 2;
    runs_ = std::max(runs_ - later, 1);
    sift({draws.begin(), tested}, input, kept);
    runs_ = std::max(runs_ + later, 1);
    sift({tested, draws.end()}, input, kept);
    // Where they hide a fault, a half of them may not.
    const std::span<const Draw> all = kept;
    if (all.empty() || takes(std::move(input)) || all.size() == 1) return;
    if (!takes(with(input_, all.first(all.size() / 2))))
      takes(with(input_, all.subspan(all.size() / 2)));
  }

  Runner& runner_;
  const Space& space_;
  const storage::CodePage& codePage_;
  std::span<const Duty> duties_;
  std::vector<GoalId> goals_;
  bool keepsPath_;
  int runs_;
  std::mt19937_64 random_;
  Input input_;
  Grade grade_ = Grade::Clean;
  machine::Ending ending_ = machine::Ending::Finished;
  uint64_t stepLimit_ = 0;
  uint64_t pathHash_ = 0;
  size_t visits_ = 0;
  std::vector<SlotAt> slots_;
};

}  // namespace

Input withRealValues(Runner& runner, Input input, std::span<const Duty> duties,
                     const Variation& variation) {
  if (variation.runs == 0) return input;
  return Variator(runner, std::move(input), duties, variation).run();
}

}  // namespace cobeq::search
