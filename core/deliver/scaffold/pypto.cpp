#include "core/anatomy/anatomy.h"
#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/dialects.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

/// Writes a wrapper that does only what the boundary allows: check, allocate, launch once.
class WrapperWriter final {
public:
    WrapperWriter(const Kernel& kernel, const Anatomy& anatomy, const std::string& op, Strings& gaps)
        : m_kernel(kernel), m_anatomy(anatomy), m_op(op), m_gaps(gaps) {
        for (const ir::Parameter& tensor : m_anatomy.function->parameters) {
            if (tensor.isMemory() && m_anatomy.useOf(tensor).direction != Direction::Out)
                addChecks(tensor);
        }
        Strings arguments;
        Strings unclear;
        for (const ir::Parameter& tensor : m_anatomy.function->parameters) {
            if (m_anatomy.useOf(tensor).direction == Direction::Out)
                allocate(tensor);
            if (tensor.kind == ir::Parameter::Kind::Tiling)
                gap(tensor.name, "the tiling object " + tensor.name + ", built from the inputs' shapes");
            if (tensor.isMemory() && m_anatomy.useOf(tensor).direction != Direction::In)
                (m_anatomy.useOf(tensor).direction == Direction::Out || m_anatomy.useOf(tensor).isAccumulated
                     ? m_results
                     : unclear)
                    .push_back(tensor.name);
            arguments.push_back(tensor.name);
        }
        // One that is read back may be scratch, and one that was not followed may be anything.
        if (!unclear.empty())
            m_results.push_back(
                '*' + gap(freeName("more_results", kernel), "a tuple of those among " + boost::join(unclear, ", ") +
                                                                " that are results, and not inputs or scratch"));
        Strings brackets{"None", cores()};
        for (const std::string& dictionary : kernel.launchDictionaries)
            brackets.push_back(gap(freeName(dictionary, kernel), "the dictionary for " + dictionary));
        line(fmt::format("{}_kernel[{}]({})", op, boost::join(brackets, ", "), boost::join(arguments, ", ")));
        line("return " + (m_results.empty() ? "None"
                          : unclear.empty() ? boost::join(m_results, ", ")
                                            : tupleOf(m_results)));
    }

    const std::string& body() const { return m_body; }
    const Strings& results() const { return m_results; }
    bool asksPlatform() const { return boost::contains(m_body, "get_platform_info"); }

private:
    void line(const std::string& code) { m_body += "    " + code + '\n'; }

    void refuseIf(const std::string& condition, const std::string& why) {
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

    void addChecks(const ir::Parameter& tensor) {
        const std::string& name = tensor.name;
        if (m_anatomy.useOf(tensor).isAccumulated)
            line("# The kernel adds to " + name +
                 ", and a wrapper may not fill a tensor: the caller passes it zeroed.");
        if (const std::string dtype = torchDtype(tensor.dtype); !dtype.empty())
            refuseIf(name + ".dtype != " + dtype, name + " must be " + dtype);
        if (isOneOf(tensor.layout, {"", "ND"}))
            refuseIf("not " + name + ".is_contiguous()", name + " must be contiguous");
        if (tensor.kind != ir::Parameter::Kind::Tensor ||
            std::ranges::any_of(tensor.shape,
                                [](const ir::Dimension& each) { return each.kind == ir::Dimension::Kind::Rest; }))
            return;
        refuseIf(fmt::format("{}.dim() != {}", name, tensor.shape.size()),
                 fmt::format("{} must have {} dimensions", name, tensor.shape.size()));
        for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
            const std::string size = fmt::format("{}.shape[{}]", name, axis);
            if (tensor.shape[axis].kind == ir::Dimension::Kind::Fixed)
                refuseIf(fmt::format("{} != {}", size, tensor.shape[axis].size),
                         fmt::format("{} must be {}", size, tensor.shape[axis].size));
            if (const std::string first = inputSizeOf(m_anatomy.axesOf(tensor)[axis]); !first.empty() && first != size)
                refuseIf(fmt::format("{} != {}", size, first),
                         fmt::format("{} must equal {}: the kernel goes through them in step", size, first));
            for (const ShapeCondition& limit : m_anatomy.shapes.conditions) {
                if (&m_anatomy.function->parameters[limit.parameter] == &tensor && limit.axis == axis)
                    addLimit(size, limit);
            }
        }
    }

    void addLimit(const std::string& size, const ShapeCondition& limit) {
        if (limit.kind == ShapeCondition::Kind::MultipleOf)
            refuseIf(fmt::format("{} % {} != 0", size, limit.size),
                     fmt::format("{} must be a multiple of {}: the kernel handles no tail there", size, limit.size));
        else if (limit.kind == ShapeCondition::Kind::AtLeast)
            refuseIf(fmt::format("{} < {}", size, limit.size),
                     fmt::format("{} must be at least {}: with less, no matmul is final", size, limit.size));
        else if (limit.unlessMeant)
            refuseIf(fmt::format("{} != {}", size, limit.size),
                     fmt::format("{} must be {}: the kernel scales a sum by that constant", size, limit.size));
        else if (limit.kind == ShapeCondition::Kind::AtMost)
            refuseIf(fmt::format("{} > {}", size, limit.size),
                     fmt::format("{} must be at most {}: it is loaded into one tile", size, limit.size));
        else
            refuseIf(fmt::format("{} != {}", size, limit.size),
                     fmt::format("{} must be {}: it fills one tile", size, limit.size));
    }

