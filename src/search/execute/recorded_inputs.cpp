// What recorded inputs are to the search: seeds, and visitors of its boundaries.
#include "execute/recorded_inputs.hpp"

#include <algorithm>

#include "cobeq/formats/value.hpp"
#include "cobeq/search/sides.hpp"
#include "emit/existing_fixtures.hpp"

namespace cobeq::search {
namespace {

struct WatchedSides {
  explicit WatchedSides(const Job& job) : context(job.decision, nullptr, job.configuration) {
    const EarlierAccount earlier(context, job.earlier);
    for (const Goal& goal : context.plan.goals) {
      const formats::BoundarySide* side = earlier.sideOf(goal);
      sides.push_back(side != nullptr && side->status == formats::SideStatus::Exercised ? side
                                                                                        : nullptr);
    }
  }

  Context context;
  std::vector<const formats::BoundarySide*> sides;  ///< For each goal; null if it is none.
};

class SideLookout {
 public:
  explicit SideLookout(std::shared_ptr<const WatchedSides> watched)
      : watched_(std::move(watched)), machine_(watched_->context.decision) {
    for (const formats::BoundarySide* side : watched_->sides) wanted_.push_back(side != nullptr);
  }

  std::vector<const formats::BoundarySide*> see(const formats::Object& given) {
    std::vector<const formats::BoundarySide*> reached;
    if (std::ranges::count(wanted_, true) == 0 || machine::loadGiven(machine_, given)) return {};
    const Context& context = watched_->context;
    const Input input = context.space.inputOf(machine_);
    trace_.path.clear();
    Watcher watcher(context, machine_, trace_, wanted_, [&](GoalId goal, Match&& match) {
      if (!match.truth.isTrue()) return;
      wanted_[goal.index] = false;
      reached.push_back(watched_->sides[goal.index]);
    });
    trace_.outcome = machine_.run({.observer = &watcher, .path = &trace_.path});
    watcher.finish([&](uint32_t variable) {
      const bool isInRecord =
          context.space.slots()[context.space.variable(variable).group].row.has_value();
      return std::vector<machine::Tracked>(isInRecord ? 0 : 1, input[variable]);
    });
    return reached;
  }

 private:
  std::shared_ptr<const WatchedSides> watched_;
  machine::Machine machine_;
  std::vector<bool> wanted_;
  Trace trace_;
};

}  // namespace

std::function<SideWatch()> sideWatchesOf(const Job& job) {
  return [watched = std::make_shared<const WatchedSides>(job)]() -> SideWatch {
    return [lookout = std::make_shared<SideLookout>(watched)](const formats::Object& given) {
      return lookout->see(given);
    };
  };
}

void addRecordedSeeds(const Job& job, Context& context, Runner& runner) {
  if (!job.configuration.seeds) return;
  for (const auto& [line, place] : formats::readJsonLines(job.configuration.seeds->text)) {
    const auto* given = line.as<formats::Object>();
    const auto problem =
        given != nullptr ? machine::loadGiven(runner.machine(), *given) : "it is not a JSON object";
    if (problem) {
      throw InputError(place, "this seed is refused: " + *problem,
                       "write the file again with `cobeq replay --seeds`");
    }
    runner.settle(context.seeds.emplace_back(context.space.inputOf(runner.machine())));
  }
}

}  // namespace cobeq::search
