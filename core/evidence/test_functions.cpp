#include "core/evidence/test_functions.h"

#include "core/base/regex.h"
#include "core/python/semantic/model.h"

#include <algorithm>
#include <map>

namespace kshelf {
namespace {

using namespace python;

/// What running some code does, in source order.
struct Effects {
    std::set<std::string> kernels;
    std::set<std::string> checkedKernels;
    bool asserts = false;

    void check() {
        asserts = true;
        checkedKernels = kernels;
    }

    /// A helper that reaches no kernel checks its caller's; one that does checks only its own.
    void follow(const Effects& helper) {
        if (helper.kernels.empty() && helper.asserts)
            check();
        kernels.insert(helper.kernels.begin(), helper.kernels.end());
        checkedKernels.insert(helper.checkedKernels.begin(), helper.checkedKernels.end());
    }
};

class EffectFinder final {
public:
    explicit EffectFinder(const KernelFile& file) : m_model(*file.model) {
        for (const Kernel* kernel : file.kernels()) {
            m_kernelsByName[kernel->name].insert(kernel->name);
            if (!kernel->factory.empty() && kernel->assignment == nullptr)
                m_kernelsByName[kernel->factory].insert(kernel->name);
        }
    }

    /// `owner` is the class whose methods `self` has, or null.
    Effects effectsOfTest(const Stmt& test, const ClassDef* owner) {
        m_owner = owner;
        return effectsOf(test);
    }

private:
    static constexpr int deepestHelper = 16;

    Effects effectsOf(const Node& definition) {
        // A helper that is being followed has no effects yet, which ends a recursion.
        const auto [known, isNew] = m_known.try_emplace(&definition);
        if (isNew && m_depth < deepestHelper) {
            Effects effects;
            ++m_depth;
            bool hasEnded = false;
            forEachChild(definition, [&](const Node& child) {
                if (!hasEnded)
                    visit(child, effects);
                hasEnded = hasEnded || endsFunction(child);
            });
            --m_depth;
            known->second = std::move(effects);
        }
        return known->second;
    }

    void visit(const Node& node, Effects& effects) {
        if (const auto* attempt = node.as<Try>(); attempt != nullptr && swallowsFailures(*attempt)) {
            Effects tried;
            forEachChild(node, [&](const Node& child) { visit(child, tried); });
            effects.kernels.merge(tried.kernels);
            return;
        }
        // A nested function runs where it is named, not where it is defined.
        if (node.is<FunctionDef>() && !m_kernelsByName.contains(node.as<FunctionDef>()->name->id))
            return;
        // A function runs after its arguments.
        const Node* callee = node.is<Call>() ? node.as<Call>()->function : nullptr;
        forEachChild(node, [&](const Node& child) {
            if (&child != callee)
                visit(child, effects);
        });
        if (callee != nullptr)
            visit(*callee, effects);
        if (const auto* name = node.as<Name>())
            follow(*name, effects);
        else if (const FunctionDef* method = methodNamedBy(node))
            effects.follow(effectsOf(*method));
        else if (isCheck(node))
            effects.check();
    }

    void follow(const Name& name, Effects& effects) {
        const Symbol& symbol = m_model.symbolOf(name);
        const bool isGlobal = symbol.scope == &m_model.moduleScope();
        for (const Binding& binding : symbol.bindings) {
            const auto kernels = m_kernelsByName.find(name.id);
            if (kernels != m_kernelsByName.end() && (isGlobal || binding.kind == Binding::Kind::Function))
                effects.kernels.insert(kernels->second.begin(), kernels->second.end());
            else if (binding.kind == Binding::Kind::Function || (isGlobal && binding.kind == Binding::Kind::Assignment))
                effects.follow(effectsOf(*binding.statement));
            else if (binding.kind == Binding::Kind::Class)
                followClass(*binding.statement->as<ClassDef>(), effects);
            else if (binding.kind == Binding::Kind::Parameter && m_depth == 1)
                followFixture(name.id, effects);
        }
    }

    /// pytest fills a test's parameter from the function of that name.
    void followFixture(std::string_view name, Effects& effects) {
        const Symbol* fixture = m_model.moduleScope().find(name);
        if (fixture != nullptr && !fixture->bindings.empty() &&
            fixture->bindings.back().kind == Binding::Kind::Function)
            follow(*fixture->bindings.back().name, effects);
    }

    /// A module such as `Model` launches from its methods.
    void followClass(const ClassDef& type, Effects& effects) {
        for (const Stmt* member : type.body)
            effects.kernels.merge(effectsOf(*member).kernels);
    }

    const FunctionDef* methodNamedBy(const Node& node) const {
        const auto* attribute = node.as<Attribute>();
        const Name* object = attribute != nullptr ? attribute->value->as<Name>() : nullptr;
        const Symbol* method = m_owner != nullptr && object != nullptr && object->id == "self"
                                   ? m_model.scopeOf(*m_owner).find(attribute->name)
                                   : nullptr;
        return method != nullptr && !method->bindings.empty() ? method->bindings.back().statement->as<FunctionDef>()
                                                              : nullptr;
    }

