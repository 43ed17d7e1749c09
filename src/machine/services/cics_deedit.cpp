// BIF DEEDIT, which keeps the digits of a field.
#include <vector>

#include "services/requests.hpp"

namespace cobeq::machine {
namespace {

/// Those whose EBCDIC byte has a zone from A to F and a digit, which is all that CICS looks at.
constexpr std::string_view zonedDigits = "µ~stuvwxyz^£¥·©§¶¼½¾{ABCDEFGHI}JKLMNOPQR\\÷STUVWXYZ";

Tracked isAmong(const Run& run, const Tracked& byte, std::string_view characters) {
  Tracked any = 0;
  for (const uint8_t one : run.codePage.encode(characters).value_or("")) {
    any = either(any, equal(byte, one));
  }
  return any;
}

}  // namespace

void deEdit(Run& run, const program::Effect& effect, uint32_t size) {
  if (size < 2) return;
  const Extent field{resolve(run, effect.receives.front()).extent.address, size};
  if (!run.memory.isSet(field)) run.restOn(Hazard::UnsetStorage);
  const uint8_t zero = run.codePage.of('0');
  const auto byteAt = [&](uint32_t at) { return run.memory.byteAt(field.address + at); };
  const auto holds = [&](const Tracked& truth) { return run.decide(Assumption::Chosen, truth); };
  const Tracked last = byteAt(size - 1);
  const bool isNegative = holds(either(
      isAmong(run, last, "-"), both(isAmong(run, byteAt(size - 2), "C"), isAmong(run, last, "R"))));
  std::vector<Tracked> kept;
  for (uint32_t at = 0; at < size; ++at) {
    if (holds(within(byteAt(at), zero, zero + 9))) kept.push_back(byteAt(at));
  }
  if (!isNegative && holds(isAmong(run, last, zonedDigits))) kept.push_back(last);
  kept.insert(kept.begin(), size - kept.size(), zero);
  if (isNegative) kept.back() = run.codePage.of("}JKLMNOPQR"[run.pin(kept.back()) - zero]);
  for (uint32_t at = 0; at < size; ++at) run.memory.setByte(field.address + at, kept[at]);
}

}  // namespace cobeq::machine
