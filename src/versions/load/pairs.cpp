// Loads two versions, and gives them one configuration and one set of keys.
#include "cobeq/versions/pairs.hpp"

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/front/program/reference.hpp"
#include "load/keys.hpp"

namespace cobeq::versions {
namespace {

using project::Loaded;

std::vector<Loaded> loadAll(const project::Request& request) {
  std::vector<Loaded> all;
  for (project::Attempt& attempt : project::load(request)) {
    if (!attempt.loaded) throw InputError(std::move(attempt.errors));
    all.push_back(*std::move(attempt.loaded));
  }
  return all;
}

void reload(Loaded& loaded, const project::Request& request) {
  Diagnostics warnings = std::move(loaded.warnings);
  loaded = project::loadAgain(loaded, request, *loaded.bundle);
  loaded.warnings = std::move(warnings);
}

/// A version that the configuration does not name takes what fits it from the other's decision.
void shareConfiguration(Pair& pair, size_t side) {
  const formats::DecisionConfiguration& other = pair.loaded[otherSide(side)].request.wanted;
  project::Request request = pair.loaded[side].request;
  formats::DecisionConfiguration& wanted = request.wanted;
  if (!wanted.name.text.empty() || other.name.text.empty()) return;
  const auto take = [&](const auto& from, auto& to, auto fieldOf) {
    std::ranges::copy_if(from, std::back_inserter(to), [&](const auto& one) {
      return program::findReference(pair.program(side), std::invoke(fieldOf, one).text).index() ==
             0;
    });
  };
  for (const auto corrections : {&formats::DecisionConfiguration::inputs,  //
                                 &formats::DecisionConfiguration::outputs}) {
    take((other.*corrections).add, (wanted.*corrections).add, std::identity());
    take((other.*corrections).remove, (wanted.*corrections).remove, std::identity());
  }
  take(other.dates, wanted.dates, &formats::DateField::field);
  take(other.examples, wanted.examples, &formats::Examples::field);
  wanted.keys = other.keys;
  try {
    reload(pair.loaded[side], request);
  } catch (const InputError&) {
    // The decision is then as its source alone says.
  }
}

void matchKeys(Pair& pair, size_t side) {
  const std::vector<formats::Alias> aliases = aliasesToMatch(pair, side);
  if (aliases.empty()) return;
  project::Request request = pair.loaded[side].request;
  for (const formats::Alias& alias : aliases) {
    const std::optional<analysis::Field> like =
        fieldNamed(pair.decision(otherSide(side)), alias.key.text);
    request.wanted.aliases.push_back(alias);
    if (!like || like->reference == alias.field.text) continue;
    pair.matched.push_back(side == newer ? analysis::Renaming{like->reference, alias.field.text}
                                         : analysis::Renaming{alias.field.text, like->reference});
  }
  reload(pair.loaded[side], request);
  pair.hasBorrowedKeys[side] = true;
}

/// They only spare the new version's search the inputs that cannot count, so it can do without.
void shareAssumptions(Pair& pair) {
  project::Request request = pair.loaded[newer].request;
  request.wanted.assume = mapped(pair.loaded[older].request.wanted.assume, [&](const auto& one) {
    return formats::Placed{inNewNames(pair, one.text)};
  });
  if (request.wanted.assume.empty() && pair.program(newer).assumptions.empty()) return;
  request.wanted.program = {pair.program(newer).mainUnit().name};
  for (int tries = 0; tries < 2; ++tries) {
    std::vector<project::Attempt> attempts = project::load(request);
    if (!attempts.empty() && attempts.front().loaded) {
      attempts.front().loaded->warnings = std::move(pair.loaded[newer].warnings);
      pair.loaded[newer] = *std::move(attempts.front().loaded);
      return;
    }
    request.wanted.assume.clear();
  }
}

Pair pairOf(Loaded old, Loaded now) {
  Pair pair{{std::move(old), std::move(now)}};
  for (const size_t side : bothSides) shareConfiguration(pair, side);
  pair.source = analysis::changesBetween(pair.decision(older), pair.decision(newer));
  for (const size_t side : {newer, older}) matchKeys(pair, side);
  shareAssumptions(pair);
  return pair;
}

}  // namespace

std::vector<Pair> loadPairs(const RequestPair& requests, Both<std::vector<std::string>>& unpaired) {
  Both<project::Request> both = requests.requests;
  for (const std::string& condition : requests.assumptions)
    both[older].wanted.assume.push_back({condition, {"--assume"}});
  for (project::Request& request : both) request.wanted.properties.clear();
  Both<std::vector<Loaded>> all{loadAll(both[older]), loadAll(both[newer])};
  const auto nameOf = [](const Loaded& one) { return one.decision.program->mainUnit().name; };
  const bool isChosen = both[older].wanted.program || !both[older].wanted.name.text.empty();
  std::vector<Pair> pairs;
  const bool areLone = all[older].size() == 1 && all[newer].size() == 1;
  for (Loaded& old : all[older]) {
    const auto like =
        areLone ? all[newer].begin() : std::ranges::find(all[newer], nameOf(old), nameOf);
    if (like == all[newer].end()) {
      unpaired[older].push_back(nameOf(old));
      continue;
    }
    pairs.push_back(pairOf(std::move(old), std::move(*like)));
    all[newer].erase(like);
  }
  if (!isChosen) std::ranges::transform(all[newer], std::back_inserter(unpaired[newer]), nameOf);
  return pairs;
}

}  // namespace cobeq::versions
