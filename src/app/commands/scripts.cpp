#include "scripts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {
namespace {

using ScriptOrReason = std::variant<analysis::Script, std::string>;

bool isOfLock(const program::Command& command) {
  return command.name == "CICS ENQ" || command.name == "CICS DEQ";
}

bool takesLocks(const analysis::Decision& decision) {
  return decision.ports != nullptr &&
         std::ranges::any_of(decision.ports->all,
                             [](const analysis::Port& port) { return isOfLock(*port.command); });
}

std::string locksInWords(const analysis::Decision& decision, const analysis::Script& script) {
  std::vector<std::string> locks;
  for (const analysis::Sent& sent : script.requests) {
    const program::Request& request = requestOf(*decision.program, sent.request);
    if (!isOfLock(*request.command)) continue;
    std::string& lock = locks.emplace_back(request.command->name);
    for (size_t at = 0; at < sent.values.size(); ++at) {
      if (request.parameters[at].key != "RESOURCE") continue;
      lock += ' ';
      for (const unsigned char byte : sent.values[at].bytes) {
        const bool isPlain = byte >= ' ' && byte <= '~' && byte != '\\';
        lock += isPlain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02X}", byte);
      }
    }
  }
  return locks.empty() ? "none" : join(locks, ", ");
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
    const std::string expected = locksInWords(legacy->decision, std::get<0>(original));
    const std::string actual = locksInWords(version, std::get<0>(script));
    if (expected == actual) return script;
    return fmt::format("its locks differ: expected {}; got {}", expected, actual);
  };
}

}  // namespace cobeq::commands
