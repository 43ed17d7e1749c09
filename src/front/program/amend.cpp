#include "cobeq/front/program/amend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "amended_values.hpp"
#include "build_steps.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/front/syntax/parse.hpp"
#include "linking.hpp"

namespace cobeq::program {
namespace {

using Wording = std::vector<source::Token>;

/// A statement, the start of the one that holds it, and which of that one's blocks it is in.
struct Nested {
  const syntax::Statement* statement = nullptr;
  std::optional<uint32_t> holder;
  size_t block = 0;
};
using StatementsByStart = std::map<uint32_t, Nested>;

StatementsByStart statementsByStart(const syntax::SourceFile& file) {
  StatementsByStart all;
  for (const syntax::Program& program : file.programs) {
    forEachStatement(program, [&](const syntax::Statement& statement) {
      all[statement.tokens.begin].statement = &statement;
      for (const syntax::Block* block : syntax::blocksOf(statement)) {
        // Counted so that an added phrase, ELSE or WHEN OTHER changes no other block's number.
        const size_t number =
            std::ranges::count_if(syntax::blocksOf(statement), [&](const syntax::Block* other) {
              return other->header.begin < block->header.begin && statement.verb != "SEARCH";
            });
        for (const syntax::Statement& inner : block->statements)
          all[inner.tokens.begin] = {&inner, statement.tokens.begin, number};
      }
    });
  }
  return all;
}

void addWords(Wording& words, std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    const bool isSymbol = word == "(" || word == ")";
    words.push_back({.text = std::string(word),
                     .kind = isSymbol ? source::TokenKind::Symbol : source::TokenKind::Word});
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
}

std::string terminatorOf(const syntax::Statement& statement) {
  return "END-" + statement.verb.substr(0, statement.verb.find(' '));
}

const syntax::Statement* lastNestedIn(const syntax::Statement& statement) {
  const std::vector<const syntax::Block*> blocks = syntax::blocksOf(statement);
  if (blocks.empty() || blocks.back()->statements.empty()) return nullptr;
  return &blocks.back()->statements.back();
}

/// Ends what only a period or an outer statement has ended, so that something else can follow.
void addTerminators(Wording& words, const syntax::Statement* statement) {
  if (statement == nullptr || statement->terminated || syntax::blocksOf(*statement).empty()) return;
  addTerminators(words, lastNestedIn(*statement));
  addWords(words, terminatorOf(*statement));
}

}  // namespace

/// Works out one amendment's splice against the tokens as they are by now.
class AmendedBundle::Splicer {
 public:
  Splicer(const AmendedBundle& whole, const Amendment& amendment)
      : whole_(whole),
        original_(whole.original_),
        amendment_(amendment),
        sources_(*whole.bundle_.sources),
        name_(amendment.when.empty() ? "--then" : "--when"),
        splice{whole.fileOf(amendment.statements.empty() ? arm().statement
                                                         : amendment.statements.front())},
        file(*whole.bundle_.files[splice.file]),
        statements(statementsByStart(file)) {
    if (amendment.arm && (arm().kind == ArmKind::Target || arm().kind == ArmKind::NoTarget))
      refuse("the rule only chooses a paragraph to go to", "amend a rule of that paragraph");
    if (!amendment.when.empty()) {
      replaceCondition();
    } else if (amendment.statements.empty()) {
      fillArm();
    } else {
      replaceStatements();
    }
    splice.size = words.size();
  }

  [[noreturn]] void refuse(std::string message, std::string advice) const {
    throw InputError({name_}, std::move(message), std::move(advice));
  }

  /// Where a token of `file` is once the splice is made.
  static std::optional<uint32_t> moved(uint32_t token, const Splice& splice) {
    const auto [begin, end] = splice.replaced;
    if (token >= end) return token - (end - begin) + splice.size;
    if (token < begin || (token == begin && splice.keepsStatement)) return token;
    return std::nullopt;
  }

