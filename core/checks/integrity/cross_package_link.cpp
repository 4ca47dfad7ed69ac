#include "core/base/files.h"
#include "core/checks/integrity/rules.h"
#include "core/markdown/link_target.h"

namespace kshelf::integrity {
namespace {

void checkCrossLinks(const Subject& subject, Outcome& outcome) {
    static const Regex leavesPackage(R"(^(?:\.\./)+pypto-)");
    if (subject.siblingFiles().empty())
        outcome.skipped = phrase("there are no sibling `pypto-*` folders");
    for (const SourcePtr& page : subject.siblingFiles()) {
        if (!isPage(page->path()))
            continue;
        // Skills are installed as symbolic links, and `..` leaves the real folder.
        const std::string real =
            realPath(joinPath(subject.snapshot().folder(), fs::path(page->path()).parent_path().string())) + "/page";
        for (const markdown::Link& link : page->page().links) {
            if (!leavesPackage.finds(link.target))
                continue;
            ++outcome.examined;
            if (realPath(markdown::resolveLink(real, link.target).path).empty())
                reportAt({page.get(), &link}, outcome, phrase("the link to `{}` leads to nothing", link.target));
        }
    }
}

} // namespace

IntegrityCheck crossPackageLink() {
    return {{.name = "cross-package-link",
             .summary = phrase("A link from a sibling `pypto-*` folder into another package leads to nothing."),
             .reason =
                 phrase("Skills reach the knowledge base through these links, so renaming a page breaks them unseen."),
             .remedy = phrase("Write the path from the page's real folder, with the packages side by side.")},
            checkCrossLinks};
}

} // namespace kshelf::integrity
