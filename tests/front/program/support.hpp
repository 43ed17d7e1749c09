// Programs from a few lines of free-format COBOL.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <variant>
#include <vector>

#include "cobeq/front/program/build.hpp"
#include "cobeq/front/program/reference.hpp"

namespace cobeq::program {

using Texts = std::vector<std::string>;

inline const source::ReadOptions freeFormat{.format = source::Format::Free};

/// The data entries start on line 5.
inline std::string programText(const std::string& data, const std::string& procedure = "GOBACK.",
                               const std::string& name = "MAIN") {
  return "IDENTIFICATION DIVISION.\nPROGRAM-ID. " + name +
         ".\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n" + data + "\nPROCEDURE DIVISION.\n" +
         procedure + "\nEND PROGRAM " + name + ".\n";
}

inline Program build(const std::string& text,
                     const storage::Dialect& dialect = storage::ibmDialect()) {
  return buildProgram(readBundleText("MAIN.cbl", text, freeFormat), 0, dialect);
}

inline const Item& itemOf(const Program& program, const std::string& reference) {
  return program.items[std::get<Reference>(findReference(program, reference)).item];
}

template <class Kind>
std::vector<Kind> all(const Program& program) {
  std::vector<Kind> found;
  for (const Instruction& instruction : program.instructions) {
    if (const auto* operation = std::get_if<Kind>(&instruction.operation))
      found.push_back(*operation);
  }
  return found;
}

inline Texts textsOf(const Program& program, const std::vector<PlaceId>& places) {
  Texts texts;
  texts.reserve(places.size());
  for (const PlaceId place : places) texts.push_back(program.places[place].text);
  return texts;
}

}  // namespace cobeq::program
