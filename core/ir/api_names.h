// The versions of PyPTO-Pro's API, and its names that are no operations: types, enums, dtypes and decorators.
#pragma once

#include "core/ir/device.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kshelf::ir {

/// The key of the one version that has something, such as "883e7dfb". Empty if every version has it.
using OnlyVersion = std::string;

/// For a person: "pypto 883e7dfb".
const std::string& versionTitle(const OnlyVersion& version);

/// Each name without `pl.`: "DT_FP32", "MemorySpace", "MemorySpace.Vec".
const std::map<std::string, OnlyVersion, std::less<>>& apiNames();
bool isEnum(std::string_view name);

/// Of a member of `pl.MemorySpace`, such as "Vec".
Space spaceCalled(std::string_view member);
/// Of a member of `pl.PipeType`. Nothing for `ALL`.
std::optional<Pipe> pipeCalled(std::string_view member);

/// Of one element. Nothing for a dtype that the API lacks.
std::optional<int> dtypeBits(std::string_view dtype);
/// The dtypes that a list of dtypes and named sets, such as "integer fp32", stands for.
std::vector<std::string> dtypesIn(std::string_view list);

} // namespace kshelf::ir
