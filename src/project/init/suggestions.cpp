#include "init/suggestions.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"

namespace cobeq::project {
namespace {

using program::ItemId;
using program::ParagraphId;

std::string lowerCamelOf(std::string_view name) {
  std::string camel;
  bool startsWord = false;
  for (const char letter : lowerCase(name)) {
    if (letter == '-' || letter == '_') {
      startsWord = !camel.empty();
    } else {
      const std::string_view one(&letter, 1);
      camel += std::exchange(startsWord, false) ? upperCase(one) : std::string(one);
    }
  }
  return camel;
}

/// Without a first word that only says which section the item is in.
std::string_view withoutSectionPrefix(std::string_view name) {
  for (const std::string_view prefix : {"WS-", "WK-", "LS-", "LK-", "LNK-", "W-", "L-"}) {
    if (name.starts_with(prefix) && name.size() > prefix.size() && name[prefix.size()] >= 'A') {
      return name.substr(prefix.size());
    }
  }
  return name;
}

struct ParagraphFacts {
  size_t rules = 0;
  bool reachesOut = false;  ///< It makes a request, ends the run, or cannot be executed.
  std::set<std::pair<ParagraphId, ParagraphId>> performs;
};

bool reachesOut(const program::Operation& operation) {
  if (const auto* effect = std::get_if<program::Effect>(&operation)) {
    return effect->kind != program::EffectKind::Display &&
           effect->kind != program::EffectKind::Clock;
  }
  if (const auto* call = std::get_if<program::Call>(&operation)) return call->candidates.empty();
  return std::holds_alternative<program::Stop>(operation) ||
         std::holds_alternative<program::Unsupported>(operation);
}

Store<ParagraphId, ParagraphFacts> paragraphFactsOf(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  Store<ParagraphId, ParagraphFacts> facts(program.paragraphs.size());
  for (const analysis::Rule& rule : decision.rules) {
    if (rule.arm && program.arms[rule.arm].paragraph)
      ++facts[program.arms[rule.arm].paragraph].rules;
  }
  for (const program::InstructionId id : program.mainUnit().instructions) {
    const program::Instruction& instruction = program.instructions[id];
    if (!instruction.paragraph || !decision.connected[id]) continue;
    ParagraphFacts& own = facts[instruction.paragraph];
    own.reachesOut = own.reachesOut || reachesOut(instruction.operation);
    if (const auto* perform = std::get_if<program::Perform>(&instruction.operation)) {
      own.performs.emplace(perform->first, perform->last);
    }
  }
  return facts;
}

/// With those of all that it performs; 0 if any of that reaches out.
size_t rulesOfPureRange(const Store<ParagraphId, ParagraphFacts>& facts,
                        std::pair<ParagraphId, ParagraphId> range) {
  size_t rules = 0;
  std::set<ParagraphId> seen;
  for (std::vector open{range}; !open.empty();) {
    const auto [first, last] = open.back();
    open.pop_back();
    if (last < first) return 0;
    for (const ParagraphId id : IdRange<ParagraphId>{first.index, last.index + 1}) {
      if (!seen.insert(id).second) continue;
      if (facts[id].reachesOut) return 0;
      rules += facts[id].rules;
      open.insert(open.end(), facts[id].performs.begin(), facts[id].performs.end());
    }
  }
  return rules;
}

}  // namespace

std::string uniqueCamelName(std::string_view name, const std::string& owner,
                            std::set<std::string>& taken) {
  const std::string camel = lowerCamelOf(withoutSectionPrefix(name));
  std::string unique = camel;
  for (int number = 2; !taken.insert(owner + unique).second; ++number)
    unique = camel + std::to_string(number);
  return unique;
}

std::string dateFormatOf(const std::string& name, const storage::Format& format) {
  const std::string words = "-" + name + "-";
  const auto has = [&](const char* word) { return words.find(word) != std::string::npos; };
  const bool isText = format.category == storage::Category::Alphanumeric ||
                      format.category == storage::Category::Group;
  const bool isNamed = has("-DATE-") || has("-DT-") || has("-DOB-") || has("YYMMDD") ||
                       has("MMDDYY") || has("YYDDD");
  if (!isNamed || has("-INT-") || !(isText || (format.isNumeric() && format.scale == 0))) return {};
  const uint32_t length = isText ? format.size : format.digits;
  const std::string year = length >= 7 ? "YYYY" : "YY";
  if (length == 10 && isText) return has("MMDD") && !has("YYMM") ? "MM/DD/YYYY" : "YYYY-MM-DD";
  if (length == 5 || length == 7) return has("JUL") || has("DDD") ? year + "DDD" : "";
  if (length != 6 && length != 8) return {};
  if (has("DDMM")) return "DDMM" + year;
  return has("MMDD") && !has("YYMM") ? "MMDD" + year : year + "MMDD";
}

FieldSuggestions suggestAliases(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  FieldSuggestions aliases;
  std::set<ItemId> seen;
  std::set<std::string> taken;
  for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
    for (const analysis::Field& field : *fields) {
      if (!field.item || !seen.insert(field.item).second) continue;
      const program::Item& item = program.items[field.item];
      if (item.name.empty() || !item.children.empty() || item.unit != program::UnitId(0)) continue;
      aliases.emplace_back(program::referenceText(program, field.item),
                           uniqueCamelName(item.name, "", taken));
    }
  }
  return aliases;
}

FieldSuggestions suggestDates(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  FieldSuggestions dates;
  std::set<ItemId> seen;
  for (const analysis::Field& field : decision.interface.inputs) {
    if (field.buffer) continue;
    // A date is often a group of a year, a month and a day.
    for (ItemId id = field.item; id && seen.insert(id).second; id = program.items[id].parent) {
      const program::Item& item = program.items[id];
      if (!item.format || item.unit != program::UnitId(0)) continue;
      std::string format = dateFormatOf(item.name, program.formats[item.format]);
      if (format.empty()) continue;
      dates.emplace_back(program::referenceText(program, id), std::move(format));
      break;
    }
  }
  return dates;
}

std::vector<CandidateParagraph> suggestParagraphs(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  const Store<ParagraphId, ParagraphFacts> facts = paragraphFactsOf(decision);
  std::set<std::pair<ParagraphId, ParagraphId>> ranges;
  for (const ParagraphFacts& one : facts) ranges.insert(one.performs.begin(), one.performs.end());
  const auto isUnique = [&](ParagraphId id) {
    return program::findParagraphs(program, program.paragraphs[id].name).size() == 1;
  };
  std::vector<CandidateParagraph> candidates;
  for (const auto& [first, last] : ranges) {
    const size_t rules = rulesOfPureRange(facts, {first, last});
    const bool isRange = program.paragraphs[first].last != last;
    if (rules < 2 || !isUnique(first) || (isRange && !isUnique(last))) continue;
    candidates.push_back(
        {program.paragraphs[first].name + (isRange ? " THRU " + program.paragraphs[last].name : ""),
         rules});
  }
  std::ranges::stable_sort(candidates, std::greater(), &CandidateParagraph::rules);
  return candidates;
}

}  // namespace cobeq::project
