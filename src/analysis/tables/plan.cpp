#include "tables/plan.hpp"

#include <algorithm>
#include <deque>

#include "tables/catalogue.hpp"
#include "tables/parse.hpp"

namespace cobeq::analysis {
namespace {

using program::Request;
using sql::Verb;

std::string verbOf(const Request& request) {
  return request.command->name.substr(request.command->name.find(' ') + 1);
}

bool asksIdentity(const Request& request) {
  return request.text.find("IDENTITY_VAL_LOCAL") != std::string::npos &&
         receiversOf(request).size() == 1 &&
         std::ranges::none_of(request.parameters, [](const auto& one) { return bool(one.value); });
}

bool canChange(const Request& request) {
  return isOneOf(verbOf(request), "INSERT UPDATE DELETE MERGE TRUNCATE") ||
         request.text.find("FINAL TABLE") != std::string::npos ||
         request.text.find("OLD TABLE") != std::string::npos;
}

class SqlPlanner {
 public:
  SqlPlanner(const program::Program& program, Ports& ports) : program_(program), ports_(ports) {}

  Catalogue run() {
    for (const PortId id : ports_.all.ids()) {
      if (ports_.all[id].command->service != program::Service::Sql) continue;
      for (const program::RequestId request : ports_.all[id].requests) read(request, id);
    }
    for (DataAccess& access : all_) findCursor(access);
    // An obstacle takes its statement's columns away, and can spread to others.
    while (true) {
      while (spreadObstacles()) {
      }
      const size_t known = obstacleCount();
      std::deque<DataAccess> bound;
      Catalogue catalogue = bind(bound);
      for (size_t at = 0; at < all_.size(); ++at) all_[at].obstacle = bound[at].obstacle;
      if (obstacleCount() != known) continue;
      for (DataAccess& access : bound) findAtoms(access, bound, catalogue);
      for (DataAccess& access : bound) wire(access, catalogue);
      return catalogue;
    }
  }

 private:
  const Request& requestOf(const DataAccess& access) const {
    return program::requestOf(program_, access.request);
  }

  void read(program::RequestId id, PortId port) {
    const Request& request = program::requestOf(program_, id);
    const std::string verb = verbOf(request);
    hasSavepoints_ = hasSavepoints_ || verb == "SAVEPOINT";
    const bool isRead = isOneOf(verb, "SELECT VALUES") ||
                        (verb == "SET" && isOneOf(sql::Tokens(request.text).word(1), "? ("));
    if (asksIdentity(request) ||
        (!isRead && !canChange(request) && !isOneOf(verb, "OPEN FETCH CLOSE EXECUTE")))
      return;
    DataAccess& access = all_.emplace_back(DataAccess{id, port});
    try {
      if (verb == "EXECUTE") throw sql::Obstacle{"it is dynamic SQL"};
      if (isOneOf(verb, "MERGE TRUNCATE")) throw sql::Obstacle{verb + " is not modelled"};
      if (!isOneOf(verb, "FETCH CLOSE")) {
        access.statement = sql::parseStatement(program_, request);
      } else {
        access.statement.verb = verb == "FETCH" ? Verb::Fetch : Verb::Close;
        if (isOneOf(sql::Tokens(request.text).word(1),
                    "PRIOR FIRST LAST CURRENT BEFORE AFTER ABSOLUTE RELATIVE SENSITIVE"))
          throw sql::Obstacle{"its cursor scrolls"};
      }
    } catch (sql::Obstacle& obstacle) {
      access.obstacle = std::move(obstacle.reason);
    }
    if (isOneOf(verb, "OPEN FETCH CLOSE")) access.statement.cursorName = request.resource;
  }

  void findCursor(DataAccess& access) {
    if (access.statement.cursorName.empty()) return;
    const auto unitOf = [&](const DataAccess& one) {
      return program_.paragraphs[program_.instructions[requestOf(one).at].paragraph].unit;
    };
    const auto opening = std::ranges::find_if(all_, [&](const DataAccess& other) {
      return verbOf(requestOf(other)) == "OPEN" && unitOf(other) == unitOf(access) &&
             other.statement.cursorName == access.statement.cursorName;
    });
    if (opening == all_.end()) {
      access.obstacle = "the decision does not open its cursor";
    } else {
      access.statement.cursor = opening - all_.begin();
    }
  }

  size_t obstacleCount() const {
    return std::ranges::count_if(all_, [](const auto& one) { return !one.obstacle.empty(); });
  }

