#include "core/kernel/triton/grid.h"

#include "core/kernel/dialect.h"
#include "core/kernel/triton/value.h"

#include <algorithm>
#include <set>

namespace kshelf::triton {
namespace {

using namespace python;

constexpr int deepestCall = 8;
constexpr int mostStatements = 20'000;

/// The values of a call's arguments, each evaluated once.
struct Arguments {
    const Call& call;
    std::map<const Expr*, Value> values;

    Value at(std::size_t position, std::string_view keyword) const {
        const Expr* given = argumentOf(call, position, keyword);
        return given != nullptr ? values.at(given) : Value();
    }
};

/// What holds at one place in the kernel.
struct State {
    std::map<const Symbol*, Value> variables;
    Bounds guards;
    bool hasReturned = false;
};

/// Runs through the kernel and the functions that it calls, and keeps the bounds that guard every store.
class GridReader final {
public:
    explicit GridReader(const SemanticModel& model) : m_model(model) {}

    Grid read(const FunctionDef& kernel, const Strings& hostValues) {
        for (std::size_t index = 0; index < std::min(kernel.parameters.size(), hostValues.size()); ++index)
            variable(*kernel.parameters[index].name) = numberOf(Polynomial(hostValues[index]));
        run(kernel.body);
        Grid grid{.unfollowedCall = m_unfollowedCall};
        // Along an axis that nothing reads, further programs would only repeat the first.
        for (const std::size_t axis : m_axesRead) {
            grid.counts.resize(axis, "1");
            const Bounds& bounds = m_storeGuards.value_or(Bounds());
            const auto bound = std::ranges::find(bounds, axis, &Bound::axis);
            grid.counts.push_back(bound == bounds.end() || m_axesStrided.contains(axis) ? "" : bound->count);
        }
        return grid;
    }

private:
    Value& variable(const Name& name) { return m_state.variables[&m_model.symbolOf(name)]; }

    void giveUpAt(const Node& node) {
        if (m_unfollowedCall.empty())
            m_unfollowedCall = shorten(squeeze(m_model.module().textOf(node)), 60);
    }

    void noteStore(const Bounds& mask) {
        const Bounds guards = both(m_state.guards, mask);
        m_storeGuards = m_storeGuards ? common(*m_storeGuards, guards) : guards;
    }

    void run(Body body) {
        for (const Stmt* statement : body) {
            if (m_state.hasReturned)
                return;
            ++m_statements;
            run(*statement);
        }
    }

    void run(const Stmt& statement) {
        if (const auto* assignment = statement.as<Assign>()) {
            const Value value = evaluate(*assignment->value);
            for (const Expr* target : assignment->targets)
                assign(*target, value);
        } else if (const auto* annotated = statement.as<AnnAssign>()) {
            assign(*annotated->target, annotated->value != nullptr ? evaluate(*annotated->value) : Value());
        } else if (const auto* update = statement.as<AugAssign>()) {
            assign(*update->target, apply(m_indices, update->op, evaluate(*update->target), evaluate(*update->value)));
        } else if (const auto* branch = statement.as<If>()) {
            runBranches(*branch);
        } else if (const auto* exit = statement.as<Return>()) {
            const Value value = exit->value != nullptr ? evaluate(*exit->value) : Value();
            m_result = !m_result || *m_result == value ? value : Value();
            m_state.hasReturned = true;
        } else if (const auto* alone = statement.as<ExprStmt>()) {
            if (const auto* call = alone->value->as<Call>())
                evaluateCall(*call, true);
            else
                evaluate(*alone->value);
        } else {
            runRepeated(statement);
        }
    }

    void assign(const Expr& target, const Value& value) {
        if (const auto* name = target.as<Name>()) {
            variable(*name) = value;
        } else if (const auto* tuple = target.as<Collection>()) {
            for (std::size_t index = 0; index < tuple->items.size(); ++index)
                assign(*tuple->items[index], tuple->items.size() == value.items.size() ? value.items[index] : Value());
        } else {
            evaluate(target);
        }
    }

