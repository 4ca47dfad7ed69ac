// A frame's variables, and the instructions that assign them or jump.
#include "core/run/engine/frame.h"

#include "core/base/phrase.h"
#include "core/run/engine/halt.h"

#include <boost/container/small_vector.hpp>

namespace kshelf::run {

Frame::Frame(const Bindings& bindings, bool isCube, int subblock, std::function<void(Origin)> onUndefined)
    : m_bindings(&bindings), m_isCube(isCube), m_subblock(subblock), m_onUndefined(std::move(onUndefined)),
      m_parameters(bindings.parameters), m_variables(bindings.function.variables.size()),
      m_results(bindings.function.operations.size()), m_loops(m_variables.size()) {
    for (const TileView& view : bindings.slotViews)
        m_windows.push_back({view.validRows, view.validColumns, view.address});
}

void Frame::setWindow(std::size_t window, long long rows, long long columns) {
    m_windows[window].rows = rows;
    m_windows[window].columns = columns;
}

TileView Frame::withOwnWindow(TileView view, std::size_t operation) {
    view.window = m_ownWindows.try_emplace({operation, view.slot}, m_windows.size()).first->second;
    m_windows.resize(std::max(m_windows.size(), view.window + 1));
    m_windows[view.window] = {view.validRows, view.validColumns, view.address};
    return view;
}

std::size_t Frame::follow(const Instruction& instruction, std::size_t at) {
    const ir::Statement& statement = *instruction.statement;
    switch (instruction.kind) {
    case Instruction::Kind::Assign:
        assign(statement.assignments);
        return at + 1;
    case Instruction::Kind::Jump:
        return instruction.target;
    case Instruction::Kind::JumpUnless: {
        const Scalar condition = scalarOf(statement.condition);
        if (condition.origin != 0)
            m_onUndefined(condition.origin);
        return condition.asReal() != 0 ? at + 1 : instruction.target;
    }
    case Instruction::Kind::LoopStart:
        return startLoop(statement.index) ? at + 1 : instruction.target;
    case Instruction::Kind::LoopNext:
        return nextRound(statement.index) ? instruction.target : at + 1;
    default:
        throw Halt{Fault::NotModelled, phrase("The kernel's code raises an exception here.")};
    }
}

void Frame::assign(const std::vector<ir::Assignment>& assignments) {
    // A variable that a loop binds first enters it as an unknown. That is a fault only if it is then used.
    boost::container::small_vector<Operand, 4> values;
    for (const ir::Assignment& assignment : assignments)
        values.push_back(assignment.value->is(ir::Kind::Unknown) ? Operand() : evaluate(assignment.value));
    for (std::size_t index = 0; index < values.size(); ++index)
        m_variables[assignments[index].variable] = std::move(values[index]);
}

bool Frame::startLoop(std::size_t counter) {
    const ir::Values& bounds = m_bindings->function.variables[counter].sources;
    const long long start = integerOf(evaluate(bounds.at(0)));
    const Loop loop{integerOf(evaluate(bounds.at(1))), integerOf(evaluate(bounds.at(2)))};
    if (loop.stride == 0)
        throw Halt{Fault::NotModelled, phrase("This loop has a step of 0, and never ends.")};
    m_loops[counter] = loop;
    m_variables[counter] = Scalar::ofInteger(start);
    return loop.stride > 0 ? start < loop.stop : start > loop.stop;
}

bool Frame::nextRound(std::size_t counter) {
    const Loop& loop = m_loops[counter];
    long long& value = std::get<Scalar>(m_variables[counter]).integer;
    long long next = 0;
    if (__builtin_add_overflow(value, loop.stride, &next) || (loop.stride > 0 ? next >= loop.stop : next <= loop.stop))
        return false;
    value = next;
    return true;
}

bool Frame::rebind(ir::Value value, Operand operand) {
    if (value->is(ir::Kind::Item) && value->integer != 0) {
        m_variables[value->integer - 1] = std::move(operand);
        return true;
    }
    std::vector<Operand>* const holder = value->is(ir::Kind::Parameter)  ? &m_parameters
                                         : value->is(ir::Kind::Variable) ? &m_variables
                                         : value->is(ir::Kind::Result)   ? &m_results
                                                                         : nullptr;
    if (holder != nullptr)
        (*holder)[value->integer] = std::move(operand);
    return holder != nullptr;
}

std::string Frame::describeCounters(const Instruction& instruction) const {
    std::string text;
    for (const std::size_t counter : instruction.counters) {
        if (const auto* value = std::get_if<Scalar>(&m_variables[counter]))
            text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", m_bindings->function.variables[counter].name,
                                value->integer);
    }
    return text;
}

} // namespace kshelf::run
