// One core's way through a kernel, found without knowing its inputs. The rules about order and liveness read it.
//
// Loops run a few rounds, so that slots come round again. Where a condition is not known, both branches run, one after
// the other. Whatever might order two steps, or might write a tile, is taken to do so. So what is unordered or
// unwritten here is so on the device too, provided that both steps are certain and `mayBothRun`.
#pragma once

#include "core/checks/kernel/analysis/layout.h"

#include <array>

namespace kshelf::checks {

constexpr std::size_t pipeCount = 7;

/// What has happened before a step.
struct Clock {
    std::array<std::uint32_t, pipeCount> steps{}; ///< For each pipe: one past its last such step.
    std::uint32_t events = 0;                     ///< A bit for each cross-core event that was waited for.

    void join(const Clock& other);
};

/// The bit of `sync_all` in `Clock::events`; the lower ones are those of event ids.
constexpr std::uint32_t barrierEvent = 1U << 31;
/// The bit of an event id, or those of all ids.
std::uint32_t eventBits(std::optional<long long> id);

struct Access {
    std::size_t place = 0; ///< In the `Layout`.
    const ir::Argument* argument = nullptr;
    bool isCertain = true; ///< False if it may be another slot instead, or may not touch it.
    bool isWhole = true;   ///< All of the valid window, not a slice or an element.
};

/// A branch that may not be taken, a loop, or one round of it.
struct Scope {
    enum class Kind { Kernel, Branch, Loop, Round };

    Kind kind = Kind::Kernel;
    std::size_t parent = 0;
    std::size_t end = SIZE_MAX; ///< One past its last step.
    bool isDeadEnd = false;     ///< A branch that jumps away from what follows it.
    bool isSampled = false;     ///< A loop that may have more or fewer rounds than these.
    bool isTentative = false;   ///< It stands for the rounds that were left out, and may never run like this.
    bool isConditional = false; ///< It is, or lies in, a branch.
};

/// An operation that touches a tile, or orders others.
struct Step {
    const ir::Operation* operation = nullptr;
    std::size_t scope = 0;
    std::vector<Access> accesses;
    std::optional<ir::Pipe> pipe;
    std::optional<long long> id; ///< Its `event_id` or `mutex_id`.
    bool isOpaque = false;       ///< It may touch any tile.
    Clock clock;
};

struct Trace {
    ir::Section core = ir::Section::None;
    std::vector<Step> steps;
    std::vector<Scope> scopes;
    bool isCutShort = false; ///< It reached the limit on its length.

    bool isTentative(std::size_t step) const { return scopes[steps[step].scope].isTentative; }
    bool isConditional(std::size_t step) const { return scopes[steps[step].scope].isConditional; }
    /// It lies in a sampled loop that has ended by step `at`.
    bool hasUnknownCount(std::size_t step, std::size_t at = SIZE_MAX - 1) const;
    /// Some run has both steps, whatever the conditions that are not known have to do with each other.
    bool mayBothRun(std::size_t earlier, std::size_t later) const;
    bool isOrdered(std::size_t earlier, std::size_t later) const;
};

/// One for each kind of section that the kernel has, or one for a kernel that has none.
std::vector<Trace> tracesOf(const ir::Function& function, const Layout& layout);

} // namespace kshelf::checks
