#include "core/deliver/ascendc/sides.h"

#include "core/ascendc/words.h"
#include "core/base/data.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {

using ascendc::Item;

namespace {

const Data& table() {
    static const Data data = Data::builtIn("ascendc.json");
    return data;
}

bool startsWithOneOf(std::string_view text, const Data& starts) {
    return std::ranges::any_of(starts.items(), [&](const Data& start) { return text.starts_with(start.text()); });
}

bool isAmong(std::string_view text, const Data& words) {
    return std::ranges::any_of(words.items(), [&](const Data& word) { return text == word.text(); });
}

const Data* namesOfStandardHeader(std::string_view header) {
    const Data& headers = table()["standard_headers"];
    const auto key = std::ranges::find_if(headers.keys(), [&](const std::string& spellings) {
        return std::ranges::any_of(split(spellings, ' '),
                                   [&](std::string_view spelling) { return spelling == header; });
    });
    return key != headers.keys().end() ? &headers[*key] : nullptr;
}

} // namespace

HeaderKind kindOfHeader(const Item& include) {
    if (startsWithOneOf(include.name, table()["device_headers"]))
        return HeaderKind::Device;
    if (startsWithOneOf(include.name, table()["tiling_headers"]))
        return HeaderKind::Tiling;
    if (namesOfStandardHeader(include.name) != nullptr || (!include.isQuoted && !boost::contains(include.name, ".")))
        return HeaderKind::Standard;
    return startsWithOneOf(include.name, table()["host_headers"]) ? HeaderKind::Host : HeaderKind::Unknown;
}

bool standardHeaderGives(std::string_view header, std::string_view name) {
    const Data* names = namesOfStandardHeader(header);
    return names != nullptr && startsWithOneOf(name, *names);
}

bool isHostNamespace(std::string_view name) {
    return isAmong(name, table()["host_namespaces"]);
}

bool usesHost(const Item& item) {
    if (item.launches || (item.kind == Item::Kind::Function && item.name == "main"))
        return true;
    // Samples also keep the tiling structs that both sides share in `optiling`.
    return !item.hasDeviceCode && std::ranges::any_of(item.reads, [](const ascendc::Reference& read) {
        return startsWithOneOf(read.name, table()["host_names"]) ||
               (isHostNamespace(read.qualifier) && read.qualifier != "optiling") ||
               (read.qualifier == "std" && isAmong(read.name, table()["host_library"]));
    });
}

bool isHostCode(const Item& item) {
    // A macro before the name may stand for `__aicore__`.
    const bool mayBeCalled = item.hasDeviceCode || std::ranges::any_of(item.qualifiers, [](const std::string& word) {
                                 return word == "constexpr" || word == "const" ||
                                        (ascendc::isUpperCase(word) && word.size() > 2 && !word.ends_with("_T"));
                             });
    return usesHost(item) || (item.kind == Item::Kind::Function && item.hasBody && !mayBeCalled);
}

bool usesFiles(const Item& item) {
    return std::ranges::any_of(
        item.reads, [](const ascendc::Reference& read) { return isAmong(read.name, table()["file_names"]); });
}

} // namespace kshelf
