#include "core/run/specialise.h"

#include "core/base/phrase.h"
#include "core/kernel/dtype.h"
#include "core/kernel/kernel_file.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace kshelf::run {
namespace {

using Axis = ir::Dimension::Kind;
using Sort = ir::Parameter::Kind;

template <typename Wanted>
Wanted* operandOf(Argument& argument) {
    return std::get_if<Wanted>(std::get_if<Operand>(&argument));
}

/// `jit` takes any tensor for a dtype that torch lacks, or once lacked, and reads its bytes as the signature says.
bool suits(Dtype given, Dtype declared) {
    if (given == declared)
        return true;
    if (declared == Dtype::Hf8)
        return given == Dtype::Uint8;
    return bitsOf(declared) < 8 || declared == Dtype::Uint16 || declared == Dtype::Uint32 ||
           (isFloat(declared) && bitsOf(declared) == 8);
}

std::string faultOfMemory(const ir::Parameter& parameter, Argument& argument) {
    const auto* const tensor = std::get_if<Tensor>(&argument);
    if (tensor == nullptr)
        return operandOf<std::monostate>(argument) != nullptr ? "" : phrase("`{}` must be a tensor.", parameter.name);
    if (parameter.kind == Sort::Pointer)
        return {};
    if (const auto declared = dtypeCalled(parameter.dtype); declared && !suits(tensor->dtype, *declared))
        return phrase("`{}` must be {}, but it is {}.", parameter.name, parameter.dtype, nameOf(tensor->dtype));
    return faultOfShape(parameter, tensor->shape);
}

std::string faultOfScalar(const ir::Parameter& parameter, Argument& argument) {
    Scalar* const scalar = operandOf<Scalar>(argument);
    if (scalar == nullptr)
        return phrase("`{}` must be a number.", parameter.name);
    const auto declared = dtypeCalled(parameter.dtype);
    if (!declared)
        return {};
    if (isFloat(*declared) != isFloat(scalar->dtype)) {
        return isFloat(*declared)
                   ? phrase("`{}` is {}, so it must be a float, such as 1.0.", parameter.name, parameter.dtype)
                   : phrase("`{}` is {}, so it must be an integer.", parameter.name, parameter.dtype);
    }
    *scalar = scalar->as(*declared);
    scalar->isTyped = true;
    return {};
}

std::string faultOfArgument(const ir::Parameter& parameter, Argument& argument) {
    if (parameter.isMemory())
        return faultOfMemory(parameter, argument);
    if (parameter.kind == Sort::Scalar)
        return faultOfScalar(parameter, argument);
    if (parameter.kind != Sort::Tiling)
        return {};
    // The device gets only bytes, so the fields must also be in the same order.
    const auto* const data = operandOf<std::shared_ptr<const Record>>(argument);
    return data != nullptr && std::ranges::equal((*data)->names, parameter.fields, {}, {}, &ir::TilingField::name)
               ? ""
               : phrase("`{}` must be an instance of its tiling class.", parameter.name);
}

void addExtents(const ir::Parameter& parameter, const Tensor& tensor, ir::Overrides& overrides) {
    if (parameter.kind != Sort::Tensor || parameter.shape.empty())
        return;
    if (parameter.shape.back().kind == Axis::Rest)
        overrides[parameter.name + ".ndim"] = std::to_string(tensor.shape.size());
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const Axis kind = parameter.shape[std::min(axis, parameter.shape.size() - 1)].kind;
        if (kind == Axis::Static || kind == Axis::Rest)
            overrides[fmt::format("{}.shape[{}]", parameter.name, axis)] = std::to_string(tensor.shape[axis]);
    }
}

