// From the BMS macros of a map set to the symbolic maps that assembling them would give.
#include <fmt/core.h>

#include <map>
#include <vector>

#include "built_in/copybooks.hpp"
#include "cobeq/base/text.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace {

struct Macro {
  std::string label;
  std::string name;
  std::map<std::string, std::string> operands;

  std::string operator[](const std::string& keyword) const {
    const auto found = operands.find(keyword);
    return found == operands.end() ? "" : found->second;
  }
};

/// Adds a line's operands. They end at the first space outside quotes, where a remark may start.
void appendOperands(std::string_view line, std::string& operands) {
  bool isQuoted = std::ranges::count(operands, '\'') % 2 == 1;
  for (const char c : line) {
    if (c == ' ' && !isQuoted) return;
    isQuoted = isQuoted != (c == '\'');
    operands += c;
  }
}

std::map<std::string, std::string> splitOperands(const std::string& text) {
  std::map<std::string, std::string> operands;
  std::string operand;
  bool isQuoted = false;
  int depth = 0;
  for (const char c : upperCase(text) + ",") {
    isQuoted = isQuoted != (c == '\'');
    if (!isQuoted) depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (c != ',' || isQuoted || depth > 0) {
      if (c != '\'') operand += c;
      continue;
    }
    const size_t equals = operand.find('=');
    if (equals != std::string::npos)
      operands[operand.substr(0, equals)] = operand.substr(equals + 1);
    operand.clear();
  }
  return operands;
}

/// A mark in column 72 continues a macro in column 16 of the next line.
std::vector<Macro> macrosOf(const File& file) {
  constexpr size_t width = 71;
  constexpr size_t indent = 15;
  std::vector<Macro> macros;
  for (size_t number = 1; number <= file.lineCount(); ++number) {
    std::string_view line = file.line(number);
    if (line.starts_with('*') || line.starts_with(".*") || trim(line).empty()) continue;
    std::string_view text = line.substr(0, offsetAfter(line, width));
    Macro macro;
    if (!text.starts_with(' ')) macro.label = takeWord(text);
    macro.name = takeWord(text);
    std::string operands;
    appendOperands(skipSpaces(text), operands);
    while (!trim(line.substr(offsetAfter(line, width), 1)).empty()) {
      line = file.line(++number);
      appendOperands(line.substr(0, offsetAfter(line, width)).substr(offsetAfter(line, indent)),
                     operands);
    }
    macro.operands = splitOperands(operands);
    macros.push_back(std::move(macro));
  }
  return macros;
}

/// The last letters of the names of a field's extended attributes, in the order of their bytes.
std::string attributeSuffixes(const Macro& set, const Macro& map) {
  const Macro& chosen = map["DSATTS"].empty() && map["EXTATT"].empty() ? set : map;
  if (chosen["DSATTS"].empty()) return chosen["EXTATT"] == "YES" ? "CPHV" : "";
  constexpr std::pair<const char*, char> attributes[] = {
      {"COLOR", 'C'},   {"PS", 'P'},   {"HILIGHT", 'H'}, {"VALIDN", 'V'},
      {"OUTLINE", 'U'}, {"SOSI", 'M'}, {"TRANSP", 'T'}};
  std::string suffixes;
  for (const auto& [name, suffix] : attributes) {
    if (chosen["DSATTS"].find(name) != std::string::npos) suffixes += suffix;
  }
  return suffixes;
}

std::string pictureOf(const Macro& field, const std::string& keyword) {
  return field[keyword].empty() ? "X(" + field["LENGTH"] + ")" : field[keyword];
}

std::string inputEntries(const Macro& field, const std::string& suffixes) {
  const bool repeats = !field["OCCURS"].empty();
  const std::string level = repeats ? "   03 " : "   02 ";
  std::string text;
  if (repeats) text = fmt::format("   02 {}D OCCURS {}.\n", field.label, field["OCCURS"]);
  text += fmt::format("{0}{1}L PIC S9(4) COMP.\n{0}{1}F PIC X.\n", level, field.label);
  if (!repeats)
    text += fmt::format("   02 FILLER REDEFINES {0}F.\n      03 {0}A PIC X.\n", field.label);
  if (!suffixes.empty()) text += fmt::format("{}FILLER PIC X({}).\n", level, suffixes.size());
  return text + fmt::format("{}{}I PIC {}.\n", level, field.label, pictureOf(field, "PICIN"));
}

