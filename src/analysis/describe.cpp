#include "cobeq/analysis/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"
#include "rules/rules.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

std::string fileName(const Program& program, source::Location location) {
  return program.sources->fileOf(location).path.filename().string();
}

source::Location locationOf(const Program& program, const Statement& statement) {
  return statement.lines.empty() ? program.paragraphs[statement.paragraph].location
                                 : statement.lines.front();
}

/// The first is the one that decides which file the rule is said to be in.
std::vector<source::Location> locationsOf(const Decision& decision, const Rule& rule) {
  const Program& program = *decision.program;
  std::vector<source::Location> locations;
  const auto add = [&](const std::vector<source::Location>& lines) {
    locations.insert(locations.end(), lines.begin(), lines.end());
  };
  if (!rule.arm) {
    for (const StatementId id : statementsOf(decision, {})) add(program.statements[id].lines);
    if (locations.empty()) {
      add({decision.first ? program.paragraphs[decision.first].location
                          : program.mainUnit().location});
    }
    return locations;
  }
  const Arm& arm = program.arms[rule.arm];
  add(arm.lines);
  for (const StatementId owned : arm.statements) {
    if (!onlyChooses(program.statements[owned])) add(program.statements[owned].lines);
  }
  if (locations.empty()) add({locationOf(program, program.statements[arm.statement])});
  return locations;
}

