#include "interface/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"
#include "interface/views.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// An elementary item in one row of its tables, or a table that is taken whole.
struct Leaf {
  ItemId item;
  std::vector<uint32_t> rows;
  Span span;
  bool isWholeTable = false;
};

/// A region's items, laid over the bytes that are being keyed.
struct Window {
  RegionId region;
  int64_t start = 0;  ///< Where the region's first byte falls.
  Span clip;
};

using LeafVisitor = std::function<void(const Leaf&)>;

/// `GROUP(2)(5:3)`, through the nearest item around the bytes that may be modified so.
std::string partReference(const Program& program, const Leaf& leaf, uint32_t offset,
                          uint32_t size) {
  ItemId id = leaf.isWholeTable ? program.items[leaf.item].parent : leaf.item;
  const auto canBeCut = [&](const Item& item) {
    const storage::Format& format = program.formats[item.format];
    return !item.name.empty() &&
           (!item.children.empty() || format.usage == storage::Usage::Display);
  };
  while (id && !canBeCut(program.items[id])) id = program.items[id].parent;
  if (!id) {
    const Item& item = program.items[leaf.item];
    std::string name = item.name.empty() ? program.regions[item.region].name : item.name;
    if (item.name.empty() && !item.conditionNames.empty()) name = item.conditionNames.front().name;
    return fmt::format("{}({}:{})", name.empty() ? "FILLER" : name, offset + 1, size);
  }
  std::vector<uint32_t> rows = leaf.rows;
  rows.resize(tablesOf(program, id).size());
  return fmt::format("{}({}:{})", referenceText(program, id, rows),
                     offset - offsetOf(program, id, rows) + 1, size);
}

class Keying {
 public:
  Keying(Footprints& footprints, const Usage& usage, const LayoutRequest& request,
         Diagnostics& warnings)
      : footprints_(footprints),
        program_(footprints.program()),
        sets_(footprints.sets()),
        usage_(usage),
        request_(request),
        warnings_(warnings),
        views_(program_, usage, request.preferred),
        isVisible_(program_.regions.size()),
        open_(sets_.unite(request.inputs, request.outputs)) {
    for (const RegionId region : request.regions) isVisible_[region] = true;
  }

  std::vector<LaidField> run() {
    inEachRegion([this](const Leaf& leaf) { takeNamed(leaf); });
    inEachRegion([this](const Leaf& leaf) {
      if (program_.items[leaf.item].name.empty()) takeThroughOtherRecords(leaf);
    });
    for (const bool named : {true, false}) {
      inEachRegion([&](const Leaf& leaf) {
        if (program_.items[leaf.item].name.empty() != named) takeParts(leaf);
      });
    }
    std::ranges::sort(fields_, {}, [](const LaidField& laid) {
      return std::pair(laid.field.region, laid.field.offset);
    });
    makeReferencesDiffer();
    return std::move(fields_);
  }

 private:
  void inEachRegion(const LeafVisitor& visit) {
    for (const RegionId region : request_.regions) {
      region_ = region;
      const Span span = footprints_.spanOf(region);
      forEachLeaf({region, static_cast<int64_t>(span.from), span}, visit);
    }
  }

  /// Only those that hold a byte which has no key yet.
  void forEachLeaf(const Window& window, const LeafVisitor& visit) {
    if (!sets_.meets(open_, window.clip)) return;
    std::vector<uint32_t> rows;
    for (const ItemId record : views_.recordsOf(window.region)) walk(record, window, rows, visit);
  }

  static Span clipped(const Window& window, int64_t from, uint64_t size) {
    const auto clip = [&](int64_t at) {
      return std::clamp<uint64_t>(std::max<int64_t>(at, 0), window.clip.from, window.clip.to);
    };
    return {clip(from), clip(from + static_cast<int64_t>(size))};
  }

  void walk(ItemId id, const Window& window, std::vector<uint32_t>& rows,
            const LeafVisitor& visit) {
    const Item& item = program_.items[id];
    const int64_t from = window.start + item.offset;
    const Span span = clipped(window, from, item.extent());
    if (!sets_.meets(open_, span)) return;
    if (!item.occurs) return walkRow(id, window, rows, visit);

    std::vector<uint32_t> touched;
    for (Span rest = span; touched.size() <= limits::keysOfTable &&
                           (rest.from = sets_.next(open_, rest)) < rest.to;) {
      touched.push_back((static_cast<int64_t>(rest.from) - from) / item.size);
      rest.from = from + int64_t{item.size} * (touched.back() + 1);
    }
    const auto inRow = [&](uint32_t row, const LeafVisitor& visitor) {
      rows.push_back(row + 1);
      walkRow(id, {window.region, window.start + int64_t{item.size} * row, window.clip}, rows,
              visitor);
      rows.pop_back();
    };
    size_t keys = 0;
    inRow(touched.front(), [&](const Leaf&) { keys += touched.size(); });
    if (views_.isOpaque(id) || keys > limits::keysOfTable || touched.size() > limits::keysOfTable) {
      if (span.size() == item.extent()) visit({id, rows, span, true});
      return;
    }
    for (const uint32_t row : touched) inRow(row, visit);
  }

