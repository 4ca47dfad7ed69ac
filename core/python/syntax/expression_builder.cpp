#include "core/python/syntax/expression_builder.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/python/syntax/literals.h"
#include "core/python/words.h"

#include <QScopedValueRollback>

#include <unordered_map>

namespace kshelf::python {
namespace {

template <typename Operator>
std::optional<Operator> operatorSpelled(std::string_view text, Operator last) {
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        if (spelling(static_cast<Operator>(value)) == text)
            return static_cast<Operator>(value);
    }
    return std::nullopt;
}

bool isAssignable(const Expr& target) {
    if (const auto* collection = target.as<Collection>())
        return collection->type != Collection::Type::Set &&
               std::ranges::all_of(collection->items, [](const Expr* item) { return isAssignable(*item); });
    if (const auto* starred = target.as<Starred>())
        return isAssignable(*starred->value);
    return target.is<Name>() || target.is<Attribute>() || target.is<Subscript>();
}

bool isAndOrXor(const ConcreteNode& node) {
    return node.type == "binary_operator" && (node[1].type == "&" || node[1].type == "^");
}

void flattenChain(const ConcreteNode& node, std::vector<const ConcreteNode*>& items) {
    if (!isAndOrXor(node))
        return items.push_back(&node);
    flattenChain(node[0], items);
    items.push_back(&node[1]);
    flattenChain(node[2], items);
}

} // namespace

const Expr* ExpressionBuilder::expression(const ConcreteNode& node) {
    using B = ExpressionBuilder;
    // clang-format off
    static const std::unordered_map<std::string_view, Handler> handlers{
        {"identifier", &B::identifier}, {"attribute", &B::attribute}, {"member_type", &B::attribute},
        {"call", &B::call}, {"subscript", &B::subscript}, {"generic_type", &B::subscript},
        {"slice", &B::slice}, {"constrained_type", &B::slice},
        {"integer", &B::constant}, {"float", &B::constant}, {"true", &B::constant}, {"false", &B::constant},
        {"none", &B::constant}, {"ellipsis", &B::constant},
        {"string", &B::string}, {"concatenated_string", &B::string},
        {"parenthesized_expression", &B::inner}, {"type", &B::inner},
        {"list_splat", &B::starred}, {"list_splat_pattern", &B::starred}, {"splat_type", &B::starred},
        {"unary_operator", &B::unary}, {"not_operator", &B::unary},
        {"binary_operator", &B::binary}, {"union_type", &B::binary}, {"boolean_operator", &B::boolean},
        {"comparison_operator", &B::comparison}, {"conditional_expression", &B::conditional},
        {"named_expression", &B::named}, {"lambda", &B::lambda}, {"await", &B::awaited}, {"yield", &B::yielded},
        {"tuple", &B::collection}, {"tuple_pattern", &B::collection}, {"expression_list", &B::collection},
        {"pattern_list", &B::collection}, {"list", &B::collection}, {"list_pattern", &B::collection},
        {"set", &B::collection}, {"dictionary", &B::dictionary},
        {"list_comprehension", &B::comprehension}, {"set_comprehension", &B::comprehension},
        {"dictionary_comprehension", &B::comprehension}, {"generator_expression", &B::comprehension},
        {"as_pattern", &B::asPattern}};
    // clang-format on
    const auto handler = handlers.find(node.type);
    if (handler == handlers.end())
        reject(node.span);
    return (this->*handler->second)(node);
}

void ExpressionBuilder::rejectAsTooDeep(Span span) {
    throw Fault{span, phrase("an expression is nested deeper than the limit of {}", limits::syntaxDepth)};
}

const Expr* ExpressionBuilder::sequence(std::span<const ConcreteNode> nodes) {
    if (nodes.size() == 1)
        return expression(nodes.front());
    std::vector<const Expr*> items;
    for (const ConcreteNode& item : nodes | std::views::filter(&ConcreteNode::isNamed))
        items.push_back(expression(item));
    auto* tuple = make<Collection>({nodes.front().span.begin, nodes.back().span.end});
    tuple->items = store(items);
    return tuple;
}

const Expr* ExpressionBuilder::target(const ConcreteNode& node) {
    const Expr* built = expression(node);
    if (!isAssignable(*built))
        reject(node.span);
    return built;
}

