#include "gnucobol/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "gnucobol/effects.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using analysis::Field;
using formats::Value;

constexpr size_t strayChangesShown = 10;

/// The innermost item of the region's first record that holds the byte.
std::optional<Field> fieldAt(const program::Program& program, program::RegionId region,
                             uint32_t offset) {
  std::optional<Field> found;
  std::vector<uint32_t> rows;
  uint32_t shift = 0;
  const std::vector<program::ItemId>* candidates = &program.regions[region].records;
  while (true) {
    const auto holder = std::ranges::find_if(*candidates, [&](program::ItemId id) {
      const program::Item& item = program.items[id];
      const uint32_t start = item.offset + shift;
      return offset >= start &&
             offset - start < item.size * (item.occurs ? item.occurs->maximum : 1);
    });
    if (holder == candidates->end()) return found;
    const program::Item& item = program.items[*holder];
    if (item.occurs) {
      rows.push_back((offset - item.offset - shift) / item.size + 1);
      shift += (rows.back() - 1) * item.size;
    }
    found = Field{.key = referenceText(program, *holder, rows),
                  .item = *holder,
                  .region = region,
                  .offset = item.offset + shift,
                  .size = std::min(item.size, program.formats[item.format].size),
                  .format = item.format};
    candidates = &item.children;
  }
}

/// Whether one of `items`, or of the items in them, keeps the sign of a zoned number in the byte.
bool holdsSign(const program::Program& program, const std::vector<program::ItemId>& items,
               uint32_t offset) {
  return std::ranges::any_of(items, [&](program::ItemId id) {
    const program::Item& item = program.items[id];
    const uint32_t rows = item.occurs ? item.occurs->maximum : 1;
    if (offset < item.offset || offset - item.offset >= item.size * rows) return false;
    const uint32_t within = (offset - item.offset) % item.size;
    if (!item.children.empty()) return holdsSign(program, item.children, item.offset + within);
    const storage::Format& format = program.formats[item.format];
    const bool leads = format.sign == storage::SignPosition::Leading ||
                       format.sign == storage::SignPosition::LeadingSeparate;
    return format.isNumeric() && format.isSigned && format.usage == storage::Usage::Display &&
           within == (leads ? 0 : format.size - 1);
  });
}

/// When libcob reads a signed zoned number, it puts the sign back in its preferred form: `5`
/// becomes `E`, and a byte that is no sign becomes that of +0. The program has written nothing.
bool isRespelledSign(const program::Program& program, program::RegionId region, uint32_t offset,
                     char before, char after) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view plus = "{ABCDEFGHI";
  constexpr std::string_view minus = "}JKLMNOPQR";
  const auto isSign = [&] { return holdsSign(program, program.regions[region].records, offset); };
  if (const size_t digit = digits.find(before); digit != std::string_view::npos) {
    // A callee may read the bytes through a layout of its own.
    return after == plus[digit] && (program.units.size() > 1 || isSign());
  }
  const bool wasPunched =
      plus.find(before) != std::string_view::npos || minus.find(before) != std::string_view::npos;
  return ((after == plus.front() && !wasPunched) || (after == '+' && before != '-')) && isSign();
}

std::string firesDifference(const Trial& trial, const std::vector<std::string>& fired) {
  const std::vector<std::string> listed = trial.fires.value_or(
      trial.rule.empty() ? std::vector<std::string>() : std::vector{trial.rule});
  const auto outside = [](const std::vector<std::string>& rules,
                          const std::vector<std::string>& others) {
    const std::set<std::string_view> known(others.begin(), others.end());
    std::vector<std::string> left;
    std::ranges::copy_if(rules, std::back_inserter(left),
                         [&](const std::string& rule) { return !known.contains(rule); });
    return join(left, ", ");
  };
  std::vector<std::string> parts;
  if (const std::string missed = outside(listed, fired); !missed.empty()) {
    parts.push_back("did not fire " + missed + ", which the fixture lists");
  }
  if (const std::string extra = outside(fired, listed); !extra.empty() && trial.fires) {
    parts.push_back("fired " + extra + ", which the fixture does not list");
  }
  return parts.empty() ? "" : "the legacy program " + join(parts, ", and ");
}

}  // namespace