  void walkRow(ItemId id, const Window& window, std::vector<uint32_t>& rows,
               const LeafVisitor& visit) {
    const Item& item = program_.items[id];
    for (const ItemId child : views_.childrenOf(id)) walk(child, window, rows, visit);
    const Span span = clipped(window, window.start + item.offset, item.size);
    if (item.children.empty() && item.unmodelled.empty() && span.size() == item.size) {
      visit({id, rows, span});
    }
  }

  ByteRange rangeOf(Span span) const {
    return {region_, static_cast<uint32_t>(span.from - footprints_.spanOf(region_).from),
            static_cast<uint32_t>(span.size())};
  }

  void close(Span span) {
    taken_ = sets_.with(taken_, span);
    open_ = sets_.subtract(open_, sets_.of(span));
  }

  void add(const Leaf& leaf, Span span, bool isInput, bool isOutput, ItemId buffer = {}) {
    close(span);
    const Item& item = program_.items[leaf.item];
    const ByteRange range = rangeOf(span);
    const bool isWhole = span == leaf.span && !leaf.isWholeTable;
    fields_.push_back({{.reference = isWhole && !item.name.empty()
                                         ? referenceText(program_, leaf.item, leaf.rows)
                                         : partReference(program_, leaf, range.offset, range.size),
                        .item = leaf.item,
                        .region = region_,
                        .offset = range.offset,
                        .size = range.size,
                        .format = isWhole ? item.format : FormatId(),
                        .rows = leaf.rows,
                        .buffer = buffer},
                       isInput,
                       isOutput});
    if (isOutput) keyedOutputs_ = sets_.with(keyedOutputs_, span);
  }

  bool isPointer(const Leaf& leaf) const {
    return program_.formats[program_.items[leaf.item].format].category ==
           storage::Category::Pointer;
  }

  void takeWhole(const Leaf& leaf, ItemId buffer = {}) {
    if (leaf.isWholeTable || sets_.meets(taken_, leaf.span)) return;
    const bool isInput = sets_.meets(request_.inputs, leaf.span);
    if (!isPointer(leaf)) {
      return add(leaf, leaf.span, isInput, sets_.meets(request_.outputs, leaf.span), buffer);
    }
    close(leaf.span);
    if (isInput && usage_.isNamed(leaf.item)) {
      warn(leaf.item, "is a pointer, which no fixture can give, so it starts as NULL",
           "test the paragraphs that use what it points to, with --paragraph");
    }
  }

  void takeNamed(const Leaf& leaf) {
    if (program_.items[leaf.item].name.empty() || sets_.meets(taken_, leaf.span)) return;
    takeThroughOtherRecords(leaf);
    takeWhole(leaf);
  }

  /// FILLER between items, as against FILLER that is all there is to a buffer.
  bool isGap(const Leaf& leaf) const {
    return program_.items[leaf.item].name.empty() && !leaf.isWholeTable &&
           leaf.span != footprints_.spanOf(region_);
  }

  /// How many items the decision names in the window, if that makes it a better view of `host`.
  size_t meritOf(const Window& window, const Leaf& host, bool isOnlyWritten) {
    const bool isFiller = isGap(host);
    size_t used = 0;
    bool hasBinary = false;
    forEachLeaf(window, [&](const Leaf& leaf) {
      const Item& item = program_.items[leaf.item];
      if (leaf.isWholeTable || item.name.empty() || !usage_.isNamed(leaf.item)) return;
      if (!isFiller && leaf.span == host.span) return;
      ++used;
      hasBinary = hasBinary || program_.formats[item.format].usage != storage::Usage::Display;
    });
    // Text that is only put together elsewhere, such as a message, is best read as text.
    return hasBinary || (!isOnlyWritten && (isFiller || views_.isOpaque(host.item))) ? used : 0;
  }

