#include "interface/inference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/front/source/sources.hpp"
#include "flow/data_flow.hpp"
#include "interface/callers.hpp"
#include "interface/corrections.hpp"
#include "interface/views.hpp"
#include "missing.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

std::vector<ByteRange> scratchOf(Footprints& footprints, const Interface& interface, Set written) {
  BitSets& sets = footprints.sets();
  Set visible = 0;
  for (const RegionId region : interface.visible) {
    visible = sets.with(visible, footprints.spanOf(region));
  }
  Set scratch = sets.intersect(written, visible);
  for (const Field& field : interface.outputs) {
    scratch = sets.subtract(scratch, sets.of(footprints.spanOf(field.range())));
  }
  return footprints.rangesOf(scratch);
}

class Inference {
 public:
  Inference(const Decision& decision, Survey& survey, Diagnostics& warnings)
      : decision_(decision),
        program_(*decision.program),
        warnings_(warnings),
        survey_(survey),
        reached_(survey.reached),
        footprints_(survey.footprints),
        sets_(footprints_.sets()),
        flow_(survey.flow) {
    allowForUnknownCode();
    // Whoever gets a pointer can read all that lies from there to the end of its record.
    for (const Expr& expr : program_.exprs) {
      if (expr.kind != ExprKind::Address || !expr.place) continue;
      const Place& place = program_.places[expr.place];
      addressed_ =
          sets_.with(addressed_, footprints_.spanOf({place.region, place.offset, UINT32_MAX}));
    }
    flow_.readElsewhere = sets_.unite(flow_.readElsewhere, addressed_);
  }

  Interface run(const formats::DecisionConfiguration& wanted, AddedFormats& formats) {
    Interface interface;
    findEffects(program_, reached_, interface);
    const Corrections corrections(footprints_, wanted);
    Usage usage = survey_.usage;
    LayoutRequest request = decision_.first ? ofParagraph() : ofProgram();
    const std::optional<ByteRange> length = findCommarea(survey_, request, interface);
    corrections.widen(request, usage);
    std::vector<LaidField> fields = layOut(footprints_, usage, request, warnings_);
    dropPadding(survey_, usage, interface.commarea, fields);
    if (decision_.first) dropScratch(fields, corrections, interface);
    for (LaidField& laid : fields) {
      const Set bytes = sets_.of(footprints_.spanOf(laid.field.range()));
      if (!laid.isOutput || laid.isInput || sets_.isSubset(bytes, flow_.alwaysWritten)) continue;
      laid.isInput = laid.field.isKept =
          decision_.first || isShared(program_.regions[laid.field.region]);
    }
    // An output that an assumption speaks of takes part in the search, as any other input does.
    for (const Assumption& assumption : program_.assumptions) {
      for (InstructionId id = assumption.start; id != assumption.holds; ++id.index) {
        const Set read = footprints_.of(accessesOf(program_, id).reads);
        for (LaidField& laid : fields) {
          if (sets_.meets(read, footprints_.spanOf(laid.field.range()))) laid.field.isKept = false;
        }
      }
    }
    corrections.apply(fields, warnings_);
    std::erase_if(fields,
                  [](const LaidField& laid) { return laid.field.isKept && !laid.isOutput; });

    Store<RegionId, bool> holdsField(program_.regions.size());
    Set keyed = 0;
    for (LaidField& laid : fields) {
      if (!laid.field.format) laid.field.format = formats.text(laid.field.size);
      laid.field.fillsBytes = program_.regions[laid.field.region].name == "DFHEIBLK";
      holdsField[laid.field.region] = true;
      keyed = sets_.with(keyed, footprints_.spanOf(laid.field.range()));
      if (laid.isInput && length == laid.field.range())
        interface.commareaLength = interface.inputs.size();
      if (laid.isInput) interface.inputs.push_back(laid.field);
      if (laid.isOutput) interface.outputs.push_back(laid.field);
    }
    for (const RegionId region : request.regions) {
      const bool needsStorage = program_.regions[region].section == Section::Linkage &&
                                (!decision_.first || isTouched(region));
      if (holdsField[region] || needsStorage) interface.visible.push_back(region);
    }
    interface.scratch = scratchOf(footprints_, interface, flow_.written);
    findConstants(interface, keyed);
    interface.state = stateOf(decision_, survey_);
    return interface;
  }

