#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/dialects.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

/// The host side of a pyasc or Triton kernel, whose signature gives neither shapes nor, often, dtypes.
struct HostSide {
    Strings inputs;
    Strings results;
    Strings arguments;
    std::string setUp; ///< Outputs and scalars, before the launch.
    std::string testInputs;
};

std::string todo(const std::string& what, Strings& gaps) {
    appendOnce(gaps, what);
    return "_todo(\"" + what + "\")";
}

std::string dtypeFor(const Parameter& parameter, Strings& gaps) {
    return torchDtype(parameter.dtype).empty() ? todo("the dtype of " + parameter.name, gaps)
                                               : torchDtype(parameter.dtype);
}

HostSide hostSideOf(const Kernel& kernel, const std::string& indent, Strings& gaps) {
    const auto isOutput = [](const Parameter& parameter) {
        return parameter.isTensor && parameter.isWritten && !parameter.isRead;
    };
    const auto firstInput = std::ranges::find_if(
        kernel.parameters, [&](const Parameter& each) { return each.isTensor && !isOutput(each); });
    HostSide side;
    bool byKeyword = false;
    for (const Parameter& parameter : kernel.parameters) {
        const std::string& name = parameter.name;
        byKeyword = byKeyword || (kernel.dialect == "triton" && (parameter.isConstant || parameter.isTuned));
        if (parameter.isTuned)
            continue;
        side.arguments.push_back(byKeyword ? fmt::format("{0}={0}", name) : name);
        if (parameter.isTensor && parameter.isWritten)
            side.results.push_back(name);
        else if (parameter.isTensor && !parameter.isRead)
            side.results.push_back(todo(fmt::format("{} if it is a result; else delete this item", name), gaps));
        if (parameter.isTensor && !isOutput(parameter)) {
            const std::string shape = todo("the shape of " + name, gaps);
            side.inputs.push_back(name);
            side.testInputs += fmt::format("        _random({}, {}),\n", shape, dtypeFor(parameter, gaps));
        } else if (parameter.isTensor) {
            const std::string shape = todo("the shape of " + name, gaps);
            side.setUp += fmt::format(
                "{}{} = torch.empty({}, dtype={}, device={})\n", indent, name, shape, dtypeFor(parameter, gaps),
                firstInput != kernel.parameters.end() ? firstInput->name + ".device" : todo("the device", gaps));
        } else {
            side.setUp += fmt::format("{}{} = {}\n", indent, name,
                                      parameter.defaultValue.empty() ? todo("a value for " + name, gaps)
                                                                     : parameter.defaultValue);
        }
    }
    return side;
}

Fields fieldsOf(const HostSide& side, const std::string& op, Scaffold& made) {
    const std::string results =
        side.results.empty() ? todo("which tensors hold the results", made.gaps) : tupleOf(side.results);
    made.gaps.emplace_back("the reference");
    return {{"op", op},
            {"kernel", made.kernel.name},
            {"inputs", boost::join(side.inputs, ", ")},
            {"arguments", boost::join(side.arguments, ", ")},
            {"set_up", side.setUp},
            {"test_inputs", side.testInputs},
            {"results", results},
            {"helpers", filled("test-helpers.txt", {})}};
}

} // namespace

void addPyascFile(const Kernel& kernel, const std::string& op, Scaffold& made) {
    Fields fields = fieldsOf(hostSideOf(kernel, "    ", made.gaps), op, made);
    fields["cores"] = boost::contains(made.kernel.code, "get_block_idx")
                          ? todo("the core count", made.gaps)
                          : "1  # The kernel never reads its block index.";
    fields["cores_name"] = freeName("cores", kernel);
    made.files = {{fmt::format("{0}/{1}/{1}_verify.py", operatorsFolder, op),
                   afterKernel(made.kernel, filled("pyasc-program.txt", fields))}};
}

void addTritonFile(const Kernel& kernel, const std::string& op, Scaffold& made) {
    const HostSide side = hostSideOf(kernel, "        ", made.gaps);
    const std::string grid = todo("the grid", made.gaps);
    Fields fields = fieldsOf(side, op, made);
    fields["grid"] = grid;
    fields["grid_name"] = freeName("grid", kernel);
    fields["self_and_inputs"] = side.inputs.empty() ? "self" : "self, " + fields["inputs"];
    fields["forward_results"] = side.results.size() == 1 ? side.results.front() : fields["results"];
    made.files = {{fmt::format("{0}/{1}/test_{1}.py", operatorsFolder, op),
                   afterKernel(made.kernel, filled("triton-model.txt", fields))}};
}

} // namespace kshelf::scaffold