    void runBranches(const If& branch) {
        const Value test = evaluate(*branch.test);
        State other = m_state;
        m_state.guards = both(m_state.guards, test.ifTrue);
        run(branch.body);
        std::swap(other, m_state);
        m_state.guards = both(m_state.guards, test.ifFalse);
        run(branch.orElse);
        if (m_state.hasReturned) {
            m_state = std::move(other);
        } else if (!other.hasReturned) {
            m_state.guards = common(m_state.guards, other.guards);
            for (const auto& [symbol, value] : other.variables)
                m_state.variables.try_emplace(symbol);
            for (auto& [symbol, value] : m_state.variables) {
                if (other.variables[symbol] != value)
                    value = {};
            }
        }
    }

    void forgetBoundIn(const Stmt& statement) {
        for (auto& [symbol, value] : m_state.variables) {
            if (std::ranges::any_of(symbol->bindings, [&](const Binding& binding) {
                    return binding.name->span.begin >= statement.span.begin &&
                           binding.name->span.end <= statement.span.end;
                }))
                value = {};
        }
    }

    /// A loop, or any other statement whose blocks may run any number of times.
    void runRepeated(const Stmt& statement) {
        const auto* loop = statement.as<For>();
        const Value counter = loop != nullptr ? evaluate(*loop->iterable) : Value();
        forgetBoundIn(statement);
        if (loop != nullptr)
            assign(*loop->target, counter.items.empty() ? counter : Value());
        else
            evaluateChildren(statement);
        const Bounds guards = m_state.guards;
        for (const Body block : blocksOf(statement)) {
            run(block);
            m_state.guards = guards;
            m_state.hasReturned = false;
            forgetBoundIn(statement);
        }
    }

    void evaluateChildren(const Node& node) {
        forEachChild(node, [&](const Node& child) {
            if (child.kind < NodeKind::ExprStmt)
                evaluate(static_cast<const Expr&>(child));
        });
    }

    Value evaluate(const Expr& expression) {
        if (const auto* name = expression.as<Name>())
            return evaluateName(*name);
        if (const auto* constant = expression.as<Constant>())
            return constant->integer ? numberOf(*constant->integer) : Value();
        if (const auto* call = expression.as<Call>())
            return evaluateCall(*call, false);
        if (const auto* binary = expression.as<BinOp>())
            return apply(m_indices, binary->op, evaluate(*binary->left), evaluate(*binary->right));
        if (const auto* logical = expression.as<BoolOp>())
            return combined(logical->isAnd, evaluate(*logical->left), evaluate(*logical->right));
        if (const auto* test = expression.as<Compare>(); test != nullptr && test->operators.size() == 1)
            return compare(m_indices, test->operators[0], evaluate(*test->operands[0]), evaluate(*test->operands[1]));
        if (const auto* negation = expression.as<UnaryOp>();
            negation != nullptr && (negation->op == UnaryOperator::Not || negation->op == UnaryOperator::Invert)) {
            const Value operand = evaluate(*negation->operand);
            return {.ifTrue = operand.ifFalse, .ifFalse = operand.ifTrue};
        }
        if (const auto* subscript = expression.as<Subscript>())
            return evaluateSubscript(*subscript);
        if (const auto* tuple = expression.as<Collection>())
            return evaluateTuple(*tuple);
        evaluateChildren(expression);
        if (const auto* named = expression.as<NamedExpr>())
            variable(*named->target) = {};
        return {};
    }

    Value evaluateTuple(const Collection& tuple) {
        Value value;
        for (const Expr* item : tuple.items) {
            value.items.push_back(evaluate(*item));
            value.items.back().items.clear(); // nested tuples could double in size with each statement
        }
        return std::ranges::any_of(tuple.items, &Node::is<Starred>) ? Value() : value;
    }

    Value evaluateSubscript(const Subscript& subscript) {
        Value whole = evaluate(*subscript.value);
        const Value index = evaluate(*subscript.index);
        if (!whole.items.empty())
            return whole.item(index.constant());
        // `[:, None]` keeps every element.
        return index.number ? Value() : whole;
    }

