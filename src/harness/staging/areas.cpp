#include "staging/areas.hpp"

#include <algorithm>

#include "cobeq/front/program/reference.hpp"

namespace cobeq::harness {
namespace {

constexpr uint32_t marginSize = 256;

std::map<program::RegionId, storage::ByteView> blanksOf(const analysis::Decision& decision) {
  std::map<program::RegionId, storage::ByteView> blank;
  for (const analysis::RegionImage& image : decision.blank) blank[image.region] = image.bytes;
  return blank;
}

}  // namespace

const Area* Areas::holding(program::RegionId region, uint32_t offset, size_t size) const {
  const auto number = numbers.find(region);
  if (number == numbers.end()) return nullptr;
  const Area& area = all[number->second];
  return offset >= area.start && offset + size <= area.start + area.size ? &area : nullptr;
}

Areas areasOf(const analysis::Decision& decision, const Reach& reach) {
  const program::Program& program = *decision.program;
  const analysis::Interface& interface = decision.interface;
  Areas areas;
  const auto add = [&](Area area) {
    area.place = static_cast<uint32_t>(areas.imageSize);
    areas.imageSize +=
        (uint64_t{area.size} + reach.alignment - 1) / reach.alignment * reach.alignment;
    areas.numbers.emplace(area.region, areas.all.size());
    areas.all.push_back(area);
  };
  for (const program::RegionId id : program.mainUnit().entries[decision.entry].parameters) {
    if (!reach.passesParameters) break;
    if (!areas.numbers.contains(id)) {
      add({.region = id,
           .size = program.regions[id].size + marginSize,
           .isVisible = std::ranges::count(interface.visible, id) > 0});
    }
    areas.parameters.push_back(areas.numbers.at(id));
  }
  std::map<program::RegionId, uint32_t> ends;
  for (const auto* fields : {&interface.inputs, &interface.outputs}) {
    for (const analysis::Field& field : *fields) {
      ends[field.region] = std::max(ends[field.region], field.offset + field.size);
    }
  }
  for (const program::RegionId id : interface.visible) {
    const program::Region& region = program.regions[id];
    if (areas.numbers.contains(id) || region.records.empty() ||
        region.section == program::Section::Hidden ||
        (region.section == program::Section::Register && ends[id] == 0)) {
      continue;
    }
    const bool isLinkage = region.section == program::Section::Linkage;
    Area area{.region = id,
              .kind = isLinkage ? AreaKind::Bound : AreaKind::Owned,
              .item = region.records.front(),
              .size = region.size + (isLinkage ? marginSize : 0)};
    if (reach.narrow(area, ends[id]) && area.size != 0) add(area);
  }
  return areas;
}

const syntax::Program& treeOf(const program::Unit& unit) {
  return unit.file->programs[unit.indexInFile];
}

std::vector<const syntax::DataEntry*> dataEntriesOf(const syntax::Program& tree) {
  std::vector<const syntax::DataEntry*> all;
  for (const syntax::FileDescription& file : tree.files) {
    for (const syntax::DataEntry& entry : file.records) all.push_back(&entry);
  }
  for (const auto* section : {&tree.workingStorage, &tree.localStorage, &tree.linkage}) {
    for (const syntax::DataEntry& entry : section->entries) all.push_back(&entry);
  }
  return all;
}

bool isCalled(const analysis::Decision& decision, const program::Unit& unit) {
  return std::ranges::any_of(unit.entries, [&](const program::Entry& entry) {
    return entry.start && decision.connected[entry.start];
  });
}

std::string performedRange(const analysis::Decision& decision, const Labels& labels) {
  const program::Program& program = *decision.program;
  const auto labelOf = [&](program::ParagraphId id) {
    const std::string& name = program.paragraphs[id].name;
    return labels.contains(name) ? labels.at(name) : name;
  };
  const auto referenceTo = [&](program::ParagraphId id) {
    const program::Paragraph& paragraph = program.paragraphs[id];
    // cobc cannot qualify a name that is all digits, so only one that needs it is qualified.
    const bool isUnique = findParagraphs(program, paragraph.name).size() == 1;
    if (isUnique || paragraph.isSection || !paragraph.section) return labelOf(id);
    return labelOf(id) + " OF " + labelOf(paragraph.section);
  };
  const bool isOne = decision.last == program.paragraphs[decision.first].last;
  return referenceTo(decision.first) + (isOne ? "" : " THRU " + referenceTo(decision.last));
}

program::ItemId firstNamed(const program::Program& program, program::ItemId id) {
  const program::Item& item = program.items[id];
  if (!item.name.empty() && std::holds_alternative<program::Reference>(
                                findReference(program, referenceText(program, id)))) {
    return id;
  }
  for (const program::ItemId child : item.children) {
    if (const program::ItemId found = firstNamed(program, child)) return found;
  }
  return {};
}

std::string firstOccurrence(const program::Program& program, program::ItemId id,
                            const std::string& otherName) {
  std::string text = otherName.empty() ? referenceText(program, id) : otherName;
  const size_t tables = tablesOf(program, id).size();
  for (size_t table = 0; table < tables; ++table) text += table == 0 ? " (1" : " 1";
  return tables > 0 ? text + ")" : text;
}

std::vector<analysis::Assignment> blankLinkage(const analysis::Decision& decision,
                                               const Areas& areas, char marginByte) {
  const program::Program& program = *decision.program;
  auto blank = blanksOf(decision);
  std::vector<analysis::Assignment> assignments;
  for (const Area& area : areas.all) {
    if (!area.isDrivers()) continue;
    storage::Bytes bytes(blank[area.region]);
    bytes.resize(program.regions[area.region].size,
                 static_cast<char>(program.dialect().codePage.of(' ')));
    bytes.resize(area.size, marginByte);
    assignments.push_back({area.region, 0, std::move(bytes)});
  }
  return assignments;
}

std::vector<analysis::Assignment> blankInterface(const analysis::Decision& decision,
                                                 const Areas& areas) {
  auto blank = blanksOf(decision);
  std::vector<analysis::Assignment> assignments;
  for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
    for (const analysis::Field& field : *fields) {
      const storage::ByteView image = blank[field.region];
      if (field.offset + field.size > image.size()) continue;
      if (areas.holding(field.region, field.offset, field.size) == nullptr) continue;
      assignments.push_back(
          {field.region, field.offset, storage::Bytes(image.substr(field.offset, field.size))});
    }
  }
  return assignments;
}

}  // namespace cobeq::harness
