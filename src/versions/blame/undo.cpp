#include "blame/undo.hpp"

#include <algorithm>

#include "words.hpp"

namespace cobeq::versions {
namespace {

using program::ExprKind;

bool isOperator(const program::Expr& expr) {
  return expr.kind >= ExprKind::Add && expr.kind <= ExprKind::Power;
}

bool isLiteral(const program::Expr& expr) { return expr.kind <= ExprKind::Zero; }

/// Returns whether the two instructions have one shape.
bool addUndoing(const Pair& pair, const Both<program::InstructionId>& ids, analysis::Edit& edit) {
  const program::Program& old = pair.program(older);
  const program::Program& now = pair.program(newer);
  const program::Operation& before = old.instructions[ids[older]].operation;
  const program::Operation& after = now.instructions[ids[newer]].operation;
  const Both<std::vector<program::ExprId>> exprs{exprsOf(old, ids[older]),
                                                 exprsOf(now, ids[newer])};
  if (before.index() != after.index() || exprs[older].size() != exprs[newer].size()) return false;
  for (size_t at = 0; at < exprs[older].size(); ++at) {
    const program::Expr& from = old.exprs[exprs[older][at]];
    program::Expr own = now.exprs[exprs[newer][at]];
    if (isLiteral(from) && isLiteral(own)) {
      own = from;
    } else if (isOperator(from) && isOperator(own)) {
      own.kind = from.kind;
    } else if (from.kind != own.kind || from.function != own.function) {
      return false;
    }
    // An expression that two tests share is exchanged once.
    const auto isIt = [&](const auto& one) { return one.first == exprs[newer][at]; };
    if (std::ranges::none_of(edit.exprs, isIt))
      edit.exprs.emplace_back(exprs[newer][at], std::move(own));
  }
  if (const auto* test = std::get_if<program::Branch>(&after)) {
    program::Predicate own = now.predicates[test->predicate];
    const program::Test from = old.predicates[std::get<program::Branch>(before).predicate].test;
    if (std::max(from, own.test) > program::Test::GreaterOrEqual) return from == own.test;
    own.test = from;
    edit.predicates.emplace_back(test->predicate, std::move(own));
  }
  return true;
}

/// Its names and keywords, in order.
std::vector<std::string> namesIn(std::string_view text) {
  std::vector<std::string> words = cobolWordsOf(text);
  std::erase_if(words, [](const std::string& word) {
    return word.find_first_not_of("0123456789-") == std::string::npos;
  });
  return words;
}

std::optional<analysis::Edit> undoingOf(const Pair& pair, const analysis::SourceChange& change) {
  const auto& [old, now] = std::tie(change.older.instructions, change.newer.instructions);
  if (change.isMoved || old.size() != now.size() ||
      namesIn(Renamer(pair.source.renamings, older)(change.older.text)) !=
          namesIn(change.newer.text))
    return std::nullopt;
  analysis::Edit edit;
  for (size_t at = 0; at < old.size(); ++at) {
    if (!addUndoing(pair, {old[at], now[at]}, edit)) return std::nullopt;
  }
  return edit;
}

}  // namespace

bool Undoer::altersAnswer(uint32_t change, const formats::Object& given, uint64_t digest,
                          uint64_t stepLimit) {
  const analysis::SourceChange& source = stage_.pair.source.changes[change];
  const auto [found, isNew] = edits_.try_emplace(change);
  std::optional<analysis::Edit>& edit = found->second;
  if (isNew) edit = undoingOf(stage_.pair, source);
  if (!edit) return false;
  if (!machine_) {
    copy_ = std::make_unique<program::Program>(analysis::editableCopy(stage_.pair.program(newer)));
    machine_ = std::make_unique<machine::Machine>(stage_.pair.decision(newer), *copy_);
  }
  const analysis::AppliedEdit applied(*copy_, *edit);
  machine_->setEdited(source.newer.instructions);
  const machine::RunOptions options{.stepLimit = stepLimit};
  const bool alters =
      !loadGiven(*machine_, stage_.interfaces.narrowed(newer, given).value_or(given), options) &&
      machine_->run(options).hasAnswer() && machine_->digest() != digest;
  machine_->setEdited({});
  return alters;
}

}  // namespace cobeq::versions