    Value evaluateName(const Name& name) {
        if (const auto found = m_state.variables.find(&m_model.symbolOf(name)); found != m_state.variables.end())
            return found->second;
        // A function that is handed on, as to `tl.reduce`, runs too.
        if (const FunctionDef* function = functionNamed(name))
            runFunction(*function, nullptr);
        const Expr* value = &m_model.valueOf(name);
        if (const auto* call = value->as<Call>();
            call != nullptr && builtInName(*call->function) == "constexpr" && call->arguments.size() == 1)
            value = &m_model.valueOf(*call->arguments[0]);
        return value->is<Constant>() ? evaluate(*value) : Value();
    }

    const FunctionDef* functionNamed(const Expr& expression) const {
        const Stmt* definition = m_model.definitionOf(expression);
        return definition != nullptr ? definition->as<FunctionDef>() : nullptr;
    }

    /// The last word of a name of Triton's or of Python's own. Empty for any other.
    std::string builtInName(const Expr& expression) const {
        const std::string name = sdkName(m_model, expression);
        const bool isBuiltIn = isOneOf(packageOf(name), {"triton", "builtins", "math"});
        return isBuiltIn ? name.substr(name.rfind('.') + 1) : std::string();
    }

    /// Whether it is computed by the kernel or given to it, so that its methods are a tensor's.
    bool isLocal(const Expr& expression) const {
        if (const auto* attribute = expression.as<Attribute>())
            return isLocal(*attribute->value);
        const auto* name = expression.as<Name>();
        return name == nullptr ||
               (m_state.variables.contains(&m_model.symbolOf(*name)) && m_model.possibleNames(*name).empty());
    }

    Value evaluateCall(const Call& call, bool isResultUnused) {
        Arguments arguments{call};
        for (const Expr* argument : call.arguments)
            arguments.values[argument] = evaluate(*argument);
        for (const Keyword& keyword : call.keywords)
            arguments.values[keyword.value] = evaluate(*keyword.value);
        if (const FunctionDef* function = functionNamed(*call.function))
            return runFunction(*function,
                               std::ranges::any_of(call.arguments, &Node::is<Starred>) ? nullptr : &arguments);
        const std::string name = builtInName(*call.function);
        const auto* method = call.function->as<Attribute>();
        if (!name.empty())
            return callBuiltIn(name, arguments, isResultUnused);
        if (method == nullptr || !isLocal(*method->value)) {
            giveUpAt(*call.function);
            return {};
        }
        Value object = evaluate(*method->value);
        if (isResultUnused || method->name.starts_with("atomic_"))
            noteStore({});
        if (isOneOf(method->name, {"to", "cast"}))
            return converted(object, argumentOf(call, 0, "dtype"));
        return isOneOf(method->name, {"broadcast_to", "expand_dims", "reshape"}) ? object : Value();
    }

    Value converted(const Value& value, const Expr* dtype) const {
        const bool keepsIndex =
            dtype != nullptr && isOneOf(builtInName(*dtype), {"int32", "int64", "uint32", "uint64"});
        return keepsIndex ? Value{value.number} : Value();
    }

    /// Without `arguments`, nothing is known of the parameters.
    Value runFunction(const FunctionDef& function, const Arguments* arguments) {
        if (m_depth == deepestCall || m_statements > mostStatements) {
            giveUpAt(*function.name);
            return {};
        }
        State caller = std::exchange(m_state, {.guards = m_state.guards});
        const auto outerResult = std::exchange(m_result, std::nullopt);
        for (std::size_t index = 0; index < function.parameters.size(); ++index) {
            const Name& name = *function.parameters[index].name;
            variable(name) = arguments != nullptr ? arguments->at(index, name.id) : Value();
        }
        ++m_depth;
        run(function.body);
        --m_depth;
        m_state = std::move(caller);
        return std::exchange(m_result, outerResult).value_or(Value());
    }

