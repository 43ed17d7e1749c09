#include "rules/tree_builder.hpp"

#include <algorithm>
#include <array>

namespace cobeq::analysis {
namespace {

using formats::Tree;
using formats::TreeKind;

/// What lies deeper stays Text, since a JSON file may be nested only 64 deep.
constexpr uint32_t deepestTree = 50;

class TreeBuilder {
 public:
  explicit TreeBuilder(const syntax::SourceFile& file, const ConditionNames* names = nullptr)
      : file_(file), names_(names) {}

  Tree value(const syntax::Expr& expr, uint32_t depth = 0) const {
    using enum syntax::ExprKind;
    // The parser leaves no node for parentheses or a unary plus, but they are among the tokens.
    syntax::TokenRange own = expr.tokens;
    const bool isOperation = expr.kind >= LengthOf && expr.kind <= Power;
    if (isOperation) own.end = expr.operands.back().tokens.end;
    for (; !isOperation && file_.tokens[own.begin].kind == source::TokenKind::Symbol; ++own.begin) {
      if (file_.tokens[own.begin].isSymbol("(")) --own.end;
    }
    const uint32_t parentheses = expr.tokens.end - own.end;
    depth += parentheses + (expr.slice.empty() ? 1 : 2);
    if (depth > deepestTree) return text(expr.tokens);

    Tree tree{expr.kind == Number ? TreeKind::Number : TreeKind::Literal};
    if (isOperation) {
      constexpr std::array signs{"LENGTH OF", "ADDRESS OF", "-", "+", "-", "*", "/", "**"};
      tree = {TreeKind::Operation, signs.at(int(expr.kind) - int(LengthOf))};
    } else if (expr.kind == Reference) {
      own.end = own.begin + 1 + 2 * expr.qualifiers.size();
      tree = {TreeKind::Reference, file_.textOf(own)};
    } else if (expr.kind == Function) {
      tree = {TreeKind::Function, expr.text.starts_with("TRIM-") ? "TRIM" : expr.text};
    } else {
      tree.text = file_.textOf(own);
    }
    for (size_t at = 0; expr.kind != All && at < expr.operands.size(); ++at)
      tree.parts.push_back(value(expr.operands[at], depth));
    if (tree.is(TreeKind::Function, "TRIM") && expr.text != "TRIM")
      tree.parts.push_back({TreeKind::Text, expr.text.substr(5)});
    if (!expr.slice.empty()) tree = {TreeKind::Slice, {}, {std::move(tree)}};
    for (const syntax::Expr& end : expr.slice) tree.parts.push_back(value(end, depth));
    for (uint32_t count = 0; count < parentheses; ++count)
      tree = {TreeKind::Parentheses, {}, {std::move(tree)}};
    return tree;
  }

  Tree condition(const syntax::Condition& test, uint32_t depth = 0) {
    using enum syntax::ConditionKind;
    if (++depth > deepestTree) return text(test.tokens);
    if (!test.parts.empty()) {
      Tree tree{test.kind == Not ? TreeKind::Not : test.kind == And ? TreeKind::And : TreeKind::Or};
      for (const syntax::Condition& part : test.parts) tree.parts.push_back(condition(part, depth));
      return tree;
    }
    if (test.subject) subject_ = &*test.subject;
    Tree object = test.object ? value(*test.object, depth) : Tree{TreeKind::Literal, "ZERO"};
    if (test.kind == Operand && test.object && test.object->kind == syntax::ExprKind::Reference) {
      while (object.kind == TreeKind::Parentheses) object = Tree(object.parts[0]);
      const bool isName = !subject_ || !names_ || names_->contains(test.object->text);
      if (!isName || object.kind != TreeKind::Reference) return text(test.tokens);
      return {TreeKind::ConditionName, std::move(object.text), std::move(object.parts)};
    }
    if (subject_ == nullptr) return text(test.tokens);
    constexpr std::array signs{"=", "<>", "<", "<=", ">", ">="};
    if (test.kind == Compare) sign_ = signs.at(static_cast<size_t>(test.relation));
    Tree tree{TreeKind::Relation, sign_, {value(*subject_, depth), std::move(object)}};
    if (test.kind == Class) tree = {TreeKind::Class, test.word, {std::move(tree.parts[0])}};
    if (test.kind == Sign) tree.text = test.word == "ZERO" ? "=" : test.word[0] == 'P' ? ">" : "<";
    return test.negated ? Tree{TreeKind::Not, {}, {std::move(tree)}} : tree;
  }

