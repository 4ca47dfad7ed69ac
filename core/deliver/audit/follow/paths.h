#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace kshelf::audit {

/// The ways in which control can reach a point, told apart by how often they have launched: never, once, or more.
/// Each remembers the conditions it depends on, so `if a: launch` and a later `if not a: launch` count as one launch.
class Paths final {
public:
    static Paths start();

    bool alive() const { return m_paths[0] || hasLaunched(); }
    bool hasLaunched() const { return m_paths[1] || m_paths[2]; }
    /// What `blame` was given for the paths that have not launched.
    std::set<std::size_t> blamed() const { return m_paths[0] ? m_paths[0]->blamed : std::set<std::size_t>(); }

    void add(const Paths& other);
    void launch();
    /// Drops the paths that took the other side of the same condition.
    void assume(const std::string& condition, bool holds);
    /// After an assignment, conditions on that name may come out differently.
    void forget(std::string_view name);
    /// Marks the return by which a path left without launching, unless an earlier one did.
    void blame(std::size_t place);

private:
    struct Path {
        std::map<std::string, bool> assumed;
        std::set<std::size_t> blamed;
    };

    void add(std::size_t launches, const Path& path);

    std::array<std::optional<Path>, 3> m_paths;
};

} // namespace kshelf::audit
