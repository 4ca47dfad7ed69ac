#include "core/kernel/jit_signature.h"

#include "core/base/regex.h"
#include "core/kernel/jit_pointers.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace kshelf {

using python::Node;

namespace {

constexpr std::size_t mostTuningRows = 64;

bool calls(const ModuleView& module, const Node& call, std::string_view function) {
    if (!call.is("call"))
        return false;
    const std::string meaning = module.resolve(python::dottedName(call["function"]));
    return meaning.starts_with("triton.") && meaning.substr(meaning.rfind('.') + 1) == function;
}

void markTuned(const Node& dictionary, Kernel& kernel) {
    for (const Node& pair : dictionary.children) {
        const std::string_view name = python::stringContent(pair["key"]);
        if (const auto parameter = std::ranges::find(kernel.parameters, name, &Parameter::name);
            parameter != kernel.parameters.end())
            parameter->isTuned = true;
    }
}

const Node& firstArgument(const Node& call, std::string_view keyword) {
    const Node& named = python::keywordArgument(call, keyword);
    return named ? named : call["arguments"].at(0);
}

std::string tuningRow(const Node& config, const Node& values) {
    Strings cells;
    for (const Node& pair : values.is("dictionary") ? values.children : python::emptyNode().children)
        cells.push_back(pair.is("pair")
                            ? std::string(python::stringContent(pair["key"])) + '=' + squeeze(pair["value"].text)
                            : squeeze(pair.text));
    for (const Node& option : config["arguments"].children) {
        if (&option != &values && option["name"].text != "kwargs")
            cells.push_back(squeeze(option.text));
    }
    return cells.empty() ? squeeze(config.text) : boost::join(cells, ", ");
}

/// The table may stand in the decorator, in a constant, or in functions that build it.
void readTuning(const ModuleView& module, const Node& table, Kernel& kernel) {
    std::set<const Node*> seen{&table};
    std::vector<const Node*> places{&table};
    for (std::size_t next = 0; next < places.size(); ++next) {
        python::walk(*places[next], [&](const Node& part) {
            if (calls(module, part, "Config")) {
                const Node& values = firstArgument(part, "kwargs");
                markTuned(values, kernel);
                if (kernel.tuning.size() < mostTuningRows)
                    kernel.tuning.push_back(tuningRow(part, values));
            }
            if (!part.is("identifier") || part.role == "attribute" || part.role == "name")
                return;
            const Node& place = module.definitionOf(part.text) ? module.definitionOf(part.text) : module.valueOf(part);
            if (&place != &part && module.jitDecorators(place).empty() && seen.insert(&place).second)
                places.push_back(&place);
        });
    }
}

void readDecorators(const ModuleView& module, const Node& statement, Kernel& kernel) {
    for (const Node& child : statement.children) {
        const Node& decorator = module.valueOf(child.at(0));
        if (!child.is("decorator") || module.isJit(decorator))
            continue;
        kernel.qualifiers.push_back(
            '@' + shorten(squeeze((decorator.is("call") ? decorator["function"] : decorator).text), 60));
        if (calls(module, decorator, "autotune"))
            readTuning(module, firstArgument(decorator, "configs"), kernel);
        else if (calls(module, decorator, "heuristics"))
            markTuned(module.valueOf(firstArgument(decorator, "values")), kernel);
    }
}

/// Reads the idiom `offsets = tl.program_id(axis) * BLOCK + ...` with `offsets < extent`.
class GridReader final {
public:
    GridReader(const ModuleView& module, Kernel& kernel) : m_module(module), m_kernel(kernel) {}

    void run(const Node& function) {
        python::walk(function["body"], [&](const Node& part) {
            if (const auto axis = calls(m_module, part, "program_id") ? axisOf(part) : std::nullopt)
                m_kernel.grid.resize(std::max(m_kernel.grid.size(), *axis + 1));
        });
        python::walk(function["body"], [&](const Node& part) {
            m_strides = m_strides || calls(m_module, part, "num_programs");
            if (const auto axis = part.is("assignment") ? axisOf(part["right"]) : std::nullopt)
                m_programs[part["left"].text] = *axis;
            else if (const auto scaled = part.is("assignment") ? offsetAxis(part["right"]) : std::nullopt)
                m_offsets[part["left"].text] = *scaled;
            else if (part.is("comparison_operator") && part.children.size() == 3 && part.at(1).text == "<")
                noteBound(part);
        });
        // Programs that stride over the work can be of any number.
        if (m_strides)
            m_kernel.grid.assign(m_kernel.grid.size(), {});
    }

private:
    std::optional<std::size_t> axisOf(const Node& node) const {
        if (const auto found = m_programs.find(node.text); found != m_programs.end())
            return found->second;
        const std::string_view axis = calls(m_module, node, "program_id") ? firstArgument(node, "axis").text : "";
        return isOneOf(axis, {"0", "1", "2"}) ? std::optional<std::size_t>(axis[0] - '0') : std::nullopt;
    }

    bool isParameter(const Node& node) const {
        return std::ranges::any_of(m_kernel.parameters,
                                   [&](const Parameter& parameter) { return parameter.name == node.text; });
    }

    std::optional<std::size_t> offsetAxis(const Node& node) {
        if (const auto found = m_offsets.find(node.text); found != m_offsets.end())
            return found->second;
        if (node.is("parenthesized_expression") || node.is("subscript"))
            return offsetAxis(node.at(0));
        if (node["operator"].text == "+") {
            const auto left = offsetAxis(node["left"]);
            return left ? left : offsetAxis(node["right"]);
        }
        const bool programFirst = axisOf(node["left"]).has_value();
        const auto axis = axisOf(node[programFirst ? "left" : "right"]);
        const Node& block = node[programFirst ? "right" : "left"];
        const bool constant = std::ranges::any_of(
            m_kernel.parameters, [&](const Parameter& other) { return other.isConstant && other.name == block.text; });
        if (node["operator"].text != "*" || !axis || !constant)
            return std::nullopt;
        m_kernel.grid[*axis].block = block.text;
        return axis;
    }

    void noteBound(const Node& comparison) {
        const auto axis = offsetAxis(comparison.at(0));
        if (axis && isParameter(comparison.at(2)) && comparison.at(2).text != m_kernel.grid[*axis].block)
            m_kernel.grid[*axis].extent = comparison.at(2).text;
    }

    const ModuleView& m_module;
    Kernel& m_kernel;
    std::map<std::string_view, std::size_t> m_programs;
    std::map<std::string_view, std::size_t> m_offsets;
    bool m_strides = false;
};

} // namespace

void readJitSignature(const ModuleView& module, Definition& definition) {
    static const Regex constant(R"(\b(?:constexpr|ConstExpr)\b)");
    Kernel& kernel = definition.kernel;
    for (Parameter& parameter : kernel.parameters) {
        const std::string meaning = module.resolve(parameter.annotation.substr(0, parameter.annotation.find('[')));
        parameter.isConstant = constant.finds(meaning);
        parameter.isTensor = meaning.ends_with("GlobalAddress");
    }
    if (kernel.kind != Kernel::Kind::Kernel)
        return;
    readDecorators(module, *definition.decorated, kernel);
    traceJitPointers(module, definition);
    if (kernel.dialect == tritonDialect().name)
        GridReader(module, kernel).run(*definition.function);
}

} // namespace kshelf
