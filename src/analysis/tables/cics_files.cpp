// The CICS files that are state: one shape for all their records, and the place of their key.
#include <algorithm>
#include <map>

#include "cobeq/base/text.hpp"
#include "tables/plan.hpp"

namespace cobeq::analysis {
namespace {

using program::Parameter;
using program::Request;
using sql::Verb;

std::optional<Verb> fileVerbOf(const program::Command& command) {
  static const std::map<std::string, Verb, std::less<>> verbs{{"CICS READ", Verb::Read},
                                                              {"CICS WRITE", Verb::Write},
                                                              {"CICS REWRITE", Verb::Rewrite},
                                                              {"CICS DELETE", Verb::Erase},
                                                              {"CICS UNLOCK", Verb::Unlock},
                                                              {"CICS STARTBR", Verb::StartBrowse},
                                                              {"CICS RESETBR", Verb::ResetBrowse},
                                                              {"CICS READNEXT", Verb::ReadNext},
                                                              {"CICS READPREV", Verb::ReadPrevious},
                                                              {"CICS ENDBR", Verb::EndBrowse}};
  const auto found = verbs.find(command.name);
  return found != verbs.end() ? std::optional(found->second) : std::nullopt;
}

program::PlaceId placeNamedBy(const program::Program& program, const Parameter* parameter) {
  if (parameter == nullptr) return {};
  return parameter->place ? parameter->place : program.exprs[parameter->value].place;
}

class FilePlanner {
 public:
  FilePlanner(const program::Program& program, Ports& ports, const std::string& name,
              std::vector<PortId> own)
      : program_(program), ports_(ports), own_(std::move(own)), record_{name, true} {
    for (const formats::TableRecord& defined : *ports.definitions) {
      if (defined.isFile && defined.name == name) record_ = defined;
    }
    // The configuration cannot tell a file from a table.
    for (const formats::TableRecord& defined : *ports.definitions) {
      if (defined.name == name && defined.columns.empty() && !defined.keys.empty())
        record_.keys = defined.keys;
    }
    for (const PortId id : own_)
      std::ranges::copy(ports.all[id].requests, std::back_inserter(requests_));
  }

  void run(const Shaper& shaper) {
    std::string obstacle = findObstacle();
    std::map<std::pair<ShapeId, uint32_t>, uint32_t> places;
    if (obstacle.empty()) {
      gatherLayouts("INTO FROM", places);
      const bool isOnlyKey = shape_.layouts.empty();
      if (isOnlyKey) {
        gatherLayouts("RIDFLD", places);
        record_.keyOffset = 0;
        record_.keys.clear();
      }
      shaper.finish(shape_, true);
      if (shape_.layouts.empty() || !findKey(isOnlyKey))
        obstacle = "it is not known where its records have their key, which `keys` can say";
    }
    for (const PortId id : own_) ports_.all[id].whyScripted = obstacle;
    if (obstacle.empty()) wire(places);
  }

 private:
  std::string findObstacle() const {
    if (record_.name.empty()) return "the file's name is not known before the run";
    bool holds = false;
    bool browses = false;
    for (const program::RequestId id : requests_) {
      const Request& request = requestOf(program_, id);
      for (const char* option : {"RBA", "XRBA", "RRN", "TOKEN", "REQID", "DEBKEY", "DEBREC"}) {
        if (hasOption(request, option) || parameterOf(request, option) != nullptr)
          return "a file that is used with " + std::string(option) + " is not modelled";
      }
      holds = holds || hasOption(request, "UPDATE");
      browses = browses || fileVerbOf(*request.command) == Verb::StartBrowse;
    }
    for (const program::RequestId id : requests_) {
      const Request& request = requestOf(program_, id);
      const Verb verb = fileVerbOf(*request.command).value_or(Verb::Read);
      const bool hasKey = parameterOf(request, "RIDFLD") != nullptr;
      if (!holds && (verb == Verb::Rewrite || (verb == Verb::Erase && !hasKey)))
        return "the decision changes a record that it does not read for update";
      if (!browses && verb > Verb::StartBrowse) return "the decision does not start its browse";
      if (!hasKey && verb != Verb::Rewrite && verb != Verb::Erase && verb != Verb::Unlock &&
          verb != Verb::EndBrowse)
        return "a command has no RIDFLD";
    }
    return "";
  }

