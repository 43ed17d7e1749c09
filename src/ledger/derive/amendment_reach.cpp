#include "derive/amendment_reach.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/prove/versions.hpp"
#include "derive/earlier_suite.hpp"

namespace cobeq::ledger {
namespace {

constexpr const char* endingKey = "$abend";

/// An earlier call can leave nothing for a later one.
bool startsAfresh(const analysis::Decision& decision) {
  const analysis::Calling calling = analysis::callingOf(decision);
  if (calling == analysis::Calling::Transaction || calling == analysis::Calling::JobStep)
    return decision.ports->tables.empty();
  return decision.interface.state.empty() && decision.ports->all.empty();
}

/// The key of an answer that stands for an output of the proof.
std::string keyOfCompared(const std::string& key) {
  return key.starts_with('$') ? key.substr(0, key.find('.')) : key;
}

class ReachFinder {
 public:
  ReachFinder(const analysis::Decision& older, const analysis::Decision& newer,
              const AppliedLedger& decided, const std::vector<uint32_t>& entries)
      : older_(older), newer_(newer), without_(older), with_(newer) {
    reach_.proof.entries = entries;
    for (const analysis::Rule& rule : decided.legacy.decision.rules) {
      const auto amendsIt = [&](uint32_t number) {
        return decided.entry(number).rules.front().anchor == rule.anchor;
      };
      if (std::ranges::any_of(entries, amendsIt)) reach_.proof.rules.push_back(rule.id);
    }
    reach_.proof.isAssuming = !older.program->assumptions.empty();
    reach_.proof.needsNoEarlierCall = !startsAfresh(older) || !startsAfresh(newer);
    for (const analysis::Rule& rule : older.rules) known_.insert(rule.id);
  }

  void runFixtures(const formats::Suite& suite) {
    for (const formats::Fixture& fixture : suite.fixtures) {
      if (tried_.insert(formats::shortHashOf({fixture.given})).second)
        run(fixture.id, fixture.given);
    }
  }

  AmendmentReach finish() {
    if (reach_.proof.needsNoEarlierCall) runSequences();
    prove::VersionsQuestion question;
    for (const auto& [key, witness] : reach_.changedOutputs) {
      if (std::ranges::count(question.seeds, witness.given) == 0)
        question.seeds.push_back(witness.given);
    }
    for (const auto* inputs : {&changing_, &steady_})
      question.seeds.insert(question.seeds.end(), inputs->begin(), inputs->end());
    const prove::VersionsProof whole = proveAndRun(question);
    question.exceptOld = armsIn(older_);
    question.exceptNew = armsIn(newer_);
    reach_.isAlwaysFired = !older_.rules[analysis::RuleId(0)].arm;
    const bool keepsOthers =
        !reach_.isAlwaysFired && (whole.isSame() || proveAndRun(question).isSame());
    // A run overrides a proof.
    reach_.proof.keepsOtherAnswers = keepsOthers && !reach_.outside;
    sortOutputs(whole);
    return std::move(reach_);
  }

 private:
  static constexpr size_t mostChanging = 8;
  static constexpr size_t mostSteady = 24;

  bool isAmended(const std::string& rule) const {
    return std::ranges::count(reach_.proof.rules, rule) > 0;
  }
  bool firesAmended(const analysis::Decision& decision, const PlainAnswer& answer) const {
    return std::ranges::any_of(
        answer.entered, [&](analysis::RuleId id) { return isAmended(decision.rules[id].id); });
  }
  bool hasChanged(std::string_view key) const {
    return std::ranges::any_of(reach_.changedOutputs, [&](const auto& one) {
      return one.first == key || (key == "$calls" && one.first == "$tables");
    });
  }

  std::vector<program::ArmId> armsIn(const analysis::Decision& decision) const {
    std::vector<program::ArmId> arms;
    for (const analysis::Rule& rule : decision.rules) {
      if (rule.arm && isAmended(rule.id)) arms.push_back(rule.arm);
    }
    return arms;
  }

  bool firesInEarlierCall(machine::Machine& model, const formats::Object& given) const {
    const program::Program& program = *model.decision().program;
    std::vector<uint64_t> counts(program.instructions.size());
    machine::loadGiven(model, given, {.counts = counts.data()});
    return std::ranges::any_of(armsIn(model.decision()), [&](program::ArmId arm) {
      return counts[program.arms[arm].enter.index] > 0;
    });
  }

  /// Returns them all. A key that only one version has in its interface is no change.
  std::vector<std::string> noteOutputs(const PlainAnswer& was, const PlainAnswer& now,
                                       const ReachWitness& input) {
    std::vector<std::string> all;
    const auto note = [&](const std::string& key, const std::vector<std::string>& changes) {
      all.insert(all.end(), changes.begin(), changes.end());
      if (!changes.empty() && !hasChanged(key))
        reach_.changedOutputs.push_back({key, {input.fixture, input.given, changes}});
    };
    const formats::Value* abend = formats::find(now.expect, endingKey);
    if (!now.problem.empty()) {
      note(endingKey, {"it has no answer any more: " + now.problem});
    } else if (abend != nullptr && formats::find(was.expect, endingKey) == nullptr) {
      note(endingKey, {"it now ends in the abend " + formats::toJsonLine(*abend)});
    } else {
      for (const auto& output : was.expect) note(output.first, changedValues({output}, now.expect));
    }
    return all;
  }

