#include "zos/cases.hpp"

#include <algorithm>
#include <cstdlib>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/latin1.hpp"

namespace cobeq::harness::zos {
namespace {

/// Not a byte that a program is likely to write.
constexpr char marginByte = '\xA5';

std::vector<Patch> commonPatchesOf(const Bench& bench) {
  std::map<program::RegionId, storage::ByteView> blank;
  for (const analysis::RegionImage& image : bench.decision.blank) blank[image.region] = image.bytes;
  std::vector<Patch> patches;
  for (const Area& area : bench.plan.areas) {
    if (area.holder == Holder::Driver) {
      storage::Bytes bytes(blank[area.region]);
      bytes.resize(bench.program.regions[area.region].size, bench.codePage.of(' '));
      bytes.resize(area.size, marginByte);
      patches.push_back({area.place, std::move(bytes)});
    }
  }
  const analysis::Interface& interface = bench.decision.interface;
  for (const auto* fields : {&interface.inputs, &interface.outputs}) {
    for (const analysis::Field& field : *fields) {
      const auto place = bench.plan.placeOf(field.region, field.offset, field.size);
      const storage::ByteView image = blank[field.region];
      if (!place || field.offset + field.size > image.size()) continue;
      if (bench.program.regions[field.region].section == program::Section::Linkage) continue;
      patches.push_back({*place, storage::Bytes(image.substr(field.offset, field.size))});
    }
  }
  return patches;
}

formats::Object inLatin1(const Bench& bench, const formats::Object& values,
                         const storage::CodePage& codePage) {
  formats::Object result = analysis::withEffectsInLatin1(bench.decision, values, codePage);
  for (auto& [key, value] : result) {
    if (key == "$before") {
      formats::List calls = entriesAt(values, key);
      for (formats::Value& call : calls) {
        if (call.as<formats::Object>())
          call = {inLatin1(bench, *call.as<formats::Object>(), codePage)};
      }
      value = {std::move(calls)};
    }
    const std::optional<storage::Bytes> bytes = rawBytesOf(value);
    const std::optional<analysis::Field> field = bytes ? bench.fieldOf(key) : std::nullopt;
    if (bytes && field && bench.program.formats[field->format].usage == storage::Usage::Display) {
      value = formats::hex(storage::toLatin1(codePage, *bytes));
    }
  }
  return result;
}

/// GnuCOBOL is held to the answer that the fixture keeps for it, as in `confirm`.
void rehearse(Case& one, const Bench& bench, const storage::CodePage& codePage) {
  const formats::Fixture& fixture = *one.fixture;
  one.given = inLatin1(bench, fixture.given, codePage);
  one.expect = inLatin1(bench, fixture.expect, codePage);
  if (!fixture.restsOn.empty()) one.reservation = "it rests on what only a mainframe can confirm";
  if (!fixture.platform) return;
  one.reservation = "GnuCOBOL and the mainframe answer differently";
  one.expect = fixture.platform->expect;
  if (one.expect.empty()) one.refusal = "only a mainframe has an answer to it";
  for (const analysis::Field& output : bench.decision.interface.outputs) {
    if (formats::find(one.expect, output.key) == nullptr) one.unset.push_back(output.key);
  }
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
  for (const formats::Value& call : entriesAt(run->expect, "$calls")) {
    const auto* members = call.as<formats::Object>();
    const std::string name = members != nullptr ? textAt(*members, "call") : "";
    if (!isAbendCall(name)) return "it calls a program that is a stub in the suite";
  }
  if (!membersAt(one.given, "$replies").empty()) return "it has a request fail";
  return {};
}

std::string stageCall(Case& one, const Bench& bench) {
  if (std::string why = whyNotRun(one, bench); !why.empty()) return why;
  auto assignments = analysis::assignmentsOf(bench.decision, one.given);
  if (const auto* error = std::get_if<analysis::FieldError>(&assignments)) return error->message;
  for (analysis::Assignment& assignment : std::get<0>(assignments)) {
    const auto place =
        bench.plan.placeOf(assignment.region, assignment.offset, assignment.bytes.size());
    if (!place) return "the driver cannot fill " + bench.program.regions[assignment.region].name;
    one.patches.push_back({*place, std::move(assignment.bytes)});
  }
  return {};
}

/// The driver notes neither the time of an earlier call nor what that writes to a file.
std::string stageEarlierCalls(Case& one, const Bench& bench) {
  const formats::List& calls = entriesAt(one.given, "$before");
  if (calls.empty()) return {};
  if (bench.decision.first || bench.decision.interface.readsClock || bench.plan.isolates ||
      !bench.plan.dataSets.empty()) {
    return "it needs earlier calls of a paragraph, or with files, EXTERNAL items or the clock";
  }
  for (auto call = calls.begin(); call != calls.end(); ++call) {
    Case earlier{.given = *call->as<formats::Object>()};
    earlier.given.emplace_back("$before", formats::Value{formats::List(calls.begin(), call)});
    if (std::string why = stageCall(earlier, bench); !why.empty()) return why;
    one.earlierCalls.push_back(std::move(earlier.patches));
  }
  return {};
}

std::string stage(Case& one, const Bench& bench) {
  // The model has no answer to a `given` that is malformed, so all that follows is well formed.
  if (std::string why = stageCall(one, bench); !why.empty()) return why;
  if (std::string why = stageEarlierCalls(one, bench); !why.empty()) return why;
  for (const auto& [key, value] : one.expect) {
    if (key.starts_with('$')) continue;
    const std::optional<analysis::Field> field = bench.fieldOf(key);
    if (!field || !bench.plan.placeOf(field->region, field->offset, field->size)) {
      return "the driver cannot see " + key;
    }
  }
  auto staged = analysis::stagedOf(bench.decision, one.given);
  if (const auto* error = std::get_if<analysis::FieldError>(&staged)) return error->message;
  one.files = std::move(std::get<analysis::Staged>(staged).files);
  return {};
}

}  // namespace

Bench::Bench(const Subject& subject)
    : subject(subject),
      decision(subject.decision),
      program(*decision.program),
      codePage(program.dialect().codePage),
      plan(planOf(decision)) {
  for (const auto* list : {&decision.interface.outputs, &decision.interface.inputs}) {
    for (const analysis::Field& field : *list) fields.emplace(field.key, &field);
  }
  common = commonPatchesOf(*this);
  const formats::Suite& suite = subject.suite;
  const bool converts = subject.isRehearsal() && suite.origin.dialect.name == "ibm";
  const std::optional<storage::CodePage> suitePage =
      converts ? storage::findCodePage(suite.origin.dialect.codePage) : std::nullopt;
  const std::vector<std::string> hashes =
      bindingsOf(suite, formats::EvidenceKind::Mainframe, mainframeTarget);
  for (const formats::Fixture& fixture : suite.fixtures) {
    Case one{.fixture = &fixture,
             .hash = hashes[cases.size()],
             .refusal = plan.refusal,
             .given = fixture.given,
             .expect = fixture.expect,
             .unset = fixture.unset};
    if (suitePage) rehearse(one, *this, *suitePage);
    if (one.refusal.empty()) one.refusal = stage(one, *this);
    cases.push_back(std::move(one));
  }
}

std::optional<analysis::Field> Bench::fieldOf(const std::string& key) const {
  if (const auto field = fields.find(key); field != fields.end()) return *field->second;
  const auto found = program::findReference(program, key);
  const auto* reference = std::get_if<program::Reference>(&found);
  if (reference == nullptr ||
      reference->subscripts.size() != tablesOf(program, reference->item).size()) {
    return std::nullopt;
  }
  const program::Item& item = program.items[reference->item];
  return analysis::Field{key,
                         key,
                         reference->item,
                         item.region,
                         reference->offset,
                         program.formats[item.format].size,
                         item.format};
}

bool isAbendCall(std::string_view name) {
  const program::Command* command = program::findCommand(name);
  return command != nullptr && command->leaves == program::Leaves::Abend;
}

std::string textAt(const formats::Object& values, std::string_view key) {
  const formats::Value* value = formats::find(values, key);
  return value != nullptr && value->as<std::string>() != nullptr ? *value->as<std::string>() : "";
}

std::optional<storage::Bytes> rawBytesOf(const formats::Value& value) {
  const auto* object = value.as<formats::Object>();
  if (object == nullptr || object->size() != 1 || object->front().first != "hex") {
    return std::nullopt;
  }
  return fromHex(textAt(*object, "hex"));
}

const formats::Object& membersAt(const formats::Object& values, std::string_view key) {
  static const formats::Object none;
  const formats::Value* value = formats::find(values, key);
  return value != nullptr && value->as<formats::Object>() != nullptr ? *value->as<formats::Object>()
                                                                     : none;
}

const formats::List& entriesAt(const formats::Object& values, std::string_view key) {
  static const formats::List none;
  const formats::Value* value = formats::find(values, key);
  return value != nullptr && value->as<formats::List>() != nullptr ? *value->as<formats::List>()
                                                                   : none;
}

int stepCodeOf(const formats::Object& expect) {
  constexpr long twelveBits = 0xFFF;
  const formats::Value* value = formats::find(expect, "$returnCode");
  const auto* number = value != nullptr ? value->as<formats::Number>() : nullptr;
  if (number == nullptr) return 0;
  return static_cast<int>(std::strtol(number->text.c_str(), nullptr, 10) & twelveBits);
}

}  // namespace cobeq::harness::zos
