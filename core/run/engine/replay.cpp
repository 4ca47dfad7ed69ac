#include "core/run/engine/replay.h"

#include "core/ir/operation_table.h"
#include "core/run/engine/access.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

namespace kshelf::run {
namespace {

/// Past these, work is simply done.
constexpr std::size_t mostRecordings = 256;
constexpr std::size_t mostOutcomes = 4;
constexpr std::size_t mostKeptBytes = 64 << 20;
/// Of accesses in the innermost loop of a vector function.
constexpr std::size_t mostInOneRound = 64;

/// The largest expressions in a vector function that none of its own variables and results is part of.
class CallInputs final {
public:
    CallInputs(const ir::Function& function, std::span<const Instruction> body) : m_function(function), m_body(body) {}

    /// Nothing if it has an operation that may ask which core it is on.
    std::optional<ir::Values> find() {
        for (const Instruction& instruction : m_body) {
            const ir::Statement& statement = *instruction.statement;
            if (instruction.kind == Instruction::Kind::Operation) {
                if (!m_function.operations[statement.index].name.starts_with("vf."))
                    return std::nullopt;
                m_own.emplace(ir::Kind::Result, statement.index);
            } else if (instruction.kind == Instruction::Kind::LoopStart) {
                m_own.emplace(ir::Kind::Variable, statement.index);
            }
            for (const ir::Assignment& assignment : statement.assignments)
                m_own.emplace(ir::Kind::Variable, assignment.variable);
        }
        std::ranges::for_each(m_body, [&](const Instruction& instruction) { addOf(instruction); });
        return std::move(m_inputs);
    }

private:
    void addOf(const Instruction& instruction) {
        const ir::Statement& statement = *instruction.statement;
        if (instruction.kind == Instruction::Kind::Operation) {
            for (const ir::Argument& argument : m_function.operations[statement.index].arguments)
                add(argument.value);
        } else if (instruction.kind == Instruction::Kind::LoopStart) {
            for (const ir::Value bound : m_function.variables[statement.index].sources)
                add(bound);
        } else if (instruction.kind == Instruction::Kind::JumpUnless) {
            add(statement.condition);
        }
        for (const ir::Assignment& assignment : statement.assignments)
            add(assignment.value);
    }

    bool isOwn(ir::Value value) const {
        return m_own.contains({value->kind, value->integer}) ||
               std::ranges::any_of(value->items, [&](ir::Value item) { return isOwn(item); });
    }

    void add(ir::Value value) {
        if (isOwn(value))
            std::ranges::for_each(value->items, [&](ir::Value item) { add(item); });
        else if (!value->is(ir::Kind::Unknown) && std::ranges::count(m_inputs, value) == 0)
            m_inputs.push_back(value);
    }

