#include "schedule/priors.hpp"

#include <array>

namespace cobeq::search {
namespace {

using Table = std::array<std::array<double, strategies>, needs>;

// clang-format off
/// The order of the first tries that every goal is owed; the highest goes first.
constexpr Table precedence{{
    // Splice Follow Solve Repair Cheap Pursue
    {  0,     0,     9,    3,     0,    1},  // Rule
    {  9,     0,     5,    0,     0,    0},  // Ending
    {  8,     0,     8,    0,     0,    0},  // Test
    {  0,     0,     2,    0,     0,    0},  // Edge
    {  0,     0,     8.5,  0,     0,    0},  // Carrier
}};

/// The yields of first tries, as `worthOf` counts gain.
constexpr Table yields{{
    // Splice Follow Solve Repair Cheap Pursue Extend
    {  0,     0,     200,  40,    24,   30,    40},  // Rule
    {  0,     0,     100,  0,     10,   10,    0},   // Ending
    {  0,     0,     50,   0,     10,   10,    0},   // Test
    {  0,     0,     12,   0,     0.3,  0.7,   0},   // Edge
    {  0,     60,    80,   0,     20,   20,    0},   // Carrier
    {  0,     40,    50,   0,     5,    4,     0},   // Showing
    {  0,     20,    30,   0,     4,    3,     0},   // Milder
    {  0,     40,    50,   0,     6,    4,     0},   // Mutant
    {  40,    8,     25,   0,     0.8,  0.9,   0},   // Extra
    {  0,     0,     8,    0,     0.4,  0.2,   0},   // Cleaning
}};
// clang-format on

constexpr double owedYield = 1e6;

enum Family : uint8_t { Owed, ForRules, SharedTraces, SingleGoals };

double entryOf(const Table& table, Arm arm) {
  return table[static_cast<size_t>(arm.need)][static_cast<size_t>(arm.strategy)];
}

Scheduler::Prior priorOf(Arm arm) {
  if (isOwed(arm)) return {entryOf(precedence, arm) * owedYield, Owed};
  const bool shares = arm.strategy <= Strategy::Solve;
  const bool isForRule = arm.need <= Need::Ending;
  double yield = entryOf(yields, arm);
  const double keptByEachTier = shares ? 0.27 : isForRule ? 0.55 : 0.4;
  for (uint32_t tier = 0; tier < arm.tier; ++tier) yield *= keptByEachTier;
  return {yield, shares ? SharedTraces : isForRule ? ForRules : SingleGoals};
}

}  // namespace

bool isOwed(Arm arm) { return arm.tier == 0 && entryOf(precedence, arm) > 0; }

Scheduler makeScheduler() {
  std::vector<Scheduler::Prior> priors;
  priors.reserve(Arm::count);
  for (size_t at = 0; at < Arm::count; ++at) priors.push_back(priorOf(Arm::at(at)));
  // About one and a half finds of each family.
  return {std::move(priors), {1, 30, 10, 3}};
}

double worthOf(const Goal& goal, const Merit& merit) {
  if (!merit.isUsable()) return 0;
  const double polish = merit.isFinal() ? (merit.grade == Grade::Clean ? 0.2 : 0.1) : 0;
  const double shown = merit.shows ? (isOrdinary(merit.grade) ? 1 : 0.5) + polish : 0;
  if (goal.purpose == Purpose::Rule || std::holds_alternative<AtBreach>(goal.aim))
    return (isOrdinary(merit.grade) ? 20 : 16) + 2 * shown;
  if (goal.purpose == Purpose::Boundary)
    return std::holds_alternative<AtTest>(goal.aim) ? 3 + 2 * shown : 0.5 + 1.5 * shown;
  return goal.edit ? 2 * shown : shown;
}

}  // namespace cobeq::search
