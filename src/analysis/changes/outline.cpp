#include "changes/outline.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "changes/rows.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "flow/graph.hpp"

namespace cobeq::analysis::outlining {
namespace {

using namespace program;
using formats::PartKind;

/// Those from whose end control can go on into the next.
Store<ParagraphId, bool> fallingParagraphs(const Decision& decision) {
  const Program& program = *decision.program;
  const FlowGraph graph(program, decision.start, decision.last);
  Store<ParagraphId, bool> falls(program.paragraphs.size());
  for (const Context& context : graph.contexts()) {
    for (const InstructionId id : context.order) {
      const auto* end = std::get_if<EndParagraph>(&program.instructions[id].operation);
      if (end != nullptr && end->paragraph != context.last) falls[end->paragraph] = true;
    }
  }
  return falls;
}

class UnitOutliner {
 public:
  UnitOutliner(const Program& program, UnitId id, const SpelledTables& tables,
               PlacedOutline& outline)
      : program_(program),
        id_(id),
        unit_(program.units[id]),
        file_(*unit_.file),
        source_(file_.programs[unit_.indexInFile]),
        tables_(tables),
        outline_(outline) {
    for (const ItemId item : program.items.ids()) {
      if (program.items[item].unit == id) items_.emplace(keyOf(program.items[item].location), item);
    }
    for (const StatementId one : program.statements.ids()) {
      const Statement& statement = program.statements[one];
      if (isOwn(statement.paragraph)) statements_.emplace(statement.tokens.begin, one);
    }
    for (const ArmId one : program.arms.ids()) {
      const Arm& arm = program.arms[one];
      if (isOwn(arm.paragraph) && arm.written && arm.kind != ArmKind::Calculation)
        arms_.emplace(std::pair(arm.statement, arm.body.begin), one);
    }
  }

  void addHeading() {
    addPart(PartKind::Heading, "", "");
    for (const source::CompilerOption& option : source_.options) {
      const std::string value = option.value.empty() ? "" : "(" + option.value + ")";
      outline_.addLine(0, "CBL " + option.name + value, {{option.location}});
    }
    std::vector<bool> isElsewhere(file_.tokens.size());
    const auto leaveOut = [&](source::TokenRange range) {
      std::fill(isElsewhere.begin() + range.begin, isElsewhere.begin() + range.end, true);
    };
    for (const auto& [section, entries] : dataSections()) {
      for (const syntax::DataEntry& entry : *entries) leaveOut(entry.tokens);
    }
    for (const syntax::Paragraph& paragraph : source_.paragraphs) leaveOut(paragraph.tokens);
    for (const syntax::Extent* extent :
         {&source_.identification, &source_.environment, &source_.data, &source_.fileSection,
          &source_.workingStorage.extent, &source_.localStorage.extent, &source_.linkage.extent})
      leaveOut(extent->header);
    const uint32_t end = std::min(source_.procedure.tokens.end, source_.tokens.end);
    for (uint32_t at = source_.tokens.begin, start = at; at <= end; ++at) {
      if (at < end && !isElsewhere[at] && file_.tokens[at].kind != source::TokenKind::Period)
        continue;
      if (start < at) outline_.addLine(0, file_.textOf({start, at}), {linesOf({start, at})});
      start = at + 1;
    }
  }

  void addData() {
    for (const auto& [section, entries] : dataSections()) addRecords(section, *entries);
    for (const SpelledTable& table : tables_.tables) {
      if (program_.items[table.item].unit != id_) continue;
      addPart(PartKind::Table, "", program_.items[table.item].nameOrFiller());
      for (const SpelledRow& row : table.rows) {
        LineOrigin origin{.item = table.item, .bytes = row.bytes};
        for (const ItemId source : row.sources) {
          const std::vector<source::Location>& lines = linesOfItems_[source];
          origin.lines.insert(origin.lines.end(), lines.begin(), lines.end());
        }
        outline_.addLine(0, row.text, std::move(origin));
      }
    }
  }

  void addParagraphs(const Store<ParagraphId, bool>& falls) {
    std::map<uint32_t, ParagraphId> lowered;
    for (const ParagraphId id : unit_.paragraphs)
      lowered[program_.paragraphs[id].tokens.begin] = id;
    std::string section;
    for (const syntax::Paragraph& paragraph : source_.paragraphs) {
      if (paragraph.isSection) section = paragraph.name;
      addPart(PartKind::Paragraph, section, paragraph.name);
      const ParagraphId id = lowered[paragraph.tokens.begin];
      if (!paragraph.header.empty())
        outline_.addLine(0, file_.textOf(paragraph.header), {linesOf(paragraph.header)});
      if (paragraph.use)
        outline_.addLine(0, file_.textOf(paragraph.use->tokens), {linesOf(paragraph.use->tokens)});
      for (const syntax::Sentence& sentence : paragraph.sentences) addSentence(sentence);
      if (const ParagraphId next(id.index + size_t{1});
          id && falls[id] && unit_.paragraphs.contains(next)) {
        outline_.addLine(0, "(goes on into " + program_.paragraphs[next].name + ")",
                         {.lines = {program_.paragraphs[next].location},
                          .instruction = program_.paragraphs[id].end});
      }
    }
  }

 private:
  using LocationKey = std::tuple<uint32_t, uint32_t, uint32_t>;
  using Entries = std::vector<syntax::DataEntry>;

  static LocationKey keyOf(source::Location at) {
    return {static_cast<uint32_t>(at.inclusion), static_cast<uint32_t>(at.line),
            static_cast<uint32_t>(at.column)};
  }
  bool isOwn(ParagraphId id) const { return id && program_.paragraphs[id].unit == id_; }

