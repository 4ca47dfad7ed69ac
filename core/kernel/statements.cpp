#include "core/kernel/statements.h"

#include "core/kernel/dialect.h"
#include "core/python/semantic/model.h"

#include <algorithm>

namespace kshelf {

using namespace python;

namespace {

bool isJitFunction(const SemanticModel& model, const Stmt& node) {
    return node.is<FunctionDef>() &&
           std::ranges::any_of(node.as<FunctionDef>()->decorators,
                               [&](const Expr* decorator) { return jitDialectOf(model, *decorator) != nullptr; });
}

/// Returns whether the statement is a jit function or holds one.
bool addStatement(KernelFile& file, const Stmt& node, std::optional<std::size_t> parent, std::size_t block) {
    const std::size_t index = file.statements.size();
    file.statements.push_back({.span = node.span,
                               .node = &node,
                               .parent = parent,
                               .block = block,
                               .opensScope = node.is<FunctionDef>() || node.is<ClassDef>()});
    bool holdsKernel = false;
    const std::vector<Body> blocks = blocksOf(node);
    for (std::size_t inner = 0; inner < blocks.size(); ++inner) {
        for (const Stmt* statement : blocks[inner])
            holdsKernel = addStatement(file, *statement, index, inner) || holdsKernel;
    }
    file.statements[index].holdsKernel = holdsKernel;
    if (!holdsKernel)
        file.statements.resize(index + 1);
    return holdsKernel || isJitFunction(*file.model, node);
}

/// Calls `visit` on the listed statements that lie around the name and inside the scope.
template <typename Visit>
void forStatementsAround(KernelFile& file, const Name& name, const Scope& scope, const Visit& visit) {
    std::optional<std::size_t> index = file.statementAt(name.span.begin);
    for (; index && file.statements[*index].node != scope.node; index = file.statements[*index].parent)
        visit(file.statements[*index]);
}

void addNamesOf(const Scope& scope, KernelFile& file) {
    for (const Symbol* symbol : scope.symbols) {
        for (const Reference& reference : symbol->references)
            forStatementsAround(file, *reference.name, scope,
                                [&](Statement& around) { around.reads.push_back(&reference); });
        for (const Binding& binding : symbol->bindings) {
            if (binding.scope != &scope && binding.scope->kind != Scope::Kind::Comprehension)
                continue;
            forStatementsAround(file, *binding.name, scope, [&](Statement& around) {
                if (around.binds.empty() || around.binds.back() != symbol->name)
                    around.binds.emplace_back(symbol->name);
            });
        }
    }
}

} // namespace

void listStatements(KernelFile& file) {
    const SemanticModel& model = *file.model;
    for (const Stmt* node : model.module().body)
        addStatement(file, *node, std::nullopt, 0);
    file.statements.shrink_to_fit();
    addNamesOf(model.moduleScope(), file);
    for (const Statement& statement : file.statements) {
        if (!statement.opensScope || !statement.holdsKernel)
            continue;
        const Scope& body = model.scopeOf(*statement.node);
        addNamesOf(body, file);
        if (body.parent->kind == Scope::Kind::TypeParameters)
            addNamesOf(*body.parent, file);
    }
    for (Statement& statement : file.statements) {
        statement.lines = model.module().lines.linesOf(statement.span);
        std::ranges::sort(statement.binds);
        std::ranges::sort(statement.reads, {}, [](const Reference* read) { return read->name->span.begin; });
    }
}

bool mentions(const KernelFile& file, const Statement& statement, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(statement.reads, [&](const Reference* read) {
        return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
            const auto reaches = [&](const std::string& meaning) {
                return packageOf(meaning) == packageOf(prefix) && isWithin(meaning + tailOf(*read->path), prefix);
            };
            return std::ranges::any_of(file.model->symbolOf(*read->name).meanings, reaches);
        });
    });
}

bool callsTorch(const KernelFile& file, const Statement& statement, Span within) {
    return std::ranges::any_of(statement.reads, [&](const Reference* read) {
        return read->isCalled && within.holds(read->name->span.begin) &&
               std::ranges::any_of(file.model->symbolOf(*read->name).meanings, [](const std::string& meaning) {
                   return isOneOf(packageOf(meaning), {"torch", "torch_npu"});
               });
    });
}

const Symbol& symbolOf(const KernelFile& file, const Kernel& kernel) {
    return kernel.assignment != nullptr ? *file.model->moduleScope().find(kernel.name)
                                        : file.model->symbolOf(*kernel.function->name);
}

Span bodyOf(const FunctionDef& function) {
    return {function.body.empty() ? function.span.end : function.body.front()->span.begin, function.span.end};
}

std::vector<Span> docstringsIn(const Statement& statement) {
    std::vector<Span> docstrings;
    walk(*statement.node, [&](const Node& node) {
        if (node.is<ExprStmt>() && isDocstring(*node.as<ExprStmt>()))
            docstrings.push_back(node.as<ExprStmt>()->value->span);
    });
    return docstrings;
}

} // namespace kshelf
