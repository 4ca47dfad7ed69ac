#pragma once

#include <iterator>

// clang-tidy 14 cannot read GCC 12's <ranges>, so these stand in for it.
namespace kshelf {

/// The first item that satisfies `test`, or null.
template <typename Container, typename Test>
auto findIf(Container& items, Test test) -> decltype(&*std::begin(items)) {
    for (auto& item : items) {
        if (test(item))
            return &item;
    }
    return nullptr;
}

template <typename Container, typename Test>
bool anyOf(const Container& items, Test test) {
    return findIf(items, test) != nullptr;
}

template <typename Container, typename Test>
bool allOf(const Container& items, Test test) {
    return !anyOf(items, [&](const auto& item) { return !test(item); });
}

template <typename Container>
void append(Container& items, const Container& more) {
    items.insert(items.end(), more.begin(), more.end());
}

template <typename Container>
auto reversed(const Container& items) {
    struct Reversed {
        const Container& all;
        auto begin() const { return all.rbegin(); }
        auto end() const { return all.rend(); }
    };
    return Reversed{items};
}

} // namespace kshelf
