#include "records/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"

namespace cobeq::replay {
namespace {

using program::ItemId;
using program::Program;

constexpr int rankOfOtherSpelling = 3;

/// For each item that only one instruction writes, and that by a MOVE of a whole item: that item.
std::map<ItemId, ItemId> soleSourcesOf(const Program& program) {
  std::map<ItemId, ItemId> sources;
  std::map<ItemId, size_t> writers;
  const auto isWhole = [&](const program::Place& place) {
    return place.item && place.isFixed() && place.size == program.items[place.item].size &&
           program::tablesOf(program, place.item).empty();
  };
  for (const program::InstructionId id : program.instructions.ids()) {
    const program::Accesses accesses = program::accessesOf(program, id);
    for (const auto* places : {&accesses.writes, &accesses.mayWrite}) {
      for (const program::PlaceId place : *places) ++writers[program.places[place].item];
    }
    const auto* move = std::get_if<program::Move>(&program.instructions[id].operation);
    if (move == nullptr || program.exprs[move->from].kind != program::ExprKind::Read) continue;
    const program::Place& from = program.places[program.exprs[move->from].place];
    for (const program::PlaceId to : move->to) {
      if (isWhole(from) && isWhole(program.places[to]))
        sources[program.places[to].item] = from.item;
    }
  }
  std::erase_if(sources, [&](const auto& one) { return writers[one.first] != 1; });
  return sources;
}

Column columnOfField(const Model& model, const analysis::Field& field) {
  const Program& program = *model.decided().program;
  const storage::Format& format = program.formats[field.format];
  const bool isNumber = format.isNumeric() || format.category == storage::Category::Float;
  Column column{field.key,
                {field.reference},
                isNumber ? formats::FieldKind::Number : formats::FieldKind::Text};
  if (const size_t of = field.reference.find(" OF "); of != std::string::npos) {
    const size_t subscripts = std::min(field.reference.find('('), field.reference.size());
    column.synonyms.push_back(field.reference.substr(0, of) + field.reference.substr(subscripts));
  }
  for (const formats::DateField& date : model.configuration.dates) {
    const auto found = program::findReference(program, date.field.text);
    const auto* reference = std::get_if<program::Reference>(&found);
    if (date.field.text == field.key || (reference != nullptr && reference->item == field.item))
      column.dateFormat = date.format.text;
  }
  return column;
}

std::vector<std::string> allNamesOf(const Column& column) {
  std::vector<std::string> names{column.name};
  names.insert(names.end(), column.synonyms.begin(), column.synonyms.end());
  names.insert(names.end(), column.mapped.begin(), column.mapped.end());
  return names;
}

bool isCoveredColumn(const Secrecy& secrecy, const Column& column) {
  return std::ranges::any_of(allNamesOf(column),
                             [&](const std::string& name) { return secrecy.covers(name); });
}

/// Returns whether anything has that name.
bool addSensitive(Secrecy& secrecy, const std::string& name, const Model* model,
                  std::span<Columns* const> lists, std::span<const RecordedFile* const> files) {
  Secrecy alone;
  alone.add(name);
  std::vector<std::string> names{name};
  for (const Columns* columns : lists) {
    for (const Column& column : *columns) {
      if (isCoveredColumn(alone, column))
        std::ranges::move(allNamesOf(column), std::back_inserter(names));
    }
  }
  bool isKnown = names.size() > 1;
  for (const std::string& one : names) {
    secrecy.add(one);
    if (model != nullptr) isKnown = secrecy.addItems(*model->decided().program, one) || isKnown;
    for (const RecordedFile* file : files) {
      if (file != nullptr && file->layout)
        isKnown = secrecy.addItems(*file->layout->program, one) || isKnown;
    }
  }
  return isKnown;
}

}  // namespace

ColumnIndex::ColumnIndex(const Columns& columns) : count_(columns.size()) {
  const auto enter = [](auto& fits, const std::string& name, const Fit& fit) {
    Fit& known = fits.try_emplace(name, fit).first->second;
    if (fit.rank < known.rank) known = fit;
    if (fit.rank == known.rank && fit.column != known.column) known.isAmbiguous = true;
  };
  for (size_t at = 0; at < columns.size(); ++at) {
    const auto add = [&](const std::string& name, int rank) {
      enter(exact_, name, {at, rank});
      enter(alike_, plainHeading(name), {at, rank + rankOfOtherSpelling});
    };
    for (const std::string& name : columns[at].mapped) add(name, 0);
    add(columns[at].name, 1);
    for (const std::string& name : columns[at].synonyms) add(name, 2);
  }
}

const ColumnIndex::Fit* ColumnIndex::fitOf(const std::string& name) const {
  auto found = exact_.find(name);
  if (found == exact_.end() && (found = alike_.find(plainHeading(name))) == alike_.end())
    return nullptr;
  return found->second.isAmbiguous ? nullptr : &found->second;
}

std::optional<size_t> ColumnIndex::find(const std::string& name) const {
  const Fit* fit = fitOf(name);
  return fit != nullptr ? std::optional(fit->column) : std::nullopt;
}

std::vector<std::optional<size_t>> ColumnIndex::match(std::span<const std::string> names,
                                                      const Position& position) const {
  std::vector<std::optional<size_t>> places(count_);
  std::vector<int> ranks(count_, INT32_MAX);
  for (size_t at = 0; at < names.size(); ++at) {
    const Fit* fit = fitOf(names[at]);
    if (fit == nullptr || fit->rank > ranks[fit->column]) continue;
    if (fit->rank == ranks[fit->column]) {
      throw InputError(position,
                       fmt::format("`{}` and `{}` stand for the same field",
                                   names[places[fit->column].value_or(0)], names[at]),
                       "rename one of them, or choose with --map NAME=FIELD");
    }
    places[fit->column] = at;
    ranks[fit->column] = fit->rank;
  }
  return places;
}

Columns inputColumnsOf(const Model& model) {
  const analysis::Decision& decision = model.decided();
  const std::map<ItemId, ItemId> sources = soleSourcesOf(*decision.program);
  Columns columns;
  for (const analysis::Field& field : decision.interface.inputs) {
    Column& column = columns.emplace_back(columnOfField(model, field));
    column.isKept = field.isKept;
    // What the decision writes too is filled by that MOVE only after it has been read.
    const bool isOutput =
        std::ranges::count(decision.interface.outputs, field.key, &analysis::Field::key) > 0;
    if (const auto source = sources.find(field.item); source != sources.end() && !isOutput)
      column.synonyms.push_back(decision.program->items[source->second].name);
  }
  for (const char* key : {"$clock", "$files", "$replies", "$before"}) columns.push_back({key});
  return columns;
}

Columns outputColumnsOf(const Model& model) {
  const analysis::Decision& decision = model.decided();
  const std::map<ItemId, ItemId> sources = soleSourcesOf(*decision.program);
  Columns columns;
  for (const analysis::Field& field : decision.interface.outputs) {
    Column& column = columns.emplace_back(columnOfField(model, field));
    for (const auto& [copy, source] : sources) {
      if (source == field.item) column.synonyms.push_back(decision.program->items[copy].name);
    }
  }
  for (const char* key : {"$abend", "$display", "$written", "$files", "$calls", "$error"})
    columns.push_back({key});
  columns.push_back({.name = "$returnCode", .kind = formats::FieldKind::Number});
  return columns;
}

Columns columnsOfService(Columns outputs, const target::Mappings& mappings) {
  for (const target::MappedKey& key : mappings.keys()) {
    const auto column = std::ranges::find(outputs, key.fields.front().key, &Column::name);
    if (key.form == nullptr || column == outputs.end()) continue;
    if (column->name != key.key) column->synonyms.clear();
    column->name = key.key;
    column->kind = formats::FieldKind::Text;
    column->dateFormat.clear();
    std::erase_if(outputs, [&](const Column& other) {
      return other.name != key.key &&
             std::ranges::count(key.fields, other.name, &formats::FieldRecord::key) != 0;
    });
  }
  return outputs;
}

Columns asOutputs(Columns outputs, const Columns& inputs) {
  std::map<std::string_view, const Column*> byKey;
  for (const Column& input : inputs) byKey[input.name] = &input;
  for (Column& column : outputs) {
    for (std::vector<std::string>* names : {&column.synonyms, &column.mapped}) {
      for (const std::string& plain : std::vector(*names))
        names->push_back(std::string(outputPrefix) + plain);
    }
    column.synonyms.push_back(column.name);
    if (const auto input = byKey.find(column.name); input != byKey.end()) {
      for (const std::string& name : allNamesOf(*input->second)) {
        std::erase(column.synonyms, name);
        std::erase(column.mapped, name);
      }
    }
    column.name.insert(0, outputPrefix);
  }
  return outputs;
}

void applyNames(const NameMap& names, std::span<Columns* const> lists) {
  for (const auto& [name, field] : names) {
    std::vector<std::string> known;
    bool isFound = false;
    for (Columns* columns : lists) {
      for (const Column& column : *columns) known.push_back(column.name);
      const auto found = ColumnIndex(*columns).find(field);
      if (found) (*columns)[*found].mapped.push_back(name);
      isFound = isFound || found;
    }
    if (isFound) continue;
    const auto near = nearestName(field, known);
    throw InputError({}, fmt::format("--map {}={}: there is no field {}", name, field, field),
                     near ? fmt::format("did you mean {}?", *near)
                          : "write the name in the file first, and the field after it");
  }
}

Secrecy secrecyOf(const Model* model, const Handling& handling, std::span<Columns* const> lists,
                  std::span<const RecordedFile* const> files) {
  std::vector<formats::Placed> names;
  if (model != nullptr) names = model->configuration.sensitive;
  for (const std::string& name : handling.sensitive) names.push_back({name});
  Secrecy secrecy;
  for (const formats::Placed& name : names) {
    if (addSensitive(secrecy, name.text, model, lists, files)) continue;
    throw InputError(
        {formats::errorAt(name, fmt::format("the sensitive field {} is unknown", name.text),
                          "check its spelling, or it would hide nothing")});
  }
  for (Columns* columns : lists) {
    for (Column& column : *columns) {
      column.isSensitive = isCoveredColumn(secrecy, column);
      if (column.isSensitive) secrecy.add(column.name);
    }
  }
  return secrecy;
}

}  // namespace cobeq::replay
