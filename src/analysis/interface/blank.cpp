#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "interface/inference.hpp"
#include "interface/views.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// `INITIALIZE ... WITH FILLER` of all the rows of the item that starts at `offset`.
void initialize(const Program& program, ItemId id, uint32_t offset, storage::Bytes& bytes) {
  const Item& item = program.items[id];
  if (offset + item.extent() > bytes.size() || item.extent() == 0) return;
  if (item.children.empty() && item.unmodelled.empty()) {
    const storage::Bytes value =
        storage::initializedBytes(program.formats[item.format], program.dialect());
    value.copy(&bytes[offset], item.size);
  }
  for (const ItemId child : item.children) {
    if (program.items[child].redefines) continue;
    initialize(program, child, offset + (program.items[child].offset - item.offset), bytes);
  }
  for (uint64_t row = item.size; row < item.extent(); row += item.size) {
    std::copy_n(&bytes[offset], item.size, &bytes[offset + row]);
  }
}

void initialize(const Program& program, const Field& field, RegionImage& image) {
  initializeField(program, field, image.bytes);
  std::fill_n(image.isSet.begin() + field.offset, field.size, true);
}

}  // namespace

void initializeField(const Program& program, const Field& field, storage::Bytes& bytes) {
  const storage::Bytes value =
      storage::initializedBytes(program.formats[field.format], program.dialect());
  value.copy(&bytes[field.offset], field.size);
  if (field.item && program.items[field.item].occurs &&
      field.size == program.items[field.item].extent()) {
    initialize(program, field.item, field.offset, bytes);
  }
}

std::vector<RegionImage> blankOf(const Decision& decision) {
  const Program& program = *decision.program;
  const Interface& interface = decision.interface;
  std::vector<RegionImage> images;
  Store<RegionId, size_t> positions(program.regions.size());
  for (const RegionId id : interface.visible) {
    const Region& region = program.regions[id];
    positions[id] = images.size();
    RegionImage& image = images.emplace_back(RegionImage{id, region.initial, region.isSet});
    if (region.section != Section::Linkage) continue;
    image.bytes.assign(region.size, static_cast<char>(program.dialect().codePage.of(' ')));
    image.isSet.assign(region.size, true);
    if (!region.records.empty()) initialize(program, region.records.front(), 0, image.bytes);
  }
  for (const Field& field : interface.inputs) {
    initialize(program, field, images[positions[field.region]]);
  }
  for (const Field& field : interface.outputs) {
    // A whole program's own records start at their VALUE.
    const Region& region = program.regions[field.region];
    if (!decision.first && !isShared(region)) continue;
    if (field.buffer || region.section != Section::Linkage) {
      initialize(program, field, images[positions[field.region]]);
    }
  }
  return images;
}

}  // namespace cobeq::analysis