 private:
  /// The statements of a missing copybook may write any item of their program.
  void allowForUnknownCode() {
    std::set<UnitId> units;
    for (const InstructionId id : program_.instructions.ids()) {
      if (runsUnknownCode(program_, id))
        units.insert(program_.paragraphs[program_.instructions[id].paragraph].unit);
    }
    for (const RegionId id : program_.regions.ids()) {
      if (units.contains(program_.regions[id].unit))
        flow_.writtenAnywhere = sets_.with(flow_.writtenAnywhere, footprints_.spanOf(id));
    }
  }

  bool isTouched(RegionId region) const {
    const Span span = footprints_.spanOf(region);
    return sets_.meets(flow_.read, span) || sets_.meets(flow_.written, span);
  }

  /// Those of the decision's entry point first, then those of each ENTRY that it falls into.
  std::vector<RegionId> parameters() const {
    std::vector<RegionId> regions;
    const auto add = [&](RegionId region) {
      if (region && std::ranges::count(regions, region) == 0) regions.push_back(region);
    };
    const std::vector<Entry>& entries = program_.mainUnit().entries;
    std::ranges::for_each(entries[decision_.entry].parameters, add);
    add(entries[decision_.entry].returning);
    for (const Entry& entry : entries) {
      if (decision_.first || reached_[entry.start]) std::ranges::for_each(entry.parameters, add);
    }
    return regions;
  }

  /// Whether it can leave a pointer in a record of its caller's.
  bool returnsPointer() const {
    return std::ranges::any_of(program_.items, [&](const Item& item) {
      return item.format && program_.formats[item.format].category == storage::Category::Pointer &&
             isShared(program_.regions[item.region]) && item.unit == UnitId(0) &&
             sets_.meets(flow_.written, footprints_.spanOf({item.region, item.offset, item.size}));
    });
  }

  /// A caller shares EXTERNAL records with the program, as it does those that it passes. Of its own
  /// records, the program shows what it writes and returns by a pointer.
  LayoutRequest ofProgram() {
    LayoutRequest request{parameters(), flow_.exposed, flow_.written};
    const Set handedOn =
        addressed_ != 0 && returnsPointer() ? sets_.intersect(addressed_, flow_.written) : 0;
    for (const RegionId id : program_.regions.ids()) {
      const Region& region = program_.regions[id];
      if (region.section != Section::Working) continue;
      if (region.external && isTouched(id)) {
        request.regions.push_back(id);
      } else if (region.unit == UnitId(0) && sets_.meets(handedOn, footprints_.spanOf(id))) {
        const Set own = sets_.of(footprints_.spanOf(id));
        request.regions.push_back(id);
        request.inputs = sets_.subtract(request.inputs, own);
        request.outputs =
            sets_.unite(sets_.subtract(request.outputs, own), sets_.intersect(own, addressed_));
      }
    }
    return request;
  }

  bool canHoldParagraphFields(RegionId id, const std::vector<RegionId>& passed) const {
    const Region& region = program_.regions[id];
    if (region.unit != UnitId(0) && !region.external) return false;
    if (region.section == Section::Hidden || region.records.empty()) return false;
    if (region.section == Section::Register) {
      return program_.formats[program_.items[region.records.front()].format].usage ==
             storage::Usage::Index;
    }
    return !footprints_.isBased(id) || std::ranges::count(passed, id) > 0;
  }

  LayoutRequest ofParagraph() {
    LayoutRequest request{.outputs = flow_.written};
    const std::vector<RegionId> passed = parameters();
    for (const RegionId id : program_.regions.ids()) {
      if (!isTouched(id) || !canHoldParagraphFields(id, passed)) continue;
      request.regions.push_back(id);
      const Region& region = program_.regions[id];
      if (isShared(region) || region.section == Section::File) {
        flow_.writtenAnywhere = sets_.with(flow_.writtenAnywhere, footprints_.spanOf(id));
      }
    }
    request.inputs = sets_.intersect(flow_.exposed, flow_.writtenAnywhere);
    return request;
  }

