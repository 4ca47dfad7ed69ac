#include "core/evidence/dependencies.h"

#include "core/ascendc/unit.h"
#include "core/base/paths.h"
#include "core/evidence/local_imports.h"

#include <set>

namespace kshelf {
namespace {

/// The build's include path is unknown, so the usual places stand in for it. Any other header is the toolkit's.
Strings headersOf(const Snapshot& snapshot, const ascendc::Unit& unit, const Strings& folders) {
    Strings paths;
    for (const ascendc::Item& item : unit.items) {
        if (item.kind != ascendc::Item::Kind::Include)
            continue;
        for (const std::string& folder : folders) {
            for (const char* place : {".", "include", "..", "../include", "../common", "../op_kernel"}) {
                if (const std::string path = joinPath(joinPath(folder, place), item.name); snapshot.has(path))
                    paths.push_back(path);
            }
        }
    }
    return paths;
}

std::string parentOf(const std::string& path) {
    return fs::path(path).parent_path().generic_string();
}

} // namespace

std::vector<SourcePtr> withDependencies(const Snapshot& snapshot, const Strings& paths) {
    std::vector<SourcePtr> files;
    std::set<std::string> seen;
    const auto add = [&](const Strings& more) {
        for (const std::string& path : more) {
            if (seen.insert(path).second)
                files.push_back(snapshot.file(path));
        }
    };
    add(paths);
    for (std::size_t done = 0; done < files.size();) { // `files` grows meanwhile
        const SourceFile* const file = files[done++].get();
        if (file->code() && file->code()->model)
            add(localImportsOf(snapshot, *file->code(), file->path()));
        if (file->code() && file->code()->unit)
            add(headersOf(snapshot, *file->code()->unit, {parentOf(file->path()), parentOf(paths.front())}));
    }
    return files;
}

const Error* syntaxErrorIn(const SourceFile& file) {
    return file.code() ? file.code()->syntaxError() : &file.code().error();
}

} // namespace kshelf
