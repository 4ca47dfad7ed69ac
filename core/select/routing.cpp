#include "core/select/routing.h"

#include "core/base/phrase.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

void addPage(std::vector<RoutedReference>& pages, const std::string& path, const Ground& ground) {
    const auto known = std::ranges::find_if(pages, [&](const RoutedReference& page) { return page.path == path; });
    (known != pages.end() ? *known : pages.emplace_back(RoutedReference{path})).grounds.push_back(ground);
}

void addRoute(Routing& routing, const Route& route, Ground::Kind kind) {
    for (const std::string& path : route.constraints)
        addPage(routing.constraints, path, {kind, route.key});
    for (const std::string& path : route.patterns)
        addPage(routing.patterns, path, {kind, route.key});
}

} // namespace

std::string Ground::text() const {
    constexpr std::array names{"topology ", "property ", "target ", "mandatory for every operator"};
    return names.at(static_cast<std::size_t>(kind)) + key;
}

std::string Ground::describe() const {
    return kind == Kind::Topology   ? phrase("topology {}", key)
           : kind == Kind::Property ? phrase("property {}", key)
           : kind == Kind::Target   ? phrase("target {}", key)
                                    : phrase("mandatory for every operator");
}

std::string RoutedReference::reason() const {
    Strings texts;
    for (const Ground& ground : grounds)
        appendOnce(texts, ground.text());
    return boost::join(texts, "; ");
}

bool namesTarget(std::string_view text, std::string_view target) {
    const Strings words = wordsOf(text);
    const Strings wanted = wordsOf(target);
    return std::search(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end() && !wanted.empty();
}

std::vector<Gate> gatesOf(const TopologyMap& map, const Request& request) {
    std::vector<Gate> gates;
    for (const RoutedPage& page : map.targetGated) {
        const bool named = namesTarget(page.path, request.target) || namesTarget(page.reason, request.target);
        gates.push_back(
            {page.path, page.reason, named, request.gates.contains(page.path) ? request.gates.at(page.path) : named});
    }
    return gates;
}

Routing routeOf(const Snapshot& snapshot, const Request& request) {
    const TopologyMap& map = snapshot.map();
    Routing routing{.gates = gatesOf(map, request)};
    for (const Route& topology : map.topologies) {
        if (contains(request.topologies, topology.key))
            addRoute(routing, topology, Ground::Kind::Topology);
    }
    for (const Route& modifier : map.modifiers) {
        if (request.holds(modifier.key))
            addRoute(routing, modifier, Ground::Kind::Property);
    }
    // A gate can add a constraint, but can only take a pattern away.
    for (const Gate& gate : routing.gates) {
        if (gate.open && !gate.path.starts_with("patterns/"))
            addPage(routing.constraints, gate.path, {Ground::Kind::Target, request.target});
        if (!gate.open)
            std::erase_if(routing.patterns, [&](const RoutedReference& page) { return page.path == gate.path; });
    }
    for (const RoutedPage& page : map.mandatory)
        addPage(routing.constraints, page.path, {Ground::Kind::Mandatory});

    for (auto* pages : {&routing.constraints, &routing.patterns}) {
        for (RoutedReference& page : *pages) {
            page.missing = !snapshot.has(page.path);
            const auto pattern = std::ranges::find(snapshot.patterns(), page.path, &Pattern::path);
            page.pattern = pattern != snapshot.patterns().end() ? &*pattern : nullptr;
            if (page.missing)
                routing.warnings.push_back(
                    phrase("{} is routed to, but the knowledge base has no such page.", page.path));
        }
    }
    const Strings dtypes = request.dtypes();
    const auto narrow = std::ranges::find_if(
        dtypes, [](const std::string& dtype) { return dtypeBits(dtype) > 1 && dtypeBits(dtype) < 32; });
    if (narrow != dtypes.end() && contains(map.propertyKeys, "mixed_precision") && !request.holds("mixed_precision"))
        routing.warnings.push_back(phrase(
            "{} is a narrow dtype, and a dtype routes nothing. Set `mixed_precision` if the kernel widens it, or the precision rules are lost.",
            *narrow));
    return routing;
}

} // namespace kshelf
