#include "ports/wiring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/request.hpp"
#include "flow/lifetimes.hpp"
#include "ports/file_ports.hpp"
#include "ports/shapes.hpp"
#include "ports/statuses.hpp"
#include "tables/plan.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using storage::Category;

/// Of a literal or an expression that is sent.
constexpr int mostDecimals = 15;

bool comesFromClock(const Parameter& parameter) {
  return parameter.content == Content::AbsoluteTime || parameter.content == Content::FormattedTime;
}

/// Only the fields of it that the program can go on to read are worth a reply.
bool isPruned(const Parameter& parameter) {
  return parameter.place && (parameter.isPatch || parameter.unsaid ||
                             parameter.content == Content::Map || parameter.key == "RETURN-CODE");
}

/// Where the request tells more than its status and data, which a reply need only say if it is
/// read.
std::vector<PlaceId> detailPlacesOf(const Request& request) {
  std::vector<PlaceId> places;
  for (const StatusPlace& status : request.statusPlaces) {
    if (status.facet == Facet::Detail || status.facet == Facet::Warning)
      places.push_back(status.place);
  }
  const Parameter* data = measuredParameter(request);
  if (data != nullptr && data->lengthOut) places.push_back(data->lengthOut);
  return places;
}

/// What two SQL statements must share to be one port.
std::string signatureOf(const Program& program, const Request& request) {
  if (request.command->service != Service::Sql) return "";
  std::string signature = request.text;
  for (const Parameter& parameter : request.parameters) {
    const PlaceId place = parameter.value ? program.exprs[parameter.value].place : parameter.place;
    signature += "\n" + parameter.key;
    if (!place) continue;
    const storage::Format& format = program.formats[program.places[place].format];
    signature += fmt::format(" {} {} {} {} {} {}", static_cast<int>(format.category),
                             static_cast<int>(format.usage), format.digits, format.scale,
                             format.isSigned, format.isNumeric() ? 0 : format.size);
  }
  return signature;
}

class PortBuilder {
 public:
  PortBuilder(const Decision& decision, Survey& survey, AddedFormats& formats)
      : decision_(decision),
        formats_(formats),
        program_(*decision.program),
        survey_(survey),
        footprints_(survey.footprints),
        sets_(footprints_.sets()),
        shaper_(program_, survey.usage, formats),
        inputs_(setOf(decision.interface.inputs)),
        seenAtExit_(setOf(decision.interface.outputs)) {}

  Ports run(Definitions definitions) {
    ports_.definitions = std::move(definitions);
    ports_.files = Store<FileId, FilePort>(program_.files.size());
    if (!program_.requests) return std::move(ports_);
    ports_.wiring = Store<RequestId, Wiring>(program_.requests->all.size());
    addFilePorts(decision_, survey_.reached, shaper_, ports_);
    for (const RequestId id : program_.requests->all.ids()) gather(id);
    if (ports_.all.empty()) return std::move(ports_);
    findLifetimes();
    const Store<InstructionId, bool> repeated = repeatedIn(footprints_.graph());
    NamedStatuses named(program_, survey_.reached);
    const IsRead reads = [&](const Request& request, PlaceId place) {
      return isRead(request, place);
    };
    for (Port& port : ports_.all) {
      named.addTo(port);
      addDetailedStatuses(program_, named, reads, port);
      for (const RequestId id : port.requests) {
        port.isInLoop = port.isInLoop || repeated[requestOf(program_, id).at];
        wire(port, id, named);
      }
      for (const Member& member : port.sends) shaper_.finish(ports_.shapes[member.shape], false);
      for (const Member& member : port.receives) shaper_.finish(ports_.shapes[member.shape], true);
      ports_.recordsCalls = ports_.recordsCalls || port.command->isRecorded;
    }
    if (ports_.definitions) addTables(program_, shaper_, formats_, ports_);
    return std::move(ports_);
  }

 private:
  Set setOf(const std::vector<Field>& fields) {
    Set all = 0;
    for (const Field& field : fields) all = sets_.with(all, footprints_.spanOf(field.range()));
    return all;
  }