    Value callBuiltIn(const std::string& name, const Arguments& arguments, bool isResultUnused) {
        if (isOneOf(name, {"program_id", "num_programs"}))
            return readAxis(arguments, name == "num_programs");
        if (isOneOf(name, {"arange", "range", "static_range", "parallel"}))
            return counter(arguments);
        if (isOneOf(name, {"constexpr", "multiple_of", "max_contiguous", "broadcast_to", "expand_dims", "reshape"}))
            return arguments.at(0, "input");
        if (name == "cast")
            return converted(arguments.at(0, "input"), argumentOf(arguments.call, 1, "dtype"));
        if (name == "cdiv")
            return divideUp(arguments.at(0, "x").number, arguments.at(1, "div").number);
        if (name == "make_block_ptr")
            return blockPointer(arguments);
        if (name == "store" || (name.starts_with("atomic_") && name != "atomic_cas"))
            noteStore(maskOf(arguments));
        // Any other call that is made for its effect is taken to write.
        else if (name == "atomic_cas" ||
                 (isResultUnused &&
                  !isOneOf(name, {"static_assert", "static_print", "device_assert", "device_print", "print", "assume",
                                  "debug_barrier", "compile_hint", "multibuffer"})))
            noteStore({});
        return {};
    }

    Value divideUp(const std::optional<Polynomial>& dividend, const std::optional<Polynomial>& divisor) const {
        return dividend && divisor && m_indices.isKnownToHost(*dividend) && m_indices.isKnownToHost(*divisor)
                   ? numberOf(ceilingQuotient(*dividend, *divisor))
                   : Value();
    }

    Value readAxis(const Arguments& arguments, bool isCount) {
        const long long given = arguments.at(0, "axis").constant().value_or(-1);
        if (given < 0 || given > 2) {
            giveUpAt(arguments.call);
            return {};
        }
        const auto axis = static_cast<std::size_t>(given);
        m_axesRead.insert(axis);
        if (isCount)
            m_axesStrided.insert(axis);
        return isCount ? Value() : numberOf(m_indices.programId(axis));
    }

    /// Each value of a `tl.arange` or a `range`.
    Value counter(const Arguments& arguments) {
        const bool hasStart = argumentOf(arguments.call, 1, "end") != nullptr;
        const auto start = hasStart ? arguments.at(0, "start").number : Polynomial(0);
        const auto stop = arguments.at(hasStart ? 1 : 0, "end").number;
        const auto step = argumentOf(arguments.call, 2, "step") ? arguments.at(2, "step").number : Polynomial(1);
        if (!start || !stop)
            return {};
        // From its own id to an end that all share, a program takes every so many items, whatever their number.
        if (m_indices.isKnownToHost(*stop))
            std::ranges::copy(m_indices.axesOf(*start), std::inserter(m_axesStrided, m_axesStrided.end()));
        const auto last = numberOf(step ? std::optional(*stop - *start - *step) : std::nullopt).number;
        return last && m_indices.isKnownToHost(*last) ? numberOf(*start + m_indices.lane(*last)) : Value();
    }

    Value blockPointer(const Arguments& arguments) {
        const Value shape = arguments.at(1, "shape");
        const Value offsets = arguments.at(3, "offsets");
        const Value block = arguments.at(4, "block_shape");
        Value pointer;
        for (long long dimension = 0; dimension < std::ssize(shape.items); ++dimension) {
            const auto size = block.item(dimension).number;
            const Value lanes = size && m_indices.isKnownToHost(*size) ? numberOf(m_indices.lane(*size - 1)) : Value();
            pointer.items.push_back(compare(m_indices, CompareOperator::Less,
                                            apply(m_indices, BinaryOperator::Add, offsets.item(dimension), lanes),
                                            shape.item(dimension)));
        }
        return pointer;
    }

    static Bounds maskOf(const Arguments& store) {
        Bounds bounds = store.at(2, "mask").ifTrue;
        const Value checked = store.at(3, "boundary_check");
        for (const Value& dimension : checked.items)
            bounds = both(bounds, store.at(0, "pointer").item(dimension.constant()).ifTrue);
        return bounds;
    }

    const SemanticModel& m_model;
    Indices m_indices;
    State m_state;
    std::optional<Value> m_result; ///< Of the function being run, once it has a `return`.
    std::optional<Bounds> m_storeGuards;
    std::set<std::size_t> m_axesRead;
    std::set<std::size_t> m_axesStrided; ///< The work is shared among however many programs there are.
    std::string m_unfollowedCall;
    int m_depth = 0;
    int m_statements = 0;
};

} // namespace

Grid gridOf(const SemanticModel& model, const FunctionDef& kernel, const Strings& hostValues) {
    return GridReader(model).read(kernel, hostValues);
}

} // namespace kshelf::triton