  Tree statement(const syntax::Statement& written) {
    if (std::holds_alternative<syntax::Opaque>(written.action)) return text(written.head);
    std::visit([this](const auto& action) { addOperands(action); }, written.action);
    Tree tree{TreeKind::Statement, written.verb};
    const bool isExec = std::holds_alternative<syntax::Exec>(written.action);
    const uint32_t end = written.head.end - (isExec ? 1 : 0);
    uint32_t at = written.head.begin + std::max(1U, lengthAt(written.head.begin, written.verb));
    std::vector<Tree>* parts = &tree.parts;
    for (uint32_t unread = at; unread < end;) {
      const auto operand = operands_.find(at);
      const auto keyword =
          std::ranges::find_if(keywords_, [&](const char* one) { return lengthAt(at, one) > 0; });
      if (at < end && operand == operands_.end() && keyword == keywords_.end()) {
        ++at;
        continue;
      }
      if (unread < at) parts->push_back(text({unread, at}));
      if (operand != operands_.end()) {
        parts->push_back(std::move(operand->second.first));
        at = operand->second.second;
      } else if (at < end) {
        parts = &tree.parts.emplace_back(Tree{TreeKind::Phrase, usualOf(*keyword)}).parts;
        at += lengthAt(at, *keyword);
      }
      unread = at;
    }
    return tree;
  }

 private:
  Tree text(syntax::TokenRange tokens) const { return {TreeKind::Text, file_.textOf(tokens)}; }

  /// How many tokens the words are, if they stand at `at`.
  uint32_t lengthAt(uint32_t at, std::string_view words) const {
    const uint32_t count = 1 + std::ranges::count(words, ' ');
    return at + count <= file_.tokens.size() && file_.textOf({at, at + count}) == words ? count : 0;
  }

  static std::string usualOf(const std::string& keyword) {
    static const std::map<std::string_view, const char*> usual{{"CORR", "CORRESPONDING"},
                                                               {"DEPENDING", "DEPENDING ON"},
                                                               {"EQUAL", "="},
                                                               {"TEST AFTER", "WITH TEST AFTER"},
                                                               {"TEST BEFORE", "WITH TEST BEFORE"},
                                                               {"THROUGH", "THRU"}};
    const auto found = usual.find(keyword);
    return found == usual.end() ? keyword : found->second;
  }

  void add(Tree tree, syntax::TokenRange tokens) {
    operands_.insert({tokens.begin, {std::move(tree), tokens.end}});
  }
  void add(const syntax::Expr& expr) { add(value(expr), expr.tokens); }
  void add(const syntax::Name& name) {
    add({TreeKind::Name, file_.textOf(name.tokens)}, name.tokens);
  }
  void add(const syntax::Condition& test) {
    subject_ = nullptr;
    add({TreeKind::LoopTest, file_.textOf(test.tokens), {condition(test)}}, test.tokens);
  }
  void add(const syntax::Receiver& receiver) {
    if (!receiver.rounded) return add(receiver.item);
    syntax::TokenRange tokens{receiver.item.tokens.begin, receiver.item.tokens.end + 1};
    if (!receiver.mode.empty()) tokens.end += lengthAt(tokens.end, "MODE IS") > 0 ? 3 : 2;
    add({TreeKind::Rounded, receiver.mode, {value(receiver.item)}}, tokens);
  }
  void add(const syntax::Varying& one) { addAll(one.counter, one.from, one.by, one.until); }
  void add(const syntax::ProcedureRange& range) { addAll(range.first, range.last); }
  void add(const syntax::Assignment& one) { addAll(one.targets, one.value); }
  void add(const syntax::StringSource& source) { addAll(source.texts, source.delimiter); }
  void add(const syntax::UnstringReceiver& receiver) { add(receiver.into); }
  void add(const syntax::Argument& argument) { add(argument.value); }
  void add(const syntax::CloseFile& closed) { add(closed.file); }
  template <class T>
  void add(const std::optional<T>& one) {
    if (one) add(*one);
  }
  template <class T>
  void add(const std::vector<T>& all) {
    for (const T& one : all) add(one);
  }
  void addAll(const auto&... operands) { (add(operands), ...); }

