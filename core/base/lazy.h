#pragma once

#include <mutex>
#include <optional>

namespace kshelf {

/// A value computed on first use, once, whichever threads ask.
template <typename T>
class Lazy final {
public:
    template <typename Compute>
    const T& get(Compute compute) const {
        std::call_once(m_once, [&] { m_value.emplace(compute()); });
        return *m_value;
    }

private:
    mutable std::once_flag m_once;
    mutable std::optional<T> m_value;
};

} // namespace kshelf
