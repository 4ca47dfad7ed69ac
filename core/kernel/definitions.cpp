#include "core/kernel/definitions.h"

#include "core/kernel/jit_helpers.h"

#include <algorithm>

namespace kshelf {

using python::Node;
using python::undecorated;

namespace {

struct Inner {
    const Node* statement;
    std::size_t branch;
};

/// The statements directly inside a function, class or block, in all its branches.
void collectInner(const Node& node, std::vector<Inner>& inner) {
    for (const Node& child : node.children) {
        if (node.is("block") && !child.is("case_clause"))
            inner.push_back({&child, node.span.begin});
        else if (child.is("block") || child.kind.ends_with("_clause") || child.role == "definition")
            collectInner(child, inner);
    }
}

std::vector<Inner> innerStatements(const Node& node) {
    std::vector<Inner> inner;
    collectInner(node, inner);
    return inner;
}

bool hasAnnotatedParameter(const Node& function) {
    return std::ranges::any_of(function["parameters"].children,
                               [](const Node& parameter) { return bool(parameter["type"]); });
}

class Outliner final {
public:
    explicit Outliner(const ModuleView& module) : m_module(module) {}

    Outline run() {
        for (const Node& statement : m_module.root().children)
            add(statement, std::nullopt, 0);
        for (std::size_t index = 0; index < m_outline.statements.size(); ++index)
            addAssignedKernel(index);
        tellHelpersFromKernels(m_module, m_outline);
        // What a factory makes is listed under the names it is given, not under the one inside.
        for (Definition& definition : m_outline.definitions) {
            if (definition.kernel.factory.empty() && contains(m_usedFactories, factoryOf(definition)))
                definition.kernel.kind = Kernel::Kind::Helper;
        }
        std::stable_sort(m_outline.definitions.begin(), m_outline.definitions.end(),
                         [](const Definition& a, const Definition& b) { return a.kernel.line < b.kernel.line; });
        return std::move(m_outline);
    }

private:
    bool holdsKernel(const Node& node) const {
        return std::ranges::any_of(innerStatements(node), [&](const Inner& inner) {
            return !m_module.jitDecorators(*inner.statement).empty() || holdsKernel(*inner.statement);
        });
    }

    void add(const Node& node, std::optional<std::size_t> parent, std::size_t branch) {
        Statement statement{.span = node.span,
                            .lines = m_module.lines().linesOf(node.span),
                            .names = python::namesOf(node),
                            .import = python::importOf(node),
                            .parent = parent,
                            .branch = branch,
                            .opensScope = node.kind.ends_with("_definition"),
                            .holdsKernel = holdsKernel(node)};
        python::walk(node, [&](const Node& part) {
            if (python::isDocstring(part))
                statement.docstrings.push_back(part.span);
            if (python::Import import = python::importOf(part); !import.names.empty() && &part != &node)
                statement.innerImports.push_back(std::move(import));
        });
        statement.callsTorch = std::ranges::any_of(statement.names.reads, [&](const python::Use& use) {
            const std::string meaning = use.called ? m_module.resolve(use.path) : std::string();
            return meaning.starts_with("torch.") || meaning.starts_with("torch_npu.");
        });
        if (statement.holdsKernel && undecorated(node).is("function_definition"))
            statement.locals = python::localsOf(undecorated(node));

        const std::size_t index = m_outline.statements.size();
        const bool expand = statement.holdsKernel;
        m_outline.statements.push_back(std::move(statement));
        m_outline.nodes.push_back(&node);
        addDecorated(index);
        if (!expand)
            return;
        for (const Inner& inner : innerStatements(node))
            add(*inner.statement, index, inner.branch);
    }

