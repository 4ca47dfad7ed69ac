#pragma once

#include "core/base/json.h"

namespace kshelf::test {

struct Run {
    int exit = -1; ///< -1 for a crash, or a program that did not start.
    std::string out;
    std::string err;

    Json json() const;
};

/// `variables` are "NAME=value". KSHELF_KB is never inherited.
Run run(const std::string& program, const Strings& arguments, const std::string& folder, const Strings& variables = {},
        std::string_view input = {});

/// Bound by file permissions even as root, where the system allows that.
Run obeyingPermissions(Strings command, const std::string& folder);

inline Run kshelfIn(const std::string& folder, const Strings& arguments, const Strings& variables = {}) {
    return run(KSHELF_PROGRAM, arguments, folder, variables);
}

} // namespace kshelf::test
