#include "core/review/changes/code_changes.h"

#include "core/base/diff.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/deliver/export_plan.h"
#include "core/evidence/dependencies.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/predicate.hpp>
#include <dtl/dtl.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace kshelf {
namespace {

using Part = CodeChange::Part;

/// What the exports of a sample's kernels would hold.
struct KernelCode {
    bool isKnown = true;
    std::string text;
    std::set<int> lines;
    std::map<std::string, std::string> hashes; ///< By the kernel's name.
};

KernelCode kernelCodeOf(const Sample& sample) {
    KernelCode code{.isKnown = !sample.kernels.empty()};
    for (const Kernel* kernel : sample.kernels) {
        const auto plan = planExport(sample, *kernel);
        code.isKnown = code.isKnown && plan;
        if (!plan)
            continue;
        code.text += plan->code;
        code.hashes[kernel->name] += exportedCodeHash(sample.path(), plan->code);
        for (int line = 1; line < std::ssize(plan->takenLines); ++line) {
            if (plan->takenLines[line])
                code.lines.insert(line);
        }
    }
    return code;
}

/// The part that a module or a header has in a sample that depends on it.
Part partIn(const Sample& sample, const std::string& path) {
    const KernelCode code = kernelCodeOf(sample);
    if (!code.isKnown || isCppPath(path))
        return Part::Unsplit;
    Strings imported;
    for (const std::string_view line : splitLines(code.text)) {
        // An export imports such a module, or names it in a comment above what it copies from there.
        const Strings words = wordsOf(line);
        if (words.empty() || !isOneOf(words.front(), {"import", "from"}))
            continue;
        for (const SourcePtr& file : sample.evidence.files) {
            const fs::path module(file->path());
            const Strings name = wordsOf((module.stem() == "__init__" ? module.parent_path() : module).stem().string());
            if (file != sample.source && boost::contains(words, name))
                imported.push_back(file->path());
        }
    }
    const auto needed = withDependencies(*sample.snapshot, imported);
    return std::ranges::count(needed, path, &SourceFile::path) > 0 ? Part::Kernel : Part::Driver;
}

/// One side of a file's diff.
struct Side {
    SourcePtr file; ///< Null if it is not there.
    std::vector<std::string_view> lines;
    KernelCode code;
    Part rest = Part::Driver; ///< The part of the lines that no kernel of its own takes.

