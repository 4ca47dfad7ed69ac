#include "core/run/operations/simt/arguments.h"

#include "core/ir/operation_table.h"

namespace kshelf::run::simt {

Arguments::Arguments(Step& step) {
    const auto& parameters = step.operation().info->parameters;
    const Scalar* leader = &step.scalar(parameters.front().name);
    for (const ir::ParameterInfo& parameter : parameters)
        leader = leader->isTyped || !step.scalar(parameter.name).isTyped ? leader : &step.scalar(parameter.name);
    dtype = leader->dtype;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Scalar& given = step.scalar(parameters[index].name);
        const Scalar scalar = given.as(dtype);
        reals.at(index) = scalar.real;
        integers.at(index) = scalar.integer;
        origin = std::max(origin, given.origin);
    }
}

void yieldReal(Step& step, double value, Dtype dtype, Origin origin) {
    step.yield(Scalar{.real = roundedReal(value, dtype), .dtype = dtype, .isTyped = true, .origin = origin});
}

void yieldInteger(Step& step, long long value, Dtype dtype, Origin origin) {
    step.yield(Scalar{.integer = wrapped(value, dtype), .dtype = dtype, .isTyped = true, .origin = origin});
}

void requireSort(Step& step, Dtype dtype, bool isReal) {
    if (isFloat(dtype) != isReal)
        step.lacks(nameOf(dtype));
}

} // namespace kshelf::run::simt
