#include "blame/blame.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/mixed.hpp"

namespace cobeq::versions {
namespace {

using ChangeKind = analysis::SourceChange::Kind;

/// What one run has done, for the steps of the other that have no twin to compare with.
struct Values {
  std::unordered_set<uint64_t> names;
  std::unordered_set<uint64_t> all;           ///< Each name with each value.
  std::unordered_set<uint64_t> writtenAlone;  ///< By steps without a twin.
  std::unordered_set<uint32_t> changesRun;
};

Values valuesOf(const Stage& stage, size_t side, const Track& track) {
  Values values;
  for (const Step& step : track.steps) {
    for (const auto* uses : {&step.reads, &step.writes}) {
      for (const Use& use : *uses) {
        values.names.insert(use.name);
        values.all.insert(mixed(use.name, use.value));
        if (uses == &step.writes && !step.twin)
          values.writtenAlone.insert(mixed(use.name, use.value));
      }
    }
    const std::vector<uint32_t>& changes = stage.changesAt[side][step.at];
    if (!changes.empty() && stage.pair.source.changes[changes.back()].kind == ChangeKind::Row) {
      std::ranges::copy_if(changes, std::inserter(values.changesRun, values.changesRun.end()),
                           [&](uint32_t one) {
                             return stage.pair.source.changes[one].kind <= ChangeKind::Condition;
                           });
    } else {
      values.changesRun.insert(changes.begin(), changes.end());
    }
  }
  return values;
}

/// A step of one run, and the bytes of its result that are in question.
struct Lead {
  size_t side = 0;
  StepId step;
  uint32_t from = 0;  ///< In the region of its first result.
  uint32_t to = UINT32_MAX;

