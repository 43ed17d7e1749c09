#include "reconcile/intake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::replay {
namespace {

struct Packed {
  Record record;
  std::string key;
  std::string values;
  bool isLate = false;
};

/// The same for every spelling of a key.
std::variant<formats::Value, Fault> keyValueOf(const Column& column, const formats::Value* value) {
  if (value == nullptr || *value == formats::Value())
    return plainFault(column.name, "this part of the key is empty");
  const std::string* text = spellingOf(*value);
  if (column.kind == formats::FieldKind::Text)
    return text != nullptr ? formats::text(std::string(trimTrailingSpaces(*text))) : *value;
  if (const auto amount = target::decimalOf(*value))
    return formats::Value{formats::Number{amount->trimmed().toString()}};
  return Fault{column.name, fmt::format("the key {} is not a number", target::excerptOf(*value)),
               "check the file's format and encoding"};
}

void packKey(const ReconcilePlan& plan, Packed& packed) {
  for (const size_t at : plan.keys) {
    const Column& column = plan.columns[at];
    auto value = keyValueOf(column, formats::find(packed.record.values, column.name));
    if (auto* fault = std::get_if<Fault>(&value)) {
      packed.record.fault = std::move(*fault);
      return;
    }
    pack(std::get<formats::Value>(value), packed.key);
  }
}

void packValues(const ReconcilePlan& plan, Side side, Packed& packed) {
  Record& record = packed.record;
  if (side == Side::Inputs) {
    pack({record.values}, packed.values);
    pack({record.others}, packed.values);
    return;
  }
  if (side == Side::Legacy && !record.others.empty()) {
    record.fault =
        plainFault(record.others.front().first, "none of the file's first records has this field",
                   "give each record all the fields, with null for no value");
  }
  // The values are mostly in the order of the columns.
  auto next = record.values.begin();
  for (const size_t at : std::span(plan.kept).subspan(plan.keys.size())) {
    const std::string& name = plan.columns[at].name;
    if (next == record.values.end() || next->first != name)
      next = std::ranges::find(record.values, name, &formats::Object::value_type::first);
    if (next == record.values.end()) {
      pack({}, packed.values);
    } else {
      pack((next++)->second, packed.values);
    }
  }
  for (const size_t at : plan.carried) {
    const formats::Value* value = formats::find(record.values, plan.columns[at].name);
    pack(value != nullptr ? *value : formats::Value(), packed.values);
  }
  if (plan.types) packed.values += record.bytes;
  const formats::Value* stamp = formats::find(record.values, plan.stampColumn);
  if (!plan.watermark || stamp == nullptr) return;
  const std::optional<bool> isLate = plan.watermark->isPassedBy(*stamp);
  packed.isLate = isLate.value_or(false);
  if (isLate) return;
  record.fault = {plan.stampColumn,
                  target::excerptOf(*stamp) + " cannot be compared with the watermark",
                  "write it from the year down, and without an offset from UTC"};
}

std::vector<RawRecord> batchOf(RecordReader& reader, size_t columns) {
  constexpr size_t valuesOfBatch = 100'000;
  std::vector<RawRecord> batch;
  while (batch.size() <= valuesOfBatch / (columns + 20)) {
    std::optional<RawRecord> raw = reader.next();
    if (!raw) break;
    batch.push_back(std::move(*raw));
  }
  return batch;
}

}  // namespace

uint64_t takeIn(RecordReader& reader, Side side, const Handling& handling,
                const ReconcilePlan& plan, Spill& spill, GroupTally& groups) {
  constexpr size_t chunkSize = 64;
  const size_t columns = plan.columns.size() + plan.inputColumns.size();
  uint64_t bad = 0;
  std::vector<Packed> all;
  for (auto batch = batchOf(reader, columns); !batch.empty(); batch = batchOf(reader, columns)) {
    all.resize(batch.size());
    parallelFor((all.size() + chunkSize - 1) / chunkSize, handling.threads,
                [&](size_t chunk, size_t) {
                  for (size_t at = chunk * chunkSize;
                       at < std::min(all.size(), (chunk + 1) * chunkSize); ++at) {
                    Packed& packed = all[at] = {reader.decode(std::move(batch[at]))};
                    if (!packed.record.fault) packKey(plan, packed);
                    if (!packed.record.fault) packValues(plan, side, packed);
                  }
                });
    for (const Packed& packed : all) {
      if (packed.record.fault) {
        groups.addBadRecord(reader, packed.record, *packed.record.fault);
        ++bad;
        continue;
      }
      spill.add({packed.key, packed.values, packed.record.number, side, packed.isLate});
    }
    handling.progress(fmt::format("read {} records of {}", all.back().record.number, reader.name));
  }
  return bad;
}

}  // namespace cobeq::replay
