// What a job has left in its files and on standard output, keyed as a fixture's `expect` is.
#pragma once

#include "cobeq/batch/job_target.hpp"

namespace cobeq::batch {

/// One file of one run of the job.
struct PlacedFile {
  const JobFile* file = nullptr;
  std::filesystem::path path;
  std::optional<std::string> given;  ///< What it held at the start, if the program reads it.
};

/// `$written`, `$files` and `$display`. A masked file is not read. Throws an InputError for a file
/// that is not in its form.
formats::Object leavingsOf(const analysis::Decision& decision, std::span<const PlacedFile> files,
                           std::string_view output, const formats::Fixture& fixture,
                           target::Normalisations normalisations);

/// The fixture expects a relative record of all zero bytes, which would be read as an empty slot.
bool expectsEmptySlot(const analysis::Decision& decision, const JobFile& file,
                      const formats::Object& expect);

}  // namespace cobeq::batch