const Expr* ExpressionBuilder::annotation(const ConcreteNode* node) {
    const QScopedValueRollback inside(m_inAnnotation, true);
    return optional(node);
}

WithItem ExpressionBuilder::aliased(const ConcreteNode& node) {
    WithItem item;
    const QScopedValueRollback alias(m_alias, &item.target);
    item.context = expression(node);
    return item;
}

/// The grammar binds `as` tighter than `or` and `else`, so it can stand deep inside its item.
const Expr* ExpressionBuilder::asPattern(const ConcreteNode& node) {
    const Expr* value = expression(node[0]);
    if (m_alias == nullptr || *m_alias != nullptr)
        reject(node.span);
    *m_alias = node[2].children.empty() ? name(node[2].span) : target(node[2][0]);
    return value;
}

const Name* ExpressionBuilder::name(Span span) {
    auto* name = make<Name>(span);
    name->id = span.in(m_module.text);
    // Where a keyword cannot stand, the grammar reads it as a name.
    if (isKeyword(name->id))
        reject(span);
    name->index = m_module.nameCount++;
    return name;
}

std::string_view ExpressionBuilder::storeText(std::string_view text) {
    char* copy = allocator().allocate_object<char>(text.size() + 1);
    return {copy, text.copy(copy, text.size())};
}

const Expr* ExpressionBuilder::constant(const ConcreteNode& node) {
    auto* constant = make<Constant>(node.span);
    if (node.type == "true" || node.type == "false") {
        constant->type = Constant::Type::Bool;
        constant->integer = node.type == "true" ? 1 : 0;
    } else if (node.type == "ellipsis") {
        constant->type = Constant::Type::Ellipsis;
    } else if (node.type != "none" && !readNumber(textOf(node), *constant)) {
        reject(node.span);
    }
    return constant;
}

/// The grammar can bind a star tighter than what follows it, as in `(*f)(x)` for `*f(x)`.
const Expr* ExpressionBuilder::hoistStar(Expr* outer, const Expr*& first) {
    const auto* inner = first->as<Starred>();
    if (inner == nullptr)
        return outer;
    auto* starred = make<Starred>(outer->span);
    starred->value = outer;
    first = inner->value;
    outer->span.begin = first->span.begin;
    return starred;
}

const Expr* ExpressionBuilder::attribute(const ConcreteNode& node) {
    auto* attribute = make<Attribute>(node.span);
    attribute->value = expression(node[0]);
    attribute->name = textOf(node[2]);
    return hoistStar(attribute, attribute->value);
}

const Expr* ExpressionBuilder::subscript(const ConcreteNode& node) {
    auto* subscript = make<Subscript>(node.span);
    subscript->value = expression(node[0]);
    const auto brackets = node.type == "generic_type" ? node[1].children : node.children.subspan(1);
    const std::string_view family = textOf(node[0]);
    const QScopedValueRollback inside(m_inAnnotation,
                                      m_inAnnotation && !family.ends_with("Literal") && !family.ends_with("Annotated"));
    subscript->index = sequence(brackets.subspan(1, brackets.size() - 2));
    if (subscript->index->is<Starred>()) {
        auto* tuple = make<Collection>(subscript->index->span);
        tuple->items = store(std::vector{subscript->index});
        subscript->index = tuple;
    }
    return hoistStar(subscript, subscript->value);
}

const Expr* ExpressionBuilder::slice(const ConcreteNode& node) {
    auto* slice = make<Slice>(node.span);
    const Expr** part = &slice->lower;
    for (const ConcreteNode& child : node.children) {
        if (child.isNamed)
            *part = expression(child);
        else
            part = part == &slice->lower ? &slice->upper : &slice->step;
    }
    return slice;
}

const Expr* ExpressionBuilder::call(const ConcreteNode& node) {
    const QScopedValueRollback inside(m_inAnnotation, false);
    auto* call = make<Call>(node.span);
    call->function = expression(node[0]);
    if (node[1].type == "argument_list")
        arguments(node[1], call->arguments, call->keywords);
    else
        call->arguments = store(std::vector{expression(node[1])});
    return hoistStar(call, call->function);
}