Judge::Judge(const formats::Suite& suite, const Setting& setting, uint32_t processorSeconds)
    : decision_(setting.decision),
      program_(*decision_.program),
      areas_(setting.areas),
      keys_(setting.keys),
      subject_(setting.isTarget ? "the target" : "the legacy program"),
      processorSeconds_(processorSeconds),
      kinds_(target::kindsOf(suite)),
      normalisations_(setting.isTarget ? suite.normalisations : target::defaultNormalisations()),
      scratch_(areas_.all.size()) {
  for (const analysis::ByteRange& range : decision_.interface.scratch) {
    allow(scratch_, range.region, range.offset, range.size);
  }
  for (const formats::FieldRecord& field : describeRecordFields(decision_)) {
    kinds_.emplace(field.key, field.kind);
  }
}

void Judge::allow(Spans& spans, program::RegionId region, uint32_t offset, uint32_t size) const {
  if (const std::optional<uint32_t> area = areas_.find(region)) {
    spans[*area].emplace_back(offset, offset + size);
  }
}

std::string Judge::whyNoAnswer(const Observation& seen) const {
  const std::string message = fromLatin1(trim(seen.message));
  switch (seen.ending) {
    case Ending::Refused:
      return subject_ + " reached " + message + ", which cobeq does not carry out";
    case Ending::Flooded:
      return subject_ + " wrote without end, and was stopped";
    case Ending::Hung:
      return fmt::format("{} did not end within {} s of processor time", subject_,
                         processorSeconds_);
    case Ending::Crashed:
      return subject_ + " crashed: " + message;
    case Ending::Misfit: {
      const program::ItemId item = areas_.all.at(seen.returnCode).item;
      return fmt::format("{} has {} bytes under GnuCOBOL, and {} in the model",
                         referenceText(program_, item), message, program_.items[item].size);
    }
    default:
      return "GnuCOBOL stopped " + subject_ + ": " + message.substr(0, message.find('\n'));
  }
}

/// Returns the offset after what it has reported.
uint32_t Judge::addStrayChange(Judgement& judgement, size_t area, uint32_t offset,
                               const Observation& seen) const {
  const program::RegionId regionId = areas_.all[area].region;
  const program::Region& region = program_.regions[regionId];
  if (isRespelledSign(program_, regionId, offset, seen.before[area][offset],
                      seen.after[area][offset])) {
    return offset + 1;
  }
  const std::string note = "`expect` does not list it, so it must not change";
  const std::optional<Field> field = fieldAt(program_, regionId, offset);
  if (field && offset < field->offset + field->size &&
      program_.items[field->item].children.empty() &&
      field->offset + field->size <= seen.after[area].size()) {
    const storage::ByteView before = seen.before[area].substr(field->offset, field->size);
    const storage::ByteView after = seen.after[area].substr(field->offset, field->size);
    const bool isPointer = program_.formats[field->format].category == storage::Category::Pointer;
    if (isPointer) return field->offset + field->size;
    // One value can have several spellings, which only the bytes tell apart.
    Value was = decode(program_, *field, before);
    Value is = decode(program_, *field, after);
    if (was == is) {
      was = formats::hex(before);
      is = formats::hex(after);
    }
    const std::string key =
        program_.items[field->item].name.empty()
            ? fmt::format("{}({}:{})", region.name, field->offset + 1, field->size)
            : field->key;
    judgement.differences.push_back({key, std::move(was), std::move(is), note});
    return field->offset + field->size;
  }
  judgement.differences.push_back(
      {fmt::format("{}({}:1)", region.name, offset + 1),
       formats::hex(seen.before[area].substr(offset, 1)),
       formats::hex(seen.after[area].substr(offset, 1)),
       offset < region.size ? note : "it lies past the end of the record"});
  return offset < region.size ? offset + 1 : seen.after[area].size();
}

