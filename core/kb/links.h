#pragma once

#include "core/kb/snapshot.h"

namespace kshelf {

/// What a link in a page leads to.
struct LinkEnd {
    enum class Kind { External, File, Folder, WrongCase, Missing };

    Kind kind = Kind::Missing;
    std::string path; ///< Relative to the knowledge base, and spelled as on disk if it is there.
    std::string fragment;

    bool exists() const { return kind == Kind::File || kind == Kind::Folder; }
};

/// It only asks whether the target is there, so it also answers for what the snapshot would not read.
LinkEnd followLink(const Snapshot& snapshot, const std::string& pagePath, std::string_view target);

bool isPage(std::string_view path);

} // namespace kshelf
