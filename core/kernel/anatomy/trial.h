#pragma once

#include <map>
#include <string>

namespace kshelf {

/// Other values for a kernel's knobs, by name: an integer as Python writes it, or a dtype.
using Trial = std::map<std::string, std::string, std::less<>>;

} // namespace kshelf
