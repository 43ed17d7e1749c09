// The variables that stand for a decision's records and replies.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cobeq/analysis/ports.hpp"
#include "input/extracts.hpp"
#include "input/slot.hpp"

namespace cobeq::search {

class Space;
using ParcelId = Id<struct ParcelTag>;

/// A record, or one value of a reply, in each row of its stream.
struct Parcel {
  struct View {
    storage::Bytes blank;
    std::vector<uint32_t> slots;   ///< In order.
    std::vector<Slot> unexamined;  ///< Texts that decide nothing, and so are always plain.
  };

  StreamId stream;
  analysis::ShapeId shape;
  std::vector<View> views;         ///< For each layout.
  std::optional<uint32_t> layout;  ///< The variable that chooses one, if there are several.
  /// The variable that is 1 if an offered record has the key asked for, a value is null, or a patch
  /// has its optional parts.
  std::optional<uint32_t> flag;
  /// The variable that is the length of a record, as far as its layout is that long.
  std::optional<uint32_t> length;
  IdRange<Id<struct SlotTag>> slots;
};

struct FileSupply {
  ParcelId records;
  ParcelId offers;  ///< Records that come into being when their key is asked for.
};

/// The replies to one request, or to all those of a cursor or a file's verb.
struct ReplySupply {
  StreamId stream;
  uint32_t status = 0;           ///< The variable that chooses it.
  std::vector<ParcelId> values;  ///< For each member of the port.
  /// In their place, for a member that has `choices`: the variable that picks one.
  std::vector<uint32_t> picks;
  std::optional<uint32_t> length;  ///< Of the data, if the program reads that.
};

/// What an instruction tells of the layout of the record that it reads.
struct Vote {
  uint64_t layouts = 0;  ///< A bit for each that has what it reads.
  bool isFirm = false;   ///< It reads a packed or binary number, which counts for more than text.
};

struct ReplyVariables {
  Store<StreamId, Stream> streams;
  Store<ParcelId, Parcel> parcels;
  Store<program::FileId, FileSupply> files;
  Store<analysis::TableId, std::vector<ParcelId>> columns;
  std::vector<ReplySupply> replies;
  Store<program::RequestId, uint32_t> replyOf;    ///< In `replies`, if the request has a port.
  Store<analysis::PortId, uint32_t> occurrences;  ///< How often it can be asked, up to a few.
  /// For a shape of several layouts: by the instruction.
  Store<analysis::ShapeId, std::unordered_map<uint32_t, Vote>> votes;
  Extracts extracts;
  bool hasLayouts = false;  ///< Some shape has votes.
  bool isEmpty = true;
  /// It is pseudo-conversational, so its first RECEIVE gets the input that has started the task.
  bool startsOnInput = false;
};

ReplyVariables planReplyVariables(const analysis::Decision& decision,
                                  const formats::DecisionConfiguration& configuration,
                                  const std::map<Span, std::string>& dates, Space& space);

/// It is a field of a record or of a reply.
bool isInRecord(const analysis::Decision& decision, program::ItemId item);

}  // namespace cobeq::search