void ExpressionBuilder::arguments(const ConcreteNode& list, Exprs& positional, List<Keyword>& keywords) {
    std::vector<const Expr*> values;
    std::vector<Keyword> named;
    for (const ConcreteNode& argument : list.parts()) {
        const bool isKeyword = argument.type == "keyword_argument";
        if (isKeyword || argument.type == "dictionary_splat") {
            named.push_back(
                {isKeyword ? textOf(argument[0]) : "", expression(argument.children.back()), argument.span});
            if (named.back().value->is<Starred>())
                reject(argument.span);
            continue;
        }
        values.push_back(expression(argument));
        if (!named.empty() && !values.back()->is<Starred>())
            reject(argument.span);
    }
    positional = store(values);
    keywords = store(named);
}

const Expr* ExpressionBuilder::starred(const ConcreteNode& node) {
    auto* starred = make<Starred>(node.span);
    starred->value = expression(node[1]);
    return starred;
}

const Expr* ExpressionBuilder::unary(const ConcreteNode& node) {
    auto* unary = make<UnaryOp>(node.span);
    unary->op = operatorSpelled(node[0].type, UnaryOperator::Not).value_or(UnaryOperator::Not);
    unary->operand = expression(node[1]);
    return unary;
}

BinaryOperator ExpressionBuilder::binaryOperator(std::string_view spelled) {
    return operatorSpelled(spelled, BinaryOperator::BitXor).value_or(BinaryOperator::Add);
}

const Expr* ExpressionBuilder::binary(const ConcreteNode& node) {
    if (isAndOrXor(node))
        return bitwiseChain(node);
    auto* binary = make<BinOp>(node.span);
    binary->left = expression(node[0]);
    binary->op = binaryOperator(node[1].type);
    binary->right = expression(node[2]);
    return hoistStar(binary, binary->left);
}

/// The grammar binds `^` tighter than `&`, and Python the other way round.
const Expr* ExpressionBuilder::bitwiseChain(const ConcreteNode& node) {
    std::vector<const ConcreteNode*> items;
    flattenChain(node, items);
    if (items.size() > limits::syntaxDepth)
        rejectAsTooDeep(node.span);
    const auto join = [&](const Expr* left, BinaryOperator op, const Expr* right, Span span) -> const Expr* {
        if (left == nullptr)
            return right;
        auto* binary = make<BinOp>(span);
        binary->left = left;
        binary->op = op;
        binary->right = right;
        return binary;
    };
    const Expr* whole = nullptr;
    for (std::size_t at = 0; at < items.size();) {
        const std::size_t begin = items[at]->span.begin;
        const Expr* term = nullptr;
        do {
            term = join(term, BinaryOperator::BitAnd, expression(*items[at]), {begin, items[at]->span.end});
            at += 2;
        } while (at < items.size() && items[at - 1]->type == "&");
        whole = join(whole, BinaryOperator::BitXor, term, {node.span.begin, items[at - 2]->span.end});
    }
    return whole;
}

const Expr* ExpressionBuilder::boolean(const ConcreteNode& node) {
    auto* boolean = make<BoolOp>(node.span);
    boolean->left = expression(node[0]);
    boolean->isAnd = node[1].type == "and";
    boolean->right = expression(node[2]);
    return boolean;
}

const Expr* ExpressionBuilder::comparison(const ConcreteNode& node) {
    std::vector<const Expr*> operands;
    std::vector<CompareOperator> operators;
    for (const ConcreteNode& child : node.children) {
        if (child.isNamed)
            operands.push_back(expression(child));
        else if (const auto op = operatorSpelled(child.type, CompareOperator::NotIn))
            operators.push_back(*op);
        else
            reject(child.span);
    }
    auto* compare = make<Compare>(node.span);
    compare->operands = store(operands);
    compare->operators = store(operators);
    return compare;
}

const Expr* ExpressionBuilder::conditional(const ConcreteNode& node) {
    auto* choice = make<IfExp>(node.span);
    choice->body = expression(node[0]);
    choice->test = expression(node[2]);
    choice->orElse = expression(node[4]);
    if (node[0].type != "named_expression")
        return choice;
    // The grammar reads `x := a if b else c` as `(x := a) if b else c`.
    auto* named = make<NamedExpr>(node.span);
    named->target = choice->body->as<NamedExpr>()->target;
    named->value = choice;
    choice->body = choice->body->as<NamedExpr>()->value;
    choice->span.begin = node[0][2].span.begin;
    return named;
}

