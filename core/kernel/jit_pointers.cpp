#include "core/kernel/jit_pointers.h"

#include "core/kernel/pointer_flow.h"

namespace kshelf {

using python::Node;

namespace {

/// The argument in that position, or else the one with that keyword.
const Node& argumentOf(const Node& call, std::size_t position, std::string_view keyword) {
    const auto arguments = python::positionalArguments(call);
    return position < arguments.size() ? *arguments[position] : python::keywordArgument(call, keyword);
}

std::string_view calledName(const Node& call) {
    return call["function"].is("attribute") ? call["function"]["attribute"].text : call["function"].text;
}

class Tracer final {
public:
    explicit Tracer(const ModuleView& module) : m_module(module) {}

    const PointerFlow& run(const Node& kernel) {
        for (enter(kernel); !m_pending.empty();) {
            m_function = m_pending.back();
            m_pending.pop_back();
            python::walk((*m_function)["body"], [&](const Node& part) {
                if (part.is("assignment") && part["left"].is("identifier"))
                    m_flow.derive(baseOf(part["left"]), baseOf(part["right"]));
                else if (part.is("call"))
                    follow(part);
            });
        }
        return m_flow;
    }

    static std::string key(const Node& function, std::string_view name) {
        return std::to_string(function.span.begin).append(":").append(name);
    }

private:
    void enter(const Node& function) {
        if (m_entered.insert(&function).second)
            m_pending.push_back(&function);
    }

    /// The name whose memory an address points into: the `x` of `x + row * stride` or `x[offset:]`.
    std::string baseOf(const Node& address) const {
        if (address.is("identifier"))
            return key(*m_function, address.text);
        if (address.is("parenthesized_expression") || address.is("subscript"))
            return baseOf(address.at(0));
        if (address.is("binary_operator") && isOneOf(address["operator"].text, {"+", "-"})) {
            const std::string left = baseOf(address["left"]);
            return left.empty() && address["operator"].text == "+" ? baseOf(address["right"]) : left;
        }
        if (address.is("call") &&
            isOneOf(calledName(address), {"make_block_ptr", "advance", "make_tensor_descriptor", "multiple_of"}))
            return baseOf(argumentOf(address, 0, "base"));
        if (address.is("call") && isOneOf(calledName(address), {"to", "reinterpret_cast"}))
            return baseOf(address["function"]["object"]);
        return {};
    }

    void follow(const Node& call) {
        const Node& helper = python::undecorated(m_module.definitionOf(call["function"].text));
        if (!helper.is("function_definition")) {
            noteAccess(call);
            return;
        }
        enter(helper);
        const auto& parameters = helper["parameters"].children;
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            const std::string_view name = python::parameterName(parameters[i]).text;
            m_flow.derive(key(helper, name), baseOf(argumentOf(call, i, name)));
        }
    }

    void noteAccess(const Node& call) {
        const std::string_view name = calledName(call);
        const std::string meaning = m_module.resolve(python::dottedName(call["function"]));
        const bool onObject =
            call["function"].is("attribute") && !meaning.starts_with("triton.") && !meaning.starts_with("asc.");
        const std::string object = baseOf(call["function"]["object"]);
        if (name == "set_global_buffer") {
            m_flow.derive(object, baseOf(argumentOf(call, 0, "buffer")));
            m_flow.markPointer(object);
        } else if (isOneOf(name, {"load", "get_value"})) {
            m_flow.markRead(onObject ? object : baseOf(argumentOf(call, 0, "pointer")));
        } else if (isOneOf(name, {"store", "set_value"})) {
            m_flow.markWritten(onObject ? object : baseOf(argumentOf(call, 0, "pointer")));
        } else if (name.starts_with("atomic_")) {
            m_flow.markRead(baseOf(argumentOf(call, 0, "pointer")));
            m_flow.markWritten(baseOf(argumentOf(call, 0, "pointer")));
        } else if (name.starts_with("data_copy") || isOneOf(name, {"fixpipe", "load_data"})) {
            m_flow.markWritten(baseOf(argumentOf(call, 0, "dst")));
            m_flow.markRead(baseOf(argumentOf(call, 1, "src")));
        } else if (isOneOf(name, {"set_tensor_a", "set_tensor_b", "set_bias"})) {
            m_flow.markRead(baseOf(argumentOf(call, 0, "tensor")));
        } else if (isOneOf(name, {"iterate_all", "get_tensor_c", "iterate_batch"})) {
            m_flow.markWritten(baseOf(argumentOf(call, 0, "tensor")));
        }
    }

    const ModuleView& m_module;
    const Node* m_function = nullptr;
    std::vector<const Node*> m_pending;
    std::set<const Node*> m_entered;
    PointerFlow m_flow;
};

} // namespace

void traceJitPointers(const ModuleView& module, Definition& definition) {
    Tracer tracer(module);
    const PointerFlow& flow = tracer.run(*definition.function);
    for (Parameter& parameter : definition.kernel.parameters) {
        if (!parameter.isConstant && !isOneOf(parameter.annotation, {"int", "float", "bool"}))
            flow.describe(Tracer::key(*definition.function, parameter.name), parameter);
    }
}

} // namespace kshelf
