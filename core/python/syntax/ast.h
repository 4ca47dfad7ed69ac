// Python's syntax tree: a type for each kind of node, named as in CPython's `ast` module.
#pragma once

#include "core/base/lines.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace kshelf::python {

// clang-format off
enum class NodeKind : std::uint8_t {
    // Expressions
    Name, Constant, FormattedString, Attribute, Subscript, Slice, Call, Starred, UnaryOp, BinOp, BoolOp, Compare,
    IfExp, NamedExpr, Lambda, Collection, Dict, Comprehension, Await, Yield,
    // Statements
    ExprStmt, Assign, AnnAssign, AugAssign, TypeAlias, Import, FunctionDef, ClassDef, If, For, While, With, Try,
    Match, Return, Raise, Assert, Delete, ScopeDeclaration, Pass, Break, Continue, InvalidStmt,
};

enum class UnaryOperator : std::uint8_t { Plus, Minus, Invert, Not };
enum class BinaryOperator : std::uint8_t {
    Add, Subtract, Multiply, MatMul, Divide, FloorDivide, Modulo, Power, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
};
enum class CompareOperator : std::uint8_t {
    Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Is, IsNot, In, NotIn,
};
// clang-format on

/// As in source: "//", "not in".
const char* spelling(UnaryOperator op);
const char* spelling(BinaryOperator op);
const char* spelling(CompareOperator op);

/// Nodes, and the lists and texts that they view, belong to their `Module`. A pointer is null only where a
/// comment says so. Parentheses make no node.
struct Node {
    NodeKind kind = NodeKind::Pass;
    Span span;

    template <typename T>
    bool is() const {
        return kind == T::tag;
    }
    /// Null for a node of another kind.
    template <typename T>
    const T* as() const {
        return is<T>() ? static_cast<const T*>(this) : nullptr;
    }
};

struct Expr : Node {};
struct Stmt : Node {};

template <NodeKind Kind, typename Base>
struct NodeOf : Base {
    static constexpr NodeKind tag = Kind;
    NodeOf() { this->kind = Kind; }
};

template <typename T>
using List = std::span<const T>;
using Exprs = List<const Expr*>;
using Body = List<const Stmt*>;

/// Every identifier that reads or binds a variable, the names of functions, parameters and imports included.
struct Name : NodeOf<NodeKind::Name, Expr> {
    std::string_view id;
    std::uint32_t index = 0; ///< Counts the module's names from 0, for tables about them.
};

struct Constant : NodeOf<NodeKind::Constant, Expr> {
    enum class Type : std::uint8_t { None, Ellipsis, Bool, Integer, Float, Complex, String, Bytes };

    Type type = Type::None;
    std::optional<long long> integer; ///< Of a Bool, and of an Integer that fits.
    double real = 0;
    std::string_view string;      ///< Adjacent literals joined, and escapes decoded.
    const Expr* quoted = nullptr; ///< In an annotation, the expression that the string spells. Else null.
};

/// An f-string.
struct FormattedString : NodeOf<NodeKind::FormattedString, Expr> {
    Exprs parts;             ///< String constants for its text, and the expressions between them.
    bool hasFormats = false; ///< Some field has `!`, `:` or `=`, so the parts do not give its text.
};

struct Attribute : NodeOf<NodeKind::Attribute, Expr> {
    const Expr* value = nullptr;
    std::string_view name; ///< It ends the node's span.
};

struct Subscript : NodeOf<NodeKind::Subscript, Expr> {
    const Expr* value = nullptr;
    const Expr* index = nullptr; ///< A tuple for `x[a, b]` and `x[a,]`.
};

/// Any part may be null.
struct Slice : NodeOf<NodeKind::Slice, Expr> {
    const Expr* lower = nullptr;
    const Expr* upper = nullptr;
    const Expr* step = nullptr;
};

struct Keyword {
    std::string_view name; ///< Empty for `**value`.
    const Expr* value = nullptr;
    Span span;
};

struct Call : NodeOf<NodeKind::Call, Expr> {
    const Expr* function = nullptr;
    Exprs arguments;
    List<Keyword> keywords;
};

struct Starred : NodeOf<NodeKind::Starred, Expr> {
    const Expr* value = nullptr;
};

struct UnaryOp : NodeOf<NodeKind::UnaryOp, Expr> {
    UnaryOperator op = UnaryOperator::Plus;
    const Expr* operand = nullptr;
};

