#include "core/python/semantic/occurrences.h"

#include <QScopedValueRollback>

namespace kshelf::python {
namespace {

using Kind = Occurrence::Kind;

class Collector final {
public:
    explicit Collector(std::deque<Scope>& scopes) : m_scopes(scopes) {}

    Occurrences run(const Module& module) {
        m_found.names.reserve(module.nameCount + module.nameCount / 16);
        m_here.scope = m_here.owner = &m_scopes.emplace_back();
        block(module.body);
        return std::move(m_found);
    }

private:
    Occurrence& add(Kind kind, const Name& name) {
        Occurrence& occurrence = m_found.names.emplace_back(m_here);
        occurrence.kind = kind;
        occurrence.name = &name;
        occurrence.path = &name;
        occurrence.owner = m_here.scope;
        return occurrence;
    }

    Occurrence& bind(const Name& name, Binding::Kind kind) {
        Occurrence& occurrence = add(Kind::Bind, name);
        occurrence.binding = kind;
        return occurrence;
    }

    void bindTarget(const Expr* target, Binding::Kind kind, const Expr* value = nullptr) {
        if (target == nullptr)
            return;
        if (const auto* name = target->as<Name>()) {
            if (kind == Binding::Kind::Deletion)
                add(Kind::Read, *name);
            bind(*name, kind).value = value;
        } else if (target->is<Collection>() || target->is<Starred>()) {
            forEachChild(*target, [&](const Node& item) { bindTarget(static_cast<const Expr*>(&item), kind); });
        } else {
            visit(target);
        }
    }

    /// The caller restores `m_here`.
    void open(Scope::Kind kind, const Node& node) {
        m_here.scope = &m_scopes.emplace_back(Scope{.kind = kind, .node = &node, .parent = m_here.scope});
        if (kind == Scope::Kind::Comprehension)
            return;
        m_here.owner = m_here.scope;
        m_here.branch = {};
        m_here.isInLoop = false;
    }

    void block(Body body) {
        for (const Stmt* statement : body) {
            const QScopedValueRollback inside(m_here.statement, statement);
            visit(statement);
        }
    }

    /// A block that may not run, after the targets that are bound on the way into it.
    void branch(Body body, Exprs targets = {}) {
        if (body.empty())
            return;
        const QScopedValueRollback inside(m_here.branch, Span{body.front()->span.begin, body.back()->span.end});
        for (const Expr* target : targets)
            bindTarget(target, Binding::Kind::Other);
        block(body);
    }

    void visitAll(Exprs expressions) {
        for (const Expr* expression : expressions)
            visit(expression);
    }

    void visit(const Node* node) {
        if (node == nullptr)
            return;
        // clang-format off
        switch (node->kind) {
        case NodeKind::Name: add(Kind::Read, *node->as<Name>()); return;
        case NodeKind::Attribute: return read(*node->as<Attribute>(), false);
        case NodeKind::Call: return enter(*node->as<Call>());
        case NodeKind::Constant: return enter(*node->as<Constant>());
        case NodeKind::NamedExpr: return enter(*node->as<NamedExpr>());
        case NodeKind::Lambda: return enter(*node->as<Lambda>());
        case NodeKind::Comprehension: return enter(*node->as<Comprehension>());
        case NodeKind::Assign: return enter(*node->as<Assign>());
        case NodeKind::AnnAssign: return enter(*node->as<AnnAssign>());
        case NodeKind::AugAssign: return enter(*node->as<AugAssign>());
        case NodeKind::TypeAlias: return enter(*node->as<TypeAlias>());
        case NodeKind::Import: return enter(*node->as<Import>());
        case NodeKind::FunctionDef: return enter(*node->as<FunctionDef>());
        case NodeKind::ClassDef: return enter(*node->as<ClassDef>());
        case NodeKind::If: return enter(*node->as<If>());
        case NodeKind::For: return enter(*node->as<For>());
        case NodeKind::While: return enter(*node->as<While>());
        case NodeKind::With: return enter(*node->as<With>());
        case NodeKind::Try: return enter(*node->as<Try>());
        case NodeKind::Match: return enter(*node->as<Match>());
        case NodeKind::Delete: return enter(*node->as<Delete>());
        case NodeKind::ScopeDeclaration: return enter(*node->as<ScopeDeclaration>());
        case NodeKind::InvalidStmt: return enter(*node->as<InvalidStmt>());
        default: return forEachChild(*node, [this](const Node& child) { visit(&child); });
        }
        // clang-format on
    }