  /// `places` gets the position of each layout of the members with those keys.
  void gatherLayouts(std::string_view keys,
                     std::map<std::pair<ShapeId, uint32_t>, uint32_t>& places) {
    for (const auto side : {&Port::receives, &Port::sends}) {
      for (const PortId id : own_) {
        for (const Member& member : ports_.all[id].*side) {
          if (!isOneOf(member.key, keys)) continue;
          const Shape& its = ports_.shapes[member.shape];
          for (uint32_t at = 0; at < its.layouts.size(); ++at)
            places[{member.shape, at}] = addLayout(program_, shape_, its.layouts[at]);
          for (const Seat& seat : its.seats) {
            if (std::ranges::count(shape_.seats, seat) == 0) shape_.seats.push_back(seat);
          }
          shape_.keepsLength = shape_.keepsLength || its.keepsLength;
          shape_.takesMore = shape_.takesMore || its.takesMore;
        }
      }
    }
  }

  /// The fields that the configuration names, if they follow each other.
  bool findNamedKey() {
    for (const Layout& layout : shape_.layouts) {
      uint32_t end = 0;
      size_t found = 0;
      for (const Part& part : layout.parts) {
        const bool isNamed = std::ranges::count(record_.keys.front(), part.field.key) > 0;
        if (!isNamed || (found > 0 && part.field.offset != end)) continue;
        if (found++ == 0) record_.keyOffset = part.field.offset;
        end = part.field.offset + part.field.size;
      }
      record_.keyLength = end - record_.keyOffset;
      if (found == record_.keys.front().size()) return true;
    }
    return false;
  }

  /// The field that the key is moved to or from.
  std::optional<uint32_t> copiedKey(const ByteRange& key, const ByteRange& area) const {
    for (const program::Instruction& instruction : program_.instructions) {
      const auto* move = std::get_if<program::Move>(&instruction.operation);
      if (move == nullptr || !program_.exprs[move->from].place) continue;
      const ByteRange from = areaOf(program_, program_.exprs[move->from].place).range;
      for (const program::PlaceId place : move->to) {
        const ByteRange to = areaOf(program_, place).range;
        const ByteRange& field = from == key ? to : from;
        if ((from == key || to == key) && field.size == key.size && field.region == area.region &&
            field.offset >= area.offset && field.offset + field.size <= area.offset + area.size)
          return field.offset - area.offset;
      }
    }
    return std::nullopt;
  }

  void inferKey() {
    std::optional<uint32_t> named;
    std::optional<uint32_t> copied;
    for (const program::RequestId id : requests_) {
      const Request& request = requestOf(program_, id);
      const Parameter* field = parameterOf(request, "RIDFLD");
      const program::PlaceId key = placeNamedBy(program_, field);
      if (!key) continue;
      const ByteRange range = areaOf(program_, key).range;
      const auto length = hasOption(request, "GENERIC") || !field->length
                              ? std::nullopt
                              : constantOf(program_, field->length);
      record_.keyLength =
          std::max(record_.keyLength, std::min<uint32_t>(length.value_or(range.size), range.size));
      const Parameter* data = parameterOf(request, "INTO");
      const auto place =
          placeNamedBy(program_, data != nullptr ? data : parameterOf(request, "FROM"));
      if (!place) continue;
      const ByteRange area = areaOf(program_, place).range;
      if (range.region == area.region && range.offset >= area.offset &&
          range.offset + range.size <= area.offset + area.size)
        named = range.offset - area.offset;
      if (!copied) copied = copiedKey(range, area);
    }
    record_.isKeyGuessed = !named;
    const std::optional<uint32_t> likely =
        likelyKeyOffset(shape_.layouts.front(), record_.keyLength);
    // A record can have other keys too, such as that of the record which comes before it.
    record_.keyOffset =
        named.value_or(likely == 0 ? 0 : copied.value_or(likely.value_or(UINT16_MAX)));
  }

