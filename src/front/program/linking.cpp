#include "linking.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::program {
namespace {

void visitAll(const std::vector<syntax::Statement>& statements,
              const std::function<void(const syntax::Statement&)>& visit) {
  for (const syntax::Statement& statement : statements) {
    visit(statement);
    for (const syntax::Block* block : syntax::blocksOf(statement))
      visitAll(block->statements, visit);
  }
}

bool canNameProgram(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](unsigned char c) { return c > ' ' && c < 127; });
}

void addNames(Context& context, uint32_t fileIndex) {
  const syntax::SourceFile& file = *context.bundle.files[fileIndex];
  for (uint32_t index = 0; index < file.programs.size(); ++index) {
    const syntax::Program& program = file.programs[index];
    auto& names = context.entryPoints[{fileIndex, program.container.value_or(UINT32_MAX)}];
    names.try_emplace(program.name, EntryPoint{fileIndex, index, 0});
    uint32_t entry = 0;
    forEachStatement(program, [&](const syntax::Statement& statement) {
      if (const auto* point = std::get_if<syntax::Entry>(&statement.action)) {
        names.try_emplace(upperCase(point->name), EntryPoint{fileIndex, index, ++entry});
      }
    });
  }
}

/// Among the programs that are directly in `container`, or the outermost ones.
std::optional<EntryPoint> findIn(Context& context, uint32_t file, const std::string& name,
                                 uint32_t container = UINT32_MAX) {
  if (context.absentFiles.contains(file)) return std::nullopt;
  if (!context.entryPoints.contains({file, UINT32_MAX})) addNames(context, file);
  const auto& names = context.entryPoints[{file, container}];
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::optional<EntryPoint> findEntryPoint(UnitContext& caller, const std::string& name) {
  Context& context = caller.context;
  for (const UnitContext* around = &caller; around != nullptr; around = around->container) {
    const auto nested =
        findIn(context, caller.fileIndex, name, caller.program.units[around->id].indexInFile);
    if (nested && (around == &caller || caller.file.programs[nested->program].common))
      return nested;
  }
  if (const auto beside = findIn(context, caller.fileIndex, name)) return beside;
  if (const auto file = context.bundle.fileOfName.find(name);
      file != context.bundle.fileOfName.end() && !context.absentFiles.contains(file->second)) {
    // A dynamic call goes by the member's name, whatever its PROGRAM-ID.
    return findIn(context, file->second, name).value_or(EntryPoint{file->second, 0, 0});
  }
  for (uint32_t file = 0; file < context.bundle.files.size(); ++file) {
    if (const auto loaded = findIn(context, file, name)) return loaded;
  }
  return std::nullopt;
}

}  // namespace

void forEachStatement(const syntax::Program& program,
                      const std::function<void(const syntax::Statement&)>& visit) {
  for (const syntax::Paragraph& paragraph : program.paragraphs) forEachStatement(paragraph, visit);
}

void forEachStatement(const syntax::Paragraph& paragraph,
                      const std::function<void(const syntax::Statement&)>& visit) {
  for (const syntax::Sentence& sentence : paragraph.sentences) visitAll(sentence.statements, visit);
}

void CalledNames::collect() {
  collected_ = true;
  for (const syntax::DataSection* section : {&program_.workingStorage, &program_.localStorage}) {
    const syntax::DataEntry* variable = nullptr;
    for (const syntax::DataEntry& entry : section->entries) {
      if (entry.level != 88) variable = &entry;
      if (variable != nullptr && !entry.values.empty()) {
        assigned_.emplace(variable->name, &entry.values.front().low);
      }
    }
  }
  forEachStatement(program_, [&](const syntax::Statement& statement) {
    const auto* move = std::get_if<syntax::Move>(&statement.action);
    if (move == nullptr) return;
    for (const syntax::Expr& receiver : move->to) assigned_.emplace(receiver.text, &move->from);
  });
}

const std::vector<std::string>& CalledNames::of(const syntax::Expr& operand) {
  const bool isItem = operand.kind == syntax::ExprKind::Reference;
  const auto [known, added] = known_.try_emplace((isItem ? "item " : "literal ") + operand.text);
  if (!added) return known->second;
  if (isItem && !collected_) collect();
  std::set<std::string> names;
  std::set<std::string> visited;
  for (std::vector<const syntax::Expr*> open = {&operand}; !open.empty();) {
    const syntax::Expr& expr = *open.back();
    open.pop_back();
    if (expr.kind == syntax::ExprKind::Text && canNameProgram(trimTrailingSpaces(expr.text))) {
      names.emplace(trimTrailingSpaces(expr.text));
    } else if (expr.kind == syntax::ExprKind::Reference && visited.insert(expr.text).second) {
      const auto [first, last] = assigned_.equal_range(expr.text);
      for (auto at = first; at != last; ++at) open.push_back(at->second);
    }
  }
  known->second.assign(names.begin(), names.end());
  return known->second;
}

UnitId unitOf(Context& context, uint32_t file, uint32_t indexInFile) {
  const auto [known, added] =
      context.unitOfProgram.try_emplace({file, indexInFile}, context.program.units.size());
  if (!added) return known->second;
  const UnitId id = known->second;
  UnitContext& unit =
      *context.units.emplace_back(std::make_unique<UnitContext>(context, id, file, indexInFile));
  const source::Location location = unit.locate(unit.source.nameTokens);
  unit.isBuiltIn = context.bundle.sources->fileOf(location).origin == source::FileOrigin::BuiltIn;
  context.program.units.add({.name = unit.source.name,
                             .initial = unit.source.initial,
                             .recursive = unit.source.recursive,
                             .isBuiltIn = unit.isBuiltIn,
                             .decimalComma = unit.source.configuration.decimalComma,
                             .file = context.bundle.files[file],
                             .indexInFile = indexInFile,
                             .location = location});
  if (const std::optional<uint32_t> around = unit.source.container) {
    const UnitId container = unitOf(context, file, *around);
    unit.container = context.units[container.index].get();
    context.program.units[id].container = container;
  }
  return id;
}

std::optional<Callee> calleeNamed(UnitContext& caller, const std::string& name) {
  const std::optional<EntryPoint> point = findEntryPoint(caller, upperCase(name));
  if (!point) return std::nullopt;
  return Callee{caller.dialect.codePage.encode(name).value_or(""),
                unitOf(caller.context, point->file, point->program), point->entry};
}

}  // namespace cobeq::program
