#include "ops/shortcuts.hpp"

#include <algorithm>

#include "ops/locate_spot.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::ExprKind;
using program::InstructionId;
using Kind = Shortcut::Kind;

/// Reads the decision's own program, which no edit changes.
class Decoder {
 public:
  Decoder(const Run& run, InstructionId id, Shortcut& shortcut)
      : run_(run), program_(*run.decision.program), shortcut_(shortcut) {
    shortcut.next = InstructionId(id.index + 1);
  }

  Kind operator()(const program::Enter&) { return Kind::Go; }
  Kind operator()(const program::Jump& jump) {
    shortcut_.next = jump.target;
    return jump.guessesCaller ? Kind::None : Kind::Go;
  }

  Kind operator()(const program::Branch& branch) {
    constexpr std::array<uint8_t, 6> orders{2, 5, 1, 3, 4, 6};
    const program::Predicate& predicate = program_.predicates[branch.predicate];
    if (predicate.test > program::Test::GreaterOrEqual || !find(predicate.left, shortcut_.left))
      return Kind::None;
    shortcut_.orders = orders.at(static_cast<size_t>(predicate.test));
    shortcut_.next = branch.whenTrue;
    shortcut_.whenFalse = branch.whenFalse;
    const storage::Format& format = *shortcut_.left.format;
    const program::Expr& right = program_.exprs[predicate.right];
    const bool isItem = find(predicate.right, shortcut_.right);
    if (format.isNumeric()) {
      const bool isAlike = isItem ? shortcut_.right.format->isNumeric() &&
                                        shortcut_.right.format->scale == format.scale
                                  : takeNumber(right, format);
      return isAlike ? Kind::CompareNumbers : Kind::None;
    }
    if (format.category > storage::Category::AlphanumericEdited || run_.unit().collation)
      return Kind::None;
    const bool isAlike =
        isItem ? shortcut_.right.format->category <= storage::Category::AlphanumericEdited &&
                     shortcut_.right.size == shortcut_.left.size
               : takeText(right, shortcut_.left.size);
    return isAlike ? Kind::CompareTexts : Kind::None;
  }

  Kind operator()(const program::Move& move) {
    const program::Expr& from = program_.exprs[move.from];
    if (from.kind <= ExprKind::Zero) {
      for (const program::PlaceId to : move.to) {
        // A later receiver's subscript could be an earlier receiver.
        if (!find(to, shortcut_.pieces.emplace_back().to) ||
            (move.to.size() > 1 && !program_.places[to].isFixed()))
          return Kind::None;
      }
      return Kind::Learn;
    }
    const bool copies = move.to.size() == 1 && find(move.from, shortcut_.right) &&
                        find(move.to.front(), shortcut_.left) &&
                        isPlainText(*shortcut_.left.format) && isPlainText(*shortcut_.right.format);
    return copies ? Kind::CopyText : Kind::None;
  }

  Kind operator()(const program::Fill& fill) {
    Spot to;
    if (!run_.isIbm || !program_.places[fill.to].isFixed() || !find(fill.to, to)) return Kind::None;
    const uint32_t size = std::min<size_t>(to.size, fill.image.size());
    for (uint32_t start = 0; start < size;) {
      const uint32_t end =
          std::find(fill.mask.begin() + start, fill.mask.begin() + size, false) - fill.mask.begin();
      if (end > start)
        shortcut_.pieces.push_back({to, start, fill.image.substr(start, end - start)});
      start = end + 1;
    }
    return shortcut_.pieces.empty() ? Kind::None : Kind::Put;
  }

  Kind operator()(const program::Compute& compute) {
    const bool adds = compute.receivers.size() == 1 && !compute.remainder && !compute.guarded &&
                      !compute.keepsRaised &&
                      compute.receivers.front().combine == program::Combine::Add &&
                      find(compute.receivers.front().place, shortcut_.left) &&
                      shortcut_.left.format->isNumeric() &&
                      takeNumber(program_.exprs[compute.value], *shortcut_.left.format);
    return adds ? Kind::Add : Kind::None;
  }

  /// The others are rare, or have little to look up.
  Kind operator()(const auto&) { return Kind::None; }

 private:
  bool find(program::PlaceId id, Spot& spot) const { return findSpot(program_, id, spot); }

  bool find(program::ExprId id, Spot& spot) const {
    return program_.exprs[id].kind == ExprKind::Read && find(program_.exprs[id].place, spot);
  }

  bool takeNumber(const program::Expr& literal, const storage::Format& format) {
    Word word;
    Word item{0, format.scale};
    if (format.scale < 0 || !literalWord(literal, word) || word.scale < 0 ||
        word.scale > format.scale || !align(word, item))
      return false;
    shortcut_.number = word.units;
    return true;
  }

  bool takeText(const program::Expr& literal, uint32_t size) {
    constexpr uint32_t longest = 256;
    if (literal.kind > ExprKind::Zero || literal.kind == ExprKind::Number || literal.national ||
        literal.bytes.empty() || literal.bytes.size() > size || size > longest)
      return false;
    shortcut_.text = literal.bytes;
    while (isRepeated(literal) && shortcut_.text.size() < size) shortcut_.text += literal.bytes;
    shortcut_.text.resize(size, static_cast<char>(run_.codePage.of(' ')));
    return true;
  }

  const Run& run_;
  const program::Program& program_;
  Shortcut& shortcut_;
};

