#include "zos/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::harness::zos {
namespace {

using program::Effect;
using program::EffectKind;
using program::ItemId;
using program::Organization;
using program::Program;
using program::Section;

constexpr uint64_t imageLimit = 16'000'000;  ///< Of one item, in every release of the compiler.
constexpr uint32_t recordLimit = 32'752;

std::string whyNotCallable(const analysis::Decision& decision) {
  const program::Unit& unit = decision.program->mainUnit();
  const syntax::Program& tree = treeOf(unit);
  if (tree.container) return "the program is nested in another, so no driver can call it";
  if (decision.first) return {};
  if (tree.usesCics || decision.interface.commarea) return "the program runs under CICS";
  if (tree.usesDli) return "the program runs under IMS";
  const bool takesValue =
      std::ranges::count(tree.parameters, syntax::Passing::Value, &syntax::Argument::passing) > 0;
  if (takesValue || unit.entries[decision.entry].returning) {
    return "the program has BY VALUE or RETURNING, which a COBOL-85 driver cannot use";
  }
  return {};
}

bool narrowToReachable(const analysis::Decision& decision, Area& area, uint32_t fieldEnd) {
  const Program& program = *decision.program;
  const program::Region& region = program.regions[area.region];
  const bool isOwn = decision.first && std::ranges::any_of(region.records, [&](ItemId record) {
                       return program.items[record].unit == program::UnitId(0);
                     });
  if (!isOwn) {
    area.kind = AreaKind::External;
    area.size = region.size;
    return region.external && region.section != Section::File;
  }
  const program::Item& first = program.items[area.item];
  if (region.section == Section::Register) {
    area.kind = AreaKind::Index;
    return program.formats[first.format].usage == storage::Usage::Index;
  }
  if (region.section == Section::Linkage) return !first.name.empty();
  if (region.section == Section::File && fieldEnd == 0) return false;
  const uint32_t end = region.missingCopybook.empty() ? region.size : fieldEnd;
  area.start = end;
  for (const ItemId record : region.records) {
    if (program.items[record].unit != program::UnitId(0)) continue;
    const ItemId item = firstNamed(program, record);
    if (!item || program.items[item].offset >= area.start) continue;
    area.item = item;
    area.start = program.items[item].offset;
  }
  area.size = end - area.start;
  return true;
}

/// What the statements on a file say of it.
struct FileUse {
  bool isReached = false;
  bool advances = false;
  bool isCreated = false;
};

DataSet dataSetOf(const analysis::Decision& decision, program::FileId id, const FileUse& use) {
  const Program& program = *decision.program;
  const program::File& file = program.files[id];
  const std::string assignment = upperCase(file.assignment);
  const uint32_t longest = file.longest != 0 ? file.longest : program.regions[file.region].size;
  DataSet dataSet{.file = id,
                  .ddname = assignment.substr(assignment.rfind('-') + 1),
                  .organization = file.organization,
                  .shortest = file.longest != 0 ? std::max(file.shortest, 1U) : longest,
                  .longest = longest,
                  .isPrinted = use.advances};
  dataSet.isVarying = dataSet.shortest != dataSet.longest;
  for (const syntax::FileDescription& description : treeOf(program.units[file.unit]).files) {
    if (description.name.word != file.name) continue;
    dataSet.isVarying = dataSet.isVarying || description.varying;
    dataSet.isPrinted = dataSet.isPrinted || description.linage;
  }
  const analysis::FilePort& port = decision.ports->files[id];
  // A given record may be shorter than the program would write it.
  if (file.isVariable && !dataSet.isVsam()) dataSet.shortest = 1;
  dataSet.isGathered = (port.output || port.isUpdated) && !dataSet.isPrinted;
  for (size_t at = 0; file.organization == Organization::Indexed && at < file.keys.size(); ++at) {
    dataSet.keys.push_back({program.places[file.keys[at]].offset,
                            program.formatOf(file.keys[at]).size,
                            at < file.allowsDuplicates.size() && file.allowsDuplicates[at]});
  }
  return dataSet;
}

std::vector<std::string> ddnamesOf(const DataSet& dataSet) {
  std::vector<std::string> names{dataSet.ddname};
  for (size_t key = 1; key < dataSet.keys.size(); ++key) names.push_back(pathName(dataSet, key));
  return names;
}

/// `taken` has the ddnames of the kit itself and of the files before this one.
std::string whyNotStaged(const program::File& file, const DataSet& dataSet, const FileUse& use,
                         const std::set<std::string>& taken) {
  const std::string assignment = upperCase(file.assignment);
  if (!std::regex_match(assignment, std::regex("([A-Z0-9]+-)*[A-Z@#$][A-Z0-9@#$]{0,7}"))) {
    return "is not assigned to a ddname";
  }
  for (const std::string& name : ddnamesOf(dataSet)) {
    if (taken.contains(name)) return "has a ddname that is used for something else";
  }
  if (file.organization == Organization::LineSequential) return "is a z/OS UNIX file";
  if (!dataSet.isVsam() && ("-" + assignment).find("-AS-") != std::string::npos) {
    return "is an entry-sequenced VSAM file";
  }
  if (dataSet.longest == 0 || dataSet.longest > recordLimit) {
    return "has no record of 1 to 32,752 bytes";
  }
  if (use.isCreated && dataSet.keys.size() > 1) return "has alternate keys and is opened OUTPUT";
  return {};
}

void addDataSets(Plan& plan, const analysis::Decision& decision) {
  const Program& program = *decision.program;
  Store<program::FileId, FileUse> uses(program.files.size());
  for (const program::InstructionId id : program.instructions.ids()) {
    const auto* effect = std::get_if<Effect>(&program.instructions[id].operation);
    if (effect == nullptr || !effect->file) continue;
    FileUse& use = uses[effect->file];
    use.isReached = use.isReached || decision.connected[id];
    use.advances = use.advances || (effect->kind == EffectKind::Write && !effect->option.empty());
    use.isCreated =
        use.isCreated || (effect->kind == EffectKind::Open && effect->command == "OUTPUT");
  }
  std::set<std::string> taken{"CEEDUMP", "CEEOPTS", "CQFIXT",  "CQLOG",  "CQRESULT", "CQSORT",
                              "DFSPARM", "JOBLIB",  "STEPLIB", "SYSOUT", "SYSUDUMP"};
  for (const program::FileId id : program.files.ids()) {
    const program::File& file = program.files[id];
    if (!uses[id].isReached) continue;
    if (file.organization == Organization::Sort) {
      plan.sorts = true;
      continue;
    }
    plan.isolates = plan.isolates || file.external;
    DataSet dataSet = dataSetOf(decision, id, uses[id]);
    if (const std::string why = whyNotStaged(file, dataSet, uses[id], taken); !why.empty()) {
      plan.refusedFiles[id] = fmt::format("it uses {}, which {}", file.name, why);
      continue;
    }
    for (const std::string& name : ddnamesOf(dataSet)) taken.insert(name);
    plan.dataSets.push_back(std::move(dataSet));
  }
}

std::string whyDisplayIsLost(const analysis::Decision& decision) {
  const Program& program = *decision.program;
  for (const program::InstructionId id : program.instructions.ids()) {
    const auto* effect = std::get_if<Effect>(&program.instructions[id].operation);
    if (effect == nullptr || effect->kind != EffectKind::Display || !decision.connected[id]) {
      continue;
    }
    if (!effect->option.empty()) return "a DISPLAY has NO ADVANCING";
    const std::string& device = effect->command;
    if (!device.empty() && device != "SYSOUT" && device != "SYSLIST" && device != "SYSLST") {
      return "a DISPLAY is UPON " + device;
    }
  }
  return {};
}

std::string identityOf(const Plan& plan, const Areas& areas, const Program& program) {
  std::string text;
  for (const Area& area : areas.all) {
    text += fmt::format("{} {} {};", program.regions[area.region].name, area.start, area.size);
  }
  for (const DataSet& dataSet : plan.dataSets) {
    text += fmt::format("{} {};", dataSet.ddname, dataSet.isGathered);
  }
  return sha256(text);
}

}  // namespace