    const ir::Function& m_function;
    std::span<const Instruction> m_body;
    std::set<std::pair<ir::Kind, long long>> m_own;
    ir::Values m_inputs;
};

/// False for an operand that no key can stand for.
bool addToKey(std::vector<long long>& key, const Operand& operand) {
    const auto add = [&](auto... values) { (key.push_back(static_cast<long long>(values)), ...); };
    const auto hashOf = std::hash<std::string_view>();
    add(operand.index());
    if (const auto* scalar = std::get_if<Scalar>(&operand)) {
        add(scalar->integer, std::bit_cast<long long>(scalar->real), scalar->dtype, scalar->isTyped, scalar->origin);
    } else if (const auto* view = std::get_if<TileView>(&operand)) {
        add(view->tile, view->address, view->dtype, view->rows, view->columns, view->firstRow, view->firstColumn,
            view->validRows, view->validColumns, view->offset, view->subblock, hashOf(view->layout));
    } else if (const auto* word = std::get_if<Word>(&operand)) {
        add(hashOf(word->text));
    } else if (const auto* record = std::get_if<std::shared_ptr<const Record>>(&operand)) {
        add((*record)->items.size());
        return std::ranges::all_of((*record)->items, [&](const Operand& item) { return addToKey(key, item); });
    } else {
        return std::holds_alternative<std::monostate>(operand);
    }
    return true;
}

template <typename Ranges>
void mergeRanges(Ranges& ranges) {
    std::ranges::sort(ranges);
    Ranges merged;
    for (const auto& range : ranges) {
        if (!merged.empty() && range.first <= merged.back().second)
            merged.back().second = std::max(merged.back().second, range.second);
        else
            merged.push_back(range);
    }
    ranges = std::move(merged);
}

template <typename Ranges>
std::vector<std::uint8_t> snapshotOf(const std::uint8_t* memory, const Ranges& ranges) {
    std::vector<std::uint8_t> snapshot;
    for (const auto& [begin, end] : ranges)
        snapshot.insert(snapshot.end(), memory + begin, memory + end);
    return snapshot;
}

template <typename Ranges>
bool matchesSnapshot(const std::uint8_t* memory, const Ranges& ranges, const std::uint8_t* snapshot) {
    for (const auto& [begin, end] : ranges) {
        if (std::memcmp(memory + begin, snapshot, end - begin) != 0)
            return false;
        snapshot += end - begin;
    }
    return true;
}

template <typename Ranges>
void restoreSnapshot(std::uint8_t* memory, const Ranges& ranges, const std::uint8_t* snapshot) {
    for (const auto& [begin, end] : ranges) {
        std::memcpy(memory + begin, snapshot, end - begin);
        snapshot += end - begin;
    }
}

} // namespace

bool isSteeredByValues(const ir::Function& function) {
    return std::ranges::any_of(function.operations, [](const ir::Operation& operation) {
        const auto mentions = [&](const char* word) { return operation.name.find(word) != std::string_view::npos; };
        return std::ranges::any_of(std::array{"getval", "atomic", "get_spr", "gather", "scatter", "squeeze", "sort"},
                                   mentions);
    });
}

void Replays::run(Core& core, const Program& program, const Task& task, const std::function<void()>& work) {
    const Instruction& instruction = program[task.at];
    const auto [found, isNew] = m_sites.try_emplace(&instruction);
    Site& site = found->second;
    const ir::Function& function = core.device().function();
    if (isNew && instruction.kind == Instruction::Kind::VectorCall) {
        site.inputs = CallInputs(function, std::span(program).first(instruction.target).subspan(task.at + 1)).find();
    } else if (isNew) {
        const ir::OperationInfo* const info = function.operations[instruction.statement->index].info;
        if (info != nullptr && info->result == ir::OperationInfo::Result::None)
            site.inputs.emplace();
    }
    const auto key = keyOf(core, site, task);
    const auto known = key ? site.recordings.find(*key) : site.recordings.end();
    if (known != site.recordings.end() && known->second.canReplay)
        repeat(core, known->second, work);
    else if (known == site.recordings.end() && key && site.recordings.size() < mostRecordings)
        record(site.recordings[*key], work);
    else
        work();
}

std::optional<std::vector<long long>> Replays::keyOf(const Core& core, const Site& site, const Task& task) {
    std::vector<long long> key;
    try {
        if (site.inputs &&
            std::ranges::all_of(task.operands, [&](const Operand& operand) { return addToKey(key, operand); }) &&
            std::ranges::all_of(*site.inputs,
                                [&](ir::Value value) { return addToKey(key, core.frame().evaluate(value)); }))
            return key;
    } catch (const Halt&) {
        // It may stand in a branch that is not taken. If not, the work will meet it.
        return std::nullopt;
    }
    return std::nullopt;
}

void Replays::record(Recording& recording, const std::function<void()>& work) {
    m_recording = &recording;
    work();
    m_recording = nullptr;
    for (const Touch& each : recording.touches) {
        Ranges& ranges = each.kind == Access::Read ? recording.read : recording.written;
        for (long long run = 0; run < each.runs.count; ++run) {
            const long long begin = each.runs.begin + run * each.runs.stride;
            ranges.emplace_back(begin, begin + each.runs.length);
        }
    }
    mergeRanges(recording.read);
    mergeRanges(recording.written);
}

void Replays::repeat(Core& core, Recording& recording, const std::function<void()>& work) {
    Memory& memory = core.device().memoryOf(core.id().block, ir::Space::Ub, core.id().subblock);
    const Bytes bytes = memory.at(0);
    const auto same = std::ranges::find_if(recording.outcomes, [&](const Outcome& outcome) {
        return matchesSnapshot(bytes.origins, recording.read, outcome.originsRead.data());
    });
    if (same != recording.outcomes.end()) {
        for (const Touch& each : recording.touches) {
            Step step(core, each.operation, {}, {});
            const std::string& name = step.function().tiles[each.tile].name;
            touch(step, {memory, ir::Space::Ub, name, static_cast<std::uint16_t>(each.tile)}, each.runs, each.kind);
        }
        restoreSnapshot(bytes.origins, recording.written, same->origins.data());
        restoreSnapshot(bytes.data, recording.written, same->data.data());
    } else if (recording.outcomes.size() < mostOutcomes && m_keptBytes < mostKeptBytes) {
        Snapshot originsRead = snapshotOf(bytes.origins, recording.read);
        work();
        const Outcome& outcome = recording.outcomes.emplace_back(Outcome{std::move(originsRead),
                                                                         snapshotOf(bytes.origins, recording.written),
                                                                         snapshotOf(bytes.data, recording.written)});
        m_keptBytes += outcome.originsRead.size() + 2 * outcome.data.size();
    } else {
        work();
    }
}

void Replays::noteAccess(std::size_t operation, const TileView& view, const Runs& runs, Access kind) {
    if (m_recording == nullptr)
        return;
    m_recording->canReplay &= view.space == ir::Space::Ub && kind != Access::Atomic;
    // A vector function goes through a row a register at a time, and that is replayed as one access.
    const auto recent = std::span(m_recording->touches).last(std::min(m_recording->touches.size(), mostInOneRound));
    const auto last = std::find_if(recent.rbegin(), recent.rend(), [&](const Touch& each) {
        return each.operation == operation && each.tile == view.tile && each.kind == kind;
    });
    if (last != recent.rend() && last->runs.count == 1 && runs.count == 1 && runs.begin >= last->runs.begin &&
        runs.begin <= last->runs.begin + last->runs.length)
        last->runs.length = std::max(last->runs.length, runs.begin + runs.length - last->runs.begin);
    else
        m_recording->touches.push_back({operation, view.tile, kind, runs});
}

void Replays::noteState() {
    if (m_recording != nullptr)
        m_recording->canReplay = false;
}

} // namespace kshelf::run