  /// Keys a buffer, or FILLER, by the record that it is copied to or passed as.
  void takeThroughOtherRecords(const Leaf& host) {
    const Item& item = program_.items[host.item];
    const bool isText = program_.formats[item.format].category == storage::Category::Alphanumeric;
    if (!host.rows.empty() || !isText) return;
    if (std::ranges::count(request_.preferred, host.item) > 0) return;
    std::vector<std::pair<size_t, Window>> windows;
    for (const Link links : {Link::Shared | Link::CopiedTo, Link::CopiedFrom}) {
      const Set wanted = links == Link::CopiedFrom ? request_.outputs : open_;
      if (!sets_.meets(wanted, host.span)) continue;
      for (const Image& image : usage_.imagesOf(rangeOf(host.span), links)) {
        if (isVisible_[image.range.region] || image.isOneRow) continue;
        // The names in our own programs mean nothing to users.
        if (program_.units[program_.regions[image.range.region].unit].isBuiltIn) continue;
        const Span clip = footprints_.spanOf({region_, image.origin, image.range.size});
        const Window window{image.range.region,
                            static_cast<int64_t>(clip.from) - image.range.offset, clip};
        const size_t merit = meritOf(window, host, links == Link::CopiedFrom);
        if (merit > 0) windows.emplace_back(merit, window);
      }
    }
    std::ranges::stable_sort(windows, std::greater<>(), &std::pair<size_t, Window>::first);
    for (const auto& [merit, window] : windows) {
      forEachLeaf(window, [&](const Leaf& leaf) {
        const bool isWorthAKey = !isGap(host) || usage_.isNamed(leaf.item);
        if (isWorthAKey && !program_.items[leaf.item].name.empty()) takeWhole(leaf, host.item);
      });
    }
  }

  /// What no whole item is left for: FILLER, and what a shorter view leaves of an item.
  void takeParts(const Leaf& leaf) {
    const bool isNamed = !isGap(leaf);
    if (isPointer(leaf)) return;
    for (const Span span : sets_.runs(open_, leaf.span)) {
      const ByteRange range = rangeOf(span);
      const bool isTable = leaf.isWholeTable && !views_.isOpaque(leaf.item);
      const bool isInput = sets_.meets(request_.inputs, span) &&
                           (isTable || usage_.isExamined(range, keyedOutputs_));
      const bool isOutput =
          sets_.meets(request_.outputs, span) && (isNamed || usage_.isFilled(range));
      if (!isInput && !isOutput) continue;
      if (isTable && !sets_.meets(taken_, leaf.span)) {
        add(leaf, leaf.span, sets_.meets(request_.inputs, leaf.span),
            sets_.meets(request_.outputs, leaf.span));
        return warn(leaf.item,
                    fmt::format("would have more than {} keys, so its bytes are the one key {}",
                                limits::keysOfTable, fields_.back().field.reference),
                    "make a decision of the paragraph that handles one row, with --paragraph");
      }
      add(leaf, span, isInput, isOutput);
    }
  }

  void warn(ItemId id, const std::string& what, const std::string& advice) {
    if (!warned_.insert(id.index).second) return;
    warnings_.push_back(program_.sources->warning(
        program_.items[id].location, referenceText(program_, id) + " " + what, advice));
  }

  /// Two buffers can be read through one record, and items that are never named can share a name.
  void makeReferencesDiffer() {
    std::unordered_set<std::string> seen;
    for (const bool borrowed : {false, true}) {
      for (LaidField& laid : fields_) {
        Field& field = laid.field;
        if (static_cast<bool>(field.buffer) != borrowed || seen.insert(field.reference).second) {
          continue;
        }
        const std::string& record = program_.regions[field.region].name;
        if (borrowed) {
          field.reference.insert(std::min(field.reference.find('('), field.reference.size()),
                                 " OF " + record);
        }
        for (int copy = 1; !seen.insert(field.reference).second; ++copy) {
          field.reference =
              fmt::format("{}{}({}:{})", record.empty() ? "FILLER" : record,
                          copy > 1 ? fmt::format("-{}", copy) : "", field.offset + 1, field.size);
        }
      }
    }
  }

  Footprints& footprints_;
  const Program& program_;
  BitSets& sets_;
  const Usage& usage_;
  const LayoutRequest& request_;
  Diagnostics& warnings_;
  Views views_;
  Store<RegionId, bool> isVisible_;
  RegionId region_;  ///< The one that is being keyed.
  Set open_;         ///< Read or written, and without a key so far.
  Set taken_ = 0;
  Set keyedOutputs_ = 0;
  std::unordered_set<uint32_t> warned_;
  std::vector<LaidField> fields_;
};

}  // namespace

uint32_t offsetOf(const Program& program, ItemId item, const std::vector<uint32_t>& rows) {
  uint32_t offset = program.items[item].offset;
  const std::vector<ItemId> tables = tablesOf(program, item);
  for (size_t at = 0; at < std::min(rows.size(), tables.size()); ++at) {
    offset += (rows[at] - 1) * program.items[tables[at]].size;
  }
  return offset;
}

std::vector<LaidField> layOut(Footprints& footprints, const Usage& usage,
                              const LayoutRequest& request, Diagnostics& warnings) {
  return Keying(footprints, usage, request, warnings).run();
}

}  // namespace cobeq::analysis
