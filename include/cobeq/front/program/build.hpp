// From source files to a Program: read once, then laid out and lowered for each dialect.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/front/program/program.hpp"
#include "cobeq/front/source/options.hpp"

namespace cobeq::syntax {
struct Condition;
}

namespace cobeq::program {

namespace limits {
inline constexpr uint32_t recordBytes = 128U << 20;   ///< Of one record, LINKAGE included.
inline constexpr uint32_t storageBytes = 256U << 20;  ///< Of a program and its callees.
inline constexpr uint32_t tableDimensions = 16;
inline constexpr uint32_t spelledOutRows = 100'000;  ///< That ALL subscripts stand for.
inline constexpr uint32_t calledFiles = 1000;
}  // namespace limits

/// A COBOL condition from the configuration, with its place there.
struct WrittenAssumption {
  std::string text;
  Position position;
  std::string sourceLine;
  bool isProperty = false;  ///< It is about the exit, and not the inputs.
  std::shared_ptr<const syntax::Condition> condition;  ///< Set by reading.
};

/// A parsed source file, with those of the programs that it calls, directly or not.
struct Bundle {
  std::shared_ptr<source::Sources> sources;
  std::vector<std::shared_ptr<const syntax::SourceFile>>
      files;  ///< The first is the one asked for.
  /// Which of `files` was found for a called name, in upper case.
  std::map<std::string, uint32_t> fileOfName;
  /// The reader's and the parser's, and one for each callee that was found but cannot be read.
  Diagnostics warnings;
  std::vector<WrittenAssumption> assumptions;  ///< They name the data of the program that is built.
  /// The file and first token of each amended statement that stands for a calculation, so that its
  /// paragraph keeps its rule.
  std::vector<std::pair<uint32_t, uint32_t>> calculations;
};

/// Throws InputError if the file itself or an assumption cannot be read or parsed.
Bundle readBundle(const std::filesystem::path& path, const source::ReadOptions& options,
                  std::vector<WrittenAssumption> assumptions = {});
/// As if `text` were the content of a file called `name`.
Bundle readBundleText(const std::string& name, std::string text,
                      const source::ReadOptions& options = {},
                      std::vector<WrittenAssumption> assumptions = {});

struct OutermostProgram {
  std::string name;
  uint32_t indexInFile = 0;
};

/// The programs of the first file that are nested in no other, in source order.
std::vector<OutermostProgram> outermostPrograms(const Bundle& bundle);

/// Builds a program of the first file, with its callees. Its CBL and PROCESS lines override the
/// dialect's options. Throws InputError with all the errors that were found; a callee of another
/// file that has errors is only a warning, and is absent. Threads may share the bundle.
Program buildProgram(const Bundle& bundle, uint32_t indexInFile, const storage::Dialect& dialect);

/// Under `ibm`, a PICTURE of more than 18 digits compiles only with ARITH(EXTEND). Gives that
/// option to all programs of a source program that has one, unless its CBL or PROCESS lines name
/// ARITH.
void implyExtendedArithmetic(Program& program);

}  // namespace cobeq::program