  auto operator<=>(const Lead&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Why a step ran in one run and not in the other.
enum class Reason : uint8_t {
  None,
  Upstream,   ///< A test had other operands, or its own reasons.
  Changed,    ///< A changed test or PERFORM.
  AddedRule,  ///< A test or PERFORM that the other version lacks.
};

/// One dual slice, from the leads of one output.
class Slicer {
 public:
  Slicer(const Stage& stage, const Both<Track>& tracks, const Both<Values>& values)
      : stage_(stage), changes_(stage.pair.source.changes), tracks_(tracks), values_(values) {}

  void add(Lead lead) {
    if (lead.step && seen_.insert(lead).second) waiting_.push_back(lead);
  }

  std::set<uint32_t> run() {
    for (; !waiting_.empty(); waiting_.pop_front()) explain(waiting_.front());
    return blamed_.empty() ? moved_ : blamed_;
  }
  uint64_t work() const { return work_; }

 private:
  const Step& stepOf(size_t side, StepId id) const { return tracks_[side].steps[id]; }
  const program::Instruction& instructionOf(size_t side, StepId id) const {
    return stage_.pair.program(side).instructions[stepOf(side, id).at];
  }
  template <class Kind>
  bool is(size_t side, StepId id) const {
    return std::holds_alternative<Kind>(instructionOf(side, id).operation);
  }
  bool isOneSided(uint32_t change) const {
    return changes_[change].older.text.empty() || changes_[change].newer.text.empty();
  }
  /// The changes to the text of the step's own statement or condition.
  std::vector<uint32_t> editsOf(size_t side, StepId id) const {
    std::vector<uint32_t> edits;
    std::ranges::copy_if(stage_.changesAt[side][stepOf(side, id).at], std::back_inserter(edits),
                         [&](uint32_t one) { return changes_[one].kind <= ChangeKind::Condition; });
    return edits;
  }
  bool hasRunInOther(size_t side, std::span<const uint32_t> edits) const {
    return std::ranges::any_of(
        edits, [&](uint32_t one) { return values_[otherSide(side)].changesRun.contains(one); });
  }
  bool agrees(size_t side, StepId id) const {
    const Step& step = stepOf(side, id);
    return step.twin && stepOf(otherSide(side), step.twin).holds == step.holds;
  }

  void explain(const Lead lead) {
    work_ += 10;
    const auto& [side, id] = std::tie(lead.side, lead.step);
    const Step& step = stepOf(side, id);
    const std::vector<uint32_t> edits = editsOf(side, id);
    if (step.twin) {
      moved_.insert(edits.begin(), edits.end());
      return explainTwins(lead);
    }
    const auto isWrittenByOther = [&](const Use& use) {
      return values_[otherSide(side)].writtenAlone.contains(mixed(use.name, use.value));
    };
    if (edits.empty()) {
      whyItRan(side, id, true);
      return;
    }
    moved_.insert(edits.begin(), edits.end());
    if (!step.writes.empty() && std::ranges::all_of(step.writes, isWrittenByOther)) return;
    const Reason reason = hasRunInOther(side, edits) ? Reason::None : whyItRan(side, id, true);
    if (reason == Reason::Upstream) return;
    const bool differs = followOperands(side, id);
    if (!differs || reason == Reason::AddedRule) blamed_.insert(edits.begin(), edits.end());
  }

  /// The same text has run in both.
  void explainTwins(const Lead& lead) {
    const size_t side = lead.side;
    const Step& step = stepOf(side, lead.step);
    const Step& twin = stepOf(otherSide(side), step.twin);
    if (step.reads.size() != twin.reads.size()) {
      if (followOperands(side, lead.step) | followOperands(otherSide(side), step.twin)) return;
    }
    const size_t count = std::min(step.reads.size(), twin.reads.size());
    bool differs = false;
    bool isOfRow = false;
    for (size_t at = 0; at < count; ++at) {
      if (step.reads[at].value != twin.reads[at].value)
        isOfRow = blameConstants(side, lead.step, at) || isOfRow;
    }
    for (size_t at = 0; at < count; ++at) {
      const Use& own = step.reads[at];
      const Use& other = twin.reads[at];
      if (own.value == other.value || (isOfRow && isSubscript(side, step, own))) continue;
      const bool isCopied =
          is<program::Move>(side, lead.step) && !step.writes.empty() && lead.to != UINT32_MAX &&
          !isSubscript(side, step, own) &&
          stage_.pair.program(side).formatOf(own.place).category == storage::Category::Group;
      const uint32_t start = isCopied ? step.writes.front().offset : 0;
      const uint32_t from = isCopied ? lead.from - std::min(lead.from, start) : 0;
      const uint32_t to = isCopied ? lead.to - std::min(lead.to, start) : UINT32_MAX;
      differs = follow(side, own, &other, from, to) || differs;
      differs = follow(otherSide(side), other, &own, from, to) || differs;
    }
    const bool isSame = step.holds == twin.holds &&
                        std::ranges::equal(step.writes, twin.writes, {}, &Use::value, &Use::value);
    if (differs || isOfRow || (isSame && !step.writes.empty())) return;
    // Only a declaration can make the same statement do otherwise with the same values.
    blameDeclarations(side, lead.step);
    blameDeclarations(otherSide(side), step.twin);
  }

  bool isSubscript(size_t side, const Step& step, const Use& use) const {
    const program::Program& program = stage_.pair.program(side);
    return std::ranges::any_of(step.reads, [&](const Use& table) {
      return std::ranges::any_of(program.places[table.place].subscripts, [&](const auto& one) {
        return program.exprs[one.value].place == use.place;
      });
    });
  }

  /// Adds the writers of those bytes that are not the same in `like`. Returns whether there are
  /// any.
  bool follow(size_t side, const Use& use, const Use* like, uint32_t from = 0,
              uint32_t to = UINT32_MAX) {
    const bool isGroup =
        stage_.pair.program(side).formatOf(use.place).category == storage::Category::Group &&
        like != nullptr;
    const auto differs = [&](uint32_t at) {
      return !isGroup || at >= like->bytes.size() || like->bytes[at] != use.bytes[at];
    };
    bool hasAny = false;
    to = std::min<size_t>(to, use.writers.size());
    work_ += to / 8;
    for (uint32_t at = from, end = from; at < to; at = end) {
      for (end = at + 1;
           end < to && use.writers[end] == use.writers[at] && differs(end) == differs(at);)
        ++end;
      if (!use.writers[at] || !differs(at)) continue;
      hasAny = true;
      const Step& writer = stepOf(side, use.writers[at]);
      const bool isPart = writer.writes.size() == 1 &&
                          writer.writes.front().bytes.size() > end - at &&
                          regionOf(side, writer.writes.front()) == regionOf(side, use);
      add(isPart ? Lead{side, use.writers[at], use.offset + at, use.offset + end}
                 : Lead{side, use.writers[at]});
    }
    return hasAny;
  }

  program::RegionId regionOf(size_t side, const Use& use) const {
    return stage_.pair.program(side).places[use.place].region;
  }

  /// The changed constants and rows that the value was read from.
  std::vector<uint32_t> constantsIn(size_t side, const Step& step, const Use& use) const {
    std::vector<uint32_t> found;
    if (!use.writers.empty() && std::ranges::count(use.writers, StepId()) == 0) return found;
    for (const uint32_t change : stage_.changesAt[side][step.at]) {
      const analysis::ByteRange& bytes = sideOf(changes_[change], side).bytes;
      if (changes_[change].kind >= ChangeKind::Constant && bytes.region == regionOf(side, use) &&
          bytes.offset < use.offset + use.bytes.size() && use.offset < bytes.offset + bytes.size)
        found.push_back(change);
    }
    return found;
  }

  /// Of an operand that differs between twins. A row is not blamed for being passed over in a
  /// search, nor for being read in place of another.
  bool blameConstants(size_t side, StepId id, size_t operand) {
    const Both<size_t> sides{side, otherSide(side)};
    const Both<StepId> ids{id, stepOf(side, id).twin};
    Both<std::vector<uint32_t>> found;
    for (size_t at = 0; at < 2; ++at) {
      const Step& step = stepOf(sides[at], ids[at]);
      found[at] = constantsIn(sides[at], step, step.reads[operand]);
    }
    bool hasBlamed = false;
    for (size_t at = 0; at < 2; ++at) {
      for (const uint32_t change : found[at]) {
        const bool isInBoth = std::ranges::count(found[1 - at], change) > 0;
        const bool isRow = changes_[change].kind == ChangeKind::Row;
        if (isRow && !isInBoth && (!isOneSided(change) || isPassedOver(sides[at], ids[at])))
          continue;
        blamed_.insert(change);
        hasBlamed = true;
      }
    }
    return hasBlamed;
  }

  bool isPassedOver(size_t side, StepId id) const {
    const auto* test = std::get_if<program::Branch>(&instructionOf(side, id).operation);
    if (test == nullptr) return false;
    const program::Test kind = stage_.pair.program(side).predicates[test->predicate].test;
    const bool holds = stepOf(side, id).holds;
    return kind == program::Test::Equal ? !holds : kind != program::Test::NotEqual || holds;
  }

  void blameDeclarations(size_t side, StepId id) {
    const Step& step = stepOf(side, id);
    const program::Program& program = stage_.pair.program(side);
    std::vector<uint32_t> all;
    std::vector<uint32_t> ofResults;
    for (const uint32_t change : stage_.changesAt[side][step.at]) {
      if (changes_[change].kind != ChangeKind::Declaration) continue;
      all.push_back(change);
      if (std::ranges::any_of(step.writes, [&](const Use& use) {
            const program::ItemId item = program.places[use.place].item;
            return item && program.items[item].name == changes_[change].subject;
          }))
        ofResults.push_back(change);
    }
    for (const uint32_t change : ofResults.empty() ? all : ofResults) blamed_.insert(change);
  }

  /// Of a step without a twin. Returns whether it has read a value that the other run never had in
  /// that item, itself or through items that the other run does not use.
  bool followOperands(size_t side, StepId id, int depth = 0) {
    constexpr int deepest = 8;
    const Step& step = stepOf(side, id);
    const Values& other = values_[otherSide(side)];
    bool differs = false;
    for (const Use& use : step.reads) {
      if (other.all.contains(mixed(use.name, use.value))) continue;
      const std::vector<uint32_t> constants =
          isPassedOver(side, id) && !stage_.pair.program(side).places[use.place].isFixed()
              ? std::vector<uint32_t>()
              : constantsIn(side, step, use);
      blamed_.insert(constants.begin(), constants.end());
      if (other.names.contains(use.name))
        differs = follow(side, use, nullptr) || !constants.empty() || differs;
    }
    for (const Use& use : step.reads) {
      const StepId writer = use.writers.empty() ? StepId() : std::ranges::max(use.writers);
      if (differs || other.names.contains(use.name) || !writer) continue;
      differs =
          depth < deepest && !stepOf(side, writer).twin && followOperands(side, writer, depth + 1);
      add({side, writer});
    }
    return differs;
  }

  /// The tests of the last run of the statement whose arm holds the step, the latest first.
  std::vector<StepId> testsAbove(size_t side, StepId id) {
    const program::Program& program = stage_.pair.program(side);
    const program::StatementId own = instructionOf(side, id).statement;
    const program::ArmId arm = own ? program.statements[own].arm : program::ArmId();
    if (!arm || program.arms[arm].kind == program::ArmKind::Calculation) return {};
    uint32_t at = id.index;
    while (at > 0 && stepOf(side, StepId(at)).at != program.arms[arm].enter) --at;
    work_ += (id.index - at) / 4;
    std::vector<StepId> tests;
    while (at-- > 0 && instructionOf(side, StepId(at)).statement == program.arms[arm].statement) {
      if (is<program::Branch>(side, StepId(at))) tests.emplace_back(at);
    }
    return tests;
  }

  /// The step has no twin. Unless it `blames`, only values that differ are followed.
  Reason whyItRan(size_t side, StepId id, bool blames) {
    const auto [found, isNew] = reasons_.try_emplace({side, id, blames}, Reason::None);
    if (!isNew) return found->second;
    std::vector<StepId> above = testsAbove(side, id);
    if (above.empty() && stepOf(side, id).caller) above.push_back(stepOf(side, id).caller);
    const StepId first = above.empty() ? StepId() : above.back();
    std::erase_if(above, [&](StepId one) { return agrees(side, one); });
    return found->second = above.empty() ? whyPathsParted(side, id, blames)
                                         : whyChosen(side, above, first, blames);
  }

  /// `choosers` are tests of one statement, or a PERFORM, and none agrees with a twin.
  Reason whyChosen(size_t side, std::span<const StepId> choosers, StepId first, bool blames) {
    bool differs = false;
    std::vector<uint32_t> edits;
    for (const StepId id : choosers) {
      if (stepOf(side, id).twin) add({side, id});
      differs = stepOf(side, id).twin || followOperands(side, id) || differs;
      if (edits.empty()) edits = editsOf(side, id);
    }
    if (differs &&
        (edits.empty() || !std::ranges::all_of(edits, [&](auto one) { return isOneSided(one); })))
      return Reason::Upstream;
    if (edits.empty()) {
      return stepOf(side, first).twin ? whyPathsParted(side, choosers.back(), blames)
                                      : whyItRan(side, first, blames);
    }
    const bool isAdded = isOneSided(edits.front());
    const bool isReachedByBoth = stepOf(side, first).twin || hasRunInOther(side, edits);
    const Reason outer =
        isReachedByBoth ? Reason::None
                        : whyItRan(side, first, blames && (!isAdded || isUnderAdded(side, first)));
    if (outer != Reason::AddedRule && differs) return Reason::Upstream;
    if (outer == Reason::Upstream || (outer != Reason::None && !isAdded)) return outer;
    if (blames) blamed_.insert(edits.begin(), edits.end());
    return isAdded ? Reason::AddedRule : Reason::Changed;
  }

  bool isUnderAdded(size_t side, StepId id) {
    const std::vector<StepId> tests = testsAbove(side, id);
    const StepId above = tests.empty() ? stepOf(side, id).caller : tests.front();
    const std::vector<uint32_t> edits = above ? editsOf(side, above) : std::vector<uint32_t>();
    return !edits.empty() && isOneSided(edits.front());
  }

  /// Both runs were in the arm and the paragraph of the step, so they parted at a later test or
  /// jump: the last that both ran, or a changed one after it.
  Reason whyPathsParted(size_t side, StepId id, bool blames) {
    uint32_t at = id.index;
    while (at > 0 && !stepOf(side, StepId(at - 1)).twin) --at;
    work_ += (id.index - at) / 4;
    const StepId last = at == 0 ? StepId() : StepId(at - 1);
    if (last && !agrees(side, last)) {
      add({side, last});
      return Reason::Upstream;
    }
    const size_t other = otherSide(side);
    const uint32_t start = last ? stepOf(side, last).twin.index + 1 : 0;
    uint32_t end = start;
    while (end < tracks_[other].steps.size() && !stepOf(other, StepId(end)).twin) ++end;
    Reason reason = Reason::None;
    for (const auto& [its, from, to] : {std::tuple(side, at, id.index), {other, start, end}}) {
      const StepId turn = lastTurnIn(its, from, to);
      if (!turn) continue;
      const bool isUpstream = followOperands(its, turn) ||
                              (!is<program::Branch>(its, turn) && !testsAbove(its, turn).empty() &&
                               whyItRan(its, turn, blames) == Reason::Upstream);
      if (isUpstream) return Reason::Upstream;
      if (blames) std::ranges::copy(editsOf(its, turn), std::inserter(blamed_, blamed_.end()));
      reason = Reason::Changed;
    }
    return reason;
  }

  /// The last changed step among these that decides what runs next.
  StepId lastTurnIn(size_t side, uint32_t from, uint32_t to) const {
    for (uint32_t at = to; at-- > from;) {
      const StepId id(at);
      const bool isGoTo =
          is<program::Jump>(side, id) &&
          !analysis::onlyChooses(
              stage_.pair.program(side)
                  .statements[instructionOf(side, id).statement ? instructionOf(side, id).statement
                                                                : program::StatementId(0)]);
      const bool turns = isGoTo || is<program::Branch>(side, id) ||
                         is<program::Perform>(side, id) || is<program::Return>(side, id) ||
                         is<program::Stop>(side, id);
      if (turns && !editsOf(side, id).empty()) return id;
    }
    return {};
  }

  const Stage& stage_;
  const std::vector<analysis::SourceChange>& changes_;
  const Both<Track>& tracks_;
  const Both<Values>& values_;
  std::set<Lead> seen_;
  std::deque<Lead> waiting_;
  std::map<std::tuple<size_t, StepId, bool>, Reason> reasons_;
  std::set<uint32_t> blamed_;
  /// Changes on the way at which the runs did not visibly part, as where two statements are
  /// swapped.
  std::set<uint32_t> moved_;
  uint64_t work_ = 0;
};

bool isEffectOn(const analysis::Decision& decision, const Step& step, const std::string& output) {
  const program::Operation& operation = decision.program->instructions[step.at].operation;
  const auto* effect = std::get_if<program::Effect>(&operation);
  if (const auto* call = std::get_if<program::Call>(&operation))
    return output == "$calls" && call->request;
  if (effect == nullptr || effect->kind == program::EffectKind::Clock) return false;
  if (effect->kind == program::EffectKind::Display) return output == "$display";
  if (effect->file)
    return output.ends_with("." + keyOf(decision, effect->file)) &&
           effect->kind != program::EffectKind::Read;
  return output != "$display" && !output.starts_with("$written");
}

/// The steps of one run that have given an output its value.
std::vector<Lead> leadsOf(const Stage& stage, const Both<Track>& tracks, size_t side,
                          const std::string& output) {
  constexpr size_t mostEffects = 3;
  const analysis::Decision& decision = stage.pair.decision(side);
  const Track& track = tracks[side];
  std::vector<Lead> leads;
  if (output == "$abend") return {{side, StepId(track.steps.size() - 1)}};
  std::optional<analysis::ByteRange> bytes;
  const auto field = std::ranges::find(stage.interfaces.outputs(), output, &JointOutput::key);
  if (field != stage.interfaces.outputs().end() && field->fields[side])
    bytes = field->fields[side]->range();
  if (const program::PlaceId code = decision.program->mainUnit().returnCode;
      output == "$returnCode") {
    const program::Place& place = decision.program->places[code];
    bytes = {place.region, place.offset, place.size};
  }
  for (uint32_t at = 0; bytes && track.homes.contains(bytes->region) && at < bytes->size; ++at) {
    const uint32_t address = track.homes.at(bytes->region) + bytes->offset + at;
    const StepId writer = address < track.writers.size() ? track.writers[address] : StepId();
    if (writer && std::ranges::count(leads, writer, &Lead::step) == 0)
      leads.push_back({side, writer, bytes->offset, bytes->offset + bytes->size});
  }
  for (const StepId id : track.steps.ids()) {
    if (bytes || !output.starts_with('$') || leads.size() == mostEffects) break;
    const Step& step = track.steps[id];
    if (isEffectOn(decision, step, output) &&
        (!step.twin ||
         !std::ranges::equal(step.reads, tracks[otherSide(side)].steps[step.twin].reads, {},
                             &Use::value, &Use::value)))
      leads.push_back({side, id});
  }
  return leads;
}

}  // namespace

Blame blameOf(JointRunner& runner, const Signatures& signatures, const formats::Object& given,
              const Parting& parting) {
  constexpr uint64_t workOfStep = 25;
  const Stage& stage = runner.stage();
  const Both<Track> tracks = tracksOf(runner, signatures, given);
  const Both<Values> values{valuesOf(stage, older, tracks[older]),
                            valuesOf(stage, newer, tracks[newer])};
  Blame blame{.work = workOfStep * (tracks[older].steps.size() + tracks[newer].steps.size())};
  for (const std::string& output : parting.outputs) {
    Slicer slicer(stage, tracks, values);
    for (const size_t side : bothSides) {
      for (const Lead& lead : leadsOf(stage, tracks, side, output)) {
        slicer.add(lead);
        const program::Program& program = stage.pair.program(side);
        const program::StatementId setter =
            lead.step ? program.instructions[tracks[side].steps[lead.step].at].statement
                      : program::StatementId();
        if (setter) blame.setters[side].insert(setter);
      }
    }
    std::set<uint32_t> changes = slicer.run();
    if (changes.empty() && parting.changesRun.size() == 1) changes = {parting.changesRun.front()};
    for (const uint32_t change : changes) blame.outputsOfChange[change].insert(output);
    blame.work += slicer.work();
  }
  return blame;
}

}  // namespace cobeq::versions
