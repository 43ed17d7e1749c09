#include "rules/status_tests.hpp"

#include <algorithm>
#include <array>

#include "flow/lifetimes.hpp"
#include "ports/statuses.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// Failures that say something about the data, so that a program can have a rule for them.
constexpr std::array<std::string_view, 9> tellingFailures{"-803", "-811",   "-530", "-532", "-545",
                                                          "-305", "DUPREC", "II",   "35"};

bool isTechnicalFailure(const Status& status) {
  return status.kind != StatusKind::Success && status.kind != StatusKind::Absent &&
         std::ranges::count(tellingFailures, status.name) == 0;
}

/// What a file answers from its records.
void addFileAnswers(const File& file, const Effect& effect, std::vector<Status>& statuses) {
  const auto add = [&](const char* code) {
    statuses.push_back({.name = code, .kind = StatusKind::Absent, .text = code});
  };
  if (effect.kind == EffectKind::Open || effect.kind == EffectKind::Close) return;
  if (effect.kind == EffectKind::Read && !effect.option.empty()) return add("10");
  if (!file.keys.empty()) add(effect.kind == EffectKind::Write ? "22" : "23");
}

bool satisfies(Test test, std::strong_ordering order) {
  switch (test) {
    case Test::Equal:
      return std::is_eq(order);
    case Test::NotEqual:
      return std::is_neq(order);
    case Test::Less:
      return std::is_lt(order);
    case Test::LessOrEqual:
      return std::is_lteq(order);
    case Test::Greater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

}  // namespace

bool writesConstant(const Program& program, const Operation& operation) {
  if (const auto* move = std::get_if<Move>(&operation)) return isLiteral(program.exprs[move->from]);
  const auto* compute = std::get_if<Compute>(&operation);
  if (compute == nullptr) return std::holds_alternative<Fill>(operation);
  if (compute->receivers.size() == 1 && compute->receivers.front().combine == Combine::Subtract) {
    // `SUBTRACT A FROM A` is an old way to write zero.
    const PlaceId taken = program.exprs[compute->value].place;
    return taken &&
           program.places[taken].text == program.places[compute->receivers.front().place].text;
  }
  return constantOf(program, compute->value) &&
         std::ranges::all_of(compute->receivers, [](const Receiver& receiver) {
           return receiver.combine == Combine::Replace;
         });
}

StatusTests::StatusTests(const Decision& decision, Survey& survey)
    : decision_(decision),
      program_(*decision.program),
      survey_(survey),
      instructions_(program_.statements.size()) {
  for (const InstructionId id : program_.instructions.ids()) {
    const StatementId statement = program_.instructions[id].statement;
    if (statement) instructions_[statement].push_back(id);
  }
  for (const Request& request : program_.requests->all) {
    for (const StatusPlace& status : statusPlacesOf(program_, request)) {
      addHolder(status.place, status.facet);
    }
  }
  addCopies();
}

void StatusTests::addHolder(PlaceId id, Facet facet) {
  const Place& place = program_.places[id];
  const ByteRange range{place.region, place.offset, place.size};
  if (std::ranges::count(places_, range, &Holder::range) > 0) return;
  places_.push_back({range, facet});
  holders_ = survey_.footprints.sets().unite(holders_, survey_.footprints.of(id));
}

void StatusTests::addCopies() {
  Footprints& footprints = survey_.footprints;
  BitSets& sets = footprints.sets();
  std::vector<std::pair<PlaceId, Facet>> copies;
  Set otherwiseWritten = 0;
  for (const InstructionId id : program_.instructions.ids()) {
    const Operation& operation = program_.instructions[id].operation;
    const auto* move = std::get_if<Move>(&operation);
    if (const Holder* from = move != nullptr ? holderOf(move->from) : nullptr) {
      for (const PlaceId to : move->to) copies.emplace_back(to, from->facet);
    } else if (!writesConstant(program_, operation)) {
      otherwiseWritten = sets.unite(otherwiseWritten, footprints.of(id).writes);
    }
  }
  for (const auto& [place, facet] : copies) {
    if (sets.intersect(footprints.of(place), otherwiseWritten) == 0) addHolder(place, facet);
  }
}

const StatusTests::Holder* StatusTests::holderOf(ExprId expr) const {
  if (!expr || program_.exprs[expr].kind != ExprKind::Read) return nullptr;
  const Place& place = program_.places[program_.exprs[expr].place];
  const auto found = std::ranges::find_if(places_, [&](const Holder& holder) {
    return holder.range.region == place.region && holder.range.offset <= place.offset &&
           place.offset + place.size <= holder.range.offset + holder.range.size;
  });
  return found != places_.end() && place.isFixed() ? &*found : nullptr;
}

Set StatusTests::testedBy(StatementId statement) const {
  Footprints& footprints = survey_.footprints;
  Set tested = 0;
  for (const InstructionId id : instructions_[statement]) {
    if (!std::holds_alternative<Branch>(program_.instructions[id].operation)) continue;
    tested = footprints.sets().unite(tested, footprints.of(id).reads);
  }
  return tested;
}

bool StatusTests::testsOnly(StatementId statement, Set bytes) const {
  const bool usesFile = std::ranges::any_of(instructions_[statement], [&](InstructionId id) {
    const auto* effect = effectAt(program_, id);
    return effect != nullptr && effect->file && effect->kind != EffectKind::Sort;
  });
  if (usesFile) return true;
  const Set tested = testedBy(statement);
  return onlyChooses(program_.statements[statement]) && tested != 0 &&
         survey_.footprints.sets().isSubset(tested, bytes);
}

std::optional<bool> StatusTests::holds(const Predicate& predicate, const Status& status) const {
  const Holder* holder = holderOf(predicate.left);
  if (holder == nullptr || predicate.test > Test::GreaterOrEqual ||
      !isLiteral(program_.exprs[predicate.right])) {
    return std::nullopt;
  }
  const std::optional<int64_t> number = constantOf(program_, predicate.right);
  if (holder->facet != Facet::Text) {
    if (!number) return std::nullopt;
    const int64_t value = holder->facet == Facet::Number ? status.number : status.detail;
    return satisfies(predicate.test, value <=> *number);
  }
  const Place& place = program_.places[program_.exprs[predicate.left].place];
  const Expr& literal = program_.exprs[predicate.right];
  std::string held = status.text;
  held.resize(holder->range.size, ' ');
  held = held.substr(place.offset - holder->range.offset, place.size);
  std::string text = program_.dialect().codePage.decode(literal.bytes);
  if (number) text.insert(0, held.size() - std::min(held.size(), text.size()), '0');
  text.resize(held.size(), literal.kind == ExprKind::Repeat && !text.empty() ? text[0] : ' ');
  return satisfies(predicate.test, held <=> text);
}

ArmId StatusTests::armTaken(StatementId statement, const Status& status) const {
  InstructionId at = program_.statements[statement].start;
  for (size_t steps = 0; at && steps <= instructions_[statement].size(); ++steps) {
    const Operation& operation = program_.instructions[at].operation;
    if (const auto* enter = std::get_if<Enter>(&operation)) return enter->arm;
    const auto* branch = std::get_if<Branch>(&operation);
    if (const auto* jump = std::get_if<Jump>(&operation)) {
      at = jump->target;
    } else if (const std::optional<bool> isTrue =
                   branch != nullptr ? holds(program_.predicates[branch->predicate], status)
                                     : std::nullopt) {
      at = *isTrue ? branch->whenTrue : branch->whenFalse;
    } else {
      break;
    }
  }
  return {};
}

/// Those of the nearest request before it whose status it tests, or else of all such requests.
std::vector<Status> StatusTests::statusesAt(StatementId statement) const {
  Footprints& footprints = survey_.footprints;
  const Set tested = testedBy(statement);
  std::vector<Status> statuses;
  const auto add = [&](RequestId id, bool isAnyStatus) {
    const PortId port = id ? decision_.ports->wiring[id].port : PortId();
    if (!port) return;
    const Request& request = requestOf(program_, id);
    const auto isTested = [&](const StatusPlace& status) {
      return isAnyStatus || footprints.sets().intersect(footprints.of(status.place), tested) != 0;
    };
    if (std::ranges::none_of(statusPlacesOf(program_, request), isTested)) return;
    const std::vector<Status>& own = decision_.ports->all[port].statuses;
    statuses.insert(statuses.end(), own.begin(), own.end());
    const auto* effect = effectAt(program_, request.at);
    if (effect != nullptr && effect->file) {
      addFileAnswers(program_.files[effect->file], *effect, statuses);
    }
  };
  constexpr int farthest = 40;
  InstructionId at = program_.statements[statement].start;
  for (int step = 0; step < farthest && at && statuses.empty(); ++step) {
    add(requestAt(footprints.graph(), at), false);
    at = decision_.dominator[at];
  }
  for (const bool isAnyStatus : {false, true}) {
    if (!statuses.empty()) break;
    for (const RequestId id : program_.requests->all.ids()) add(id, isAnyStatus);
  }
  return statuses;
}

ArmPurpose StatusTests::purposeOf(ArmId arm) const {
  const StatementId statement = program_.arms[arm].statement;
  if (!onlyChooses(program_.statements[statement]) || !testsOnly(statement, holders_))
    return ArmPurpose::Other;
  const std::vector<Status> statuses = statusesAt(statement);
  std::vector<Status> taking;
  for (const Status& status : statuses) {
    const ArmId taken = armTaken(statement, status);
    if (!taken) return ArmPurpose::Other;
    if (taken == arm) taking.push_back(status);
  }
  const auto takes = [&](StatusKind kind) {
    return std::ranges::count(taking, kind, &Status::kind) > 0;
  };
  if (std::ranges::none_of(taking, isTechnicalFailure)) {
    if (takes(StatusKind::Success)) return ArmPurpose::Success;
    return taking.empty() ? ArmPurpose::Failure : ArmPurpose::Other;
  }
  // An arm for all else takes the successes with a warning too, but is there for the failures.
  const auto plain = std::ranges::find(statuses, StatusKind::Success, &Status::kind);
  if (takes(StatusKind::Success) && std::ranges::count(taking, plain->name, &Status::name) > 0)
    return ArmPurpose::Success;
  return takes(StatusKind::Absent) ? ArmPurpose::FailureOrAbsence : ArmPurpose::Failure;
}

}  // namespace cobeq::analysis
