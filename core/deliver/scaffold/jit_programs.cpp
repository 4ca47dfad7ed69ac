#include "core/base/phrase.h"
#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/dialects.h"
#include "core/deliver/scaffold/host_names.h"
#include "core/kernel/dialect.h"
#include "core/kernel/triton/grid.h"
#include "core/kernel/triton/tuning.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

/// `what` may quote the source, so it is escaped.
std::string todo(const std::string& what, Strings& gaps) {
    appendOnce(gaps, what);
    std::string call = "_todo(\"";
    for (const char byte : what)
        call += byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string{byte};
    return call + "\")";
}

bool isOutput(const Parameter& parameter) {
    return parameter.isTensor && parameter.isWritten && !parameter.isRead;
}

bool isInput(const Parameter& parameter) {
    return parameter.isTensor && !isOutput(parameter);
}

bool isPassed(const Parameter& parameter) {
    return !parameter.isTuned && (parameter.isTensor || parameter.defaultValue.empty());
}

/// The host side of a pyasc or Triton kernel, whose signature gives neither shapes nor, often, dtypes.
class HostSide final {
public:
    /// `unclearDecorators` are those that may supply a constant.
    HostSide(const Kernel& kernel, std::string indent, const Strings& unclearDecorators, Strings& gaps)
        : m_kernel(kernel), m_indent(std::move(indent)), m_gaps(gaps) {
        const std::string doubt = unclearDecorators.empty()
                                      ? ""
                                      : fmt::format(", unless {} supplies it: then delete it here and in the launch",
                                                    boost::join(unclearDecorators, " or "));
        bool byKeyword = false;
        for (const Parameter& parameter : kernel.parameters) {
            const std::string variable = variableFor(parameter.name);
            byKeyword = byKeyword || !isPassed(parameter) || (kernel.dialect == "triton" && parameter.isConstant);
            if (isPassed(parameter))
                m_arguments.push_back(byKeyword ? parameter.name + '=' + variable : variable);
            if (parameter.isTensor)
                addTensor(parameter);
            else if (isPassed(parameter))
                line(variable + " = " +
                     todo("a value for " + parameter.name + (parameter.isConstant ? doubt : ""), gaps));
            else if (!parameter.isTuned)
                line(fmt::format("# {} keeps its default, {}.", parameter.name, parameter.defaultValue));
        }
    }

    /// Those that both templates have.
    Fields fields(const std::string& op) {
        const std::string results =
            m_results.empty() ? todo("which tensors hold the results", m_gaps) : tupleOf(m_results);
        m_gaps.emplace_back("the reference");
        return {{"op", op},
                {"kernel", kernelPlaceholder},
                {"inputs", boost::join(m_inputs, ", ")},
                {"self_and_inputs", m_inputs.empty() ? "self" : "self, " + boost::join(m_inputs, ", ")},
                {"arguments", boost::join(m_arguments, ", ")},
                {"set_up", m_setUp},
                {"test_inputs", m_testInputs},
                {"results", results},
                {"forward_results", m_results.size() == 1 ? m_results.front() : results},
                {"helpers", filled("test-helpers.txt", {})}};
    }

private:
    void line(const std::string& code) { m_setUp += m_indent + code + '\n'; }

    void addTensor(const Parameter& tensor) {
        const std::string variable = variableFor(tensor.name);
        if (tensor.isWritten)
            m_results.push_back(variable);
        else if (!tensor.isRead)
            m_results.push_back(todo(tensor.name + " if it is a result; else delete this item", m_gaps));
        const std::string shape = todo("the shape of " + tensor.name, m_gaps);
        const std::string dtype =
            torchDtype(tensor.dtype).empty() ? todo("the dtype of " + tensor.name, m_gaps) : torchDtype(tensor.dtype);
        if (isInput(tensor)) {
            m_inputs.push_back(variable);
            m_testInputs += fmt::format("        _random({}, {}),\n", shape, dtype);
            return;
        }
        const auto input = std::ranges::find_if(m_kernel.parameters, isInput);
        line(fmt::format("{} = torch.empty({}, dtype={}, device={})", variable, shape, dtype,
                         input != m_kernel.parameters.end() ? variableFor(input->name) + ".device"
                         : m_kernel.dialect == "triton"     ? "DEVICE"
                                                            : todo("the device", m_gaps)));
    }

