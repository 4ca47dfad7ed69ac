#include "core/python/syntax/statement_builder.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/python/syntax/expression_builder.h"
#include "core/python/syntax/recovery.h"

#include <QScopedValueRollback>

#include <array>
#include <map>
#include <unordered_map>

namespace kshelf::python {
namespace {

using Concrete = ConcreteNode;

class StatementBuilder final : private ExpressionBuilder {
public:
    StatementBuilder(Module& module, const Layout& layout, ConcreteParser& parser, const std::string& path)
        : ExpressionBuilder(module, parser), m_module(module), m_layout(layout), m_path(path) {
        for (const Layout::Statement& statement : layout.statements) {
            if (statement.fault)
                m_broken.emplace(statement.header == Layout::none ? Layout::none
                                                                  : layout.lines[statement.header].span.begin,
                                 &statement);
        }
    }

    void run(const Concrete& root) {
        m_module.body = statementsOf(root, Layout::none);
        std::ranges::stable_sort(m_module.syntaxErrors, {}, &Error::line);
    }

private:
    using Handler = Stmt* (StatementBuilder::*)(const Concrete&);

    Body statementsOf(const Concrete& block, std::size_t header) {
        const QScopedValueRollback deeper(m_depth, m_depth + 1);
        std::vector<const Stmt*> statements;
        for (const Concrete& node : block.parts())
            statements.push_back(checkedStatement(node));
        const auto [first, last] = m_broken.equal_range(header);
        for (const auto& [offset, broken] : std::ranges::subrange(first, last))
            statements.push_back(invalid(broken->span, broken->fault.value_or(Fault())));
        if (first != last)
            std::ranges::sort(statements, {}, [](const Stmt* statement) { return statement->span.begin; });
        rejoinBodies(statements);
        if (!statements.empty())
            m_end = std::max(m_end, statements.back()->span.end);
        return store(statements);
    }

    /// A stray line at the left edge, such as a merge marker, cuts off the rest of a function's body. The broken
    /// statements go back into it, so that nothing takes what is left for the whole function.
    void rejoinBodies(std::vector<const Stmt*>& statements) {
        for (auto at = statements.begin(); at != statements.end(); ++at) {
            const auto* function = (*at)->as<FunctionDef>();
            if (function == nullptr)
                continue;
            const auto isIndented = [&](const Stmt* broken) {
                return m_module.lines.columnAt(broken->span.begin) > m_module.lines.columnAt(function->span.begin);
            };
            auto end = std::ranges::find_if_not(at + 1, statements.end(), &Stmt::is<InvalidStmt>);
            while (end != at + 1 && !isIndented(*(end - 1)))
                --end;
            if (end == at + 1)
                continue;
            std::vector<const Stmt*> body(function->body.begin(), function->body.end());
            body.insert(body.end(), at + 1, end);
            auto* whole = make<FunctionDef>({});
            *whole = *function;
            whole->span.end = body.back()->span.end;
            whole->body = store(body);
            *at = whole;
            statements.erase(at + 1, end);
        }
    }

    /// The block of a compound statement or of one of its clauses. Empty for null.
    Body blockOf(const Concrete* owner) {
        const Concrete* block = owner != nullptr ? owner->find("block") : nullptr;
        return block != nullptr ? statementsOf(*block, owner->span.begin) : Body();
    }

    const Stmt* checkedStatement(const Concrete& node) {
        const std::size_t errors = m_module.syntaxErrors.size();
        try {
            if (node.hasError)
                reject({firstErrorIn(node), firstErrorIn(node)});
            return statement(node);
        } catch (const Fault& fault) {
            m_module.syntaxErrors.resize(errors);
            return invalid({node.span.begin, node.span.begin + trimEnd(node.span.in(m_layout.flat)).size()}, fault);
        }
    }

