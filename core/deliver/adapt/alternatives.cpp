#include "core/deliver/adapt/adapt.h"
#include "core/deliver/adapt/constants.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace kshelf {
namespace {

constexpr std::size_t mostAlternatives = 3;
/// Each trial lowers the file several times.
constexpr int mostTrials = 60;

std::optional<long long> sizeIn(std::string_view text) {
    constexpr long long largest = 1LL << 30;
    long long number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() && number > 0 && number < largest ? std::optional(number)
                                                                                       : std::nullopt;
}

/// Round numbers between the two, from the one asked for towards the one that is known to work.
std::vector<long long> between(long long asked, long long own) {
    constexpr long long steps = 8;
    const auto distance = static_cast<unsigned long long>(std::abs(asked - own));
    const auto step = static_cast<long long>(std::bit_ceil((distance + steps - 1) / steps));
    std::vector<long long> values;
    for (long long value = (std::min(asked, own) / step + 1) * step; value < std::max(asked, own); value += step)
        values.push_back(value);
    for (long long value = own * 2; value < std::min(asked, step); value *= 2)
        values.push_back(value);
    std::ranges::sort(values, {}, [&](long long value) { return std::abs(asked - value); });
    return values;
}

class Search final {
public:
    Search(const SourcePtr& source, const Kernel& kernel, const Adaptation& refused, const ir::Target* target)
        : m_source(source), m_kernel(kernel), m_target(target), m_tried{refused} {}

    /// As it is, else repacked, else with casts.
    bool offer(const Adaptation& near) {
        for (const bool casts : {near.casts, !near.dtypes.empty()}) {
            for (const bool repacks : {near.repacks, true}) {
                if (works({near.values, near.dtypes, casts, repacks}))
                    return true;
            }
        }
        return false;
    }

    bool works(const Adaptation& adaptation) {
        if (found.size() == mostAlternatives || std::ssize(m_tried) > mostTrials ||
            std::ranges::count(m_tried, adaptation) != 0)
            return false;
        m_tried.push_back(adaptation);
        const auto adapted = tryAdaptation(m_source, m_kernel, adaptation, m_target);
        if (!adapted || (*adapted)->objection)
            return false;
        found.push_back(adaptation);
        return true;
    }

    std::vector<Adaptation> found;

private:
    const SourcePtr& m_source;
    const Kernel& m_kernel;
    const ir::Target* m_target;
    std::vector<Adaptation> m_tried;
};

/// The constants that are an extent of some tile, with their values.
std::vector<std::pair<std::string, long long>> extentsOf(const adapt::Draft& draft) {
    const ir::Function& function = draft.function();
    std::vector<std::pair<std::string, long long>> extents;
    for (const adapt::Constant& constant : adapt::constantsOf(draft)) {
        const long long size = sizeIn(constant.value).value_or(0);
        const auto hasExtent = [&](const ir::Tile& tile) { return std::ranges::count(tile.shape, size) != 0; };
        if (!constant.isAddress && std::ranges::count(function.settings, constant.name, &ir::Setting::name) != 0 &&
            std::ranges::any_of(function.tiles, hasExtent))
            extents.emplace_back(constant.name, size);
    }
    // Rows come first: they are fewer than columns, and seldom limit the shapes that a kernel takes.
    std::ranges::stable_sort(extents, {}, &std::pair<std::string, long long>::second);
    return extents;
}

} // namespace

std::vector<Adaptation> alternativesTo(const SourcePtr& source, const Kernel& kernel, const Adaptation& refused,
                                       const ir::Target* target) {
    const auto draft = adapt::Draft::of(source, kernel);
    Search search(source, kernel, refused, target);
    if (!draft || search.offer(refused))
        return search.found;
    const auto offer = [&](const std::string& name, long long value) {
        Adaptation near = refused;
        near.values[name] = std::to_string(value);
        return value > 0 && search.offer(near);
    };
    const auto offerFraction = [&](const std::string& name, long long own) {
        constexpr long long smallestFraction = 8;
        for (long long parts = 2; parts <= smallestFraction && own % parts == 0; parts *= 2) {
            if (offer(name, own / parts))
                return true;
        }
        return false;
    };
    const auto extents = extentsOf(*draft);
    for (const auto& [name, own] : extents) {
        const auto asked = refused.values.contains(name) ? sizeIn(refused.values.at(name)) : std::nullopt;
        for (const long long value : asked ? between(*asked, own) : std::vector<long long>()) {
            if (offer(name, value))
                break;
        }
    }
    for (const auto& [name, own] : extents) {
        if (!refused.values.contains(name) && !offerFraction(name, own))
            offer(name, own * 2);
    }
    Adaptation plain = refused;
    plain.values.clear();
    if (search.found.empty() && !plain.dtypes.empty())
        search.offer(plain);
    return search.found;
}

} // namespace kshelf
