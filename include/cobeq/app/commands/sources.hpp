// The commands that need no suite: they read COBOL, or look at this computer.
#pragma once

#include <istream>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::commands {

/// `cobeq init`: a first configuration, from what the source shows.
Outcome init(const project::SourceOptions& options, const Console& console);

struct RulesOptions {
  project::SourceOptions source;
  int width = 100;  ///< Of the tables, in columns.
  bool isByOutcome = false;
  std::string find;
  std::filesystem::path csv;
};

/// `cobeq rules`: each decision's interface and rules, without solving.
Outcome rules(const RulesOptions& options, const Console& console);

/// `cobeq eval`: the model as a service, which answers each `given` with its `expect`.
/// Reads a JSON object a line from `input`, and prints one for each. Blank lines get no answer.
/// If `isAmended`, with the amendments and adoptions of the ledger in `options.out`.
Outcome eval(const project::SourceOptions& options, bool isAmended, std::istream& input,
             const Console& console);

/// At least one stage is asked for.
struct DumpOptions {
  project::SourceOptions source;
  bool expandedSource = false;
  bool layout = false;
  bool instructions = false;
};

/// `cobeq dump`: a program as each stage of reading sees it.
Outcome dump(const DumpOptions& options, const Console& console);

/// `cobeq doctor`: tries what cobeq needs of this computer, and says what is missing.
/// `Differs` if something is missing that `generate`, `confirm` or `report` needs.
Outcome doctor();

}  // namespace cobeq::commands
