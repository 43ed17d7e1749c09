#include "gnucobol/compile/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "gnucobol/compile/expanded.hpp"
#include "gnucobol/compile/stubs.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using program::ItemId;
using program::Program;
using program::Section;

void insert(Listing& listing, size_t at, std::string text) {
  listing.insert(listing.begin() + std::min(at, listing.size()), Word{std::move(text)});
}

/// Only cobc refuses a paragraph or section that has a data item's name, so that gets another.
Labels labelsOf(const syntax::SourceFile& file) {
  std::set<std::string> items;
  for (const syntax::Program& tree : file.programs) {
    for (const syntax::DataEntry* entry : dataEntriesOf(tree)) items.insert(entry->name);
  }
  Labels labels;
  for (const syntax::Program& tree : file.programs) {
    for (const syntax::Paragraph& paragraph : tree.paragraphs) {
      const std::string& name = paragraph.name;
      const bool clashes = !name.empty() && items.contains(name);
      labels.emplace(name, clashes ? fmt::format("COBEQ-LABEL-{}", labels.size()) : name);
    }
  }
  return labels;
}

/// A name that is taken for the wrong kind does not compile, so it cannot change an answer.
void relabel(Listing& listing, const Labels& labels) {
  bool canBeLabel = false;
  for (size_t at = 0; at < listing.size(); ++at) {
    Word& word = listing[at];
    const auto label = canBeLabel ? labels.find(upperCase(word.text)) : labels.end();
    if (label != labels.end()) {
      const bool isCount = isAnyAt(listing, at + 1, {"TIMES", "("});
      if (label->first != label->second && !isCount) word.text = label->second;
    } else if (!isAnyAt(listing, at, {"TO", "PROCEED", "THRU", "THROUGH", "OF", "IN", "IS"})) {
      canBeLabel =
          word.text.ends_with('.') || isAnyAt(listing, at, {"PERFORM", "GO", "ALTER", "PROCEDURE"});
    }
  }
}

/// Where no item has that name, only an ACCEPT can have it after FROM.
void respellCenturyDate(Listing& listing, const Program& program) {
  const auto isNamedSo = [](const program::Item& item) { return item.name == "CENTURY-DATE"; };
  if (std::ranges::any_of(program.items, isNamedSo)) return;
  for (size_t at = 0; at < listing.size(); ++at) {
    if (startsAt(listing, at, {"FROM", "CENTURY-DATE"})) listing[at + 1].text = "DATE YYYYMMDD";
  }
}

size_t startOfProgram(const Listing& listing, uint32_t indexInFile) {
  size_t at = findWords(listing, 0, {"PROGRAM-ID"});
  for (; indexInFile > 0; --indexInFile) at = findWords(listing, at + 1, {"PROGRAM-ID"});
  return at;
}

void endProgramName(Listing& listing, size_t start) {
  if (!startsAt(listing, start + 1, {"."})) insert(listing, start + 1, ".");
  size_t at = start + 3;
  while (isAnyAt(listing, at, {"IS", "INITIAL", "COMMON", "RECURSIVE", "PROGRAM"})) ++at;
  if (!isAnyAt(listing, at, {".", "AS"})) insert(listing, at, ".");
}

void declareImplicitEntries(Listing& listing, size_t start, const syntax::SourceFile& file,
                            const syntax::Program& tree) {
  if (tree.implicitEntries.empty()) return;
  Listing words;
  if (!tree.data.written()) appendWords(words, "DATA DIVISION.", nullptr, 0);
  if (!tree.linkage.extent.written()) appendWords(words, "LINKAGE SECTION.", nullptr, 0);
  for (const syntax::DataEntry& entry : tree.implicitEntries) {
    if (entry.name == "DLZDIB") break;
    words.push_back({spelled(file.tokensOf(entry.tokens))});
  }
  const size_t at = findWords(listing, start, {"PROCEDURE", "DIVISION"});
  listing.insert(listing.begin() + at, words.begin(), words.end());
}

/// The EIB and the COMMAREA, which the CICS translator puts before any written parameters.
void addImplicitParameters(Listing& listing, size_t start, const Program& program,
                           const program::Unit& unit) {
  const std::vector<program::RegionId>& all = unit.entries.front().parameters;
  const size_t written = treeOf(unit).parameters.size();
  if (all.size() <= written) return;
  std::string names;
  for (const program::RegionId region : std::span(all).first(all.size() - written)) {
    names += " " + program.items[program.regions[region].records.front()].name;
  }
  const size_t at = findWords(listing, start, {"PROCEDURE", "DIVISION"}) + 2;
  if (!startsAt(listing, at, {"USING"})) insert(listing, at, "USING");
  insert(listing, at + 1, std::move(names));
}

