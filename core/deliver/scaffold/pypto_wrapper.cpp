#include "core/deliver/scaffold/host_names.h"
#include "core/deliver/scaffold/pypto.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

using ir::Dimension;

bool dependsOn(const ir::Function& function, ir::Value value, std::string_view operation) {
    if (value->is(ir::Kind::Result))
        return function.operations[static_cast<std::size_t>(value->integer)].name == operation;
    return std::ranges::any_of(value->items, [&](ir::Value item) { return dependsOn(function, item, operation); });
}

/// A loop starts at the block's index and steps by the number of blocks, so any number of cores does all the work.
bool stridesOverBlocks(const ir::Function& function) {
    return std::ranges::any_of(function.variables, [&](const ir::Variable& variable) {
        return variable.isCounter && dependsOn(function, variable.sources.at(0), "get_block_idx") &&
               dependsOn(function, variable.sources.at(2), "get_block_num");
    });
}

bool hasRank(const ir::Parameter& parameter) {
    return !parameter.shape.empty() && parameter.shape.back().kind != Dimension::Kind::Rest;
}

/// One size, as code and as a message names it.
struct Size {
    std::string code;
    std::string name;
};

class WrapperWriter final {
public:
    WrapperWriter(const Anatomy& anatomy, const std::string& op, Strings& gaps)
        : m_anatomy(anatomy), m_parameters(anatomy.function->parameters), m_op(op), m_gaps(gaps) {}

    Wrapper write(const Kernel& kernel) {
        for (const std::size_t index : inputsOf(m_anatomy)) {
            if (m_parameters[index].isMemory())
                addChecks(index);
        }
        Strings arguments;
        for (std::size_t index = 0; index < m_parameters.size(); ++index) {
            const ir::Parameter& parameter = m_parameters[index];
            if (m_anatomy.uses[index].direction == Direction::Out)
                allocate(index);
            if (parameter.kind == ir::Parameter::Kind::Tiling)
                gap(variableFor(parameter.name),
                    "the tiling object " + parameter.name + ", built from the inputs' shapes");
            arguments.push_back(variableFor(parameter.name));
        }
        const std::string returned = results();
        Strings brackets{"None", cores()};
        for (const std::string& dictionary : kernel.launchDictionaries)
            brackets.push_back(gap(dictionary, "the dictionary for " + dictionary));
        line(fmt::format("{}[{}]({})", kernelPlaceholder, boost::join(brackets, ", "), boost::join(arguments, ", ")));
        line("return " + returned);
        return std::move(m_wrapper);
    }

private:
    void line(const std::string& code) { m_wrapper.body += "    " + code + '\n'; }

    void refuseIf(const std::string& condition, const std::string& why) {
        if (contains(m_refused, condition))
            return;
        m_refused.push_back(condition);
        line("if " + condition + ':');
        line("    raise ValueError(\"" + why + "\")");
    }

    /// The argument that fills a gap stays a plain name, so the launch can still be audited.
    std::string gap(const std::string& name, const std::string& what) {
        m_gaps.push_back(what);
        line(name + " = ...  # TODO: " + what + '.');
        line("if " + name + " is ...:");
        line(fmt::format("    raise NotImplementedError(\"TODO in {}_wrapper: {}\")", m_op, what));
        return name;
    }

    void addChecks(std::size_t index) {
        const ir::Parameter& parameter = m_parameters[index];
        const std::string& name = parameter.name;
        const std::string variable = variableFor(name);
        if (m_anatomy.uses[index].isAccumulated)
            line("# The kernel adds to " + name +
                 ", and a wrapper may not fill a tensor: the caller passes it zeroed.");
        if (const std::string dtype = torchDtype(parameter.dtype); !dtype.empty())
            refuseIf(variable + ".dtype != " + dtype, name + " must be " + dtype);
        if (isOneOf(parameter.layout, {"", "ND"}))
            refuseIf("not " + variable + ".is_contiguous()", name + " must be contiguous");
        if (!hasRank(parameter))
            return;
        refuseIf(fmt::format("{}.dim() != {}", variable, parameter.shape.size()),
                 fmt::format("{} must have {} dimensions", name, parameter.shape.size()));
        for (std::size_t axis = 0; axis < parameter.shape.size(); ++axis) {
            const Size own{fmt::format("{}.shape[{}]", variable, axis), fmt::format("{}.shape[{}]", name, axis)};
            const Size* known = knownSize(index, axis);
            if (parameter.shape[axis].kind == Dimension::Kind::Fixed)
                refuseIf(fmt::format("{} != {}", own.code, parameter.shape[axis].size),
                         fmt::format("{} must be {}", own.name, parameter.shape[axis].size));
            else if (known != nullptr)
                refuseIf(fmt::format("{} != {}", own.code, known->code),
                         fmt::format("{} must equal {}: the kernel goes through them in step", own.name, known->name));
            useSize(index, axis, known != nullptr ? *known : own);
        }
    }

    /// That of an earlier axis with which this one goes in step, or null.
    const Size* knownSize(std::size_t index, std::size_t axis) const {
        const auto found = m_sizeOfGroup.find(m_anatomy.shapes.axes[index][axis].group);
        return found != m_sizeOfGroup.end() ? &found->second : nullptr;
    }

    /// Makes it the size of the axis, and refuses a value that breaks one of the axis's conditions.
    void useSize(std::size_t index, std::size_t axis, const Size& size) {
        if (const int group = m_anatomy.shapes.axes[index][axis].group; group != 0)
            m_sizeOfGroup.emplace(group, size);
        for (const ShapeCondition& condition : m_anatomy.shapes.conditions) {
            if (condition.parameter == index && condition.axis == axis)
                addCondition(size, condition);
        }
    }