    const Kernel& m_kernel;
    std::string m_indent;
    Strings& m_gaps;
    Strings m_inputs;
    Strings m_results;
    Strings m_arguments;
    std::string m_setUp; ///< Outputs and scalars, before the launch.
    std::string m_testInputs;
};

/// What the launch's grid function can read each parameter from. A constant comes from `meta`, since a decorator may
/// set it.
Strings hostValuesOf(const Kernel& kernel) {
    Strings values;
    for (const Parameter& parameter : kernel.parameters)
        values.push_back(isPassed(parameter) && !parameter.isConstant ? variableFor(parameter.name)
                                                                      : "meta[\"" + parameter.name + "\"]");
    return values;
}

std::string gridCode(const Exported& exported, Strings& gaps) {
    triton::Grid grid = triton::gridOf(*exported.file.model, *exported.kernel.function, hostValuesOf(exported.kernel));
    if (!grid.unfollowedCall.empty())
        return todo(fmt::format("the grid, since {} may read the program id", grid.unfollowedCall), gaps);
    if (grid.counts.empty())
        return "(1,)  # The kernel never reads its program id.";
    for (std::size_t axis = 0; axis < grid.counts.size(); ++axis) {
        if (grid.counts[axis].empty())
            grid.counts[axis] = todo(fmt::format("the number of programs along grid axis {}", axis), gaps);
    }
    return "lambda meta: " + tupleOf(grid.counts);
}

/// False only if nothing in the export can ask which core it is on. The library's matmul does so by itself.
bool mayUseSeveralCores(const python::SemanticModel& model) {
    bool may = false;
    for (const python::Stmt* statement : model.module().body) {
        python::walk(*statement, [&](const python::Node& node) {
            const auto* call = node.as<python::Call>();
            if (call == nullptr || model.possibleNames(*call->function).empty())
                return;
            const std::string name = sdkName(model, *call->function);
            may = may || !isOneOf(packageOf(name), {"asc", "builtins", "math"}) || boost::contains(name, "block_idx") ||
                  boost::contains(name, "block_num") || boost::icontains(name, "matmul");
        });
    }
    return may;
}

} // namespace

Result<void> addPyascFile(const Exported& exported, const std::string& op, Scaffold& made) {
    Fields fields = HostSide(exported.kernel, "    ", {}, made.gaps).fields(op);
    fields["cores"] = mayUseSeveralCores(*exported.file.model) ? todo("the core count", made.gaps)
                                                               : "1  # The kernel never reads its block index.";
    return addProgram(exported, fmt::format("{0}/{1}/{1}_verify.py", operatorsFolder, op),
                      filled("pyasc-program.txt", fields), "", made);
}

Result<void> addTritonFile(const Exported& exported, const std::string& op, Scaffold& made) {
    if (const std::string& name = made.kernel.name; name.starts_with("__") && !name.ends_with("__"))
        return refusal(phrase("`{}` cannot be called from inside a class: give the kernel another name", name));
    HostSide side(exported.kernel, "        ", triton::tuningOf(*exported.file.model, exported.kernel).unclear,
                  made.gaps);
    const std::string grid = gridCode(exported, made.gaps);
    Fields fields = side.fields(op);
    fields["grid"] = grid;
    return addProgram(exported, fmt::format("{0}/{1}/test_{1}.py", operatorsFolder, op),
                      filled("triton-model.txt", fields), "ModelNew", made);
}

} // namespace kshelf::scaffold