  void noteRules(const PlainAnswer& answer, const PlainAnswer& other, bool firesNow,
                 const ReachWitness& witness) {
    for (const std::string& rule : answer.fires) {
      const auto isIt = [&](const ReachedRule& one) {
        return one.rule == rule && one.firesNow == firesNow;
      };
      if (known_.contains(rule) && !isAmended(rule) && std::ranges::count(other.fires, rule) == 0 &&
          std::ranges::none_of(reach_.rules, isIt))
        reach_.rules.push_back({rule, firesNow, witness});
    }
  }

  void run(const std::string& fixture, const formats::Object& given) {
    const PlainAnswer was = plainAnswer(without_, given);
    if (!was.problem.empty()) return;
    const PlainAnswer now = plainAnswer(with_, given);
    ReachWitness witness{fixture, given};
    witness.changes = noteOutputs(was, now, witness);
    const bool fires = firesAmended(older_, was) || firesAmended(newer_, now);
    std::vector<formats::Object>& alike = fires ? changing_ : steady_;
    if (!fixture.empty() && alike.size() < (fires ? mostChanging : mostSteady))
      alike.push_back(given);
    if (now.problem.empty()) {
      noteRules(now, was, true, witness);
      noteRules(was, now, false, witness);
    }
    if (fires || witness.changes.empty()) return;
    const bool isLater = firesInEarlierCall(without_, given) || firesInEarlierCall(with_, given);
    std::optional<ReachWitness>& kept = isLater ? reach_.laterCall : reach_.outside;
    if (!kept) kept = std::move(witness);
  }

  /// A call that fires the rule, once or a few times, and then one that does not.
  void runSequences() {
    for (const size_t repeats : {1, 5}) {
      for (formats::Object first : changing_) {
        formats::List calls = formats::memberAs<formats::List>(first, "$before");
        for (const char* key : {"$before", "$files", "$tables"}) formats::removeKey(first, key);
        calls.insert(calls.end(), repeats, {first});
        for (formats::Object last : steady_) {
          if (reach_.laterCall) return;
          formats::removeKey(last, "$before");
          last.emplace_back("$before", formats::Value{calls});
          run("", last);
        }
      }
    }
  }

  prove::VersionsProof proveAndRun(const prove::VersionsQuestion& question) {
    prove::VersionsProof proof = prove::proveVersions(older_, newer_, question);
    for (const formats::Object& suspect : proof.suspects) run("", suspect);
    return proof;
  }

  /// No output is sure to stay unless the run is sure to end as it did.
  void sortOutputs(const prove::VersionsProof& proof) {
    std::map<std::string, bool> isProved;
    std::vector<std::string> keys;
    for (const prove::ComparedOutput& output : proof.outputs) {
      const auto [found, isNew] = isProved.emplace(keyOfCompared(output.key), true);
      if (isNew) keys.push_back(found->first);
      found->second = found->second && !output.obstacle;
    }
    const bool endsAlike = isProved[endingKey] && !hasChanged(endingKey);
    for (const std::string& key : keys) {
      if (key == endingKey || hasChanged(key)) continue;
      (endsAlike && isProved[key] ? reach_.proof.keptOutputs : reach_.openOutputs).push_back(key);
    }
  }

  const analysis::Decision& older_;
  const analysis::Decision& newer_;
  machine::Machine without_;
  machine::Machine with_;
  std::set<std::string> known_;  ///< The rules that the older one has.
  std::set<std::string> tried_;
  std::vector<formats::Object> changing_;  ///< Fixtures that fire an amended rule,
  std::vector<formats::Object> steady_;    ///< and those that do not.
  AmendmentReach reach_;
};

}  // namespace

AmendmentReach reachOfLastEntry(const AppliedLedger& before, const AppliedLedger& after,
                                const formats::Suite& earlier, const formats::Suite& later) {
  ReachFinder finder(before.model().decision, after.model().decision, after,
                     {after.ledger.back().number});
  finder.runFixtures(later);
  finder.runFixtures(earlier);
  return finder.finish();
}

std::vector<uint32_t> amendmentsOf(const AppliedLedger& decided) {
  return mapped(decided.reach, [](const auto& one) { return one.first; });
}

std::optional<formats::AmendmentProof> proofOfAmendments(const AppliedLedger& decided,
                                                         const formats::Suite& suite) {
  if (!decided.amended) return std::nullopt;
  ReachFinder finder(decided.legacy.decision, decided.amended->decision, decided,
                     amendmentsOf(decided));
  finder.runFixtures(suite);
  return finder.finish().proof;
}

}  // namespace cobeq::ledger
