#include "fixed.hpp"

#include "cobeq/machine/answer.hpp"

namespace cobeq::generate {

std::shared_ptr<const Fixed> fixedOf(machine::Machine& machine, const suite::Object& given) {
  if (machine::loadGiven(machine, given)) return nullptr;
  Fixed fixed{std::get<0>(decision::assignmentsOf(machine.decision(), given)),
              std::make_shared<decision::Staged>(
                  std::get<0>(decision::stagedOf(machine.decision(), given)))};
  fixed.start.push_back({machine::clockRegion, 0,
                         storage::Bytes(machine.bytesOf(
                             {.region = machine::clockRegion, .size = machine::clockSize}))});
  return std::make_shared<Fixed>(std::move(fixed));
}

void loadFixed(machine::Machine& machine, const Fixed& fixed) {
  machine.reset();
  for (const decision::Assignment& bytes : fixed.start)
    machine.put(bytes.region, bytes.offset, bytes.bytes);
  machine.stage(fixed.staged);
}

}  // namespace cobeq::generate
