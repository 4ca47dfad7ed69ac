#include "core/checks/wrapper/passed_tensors.h"

#include "core/checks/wrapper/agreement.h"
#include "core/ir/names.h"

#include <algorithm>
#include <set>
#include <utility>

namespace kshelf::audit {
namespace {

/// A comparison that held on the way here: `subject` is one of `values`.
struct Equality {
    ir::Value subject = nullptr;
    ir::Values values;
    Span span;
    std::optional<std::size_t> call;

    bool operator==(const Equality&) const = default;
};

using Equalities = std::vector<Equality>;
/// Nothing where no path arrives.
using Arrival = std::optional<Equalities>;

void joinArrival(Arrival& into, const Arrival& other) {
    if (into && other)
        std::erase_if(*into, [&](const Equality& each) { return std::ranges::find(*other, each) == other->end(); });
    else if (other)
        into = other;
}

bool isConstantOperand(ir::Value value) {
    return value->is(ir::Kind::Integer) || value->is(ir::Kind::List) || !ir::dtypeOf(value).empty();
}

class ClaimFinder final {
public:
    ClaimFinder(const ir::Evaluator& evaluator, const ir::HostDomain& host, const SiteMaker& siteOf)
        : m_code(evaluator.output()), m_host(host), m_siteOf(siteOf) {
        for (const python::Stmt* statement : evaluator.model().module().body) {
            python::walk(*statement, [&](const python::Node& node) {
                // A `not` uses the truth of its operand under the same span.
                if (const auto* assertion = node.as<python::Assert>();
                    assertion != nullptr && !assertion->test->is<python::UnaryOp>())
                    m_asserted.emplace(assertion->test->span.begin, assertion->test->span.end);
            });
        }
    }

    PassedTensors run(const ir::Block& body) {
        walk(body, {});
        return std::move(m_found);
    }

private:
    using Kind = ir::Kind;
    using Operator = ir::Operator;
    using Statement = ir::Statement;
    using Value = ir::Value;

    static bool isDead(const Statement& statement) {
        return statement.kind == Statement::Kind::If && statement.condition->is(Kind::Boolean);
    }

    Arrival walk(const ir::Block& block, Equalities known) {
        for (auto next = block.begin(); next != block.end(); ++next) {
            if (Arrival after = step(*next, known)) {
                known = std::move(*after);
                continue;
            }
            // An open TODO raises, and the launch after it is dead only until it is filled in.
            if (next->kind != Statement::Kind::Return && next + 1 != block.end() && isDead(next[1])) {
                const Arrival returned = m_returned;
                walk(next[1].body, known);
                m_returned = returned;
            }
            return std::nullopt;
        }
        return known;
    }

    Arrival step(const Statement& statement, const Equalities& known) {
        switch (statement.kind) {
        case Statement::Kind::Operation:
            return afterOperation(statement.index, known);
        case Statement::Kind::If:
            return isDead(statement) ? known : walkIf(statement, known);
        case Statement::Kind::Call:
            return walkCall(statement, known);
        case Statement::Kind::Return:
            joinArrival(m_returned, known);
            return std::nullopt;
        case Statement::Kind::Raise:
        case Statement::Kind::Break:
        case Statement::Kind::Continue:
            return std::nullopt;
        default:
            // A loop may not run at all, so what is learnt in it stays in it.
            walk(statement.body, known);
            return known;
        }
    }

    Equalities afterOperation(std::size_t index, Equalities known) {
        const ir::HostStep& step = m_host.stepOf(index);
        const ir::Operation& operation = m_code.operations[index];
        if (step.kind == ir::HostStep::Kind::Launch)
            readLaunch(index, known);
        // An `assert` is no branch in the IR: it shows only as a use of its test's truth.
        if (step.kind == ir::HostStep::Kind::Use && step.use == ir::Use::Truth &&
            m_asserted.contains({operation.span.begin, operation.span.end}))
            assume(operation.arguments[0].value, true, known);
        return known;
    }

    Arrival walkIf(const Statement& statement, const Equalities& known) {
        Arrival after;
        for (const bool holds : {true, false}) {
            Equalities inside = known;
            assume(statement.condition, holds, inside);
            joinArrival(after, walk(holds ? statement.body : statement.orElse, std::move(inside)));
        }
        return after;
    }

    Arrival walkCall(const Statement& call, const Equalities& known) {
        Arrival outer = std::exchange(m_returned, std::nullopt);
        const auto caller = std::exchange(m_call, call.index);
        Arrival after = walk(call.body, known);
        joinArrival(after, std::exchange(m_returned, std::move(outer)));
        m_call = caller;
        return after;
    }