/// A line that a COPY brought counts as the line of that COPY, where that is in the rule's file.
std::vector<uint32_t> linesIn(const Program& program, source::Location home,
                              const std::vector<source::Location>& locations) {
  std::vector<uint32_t> lines;
  for (source::Location location : locations) {
    while (location.line != 0 && location.inclusion != home.inclusion) {
      location = program.sources->copiedAt(location);
    }
    if (location.line != 0) lines.push_back(location.line);
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

/// What is said of an item in place of a value that is too long to show.
std::string sizeInWords(const Program& program, ItemId id) {
  constexpr uint32_t longest = 320;
  uint64_t rows = 0;
  for (const ItemId table : tablesOf(program, id)) {
    const std::optional<Occurs>& occurs = program.items[table].occurs;
    rows = std::max<uint64_t>(rows, 1) * (occurs ? occurs->maximum : 1);
  }
  if (rows > 0) return "a table of " + counted(rows, "row");
  return program.items[id].size > longest ? fmt::format("{} bytes", program.items[id].size) : "";
}

constexpr std::array usageNames{"DISPLAY", "COMP-3",   "COMP",  "COMP-5", "COMP-1",
                                "COMP-2",  "NATIONAL", "INDEX", "POINTER"};
static_assert(usageNames.size() == static_cast<size_t>(storage::Usage::Pointer) + 1);

formats::FieldRecord recordOf(const Program& program, const Field& field) {
  const storage::Format& format = program.formats[field.format];
  const bool isNumber = format.isNumeric() || format.category == storage::Category::Float;
  return {.key = field.key,
          .reference = field.reference,
          .picture = format.picture.empty() && !isNumber ? fmt::format("X({})", field.size)
                                                         : format.picture,
          .usage = usageNames.at(static_cast<size_t>(format.usage)),
          .kind = isNumber ? formats::FieldKind::Number : formats::FieldKind::Text,
          .scale = format.isNumeric() ? format.scale : 0,
          .length = field.size};
}

/// Describes each value once, though several layouts, and both directions, may have it.
class RecordFields {
 public:
  explicit RecordFields(const Decision& decision) : decision_(decision) {}

  /// `recordKey` is the place of an indexed file's primary key.
  void add(const std::string& path, ShapeId id, bool formats::FieldRecord::*direction,
           const Place* recordKey = nullptr) {
    if (!id) return;
    const Shape& shape = decision_.ports->shapes[id];
    if (shape.form == Form::Line) return;
    for (const Layout& layout : shape.layouts) {
      for (const Part& part : layout.parts) {
        const std::string key = shape.form == Form::Scalar ? path : path + "." + part.field.key;
        const auto [number, isNew] = numbers_.emplace(key, records_.size());
        if (isNew) {
          records_.push_back(recordOf(*decision_.program, part.field));
          records_.back().key = key;
          if (part.field.reference.empty()) records_.back().reference = key;
          if (shape.form == Form::Record) records_.back().offset = part.field.offset;
          records_.back().isKey = recordKey != nullptr &&
                                  recordKey->offset < part.field.offset + part.field.size &&
                                  part.field.offset < recordKey->offset + recordKey->size;
        }
        records_[number->second].*direction = true;
      }
    }
  }

  void add(const Table& table) {
    const formats::TableRecord& record = table.record;
    const Place key{.offset = record.keyOffset, .size = record.keyLength};
    for (size_t at = 0; at < table.columns.size(); ++at) {
      const ShapeId shape = table.columns[at].shape;
      const std::string path =
          record.isFile ? record.name : record.name + "." + record.columns[at].name;
      add(path, shape, &formats::FieldRecord::isInput, record.isFile ? &key : nullptr);
      if (record.isChanged) add(path, shape, &formats::FieldRecord::isOutput);
      if (record.isFile || !shape) continue;
      formats::FieldRecord& column = records_[numbers_.at(path)];
      column.picture.clear();
      column.usage = record.columns[at].type;
      column.isKey = !table.keys.empty() && std::ranges::count(table.keys.front(), at) > 0;
    }
  }

  std::vector<formats::FieldRecord> take() { return std::move(records_); }

 private:
  const Decision& decision_;
  std::unordered_map<std::string, size_t> numbers_;
  std::vector<formats::FieldRecord> records_;
};

std::string meaningOf(const Program& program, ItemId item, const ConditionName& name) {
  constexpr size_t mostShown = 12;
  std::vector<std::string> values;
  for (const ValueRange& range : name.values) {
    if (values.size() == mostShown) {
      values.push_back(fmt::format("{} more", name.values.size() - mostShown));
      break;
    }
    values.push_back(toText(program, range.low) +
                     (range.high ? " THRU " + toText(program, range.high) : ""));
  }
  return fmt::format("{} = {}", referenceText(program, item), join(values, " OR "));
}

}  // namespace

std::vector<formats::Constant> describeConditionNames(
    const Program& program, std::span<const formats::InventoryRule> rules) {
  std::set<std::string_view> words;
  for (const formats::InventoryRule& rule : rules) {
    for (const auto* texts : {&rule.when, &rule.then}) {
      for (std::string_view text : *texts) {
        for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
          end = text.find_first_of(" ()");
          words.insert(text.substr(0, end));
        }
      }
    }
  }
  std::map<std::string_view, std::set<std::string>> meanings;
  for (const ItemId id : program.items.ids()) {
    for (const ConditionName& name : program.items[id].conditionNames) {
      if (words.contains(name.name)) meanings[name.name].insert(meaningOf(program, id, name));
    }
  }
  std::vector<formats::Constant> names;
  for (const auto& [name, all] : meanings) {
    if (all.size() == 1) names.push_back({std::string(name), *all.begin()});
  }
  return names;
}

void keepRuleIds(Decision& decision, const formats::Inventory& earlier) {
  std::unordered_map<std::string_view, uint32_t> numbers;
  std::unordered_map<uint32_t, std::string_view> owners;
  decision.lastRuleNumber = earlier.lastRuleNumber;
  for (const formats::InventoryRule& rule : earlier.rules) {
    const uint32_t number = formats::numberOfRule(rule.id);
    decision.lastRuleNumber = std::max(decision.lastRuleNumber, number);
    if (number > 0 && owners.emplace(number, rule.anchor).second)
      numbers.emplace(rule.anchor, number);
  }
  for (Rule& rule : decision.rules) {
    const auto known = numbers.find(rule.anchor);
    rule.id =
        fmt::format("R{}", known != numbers.end() ? known->second : ++decision.lastRuleNumber);
  }
}

