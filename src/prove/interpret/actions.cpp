// The steps of a Code that change storage.
#include <algorithm>

#include "interpret/evaluator.hpp"

namespace cobeq::prove {
namespace {

ValueSet heldValues(const storage::Format& format) {
  if (!format.isBinary()) return validValues(viewOf(format), format.size);
  const storage::UnitRange range = storage::storedRange(format);
  return {range.low, range.high};
}

bool overlapsAskew(const Location& from, const Location& to) {
  if (!from.reach.overlaps(to.reach)) return false;
  return from.kind != Location::Kind::Exact || to.kind != Location::Kind::Exact ||
         from.address != to.address;
}

}  // namespace

/// What is worked out for some of the runs is not kept for the others.
void Evaluator::split(NodeId condition, const std::function<void()>& then,
                      const std::function<void()>& otherwise) {
  const ValueSet& values = scope_.valuesOf(condition);
  if (values.isSingle()) return values.is(0) ? otherwise() : then();
  const std::vector<Value> before = values_;
  const auto forPart = [&](const std::function<void()>& action) {
    action();
    std::ranges::copy(before, values_.begin());
  };
  scope_.when(
      condition, [&] { forPart(then); }, [&] { forPart(otherwise); });
}

/// A stray number can make a size error where valid ones make none.
NodeId Evaluator::whenOf(core::StepId when) {
  const bool isGuarded = compute_ != nullptr && compute_->guarded;
  return orAny(when || isGuarded ? anyStray_ : NodeId(), when ? nodeOf(when) : scope_.constant(1),
               {0, 1});
}

/// A sender is loaded after the places are found.
NodeId Evaluator::validityOfSource() {
  if (!lastLoad_) return scope_.constant(1);
  const Pieces& pieces = found_[lastLoad_].text.pieces;
  const View view = viewOf(*std::get<core::Load>(code_.steps[lastLoad_]).format);
  return pieces.empty() ? scope_.nodes.unknownTruth()
                        : scope_.look(pieces, view.as(Aspect::Validity));
}

void Evaluator::offer(const core::Offer& step) {
  offer_ = &step;
  if (!scope_.premises.keepsOffers) return;
  noteOffer(scope_, step.receiver, nodeOf(step.exact), step.scale, step.format->scale);
}

/// Compilers differ in what they leave in a binary item that overflows, and so do their options.
void Evaluator::put(const core::Put& step) {
  split(whenOf(step.when), [&] {
    const storage::Format& format = *step.format;
    if (!format.isBinary() || (compute_ != nullptr && compute_->guarded)) return putUnits(step);
    const ValueSet held = heldValues(format);
    const NodeId units = nodeOf(offer_->units);
    const Integer low = format.fillsBytes ? held.low() : -held.high();
    split(
        scope_.isWithin(units, low, held.high()), [&] { putUnits(step); },
        [&] {
          const Location& to = locationOf(step.to);
          if (!to.hasSize()) return forget(scope_, to);
          const Piece left = scope_.memory.derived(
              {scope_.at.index, placeOf(step.to).index, units.index, nodeOf(step.units).index},
              to.size);
          write(scope_, to, {left}, viewOf(format));
        });
  });
}

/// A MOVE can pass invalid digits on, or mend them. GnuCOBOL writes nothing when it adds zero.
void Evaluator::putUnits(const core::Put& step) {
  const Location& to = locationOf(step.to);
  NodeId valid = scope_.constant(1);
  if (compute_ == nullptr) {
    valid = validityOfSource();
  } else if (!scope_.isIbm() && offer_->receiver < compute_->receivers.size() &&
             isSum(compute_->receivers[offer_->receiver])) {
    valid = validityOf(scope_, to, *step.format);
  }
  valid = validityAfter(scope_, valid);
  const bool mayBeMinusZero =
      anyStray_ || (step.minusZero && !scope_.valuesOf(nodeOf(step.minusZero)).is(0));
  putNumber(scope_, to, *step.format,
            orAny(anyStray_, nodeOf(step.units), heldValues(*step.format)), valid, mayBeMinusZero);
}

/// Nothing is known of the bytes, but that the same number gives the same ones.
void Evaluator::edit(const core::Edit& step) {
  split(whenOf(step.when), [&] {
    const Location& to = locationOf(step.to);
    if (!to.hasSize() || anyStray_) return forget(scope_, to);
    const Piece bytes =
        scope_.memory.derived({scope_.at.index, placeOf(step.to).index, nodeOf(step.units).index,
                               nodeOf(offer_->units).index, step.scale, nodeOf(step.negative).index,
                               validityOfSource().index},
                              to.size);
    write(scope_, to, {bytes});
  });
}

void Evaluator::copy(const core::Copy& step) {
  const Location& to = locationOf(step.to);
  const program::PlaceId source = placeOf(step.from);
  const storage::Format& format = scope_.program.formatOf(placeOf(step.to));
  if (scope_.premises.keepsOffers &&
      (format.isNumeric() || format.category == storage::Category::NumericEdited)) {
    // The search takes a MOVE between numbers of one layout for a store like any other.
    const std::vector<program::PlaceId>& all = std::get<program::Move>(*operation_).to;
    const bool isNumber =
        source && format.isNumeric() && scope_.program.formatOf(source).isNumeric();
    noteOffer(scope_, std::ranges::find(all, placeOf(step.to)) - all.begin(),
              isNumber ? readNumber(scope_, locationOf(step.from), format).units : NodeId(),
              format.scale, format.scale);
  }
  if (!to.hasSize() || (source && overlapsAskew(locationOf(step.from), to))) {
    return forget(scope_, to);
  }
  write(scope_, to, fitted(scope_, textOf(step.from), to.size, step.justified),
        format.isNumeric() ? viewOf(format) : View());
}

/// Nothing tests the outcome of a statement without the phrase.
void Evaluator::raise(const core::Raise& step) {
  scope_.state.raised = compute_->guarded ? orAny(anyStray_, nodeOf(step.truth), {0, 1}) : NodeId();
}

}  // namespace cobeq::prove