    void assume(Value condition, bool holds, Equalities& known) const {
        if (condition->is(Kind::Choice) && condition->alternatives().size() == 2)
            return assumeOfChoice(condition, holds, known);
        if (!condition->is(Kind::Operator))
            return;
        const Operator op = condition->op;
        if (op == Operator::Not || op == Operator::Truth)
            return assume(condition->items[0], holds == (op == Operator::Truth), known);
        const Value left = condition->items.front();
        const Value right = condition->items.back();
        if (op == (holds ? Operator::Equal : Operator::NotEqual) || op == (holds ? Operator::Is : Operator::IsNot)) {
            const bool isMirrored = isConstantOperand(left);
            known.push_back({isMirrored ? right : left, {isMirrored ? left : right}, condition->span, m_call});
        } else if (op == (holds ? Operator::In : Operator::NotIn) && right->is(Kind::List)) {
            known.push_back({left, {right->items.begin(), right->items.end()}, condition->span, m_call});
        }
    }

    /// `a or b` and `a and b` choose by `a`. Where only one arm can give the outcome, both operands are settled.
    void assumeOfChoice(Value choice, bool holds, Equalities& known) const {
        const Value selector = choice->items[0];
        const auto canGive = [&](bool arm) {
            const Value given = choice->alternatives()[arm ? 1 : 0];
            return given->is(Kind::Boolean) ? (given->integer != 0) == holds
                                            : !ir::same(given, selector) || arm == holds;
        };
        const bool arm = canGive(true);
        if (arm == canGive(false))
            return;
        assume(selector, arm, known);
        assume(choice->alternatives()[arm ? 1 : 0], holds, known);
    }

    /// The tensor of `tensor.name`, or null.
    static Value ownerOfAttribute(Value value, std::string_view name) {
        return value->is(Kind::Attribute) && value->text == name ? value->items[0] : nullptr;
    }

    /// The operation that gave the value, if it has that name and that many arguments. Else null.
    const ir::Operation* callOf(Value value, std::string_view name, std::size_t arguments) const {
        const ir::Operation* call = value->is(Kind::Result) ? &m_code.operations[value->integer] : nullptr;
        return call != nullptr && call->name == name && call->arguments.size() == arguments ? call : nullptr;
    }

    bool isMethodOn(Value value, Value tensor, std::string_view name, std::size_t arguments) const {
        const Value owner = callOf(value, name, arguments) != nullptr ? m_host.stepOf(value->integer).subject : nullptr;
        return owner != nullptr && ir::same(owner, tensor);
    }

    static bool isAttributeOn(Value value, Value tensor, std::string_view name) {
        const Value owner = ownerOfAttribute(value, name);
        return owner != nullptr && ir::same(owner, tensor);
    }

    bool isShapeOf(Value value, Value tensor) const {
        const ir::Operation* copy = callOf(value, "builtins.tuple", 1);
        return copy != nullptr ? isShapeOf(copy->arguments[0].value, tensor)
                               : isAttributeOn(value, tensor, "shape") || isMethodOn(value, tensor, "size", 0);
    }

    bool isRankOf(Value value, Value tensor) const {
        const ir::Operation* length = callOf(value, "builtins.len", 1);
        return length != nullptr ? isShapeOf(length->arguments[0].value, tensor)
                                 : isAttributeOn(value, tensor, "ndim") || isMethodOn(value, tensor, "dim", 0);
    }

    /// The axis, if the value is one of the tensor's sizes.
    std::optional<long long> axisOf(Value value, Value tensor) const {
        if (value->is(Kind::Item) && isShapeOf(value->items[0], tensor))
            return value->items[1]->asInteger();
        return isMethodOn(value, tensor, "size", 1) ? m_code.operations[value->integer].arguments[0].value->asInteger()
                                                    : std::nullopt;
    }

    static void claimShape(Value shape, const Site& site, TensorClaims& claims) {
        if (shape == nullptr || !shape->is(Kind::List))
            return;
        claims.ranks.push_back({std::ssize(shape->items), site});
        for (long long axis = 0; axis < std::ssize(shape->items); ++axis) {
            if (const auto size = shape->items[axis]->asInteger())
                claims.sizes.push_back({axis, *size, site});
        }
    }

