#include "core/deliver/audit/package/package_rules.h"
#include "core/kernel/launch_form.h"

namespace kshelf::package {

PackageCheck untypedEntry() {
    return {{.name = "asc-untyped-entry",
             .severity = Severity::Warning,
             .summary = phrase("A kernel is marked only `__aicore__`."),
             .reason = phrase("The ASC build may be unable to tell which kind of core it is for."),
             .remedy = phrase("Mark it `__vector__`, `__cube__` or `__mix__(1, 2)`.")},
            [](const PackageFile& subject, Outcome& outcome) {
                for (const Kernel* kernel : subject.kernels()) {
                    ++outcome.examined;
                    if (entryTypeOf(*kernel).empty())
                        subject.report(outcome, kernel->nameSpan.begin,
                                       phrase("`{}` does not say which kind of core it runs on", kernel->name));
                }
            }};
}

} // namespace kshelf::package
