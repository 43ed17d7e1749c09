#include "cobeq/solver/refuter.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <random>
#include <set>

#include "cobeq/base/mixed.hpp"
#include "formulas/abstraction.hpp"

namespace cobeq::solver {
namespace {

/// How many choices, products and functions lie between the truths that are looked into and each
/// formula that they rest on, not counting those that only one side of a doubt's pairs has.
class Distances {
 public:
  Distances(const Formulas& formulas, const Doubt& doubt) : formulas_(formulas) {
    for (const auto& [left, right] : doubt.pairs) {
      paint(left, 1);
      paint(right, 2);
    }
  }

  void lookInto(FormulaId truth) {
    std::deque<std::pair<FormulaId, uint32_t>> queue{{truth, 0}};
    while (!queue.empty()) {
      const auto [id, before] = queue.front();
      queue.pop_front();
      Entry& entry = entries_[id.index];
      const uint32_t distance = before + (entry.sides == 1 || entry.sides == 2 ? 0 : weightOf(id));
      if (distance >= entry.distance) continue;
      entry.distance = distance;
      for (const FormulaId operand : formulas_[id].operands) {
        distance == before ? queue.emplace_front(operand, distance)
                           : queue.emplace_back(operand, distance);
      }
    }
  }

  /// The variables and comparisons of the truths that are looked into, in order.
  std::vector<FormulaId> levers() const {
    std::vector<FormulaId> all;
    for (const auto& [index, entry] : entries_) {
      const Formula& formula = formulas_[FormulaId(index)];
      const bool compares = formula.form == Form::Equal || formula.form == Form::Below;
      if (entry.distance != far &&
          (compares ? formulas_[formula.operands[0]] : formula).form == Form::Variable)
        all.emplace_back(index);
    }
    std::ranges::sort(all);
    return all;
  }

  /// The greatest number for a formula of a truth that is not looked into.
  uint32_t of(FormulaId id) const {
    const auto found = entries_.find(id.index);
    return found != entries_.end() ? found->second.distance : far;
  }
  /// Sums and comparisons cost Z3 little, so they are always open.
  bool isOpen(FormulaId id, uint32_t depth) const { return weightOf(id) == 0 || of(id) <= depth; }
  size_t size() const { return entries_.size(); }

  static constexpr uint32_t far = UINT32_MAX;

 private:
  struct Entry {
    uint32_t distance = far;
    uint8_t sides = 0;
  };

  uint32_t weightOf(FormulaId id) const {
    const Formula& formula = formulas_[id];
    if (formula.form == Form::Apply || formula.form == Form::Product) return 2;
    return formula.form >= Form::Floor && formula.form <= Form::Digit ? 1 : 0;
  }

  void paint(FormulaId root, uint8_t side) {
    for (std::vector stack{root}; !stack.empty();) {
      const FormulaId id = stack.back();
      stack.pop_back();
      uint8_t& sides = entries_[id.index].sides;
      if ((std::exchange(sides, sides | side) & side) != 0) continue;
      stack.insert(stack.end(), formulas_[id].operands.begin(), formulas_[id].operands.end());
    }
  }

  const Formulas& formulas_;
  std::unordered_map<uint32_t, Entry> entries_;
};

bool holdAll(Sample& sample, std::span<const FormulaId> truths) {
  return std::ranges::all_of(truths, [&](FormulaId truth) { return sample.holds(truth); });
}

}  // namespace

/// One context of Z3's for all doubts, since making a context takes milliseconds.
struct Refuter::Engine {
  z3::context z3;
  uint64_t work = 0;
};

/// One doubt. Z3 starts from a sample, and looks only into the truths that this or one of its own
/// answers has broken. The others keep the sample's values, and are there only in outline.
class Refuter::Inquiry {
 public:
  Inquiry(const Formulas& formulas, Engine& engine, const Doubt& doubt, Sample& base,
          int64_t allowed)
      : left(allowed),
        formulas_(formulas),
        engine_(engine),
        doubt_(doubt),
        base_(base),
        context_(formulas, Formulas::depthLimit),
        distances_(formulas, doubt),
        truths_(doubt.truths) {}

  int64_t left;
  std::unique_ptr<Sample> found;

  bool usesPremises() const { return truths_.size() > doubt_.truths.size(); }

  Verdict run() {
    constexpr std::array<uint32_t, 5> depths{0, 1, 3, 8, Distances::far - 1};
    for (const FormulaId truth : truths_) {
      if (context_.decides(truth) == false) return Verdict::Unsat;
      context_.assume(truth);
    }
    lookIntoBroken(base_);
    if (guess()) return Verdict::Sat;
    for (size_t at = 0; at < depths.size() && left > 0;) {
      const size_t known = lookedInto_.size();
      bool isWhole = true;
      const Verdict verdict = ask(depths.at(at), isWhole);
      if (verdict != Verdict::Unknown) return verdict;
      if (lookedInto_.size() == known) at = isWhole ? depths.size() : at + 1;
    }
    return Verdict::Unknown;
  }

 private:
  /// Returns whether there is such a truth or premise.
  bool lookIntoBroken(Sample& sample) {
    bool isBroken = false;
    for (const std::span<const FormulaId> all : {std::span(doubt_.truths), doubt_.premises}) {
      for (const FormulaId truth : all) {
        if (sample.holds(truth)) continue;
        isBroken = true;
        if (!lookedInto_.insert(truth).second) continue;
        const size_t before = distances_.size();
        distances_.lookInto(truth);
        left -= static_cast<int64_t>(distances_.size() - before);
        if (std::ranges::count(truths_, truth) == 0) truths_.push_back(truth);
      }
    }
    return isBroken;
  }

