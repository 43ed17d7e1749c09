// A scratch project with small programs, for the tests of the rooms that load them.
#pragma once

#include <gmock/gmock.h>

#include "cobeq/base/files.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::project {

/// A subprogram with the one parameter `N PIC 9(4)`.
inline std::string programText(const std::string& name, const std::string& procedure) {
  return "IDENTIFICATION DIVISION.\nPROGRAM-ID. " + name +
         ".\nDATA DIVISION.\nLINKAGE SECTION.\n01 N PIC 9(4).\nPROCEDURE DIVISION USING N.\n" +
         procedure + "\nEND PROGRAM " + name + ".\n";
}

/// The message of the InputError that `action` throws.
template <class Action>
std::string errorOf(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

class Project : public testing::Test {
 protected:
  std::filesystem::path write(const std::string& name, const std::string& content) const {
    writeFile(folder.path() / name, content);
    return folder.path() / name;
  }

  ScratchFolder folder;
};

}  // namespace cobeq::project