inline bool orderTexts(const Run& run, const Shortcut& shortcut, int& order) {
  Extent left;
  Extent right;
  if (!locate(run, shortcut.left, left) || !run.memory.isSetAndConcrete(left)) return false;
  const char* other = shortcut.text.data();
  if (shortcut.right.region) {
    if (!locate(run, shortcut.right, right) || !run.memory.isSetAndConcrete(right)) return false;
    other = run.memory.view(right).data();
  }
  const char* own = run.memory.view(left).data();
  order = 0;
  for (uint32_t at = 0; at < left.size && order == 0; ++at)
    order = static_cast<uint8_t>(own[at]) - static_cast<uint8_t>(other[at]);
  return true;
}

inline bool orderNumbers(const Run& run, const Shortcut& shortcut, int& order) {
  const WordReader reader(run);
  Extent extent;
  Word left;
  Word right{shortcut.number};
  if (!locate(run, shortcut.left, extent) || !reader.read({extent, shortcut.left.format}, left))
    return false;
  if (shortcut.right.region && (!locate(run, shortcut.right, extent) ||
                                !reader.read({extent, shortcut.right.format}, right)))
    return false;
  order = left.units < right.units ? -1 : left.units > right.units ? 1 : 0;
  return true;
}

bool putPieces(Run& run, const Shortcut& shortcut) {
  Extent extent;
  if (!std::ranges::all_of(shortcut.pieces, [&](const Shortcut::Piece& piece) {
        return locate(run, piece.to, extent);
      }))
    return false;
  for (const Shortcut::Piece& piece : shortcut.pieces) {
    if (shortcut.pieces.size() > 1) locate(run, piece.to, extent);
    const Extent to{extent.address + piece.offset, static_cast<uint32_t>(piece.bytes.size())};
    piece.bytes.copy(run.memory.overwrite(to).data(), to.size);
  }
  return true;
}

/// What a MOVE of a literal leaves depends on nothing, so the general operation is asked once.
bool learn(Run& run, Shortcut& shortcut, const program::Move& move) {
  std::vector<Extent> extents(shortcut.pieces.size());
  for (size_t at = 0; at < extents.size(); ++at) {
    if (!locate(run, shortcut.pieces[at].to, extents[at])) return false;
  }
  const uint64_t noted = run.noted;
  perform(run, move);
  shortcut.kind = run.noted == noted ? Kind::Put : Kind::None;
  for (size_t at = 0; at < extents.size(); ++at) {
    // Receivers that overlap in this call need not do so in the next.
    const auto overlaps = [&](Extent other) {
      return other.address < extents[at].address + extents[at].size &&
             extents[at].address < other.address + other.size;
    };
    if (std::ranges::count_if(extents, overlaps) > 1 || !run.memory.isSetAndConcrete(extents[at]))
      shortcut.kind = Kind::None;
    shortcut.pieces[at].bytes = run.memory.view(extents[at]);
  }
  return true;
}

}  // namespace

bool Shortcuts::takeOther(Run& run, Shortcut& shortcut, InstructionId& next) {
  const program::Program& program = *run.decision.program;
  int order = 0;
  Extent to;
  Extent from;
  Word word;
  switch (shortcut.kind) {
    case Kind::Unknown:
      shortcut.kind =
          std::visit(Decoder(run, next, shortcut), program.instructions[next].operation);
      if (shortcut.kind == Kind::None) shortcut.recall = Recall::of(program, next);
      if (shortcut.recall) shortcut.kind = Kind::Recalled;
      return take(run, next);
    case Kind::Recalled:
      if (shortcut.recall->isFutile()) shortcut.kind = Kind::None;
      return shortcut.recall->take(run, next);
    case Kind::CompareTexts:
    case Kind::CompareNumbers:
      if (!(shortcut.kind == Kind::CompareTexts ? orderTexts(run, shortcut, order)
                                                : orderNumbers(run, shortcut, order)))
        return false;
      run.doubted = false;
      next = (shortcut.orders >> (order < 0    ? 0
                                  : order == 0 ? 1
                                               : 2) &
              1) != 0
                 ? shortcut.next
                 : shortcut.whenFalse;
      return true;
    case Kind::CopyText:
      if (!locate(run, shortcut.right, from) || !locate(run, shortcut.left, to)) return false;
      copyText(run, {nullptr, from}, to);
      break;
    case Kind::Put:
      if (!putPieces(run, shortcut)) return false;
      break;
    case Kind::Learn:
      if (!suspended_.empty() ||
          !learn(run, shortcut, std::get<program::Move>(program.instructions[next].operation)))
        return false;
      break;
    case Kind::Add:
      if (!locate(run, shortcut.left, to) ||
          !WordReader(run).read({to, shortcut.left.format}, word) ||
          !writeWord(run, {to, shortcut.left.format}, word.units + shortcut.number))
        return false;
      run.raised = 0;
      break;
    case Kind::None:
    case Kind::Go:
      return take(run, next);
  }
  next = shortcut.next;
  return true;
}

void Shortcuts::suspend(std::span<const InstructionId> edited) {
  for (const auto& [id, kind] : suspended_) all_[id].kind = kind;
  suspended_.clear();
  for (const InstructionId id : edited)
    suspended_.emplace_back(id, std::exchange(all_[id].kind, Kind::None));
}

}  // namespace cobeq::machine
