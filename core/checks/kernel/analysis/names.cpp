#include "core/checks/kernel/analysis/names.h"

#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace kshelf::checks {
namespace {

using namespace ir;

/// How many letters must be added, dropped, changed or swapped.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> twoAbove = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(twoAbove, above);
        std::swap(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

Values dslNamesIn(Value value) {
    if (value->is(Kind::Name))
        return value->isOfDsl() ? Values{value} : Values();
    Values names;
    if (value->is(Kind::List) || value->is(Kind::Choice)) {
        for (const Value item : value->items)
            std::ranges::copy(dslNamesIn(item), std::back_inserter(names));
    }
    return names;
}

std::string_view nearestTo(std::string_view name, const std::vector<std::string_view>& candidates) {
    constexpr std::size_t longestName = 80;
    constexpr std::size_t otherNamespace = 2;
    if (name.size() > longestName)
        return {};
    const std::string wanted = lower(name);
    std::string_view nearest;
    std::size_t least = std::max(lastWordOf(name).size() / 3, otherNamespace) + 1;
    for (const std::string_view candidate : candidates) {
        std::size_t distance = editDistance(wanted, lower(candidate));
        if (lastWordOf(candidate) == lastWordOf(name))
            distance = std::min(distance, otherNamespace);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string_view lastWordOf(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

} // namespace kshelf::checks
