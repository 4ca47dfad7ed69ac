#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

void findDeletions(const Subject& subject, Outcome& outcome) {
    static const Regex deletion(R"(shutil\.rmtree|rm\s+-rf)");
    for (const SourcePtr& file : subject.pythonFiles()) {
        outcome.examined += file->problem() == nullptr ? 1 : 0;
        if (!deletion.finds(file->text()))
            continue;
        int number = 0;
        for (const std::string_view line : splitLines(file->text())) {
            ++number;
            if (const auto matches = deletion.located(line); !matches.empty())
                outcome.report(file->path(), number, matches[0].column,
                               phrase("`{}` deletes a whole folder", matches[0].groups[0]));
        }
    }
}

} // namespace

IntegrityCheck destructiveSample() {
    return {{.name = "destructive-sample",
             .summary = phrase("A sample deletes a folder with all that is in it."),
             .reason = phrase("People run samples without reading the driver, and copy what they do read."),
             .remedy = phrase("Remove the deletion, and write into a new folder for each run.")},
            findDeletions};
}

} // namespace kshelf::integrity
