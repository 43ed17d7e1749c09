#include "strategy/moves.hpp"

#include <algorithm>
#include <unordered_map>

namespace cobeq::search {
namespace {

using machine::Assumption;
using machine::Tracked;
using program::InstructionId;

/// The standard's own shuffle differs between libraries.
template <class Iterator>
void shuffle(Iterator first, Iterator last, std::minstd_rand& random) {
  for (auto size = last - first; size > 1; --size)
    std::iter_swap(first + (size - 1), first + random() % size);
}

/// Of the events of each instruction, keeps the first, the last and a few between. The decisions
/// of a string operation are all different, so more of those are kept.
std::vector<uint32_t> thinned(const Trace& trace, const std::vector<uint32_t>& events, int64_t row,
                              std::minstd_rand& random) {
  std::unordered_map<uint32_t, std::pair<uint32_t, uint32_t>> counts;
  for (const uint32_t event : events) ++counts[trace.events[event].at.index].first;
  std::vector<uint32_t> kept;
  for (const uint32_t index : events) {
    const Event& event = trace.events[index];
    auto& [count, seen] = counts[event.at.index];
    const uint32_t between = event.kind == EventKind::Assumed ? 32 : count <= 12 ? 12 : 1;
    ++seen;
    if (seen == 1 || seen == count || (row != 0 && event.row == row) || random() % count < between)
      kept.push_back(index);
  }
  return kept;
}

bool canTurn(const Event& event) {
  return event.truth && (event.kind == EventKind::Test || event.assumption == Assumption::Chosen ||
                         event.assumption == Assumption::Pinned);
}

/// What makes two terms of one shape differ where they part, which is far easier to meet than that
/// they differ at the top.
Tracked parting(solver::Terms& terms, solver::TermId a, solver::TermId b, uint32_t variant) {
  using solver::Operator;
  while (terms[a].op == terms[b].op && terms[a].a && terms[a].op != Operator::Divide) {
    const solver::Term& x = terms[a];
    const solver::Term& y = terms[b];
    const bool takesLast =
        x.a == y.a || (x.b != y.b && x.op == Operator::Concatenate && variant++ % 4 == 3);
    if (x.op >= Operator::Equal || (takesLast && x.b == y.b)) break;
    std::tie(a, b) = takesLast ? std::pair(x.b, y.b) : std::pair(x.a, y.a);
  }
  const Tracked left(terms, a);
  const Tracked right(terms, b);
  if (terms[a].isTruth()) return either(both(left, negation(right)), both(right, negation(left)));
  for (const solver::TermId id : {a, b}) {
    if (terms[id].op != Operator::Choose) continue;
    const Tracked condition(terms, terms[id].a);
    return condition.isTrue() ? negation(condition) : condition;
  }
  return negation(equal(left, right));
}

int64_t rowOf(const Goal& goal) {
  if (const auto* test = std::get_if<AtTest>(&goal.aim)) return test->row;
  const auto* row = std::get_if<AtRow>(&goal.aim);
  return row != nullptr ? row->row : 0;
}

}  // namespace

Fitness shortfallOf(const Trace& trace, const Route& route) {
  const std::vector<Chance>& chances = trace.chances.front();
  if (chances.empty()) {
    const std::vector<uint32_t> points = turningPoints(trace, route);
    if (points.empty()) return {Stage::Site, 1e30, 0};
    const Event& nearest = trace.events[points.front()];
    return {Stage::Site, static_cast<double>(route.after(nearest.at, !nearest.outcome)),
            nearest.gap};
  }
  const auto nearest = std::ranges::min_element(
      chances, {}, [](const Chance& chance) { return chance.match.distance; });
  return {Stage::Aim, nearest->match.distance, static_cast<double>(trace.outcome.notes.size())};
}

Moves::Moves(Runner& runner, SymbolicRun& run, GoalId goal, const Route& route, uint32_t level)
    : runner_(runner),
      context_(runner.context()),
      goalId_(goal),
      goal_(context_.plan.goals[goal]),
      route_(route),
      level_(level),
      firstWork_(runner.work()),
      questions_((level +
                  (goal_.purpose <= Purpose::Boundary && !std::holds_alternative<AtStore>(goal_.aim)
                       ? 1
                       : 0)) *
                 (level - std::min(level, 1U)) / 2 * context_.effort),
      run_(run),
      symbols_(run.symbols),
      original_(run.original) {}

void Moves::begin(const Input& input, bool wantsOutputs, uint64_t stepLimit) {
  run_.trace(runner_, input, {&goalId_, 1}, wantsOutputs, stepLimit);
  take(0, variant_);
  isDirect_ = false;
}

void Moves::take(size_t indexOfGoal, uint32_t variant) {
  variant_ = variant;
  random_.seed(goalId_.index * 977 + variant + 1);
  chances_ = &original_.chances[indexOfGoal];
  hit_ = firstHit(*chances_);
  moves_.clear();
  firstClimb_ = SIZE_MAX;
}

void Moves::startDirectly(size_t indexOfGoal, uint32_t variant, bool exposes) {
  take(indexOfGoal, variant);
  isDirect_ = true;
  if (hit_ == nullptr) return approachAim();
  if (!original_.outcome.hasAnswer() || !original_.outcome.notes.empty() ||
      !context_.program.assumptions.empty())
    clean();
  // Hazards are undone first only if there is no answer.
  const size_t cleaning = original_.outcome.hasAnswer() ? moves_.size() : 0;
  if (exposes && !run_.outputs.empty() && goal_.fault != Fault::None) expose();
  std::rotate(moves_.begin(), moves_.begin() + static_cast<std::ptrdiff_t>(cleaning), moves_.end());
  if (original_.outcome.hasAnswer()) return;
  // The last tests have led to the stop.
  const std::vector<Event>& events = original_.events;
  for (uint32_t at = events.size(); at-- > hit_->event && moves_.size() < 6;) {
    if (events[at].kind == EventKind::Test) flip(at, at, false);
  }
}

void Moves::start(const Input& input, Stage stage, uint32_t variant, uint64_t stepLimit) {
  variant_ = variant;
  begin(input, stage == Stage::Showing, stepLimit);
  if (!original_.outcome.hasAnswer() || stage == Stage::Cleanliness ||
      !context_.program.assumptions.empty())
    clean();
  if (stage == Stage::Site) approachSite();
  if (stage == Stage::Aim) approachAim();
  if (stage == Stage::Showing && hit_ != nullptr) expose();
  if (stage == Stage::Cleanliness && hit_ != nullptr) {
    wander();
    if (level_ > 0) climb(original_.events.size());
  }
}

void Moves::startBehindSite(const Input& input, uint32_t variant) {
  start(input, Stage::Done, variant);
  approachSite(original_.stepAfter(goal_.site));
}

void Moves::startBefore(const Input& input, uint32_t step, size_t most) {
  begin(input);
  const std::vector<Event>& events = original_.events;
  for (uint32_t at = std::ranges::lower_bound(events, step, {}, &Event::step) - events.begin();
       at-- > 0 && moves_.size() < most;) {
    if (canTurn(events[at])) flip(at, at, true);
  }
}

std::vector<SlotAt> Moves::slots(size_t most) const {
  solver::Groups groups;
  for (const Move& move : std::span(moves_).first(std::min(most, moves_.size())))
    groups |= symbols_.terms[move.wanted].groups;
  return symbols_.slotsOf(groups);
}

void Moves::flip(uint32_t event, uint32_t focus, bool isDirect, bool inFaulty) {
  const solver::TermId truth = (inFaulty ? faulty_ : original_).events[event].truth;
  if (truth)
    moves_.push_back({negation(tracked(truth)).term, event, focus, isDirect, inFaulty, true});
}

void Moves::want(const Tracked& truth, uint32_t event, bool isDirect) {
  if (truth.isSymbolic() && !truth.isTrue()) moves_.push_back({truth.term, event, event, isDirect});
}

/// Turns a test that leads straight into the site, which needs no route. Returns whether one ran.
bool Moves::approachGate() {
  std::vector<uint32_t> gates;
  for (uint32_t at = 0; at < original_.events.size(); ++at) {
    const Event& event = original_.events[at];
    const auto* branch =
        event.kind == EventKind::Test
            ? std::get_if<program::Branch>(&context_.program.instructions[event.at].operation)
            : nullptr;
    if (branch != nullptr && (event.outcome ? branch->whenFalse : branch->whenTrue) == goal_.site)
      gates.push_back(at);
  }
  runner_.charge(original_.events.size() / 4);
  const bool hasRun = !gates.empty();
  std::erase_if(gates, [&](uint32_t at) { return !original_.events[at].truth; });
  if (variant_ % 2 == 1) std::ranges::reverse(gates);
  for (size_t at = 0; at < std::min<size_t>(gates.size(), 3); ++at)
    flip(gates[at], gates[at], true);
  return hasRun;
}

void Moves::approachSite(size_t firstStep) {
  if (isDirect_ && approachGate()) return;
  std::vector<uint32_t> points =
      thinned(original_, turningPoints(original_, route_, firstStep), 0, random_);
  points.resize(std::min<size_t>(points.size(), 4));
  if (!points.empty()) flip(points.front(), points.front(), true);
  if (!points.empty() && !original_.events[points.front()].truth) climb(points.front());
  for (size_t at = 1; at < points.size(); ++at) flip(points[at], points[at], true);
  // A run that ends early may do so in a paragraph that knows nothing of the site.
  if (points.empty() || original_.events[points.front()].truth)
    climb(points.empty() ? original_.events.size() : points.front());
}

void Moves::approachAim() {
  std::vector<const Chance*> chances;
  for (const Chance& chance : *chances_) chances.push_back(&chance);
  if (chances.empty()) return approachSite();
  if (variant_ % 2 == 1) std::ranges::reverse(chances);
  std::ranges::stable_sort(chances, {}, [](const Chance* chance) {
    return std::pair(!chance->match.truth.isSymbolic(), chance->match.distance);
  });
  const uint32_t focus = chances.front()->event;
  chances.resize(std::min<size_t>(chances.size(), 3));
  for (const Chance* chance : chances) want(chance->match.truth, chance->event, true);
  want(chances.front()->match.closer, focus, true);
  if (!std::holds_alternative<AtInput>(goal_.aim)) climb(focus);
}

/// Turns the earlier tests that can change what is tested or stored at `focus`, or else by `test`.
void Moves::climb(uint32_t focus, InstructionId test) {
  if (isDirect_) return;
  const std::vector<Event>& events = original_.events;
  if (!test && focus < events.size() && events[focus].kind == EventKind::Test)
    test = events[focus].at;
  const auto* branch =
      test ? std::get_if<program::Branch>(&context_.program.instructions[test].operation) : nullptr;
  const std::map<InstructionId, uint32_t>* ranks = nullptr;
  if (branch != nullptr && rowOf(goal_) == 0) {
    const auto [known, isNew] = ranks_.try_emplace(branch->predicate);
    if (isNew) {
      runner_.charge(context_.program.instructions.size());
      for (const program::PredicateId predicate :
           analysis::influencersOf(context_.influence, branch->predicate)) {
        known->second.emplace(context_.program.predicates[predicate].branch, known->second.size());
      }
    }
    ranks = &known->second;
  }
  std::vector<uint32_t> candidates;
  for (uint32_t at = std::min<size_t>(focus, events.size()); at-- > 0;) {
    const Event& event = events[at];
    if (!canTurn(event)) continue;
    if (ranks == nullptr || event.kind != EventKind::Test || ranks->contains(event.at))
      candidates.push_back(at);
  }
  candidates = thinned(original_, candidates, rowOf(goal_), random_);
  std::ranges::stable_sort(candidates, {}, [&](uint32_t at) -> uint32_t {
    const Event& event = events[at];
    if (event.kind == EventKind::Test && route_.guards(event.at, event.outcome)) return UINT32_MAX;
    if (ranks == nullptr) return event.row == rowOf(goal_) ? 0 : 1;
    return event.kind == EventKind::Test ? ranks->at(event.at) : 8;
  });
  firstClimb_ = std::min(firstClimb_, moves_.size());
  for (const uint32_t at : candidates) flip(at, focus, false);
}

/// Where the two runs have other terms but the same values, asks for other values.
void Moves::exposeDifferences(std::vector<uint32_t>& stuck, std::vector<InstructionId>& blockers) {
  const std::vector<Tracked>& before = run_.outputs;
  const std::vector<Tracked> after = outputsOf(runner_);
  const std::vector<uint32_t> matches = align(original_, faulty_);
  const auto term = [&](solver::TermId id) { return id ? tracked(id) : Tracked(1); };
  const size_t firstMove = moves_.size();
  size_t stores = 0;
  size_t tests = 0;
  size_t own = 0;
  for (uint32_t at = 0; at < faulty_.events.size(); ++at) {
    const Event& event = faulty_.events[at];
    if (matches[at] == unmatched || event.kind == EventKind::Assumed) {
      const bool isNew =
          matches[at] == unmatched || original_.events[matches[at]].truth != event.truth;
      if (matches[at] == unmatched && event.kind == EventKind::Test && blockers.size() < 4)
        blockers.push_back(event.at);
      if (isNew && canTurn(event) && own++ < 16) flip(at, hit_->event, false, true);
      continue;
    }
    const Event& twin = original_.events[matches[at]];
    if (event.kind == EventKind::Store && event.value && twin.value && event.value != twin.value &&
        stores < 2) {
      const size_t known = moves_.size();
      want(negation(equal(tracked(event.value), tracked(twin.value))), matches[at], true);
      // A store that swallows the difference keeps it from every later test, so it goes first.
      if (moves_.size() > known)
        std::rotate(moves_.begin() + firstMove + stores++, moves_.end() - 1, moves_.end());
    }
    if (event.kind != EventKind::Test || event.outcome != twin.outcome) continue;
    if (event.truth != twin.truth && tests++ < 8) {
      const size_t known = moves_.size();
      // Values that are a unit apart part at the threshold itself.
      for (const int offset : {0, 1, -1}) {
        if (!event.value || !twin.value || event.value == twin.value) break;
        const Tracked apart = negation(equal(tracked(event.value), tracked(twin.value)));
        want(both(equal(tracked(twin.value), offset), apart), matches[at], true);
      }
      want(both(term(twin.truth), negation(term(event.truth))), matches[at], true);
      want(both(negation(term(twin.truth)), term(event.truth)), matches[at], true);
      if (variant_ % 2 == 0) std::reverse(moves_.begin() + known, moves_.end());
    }
    if (event.hash != twin.hash) stuck.push_back(matches[at]);
  }
  size_t differing = 0;
  for (size_t at = 0; at < std::min(before.size(), after.size()) && differing < 3; ++at) {
    if (before[at].term == after[at].term) continue;
    solver::Terms& terms = symbols_.terms;
    const solver::TermId first = before[at].termIn(terms);
    want(parting(terms, first, after[at].termIn(terms), variant_), original_.events.size(), false);
    want(negation(equal(before[at], after[at])), original_.events.size(), true);
    ++differing;
  }
}

/// What changes nothing the first time often does in a later pass: another row, a second account.
void Moves::returnToSite() {
  std::vector<uint32_t> points = turningPoints(original_, route_, original_.stepAfter(goal_.site));
  runner_.charge(original_.events.size() / 4);
  std::erase_if(points, [&](uint32_t at) { return !original_.events[at].truth; });
  points.resize(std::min<size_t>(points.size(), 3));
  for (const uint32_t at : points) flip(at, at, true);
}

void Moves::expose() {
  const std::vector<Event>& events = original_.events;
  if (!original_.outcome.hasAnswer()) return climb(events.size());
  runner_.traceFault(run_.input, goalId_, original_, faulty_, &symbols_);

  const bool isUnaimed = std::holds_alternative<AtSite>(goal_.aim);
  const program::StatementId statement = context_.program.instructions[goal_.site].statement;
  std::vector<uint32_t> near;
  std::vector<uint32_t> others;
  for (uint32_t at = 0; at < events.size(); ++at) {
    if (!canTurn(events[at])) continue;
    const bool isOwn = context_.program.instructions[events[at].at].statement == statement;
    (isOwn && at + (isUnaimed ? 1 : 0) > hit_->event ? near : others).push_back(at);
  }
  std::vector<uint32_t> stuck;
  std::vector<InstructionId> blockers;
  const size_t known = moves_.size();
  exposeDifferences(stuck, blockers);
  if (moves_.size() == known && stuck.empty() && goal_.edit) returnToSite();
  for (const uint32_t at : thinned(original_, near, 0, random_))
    flip(at, hit_->event, events[at].at == goal_.site);
  if (isDirect_) return;
  // A test that sees the difference, or a mutated one, but that no term reaches.
  if (isUnaimed && hit_->event < events.size() && events[hit_->event].at == goal_.site)
    stuck.insert(stuck.begin(), hit_->event);
  std::erase_if(
      stuck, [&](uint32_t at) { return events[at].truth || events[at].kind != EventKind::Test; });
  std::ranges::stable_sort(stuck, {}, [&](uint32_t at) { return events[at].gap; });
  const size_t fixed = moves_.size();
  if (!stuck.empty()) climb(stuck[variant_ % std::min<size_t>(stuck.size(), 3)]);
  // A test that only the faulty run makes may be all that hides the fault.
  if (!blockers.empty() && moves_.size() == fixed)
    climb(hit_->event, blockers[variant_ % blockers.size()]);
  // Any of the tests that see the difference may be the one to turn.
  shuffle(moves_.begin() + std::min<size_t>(fixed, 2), moves_.begin() + fixed, random_);
  const size_t climbs = moves_.size() - fixed;

  others = thinned(original_, others, 0, random_);
  std::erase_if(others, [&](uint32_t at) {
    return at <= hit_->event && events[at].kind == EventKind::Test &&
           (at == hit_->event || route_.guards(events[at].at, events[at].outcome));
  });
  const auto later = std::ranges::lower_bound(others, hit_->event);
  std::rotate(others.begin(), later, others.end());
  shuffle(others.begin() + std::min<size_t>(others.size(), 2), others.end(), random_);
  for (const uint32_t at : others) flip(at, hit_->event, false);
  const size_t flips = moves_.size();
  wander();
  if (climbs == 0 && flips > fixed + 4)
    std::rotate(moves_.begin() + fixed + 4, moves_.begin() + flips, moves_.end());
}

/// Undoes the hazards that the run met, but for the one that is the goal.
void Moves::clean() {
  const std::vector<machine::Note>& notes = original_.outcome.notes;
  const bool wantsHazard =
      std::holds_alternative<AtHazard>(goal_.aim) || std::holds_alternative<AtStore>(goal_.aim);
  const uint32_t focus = hit_ != nullptr ? hit_->event : 0;
  size_t found = 0;
  for (uint32_t at = 0; at < original_.events.size() && found < 6; ++at) {
    const Event& event = original_.events[at];
    // Assumptions of the configuration run first, and lie behind all of the program.
    const bool isAssumed = !context_.program.instructions[event.at].statement &&
                           !context_.decision.connected[event.at];
    if (isAssumed && runner_.brokenAssumption(run_.input)) flip(at, std::max(focus, at), true);
    if (event.kind != EventKind::Assumed || event.assumption < Assumption::Fits ||
        (wantsHazard && event.at == goal_.site && hit_ != nullptr && original_.outcome.hasAnswer()))
      continue;
    const bool stops = original_.outcome.ending == machine::Ending::Unsupported &&
                       event.at == original_.outcome.at;
    if (!stops && std::ranges::find(notes, event.at, &machine::Note::at) == notes.end()) continue;
    flip(at, std::max(focus, at), false);
    ++found;
  }
}

/// Gives a number some other value, since a zero or a coincidence may be all that is wrong.
void Moves::wander() {
  solver::Groups used;
  for (const Event& event : original_.events) {
    if (event.value && event.kind == EventKind::Store) used |= symbols_.terms[event.value].groups;
  }
  std::vector<std::pair<Key, solver::TermId>> numbers;
  for (const solver::VariableId id : symbols_.terms.variables().ids()) {
    const Key key = symbols_.keyOf(id);
    const Slot& slot = context_.space.slotOf(key.variable);
    if (slot.kind == SlotKind::Number && key.variable == slot.first &&
        used[symbols_.terms.variables()[id].group % used.size()])
      numbers.emplace_back(key, symbols_.terms.termOf(id));
  }
  shuffle(numbers.begin(), numbers.end(), random_);
  std::ranges::stable_sort(
      numbers, {}, [&](const auto& one) { return !symbols_.terms[one.second].value.isZero(); });
  numbers.resize(std::min<size_t>(numbers.size(), 4));
  for (const auto& [key, term] : numbers) {
    const Tracked value = tracked(term);
    const Integer by = 1 + value.value.abs() * static_cast<int>(random_() % 64) / 256;
    const Integer wanted = value.value.isZero() ? context_.space.valueOf({}, key)
                                                : value.value + (random_() % 2 == 0 ? by : -by);
    want(equal(value, wanted), hit_->event, false);
  }
}

std::optional<Input> Moves::turn(uint32_t event, uint32_t variant) {
  take(0, variant);
  isDirect_ = true;
  hit_ = nullptr;
  flip(event, event, false);
  return moves_.empty() ? std::nullopt : solve(moves_.back());
}

std::optional<Input> Moves::turnAgain(const Input& input, uint32_t step,
                                      std::vector<InstructionId>& turned) {
  begin(input);
  const program::StatementId statement = context_.program.instructions[turned.front()].statement;
  const std::vector<Event>& events = original_.events;
  auto end = std::ranges::lower_bound(events, step, {}, &Event::step);
  const auto first = end;
  while (end != events.end() && context_.program.instructions[end->at].statement == statement &&
         end - first < 16)
    ++end;
  while (end != first && (!canTurn(end[-1]) || std::ranges::count(turned, end[-1].at) > 0)) --end;
  if (end == first) return std::nullopt;
  turned.push_back(end[-1].at);
  const uint32_t event = end - 1 - events.begin();
  flip(event, hit_ != nullptr ? hit_->event : events.size(), false);
  return solve(moves_.back());
}

}  // namespace cobeq::search
