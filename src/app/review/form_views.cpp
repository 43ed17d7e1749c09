#include "form_views.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/analysis/trees.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/ledger/amendable.hpp"
#include "cobeq/report/sentences.hpp"

namespace cobeq::review {
namespace {

using formats::Members;
using formats::Object;

std::string partInWords(report::Glossary& glossary, const ledger::AmendablePart& part,
                        const std::string& cobol) {
  if (!part.subject.empty())
    return namesInWords(glossary, part.subject) + " is " + namesInWords(glossary, cobol);
  formats::RuleText text;
  (part.isCondition ? text.when : text.then).push_back(cobol);
  analysis::addTrees(glossary.trees, text);
  return part.isCondition ? conditionInWords(glossary, std::string_view(cobol))
                          : actionInWords(glossary, cobol);
}

/// The words of the value's condition, or of its line of an action, with a gap in its place.
std::string labelOfValue(report::Glossary& glossary, const ledger::AmendablePart& part,
                         const ledger::AmendableValue& value) {
  const std::string gap = "THE-VALUE-THAT-IS-ASKED";
  std::string cobol = std::string(part.cobol).replace(value.offset, value.size, gap);
  if (!part.isCondition) {
    cobol.resize(std::min(cobol.find('\n', value.offset), cobol.size()));
    cobol.erase(0, cobol.rfind('\n') + 1);
  }
  std::string words = report::withoutAsides(partInWords(glossary, part, cobol));
  replaceAll(words, gap, "…");
  return words;
}

/// Under `$files.NAME` and the like, one record of each layout that the fixtures have.
Object recordsToAdd(const formats::Suite& suite) {
  constexpr size_t mostLayouts = 12;
  std::vector<const formats::Fixture*> fixtures;
  for (const formats::Fixture& fixture : suite.fixtures) fixtures.push_back(&fixture);
  std::ranges::stable_sort(fixtures, {}, &formats::Fixture::fixtureClass);
  std::map<std::string, formats::List> records;
  std::set<std::string> layouts;
  for (const formats::Fixture* fixture : fixtures) {
    for (const std::string store : {"$files", "$tables", "$replies"}) {
      for (const auto& [name, list] : formats::memberAs<Object>(fixture->given, store)) {
        const std::string path = join(std::vector{store, name}, ".");
        if (list.as<formats::List>() == nullptr) continue;
        for (const formats::Value& record : *list.as<formats::List>()) {
          std::vector<std::string> keys{path};
          if (const auto* members = record.as<Object>()) {
            for (const auto& [key, value] : *members) keys.push_back(key);
          }
          if (records[path].size() < mostLayouts && layouts.insert(join(keys, " ")).second)
            records[path].push_back(record);
        }
      }
    }
  }
  Members members;
  for (auto& [path, list] : records) members.add(path, formats::Value{std::move(list)});
  return members.take();
}

void readAmounts(const std::map<std::string, bool>& isAmount, const std::string& key,
                 formats::Value& value) {
  if (auto* members = std::get_if<Object>(&value.data)) {
    for (auto& [inner, member] : *members) readAmounts(isAmount, inner, member);
  } else if (auto* list = std::get_if<formats::List>(&value.data)) {
    for (formats::Value& one : *list) readAmounts(isAmount, key, one);
  } else if (auto* text = std::get_if<std::string>(&value.data);
             text != nullptr && isAmount.contains(key) && isAmount.at(key)) {
    *text = ledger::plainAmountOf(*text).value_or(*text);
  }
}

}  // namespace

Object viewOfAmendable(const Reading& reading, const std::string& rule) {
  const report::Dossier& dossier = reading.assessment().dossier;
  report::Glossary glossary = report::glossaryOf(dossier.suite, dossier.inventory);
  const auto viewOfPart = [&](const ledger::AmendablePart& part) {
    const auto viewOfValue = [&](const ledger::AmendableValue& value) {
      return Members()
          .add("label", labelOfValue(glossary, part, value))
          .add("value", value.value)
          .add("isText", value.isText)
          .add("constant", value.constant)
          .take();
    };
    const auto values = ledger::valuesIn(part.cobol, dossier.inventory.constants);
    return Members()
        .add("key", part.isCondition ? "when" : "then")
        .add("statement", part.statement)
        .add("cobol", part.cobol)
        .add("holdsOthers", part.holdsOthers)
        .add("isLoop", part.isLoop)
        .add("text", ledger::withKeysOfFields(reading.decided().model().decision, part.cobol))
        .add("words", report::withoutAsides(partInWords(glossary, part, part.cobol)))
        .add("values", formats::listOf(values, viewOfValue))
        .take();
  };
  const auto parts = ledger::amendablePartsOf(reading.decided(), rule);
  return Members().add("parts", formats::listOf(parts, viewOfPart)).take();
}

Object viewOfWhatIfStart(const report::Assessment& assessment, size_t rule) {
  const formats::Suite& suite = assessment.dossier.suite;
  if (suite.fixtures.empty()) return {};
  const std::string& id = assessment.dossier.inventory.rules[rule].id;
  const auto start = std::ranges::min_element(suite.fixtures, {}, [&](const formats::Fixture& one) {
    return std::tuple(one.fixtureClass, std::ranges::count(one.fires, id) == 0,
                      formats::find(one.expect, "$abend") != nullptr, one.rule != id);
  });
  std::vector<std::string> nullable;
  for (const formats::TableRecord& table : suite.tables) {
    for (const formats::ColumnRecord& column : table.columns) {
      if (column.isNullable) nullable.push_back("$tables." + table.name + "." + column.name);
    }
  }
  return Members()
      .add("fixture", start->id)
      .add("given", start->given)
      .add("records", recordsToAdd(suite))
      .add("nullable", nullable)
      .take();
}

Object withPlainAmounts(const formats::Suite& suite, Object given) {
  // A name that is text in any record is left alone in all.
  std::map<std::string, bool> isAmount;
  for (const auto* fields : {&suite.fields, &suite.recordFields}) {
    for (const formats::FieldRecord& field : *fields) {
      const size_t start = fields == &suite.fields ? 0 : field.key.rfind('.') + 1;
      bool& known = isAmount.emplace(field.key.substr(start), true).first->second;
      known = known && field.kind == formats::FieldKind::Number;
    }
  }
  for (auto& [key, value] : given) readAmounts(isAmount, key, value);
  return given;
}

}  // namespace cobeq::review
