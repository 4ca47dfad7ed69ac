#include "core/python/syntax/ast.h"

#include <algorithm>
#include <array>

namespace kshelf::python {
namespace {

/// Passes on the nodes of each part that it is given, and skips those that are null.
struct Children {
    const std::function<void(const Node&)>& visit;

    template <typename... Parts>
    void operator()(const Parts&... parts) const {
        (add(parts), ...);
    }

    void add(const Node* node) const {
        if (node != nullptr)
            visit(*node);
    }

    template <typename T>
    void add(List<T> items) const {
        for (const T& item : items)
            add(item);
    }

    void add(const Keyword& keyword) const { add(keyword.value); }
    void add(const Parameter& item) const { (*this)(item.name, item.annotation, item.defaultValue); }
    void add(const DictItem& item) const { (*this)(item.key, item.value); }
    void add(const Generator& item) const { (*this)(item.target, item.iterable, item.conditions); }
    void add(const TypeParameter& item) const { (*this)(item.name, item.bound); }
    void add(const Alias& item) const { add(item.bound); }
    void add(const WithItem& item) const { (*this)(item.context, item.target); }
    void add(const ExceptHandler& item) const { (*this)(item.type, item.name, item.body); }
    void add(const MatchCase& item) const { (*this)(item.values, item.captures, item.guard, item.body); }

