#include "app/cli/command.h"
#include "app/cli/console.h"
#include "core/base/json.h"
#include "core/deliver/workspace/wrapper_rewrite.h"

#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Result<Exit> regenerate(const Arguments& arguments, Console& console) {
    const std::string path = arguments.one("FILE").value_or("");
    const auto plan = planWrapperRewrite(path);
    if (!plan)
        return Failure(plan.error());
    const auto approved = arguments.one("--apply");
    if (approved && *approved != plan->id())
        return refusal(
            "has changed since that diff, or the id is mistyped, so nothing was written. Leave out --apply to see today's",
            path);
    const bool differs = !plan->write.changesNothing();
    if (const auto written = approved ? applyWrite(plan->write, Overwrite::Confirmed) : Result<void>(); !written)
        return Failure(written.error());

    if (arguments.format() == "json")
        console.document(formatJson(Json{{"path", path},
                                         {"wrapper", plan->wrapper},
                                         {"diff", differs ? Json(plan->write.diff) : Json()},
                                         {"id", plan->id()},
                                         {"written", differs && approved}}));
    else if (!approved)
        console.document(plan->write.diff);
    console.notice(!differs ? "`" + plan->wrapper + "` is already what its kernel gives."
                   : approved
                       ? "Regenerated `" + plan->wrapper + "` in " + path + '.'
                       : "Nothing was written. To make this change, run the command again with --apply " + plan->id());
    return Exit::Done;
}

} // namespace

Command regenerateCommand() {
    return {.name = "regenerate",
            .summary = "Write a scaffold's wrapper afresh from its edited kernel, after a diff",
            .details = "It prints the diff and its ID, and writes only when given that ID. Edits in the old wrapper\n"
                       "are lost; the rest of the file stays as it is.\n\n"
                       "Examples:\n"
                       "  kshelf regenerate custom/my_op/test_my_op.py\n"
                       "  kshelf regenerate custom/my_op/test_my_op.py --apply 3fa9c1d20b7e",
            .options = {{.name = "FILE", .help = "A PyPTO-Pro scaffold, custom/OP/test_OP.py", .required = true},
                        {"--apply", "ID", "Write the diff that was shown with this ID, unless the file has changed"}},
            .run = regenerate};
}

} // namespace kshelf::cli