  void dropScratch(std::vector<LaidField>& fields, const Corrections& corrections,
                   const Interface& interface) const {
    std::vector<LaidField*> scratch;
    bool showsSomething = interface.displays || interface.setsReturnCode ||
                          !interface.writtenFiles.empty() || makesCalls(survey_);
    for (LaidField& laid : fields) {
      if (!laid.isOutput) continue;
      const Span span = footprints_.spanOf(laid.field.range());
      // An output starts blank, so the part of it that nothing writes has to be given too.
      laid.isInput = laid.isInput || (laid.field.format && sets_.meets(flow_.exposed, span));
      if (!laid.isInput && sets_.meets(flow_.read, span) &&
          !sets_.meets(flow_.readElsewhere, span) &&
          !isShared(program_.regions[laid.field.region]) && !corrections.addsOutput(span)) {
        scratch.push_back(&laid);
      } else {
        showsSomething = true;
      }
    }
    if (!showsSomething) return;
    for (LaidField* laid : scratch) laid->isOutput = false;
  }

  void findConstants(Interface& interface, Set keyed) {
    Store<ItemId, bool> isRead(program_.items.size());
    Store<ItemId, bool> varies(program_.items.size());
    const Set varying = sets_.unite(flow_.writtenAnywhere, keyed);
    for (const InstructionId id : program_.instructions.ids()) {
      if (!reached_[id]) continue;
      for (const PlaceId place : accessesOf(program_, id).reads) {
        const ItemId item = program_.places[place].item;
        if (!item || varies[item]) continue;
        isRead[item] = true;
        varies[item] = sets_.intersect(footprints_.of(place), varying) != 0;
      }
    }
    for (const ItemId id : program_.items.ids()) {
      const Item& item = program_.items[id];
      if (!isRead[id] || varies[id] || !item.unmodelled.empty()) continue;
      const Region& region = program_.regions[item.region];
      if (region.external ||
          (region.section != Section::Working && region.section != Section::Local)) {
        continue;
      }
      const auto first = region.isSet.begin() + item.offset;
      if (std::find(first, first + item.size, true) != first + item.size) {
        interface.constants.push_back(id);
      } else if (decision_.first && item.unit == UnitId(0)) {
        warnings_.push_back(program_.sources->warning(
            item.location,
            fmt::format("{} is read, but has no VALUE, and nothing in the program writes it",
                        referenceText(program_, id)),
            "to make it an input, add it to the decision's inputs in the configuration"));
      }
    }
  }

  const Decision& decision_;
  const Program& program_;
  Diagnostics& warnings_;
  Survey& survey_;
  const Store<InstructionId, bool>& reached_;
  Footprints& footprints_;
  BitSets& sets_;
  DataFlow flow_;
  Set addressed_ = 0;  ///< What an ADDRESS OF leads to.
};

Field relocated(Field field, const Program& from, const Program& to, AddedFormats& formats) {
  const Item& was = from.items[field.item];
  const Item& item = to.items[field.item];
  field.offset += offsetOf(to, field.item, field.rows) - offsetOf(from, field.item, field.rows);
  if (field.buffer) field.offset += to.items[field.buffer].offset - from.items[field.buffer].offset;
  if (field.format == was.format && field.size == was.size) {
    field.size = item.size;
    field.format = item.format;
  } else {
    if (field.size == was.extent()) field.size = item.extent();
    field.format = formats.text(field.size);
  }
  if (uint64_t{field.offset} + field.size > to.regions[field.region].size) {
    throw InputError({to.sources->error(
        item.location,
        fmt::format("{} lies outside its record under the other dialect, where sizes differ",
                    field.reference),
        "remove it from the decision's inputs and outputs in the configuration")});
  }
  return field;
}

}  // namespace

Interface inferInterface(const Decision& decision, Survey& survey, AddedFormats& formats,
                         const formats::DecisionConfiguration& wanted, Diagnostics& warnings) {
  return Inference(decision, survey, warnings).run(wanted, formats);
}

Interface relocateInterface(const Decision& decision, Survey& survey, AddedFormats& formats) {
  Interface interface = decision.interface;
  const Program& program = survey.footprints.program();
  for (std::vector<Field>* fields : {&interface.inputs, &interface.outputs}) {
    for (Field& field : *fields) field = relocated(field, *decision.program, program, formats);
  }
  interface.scratch = scratchOf(survey.footprints, interface, survey.flow.written);
  interface.state = stateOf(decision, survey);
  return interface;
}

}  // namespace cobeq::analysis