    template <typename T, typename... Members>
    void of(const Node& node, Members T::*... members) const {
        (add(static_cast<const T&>(node).*members), ...);
    }
};

} // namespace

const char* spelling(UnaryOperator op) {
    static constexpr std::array spellings{"+", "-", "~", "not"};
    return spellings.at(static_cast<std::size_t>(op));
}

const char* spelling(BinaryOperator op) {
    static constexpr std::array spellings{"+", "-", "*", "@", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"};
    return spellings.at(static_cast<std::size_t>(op));
}

const char* spelling(CompareOperator op) {
    static constexpr std::array spellings{"==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"};
    return spellings.at(static_cast<std::size_t>(op));
}

void forEachChild(const Node& node, const std::function<void(const Node&)>& visit) {
    const Children children{visit};
    // clang-format off
    switch (node.kind) {
    case NodeKind::Constant: return children.of(node, &Constant::quoted);
    case NodeKind::FormattedString: return children.of(node, &FormattedString::parts);
    case NodeKind::Attribute: return children.of(node, &Attribute::value);
    case NodeKind::Subscript: return children.of(node, &Subscript::value, &Subscript::index);
    case NodeKind::Slice: return children.of(node, &Slice::lower, &Slice::upper, &Slice::step);
    case NodeKind::Call: return children.of(node, &Call::function, &Call::arguments, &Call::keywords);
    case NodeKind::Starred: return children.of(node, &Starred::value);
    case NodeKind::UnaryOp: return children.of(node, &UnaryOp::operand);
    case NodeKind::BinOp: return children.of(node, &BinOp::left, &BinOp::right);
    case NodeKind::BoolOp: return children.of(node, &BoolOp::left, &BoolOp::right);
    case NodeKind::Compare: return children.of(node, &Compare::operands);
    case NodeKind::IfExp: return children.of(node, &IfExp::body, &IfExp::test, &IfExp::orElse);
    case NodeKind::NamedExpr: return children.of(node, &NamedExpr::target, &NamedExpr::value);
    case NodeKind::Lambda: return children.of(node, &Lambda::parameters, &Lambda::body);
    case NodeKind::Collection: return children.of(node, &Collection::items);
    case NodeKind::Dict: return children.of(node, &Dict::items);
    case NodeKind::Comprehension:
        return children.of(node, &Comprehension::key, &Comprehension::element, &Comprehension::generators);
    case NodeKind::Await: return children.of(node, &Await::value);
    case NodeKind::Yield: return children.of(node, &Yield::value);
    case NodeKind::ExprStmt: return children.of(node, &ExprStmt::value);
    case NodeKind::Assign: return children.of(node, &Assign::targets, &Assign::value);
    case NodeKind::AnnAssign: return children.of(node, &AnnAssign::target, &AnnAssign::annotation, &AnnAssign::value);
    case NodeKind::AugAssign: return children.of(node, &AugAssign::target, &AugAssign::value);
    case NodeKind::TypeAlias: return children.of(node, &TypeAlias::name, &TypeAlias::typeParameters, &TypeAlias::value);
    case NodeKind::Import: return children.of(node, &Import::names);
    case NodeKind::FunctionDef:
        return children.of(node, &FunctionDef::decorators, &FunctionDef::name, &FunctionDef::typeParameters,
                           &FunctionDef::parameters, &FunctionDef::returns, &FunctionDef::body);
    case NodeKind::ClassDef:
        return children.of(node, &ClassDef::decorators, &ClassDef::name, &ClassDef::typeParameters, &ClassDef::bases,
                           &ClassDef::keywords, &ClassDef::body);
    case NodeKind::If: return children.of(node, &If::test, &If::body, &If::orElse);
    case NodeKind::For: return children.of(node, &For::target, &For::iterable, &For::body, &For::orElse);
    case NodeKind::While: return children.of(node, &While::test, &While::body, &While::orElse);
    case NodeKind::With: return children.of(node, &With::items, &With::body);
    case NodeKind::Try: return children.of(node, &Try::body, &Try::handlers, &Try::orElse, &Try::finalBody);
    case NodeKind::Match: return children.of(node, &Match::subject, &Match::cases);
    case NodeKind::Return: return children.of(node, &Return::value);
    case NodeKind::Raise: return children.of(node, &Raise::exception, &Raise::cause);
    case NodeKind::Assert: return children.of(node, &Assert::test, &Assert::message);
    case NodeKind::Delete: return children.of(node, &Delete::targets);
    case NodeKind::ScopeDeclaration: return children.of(node, &ScopeDeclaration::names);
    case NodeKind::InvalidStmt: return children.of(node, &InvalidStmt::targets);
    case NodeKind::Name: case NodeKind::Pass: case NodeKind::Break: case NodeKind::Continue: return;
    }
    // clang-format on
}

void walk(const Node& node, const std::function<void(const Node&)>& visit) {
    visit(node);
    if (!node.is<Name>())
        forEachChild(node, [&visit](const Node& child) { walk(child, visit); });
}

std::vector<Body> blocksOf(const Stmt& statement) {
    if (const auto* function = statement.as<FunctionDef>())
        return {function->body};
    if (const auto* defined = statement.as<ClassDef>())
        return {defined->body};
    if (const auto* branch = statement.as<If>())
        return {branch->body, branch->orElse};
    if (const auto* loop = statement.as<For>())
        return {loop->body, loop->orElse};
    if (const auto* loop = statement.as<While>())
        return {loop->body, loop->orElse};
    if (const auto* with = statement.as<With>())
        return {with->body};
    std::vector<Body> blocks;
    if (const auto* attempt = statement.as<Try>()) {
        blocks.push_back(attempt->body);
        for (const ExceptHandler& handler : attempt->handlers)
            blocks.push_back(handler.body);
        blocks.push_back(attempt->orElse);
        blocks.push_back(attempt->finalBody);
    } else if (const auto* match = statement.as<Match>()) {
        for (const MatchCase& option : match->cases)
            blocks.push_back(option.body);
    }
    return blocks;
}

const Expr* keywordArgument(const Call& call, std::string_view name) {
    const auto found = std::ranges::find(call.keywords, name, &Keyword::name);
    return found != call.keywords.end() ? found->value : nullptr;
}

const Expr* argumentOf(const Call& call, std::size_t position, std::string_view keyword) {
    return position < call.arguments.size() ? call.arguments[position] : keywordArgument(call, keyword);
}

std::optional<std::string_view> stringOf(const Expr* expression) {
    const Constant* constant = expression != nullptr ? expression->as<Constant>() : nullptr;
    if (constant == nullptr || constant->type != Constant::Type::String)
        return std::nullopt;
    return constant->string;
}

bool isDocstring(const Stmt& statement) {
    return statement.is<ExprStmt>() && stringOf(statement.as<ExprStmt>()->value);
}

} // namespace kshelf::python
