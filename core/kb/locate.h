#pragma once

#include "core/base/result.h"

#include <optional>

namespace kshelf {

/// The folder of the demo that is built into the programs.
constexpr const char* demoFolder = ":/demo-kb";

/// The knowledge base that `path` is, or lies in.
std::optional<std::string> knowledgeBaseAround(const std::string& path);

/// Looks at `path`, above it, then a few levels below it. Empty if there is none; several equally near are an error.
Result<std::string> searchKnowledgeBase(const std::string& path);

/// As `searchKnowledgeBase`, but finding none is an error too.
Result<std::string> locateKnowledgeBase(const std::string& path);

/// The knowledge base at `path`; with none, the folder itself, if any source file lies below it.
Result<std::string> locateShelf(const std::string& path);

/// Whether this very folder has the map or the kernel index.
bool holdsKnowledgeBase(const std::string& folder);

/// Says that a folder is shown without an index.
std::string plainFolderNotice();

/// Says that the demo proves nothing.
std::string demoNotice();
/// Says where the real knowledge base is.
std::string realKnowledgeBaseHint();

} // namespace kshelf