    const Stmt* invalid(Span span, const Fault& fault) {
        auto* statement = make<InvalidStmt>(span);
        std::vector<const Name*> targets;
        for (const Span word : seemingTargets(m_module.text, m_layout, span))
            targets.push_back(name(word));
        statement->targets = store(targets);
        statement->fault = fault.span;
        const int line = m_module.lines.lineAt(fault.span.begin);
        m_module.syntaxErrors.push_back(
            badInput(fault.cause.empty() ? phrase("syntax error in `{}`", shorten(trim(m_module.lines.text(line)), 60))
                                         : phrase("syntax error: {}", fault.cause),
                     m_path, line)
                .value());
        return statement;
    }

    Stmt* statement(const Concrete& node) {
        using B = StatementBuilder;
        // clang-format off
        static const std::unordered_map<std::string_view, Handler> handlers{
            {"expression_statement", &B::expressionStatement}, {"type_alias_statement", &B::typeAlias},
            {"import_statement", &B::import}, {"import_from_statement", &B::import},
            {"future_import_statement", &B::import}, {"decorated_definition", &B::definition},
            {"function_definition", &B::definition}, {"class_definition", &B::definition},
            {"if_statement", &B::ifStatement}, {"for_statement", &B::forStatement},
            {"while_statement", &B::whileStatement}, {"with_statement", &B::withStatement},
            {"try_statement", &B::tryStatement}, {"match_statement", &B::matchStatement},
            {"return_statement", &B::returnStatement}, {"raise_statement", &B::raiseStatement},
            {"assert_statement", &B::assertStatement}, {"delete_statement", &B::deleteStatement},
            {"global_statement", &B::declaration}, {"nonlocal_statement", &B::declaration},
            {"pass_statement", &B::bare<Pass>}, {"break_statement", &B::bare<Break>},
            {"continue_statement", &B::bare<Continue>}};
        // clang-format on
        const auto handler = handlers.find(node.type);
        if (handler == handlers.end())
            reject(node.span);
        const bool isCompound = node.find("block") != nullptr || node.type == "decorated_definition";
        if (isTooDeepItself(node))
            rejectAsTooDeep(node.span);
        Stmt* built = (this->*handler->second)(node);
        rejectBareStars(*built);
        // A block takes in the blanked comments after it, and lacks the broken statements at its end.
        if (isCompound)
            built->span.end = std::max(m_end, node.span.begin);
        return built;
    }

    /// A starred expression is no value of its own. Operators are let off: the grammar binds `*a or b` wrongly.
    static void rejectBareStars(const Node& node) {
        using enum NodeKind;
        static constexpr std::array takers{Collection, Call,   ClassDef, FunctionDef, Constant,
                                           BinOp,      BoolOp, Compare,  IfExp};
        forEachChild(node, [&](const Node& child) {
            if (child.kind == Starred && std::ranges::count(takers, node.kind) == 0)
                reject(child.span);
            if (child.kind < ExprStmt)
                rejectBareStars(child);
        });
    }

    /// The statements of its blocks are judged on their own.
    static bool isTooDeepItself(const Concrete& node) {
        const bool holdsStatements = node.type == "block" && !node.children.empty() && node[0].type != "case_clause";
        return node.isTooDeep && !holdsStatements &&
               (node.children.empty() || std::ranges::any_of(node.children, isTooDeepItself));
    }

    template <typename T>
    Stmt* bare(const Concrete& node) {
        return make<T>(node.span);
    }

    Stmt* expressionStatement(const Concrete& node) {
        if (node[0].type == "assignment")
            return node[0][1].type == ":" ? annotatedAssignment(node[0]) : assignment(node[0]);
        if (node[0].type == "augmented_assignment") {
            auto* assignment = make<AugAssign>(node.span);
            const std::string_view op = node[0][1].type;
            assignment->target = target(node[0][0]);
            assignment->op = binaryOperator(op.substr(0, op.size() - 1));
            assignment->value = expression(node[0][2]);
            return assignment;
        }
        auto* statement = make<ExprStmt>(node.span);
        statement->value = sequence(node.children);
        return statement;
    }

