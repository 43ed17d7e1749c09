#include "witness/confirm.hpp"

#include <fmt/core.h>

#include "cobeq/base/parallel.hpp"

namespace cobeq::versions {
namespace {

namespace gnucobol = harness::gnucobol;

struct Said {
  Confirmation confirmation = Confirmation::Confirmed;
  std::string reason;
};

std::string_view nameOfSide(size_t side) { return side == older ? "old" : "new"; }

Said saidOf(const formats::FixtureResult& result, size_t side) {
  if (result.status == formats::Status::Passed) return {};
  if (result.status == formats::Status::Skipped || result.differences.empty()) {
    return {Confirmation::Unconfirmed,
            fmt::format("in the {} version, {}", nameOfSide(side), result.cause)};
  }
  return {Confirmation::Refuted,
          fmt::format("the {} version answers otherwise than its model in {}", nameOfSide(side),
                      result.differences.front().key)};
}

/// With the other dialect's answer, which is what GnuCOBOL must give if the suite's is `ibm`.
formats::Fixture fixtureFor(search::Grader& grader, machine::Machine& model,
                            const formats::Object& given) {
  formats::Fixture fixture = grader.fixtureOf(given);
  if (loadGiven(model, given) || !model.run().hasAnswer()) return {};
  machine::Answer answer = machine::answerOf(model);
  if (fixture.expect == answer.expect) return fixture;
  return {.given = given, .expect = std::move(answer.expect), .unset = std::move(answer.unset)};
}

std::vector<Said> askCompiler(const Stage& stage, const CompareOptions& options,
                              const gnucobol::Compiler& compiler, size_t side,
                              std::span<const Witness> witnesses) {
  project::Loaded loaded = stage.pair.loaded[side];
  if (loaded.decision.program->dialect().isIbm()) {
    // Any decision here asks for the other dialect.
    loaded.otherDialect = loaded.decision;
    loaded = project::loadAgain(loaded, loaded.request, *loaded.bundle);
    if (!loaded.otherDialect) throw InputError(loaded.warnings);
  }
  const analysis::Decision& compiled = loaded.otherDialect ? *loaded.otherDialect : loaded.decision;
  const search::LiveModel model{stage.frames[side], loaded.request.wanted, loaded.decision,
                                loaded.otherDialect ? &compiled : nullptr};
  search::Grader grader(model);
  machine::Machine machine(loaded.decision);
  formats::Suite suite = stage.frames[side];
  std::vector<size_t> asked;
  for (size_t at = 0; at < witnesses.size(); ++at) {
    const formats::Object& given = witnesses[at].given;
    if (formats::find(witnesses[at].answers[side], "$error") != nullptr) continue;
    suite.fixtures.push_back(
        fixtureFor(grader, machine, stage.interfaces.narrowed(side, given).value_or(given)));
    suite.fixtures.back().id = fmt::format("witness-{}", at + 1);
    asked.push_back(at);
  }
  std::vector<Said> said(witnesses.size(),
                         {Confirmation::Unconfirmed, "the new version has no defined result"});
  if (asked.empty()) return said;
  const formats::Evidence evidence = gnucobol::confirm(
      compiler, suite, compiled, {.checksRules = false, .scripts = options.scriptsOf(compiled)});
  for (size_t at = 0; at < asked.size(); ++at) said[asked[at]] = saidOf(evidence.results[at], side);
  return said;
}

std::string firstErrorOf(const InputError& error) {
  const Diagnostics& all = error.diagnostics();
  const auto first = std::ranges::find(all, Severity::Error, &Diagnostic::severity);
  return (first != all.end() ? *first : all.back()).message;
}

}  // namespace

void confirmWitnesses(const Stage& stage, const CompareOptions& options,
                      std::span<Witness> witnesses) {
  if (witnesses.empty()) return;
  Both<std::vector<Said>> said;
  const auto sayOfAll = [&](size_t side, const std::string& reason) {
    said[side].assign(witnesses.size(), {Confirmation::Unconfirmed, reason});
  };
  std::optional<gnucobol::Compiler> compiler;
  try {
    for (const size_t side : bothSides) sayOfAll(side, "it was not asked");
    if (options.scriptsOf) compiler = gnucobol::findCompiler();
  } catch (const InputError& error) {
    sayOfAll(older, firstErrorOf(error));
  }
  if (compiler) options.progress(stage.pair.decision(newer).name + ": confirming the witnesses");
  parallelFor(compiler ? 2 : 0, options.threads, [&](size_t side, size_t) {
    try {
      said[side] = askCompiler(stage, options, *compiler, side, witnesses);
    } catch (const InputError& error) {
      sayOfAll(side, fmt::format("the {} version does not build: {}", nameOfSide(side),
                                 firstErrorOf(error)));
    }
  });
  for (size_t at = 0; at < witnesses.size(); ++at) {
    const Said& worst =
        said[said[newer][at].confirmation > said[older][at].confirmation ? newer : older][at];
    witnesses[at].confirmation = worst.confirmation;
    witnesses[at].reason = worst.reason;
  }
}

}  // namespace cobeq::versions
