// How source files are found and read, and the reader's limits.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/front/source/folder_index.hpp"

namespace cobeq::source {

enum class Format : uint8_t {
  Fixed,     ///< Indicator in column 7, program text in columns 8 to 72.
  Variable,  ///< As Fixed, with no right margin.
  Free,
};

/// `fixed`, `variable` or `free`, in any letter case.
std::optional<Format> formatNamed(std::string_view name);

struct ReadOptions {
  std::vector<std::filesystem::path> folders;  ///< Searched after the source's own.
  std::string encoding;                        ///< An iconv name; empty for UTF-8.
  /// Until a directive says otherwise. A program whose first header starts left of column 8 can
  /// only be free, and is read so.
  Format format = Format::Fixed;
  uint32_t tabWidth = 8;
  /// Copies of these options share it, from any thread, so that each folder is listed once.
  std::shared_ptr<FolderIndex> index = std::make_shared<FolderIndex>();
};

namespace limits {
inline constexpr uint64_t fileBytes = uint64_t{64} << 20;
inline constexpr uint32_t lineBytes = 100'000;
inline constexpr uint32_t copyDepth = 50;
inline constexpr uint32_t copies = 20'000;     ///< COPY statements carried out for one source.
inline constexpr uint32_t tokens = 4'000'000;  ///< Of one source, after COPY and REPLACE.
inline constexpr uint32_t errors = 50;         ///< Reported for one source.
}  // namespace limits

}  // namespace cobeq::source
