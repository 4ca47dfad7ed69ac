#include "core/evidence/state.h"

#include "core/base/phrase.h"

namespace kshelf {

const char* stateName(State state) {
    constexpr std::array names{"validated", "stale", "unproven", "study", "excluded", "unindexed"};
    return names.at(static_cast<std::size_t>(state));
}

std::optional<State> stateNamed(std::string_view name) {
    for (const State state : allStates) {
        if (name == stateName(state))
            return state;
    }
    return std::nullopt;
}

std::string stateTitle(State state) {
    const std::array titles{phrase("Validated"), phrase("Stale"),    phrase("Unproven"),
                            phrase("Study"),     phrase("Excluded"), phrase("Unindexed")};
    return titles.at(static_cast<std::size_t>(state));
}

std::string stateMeaning(State state) {
    const std::array meanings{
        phrase("Claimed, recorded as a pass, and every file that it depends on matches its stamp"),
        phrase("Claimed, but a file that it depends on has changed since it was stamped"),
        phrase("Claimed, but a stamp or a file is missing, or no record is understood as a pass for it"),
        phrase("For reading only: it proves nothing"),
        phrase("Neither validated nor study: listed only when asked for"),
        phrase("A kernel file that no index row names"),
    };
    return meanings.at(static_cast<std::size_t>(state));
}

} // namespace kshelf