/// The route of CICS commands, and the DIB. They end WORKING-STORAGE, so that the program's own
/// records keep their neighbours.
void declareWorkingEntries(Listing& listing, size_t start, const syntax::SourceFile& file,
                           const syntax::Program& tree) {
  std::string text = tree.workingStorage.extent.written() ? "" : "WORKING-STORAGE SECTION. ";
  const auto& implicit = tree.implicitEntries;
  for (auto entry = std::ranges::find(implicit, "DLZDIB", &syntax::DataEntry::name);
       entry != implicit.end(); ++entry) {
    text += spelled(file.tokensOf(entry->tokens)) + " ";
  }
  size_t at = findWords(listing, start, {"PROCEDURE", "DIVISION"});
  for (const std::string_view section : {"LOCAL-STORAGE", "LINKAGE", "REPORT", "SCREEN"}) {
    at = std::min(at, findWords(listing, start, {section, "SECTION"}));
  }
  insert(listing, at, fmt::format("{}01 {} PIC S9(9) COMP-5.", text, routeItem));
}

/// The keys that COBOL wants in the file's record, and that the source has in another.
std::vector<const program::Place*> strayKeysOf(const Program& program, const program::File& file) {
  std::vector<const program::Place*> strays;
  if (file.organization != program::Organization::Indexed) return strays;
  for (const program::PlaceId id : file.keys) {
    const program::Place& key = program.places[id];
    if (key.region != file.region && key.offset + key.size <= file.longest) strays.push_back(&key);
  }
  return strays;
}

/// Each gets an item at the same offset of the file's record, which is where the model has it.
void declareStrayKeys(Listing& listing, const Program& program, const program::File& file) {
  const size_t start = startOfProgram(listing, program.units[file.unit].indexInFile);
  const std::string fileName = toLatin1(file.name);
  for (const program::Place* key : strayKeysOf(program, file)) {
    const std::string name = fmt::format("COBEQ-KEY-{}-{}", file.region.index, key->item.index);
    const size_t at = findWords(listing, findWords(listing, start, {fileName}),
                                {toLatin1(program.items[key->item].name)});
    if (at == listing.size()) continue;
    listing[at].text = name;
    while (isAnyAt(listing, at + 1, {"OF", "IN"})) {
      listing.erase(listing.begin() + at + 1, listing.begin() + at + 3);
    }
    const auto filler = [](uint32_t size) {
      return size == 0 ? "" : fmt::format(" 05 FILLER PIC X({}).", size);
    };
    insert(listing, findWords(listing, findWords(listing, start, {"FD", fileName}), {"."}) + 1,
           fmt::format("01 FILLER.{} 05 {} PIC X({}).{}", filler(key->offset), name, key->size,
                       filler(file.longest - key->offset - key->size)));
  }
}

/// The driver calls the program, so that EXIT PROGRAM would return even from a main program.
void dropExitProgram(Listing& listing, size_t start) {
  const size_t end = findWords(listing, start + 1, {"PROGRAM-ID"});
  for (size_t at = start; (at = findWords(listing, at, {"EXIT", "PROGRAM"})) < end;) {
    listing[at].text = "CONTINUE";
    listing[at + 1].text.clear();
  }
}

std::string nameOfUnnamed(ItemId record) { return fmt::format("COBEQ-RECORD-{}", record.index); }

/// The program's records stand in the listing in the order of their ids.
void nameUnnamedRecords(Listing& listing, size_t start, const Program& program,
                        const Areas& areas) {
  std::set<ItemId> wanted;
  for (const Area& area : areas.all) {
    if (area.item && program.items[area.item].name.empty()) wanted.insert(area.item);
  }
  const size_t procedure = findWords(listing, start, {"PROCEDURE", "DIVISION"});
  const program::Unit& unit = program.mainUnit();
  // These come first in the model's LINKAGE, and are not among the listing's own words.
  auto implicit = std::ranges::count(treeOf(unit).implicitEntries, 1, &syntax::DataEntry::level);
  size_t at = start;
  for (const ItemId id : program.items.ids()) {
    const program::Item& item = program.items[id];
    if (item.unit != program::UnitId(0) || item.parent || !item.region) continue;
    const Section section = program.regions[item.region].section;
    if (section == Section::Register || section == Section::Hidden) continue;
    if ((section == Section::Linkage || item.name == "DLZDIB") && implicit-- > 0) continue;
    do {
      if (++at + 2 >= procedure) return;
    } while (!listing[at].is(".") || !isAnyAt(listing, at + 1, {"1", "01", "77"}));
    if (!wanted.contains(id)) continue;
    if (listing[at + 2].is("FILLER")) listing[at + 2].text.clear();
    listing[at + 1].text += " " + nameOfUnnamed(id);
  }
}

