// Programs with files, and their ports as text.
#pragma once

#include "cobeq/analysis/staging.hpp"
#include "support.hpp"

namespace cobeq::analysis {

inline std::string batchText(const std::string& selects, const std::string& files,
                             const std::string& working, const std::string& procedure) {
  return "IDENTIFICATION DIVISION.\nPROGRAM-ID. MAIN.\nENVIRONMENT DIVISION.\n"
         "INPUT-OUTPUT SECTION.\nFILE-CONTROL.\n" +
         selects + "\nDATA DIVISION.\nFILE SECTION.\n" + files + "\nWORKING-STORAGE SECTION.\n" +
         working + "\nPROCEDURE DIVISION.\n" + procedure + "\n";
}

inline std::string onlineText(const std::string& working, const std::string& procedure,
                              const std::string& commarea = "01 DFHCOMMAREA PIC X.") {
  return "IDENTIFICATION DIVISION.\nPROGRAM-ID. MAIN.\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n" +
         working + "\nLINKAGE SECTION.\n" + commarea + "\nPROCEDURE DIVISION.\n" + procedure + "\n";
}

/// The keys of each layout, without FILLER.
inline Texts layoutsOf(const Decision& decision, ShapeId shape) {
  Texts layouts;
  for (const Layout& layout : decision.ports->shapes[shape].layouts) {
    std::string& keys = layouts.emplace_back();
    for (const Part& part : layout.parts) {
      if (!part.isFiller) keys += (keys.empty() ? "" : " ") + part.field.key;
    }
  }
  return layouts;
}

inline const Port& portNamed(const Decision& decision, const std::string& name) {
  for (const Port& port : decision.ports->all) {
    if (port.name == name) return port;
  }
  throw std::runtime_error("no port " + name);
}

}  // namespace cobeq::analysis
