// Finds the shelf that an export came from, among those that are open.
#pragma once

#include "core/deliver/origin_line.h"
#include "core/kb/shelves.h"

namespace kshelf::workspace {

/// The export's source, relative to its shelf.
const std::string& pathOnShelf(const Origin& origin);

/// The error says why it is unknown, as when that shelf is not open. The demo counts as open.
Result<OpenShelf> sourceShelf(const Origin& origin, const Shelves& shelves);

} // namespace kshelf::workspace