std::string announcement(const Program& program, const Area& area, size_t number) {
  if (!area.item) return "";
  const program::Item& item = program.items[area.item];
  const std::string name = toLatin1(
      firstOccurrence(program, area.item, item.name.empty() ? nameOfUnnamed(area.item) : ""));
  if (area.kind == AreaKind::Bound) {
    return fmt::format("CALL STATIC \"COBEQ_ADDRESS\" USING BY VALUE {} RETURNING ADDRESS OF {} ",
                       number, name);
  }
  const std::string size = area.checksSize ? "LENGTH OF " + name : std::to_string(item.size);
  return driverCall("COBEQ_WATCH", fmt::format("BY VALUE {} {} {} {} BY REFERENCE {}", number,
                                               item.offset, item.size, size, name));
}

std::string firstSentence(const analysis::Decision& decision, const Areas& areas,
                          const Labels& labels) {
  const Program& program = *decision.program;
  std::string text;
  for (const program::FileId file : program.files.ids()) {
    const std::string& mode = decision.ports->files[file].openMode;
    if (!mode.empty()) text += fmt::format("OPEN {} {} ", mode, toLatin1(program.files[file].name));
  }
  for (size_t number = 0; number < areas.all.size(); ++number) {
    text += announcement(program, areas.all[number], number);
  }
  text += driverCall("COBEQ_LOAD");
  if (!decision.first) return text + ".";
  return text + "PERFORM " + toLatin1(performedRange(decision, labels)) + " GOBACK.";
}

void addFirstSentence(Listing& listing, size_t start, const std::string& sentence) {
  size_t at = findWords(listing, findWords(listing, start, {"PROCEDURE", "DIVISION"}), {"."}) + 1;
  if (!startsAt(listing, at, {"DECLARATIVES"})) return insert(listing, at, sentence);
  at = findWords(listing, findWords(listing, at, {"END", "DECLARATIVES"}), {"."}) + 1;
  insert(listing, at, "COBEQ-DRIVER SECTION. " + sentence);
}

/// No driver can call a nested program, so each program around it does nothing but call the next.
void callFromContainers(Listing& listing, const syntax::SourceFile& file, uint32_t indexInFile) {
  for (const syntax::Program* inner = &file.programs[indexInFile]; inner->container;) {
    const uint32_t outer = inner->container.value_or(0);
    addFirstSentence(listing, startOfProgram(listing, outer),
                     fmt::format("CALL \"{}\" GOBACK.", toLatin1(inner->name)));
    inner = &file.programs[outer];
  }
}

}  // namespace

std::vector<std::string> notesOnEdits(const Program& program) {
  std::vector<std::string> notes;
  for (const program::File& file : program.files) {
    for (const program::Place* key : strayKeysOf(program, file)) {
      notes.push_back(fmt::format(
          "The key {} is not in the record of {}, as COBOL demands. The build took bytes {} to {} "
          "of that record for it.",
          key->text, file.name, key->offset + 1, key->offset + key->size));
    }
  }
  return notes;
}

void edit(Listing& listing, const analysis::Decision& decision, const Areas& areas,
          const syntax::SourceFile& file) {
  const Program& program = *decision.program;
  listing = translated(std::move(listing), program, file);
  const Labels labels = labelsOf(file);
  relabel(listing, labels);
  respellCenturyDate(listing, program);
  const program::Unit& main = program.mainUnit();
  if (main.ignoresExitProgram && main.file.get() == &file) {
    dropExitProgram(listing, startOfProgram(listing, main.indexInFile));
  }
  const bool isEntered = loadsItself(decision, areas) && main.file.get() == &file;
  if (isEntered)
    nameUnnamedRecords(listing, startOfProgram(listing, main.indexInFile), program, areas);
  for (const program::File& one : program.files) {
    if (program.units[one.unit].file.get() == &file) declareStrayKeys(listing, program, one);
  }
  size_t start = findWords(listing, 0, {"PROGRAM-ID"});
  for (const syntax::Program& tree : file.programs) {
    endProgramName(listing, start);
    declareImplicitEntries(listing, start, file, tree);
    if (tree.usesCics || tree.usesDli) declareWorkingEntries(listing, start, file, tree);
    start = findWords(listing, start + 1, {"PROGRAM-ID"});
  }
  for (const program::UnitId id : program.units.ids()) {
    const program::Unit& unit = program.units[id];
    if (unit.file.get() != &file || !treeOf(unit).usesCics) continue;
    start = startOfProgram(listing, unit.indexInFile);
    addImplicitParameters(listing, start, program, unit);
    addFirstSentence(listing, start, driverCall("COBEQ_ENTER", id.index) + ".");
  }
  if (!isEntered) return;
  addFirstSentence(listing, startOfProgram(listing, main.indexInFile),
                   firstSentence(decision, areas, labels));
  callFromContainers(listing, file, main.indexInFile);
}

}  // namespace cobeq::harness::gnucobol