const Expr* ExpressionBuilder::named(const ConcreteNode& node) {
    auto* named = make<NamedExpr>(node.span);
    named->target = name(node[0].span);
    named->value = expression(node[2]);
    return named;
}

const Expr* ExpressionBuilder::lambda(const ConcreteNode& node) {
    auto* lambda = make<Lambda>(node.span);
    if (const ConcreteNode* list = node.find("lambda_parameters"))
        lambda->parameters = parameters(*list);
    lambda->body = expression(node.children.back());
    return lambda;
}

List<Parameter> ExpressionBuilder::parameters(const ConcreteNode& list) {
    using Kind = Parameter::Kind;
    std::vector<Parameter> parameters;
    Kind plain = list.find("positional_separator") != nullptr ? Kind::PositionalOnly : Kind::Positional;
    for (const ConcreteNode& node : list.parts()) {
        if (node.type.ends_with("_separator")) {
            plain = node.type == "keyword_separator" ? Kind::KeywordOnly : Kind::Positional;
            continue;
        }
        const ConcreteNode& head = node.type.ends_with("_parameter") ? node[0] : node;
        const Kind kind = head.type == "list_splat_pattern"         ? Kind::VarPositional
                          : head.type == "dictionary_splat_pattern" ? Kind::VarKeyword
                                                                    : plain;
        const ConcreteNode& id = kind == plain ? head : head[1];
        if (id.type != "identifier")
            reject(node.span);
        parameters.push_back({kind, name(id.span), annotation(node.after(":")), optional(node.after("=")), node.span});
        if (kind == Kind::VarPositional)
            plain = Kind::KeywordOnly;
    }
    return store(parameters);
}

const Expr* ExpressionBuilder::collection(const ConcreteNode& node) {
    if (node.type.starts_with("tuple") && node.children.size() == 3)
        return inner(node);
    std::vector<const Expr*> items;
    for (const ConcreteNode& item : node.parts())
        items.push_back(expression(item));
    auto* collection = make<Collection>(node.span);
    collection->type = node.type == "set"              ? Collection::Type::Set
                       : node.type.starts_with("list") ? Collection::Type::List
                                                       : Collection::Type::Tuple;
    collection->items = store(items);
    return collection;
}

const Expr* ExpressionBuilder::dictionary(const ConcreteNode& node) {
    std::vector<DictItem> items;
    for (const ConcreteNode& item : node.parts())
        items.push_back({item.type == "pair" ? expression(item[0]) : nullptr, expression(item.children.back())});
    auto* dictionary = make<Dict>(node.span);
    dictionary->items = store(items);
    return dictionary;
}

const Expr* ExpressionBuilder::comprehension(const ConcreteNode& node) {
    using Type = Comprehension::Type;
    auto* comprehension = make<Comprehension>(node.span);
    const bool isDict = node[1].type == "pair";
    comprehension->type = isDict                ? Type::Dict
                          : node[0].type == "[" ? Type::List
                          : node[0].type == "{" ? Type::Set
                                                : Type::Generator;
    comprehension->key = isDict ? expression(node[1][0]) : nullptr;
    comprehension->element = expression(isDict ? node[1][2] : node[1]);
    std::vector<Generator> generators;
    for (std::size_t at = 2; node[at].isNamed;) {
        const ConcreteNode& clause = node[at];
        if (clause.find(",") != nullptr)
            reject(clause.span);
        generators.push_back({target(*clause.after("for")), expression(clause.children.back()), {}});
        std::vector<const Expr*> conditions;
        while (node[++at].type == "if_clause")
            conditions.push_back(expression(node[at][1]));
        generators.back().conditions = store(conditions);
    }
    comprehension->generators = store(generators);
    return comprehension;
}

const Expr* ExpressionBuilder::awaited(const ConcreteNode& node) {
    auto* awaited = make<Await>(node.span);
    awaited->value = expression(node[1]);
    return awaited;
}

const Expr* ExpressionBuilder::yielded(const ConcreteNode& node) {
    auto* yielded = make<Yield>(node.span);
    yielded->isFrom = node.find("from") != nullptr;
    yielded->value = node.children.size() > 1 ? expression(node.children.back()) : nullptr;
    return yielded;
}

} // namespace kshelf::python
