#include "app/cli/audit_options.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/lsp/server.h"
#include "core/kb/locate.h"

namespace kshelf::cli {
namespace {

Result<Exit> serve(const Arguments& arguments, Console& console) {
    const auto options = givenAuditOptions(arguments);
    if (!options)
        return Failure(options.error());
    const auto shelf = openKnowledgeBase(arguments, console);
    if (!shelf && arguments.has("--kb"))
        return Failure(shelf.error());
    // Findings need no knowledge base, so the folder that an editor happens to start in must not stop the server.
    if (!shelf)
        console.warning(shelf.error().message());
    editor::Session session(shelf ? (*shelf)->folder() : demoFolder, *options);
    if (!lsp::serve(session))
        return refusal("the editor left without asking for a shutdown");
    return Exit::Done;
}

} // namespace

Command lspCommand() {
    return {.name = "lsp",
            .summary = "Serve findings, hover, completion and fixes to an editor",
            .details = "A language server on standard input and output, for an editor to start. The knowledge base\n"
                       "gives the samples that a hover lists and that an origin line leads to.\n\n"
                       "Example:\n"
                       "  kshelf lsp --kb ~/pypto-gym --profile relaxed",
            .options = {profileOption(),
                        platformOption(),
                        {.name = "--stdio", .help = "Changes nothing; some editors always pass it"}},
            .run = serve};
}

} // namespace kshelf::cli
