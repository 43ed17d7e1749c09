// The GnuCOBOL compiler on the path.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <set>
#include <string>
#include <vector>

#include "cobeq/base/process.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::harness::gnucobol {

struct Compiler {
  std::string version;  ///< `3.1.2.0`.
  /// Words that it takes for no name. Many are free for that use on the mainframe. It is asked for
  /// them when they are first needed, which may throw an InputError.
  std::shared_future<std::set<std::string, std::less<>>> reservedWords;

  /// It is the release whose behaviour the `gnucobol` dialect describes.
  bool isReference() const { return version.starts_with("3.1.2"); }
};

/// Throws an InputError if `cobc` is not on the path or does not work.
Compiler findCompiler();

/// The flags that give a program the meaning of the `gnucobol` dialect with these options.
std::vector<std::string> referenceFlags(const storage::Dialect& dialect);

/// cobc hands file names to a shell, so `arguments` hold only names of our own, within `folder`.
ProcessResult runCobc(const std::filesystem::path& folder, std::vector<std::string> arguments);

}  // namespace cobeq::harness::gnucobol
