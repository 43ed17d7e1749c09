// Builds the entries of the environment and data divisions.
#include <charconv>

#include "engine.hpp"
#include "pieces.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

Usage usageNamed(std::string word) {
  constexpr std::string_view longForm = "COMPUTATIONAL";
  if (word.starts_with(longForm)) word.replace(0, longForm.size(), "COMP");
  if (word == "DISPLAY") return Usage::Display;
  if (word == "BINARY" || word == "COMP" || word == "COMP-4") return Usage::Binary;
  if (word == "COMP-5") return Usage::NativeBinary;
  if (word == "COMP-3" || word == "PACKED-DECIMAL") return Usage::Packed;
  if (word == "COMP-1") return Usage::Float;
  if (word == "COMP-2") return Usage::Double;
  if (word == "NATIONAL") return Usage::National;
  if (word == "DISPLAY-1") return Usage::Dbcs;
  if (word == "INDEX") return Usage::Index;
  if (word == "POINTER") return Usage::Pointer;
  if (word.ends_with("-POINTER")) return Usage::ProcedurePointer;
  return Usage::Other;
}

class EntryBuilder : public Builder {
 public:
  using Builder::Builder;

  void addSpecialName(Cobol::SpecialNameContext* c, Configuration& configuration) {
    switch (terminal(c->kind)) {
      case T::ALPHABET:
        configuration.alphabets.push_back({text(c->declared), text(c->standard), characters(c)});
        break;
      case T::CLASS:
        configuration.classes.push_back({text(c->declared), characters(c)});
        break;
      case T::SYMBOLIC:
        addSymbols(c, configuration);
        break;
      case T::CURRENCY:
        configuration.currencies.push_back({build(c->currency), text(c->symbol)});
        break;
      case T::DECIMAL_POINT:
        if (text(c->declared) != "COMMA") reject(c->declared, "COMMA");
        configuration.decimalComma = true;
        break;
      default: {
        Mnemonic mnemonic{text(c->kind), text(c->declared)};
        for (Cobol::SwitchStateContext* state : c->states) {
          const bool on = terminal(state->state) == T::ON;
          (on ? mnemonic.whenOn : mnemonic.whenOff) = text(state->declared);
        }
        configuration.mnemonics.push_back(std::move(mnemonic));
      }
    }
  }

  FileControl fileControl(Cobol::SelectEntryContext* c) {
    FileControl file{.name = build(c->file), .optional = c->optional != nullptr};
    for (Cobol::SelectClauseContext* clause : c->clauses) addClause(clause, file);
    return file;
  }

  FileDescription fileDescription(Cobol::FileEntryContext* c) {
    FileDescription file{.name = build(c->file), .sort = terminal(c->level) == T::SD};
    for (Cobol::FileClauseContext* clause : c->clauses) addClause(clause, file);
    return file;
  }

  DataEntry dataEntry(Cobol::DataEntryContext* c) {
    DataEntry entry{.level = level(c->level), .name = text(c->declared)};
    std::vector<T> seen;
    for (Cobol::DataClauseContext* clause : c->clauses) {
      const T kind = terminal(clause->kind);
      if (std::ranges::find(seen, kind) != seen.end()) reject(clause->start);
      if (isAny(kind, T::PICTURE, T::VALUE, T::OCCURS, T::REDEFINES)) seen.push_back(kind);
      addClause(clause, entry);
    }
    entry.otherClause = text(c->other);
    if (entry.otherClause == "SQL" || entry.otherClause == "OBJECT") {
      entry.usage = Usage::Other;
      entry.usageWord = entry.otherClause == "SQL" ? "SQL TYPE" : "OBJECT REFERENCE";
    }
    const uint32_t end = c->clauses.empty() ? UINT32_MAX : range(c->clauses.back()).end;
    if (entry.level == 88 && entry.values.empty()) throw Mismatch{end, "VALUE"};
    if (entry.level == 66 && !entry.renames) throw Mismatch{end, "RENAMES"};
    if (entry.level != 88 && !entry.values.empty()) {
      if (entry.values.size() > 1) throw Mismatch{entry.values[1].low.tokens.begin, "a period"};
      if (entry.values[0].high) throw Mismatch{entry.values[0].low.tokens.end};
    }
    return entry;
  }

