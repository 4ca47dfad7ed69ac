// torch, the jit decorators and kernel launches, as the evaluator meets them in a module, a wrapper or a test.
#pragma once

#include "core/ir/evaluator/evaluator.h"
#include "core/ir/host/host_sort.h"

namespace kshelf::ir {

/// A call of a kernel.
struct Launch {
    const Object* kernel = nullptr; ///< Null for one from another file, of which only the name is known.
    std::string dialect;            ///< Empty for such a kernel.
    Value options = nullptr;        ///< Those of its `jit`.
    Value brackets = nullptr;       ///< The index of `kernel[index](...)`. Null without brackets.
    std::vector<Parameter> parameters;
};

/// What an operation of the host's IR is, beside its name and arguments.
struct HostStep {
    enum class Kind {
        Function,  ///< A call of the imported function that the operation is named after.
        Method,    ///< A call of that method of `subject`.
        Callable,  ///< A call of `subject` itself.
        Decorator, ///< A call through that decorator from another module.
        Launch,
        Attribute, ///< A read of that attribute of `subject`.
        Item,      ///< `subject[index]`, read or written. The arguments are the index, and the value if written.
        Store,     ///< The argument is stored in an attribute of `subject`.
        Use,       ///< `use`, of the arguments.
    };

    Kind kind = Kind::Function;
    Value subject = nullptr;
    Use use = Use::Arithmetic;
    Launch launch;
    Value shape = nullptr; ///< If the result is a tensor, and as far as is known.
    Value dtype = nullptr;
};

class HostDomain : public Domain {
public:
    explicit HostDomain(Evaluator& evaluator) : m_evaluator(evaluator) {}

    const HostStep& stepOf(std::size_t operation) const { return m_steps.at(operation); }
    /// What its annotation, default or name says of a `Parameter`: an argument from a caller who is out of sight.
    HostSort sortOfParameter(Value parameter) const { return m_parameters[parameter->integer]; }
    /// Null where it is not known. After a branch it is known if both sides agree, up to that many branches deep.
    Value shapeOf(Value tensor, int mostBranches = 4) const;
    /// Null where it is not known.
    Value dtypeOfTensor(Value tensor) const;
    void setFollowsDeadCode(bool follows) { m_followsDeadCode = follows; }

    Value call(Value callee, const Arguments& arguments) override;
    Value attribute(Value owner, std::string_view name, Span span) override;
    Value item(Value owner, Value index, Span span) override;
    void setItem(Value owner, Value index, Value value, Span span) override;
    void setAttribute(Value owner, Value value, Span span) override;
    void use(Use use, const Values& operands, Span span) override;
    Value unseenArgument(const python::Parameter& parameter, Value fallback, Value rest) override;
    bool followsDeadCode() const override { return m_followsDeadCode; }

private:
    Value record(std::string_view name, const Arguments& arguments, HostStep step);
    /// Null if the call is no decoration.
    Value decorate(Value decorator, const Arguments& arguments);
    Value callDecorated(const Object& function, const Arguments& arguments);
    Value launch(Value kernel, Value brackets, const Arguments& arguments);
    Value callMethod(Value method, const Arguments& arguments);
    Value callImported(std::string_view name, const Arguments& arguments);
    Value newParameter(HostSort sort);
    const HostStep* tensorStepOf(Value tensor) const;

    Evaluator& m_evaluator;
    std::unordered_map<std::size_t, HostStep> m_steps;
    std::vector<HostSort> m_parameters;
    bool m_followsDeadCode = false;
};

/// The options of the function's jit decorator, typed by the decorator's name. Null if it is no kernel.
Value jitOptionsOf(const Object& function);

} // namespace kshelf::ir
