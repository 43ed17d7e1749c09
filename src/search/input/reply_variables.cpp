#include "input/reply_variables.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "cobeq/front/program/reference.hpp"
#include "input/space.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

constexpr uint32_t recordsOfFile = 6;
/// Enough for a page of a report to fill.
constexpr uint32_t mostRecords = 70;
constexpr uint32_t offersOfFile = 4;
constexpr uint32_t valuesInLoop = 4;
constexpr uint32_t statusesInLoop = 8;
/// Enough for a screen of rows to fill, twice.
constexpr uint32_t mostFetches = 26;
constexpr uint32_t plainRows = 2;
constexpr size_t mostLayouts = 64;

/// How often each paragraph can run if nothing loops, up to a few.
Store<program::ParagraphId, uint32_t> timesPerformed(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  Store<program::ParagraphId, uint32_t> times(program.paragraphs.size());
  for (int depth = 0; depth < 6; ++depth) {
    Store<program::ParagraphId, uint32_t> next(program.paragraphs.size());
    for (const InstructionId id : program.instructions.ids()) {
      const program::Instruction& instruction = program.instructions[id];
      if (!decision.connected[id] || !instruction.paragraph) continue;
      const auto add = [&](uint32_t first, uint32_t end) {
        for (const auto paragraph : IdRange<program::ParagraphId>{first, std::max(first, end)})
          next[paragraph] = std::min(statusesInLoop,
                                     next[paragraph] + std::max(1U, times[instruction.paragraph]));
      };
      if (const auto* perform = std::get_if<program::Perform>(&instruction.operation))
        add(perform->first.index, perform->last.index + 1);
      if (const auto* call = std::get_if<program::Call>(&instruction.operation)) {
        for (const program::Callee& callee : call->candidates)
          add(program.units[callee.unit].paragraphs.first,
              program.units[callee.unit].paragraphs.last);
      }
    }
    times = std::move(next);
  }
  return times;
}

/// Some test is against the status 04, as text or as a number.
bool namesWrongLength(const program::Program& program) {
  const auto code = program.dialect().codePage.encode("04");
  return std::ranges::any_of(program.predicates, [&](const program::Predicate& predicate) {
    return predicate.right && program.exprs[predicate.right].bytes == code;
  });
}

/// The lengths that the search tries for a file's records; nothing if it has no reason to. It goes
/// below the RECORD clause only if the program asks for 04 and no other record gives that.
std::optional<program::Lengths> lengthsToTry(const program::Program& program,
                                             const program::File& file) {
  if (!file.isVariable || file.shortest == file.longest) return std::nullopt;
  const bool seeksConflict = file.status && program.dialect().isIbm() && namesWrongLength(program);
  program::Lengths lengths{std::max(file.shortest, 1U), file.longest};
  const bool hasConflict = file.conforming.low > lengths.low || file.conforming.high < lengths.high;
  if (seeksConflict && !hasConflict && file.organization == program::Organization::Sequential)
    lengths.low = 1;
  if (!seeksConflict && !file.recordLength) {
    if (file.longestEntry == file.longest) return std::nullopt;
    lengths = {file.longestEntry, file.longestEntry};
  }
  for (const program::PlaceId id : file.keys) {
    const program::Place& key = program.places[id];
    if (key.region == file.region) lengths.low = std::max(lengths.low, key.offset + key.size);
  }
  return lengths;
}

bool namesNextTransaction(const program::Request& request) {
  return request.command->name == "CICS RETURN" &&
         std::ranges::count(request.parameters, "TRANSID", &program::Parameter::key) > 0;
}

class Provisioning {
 public:
  Provisioning(const analysis::Decision& decision, const Usage& usage,
               const std::map<Span, std::string>& dates, Space& space)
      : decision_(decision),
        program_(*decision.program),
        ports_(*decision.ports),
        usage_(usage),
        dates_(dates),
        space_(space),
        ordinal_(space.slots().size()) {}