  DataEntry constant(Cobol::ConstantEntryContext* c) {
    DataEntry entry{.level = 78, .name = text(c->declared)};
    entry.values.push_back({build(c->expression)});
    return entry;
  }

 private:
  uint32_t integer(const antlr4::Token* token) const {
    const std::string digits = text(token);
    uint32_t value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
      reject(token, "a smaller integer");
    }
    return value;
  }

  int level(const antlr4::Token* token) const {
    const uint32_t level = integer(token);
    if (level == 0 || (level > 49 && level != 66 && level != 77 && level != 88)) {
      reject(token, "a level number: 01 to 49, 66, 77, 78 or 88");
    }
    return static_cast<int>(level);
  }

  std::vector<ValueRange> characters(Cobol::SpecialNameContext* c) {
    return mapped(c->ranges, [&](Cobol::CharacterRangeContext* one) {
      return ValueRange{build(one->low), optional(one->high), list(one->also)};
    });
  }

  void addSymbols(Cobol::SpecialNameContext* c, Configuration& configuration) {
    for (Cobol::SymbolGroupContext* group : c->symbols) {
      if (group->names.size() != group->ordinals.size()) {
        reject(group->ordinals[0], "one integer for each name");
      }
      for (size_t at = 0; at < group->names.size(); ++at) {
        configuration.symbolicCharacters.push_back(
            {text(group->names[at]), integer(group->ordinals[at]), text(c->standard)});
      }
    }
  }

  FileKey key(Cobol::RecordKeyContext* c) { return {build(c->item), false, list(c->parts)}; }

  void addClause(Cobol::SelectClauseContext* c, FileControl& file) {
    switch (terminal(c->kind)) {
      case T::ASSIGN: {
        // In GnuCOBOL's `ASSIGN TO DISK name`, the first word is only a device.
        const std::string first = text(c->targets[0]);
        const bool isDevice = first == "DISK" || first == "PRINTER" || first == "RANDOM";
        const antlr4::Token* target = isDevice ? c->targets.back() : c->targets[0];
        file.assignment = text(target);
        break;
      }
      case T::INDEXED:
        file.organization = Organization::Indexed;
        break;
      case T::LINE:
        file.organization = Organization::LineSequential;
        break;
      case T::RELATIVE:
        file.organization = Organization::Relative;
        if (c->item) file.relativeKey = build(c->item);
        break;
      case T::ACCESS:
        file.access = terminal(c->how) == T::RANDOM    ? Access::Random
                      : terminal(c->how) == T::DYNAMIC ? Access::Dynamic
                                                       : Access::Sequential;
        break;
      case T::RECORD:
        if (c->key) file.recordKey = key(c->key);
        alternateIsLast_ = false;
        break;
      case T::ALTERNATE:
        file.alternateKeys.push_back(key(c->key));
        alternateIsLast_ = true;
        break;
      case T::DUPLICATES:
        if (alternateIsLast_) {
          file.alternateKeys.back().duplicates = true;
        } else if (file.recordKey) {
          file.recordKey->duplicates = true;
        }
        break;
      case T::STATUS:
        file.status = build(c->item);
        file.extendedStatus = optional(c->second);
        break;
      default:
        break;
    }
  }

  void addClause(Cobol::FileClauseContext* c, FileDescription& file) {
    switch (terminal(c->kind)) {
      case T::EXTERNAL:
        file.external = true;
        break;
      case T::GLOBAL:
        file.global = true;
        break;
      case T::REPORT:
        file.hasReports = true;
        break;
      case T::LINAGE:
        file.linage = build(c->lines);
        break;
      case T::RECORDING:
        file.recordingMode = text(c->how).substr(0, 1);
        file.varying = file.varying || file.recordingMode == "V";
        break;
      case T::RECORD:
        file.varying = file.varying || c->varies || c->high || c->item;
        if (c->low) file.minimumSize = integer(c->low);
        if (c->low && !c->varies) file.maximumSize = file.minimumSize;
        if (c->high) file.maximumSize = integer(c->high);
        if (c->item) file.dependingOn = build(c->item);
        break;
      default:
        break;
    }
  }

  void addTablePhrase(Cobol::DataClauseContext* c, DataEntry& entry) {
    if (!entry.occurs) reject(c->start, "OCCURS");
    if (c->first) entry.occurs->dependingOn = build(c->first);
    for (Cobol::NameContext* item : c->items) {
      if (terminal(c->kind) == T::INDEXED) {
        entry.occurs->indexes.push_back(build(item));
      } else {
        entry.occurs->keys.push_back({text(c->kind) == "ASCENDING", build(item)});
      }
    }
  }

  void addClause(Cobol::DataClauseContext* c, DataEntry& entry) {
    switch (const T kind = terminal(c->kind)) {
      case T::PICTURE:
        entry.picture = text(c->token);
        break;
      case T::VALUE:
        for (Cobol::ValueRangeContext* one : c->ranges) {
          entry.values.push_back({build(one->low), optional(one->high)});
        }
        break;
      case T::FALSE:
        entry.whenFalse = build(c->ranges[0]->low);
        break;
      case T::EXTERNAL:
        entry.external = true;
        break;
      case T::GLOBAL:
        entry.global = true;
        break;
      case T::Category:
        if (text(c->kind) != "NATIONAL") reject(c->kind);
        [[fallthrough]];
      case T::UsageWord:
      case T::DISPLAY:
      case T::POINTER:
        entry.usageWord += (entry.usage ? " " : "") + text(c->kind);
        entry.usage = usageNamed(entry.usageWord);
        break;
      case T::REDEFINES:
        entry.redefines = build(c->first);
        break;
      case T::RENAMES:
        entry.renames = ProcedureRange{build(c->first), optional(c->last)};
        break;
      case T::OCCURS:
        entry.occurs = c->token ? Occurs{optional(c->low), optional(c->high)}
                                : Occurs{std::nullopt, optional(c->low)};
        break;
      case T::DEPENDING:
      case T::Direction:
      case T::INDEXED:
        addTablePhrase(c, entry);
        break;
      case T::LEADING:
      case T::TRAILING:
        entry.sign = SignClause{kind == T::LEADING, c->token != nullptr};
        break;
      case T::JUSTIFIED:
        entry.justified = true;
        break;
      case T::SYNCHRONIZED:
        entry.synchronized = true;
        break;
      case T::BLANK:
        entry.blankWhenZero = true;
        break;
      case T::GROUP_USAGE:
        entry.nationalGroup = true;
        break;
      default:
        break;
    }
  }

  bool alternateIsLast_ = false;
};

