// What an earlier suite passes on to the next, and what the next would change of it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/update_suite.hpp"
#include "cobeq/machine/journal.hpp"

namespace cobeq::ledger {

/// Of all that steers the search, but not of comments, layout or the order of paragraphs.
std::string searchHashOf(const analysis::Decision& decision,
                         const formats::DecisionConfiguration& configuration);

/// The suite, and its inventory if it has one. That has no `sourceHash` if it was edited.
project::Skeleton readEarlier(const std::filesystem::path& suiteFile);
/// What else than its fixtures keeps `earlier` from being the suite of `skeleton`; empty if
/// nothing.
std::string partingOf(const project::Skeleton& earlier, const project::Skeleton& skeleton);

/// A fixture of `earlier` in the keys of `skeleton`, without inputs that that no longer has.
formats::Fixture inPresentKeys(formats::Fixture fixture, const formats::Suite& earlier,
                               const formats::Suite& skeleton);
/// All of its fixtures.
std::vector<formats::Fixture> inPresentKeys(const formats::Suite& earlier,
                                            const formats::Suite& skeleton);

struct PlainAnswer {
  std::string problem;  ///< Why there is no answer; empty if there is one.
  formats::Object expect;
  std::vector<std::string> unset;
  std::vector<analysis::RuleId> entered;  ///< In the order of the run, with repeats.
  std::vector<std::string> fires;
};

PlainAnswer plainAnswer(machine::Machine& model, const formats::Object& given,
                        machine::Journal* journal = nullptr);

/// Each as `fee was "18.00", and is now "19.00"`. What only `now` has is no change.
std::vector<std::string> changedValues(const formats::Object& was, const formats::Object& now);

/// Adds the inputs of a JSON Lines file that neither `fixtures` nor `excluded` has yet. Throws an
/// InputError for one that the model refuses, or has no answer to.
void addOwnInputs(const std::filesystem::path& file, const analysis::Decision& decision,
                  const std::vector<formats::Fixture>& excluded,
                  std::vector<formats::Fixture>& fixtures);

/// The expected values of `earlier` that `decided` no longer gives, that were edited by hand, or
/// whose fixture the inventory lists and the suite lacks.
std::vector<Change> changesOf(const project::Skeleton& earlier, const formats::Suite& skeleton,
                              const AppliedLedger& decided);
/// Takes all but the user's own out of `fixtures`.
void dropGenerated(std::vector<formats::Fixture>& fixtures, std::vector<Change>& changes);
/// The fixtures of `earlier` that `later` lacks, unless `known` has them.
void addDropped(const formats::Suite& earlier, const formats::Suite& later,
                std::vector<Change>& known);

/// The rules and sides of boundaries that `earlier` has proved unreachable, and `later` has not.
void addWithdrawnProofs(const formats::Inventory& earlier, const formats::Inventory& later,
                        std::vector<Change>& changes);

}  // namespace cobeq::ledger
