// The blocks in which a service describes its last request: SQLCA, EIB, DIB, PCB and AIB. A request
// gets a status place or a parameter for each field that the program can look at.
#pragma once

#include <string>
#include <vector>

#include "requests/requests.hpp"

namespace cobeq::program {

struct BlockField {
  std::string key;
  PlaceId place;
  uint32_t offset = 0;  ///< In the block.
};

/// The elementary items of a block that are in no table and redefine nothing.
std::vector<ItemId> leavesOf(const Program& program, ItemId block);
/// The fields whose bytes the program names, through any item. The block's own name counts if
/// `isNamedAsData`.
std::vector<BlockField> fieldsInUse(Lowering& at, ItemId block, bool isNamedAsData);
/// Adds a field that the reply may carry with any status.
void receiveField(Request& request, const BlockField& field, Unsaid unsaid = Unsaid::Unknown);

// Each takes a request that has its command and parameters.
void addSqlca(Lowering& at, Request& request);
void addEib(Lowering& at, Request& request);
void addDib(Lowering& at, Request& request);

}  // namespace cobeq::program
