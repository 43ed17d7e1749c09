// Where each input of a `given` lies among its bytes.
#pragma once

#include <functional>

#include "input/loaded_input.hpp"
#include "input/space.hpp"

namespace cobeq::search {

/// A slot in one call, record or reply.
struct Site {
  enum class Holder : uint8_t { Interface, Record, Reply, Row };

  const Slot* slot = nullptr;
  Holder holder = Holder::Interface;
  uint32_t list = 0;  ///< The assignment, the file, the port or the table.
  uint32_t row = 0;
  uint32_t piece = 0;   ///< Of a reply; a row's column.
  uint32_t offset = 0;  ///< In the holder's bytes.
  const Parcel* parcel = nullptr;
};

/// In order, with those that touch made one.
std::vector<analysis::Assignment> contiguous(std::vector<analysis::Assignment> start);

/// Gets all the bytes of the site's holder.
using SiteVisitor = std::function<void(const Site&, storage::ByteView)>;

/// `start` is `contiguous`.
void visitInterface(const Space& space, std::span<const analysis::Assignment> start,
                    const SiteVisitor& visit);
void visitReplies(const analysis::Decision& decision, const Space& space,
                  const analysis::Staged& staged, const SiteVisitor& visit);
void visitRow(const Space& space, analysis::TableId table, uint32_t position,
              const analysis::Row& row, const SiteVisitor& visit);
/// The rows of the tables too.
void visitRecords(const Space& space, const analysis::Staged& staged, const SiteVisitor& visit);

/// Null if the file has no variables.
const Parcel* parcelOf(const Space& space, program::FileId file);

}  // namespace cobeq::search
