#include "core/review/history.h"

#include "core/base/diff.h"
#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/kb/stamp.h"

namespace kshelf {

Result<StampedRevision> stampedRevisionOf(const Snapshot& snapshot, const SourceFile& file, Progress* progress) {
    constexpr std::size_t shortCommit = 12;
    if (file.stamp().recorded.empty())
        return refusal(phrase("It has no stamp, so there is no validated revision to compare it with."));
    if (!snapshot.repository())
        return refusal(phrase("The knowledge base is in no git checkout, so there is no history to search."));
    const Git git(snapshot.folder());
    const auto revisions = git.revisionsOf(file.path(), limits::searchedRevisions);
    if (!revisions)
        return refusal(phrase("The history cannot be searched: {}", revisions.error().cause));
    for (const Git::Revision& revision : *revisions) {
        if (progress != nullptr && progress->cancelled)
            break;
        const auto then =
            git.bytesAt(revision).and_then([&](const std::string& bytes) { return decode(bytes, file.path()); });
        if (then && codeHash(then->text) == file.stamp().recorded)
            return StampedRevision{revision, unifiedDiff(then->text, file.text(),
                                                         revision.commit.substr(0, shortCommit), phrase("today"))};
    }
    return refusal(phrase("No revision in this clone has the code that the stamp was made for. Revisions searched: {}.",
                          revisions->size()));
}

Checkout checkoutOf(const Snapshot& snapshot) {
    const Git git(snapshot.folder());
    Checkout checkout{snapshot.repository() ? git.commitOf("HEAD") : std::string()};
    checkout.modified = !checkout.commit.empty() && !git.matches(checkout.commit, snapshot.paths());
    return checkout;
}

std::string describe(const Checkout& checkout) {
    if (checkout.commit.empty())
        return phrase("No commit: this is no git checkout");
    return checkout.modified ? phrase("Commit {}, with changes that are not committed", checkout.commit)
                             : phrase("Commit {}", checkout.commit);
}

} // namespace kshelf
