#include "requests/file_statement.hpp"

#include <algorithm>

#include "names.hpp"

namespace cobeq::program {
namespace {

const Command* fileCommandOf(const Effect& effect, const File& file) {
  if (effect.kind == EffectKind::Sort) return findCommand(effect.command);
  if (effect.kind == EffectKind::Open) {
    return &knownCommand("OPEN", file.optional ? "OPTIONAL" : "")->command;
  }
  if (effect.kind == EffectKind::Write) {
    const bool isKeyed =
        file.organization == Organization::Indexed || file.organization == Organization::Relative;
    return &knownCommand("WRITE", isKeyed ? "KEYED" : "")->command;
  }
  if (effect.kind == EffectKind::Close) return findCommand("CLOSE");
  if (effect.kind == EffectKind::Read) return findCommand("READ");
  if (effect.kind == EffectKind::Rewrite) return findCommand("REWRITE");
  return findCommand(effect.kind == EffectKind::Delete ? "DELETE" : "START");
}

struct Declarative {
  syntax::Use use;
  ParagraphId section;  ///< None in a program that is not lowered yet.
};

/// Those of `owner` that serve the statement's program.
std::vector<Declarative> declarativesOf(Lowering& at, const UnitContext& owner) {
  std::vector<Declarative> all;
  if (&owner == &at.unit) {
    for (const ParagraphId section : at.handlers.declaratives) {
      all.push_back({at.facts(section).source->use.value_or(syntax::Use()), section});
    }
    return all;
  }
  for (const syntax::Paragraph& written : owner.source.paragraphs) {
    if (!written.declarative) break;
    if (!written.use || !written.use->global) continue;
    const auto found = owner.globalDeclaratives.find(&written);
    all.push_back(
        {*written.use, found != owner.globalDeclaratives.end() ? found->second : ParagraphId()});
  }
  return all;
}

}  // namespace

void FileStatement::send(EffectKind kind, const std::function<FileId()>& findFile,
                         const Filler& fill, const std::string& mode) {
  FileId id;
  try {
    id = findFile();
    const FileFacts& facts = unit_.context.fileFacts[id];
    if (!facts.unmodelled.reason.empty()) throw NotModelled(facts.unmodelled);
    const File file = at_.program.files[id];
    Effect effect{.kind = kind, .file = id};
    Request request{.resource = file.name};
    fill(effect, request, file);
    request.command = fileCommandOf(effect, file);
    if (file.status) effect.receives.push_back(file.status);
    if (const auto& extended = facts.control->extendedStatus) {
      effect.receives.push_back(placeOfItem(unit_, resolveItem(unit_, *extended)));
    }
    for (const Route& route : routesOf(id, mode)) {
      request.handlers.push_back({route.name, static_cast<uint32_t>(request.handlers.size() + 1)});
    }
    if (!request.handlers.empty()) effect.diversion = placeOfItem(unit_, diversionOf(at_));
    emitRequest(at_, std::move(effect), std::move(request));
  } catch (const NotModelled& cause) {
    std::vector<PlaceId> hidden;
    if (!routesOf(id, mode).empty()) hidden.push_back(placeOfItem(unit_, diversionOf(at_)));
    if (id && at_.program.files[id].status) hidden.push_back(at_.program.files[id].status);
    at_.stop(cause, at_.source->head, {}, hidden);
  }
  divert(id, routesOf(id, mode));
}

void FileStatement::send(EffectKind kind, const syntax::Name& file, const Filler& fill,
                         const std::string& mode) {
  send(
      kind, [&] { return resolveFile(unit_, file); }, fill, mode);
}

void FileStatement::finish(const std::function<void()>& onSuccess, const PhraseTest& test) {
  lowerPhrases(at_, onSuccess, test);
  at_.bind(done_);
}

bool FileStatement::hasSequel(FileId file) const {
  const auto* read = std::get_if<syntax::Read>(&at_.source->action);
  const bool countsLines =
      at_.source->verb == "WRITE" && file && unit_.context.fileFacts[file].linage;
  return !at_.source->phrases.empty() || (read != nullptr && read->into) || countsLines;
}

/// From the statement's own program outward: a declarative for the file itself, else those for the
/// modes that it may be open in.
std::vector<FileStatement::Route> FileStatement::routesOf(FileId file,
                                                          const std::string& mode) const {
  if (file && at_.program.files[file].organization == Organization::Sort) return {};
  std::vector<Route> routes;
  for (const UnitContext* owner = &unit_; owner != nullptr; owner = owner->container) {
    const size_t inner = routes.size();
    for (const auto& [use, section] : declarativesOf(at_, *owner)) {
      const auto namesFile = [&](const syntax::Name& name) {
        return findFile(*owner, name.word) == file;
      };
      if (file && std::ranges::any_of(use.files, namesFile)) {
        routes.resize(inner);
        routes.push_back({"", section, !section});
        if (inner == 0) return routes;
        break;
      }
      if (!file || (!use.mode.empty() && (mode.empty() || mode == use.mode))) {
        routes.push_back({use.mode, section, !section});
      }
    }
  }
  if (hasSequel(file)) routes.push_back({"ERROR"});
  return routes;
}

void FileStatement::divert(FileId file, const std::vector<Route>& routes) {
  if (routes.empty()) return;
  const Label passed = at_.newLabel();
  for (size_t index = 0; index < routes.size(); ++index) {
    const Route& route = routes[index];
    const Label next = at_.newLabel();
    at_.branchOnNumber(Test::Equal, diversionOf(at_), index + 1, fallThrough, next);
    if (route.section) at_.emit(Perform{route.section, at_.program.paragraphs[route.section].last});
    if (route.isOutside) at_.stop({"a GLOBAL declarative around the decision is not modelled"}, {});
    at_.jump(hasSequel(file) ? done_ : passed);
    at_.bind(next);
  }
  at_.bind(passed);
}

PlaceId recordAreaOf(Lowering& at, FileId file, Role role) {
  const std::vector<ItemId> records = at.unit.context.fileFacts[file].records;
  if (records.empty()) {
    throw NotModelled{"the file " + at.program.files[file].name + " has no record"};
  }
  for (const ItemId record : records) requireModelled(at.unit, record);
  if (records.size() == 1 && role == Role::Sending) return placeOfItem(at.unit, records[0], role);
  const ItemId longest =
      std::ranges::max(records, {}, [&](ItemId record) { return at.program.items[record].size; });
  const PlaceId id = extentPlace(at.unit, longest);
  if (records.size() > 1) {
    at.program.places[id].format = at.unit.groupFormat(at.program.places[id].size);
  }
  return id;
}

}  // namespace cobeq::program
