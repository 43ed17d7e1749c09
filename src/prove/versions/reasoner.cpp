#include "versions/reasoner.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::prove::versions {
namespace {

using solver::Verdict;

constexpr uint64_t mostOperands = 12'000'000;
constexpr uint32_t contextDepth = 8;
/// In Z3's `rlimit`: for all questions, and for one of each Stake.
constexpr uint64_t workInAll = 20'000'000;
constexpr std::array<uint32_t, 3> workAtStake{100'000, 1'500'000, 3'000'000};

constexpr std::array<uint32_t, 3> mostUnanswered{0, 3, 1};

}  // namespace

Reasoner::Reasoner(const storage::CodePage& codePage, uint32_t effort)
    : f(mostOperands * std::clamp(effort, 1U, 4U)),
      numbers(f, codePage),
      ways(f),
      refuter(f, workInAll * effort),
      effort_(std::min(effort, 1000U)),
      context_(f, contextDepth) {}

void Reasoner::resign() {
  if (!std::exchange(hasResigned_, true)) allowVerdicts();
}

void Reasoner::allowVerdicts() { refuter.allow(workInAll / (hasResigned_ ? 16 : 2) * effort_); }

void Reasoner::enter(WayId way) {
  way_ = way;
  std::vector<WayId> missing;
  for (;;) {
    const WayId deepest = entered_.empty() ? Ways::root : entered_.back().first;
    if (way == deepest) break;
    if (way > deepest) {
      missing.push_back(std::exchange(way, ways[way].parent));
    } else {
      context_.undo(entered_.back().second);
      entered_.pop_back();
    }
  }
  for (; !missing.empty(); missing.pop_back()) {
    entered_.emplace_back(missing.back(), context_.mark());
    context_.assume(ways[missing.back()].condition);
  }
}

FormulaId Reasoner::decided(FormulaId truth) {
  const std::optional<bool> outcome = context_.decides(truth);
  return outcome ? f.constant(*outcome) : truth;
}

FormulaId Reasoner::plain(FormulaId id) {
  if (const auto [body, factor, offset] = f.affineOf(id);
      body && body != id && f[body].form >= solver::Form::Choose) {
    const FormulaId inner = f[body].isTruth() ? decided(body) : plain(body);
    return inner == body ? id
                         : f.make(Operator::Add, f.make(Operator::Multiply, inner, factor), offset);
  }
  if (f[id].isTruth()) return decided(id);
  if (f[id].form != solver::Form::Pick && f[id].form != solver::Form::Choose) return id;
  const std::optional<bool> outcome = context_.decides(f[id].operands[0]);
  return outcome ? plain(f[id].operands[*outcome ? 1 : 2]) : id;
}

FormulaId Reasoner::recall(std::array<FormulaId, 2> question) const {
  for (const auto& answers : answers_) {
    if (const auto known = answers.find(question); known != answers.end()) return known->second;
  }
  return {};
}

solver::Finding Reasoner::check(std::vector<FormulaId> truths, Stake stake,
                                std::vector<std::pair<FormulaId, FormulaId>> pairs) {
  const std::array<FormulaId, 2> question{f.all(truths), {}};
  const FormulaId known = recall(question);
  if (question[0] == Formulas::never || known == Formulas::never)
    return {Verdict::Unsat, nullptr, answers_[1].contains(question)};
  // One hard question is followed by many that have it for a part.
  const auto stakeAt = static_cast<size_t>(stake);
  if (hasResigned_ || unanswered_.at(stakeAt) >= mostUnanswered.at(stakeAt) * effort_)
    stake = Stake::Shortcut;
  // A question that has had no answer is asked again only for a higher stake.
  const FormulaId tried = f.constant(1 + static_cast<int>(stake));
  const solver::Finding finding = refuter.check(
      {std::move(truths), premises_, std::move(pairs),
       known && known >= tried ? 0 : workAtStake.at(static_cast<size_t>(stake)) * effort_});
  unanswered_.at(stakeAt) += finding.verdict == Verdict::Unknown ? 1 : 0;
  if (finding.verdict != Verdict::Sat) {
    answers_[0].erase(question);
    answers_[finding.usesPremises ? 1 : 0][question] = finding.verdict == Verdict::Unsat
                                                           ? Formulas::never
                                                           : std::max(tried, known ? known : tried);
  }
  return finding;
}

bool Reasoner::holds(FormulaId truth, FormulaId excepted, Stake stake) {
  if (const std::optional<bool> outcome = context_.decides(truth); outcome == true) return true;
  const FormulaId denial = f.negation(truth);
  std::vector<FormulaId> truths = ways.conditionsOf(way_);
  for (auto [it, end] = exclusions_.equal_range(denial); it != end; ++it)
    truths.push_back(premises_[it->second]);
  truths.push_back(f.negation(excepted));
  truths.push_back(denial);
  return check(std::move(truths), stake).verdict == Verdict::Unsat;
}

void Reasoner::assume(FormulaId truth) {
  if (truth != Formulas::always) premises_.push_back(truth);
}

FormulaId Reasoner::premiseAgainst(FormulaId truth, FormulaId excepted) {
  return f.negation(f.all({ways[way_].whole, truth, f.negation(excepted)}));
}

bool Reasoner::isExcluded(FormulaId truth, FormulaId excepted) {
  const FormulaId premise = premiseAgainst(truth, excepted);
  const auto [first, end] = exclusions_.equal_range(truth);
  return premise == Formulas::always ||
         std::any_of(first, end, [&](const auto& it) { return premises_[it.second] == premise; });
}

void Reasoner::exclude(FormulaId truth, FormulaId excepted) {
  if (isExcluded(truth, excepted)) return;
  exclusions_.emplace(truth, premises_.size());
  premises_.push_back(premiseAgainst(truth, excepted));
}

void Reasoner::dropPremises(size_t kept) {
  if (kept == premises_.size()) return;
  premises_.resize(kept);
  std::erase_if(exclusions_, [&](const auto& it) { return it.second >= kept; });
  answers_[1].clear();
  // `settle` has added to the context what may rest on them.
  context_.undo(0);
  entered_.clear();
  enter(way_);
  for (auto& [sample, admission] : admissions_) {
    if (admission.checked >= kept) admission = {kept};
  }
}

bool Reasoner::admits(solver::Sample& sample) {
  Admission& it = admissions_[&sample];
  while (!it.isBroken && it.checked < premises_.size()) {
    it.isBroken = !sample.holds(premises_[it.checked]);
    it.checked += it.isBroken ? 0 : 1;
  }
  return !it.isBroken;
}

std::vector<solver::Sample*> Reasoner::samplesOf(std::span<const FormulaId> truths, size_t most) {
  std::vector<solver::Sample*> found;
  for (const std::unique_ptr<solver::Sample>& sample : refuter.samples()) {
    const auto holdsThere = [&](FormulaId truth) { return sample->holds(truth); };
    if (found.size() < most && std::ranges::all_of(truths, holdsThere) && admits(*sample))
      found.push_back(sample.get());
  }
  return found;
}

/// Those that the old version has where the new one has `value` come first.
std::vector<FormulaId> Reasoner::candidatesFor(FormulaId value,
                                               const std::vector<solver::Sample*>& samples) {
  solver::Sample& first = *samples.front();
  Index& index = indexes_[&first];
  for (; index.size < kept_.size(); ++index.size) {
    const Kept& it = kept_[index.size];
    if (first.holds(it.way)) index.byValue[first.valueOf(it.value).hash()].push_back(index.size);
  }
  std::vector<std::pair<size_t, FormulaId>> ranked;
  for (const uint32_t at : index.byValue[first.valueOf(value).hash()]) {
    const Kept& it = kept_[at];
    if (std::ranges::any_of(samples, [&](solver::Sample* sample) {
          return sample->valueOf(it.value) != sample->valueOf(value);
        }))
      continue;
    const auto partings = std::ranges::count_if(refuter.samples(), [&](const auto& sample) {
      return sample->holds(it.way) != sample->holds(ways[way_].whole);
    });
    ranked.emplace_back(partings, it.value);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<size_t, FormulaId>::first);
  return mapped(ranked, &std::pair<size_t, FormulaId>::second);
}

/// They are equal in the sample. If the parts of their difference are constant each, so is the
/// whole.
Verdict Reasoner::canDiffer(FormulaId a, FormulaId b, solver::Sample& sample, bool& usesPremises) {
  const auto canBeOther = [&](FormulaId id, const Integer& value) {
    std::vector<FormulaId> truths = ways.conditionsOf(way_);
    truths.push_back(f.negation(f.make(Operator::Equal, id, value)));
    const solver::Finding finding = check(std::move(truths), Stake::Step, {{a, b}});
    usesPremises = usesPremises || finding.usesPremises;
    return finding.verdict;
  };
  const FormulaId difference = f.make(Operator::Subtract, a, b);
  const std::vector<FormulaId> parts = f.independentParts(difference);
  const auto isConstant = [&](FormulaId part) {
    return canBeOther(part, sample.valueOf(part)) == Verdict::Unsat;
  };
  if (parts.size() > 1 && std::ranges::all_of(parts, isConstant)) return Verdict::Unsat;
  return canBeOther(difference, 0);
}

FormulaId Reasoner::findEqual(FormulaId value, bool& usesPremises) {
  constexpr int tries = 6;
  const std::array way{ways[way_].whole};
  if (samplesOf(way, 1).empty()) check(ways.conditionsOf(way_), Stake::Shortcut);
  std::vector<FormulaId> tried;
  for (int round = 0; round < tries; ++round) {
    const std::vector<solver::Sample*> samples = samplesOf(way, SIZE_MAX);
    if (samples.empty()) break;
    std::vector<FormulaId> candidates = candidatesFor(value, samples);
    std::erase_if(candidates, [&](FormulaId it) { return std::ranges::count(tried, it) > 0; });
    if (candidates.empty()) break;
    const FormulaId other = tried.emplace_back(candidates.front());
    const Verdict verdict = canDiffer(value, other, *samples.front(), usesPremises);
    if (verdict == Verdict::Unsat) return other;
    if (verdict == Verdict::Unknown) break;
  }
  return value;
}

FormulaId Reasoner::settle(Version version, FormulaId value) {
  const FormulaId found = likeOf(version, value);
  if (found != value) context_.narrow(found, Range(rangeOf(value)));
  return found;
}

FormulaId Reasoner::likeOf(Version version, FormulaId value) {
  if (f.isConstant(value)) return value;
  const FormulaId way = ways[way_].whole;
  if (version == Version::Old) {
    keptValues_.insert(value.index);
    if (keptPairs_.insert(uint64_t{value.index} << 32 | way.index).second)
      kept_.push_back({value, way});
    return value;
  }
  if (keptValues_.contains(value.index) || effort_ == 0) return value;
  if (const FormulaId known = recall({value, way})) return known;
  for (const auto& [wider, mark] : entered_) {
    const FormulaId known = recall({value, ways[wider].whole});
    if (known && known != value) return known;
  }
  bool usesPremises = false;
  const FormulaId found = findEqual(value, usesPremises);
  return answers_[usesPremises ? 1 : 0][{value, way}] = found;
}

FormulaId Reasoner::unknown(const std::string& name, const Range& range, Bytes arguments,
                            std::optional<Range> usual) {
  solver::FunctionId& function = functions_[name + std::to_string(arguments.size())];
  if (!function) function = f.declare({range, std::move(usual)});
  return f.apply(function, std::move(arguments));
}

FormulaId Reasoner::rarely(const std::string& name, Bytes arguments) {
  return f.equal(unknown(name, {0, 1}, std::move(arguments), Range{0, 0}), Formulas::always);
}

/// A tree of small functions, so that the solver need not look into the parts that are equal.
FormulaId Reasoner::digestOf(const std::string& name, Bytes arguments) {
  constexpr size_t width = 16;
  const size_t count = arguments.size();
  while (arguments.size() > width) {
    Bytes parts;
    for (size_t at = 0; at < arguments.size(); at += width) {
      const auto first = arguments.begin() + static_cast<ptrdiff_t>(at);
      parts.push_back(
          unknown("part", anyDigest,
                  {first, first + static_cast<ptrdiff_t>(std::min(width, arguments.size() - at))}));
    }
    arguments = std::move(parts);
  }
  return unknown(name + " of " + std::to_string(count) + " in ", anyDigest, std::move(arguments));
}

}  // namespace cobeq::prove::versions
