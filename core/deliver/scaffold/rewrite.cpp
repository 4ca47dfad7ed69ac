#include "core/deliver/scaffold/rewrite.h"

#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/sha256.h"
#include "core/deliver/origin_line.h"
#include "core/kb/shelves.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

const Regex& generatedLine() {
    static const Regex line(R"((?m)^(?:#|//|<!--) kshelf-generated: v1((?: \w+)+)(?: -->)?$\n?)");
    return line;
}

/// A scaffold's file, split at its end-of-export line.
struct Parts {
    std::string kernel; ///< Empty in a file without that line.
    std::string host;   ///< Without the generated line.
    bool isKernelEdited = true;
    bool isHostEdited = true;
};

std::string hashOf(std::string_view text) {
    return originHash(sha256(trim(text)));
}

Parts partsOf(const std::string& text) {
    const std::size_t end = boost::contains(text, exportEndLabel) ? exportedPart(text).size() : 0;
    Parts parts{text.substr(0, end), generatedLine().replaced(text.substr(end), "")};
    if (const auto line = generatedLine().first(text)) {
        parts.isKernelEdited = !boost::contains(line->at(1), hashOf(parts.kernel));
        parts.isHostEdited = !boost::contains(line->at(1), hashOf(parts.host));
    }
    return parts;
}

bool isSameKernel(const Parts& a, const Parts& b) {
    const auto first = readOrigin(a.kernel);
    const auto second = readOrigin(b.kernel);
    if (!first || !second)
        return false;
    const bool isSameShelf =
        first->fromShelf.empty() || second->fromShelf.empty() ||
        (mayNameOneShelf(first->fromShelf, second->fromShelf) && first->fromPath == second->fromPath);
    return isSameShelf && first->source == second->source && first->kernel == second->kernel &&
           first->name == second->name;
}

std::string freeBackupPath(const std::string& path) {
    std::string backup = path + ".orig";
    for (int number = 2; pathExists(backup); ++number)
        backup = fmt::format("{}.orig{}", path, number);
    return backup;
}

/// Gives the copy to make of the old file, if one is needed.
std::optional<ExportWrite> keepEditsIn(ExportWrite& write) {
    const auto decoded = decode(*write.existing, write.path);
    const std::string text = decoded ? decoded->text : *write.existing;
    const Parts old = partsOf(text);
    const Parts fresh = partsOf(write.text);
    // Scaffolds of earlier releases have no generated line, and are known to be unedited only if they equal today's.
    const bool hostEdited = old.isHostEdited && trim(old.host) != trim(fresh.host);
    const bool kernelEdited = old.isKernelEdited && old.kernel != fresh.kernel;
    if (hostEdited && fresh.kernel.empty()) {
        write.text = *write.existing;
        write.diff.clear();
        write.kept = phrase("{} has your edits, and stays. Delete it to have it generated again.", write.path);
        return std::nullopt;
    }
    const bool keepsHost = hostEdited && isSameKernel(old, fresh);
    if (keepsHost) {
        // The line keeps the hash of the host code as it was generated, so that code still counts as edited.
        const std::string line = generatedLine().first(write.text)->front();
        write.text = old.kernel == fresh.kernel ? *write.existing
                                                : fmt::format("{}{}\n\n{}", fresh.kernel, trimEnd(old.host), line);
        write.diff = write.changesNothing() ? "" : unifiedDiff(text, write.text, write.path, phrase("to be written"));
        write.kept = phrase("Your host code in {} stays. Check that it still fits the kernel.", write.path);
    }
    if (!kernelEdited && (keepsHost || !hostEdited))
        return std::nullopt;
    ExportWrite backup{freeBackupPath(write.path), *write.existing};
    backup.kept = phrase("Your version of {} is saved as {}.", write.path, backup.path);
    return backup;
}

} // namespace

std::string withGeneratedLine(const std::string& path, const std::string& text) {
    const Parts parts = partsOf(text);
    const bool isMarkdown = path.ends_with(".md");
    const char* opening = isMarkdown ? "<!--" : isCppPath(path) || path.ends_with(".h") ? "//" : "#";
    return fmt::format("{}\n\n{} kshelf-generated: v1 {}{}{}\n", trimEnd(text), opening,
                       parts.kernel.empty() ? "" : hashOf(parts.kernel) + ' ', hashOf(parts.host),
                       isMarkdown ? " -->" : "");
}

void keepEdits(std::vector<ExportWrite>& writes) {
    std::vector<ExportWrite> backups;
    for (ExportWrite& write : writes) {
        if (auto backup = write.existing ? keepEditsIn(write) : std::nullopt)
            backups.push_back(std::move(*backup));
    }
    std::ranges::move(backups, std::back_inserter(writes));
}

} // namespace kshelf::scaffold
