// CICS's HANDLE CONDITION, HANDLE AID and HANDLE ABEND, and its default actions.
#include <algorithm>
#include <array>

#include "ops/operations.hpp"
#include "services/requests.hpp"

namespace cobeq::machine {
namespace {

using program::Handler;

/// Stands for the diversion of a condition whose default action is an abend.
constexpr int abendsByDefault = -1;

struct AttentionKey {
  std::string_view name;
  std::string_view character;  ///< As DFHAID has it.
};

constexpr std::array<AttentionKey, 34> attentionKeys = {{
    {"ENTER", "'"},  {"CLEAR", "_"},  {"PA1", "%"},      {"PA2", ">"},      {"PA3", ","},
    {"PF1", "1"},    {"PF2", "2"},    {"PF3", "3"},      {"PF4", "4"},      {"PF5", "5"},
    {"PF6", "6"},    {"PF7", "7"},    {"PF8", "8"},      {"PF9", "9"},      {"PF10", ":"},
    {"PF11", "#"},   {"PF12", "@"},   {"PF13", "A"},     {"PF14", "B"},     {"PF15", "C"},
    {"PF16", "D"},   {"PF17", "E"},   {"PF18", "F"},     {"PF19", "G"},     {"PF20", "H"},
    {"PF21", "I"},   {"PF22", "¢"},   {"PF23", "."},     {"PF24", "<"},     {"CLRPARTN", "¦"},
    {"OPERID", "W"}, {"OPERID", "X"}, {"LIGHTPEN", "="}, {"TRIGGER", "\""},
}};

Handling& handlingOf(Run& run) {
  std::vector<Handling>& all = run.seam.traffic.handling;
  if (all.empty() || all.back().depth != run.activations.size()) {
    all.push_back({.depth = run.activations.size()});
  }
  return all.back();
}

const Handler* latestFor(const std::vector<const Handler*>& handlers, std::string_view name) {
  const auto found = std::ranges::find(handlers, name, &Handler::name);
  return found != handlers.end() ? *found : nullptr;
}

void install(std::vector<const Handler*>& handlers, const program::Request& request) {
  for (const Handler& handler : request.handlers) {
    std::erase_if(handlers, [&](const Handler* old) { return old->name == handler.name; });
    handlers.push_back(&handler);
  }
}

/// An exit that is another program never gives control back, so the run ends with its abend.
void handleAbends(Handling& handling, const program::Request& request) {
  const uint32_t label = request.handlers.empty() ? 0 : request.handlers.front().diversion;
  if (label != 0 || parameterOf(request, "PROGRAM") != nullptr) handling.abendLabel = label;
  handling.takesAbends = label != 0 || (handling.abendLabel != 0 && hasOption(request, "RESET"));
}

/// ERROR takes only the conditions that have no HANDLE of their own, and would abend.
int diversionFor(const Handling& handling, const program::Status& status) {
  if (status.number == 0) return 0;
  const Handler* handler = latestFor(handling.conditions, status.name);
  if (handler == nullptr && !status.abend.empty())
    handler = latestFor(handling.conditions, "ERROR");
  if (handler == nullptr || handler->diversion == 0) {
    return status.abend.empty() ? 0 : abendsByDefault;
  }
  return handler->diversion == Handler::ignored ? 0 : static_cast<int>(handler->diversion);
}

/// ANYKEY is CLEAR and each PA and PF key that has no HANDLE of its own.
Tracked diversionForKey(Run& run, const Handling& handling, const program::Effect& effect) {
  const bool takesKey = program::requestOf(run.program, effect.request).command->readsTerminal;
  if (handling.keys.empty() || !takesKey || effect.sends.empty()) return 0;
  const Tracked pressed = byteAt(run, examined(run, effect.sends.front()), 0);
  Tracked diversion = 0;
  for (const AttentionKey& key : attentionKeys) {
    const Handler* handler = latestFor(handling.keys, key.name);
    if (handler == nullptr && (key.name == "CLEAR" || key.name.starts_with('P'))) {
      handler = latestFor(handling.keys, "ANYKEY");
    }
    const std::optional<storage::Bytes> byte = run.codePage.encode(key.character);
    if (handler == nullptr || handler->diversion == 0 || !byte) continue;
    diversion =
        choose(equal(pressed, static_cast<uint8_t>(byte->front())), handler->diversion, diversion);
  }
  return diversion;
}

}  // namespace

void noteHandlers(Run& run, const program::Request& request) {
  const std::string& name = request.command->name;
  std::vector<Handling>& all = run.seam.traffic.handling;
  Handling& handling = handlingOf(run);
  if (name == "CICS HANDLE CONDITION" || name == "CICS IGNORE CONDITION") {
    install(handling.conditions, request);
  } else if (name == "CICS HANDLE AID") {
    install(handling.keys, request);
  } else if (name == "CICS HANDLE ABEND") {
    handleAbends(handling, request);
  } else if (name == "CICS PUSH HANDLE") {
    all.push_back({.depth = run.activations.size()});
  } else if (name == "CICS POP HANDLE") {
    if (all.size() < 2 || all[all.size() - 2].depth != handling.depth) {
      run.unsupported("POP HANDLE without a PUSH HANDLE is not modelled");
    }
    all.pop_back();
  }
}

uint32_t takeAbend(Run& run, const std::string& code) {
  Handling& handling = handlingOf(run);
  if (!handling.takesAbends) run.abendInOrder(code);
  handling.takesAbends = false;
  return handling.abendLabel;
}

void takeConditions(Run& run, const program::Effect& effect, const Asked& asked) {
  Tracked diversion = 0;
  if (!program::requestOf(run.program, effect.request).takesConditions) {
    const Handling& handling = handlingOf(run);
    const Tracked forKey = diversionForKey(run, handling, effect);
    diversion = choose(equal(forKey, 0), asked.overStatuses([&](const program::Status& status) {
      return diversionFor(handling, status);
    }),
                       forKey);
    const Tracked abends = equal(diversion, abendsByDefault);
    if (handling.takesAbends) diversion = choose(abends, handling.abendLabel, diversion);
    if (run.decide(Assumption::Chosen, abends)) takeAbend(run, asked.status().abend);
  }
  if (effect.diversion) putInteger(run, effect.diversion, diversion);
}

}  // namespace cobeq::machine
