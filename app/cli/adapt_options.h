#pragma once

#include "app/cli/command.h"
#include "core/deliver/adapt/adapt.h"

namespace kshelf::cli {

/// The command, with `--set`, `--retype`, `--cast` and `--repack`.
Command withAdaptOptions(Command command);
Result<Adaptation> givenAdaptation(const Arguments& arguments);

/// For a command that writes nothing. Values alone may be tried whatever comes of them, so their faults are warnings.
Result<AdaptedPtr> adaptToTry(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                              const ir::Target* target, Console& console);
void printAdaptationNotice(const Adaptation& adaptation, Console& console);

} // namespace kshelf::cli
