// Records that wait in scratch files, parted by their keys, so that each part fits in memory.
#pragma once

#include <fstream>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/files.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::replay {

enum class Side : uint8_t { Legacy, New, Inputs };

struct Spilled {
  std::string_view key;
  std::string_view values;
  uint64_t number = 0;
  Side side = Side::Legacy;
  bool isLate = false;
};

/// Equal for equal values. `unpack` takes one off the front of `packed`.
void pack(const formats::Value& value, std::string& packed);
formats::Value unpack(std::string_view& packed);

class Spill {
 public:
  /// `bytes` is about the size of all that will be added.
  explicit Spill(uint64_t bytes);

  void add(const Spilled& record);
  /// Calls `visit` with all the records of each key, by side and then in their order.
  void forEachKey(const std::function<void(std::span<Spilled>)>& visit);

 private:
  std::filesystem::path pathOf(size_t part) const;
  void check(const std::ofstream& part) const;

  ScratchFolder folder_;
  std::vector<std::ofstream> parts_;
};

}  // namespace cobeq::replay