  /// New text that lacks an END-verb can take over a phrase or an ELSE of the old.
  void checkNesting(const syntax::SourceFile& amended) const {
    const StatementsByStart now = statementsByStart(amended);
    bool holds = amendment_.when.empty() || now.size() == statements.size();
    for (const auto& [start, was] : statements) {
      const std::optional<uint32_t> token = moved(start, splice);
      if (!token) continue;
      const auto found = now.find(*token);
      holds = holds && found != now.end() && found->second.block == was.block &&
              found->second.holder == (was.holder ? moved(*was.holder, splice) : std::nullopt);
    }
    if (holds) return;
    refuse("the text would change how the statements around it are nested",
           amendment_.when.empty() ? "end its last statement with END-COMPUTE or the like"
                                   : "write a condition, and nothing else");
  }

 private:
  const Arm& arm() const { return original_.arms[amendment_.arm]; }

  const syntax::Statement& present(StatementId id) const {
    const std::optional<uint32_t> start = whole_.startOf(id);
    if (!start) {
      refuse(fmt::format("an earlier amendment has replaced {}", original_.statements[id].text),
             "withdraw that one, or amend the same rule anew without --at");
    }
    return *statements.at(*start).statement;
  }

  /// Which of its statement's WHENs the arm is.
  size_t whenIndex() const {
    return std::ranges::count_if(original_.arms, [&](const Arm& other) {
      return other.statement == arm().statement && other.kind == ArmKind::When &&
             other.ordinal < arm().ordinal;
    });
  }

  /// Null if it is not written.
  const syntax::Block* blockOfArm(const syntax::Statement& statement) const {
    const ArmKind kind = arm().kind;
    const auto ifWritten = [](const auto& block) { return block ? &*block : nullptr; };
    if (const auto* branch = std::get_if<syntax::If>(&statement.action))
      return kind == ArmKind::Then ? &branch->then : ifWritten(branch->otherwise);
    if (const auto* evaluate = std::get_if<syntax::Evaluate>(&statement.action))
      return kind == ArmKind::When ? &evaluate->whens[whenIndex()].block
                                   : ifWritten(evaluate->other);
    if (kind == ArmKind::When)
      return &std::get<syntax::Search>(statement.action).whens[whenIndex()].block;
    const auto phrase =
        std::ranges::find(statement.phrases, kind == ArmKind::NotRaised, &syntax::Phrase::negated);
    return phrase == statement.phrases.end() ? nullptr : &phrase->block;
  }

  Wording readWords(const std::string& text) const {
    const source::Location start = sources_.openText(name_, text, source::FileOrigin::Given);
    source::Expansion expansion = source::expand(sources_, start, source::Format::Free);
    if (hasErrors(expansion.diagnostics)) throw InputError(std::move(expansion.diagnostics));
    Wording& read = expansion.tokens;
    if (!read.empty() && read.back().kind == source::TokenKind::Period) read.pop_back();
    if (read.empty()) refuse("there is no COBOL in the text", "write CONTINUE to do nothing");
    const auto isCopied = [&](const source::Token& token) {
      return token.location.inclusion != start.inclusion ||
             token.kind == source::TokenKind::Missing;
    };
    if (std::ranges::any_of(read, isCopied))
      refuse("an amendment cannot COPY", "write the copybook's text out");
    return std::move(read);
  }

  void addCondition(const Wording& condition) {
    if (std::ranges::count(condition, source::TokenKind::Period, &source::Token::kind) > 0)
      refuse("a condition has no period in it", "write a condition, and nothing else");
    words.insert(words.end(), condition.begin(), condition.end());
  }

