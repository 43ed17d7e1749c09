// Decisions from a few lines of free-format COBOL.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/front/program/build.hpp"

namespace cobeq::analysis {

using Texts = std::vector<std::string>;

inline std::string programText(const std::string& working, const std::string& linkage,
                               const std::string& procedure, const std::string& name = "MAIN") {
  return "IDENTIFICATION DIVISION.\nPROGRAM-ID. " + name +
         ".\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n" + working + "\nLINKAGE SECTION.\n" +
         linkage + "\nPROCEDURE DIVISION" + (linkage.empty() ? "" : " USING REC") + ".\n" +
         procedure + "\nEND PROGRAM " + name + ".\n";
}

inline program::Program build(const std::string& text,
                              const storage::Dialect& dialect = storage::ibmDialect()) {
  return program::buildProgram(
      program::readBundleText("MAIN.cbl", text, {.format = source::Format::Free}), 0, dialect);
}

inline formats::DecisionConfiguration paragraph(const std::string& name) {
  return {.paragraph = formats::Placed{name}};
}

inline Decision decisionOf(const std::string& text,
                           const formats::DecisionConfiguration& wanted = {},
                           Diagnostics* warnings = nullptr) {
  Diagnostics ignored;
  return analyse(build(text), wanted, warnings != nullptr ? *warnings : ignored);
}

inline std::string errorOf(const std::string& text,
                           const formats::DecisionConfiguration& wanted = {}) {
  try {
    decisionOf(text, wanted);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

/// The inputs that it reads, or with `areKept` those that it only may leave as they came.
inline Texts inputsOf(const Decision& decision, bool areKept = false) {
  Texts keys;
  for (const Field& field : decision.interface.inputs) {
    if (field.isKept == areKept) keys.push_back(field.key);
  }
  return keys;
}

inline Texts keysOf(const std::vector<Field>& fields) {
  Texts keys;
  keys.reserve(fields.size());
  for (const Field& field : fields) keys.push_back(field.key);
  return keys;
}

}  // namespace cobeq::analysis
