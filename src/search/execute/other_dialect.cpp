#include "execute/other_dialect.hpp"

#include <algorithm>
#include <set>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/dialect.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "wording.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

/// A field's bytes as the other dialect holds the same value.
storage::Bytes carried(const machine::Machine& from, const analysis::Field& field,
                       const analysis::Decision& to, const analysis::Field& its) {
  const program::Program& program = *from.decision().program;
  const storage::Format& format = program.formats[field.format];
  storage::Bytes bytes(from.bytesOf(field));
  const bool isNumber =
      format.isNumeric() && storage::decodeNumber(format, program.dialect(), bytes).valid;
  if (isNumber || format.category == storage::Category::Float) {
    auto encoded = analysis::encode(*to.program, its, analysis::decode(program, field, bytes));
    if (auto* same = std::get_if<storage::Bytes>(&encoded)) return std::move(*same);
  } else if (format.usage == storage::Usage::Display) {
    bytes = storage::toLatin1(program.dialect().codePage, bytes);
  }
  bytes.resize(its.size);
  return bytes;
}

/// What each test and store came to, to find where two runs part.
struct Results : machine::Observer {
  struct Result {
    InstructionId at;
    Decimal value;
    bool comparesText = false;
  };
  explicit Results(const std::vector<InstructionId>& path) : path(path) {}

  bool tested(const machine::Tested& test) override {
    all.push_back({path.back(), {test.truth.value}, test.compared >= machine::Compared::Digits});
    return test.truth.isTrue();
  }
  int stored(const machine::Stored& store) override {
    all.push_back({store.at, {store.scaled->value, store.format->scale}});
    return 0;
  }

  const std::vector<InstructionId>& path;
  std::vector<Result> all;
};

std::string describeParting(const program::Program& program, const Results::Result& mine,
                            const Results::Result& theirs) {
  const std::string place = machine::placeOf(program, mine.at);
  if (const auto* branch = std::get_if<program::Branch>(&program.instructions[mine.at].operation)) {
    const bool holds = !mine.value.units.isZero();
    return say(mine.comparesText ? Says::TextsPart : Says::NumbersPart,
               {program.predicates[branch->predicate].text, place, holds ? "true" : "false",
                holds ? "false" : "true"});
  }
  const bool computes =
      std::holds_alternative<program::Compute>(program.instructions[mine.at].operation);
  return say(computes ? Says::ResultsDiffer : Says::ValuesDiffer,
             {program.statements[program.instructions[mine.at].statement].verb, place,
              mine.value.toString(), theirs.value.toString()});
}

/// The first stores that differ, and the test at which the runs part.
void noteWhyTheyPart(const program::Program& program, const Results& own, const Results& other,
                     formats::PlatformDifference& difference) {
  constexpr size_t mostStores = 3;
  std::set<InstructionId> named;
  for (size_t at = 0;
       at < std::min(own.all.size(), other.all.size()) && own.all[at].at == other.all[at].at;
       ++at) {
    if (own.all[at].value == other.all[at].value) continue;
    const bool isTest =
        std::holds_alternative<program::Branch>(program.instructions[own.all[at].at].operation);
    const bool computes =
        std::holds_alternative<program::Compute>(program.instructions[own.all[at].at].operation);
    const bool isNew = named.size() < mostStores && (computes || named.empty()) &&
                       named.insert(own.all[at].at).second;
    if (isTest || isNew)
      difference.reasons.push_back(describeParting(program, own.all[at], other.all[at]));
    difference.comparesText = isTest && own.all[at].comparesText;
    if (isTest) break;
  }
}

}  // namespace

std::vector<analysis::RuleId> firesOf(const analysis::Decision& decision,
                                      const std::vector<InstructionId>& path) {
  if (!decision.rules[analysis::RuleId(0)].arm) return {analysis::RuleId(0)};
  std::vector<analysis::RuleId> fires;
  for (const InstructionId id : path) {
    const auto* enter = std::get_if<program::Enter>(&decision.program->instructions[id].operation);
    if (enter != nullptr && decision.ruleOfArm[enter->arm])
      fires.push_back(decision.ruleOfArm[enter->arm]);
  }
  std::ranges::sort(fires);
  fires.erase(std::unique(fires.begin(), fires.end()), fires.end());
  return fires;
}

std::vector<std::string> idsOf(const analysis::Decision& decision,
                               const std::vector<analysis::RuleId>& rules) {
  std::vector<std::string> ids;
  ids.reserve(rules.size());
  for (const analysis::RuleId rule : rules) ids.push_back(decision.rules[rule].id);
  return ids;
}