  void checkSubjects(const syntax::Evaluate& evaluate, const Wording& objects) const {
    const auto isAlso = [](const source::Token& token) { return token.isWord("ALSO"); };
    const syntax::SelectionKind kind = evaluate.subjects.front().kind;
    if (evaluate.subjects.size() > 1 && std::ranges::none_of(objects, isAlso)) {
      refuse("the rule's EVALUATE has several subjects",
             "write what follows WHEN: an object for each subject, joined by ALSO");
    }
    if (evaluate.subjects.size() == 1 && kind != syntax::SelectionKind::True &&
        kind != syntax::SelectionKind::Value) {
      refuse("the rule's condition is the subject of its EVALUATE, which other rules share",
             "amend its action instead, with an IF in it");
    }
  }

  void replaceCondition() {
    const ArmKind kind = amendment_.arm ? arm().kind : ArmKind::Calculation;
    if (kind != ArmKind::Then && kind != ArmKind::Else && kind != ArmKind::When) {
      refuse("the rule has no condition of its own",
             "amend the condition of a rule beside it, or its action, with an IF in it");
    }
    const syntax::Statement& statement = present(arm().statement);
    Wording condition = readWords(amendment_.when);
    if (condition.size() > 1 && (condition[0].isWord("IF") || condition[0].isWord("WHEN")))
      condition.erase(condition.begin());
    if (const auto* evaluate = std::get_if<syntax::Evaluate>(&statement.action))
      checkSubjects(*evaluate, condition);
    const Tokens header = kind == ArmKind::When ? blockOfArm(statement)->header : statement.head;
    splice.replaced = {header.begin + 1, header.end};
    if (kind == ArmKind::Else) addWords(words, "NOT (");
    addCondition(condition);
    if (kind == ArmKind::Else) addWords(words, ")");
  }

  void checkCallees(const syntax::Statement& statement) const {
    for (const syntax::Block* block : syntax::blocksOf(statement)) {
      for (const syntax::Statement& inner : block->statements) checkCallees(inner);
    }
    const auto* call = std::get_if<syntax::Call>(&statement.action);
    if (call == nullptr) return;
    CalledNames names(file.programs.front());
    for (const std::string& name : names.of(call->program)) {
      if (whole_.bundle_.fileOfName.contains(upperCase(name)) ||
          std::ranges::count(file.programs, upperCase(name), &syntax::Program::name) > 0 ||
          !sources_.findProgram(name, whole_.bundle_.files.front()->path))
        continue;
      refuse(fmt::format("the source does not call {}, so an amendment cannot", name),
             "write what it does into the amendment");
    }
  }

  /// Adds `then`, and returns its statements.
  std::vector<syntax::Statement> addStatements() {
    readWords(amendment_.then);
    syntax::SourceFile text;
    std::vector<syntax::Statement> read =
        syntax::parseStatements(sources_, text, name_, amendment_.then);
    // An arm that holds nothing but IF and EVALUATE would be no rule any more.
    const bool onlyChooses = std::ranges::all_of(read, [](const syntax::Statement& statement) {
      return statement.verb == "IF" || statement.verb == "EVALUATE";
    });
    if (onlyChooses) addWords(words, "CONTINUE");
    for (const syntax::Statement& statement : read) {
      checkCallees(statement);
      std::ranges::copy(text.tokensOf(statement.tokens), std::back_inserter(words));
      addTerminators(words, &statement);
    }
    return read;
  }

  void fillArm() {
    const ArmKind kind = arm().kind;
    const syntax::Statement& statement = present(arm().statement);
    uint32_t at = statement.tokens.end - (statement.terminated ? 1 : 0);
    if (const syntax::Block* block = blockOfArm(statement)) {
      at = block->body.begin;
    } else {
      if (std::holds_alternative<syntax::Search>(statement.action)) {
        at = statement.head.end;
        addWords(words, "AT END");
      } else {
        addTerminators(words, lastNestedIn(statement));
        addWords(words, kind == ArmKind::Else    ? "ELSE"
                        : kind == ArmKind::Other ? "WHEN OTHER"
                                                 : arm().outcome.back());
      }
    }
    splice.replaced = {at, at};
    place = statement.tokens.begin;
    addStatements();
  }