std::string faultOfSetting(const ir::Setting& setting, const ir::Overrides& overrides) {
    const auto given = overrides.find(setting.name);
    if (setting.kind == ir::Setting::Kind::Datatype) {
        return given == overrides.end() || knownDtype(given->second).empty()
                   ? phrase("`{}` of `datatype=` needs a dtype.", setting.name)
                   : "";
    }
    if (given != overrides.end())
        return ir::faultOfOverride(setting, given->second);
    return setting.kind == ir::Setting::Kind::TilingKey
               ? phrase("`{}` of the tiling key needs a value: one of {}.", setting.name,
                        fmt::to_string(fmt::join(setting.choices, ", ")))
               : "";
}

} // namespace

std::string faultOfShape(const ir::Parameter& parameter, const std::vector<long long>& shape) {
    const std::string given = fmt::format("[{}]", fmt::join(shape, ", "));
    const bool hasRest = !parameter.shape.empty() && parameter.shape.back().kind == Axis::Rest;
    const std::size_t rank = parameter.shape.size() - (hasRest ? 1 : 0);
    if (hasRest && shape.size() < rank)
        return phrase("`{}` must have a rank of at least {}, but its shape is {}.", parameter.name, rank, given);
    if (!hasRest && shape.size() != rank)
        return phrase("`{}` must have a rank of {}, but its shape is {}.", parameter.name, rank, given);
    for (std::size_t axis = 0; axis < rank; ++axis) {
        if (const ir::Dimension& wanted = parameter.shape[axis];
            wanted.kind == Axis::Fixed && wanted.size != shape[axis])
            return phrase("Axis {} of `{}` must be {}, but its shape is {}.", axis, parameter.name, wanted.size, given);
    }
    if (std::ranges::any_of(shape, [](long long extent) { return extent <= 0; }))
        return phrase("Every axis of `{}` must be at least 1, but its shape is {}.", parameter.name, given);
    return {};
}

std::string datatypeNameOf(const ir::Function& function, const ir::Parameter& parameter) {
    const ir::Value datatypes = function.options->field("datatype");
    const ir::Value entries = datatypes != nullptr ? datatypes->field("entries") : nullptr;
    for (const ir::Value entry : entries != nullptr ? entries->items : std::span<const ir::Value>()) {
        if (entry->is(ir::Kind::List) && entry->items[0]->text == parameter.name)
            return std::string(entry->items[1]->text);
    }
    return {};
}

Result<std::shared_ptr<const ir::Function>> specialise(const KernelFile& file, const Kernel& kernel,
                                                       ir::Overrides overrides, std::vector<Argument>& arguments) {
    const auto general = ir::lowerKernel(file, kernel, overrides);
    if (general == nullptr)
        return badInput(phrase("`{}` is no PyPTO-Pro kernel, so it has no dry run.", kernel.name), {}, kernel.line);
    if (arguments.size() != general->parameters.size()) {
        return badInput(phrase("`{}` takes {} arguments, but was given {}.", kernel.name, general->parameters.size(),
                               arguments.size()),
                        {}, kernel.line);
    }
    const ir::Overrides chosen = overrides;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const ir::Parameter& parameter = general->parameters[index];
        const int line = general->lineOf(parameter.span);
        if (std::string fault = faultOfArgument(parameter, arguments[index]); !fault.empty())
            return badInput(std::move(fault), {}, line);
        const auto* const tensor = std::get_if<Tensor>(&arguments[index]);
        if (tensor == nullptr)
            continue;
        addExtents(parameter, *tensor, overrides);
        const std::string name = datatypeNameOf(*general, parameter);
        if (name.empty() || chosen.contains(name))
            continue;
        const std::string_view dtype = nameOf(tensor->dtype);
        if (const std::string& first = overrides.emplace(name, dtype).first->second; first != dtype) {
            return badInput(phrase("`{}` must be {}, like the other tensors that give `{}`, but it is {}.",
                                   parameter.name, first, name, dtype),
                            {}, line);
        }
    }
    for (const ir::Setting& setting : general->settings) {
        if (std::string fault = faultOfSetting(setting, overrides); !fault.empty())
            return badInput(std::move(fault), {}, kernel.line);
    }
    return overrides == chosen ? general : ir::lowerKernel(file, kernel, overrides);
}

} // namespace kshelf::run