  /// A literal, or an item that keeps its VALUE.
  std::optional<std::string> constantResource(const Request& request) {
    if (!request.resourceParameter) return std::nullopt;
    const Expr& expr = program_.exprs[request.parameters[*request.resourceParameter].value];
    storage::ByteView bytes = expr.bytes;
    if (expr.kind == ExprKind::Read) {
      const Place& place = program_.places[expr.place];
      const Region& region = program_.regions[place.region];
      const Set changing = sets_.unite(survey_.flow.writtenAnywhere, inputs_);
      if (!place.isFixed() || region.external || region.section == Section::File ||
          place.offset + place.size > region.isSet.size() || !region.isSet[place.offset] ||
          sets_.intersect(footprints_.of(expr.place), changing) != 0) {
        return std::nullopt;
      }
      bytes = storage::ByteView(region.initial).substr(place.offset, place.size);
    }
    const std::string name(trim(program_.dialect().codePage.decode(bytes)));
    const bool isWord = std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
    return isWord && !name.empty() ? std::optional(name) : std::nullopt;
  }

  void gather(RequestId id) {
    const Request& request = requestOf(program_, id);
    Wiring& wiring = ports_.wiring[id];
    const size_t count = request.parameters.size();
    wiring.isRecorded = request.command->isRecorded;
    wiring.sends.resize(count);
    wiring.receives.resize(count);
    wiring.sendLayouts.resize(count);
    wiring.receiveLayouts.resize(count);
    const Command& command = *request.command;
    if (!survey_.reached[request.at] || footprints_.graph().calleesOf(request.at).isCertain ||
        (command.service == Service::File && command.statuses.size() < 2)) {
      return;
    }
    const auto* effect = effectAt(program_, request.at);
    const FileId file = effect != nullptr ? effect->file : FileId();
    const std::string resource = constantResource(request).value_or(request.resource);
    std::string name = resource.empty() ? command.name : command.name + " " + resource;
    // Two programs of one decision can each have a file of the same name.
    auto& namesakes = byName_[name];
    const auto [known, isNew] = namesakes.try_emplace({signatureOf(program_, request), file});
    if (isNew) {
      if (namesakes.size() > 1) name += fmt::format(" #{}", namesakes.size());
      known->second = ports_.all.add({std::move(name), &command, file});
    }
    wiring.port = known->second;
    ports_.all[wiring.port].requests.push_back(id);
  }

  Set looked() { return sets_.unite(survey_.ownReads, seenAtExit_); }

  /// The program itself, or its caller, can read it after the request.
  bool isRead(const Request& request, PlaceId place) {
    const Set bytes = sets_.intersect(footprints_.of(place), looked());
    return bytes != 0 && sets_.intersect(bytes, lifetimes_[request.at].liveAfter) != 0;
  }

  void findLifetimes() {
    Set bytes = 0;
    for (const Port& port : ports_.all) {
      for (const RequestId id : port.requests) {
        for (const Parameter& parameter : requestOf(program_, id).parameters) {
          if (isPruned(parameter)) bytes = sets_.unite(bytes, footprints_.of(parameter.place));
        }
        const Set details = footprints_.of(detailPlacesOf(requestOf(program_, id)));
        bytes = sets_.unite(bytes, sets_.intersect(details, looked()));
      }
    }
    if (bytes == 0) return;
    for (const Unit& unit : program_.units) {
      if (!decision_.interface.setsReturnCode || !unit.returnCode) continue;
      seenAtExit_ = sets_.unite(seenAtExit_, footprints_.of(unit.returnCode));
    }
    lifetimes_ = lifetimesOf(footprints_, bytes, inputs_, seenAtExit_);
  }

  std::vector<Layout> layoutsAt(const Request& request, const Parameter& parameter, PlaceId place,
                                bool isReceived, Shape& shape) {
    Area area = areaOf(program_, place);
    (isReceived ? area.isReceived : area.isSent) = true;
    const FormatId format = program_.places[place].format;
    const Category category = program_.formats[format].category;
    if (category == Category::Pointer || area.range.size == 0) return {};
    const bool isSql = request.command->service == Service::Sql;
    std::optional<Layout> only;
    if (category == Category::Group && isSql) only = shaper_.varcharOf(area, shape);
    if (parameter.content == Content::Map) only = shaper_.mapOf(area, shape);
    if (category != Category::Group && (category != Category::Alphanumeric || isSql) &&
        area.range.size == program_.formats[format].size) {
      only = shaper_.scalarOf(area, format, shape);
    }
    if (only && request.command->service != Service::Program) {
      for (Part& part : only->parts) part.field.fillsBytes = true;
    }
    if (only) return {*std::move(only)};
    // An area that goes out and comes back is the same record both ways.
    if (parameter.isPatch && isReceived) area.isSent = true;
    return shaper_.layoutsOf(area, shape);
  }

