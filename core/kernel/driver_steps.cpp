#include "core/kernel/driver_steps.h"

#include "core/base/phrase.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <ranges>

namespace kshelf {

using python::Node;

namespace {

constexpr std::size_t mostLaunches = 4; // a test file can launch one kernel hundreds of times
constexpr int preparationDepth = 2;

const Node& launched(const Node& call) {
    return call["function"].is("subscript") ? call["function"]["value"] : call["function"];
}

std::string effectOfMethod(std::string_view name) {
    if (isOneOf(name, {"zeros", "zeros_like", "zero_", "new_zeros"}))
        return phrase("zeroed");
    if (isOneOf(name,
                {"full", "full_like", "fill_", "ones", "ones_like", "eye", "tril", "triu", "arange", "cos", "sin"}))
        return phrase("filled with set values");
    if (isOneOf(name, {"t", "T", "mT", "transpose", "permute", "movedim", "swapaxes"}))
        return phrase("transposed");
    if (isOneOf(name, {"reshape", "view", "flatten", "squeeze", "unsqueeze", "expand", "repeat", "repeat_interleave"}))
        return phrase("reshaped");
    if (isOneOf(name, {"cat", "stack", "concat", "pad"}))
        return phrase("joined or padded");
    if (isOneOf(name, {"float", "half", "bfloat16", "int", "long", "type", "npu_format_cast"}))
        return phrase("converted");
    return {};
}

/// What an expression does to a tensor's values or layout: "transposed", "zeroed", ...
Strings effectsOf(const Node& expression) {
    Strings effects;
    python::walk(expression, [&](const Node& part) {
        std::string effect = part.is("attribute") ? effectOfMethod(part["attribute"].text) : std::string();
        if (part.is("attribute") && part["object"].text == "torch" && effect == phrase("converted"))
            effect.clear(); // `torch.half` is a dtype
        if (part.is("subscript") && !part["value"].text.ends_with("shape") &&
            std::ranges::any_of(part.children, [](const Node& index) { return index.is("slice"); }))
            effect = phrase("sliced");
        if (part["function"]["attribute"].text == "to" && part["arguments"].text.starts_with("(torch."))
            effect = phrase("converted");
        if (!effect.empty())
            appendOnce(effects, effect);
    });
    return effects;
}

/// The names whose values flow into an expression. Reading a shape or a device passes on no values.
void collectSources(const Node& node, Strings& names) {
    if (node.is("identifier"))
        appendOnce(names, node.text);
    if (node.is("attribute") && isOneOf(node["attribute"].text, {"shape", "device", "dtype", "size", "numel"}))
        return;
    if (node.is("call") && node["function"].text.ends_with("_like"))
        return;
    for (const Node& child : node.children) {
        if (child.role != "attribute" && child.role != "name")
            collectSources(child, names);
    }
}

Strings sourcesOf(const Node& expression) {
    Strings names;
    collectSources(expression, names);
    return names;
}

class StepReader final {
public:
    StepReader(const ModuleView& module, const Kernel& kernel, std::vector<DriverStep>& steps)
        : m_module(module), m_kernel(kernel), m_steps(steps) {}

    void read(const Node& call, const Node& scope) {
        m_statements.clear();
        python::walk(scope, [&](const Node& part) {
            if (isOneOf(part.kind, {"expression_statement", "return_statement"}))
                m_statements.push_back(&part);
        });
        add(call, launchMeaning(call));
        const auto arguments = python::positionalArguments(call);
        for (std::size_t i = 0; i < arguments.size() && i < m_kernel.parameters.size(); ++i) {
            const std::string& parameter = m_kernel.parameters[i].name;
            addPreparation(*arguments[i], *arguments[i], parameter, preparationDepth);
            if (arguments[i]->is("identifier"))
                addRearrangement(call, arguments[i]->text, parameter);
        }
    }

private:
    std::string launchMeaning(const Node& call) const {
        const Node& brackets = call["function"];
        if (!brackets.is("subscript"))
            return phrase("Launched on one core");
        const bool streamFirst = m_kernel.dialect == pyptoDialect().name && brackets.children.size() > 2;
        const Node& cores = brackets.at(streamFirst ? 2 : 1);
        const Node* value = m_module.valueOf(cores).is("integer") ? &m_module.valueOf(cores) : &cores;
        for (const Node* earlier : m_statements) {
            if (earlier->span.end <= call.span.begin && earlier->at(0).is("assignment") &&
                earlier->at(0)["left"].text == cores.text)
                value = &earlier->at(0)["right"];
        }
        if (m_kernel.dialect == tritonDialect().name) {
            const std::string_view grid =
                brackets.children.size() > 2 ? brackets.text.substr(brackets.at(0).text.size()) : value->text;
            return phrase("Launched on the grid `{}`", shorten(squeeze(grid), 80));
        }
        return phrase("Launched with the core count `{}`", shorten(squeeze(value->text), 80));
    }

