#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {
namespace {

std::string messageFor(const markdown::LostLink& link) {
    using enum markdown::LostLink::Cause;
    switch (link.cause) {
    case SpaceInTarget:
        return phrase("the link to `{}` shows as text, as its target has a space: write `%20`", link.target);
    case FullWidthBrackets:
        return phrase("the link to `{}` shows as text, as it has full-width brackets", link.target);
    case UndefinedReference:
        return phrase("the reference `{}` shows as text, as the page does not define it", link.target);
    case BrokenDefinition:
        return phrase(
            "the definition of a link to `{}` shows as text: write `[label]: target` after a blank line, with no space in the target",
            link.target);
    case InHtmlBlock:
        return phrase("the link to `{}` shows as text, as it stands in an HTML block: put a blank line before it",
                      link.target);
    case InIndentedCode:
        return phrase("the link to `{}` shows as code, as its line is indented too far", link.target);
    case InUnclosedFence:
        return phrase("the link to `{}` shows as code, as the code fence above it is never closed", link.target);
    case InDroppedCell:
        return phrase("the link to `{}` is dropped, as its row has more cells than the table", link.target);
    case Malformed:
        break;
    }
    return phrase("the link to `{}` shows as text, as it is not of the form `[text](target)`", link.target);
}

void findUnrenderedLinks(const Subject& subject, Outcome& outcome) {
    outcome.examined = subject.pages().size();
    for (const SourcePtr& page : subject.pages()) {
        for (const markdown::LostLink& link : page->page().lostLinks)
            outcome.report(page->path(), link.position.line, link.position.column, messageFor(link));
    }
}

} // namespace

IntegrityCheck unrenderedLink() {
    return {{.name = "unrendered-link",
             .severity = Severity::Warning,
             .summary = phrase("Something is written as a link, and the page does not show it as one."),
             .reason = phrase("A reader cannot follow it, and no other rule checks where it leads."),
             .remedy = phrase("Write it as `[text](target)`. If it is meant as text, put it in backticks.")},
            findUnrenderedLinks};
}

} // namespace kshelf::integrity
