// Which content each address holds.
#include "domain/memory.hpp"

#include <algorithm>

namespace cobeq::prove {

Pieces partOf(const Pieces& pieces, uint32_t offset, uint32_t size) {
  Pieces part;
  uint32_t at = 0;
  for (const Piece& piece : pieces) {
    const uint32_t begin = std::max(at, offset);
    const uint32_t end = std::min(at + piece.size, offset + size);
    if (begin < end) part.push_back({piece.content, piece.offset + begin - at, end - begin});
    at += piece.size;
  }
  return part;
}

uint32_t sizeOf(const Pieces& pieces) {
  uint32_t size = 0;
  for (const Piece& piece : pieces) size += piece.size;
  return size;
}

Memory::Memory(const program::Program& program, const Layout& layout, Nodes& nodes, Facts& facts,
               Budget& budget)
    : program_(program),
      layout_(layout),

      nodes_(nodes),
      facts_(facts),
      budget_(budget),
      trees_(layout.size, budget) {
  sources_.add({});
  for (const program::RegionId id : program.regions.ids())
    putValues(constants_, id, Start::Constant, Start::Constant);
}

Memory::Memory(const Memory& base, Nodes& nodes, Facts& facts, Budget& budget)
    : program_(base.program_),
      layout_(base.layout_),
      nodes_(nodes),
      facts_(facts),
      budget_(budget),
      trees_(base.trees_, budget),
      constants_(base.constants_),
      contents_(&base.contents_),
      sources_(&base.sources_),
      composites_(&base.composites_),
      seen_(&base.seen_) {}

ContentId Memory::add(Content content) {
  budget_.spend(8);
  return ContentId(contents_.add(std::move(content)));
}

uint32_t Memory::sourceOf(ContentId content, uint32_t shift) {
  return sources_.add({content, shift});
}

void Memory::putValues(Tree& memory, program::RegionId region, Start first, Start last) {
  const Home& home = layout_.homes[region];
  if (home.values.empty()) return;
  const uint32_t source =
      sourceOf(add(Literal{program_.regions[region].initial}), -home.extent.begin);
  for (const ValueRun& run : home.values) {
    if (run.start < first || run.start > last) continue;
    memory = trees_.assign(memory, run.extent.begin, run.extent.end, source);
  }
}

Tree Memory::initial(bool isFirstCall) {
  Tree memory = unknown();
  for (const program::RegionId id : program_.regions.ids()) {
    putValues(memory, id, Start::Fresh, isFirstCall ? Start::Followed : Start::Fresh);
  }
  return memory;
}

Tree Memory::unknown() { return {havoc().source}; }

void Memory::restore(Tree& memory, program::RegionId region) {
  forget(memory, layout_.homes[region].extent);
  putValues(memory, region, Start::Fresh, Start::Unknown);
}

void Memory::forget(Tree& memory, Extent extent) { apply(memory, havoc(), extent); }

void Memory::write(Tree& memory, uint32_t address, const Pieces& pieces) {
  for (const Piece& piece : pieces) {
    memory = trees_.assign(memory, address, address + piece.size,
                           sourceOf(piece.content, piece.offset - address));
    address += piece.size;
  }
}

Pieces Memory::read(Tree memory, uint32_t address, uint32_t size) {
  Pieces pieces;
  const auto append = [&](uint32_t begin, uint32_t end, uint32_t number) {
    budget_.spend(2);
    const Source& source = sources_[number];
    const Piece piece{source.content, begin + source.shift, end - begin};
    if (!pieces.empty() && pieces.back().content == piece.content &&
        pieces.back().offset + pieces.back().size == piece.offset) {
      pieces.back().size += piece.size;
    } else {
      pieces.push_back(piece);
    }
  };
  trees_.visit(constants_, address, address + size,
               [&](uint32_t begin, uint32_t end, uint32_t number) {
                 if (number != 0) return append(begin, end, number);
                 trees_.visit(memory, begin, end, append);
               });
  return pieces;
}

void Memory::copy(Tree& memory, Tree from, Extent extent) {
  trees_.visit(from, extent.begin, extent.end, [&](uint32_t begin, uint32_t end, uint32_t source) {
    memory = trees_.assign(memory, begin, end, source);
  });
}

Tree Memory::merge(NodeId selector, Snapshot a, Snapshot b) {
  if (a.memory == b.memory) return a.memory;
  const uint32_t source = sourceOf(add(Merged{selector, a, b}), 0);
  return trees_.combine(a.memory, b.memory, [source](uint32_t, uint32_t) { return source; });
}

Piece Memory::literal(storage::ByteView bytes, uint32_t size) {
  return bytes.empty() ? unknownBytes(size) : Piece{add(Literal{bytes}), 0, size};
}

Piece Memory::unknownBytes(uint32_t size) { return {add(Unknown{}), 0, size}; }

Piece Memory::unknownText(uint32_t size) { return {add(Unknown{true}), 0, size}; }

Piece Memory::derived(std::vector<int64_t> key, uint32_t size) {
  key.insert(key.begin(), {-2, size});
  ContentId& content = composites_[key];
  if (!content) content = add(Unknown{});
  return {content, 0, size};
}

NodeId Memory::derivedNumber(std::vector<int64_t> key, const ValueSet& values) {
  NodeId& node = seen_[{derived(std::move(key), 0).content.index}];
  if (!node) node = nodes_.unknown(values);
  return node;
}

Piece Memory::number(View view, uint32_t size, NodeId units, NodeId valid, bool mayBeMinusZero) {
  return {add(Stored{view, size, units, valid, mayBeMinusZero}), 0, size};
}

Piece Memory::row(Tree memory, int64_t address, uint32_t size,
                  const std::vector<Dimension>& dimensions) {
  std::vector<int64_t> key{-1, memory.code, address};
  for (const Dimension& it : dimensions) {
    key.insert(key.end(), {it.index.index, it.low, it.high, it.stride, it.mayLeave ? 1 : 0});
  }
  ContentId& content = composites_[key];
  if (!content) content = add(Row{memory, address, dimensions});
  return {content, 0, size};
}

bool Memory::areStoredDigits(const Pieces& pieces) const {
  return std::ranges::all_of(pieces, [&](const Piece& piece) {
    const auto* stored = std::get_if<Stored>(&contents_[piece.content.index]);
    return stored != nullptr && stored->view.isPlain() && nodes_[stored->valid].values.is(1);
  });
}

Memory::Havoc Memory::havoc() {
  const ContentId content = add(Unknown{});
  return {content, sourceOf(content, 0)};
}

void Memory::apply(Tree& memory, Havoc havoc, Extent extent) {
  memory = trees_.assign(memory, extent.begin, extent.end, havoc.source);
}

std::vector<Extent> Memory::changes(Tree before, Tree after, Havoc havoc) {
  std::vector<Extent> extents;
  trees_.differences(before, after, [&](uint32_t begin, uint32_t end, uint32_t source) {
    if (source == havoc.source) return;
    if (extents.empty() || extents.back().end != begin) extents.push_back({begin, begin});
    extents.back().end = end;
  });
  return extents;
}

}  // namespace cobeq::prove
