#include "context.hpp"

#include <algorithm>

#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::program {
namespace {

void report(Diagnostics& list, const UnitContext& unit, Severity severity, Tokens where,
            std::string message, std::string advice) {
  if (list.size() >= source::limits::errors) return;
  Diagnostic diagnostic = unit.program.sources->diagnostic(severity, unit.locate(where),
                                                           std::move(message), std::move(advice));
  // An abbreviated subject or an EVALUATE's is lowered once for each test.
  const bool repeated = std::ranges::any_of(list, [&](const Diagnostic& earlier) {
    return earlier.position == diagnostic.position && earlier.message == diagnostic.message;
  });
  if (!repeated) list.push_back(std::move(diagnostic));
}

}  // namespace

UnitContext::UnitContext(Context& whole, UnitId unit, uint32_t fileNumber, uint32_t indexInFile)
    : context(whole),
      program(whole.program),
      id(unit),
      fileIndex(fileNumber),
      file(*whole.bundle.files[fileNumber]),
      source(file.programs[indexInFile]),
      dialect(whole.dialect) {}

void UnitContext::error(Tokens where, std::string message, std::string advice) const {
  report(context.errorsOfFile[fileIndex], *this, Severity::Error, where, std::move(message),
         std::move(advice));
}

void UnitContext::warn(Tokens where, std::string message, std::string advice) const {
  report(program.warnings, *this, Severity::Warning, where, std::move(message), std::move(advice));
}

void UnitContext::refuse(Tokens where, const std::string& reason) const {
  warn(where, reason, "Runs that come to this place stop here.");
  throw NotModelled{reason};
}

void UnitContext::noteDoubt(const std::string& reason) {
  if (!doubt || doubt->empty()) doubt = reason;
}

ItemId UnitContext::addItem(Item item, ItemFacts itemFacts) const {
  item.unit = id;
  const ItemId added = program.items.add(std::move(item));
  if (!itemFacts.record) itemFacts.record = added;
  itemFacts.end = added.index + 1;
  context.facts.add(std::move(itemFacts));
  return added;
}

FormatId UnitContext::textFormat(uint32_t size, bool national) const {
  FormatId& known = context.formatsByKey[(national ? "n" : "x") + std::to_string(size)];
  if (known) return known;
  storage::Format text = storage::textFormat(size);
  if (national) {
    text.category = storage::Category::National;
    text.usage = storage::Usage::National;
  }
  return known = program.formats.add(std::move(text));
}

FormatId UnitContext::groupFormat(uint32_t size) const {
  FormatId& known = context.formatsByKey["g" + std::to_string(size)];
  if (!known) known = program.formats.add(storage::groupFormat(size));
  return known;
}

std::variant<FormatId, storage::FormatError> UnitContext::format(
    const storage::Clauses& clauses) const {
  std::string key = {'p',
                     static_cast<char>(clauses.usage),
                     static_cast<char>(clauses.sign),
                     static_cast<char>(clauses.justified),
                     static_cast<char>(clauses.blankWhenZero),
                     static_cast<char>(clauses.decimalComma),
                     static_cast<char>(dialect.trunc),
                     static_cast<char>(dialect.arith),
                     static_cast<char>(clauses.isRegister),
                     clauses.currencySymbol};
  key += clauses.picture + ' ' + clauses.currency;
  FormatId& known = context.formatsByKey[key];
  if (known) return known;
  auto made = storage::makeFormat(clauses, dialect);
  if (auto* failure = std::get_if<storage::FormatError>(&made)) return std::move(*failure);
  return known = program.formats.add(std::get<storage::Format>(std::move(made)));
}

ItemId UnitContext::addLoneItem(const std::string& name, Section section,
                                const storage::Clauses& clauses) const {
  const FormatId formatId = std::get<FormatId>(format(clauses));
  const uint32_t size = program.formats[formatId].size;
  const RegionId region =
      program.regions.add({.name = name,
                           .section = section,
                           .unit = id,
                           .size = size,
                           .initial = storage::initializedBytes(program.formats[formatId], dialect),
                           .isSet = std::vector<bool>(size, true)});
  const ItemId item = addItem({.name = name,
                               .level = 77,
                               .region = region,
                               .size = size,
                               .format = formatId,
                               .hasValue = true,
                               .location = locate(source.nameTokens)});
  program.regions[region].records.push_back(item);
  return item;
}

ItemId UnitContext::addCounter(const std::string& name) const {
  // Each activation of a recursive program needs counters of its own.
  return addLoneItem(name, source.recursive ? Section::Local : Section::Hidden,
                     {.picture = "S9(18)", .usage = storage::Usage::Binary});
}

NotModelled becauseOfCopybook(const std::string& what, const std::string& copybook) {
  return {what + ", and copybook " + copybook + " was not found", {copybook}};
}

}  // namespace cobeq::program
