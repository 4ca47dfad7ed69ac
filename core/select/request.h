#pragma once

#include "core/kb/topology_map.h"

#include <map>

namespace kshelf {

/// It has neither a flag nor items if a file gave it some other value.
struct PropertyValue {
    std::optional<bool> flag;
    std::optional<Strings> items;

    bool operator==(const PropertyValue&) const = default;
};

/// What a developer says about an operator. Routing goes by this, never by the operator's name.
struct Request {
    static constexpr const char* defaultTarget = "a5";

    Strings topologies;
    bool noTopology = false; ///< None fits, and that is said on purpose.
    std::map<std::string, PropertyValue> properties;
    std::string target = defaultTarget;
    std::map<std::string, bool> gates; ///< Where the user overrules a gate, by its page.

    /// Empty if it is not given.
    PropertyValue property(const std::string& key) const;
    /// True, or a list with something in it.
    bool holds(const std::string& key) const;
    /// In the index's vocabulary: "fp16".
    Strings dtypes() const;
};

bool isListProperty(std::string_view key);
/// Whether the items of that list are whole numbers.
bool isNumberProperty(std::string_view key);
/// `text` is `true` or `false`, or for a list property its items with commas between them.
Result<PropertyValue> propertyValue(const TopologyMap& map, const std::string& key, std::string_view text);
/// The reverse of that.
std::string propertyText(const PropertyValue& value);
/// Why `value` cannot be that property's; empty if it can.
std::string faultOfProperty(const TopologyMap& map, const std::string& key, const PropertyValue& value);
/// An unknown topology, property or gate is refused with the valid ones.
Result<void> checkRequest(const TopologyMap& map, const Request& request);
/// Without the topologies, properties and gates that the map would refuse.
Request knownPartOf(const TopologyMap& map, Request request);

} // namespace kshelf
