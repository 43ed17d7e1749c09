// The bytes that a program's own statements can write, and those that other programs can.
#pragma once

#include "cobeq/analysis/calling.hpp"
#include "domain/layout.hpp"

namespace cobeq::prove {

/// Offsets in each region, in any order.
using Marks = Store<program::RegionId, std::vector<Extent>>;

/// By any statement that can run, or by anyone to whom one gives their address.
Marks writtenBytes(const analysis::Decision& decision);
/// Those that a program whose source is not at hand can change whenever it runs: EXTERNAL data, the
/// EIB, and all that any such program has been handed, since it may have kept the address.
Marks sharedBytes(const program::Program& program);
/// The places that a service is free to fill beyond their ends, since it has only their address:
/// those whose length is not known to fit, and IMS's I/O areas.
std::vector<program::PlaceId> overrunPlaces(const program::Program& program,
                                            const program::Effect& effect);
/// An address that is only kept, in a record that nothing reads there or passes on, stays at home.
bool letsAddressOut(const program::Program& program);

using analysis::isWithin;

}  // namespace cobeq::prove
