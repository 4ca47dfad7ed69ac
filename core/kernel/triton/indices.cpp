#include "core/kernel/triton/indices.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::triton {

Polynomial Indices::add(Factor factor) {
    // No Python expression starts with `#`.
    const std::string name = factor.axis ? fmt::format("#id {} / {}", *factor.axis, factor.divisor.text())
                                         : fmt::format("#lane {}", m_factors.size());
    m_factors.emplace(name, std::move(factor));
    return Polynomial(name);
}

Polynomial Indices::programId(std::size_t axis) {
    return add({.axis = axis});
}

Polynomial Indices::lane(const Polynomial& last) {
    return add({.last = last});
}

bool Indices::isKnownToHost(const Polynomial& value) const {
    return std::ranges::all_of(value.terms, [&](const auto& term) {
        return std::ranges::none_of(term.first, [&](const std::string& name) { return m_factors.contains(name); });
    });
}

std::vector<std::size_t> Indices::axesOf(const Polynomial& value) const {
    std::vector<std::size_t> axes;
    for (const auto& [factors, coefficient] : value.terms) {
        for (const std::string& name : factors) {
            const auto found = m_factors.find(name);
            if (const auto axis = found != m_factors.end() ? found->second.axis : std::nullopt)
                axes.push_back(*axis);
        }
    }
    return axes;
}

std::optional<Polynomial> Indices::quotient(const Polynomial& dividend, const Polynomial& divisor) {
    if (!isKnownToHost(divisor) || divisor.constant().value_or(1) <= 0)
        return std::nullopt;
    if (isKnownToHost(dividend))
        return Polynomial(fmt::format("({} // {})", dividend.operandText(), divisor.operandText()));
    const auto id = m_factors.find(dividend.text());
    if (id == m_factors.end() || !id->second.axis || id->second.divisor != 1)
        return std::nullopt;
    return add({.axis = id->second.axis, .divisor = divisor});
}

std::optional<Bound> Indices::boundOf(const Polynomial& index, const Polynomial& limit) const {
    // The comparison is brought to the form `id * stride + lanes < extent`.
    const Factor* id = nullptr;
    Polynomial stride;
    Polynomial lastOfLanes;
    Polynomial extent;
    for (const auto& [factors, coefficient] : (index - limit).terms) {
        Strings known = factors;
        const auto isOnDevice = [&](const std::string& name) { return m_factors.contains(name); };
        const auto count = std::erase_if(known, isOnDevice);
        if (count == 0) {
            extent.add(known, -coefficient);
            continue;
        }
        const Factor& factor = m_factors.at(*std::ranges::find_if(factors, isOnDevice));
        if (count > 1 || coefficient < 0 || (factor.axis && id != nullptr && id != &factor))
            return std::nullopt;
        Polynomial scale;
        scale.add(known, coefficient);
        if (factor.axis) {
            id = &factor;
            stride = stride + scale;
        } else {
            lastOfLanes = lastOfLanes + scale * factor.last;
        }
        if (!lastOfLanes.isSmall())
            return std::nullopt;
    }
    if (id == nullptr || !id->axis || stride != lastOfLanes + 1)
        return std::nullopt;
    return Bound{*id->axis, (ceilingQuotient(extent, stride) * id->divisor).text()};
}

Polynomial ceilingQuotient(const Polynomial& dividend, const Polynomial& divisor) {
    return divisor == 1 ? dividend : Polynomial(fmt::format("triton.cdiv({}, {})", dividend.text(), divisor.text()));
}

} // namespace kshelf::triton
