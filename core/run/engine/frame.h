// The values that a core's scalar unit holds, and the expressions over them.
#pragma once

#include "core/run/engine/program.h"

namespace kshelf::run {

struct Launch;

/// What every frame of a launch starts from.
struct Bindings {
    Bindings(const ir::Function& kernel, const Launch& launch);

    const ir::Function& function;
    std::vector<Operand> parameters;
    std::vector<TileView> slotViews;     ///< Of every slot of every tile.
    std::vector<std::size_t> firstSlots; ///< Where each tile's begin among them.
};

class Frame final {
public:
    /// A view with this `window` keeps the valid shape that it has.
    static constexpr std::size_t fixedWindow = ~std::size_t{0};

    /// `onUndefined` hears of an undefined value that decides an address or a branch.
    Frame(const Bindings& bindings, bool isCube, int subblock, std::function<void(Origin)> onUndefined);

    /// These throw a `Halt` for what cannot be evaluated.
    Operand evaluate(ir::Value value) const;
    long long integerOf(const Operand& operand) const;
    /// Runs an instruction that only assigns or jumps, and gives the next.
    std::size_t follow(const Instruction& instruction, std::size_t at);

    void setResult(std::size_t operation, Operand result) { m_results[operation] = std::move(result); }
    void setWindow(std::size_t window, long long rows, long long columns);
    /// From now on, each handle with that window starts there.
    void setAddress(std::size_t window, long long address) { m_windows[window].address = address; }
    /// For a view that an operation makes: it starts with the valid shape that it has, and shares it with no other.
    TileView withOwnWindow(TileView view, std::size_t operation);
    TileView slotOf(std::size_t tile, long long slot) const;
    /// Makes a parameter, a variable, a result or a slice stand for something else. False for any other expression.
    bool rebind(ir::Value value, Operand operand);
    /// "i = 2, j = 0".
    std::string describeCounters(const Instruction& instruction) const;

    /// The bits of the control register that the kernel has set. A vector function sees those of its call.
    struct Control {
        std::uint64_t chosen = 0;
        std::uint64_t bits = 0;
    } control;

private:
    struct Window {
        long long rows = 0;
        long long columns = 0;
        long long address = 0;
    };
    struct Loop {
        long long stop = 0;
        long long stride = 1;
    };

    Scalar scalarOf(ir::Value value) const;
    Operand refreshed(Operand operand) const;
    Operand collect(ir::Value value) const;
    /// `wanted in container`, for a list or a `pl.range`.
    bool holds(ir::Value term, const Record& container, long long wanted) const;
    Operand apply(ir::Value value) const;
    Operand attributeOf(ir::Value value) const;
    Operand itemOf(ir::Value value) const;
    TileView sliceOf(TileView view, ir::Value index) const;
    void assign(const std::vector<ir::Assignment>& assignments);
    bool startLoop(std::size_t counter);
    bool nextRound(std::size_t counter);

    const Bindings* m_bindings;
    bool m_isCube;
    int m_subblock;
    std::function<void(Origin)> m_onUndefined;
    std::vector<Operand> m_parameters;
    std::vector<Operand> m_variables;
    std::vector<Operand> m_results;
    std::vector<Loop> m_loops; ///< By the counter's number.
    std::vector<Window> m_windows;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> m_ownWindows; ///< By operation and slot.
};

} // namespace kshelf::run
