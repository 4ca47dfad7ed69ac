#pragma once

#include "core/kb/snapshot.h"
#include "core/select/request.h"

namespace kshelf {

/// Why a page is routed to.
struct Ground {
    enum class Kind { Topology, Property, Target, Mandatory };
    Kind kind = Kind::Topology;
    std::string key;

    /// In English, for files and JSON: "topology row-reduction".
    std::string text() const;
    std::string describe() const;
};

struct RoutedReference {
    std::string path;
    std::vector<Ground> grounds;
    bool missing = false;
    const Pattern* pattern = nullptr; ///< Its row, if it is a pattern that the index lists.

    std::string reason() const;
    PatternLevel level() const { return pattern != nullptr ? pattern->level : PatternLevel::Conceptual; }
};

struct Gate {
    std::string path;
    std::string prose;
    bool byTarget = false; ///< Its path or its prose names the target.
    bool open = false;     ///< After any overruling.
};

struct Routing {
    std::vector<RoutedReference> constraints; ///< Never cut short.
    std::vector<RoutedReference> patterns;
    std::vector<Gate> gates;
    Strings warnings;
};

/// The request must have passed `checkRequest`; what the map does not know in it is passed over.
Routing routeOf(const Snapshot& snapshot, const Request& request);
std::vector<Gate> gatesOf(const TopologyMap& map, const Request& request);
/// Whether the words of the target stand in the text.
bool namesTarget(std::string_view text, std::string_view target);

} // namespace kshelf
