#pragma once

#include "core/kernel/anatomy/knobs.h"
#include "core/kernel/anatomy/module_view.h"
#include "core/kernel/anatomy/scope.h"

#include <deque>
#include <functional>
#include <set>

namespace kshelf::folding {

class Device;

/// Follows Python code as far as its values are known, and takes both ways where they are not. It runs nothing.
/// Its parts are in statements.cpp, expressions.cpp and calls.cpp.
class Interpreter final {
public:
    /// `unsteady` are the module's names that some function changes.
    Interpreter(const ModuleView& module, Knobs& knobs, std::set<std::string_view> unsteady);

    Scope& globals() { return m_scopes.front(); }
    /// Follows the module's own statements.
    void loadModule();
    /// The function that this `def` last made; null if it has not been reached.
    const Value* functionOf(const python::Node& definition) const;
    /// Follows a function that nobody is seen to call, with its defaults for its parameters, to reach a `def` in it.
    void enter(const Value& function, const python::Node& wanted);
    /// An expression outside any kernel. Unknown if it takes too much work.
    Value fold(const python::Node& expression, Scope& scope);

    using Bindings = std::map<std::string, Value, std::less<>>;
    /// Follows a kernel's body. `injected` are the names that the compiler binds.
    void runKernel(const Value& function, const Values& arguments, Bindings injected, Device& device);

private:
    enum class Flow { Next, Break, Continue, Return };
    struct Frame {
        Scope* scope = nullptr;
        bool holdsConstants = false; ///< Its variables may be knobs.
        std::optional<Value> result;
        bool leftEarly = false; ///< A branch that may or may not run has left a loop or returned.
    };
    struct TooMuchWork {};
    /// Counts one step and one level of nesting while it lives.
    class Step final {
    public:
        explicit Step(Interpreter& interpreter);
        ~Step() { --m_interpreter.m_depth; }
        Step(const Step&) = delete;
        Step& operator=(const Step&) = delete;

    private:
        Interpreter& m_interpreter;
    };

    // interpreter.cpp
    void spend(std::size_t steps);
    /// False if `work` was cut short.
    bool within(std::size_t steps, Frame frame, const std::function<void()>& work);
    Scope& scope() const { return *m_frame->scope; }
    Scope& newScope(Scope* parent) { return m_scopes.emplace_back(parent); }
    void runGuarded(const python::Node& statement, Scope& scope);
    Value lookUp(std::string_view name) const;
    void bind(std::string_view name, Value value);

    // statements.cpp
    Flow run(const python::Node& statement);
    Flow runBlock(const python::Node& block);
    Flow runEither(const std::function<Flow()>& first, const std::function<Flow()>& second);
    Flow runIf(const python::Node& statement, std::size_t clause);
    Flow runAnyOf(const std::vector<const python::Node*>& blocks, std::size_t first);
    Flow runTry(const python::Node& statement);
    Flow runMatch(const python::Node& statement);
    Flow runWith(const python::Node& statement);
    Flow runFor(const python::Node& loop);
    Flow runWhile(const python::Node& loop);
    Flow runRounds(const python::Node& loop, const std::function<std::optional<bool>()>& nextRound);
    void runOpenLoop(const python::Node& loop, const std::function<void()>& startRound);
    void loosenAssigned(const python::Node& node);
    void runExpression(const python::Node& expression);
    Value runAssignment(const python::Node& assignment);
    void assign(const python::Node& target, const Value& value, std::size_t tilesBefore);
    void assignInto(const python::Node& target);
    void mutate(const python::Node& call);
    void define(const python::Node& statement);

    // expressions.cpp
    Value evaluate(const python::Node& expression);
    Value evaluateName(const python::Node& expression);
    Value evaluateLiteral(const python::Node& expression);
    Value evaluateInner(const python::Node& expression);
    Value evaluateAttribute(const python::Node& expression);
    Value evaluateSubscript(const python::Node& expression);
    Value evaluateUnary(const python::Node& expression);
    Value evaluateBinary(const python::Node& expression);
    Value evaluateBoolean(const python::Node& expression);
    Value evaluateComparison(const python::Node& expression);
    Value evaluateConditional(const python::Node& expression);
    Value evaluateList(const python::Node& expression);
    Value evaluateDictionary(const python::Node& expression);
    Value evaluateComprehension(const python::Node& expression);
    Value evaluateNamed(const python::Node& expression);
    Value attributeOf(const Value& object, std::string_view name);
    Value evaluateSlice(const Value& list, const python::Node& slice);
    bool comprehend(const python::Node& expression, std::size_t clause, Values& items);

    // calls.cpp
    Value evaluateCall(const python::Node& expression);
    Value makeFunction(const python::Node& statement);
    Value makeClass(const python::Node& definition);
    Call argumentsOf(const python::Node& expression);
    Value callValue(const Value& callee, const Call& call);
    Value callWord(std::string_view name, const Call& call);
    Value callForeign(const std::string& name, const Call& call);
    Value callFunction(const Value& function, const Call& call);
    void bindParameters(const Value& function, const Call& call);

    const ModuleView& m_module;
    Knobs& m_knobs;
    std::set<std::string_view> m_unsteady;
    std::deque<Scope> m_scopes;
    std::map<const python::Node*, Value> m_functions;
    Frame* m_frame = nullptr;
    Device* m_device = nullptr; ///< Null outside a kernel.
    Bindings m_injected;
    Marks m_conditions; ///< Of the branches that were taken to get here.
    std::size_t m_stepsLeft = 0;
    std::size_t m_fileStepsLeft;
    int m_depth = 0;
};

/// The value of a dotted path that no variable explains.
Value valueOfPath(const std::string& path);

} // namespace kshelf::folding
