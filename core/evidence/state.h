// The states of a sample and of a kernel.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace kshelf {

/// What the evidence supports, never just what the index says.
enum class State { Validated, Stale, Unproven, Study, Excluded, Unindexed };

inline constexpr std::array allStates{State::Validated, State::Stale,    State::Unproven,
                                      State::Study,     State::Excluded, State::Unindexed};

/// As in queries and JSON.
const char* stateName(State state);
std::optional<State> stateNamed(std::string_view name);
/// As on a badge.
std::string stateTitle(State state);
std::string stateMeaning(State state);

} // namespace kshelf