void Judge::addStrayChanges(Judgement& judgement, Spans spans, const Observation& seen) const {
  const size_t limit = judgement.differences.size() + strayChangesShown;
  for (size_t area = 0; area < areas_.all.size(); ++area) {
    const storage::ByteView before = seen.before[area];
    const storage::ByteView after = seen.after[area];
    if (before == after) continue;
    const auto size = static_cast<uint32_t>(after.size());
    if (!areas_.all[area].isVisible) {
      spans[area].emplace_back(0, program_.regions[areas_.all[area].region].size);
    }
    spans[area].emplace_back(size, size);
    std::ranges::sort(spans[area]);
    uint32_t at = 0;
    for (const auto& [start, end] : spans[area]) {
      while (at < std::min(start, size) && judgement.differences.size() < limit) {
        at = before[at] == after[at] ? at + 1 : addStrayChange(judgement, area, at, seen);
      }
      at = std::max(at, end);
    }
  }
}

Judgement Judge::ofFields(const Trial& trial, const Observation& seen) const {
  Spans spans = scratch_;
  for (const std::string& key : trial.unset) {
    if (const std::optional<Field> field = keys_.find(key)) {
      allow(spans, field->region, field->offset, field->size);
    }
  }
  formats::Object expect;
  formats::Object answer;
  target::FieldKinds kinds;
  for (const auto& [key, value] : trial.expect) {
    if (key.starts_with('$')) continue;
    const std::optional<Field> field = keys_.find(key);
    const std::optional<uint32_t> area = field ? areas_.find(field->region) : std::nullopt;
    if (!field || !area || field->offset + field->size > seen.after[*area].size()) {
      return {"it expects " + key + ", which is nothing that the decision's caller can see"};
    }
    const storage::ByteView bytes = seen.after[*area].substr(field->offset, field->size);
    expect.emplace_back(key, value);
    answer.emplace_back(key,
                        bytesOf(value) ? formats::hex(bytes) : decode(program_, *field, bytes));
    const storage::Category category = program_.formats[field->format].category;
    const bool isNumber =
        category == storage::Category::Numeric || category == storage::Category::Float;
    kinds[key] = isNumber ? formats::FieldKind::Number : formats::FieldKind::Text;
    allow(spans, field->region, field->offset, field->size);
  }
  Judgement judgement{.differences = target::compare(expect, answer, kinds, normalisations_)};
  addStrayChanges(judgement, std::move(spans), seen);
  return judgement;
}

Judgement Judge::ofAnswer(const Trial& trial, const Observation& seen) const {
  if (!seen.hasAnswered()) return {whyNoAnswer(seen)};
  const auto effects = effectsOf(decision_, trial, seen);
  if (const auto* cause = std::get_if<std::string>(&effects)) return {*cause};
  const auto& answer = std::get<formats::Object>(effects);
  // Nobody sees a program's storage after an abend.
  const bool hasFields =
      seen.ending != Ending::Abended && formats::find(trial.expect, "$abend") == nullptr;
  Judgement judgement = hasFields ? ofFields(trial, seen) : Judgement();
  formats::Object expect;
  std::ranges::copy_if(trial.expect, std::back_inserter(expect), [&](const auto& member) {
    return member.first.starts_with('$') ||
           (!hasFields && formats::find(trial.expect, "$abend") != nullptr);
  });
  std::ranges::move(
      trial.knowsUnsetMembers
          ? target::compareStrictly(expect, answer, kinds_, trial.unset, normalisations_)
          : target::compare(expect, answer, kinds_, normalisations_),
      std::back_inserter(judgement.differences));
  return judgement;
}

Judgement Judge::ofRules(const Trial& trial, const Observation& seen) const {
  Judgement judgement = ofAnswer(trial, seen);
  if (judgement.holds()) return {firesDifference(trial, firedRules(decision_, seen.probes))};
  judgement.cause = "the plain build answered as expected, but not the one with probes" +
                    (judgement.cause.empty() ? "" : ": " + judgement.cause);
  return judgement;
}

}  // namespace cobeq::harness::gnucobol