    Stmt* assignment(const Concrete& node) {
        std::vector<const Expr*> targets;
        const Concrete* rest = &node;
        for (; rest->type == "assignment" && (*rest)[1].type == "="; rest = &(*rest)[2])
            targets.push_back(target((*rest)[0]));
        auto* assignment = make<Assign>(node.span);
        assignment->targets = store(targets);
        assignment->value = expression(*rest);
        return assignment;
    }

    Stmt* annotatedAssignment(const Concrete& node) {
        auto* assignment = make<AnnAssign>(node.span);
        assignment->target = target(node[0]);
        assignment->annotation = annotation(&node[2]);
        assignment->value = optional(node.after("="));
        return assignment;
    }

    List<TypeParameter> typeParameters(const Concrete& owner) {
        const Concrete* list = owner.find("type_parameter");
        if (list == nullptr)
            return {};
        std::vector<TypeParameter> parameters;
        for (const Concrete& type : list->parts()) {
            const Concrete& item = type[0];
            const bool isBound = item.type == "constrained_type";
            const Concrete& id = isBound ? item[0][0] : item.children.empty() ? item : item.children.back();
            if (id.type != "identifier")
                reject(item.span);
            parameters.push_back({name(id.span), isBound ? annotation(&item[2]) : nullptr});
        }
        return store(parameters);
    }

    Stmt* typeAlias(const Concrete& node) {
        const Concrete& left = node[1][0];
        if (left.type != "identifier" && left.type != "generic_type")
            reject(left.span);
        auto* alias = make<TypeAlias>(node.span);
        alias->name = name(left.children.empty() ? left.span : left[0].span);
        alias->typeParameters = typeParameters(left);
        alias->value = annotation(&node[3]);
        return alias;
    }

    std::string_view dottedText(const Concrete& dotted) {
        std::string text;
        for (const Concrete& part : dotted.children)
            text += textOf(part);
        return storeText(text);
    }

    Stmt* import(const Concrete& node) {
        auto* import = make<Import>(node.span);
        import->isFrom = node[0].type == "from";
        if (import->isFrom && node[1].type == "relative_import") {
            import->level = static_cast<int>(std::ranges::count(textOf(node[1][0]), '.'));
            import->module = node[1].children.size() > 1 ? dottedText(node[1][1]) : "";
        } else if (import->isFrom) {
            import->module = node[1].isNamed ? dottedText(node[1]) : "__future__";
        }
        std::vector<Alias> names;
        for (const Concrete& item : node.children.subspan(import->isFrom ? 3 : 1)) {
            if (item.type == "wildcard_import")
                names.push_back({"*", nullptr, false, item.span});
            else if (item.type == "aliased_import")
                names.push_back({dottedText(item[0]), name(item[2].span), true, item.span});
            else if (item.isNamed)
                names.push_back({dottedText(item), name(item[0].span), false, item.span});
        }
        import->names = store(names);
        return import;
    }

    Stmt* definition(const Concrete& whole) {
        const Concrete& node = whole.type == "decorated_definition" ? whole.children.back() : whole;
        std::vector<const Expr*> decorators;
        for (const Concrete& child : whole.children) {
            if (child.type == "decorator")
                decorators.push_back(expression(child[1]));
        }
        const auto start = [&]<typename T>(T* defined) {
            defined->decorators = store(decorators);
            defined->name = name(node.find("identifier")->span);
            defined->typeParameters = typeParameters(node);
            return defined;
        };
        if (node.type == "class_definition") {
            auto* defined = start(make<ClassDef>(whole.span));
            if (const Concrete* bases = node.find("argument_list"))
                arguments(*bases, defined->bases, defined->keywords);
            defined->body = blockOf(&node);
            return defined;
        }
        auto* function = start(make<FunctionDef>(whole.span));
        function->parameters = parameters(*node.find("parameters"));
        function->returns = annotation(node.after("->"));
        function->body = blockOf(&node);
        return function;
    }

