// A unit's paragraphs, their names and its entry.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "lower/lowering.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

void declareParagraph(Lowering& at, const syntax::Paragraph& written, ParagraphId& section) {
  const ParagraphId id(at.program.paragraphs.size());
  // Paragraphs after END DECLARATIVES belong to no declarative section.
  if (section && at.program.paragraphs[section].declarative != written.declarative) section = {};
  at.program.paragraphs.add(
      {.name = written.name,
       .unit = at.unit.id,
       .isSection = written.isSection,
       .declarative = written.declarative,
       .section = written.isSection ? ParagraphId() : section,
       .last = id,
       .location =
           at.unit.locate(written.tokens.empty() ? at.unit.source.nameTokens : written.tokens),
       .tokens = {written.tokens.begin, written.tokens.end}});
  at.paragraphs.push_back({&written, at.newLabel(), at.newLabel()});
  if (!written.name.empty()) at.paragraphsByName[written.name].push_back(id);
  if (written.isSection) {
    section = id;
  } else if (section) {
    at.program.paragraphs[section].last = id;
    at.paragraphsByName[written.name + " OF " + at.program.paragraphs[section].name].push_back(id);
  }
  if (!written.use) return;
  if (written.use->debugging) {
    return at.unit.warn(written.use->tokens, "USE FOR DEBUGGING sections never run",
                        "That is what the default run option NODEBUG does.");
  }
  at.handlers.declaratives.push_back(id);
  if (written.use->global) at.unit.globalDeclaratives.emplace(&written, id);
}

const std::vector<ParagraphId>* candidates(Lowering& at, const syntax::Name& name) {
  const auto under = [&](const std::string& key) {
    const auto found = at.paragraphsByName.find(key);
    return found == at.paragraphsByName.end() ? nullptr : &found->second;
  };
  if (!name.qualifiers.empty()) return under(name.word + " OF " + name.qualifiers.front());
  const std::vector<ParagraphId>* all = under(name.word);
  if (all == nullptr || all->size() == 1) return all;
  const Paragraph& here = at.program.paragraphs[at.paragraph];
  const ParagraphId section = here.isSection ? at.paragraph : here.section;
  const std::vector<ParagraphId>* own =
      section ? under(name.word + " OF " + at.program.paragraphs[section].name) : nullptr;
  return own != nullptr ? own : all;
}

void noteRange(Lowering& at, ParagraphId first, ParagraphId last) {
  ParagraphId& until = at.facts(first).namedUntil;
  until = std::max(until ? until : first, last);
}

void surveyStatements(Lowering& at) {
  for (const syntax::Exec& exec : at.unit.source.declarations) {
    noteExec(at, exec);
    noteWhenever(at, exec);
  }
  for (size_t index = 0; index < at.paragraphs.size(); ++index) {
    at.paragraph = ParagraphId(at.firstParagraph + index);
    forEachStatement(*at.paragraphs[index].source, [&](const syntax::Statement& statement) {
      if (const auto* alter = std::get_if<syntax::Alter>(&statement.action)) noteAlter(at, *alter);
      if (const auto* exec = std::get_if<syntax::Exec>(&statement.action)) noteExec(at, *exec);
    });
  }
}

RegionId parameterRegion(Lowering& at, const std::optional<syntax::Expr>& parameter) {
  UnitContext& unit = at.unit;
  NotModelled unknown;
  try {
    if (parameter) {
      const Item& item = at.program.items[resolveItem(unit, *parameter)];
      if (at.program.regions[item.region].section == Section::Linkage && !item.parent) {
        return item.region;
      }
      unit.error(parameter->tokens, item.name + " is not a record of the LINKAGE SECTION",
                 "A parameter is a level-01 or level-77 entry there.");
    }
  } catch (const NotModelled& cause) {
    unknown = cause;
  }
  // It keeps the other parameters in their positions.
  const ItemId item =
      unit.addLoneItem(parameter ? parameter->text : "FILLER", Section::Linkage, {.picture = "X"});
  at.program.items[item].unmodelled = unknown.reason;
  at.program.items[item].hasValue = false;
  Region& region = at.program.regions[at.program.items[item].region];
  if (!unknown.missingCopybooks.empty()) region.missingCopybook = unknown.missingCopybooks.front();
  region.initial.clear();
  region.isSet.clear();
  return at.program.items[item].region;
}

/// The CICS translator puts the EIB and the COMMAREA before any written parameters.
void addCicsParameters(Lowering& at, std::vector<RegionId>& parameters) {
  if (!at.unit.source.usesCics || at.unit.container != nullptr) return;
  for (const char* name : {"DFHCOMMAREA", "DFHEIBLK"}) {
    for (const Symbol& symbol : lookUp(at.unit, name)) {
      if (symbol.kind != SymbolKind::Item) continue;
      const RegionId region = at.program.items[symbol.item].region;
      if (at.program.regions[region].section == Section::Linkage &&
          std::ranges::count(parameters, region) == 0) {
        parameters.insert(parameters.begin(), region);
      }
    }
  }
}

void lowerParagraph(Lowering& at, ParagraphId id) {
  at.paragraph = id;
  at.calculation = {};
  at.inNoArm.clear();
  at.bind(at.facts(id).start);
  at.program.paragraphs[id].start = InstructionId(at.program.instructions.size());
  for (const syntax::Sentence& sentence : at.facts(id).source->sentences) {
    at.sentenceEnd = {};
    at.lowerStatements(sentence.statements);
    if (at.sentenceEnd) at.bind(at.sentenceEnd);
  }
  at.bind(at.facts(id).end);
  const InstructionId end = at.emit(EndParagraph{id});
  at.program.paragraphs[id].end = end;
  if (!at.calculation) return;
  for (const StatementId statement : at.inNoArm)
    at.program.statements[statement].arm = at.calculation;
  at.program.arms[at.calculation].statements = at.inNoArm;
}

