// Services and absent programs that answer at random, and change all that they may. What that is
// comes from the language, and not from what lowering says of a request.
#pragma once

#include <algorithm>
#include <random>
#include <set>

#include "cobeq/front/program/request.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/world.hpp"

namespace cobeq::search {

class RandomWorld : public machine::World {
 public:
  explicit RandomWorld(uint32_t seed) : random_(seed + 1) {}

  int requests = 0;

  machine::Stock stock(machine::Machine&, program::FileId) override { return {}; }

  machine::Response respond(machine::Machine& machine, program::RequestId id, uint32_t,
                            std::span<const machine::Held>, const machine::Room&) override {
    ++requests;
    const program::Program& program = *machine.decision().program;
    const program::Request& request = requestOf(program, id);
    const program::Service service = request.command->service;
    const bool runsProgram =
        service == program::Service::Program || request.command->name == "CICS LINK";
    for (const program::Parameter& parameter : request.parameters) {
      if (!parameter.place) continue;
      const program::Place& place = program.places[parameter.place];
      if (runsProgram) {
        kept_.emplace(place.region, place.offset, program.regions[place.region].size);
      } else {
        scribble(machine, place.region, place.offset, place.offset + place.size);
      }
    }
    for (const auto& [region, begin, end] : kept_) {
      if (runsProgram) scribble(machine, region, begin, end);
    }
    for (const program::RegionId region : program.regions.ids()) {
      const program::Region& it = program.regions[region];
      if ((runsProgram && it.external) ||
          (service == program::Service::Sql && it.name == "SQLCA") ||
          (service != program::Service::Sql && it.name == "DFHEIBLK"))
        scribble(machine, region, 0, it.size);
    }
    const std::vector<program::Status>& statuses = request.command->statuses;
    return {&statuses[random_() % 2 == 0 ? 0 : random_() % statuses.size()]};
  }

  machine::Held plainCell(machine::Machine& machine, analysis::TableId table, uint32_t column,
                          uint32_t) override {
    const analysis::Decision& decision = machine.decision();
    const storage::Dialect& dialect = decision.program->dialect();
    const storage::Format& format =
        decision.program->formats[decision.ports->tables[table].columns[column].format];
    storage::Bytes bytes(format.size, static_cast<char>(dialect.codePage.of('1')));
    if (format.isNumeric()) storage::encodeNumber(format, dialect, random_() % 4, bytes);
    return {machine.hold(bytes), format.size, 0};
  }

 private:
  /// Mostly with digits, which leave a number valid.
  void scribble(machine::Machine& machine, program::RegionId region, uint32_t begin, uint32_t end) {
    const storage::CodePage& codePage = machine.decision().program->dialect().codePage;
    const std::string_view alphabet = "00112359YW";
    for (uint32_t at = begin; at < end; ++at) {
      const auto byte = static_cast<char>(codePage.of(alphabet[random_() % alphabet.size()]));
      if (random_() % (at == begin ? 2 : 4) == 0) machine.put(region, at, {&byte, 1});
    }
  }

  std::minstd_rand random_;
  std::set<std::tuple<program::RegionId, uint32_t, uint32_t>> kept_;  ///< Addresses.
};

}  // namespace cobeq::search