    static void claimDtypes(const ir::Values& values, const Site& site, TensorClaims& claims) {
        Strings dtypes;
        std::ranges::transform(values, std::back_inserter(dtypes), [](Value each) { return ir::dtypeOf(each); });
        if (!dtypes.empty() && !contains(dtypes, std::string()))
            claims.dtypes.push_back({dtypes, site});
    }

    TensorClaims checksOn(Value tensor, const Equalities& known) const {
        TensorClaims claims;
        for (const Equality& each : known) {
            const Site site = m_siteOf(each.span, each.call);
            if (isAttributeOn(each.subject, tensor, "dtype"))
                claimDtypes(each.values, site, claims);
            if (each.values.size() != 1)
                continue;
            const auto number = each.values[0]->asInteger();
            if (isShapeOf(each.subject, tensor))
                claimShape(each.values[0], site, claims);
            else if (number && isRankOf(each.subject, tensor))
                claims.ranks.push_back({*number, site});
            else if (const auto axis = axisOf(each.subject, tensor); axis && number)
                claims.sizes.push_back({*axis, *number, site});
        }
        return claims;
    }

    /// Those that `model` can have at the launch: by the wrapper's checks, or else by the parameter that takes it.
    Strings dtypesOfModel(Value model, std::size_t launch, const Equalities& known) const {
        if (const TensorClaims checked = checksOn(model, known); !checked.dtypes.empty())
            return checked.dtypes.back().dtypes;
        const std::vector<ir::Parameter>& parameters = m_host.stepOf(launch).launch.parameters;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            const Value given = argumentFor(launch, index);
            if (given != nullptr && ir::same(given, model) && hasCheckedDtype(parameters[index]))
                return {parameters[index].dtype};
        }
        return {};
    }

    TensorClaims allocationOf(Value tensor, std::size_t launch, const Equalities& known) const {
        const ir::Operation& made = m_code.operations[tensor->integer];
        const Site site = m_siteOf(made.span, made.call);
        TensorClaims claims{.allocation = static_cast<std::size_t>(tensor->integer)};
        if (!made.hasAllArguments)
            return claims;
        claimShape(m_host.shapeOf(tensor), site, claims);
        const Value dtype = m_host.dtypeOfTensor(tensor);
        const Value model = dtype != nullptr               ? ownerOfAttribute(dtype, "dtype")
                            : made.name.ends_with("_like") ? ir::Arguments{.list = made.arguments}.at(0)
                                                           : nullptr;
        if (model == nullptr && dtype != nullptr)
            claimDtypes({dtype}, site, claims);
        else if (Strings dtypes = model != nullptr ? dtypesOfModel(model, launch, known) : Strings(); !dtypes.empty())
            claims.dtypes.push_back({std::move(dtypes), site});
        return claims;
    }

    /// Null if it is not given, or if a `*` argument hides the positions.
    Value argumentFor(std::size_t launch, std::size_t parameter) const {
        const ir::Operation& operation = m_code.operations[launch];
        return operation.hasAllArguments ? ir::Arguments{.list = operation.arguments}.find(
                                               m_host.stepOf(launch).launch.parameters[parameter].name, parameter)
                                         : nullptr;
    }

    void readLaunch(std::size_t launch, const Equalities& known) {
        std::vector<TensorClaims> passed(m_host.stepOf(launch).launch.parameters.size());
        for (std::size_t index = 0; index < passed.size(); ++index) {
            const Value given = argumentFor(launch, index);
            if (given != nullptr && given->is(Kind::Parameter)) {
                passed[index] = checksOn(given, known);
                passed[index].isCallers = true;
            } else if (given != nullptr && given->is(Kind::Result) &&
                       isOneOf(m_code.operations[given->integer].name, {"torch.empty", "torch.empty_like"})) {
                passed[index] = allocationOf(given, launch, known);
            }
        }
        m_found.emplace(launch, std::move(passed));
    }

    const ir::Function& m_code;
    const ir::HostDomain& m_host;
    const SiteMaker& m_siteOf;
    std::set<std::pair<std::size_t, std::size_t>> m_asserted; ///< The spans of the tests of `assert`.
    std::optional<std::size_t> m_call;
    Arrival m_returned; ///< From the innermost call.
    PassedTensors m_found;
};

} // namespace

PassedTensors passedTensorsOf(const ir::Block& body, const ir::Evaluator& evaluator, const ir::HostDomain& host,
                              const SiteMaker& siteOf) {
    return ClaimFinder(evaluator, host, siteOf).run(body);
}

} // namespace kshelf::audit
