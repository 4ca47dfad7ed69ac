#pragma once

#include "core/base/files.h"

namespace kshelf {

/// The folder of a workspace that holds one folder for each operator.
constexpr const char* operatorsFolder = "custom";
/// An Ascend C operator has the folder `<op>_verify` instead.
constexpr std::string_view packageSuffix = "_verify";

/// The operator whose folder the path lies in: "a" for `custom/a/test_a.py`. Else empty.
std::string operatorAt(std::string_view path);

struct ProjectFiles : FileList {
    Strings knowledgeBases; ///< Folders below it that were left out for being one.
};

/// The user's own files: none from hidden folders, installed packages, or a knowledge base below the folder.
ProjectFiles projectFiles(const std::string& folder);

} // namespace kshelf
