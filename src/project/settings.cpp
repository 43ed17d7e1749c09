// Turns settings into the reader's options and a dialect.
#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/front/storage/dialect.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::project {
namespace {

bool says(const std::optional<formats::Placed>& setting, std::string_view word) {
  return setting && setting->text == word;
}

[[noreturn]] void refuse(const formats::Placed& setting, std::string_view what,
                         std::string advice) {
  throw InputError({formats::errorAt(setting, fmt::format("unknown {} {}", what, setting.text),
                                     std::move(advice))});
}

}  // namespace

source::ReadOptions readOptionsOf(const formats::Settings& settings) {
  source::ReadOptions read;
  for (const formats::Placed& folder : settings.copybooks) read.folders.emplace_back(folder.text);
  if (settings.encoding && upperCase(settings.encoding->text) != "UTF-8") {
    read.encoding = settings.encoding->text;
    if (!convertEncoding("", read.encoding, "UTF-8")) {
      refuse(*settings.encoding, "encoding",
             "use a name that `iconv --list` has, such as IBM037 or ISO-8859-1");
    }
  }
  if (settings.sourceFormat) {
    const std::optional<source::Format> format = source::formatNamed(settings.sourceFormat->text);
    if (!format) refuse(*settings.sourceFormat, "source format", "use fixed, variable or free");
    read.format = *format;
  }
  read.tabWidth = settings.tabWidth.value_or(read.tabWidth);
  return read;
}

storage::Dialect dialectOf(const formats::Settings& settings, bool other) {
  if (settings.dialect && !says(settings.dialect, "ibm") && !says(settings.dialect, "gnucobol")) {
    refuse(*settings.dialect, "dialect", "use ibm or gnucobol");
  }
  const bool isIbm = says(settings.dialect, "gnucobol") == other;
  storage::Dialect dialect = isIbm ? storage::ibmDialect() : storage::gnuCobolDialect();
  if (settings.codePage) {
    const std::optional<storage::CodePage> page = storage::findCodePage(settings.codePage->text);
    if (!page)
      refuse(*settings.codePage, "code page", "use an EBCDIC one, such as 037, 500 or 1047");
    if (isIbm) dialect.codePage = *page;
  }
  if (says(settings.trunc, "bin")) dialect.trunc = storage::Trunc::Bin;
  if (says(settings.trunc, "opt")) dialect.trunc = storage::Trunc::Opt;
  if (says(settings.arith, "extend")) dialect.arith = storage::Arith::Extend;
  if (says(settings.numproc, "pfd")) dialect.numproc = storage::Numproc::Pfd;
  if (settings.runsAs) dialect.runsAsMain = says(settings.runsAs, "main");
  if (!settings.compilerOptions) return dialect;
  for (const source::CompilerOption& option :
       source::compilerOptionsIn(settings.compilerOptions->text)) {
    if (isOneOf(option.name, " DEF DEFINE ")) {
      throw InputError(
          {formats::errorAt(*settings.compilerOptions, "the option DEFINE is not modelled",
                            "set the variable in the source, with >>DEFINE")});
    }
    storage::applyOption(dialect, option.name, option.value);
  }
  return dialect;
}

}  // namespace cobeq::project