  /// Between them may stand periods, unless a NEXT SENTENCE leads to one.
  void checkGap(Tokens gap) const {
    const auto isPeriod = [](const source::Token& one) {
      return one.kind == source::TokenKind::Period;
    };
    bool isJumpedTo = false;
    for (uint32_t at = splice.replaced.begin; at > 0 && !isPeriod(file.tokens[at - 1]); --at)
      isJumpedTo = isJumpedTo || file.tokens[at - 1].isWord("SENTENCE");
    if (gap.empty() || (!isJumpedTo && std::ranges::all_of(file.tokensOf(gap), isPeriod))) return;
    refuse("other rules stand between the rule's statements, so one text cannot replace them all",
           "amend one statement at a time, with --at FILE:LINE");
  }

  /// A statement of the same kind takes over the phrases of the old, such as ON SIZE ERROR.
  void keepPhrases(const syntax::Statement& old, const syntax::Statement& next) {
    const bool isAlike =
        old.verb == next.verb || (std::holds_alternative<syntax::Arithmetic>(old.action) &&
                                  std::holds_alternative<syntax::Arithmetic>(next.action));
    if (!isAlike || old.phrases.empty() || !syntax::blocksOf(next).empty() || next.terminated ||
        splice.replaced.end != old.tokens.end)
      return;
    splice.replaced.end = old.head.end;
    splice.keepsStatement = true;
    if (old.terminated) terminator = {old.tokens.end - 1, terminatorOf(next)};
  }

  void replaceStatements() {
    const syntax::Statement& first = present(amendment_.statements.front());
    splice.replaced = {first.tokens.begin, first.tokens.end};
    for (const StatementId id : amendment_.statements) {
      if (whole_.fileOf(id) != splice.file) checkGap({0, 1});
      const Tokens tokens = present(id).tokens;
      if (tokens.end <= splice.replaced.end) continue;
      checkGap({splice.replaced.end, tokens.begin});
      splice.replaced.end = tokens.end;
    }
    const std::vector<syntax::Statement> read = addStatements();
    if (read.size() == 1) keepPhrases(first, read.front());
    calculates =
        !amendment_.arm || (arm().kind == ArmKind::Calculation &&
                            std::ranges::count(amendment_.statements, arm().statement) > 0);
  }

  const AmendedBundle& whole_;
  const Program& original_;
  const Amendment& amendment_;
  source::Sources& sources_;
  std::string name_;