    /// Nothing for a comment or a blank line outside the record.
    std::optional<Part> partOf(int line) const {
        const auto inRecord = [&](const HeaderPart& part) {
            return part.lines.holds(line) && part.kind >= HeaderPart::Kind::Status;
        };
        if (std::ranges::any_of(file->header().parts, inRecord))
            return Part::Record;
        const std::string_view text = trim(lines[line - 1]);
        if (text.empty() || text.starts_with(isCppPath(file->path()) ? "//" : "#"))
            return std::nullopt;
        return code.isKnown && code.lines.contains(line) ? Part::Kernel : rest;
    }
};

/// `users` are the samples that depend on the file, and may include its own.
Side sideOf(const SourcePtr& file, const std::vector<const Sample*>& users) {
    if (!file)
        return {};
    Side side{file, splitLines(file->text())};
    for (const Sample* sample : users) {
        const bool isOwn = sample->path() == file->path();
        if (isOwn)
            side.code = kernelCodeOf(*sample);
        const Part part = !isOwn ? partIn(*sample, file->path()) : side.code.isKnown ? Part::Driver : Part::Unsplit;
        if (part != Part::Driver && side.rest != Part::Unsplit)
            side.rest = part;
    }
    return side;
}

/// Each diff leads to today's file, from that file with only the changes of one part undone.
std::map<Part, std::string> diffsOf(const Side& then, const Side& now, const CodeChange& change) {
    dtl::Diff<std::string_view> difference(then.lines, now.lines);
    difference.compose();
    const auto script = difference.getSes().getSequence();
    std::map<Part, std::string> diffs;
    for (const Part part : {Part::Kernel, Part::Driver, Part::Unsplit, Part::Record}) {
        std::string undone;
        int oldLine = 0;
        int newLine = 0;
        for (const auto& [text, edit] : script) {
            oldLine += edit.type != dtl::SES_ADD ? 1 : 0;
            newLine += edit.type != dtl::SES_DELETE ? 1 : 0;
            if (edit.type == dtl::SES_COMMON ||
                (edit.type == dtl::SES_DELETE ? then.partOf(oldLine) == part : now.partOf(newLine) != part))
                undone.append(text).append("\n");
        }
        std::string diff =
            unifiedDiff(undone, now.file->text(), change.oldPath.empty() ? change.path : change.oldPath, change.path);
        if (!diff.empty())
            diffs[part] = std::move(diff);
    }
    return diffs;
}

using Users = std::map<std::string, std::vector<const Sample*>>;

Users usersByFile(const Catalogue& catalogue) {
    Users users;
    for (const Sample& sample : catalogue.samples) {
        for (const SourcePtr& file : sample.evidence.files) {
            if (file->problem() == nullptr)
                users[file->path()].push_back(&sample);
        }
    }
    return users;
}

CodeChange changeOf(const Side& then, const Side& now) {
    CodeChange change{.path = now.file->path()};
    if (!then.file)
        change.status = CodeChange::Status::Added;
    else if (then.file->path() != change.path)
        change = {change.path, then.file->path(), CodeChange::Status::Renamed};
    change.diffs = diffsOf(then, now, change);
    std::vector<std::pair<std::string, std::string>> differing;
    std::ranges::set_symmetric_difference(then.code.hashes, now.code.hashes, std::back_inserter(differing));
    for (const auto& [name, hash] : differing) {
        if (change.diffs.contains(Part::Kernel))
            appendOnce(change.kernels, name);
    }
    // Only the stamp knows every form of comment.
    if (then.file && then.file->stamp().actual == now.file->stamp().actual)
        std::erase_if(change.diffs, [](const auto& diff) { return diff.first != Part::Record; });
    return change;
}

} // namespace

std::string CodeChange::describe() const {
    if (status == Status::Renamed)
        return phrase("renamed from {}", oldPath);
    return status == Status::Added     ? phrase("added")
           : status == Status::Removed ? phrase("removed")
                                       : phrase("changed");
}

const char* statusName(CodeChange::Status status) {
    constexpr std::array names{"added", "removed", "renamed", "changed"};
    return names.at(static_cast<std::size_t>(status));
}

const char* partName(Part part) {
    constexpr std::array names{"kernel", "driver", "unsplit", "record"};
    return names.at(static_cast<std::size_t>(part));
}

std::string partTitle(Part part) {
    return std::array{phrase("Kernel changes"), phrase("Driver changes"),
                      phrase("Changes that may be the kernel's or the driver's"), phrase("Record and stamp changes")}
        .at(static_cast<std::size_t>(part));
}

std::vector<CodeChange> codeChangesOf(const Branch& branch) {
    Users usersThen = usersByFile(branch.before());
    const Snapshot& today = *branch.after().snapshot;
    std::vector<CodeChange> changes;
    for (const auto& [path, users] : usersThen) {
        if (!today.has(branch.pathNow(path)))
            changes.push_back({.path = path, .status = CodeChange::Status::Removed});
    }
    for (const auto& [path, users] : usersByFile(branch.after())) {
        const SourcePtr now = today.file(path);
        const SourcePtr then = branch.fileThen(path);
        if (then && then->path() == path && then->text() == now->text())
            continue;
        Side old = sideOf(then, usersThen[branch.pathThen(path)]);
        Side current = sideOf(now, users);
        // A line must not count as the kernel's on one side only because the other side does not parse.
        if (old.rest == Part::Unsplit || current.rest == Part::Unsplit) {
            old.code.isKnown = current.code.isKnown = false;
            old.rest = current.rest = Part::Unsplit;
        }
        if (CodeChange change = changeOf(old, current);
            !change.diffs.empty() || change.status != CodeChange::Status::Changed)
            changes.push_back(std::move(change));
    }
    std::ranges::sort(changes, {}, &CodeChange::path);
    return changes;
}

} // namespace kshelf
