// From a copybook, or a record of the program, to the fields of a file's records.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/build.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/replay/files.hpp"

namespace cobeq::replay {
namespace {

constexpr const char* recordOfLooseItems = "COPYBOOK-RECORD";
/// A longer table in a view is one text. Such a table mostly stands for a record's bytes.
constexpr uint32_t mostRowsOfView = 500;

/// Takes a record's own fields first, and then those of each view.
class LayoutWalk {
 public:
  LayoutWalk(RecordLayout& layout, program::ItemId record, bool isOfCopybook)
      : layout_(layout), program_(*layout.program), start_(program_.items[record].offset) {
    layout_.size = program_.items[record].size;
    visit(record, 0);
    addOtherRecords(record, isOfCopybook);
    while (!pending_.empty()) {
      const Pending next = std::move(pending_.front());
      pending_.pop_front();
      view_ = next.view;
      rows_ = next.rows;
      visit(next.item, next.shift);
    }
    std::vector<bool> isNamed(layout_.size);
    for (const analysis::Field& field : layout_.fields)
      std::fill_n(isNamed.begin() + field.offset, field.size, true);
    if (hasFiller_ && std::ranges::count(isNamed, false) > 0) layout_.omissions = {"FILLER"};
  }

 private:
  struct Pending {
    program::ItemId item;
    uint32_t shift = 0;
    std::vector<uint32_t> rows;
    View view;
  };

  [[noreturn]] void refuse(const program::Item& item, const std::string& why) const {
    throw InputError({program_.sources->error(
        item.location, fmt::format("{} cannot lay out a file: {}", layout_.name, why),
        "export the records as CSV or JSON Lines")});
  }

  /// The records of a copybook may be those of one file, and then they share their bytes.
  void addOtherRecords(program::ItemId id, bool isOfCopybook) {
    const program::Item& record = program_.items[id];
    for (const program::ItemId other : program_.items.ids()) {
      const program::Item& item = program_.items[other];
      const bool sharesArea = item.region == record.region;
      const bool isBeside =
          item.parent == record.parent && item.offset == start_ &&
          (sharesArea || (isOfCopybook && item.level == 1 &&
                          program_.regions[item.region].section == program::Section::Working));
      const bool renames = item.level == 66 && item.parent == id;
      if (other != id && (isBeside || renames))
        pending_.push_back(
            {other, 0, {}, {.isSpare = true, .isRespelling = renames || !sharesArea}});
    }
  }

  void startVariableTable(const program::Item& table, const program::Occurs& occurs) {
    const auto count =
        std::ranges::find(layout_.fields, occurs.dependingOn, &analysis::Field::item);
    layout_.tableOffset = table.offset - start_;
    layout_.rowSize = table.size;
    if (count == layout_.fields.end() || !rows_.empty() ||
        layout_.tableOffset + occurs.maximum * table.size != layout_.size)
      refuse(table, "an OCCURS DEPENDING table must end the record, and have its count in it");
    layout_.count = count - layout_.fields.begin();
  }

  void visit(program::ItemId id, uint32_t shift) {
    const program::Item& item = program_.items[id];
    const uint32_t rows = item.rows();
    if (view_ && (!item.unmodelled.empty() || rows > mostRowsOfView))
      return addField(id, shift, rows * item.size, textFormat());
    if (!item.unmodelled.empty()) refuse(item, item.unmodelled);
    if (!item.occurs) return visitRow(id, shift);
    if (item.occurs->dependingOn && !view_) startVariableTable(item, *item.occurs);
    for (uint32_t row = 1; row <= rows; ++row) {
      rows_.push_back(row);
      visitRow(id, shift + (row - 1) * item.size);
      rows_.pop_back();
    }
  }

  void visitRow(program::ItemId id, uint32_t shift) {
    const program::Item& item = program_.items[id];
    for (const program::ItemId child : item.children) {
      if (program_.items[child].redefines) {
        pending_.push_back(
            {child,
             shift,
             rows_,
             {view_ && view_->isSpare,
              isRespelling(item, child) || (view_ && view_->isSpare && view_->isRespelling)}});
      } else {
        visit(child, shift);
      }
    }
    if (!item.children.empty()) return;
    hasFiller_ = hasFiller_ || item.name.empty();
    const bool isNamed = !item.name.empty() || (view_ && !item.conditionNames.empty());
    if (isNamed) return addField(id, shift, item.size, item.format);
    if (item.conditionNames.empty()) return;
    std::vector<uint32_t> rows = rows_;
    // A table of these is walked again as a whole.
    if (item.occurs) rows.pop_back();
    if (!item.occurs || rows_.back() == 1) pending_.push_back({id, shift, rows, {.isSpare = true}});
  }

  /// Of a view that is longer than the record, the start is taken as text.
  void addField(program::ItemId id, uint32_t shift, uint32_t size, program::FormatId format) {
    const program::Item& item = program_.items[id];
    const uint32_t offset = item.offset - start_ + shift;
    if (offset >= layout_.size) return;
    if (layout_.fields.size() > 10 * analysis::limits::keysOfTable)
      refuse(item, "it has too many fields");
    const uint32_t inside = std::min(size, layout_.size - offset);
    const std::string name = item.name.empty() ? fmt::format("FILLER({}:{})", offset + 1, inside)
                                               : program::referenceText(program_, id, rows_);
    if (item.name.empty() && std::ranges::count(layout_.fields, name, &analysis::Field::key) > 0)
      return;
    layout_.fields.push_back({name, name, id, item.region, offset, inside,
                              inside < size ? textFormat() : format, rows_});
    if (view_) layout_.views.push_back(*view_);
  }

  /// Any will do, since text is read whatever its length.
  program::FormatId textFormat() const {
    for (const program::FormatId id : program_.formats.ids()) {
      const storage::Category category = program_.formats[id].category;
      if (category == storage::Category::Group || category == storage::Category::Alphanumeric)
        return id;
    }
    refuse(*program_.items.begin(), "its records differ in length, and hold no text");
  }

  bool isRespelling(const program::Item& group, program::ItemId id) const {
    const program::Item& view = program_.items[id];
    const auto isRival = [&](program::ItemId other) {
      return other != id && program_.items[other].redefines == view.redefines;
    };
    return (view.children.empty() || program_.items[view.redefines].children.empty()) &&
           std::ranges::none_of(group.children, isRival);
  }

  RecordLayout& layout_;
  const program::Program& program_;
  uint32_t start_;
  std::vector<uint32_t> rows_;
  std::optional<View> view_;  ///< The one that is being walked.
  std::deque<Pending> pending_;
  bool hasFiller_ = false;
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
  const LayoutWalk walk(layout, item, std::filesystem::is_regular_file(copybook));
  return layout;
}

}  // namespace cobeq::replay