bool OtherDialect::runBoth(machine::Machine& own, const Fixed* sequence,
                           machine::Observer* ownObserver, machine::Observer* observer,
                           bool displaysValues) {
  const std::vector<analysis::Field>& fields = decision_.interface.inputs;
  machine_.reset();
  const bool isLoaded =
      sequence == nullptr ||
      !machine::loadGiven(machine_, inLatin1(sequence->given), {.stepLimit = stepLimit_});
  for (size_t at = 0; at < fields.size(); ++at) {
    const analysis::Field& its = other_.interface.inputs[at];
    machine_.put(its.region, its.offset, carried(own, fields[at], other_, its));
  }
  const storage::ByteView clock =
      own.bytesOf({.region = machine::clockRegion, .size = machine::clockSize});
  machine_.put(machine::clockRegion, 0,
               storage::toLatin1(decision_.program->dialect().codePage, clock));
  ownPath_.clear();
  path_.clear();
  own.run({.observer = ownObserver,
           .path = &ownPath_,
           .stepLimit = stepLimit_,
           .displaysValues = displaysValues});
  if (hasSupplies_ && sequence == nullptr) {
    formats::Object given;
    analysis::addStaged(decision_, own.staged(), given);
    auto staged = analysis::stagedOf(other_, inLatin1(given));
    if (auto* same = std::get_if<analysis::Staged>(&staged))
      machine_.stage(std::make_shared<analysis::Staged>(std::move(*same)));
  }
  machine_.run({.observer = observer,
                .path = &path_,
                .stepLimit = stepLimit_,
                .displaysValues = displaysValues});
  return isLoaded;
}

formats::Object OtherDialect::inLatin1(const formats::Object& values) const {
  return analysis::withEffectsInLatin1(decision_, values, decision_.program->dialect().codePage);
}

bool OtherDialect::effectsAgree(const machine::Machine& own) const {
  formats::Object mine;
  formats::Object theirs;
  std::vector<std::string> unset;
  analysis::addObserved(decision_, own.observed(), mine, unset);
  analysis::addObserved(other_, machine_.observed(), theirs, unset, &mine);
  return inLatin1(mine) == theirs;
}

bool OtherDialect::answersAgree(const machine::Machine& own) const {
  if (own.outcome().ending == machine::Ending::Abend)
    return own.outcome().reason == machine_.outcome().reason && effectsAgree(own);
  const analysis::Interface& interface = decision_.interface;
  for (size_t at = 0; at < interface.outputs.size(); ++at) {
    const analysis::Field& its = other_.interface.outputs[at];
    if (!own.isSet(interface.outputs[at])) continue;
    const storage::Bytes bytes = carried(own, interface.outputs[at], other_, its);
    const auto valueOf = [&](storage::ByteView view) {
      return analysis::decode(*other_.program, its, view);
    };
    if (bytes != machine_.bytesOf(its) && !(valueOf(bytes) == valueOf(machine_.bytesOf(its))))
      return false;
  }
  return effectsAgree(own) &&
         (!interface.setsReturnCode || own.returnCode() == machine_.returnCode());
}

bool OtherDialect::differs(machine::Machine& own, const Fixed* sequence, bool displaysValues) {
  return !runBoth(own, sequence, nullptr, nullptr, displaysValues) ||
         own.outcome().ending != machine_.outcome().ending || !answersAgree(own) ||
         (ownPath_ != path_ && firesOf(decision_, ownPath_) != firesOf(other_, path_));
}

formats::PlatformDifference OtherDialect::partingOf(machine::Machine& own, const Fixed* sequence) {
  Results mine(ownPath_);
  Results theirs(path_);
  runBoth(own, sequence, &mine, &theirs);
  formats::PlatformDifference difference{.dialect = "gnucobol",
                                         .fires = idsOf(decision_, firesOf(other_, path_))};
  noteWhyTheyPart(*decision_.program, mine, theirs, difference);
  if (own.outcome().ending == machine::Ending::Abend && !own.outcome().abendIsOrderly) {
    const machine::Note last =
        *std::ranges::find(own.outcome().notes.rbegin(), own.outcome().notes.rend(),
                           own.outcome().at, &machine::Note::at);
    difference.reasons.push_back(
        say(Says::AbendsOnIbm, {machine::describe(*decision_.program, last)}));
  }
  if (machine_.outcome().hasAnswer()) {
    difference.expect = machine::answerOf(machine_).expect;
  } else {
    difference.reasons.push_back(
        say(Says::InGnuCobol, {machine::whyNoAnswer(*other_.program, machine_.outcome())}));
  }
  if (difference.reasons.empty()) difference.reasons.push_back(say(Says::FormsDiffer));
  return difference;
}

formats::PlatformDifference OtherDialect::describe(machine::Machine& own, const Fixed* sequence,
                                                   const std::function<void()>& load) {
  load();
  formats::PlatformDifference difference = partingOf(own, sequence);
  load();
  difference.onlySpelling = !differs(own, sequence, true);
  if (difference.onlySpelling) difference.reasons = {say(Says::SpellingsDiffer)};
  difference.comparesText = difference.comparesText && !difference.onlySpelling;
  return difference;
}

}  // namespace cobeq::search