    void addPreparation(const Node& statement, const Node& value, const std::string& parameter, int depth) {
        if (const Strings effects = effectsOf(value); !effects.empty())
            add(statement, phrase("`{}` is {} before the launch", parameter, boost::join(effects, phrase(" and "))));
        for (const std::string& name : depth > 0 ? sourcesOf(value) : Strings()) {
            // Back to where the name is assigned, through the changes made to it in place.
            for (const Node* earlier : std::views::reverse(m_statements)) {
                const Node& step = earlier->at(0);
                if (step.span.end > statement.span.begin)
                    continue;
                if (step.is("call") && step["function"]["object"].text == name)
                    addPreparation(step, step["function"], parameter, 0);
                if (step.is("assignment") && step["left"].text == name) {
                    addPreparation(step, step["right"], parameter, depth - 1);
                    break;
                }
            }
        }
    }

    /// Only what returns the result or follows the launch at once: later lines are the test's own sums.
    void addRearrangement(const Node& call, std::string_view argument, const std::string& parameter) {
        constexpr int nearby = 4;
        const int launchEnd = m_module.lines().linesOf(call.span).last;
        for (const Node* statement : m_statements) {
            const bool returned = statement->is("return_statement");
            const Node& value = returned ? statement->at(0) : statement->at(0)["right"];
            const int distance = m_module.lines().lineAt(statement->span.begin) - launchEnd;
            const Strings sources = distance > 0 && (returned || distance <= nearby) ? sourcesOf(value) : Strings();
            const bool alone = returned || sources.size() <= 2;
            Strings effects = contains(sources, argument) && alone ? effectsOf(value) : Strings();
            if (!returned)
                std::erase(effects, phrase("converted"));
            if (!effects.empty())
                add(*statement,
                    phrase("`{}` is {} after the launch", parameter, boost::join(effects, phrase(" and "))));
        }
    }

    void add(const Node& node, std::string meaning) {
        if (std::ranges::none_of(m_steps, [&](const DriverStep& step) { return step.meaning == meaning; }))
            m_steps.push_back(
                {m_module.lines().lineAt(node.span.begin), std::move(meaning), shorten(squeeze(node.text), 140)});
    }

    const ModuleView& m_module;
    const Kernel& m_kernel;
    std::vector<DriverStep>& m_steps;
    std::vector<const Node*> m_statements;
};

} // namespace

Launches::Launches(const ModuleView& module, const Outline& outline) : m_module(module), m_outline(outline) {
    for (const Definition& definition : outline.definitions)
        m_kernelNames.insert(definition.kernel.name);
    for (std::size_t index = 0; index < outline.statements.size(); ++index) {
        const Node& node = *outline.nodes[index];
        const Statement& statement = outline.statements[index];
        if (!statement.parent && statement.role != Role::Kernel && statement.role != Role::DeviceHelper)
            collect(node, statement.role == Role::Launch ? module.root() : node);
    }
}

void Launches::collect(const Node& node, const Node& scope) {
    python::walk(node, [&](const Node& call) {
        if (!call.is("call"))
            return;
        if (m_kernelNames.contains(launched(call).text))
            m_sites.emplace(launched(call).text, Site{&call, &scope});
        // A kernel handed to a function that launches its parameter.
        const auto arguments = python::positionalArguments(call);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (!m_kernelNames.contains(arguments[i]->text))
                continue;
            const Node& callee = python::undecorated(m_module.definitionOf(call["function"].text));
            const Node& parameter = python::parameterName(callee["parameters"].at(i));
            python::walk(callee, [&](const Node& inner) {
                if (parameter && inner.is("call") && launched(inner).text == parameter.text)
                    m_sites.emplace(arguments[i]->text, Site{&inner, &callee});
            });
        }
    });
}

std::vector<DriverStep> Launches::stepsAround(const Kernel& kernel) const {
    std::vector<DriverStep> steps;
    StepReader reader(m_module, kernel, steps);
    std::size_t count = 0;
    for (auto [site, end] = m_sites.equal_range(kernel.name); site != end && count < mostLaunches; ++site) {
        // Nested kernels of many tests share a name: each is launched only in its own test.
        const bool elsewhere =
            m_outline.statements[kernel.statement].parent && !site->second.scope->span.holds(kernel.nameSpan.begin);
        if (elsewhere)
            continue;
        reader.read(*site->second.call, *site->second.scope);
        ++count;
    }
    std::stable_sort(steps.begin(), steps.end(), [](const auto& a, const auto& b) { return a.line < b.line; });
    return steps;
}

} // namespace kshelf