  ReplyVariables run(Extracts extracts) {
    replyVariables_.extracts = std::move(extracts);
    const size_t known = space_.size();
    replyVariables_.votes = decltype(replyVariables_.votes)(ports_.shapes.size());
    for (const program::FileId id : program_.files.ids()) replyVariables_.files.add(planFile(id));
    const auto times = timesPerformed(decision_);
    for (const analysis::PortId id : ports_.all.ids())
      replyVariables_.ports.add(planPort(id, times));
    replyVariables_.startsOnInput =
        program_.requests && std::any_of(program_.requests->all.begin(),
                                         program_.requests->all.end(), namesNextTransaction);
    replyVariables_.isEmpty = space_.size() == known;
    return std::move(replyVariables_);
  }

 private:
  /// Layouts share the variables of a part that they have in common.
  using PartKey = std::tuple<uint32_t, uint32_t, bool, storage::Usage, int>;
  struct Kin {
    uint32_t slot = 0;
    uint32_t ordinal = 0;
  };

  FileSupply planFile(program::FileId id) {
    const analysis::FilePort& port = ports_.files[id];
    FileSupply supply;
    if (!port.input || replyVariables_.extracts.files[id]) return supply;
    if (port.isScanned || !port.isLookedUp) {
      const uint32_t rows = port.isScanned ? recordsOfFile : 1;
      const bool canRepeat =
          port.isScanned && program_.files[id].organization != program::Organization::Indexed;
      supply.count = space_.addChoice(canRepeat ? mostRecords : rows, std::min(rows, plainRows));
      supply.records = addParcels(port.input, rows, {}, 0, &program_.files[id]);
      if (port.isScanned)
        replyVariables_.sequences.push_back(
            {.count = supply.count, .columns = {columnOf(supply.records)}});
    }
    if (port.isLookedUp) {
      supply.offers = addParcels(port.input, offersOfFile, isReadByKey(id) ? 1 : 0,
                                 supply.records.size(), &program_.files[id]);
      replyVariables_.sequences.push_back({.columns = {columnOf(supply.offers)}});
    }
    return supply;
  }

  /// Otherwise keys are only written, which succeeds where there is no such record.
  bool isReadByKey(program::FileId id) const {
    return std::ranges::any_of(ports_.all, [&](const analysis::Port& port) {
      return port.file == id && port.command->name != "WRITE" && port.command->name != "OPEN" &&
             port.command->name != "CLOSE";
    });
  }

  PortSupply planPort(analysis::PortId id, const Store<program::ParagraphId, uint32_t>& times) {
    const analysis::Port& port = ports_.all[id];
    uint32_t occurrences = 0;
    for (const program::RequestId request : port.requests)
      occurrences +=
          std::max(1U, times[program_.instructions[requestOf(program_, request).at].paragraph]);
    const bool isPinned =
        std::ranges::count(replyVariables_.extracts.lookups, id, &Lookup::delivers) > 0;
    const bool iterates = port.command->iterates && !port.file && !isPinned;
    if (port.isInLoop) occurrences = iterates ? mostFetches : std::max(occurrences, statusesInLoop);
    occurrences = std::min(occurrences, mostFetches);
    const auto absent =
        std::ranges::find(port.statuses, program::StatusKind::Absent, &program::Status::kind);
    PortSupply supply;
    for (uint32_t at = 0; at < occurrences; ++at) {
      const bool ends =
          iterates && port.isInLoop && at >= plainRows && absent != port.statuses.end();
      supply.statuses.push_back(
          space_.addChoice(port.statuses.size() - 1, ends ? absent - port.statuses.begin() : 0));
    }
    if (isPinned) return supply;
    for (uint32_t member = 0; member < port.receives.size(); ++member)
      planMember(port, member, supply);
    planLengths(port, supply);
    if (iterates && port.isInLoop && absent != port.statuses.end()) {
      Sequence sequence{.statuses = supply.statuses, .end = absent - port.statuses.begin()};
      for (const std::vector<ParcelId>& values : supply.values)
        if (!values.empty()) sequence.columns.push_back(columnOf(values));
      replyVariables_.sequences.push_back(std::move(sequence));
    }
    return supply;
  }

