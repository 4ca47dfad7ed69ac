// The evaluator knows Python. A domain knows the rest: the DSL on the device, or torch on the host.
#pragma once

#include "core/ir/ir.h"

#include <functional>

namespace kshelf::python {
struct Expr;
struct Name;
struct Parameter;
} // namespace kshelf::python

namespace kshelf::ir {

/// The evaluated arguments of a call.
struct Arguments {
    std::vector<Argument> list;
    Value rest = nullptr; ///< Stands for each further argument, if a `*` or `**` did not fold.
    Span span;
    Span calleeSpan;
    const python::Expr* target = nullptr; ///< What the result is assigned to, if it is.
    bool decorates = false;               ///< The call is an `@` line.

    Values positional() const;
    /// The argument with that keyword, else the one at that position. Null if there is none, or it is `None`.
    Value find(std::string_view keyword, std::optional<std::size_t> position = {}) const;
    Value at(std::size_t position) const { return find({}, position); }
};

/// What Python does with a value that the evaluator cannot see into.
enum class Use { Arithmetic, Truth, Iteration, Conversion };

class Domain {
public:
    Domain() = default;
    Domain(const Domain&) = delete;
    Domain& operator=(const Domain&) = delete;
    virtual ~Domain() = default;

    /// Calls anything but a plain Python function, a class of this module, or a builtin that folds.
    virtual Value call(Value callee, const Arguments& arguments) = 0;
    /// Null leaves it an `Attribute`.
    virtual Value attribute(Value owner, std::string_view name, Span span) = 0;
    /// Null leaves it an `Item`.
    virtual Value item(Value owner, Value index, Span span) = 0;
    virtual void setItem(Value owner, Value index, Value value, Span span) = 0;
    virtual void setAttribute(Value owner, Value value, Span span) = 0;
    virtual void use(Use /*use*/, const Values& /*operands*/, Span /*span*/) {}
    /// Runs the body of a `with`.
    virtual void enter(Value /*context*/, Span /*span*/, const std::function<void()>& body) { body(); }
    /// What a variable gets, when the code gives it `value`.
    virtual Value assigned(const python::Name& /*name*/, Value value) { return value; }
    /// The value of a parameter whose argument is out of sight. `fallback` is its default, and `rest` that of the
    /// call; either may be null.
    virtual Value unseenArgument(const python::Parameter& parameter, Value fallback, Value rest) = 0;
    /// The value that the compiler gives a module-level name, or null.
    virtual Value injected(std::string_view /*name*/) { return nullptr; }
    /// Whether a branch that a constant rules out is evaluated all the same.
    virtual bool followsDeadCode() const { return false; }
};

} // namespace kshelf::ir
