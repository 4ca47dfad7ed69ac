#include "core/select/request.h"

#include "core/base/phrase.h"
#include "core/kb/layout.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <charconv>

namespace kshelf {
namespace {

Data itemOf(const std::string& key, std::string_view text) {
    long long number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return key == "ranks" && failure == std::errc() && end == text.data() + text.size() ? Data(number)
                                                                                        : Data(std::string(text));
}

} // namespace

bool Request::holds(std::string_view property) const {
    return properties[property].isTrue() ||
           (properties[property].type() == Data::Type::List && !properties[property].items().empty());
}

Strings Request::dtypes() const {
    Strings names;
    for (const std::string& spelling : properties["dtypes"].texts())
        appendOnce(names, dtypeName(spelling));
    return names;
}

bool isListProperty(std::string_view key) {
    return key == "ranks" || key.ends_with("dtypes");
}

Result<Data> propertyValue(const TopologyMap& map, const std::string& key, std::string_view text) {
    const std::string word = lower(trim(text));
    Data value = isListProperty(key)                ? Data::list()
                 : isOneOf(word, {"true", "false"}) ? Data(word == "true")
                                                    : Data(word);
    for (const std::string_view item : isListProperty(key) ? split(text, ',') : std::vector<std::string_view>()) {
        if (!trim(item).empty())
            value.add(itemOf(key, trim(item)));
    }
    const std::string fault = faultOfProperty(map, key, value);
    return fault.empty() ? Result<Data>(value) : badInput(fault);
}

std::string propertyText(const Data& value) {
    if (value.type() == Data::Type::Boolean)
        return value.isTrue() ? "true" : "false";
    Strings items;
    for (const Data& item : value.items())
        items.push_back(item.integer() ? std::to_string(*item.integer()) : item.text());
    return boost::join(items, ", ");
}

std::string faultOfProperty(const TopologyMap& map, const std::string& key, const Data& value) {
    if (!contains(map.propertyKeys, key))
        return phrase("there is no property \"{}\"; the map has: {}", key, boost::join(map.propertyKeys, ", "));
    if (!isListProperty(key))
        return value.type() == Data::Type::Boolean ? "" : phrase("the property \"{}\" is true or false", key);
    const bool fits = value.type() == Data::Type::List && std::ranges::all_of(value.items(), [&](const Data& item) {
                          return key == "ranks" ? item.integer().value_or(-1) >= 0 : !item.text().empty();
                      });
    return fits             ? ""
           : key == "ranks" ? phrase("the property \"ranks\" is a list of whole numbers")
                            : phrase("the property \"{}\" is a list of dtypes", key);
}

Result<void> checkRequest(const TopologyMap& map, const Request& request) {
    if (map.json.type() != Data::Type::Object)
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
    for (const std::string& key : request.properties.keys()) {
        if (std::string fault = faultOfProperty(map, key, request.properties[key]); !fault.empty())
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
    const Data given = std::exchange(request.properties, Data::object());
    for (const std::string& key : given.keys()) {
        if (faultOfProperty(map, key, given[key]).empty())
            request.properties.set(key, given[key]);
    }
    return request;
}

} // namespace kshelf