struct BinOp : NodeOf<NodeKind::BinOp, Expr> {
    BinaryOperator op = BinaryOperator::Add;
    const Expr* left = nullptr;
    const Expr* right = nullptr;
};

struct BoolOp : NodeOf<NodeKind::BoolOp, Expr> {
    bool isAnd = false;
    const Expr* left = nullptr;
    const Expr* right = nullptr;
};

struct Compare : NodeOf<NodeKind::Compare, Expr> {
    Exprs operands; ///< One more than there are operators.
    List<CompareOperator> operators;
};

struct IfExp : NodeOf<NodeKind::IfExp, Expr> {
    const Expr* test = nullptr;
    const Expr* body = nullptr;
    const Expr* orElse = nullptr;
};

struct NamedExpr : NodeOf<NodeKind::NamedExpr, Expr> {
    const Name* target = nullptr;
    const Expr* value = nullptr;
};

struct Parameter {
    enum class Kind : std::uint8_t { PositionalOnly, Positional, VarPositional, KeywordOnly, VarKeyword };

    Kind kind = Kind::Positional;
    const Name* name = nullptr;
    const Expr* annotation = nullptr;   ///< May be null.
    const Expr* defaultValue = nullptr; ///< May be null.
    Span span;
};

struct Lambda : NodeOf<NodeKind::Lambda, Expr> {
    List<Parameter> parameters;
    const Expr* body = nullptr;
};

/// A tuple, list or set, as a value or as a target.
struct Collection : NodeOf<NodeKind::Collection, Expr> {
    enum class Type : std::uint8_t { Tuple, List, Set };

    Type type = Type::Tuple;
    Exprs items;
};

struct DictItem {
    const Expr* key = nullptr; ///< Null for `**value`.
    const Expr* value = nullptr;
};

struct Dict : NodeOf<NodeKind::Dict, Expr> {
    List<DictItem> items;
};

/// One `for target in iterable if condition`.
struct Generator {
    const Expr* target = nullptr;
    const Expr* iterable = nullptr;
    Exprs conditions;
};

struct Comprehension : NodeOf<NodeKind::Comprehension, Expr> {
    enum class Type : std::uint8_t { Generator, List, Set, Dict };

    Type type = Type::List;
    const Expr* key = nullptr; ///< Null unless it makes a dict.
    const Expr* element = nullptr;
    List<Generator> generators;
};

struct Await : NodeOf<NodeKind::Await, Expr> {
    const Expr* value = nullptr;
};

struct Yield : NodeOf<NodeKind::Yield, Expr> {
    const Expr* value = nullptr; ///< May be null.
    bool isFrom = false;
};

struct ExprStmt : NodeOf<NodeKind::ExprStmt, Stmt> {
    const Expr* value = nullptr;
};

struct Assign : NodeOf<NodeKind::Assign, Stmt> {
    Exprs targets; ///< Several for `a = b = value`.
    const Expr* value = nullptr;
};

struct AnnAssign : NodeOf<NodeKind::AnnAssign, Stmt> {
    const Expr* target = nullptr;
    const Expr* annotation = nullptr;
    const Expr* value = nullptr; ///< May be null.
};

struct AugAssign : NodeOf<NodeKind::AugAssign, Stmt> {
    BinaryOperator op = BinaryOperator::Add;
    const Expr* target = nullptr;
    const Expr* value = nullptr;
};

/// The `T: Bound` of `def f[T: Bound]`.
struct TypeParameter {
    const Name* name = nullptr;
    const Expr* bound = nullptr; ///< May be null.
};

struct TypeAlias : NodeOf<NodeKind::TypeAlias, Stmt> {
    const Name* name = nullptr;
    List<TypeParameter> typeParameters;
    const Expr* value = nullptr;
};

/// One item of an import.
struct Alias {
    std::string_view path;       ///< "a.b" in `import a.b as c`; "x" in `from m import x`; "*".
    const Name* bound = nullptr; ///< `c`, or `a` without `as`. Null for `*`.
    bool isRenamed = false;
    Span span;
};

struct Import : NodeOf<NodeKind::Import, Stmt> {
    bool isFrom = false;
    int level = 0;           ///< The dots of a relative import.
    std::string_view module; ///< After `from` and the dots.
    List<Alias> names;
};

