// Matches a call's arguments with its row of the operation table.
#include "core/ir/buffers.h"
#include "core/ir/operation_table.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

using Passing = ParameterInfo::Passing;

const OperationInfo* rowFor(const Operation& operation) {
    const OperationInfo* first = findOperation(operation.name);
    const OperationInfo* end = operationTable().data() + operationTable().size();
    for (const OperationInfo* row = first; row != nullptr && row != end && row->name == operation.name; ++row) {
        if (!row->when.empty() && std::ranges::any_of(operation.arguments, [&](const Argument& argument) {
                return argument.keyword == row->when && !argument.value->is(Kind::None);
            }))
            return row;
    }
    return first;
}

const ParameterInfo* parameterAt(const OperationInfo& info, std::size_t position) {
    for (std::size_t index = 0; index < info.parameters.size(); ++index) {
        const ParameterInfo& parameter = info.parameters[index];
        if (parameter.passing == Passing::OtherPositions || (index == position && parameter.passing <= Passing::Either))
            return &parameter;
    }
    return nullptr;
}

const ParameterInfo* parameterCalled(const OperationInfo& info, std::string_view keyword) {
    if (!info.parameters.empty() && info.parameters.back().passing == Passing::OtherKeywords)
        return &info.parameters.back();
    return info.parameter(keyword);
}

Role roleOf(const Function& function, const ParameterInfo& parameter, Value value) {
    if (value->is(Kind::None))
        return Role::Option;
    if (parameter.role == Role::Option || !(parameter.takes(Sort::Scalar) || parameter.takes(Sort::Register)))
        return parameter.role;
    const Referents referents = referentsOf(function, value);
    return referents.buffers.empty() && referents.isCertain ? Role::Option : parameter.role;
}

std::optional<Pipe> pipeOf(const Function& function, const Operation& operation) {
    const OperationInfo& info = *operation.info;
    if (info.routes.empty())
        return info.pipe;
    const auto spaceAt = [&](std::size_t position) {
        const Argument* argument = operation.find(info.parameters[position].name);
        return argument != nullptr ? spaceOfValue(function, argument->value) : Space::Unknown;
    };
    const Space to = info.parameters.front().takes(Sort::Tensor) ? Space::Gm : spaceAt(0);
    const Space from = spaceAt(1);
    const auto route =
        std::ranges::find_if(info.routes, [&](const Route& each) { return each.from == from && each.to == to; });
    return route != info.routes.end() ? std::optional(route->pipe) : std::nullopt;
}

} // namespace

void bindOperation(const Function& function, Operation& operation) {
    operation.info = rowFor(operation);
    std::size_t position = 0;
    for (Argument& argument : operation.arguments) {
        argument.parameter = argument.keyword;
        argument.role = Role::Unknown;
        if (operation.info == nullptr)
            continue;
        const ParameterInfo* parameter = argument.keyword.empty() ? parameterAt(*operation.info, position++)
                                                                  : parameterCalled(*operation.info, argument.keyword);
        if (parameter == nullptr)
            continue;
        if (parameter->passing != Passing::OtherKeywords)
            argument.parameter = parameter->name;
        argument.role = roleOf(function, *parameter, argument.value);
    }
    operation.pipe = operation.info != nullptr ? pipeOf(function, operation) : std::nullopt;
}

Space spaceOfValue(const Function& function, Value value) {
    const Referents referents = referentsOf(function, value);
    if (!referents.isCertain || referents.buffers.empty())
        return Space::Unknown;
    const Space space = spaceOf(function, referents.buffers.front());
    return std::ranges::all_of(referents.buffers, [&](Buffer buffer) { return spaceOf(function, buffer) == space; })
               ? space
               : Space::Unknown;
}

std::string_view memberOf(Value value) {
    const std::size_t dot = value->text.find('.');
    return value->is(Kind::Name) && dot != std::string_view::npos && isEnum(value->text.substr(0, dot))
               ? value->text.substr(dot + 1)
               : std::string_view();
}

} // namespace kshelf::ir
