#include "cobeq/generate/generate.hpp"

#include <fmt/core.h>

#include "write_up.hpp"

namespace cobeq::generate {
namespace {

/// A run that fires a proved rule shows a fault in the prover, so that none of its proofs can
/// stand, unless it has the invalid digits that a proof may leave aside.
void checkProofs(Context& context, const Pool& pool, suite::Inventory& inventory) {
  for (const Goal& goal : context.plan.goals) {
    if (goal.purpose != Purpose::Rule || goal.impossible.empty() ||
        pool.visitors[goal.site].isEmpty())
      continue;
    if (context.space.isOdd(pool.samples[pool.visitors[goal.site].samples().front()].input))
      continue;
    const suite::InventoryRule& rule = inventory.rules[goal.rule.index];
    inventory.findings.push_back(
        {"internal error",
         fmt::format("a run fires {}, against the proof that {}; all proofs are withdrawn", rule.id,
                     goal.impossible),
         rule.id, rule.file, rule.lines.front()});
    for (Goal& other : context.plan.goals) other.impossible.clear();
  }
}

}  // namespace

void generate(const Job& job, suite::Suite& suite, suite::Inventory& inventory) {
  Context context(job.decision, job.twin, job.configuration);
  Crew crew(context, job.threads, job.progress);
  const Pool pool = search(context, crew);
  checkProofs(context, pool, inventory);
  std::vector<Written> fixtures = writeFixtures(context, crew, select(context, crew, pool));
  writeAccount(context, crew.first(), pool, fixtures, suite, inventory);
  for (Written& written : fixtures) suite.fixtures.push_back(std::move(written.fixture));
}

}  // namespace cobeq::generate
