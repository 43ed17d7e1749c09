#include "cobeq/report/rule_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/text.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using analysis::Decision;
using analysis::GuardId;
using analysis::RuleId;
using Lines = std::vector<std::string>;

constexpr size_t gap = 2;
/// Up to this many conditions are repeated; more are referred to.
constexpr size_t repeatedConditions = 6;
constexpr size_t listedPerformers = 6;
constexpr size_t listedFields = 24;

bool continuesCharacter(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

size_t columnsOf(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continuesCharacter);
}

/// The last space within `room` columns, or better, the last before an AND or OR. A word is never
/// cut.
size_t breakIn(std::string_view text, size_t room) {
  size_t end = 0;
  for (const std::string_view joint : {" AND ", " OR "}) {
    if (const size_t at = text.rfind(joint, room); at != std::string_view::npos)
      end = std::max(end, at);
  }
  if (end == 0) end = text.rfind(' ', room);
  return end != std::string_view::npos && end > 0 ? end : std::min(text.find(' ', 1), text.size());
}

/// Indents what follows a break.
void addWrapped(Lines& lines, std::string_view text, size_t width, std::string_view indent = "  ") {
  for (std::string_view lead; !text.empty(); lead = indent) {
    const size_t room = width - std::min(width, lead.size());
    const size_t end = text.size() > room ? breakIn(text, room) : text.size();
    lines.emplace_back(lead).append(onOneLine(text.substr(0, end), '?'));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

template <size_t count>
void addRow(std::string& text, const std::array<Lines, count>& cells,
            const std::array<size_t, count>& widths) {
  const size_t height = std::ranges::max(cells, {}, &Lines::size).size();
  for (size_t row = 0; row < height; ++row) {
    size_t column = 0;
    size_t start = gap;
    for (size_t at = 0; at < count; start += widths[at++] + gap) {
      if (row >= cells[at].size()) continue;
      const size_t spaces = start > column ? start - column : 1;
      text.append(spaces, ' ').append(cells[at][row]);
      column += spaces + columnsOf(cells[at][row]);
    }
    text += '\n';
  }
}

/// Says each path condition in full while it is short, and else by way of an earlier rule's, so
/// that the table grows with the source and not with its square.
class ConditionColumn {
 public:
  explicit ConditionColumn(const Decision& decision)
      : decision_(decision), said_(decision.guards.size()) {}

  Lines of(RuleId rule) {
    std::vector<GuardId> unsaid;
    GuardId at = decision_.rules[rule].guard;
    for (; at && said_[at].count <= repeatedConditions; at = decision_.guards[at].before) {
      unsaid.push_back(at);
    }
    Draft draft{at ? said_[at] : Said()};
    draft.count = draft.shared.count;
    for (; !unsaid.empty(); unsaid.pop_back()) add(draft, unsaid.back(), rule);
    totals_.push_back(draft.count);
    if (draft.shared.rule) {
      const std::string& other = decision_.rules[draft.shared.rule].id;
      draft.parts.insert(draft.parts.begin(), totals_[draft.shared.rule.index] == draft.shared.count
                                                  ? fmt::format("(as {})", other)
                                                  : fmt::format("(the first {} conditions of {})",
                                                                draft.shared.count, other));
    }
    return draft.parts;
  }

 private:
  /// The first `count` conditions of `rule`.
  struct Said {
    RuleId rule;
    size_t count = 0;
  };

  struct Draft {
    Said shared;
    Lines parts;
    size_t count = 0;
  };

  /// The latest arm of an EVALUATE that was said, whose negated WHENs the next one repeats.
  struct Sibling {
    program::ArmId arm;
    GuardId before;
    Said start;
  };

  void add(Draft& draft, GuardId id, RuleId rule) {
    const analysis::Guard& guard = decision_.guards[id];
    const program::Arm& arm = decision_.program->arms[guard.arm];
    const size_t before = draft.count;
    auto first = arm.outcome.begin();
    const bool isLong = arm.outcome.size() > repeatedConditions;
    if (isLong && sibling_.arm && sibling_.before == guard.before) {
      const Lines& earlier = decision_.program->arms[sibling_.arm].outcome;
      const auto differs = std::ranges::mismatch(arm.outcome, earlier).in1;
      if (const size_t same = differs - first; same > repeatedConditions) {
        first = differs;
        draft.shared = {sibling_.start.rule, sibling_.start.count + same};
        draft.parts.clear();
        draft.count = draft.shared.count;
      }
    }
    for (; first != arm.outcome.end(); ++first) {
      if (!isLong && !draft.parts.empty() && draft.parts.back() == *first) continue;
      draft.parts.push_back(*first);
      ++draft.count;
    }
    if (isLong) sibling_ = {guard.arm, guard.before, {rule, before}};
    said_[id] = {rule, draft.count};
  }

  const Decision& decision_;
  Store<GuardId, Said> said_;
  std::vector<size_t> totals_;  ///< Of each rule so far.
  Sibling sibling_;
};

/// It has an OR outside parentheses and literals, which an AND before it would seem to split.
bool isDisjunction(std::string_view condition) {
  int depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < condition.size(); ++at) {
    if (condition[at] == '\'') isQuoted = !isQuoted;
    if (isQuoted) continue;
    depth += static_cast<int>(condition[at] == '(') - static_cast<int>(condition[at] == ')');
    if (depth == 0 && condition.substr(at).starts_with(" OR ")) return true;
  }
  return false;
}

Lines whenCell(const Lines& conditions, size_t width) {
  Lines cell;
  for (const std::string& condition : conditions) {
    const bool isEnclosed = conditions.size() > 1 && isDisjunction(condition);
    addWrapped(cell,
               fmt::format("{}{}{}{}", cell.empty() ? "" : "AND ", isEnclosed ? "(" : "", condition,
                           isEnclosed ? ")" : ""),
               width, "    ");
  }
  if (cell.empty()) cell.emplace_back("always");
  return cell;
}

std::string headingOf(const formats::InventoryRule& rule, const formats::InventoryRule& first) {
  std::string heading = rule.paragraph.empty() ? "PROCEDURE DIVISION" : rule.paragraph;
  if (rule.program != first.program) heading += " of " + rule.program;
  if (rule.file != first.file) heading += ", in " + rule.file;
  for (const formats::SourceLine& copy : rule.copiedBy) {
    heading += fmt::format(", copied at {}:{}", copy.file, copy.line);
  }
  for (size_t at = 0; at < std::min(rule.via.size(), listedPerformers); ++at) {
    const formats::Via& via = rule.via[at];
    heading += fmt::format("{}{}{}", at == 0 ? ", performed at line " : ", ", via.line,
                           via.file == rule.file ? "" : " of " + via.file);
  }
  if (rule.via.size() > listedPerformers) {
    heading += fmt::format(" and {} more", rule.via.size() - listedPerformers);
  }
  return heading;
}

void addRules(std::string& text, const project::Loaded& loaded, size_t width) {
  const Decision& decision = loaded.decision;
  const size_t idWidth = std::max<size_t>(4, std::to_string(decision.lastRuleNumber).size() + 1);
  constexpr size_t linesWidth = 11;
  const size_t rest = width - idWidth - linesWidth - 4 * gap;
  const std::array<size_t, 4> widths{idWidth, linesWidth, rest / 2, rest - rest / 2};
  addRow<4>(text, {Lines{"rule"}, {"lines"}, {"when"}, {"then"}}, widths);

  const formats::InventoryRule home{.program = decision.program->mainUnit().name,
                                    .file = loaded.request.source().filename().string()};
  ConditionColumn conditions(decision);
  std::string lastHeading;
  for (const RuleId id : decision.rules.ids()) {
    const formats::InventoryRule rule = analysis::describeRule(decision, id);
    if (std::string heading = headingOf(rule, home); heading != lastHeading) {
      Lines lines;
      addWrapped(lines, heading, width - gap);
      text += '\n';
      addRow<1>(text, {lines}, {width});
      lastHeading = std::move(heading);
    }
    std::array<Lines, 4> cells{Lines{rule.id}, {}, whenCell(conditions.of(id), widths[2])};
    addWrapped(cells[1], linesInWords(rule.lines), widths[1], "");
    for (const std::string& action : rule.then) addWrapped(cells[3], action, widths[3]);
    if (rule.then.empty()) cells[3].emplace_back("(nothing)");
    const program::ArmId arm = decision.rules[id].arm;
    if (arm && !decision.connected[decision.program->arms[arm].enter]) {
      cells[2].emplace_back("(nothing leads here)");
    }
    if (rule.isTechnical) cells[1].emplace_back("(technical)");
    addRow(text, cells, widths);
  }
}

struct Entry {
  std::string name;
  std::string detail;
};

/// The rows of one table column come down to one entry.
std::vector<Entry> entriesOf(const std::vector<formats::FieldRecord>& fields,
                             bool formats::FieldRecord::*role) {
  struct Column {
    const formats::FieldRecord* first;
    const formats::FieldRecord* last;
    size_t rows;
  };
  std::vector<Column> columns;
  std::unordered_map<std::string_view, size_t> byName;
  for (const formats::FieldRecord& field : fields) {
    if (!(field.*role)) continue;
    const size_t open =
        field.key.find(':') == std::string::npos ? field.key.find('(') : std::string::npos;
    const auto [known, isNew] =
        byName.try_emplace(std::string_view(field.key).substr(0, open), columns.size());
    if (isNew) columns.push_back({&field, &field, 0});
    columns[known->second].last = &field;
    ++columns[known->second].rows;
  }
  std::vector<Entry> entries;
  for (const auto& [first, last, rows] : columns) {
    Entry& entry = entries.emplace_back(Entry{first->key});
    if (rows > 1)
      entry.name += " to " + last->key.substr(std::min(last->key.find('('), last->key.size()));
    Lines details;
    if (!first->picture.empty()) details.push_back("PIC " + first->picture);
    if (first->usage != "DISPLAY") details.push_back(first->usage);
    entry.detail = join(details, " ");
    if (rows > 1) entry.detail += ", " + counted(rows, "row");
    if (first->key != first->reference) entry.detail += ", is " + first->reference;
  }
  return entries;
}

void addList(std::string& text, std::string_view title, const std::vector<Entry>& entries,
             size_t width) {
  constexpr size_t titleWidth = 9;
  size_t nameWidth = 0;
  for (const Entry& entry : entries) nameWidth = std::max(nameWidth, columnsOf(entry.name));
  nameWidth = std::min(nameWidth, width / 2);
  const std::array<size_t, 3> widths{titleWidth, nameWidth,
                                     width - titleWidth - nameWidth - 3 * gap};
  if (entries.empty()) addRow<3>(text, {Lines{std::string(title)}, {"none"}}, widths);
  for (const Entry& entry : entries) {
    std::array<Lines, 3> cells;
    if (&entry == entries.data()) cells[0].emplace_back(title);
    addWrapped(cells[1], entry.name, widths[1]);
    addWrapped(cells[2], entry.detail, widths[2]);
    addRow(text, cells, widths);
  }
}

/// The keys of each layout, in braces; nothing for what is one value.
std::string layoutsText(const analysis::Shape& shape) {
  Lines layouts;
  for (const analysis::Layout& layout : shape.layouts) {
    if (layout.isPlain || layout.isVarchar) continue;
    Lines keys;
    for (const analysis::Part& part : layout.parts) {
      if (!part.isFiller) keys.push_back(part.field.key);
    }
    if (keys.size() > listedFields + 1) cutAfter(listedFields, keys);
    layouts.push_back("{" + join(keys, ", ") + "}");
  }
  return join(layouts, " or ");
}

void addFiles(const Decision& decision, std::vector<Entry>& inputs, std::vector<Entry>& outputs) {
  for (const program::FileId id : decision.ports->files.ids()) {
    const analysis::FilePort& port = decision.ports->files[id];
    if (!port.input && !port.output) continue;
    const std::string& name = decision.program->files[id].name;
    std::string fields = layoutsText(decision.ports->shapes[port.input ? port.input : port.output]);
    if (fields.empty()) fields = "lines of text";
    if (port.input) inputs.push_back({"$files " + name, fields});
    if (port.output) outputs.push_back({"$written " + name, port.input ? "as it is read" : fields});
    if (port.isUpdated) outputs.push_back({"$files " + name, "the records that it ends with"});
  }
}

/// A file's requests are left out: each can fail, and none has values.
void addRequests(const Decision& decision, std::vector<Entry>& inputs,
                 std::vector<Entry>& outputs) {
  for (const analysis::Port& port : decision.ports->all) {
    if (port.file || port.isOfTables) continue;
    const auto detailOf = [&](Lines keys, const std::vector<analysis::Member>& members) {
      for (const analysis::Member& member : members) {
        const std::string fields = layoutsText(decision.ports->shapes[member.shape]);
        keys.push_back(fields.empty() ? member.key : member.key + " " + fields);
      }
      return join(keys, ", ");
    };
    const Lines status = port.statuses.size() > 1 ? Lines{"status"} : Lines();
    if (!status.empty() || !port.receives.empty()) {
      const std::string why =
          port.whyScripted.empty() ? "" : "; not state, since " + port.whyScripted;
      inputs.push_back({"$replies " + port.name, detailOf(status, port.receives) + why});
    }
    const auto isRecorded = [&](program::RequestId id) {
      return decision.ports->wiring[id].isRecorded;
    };
    if (std::ranges::any_of(port.requests, isRecorded))
      outputs.push_back({"$calls " + port.name, detailOf({}, port.sends)});
  }
}

void addTables(const Decision& decision, std::vector<Entry>& inputs, std::vector<Entry>& outputs) {
  for (const analysis::Table& table : decision.ports->tables) {
    const formats::TableRecord& record = table.record;
    Lines columns;
    for (const formats::ColumnRecord& column : record.columns)
      columns.push_back(column.name + " " + column.type +
                        (column.isGuessed ? " (guessed to be here)" : ""));
    std::string detail = record.isFile
                             ? layoutsText(decision.ports->shapes[table.columns.front().shape])
                             : join(columns, ", ");
    if (record.isFile) {
      detail +=
          fmt::format("; the key is {}bytes {} to {}", record.isKeyGuessed ? "taken to be " : "",
                      record.keyOffset + 1, record.keyOffset + record.keyLength);
    } else {
      for (const Lines& key : record.keys) detail += "; unique by " + join(key, ", ");
    }
    const std::string name = (record.isFile ? "$files " : "$tables ") + record.name;
    inputs.push_back({name, detail});
    if (record.isChanged) outputs.push_back({name, "what is committed at the end"});
  }
}

void addInterface(std::string& text, const Decision& decision, size_t width) {
  const std::vector<formats::FieldRecord> fields = analysis::describeFields(decision);
  const analysis::Interface& interface = decision.interface;
  std::vector<Entry> inputs = entriesOf(fields, &formats::FieldRecord::isInput);
  if (interface.readsClock) inputs.push_back({"$clock", "the date and time"});
  std::vector<Entry> outputs = entriesOf(fields, &formats::FieldRecord::isOutput);
  addFiles(decision, inputs, outputs);
  addTables(decision, inputs, outputs);
  addRequests(decision, inputs, outputs);
  if (interface.displays) outputs.push_back({"$display", "the lines that it displays"});
  if (interface.setsReturnCode) outputs.push_back({"$returnCode", "RETURN-CODE"});
  std::vector<Entry> constants;
  for (const formats::Constant& constant : analysis::describeConstants(decision)) {
    constants.push_back({constant.reference, constant.value});
  }
  addList(text, "inputs", inputs, width);
  addList(text, "outputs", outputs, width);
  addList(text, "constants", constants, width);
}

}  // namespace

size_t technicalRulesOf(const Decision& decision) {
  return std::count_if(decision.rules.begin(), decision.rules.end(),
                       [](const analysis::Rule& rule) { return rule.isTechnical; });
}

std::string ruleTable(const project::Loaded& loaded, size_t width) {
  const Decision& decision = loaded.decision;
  std::string text = fmt::format("{} ({}): {}", decision.name, loaded.request.source().string(),
                                 counted(decision.rules.size(), "rule"));
  if (const size_t technical = technicalRulesOf(decision); technical > 0) {
    text +=
        fmt::format(", {} business and {} technical", decision.rules.size() - technical, technical);
  }
  text += "\n\n";
  addInterface(text, decision, width);
  text += '\n';
  addRules(text, loaded, width);
  return text;
}

}  // namespace cobeq::report