  Column columnOf(const std::vector<ParcelId>& parcels) const {
    const Parcel& first = replyVariables_.parcels[parcels.front()];
    return {first.first, first.count, static_cast<uint32_t>(parcels.size())};
  }

  /// The first that the member is delivered to.
  const program::Parameter& parameterOf(const analysis::Port& port, uint32_t member) const {
    for (const program::RequestId id : port.requests) {
      const auto& members = ports_.wiring[id].receives;
      const auto found = std::ranges::find(members, member);
      if (found != members.end())
        return requestOf(program_, id).parameters[found - members.begin()];
    }
    throw std::logic_error("a member that no parameter receives");
  }

  void planMember(const analysis::Port& port, uint32_t at, PortSupply& supply) {
    const analysis::Member& member = port.receives[at];
    const program::Parameter& parameter = parameterOf(port, at);
    const auto occurrences = static_cast<uint32_t>(supply.statuses.size());
    std::vector<ParcelId>& values = supply.values.emplace_back();
    std::vector<uint32_t>& picks = supply.picks.emplace_back();
    if (member.isField && member.carried == analysis::Carried::Never) return;
    // A field that can stay as it is has one more value for that, which is the plain one.
    const int kept = parameter.unsaid == program::Unsaid::Kept ? 1 : 0;
    if (!parameter.choices.empty()) {
      while (picks.size() < occurrences)
        picks.push_back(space_.addChoice(std::ssize(parameter.choices) - 1 + kept, 0));
      return;
    }
    const analysis::Shape& shape = ports_.shapes[member.shape];
    const bool isLarge = !shape.layouts.empty() && shape.layouts.front().parts.size() > 40;
    const bool hasOptional = std::ranges::any_of(shape.layouts, [](const auto& layout) {
      return std::ranges::any_of(layout.parts, &analysis::Part::isOptional);
    });
    values = addParcels(member.shape, std::min(occurrences, isLarge ? 2 : valuesInLoop),
                        member.isNullable || hasOptional ? std::optional(0) : std::nullopt);
    if (member.passesPicture) bound(values, -largestUnits, largestUnits);
    if (parameter.content == program::Content::Count) bound(values, 1, largestUnits);
    if (kept != 0) bound(values, -1, -1);
    if (member.isField) bound(values, -kept, parameter.most != 0 ? parameter.most : largestUnits);
  }

  /// Within these, a binary number goes as far as its bytes let it.
  void bound(const std::vector<ParcelId>& parcels, int64_t least, int64_t most) {
    for (const ParcelId id : parcels) {
      for (const auto index : replyVariables_.parcels[id].slots) {
        const Slot& slot = space_.slots()[index.index];
        if (slot.kind != SlotKind::Number) continue;
        const storage::UnitRange range = storage::servedRange(slot.format);
        space_.narrow(slot.first, std::max<Integer>(range.low, least).toInt64(),
                      std::min<Integer>(range.high, most).toInt64());
      }
    }
  }

  std::optional<uint32_t> addLength(const program::File& file) {
    const std::optional<program::Lengths> lengths = lengthsToTry(program_, file);
    if (!lengths) return std::nullopt;
    const uint32_t variable = space_.addChoice(lengths->high, file.longestEntry);
    space_.narrow(variable, lengths->low, lengths->high);
    return variable;
  }