void markSymbolNames(Parsing& parsing, TokenRange piece) {
  for (uint32_t at = piece.begin; at < piece.end; ++at) {
    if (parsing.at(at) != T::SYMBOLIC) continue;
    uint32_t names = at + 1;
    for (; isAny(parsing.at(at + 1), T::CHARACTERS, T::Word, T::IS, T::Integer); ++at) {
      if (parsing.at(at + 1) != T::Integer) continue;
      std::replace(&parsing.terminals[names], &parsing.terminals[at + 1], T::Word, T::SymbolName);
      names = at + 1;
    }
  }
}

}  // namespace

void readSpecialNames(Parsing& parsing, TokenRange piece, Configuration& configuration) {
  markSymbolNames(parsing, piece);
  EntryBuilder builder(parsing);
  for (auto* clause : parsing.engine->start(piece, true).specialNames()->clauses) {
    builder.addSpecialName(clause, configuration);
  }
}

FileControl fileControlIn(Parsing& parsing, TokenRange piece) {
  return EntryBuilder(parsing).fileControl(parsing.engine->start(piece, true).selectEntry());
}

FileDescription fileDescriptionIn(Parsing& parsing, TokenRange piece) {
  return EntryBuilder(parsing).fileDescription(parsing.engine->start(piece, true).fileEntry());
}

DataEntry dataEntryIn(Parsing& parsing, TokenRange piece) {
  Cobol& parser = parsing.engine->start(piece, true);
  if (parsing.word(piece.begin) == "78" || parsing.at(piece.begin + 2) == T::CONSTANT) {
    return EntryBuilder(parsing).constant(parser.constantEntry());
  }
  return EntryBuilder(parsing).dataEntry(parser.dataEntry());
}

}  // namespace cobeq::syntax