Areas reachableAreas(const analysis::Decision& decision) {
  Areas areas = areasOf(decision, {!decision.first, blockSize, [&](Area& area, uint32_t fieldEnd) {
                                     return narrowToReachable(decision, area, fieldEnd);
                                   }});
  // The copy of a paragraph's program takes its LINKAGE records as parameters.
  for (uint32_t number = 0; number < areas.all.size(); ++number) {
    if (areas.all[number].kind == AreaKind::Bound) areas.parameters.push_back(number);
  }
  return areas;
}

Plan planOf(const analysis::Decision& decision, const Areas& areas) {
  const Program& program = *decision.program;
  Plan plan{.refusal = whyNotCallable(decision)};
  const auto cancels = [](const program::Instruction& instruction) {
    return std::holds_alternative<program::Cancel>(instruction.operation);
  };
  if (decision.first && decision.program->dialect().linking == storage::Linking::Static &&
      std::ranges::any_of(decision.program->instructions, cancels)) {
    plan.refusal = "the paragraph's copy is compiled with DYNAM, under which its CANCEL differs";
  }
  if (decision.program->mainUnit().ignoresExitProgram) {
    plan.refusal = "EXIT PROGRAM does nothing in a main program, and would return to the driver";
  }
  if (areas.imageSize > imageLimit) {
    plan.refusal = "the driver holds at most 16 MB of the program's storage";
  }
  plan.imageSize = std::clamp<uint64_t>(areas.imageSize, blockSize, imageLimit);
  addDataSets(plan, decision);
  plan.called = decision.first ? copyName : program.mainUnit().entries[decision.entry].name;
  for (const program::UnitId id : program.units.ids()) {
    const program::Unit& unit = program.units[id];
    if (id != program::UnitId(0) && isCalled(decision, unit) && !unit.container)
      plan.callees.push_back(id);
  }
  plan.isolates = plan.isolates || std::ranges::any_of(program.regions, &program::Region::external);
  plan.whyNoDisplay = whyDisplayIsLost(decision);
  plan.id = identityOf(plan, areas, program);
  return plan;
}

std::string pathName(const DataSet& dataSet, size_t number) {
  constexpr size_t longestName = 8;
  const std::string digits = std::to_string(number);
  return dataSet.ddname.substr(0, longestName - digits.size()) + digits;
}

}  // namespace cobeq::harness::zos
