#include "scripts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {
namespace {

using ScriptOrReason = std::variant<analysis::Script, std::string>;

bool takesLocks(const analysis::Decision& decision) {
  return decision.ports != nullptr &&
         std::ranges::any_of(decision.ports->all,
                             [](const analysis::Port& port) { return port.command->takesLock; });
}

std::string resourceOf(const program::Request& request, const analysis::Sent& sent) {
  std::string name;
  for (size_t at = 0; at < sent.values.size(); ++at) {
    if (request.parameters[at].key != "RESOURCE") continue;
    for (const unsigned char byte : sent.values[at].bytes) {
      const bool isPlain = byte >= ' ' && byte <= '~' && byte != '\\';
      name += isPlain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02X}", byte);
    }
  }
  return name;
}

/// The resources that one run asks for, and those of them that it does not free.
struct Locks {
  Locks(const analysis::Decision& decision, const analysis::Script& script) {
    for (const analysis::Sent& sent : script.requests) {
      const program::Request& request = requestOf(*decision.program, sent.request);
      const auto& access = decision.ports->wiring[sent.request].access;
      changesRows = changesRows || (access && access->changesRows());
      if (request.command->freesLock) kept.erase(resourceOf(request, sent));
      if (request.command->takesLock) kept.insert(*taken.insert(resourceOf(request, sent)).first);
    }
  }

  std::set<std::string> taken;
  std::set<std::string> kept;
  bool changesRows = false;
};

std::string inWords(const std::set<std::string>& resources) {
  return resources.empty() ? "nothing"
                           : join(std::vector(resources.begin(), resources.end()), ", ");
}

/// Empty if there is none. A version may lock more, sooner or later, if it frees that again.
std::string differenceOf(const Locks& legacy, const Locks& version) {
  if (legacy.changesRows && !std::ranges::includes(version.taken, legacy.taken)) {
    return fmt::format("it changes data under an ENQ of {}, and not of {}", inWords(version.taken),
                       inWords(legacy.taken));
  }
  if (legacy.kept == version.kept) return {};
  return fmt::format("it ends with an ENQ of {} and no DEQ, and the suite's source with one of {}",
                     inWords(version.kept), inWords(legacy.kept));
}

}  // namespace

harness::gnucobol::ScriptSource scriptsOf(const analysis::Decision& decision) {
  return [model = std::make_shared<machine::Machine>(decision)](const formats::Object& given) {
    ScriptOrReason script = machine::scriptOf(*model, given);
    if (auto* reason = std::get_if<std::string>(&script))
      reason->insert(0, "it is not known what its tables answer: ");
    return script;
  };
}

harness::gnucobol::ScriptSource scriptsOfVersion(const project::LoadedSuite& stored,
                                                 const analysis::Decision& version,
                                                 std::vector<std::string>& notes) {
  const formats::Suite& suite = stored.suite;
  if (!suite.origin.keepsState) return scriptsOf(version);
  const formats::SourceState state = formats::checkSources(suite.origin, stored.path);
  if (!state.changed.empty() || !state.missing.empty() || !suite.superseded.empty()) {
    if (takesLocks(version))
      notes.emplace_back("ENQ and DEQ are not compared, since the source is changed or amended");
    return scriptsOf(version);
  }
  const auto legacy = std::make_shared<project::Loaded>(project::loadOtherVersion(
      suite, stored.path, formats::resolvedPath(suite.source, stored.path)));
  if (!takesLocks(version) && !takesLocks(legacy->decision)) return scriptsOf(version);
  return [legacy, &version, ofLegacy = scriptsOf(legacy->decision),
          ofVersion = scriptsOf(version)](const formats::Object& given) -> ScriptOrReason {
    ScriptOrReason script = ofVersion(given);
    const ScriptOrReason original = ofLegacy(given);
    if (script.index() != 0 || original.index() != 0) return script;
    std::string difference =
        differenceOf({legacy->decision, std::get<0>(original)}, {version, std::get<0>(script)});
    if (!difference.empty()) script = std::move(difference);
    return script;
  };
}

}  // namespace cobeq::commands
