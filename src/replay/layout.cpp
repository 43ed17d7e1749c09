// From a copybook, or a record of the program, to the fields of a file's records.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/decision/analyse.hpp"
#include "cobeq/program/build.hpp"
#include "cobeq/program/reference.hpp"
#include "cobeq/replay/files.hpp"
#include "cobeq/source/reader.hpp"
#include "cobeq/source/sources.hpp"

namespace cobeq::replay {
namespace {

constexpr const char* recordOfLooseItems = "COPYBOOK-RECORD";

class LayoutWalk {
 public:
  LayoutWalk(RecordLayout& layout, program::ItemId record)
      : layout_(layout), program_(*layout.program), start_(program_.items[record].offset) {
    layout_.size = program_.items[record].size;
    visit(record, 0);
  }

 private:
  [[noreturn]] void refuse(const program::Item& item, const std::string& why) const {
    throw InputError({program_.sources->error(
        item.location, fmt::format("{} cannot lay out a file: {}", layout_.name, why),
        "export the records as CSV or JSON Lines")});
  }

  void omit(const std::string& name) {
    if (std::ranges::count(layout_.omissions, name) == 0) layout_.omissions.push_back(name);
  }

  void startVariableTable(const program::Item& table, const program::Occurs& occurs) {
    const auto count =
        std::ranges::find(layout_.fields, occurs.dependingOn, &decision::Field::item);
    layout_.tableOffset = table.offset - start_;
    layout_.rowSize = table.size;
    if (count == layout_.fields.end() || !rows_.empty() ||
        layout_.tableOffset + occurs.maximum * table.size != layout_.size)
      refuse(table, "an OCCURS DEPENDING table must end the record, and have its count in it");
    layout_.count = count - layout_.fields.begin();
  }

  void visit(program::ItemId id, uint32_t shift) {
    const program::Item& item = program_.items[id];
    if (!item.unmodelled.empty()) refuse(item, item.unmodelled);
    if (!item.occurs) return visitRow(id, shift);
    if (item.occurs->dependingOn) startVariableTable(item, *item.occurs);
    for (uint32_t row = 1; row <= item.occurs->maximum; ++row) {
      rows_.push_back(row);
      visitRow(id, shift + (row - 1) * item.size);
      rows_.pop_back();
    }
  }

  void visitRow(program::ItemId id, uint32_t shift) {
    const program::Item& item = program_.items[id];
    for (const program::ItemId child : item.children) {
      const program::Item& own = program_.items[child];
      if (own.redefines) {
        omit(fmt::format("{}, which redefines", own.name.empty() ? "FILLER" : own.name));
      } else if (own.children.empty() && own.name.empty() && isRedefined(item, child)) {
        refuse(own, "a FILLER that is redefined would hide fields");
      } else {
        visit(child, shift);
      }
    }
    if (!item.children.empty()) return;
    if (item.name.empty()) return omit("FILLER");
    if (layout_.fields.size() > 10 * decision::limits::keysOfTable)
      refuse(item, "it has too many fields");
    const std::string name = program::referenceText(program_, id, rows_);
    layout_.fields.push_back(
        {name, name, id, item.region, item.offset - start_ + shift, item.size, item.format, rows_});
  }

  bool isRedefined(const program::Item& group, program::ItemId child) const {
    return std::ranges::any_of(group.children, [&](program::ItemId other) {
      return program_.items[other].redefines == child;
    });
  }

  RecordLayout& layout_;
  const program::Program& program_;
  uint32_t start_;
  std::vector<uint32_t> rows_;
};

bool startsWithRecord(const std::filesystem::path& copybook, const source::ReadOptions& read) {
  source::Sources sources(read);
  const source::Expansion text = source::expand(sources, sources.open(copybook));
  if (text.tokens.empty() || text.tokens.front().kind != source::TokenKind::Number) {
    throw InputError({copybook.string()}, "this copybook does not start with a level number",
                     "name one that holds data descriptions, and check --source-format");
  }
  return text.tokens.front().text == "01" || text.tokens.front().text == "1";
}

program::Program programOfCopybook(const std::filesystem::path& copybook,
                                   const source::ReadOptions& read,
                                   const storage::Dialect& dialect) {
  const std::filesystem::path folder = copybook.has_parent_path() ? copybook.parent_path() : ".";
  const std::string text = fmt::format(
      "{0}IDENTIFICATION DIVISION.\n{0}PROGRAM-ID. LAYOUT.\n{0}DATA DIVISION.\n"
      "{0}WORKING-STORAGE SECTION.\n{0}{1}\n{0}COPY \"{2}\".\n{0}PROCEDURE DIVISION.\n"
      "{0}    GOBACK.\n",
      std::string(7, ' '),
      startsWithRecord(copybook, read) ? "" : fmt::format("01 {}.", recordOfLooseItems),
      copybook.filename().string());
  return program::buildProgram(program::readBundleText((folder / "layout").string(), text, read), 0,
                               dialect);
}

program::ItemId onlyRecordOf(const program::Program& program, const std::string& copybook) {
  std::vector<std::string> names;
  program::ItemId record;
  for (const program::Region& region : program.regions) {
    if (region.section != program::Section::Working) continue;
    if (!region.missingCopybook.empty()) {
      throw InputError({copybook}, "the copybook " + region.missingCopybook + " was not found",
                       "put it beside this one");
    }
    for (const program::ItemId id : region.records)
      names.push_back(program.items[record = id].name);
  }
  if (names.size() == 1) return record;
  throw InputError({copybook},
                   fmt::format("this copybook has {} records: {}", names.size(), join(names, ", ")),
                   "choose one, as COPYBOOK:RECORD");
}

}  // namespace

RecordLayout layoutNamed(const std::string& name, std::shared_ptr<const program::Program> program,
                         const source::ReadOptions& read, const storage::Dialect& dialect) {
  const size_t colon = std::filesystem::is_regular_file(name) ? std::string::npos : name.rfind(':');
  const std::string copybook = name.substr(0, colon);
  RecordLayout layout{std::move(program), name};
  std::string record = name;
  if (std::filesystem::is_regular_file(copybook)) {
    layout.program = std::make_shared<program::Program>(programOfCopybook(copybook, read, dialect));
    record = colon == std::string::npos ? "" : name.substr(colon + 1);
  }
  program::ItemId item =
      record.empty() ? onlyRecordOf(*layout.program, copybook) : program::ItemId();
  if (!item && layout.program) {
    const auto found = program::findReference(*layout.program, record);
    if (const auto* reference = std::get_if<program::Reference>(&found)) item = reference->item;
  }
  if (!item || layout.program->items[item].occurs) {
    throw InputError({}, fmt::format("the layout {} is no copybook and no record", name),
                     "give a copybook's path, COPYBOOK:RECORD, or a record of the suite's program");
  }
  const LayoutWalk walk(layout, item);
  return layout;
}

}  // namespace cobeq::replay