  void addPart(PartKind kind, std::string section, std::string name) {
    outline_.addPart({kind, unit_.name, std::move(section), std::move(name)});
  }

  std::vector<std::pair<std::string, const Entries*>> dataSections() const {
    std::vector<std::pair<std::string, const Entries*>> all;
    all.reserve(source_.files.size() + 3);
    for (const syntax::FileDescription& file : source_.files)
      all.emplace_back("FD " + file.name.word, &file.records);
    all.emplace_back("WORKING-STORAGE", &source_.workingStorage.entries);
    all.emplace_back("LOCAL-STORAGE", &source_.localStorage.entries);
    all.emplace_back("LINKAGE", &source_.linkage.entries);
    return all;
  }

  std::vector<source::Location> linesOf(source::TokenRange range) const {
    std::vector<source::Location> lines;
    for (const source::Token& token : file_.tokensOf(range)) {
      if (lines.empty() || lines.back().line != token.location.line ||
          lines.back().inclusion != token.location.inclusion)
        lines.push_back(token.location);
    }
    return lines;
  }

  /// The item of an entry. Under COPY REPLACING, several entries can start at one location.
  ItemId itemOf(const syntax::DataEntry& entry) {
    auto [at, end] = items_.equal_range(keyOf(file_.locationOf(entry.tokens)));
    while (at != end && program_.items[at->second].name != entry.name) ++at;
    return at == end ? ItemId() : items_.extract(at).mapped();
  }

  void addRecords(const std::string& section, const Entries& entries) {
    std::vector<int> levels;
    ItemId item;
    for (const syntax::DataEntry& entry : entries) {
      if (&entry == entries.data() || entry.level == 1 || entry.level == 77) {
        addPart(PartKind::Record, section, entry.name);
        levels.clear();
      }
      const int level = entry.level == 66 ? 2 : entry.level == 77 ? 1 : entry.level;
      while (level > 0 && !levels.empty() && levels.back() >= level) levels.pop_back();
      if (entry.level != 88) item = itemOf(entry);
      LineOrigin origin{.lines = linesOf(entry.tokens), .item = item};
      if (item && entry.level != 88) {
        linesOfItems_[item] = origin.lines;
        if (tables_.isSpelled[item]) continue;
      }
      if (item) {
        const Item& declared = program_.items[item];
        origin.bytes = {declared.region, declared.offset, declared.size};
      }
      source::TokenRange tokens = entry.tokens;
      if (!tokens.empty() && file_.tokens[tokens.end - 1].kind == source::TokenKind::Period)
        --tokens.end;
      outline_.addLine(levels.size(),
                       entry.level == 0 ? "COPY " + entry.missingCopybook : file_.textOf(tokens),
                       std::move(origin));
      if (level > 0) levels.push_back(level);
    }
  }

  /// A period says something only where a NEXT SENTENCE leads to it.
  void addSentence(const syntax::Sentence& sentence) {
    seeksPeriod_ = false;
    addStatements(sentence.statements, 0);
    if (seeksPeriod_) {
      outline_.addLine(0, "(the sentence ends)",
                       {linesOf({sentence.tokens.end - 1, sentence.tokens.end})});
    }
  }

  void addStatements(const std::vector<syntax::Statement>& statements, size_t depth) {
    for (const syntax::Statement& statement : statements) {
      seeksPeriod_ = seeksPeriod_ || statement.verb == "NEXT SENTENCE";
      const StatementId id = statements_[statement.tokens.begin];
      LineOrigin origin{.lines = linesOf(statement.head), .statement = id};
      if (statement.terminated)
        origin.lines.push_back(file_.tokens[statement.tokens.end - 1].location);
      const size_t head = outline_.origins.back().size();
      outline_.addLine(depth, file_.textOf(statement.head), std::move(origin));
      for (const syntax::Block* block : syntax::blocksOf(statement)) {
        const ArmId arm = arms_[{id, block->body.begin}];
        const bool isPhrase = block->header.begin >= statement.head.end && !block->header.empty();
        if (isPhrase) {
          outline_.addLine(depth + 1, file_.textOf(block->header),
                           {linesOf(block->header), id, arm, true});
        } else {
          outline_.origins.back()[head].arm = arm;
        }
        addStatements(block->statements, depth + (isPhrase ? 2 : 1));
      }
    }
  }

  const Program& program_;
  UnitId id_;
  const Unit& unit_;
  const syntax::SourceFile& file_;
  const syntax::Program& source_;
  const SpelledTables& tables_;
  PlacedOutline& outline_;
  std::multimap<LocationKey, ItemId> items_;
  std::map<ItemId, std::vector<source::Location>> linesOfItems_;
  std::map<uint32_t, StatementId> statements_;
  std::map<std::pair<StatementId, uint32_t>, ArmId> arms_;
  bool seeksPeriod_ = false;
};

}  // namespace

ByteRange spanOf(const Program& program, ItemId item) {
  const std::vector<ItemId> tables = tablesOf(program, item);
  const Item& whole = program.items[tables.empty() ? item : tables.front()];
  return {whole.region, whole.offset, static_cast<uint32_t>(whole.extent())};
}

bool shareBytes(ByteRange a, ByteRange b) {
  return a.region == b.region && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

PlacedOutline placedOutlineOf(const Decision& decision) {
  const Program& program = *decision.program;
  const SpelledTables tables = spellTables(program);
  const Store<ParagraphId, bool> falls = fallingParagraphs(decision);
  PlacedOutline outline;
  for (const UnitId id : program.units.ids()) {
    if (program.units[id].isBuiltIn) continue;
    UnitOutliner outliner(program, id, tables, outline);
    outliner.addHeading();
    outliner.addData();
    outliner.addParagraphs(falls);
  }
  return outline;
}

}  // namespace cobeq::analysis::outlining
