#include "core/deliver/audit/follow/paths.h"

#include "core/base/text.h"

#include <utility>

namespace kshelf::audit {
namespace {

constexpr std::size_t mostAssumptions = 32;

bool mentions(std::string_view text, std::string_view name) {
    const auto inName = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        if ((at == 0 || !inName(at - 1)) && !inName(at + name.size()))
            return true;
    }
    return false;
}

} // namespace

Paths Paths::start() {
    Paths paths;
    paths.m_paths[0].emplace();
    return paths;
}

void Paths::add(std::size_t launches, const Path& path) {
    std::optional<Path>& known = m_paths.at(launches);
    if (!known) {
        known = path;
        return;
    }
    std::erase_if(known->assumed, [&](const auto& assumption) {
        const auto other = path.assumed.find(assumption.first);
        return other == path.assumed.end() || other->second != assumption.second;
    });
    known->blamed.insert(path.blamed.begin(), path.blamed.end());
}

void Paths::add(const Paths& other) {
    for (std::size_t launches = 0; launches < m_paths.size(); ++launches) {
        if (const auto& path = other.m_paths.at(launches))
            add(launches, *path);
    }
}

void Paths::launch() {
    if (m_paths[1])
        add(2, *m_paths[1]);
    m_paths[1] = std::exchange(m_paths[0], std::nullopt);
}

void Paths::assume(const std::string& condition, bool holds) {
    for (std::optional<Path>& path : m_paths) {
        if (!path)
            continue;
        if (path->assumed.size() >= mostAssumptions)
            path->assumed.clear();
        if (path->assumed.emplace(condition, holds).first->second != holds)
            path.reset();
    }
}

void Paths::forget(std::string_view name) {
    for (std::optional<Path>& path : m_paths) {
        if (path)
            std::erase_if(path->assumed, [&](const auto& assumption) { return mentions(assumption.first, name); });
    }
}

void Paths::blame(std::size_t place) {
    if (m_paths[0] && m_paths[0]->blamed.empty())
        m_paths[0]->blamed.insert(place);
}

} // namespace kshelf::audit
