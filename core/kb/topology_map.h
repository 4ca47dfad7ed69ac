#pragma once

#include "core/base/finding.h"
#include "core/base/json.h"
#include "core/base/text.h"

#include <memory>

namespace kshelf {

class SourceFile;

/// A topology or a property modifier, and the pages it leads to.
struct Route {
    std::string key;
    int line = 0;
    std::string note;
    Strings patterns;
    Strings constraints;
};

/// A page that is gated by target, or mandatory.
struct RoutedPage {
    std::string path;
    int line = 0;
    std::string reason;
    Strings appliesTo;
};

struct TopologyMap {
    int schemaVersion = 0; ///< 0 if the map could not be read.
    bool demo = false;
    Strings propertyKeys;
    std::vector<Route> topologies;
    std::vector<Route> modifiers;
    std::vector<RoutedPage> targetGated;
    std::vector<RoutedPage> mandatory;
    std::shared_ptr<const Json> json; ///< The whole of it; null if it could not be read.

    /// Its "contract" object, or a null value.
    const Json& contract() const;
    Strings topologyKeys() const;
    /// The version that selection and usage files must have.
    int contractVersion() const;
    /// Every page that some entry leads to.
    Strings routedPaths() const;
};

/// Reads as much as it can; what it cannot is added to `findings`.
TopologyMap readTopologyMap(const SourceFile& file, Findings& findings);

} // namespace kshelf
