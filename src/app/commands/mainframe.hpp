// The commands that reach the legacy program where it really runs.
#pragma once

#include "cobeq/app/commands/confirm.hpp"
#include "cobeq/harness/zos.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::commands {

/// `confirm --results` and `confirm --command`.
Outcome confirmElsewhere(const ConfirmOptions& options, const Console& console);

/// Throws an InputError unless the suite's dialect is `ibm`.
void requireMainframeDialect(const project::LoadedSuite& loaded);

/// Calls `use` with the suite's decision and its model. Throws an InputError if the source has
/// changed, or the suite is not for a mainframe and `isRehearsal` is false.
void withSubject(const project::LoadedSuite& loaded, bool isRehearsal,
                 const std::function<void(const harness::zos::Subject&)>& use);

}  // namespace cobeq::commands