  /// What a scripted statement changes is not known, so nothing else can use that table.
  /// Returns whether another statement has an obstacle now.
  bool spreadObstacles() {
    const size_t known = obstacleCount();
    std::map<std::string, std::string> spoiled;
    for (const formats::TableRecord& table : *ports_.definitions) {
      if (!table.isFile && !table.obstacle.empty())
        spoiled[table.name] = table.name + " is not modelled, since " + table.obstacle;
    }
    for (const DataAccess& access : all_) {
      const Request& request = requestOf(access);
      if (!canChange(request) || (access.obstacle.empty() && !hasSavepoints_)) continue;
      spoiled.try_emplace(request.resource, hasSavepoints_
                                                ? "a savepoint is not modelled"
                                                : ports_.all[access.port].name + " changes " +
                                                      request.resource + ", and is not modelled");
    }
    for (DataAccess& access : all_) {
      const auto take = [&](const std::string& obstacle) {
        if (access.obstacle.empty()) access.obstacle = obstacle;
      };
      const auto check = [&](const std::string& table) {
        if (spoiled.contains(table)) take(spoiled[table]);
      };
      check(access.statement.target);
      sql::inEachQuery(access.statement.query, [&](const sql::Query& query) {
        for (const sql::Source& source : query.from) check(source.name);
      });
      for (const DataAccess& other : all_) {
        const auto& cursor = access.statement.cursor;
        if (other.port == access.port || (cursor && other.statement.cursor == cursor))
          take(other.obstacle);
      }
    }
    return obstacleCount() != known;
  }

  Catalogue bind(std::deque<DataAccess>& bound) {
    bound = all_;
    std::vector<DataAccess*> open;
    for (DataAccess& access : bound) {
      if (access.statement.cursor) access.opening = &bound[*access.statement.cursor];
      ports_.wiring[access.request].columns.clear();
      if (access.obstacle.empty()) open.push_back(&access);
    }
    Catalogue catalogue{*ports_.definitions};
    resolveNames(catalogue, open);
    if (std::ranges::all_of(open, [](const DataAccess* one) { return one->obstacle.empty(); }))
      inferTypes(program_, catalogue, open, ports_.wiring);
    return catalogue;
  }

  void findAtoms(DataAccess& access, const std::deque<DataAccess>& bound,
                 const Catalogue& catalogue) const {
    if (!access.obstacle.empty() || access.statement.verb == Verb::Fetch) return;
    const auto receiving = std::ranges::find_if(bound, [&](const DataAccess& other) {
      return other.statement.verb == Verb::Fetch
                 ? other.opening == &access
                 : other.statement.verb == Verb::Select && &other == &access;
    });
    addAtoms(program_, catalogue, requestOf(access),
             receiving != bound.end() ? &requestOf(*receiving) : nullptr, access.statement);
  }

  /// Each side that takes rows of its own gets a success for which they come into being.
  static void addAims(const sql::Statement& statement, Port& port) {
    for (uint32_t atom = 0; atom < statement.atoms.size(); ++atom) {
      for (uint8_t side = 0; side < sql::sideCount; ++side) {
        const std::optional aim = std::pair(atom, side);
        if ((statement.atoms[atom].sidesTaken >> side & 1) == 0 ||
            std::ranges::count(port.statuses, aim, &program::Status::aim) > 0)
          continue;
        port.statuses.push_back(port.statuses.front());
        port.statuses.back().aim = aim;
      }
    }
  }

  void wire(DataAccess& access, Catalogue& catalogue) {
    Port& port = ports_.all[access.port];
    port.whyScripted = access.obstacle;
    if (!access.obstacle.empty()) return;
    port.isOfTables = true;
    sql::Statement& statement = access.statement;
    if (statement.table) catalogue.tables[statement.table].record.isChanged = true;
    if (statement.verb == Verb::Fetch) statement.query = {};
    const sql::Statement& asked =
        statement.verb == Verb::Fetch ? access.opening->statement : statement;
    if (statement.verb != Verb::Open) addAims(asked, port);
    if ((statement.verb == Verb::Select || statement.verb == Verb::Fetch) &&
        !canRefuseNull(catalogue, asked, requestOf(access)))
      std::erase_if(port.statuses,
                    [](const auto& one) { return one.name == "-305" && !one.isUsual; });
    ports_.wiring[access.request].access = std::make_shared<sql::Statement>(statement);
  }

