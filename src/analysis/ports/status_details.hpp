// Statuses that differ from another only in details: an SQL warning, a count of rows, a RESP2.
#pragma once

#include <functional>
#include <string>

#include "ports/statuses.hpp"

namespace cobeq::analysis {

/// Whether the program can read the place after the request.
using IsRead = std::function<bool(const program::Request&, program::PlaceId)>;

/// Adds to the port's `statuses` those whose details the program can tell apart.
void addDetailedStatuses(const program::Program& program, NamedStatuses& named,
                         const IsRead& isRead, Port& port);

/// False unless the key of a reply names a detail, which the status then gets.
bool readDetail(const Port& port, const std::string& key, const formats::Value& value,
                const std::string& path, program::Status& status);
/// Adds the keys for the details in which the status differs from the port's first of that name.
void addDetails(const Port& port, const program::Status& status, formats::Object& reply);

}  // namespace cobeq::analysis
