// The command line's messages, for a reader who has the page's fields and no terminal.
#pragma once

#include <string>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/ledger/entries.hpp"
#include "cobeq/report/sentences.hpp"

namespace cobeq::review {

/// With the page's fields in place of flags.
std::string messageForPage(std::string message);
/// Likewise, and without the places in files. Advice that needs a terminal is passed on to whoever
/// has one.
std::string messageForPage(const InputError& error);

/// With the keys of fields in place of their COBOL names.
InputError errorInKeys(const InputError& error, const formats::Suite& suite);

/// `summaryOf` it, but an amendment is in the words of the rules as far as it can be.
std::string summaryForPage(report::Glossary& glossary, ledger::Entry entry);

}  // namespace cobeq::review