  std::vector<Layout> layoutsSent(const Request& request, const Parameter& parameter,
                                  Shape& shape) {
    const Expr& expr = program_.exprs[parameter.value];
    switch (expr.kind) {
      case ExprKind::Read:
        return layoutsAt(request, parameter, expr.place, false, shape);
      case ExprKind::Address:
        return {};
      case ExprKind::Text:
      case ExprKind::Repeat:
      case ExprKind::Slice:
        return {shaper_.lineOf(std::max<size_t>(expr.bytes.size(), 1))};
      case ExprKind::Function:
        if (expr.function != "LENGTH") return {shaper_.lineOf(1)};
        break;
      default:
        break;
    }
    return {shaper_.numberOf(std::clamp(expr.number.scale, 0, mostDecimals))};
  }

  /// Sites that pass one area get the same layouts.
  void prune(const Port& port, const Parameter& parameter, Layout& layout, Shape& shape) {
    const ByteRange range = areaOf(program_, parameter.place).range;
    Set live = 0;
    Set filled = sets_.of(footprints_.spanOf(range));
    for (const RequestId id : port.requests) {
      const Request& request = requestOf(program_, id);
      const bool passes = std::ranges::any_of(request.parameters, [&](const Parameter& other) {
        return isPruned(other) && areaOf(program_, other.place).range == range;
      });
      if (!passes) continue;
      live = sets_.unite(live, lifetimes_[request.at].liveAfter);
      filled = sets_.intersect(filled, lifetimes_[request.at].filledBefore);
    }
    Set settable = parameter.outputs.empty() ? live : 0;
    for (const Output& output : parameter.outputs) {
      settable = sets_.unite(settable, footprints_.of(output.place));
      if (output.isAlways) filled = sets_.subtract(filled, footprints_.of(output.place));
    }
    live = sets_.intersect(live, settable);
    std::vector<Part> kept;
    for (Part& part : layout.parts) {
      const Span span =
          footprints_.spanOf({range.region, range.offset + part.field.offset, part.field.size});
      if (!sets_.meets(live, span) || (part.isFiller && !part.isExamined)) {
        shape.unread.push_back(part.field.key);
        continue;
      }
      part.isOptional = parameter.isPatch && (sets_.meets(filled, span) ||
                                              !(part.isExamined || sets_.meets(looked(), span)));
      kept.push_back(std::move(part));
    }
    layout.parts = std::move(kept);
  }

  /// The member's position, if the value has any layout.
  template <class Layouts>
  std::optional<uint32_t> addMember(std::vector<Member>& members, const Parameter& parameter,
                                    std::vector<uint32_t>& positions, const Layouts& layoutsOf) {
    const size_t at = std::ranges::find(members, parameter.key, &Member::key) - members.begin();
    Shape fresh;
    Shape& shape = at < members.size() ? ports_.shapes[members[at].shape] : fresh;
    for (Layout& layout : layoutsOf(shape)) {
      if (!layout.parts.empty()) positions.push_back(addLayout(program_, shape, std::move(layout)));
    }
    if (positions.empty()) return std::nullopt;
    if (at == members.size())
      members.push_back({parameter.key, ports_.shapes.add(std::move(fresh))});
    members[at].isNullable =
        members[at].isNullable || (parameter.indicator && !followsPointer(program_, parameter));
    return at;
  }

  /// An SQL statement that succeeds gets no more than the fields that decide something.
  Carried carriedOf(const Request& request, const Parameter& field, NamedStatuses& named) {
    const bool isLookedAt = sets_.intersect(footprints_.of(field.place), survey_.ownReads) != 0 ||
                            survey_.usage.isExamined(areaOf(program_, field.place).range, 0);
    if (!isLookedAt) return Carried::Never;
    const bool isDiagnostic = request.command->service == Service::Sql && field.choices.empty() &&
                              !named.isCompared(field.place);
    return isDiagnostic || field.unsaid == Unsaid::Blank ? Carried::WithTrouble : Carried::Always;
  }

  bool passesPicture(PlaceId place, NamedStatuses& named) const {
    const storage::Format& format = program_.formatOf(place);
    return format.isBinary() &&
           std::ranges::any_of(named.numbersComparedWith(place), [&](int64_t limit) {
             return Integer(limit).abs() >= storage::pictureRange(format).high;
           });
  }