    void read(const Expr& path, bool isCalled) {
        if (const Name* head = headOf(path)) {
            Occurrence& occurrence = add(Kind::Read, *head);
            occurrence.path = &path;
            occurrence.isCalled = isCalled;
            return;
        }
        const Expr* object = &path;
        while (object->is<Attribute>())
            object = object->as<Attribute>()->value;
        visit(object);
    }

    void annotation(const Expr* expression) {
        const QScopedValueRollback inside(m_here.isAnnotation, true);
        visit(expression);
    }

    void enter(const Call& call) {
        const auto* brackets = call.function->as<Subscript>();
        read(brackets != nullptr ? *brackets->value : *call.function, true);
        visit(brackets != nullptr ? brackets->index : nullptr);
        visitAll(call.arguments);
        for (const Keyword& keyword : call.keywords)
            visit(keyword.value);
    }

    void enter(const Constant& constant) {
        const QScopedValueRollback inside(m_here.isQuoted, true);
        visit(constant.quoted);
    }

    void enter(const NamedExpr& named) {
        visit(named.value);
        Occurrence& occurrence = bind(*named.target, Binding::Kind::Assignment);
        occurrence.owner = m_here.owner;
        occurrence.branch = named.span; // it may stand after an `and`, or in a comprehension over nothing
    }

    void openFunction(const Node& function, List<Parameter> parameters) {
        open(Scope::Kind::Function, function);
        m_here.isDeferred = true;
        for (const Parameter& parameter : parameters)
            bind(*parameter.name, Binding::Kind::Parameter);
    }

    void enter(const Lambda& lambda) {
        for (const Parameter& parameter : lambda.parameters)
            visit(parameter.defaultValue);
        const QScopedValueRollback restore(m_here);
        openFunction(lambda, lambda.parameters);
        visit(lambda.body);
    }

    /// The first iterable belongs to the scope outside.
    void enter(const Comprehension& comprehension) {
        visit(comprehension.generators.front().iterable);
        const QScopedValueRollback restore(m_here);
        open(Scope::Kind::Comprehension, comprehension);
        m_here.branch = {};
        m_here.isInLoop = true;
        for (const Generator& generator : comprehension.generators) {
            if (&generator != comprehension.generators.data())
                visit(generator.iterable);
            bindTarget(generator.target, Binding::Kind::Other);
            visitAll(generator.conditions);
        }
        visit(comprehension.key);
        visit(comprehension.element);
    }

    void enter(const Assign& assignment) {
        visit(assignment.value);
        for (const Expr* target : assignment.targets)
            bindTarget(target, Binding::Kind::Assignment, assignment.value);
    }

    void enter(const AnnAssign& assignment) {
        visit(assignment.value);
        annotation(assignment.annotation);
        if (assignment.value == nullptr && assignment.target->is<Name>())
            add(Kind::Annotate, *assignment.target->as<Name>());
        else
            bindTarget(assignment.target, Binding::Kind::Assignment, assignment.value);
    }

    void enter(const AugAssign& assignment) {
        visit(assignment.target);
        visit(assignment.value);
        if (const auto* name = assignment.target->as<Name>())
            bind(*name, Binding::Kind::Assignment);
    }