    Stmt* ifStatement(const Concrete& node) {
        const QScopedValueRollback restore(m_depth);
        std::vector<If*> chain;
        const auto addBranch = [&](const Concrete& clause) {
            if (++m_depth > limits::syntaxDepth)
                rejectAsTooDeep(clause.span);
            auto* branch = make<If>(clause.span);
            branch->test = expression(clause[1]);
            branch->body = blockOf(&clause);
            if (!chain.empty())
                chain.back()->orElse = store(std::vector<const Stmt*>{branch});
            chain.push_back(branch);
        };
        addBranch(node);
        for (const Concrete& clause : node.children) {
            if (clause.type == "elif_clause")
                addBranch(clause);
        }
        chain.back()->orElse = blockOf(node.find("else_clause"));
        for (If* branch : chain)
            branch->span.end = std::max(m_end, branch->span.begin);
        return chain.front();
    }

    Stmt* forStatement(const Concrete& node) {
        auto* loop = make<For>(node.span);
        loop->target = target(*node.after("for"));
        loop->iterable = expression(*node.after("in"));
        loop->body = blockOf(&node);
        loop->orElse = blockOf(node.find("else_clause"));
        return loop;
    }

    Stmt* whileStatement(const Concrete& node) {
        auto* loop = make<While>(node.span);
        loop->test = expression(node[1]);
        loop->body = blockOf(&node);
        loop->orElse = blockOf(node.find("else_clause"));
        return loop;
    }

    Stmt* withStatement(const Concrete& node) {
        std::vector<WithItem> items;
        const Concrete& clause = *node.find("with_clause");
        for (const Concrete& item : clause.parts()) {
            if (clause.children.size() > 1 || item[0].type != "tuple") {
                items.push_back(aliased(item[0]));
                continue;
            }
            for (const Concrete& inner : item[0].parts())
                items.push_back(aliased(inner));
        }
        auto* with = make<With>(node.span);
        with->items = store(items);
        with->body = blockOf(&node);
        return with;
    }

    ExceptHandler handler(const Concrete& clause) {
        WithItem caught = clause[1].isNamed ? aliased(clause[1]) : WithItem();
        if (caught.context != nullptr && caught.context->is<Starred>())
            caught.context = caught.context->as<Starred>()->value; // `except *E`
        if (const Concrete* alias = clause.after("as"))
            caught.target = expression(*alias);
        if (clause.find(",") != nullptr || (caught.target != nullptr && !caught.target->is<Name>()))
            reject(clause[1].span);
        return {caught.context, caught.target != nullptr ? caught.target->as<Name>() : nullptr, blockOf(&clause)};
    }

    Stmt* tryStatement(const Concrete& node) {
        auto* attempt = make<Try>(node.span);
        attempt->body = blockOf(&node);
        std::vector<ExceptHandler> handlers;
        for (const Concrete& clause : node.children) {
            if (clause.type.starts_with("except"))
                handlers.push_back(handler(clause));
        }
        attempt->handlers = store(handlers);
        attempt->orElse = blockOf(node.find("else_clause"));
        attempt->finalBody = blockOf(node.find("finally_clause"));
        return attempt;
    }

    struct Pattern {
        std::vector<const Expr*> values;
        std::vector<const Name*> captures;
        bool comparesValues = true;
    };

    const Expr* dottedValue(const Concrete& dotted) {
        const Expr* value = name(dotted[0].span);
        if (dotted.children.size() > limits::syntaxDepth)
            rejectAsTooDeep(dotted.span);
        for (const Concrete& part : dotted.parts() | std::views::drop(1)) {
            auto* attribute = make<Attribute>({dotted.span.begin, part.span.end});
            attribute->value = value;
            attribute->name = textOf(part);
            value = attribute;
        }
        return value;
    }

