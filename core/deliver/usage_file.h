// `KB_USAGE.json`, in which an operator's author says where the code meets each selected page.
#pragma once

#include "core/base/json.h"
#include "core/deliver/scaffold/scaffold.h"
#include "core/kb/topology_map.h"

namespace kshelf {

/// Starts each value that the author has yet to write.
constexpr std::string_view unfilledMark = "TODO";

/// The paths of a selection file's constraints and patterns.
Strings selectedPages(const Json& selection);

/// For each of the operator's selections that has no usage file yet, adds one with an unfilled entry for each page.
void addUsageDrafts(const TopologyMap& map, const std::string& workspace, const std::string& op, Scaffold& made);

} // namespace kshelf
