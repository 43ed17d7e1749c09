// SORT and MERGE of files, as the steps that request.hpp lists.
#include "data/declare.hpp"
#include "names.hpp"
#include "requests/file_statement.hpp"

namespace cobeq::program {
namespace {

std::vector<SortKey> fileSortKeys(UnitContext& unit, const syntax::Sort& sort) {
  std::vector<SortKey> keys;
  for (const syntax::SortKey& key : sort.keys) {
    if (!key.item) unit.refuse(sort.subject.tokens, "a key of the sort has no name");
    const ItemId item = resolveKey(unit, *key.item, sort.subject.text);
    keys.push_back({placeOfItem(unit, item, Role::Address), key.ascending});
  }
  return keys;
}

/// The program's own sequence applies without the phrase.
std::optional<std::array<uint8_t, 256>> sortCollation(UnitContext& unit, const syntax::Sort& sort) {
  return sort.collatingSequence.empty() ? unit.program.units[unit.id].collation
                                        : collationOf(unit, sort.collatingSequence);
}

}  // namespace

void lower(Lowering& at, const syntax::Sort& sort) {
  UnitContext& unit = at.unit;
  if (!findFile(unit, sort.subject.text) && !lookUp(unit, sort.subject.text).empty()) {
    at.attempt(at.source->head, [&] {
      if (sortCollation(unit, sort) != at.program.units[unit.id].collation) {
        throw NotModelled{"a table's sort with a COLLATING SEQUENCE of its own is not modelled"};
      }
      lowerTableSort(at, sort);
    });
    return;
  }
  const syntax::Name name{.word = sort.subject.text, .tokens = sort.subject.tokens};
  FileStatement lowered(at);
  const auto step = [&](const std::string& command, const syntax::Name& file,
                        const std::string& mode = {}) {
    const auto fill = [&](Effect& effect, Request& request, const File&) {
      effect.command = command;
      request.collation = sortCollation(unit, sort);
      request.sortFile = resolveFile(unit, name);
      request.sortKeys = fileSortKeys(unit, sort);
      request.keepsOrder = sort.duplicatesInOrder || sort.merge;
      if (!mode.empty()) effect.receives.push_back(recordAreaOf(at, effect.file, Role::Receiving));
      if (command != "SORT" && command != "MERGE") return;
      effect.receives.push_back(
          placeOfItem(unit, resolveItem(unit, "SORT-RETURN", {}, name.tokens)));
    };
    lowered.send(EffectKind::Sort, file, fill, mode);
  };
  const auto perform = [&](const std::optional<syntax::ProcedureRange>& procedure) {
    if (procedure) at.attempt({}, [&] { at.emit(resolveRange(at, *procedure)); });
  };
  step(sort.merge ? "MERGE" : "SORT", name);
  for (const syntax::Name& file : sort.inputFiles) step("USING", file, "INPUT");
  perform(sort.inputProcedure);
  for (const syntax::Name& file : sort.outputFiles) step("GIVING", file, "OUTPUT");
  perform(sort.outputProcedure);
  lowered.finish();
}

}  // namespace cobeq::program
