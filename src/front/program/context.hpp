// What is known while a program is built: of all its units together, and of each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cobeq/front/program/build.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::program {

using Tokens = source::TokenRange;

/// Stands for an instruction that may not be there yet.
using Label = Id<struct LabelTag>;

/// Thrown where a statement or test turns out to be beyond the model. It becomes an Unsupported.
struct NotModelled {
  std::string reason;
  std::vector<std::string> missingCopybooks;
};

enum class SymbolKind : uint8_t { Item, ConditionName, Constant, Character, Switch };

/// What a word of the data division or of SPECIAL-NAMES stands for.
struct Symbol {
  SymbolKind kind = SymbolKind::Item;
  ItemId item;    ///< The item, or the one that a condition name or switch status tests.
  ItemId holder;  ///< The innermost item that can qualify it.
  /// Among the item's condition names; a symbolic character's byte; 1 for a switch's ON STATUS.
  uint32_t number = 0;
  const syntax::Expr* literal = nullptr;  ///< Of a Constant; null if it cannot be worked out.
  uint32_t position = 0;                  ///< The last item that was declared up to it.
  bool global = false;
  source::Location location;
};

struct ItemFacts {
  const syntax::DataEntry* entry = nullptr;
  ItemId record;
  uint32_t end = 0;  ///< One past the id of the last item in it.
  FileId file;
  std::vector<std::string> missingCopybooks;  ///< If that is why it is unmodelled.
  bool sizeVariesByDialect = false;
  std::vector<ItemId> variableTables;  ///< Of a record: its OCCURS DEPENDING tables.
  /// Of an index name: its table. Of an index data item: that of the first index that SET pairs it
  /// with.
  ItemId indexed;
  /// Of a condition name of the same index: its entry.
  std::vector<const syntax::DataEntry*> conditions;
};

/// Bytes of a region, from `begin` to `end - 1`.
struct Span {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  void include(uint64_t from, uint64_t to) {
    begin = std::min(begin, from);
    end = std::max(end, to);
  }
  bool overlaps(uint64_t from, uint64_t to) const { return from < end && begin < to; }
};

/// The VALUE clauses of a region that some code page cannot hold, and those that this one cannot.
struct DoubtfulValues {
  Span anywhere;
  Span here;
  std::string reason;
};

/// A LINAGE clause, and the items that keep its sizes for the current page.
struct Linage {
  syntax::Expr lines;
  std::optional<syntax::Expr> footing;
  ItemId counter;
  ItemId heldLines;
  ItemId heldFooting;
};

struct FileFacts {
  const syntax::FileControl* control = nullptr;
  const syntax::FileDescription* description = nullptr;
  std::vector<ItemId> records;
  NotModelled unmodelled;
  std::optional<Linage> linage;
};

/// A name that CALL can reach: a program of one of the bundle's files, and one of its entries.
struct EntryPoint {
  uint32_t file = 0;
  uint32_t program = 0;
  uint32_t entry = 0;
};

struct UnitContext;

struct Context {
  Context(const Bundle& read, const storage::Dialect& given) : bundle(read), dialect(given) {}

  const Bundle& bundle;
  const storage::Dialect& dialect;
  std::set<uint32_t> absentFiles;  ///< Those of the bundle that have errors.
  Program program;
  std::shared_ptr<Requests> requests = std::make_shared<Requests>();
  std::vector<std::unique_ptr<UnitContext>> units;
  std::map<std::pair<uint32_t, uint32_t>, UnitId> unitOfProgram;
  /// By file and containing program.
  std::map<std::pair<uint32_t, uint32_t>, std::map<std::string, EntryPoint>> entryPoints;
  std::map<uint32_t, Diagnostics> errorsOfFile;
  Store<ItemId, ItemFacts> facts;
  Store<FileId, FileFacts> fileFacts;
  std::map<RegionId, DoubtfulValues> doubts;
  std::map<std::string, RegionId> externals;
  std::map<std::string, ItemId> switches;
  std::unordered_map<std::string, FormatId> formatsByKey;
  uint64_t storageBytes = 0;
  uint64_t imageBytes = 0;
  Store<Label, InstructionId> labels;
};

struct UnitContext {
  UnitContext(Context& whole, UnitId unit, uint32_t fileNumber, uint32_t indexInFile);

  Context& context;
  Program& program;
  UnitId id;
  uint32_t fileIndex;
  const syntax::SourceFile& file;
  const syntax::Program& source;
  UnitContext* container = nullptr;
  storage::Dialect dialect;
  bool declared = false;
  bool isBuiltIn = false;
  /// The sections of its GLOBAL declaratives, once it is lowered.
  std::map<const syntax::Paragraph*, ParagraphId> globalDeclaratives;

  std::unordered_map<std::string, std::vector<Symbol>> symbols;
  std::map<std::string, FileId> files;
  std::map<std::string, storage::Bytes> classes;
  std::deque<syntax::Expr> constants;
  std::vector<ItemId> records;
  std::vector<syntax::Currency> currencies;  ///< Of SPECIAL-NAMES, else of the CURRENCY option.
  char lowValue = '\0';
  char highValue = '\xff';

  /// Set by an operand that some code page cannot hold, to the reason if this one cannot. The next
  /// instruction gets a gate before it in every dialect, so that their ids stay the same.
  std::optional<std::string> doubt;

  source::Location locate(Tokens tokens) const { return file.locationOf(tokens); }
  std::string textOf(Tokens tokens) const { return file.textOf(tokens); }
  ItemFacts& facts(ItemId item) const { return context.facts[item]; }
  const storage::Format& formatOf(ItemId item) const {
    return program.formats[program.items[item].format];
  }

  void error(Tokens where, std::string message, std::string advice = {}) const;
  void warn(Tokens where, std::string message, std::string advice = {}) const;
  /// For what is no valid COBOL, but need not cost more than its own statement.
  [[noreturn]] void refuse(Tokens where, const std::string& reason) const;
  void noteDoubt(const std::string& reason);

  ItemId addItem(Item item, ItemFacts itemFacts = {}) const;
  FormatId textFormat(uint32_t size, bool national = false) const;
  FormatId groupFormat(uint32_t size) const;
  std::variant<FormatId, storage::FormatError> format(const storage::Clauses& clauses) const;
  /// An elementary item with a region of its own, which starts as INITIALIZE leaves it.
  ItemId addLoneItem(const std::string& name, Section section,
                     const storage::Clauses& clauses) const;
  ItemId addCounter(const std::string& name) const;
};

NotModelled becauseOfCopybook(const std::string& what, const std::string& copybook);

}  // namespace cobeq::program
