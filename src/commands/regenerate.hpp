// What an earlier suite passes on to the next, and what the next would change of it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/commands/load.hpp"

namespace cobeq::commands {

/// Of all that steers the search, but not of comments, layout or the order of paragraphs.
std::string searchHashOf(const decision::Decision& decision,
                         const suite::DecisionConfiguration& configuration);

/// The decision's suite and inventory in `out`, if there is a suite.
std::optional<Skeleton> readEarlier(const std::filesystem::path& out, const std::string& name);
/// What else than its fixtures keeps `earlier` from being the suite of `skeleton`; empty if
/// nothing.
std::string partingOf(const Skeleton& earlier, const Skeleton& skeleton);

/// The suite's fixtures, with `given` in the decision's present keys and without fields that it no
/// longer has.
std::vector<suite::Fixture> carriedOver(const suite::Suite& earlier, const suite::Suite& skeleton);

/// Adds the inputs of a JSON Lines file that `fixtures` does not have yet. Throws an InputError for
/// one that the model refuses, or has no answer to.
void addOwnInputs(const std::filesystem::path& file, const decision::Decision& decision,
                  std::vector<suite::Fixture>& fixtures);

struct Change {
  std::string rule;
  std::string fixture;
  std::string text;
};

/// The expected values of `earlier` that the model no longer gives, that were edited by hand, or
/// whose fixture the inventory lists and the suite lacks.
std::vector<Change> changesOf(const suite::Suite& earlier, const suite::Inventory& inventory,
                              const suite::Suite& skeleton, const decision::Decision& decision);
/// Takes all but the user's own out of `fixtures`.
void dropGenerated(std::vector<suite::Fixture>& fixtures, std::vector<Change>& changes);
/// The fixtures of `earlier` that `later` lacks, unless `known` has them.
void addDropped(const suite::Suite& earlier, const suite::Suite& later, std::vector<Change>& known);

/// Rule by rule.
std::string describe(const std::vector<Change>& changes, const suite::Inventory& inventory);

}  // namespace cobeq::commands