    void openTypeParameters(const Node& owner, List<TypeParameter> parameters) {
        if (parameters.empty())
            return;
        open(Scope::Kind::TypeParameters, owner);
        for (const TypeParameter& parameter : parameters)
            bind(*parameter.name, Binding::Kind::Other);
        for (const TypeParameter& parameter : parameters)
            visit(parameter.bound);
    }

    void enter(const TypeAlias& alias) {
        bind(*alias.name, Binding::Kind::Other);
        const QScopedValueRollback restore(m_here);
        openTypeParameters(alias, alias.typeParameters);
        visit(alias.value);
    }

    void enter(const Import& import) {
        for (const Alias& alias : import.names) {
            if (alias.bound != nullptr)
                bind(*alias.bound, Binding::Kind::Import).alias = &alias;
            else
                m_found.starImports.push_back(&import);
        }
    }

    void enter(const FunctionDef& function) {
        for (const Expr* decorator : function.decorators)
            read(*decorator, true);
        for (const Parameter& parameter : function.parameters)
            visit(parameter.defaultValue);
        {
            const QScopedValueRollback restore(m_here);
            openTypeParameters(function, function.typeParameters);
            for (const Parameter& parameter : function.parameters)
                annotation(parameter.annotation);
            annotation(function.returns);
            openFunction(function, function.parameters);
            block(function.body);
        }
        bind(*function.name, Binding::Kind::Function);
    }

    void enter(const ClassDef& defined) {
        for (const Expr* decorator : defined.decorators)
            read(*decorator, true);
        {
            const QScopedValueRollback restore(m_here);
            openTypeParameters(defined, defined.typeParameters);
            visitAll(defined.bases);
            for (const Keyword& keyword : defined.keywords)
                visit(keyword.value);
            open(Scope::Kind::Class, defined);
            block(defined.body);
        }
        bind(*defined.name, Binding::Kind::Class);
    }

    void enter(const If& choice) {
        visit(choice.test);
        branch(choice.body);
        branch(choice.orElse);
    }

    void enter(const For& loop) {
        visit(loop.iterable);
        const QScopedValueRollback inside(m_here.isInLoop, true);
        branch(loop.body, {&loop.target, 1});
        branch(loop.orElse);
    }

    void enter(const While& loop) {
        const QScopedValueRollback inside(m_here.isInLoop, true);
        visit(loop.test);
        branch(loop.body);
        branch(loop.orElse);
    }

    void enter(const With& with) {
        for (const WithItem& item : with.items) {
            visit(item.context);
            bindTarget(item.target, Binding::Kind::Other);
        }
        block(with.body);
    }

    void enter(const Try& attempt) {
        branch(attempt.body);
        for (const ExceptHandler& handler : attempt.handlers) {
            visit(handler.type);
            const Expr* target = handler.name;
            branch(handler.body, {&target, 1});
        }
        branch(attempt.orElse);
        branch(attempt.finalBody);
    }

    void enter(const Match& match) {
        visit(match.subject);
        for (const MatchCase& option : match.cases) {
            visitAll(option.values);
            for (const Name* capture : option.captures)
                bind(*capture, Binding::Kind::Other).branch = capture->span;
            visit(option.guard);
            branch(option.body);
        }
    }

    void enter(const Delete& deletion) {
        for (const Expr* target : deletion.targets)
            bindTarget(target, Binding::Kind::Deletion);
    }

    void enter(const ScopeDeclaration& declaration) {
        for (const Name* name : declaration.names)
            add(declaration.isGlobal ? Kind::Global : Kind::Nonlocal, *name);
    }

    void enter(const InvalidStmt& invalid) {
        for (const Name* name : invalid.targets)
            bind(*name, Binding::Kind::Other);
    }

    std::deque<Scope>& m_scopes;
    Occurrence m_here; ///< What every occurrence at this place shares.
    Occurrences m_found;
};

} // namespace

Occurrences occurrencesIn(const Module& module, std::deque<Scope>& scopes) {
    return Collector(scopes).run(module);
}

} // namespace kshelf::python
