#include "zos/cases.hpp"

#include <cstdlib>

namespace cobeq::harness::zos {
namespace {

/// Not a byte that a program is likely to write.
constexpr char marginByte = '\xA5';

/// Whether a request of `$calls` is one for an abend, which is seen by its code.
bool isAbendCall(std::string_view name) {
  const program::Command* command = program::findCommand(name);
  return command != nullptr && command->leaves == program::Leaves::Abend;
}

/// What a batch job cannot stand in for.
std::string whyNotExecuted(const Bench& bench, const program::Operation& operation) {
  using program::EffectKind;
  const auto* effect = std::get_if<program::Effect>(&operation);
  if (effect == nullptr) return {};
  if (const auto refused = bench.plan.refusedFiles.find(effect->file);
      refused != bench.plan.refusedFiles.end()) {
    return refused->second;
  }
  switch (effect->kind) {
    case EffectKind::Sql:
      return "it makes an SQL request";
    case EffectKind::Cics:
      return "it makes a CICS request";
    case EffectKind::Dli:
      return "it makes an IMS request";
    case EffectKind::Accept:
      return "it ACCEPTs input";
    case EffectKind::Routine:
      return effect->request &&
                     program::requestOf(bench.program, effect->request).command->leaves ==
                         program::Leaves::Abend
                 ? ""
                 : "it calls a service that is a stub in the suite";
    default:
      return {};
  }
}

std::string whyNotRun(Case& one, const Bench& bench) {
  const std::optional<ModelRun> run = bench.subject.model(one.given);
  if (!run) return "the model has no answer to it";
  for (const program::InstructionId id : run->path) {
    const program::Operation& operation = bench.program.instructions[id].operation;
    if (std::string why = whyNotExecuted(bench, operation); !why.empty()) return why;
    one.stopsRun = one.stopsRun || std::holds_alternative<program::Stop>(operation);
  }
  // The copy of a paragraph's program goes back to the driver in place of STOP RUN.
  if (bench.decision.first && !run->path.empty()) {
    const program::ParagraphId last = bench.program.instructions[run->path.back()].paragraph;
    if (last && bench.program.paragraphs[last].unit == program::UnitId(0) &&
        !bench.program.paragraphs[last].declarative) {
      one.stopsRun = false;
    }
  }
  const bool abends = formats::find(run->expect, "$abend") != nullptr;
  one.stopsRun = one.stopsRun && !abends;
  for (const formats::Value& call : memberAs<formats::List>(run->expect, "$calls")) {
    if (!isAbendCall(memberAs<std::string>(call, "call")))
      return "it calls a program that is a stub in the suite";
  }
  if (!memberAs<formats::Object>(one.given, "$replies").empty()) return "it has a request fail";
  return {};
}

/// The driver notes neither the time of an earlier call nor what that writes to a file.
std::string whyNoEarlierCalls(const Case& one, const Bench& bench) {
  const formats::List& calls = memberAs<formats::List>(one.given, "$before");
  if (calls.empty()) return {};
  if (bench.decision.first || bench.decision.interface.readsClock || bench.plan.isolates ||
      !bench.plan.dataSets.empty()) {
    return "it needs earlier calls of a paragraph, or with files, EXTERNAL items or the clock";
  }
  for (auto call = calls.begin(); call != calls.end(); ++call) {
    Case earlier{{.given = *call->as<formats::Object>()}};
    earlier.given.emplace_back("$before", formats::Value{formats::List(calls.begin(), call)});
    if (std::string why = whyNotRun(earlier, bench); !why.empty()) return why;
  }
  return {};
}

std::string whyNotInKit(Case& one, const Bench& bench) {
  if (one.isKeptAnswer && one.expect.empty()) return "only a mainframe has an answer to it";
  if (!bench.plan.refusal.empty()) return bench.plan.refusal;
  if (std::string why = whyNotRun(one, bench); !why.empty()) return why;
  if (!one.refusal.empty()) return one.refusal;
  if (std::string why = whyNoEarlierCalls(one, bench); !why.empty()) return why;
  const std::string* key = bench.unwatchedKey(one.expect);
  return key != nullptr ? "the driver cannot see " + *key : "";
}

}  // namespace

Bench::Bench(const Subject& subject)
    : Setting(subject.suite, subject.decision, reachableAreas(subject.decision)),
      subject(subject),
      codePage(program.dialect().codePage),
      plan(planOf(decision, areas)),
      common(blankLinkage(decision, areas, marginByte)) {
  for (analysis::Assignment& blank : blankInterface(decision, areas)) {
    if (program.regions[blank.region].section == program::Section::Linkage) continue;
    common.push_back(std::move(blank));
  }
  const std::vector<std::string> hashes =
      bindingsOf(suite, formats::EvidenceKind::Mainframe, mainframeTarget);
  for (const formats::Fixture& fixture : suite.fixtures) {
    Case one{trialOf(fixture, *this), fixture.id, hashes[cases.size()]};
    one.refusal = whyNotInKit(one, *this);
    cases.push_back(std::move(one));
  }
}

std::optional<uint32_t> Bench::placeOf(program::RegionId region, uint32_t offset,
                                       size_t size) const {
  const Area* area = areas.holding(region, offset, size);
  return area != nullptr ? std::optional(area->place + offset - area->start) : std::nullopt;
}

int stepCodeOf(const formats::Object& expect) {
  constexpr long twelveBits = 0xFFF;
  const auto* number = findAs<formats::Number>(expect, "$returnCode");
  if (number == nullptr) return 0;
  return static_cast<int>(std::strtol(number->text.c_str(), nullptr, 10) & twelveBits);
}

}  // namespace cobeq::harness::zos
