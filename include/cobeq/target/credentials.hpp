// The passwords and tokens by which a target is reached, which no evidence may keep.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/evidence.hpp"

namespace cobeq::target {

/// Stands for whatever is not shown.
inline constexpr std::string_view hiddenText = "***";

/// Takes them out of what a target has answered, in case it echoed them.
class Credentials {
 public:
  Credentials() = default;
  explicit Credentials(std::vector<std::string> texts);

  void add(const Credentials& other);
  void hideIn(std::string& text) const;
  void hideIn(formats::Value& value) const;
  void hideIn(formats::Evidence& evidence) const;
  void hideIn(formats::Cause& cause) const;

 private:
  void hideIn(std::vector<formats::Difference>& differences) const;

  std::vector<std::string> texts_;  ///< The longest first.
};

struct PublicCommand {
  /// Its programs, the files that it names, and the names of its options and variables. Any other
  /// word may be a password, and is `***`.
  std::string text;
  Credentials credentials;  ///< Those words, and their parts.
};

/// `command` is for /bin/sh, in the current folder.
PublicCommand publicCommandOf(std::string_view command);

}  // namespace cobeq::target