    void readPattern(const Concrete& node, Pattern& pattern) {
        pattern.comparesValues =
            pattern.comparesValues && (node.type == "case_pattern" || node.type == "union_pattern");
        for (const Concrete& child : node.children) {
            const bool isFirst = &child == node.children.data();
            if (child.type.ends_with("_pattern")) {
                readPattern(child, pattern);
            } else if (child.type == "dotted_name" && (child.children.size() > 1 || node.type == "class_pattern")) {
                pattern.values.push_back(dottedValue(child));
            } else if (child.type == "dotted_name" || child.type == "identifier" || child.type == "_") {
                pattern.comparesValues = false;
                if (textOf(child) != "_" && !(isFirst && node.type == "keyword_pattern"))
                    pattern.captures.push_back(name(child.span));
            } else if (child.isNamed && !isFirst && (&child - 1)->type == "-") {
                auto* negative = make<UnaryOp>({(&child - 1)->span.begin, child.span.end});
                negative->op = UnaryOperator::Minus;
                negative->operand = expression(child);
                pattern.values.push_back(negative);
            } else if (child.isNamed) {
                pattern.values.push_back(expression(child));
            }
        }
    }

    MatchCase matchCase(const Concrete& clause) {
        Pattern pattern;
        for (const Concrete& child : clause.children) {
            if (child.type == "case_pattern")
                readPattern(child, pattern);
        }
        const bool isSingle = clause.find(",") == nullptr;
        const Concrete* guard = clause.find("if_clause");
        return {.values = store(pattern.values),
                .captures = store(pattern.captures),
                .comparesValues = isSingle && pattern.comparesValues,
                .matchesAll = isSingle && pattern.values.empty() && !clause[1][0].type.ends_with("_pattern"),
                .guard = guard != nullptr ? expression((*guard)[1]) : nullptr,
                .body = blockOf(&clause)};
    }

    Stmt* matchStatement(const Concrete& node) {
        auto* match = make<Match>(node.span);
        match->subject = sequence({&node[1], node.find(":")});
        std::vector<MatchCase> cases;
        for (const Concrete& clause : node.find("block")->parts())
            cases.push_back(matchCase(clause));
        match->cases = store(cases);
        return match;
    }

    Stmt* returnStatement(const Concrete& node) {
        auto* statement = make<Return>(node.span);
        statement->value = optional(node.after("return"));
        return statement;
    }

    Stmt* raiseStatement(const Concrete& node) {
        auto* statement = make<Raise>(node.span);
        statement->exception = optional(node.after("raise"));
        statement->cause = optional(node.after("from"));
        return statement;
    }

    Stmt* assertStatement(const Concrete& node) {
        if (node.children.size() > 4)
            reject(node.span);
        auto* statement = make<Assert>(node.span);
        statement->test = expression(node[1]);
        statement->message = optional(node.after(","));
        return statement;
    }

    Stmt* deleteStatement(const Concrete& node) {
        const Expr* targets = target(node[1]);
        auto* statement = make<Delete>(node.span);
        statement->targets =
            node[1].type == "expression_list" ? targets->as<Collection>()->items : store(std::vector{targets});
        return statement;
    }

    Stmt* declaration(const Concrete& node) {
        std::vector<const Name*> names;
        for (const Concrete& id : node.parts())
            names.push_back(name(id.span));
        auto* statement = make<ScopeDeclaration>(node.span);
        statement->isGlobal = node.type == "global_statement";
        statement->names = store(names);
        return statement;
    }

    Module& m_module;
    const Layout& m_layout;
    const std::string& m_path;
    std::multimap<std::size_t, const Layout::Statement*> m_broken; ///< By where their block's header starts.
    std::size_t m_end = 0;                                         ///< Of the latest block.
    int m_depth = 0;
};

} // namespace

void buildStatements(Module& module, const ConcreteNode& root, const Layout& layout, ConcreteParser& parser,
                     const std::string& path) {
    StatementBuilder(module, layout, parser, path).run(root);
}

} // namespace kshelf::python
