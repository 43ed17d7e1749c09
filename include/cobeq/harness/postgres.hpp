// The PostgreSQL that is installed, which checks what the model's tables answer.
#pragma once

#include <filesystem>

namespace cobeq::harness::postgres {

/// The folder of `initdb` and `postgres`: the one that COBEQ_POSTGRES names, else one on the PATH,
/// else Debian's newest. Empty if there is none.
std::filesystem::path findPrograms();

}  // namespace cobeq::harness::postgres
