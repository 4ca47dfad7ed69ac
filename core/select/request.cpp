#include "core/select/request.h"

#include "core/base/phrase.h"
#include "core/kb/layout.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <charconv>

namespace kshelf {
namespace {

/// Without leading zeros; nothing if the text is no whole number.
std::optional<std::string> wholeNumber(std::string_view text) {
    unsigned number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc() && end == text.data() + text.size() ? std::optional(std::to_string(number))
                                                                      : std::nullopt;
}

} // namespace

PropertyValue Request::property(const std::string& key) const {
    const auto found = properties.find(key);
    return found != properties.end() ? found->second : PropertyValue();
}

bool Request::holds(const std::string& key) const {
    const PropertyValue value = property(key);
    return value.flag == true || (value.items && !value.items->empty());
}

Strings Request::dtypes() const {
    Strings names;
    for (const std::string& spelling : property("dtypes").items.value_or(Strings()))
        appendOnce(names, dtypeName(spelling));
    return names;
}

bool isListProperty(std::string_view key) {
    return isNumberProperty(key) || key.ends_with("dtypes");
}

bool isNumberProperty(std::string_view key) {
    return key == "ranks";
}

Result<PropertyValue> propertyValue(const TopologyMap& map, const std::string& key, std::string_view text) {
    PropertyValue value;
    if (isListProperty(key)) {
        Strings& items = value.items.emplace();
        for (const std::string_view item : split(text, ',')) {
            if (!trim(item).empty())
                items.push_back(wholeNumber(trim(item)).value_or(std::string(trim(item))));
        }
    } else if (const std::string word = lower(trim(text)); isOneOf(word, {"true", "false"})) {
        value.flag = word == "true";
    }
    const std::string fault = faultOfProperty(map, key, value);
    return fault.empty() ? Result<PropertyValue>(value) : badInput(fault);
}

std::string propertyText(const PropertyValue& value) {
    return value.flag ? (*value.flag ? "true" : "false") : boost::join(value.items.value_or(Strings()), ", ");
}

std::string faultOfProperty(const TopologyMap& map, const std::string& key, const PropertyValue& value) {
    if (!contains(map.propertyKeys, key))
        return phrase("there is no property \"{}\"; the map has: {}", key, boost::join(map.propertyKeys, ", "));
    if (!isListProperty(key))
        return value.flag ? "" : phrase("the property \"{}\" is true or false", key);
    const bool fits = value.items && std::ranges::all_of(*value.items, [&](const std::string& item) {
                          return isNumberProperty(key) ? wholeNumber(item).has_value() : !item.empty();
                      });
    return fits             ? ""
           : key == "ranks" ? phrase("the property \"ranks\" is a list of whole numbers")
                            : phrase("the property \"{}\" is a list of dtypes", key);
}

Result<void> checkRequest(const TopologyMap& map, const Request& request) {
    if (!map.json)
        return badInput(phrase("cannot be read, and it is the only source of routes"), layout::topologyMap);
    const std::string keys = boost::join(map.topologyKeys(), ", ");
    for (const std::string& topology : request.topologies) {
        if (!contains(map.topologyKeys(), topology))
            return badInput(phrase("there is no topology \"{}\"; the map has: {}", topology, keys));
    }
    if (map.contractVersion() == 2 && request.topologies.size() != 1)
        return badInput(phrase("this map has schema 2, which takes exactly one topology of: {}", keys));
    if (request.topologies.empty() != request.noTopology)
        return badInput(phrase("choose topologies, or else say that none fits; the map has: {}", keys));
    for (const auto& [key, value] : request.properties) {
        if (std::string fault = faultOfProperty(map, key, value); !fault.empty())
            return badInput(std::move(fault));
    }
    Strings gated;
    for (const RoutedPage& page : map.targetGated)
        gated.push_back(page.path);
    for (const auto& [path, open] : request.gates) {
        if (!contains(gated, path))
            return badInput(phrase("there is no gate on {}; the map has: {}", path, boost::join(gated, ", ")));
    }
    return wordsOf(request.target).empty() ? badInput(phrase("name a target, such as {}", Request::defaultTarget))
                                           : Result<void>();
}

Request knownPartOf(const TopologyMap& map, Request request) {
    std::erase_if(request.topologies, [&](const std::string& key) { return !contains(map.topologyKeys(), key); });
    std::erase_if(request.gates, [&](const auto& gate) {
        return std::ranges::none_of(map.targetGated, [&](const RoutedPage& page) { return page.path == gate.first; });
    });
    std::erase_if(request.properties,
                  [&](const auto& property) { return !faultOfProperty(map, property.first, property.second).empty(); });
    return request;
}

} // namespace kshelf
