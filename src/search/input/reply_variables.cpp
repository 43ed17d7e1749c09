#include "input/reply_variables.hpp"

#include <algorithm>
#include <tuple>

#include "cobeq/front/program/reference.hpp"
#include "input/space.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

/// The rows that one fixture may have of a stream, for each unit of effort.
constexpr uint32_t mostRows = 5000;
constexpr uint32_t plainRecords = 2;
constexpr uint32_t plainOffers = 8;
/// The plain values of offered records start at this row, apart from those that are there anyway.
constexpr uint32_t firstOffer = 6;
constexpr uint32_t aFew = 8;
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
          next[paragraph] =
              std::min(aFew, next[paragraph] + std::max(1U, times[instruction.paragraph]));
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
  Provisioning(const analysis::Decision& decision, const std::map<Span, std::string>& dates,
               uint32_t effort, Space& space)
      : decision_(decision),
        program_(*decision.program),
        ports_(*decision.ports),
        dates_(dates),
        space_(space),
        mostRows_(mostRows * effort),
        ordinal_(space.slots().size()) {}

  ReplyVariables run(Extracts extracts) {
    replyVariables_.extracts = std::move(extracts);
    const size_t known = space_.size();
    replyVariables_.votes = decltype(replyVariables_.votes)(ports_.shapes.size());
    for (const program::FileId id : program_.files.ids()) replyVariables_.files.add(planFile(id));
    const auto times = timesPerformed(decision_);
    replyVariables_.replyOf = decltype(replyVariables_.replyOf)(ports_.wiring.size());
    for (const analysis::PortId id : ports_.all.ids()) planPort(id, times);
    for (const analysis::Table& table : ports_.tables)
      replyVariables_.columns.add(planTable(table));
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

  using Kins = std::map<PartKey, Kin>;

  /// Its variables are those that are added until `endStream`.
  StreamId startStream(StreamKind kind, uint32_t plainCount, uint32_t most) {
    const Key count{0, space_.addChoice(most, plainCount)};
    const auto first = static_cast<uint32_t>(space_.size());
    return replyVariables_.streams.add({kind, first, first, count, plainCount, most});
  }
  void endStream(StreamId id) { replyVariables_.streams[id].end = space_.size(); }

  FileSupply planFile(program::FileId id) {
    const analysis::FilePort& port = ports_.files[id];
    FileSupply supply;
    if (!port.input || replyVariables_.extracts.files[id]) return supply;
    Kins kins;
    if (port.isScanned || !port.isLookedUp) {
      const StreamId stream = port.isScanned
                                  ? startStream(StreamKind::Records, plainRecords, mostRows_)
                                  : startStream(StreamKind::Records, 1, 1);
      supply.records = addParcel({stream, port.input, 0, {}, &program_.files[id]}, kins);
      endStream(stream);
    }
    if (port.isLookedUp) {
      const StreamId stream = startStream(StreamKind::Offers, plainOffers, mostRows_);
      supply.offers = addParcel({stream, port.input, supply.records ? firstOffer : 0,
                                 isReadByKey(id) ? 1 : 0, &program_.files[id]},
                                kins);
      endStream(stream);
    }
    return supply;
  }

  /// The values that a run can choose come from the replies to its queries.
  std::vector<ParcelId> planTable(const analysis::Table& table) {
    const StreamId stream = startStream(StreamKind::Replies, 0, 1);
    std::vector<ParcelId> parcels;
    for (const analysis::TableColumn& column : table.columns) {
      Kins kins;
      parcels.push_back(column.shape ? addParcel({.stream = stream,
                                                  .shape = column.shape,
                                                  .firstRow = firstOffer,
                                                  .column = &column},
                                                 kins)
                                     : ParcelId());
    }
    endStream(stream);
    return parcels;
  }

  /// Otherwise keys are only written, which succeeds where there is no such record.
  bool isReadByKey(program::FileId id) const {
    return std::ranges::any_of(ports_.all, [&](const analysis::Port& port) {
      return port.file == id && port.command->name != "WRITE" && port.command->name != "OPEN" &&
             port.command->name != "CLOSE";
    });
  }

  /// A reply stays with its request when the run takes another way, so each has its own stream.
  void planPort(analysis::PortId id, const Store<program::ParagraphId, uint32_t>& times) {
    const analysis::Port& port = ports_.all[id];
    uint32_t occurrences = port.isInLoop ? aFew : 0;
    std::vector<Kins> kins(port.receives.size());
    const bool isShared = port.command->iterates || port.file;
    for (uint32_t at = 0; at < port.requests.size(); ++at) {
      const program::RequestId request = port.requests[at];
      occurrences +=
          std::max(1U, times[program_.instructions[requestOf(program_, request).at].paragraph]);
      if (at == 0 || !isShared) {
        planReplies(id, isShared ? std::span(port.requests) : std::span(&request, 1), at, kins);
      }
      replyVariables_.replyOf[request] = replyVariables_.replies.size() - 1;
    }
    replyVariables_.occurrences.add(occurrences);
  }

  void planReplies(analysis::PortId id, std::span<const program::RequestId> requests,
                   uint32_t firstRow, std::vector<Kins>& kins) {
    const analysis::Port& port = ports_.all[id];

    const auto absent =
        std::ranges::find(port.statuses, program::StatusKind::Absent, &program::Status::kind);
    const bool isCursor =
        port.command->iterates && !port.file && port.isInLoop && absent != port.statuses.end();
    const StreamId stream = isCursor ? startStream(StreamKind::Cursor, plainRecords, mostRows_)
                                     : startStream(StreamKind::Replies, 0, mostRows_);
    replyVariables_.streams[stream].isTerminal =
        port.command->readsTerminal || port.command->name == "ACCEPT";
    ReplySupply supply{
        stream,
        space_.addChoice(std::ssize(port.statuses) - 1, 0, stream,
                         isCursor ? std::optional(absent - port.statuses.begin()) : std::nullopt)};
    for (uint32_t member = 0; member < port.receives.size(); ++member) {
      supply.values.emplace_back();
      supply.picks.emplace_back();
      if (const program::Parameter* parameter = parameterOf(requests, member))
        planMember(port.receives[member], *parameter, firstRow, kins[member], supply);
    }
    planLength(port, supply);
    endStream(stream);
    replyVariables_.replies.push_back(std::move(supply));
  }

  /// The first that the member is delivered to, if any is.
  const program::Parameter* parameterOf(std::span<const program::RequestId> requests,
                                        uint32_t member) const {
    for (const program::RequestId id : requests) {
      const auto& members = ports_.wiring[id].receives;
      const auto found = std::ranges::find(members, member);
      if (found != members.end())
        return &requestOf(program_, id).parameters[found - members.begin()];
    }
    return nullptr;
  }

  void planMember(const analysis::Member& member, const program::Parameter& parameter,
                  uint32_t firstRow, Kins& kins, ReplySupply& supply) {
    if (member.isField && member.carried == analysis::Carried::Never) return;
    // A field that can stay as it is has one more value for that, which is the plain one.
    const int kept = parameter.unsaid == program::Unsaid::Kept ? 1 : 0;
    if (!parameter.choices.empty()) {
      supply.picks.back() =
          space_.addChoice(std::ssize(parameter.choices) - 1 + kept, 0, supply.stream);
      return;
    }
    const bool hasOptional =
        std::ranges::any_of(ports_.shapes[member.shape].layouts, [](const auto& layout) {
          return std::ranges::any_of(layout.parts, &analysis::Part::isOptional);
        });
    const ParcelId value = supply.values.back() =
        addParcel({supply.stream, member.shape, firstRow,
                   member.isNullable || hasOptional ? std::optional(0) : std::nullopt},
                  kins);
    if (member.passesPicture) bound(value, -largestUnits, largestUnits);
    if (parameter.content == program::Content::Count) bound(value, 1, largestUnits);
    if (kept != 0) bound(value, -1, -1);
    if (member.isField) bound(value, -kept, parameter.most != 0 ? parameter.most : largestUnits);
  }

  /// Within these, a binary number goes as far as its bytes let it.
  void bound(ParcelId id, int64_t least, int64_t most) {
    for (const auto index : replyVariables_.parcels[id].slots) {
      const Slot& slot = space_.slots()[index.index];
      if (slot.kind != SlotKind::Number) continue;
      const storage::UnitRange range = storage::servedRange(slot.format);
      space_.narrow(slot.first, std::max<Integer>(range.low, least).toInt64(),
                    std::min<Integer>(range.high, most).toInt64());
    }
  }

  std::optional<uint32_t> addLength(const program::File& file, StreamId stream) {
    const std::optional<program::Lengths> lengths = lengthsToTry(program_, file);
    if (!lengths) return std::nullopt;
    const uint32_t variable = space_.addChoice(lengths->high, file.longestEntry, stream);
    space_.narrow(variable, lengths->low, lengths->high);
    return variable;
  }

  void planLength(const analysis::Port& port, ReplySupply& supply) {
    if (!port.readsLength) return;
    int64_t whole = 0;
    int64_t most = analysis::longestMessage;
    for (const program::RequestId id : port.requests) {
      const program::Parameter* data = measuredParameter(requestOf(program_, id));
      if (data == nullptr) continue;
      whole = std::max<int64_t>(whole, program_.places[data->place].size);
      if (data->lengthOut && program_.places[data->lengthOut].size == 2) most = INT16_MAX;
    }
    supply.length = space_.addChoice(std::max(most, whole), whole, supply.stream);
  }

  struct Order {
    StreamId stream;
    analysis::ShapeId shape;
    uint32_t firstRow = 0;
    std::optional<int> plainFlag;
    const program::File* file = nullptr;
    const analysis::TableColumn* column = nullptr;
  };

  ParcelId addParcel(const Order& order, Kins& kins) {
    const analysis::Shape& shape = ports_.shapes[order.shape];
    const size_t views = std::min(shape.layouts.size(), mostLayouts);
    if (views > 1 && counted_.insert(order.shape).second) countVotes(order.shape, views);
    Parcel parcel{.stream = order.stream, .shape = order.shape};
    parcel.slots.first = space_.slots().size();
    if (views > 1) parcel.layout = space_.addChoice(views - 1, 0, order.stream);
    if (order.plainFlag) {
      parcel.flag = space_.addChoice(1, *order.plainFlag, order.stream,
                                     order.file != nullptr ? std::optional(0) : std::nullopt);
    }
    if (order.file != nullptr && shape.keepsLength)
      parcel.length = addLength(*order.file, order.stream);
    std::map<PartKey, uint32_t> known;
    for (size_t at = 0; at < views; ++at)
      parcel.views.push_back(viewOf(order, shape.layouts[at], kins, known));
    parcel.slots.last = space_.slots().size();
    return replyVariables_.parcels.add(std::move(parcel));
  }

  Slot slotOf(const Order& order, const analysis::Field& field) const {
    Slot slot{.span = {machine::spareRegion, field.offset, field.size},
              .format = program_.formats[field.format],
              .name = field.key,
              .field = &field,
              .row = order.firstRow,
              .column = order.column};
    const std::vector<analysis::Seat>& seats = ports_.shapes[order.shape].seats;
    if (field.item && program_.items[field.item].size == field.size) {
      const program::Item& item = program_.items[field.item];
      slot.home = {item.region, item.offset, item.size};
      if (slot.name.empty()) slot.name = item.name;
    } else if (!seats.empty()) {
      slot.home = {seats.front().region, seats.front().offset + field.offset, field.size};
    }
    // A column means what its host variable does, but a moment is always as Db2 spells it.
    if (order.column != nullptr && !order.column->type.name.empty()) {
      const bool isAlike =
          field.item && !isMoment(order.column->kind) &&
          (slot.format.isNumeric() ? program_.formats[program_.items[field.item].format].isNumeric()
                                   : seats.front().size == field.size);
      slot.home =
          isAlike ? Span{seats.front().region, seats.front().offset, seats.front().size} : Span();
    }
    slot.kind = slot.format.isNumeric() ? SlotKind::Number : SlotKind::Text;
    if (const auto date = dates_.find(slot.home); date != dates_.end()) {
      slot.kind = SlotKind::Date;
      if (date->second != "YYYYMMDD") slot.pattern = date->second;
      if (!slot.format.isNumeric() && slot.pattern.empty()) slot.format = digitsFormat(8);
    }
    return slot;
  }

  Parcel::View viewOf(const Order& order, const analysis::Layout& layout, Kins& kins,
                      std::map<PartKey, uint32_t>& known) {
    const analysis::ShapeId shape = order.shape;
    Parcel::View view{layout.blank};
    for (const analysis::Part& part : layout.parts) {
      Slot slot = slotOf(order, part.field);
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
          kins.try_emplace(key, Kin{static_cast<uint32_t>(space_.slots().size()), ordinal_});
      ordinal_ += isNew ? 1 : 0;
      slot.kin = kin->second.slot;
      slot.stream = order.stream;
      slot.ordinal = kin->second.ordinal;
      slot.isOnScreen =
          ports_.shapes[shape].isMap || replyVariables_.streams[order.stream].isTerminal;
      slot.isInSequence = order.file != nullptr && order.file->keys.empty();
      if (slot.kind == SlotKind::Text && !part.isExamined) {
        space_.giveMeaning(slot);
        // The key of a record that is written decides whether it is a duplicate.
        if (!slot.meaning->hint.isKey || !slot.isInSequence) {
          view.unexamined.push_back(std::move(slot));
          continue;
        }
      }
      const auto [place, isFirst] = known.try_emplace(key);
      if (isFirst) place->second = space_.addSlot(std::move(slot));
      view.slots.push_back(place->second);
    }
    if (layout.isVarchar && !view.slots.empty()) {
      const int64_t size = layout.parts.back().field.size;
      space_.narrow(space_.slots()[view.slots.front()].first, size, size);
    }
    std::ranges::sort(view.slots);
    return view;
  }

  /// The layouts that have a part just so; else those with a part around it.
  uint64_t layoutsWith(const analysis::Shape& shape, size_t views, uint32_t offset,
                       const program::Place& place) const {
    const storage::Format& format = program_.formats[place.format];
    uint64_t exact = 0;
    uint64_t around = 0;
    uint64_t nameless = 0;
    for (size_t at = 0; at < views; ++at) {
      for (const analysis::Part& part : shape.layouts[at].parts) {
        const analysis::Field& field = part.field;
        const storage::Format& its = program_.formats[field.format];
        // A header often leaves nameless the byte that tells it from the other records.
        if (part.isFiller && part.isExamined && field.offset == offset && field.size == place.size)
          nameless |= uint64_t{1} << at;
        if (part.isFiller || field.offset > offset ||
            field.offset + field.size < offset + place.size || its.usage != format.usage)
          continue;
        around |= uint64_t{1} << at;
        if (field.size == place.size && its.isNumeric() == format.isNumeric())
          exact |= uint64_t{1} << at;
      }
    }
    return exact != 0 ? exact | nameless : around;
  }

  void countVotes(analysis::ShapeId id, size_t views) {
    const analysis::Shape& shape = ports_.shapes[id];
    const uint64_t all = ~uint64_t{0} >> (64 - views);
    for (const InstructionId instruction : program_.instructions.ids()) {
      if (!decision_.connected[instruction]) continue;
      uint64_t vote = all;
      bool isFirm = false;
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
          if ((vote & having) == 0) continue;
          vote &= having;
          isFirm = isFirm || program_.formats[place.format].usage != storage::Usage::Display;
        }
      }
      if (vote == all) continue;
      replyVariables_.votes[id][instruction.index] = {vote, isFirm};
      replyVariables_.hasLayouts = true;
    }
  }

  const analysis::Decision& decision_;
  const program::Program& program_;
  const analysis::Ports& ports_;
  const std::map<Span, std::string>& dates_;
  Space& space_;
  ReplyVariables replyVariables_;
  uint32_t mostRows_;
  uint32_t ordinal_;
  std::set<analysis::ShapeId> counted_;  ///< Those that have their votes.
};

}  // namespace

ReplyVariables planReplyVariables(const analysis::Decision& decision,
                                  const formats::DecisionConfiguration& configuration,
                                  const std::map<Span, std::string>& dates, Space& space) {
  const uint32_t effort = std::clamp(configuration.settings.effort.value_or(1), 1, 100);
  return Provisioning(decision, dates, effort, space).run(readExtracts(decision, configuration));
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