  bool findKey(bool isOnlyKey) {
    if (!record_.keys.empty()) {
      if (!findNamedKey()) return false;
    } else if (record_.keyLength == 0) {
      inferKey();
    }
    if (isOnlyKey) record_.keyOffset = record_.isKeyGuessed = false;
    const uint32_t end = record_.keyOffset + record_.keyLength;
    return record_.keyLength > 0 && std::ranges::any_of(shape_.layouts, [&](const Layout& layout) {
             return end <= layout.blank.size();
           });
  }

  /// Another task can take a record away or write it first, which no fixture's records can show.
  static void addInjected(Port& port) {
    const std::optional<Verb> verb = fileVerbOf(*port.command);
    const auto own = std::ranges::find(port.statuses, verb == Verb::Write ? "DUPREC" : "NOTFND",
                                       &program::Status::name);
    if (own == port.statuses.end() ||
        (verb != Verb::Write && verb != Verb::Erase && verb != Verb::StartBrowse))
      return;
    program::Status injected = *own;
    injected.kind = program::StatusKind::Failure;
    injected.isUsual = false;
    injected.remark = "another task";
    port.statuses.push_back(std::move(injected));
  }

  void wire(const std::map<std::pair<ShapeId, uint32_t>, uint32_t>& places) {
    const ShapeId shape = ports_.shapes.add(std::move(shape_));
    const TableId table = ports_.tables.add({record_, {{.shape = shape}}});
    for (const program::RequestId id : requests_) {
      const Request& request = requestOf(program_, id);
      Wiring& wiring = ports_.wiring[id];
      const Port& port = ports_.all[wiring.port];
      const sql::Statement access{.verb = fileVerbOf(*request.command).value_or(Verb::Read),
                                  .table = table};
      if (access.changesRows()) ports_.tables[table].record.isChanged = true;
      wiring.access = std::make_shared<sql::Statement>(access);
      for (size_t at = 0; at < request.parameters.size(); ++at) {
        const bool isSent = request.parameters[at].key == "FROM";
        const std::optional<uint32_t> member = isSent ? wiring.sends[at] : wiring.receives[at];
        if (!member || (!isSent && request.parameters[at].key != "INTO")) continue;
        for (uint32_t& layout : isSent ? wiring.sendLayouts[at] : wiring.receiveLayouts[at])
          layout = places.at({(isSent ? port.sends : port.receives)[*member].shape, layout});
      }
    }
    for (const PortId id : own_) {
      Port& port = ports_.all[id];
      port.isOfTables = true;
      addInjected(port);

      for (std::vector<Member>* members : {&port.sends, &port.receives}) {
        for (Member& member : *members) {
          if (isOneOf(member.key, "INTO FROM")) member.shape = shape;
        }
      }
    }
  }

  const program::Program& program_;
  Ports& ports_;
  std::vector<PortId> own_;
  std::vector<program::RequestId> requests_;
  formats::TableRecord record_;
  Shape shape_;
};

}  // namespace

std::optional<uint32_t> likelyKeyOffset(const Layout& layout, uint32_t size) {
  const auto endsKey = [&](const Part& part) {
    return part.field.offset + part.field.size == size;
  };
  if (layout.isPlain || std::ranges::any_of(layout.parts, endsKey)) return 0;
  const auto alike = std::ranges::find_if(
      layout.parts, [&](const Part& part) { return !part.isFiller && part.field.size == size; });
  return alike == layout.parts.end() ? std::nullopt : std::optional(alike->field.offset);
}

void addCicsFiles(const program::Program& program, const Shaper& shaper, Ports& ports) {
  std::map<std::string, std::vector<PortId>> byFile;
  bool hasNamelessChange = false;
  for (const PortId id : ports.all.ids()) {
    const Port& port = ports.all[id];
    const std::optional<Verb> verb = fileVerbOf(*port.command);
    if (!verb) continue;
    const std::string name(trim(std::string_view(port.name).substr(port.command->name.size())));
    byFile[name].push_back(id);
    hasNamelessChange = hasNamelessChange || (name.empty() && sql::Statement{*verb}.changesRows());
  }
  for (auto& [name, own] : byFile)
    FilePlanner(program, ports, hasNamelessChange ? "" : name, std::move(own)).run(shaper);
}

}  // namespace cobeq::analysis