  const program::Program& program_;
  Ports& ports_;
  std::deque<DataAccess> all_;
  bool hasSavepoints_ = false;
};

std::optional<std::vector<uint32_t>> columnsNamed(const Catalogue& catalogue, TableId id,
                                                  std::span<const std::string> names) {
  std::vector<uint32_t> columns;
  for (const std::string& name : names) {
    const std::optional<uint32_t> column = catalogue.findColumn(id, name);
    if (!column || catalogue.tables[id].columns[*column].kind == sql::Kind::Unknown) return {};
    columns.push_back(*column);
  }
  return columns;
}

/// Only the keys whose columns the rows have, and the references within the decision, are kept.
void addKeys(Catalogue& catalogue) {
  for (const TableId id : catalogue.tables.ids()) {
    Table& table = catalogue.tables[id];
    std::erase_if(table.record.keys, [&](const std::vector<std::string>& names) {
      const auto key = columnsNamed(catalogue, id, names);
      if (key) table.keys.push_back(*key);
      return !key;
    });
  }
  for (const TableId id : catalogue.tables.ids()) {
    Table& table = catalogue.tables[id];
    std::erase_if(table.record.foreignKeys, [&](formats::ForeignKey& key) {
      for (const TableId parent : catalogue.tables.ids()) {
        const formats::TableRecord& its = catalogue.tables[parent].record;
        if (its.name != key.parent || parent == id) continue;
        if (key.parentColumns.empty() && !its.keys.empty()) key.parentColumns = its.keys.front();
        const auto own = columnsNamed(catalogue, id, key.columns);
        const auto theirs = columnsNamed(catalogue, parent, key.parentColumns);
        if (!own || !theirs || own->size() != theirs->size()) break;
        table.references.push_back({*own, parent, *theirs, key.onDelete});
        return false;
      }
      return true;
    });
  }
  for (size_t round = 0; round < catalogue.tables.size(); ++round) {
    for (Table& table : catalogue.tables) {
      for (const ParentLink& reference : table.references) {
        if (reference.onDelete != "RESTRICT" && catalogue.tables[reference.parent].record.isChanged)
          table.record.isChanged = true;
      }
    }
  }
}

void addShape(const program::Program& program, Shaper& shaper, AddedFormats& formats,
              program::PlaceId host, const std::string& name, TableColumn& column, Ports& ports) {
  const program::Column& type = column.type;
  column.format = column.kind == sql::Kind::Number ? formats.packed(type.length, type.scale)
                  : column.kind == sql::Kind::Text
                      ? formats.text(type.length)
                      : formats.text(shapeOfMoment(column.kind).size());
  Shape shape{.form = Form::Scalar};
  Layout layout = shaper.lineOf(program.formats[column.format].size);
  Field& field = layout.parts.front().field;
  field.key = name;
  field.format = column.format;
  if (host) {
    const Area area = areaOf(program, host);
    if (!isMoment(column.kind)) field.item = area.item;
    shape.seats.push_back({area.range.region, area.range.offset, 0, area.range.size});
  }
  shape.layouts.push_back(std::move(layout));
  column.shape = ports.shapes.add(std::move(shape));
}

/// These keep their replies, and are no calls.
void wireOthers(const program::Program& program, Ports& ports) {
  ports.recordsCalls = false;
  for (const Port& port : ports.all) {
    for (const program::RequestId id : port.requests) {
      const Request& request = requestOf(program, id);
      const std::string& name = request.command->name;
      Wiring& wiring = ports.wiring[id];
      const bool rollsBack = name.ends_with("ROLLBACK") && request.text.find(" TO ") == name.npos;
      if (name == "CICS SYNCPOINT" || name == "SQL COMMIT" || rollsBack || asksIdentity(request)) {
        wiring.access = std::make_shared<sql::Statement>(sql::Statement{rollsBack ? Verb::Rollback
                                                                        : asksIdentity(request)
                                                                            ? Verb::Identity
                                                                            : Verb::Commit});
      }
      const bool isPlainReturn = name == "CICS RETURN" && request.parameters.empty();
      if (wiring.access || isPlainReturn || request.command->takesLock ||
          request.command->freesLock || name == "SQL LOCK" || name == "SQL CONNECT")
        wiring.isRecorded = false;
      ports.recordsCalls = ports.recordsCalls || wiring.isRecorded;
    }
  }
}

}  // namespace

void addTables(const program::Program& program, Shaper& shaper, AddedFormats& formats,
               Ports& ports) {
  Catalogue catalogue = SqlPlanner(program, ports).run();
  addKeys(catalogue);
  for (const TableId id : catalogue.tables.ids()) {
    Table& table = catalogue.tables[id];
    for (uint32_t at = 0; at < table.columns.size(); ++at) {
      if (table.columns[at].kind == sql::Kind::Unknown) continue;
      addShape(program, shaper, formats, catalogue.hosts[{id, at}], table.record.columns[at].name,
               table.columns[at], ports);
    }
  }
  ports.tables = std::move(catalogue.tables);
  addCicsFiles(program, shaper, ports);
  wireOthers(program, ports);
}

}  // namespace cobeq::analysis