  void planLengths(const analysis::Port& port, PortSupply& supply) {
    if (!port.readsLength) return;
    int64_t whole = 0;
    int64_t most = analysis::longestMessage;
    for (const program::RequestId id : port.requests) {
      const program::Parameter* data = measuredParameter(requestOf(program_, id));
      if (data == nullptr) continue;
      whole = std::max<int64_t>(whole, program_.places[data->place].size);
      if (data->lengthOut && program_.places[data->lengthOut].size == 2) most = INT16_MAX;
    }
    while (supply.lengths.size() < supply.statuses.size()) {
      supply.lengths.push_back(space_.addChoice(std::max(most, whole), whole));
    }
  }

  std::vector<ParcelId> addParcels(analysis::ShapeId shape, uint32_t rows,
                                   std::optional<int> plainFlag, uint32_t firstRow = 0,
                                   const program::File* file = nullptr) {
    const std::vector<analysis::Layout>& layouts = ports_.shapes[shape].layouts;
    const size_t views = std::min(layouts.size(), mostLayouts);
    if (views > 1 && replyVariables_.votes[shape].empty()) countVotes(shape, views);
    if (firstRow == 0) kin_.clear();
    std::vector<ParcelId> ids;
    for (uint32_t row = firstRow; row < firstRow + rows; ++row) {
      Parcel parcel{.shape = shape, .first = static_cast<uint32_t>(space_.size())};
      parcel.slots.first = space_.slots().size();
      if (views > 1) parcel.layout = space_.addChoice(views - 1, 0);
      if (plainFlag) parcel.flag = space_.addChoice(1, *plainFlag);
      if (file != nullptr && ports_.shapes[shape].keepsLength) parcel.length = addLength(*file);
      std::map<PartKey, uint32_t> known;
      for (size_t at = 0; at < views; ++at)
        parcel.views.push_back(viewOf(shape, layouts[at], row, known));
      parcel.slots.last = space_.slots().size();
      parcel.count = space_.size() - parcel.first;
      ids.push_back(replyVariables_.parcels.add(std::move(parcel)));
    }
    return ids;
  }

  Slot slotOf(analysis::ShapeId shape, const analysis::Field& field, uint32_t row) const {
    Slot slot{.span = {machine::spareRegion, field.offset, field.size},
              .format = program_.formats[field.format],
              .name = field.key,
              .field = &field,
              .row = row};
    const std::vector<analysis::Seat>& seats = ports_.shapes[shape].seats;
    if (field.item && program_.items[field.item].size == field.size) {
      const program::Item& item = program_.items[field.item];
      slot.home = {item.region, item.offset, item.size};
      if (slot.name.empty()) slot.name = item.name;
    } else if (!seats.empty()) {
      slot.home = {seats.front().region, seats.front().offset + field.offset, field.size};
    }
    slot.kind = slot.format.isNumeric() ? SlotKind::Number : SlotKind::Text;
    if (const auto date = dates_.find(slot.home); date != dates_.end()) {
      slot.kind = SlotKind::Date;
      if (date->second != "YYYYMMDD") slot.pattern = date->second;
      if (!slot.format.isNumeric() && slot.pattern.empty()) slot.format = digitsFormat(8);
    }
    return slot;
  }

  Parcel::View viewOf(analysis::ShapeId shape, const analysis::Layout& layout, uint32_t row,
                      std::map<PartKey, uint32_t>& known) {
    Parcel::View view{layout.blank};
    for (const analysis::Part& part : layout.parts) {
      Slot slot = slotOf(shape, part.field, row);
      const storage::Category category = slot.format.category;
      if ((category > storage::Category::AlphanumericEdited &&
           category != storage::Category::Numeric) ||
          (part.isFiller && !part.isExamined))
        continue;
      // A terminal sends back data, and no attributes.
      if (ports_.shapes[shape].isMap && !part.isExamined && !slot.name.ends_with('I')) continue;
      const PartKey key{slot.span.offset, slot.span.size, slot.format.isNumeric(),
                        slot.format.usage, slot.format.scale};
      const auto [kin, isNew] =
          kin_.try_emplace(key, Kin{static_cast<uint32_t>(space_.slots().size()), ordinal_});
      ordinal_ += isNew ? 1 : 0;
      slot.kin = kin->second.slot;
      if (slot.kind == SlotKind::Text && !part.isExamined) {
        view.image.replace(slot.span.offset, slot.span.size,
                           plainText(program_, usage_, slot, kin->second.ordinal));
        continue;
      }
      const auto [place, isFirst] = known.try_emplace(key);
      if (isFirst) place->second = space_.addSlot(std::move(slot), kin->second.ordinal);
      view.slots.push_back(place->second);
    }
    if (layout.isVarchar && !view.slots.empty()) {
      const int64_t size = layout.parts.back().field.size;
      space_.narrow(space_.slots()[view.slots.front()].first, size, size);
    }
    return view;
  }