/// BMS names the tables of a set's output maps DFHMS1 and on, which `tables` counts.
std::string outputEntries(const Macro& field, const std::string& suffixes, bool hasInput,
                          int& tables) {
  const bool repeats = !field["OCCURS"].empty();
  const std::string level = repeats ? "   03 " : "   02 ";
  std::string text;
  if (repeats) text = fmt::format("   02 DFHMS{} OCCURS {}.\n", ++tables, field["OCCURS"]);
  text += hasInput && !repeats
              ? level + "FILLER PIC X(3).\n"
              : fmt::format("{0}FILLER PIC X(2).\n{0}{1}A PIC X.\n", level, field.label);
  for (const char suffix : suffixes)
    text += fmt::format("{}{}{} PIC X.\n", level, field.label, suffix);
  return text + fmt::format("{}{}O PIC {}.\n", level, field.label, pictureOf(field, "PICOUT"));
}

std::string refusalOf(const Macro& macro) {
  if (!isOneOf(macro.name, "DFHMSD DFHMDI DFHMDF END TITLE PRINT SPACE EJECT")) {
    return "the statement " + macro.name;
  }
  if (macro.name == "DFHMDF" && macro.label.empty()) return {};
  for (const char* keyword : {"GRPNAME", "BASE"}) {
    if (!macro[keyword].empty()) return keyword;
  }
  if (macro["DSECT"] == "ADSL" || macro["DATA"] == "BLOCK") return "a long or block layout";
  if (!allDigits(macro["OCCURS"])) return "an OCCURS that is no number";
  const std::string length = macro["LENGTH"];
  const bool hasLength = length.find_first_not_of('0') != std::string::npos && allDigits(length);
  return macro.name == "DFHMDF" && !hasLength ? "a named field without a LENGTH" : "";
}

/// Without STORAGE=AUTO, all maps share the storage of the `first` record.
std::string mapEntries(const Macro& set, const Macro& map, const std::vector<Macro>& fields,
                       std::string& first, int& tables) {
  const bool hasInput = set["MODE"] == "IN" || set["MODE"] == "INOUT";
  const bool isAutomatic = set["STORAGE"] == "AUTO";
  const std::string prefix = map["TIOAPFX"].empty() ? set["TIOAPFX"] : map["TIOAPFX"];
  const bool hasPrefix = prefix == "YES" || (prefix.empty() && isAutomatic);
  const std::string suffixes = attributeSuffixes(set, map);
  if (isAutomatic) first.clear();
  std::string text;
  for (const bool isInput : {true, false}) {
    if (isInput ? !hasInput : set["MODE"] == "IN") continue;
    const std::string name = map.label + (isInput ? "I" : "O");
    text += "01 " + name + (first.empty() ? "" : " REDEFINES " + first) + ".\n";
    if (first.empty()) first = name;
    if (hasPrefix) text += "   02 FILLER PIC X(12).\n";
    if (!hasPrefix && fields.empty()) text += "   02 FILLER PIC X.\n";
    for (const Macro& field : fields) {
      text += isInput ? inputEntries(field, suffixes)
                      : outputEntries(field, suffixes, hasInput, tables);
    }
  }
  return text;
}

}  // namespace

SymbolicMaps symbolicMapsOf(const File& mapSet) {
  Macro set;
  std::vector<std::pair<Macro, std::vector<Macro>>> maps;
  for (const Macro& macro : macrosOf(mapSet)) {
    if (std::string refusal = refusalOf(macro); !refusal.empty()) return {"", std::move(refusal)};
    if (macro.name == "DFHMSD" && macro["TYPE"] != "FINAL") {
      if (!set.name.empty()) return {"", "a second DFHMSD"};
      set = macro;
    }
    if (macro.name == "DFHMDI") maps.push_back({macro, {}});
    if (macro.name == "DFHMDF" && !macro.label.empty() && !maps.empty()) {
      maps.back().second.push_back(macro);
    }
  }
  if (set.name.empty() || maps.empty()) return {"", "no DFHMSD with a DFHMDI"};
  SymbolicMaps symbolic;
  std::string first;
  int tables = 0;
  for (const auto& [map, fields] : maps) {
    symbolic.text += mapEntries(set, map, fields, first, tables);
  }
  return symbolic;
}

}  // namespace cobeq::source