  void wire(Port& port, RequestId id, NamedStatuses& named) {
    const Request& request = requestOf(program_, id);
    Wiring& wiring = ports_.wiring[id];
    const bool isNamed = !request.resource.empty() || constantResource(request);
    for (uint32_t at = 0; at < request.parameters.size(); ++at) {
      const Parameter& parameter = request.parameters[at];
      if (parameter.value && !(isNamed && request.resourceParameter == at)) {
        wiring.sends[at] =
            addMember(port.sends, parameter, wiring.sendLayouts[at],
                      [&](Shape& shape) { return layoutsSent(request, parameter, shape); });
      }
      if (!parameter.place || comesFromClock(parameter)) continue;
      const std::optional<uint32_t> member =
          addMember(port.receives, parameter, wiring.receiveLayouts[at], [&](Shape& shape) {
            std::vector<Layout> all = layoutsAt(request, parameter, parameter.place, true, shape);
            shape.keepsLength = shape.keepsLength || parameter.lengthOut;
            shape.takesMore = shape.takesMore || !parameter.lengthKey.empty() ||
                              isSqlText(program_, request, parameter);
            for (Layout& layout : all) {
              if (isPruned(parameter)) prune(port, parameter, layout, shape);
            }
            return all;
          });
      wiring.receives[at] = member;
      if (member && parameter.isPatch) port.receives[*member].isPatch = true;
      if (member && passesPicture(parameter.place, named))
        port.receives[*member].passesPicture = true;
      if (member && parameter.unsaid) {
        port.receives[*member].isField = true;
        port.receives[*member].carried = carriedOf(request, parameter, named);
      }
      if (parameter.lengthKey.empty()) continue;
      port.lengthKey = parameter.lengthKey;
      port.readsLength =
          port.readsLength || (parameter.lengthOut && isRead(request, parameter.lengthOut));
    }
  }

  const Decision& decision_;
  AddedFormats& formats_;
  const Program& program_;
  Survey& survey_;
  Footprints& footprints_;
  BitSets& sets_;
  Shaper shaper_;
  Set inputs_;
  Set seenAtExit_;
  Ports ports_;
  std::map<std::string, std::map<std::pair<std::string, FileId>, PortId>> byName_;
  Store<InstructionId, Lifetime> lifetimes_;
};

}  // namespace

Survey::Survey(const FlowGraph& graph)
    : reached(graph.reached()), footprints(graph), flow(dataFlowOf(footprints)), usage(footprints) {
  const Program& program = graph.program();
  BitSets& sets = footprints.sets();
  for (const InstructionId id : program.instructions.ids()) {
    if (!reached[id]) continue;
    Footprint footprint = footprints.of(id);
    if (!graph.calleesOf(id).possible.empty()) {
      const Accesses accesses = accessesOf(program, id);
      footprint.reads = footprints.of(accesses.reads);
      footprint.writes = sets.unite(footprint.writes, footprints.of(accesses.mayWrite));
    } else if (const RequestId request = requestAt(graph, id)) {
      for (const Parameter& parameter : requestOf(program, request).parameters) {
        const PlaceId sent = parameter.value ? program.exprs[parameter.value].place : PlaceId();
        const bool isHandedOn = parameter.isPatch || parameter.key == "COMMAREA";
        if (!sent || !isHandedOn) continue;
        footprint.reads = sets.subtract(footprint.reads, footprints.of(sent));
        footprint.writes = sets.subtract(footprint.writes, footprints.of(sent));
      }
    }
    ownReads = sets.unite(ownReads, footprint.reads);
    ownWrites = sets.unite(ownWrites, footprint.writes);
  }
}

Ports portsOf(const Decision& decision, Survey& survey, AddedFormats& formats,
              Definitions definitions) {
  return PortBuilder(decision, survey, formats).run(std::move(definitions));
}

void copyKeys(const Ports& original, Ports& otherDialect) {
  if (original.shapes.size() != otherDialect.shapes.size()) return;
  for (const ShapeId id : otherDialect.shapes.ids()) {
    for (Layout& layout : otherDialect.shapes[id].layouts) {
      const auto isSameItem = [](const Part& a, const Part& b) {
        return a.field.item == b.field.item && a.field.rows == b.field.rows;
      };
      const std::vector<Layout>& others = original.shapes[id].layouts;
      const size_t at = &layout - otherDialect.shapes[id].layouts.data();
      if (at >= others.size() || !std::ranges::equal(others[at].parts, layout.parts, isSameItem)) {
        continue;
      }
      for (size_t part = 0; part < layout.parts.size(); ++part) {
        layout.parts[part].field.key = others[at].parts[part].field.key;
      }
    }
  }
}

}  // namespace cobeq::analysis
