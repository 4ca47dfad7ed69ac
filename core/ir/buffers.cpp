#include "core/ir/buffers.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

/// The parts of a value through which it may refer to memory.
void addParts(const Function& function, Value value, Values& parts) {
    switch (value->kind) {
    case Kind::Choice:
        parts.insert(parts.end(), value->items.begin() + 1, value->items.end());
        break;
    case Kind::Variable:
        if (const Variable& variable = function.variables[value->integer]; !variable.isCounter)
            parts.insert(parts.end(), variable.sources.begin(), variable.sources.end());
        break;
    case Kind::Result:
        for (const Argument& argument : function.operations[value->integer].arguments) {
            if (argument.role == Role::Viewed)
                parts.push_back(argument.value);
        }
        break;
    case Kind::Operator:
        // An offset is added on the right, and may be unknown without hiding the buffer.
        if (value->op == Operator::Add || value->op == Operator::Subtract)
            parts.push_back(value->items[0]);
        break;
    case Kind::Item:
        parts.push_back(value->items[0]);
        break;
    case Kind::List:
    case Kind::Record:
    case Kind::Unknown:
        parts.insert(parts.end(), value->items.begin(), value->items.end());
        break;
    default:
        break;
    }
}

bool isUnfollowed(const Function& function, Value value) {
    return value->is(Kind::Unknown) ||
           (value->is(Kind::Result) && function.operations[value->integer].info == nullptr) ||
           (value->is(Kind::Parameter) && function.parameters[value->integer].kind == Parameter::Kind::Unknown);
}

} // namespace

Referents referentsOf(const Function& function, Value value) {
    Referents found;
    Values pending{value};
    Values seen;
    while (!pending.empty()) {
        const Value next = pending.back();
        pending.pop_back();
        // Only variables can form a cycle.
        if (next->is(Kind::Variable) && std::ranges::find(seen, next) != seen.end())
            continue;
        if (next->is(Kind::Variable))
            seen.push_back(next);
        const auto index = static_cast<std::size_t>(next->integer);
        if (next->is(Kind::Slot) || next->is(Kind::Group))
            found.buffers.push_back({true, index});
        else if (next->is(Kind::Parameter) && function.parameters[index].isMemory())
            found.buffers.push_back({false, index});
        found.isCertain = found.isCertain && !isUnfollowed(function, next);
        addParts(function, next, pending);
    }
    std::ranges::sort(found.buffers);
    found.buffers.erase(std::ranges::unique(found.buffers).begin(), found.buffers.end());
    return found;
}

Space spaceOf(const Function& function, Buffer buffer) {
    return buffer.isTile ? function.tiles[buffer.index].space : Space::Gm;
}

const std::string& nameOf(const Function& function, Buffer buffer) {
    return buffer.isTile ? function.tiles[buffer.index].name : function.parameters[buffer.index].name;
}

const std::string& dtypeOf(const Function& function, Buffer buffer) {
    return buffer.isTile ? function.tiles[buffer.index].dtype : function.parameters[buffer.index].dtype;
}

} // namespace kshelf::ir
