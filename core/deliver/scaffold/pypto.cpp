#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/dialects.h"
#include "core/kernel/anatomy/anatomy.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

/// Writes a wrapper that does only what the boundary allows: check, allocate, launch once.
class WrapperWriter final {
public:
    WrapperWriter(const Kernel& kernel, const std::string& op, Strings& gaps)
        : m_kernel(kernel), m_anatomy(*kernel.anatomy), m_op(op), m_gaps(gaps) {
        for (const Port& port : m_anatomy.ports) {
            if (port.isMemory() && port.direction != Direction::Out)
                addChecks(port);
        }
        Strings arguments;
        Strings unclear;
        for (const Port& port : m_anatomy.ports) {
            if (port.direction == Direction::Out)
                allocate(port);
            if (port.kind == Port::Kind::Tiling)
                gap(port.name, "the tiling object " + port.name + ", built from the inputs' shapes");
            if (port.isMemory() && port.direction != Direction::In)
                (port.direction == Direction::Out || port.accumulated ? m_results : unclear).push_back(port.name);
            arguments.push_back(port.name);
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

    void addChecks(const Port& port) {
        const std::string& name = port.name;
        if (port.accumulated)
            line("# The kernel adds to " + name +
                 ", and a wrapper may not fill a tensor: the caller passes it zeroed.");
        if (const std::string dtype = torchDtype(port.dtype); !dtype.empty())
            refuseIf(name + ".dtype != " + dtype, name + " must be " + dtype);
        if (isOneOf(port.layout, {"", "ND"}))
            refuseIf("not " + name + ".is_contiguous()", name + " must be contiguous");
        if (port.kind != Port::Kind::Tensor ||
            std::ranges::any_of(port.shape, [](const Dimension& each) { return each.kind == Dimension::Kind::Rest; }))
            return;
        refuseIf(fmt::format("{}.dim() != {}", name, port.shape.size()),
                 fmt::format("{} must have {} dimensions", name, port.shape.size()));
        for (std::size_t axis = 0; axis < port.shape.size(); ++axis) {
            const std::string size = fmt::format("{}.shape[{}]", name, axis);
            if (port.shape[axis].kind == Dimension::Kind::Fixed)
                refuseIf(fmt::format("{} != {}", size, port.shape[axis].size),
                         fmt::format("{} must be {}", size, port.shape[axis].size));
            if (const std::string first = inputSizeOf(port.shape[axis]); !first.empty() && first != size)
                refuseIf(fmt::format("{} != {}", size, first),
                         fmt::format("{} must equal {}: the kernel goes through them in step", size, first));
            for (const Limit& limit : m_anatomy.limits) {
                if (&m_anatomy.ports[limit.port] == &port && limit.axis == axis)
                    addLimit(size, limit);
            }
        }
    }

    void addLimit(const std::string& size, const Limit& limit) {
        if (limit.kind == Limit::Kind::MultipleOf)
            refuseIf(fmt::format("{} % {} != 0", size, limit.size),
                     fmt::format("{} must be a multiple of {}: the kernel handles no tail there", size, limit.size));
        else if (limit.kind == Limit::Kind::AtMost)
            refuseIf(fmt::format("{} > {}", size, limit.size),
                     fmt::format("{} must be at most {}: it is loaded into one tile", size, limit.size));
        else
            refuseIf(fmt::format("{} != {}", size, limit.size),
                     fmt::format("{} must be {}: it fills one tile", size, limit.size));
    }

    /// The first size of an input that is known to equal this one. Empty if there is none.
    std::string inputSizeOf(const Dimension& wanted) const {
        for (const Port& input : m_anatomy.ports) {
            for (std::size_t at = 0; input.direction != Direction::Out && wanted.walk != 0 && at < input.shape.size();
                 ++at) {
                if (input.shape[at].walk == wanted.walk)
                    return fmt::format("{}.shape[{}]", input.name, at);
            }
        }
        return {};
    }

    std::string sizeOf(const Port& output, std::size_t axis) {
        const Dimension& wanted = output.shape[axis];
        if (wanted.kind == Dimension::Kind::Fixed)
            return std::to_string(wanted.size);
        if (std::string size = inputSizeOf(wanted); !size.empty())
            return size;
        return gap(freeName(fmt::format("{}_size_{}", output.name, axis), m_kernel),
                   fmt::format("the size of axis {} of {}", axis, output.name));
    }

    void allocate(const Port& port) {
        const bool hasRank = !port.shape.empty() && port.shape.back().kind != Dimension::Kind::Rest;
        Strings sizes;
        for (std::size_t axis = 0; hasRank && axis < port.shape.size(); ++axis)
            sizes.push_back(sizeOf(port, axis));
        const std::string shape =
            hasRank ? tupleOf(sizes) : gap(freeName(port.name + "_shape", m_kernel), "the shape of " + port.name);
        const std::string dtype = torchDtype(port.dtype).empty()
                                      ? gap(freeName(port.name + "_dtype", m_kernel), "the torch dtype of " + port.name)
                                      : torchDtype(port.dtype);
        const auto input = std::ranges::find_if(
            m_anatomy.ports, [](const Port& each) { return each.isMemory() && each.direction != Direction::Out; });
        line(fmt::format("{} = torch.empty({}, dtype={}, device={})", port.name, shape, dtype,
                         input != m_anatomy.ports.end() ? input->name + ".device" : "\"npu\""));
    }

    std::string cores() {
        std::string name = freeName("cores", m_kernel);
        if (!m_anatomy.multiCore && m_anatomy.followedAll)
            line(name + " = 1  # The kernel never reads its block index.");
        else if (contains(m_kernel.operations, "get_block_num") && m_anatomy.kind != CoreKind::Unknown)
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
    const auto accumulator = std::ranges::find_if(
        anatomy.tiles, [](const Tile& tile) { return tile.space == Space::L0C && !torchDtype(tile.dtype).empty(); });
    if (accumulator != anatomy.tiles.end())
        return torchDtype(accumulator->dtype) + ", as the kernel's L0C tile does";
    const bool widens = std::ranges::any_of(anatomy.tiles, [](const Tile& tile) { return tile.dtype == "fp32"; });
    return widens ? "torch.float32, the widest that the kernel's tiles have"
                  : "the dtype in which the kernel accumulates";
}

} // namespace

void addPyptoFiles(const Kernel& kernel, const std::string& op, Scaffold& made) {
    const WrapperWriter wrapper(kernel, op, made.gaps);
    Strings inputs;
    for (const Port& port : kernel.anatomy->ports) {
        if (port.direction != Direction::Out && port.kind != Port::Kind::Tiling)
            inputs.push_back(port.name);
    }
    const Fields fields{
        {"op", op},
        {"inputs", boost::join(inputs, ", ")},
        {"wrapper", wrapper.body()},
        {"platform", wrapper.asksPlatform() ? "from pypto_pro.runtime.platform import get_platform_info\n" : ""},
        {"results", wrapper.results().empty() ? "its results" : boost::join(wrapper.results(), ", ")},
        {"accumulator", accumulatorOf(*kernel.anatomy)},
        {"tests", pyptoTests(*kernel.anatomy, op, made.gaps)}};
    const std::string folder = std::string(operatorsFolder) + '/' + op + '/';
    made.files = {{folder + "test_" + op + ".py", afterKernel(made.kernel, filled("pypto-deliverable.txt", fields))},
                  {folder + op + "_golden.py", filled("pypto-golden.txt", fields)}};
    made.gaps.push_back("the reference in " + op + "_golden.py");
}

} // namespace kshelf::scaffold