    void addDecorated(std::size_t index) {
        const Node& node = *m_outline.nodes[index];
        const auto decorators = m_module.jitDecorators(node);
        if (decorators.empty() && !m_module.isDeviceHelper(node))
            return;
        const Node& function = undecorated(node);
        Definition definition = define(function["name"], index, function);
        definition.decorated = &node;
        definition.kernel.jitDecorators = static_cast<int>(decorators.size());
        definition.jit = decorators.empty() ? nullptr : decorators.front();
        if (!decorators.empty())
            definition.kernel.dialect = m_module.dialectOf(*decorators.front())->name;
        if (!decorators.empty() && bodyCallsTorch(index))
            definition.kernel.kind = Kernel::Kind::HostTest;
        else if (decorators.empty() || !mayBeKernel(*decorators.front(), function))
            definition.kernel.kind = Kernel::Kind::Helper;
        if (const std::string factory = factoryOf(definition); !factory.empty())
            appendOnce(m_outline.factories, factory);
        m_outline.definitions.push_back(std::move(definition));
    }

    /// The other dialects need no annotations, and tell their helpers by use.
    bool mayBeKernel(const Node& jit, const Node& function) const {
        return m_module.dialectOf(jit) == &pyptoDialect() ? hasAnnotatedParameter(function)
                                                          : function.is("function_definition");
    }

    bool bodyCallsTorch(std::size_t index) const {
        return std::ranges::any_of(m_outline.statements[index].names.reads, [&](const python::Use& use) {
            return use.deferred && use.called && m_module.resolve(use.path).starts_with("torch");
        });
    }

    /// The name of the top-level function that defines this kernel and returns it, if there is one.
    std::string factoryOf(const Definition& definition) const {
        auto outermost = m_outline.statements[definition.kernel.statement].parent;
        if (!outermost || definition.jit == nullptr)
            return {};
        while (const auto above = m_outline.statements[*outermost].parent)
            outermost = above;
        const Node& function = undecorated(*m_outline.nodes[*outermost]);
        bool returned = false;
        python::walk(function, [&](const Node& part) {
            returned = returned || (part.is("return_statement") && part.at(0).text == definition.kernel.name);
        });
        return returned && function.is("function_definition") ? std::string(function["name"].text) : std::string();
    }

    /// `k = factory(...)` and `k = pl.jit(...)(function)`.
    void addAssignedKernel(std::size_t index) {
        const Node& assignment = python::expressionOf(*m_outline.nodes[index]);
        const Node& call = assignment["right"];
        if (m_outline.statements[index].parent || !assignment["left"].is("identifier") || !call.is("call"))
            return;
        const Node& callee = call["function"];
        const Node& wrapped = undecorated(m_module.definitionOf(call["arguments"].at(0).text));
        if (m_module.isJit(callee) && mayBeKernel(callee, wrapped)) {
            m_outline.definitions.push_back(define(assignment["left"], index, wrapped));
            m_outline.definitions.back().jit = callee.is("call") ? &callee : &call;
            m_outline.definitions.back().kernel.dialect = m_module.dialectOf(callee)->name;
            return;
        }
        if (!callee.is("identifier") || !contains(m_outline.factories, callee.text))
            return;
        const auto inner = std::ranges::find_if(m_outline.definitions, [&](const Definition& candidate) {
            return candidate.kernel.kind == Kernel::Kind::Kernel && factoryOf(candidate) == callee.text;
        });
        if (inner == m_outline.definitions.end())
            return;
        Definition product = define(assignment["left"], index, *inner->function);
        product.jit = inner->jit;
        product.decorated = inner->decorated;
        product.kernel.dialect = inner->kernel.dialect;
        product.kernel.factory = callee.text;
        m_outline.definitions.push_back(std::move(product));
        appendOnce(m_usedFactories, callee.text);
    }

    Definition define(const Node& name, std::size_t statement, const Node& function) const {
        return {.kernel = {.name = std::string(name.text),
                           .dialect = m_module.dialect().name,
                           .line = m_module.lines().lineAt(name.span.begin),
                           .nameSpan = name.span,
                           .statement = statement},
                .function = &function};
    }

    const ModuleView& m_module;
    Outline m_outline;
    Strings m_usedFactories;
};

} // namespace

Outline outlineOf(const ModuleView& module) {
    return Outliner(module).run();
}

} // namespace kshelf
