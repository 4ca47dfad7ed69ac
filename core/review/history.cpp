#include "core/review/history.h"

#include "core/base/diff.h"
#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/kb/stamp.h"

#include <algorithm>

namespace kshelf {

Result<StampedRevision> stampedRevisionOf(const Snapshot& snapshot, const SourceFile& file, Progress* progress) {
    constexpr std::size_t shortCommit = 12;
    if (file.stamp().recorded.empty())
        return refusal(phrase("It has no stamp, so there is no validated revision to compare it with."));
    const Git git(snapshot.folder());
    if (!git.hasRepository())
        return refusal(phrase("The knowledge base is in no git checkout, so there is no history to search."));
    const auto revisions = git.revisionsOf(file.path(), limits::searchedRevisions);
    if (!revisions)
        return refusal(phrase("The history cannot be searched: {}", revisions.error().cause));
    std::optional<Error> unread;
    for (const Git::Revision& revision : *revisions) {
        if (progress != nullptr && progress->cancelled)
            break;
        const auto bytes = git.bytesAt(revision);
        if (!bytes && !unread)
            unread = bytes.error();
        const auto then = bytes.and_then([&](const std::string& each) { return decode(each, file.path()); });
        if (then && codeHash(then->text) == file.stamp().recorded)
            return StampedRevision{revision, unifiedDiff(then->text, file.text(),
                                                         revision.commit.substr(0, shortCommit), phrase("today"))};
    }
    if (unread)
        return refusal(phrase("The history cannot be searched: {}", unread->cause));
    return refusal(phrase("No revision in this clone has the code that the stamp was made for. Revisions searched: {}.",
                          revisions->size()));
}

Checkout checkoutOf(const Snapshot& snapshot) {
    const Git git(snapshot.folder());
    if (!git.hasRepository())
        return {};
    const auto commit = git.head();
    if (commit && commit->empty())
        return {};
    auto ignored = commit ? git.ignored({"."}) : Failure(commit.error());
    if (!ignored)
        return {.problem = ignored.error()};
    std::ranges::sort(*ignored);
    Strings paths;
    std::ranges::set_difference(snapshot.paths(), *ignored, std::back_inserter(paths));
    const auto matches = git.matches(*commit, paths);
    return matches ? Checkout{*commit, !*matches} : Checkout{.problem = matches.error()};
}

std::string describe(const Checkout& checkout) {
    if (checkout.problem)
        return phrase("The commit is unknown, because {}", checkout.problem->cause);
    if (checkout.commit.empty())
        return phrase("No commit: this is no git checkout, or nothing is committed yet");
    return checkout.modified ? phrase("Commit {}, with changes that are not committed", checkout.commit)
                             : phrase("Commit {}", checkout.commit);
}

} // namespace kshelf
