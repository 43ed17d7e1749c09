#include "cobeq/solver/refuter.hpp"

#include <algorithm>
#include <chrono>
#include <deque>

#include "formulas/abstraction.hpp"

namespace cobeq::solver {
namespace {

/// How many choices, products and functions lie between a doubt and each formula that it rests on,
/// not counting those that only one side of its pairs has.
class Distances {
 public:
  Distances(const Formulas& formulas, const Doubt& doubt) : formulas_(formulas) {
    for (const auto& [left, right] : doubt.pairs) {
      paint(left, 1);
      paint(right, 2);
    }
    for (const FormulaId truth : doubt.truths) add(truth);
  }

  void add(FormulaId truth) {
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

  uint32_t of(FormulaId id) const { return entries_.at(id.index).distance; }
  size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    uint32_t distance = UINT32_MAX;
    uint8_t sides = 0;
  };

  uint32_t weightOf(FormulaId id) const {
    const Form form = formulas_[id].form;
    if (form == Form::Apply || form == Form::Product) return 2;
    return form >= Form::Quotient && form <= Form::Digit ? 1 : 0;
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

/// One doubt at a time, in one context of Z3's, since making a context takes milliseconds.
class Refuter::Engine {
 public:
  explicit Engine(const Formulas& formulas) : formulas_(formulas) {}

  std::unique_ptr<Sample> found;
  bool usesPremises = false;

  /// Takes what it spends from `left`.
  Verdict check(const Doubt& doubt, const Sample& base, int64_t& left) {
    constexpr std::array<uint32_t, 4> depths{0, 2, 6, UINT32_MAX - 1};
    Context context(formulas_, Formulas::depthLimit);
    std::vector<FormulaId> truths = doubt.truths;
    for (const FormulaId truth : truths) {
      if (context.decides(truth) == false) return Verdict::Unsat;
      context.assume(truth);
    }
    Distances distances(formulas_, doubt);
    left -= static_cast<int64_t>(distances.size());
    for (const uint32_t depth : depths) {
      Abstraction problem(z3_, formulas_, context,
                          [&](FormulaId id) { return distances.of(id) <= depth; });
      for (const FormulaId truth : truths) problem.require(truth);
      const int rounds = problem.hasClosedFormulas() ? 3 : 60;
      for (int round = 0; round < rounds && left > 0; ++round) {
        const z3::check_result result = ask(problem, left, problem.hasClosedFormulas());
        if (getenv("DBG2"))
          fprintf(stderr, "    depth %u round %d -> %d left %ld\n", depth, round, int(result),
                  left);
        if (result == z3::unsat) return Verdict::Unsat;
        if (result == z3::unknown) break;
        found = base.variant();
        problem.copyChoices(*found);
        const size_t before = truths.size();
        std::ranges::copy_if(doubt.premises, std::back_inserter(truths), [&](FormulaId premise) {
          return !found->holds(premise) && std::ranges::count(truths, premise) == 0;
        });
        if (before == truths.size() && holdAll(*found, truths)) return Verdict::Sat;
        const bool isRefined = problem.refine();
        for (const FormulaId premise : std::span(truths).subspan(before)) {
          usesPremises = true;
          distances.add(premise);
          problem.require(premise);
        }
        if (!isRefined && before == truths.size()) break;
      }
      if (!problem.hasClosedFormulas() || left <= 0) break;
    }
    return Verdict::Unknown;
  }

 private:
  z3::check_result ask(Abstraction& problem, int64_t& left, bool isPartial) {
    constexpr int64_t costOfAsking = 500;
    const z3::check_result result =
        problem.check(static_cast<uint32_t>(isPartial ? left / 2 + 1 : left));
    const uint64_t before = std::exchange(work_, problem.work());
    left -= static_cast<int64_t>(work_ - before) + costOfAsking;
    return result;
  }

  const Formulas& formulas_;
  z3::context z3_;
  uint64_t work_ = 0;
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
  if (engine_ == nullptr) engine_ = std::make_unique<Engine>(formulas_);
  int64_t left = allowed;
  Verdict verdict = Verdict::Unknown;
  engine_->usesPremises = false;
  const auto t0 = std::chrono::steady_clock::now();
  try {
    verdict = engine_->check(doubt, *base, left);
  } catch (const z3::exception&) {
    left = 0;  // Z3 reports some exhausted limits by throwing.
  }
  if (getenv("DBG"))
    fprintf(
        stderr, "  z3 %s work %ld ms %.1f pairs %zu nodes %zu samples %zu\n",
        verdict == Verdict::Sat     ? "sat"
        : verdict == Verdict::Unsat ? "unsat"
                                    : "UNKNOWN",
        allowed - left,
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - t0).count(),
        doubt.pairs.size(), formulas_.size(), samples_.size());
  left_ -= allowed - left;
  if (verdict != Verdict::Sat) return {verdict, nullptr, engine_->usesPremises};
  std::unique_ptr<Sample>& kept = samples_.size() < mostSamples ? samples_.emplace_back() : spare_;
  kept = std::move(engine_->found);
  return {verdict, kept.get()};
}

}  // namespace cobeq::solver
