// What recorded inputs are to the search: seeds, and visitors of its boundaries.
#include "execute/recorded_inputs.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"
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
      : watched_(std::move(watched)),
        context_(watched_->context),
        machine_(context_.decision),
        wanted_(context_.plan),
        readings_(context_.plan.goals.size()),
        coverage_(context_.program) {
    for (const GoalId id : context_.plan.goals.ids()) {
      wanted_.set(id, watched_->sides[id.index] != nullptr);
      left_ += wanted_.has(id) ? 1 : 0;
    }
  }

  std::vector<const formats::BoundarySide*> see(const formats::Object& given) {
    if (left_ == 0 || machine::loadGiven(machine_, given)) return {};
    const Input input = context_.space.inputOf(machine_);
    path_.clear();
    readings_.clear();
    std::vector<uint8_t> watched = wanted_.watched();
    std::ranges::replace(watched, 1, machine::always);
    Watcher watcher(context_, machine_, {&wanted_, &readings_});
    machine_.run({.observer = &watcher, .watched = watched.data(), .path = &path_});
    coverage_.read(path_);
    watcher.finish(coverage_, [&](uint32_t variable) {
      const bool isInRecord = context_.space.slotOf(variable).row.has_value();
      return std::vector<machine::Tracked>(isInRecord ? 0 : 1,
                                           context_.space.valueOf(input, {0, variable}));
    });
    return mapped(readings_.met(), [&](GoalId id) {
      wanted_.set(id, false);
      --left_;
      return watched_->sides[id.index];
    });
  }

 private:
  std::shared_ptr<const WatchedSides> watched_;
  const Context& context_;
  machine::Machine machine_;
  Wanted wanted_;
  size_t left_ = 0;
  Readings readings_;
  Coverage coverage_;
  std::vector<program::InstructionId> path_;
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
    context.space.takeForReal(context.seeds.back());
  }
}

}  // namespace cobeq::search