/// The span of a definition takes in its decorators.
struct FunctionDef : NodeOf<NodeKind::FunctionDef, Stmt> {
    Exprs decorators;
    const Name* name = nullptr;
    List<TypeParameter> typeParameters;
    List<Parameter> parameters;
    const Expr* returns = nullptr; ///< May be null.
    Body body;
};

struct ClassDef : NodeOf<NodeKind::ClassDef, Stmt> {
    Exprs decorators;
    const Name* name = nullptr;
    List<TypeParameter> typeParameters;
    Exprs bases;
    List<Keyword> keywords;
    Body body;
};

/// An `elif` is an `If` alone in `orElse`.
struct If : NodeOf<NodeKind::If, Stmt> {
    const Expr* test = nullptr;
    Body body;
    Body orElse;
};

struct For : NodeOf<NodeKind::For, Stmt> {
    const Expr* target = nullptr;
    const Expr* iterable = nullptr;
    Body body;
    Body orElse;
};

struct While : NodeOf<NodeKind::While, Stmt> {
    const Expr* test = nullptr;
    Body body;
    Body orElse;
};

struct WithItem {
    const Expr* context = nullptr;
    const Expr* target = nullptr; ///< May be null.
};

struct With : NodeOf<NodeKind::With, Stmt> {
    List<WithItem> items;
    Body body;
};

struct ExceptHandler {
    const Expr* type = nullptr; ///< May be null.
    const Name* name = nullptr; ///< May be null.
    Body body;
};

struct Try : NodeOf<NodeKind::Try, Stmt> {
    Body body;
    List<ExceptHandler> handlers;
    Body orElse;
    Body finalBody;
};

/// A pattern is kept as what it reads and binds.
struct MatchCase {
    Exprs values;                ///< The literals, dotted names and classes in the pattern.
    List<const Name*> captures;  ///< The names that it binds.
    bool comparesValues = false; ///< The pattern is only `values`, joined by `|`.
    bool matchesAll = false;     ///< The pattern is `_` or a bare name.
    const Expr* guard = nullptr; ///< May be null.
    Body body;
};

struct Match : NodeOf<NodeKind::Match, Stmt> {
    const Expr* subject = nullptr;
    List<MatchCase> cases;
};

struct Return : NodeOf<NodeKind::Return, Stmt> {
    const Expr* value = nullptr; ///< May be null.
};

struct Raise : NodeOf<NodeKind::Raise, Stmt> {
    const Expr* exception = nullptr; ///< May be null.
    const Expr* cause = nullptr;     ///< May be null.
};

struct Assert : NodeOf<NodeKind::Assert, Stmt> {
    const Expr* test = nullptr;
    const Expr* message = nullptr; ///< May be null.
};

struct Delete : NodeOf<NodeKind::Delete, Stmt> {
    Exprs targets;
};

/// `global` or `nonlocal`.
struct ScopeDeclaration : NodeOf<NodeKind::ScopeDeclaration, Stmt> {
    bool isGlobal = false;
    List<const Name*> names;
};

struct Pass : NodeOf<NodeKind::Pass, Stmt> {};
struct Break : NodeOf<NodeKind::Break, Stmt> {};
struct Continue : NodeOf<NodeKind::Continue, Stmt> {};

/// A statement with a syntax error. Those around it are read as usual.
struct InvalidStmt : NodeOf<NodeKind::InvalidStmt, Stmt> {
    List<const Name*> targets; ///< The names that it seems meant to bind.
    Span fault;                ///< Where the error is.
};

/// Calls `visit` on each expression and statement directly below the node, in source order.
void forEachChild(const Node& node, const std::function<void(const Node&)>& visit);

/// Calls `visit` on the node and on everything below it. A tree's depth is limited, so recursion is safe.
void walk(const Node& node, const std::function<void(const Node&)>& visit);

/// The blocks of a compound statement, in source order.
std::vector<Body> blocksOf(const Stmt& statement);

/// The value of `name=` in a call, or null.
const Expr* keywordArgument(const Call& call, std::string_view name);

/// The argument at that position, else the one with that keyword, else null.
const Expr* argumentOf(const Call& call, std::size_t position, std::string_view keyword);

/// The value of a string literal. Nothing for any other expression, or for null.
std::optional<std::string_view> stringOf(const Expr* expression);

/// Whether the statement is a string alone.
bool isDocstring(const Stmt& statement);

} // namespace kshelf::python
