// The ids of a program's parts. One source gives the same ids in every dialect, except for
// formats, whose sizes differ.
#pragma once

#include "cobeq/base/id.hpp"

namespace cobeq::program {

using ArmId = Id<struct ArmTag>;
using ExprId = Id<struct ExprTag>;
using FileId = Id<struct FileTag>;
using FormatId = Id<struct FormatTag>;
using InstructionId = Id<struct InstructionTag>;
using ItemId = Id<struct ItemTag>;
using ParagraphId = Id<struct ParagraphTag>;
using PlaceId = Id<struct PlaceTag>;
using PredicateId = Id<struct PredicateTag>;
using RegionId = Id<struct RegionTag>;
using RequestId = Id<struct RequestTag>;
using StatementId = Id<struct StatementTag>;
using UnitId = Id<struct UnitTag>;

}  // namespace cobeq::program
