#pragma once

#include "core/deliver/audit/follow/paths.h"
#include "core/deliver/audit/follow/value.h"

#include <deque>
#include <functional>

namespace kshelf::audit {

class HostCode;

/// The names of unknown values.
using Origins = std::set<std::string>;

/// Walks the code that one call would run, with values that say only what kind of thing each is.
/// It takes every branch, and each loop twice. One object serves one walk.
class Follower final {
public:
    using Node = python::Node;

    /// `tensors` are the unknown values that are used as tensors; the walk adds to them.
    Follower(HostCode& code, Origins& tensors);

    std::optional<Trace> followWrapper(const std::string& name);
    std::vector<Launch> launchesIn(const Node& statement);

private:
    struct State {
        Paths paths;
        Fields variables;
    };
    struct Loop {
        State broken;
        State continued;
    };
    struct Frame {
        std::string name;
        Object* scope = nullptr;
        const Node* function = nullptr;
        std::size_t calledAt = 0;
        Value returned;
        Value yielded;
        std::vector<std::pair<std::size_t, Paths>> exits;
        std::deque<Loop> loops;
        Strings outerNames; ///< Declared `global` or `nonlocal`.
        int branches = 0;
    };
    struct OutOfWork {
        Site site;
    };

    using Action = std::function<void()>;

    // follower.cpp: names, states and what is recorded
    Frame& frame() { return m_frames.back(); }
    Object* newObject() { return &m_objects.emplace_back(); }
    Value sequenceOf(const Value& elements);
    Value tupleOf(std::vector<Value> items);
    void spend(std::size_t work, const Node& at);
    void nest(const Node& at, const Action& action);
    Value lookUp(std::string_view name);
    void loadGlobal(std::string_view name);
    void bind(std::string_view name, const Value& value);
    State save(const Node& at);
    void restore(const State& state);
    static void join(State& into, const State& other);
    Site siteOf(const Node& node) const;
    void record(Step step, const Node& at);
    void recordUse(Step::Kind kind, const Node& at, std::string_view shown);
    void learnTensor(const Value& value);
    Value withEvidence(Value value) const;
    void enterEverything(const Value& value, const Node& at);

    // statements.cpp
    void run(const Node& statement);
    bool runSimple(const Node& statement);
    void runIf(const Node& statement);
    void runLoop(const Node& statement);
    void runTry(const Node& statement);
    void runWith(const Node& statement);
    void runMatch(const Node& statement);
    void repeat(const Node& at, const Action& body, const Action& otherwise = {});
    void test(const Node& condition, bool holds, const Value& value);
    void narrow(const Node& condition, bool holds);
    void assign(const Node& target, const Value& value);
    void unpack(const Node& target, const Value& value);

    // expressions.cpp
    Value evaluate(const Node& expression);
    Value evaluateCompound(const Node& expression);
    Value condition(const Node& expression);
    Value choice(const Node& expression);
    Value collection(const Node& expression);
    Value dictionary(const Node& expression);
    Value comprehension(const Node& expression);
    Value assignment(const Node& expression);
    Value arithmetic(const Node& expression, const std::vector<Value>& operands);
    Value comparison(const Node& expression);
    Value subscript(const Node& expression);
    Value itemOf(const Atom& owner, const Node& expression, const Value& key);
    Value elementsOf(const Value& value, const Node& at);
    Value attribute(const Value& owner, const std::string& name, const Node& at);
    Value memberOf(const Atom& owner, const std::string& name, const Node& at);

    // functions.cpp: what this module defines
    Value define(const Node& statement);
    Value defineClass(const Node& definition);
    Value decorate(const Node& decorator, const Value& function);
    CallArguments argumentsOf(const Node& call);
    void spread(const Node& splat, CallArguments& arguments);
    Value call(const Value& callee, const CallArguments& arguments, const Node& at);
    Value callOne(const Atom& callee, const CallArguments& arguments, const Node& at);
    Value callFunction(const Atom& function, const CallArguments& arguments, const Node& at);
    Value instantiate(const Atom& type, const CallArguments& arguments, const Node& at);
    Value classMember(const Atom& owner, const std::string& name, const Node& at);
    Value partial(const Value& function, std::vector<Value> items, Fields keywords = {});

    // parameters.cpp
    void bindParameters(const Atom& function, const CallArguments& arguments);
    Value leftOver(const Node& parameter, const CallArguments& arguments, std::size_t position, const Strings& taken);
    Value defaultOf(const Atom& function, const Node& parameter);
    Value callersArgument(const Node& parameter, const Value& fallback);
    Value annotated(const Node& annotation, const std::string& origin);
    void launch(const Atom& callee, const CallArguments& arguments, const Node& at);
    void describeKernel(const Atom& kernel, Launch& launch);

    // library.cpp: what comes from elsewhere
    Value callExternal(const std::string& name, const CallArguments& arguments, const Node& at);
    Value callTorch(const std::string& name, const CallArguments& arguments, const Node& at);
    Value callStandard(const std::string& name, const CallArguments& arguments, const Node& at);
    std::optional<Value> callCollecting(const std::string& name, const CallArguments& arguments, const Node& at);
    Value callMethod(const Atom& method, const CallArguments& arguments);
    Value callContainerMethod(const Atom& owner, const std::string& name, const CallArguments& arguments,
                              const Node& at);
    Value callUnknown(const std::string& shown, const CallArguments& arguments, const Node& at);
    Value compile(const Atom& jit, const CallArguments& arguments);
    Value callBack(const std::string& name, const CallArguments& arguments, const Node& at);

    HostCode& m_code;
    Origins& m_tensors;
    std::deque<Object> m_objects; ///< They refer to each other in cycles, so they live and die together.
    std::deque<Frame> m_frames;
    Object* m_globals;
    std::set<const Node*> m_loaded;
    Paths m_paths = Paths::start();
    Trace m_trace;
    std::set<std::pair<std::size_t, std::string>> m_recorded;
    std::map<std::string, Site> m_allocations;
    Value m_handedOn; ///< Tensors given to code that cannot be followed.
    std::vector<Site> m_returns;
    std::size_t m_work = 0;
    int m_nesting = 0;
    int m_loops = 0;
};

/// The name of an unknown value that only this expression yields.
std::string originAt(const python::Node& expression);

} // namespace kshelf::audit
