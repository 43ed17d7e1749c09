#include "ports/file_ports.hpp"

#include <algorithm>
#include <set>

namespace cobeq::analysis {
namespace {

using namespace program;

/// So many instructions before a WRITE are searched for the MOVE that fills its record.
constexpr uint32_t fillDistance = 8;

struct FileUse {
  std::set<std::string> modes;
  std::set<std::string> modesElsewhere;
  std::vector<InstructionId> changes;
  std::vector<FileId> sortFiles;
  bool isUsed = false;
  bool isRead = false;
  bool isRewritten = false;
  bool advances = false;
};

bool isKeyed(const File& file) {
  return file.organization == Organization::Indexed || file.organization == Organization::Relative;
}

bool isPhrase(const Effect& effect, std::string_view phrase) {
  return effect.kind == EffectKind::Sort && effect.command == phrase;
}

void noteUse(const Program& program, InstructionId id, const Effect& effect, FileUse& use,
             FilePort& port) {
  const File& file = program.files[effect.file];
  if (effect.kind == EffectKind::Open) use.modes.insert(effect.command);
  if (isPhrase(effect, "USING")) use.modes.insert("INPUT");
  if (isPhrase(effect, "GIVING")) use.modes.insert("OUTPUT");
  if (effect.request && requestOf(program, effect.request).sortFile) {
    use.sortFiles.push_back(requestOf(program, effect.request).sortFile);
  }
  if (changesFile(effect)) use.changes.push_back(id);
  const bool reads = effect.kind == EffectKind::Read;
  use.isUsed = true;
  use.isRead = use.isRead || reads || effect.kind == EffectKind::Start;
  use.isRewritten =
      use.isRewritten || effect.kind == EffectKind::Rewrite || effect.kind == EffectKind::Delete;
  use.advances = use.advances || (effect.kind == EffectKind::Write && !effect.option.empty());
  const bool scans = isPhrase(effect, "USING") || (reads && !effect.option.empty());
  port.isScanned = port.isScanned || scans;
  port.isLookedUp = port.isLookedUp || effect.kind == EffectKind::Start ||
                    (isKeyed(file) && file.access != Access::Sequential && !scans &&
                     (reads || changesFile(effect)));
}

/// The program's own mode, if that allows what the paragraph does.
std::string startingMode(const FileUse& use) {
  const bool writes = !use.changes.empty();
  if (use.isRewritten || (use.isRead && writes)) return "I-O";
  for (const char* mode : {"INPUT", "OUTPUT", "EXTEND", "I-O"}) {
    const std::string_view name = mode;
    const bool allows = name == "I-O" || (name == "INPUT" ? !writes : !use.isRead);
    if (allows && use.modesElsewhere.contains(mode)) return mode;
  }
  return writes ? "OUTPUT" : "INPUT";
}

/// The record area, or each of its records if it is they that give the length.
std::vector<Area> areasOf(const Program& program, const File& file, const FileUse& use,
                          bool isReceived) {
  const Region& region = program.regions[file.region];
  const uint32_t longest = file.longest > 0 ? std::min(file.longest, region.size) : region.size;
  const Area whole{
      .range = {file.region, 0, longest},
      .isReceived = isReceived,
      .isSent = !use.changes.empty(),
      .isFileRecord = true,
      .keys = file.organization == Organization::Indexed ? file.keys : std::vector<PlaceId>()};
  std::vector<Area> areas{whole};
  for (const FileId sortFile : use.sortFiles) {
    areas.push_back(whole);
    areas.back().range.region = program.files[sortFile].region;
  }
  if (file.shortest == file.longest || file.recordLength) return areas;
  std::set<uint32_t> sizes{longest};
  for (const ItemId record : region.records) {
    const uint32_t size = program.items[record].size;
    if (size < file.shortest || size > longest || !sizes.insert(size).second) continue;
    areas.push_back(whole);
    areas.back().range.size = size;
    areas.back().item = record;
    areas.back().isOnlyItem = true;
  }
  return areas;
}

void examineKeys(const Program& program, const File& file, const FileUse& use, Shape& shape) {
  std::vector<PlaceId> keys;
  if (file.organization == Organization::Indexed) keys = file.keys;
  for (const Request& request : program.requests->all) {
    for (const SortKey& key : request.sortKeys) {
      const bool isSorted = std::ranges::any_of(use.sortFiles, [&](FileId sortFile) {
        return program.files[sortFile].region == program.places[key.place].region;
      });
      if (isSorted) keys.push_back(key.place);
    }
  }
  for (Layout& layout : shape.layouts) {
    for (Part& part : layout.parts) {
      part.isExamined = part.isExamined || std::ranges::any_of(keys, [&](PlaceId id) {
                          const Place& key = program.places[id];
                          return key.offset < part.field.offset + part.field.size &&
                                 part.field.offset < key.offset + key.size;
                        });
    }
  }
}

Shape recordShape(const Program& program, const File& file, const FileUse& use, bool isReceived,
                  Shaper& shaper) {
  Shape shape{.form = Form::Line};
  const std::vector<Area> areas = areasOf(program, file, use, isReceived);
  std::vector<Layout> layouts;
  for (const Area& area : areas) {
    std::vector<Layout> more = shaper.layoutsOf(area, shape);
    // The sort record says what a file holds whose own record is never looked at.
    const bool comesFirst =
        area.range.region != file.region && !use.isRead && !more.front().isPlain;
    layouts.insert(comesFirst ? layouts.begin() : layouts.end(), more.begin(), more.end());
  }
  const bool isLine = std::ranges::all_of(layouts, &Layout::isPlain);
  if (isLine || (use.advances && !isReceived)) {
    Layout line = shaper.lineOf(areas.front().range.size);
    if (isLine) line.parts = layouts.front().parts;
    line.parts.front().isExamined = std::ranges::any_of(
        layouts, [](const Layout& one) { return !one.parts.empty() && one.parts[0].isExamined; });
    layouts = {std::move(line)};
  }
  const auto isCovered = [&](const Layout& plain) {
    return plain.isPlain && std::ranges::any_of(layouts, [&](const Layout& other) {
             return !other.isPlain && other.blank.size() == plain.blank.size();
           });
  };
  for (const Layout& layout : layouts) {
    if (isCovered(layout) || shape.layouts.size() >= 2 * Cutter::mostCuts) continue;
    addLayout(program, shape, layout);
  }
  shape.keepsLength = file.shortest != file.longest && !use.advances &&
                      file.organization != Organization::LineSequential;
  examineKeys(program, file, use, shape);
  shaper.finish(shape, isReceived);
  return shape;
}

/// What the record was just filled from, and then the record itself.
std::vector<ItemId> sourcesOf(const Program& program, InstructionId write, const Place& record) {
  for (uint32_t back = 1; back <= std::min(fillDistance, write.index); ++back) {
    const Operation& operation = program.instructions[InstructionId(write.index - back)].operation;
    const auto* move = std::get_if<Move>(&operation);
    if (move == nullptr) break;
    const Expr& from = program.exprs[move->from];
    const bool fills = std::ranges::any_of(move->to, [&](PlaceId id) {
      const Place& to = program.places[id];
      return to.region == record.region && 2 * to.size >= record.size;
    });
    if (fills && from.kind == ExprKind::Read) return {program.places[from.place].item, record.item};
  }
  return {record.item};
}

std::vector<uint32_t> layoutsWritten(const Program& program, InstructionId write,
                                     const Shape& shape) {
  const auto& effect = std::get<Effect>(program.instructions[write].operation);
  const bool namesRecord = effect.kind == EffectKind::Write || effect.kind == EffectKind::Rewrite;
  std::vector<ItemId> sources;
  if (namesRecord && !effect.sends.empty() && program.exprs[effect.sends.front()].place) {
    sources = sourcesOf(program, write, program.places[program.exprs[effect.sends.front()].place]);
  }
  sources.emplace_back();
  std::vector<uint32_t> found;
  for (size_t source = 0; source < sources.size() && found.empty(); ++source) {
    for (uint32_t at = 0; at < shape.layouts.size(); ++at) {
      const auto isOfSource = [&](const Part& part) {
        return isWithin(program, part.field.item, sources[source]);
      };
      if (!sources[source] || std::ranges::any_of(shape.layouts[at].parts, isOfSource)) {
        found.push_back(at);
      }
    }
  }
  return found;
}

}  // namespace

bool changesFile(const Effect& effect) {
  return effect.kind == EffectKind::Write || effect.kind == EffectKind::Rewrite ||
         effect.kind == EffectKind::Delete || isPhrase(effect, "GIVING");
}

void addFilePorts(const Decision& decision, const Store<InstructionId, bool>& reached,
                  Shaper& shaper, Ports& ports) {
  const Program& program = *decision.program;
  Store<FileId, FileUse> uses(program.files.size());
  for (const InstructionId id : program.instructions.ids()) {
    const auto* effect = effectAt(program, id);
    if (effect == nullptr || !effect->file) continue;
    if (reached[id]) {
      noteUse(program, id, *effect, uses[effect->file], ports.files[effect->file]);
    } else if (effect->kind == EffectKind::Open) {
      uses[effect->file].modesElsewhere.insert(effect->command);
    }
  }
  for (const FileId id : program.files.ids()) {
    const File& file = program.files[id];
    FileUse& use = uses[id];
    FilePort& port = ports.files[id];
    if (!use.isUsed || !file.region || file.organization == Organization::Sort) continue;
    if (decision.first && use.modes.empty() && file.unit == UnitId(0)) {
      port.openMode = startingMode(use);
      use.modes.insert(port.openMode);
    }
    port.isUpdated = use.modes.contains("I-O") || use.modes.contains("EXTEND");
    const bool isReceived = port.isUpdated || use.modes.contains("INPUT");
    if (!isReceived && use.changes.empty()) continue;
    const ShapeId shape = ports.shapes.add(recordShape(program, file, use, isReceived, shaper));
    if (isReceived) port.input = shape;
    if (!use.changes.empty()) port.output = shape;
    for (const InstructionId change : use.changes) {
      const RequestId request = std::get<Effect>(program.instructions[change].operation).request;
      if (!request) continue;
      ports.wiring[request].recordLayouts = layoutsWritten(program, change, ports.shapes[shape]);
    }
  }
}

}  // namespace cobeq::analysis