formats::InventoryRule describeRule(const Decision& decision, RuleId id) {
  const Program& program = *decision.program;
  const Rule& rule = decision.rules[id];
  const ParagraphId paragraph = rule.arm ? program.arms[rule.arm].paragraph : decision.first;
  const std::vector<source::Location> locations = locationsOf(decision, rule);
  formats::InventoryRule described{
      .id = rule.id,
      .anchor = rule.anchor,
      .program = program.units[paragraph ? program.paragraphs[paragraph].unit : UnitId(0)].name,
      .paragraph = paragraph ? program.paragraphs[paragraph].name : "",
      .then = rule.then,
      .file = fileName(program, locations.front()),
      .lines = linesIn(program, locations.front(), locations),
      .isTechnical = rule.isTechnical};
  if (rule.arm) described.arm = describeArm(program, program.arms[rule.arm]);
  for (source::Location copy = program.sources->copiedAt(locations.front()); copy.line != 0;
       copy = program.sources->copiedAt(copy)) {
    described.copiedBy.push_back({fileName(program, copy), static_cast<uint32_t>(copy.line)});
  }
  for (const StatementId performer : rule.via) {
    const Statement& statement = program.statements[performer];
    const source::Location location = locationOf(program, statement);
    described.via.push_back({program.paragraphs[statement.paragraph].name,
                             fileName(program, location), static_cast<uint32_t>(location.line)});
  }
  return described;
}

std::vector<formats::Constant> describeConstants(const Decision& decision) {
  const Program& program = *decision.program;
  std::vector<formats::Constant> constants;
  constants.reserve(decision.interface.constants.size());
  for (const ItemId id : decision.interface.constants) {
    const Item& item = program.items[id];
    std::string reference = referenceText(program, id);
    if (item.unit != UnitId(0)) reference += " OF " + program.units[item.unit].name;
    const std::string size = sizeInWords(program, id);
    constants.push_back(
        {std::move(reference), size.empty() ? firstValueOf(program, id) : size, !size.empty()});
  }
  return constants;
}

std::string firstValueOf(const Program& program, ItemId id, uint32_t shift) {
  const Item& item = program.items[id];
  const storage::ByteView bytes = storage::ByteView(program.regions[item.region].initial)
                                      .substr(item.offset + shift, item.size);
  const formats::Value value = decode(program, {.size = item.size, .format = item.format}, bytes);
  if (const auto* number = value.as<formats::Number>()) return number->text;
  const auto* text = value.as<std::string>();
  if (text == nullptr) return "X'" + upperCase(toHex(bytes)) + "'";
  const storage::Format& format = program.formats[item.format];
  if (format.isNumeric() || format.category == storage::Category::Float) return *text;
  if (text->empty()) return "SPACES";
  std::string literal = "'";
  for (const char letter : *text) literal.append(letter == '\'' ? 2 : 1, letter);
  return literal + "'";
}

std::vector<ConstantRows> describeConstantTables(const Decision& decision) {
  const Program& program = *decision.program;
  std::map<ItemId, std::vector<ItemId>> columns;
  for (const ItemId id : decision.interface.constants) {
    const std::vector<ItemId> tables = tablesOf(program, id);
    if (!tables.empty() && !program.regions[program.items[id].region].initial.empty())
      columns[tables.back()].push_back(id);
  }
  std::vector<ConstantRows> all;
  for (const auto& [table, items] : columns) {
    ConstantRows& own =
        all.emplace_back(ConstantRows{referenceText(program, table), {"Row"}, {{""}}});
    std::vector<uint32_t> shifts{0};
    for (const ItemId level : tablesOf(program, table)) {
      const auto outer = std::exchange(own.rows, {});
      const std::vector<uint32_t> starts = std::exchange(shifts, {});
      for (size_t at = 0; at < outer.size() * program.items[level].rows(); ++at) {
        const auto [group, row] =
            std::pair(at / program.items[level].rows(), at % program.items[level].rows());
        own.rows.push_back(
            {fmt::format("{}{}{}", outer[group][0], outer[group][0].empty() ? "" : ", ", row + 1)});
        shifts.push_back(starts[group] + row * program.items[level].size);
      }
    }
    for (const ItemId item : items) {
      own.columns.push_back(referenceText(program, item));
      for (size_t row = 0; row < shifts.size(); ++row)
        own.rows[row].push_back(firstValueOf(program, item, shifts[row]));
    }
  }
  return all;
}