    void addCondition(const Size& size, const ShapeCondition& condition) {
        const long long limit = condition.size;
        switch (condition.kind) {
        case ShapeCondition::Kind::MultipleOf:
            refuseIf(fmt::format("{} % {} != 0", size.code, limit),
                     fmt::format("{} must be a multiple of {}: the kernel handles no tail there", size.name, limit));
            break;
        case ShapeCondition::Kind::AtMost:
            refuseIf(fmt::format("{} > {}", size.code, limit),
                     fmt::format("{} must be at most {}: the kernel reaches no further", size.name, limit));
            break;
        case ShapeCondition::Kind::Exactly:
            refuseIf(fmt::format("{} != {}", size.code, limit),
                     fmt::format("{} must be {}: the kernel is written for that size", size.name, limit));
            break;
        case ShapeCondition::Kind::AtLeast:
            refuseIf(fmt::format("{} < {}", size.code, limit),
                     fmt::format("{} must be at least {}: with less, no matmul is Final and the kernel hangs",
                                 size.name, limit));
            break;
        }
    }

    std::string sizeOfOutput(std::size_t index, std::size_t axis) {
        const ir::Parameter& output = m_parameters[index];
        if (output.shape[axis].kind == Dimension::Kind::Fixed)
            return std::to_string(output.shape[axis].size);
        const auto exact = std::ranges::find_if(m_anatomy.shapes.conditions, [&](const ShapeCondition& each) {
            return each.parameter == index && each.axis == axis && each.kind == ShapeCondition::Kind::Exactly;
        });
        const Size* known = knownSize(index, axis);
        if (known == nullptr && exact != m_anatomy.shapes.conditions.end())
            return std::to_string(exact->size);
        const std::string name = fmt::format("the size of axis {} of {}", axis, output.name);
        const Size size =
            known != nullptr ? *known : Size{gap(fmt::format("{}_size_{}", output.name, axis), name), name};
        useSize(index, axis, size);
        return size.code;
    }

    void allocate(std::size_t index) {
        const ir::Parameter& output = m_parameters[index];
        Strings sizes;
        for (std::size_t axis = 0; hasRank(output) && axis < output.shape.size(); ++axis)
            sizes.push_back(sizeOfOutput(index, axis));
        const std::string shape =
            hasRank(output) ? tupleOf(sizes) : gap(output.name + "_shape", "the shape of " + output.name);
        const std::string dtype = torchDtype(output.dtype).empty()
                                      ? gap(output.name + "_dtype", "the torch dtype of " + output.name)
                                      : torchDtype(output.dtype);
        const auto inputs = inputsOf(m_anatomy);
        const auto tensor = std::ranges::find_if(inputs, [&](std::size_t at) { return m_parameters[at].isMemory(); });
        line(fmt::format("{} = torch.empty({}, dtype={}, device={})", variableFor(output.name), shape, dtype,
                         tensor != inputs.end() ? variableFor(m_parameters[*tensor].name) + ".device" : "\"npu\""));
    }

    std::string results() {
        Strings returned;
        Strings unclear;
        for (std::size_t index = 0; index < m_parameters.size(); ++index) {
            const ParameterUse& use = m_anatomy.uses[index];
            const std::string& name = m_parameters[index].name;
            if (use.direction == Direction::Out || use.isAccumulated) {
                m_wrapper.results.push_back(name);
                returned.push_back(variableFor(name));
            } else if (m_parameters[index].isMemory() && use.direction != Direction::In) {
                unclear.push_back(name);
            }
        }
        if (unclear.empty())
            return returned.empty() ? gap("results", "the tensors that hold the results") : boost::join(returned, ", ");
        // One that is read back may be scratch, and one that was not followed may be anything.
        m_wrapper.results.emplace_back("the wrapper's further results");
        returned.push_back('*' + gap("more_results", "a tuple of those among " + boost::join(unclear, ", ") +
                                                         " that are results, and not inputs or scratch"));
        return tupleOf(returned);
    }

    /// Empty if the kernel can run on every core that there is.
    std::string obstacleToAllCores() const {
        if (!m_anatomy.isComplete)
            return "some of the kernel could not be followed";
        if (!stridesOverBlocks(*m_anatomy.function))
            return "the kernel reads its block index, and no loop steps by the number of blocks";
        if (contains(m_anatomy.operations, "system.sync_all"))
            return "every core must reach each sync_all";
        return m_anatomy.kind == CoreKind::Unknown ? "the kernel has no cube or vector section" : "";
    }

    std::string cores() {
        if (!m_anatomy.isMultiCore() && m_anatomy.isComplete) {
            line("cores = 1  # The kernel never reads its block index.");
        } else if (const std::string obstacle = obstacleToAllCores(); !obstacle.empty()) {
            gap("cores", "the core count, since " + obstacle);
        } else {
            m_wrapper.asksPlatform = true;
            line(fmt::format("cores = get_platform_info().{}_core_num",
                             m_anatomy.kind == CoreKind::Vector ? "vector" : "cube"));
        }
        return "cores";
    }

    const Anatomy& m_anatomy;
    const std::vector<ir::Parameter>& m_parameters;
    const std::string& m_op;
    Strings& m_gaps;
    Wrapper m_wrapper;
    std::map<int, Size> m_sizeOfGroup;
    Strings m_refused;
};

} // namespace

Wrapper pyptoWrapper(const Kernel& kernel, const Anatomy& anatomy, const std::string& op, Strings& gaps) {
    return WrapperWriter(anatomy, op, gaps).write(kernel);
}

} // namespace kshelf::scaffold