  /// Climbs from the sample by random steps, which often takes less than one question to Z3.
  bool guess() {
    constexpr int steps = 48;
    const std::vector<FormulaId> levers = distances_.levers();
    const auto brokenIn = [&](Sample& it) {
      return std::ranges::count_if(truths_, [&](FormulaId truth) { return !it.holds(truth); });
    };
    std::unique_ptr<Sample> best = base_.variant();
    std::minstd_rand random(truths_.empty() ? 1 : truths_.back().index + 1);
    ptrdiff_t fewest = brokenIn(base_);
    for (int step = 0; step < steps && !levers.empty() && left > 0; ++step) {
      found = best->variant();
      for (size_t moves = 1 + random() % 3; moves > 0; --moves) {
        const FormulaId lever = levers[random() % levers.size()];
        const std::vector<FormulaId>& compared = formulas_[lever].operands;
        const FormulaId variable = compared.empty() ? lever : compared[0];
        const Range& range = context_.rangeOf(variable);
        const Integer value = compared.empty()
                                  ? madeUp(range, mixed(random(), 0))
                                  : formulas_.valueOf(compared[1]) - (random() % 3 == 0 ? 1 : 0);
        found->set(variable, std::clamp(value, range.low, range.high));
      }
      left -= static_cast<int64_t>(distances_.size() / 8);
      const ptrdiff_t broken = brokenIn(*found);
      if (broken == 0 && holdAll(*found, doubt_.premises)) return true;
      if (broken > fewest) continue;
      fewest = broken;
      best = std::move(found);
    }
    return false;
  }

  /// `isWhole` says that going deeper would open nothing.
  Verdict ask(uint32_t depth, bool& isWhole) {
    constexpr int64_t costOfAsking = 500;
    constexpr int roundsOfWhole = 60;
    constexpr int roundsOfPart = 3;
    Abstraction problem(engine_.z3, formulas_, context_, [&](FormulaId id) {
      const bool isOpen = distances_.isOpen(id, depth);
      isWhole = isWhole && (isOpen || distances_.of(id) == Distances::far);
      return isOpen;
    });
    for (const FormulaId truth : truths_) problem.require(truth);
    for (int round = 0; round < (isWhole ? roundsOfWhole : roundsOfPart) && left > 0; ++round) {
      const z3::check_result result =
          problem.check(static_cast<uint32_t>(isWhole ? left : left / 2 + 1));
      const uint64_t before = std::exchange(engine_.work, problem.work());
      left -= static_cast<int64_t>(engine_.work - before) + costOfAsking;
      if (result != z3::sat) return result == z3::unsat ? Verdict::Unsat : Verdict::Unknown;
      found = base_.variant();
      problem.copyChoices(*found,
                          [&](FormulaId id) { return distances_.of(id) != Distances::far; });
      const size_t known = lookedInto_.size();
      if (!lookIntoBroken(*found)) return Verdict::Sat;
      if (lookedInto_.size() > known || !problem.refine()) break;
    }
    return Verdict::Unknown;
  }

  const Formulas& formulas_;
  Engine& engine_;
  const Doubt& doubt_;
  Sample& base_;
  Context context_;
  Distances distances_;
  std::vector<FormulaId> truths_;
  std::set<FormulaId> lookedInto_;
};

Refuter::Refuter(const Formulas& formulas, uint64_t resourceLimit)
    : formulas_(formulas), left_(static_cast<int64_t>(resourceLimit)) {}
Refuter::~Refuter() = default;

Sample& Refuter::addSample() {
  return *samples_.emplace_back(std::make_unique<Sample>(formulas_, samples_.size()));
}

Finding Refuter::check(const Doubt& doubt) {
  constexpr size_t mostSamples = 256;
  if (std::ranges::count(doubt.truths, Formulas::never) > 0) return {Verdict::Unsat};
  if (samples_.empty()) addSample();
  // Z3 chooses only what it is asked about, and the sample that gets furthest has the rest.
  Sample* base = nullptr;
  ptrdiff_t furthest = -1;
  for (const std::unique_ptr<Sample>& sample : samples_) {
    const auto failed =
        std::ranges::find_if(doubt.truths, [&](FormulaId it) { return !sample->holds(it); });
    if (failed == doubt.truths.end() && holdAll(*sample, doubt.premises))
      return {Verdict::Sat, sample.get()};
    if (failed - doubt.truths.begin() < furthest) continue;
    furthest = failed - doubt.truths.begin();
    base = sample.get();
  }
  const int64_t allowed = std::min<int64_t>(left_, doubt.resourceLimit);
  if (allowed <= 0) return {};
  if (engine_ == nullptr) engine_ = std::make_unique<Engine>();
  Inquiry inquiry(formulas_, *engine_, doubt, *base, allowed);
  Verdict verdict = Verdict::Unknown;
  try {
    verdict = inquiry.run();
  } catch (const z3::exception&) {
    inquiry.left = 0;  // Z3 reports some exhausted limits by throwing.
  }
  left_ -= allowed - inquiry.left;
  if (verdict != Verdict::Sat) return {verdict, nullptr, inquiry.usesPremises()};
  std::unique_ptr<Sample>& kept = samples_.size() < mostSamples ? samples_.emplace_back() : spare_;
  kept = std::move(inquiry.found);
  return {verdict, kept.get()};
}

}  // namespace cobeq::solver
