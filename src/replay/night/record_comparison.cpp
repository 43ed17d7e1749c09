#include "night/record_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/target/leeway.hpp"
#include "night/file_sets.hpp"
#include "reconcile/spill.hpp"

namespace cobeq::replay {
namespace {

using formats::Object;
using formats::Value;
using storage::ByteView;

/// The record of a file is at most so long, so a stretch of this size takes in all the rest.
constexpr uint32_t restOfRecord = 1U << 30;

ByteView cutFrom(ByteView bytes, uint32_t offset, uint32_t size) {
  return bytes.substr(std::min<size_t>(offset, bytes.size()), size);
}

bool agreeIn(const NightRecord& expected, const NightRecord& actual, uint32_t offset,
             uint32_t size) {
  const ByteView wanted = cutFrom(expected.bytes, offset, size);
  const ByteView got = cutFrom(actual.bytes, offset, size);
  if (wanted == got) return true;
  if (expected.unset.empty() || wanted.size() != got.size()) return false;
  for (size_t at = 0; at < wanted.size(); ++at) {
    if (wanted[at] != got[at] && expected.unset[offset + at] == 0) return false;
  }
  return true;
}

Value startOf(const NightRecord& record) {
  return formats::text(std::string(record.start != '\0' ? 1 : 0, record.start));
}

}  // namespace

RecordComparison::RecordComparison(const analysis::Decision& decision, const batch::JobFile* file,
                                   const target::FieldKinds& kinds,
                                   target::Normalisations normalisations)
    : decision_(decision),
      file_(file),
      kinds_(kinds),
      normalisations_(normalisations),
      codePage_(file != nullptr ? decision.program->dialect().codePage
                                : storage::gnuCobolDialect().codePage) {
  unordered_ = target::leewayFor(normalisations, formats::NormalisationKind::Unordered,
                                 file != nullptr ? file->key : "$display");
  if (file == nullptr) return;
  const program::File& described = decision.program->files[file->id];
  isKeyed_ = isKeyed(described);
  if (described.organization == program::Organization::Indexed && !described.keys.empty())
    key_ = &decision.program->places[described.keys.front()];
  shape_ = batch::shapeOf(decision, file->id);
  for (size_t at = 0; shape_ != nullptr && at < shape_->layouts.size(); ++at)
    layouts_.push_back(stretchesIn(shape_->layouts[at]));
}

RecordComparison::Stretches RecordComparison::stretchesIn(const analysis::Layout& layout) const {
  Stretches all;
  if (layout.isPlain) return all;
  uint32_t end = 0;
  const auto addGap = [&](uint32_t size) {
    all.push_back(
        {end, size, nullptr,
         fmt::format("FILLER({}:{})", end + 1, size == restOfRecord ? "" : std::to_string(size))});
  };
  for (const analysis::Part& part : layout.parts) {
    const analysis::Field& field = part.field;
    if (field.offset > end) addGap(field.offset - end);
    all.push_back({field.offset, field.size, &part, field.key,
                   target::isMasked(normalisations_, file_->key + "." + field.key)});
    end = field.offset + field.size;
  }
  addGap(restOfRecord);
  return all;
}

const RecordComparison::Stretches& RecordComparison::stretchesOf(const NightRecord& record) const {
  static const Stretches none;
  if (layouts_.empty()) return none;
  if (record.layout || layouts_.size() == 1) return layouts_.at(record.layout.value_or(0));
  std::span<const uint32_t> candidates;
  if (record.writer) candidates = decision_.ports->wiring[record.writer].recordLayouts;
  const analysis::Layout& layout =
      analysis::layoutOf(decision_, *shape_, candidates, record.bytes, bufferOf(record).isSet);
  return layouts_[&layout - shape_->layouts.data()];
}

void RecordComparison::pad(NightRecord& record) const {
  if (shape_ == nullptr || shape_->keepsLength) return;
  const size_t size = decision_.program->files[file_->id].longest;
  if (record.bytes.size() >= size) return;
  record.bytes.resize(size, static_cast<char>(codePage_.of(' ')));
  if (!record.unset.empty()) record.unset.resize(size);
}

bool RecordComparison::agree(const NightRecord& expected, const NightRecord& actual) const {
  if (expected.start != actual.start) return false;
  if (agreeIn(expected, actual, 0, restOfRecord)) return true;
  if (expected.bytes.size() != actual.bytes.size()) return false;
  const Stretches& stretches = stretchesOf(expected);
  return !stretches.empty() && std::ranges::all_of(stretches, [&](const Stretch& one) {
    return one.isMasked || agreeIn(expected, actual, one.offset, one.size);
  });
}

Value RecordComparison::textOf(ByteView bytes) const {
  const std::string text = codePage_.decode(bytes);
  const bool trims = shape_ != nullptr && !shape_->keepsLength;
  return formats::text(trims ? std::string(trimTrailingSpaces(text)) : text);
}

Value RecordComparison::valueIn(const Stretch& stretch, ByteView bytes) const {
  const ByteView own = cutFrom(bytes, stretch.offset, stretch.size);
  return stretch.part != nullptr && own.size() == stretch.size
             ? analysis::decode(*decision_.program, stretch.part->field, own)
             : formats::hex(own);
}

Object RecordComparison::answerWith(Value record) const {
  Value list{formats::List{std::move(record)}};
  return file_ != nullptr ? Object{{"$written", {Object{{file_->key, std::move(list)}}}}}
                          : Object{{"$display", std::move(list)}};
}

std::string RecordComparison::pathOf(uint64_t number) const {
  return fmt::format("{}[{}]", file_ != nullptr ? "$written." + file_->key : "$display",
                     number - 1);
}

std::vector<formats::Difference> RecordComparison::differences(const NightRecord& expected,
                                                               const NightRecord& actual,
                                                               uint64_t number) const {
  storage::Bytes bytes = expected.bytes;
  for (size_t at = 0; at < std::min(expected.unset.size(), actual.bytes.size()); ++at) {
    if (expected.unset[at] != 0) bytes[at] = actual.bytes[at];
  }
  const Stretches& stretches = stretchesOf(expected);
  Object wanted;
  Object got;
  for (const Stretch& one : stretches) {
    if (one.isMasked || agreeIn(expected, actual, one.offset, one.size)) continue;
    wanted.emplace_back(one.key, valueIn(one, bytes));
    got.emplace_back(one.key, valueIn(one, actual.bytes));
  }
  std::vector<formats::Difference> all =
      target::compare(answerWith(stretches.empty() ? textOf(bytes) : Value{std::move(wanted)}),
                      answerWith(stretches.empty() ? textOf(actual.bytes) : Value{std::move(got)}),
                      kinds_, normalisations_);
  const std::string path = pathOf(number);
  for (formats::Difference& one : all) one.key.replace(0, one.key.find(']') + 1, path);
  if (file_ != nullptr && bytes.size() != actual.bytes.size()) {
    all.push_back(
        {path + ".$length", formats::number(bytes.size()), formats::number(actual.bytes.size())});
  }
  if (expected.start != actual.start)
    all.push_back({path + ".$starts", startOf(expected), startOf(actual)});
  return all;
}

Value RecordComparison::valueOf(const NightRecord& record, const NightRecord& like) const {
  const Stretches& stretches = stretchesOf(like);
  if (stretches.empty()) return textOf(record.bytes);
  Object fields;
  for (const Stretch& one : stretches) {
    const bool isSet =
        cutFrom(record.unset, one.offset, one.size).find_first_not_of('\0') == ByteView::npos;
    if (one.part != nullptr && !one.part->isFiller && isSet && one.offset < record.bytes.size())
      fields.emplace_back(one.key, valueIn(one, record.bytes));
  }
  return {std::move(fields)};
}

Object RecordComparison::identityOf(const NightRecord& record) const {
  if (isKeyed_ && key_ == nullptr) return {{"$key", formats::number(record.number)}};
  Object fields;
  for (const Stretch& one : stretchesOf(record)) {
    const bool isOfKey = key_ != nullptr ? one.offset < key_->offset + key_->size &&
                                               key_->offset < one.offset + one.size
                                         : fields.empty();
    if (isOfKey && one.part != nullptr && !one.part->isFiller)
      fields.emplace_back(one.key, valueIn(one, record.bytes));
  }
  return fields;
}

std::string RecordComparison::ruleOf(const NightRecord& record) const {
  if (!record.writer) return {};
  const program::Program& program = *decision_.program;
  const program::StatementId statement =
      program.instructions[requestOf(program, record.writer).at].statement;
  const program::ArmId arm = statement ? program.statements[statement].arm : program::ArmId();
  const analysis::RuleId rule = arm ? decision_.ruleOfArm[arm] : analysis::RuleId();
  return rule ? decision_.rules[rule].id : "";
}

std::string RecordComparison::keyOf(const NightRecord& record) const {
  if (key_ != nullptr) return std::string(cutFrom(record.bytes, key_->offset, key_->size));
  if (isKeyed_) return std::to_string(record.number);
  const Stretches& stretches = stretchesOf(record);
  if (stretches.empty()) return std::string(trimTrailingSpaces(codePage_.decode(record.bytes)));
  std::string key;
  for (const Stretch& one : stretches) {
    if (std::ranges::count(unordered_->key, one.key) > 0) pack(valueIn(one, record.bytes), key);
  }
  return key;
}

}  // namespace cobeq::replay