void lowerUnknownCode(Lowering& at) {
  if (!at.handlers.unknownCode) return;
  at.statement = at.handlers.unknownStatement;
  std::vector<Perform> unnamed;
  uint32_t named = 0;
  for (uint32_t index = at.firstParagraph; index < at.program.paragraphs.size(); ++index) {
    const ParagraphId id(index);
    if (const ParagraphId until = at.facts(id).namedUntil) named = std::max(named, until.index + 1);
    if (index >= named) unnamed.push_back({id, id});
  }
  std::vector<Label> labels(unnamed.size());
  for (Label& label : labels) label = at.newLabel();
  at.bind(at.handlers.unknownCode);
  at.stop({"a copybook of the PROCEDURE DIVISION was not found"}, {}, labels);
  at.emit(Return{});
  for (size_t index = 0; index < unnamed.size(); ++index) {
    at.bind(labels[index]);
    at.emit(unnamed[index]);
    at.jump(at.handlers.unknownCode);
  }
}

}  // namespace

void lowerProcedure(UnitContext& unit) {
  static const syntax::Paragraph empty;
  Program& program = unit.program;
  Lowering at(unit);
  at.firstParagraph = program.paragraphs.size();
  ParagraphId section;
  for (const syntax::Paragraph& written : unit.source.paragraphs)
    declareParagraph(at, written, section);
  if (at.paragraphs.empty() || at.paragraphs.back().source->declarative) {
    declareParagraph(at, empty, section);
  }
  const IdRange<ParagraphId> paragraphs{at.firstParagraph,
                                        static_cast<uint32_t>(program.paragraphs.size())};
  ParagraphId first(at.firstParagraph);
  while (program.paragraphs[first].declarative) ++first.index;
  noteRange(at, first, first);
  surveyStatements(at);

  Entry entry{.name = unit.source.name, .parameters = parameterRegions(at, unit.source.parameters)};
  addCicsParameters(at, entry.parameters);
  if (unit.source.returning) entry.returning = parameterRegion(at, unit.source.returning);
  program.units[unit.id].entries.push_back(std::move(entry));

  const auto firstInstruction = static_cast<uint32_t>(program.instructions.size());
  for (const ParagraphId id : paragraphs) lowerParagraph(at, id);
  at.emit(Return{});
  lowerCicsDispatch(at);
  lowerUnknownCode(at);

  Unit& lowered = program.units[unit.id];
  lowered.entries.front().start = program.paragraphs[first].start;
  lowered.paragraphs = paragraphs;
  lowered.instructions = {firstInstruction, static_cast<uint32_t>(program.instructions.size())};
}

std::vector<RegionId> parameterRegions(Lowering& at,
                                       const std::vector<syntax::Argument>& parameters) {
  return mapped(parameters, [&](const auto& one) { return parameterRegion(at, one.value); });
}

ParagraphId findParagraph(Lowering& at, const syntax::Name& name) {
  const std::vector<ParagraphId>* found = candidates(at, name);
  return found != nullptr && found->size() == 1 ? found->front() : ParagraphId();
}

ParagraphId resolveParagraph(Lowering& at, const syntax::Name& name) {
  if (const ParagraphId id = findParagraph(at, name)) {
    noteRange(at, id, at.program.paragraphs[id].last);
    return id;
  }
  UnitContext& unit = at.unit;
  const std::string what = "the paragraph " + name.word +
                           (name.qualifiers.empty() ? "" : " OF " + name.qualifiers.front());
  if (candidates(at, name) != nullptr) {
    unit.error(name.tokens, what + " is ambiguous",
               "Add OF and its section's name, or rename one of the paragraphs.");
    throw NotModelled{what + " is ambiguous"};
  }
  for (const source::MissingCopybook& missing : unit.file.missingCopybooks) {
    const Tokens procedure = unit.source.procedure.tokens;
    if (missing.token >= procedure.begin && missing.token < procedure.end) {
      throw becauseOfCopybook(what + " is not defined", missing.name);
    }
  }
  if (unit.context.errorsOfFile[unit.fileIndex].size() < source::limits::errors) {
    auto names = mapped(at.paragraphs, [](const ParagraphFacts& one) { return one.source->name; });
    std::erase(names, "");
    unit.error(name.tokens, what + " is not defined",
               suggest(name.word, names, "Name a paragraph or section of this program."));
  }
  throw NotModelled{what + " is not defined"};
}

Perform resolveRange(Lowering& at, const syntax::ProcedureRange& range) {
  const ParagraphId first = resolveParagraph(at, range.first);
  const ParagraphId named = range.last ? resolveParagraph(at, *range.last) : first;
  const ParagraphId last = at.program.paragraphs[named].last;
  noteRange(at, first, last);
  return {first, last};
}

Label unknownCode(Lowering& at) {
  if (!at.handlers.unknownCode) {
    at.handlers.unknownCode = at.newLabel();
    at.handlers.unknownStatement = at.statement;
  }
  return at.handlers.unknownCode;
}

ItemId diversionOf(Lowering& at) {
  if (!at.handlers.diversion) at.handlers.diversion = at.unit.addCounter("DIVERSION");
  return at.handlers.diversion;
}

}  // namespace cobeq::program
