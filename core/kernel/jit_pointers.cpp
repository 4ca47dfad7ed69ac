#include "core/kernel/jit_pointers.h"

#include "core/kernel/dialect.h"

namespace kshelf {

using namespace python;

namespace {

std::string_view calledName(const Call& call) {
    if (const auto* method = call.function->as<Attribute>())
        return method->name;
    return call.function->is<Name>() ? call.function->as<Name>()->id : std::string_view();
}

const Expr* objectOf(const Call& call) {
    return call.function->is<Attribute>() ? call.function->as<Attribute>()->value : nullptr;
}

/// Whether it is sure to be no address: it is made of products and ranges, as `start + tl.arange(0, BLOCK)` is.
bool isOffset(const SemanticModel& model, const Expr& expression, int steps = 8) {
    const Expr& value = model.valueOf(expression);
    if (steps == 0)
        return false;
    if (const auto* subscript = value.as<Subscript>())
        return isOffset(model, *subscript->value, steps - 1);
    if (const auto* binary = value.as<BinOp>())
        return (binary->op != BinaryOperator::Add && binary->op != BinaryOperator::Subtract) ||
               (isOffset(model, *binary->left, steps - 1) && isOffset(model, *binary->right, steps - 1));
    return value.is<Constant>() ||
           (value.is<Call>() && isOneOf(calledName(*value.as<Call>()), {"arange", "program_id"}));
}

} // namespace

void JitPointers::describe(Kernel& kernel) {
    for (enter(*kernel.function); !m_pending.empty();) {
        const FunctionDef* function = m_pending.back();
        m_pending.pop_back();
        for (const Stmt* statement : function->body)
            walk(*statement, [this](const Node& node) { follow(node); });
    }
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        kshelf::Parameter& parameter = kernel.parameters[index];
        if (!parameter.isConstant && !isOneOf(parameter.annotation, {"int", "float", "bool"}))
            m_flow.describe(baseOf(kernel.function->parameters[index].name), parameter);
    }
}

void JitPointers::enter(const FunctionDef& function) {
    if (m_entered.insert(&function).second)
        m_pending.push_back(&function);
}

/// The variable whose memory an address points into: the `x` of `x + row * stride` or `x[offset:]`.
std::string JitPointers::baseOf(const Expr* address) const {
    if (address == nullptr)
        return {};
    if (const auto* name = address->as<Name>()) {
        const Node* scope = m_model.symbolOf(*name).scope->node;
        return (scope != nullptr ? std::to_string(scope->span.begin) : "").append(":").append(name->id);
    }
    if (const auto* subscript = address->as<Subscript>())
        return baseOf(subscript->value);
    if (const auto* sum = address->as<BinOp>();
        sum != nullptr && (sum->op == BinaryOperator::Add || sum->op == BinaryOperator::Subtract)) {
        const std::string left = isOffset(m_model, *sum->left) ? "" : baseOf(sum->left);
        return left.empty() && sum->op == BinaryOperator::Add ? baseOf(sum->right) : left;
    }
    const auto* call = address->as<Call>();
    const std::string_view name = call != nullptr ? calledName(*call) : "";
    if (isOneOf(name, {"make_block_ptr", "advance", "make_tensor_descriptor", "multiple_of"}))
        return baseOf(argumentOf(*call, 0, "base"));
    return isOneOf(name, {"to", "reinterpret_cast"}) ? baseOf(objectOf(*call)) : std::string();
}

void JitPointers::follow(const Node& node) {
    if (const auto* assignment = node.as<Assign>(); assignment != nullptr && assignment->targets[0]->is<Name>())
        m_flow.derive(baseOf(assignment->targets[0]), baseOf(assignment->value));
    if (const auto* assignment = node.as<AnnAssign>(); assignment != nullptr && assignment->target->is<Name>())
        m_flow.derive(baseOf(assignment->target), baseOf(assignment->value));
    const auto* call = node.as<Call>();
    if (call == nullptr)
        return;
    // Any of a helper's definitions may be the one that is called.
    bool isHelper = false;
    const Name* callee = m_model.valueOf(*call->function).as<Name>();
    for (const Binding& binding : callee != nullptr ? std::span(m_model.symbolOf(*callee).bindings) : List<Binding>()) {
        if (binding.kind != Binding::Kind::Function)
            continue;
        const FunctionDef& helper = *binding.statement->as<FunctionDef>();
        isHelper = true;
        enter(helper);
        for (std::size_t index = 0; index < helper.parameters.size(); ++index) {
            const Name* parameter = helper.parameters[index].name;
            m_flow.derive(baseOf(parameter), baseOf(argumentOf(*call, index, parameter->id)));
        }
    }
    if (!isHelper)
        noteAccess(*call);
}

void JitPointers::noteAccess(const Call& call) {
    const std::string_view name = calledName(call);
    const auto argument = [&](std::size_t position, std::string_view keyword) {
        return baseOf(argumentOf(call, position, keyword));
    };
    const auto pointer = [&] {
        const bool onObject = objectOf(call) != nullptr && !isSdkPackage(sdkName(m_model, *call.function));
        return onObject ? baseOf(objectOf(call)) : argument(0, "pointer");
    };
    if (name == "set_global_buffer") {
        m_flow.derive(baseOf(objectOf(call)), argument(0, "buffer"));
        m_flow.markPointer(baseOf(objectOf(call)));
    } else if (isOneOf(name, {"load", "get_value"})) {
        m_flow.markRead(pointer());
    } else if (isOneOf(name, {"store", "set_value"})) {
        m_flow.markWritten(pointer());
    } else if (name.starts_with("atomic_")) {
        m_flow.markRead(argument(0, "pointer"));
        m_flow.markWritten(argument(0, "pointer"));
    } else if (name.starts_with("data_copy") || isOneOf(name, {"fixpipe", "load_data"})) {
        m_flow.markWritten(argument(0, "dst"));
        m_flow.markRead(argument(1, "src"));
    } else if (isOneOf(name, {"set_tensor_a", "set_tensor_b", "set_bias"})) {
        m_flow.markRead(argument(0, "tensor"));
    } else if (isOneOf(name, {"iterate_all", "get_tensor_c", "iterate_batch"})) {
        m_flow.markWritten(argument(0, "tensor"));
    }
}

} // namespace kshelf