  /// The layouts that have a part just so; else those with a part around it.
  uint64_t layoutsWith(const analysis::Shape& shape, size_t views, uint32_t offset,
                       const program::Place& place) const {
    const storage::Format& format = program_.formats[place.format];
    uint64_t exact = 0;
    uint64_t around = 0;
    for (size_t at = 0; at < views; ++at) {
      for (const analysis::Part& part : shape.layouts[at].parts) {
        const analysis::Field& field = part.field;
        const storage::Format& its = program_.formats[field.format];
        if (part.isFiller || field.offset > offset ||
            field.offset + field.size < offset + place.size || its.usage != format.usage)
          continue;
        around |= uint64_t{1} << at;
        if (field.size == place.size && its.isNumeric() == format.isNumeric())
          exact |= uint64_t{1} << at;
      }
    }
    return exact != 0 ? exact : around;
  }

  void countVotes(analysis::ShapeId id, size_t views) {
    const analysis::Shape& shape = ports_.shapes[id];
    const uint64_t all = ~uint64_t{0} >> (64 - views);
    for (const InstructionId instruction : program_.instructions.ids()) {
      if (!decision_.connected[instruction]) continue;
      uint64_t vote = all;
      for (const program::PlaceId read : program::accessesOf(program_, instruction).reads) {
        const program::Place& place = program_.places[read];
        for (const analysis::Seat& seat : shape.seats) {
          // A copy of one field may outlive its record.
          const bool isMostOfIt = 2 * seat.size > shape.layouts.front().blank.size();
          if (!isMostOfIt || place.region != seat.region || place.offset < seat.offset ||
              place.offset >= seat.offset + seat.size ||
              program_.formats[place.format].category == storage::Category::Group)
            continue;
          const uint64_t having =
              layoutsWith(shape, views, place.offset - seat.offset + seat.origin, place);
          if ((vote & having) != 0) vote &= having;
        }
      }
      if (vote == all) continue;
      replyVariables_.votes[id][instruction.index] = vote;
      replyVariables_.hasLayouts = true;
    }
  }

  const analysis::Decision& decision_;
  const program::Program& program_;
  const analysis::Ports& ports_;
  const Usage& usage_;
  const std::map<Span, std::string>& dates_;
  Space& space_;
  ReplyVariables replyVariables_;
  uint32_t ordinal_;
  std::map<PartKey, Kin> kin_;
};

}  // namespace

ReplyVariables planReplyVariables(const analysis::Decision& decision, const Usage& usage,
                                  Extracts extracts, const std::map<Span, std::string>& dates,
                                  Space& space) {
  return Provisioning(decision, usage, dates, space).run(std::move(extracts));
}

bool isInRecord(const analysis::Decision& decision, program::ItemId item) {
  for (const analysis::Shape& shape : decision.ports->shapes) {
    for (const analysis::Layout& layout : shape.layouts) {
      if (std::ranges::any_of(layout.parts,
                              [&](const analysis::Part& part) { return part.field.item == item; }))
        return true;
    }
  }
  return false;
}

}  // namespace cobeq::search
