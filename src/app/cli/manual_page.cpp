// The man page, made from the same table as the help.
#include <fmt/core.h>

#include "command.hpp"

namespace cobeq::cli {
namespace {

constexpr std::string_view manualEnding = R"(.SH EXIT STATUS
.TP
.B 0
All holds.
.TP
.B 1
A difference, or a gate not met.
.TP
.B 2
Bad input or usage, a legacy program or target that does not build or start included.
.SH ENVIRONMENT
.TP
.B PATH
Where cobc and ssh\-keygen are looked for.
.TP
.B TMPDIR
Where legacy programs are built and run.
.SH FILES
.TP
.I cobeq.toml
The configuration, if there is one in the current folder.
.TP
.IR OUT/rules ", " OUT/fixtures ", " OUT/results ", " OUT/ledger
Inventories, suites, evidence, and what reviewers decided.
.SH SEE ALSO
.BR cobc (1),
and the manual in
.I share/doc/cobeq
under the folder that cobeq is installed in.
)";

/// Text that stays text, and whose hyphens and quotes can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    escaped += letter == '\\'   ? "\\e"
               : letter == '-'  ? "\\-"
               : letter == '\'' ? "\\(aq"
               : letter == '`'  ? "\\(ga"
                                : std::string(1, letter);
  }
  return escaped;
}

std::string manualEntry(const Command& command) {
  std::string text = fmt::format(".SS cobeq {}\n{}.\n.IP\n.EX\n{}\n.EE\n", roff(command.name),
                                 roff(command.summary), roff(command.example));
  for (const Option& option : command.options) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(option.names),
                        roff(option.shownValue()), roff(option.help));
  }
  return text;
}

}  // namespace

std::string manualPage(std::span<const Command> commands, std::string_view description) {
  std::string text = fmt::format(
      ".TH COBEQ 1 \"\" \"cobeq " COBEQ_VERSION
      "\"\n.nh\n.ad l\n.SH NAME\ncobeq \\- show that a new service does what a COBOL program does\n"
      ".SH SYNOPSIS\n.B cobeq\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}"
      "With \\fB\\-\\-json\\fR, any command prints one JSON summary.\n.SH COMMANDS\n",
      roff(description));
  for (const Command& command : commands) text += manualEntry(command);
  return text.append(manualEnding);
}

}  // namespace cobeq::cli
