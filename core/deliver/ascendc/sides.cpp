#include "core/deliver/ascendc/sides.h"

#include "core/ascendc/words.h"
#include "core/base/json.h"

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace kshelf {

using ascendc::Item;
using ascendc::Reference;

namespace {

/// One list of the table. An entry that ends in `*` stands for every word that starts like it.
class WordList final {
public:
    explicit WordList(const Json& entries) {
        for (const std::string& entry : entries.get<Strings>()) {
            if (entry.ends_with('*'))
                m_starts.push_back(entry.substr(0, entry.size() - 1));
            else
                m_words.insert(entry);
        }
    }

    bool has(std::string_view word) const {
        return m_words.contains(word) ||
               std::ranges::any_of(m_starts, [&](const std::string& start) { return word.starts_with(start); });
    }

private:
    std::set<std::string, std::less<>> m_words;
    Strings m_starts;
};

struct Table {
    std::map<std::string, WordList, std::less<>> lists;
    std::map<std::string, WordList, std::less<>> standardHeaders;
};

const Table& table() {
    static const Table loaded = [] {
        Table made;
        const Json json = builtInJson("ascendc.json");
        for (const auto& [name, entries] : json.items()) {
            if (entries.is_array())
                made.lists.emplace(name, entries);
        }
        for (const auto& [spellings, names] : json.at("standard_headers").items()) {
            for (const std::string_view header : split(spellings, ' '))
                made.standardHeaders.emplace(header, names);
        }
        return made;
    }();
    return loaded;
}

bool isListed(std::string_view word, std::string_view list) {
    return table().lists.find(list)->second.has(word);
}

} // namespace

HeaderKind kindOfHeader(const Item& include) {
    if (isListed(include.name, "device_headers"))
        return HeaderKind::Device;
    if (isListed(include.name, "tiling_headers"))
        return HeaderKind::Tiling;
    if (isListed(include.name, "host_headers"))
        return HeaderKind::Host;
    const bool isBare = include.reads.empty() && include.name.find_first_of("./") == std::string::npos;
    return isBare || table().standardHeaders.contains(include.name) ? HeaderKind::Standard : HeaderKind::Unknown;
}

bool standardHeaderGives(std::string_view header, std::string_view name) {
    const auto names = table().standardHeaders.find(header);
    return names != table().standardHeaders.end() && names->second.has(name);
}

bool isSdkName(std::string_view name) {
    // The first word of a name in camel case: `Add` for `AddRelu`, but not for `Adder`.
    const std::size_t lower = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const std::string_view word = name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz", lower));
    return isListed(word, "sdk_first_words") || isListed(name, "sdk_names") || isSdkNamespace(name) ||
           needsAscend950(name);
}

bool isSdkNamespace(std::string_view name) {
    return isListed(name, "sdk_namespaces");
}

bool needsAscend950(std::string_view word) {
    return isListed(word, "ascend_950_names");
}

bool isHostNamespace(std::string_view name) {
    return isListed(name, "host_namespaces");
}

bool usesHost(const Item& item) {
    if (item.launches || (item.kind == Item::Kind::Function && item.name == "main"))
        return true;
    // Samples also keep the tiling structs that both sides share in `optiling`.
    return !item.hasDeviceCode && std::ranges::any_of(item.reads, [](const Reference& read) {
        return isListed(read.name, "host_names") || (isHostNamespace(read.qualifier) && read.qualifier != "optiling") ||
               (read.qualifier == "std" && isListed(read.name, "host_library"));
    });
}

bool isHostCode(const Item& item) {
    // A macro before the name may stand for `__aicore__`.
    const auto isMacro = [&](const Reference& read) {
        return read.offset < item.nameSpan.begin && ascendc::isUpperCase(read.name) && read.name.size() > 2 &&
               !read.name.ends_with("_T") && (read.use != Reference::Use::Plain || item.has(read.name));
    };
    const bool mayBeCalled = item.hasDeviceCode || item.has("constexpr") || item.has("consteval") ||
                             std::ranges::any_of(item.reads, isMacro);
    return usesHost(item) || (item.hasBody && !mayBeCalled);
}

bool usesFiles(const Item& item) {
    return std::ranges::any_of(item.reads, [](const Reference& read) { return isListed(read.name, "file_names"); });
}

} // namespace kshelf
