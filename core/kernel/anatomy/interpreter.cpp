#include "core/kernel/anatomy/interpreter.h"

#include "core/base/phrase.h"
#include "core/kernel/anatomy/device.h"
#include "core/python/names.h"

#include <algorithm>
#include <utility>

namespace kshelf::folding {
namespace {

using python::Node;

// The largest kernels of the compiler's own tests take about a tenth of these.
constexpr std::size_t stepsPerStatement = 50'000;
constexpr std::size_t stepsPerKernel = 400'000;
constexpr std::size_t stepsPerFile = 1'000'000;
constexpr std::size_t stepsPerByte = 4;
constexpr int deepestNesting = 250;

} // namespace

Value valueOfPath(const std::string& path) {
    const std::string& module = pyptoDialect().module;
    if (path == "vf" || path == module + ".Vf" || path == module + ".vf")
        return Value::named(Value::Kind::Word, "vf");
    if (path.size() > module.size() && path.starts_with(module) && path[module.size()] == '.')
        return Value::named(Value::Kind::Word, path.substr(module.size() + 1));
    return Value::named(Value::Kind::Foreign, path);
}

Interpreter::Step::Step(Interpreter& interpreter) : m_interpreter(interpreter) {
    interpreter.spend(1);
    if (interpreter.m_depth >= deepestNesting)
        throw TooMuchWork();
    ++interpreter.m_depth;
}

Interpreter::Interpreter(const ModuleView& module, Knobs& knobs, std::set<std::string_view> unsteady)
    : m_module(module), m_knobs(knobs), m_unsteady(std::move(unsteady)),
      m_fileStepsLeft(stepsPerFile + stepsPerByte * module.root().text.size()) {
    newScope(nullptr).set("__name__", Value::named(Value::Kind::Text, "sample"));
}

void Interpreter::spend(std::size_t steps) {
    if (steps > m_stepsLeft) {
        m_stepsLeft = 0;
        throw TooMuchWork();
    }
    m_stepsLeft -= steps;
}

bool Interpreter::within(std::size_t steps, Frame frame, const std::function<void()>& work) {
    const std::size_t granted = std::min(steps, m_fileStepsLeft);
    m_stepsLeft = granted;
    m_frame = &frame;
    m_conditions = {};
    bool finished = true;
    try {
        work();
    } catch (const TooMuchWork&) {
        frame.scope->abandonBranches();
        finished = false;
    }
    m_frame = nullptr;
    m_fileStepsLeft -= granted - m_stepsLeft;
    return finished;
}

void Interpreter::runGuarded(const Node& statement, Scope& scope) {
    if (within(stepsPerStatement, {.scope = &scope, .holdsConstants = true}, [&] { run(statement); }))
        return;
    const Strings bound = python::namesOf(statement).binds;
    python::walk(statement, [&](const Node& node) {
        const bool mayGrow = scope.own(node.text) != nullptr && scope.own(node.text)->is(Value::Kind::List);
        if (node.is("identifier") && (mayGrow || contains(bound, node.text)))
            scope.set(node.text, {});
    });
}

void Interpreter::loadModule() {
    for (const Node& statement : m_module.root().children)
        runGuarded(statement, globals());
}

const Value* Interpreter::functionOf(const Node& definition) const {
    const auto found = m_functions.find(&definition);
    return found != m_functions.end() ? &found->second : nullptr;
}

void Interpreter::enter(const Value& function, const Node& wanted) {
    const Node& definition = python::undecorated(*function.definition);
    Scope& locals = newScope(function.closure);
    const auto& parameters = definition["parameters"].children;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (const Node& name = python::parameterName(parameters[index]))
            locals.set(name.text, m_knobs.constant(name.text, function.item(index)));
    }
    for (const Node& statement : definition["body"].children) {
        runGuarded(statement, locals);
        if (statement.span.holds(wanted.span.begin))
            break;
    }
}

Value Interpreter::fold(const Node& expression, Scope& scope) {
    Value value;
    within(stepsPerStatement, {.scope = &scope}, [&] { value = evaluate(expression); });
    return value;
}

void Interpreter::runKernel(const Value& function, const Values& arguments, Bindings injected, Device& device) {
    const Node& definition = python::undecorated(*function.definition);
    const std::size_t scopesBefore = m_scopes.size();
    m_device = &device;
    m_injected = std::move(injected);
    const bool finished = within(stepsPerKernel, {.scope = &newScope(function.closure)}, [&] {
        std::size_t index = 0;
        for (const Node& parameter : definition["parameters"].children) {
            if (const Node& name = python::parameterName(parameter))
                scope().set(name.text, arguments.at(index++));
        }
        runBlock(definition["body"]);
    });
    if (!finished)
        device.giveUp(
            definition,
            phrase("This kernel is too long, too deeply nested or recursive, and was followed only in part."));
    m_device = nullptr;
    m_injected.clear();
    while (m_scopes.size() > scopesBefore)
        m_scopes.pop_back();
}

Value Interpreter::lookUp(std::string_view name) const {
    if (const Value* local = scope().own(name))
        return *local;
    if (const auto found = m_injected.find(name); found != m_injected.end())
        return found->second;
    const Scope* owner = scope().ownerOf(name);
    return owner != nullptr ? *owner->own(name) : valueOfPath(m_module.resolve(name));
}

void Interpreter::bind(std::string_view name, Value value) {
    if (scope().parent() == nullptr && m_unsteady.contains(name) && !value.is(Value::Kind::Function) &&
        !value.is(Value::Kind::Word))
        value = {};
    if (m_frame->holdsConstants)
        value = m_knobs.constant(name, std::move(value));
    value.marks.knobs |= m_conditions.knobs;
    scope().set(name, std::move(value));
}

} // namespace kshelf::folding
