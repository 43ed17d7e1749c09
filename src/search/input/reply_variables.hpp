// The variables that stand for a decision's records and replies.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cobeq/analysis/ports.hpp"
#include "input/extracts.hpp"
#include "input/record_sequence.hpp"

namespace cobeq::search {

class Space;
using ParcelId = Id<struct ParcelTag>;

/// One record, or one value of one reply. The parcels of one list have like variables, in a row.
struct Parcel {
  struct View {
    storage::Bytes image;  ///< With the plain values of the parts that decide nothing.
    std::vector<uint32_t> slots;
  };

  analysis::ShapeId shape;
  std::vector<View> views;         ///< For each layout.
  std::optional<uint32_t> layout;  ///< The variable that chooses one, if there are several.
  /// The variable that is 1 if an offered record has the key asked for, a value is null, or a patch
  /// has its optional parts.
  std::optional<uint32_t> flag;
  /// The variable that is the length of a record, as far as its layout is that long.
  std::optional<uint32_t> length;
  IdRange<Id<struct SlotTag>> slots;
  uint32_t first = 0;
  uint32_t count = 0;
};

struct FileSupply {
  /// The variable that counts its records. Those past the last parcel repeat that one.
  std::optional<uint32_t> count;
  std::vector<ParcelId> records;
  std::vector<ParcelId> offers;  ///< Records that come into being when their key is asked for.
};

struct PortSupply {
  std::vector<uint32_t> statuses;  ///< For each occurrence, the variable that chooses its status.
  std::vector<std::vector<ParcelId>>
      values;  ///< For each member; later occurrences take them in turn.
  /// In their place, for a member that has `choices`: the variable of each occurrence.
  std::vector<std::vector<uint32_t>> picks;
  std::vector<uint32_t> lengths;  ///< Of each occurrence's data, if the program reads that.
};

struct ReplyVariables {
  Store<ParcelId, Parcel> parcels;
  Store<program::FileId, FileSupply> files;
  Store<analysis::PortId, PortSupply> ports;
  /// For a shape of several layouts: a bit for each that has what an instruction reads of it.
  Store<analysis::ShapeId, std::unordered_map<uint32_t, uint64_t>> votes;
  std::vector<Sequence> sequences;
  Extracts extracts;
  bool hasLayouts = false;  ///< Some shape has votes.
  bool isEmpty = true;
  /// It is pseudo-conversational, so its first RECEIVE gets the input that has started the task.
  bool startsOnInput = false;
};

ReplyVariables planReplyVariables(const analysis::Decision& decision, const Usage& usage,
                                  Extracts extracts, const std::map<Span, std::string>& dates,
                                  Space& space);

/// It is a field of a record or of a reply.
bool isInRecord(const analysis::Decision& decision, program::ItemId item);

}  // namespace cobeq::search