 public:
  Splice splice;
  const syntax::SourceFile& file;
  StatementsByStart statements;
  Wording words;
  std::optional<uint32_t>
      place;  ///< The token on whose line they stand, if not the first replaced.
  std::optional<std::pair<uint32_t, std::string>>
      terminator;           ///< An END-verb that becomes another.
  bool calculates = false;  ///< They replace what makes a rule of their paragraph.
};

AmendedBundle::AmendedBundle(Bundle bundle, const Program& original)
    : bundle_(std::move(bundle)), original_(original), originalFiles_(bundle_.files) {}

uint32_t AmendedBundle::fileOf(StatementId statement) const {
  const UnitId unit = original_.paragraphs[original_.statements[statement].paragraph].unit;
  return std::ranges::find(originalFiles_, original_.units[unit].file) - originalFiles_.begin();
}

std::optional<uint32_t> AmendedBundle::startOf(StatementId statement) const {
  const uint32_t file = fileOf(statement);
  std::optional<uint32_t> token = original_.statements[statement].tokens.begin;
  for (const Splice& splice : splices_) {
    if (token && splice.file == file) token = Splicer::moved(*token, splice);
  }
  return token;
}

void AmendedBundle::apply(const Amendment& amendment) { apply(amendment, false); }

void AmendedBundle::apply(const Amendment& amendment, bool keepsOwnPlaces) {
  Splicer splicer(*this, amendment);
  const Splice& splice = splicer.splice;
  Wording tokens = splicer.file.tokens;
  const source::Location place = tokens[splicer.place.value_or(splice.replaced.begin)].location;
  for (source::Token& word : splicer.words) {
    if (!keepsOwnPlaces || word.location.line == 0) word.location = place;
    word.startsLine = word.inAreaA = false;
  }
  if (splicer.terminator) tokens[splicer.terminator->first].text = splicer.terminator->second;
  const auto gap =
      tokens.erase(tokens.begin() + splice.replaced.begin, tokens.begin() + splice.replaced.end);
  tokens.insert(gap, splicer.words.begin(), splicer.words.end());

  syntax::SourceFile file = syntax::parseAgain(*bundle_.sources, splicer.file, std::move(tokens));
  splicer.checkNesting(file);
  if (splice.file == 0) {
    for (WrittenAssumption& assumption : bundle_.assumptions)
      parseAssumption(*bundle_.sources, file, assumption);
  }
  for (auto& [index, token] : bundle_.calculations) {
    if (index == splice.file) token = Splicer::moved(token, splice).value_or(splice.replaced.begin);
  }
  if (splicer.calculates) bundle_.calculations.emplace_back(splice.file, splice.replaced.begin);
  splices_.push_back(splice);
  bundle_.files[splice.file] = std::make_shared<const syntax::SourceFile>(std::move(file));
}

void AmendedBundle::check(const Amendment& amendment) const {
  AmendedBundle trial = *this;
  trial.apply(amendment, true);
  const Splice& splice = trial.splices_.back();
  const Program program =
      buildProgram(trial.bundle_, original_.mainUnit().indexInFile, original_.dialect());
  const auto isOwn = [&](const Diagnostic& one) { return one.position.file.starts_with("--"); };
  // A callee that does not build is only a warning.
  for (Diagnostic warning : program.warnings) {
    warning.severity = Severity::Error;
    if (isOwn(warning) && warning.makesCalleeAbsent) throw InputError({std::move(warning)});
  }
  for (const Instruction& instruction : program.instructions) {
    if (!instruction.statement) continue;
    const Statement& statement = program.statements[instruction.statement];
    const auto isNew = [&](source::Location line) {
      return bundle_.sources->fileOf(line).path.string().starts_with("--");
    };
    const bool isInFile = program.units[program.paragraphs[statement.paragraph].unit].file ==
                          trial.bundle_.files[splice.file];
    const bool holdsCondition =
        !amendment.when.empty() && isInFile &&
        statement.tokens.begin == startOf(original_.arms[amendment.arm].statement);
    if (!holdsCondition && std::ranges::none_of(statement.lines, isNew)) continue;
    const std::string option = amendment.when.empty() ? "--then" : "--when";
    if (const auto* unsupported = std::get_if<Unsupported>(&instruction.operation)) {
      throw InputError(
          {option},
          fmt::format("the model cannot execute {}: {}", statement.text, unsupported->reason),
          "write it with other statements or fields");
    }
    checkAmendedValues(program, instruction, original_, option);
  }
}

Store<ArmId, ArmId> AmendedBundle::armsIn(const Program& amended) const {
  std::map<std::tuple<const syntax::SourceFile*, uint32_t, ArmKind, uint32_t>, ArmId> byPlace;
  for (const ArmId id : amended.arms.ids()) {
    const Arm& arm = amended.arms[id];
    byPlace[{amended.units[amended.paragraphs[arm.paragraph].unit].file.get(),
             amended.statements[arm.statement].tokens.begin, arm.kind, arm.ordinal}] = id;
  }
  Store<ArmId, ArmId> arms(original_.arms.size());
  for (const ArmId id : original_.arms.ids()) {
    const Arm& arm = original_.arms[id];
    const std::optional<uint32_t> start = startOf(arm.statement);
    if (!start || arm.kind == ArmKind::Calculation) continue;
    const auto found =
        byPlace.find({bundle_.files[fileOf(arm.statement)].get(), *start, arm.kind, arm.ordinal});
    if (found != byPlace.end()) arms[id] = found->second;
  }
  return arms;
}

}  // namespace cobeq::program
