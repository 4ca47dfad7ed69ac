#include "core/base/regex.h"
#include "core/deliver/audit/package/package_rules.h"

namespace kshelf::package {

PackageCheck legacyBuild() {
    return {{.name = "asc-legacy-build",
             .summary = phrase("A package is built with `ascendc_library()`."),
             .reason = phrase(
                 "That builds the kernel apart from its host code, in a way that the ASC language has replaced."),
             .remedy = phrase("Use `find_package(ASC REQUIRED)`, and one `add_executable` with the `.asc` file.")},
            [](const PackageFile& subject, Outcome& outcome) {
                static const Regex call(R"((?i)^\s*\Kascendc_library\s*\()");
                outcome.examined += subject.isBuildFile() ? 1 : 0;
                for (int line = 1; subject.isBuildFile() && line <= subject.lines.count(); ++line) {
                    for (const Regex::Match& match : call.located(subject.lines.text(line)))
                        outcome.report(subject.file.path(), line, match.column,
                                       phrase("`ascendc_library()` is the legacy build"));
                }
            }};
}

} // namespace kshelf::package