    /// The first size of an input that is known to equal this one. Empty if there is none.
    std::string inputSizeOf(const Axis& wanted) const {
        for (const ir::Parameter& input : m_anatomy.function->parameters) {
            for (std::size_t at = 0;
                 m_anatomy.useOf(input).direction != Direction::Out && wanted.group != 0 && at < input.shape.size();
                 ++at) {
                if (m_anatomy.axesOf(input)[at].group == wanted.group)
                    return fmt::format("{}.shape[{}]", input.name, at);
            }
        }
        return {};
    }

    std::string sizeOf(const ir::Parameter& output, std::size_t axis) {
        const ir::Dimension& wanted = output.shape[axis];
        if (wanted.kind == ir::Dimension::Kind::Fixed)
            return std::to_string(wanted.size);
        if (std::string size = inputSizeOf(m_anatomy.axesOf(output)[axis]); !size.empty())
            return size;
        return gap(freeName(fmt::format("{}_size_{}", output.name, axis), m_kernel),
                   fmt::format("the size of axis {} of {}", axis, output.name));
    }

    void allocate(const ir::Parameter& tensor) {
        const bool hasRank = !tensor.shape.empty() && tensor.shape.back().kind != ir::Dimension::Kind::Rest;
        Strings sizes;
        for (std::size_t axis = 0; hasRank && axis < tensor.shape.size(); ++axis)
            sizes.push_back(sizeOf(tensor, axis));
        const std::string shape =
            hasRank ? tupleOf(sizes) : gap(freeName(tensor.name + "_shape", m_kernel), "the shape of " + tensor.name);
        const std::string dtype = torchDtype(tensor.dtype).empty() ? gap(freeName(tensor.name + "_dtype", m_kernel),
                                                                         "the torch dtype of " + tensor.name)
                                                                   : torchDtype(tensor.dtype);
        const auto input = std::ranges::find_if(m_anatomy.function->parameters, [&](const ir::Parameter& each) {
            return each.isMemory() && m_anatomy.useOf(each).direction != Direction::Out;
        });
        line(fmt::format("{} = torch.empty({}, dtype={}, device={})", tensor.name, shape, dtype,
                         input != m_anatomy.function->parameters.end() ? input->name + ".device" : "\"npu\""));
    }

    std::string cores() {
        std::string name = freeName("cores", m_kernel);
        if (!m_anatomy.isMultiCore() && m_anatomy.isComplete)
            line(name + " = 1  # The kernel never reads its block index.");
        else if (contains(m_anatomy.operations, "get_block_num") && m_anatomy.kind != CoreKind::Unknown)
            line(fmt::format("{} = get_platform_info().{}_core_num", name,
                             m_anatomy.kind == CoreKind::Vector ? "vector" : "cube"));
        else
            gap(name, "the core count, since the kernel reads its block index but not how many blocks there are");
        return name;
    }

    const Kernel& m_kernel;
    const Anatomy& m_anatomy;
    const std::string& m_op;
    Strings& m_gaps;
    std::string m_body;
    Strings m_results;
};

std::string accumulatorOf(const Anatomy& anatomy) {
    const auto accumulator = std::ranges::find_if(anatomy.function->tiles, [](const ir::Tile& tile) {
        return tile.space == ir::Space::L0C && !torchDtype(tile.dtype).empty();
    });
    if (accumulator != anatomy.function->tiles.end())
        return torchDtype(accumulator->dtype) + ", as the kernel's L0C tile does";
    const bool widens =
        std::ranges::any_of(anatomy.function->tiles, [](const ir::Tile& tile) { return tile.dtype == "fp32"; });
    return widens ? "torch.float32, the widest that the kernel's tiles have"
                  : "the dtype in which the kernel accumulates";
}

} // namespace

void addPyptoFiles(const Kernel& kernel, const Anatomy& anatomy, const std::string& op, Scaffold& made) {
    const WrapperWriter wrapper(kernel, anatomy, op, made.gaps);
    Strings inputs;
    for (const ir::Parameter& tensor : anatomy.function->parameters) {
        if (anatomy.useOf(tensor).direction != Direction::Out && tensor.kind != ir::Parameter::Kind::Tiling)
            inputs.push_back(tensor.name);
    }
    const Fields fields{
        {"op", op},
        {"inputs", boost::join(inputs, ", ")},
        {"wrapper", wrapper.body()},
        {"platform", wrapper.asksPlatform() ? "from pypto_pro.runtime.platform import get_platform_info\n" : ""},
        {"results", wrapper.results().empty() ? "its results" : boost::join(wrapper.results(), ", ")},
        {"accumulator", accumulatorOf(anatomy)},
        {"tests", pyptoTests(anatomy, op, made.gaps)}};
    const std::string folder = std::string(operatorsFolder) + '/' + op + '/';
    made.files = {{folder + "test_" + op + ".py", afterKernel(made.kernel, filled("pypto-deliverable.txt", fields))},
                  {folder + op + "_golden.py", filled("pypto-golden.txt", fields)}};
    made.gaps.push_back("the reference in " + op + "_golden.py");
}

} // namespace kshelf::scaffold
