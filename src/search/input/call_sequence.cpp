// Sequences of calls, and the runner's ways of making them.
#include "input/call_sequence.hpp"

#include <algorithm>

#include "execute/runner.hpp"

namespace cobeq::search {

uint64_t callCountOf(const Calls& calls) {
  uint64_t length = 0;
  for (const Streak& streak : calls) length += streak.times;
  return length;
}

Calls followedBy(Calls calls, std::shared_ptr<const Input> input) {
  calls.push_back({std::move(input)});
  return calls;
}

Calls firstOf(const Calls& calls, uint64_t count) {
  Calls first;
  for (size_t at = 0; at < calls.size() && count > 0; ++at) {
    first.push_back({calls[at].input, std::min(calls[at].times, count)});
    count -= first.back().times;
  }
  return first;
}

Calls regrouped(const Calls& calls, uint64_t singles) {
  Calls grouped;
  for (const Streak& streak : calls) {
    if (!grouped.empty() && *grouped.back().input == *streak.input) {
      grouped.back().times += streak.times;
    } else if (streak.times > 0) {
      grouped.push_back(streak);
    }
  }
  Calls last;
  while (last.size() < singles && !grouped.empty()) {
    last.push_back({grouped.back().input});
    if (--grouped.back().times == 0) grouped.pop_back();
  }
  grouped.insert(grouped.end(), last.rbegin(), last.rend());
  return grouped;
}

bool Runner::callEach(const Calls& calls, const std::function<bool(size_t)>& call,
                      Symbols* symbols) {
  bool isFirst = true;
  for (size_t at = 0; at < calls.size(); ++at) {
    const Input& input = *calls[at].input;
    const bool isVaried = at == among_.varied;
    for (uint64_t done = 0; done < calls[at].times; ++done) {
      if (std::exchange(isFirst, false)) {
        world_.load(machine_, input, symbols, isVaried);
      } else {
        if (!canCallAgain(machine_.outcome())) return false;
        machine_.callAgain();
        world_.loadNext(machine_, input, isVaried);
      }
      const bool goesOn = call(at);
      work_ += machine_.outcome().steps + world_.work() + 20;
      if (!goesOn) return false;
    }
  }
  return true;
}

void Runner::watchCalls(
    const Calls& calls,
    const std::function<bool(const std::vector<program::InstructionId>&)>& see) {
  std::vector<program::InstructionId> path;
  callEach(calls, [&](size_t) {
    path.clear();
    return machine_.run({.path = &path, .stepLimit = stepLimit_}).hasAnswer() && see(path);
  });
}

std::optional<Fixed> Runner::fix(const Calls& calls) {
  std::vector<Fixed> all;
  std::vector<program::InstructionId> path;
  const uint64_t length = callCountOf(calls);
  const bool isWhole = callEach(calls, [&](size_t) {
    Fixed& call = all.emplace_back(Fixed{startOf(machine_)});
    machine_.run({.path = all.size() < length ? &path : nullptr, .stepLimit = stepLimit_});
    call.staged = std::make_shared<analysis::Staged>(world_.staged(machine_));
    return true;
  });
  return isWhole ? std::optional(joined(std::move(all), path)) : std::nullopt;
}

formats::Object Runner::givenOf(const Fixed& sequence) {
  const auto givenOfCall = [&](const Fixed& call) {
    loadFixed(machine_, {call.start, call.staged});
    formats::Object given = context_.space.fieldsOf(machine_);
    analysis::Staged staged = *call.staged;
    // A file outlives a call, and only one call may give its records.
    if (&call != &sequence) std::ranges::fill(staged.files, std::vector<analysis::Buffer>());
    if (!context_.space.supplies().isEmpty) analysis::addStaged(context_.decision, staged, given);
    for (const char* key : {"$files", "$tables"}) {
      if (&call != &sequence) formats::removeKey(given, key);
    }
    return given;
  };
  formats::List before;
  for (const Fixed& call : sequence.earlier) before.push_back({givenOfCall(call)});
  formats::Object given = givenOfCall(sequence);
  given.emplace_back("$before", formats::Value{std::move(before)});
  return given;
}

void Runner::traceAmongCalls(Trace& trace, Symbols& symbols) {
  Watcher watcher(context_, machine_, {.trace = &trace});
  const auto call = [&](size_t streak) {
    const bool isWatched = streak >= among_.varied;
    trace.chances.front().clear();
    trace.outcome = machine_.run({.observer = isWatched ? &watcher : nullptr,
                                  .path = isWatched ? &trace.path : nullptr,
                                  .stepLimit = stepLimit_});
    return true;
  };
  callEach(*among_.calls, call, &symbols);
  work_ += 4 * (symbols.terms.size() + trace.path.size());
}

}  // namespace cobeq::search