  /// A keyword that starts another comes after it.
  void take(std::vector<const char*> keywords, const auto&... operands) {
    keywords_ = std::move(keywords);
    addAll(operands...);
  }
  void addOperands(const syntax::Move& s) { take({"CORRESPONDING", "CORR", "TO"}, s.from, s.to); }
  void addOperands(const syntax::Arithmetic& s) {
    take({"CORRESPONDING", "CORR", "TO", "FROM", "BY", "INTO", "GIVING", "REMAINDER", "=", "EQUAL"},
         s.operands, s.other, s.receivers, s.remainder);
  }
  void addOperands(const syntax::Set& s) {
    take({"TO TRUE", "TO FALSE", "TO", "UP BY", "DOWN BY"}, s.assignments);
  }
  void addOperands(const syntax::Perform& s) {
    take({"THRU", "THROUGH", "TIMES", "WITH TEST AFTER", "WITH TEST BEFORE", "TEST AFTER",
          "TEST BEFORE", "VARYING", "AFTER", "FROM", "BY", "UNTIL"},
         s.range, s.times, s.until, s.varying);
  }
  void addOperands(const syntax::GoTo& s) {
    take({"DEPENDING ON", "DEPENDING"}, s.targets, s.dependingOn);
  }
  void addOperands(const syntax::Initialize& s) { take({"WITH", "REPLACING"}, s.items); }
  void addOperands(const syntax::Search& s) { take({"ALL", "VARYING"}, s.table, s.varying); }
  void addOperands(const syntax::String& s) { take({"INTO"}, s.sources, s.into, s.pointer); }
  void addOperands(const syntax::Unstring& s) { take({"INTO"}, s.from, s.receivers); }
  void addOperands(const syntax::Inspect& s) { take({}, s.subject); }
  void addOperands(const syntax::Call& s) {
    take({"USING", "RETURNING"}, s.program, s.arguments, s.returning);
  }
  void addOperands(const syntax::Display& s) { take({"UPON"}, s.items); }
  void addOperands(const syntax::Accept& s) { take({"FROM"}, s.into); }
  void addOperands(const syntax::Close& s) { take({}, s.files); }
  void addOperands(const syntax::Read& s) { take({"INTO", "KEY"}, s.file, s.into, s.key); }
  void addOperands(const syntax::Write& s) { take({"FROM"}, s.record, s.from); }
  /// Any other statement is its verb, and then Text.
  void addOperands(const auto& /*other*/) {}

  const syntax::SourceFile& file_;
  const ConditionNames* names_;
  const syntax::Expr* subject_ = nullptr;  ///< The last, for an abbreviation; as is the sign.
  const char* sign_ = "=";
  std::vector<const char*> keywords_;
  std::map<uint32_t, std::pair<Tree, uint32_t>> operands_;  ///< By first token, with their ends.
};

}  // namespace

Tree treeOf(const syntax::SourceFile& file, const syntax::Expr& expr) {
  return TreeBuilder(file).value(expr);
}

Tree treeOf(const syntax::SourceFile& file, const syntax::Condition& condition) {
  return TreeBuilder(file).condition(condition);
}

Tree treeOf(const syntax::SourceFile& file, const syntax::Statement& statement,
            const ConditionNames& names) {
  return TreeBuilder(file, &names).statement(statement);
}

}  // namespace cobeq::analysis