    /// `y.shape == x.shape` and `y is not None` hold whatever the kernel computed.
    static bool looksOnlyAtForm(const Expr& test) {
        if (const auto* both = test.as<BoolOp>())
            return looksOnlyAtForm(*both->left) && looksOnlyAtForm(*both->right);
        const auto* comparison = test.as<Compare>();
        return comparison != nullptr && std::ranges::any_of(comparison->operands, [](const Expr* operand) {
                   const auto* part =
                       (operand->is<Subscript>() ? operand->as<Subscript>()->value : operand)->as<Attribute>();
                   return (part != nullptr && isOneOf(part->name, {"shape", "dtype", "ndim", "device"})) ||
                          (operand->is<Constant>() && operand->as<Constant>()->type == Constant::Type::None);
               });
    }

    /// Nothing after it in its function runs.
    bool endsFunction(const Node& node) const {
        const Call* call = node.is<ExprStmt>() ? node.as<ExprStmt>()->value->as<Call>() : nullptr;
        return node.is<Return>() ||
               (call != nullptr && isOneOf(m_model.qualifiedName(*call->function), {"pytest.skip", "pytest.xfail"}));
    }

    /// A comparison whose answer is dropped, as `torch.allclose(a, b)` alone on a line, checks nothing.
    bool isCheck(const Node& node) const {
        static const Regex checker(R"((?:^|\.)_?(?:assert\w*|fail|(?:check|compare|verify|expect)\w*)$|^sys\.exit$)");
        if (const auto* assertion = node.as<Assert>()) {
            const auto* constant = assertion->test->as<Constant>();
            return !assertion->test->is<Collection>() && !looksOnlyAtForm(*assertion->test) &&
                   (constant == nullptr || constant->integer == 0);
        }
        const Call* call = node.is<ExprStmt>() ? node.as<ExprStmt>()->value->as<Call>() : nullptr;
        if (call == nullptr || m_model.definitionOf(*call->function) != nullptr ||
            methodNamedBy(*call->function) != nullptr)
            return node.is<Raise>();
        const std::string name = m_model.qualifiedName(*call->function);
        return checker.finds(name.empty() ? m_model.module().textOf(*call->function) : name);
    }

    bool swallowsFailures(const Try& attempt) const {
        return std::ranges::any_of(attempt.handlers, [&](const ExceptHandler& handler) {
            static const Regex broad(R"(\b(?:AssertionError|Exception|BaseException)\b)");
            bool failsAgain = false;
            for (const Stmt* statement : handler.body)
                walk(*statement, [&](const Node& node) { failsAgain = failsAgain || isCheck(node); });
            return !failsAgain && (handler.type == nullptr || broad.finds(m_model.module().textOf(*handler.type)));
        });
    }

    const SemanticModel& m_model;
    std::map<std::string, std::set<std::string>, std::less<>> m_kernelsByName;
    std::map<const Node*, Effects> m_known;
    const ClassDef* m_owner = nullptr;
    int m_depth = 0;
};

bool isExcused(const FunctionDef& test, const SemanticModel& model) {
    return std::ranges::any_of(test.decorators, [&](const Expr* decorator) {
        const Expr& mark = decorator->is<Call>() ? *decorator->as<Call>()->function : *decorator;
        return isOneOf(model.qualifiedName(mark),
                       {"pytest.mark.skip", "pytest.mark.xfail", "unittest.skip", "unittest.expectedFailure"});
    });
}

} // namespace

std::vector<TestFunction> testFunctionsOf(const KernelFile& file) {
    std::vector<TestFunction> tests;
    if (!file.model)
        return tests;
    EffectFinder finder(file);
    const auto add = [&](const Stmt& statement, const ClassDef* owner) {
        const auto* function = statement.as<FunctionDef>();
        if (function == nullptr || !function->name->id.starts_with("test"))
            return;
        Effects effects = finder.effectsOfTest(*function, owner);
        if (isExcused(*function, *file.model))
            effects = {.kernels = std::move(effects.kernels)};
        tests.push_back({std::string(function->name->id), file.model->module().lines.lineAt(function->name->span.begin),
                         std::move(effects.kernels), std::move(effects.checkedKernels), false, effects.asserts});
    };
    for (const Stmt* statement : file.model->module().body) {
        add(*statement, nullptr);
        const auto* owner = statement->as<ClassDef>();
        for (const Stmt* member : owner != nullptr ? owner->body : Body())
            add(*member, owner);
    }
    for (const Statement& statement : file.statements) {
        if (statement.role != Role::MainBlock)
            continue;
        Effects effects = finder.effectsOfTest(*statement.node, nullptr);
        tests.push_back({"__main__", statement.lines.first, std::move(effects.kernels),
                         std::move(effects.checkedKernels), true, effects.asserts});
    }
    return tests;
}

} // namespace kshelf