formats::Inventory inventoryOf(const Decision& decision) {
  formats::Inventory inventory;
  inventory.decision = decision.name;
  inventory.lastRuleNumber = decision.lastRuleNumber;
  for (const Field& field : decision.interface.inputs) inventory.inputs.push_back(field.key);
  for (const Field& field : decision.interface.outputs) inventory.outputs.push_back(field.key);
  inventory.constants = describeConstants(decision);
  for (const RuleId id : decision.rules.ids()) {
    inventory.rules.push_back(describeRule(decision, id));
    inventory.rules.back().when = whenOf(decision, id);
  }
  inventory.conditionNames = describeConditionNames(*decision.program, inventory.rules);
  return inventory;
}

std::vector<formats::FieldRecord> describeFields(const Decision& decision) {
  const std::vector<Field>& inputs = decision.interface.inputs;
  const std::vector<Field>& outputs = decision.interface.outputs;
  const auto place = [](const Field& field) { return std::pair(field.region, field.offset); };
  std::vector<formats::FieldRecord> records;
  auto input = inputs.begin();
  auto output = outputs.begin();
  while (input != inputs.end() || output != outputs.end()) {
    const bool isInput =
        input != inputs.end() && (output == outputs.end() || place(*input) <= place(*output));
    const bool isOutput = output != outputs.end() && (!isInput || place(*input) == place(*output));
    records.push_back(recordOf(*decision.program, isInput ? *input : *output));
    records.back().isInput = isInput;
    records.back().isKept = isInput && input->isKept;
    records.back().isOutput = isOutput;
    if (isInput) ++input;
    if (isOutput) ++output;
  }
  return records;
}

std::vector<formats::FieldRecord> describeRecordFields(const Decision& decision) {
  if (!decision.ports) return {};
  RecordFields fields(decision);
  for (const FileId file : decision.ports->files.ids()) {
    const File& described = decision.program->files[file];
    const bool isIndexed =
        described.organization == Organization::Indexed && !described.keys.empty();
    const Place* key = isIndexed ? &decision.program->places[described.keys.front()] : nullptr;
    const FilePort& port = decision.ports->files[file];
    fields.add(described.name, port.output, &formats::FieldRecord::isOutput, key);
    fields.add(described.name, port.input, &formats::FieldRecord::isInput, key);
  }
  for (const Table& table : decision.ports->tables) fields.add(table);
  for (const Port& port : decision.ports->all) {
    if (port.isOfTables) continue;
    for (const Member& member : port.sends) {
      fields.add(port.name + "." + member.key, member.shape, &formats::FieldRecord::isOutput);
    }
    for (const Member& member : port.receives) {
      fields.add(port.name + "." + member.key, member.shape, &formats::FieldRecord::isInput);
    }
  }
  return fields.take();
}

std::vector<formats::TableRecord> describeTables(const Decision& decision) {
  return decision.ports ? mapped(decision.ports->tables, &Table::record)
                        : std::vector<formats::TableRecord>();
}

std::vector<formats::ScriptedRequest> describeScripted(const Decision& decision) {
  std::vector<formats::ScriptedRequest> all;
  if (!decision.ports) return all;
  for (const Port& port : decision.ports->all) {
    if (!port.whyScripted.empty()) all.push_back({port.name, port.whyScripted});
  }
  return all;
}

std::vector<formats::SqlStatement> describeSql(const Decision& decision) {
  std::vector<formats::SqlStatement> statements;
  if (!decision.ports) return statements;
  for (const Port& port : decision.ports->all) {
    if (port.command->service != Service::Sql) continue;
    for (const RequestId id : port.requests) {
      formats::SqlStatement statement{port.name, requestOf(*decision.program, id).text};
      if (statement.text.empty() || std::ranges::count(statements, statement) > 0) continue;
      statements.push_back(std::move(statement));
    }
  }
  return statements;
}

}  // namespace cobeq::analysis
