#include "arguments/source_options.hpp"

namespace cobeq::cli {

std::vector<Option> sourceOptions(project::SourceOptions& options, std::vector<Option> own) {
  std::vector<Option> all{
      {"SOURCE", "", "A COBOL file, or a folder of them (default: the configuration's decisions)",
       &options.sources},
      {"-I,--copybooks", "DIR", "A folder of copybooks and CALLed programs; may be repeated",
       &options.copybookFolders},
      {"--paragraph", "NAME", "Take a paragraph, a section or 'FIRST THRU LAST' as the decision",
       &options.paragraph},
      {"--decision", "NAME", "Take only the decision or program of this name", &options.decision},
      {.names = "--dialect",
       .valueName = "DIALECT",
       .help = "The compiler to model (default ibm)",
       .field = &options.dialect,
       .choices = {"ibm", "gnucobol"}},
      {"--encoding", "NAME", "The source files' encoding, such as IBM037 (default UTF-8)",
       &options.encoding},
      {.names = "--source-format",
       .valueName = "FORMAT",
       .help = "The source's reference format (default fixed)",
       .field = &options.sourceFormat,
       .choices = {"fixed", "free", "variable"}},
      {.names = "--tab-width",
       .valueName = "N",
       .help = "Columns from one tab stop to the next (default 8)",
       .field = &options.tabWidth,
       .minimum = 1,
       .maximum = 16},
      {"--code-page", "NAME", "The code page of the program's storage under ibm (default 037)",
       &options.codePage},
      {"--config", "FILE", "The configuration (default cobeq.toml, if there is one)",
       &options.configuration},
      {.names = "-j,--jobs",
       .valueName = "N",
       .help = "How many threads to use (default: one for each core)",
       .field = &options.jobs,
       .maximum = 1024},
      {"--out", "OUT", "The folder for rules/ and fixtures/ (default: the current one)",
       &options.out}};
  all.insert(all.end(), std::make_move_iterator(own.begin()), std::make_move_iterator(own.end()));
  return all;
}

}  // namespace cobeq::cli
