#include "core/run/engine/program.h"

#include "core/base/text.h"
#include "core/ir/buffers.h"
#include "core/ir/operation_table.h"
#include "core/ir/queries.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace kshelf::run {
namespace {

using InstructionKind = Instruction::Kind;
using Family = ir::OperationInfo::Family;

class Compiler final {
public:
    Compiler(const ir::Function& function, ir::Section section)
        : m_function(function), m_section(section), m_locks(function.autoMutex().value_or(true)) {}

    Program run() {
        addBlock(m_function.body);
        land(m_returns);
        return std::move(m_program);
    }

private:
    using Jumps = std::vector<std::size_t>;

    std::size_t add(InstructionKind kind, const ir::Statement& statement) {
        m_program.push_back({.kind = kind, .statement = &statement, .counters = m_counters});
        return m_program.size() - 1;
    }

    /// They lead to the next instruction.
    void land(const Jumps& jumps) {
        for (const std::size_t jump : jumps)
            m_program[jump].target = m_program.size();
    }

    void addBlock(const ir::Block& block) {
        for (const ir::Statement& statement : block)
            addStatement(statement);
    }

    void addStatement(const ir::Statement& statement) {
        using Sort = ir::Statement::Kind;
        switch (statement.kind) {
        case Sort::Operation:
            return addOperation(statement);
        case Sort::Assign:
            add(InstructionKind::Assign, statement);
            return;
        case Sort::If:
            return addBranches(statement);
        case Sort::For:
        case Sort::While:
            return addLoop(statement);
        case Sort::Section:
            if (statement.section == m_section)
                addBlock(statement.body);
            return;
        case Sort::Call:
            return addCall(statement);
        case Sort::Break:
            return m_breaks.push_back(add(InstructionKind::Jump, statement));
        case Sort::Continue:
            return m_continues.push_back(add(InstructionKind::Jump, statement));
        case Sort::Return:
            return m_returns.push_back(add(InstructionKind::Jump, statement));
        case Sort::Raise:
            add(InstructionKind::Raise, statement);
            return;
        }
    }

    void addOperation(const ir::Statement& statement) {
        const ir::Operation& operation = m_function.operations[statement.index];
        // The IR's tiles already say all that these do.
        if (isOneOf(operation.name, {"TileType", "make_tile", "make_tile_group"}))
            return;
        if (operation.name == "simt.syncthreads" && m_isInVectorCall) {
            add(InstructionKind::ThreadBarrier, statement);
            return;
        }
        if (operation.info != nullptr && operation.info->family == Family::Sync && !m_isInVectorCall &&
            !operation.name.starts_with("vf.")) {
            add(InstructionKind::Sync, statement);
            if (operation.name == "system.sync_all")
                add(InstructionKind::Await, statement);
            return;
        }
        const bool isOfWarp =
            m_isInVectorCall && operation.name.starts_with("simt.warp_") && operation.name != "simt.warp_size";
        Instruction& instruction =
            m_program[add(isOfWarp ? InstructionKind::WarpOperation : InstructionKind::Operation, statement)];
        const auto modelled = modelledOperations().find(operation.name);
        if (modelled != modelledOperations().end() && operation.hasAllArguments)
            instruction.perform = &modelled->second;
        if (operation.pipe && !m_isInVectorCall && !movesBareTile(operation))
            instruction.lockedTiles = lockedAmong(operation.arguments, ir::isPhased(operation));
    }

    /// The compiler finds the pipe of a `move` from its groups, and takes no lock if it lacks one of them.
    bool movesBareTile(const ir::Operation& operation) const {
        return operation.name == "move" &&
               std::ranges::any_of(operation.arguments | std::views::take(2),
                                   [&](const ir::Argument& argument) { return !hasMutex(argument.value); });
    }

    bool hasMutex(ir::Value value) const {
        return std::ranges::any_of(ir::referentsOf(m_function, value).buffers, [&](ir::Buffer buffer) {
            return buffer.isTile && m_function.tiles[buffer.index].hasMutex;
        });
    }

    /// The phase flags stand in for an accumulator's mutex.
    std::vector<std::size_t> lockedAmong(const std::vector<ir::Argument>& arguments, bool isPhased) const {
        std::vector<std::size_t> locked;
        for (std::size_t index = 0; m_locks && index < arguments.size(); ++index) {
            const ir::Argument& argument = arguments[index];
            if (argument.keyword.empty() && argument.role != ir::Role::Described && hasMutex(argument.value) &&
                !(isPhased && ir::spaceOfValue(m_function, argument.value) == ir::Space::L0C))
                locked.push_back(index);
        }
        return locked;
    }

    void addBranches(const ir::Statement& statement) {
        const std::size_t test = add(InstructionKind::JumpUnless, statement);
        addBlock(statement.body);
        const Jumps past = statement.orElse.empty() ? Jumps() : Jumps{add(InstructionKind::Jump, statement)};
        land({test});
        addBlock(statement.orElse);
        land(past);
    }

    void addLoop(const ir::Statement& statement) {
        const bool counts = statement.kind == ir::Statement::Kind::For;
        Jumps outerBreaks =
            std::exchange(m_breaks, counts ? Jumps{add(InstructionKind::LoopStart, statement)} : Jumps());
        Jumps outerContinues = std::exchange(m_continues, {});
        const std::size_t top = m_program.size();
        if (counts)
            m_counters.push_back(statement.index);
        addBlock(statement.body);
        if (counts)
            m_counters.pop_back();
        land(std::exchange(m_continues, std::move(outerContinues)));
        m_program[add(counts ? InstructionKind::LoopNext : InstructionKind::Jump, statement)].target = top;
        land(std::exchange(m_breaks, std::move(outerBreaks)));
    }

    void addCall(const ir::Statement& statement) {
        const ir::Call& call = m_function.calls[statement.index];
        const bool entersVectorCall = !m_isInVectorCall && (call.kind == ir::Call::Kind::VectorFunction ||
                                                            call.kind == ir::Call::Kind::SimtFunction);
        const auto handovers = call.kind == ir::Call::Kind::Stage && !m_isInVectorCall
                                   ? handoversOf(m_function, statement.index, m_section)
                                   : std::vector<Handover>();
        const auto addHandovers = [&](bool sets) {
            for (const Handover& handover : handovers) {
                if (handover.sets == sets)
                    m_program[add(InstructionKind::Handover, statement)].handover = handover;
            }
        };
        addHandovers(false);
        Jumps outerReturns = std::exchange(m_returns, {});
        if (entersVectorCall) {
            m_returns.push_back(add(InstructionKind::VectorCall, statement));
            m_program.back().lockedTiles = lockedAmong(call.arguments, false);
            m_isInVectorCall = true;
        }
        addBlock(statement.body);
        m_isInVectorCall = m_isInVectorCall && !entersVectorCall;
        land(std::exchange(m_returns, std::move(outerReturns)));
        addHandovers(true);
    }

    const ir::Function& m_function;
    ir::Section m_section;
    bool m_locks;
    bool m_isInVectorCall = false;
    Program m_program;
    std::vector<std::size_t> m_counters;
    Jumps m_breaks;
    Jumps m_continues;
    Jumps m_returns;
};

} // namespace

Program compile(const ir::Function& function, ir::Section section) {
    return Compiler(function, section).run();
}

} // namespace kshelf::run
