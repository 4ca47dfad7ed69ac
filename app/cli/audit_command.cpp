#include "app/cli/audit_options.h"
#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "core/deliver/audit/audit.h"

#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Result<Exit> auditAll(const Arguments& arguments, Console& console) {
    const auto options = givenAuditOptions(arguments);
    if (!options)
        return Failure(options.error());
    const Audit audit = auditPaths(arguments.all("PATH"), "", *options);
    for (const std::string& folder : audit.leftOut)
        console.notice(folder +
                       " is a knowledge base, whose sample drivers are not bound by these rules; it was left out.");
    Json files = Json::array();
    for (const AuditedFile& file : audit.files) {
        files.push_back({{"path", file.source->path()}, {"wrappers", file.wrappers}});
        if (file.lacksWrapper)
            console.warning(file.source->path() + ": no wrapper was found, so its host code was not audited");
    }
    console.notice(describeScope(audit));
    const Exit exit = printOutcomes(audit.outcomes, "", arguments, console,
                                    {{"profile", profileName(options->profile)}, {"files", files}});
    if (!audit.unreadable.empty())
        return Failure(audit.unreadable.front());
    return exit;
}

} // namespace

Command auditCommand() {
    return {
        .name = "audit",
        .summary = "Check wrappers, launches and kernels against the delivery rules",
        .details = "A wrapper is a function named <op>_wrapper or <op>_wrapper_moduleN. Without one, the rules on\n"
                   "wrappers are skipped, not passed. `kshelf explain RULE` explains a finding.\n\n"
                   "Examples:\n"
                   "  kshelf audit custom/rms_norm/test_rms_norm.py\n"
                   "  kshelf audit . --profile relaxed --format sarif",
        .options = {{.name = "PATH", .help = "A source file, or a folder of them", .required = true, .repeats = true},
                    profileOption(),
                    platformOption()},
        .formats = findingFormats,
        .run = auditAll};
}

} // namespace kshelf::cli
