// The one evaluator of Python. It folds what is constant, and emits as IR what only a run decides.
// It executes nothing, and its work is bounded.
#pragma once

#include "core/ir/evaluator/domain.h"
#include "core/ir/evaluator/heap.h"
#include "core/python/semantic/model.h"

namespace kshelf::ir {

class Evaluator final {
public:
    using Action = std::function<void()>;

    explicit Evaluator(const python::SemanticModel& model);
    Evaluator(const Evaluator&) = delete;
    Evaluator& operator=(const Evaluator&) = delete;

    const python::SemanticModel& model() const { return m_model; }
    /// All that was ever emitted, trial runs included. Only a block says which of it counts.
    Function& output() { return m_output; }
    const Function& output() const { return m_output; }
    Terms& terms() { return *m_output.terms; }
    Heap& heap() { return m_heap; }
    Frame& globals() { return *m_globals; }

    // evaluator.cpp: runs, and what they emit
    struct Run {
        Block body;
        std::vector<Gap> gaps;
        std::optional<Span> limitPassedAt; ///< Where the work limit ended it.
    };
    /// Runs `work` in a frame, with a fresh allowance of steps.
    Run run(Domain& domain, Frame& frame, const Action& work);
    /// Runs the module as an import would.
    Run importModule(Domain& domain);
    /// The function that a `def` last made, before any decorator. Null if it was never reached.
    Value functionOf(const python::Node& definition) const;
    void addStatement(Statement statement);
    /// Gives its result.
    Value addOperation(Operation operation);
    void addGap(Gap gap);
    Value unknown(Span span, std::string_view reason = {}, const Values& inputs = {});
    /// Unknown if it is too large.
    Value make(const Term& term, Span span);
    Value wrap(Object& object) { return terms().make({.kind = Kind::Object, .object = &object}); }
    /// The settings that decided which code is running. May be null.
    Value guard() const { return m_guard; }
    Value withOrigin(Value value, Value origin);

    // branches.cpp
    /// Null stands for an alternative that cannot be taken.
    Value choose(Value selector, Values alternatives, Span span);
    Value anyOf(const Values& alternatives, Span span);
    /// Runs `arm(0)` to `arm(count - 1)`, of which `selector` picks one, and joins their values and effects.
    Value branch(Value selector, std::size_t count, Span span, const std::function<Value(std::size_t)>& arm);
    /// The alternative that the open branches leave of a choice; else the value itself.
    Value underAssumptions(Value value) const;
    /// Whether the evaluator, and not the domain, knows what to do with it.
    static bool isConcrete(Value value);
    /// What a choice may be, however deep, once each.
    static Values leavesOf(Value value);
    /// Runs code that only one kind of core runs.
    void runSection(Section section, Span span, const Action& body);

    // statements.cpp
    void runBlock(python::Body body);
    void raise(Span span);

    // expressions.cpp
    Value evaluate(const python::Expr& expression);
    Value evaluateIn(Frame& frame, const python::Expr& expression);
    Value operate(Operator op, Value left, Value right, Span span);
    /// Null if it is unbound.
    Value valueOf(const python::Name& name);

    // containers.cpp
    Value newContainer(Object::Type type, Value contents);
    /// A `List` or a `Sequence` of what iteration gives. Null if the value is no collection.
    Value elementsOf(Value value, Span span);
    /// Stands for each element of anything that is iterated over.
    Value anyElementOf(Value value, Span span);
    /// With containers as lists and instances as records, as they are now.
    Value freeze(Value value, int depth = 0);
    /// Something that was not followed may have changed what is in it.
    void forget(Value value, Span span, int depth = 0);

    // access.cpp
    Value attributeOf(Value owner, std::string_view name, Span span);
    void setAttribute(Value owner, std::string_view name, Value value, Span span);
    Value itemOf(Value owner, Value index, Span span);
    Value newInstance(std::string_view typeName, const Arguments& fields);

    // calls.cpp
    Value call(Value callee, const Arguments& arguments);
    Value inlineCall(const Object& function, const Arguments& arguments, Call::Kind kind = Call::Kind::Helper);
    /// Runs a function's body in the current block, as that of the function being built.
    Value runBody(const Object& function, const Arguments& arguments);

    // definitions.cpp
    void defineFunction(const python::FunctionDef& definition);
    Value copyOf(const Object& function, const std::function<void(Object&)>& change);

    // loops.cpp
    /// The counted loop of `range(...)`, which is never unrolled.
    Value rangeOf(const Values& bounds, Span span);

private:
    struct Exit {
        Heap::Changes changes;
        Value value = nullptr;
    };
    struct Carried {
        Cell* cell = nullptr;
        Value sample = nullptr;  ///< What a round left in it.
        Value pattern = nullptr; ///< What it holds at the start of any round.
    };
    struct Loop {
        std::vector<Carried>* carried = nullptr; ///< Null while it is being unrolled.
        Heap::Mark mark = 0;
        std::size_t birth = 0;
        std::size_t branches = 0;
        bool mustRetry = false;
        bool isBroken = false;
        bool isContinued = false;
    };
    /// One call in progress.
    struct Activation {
        const python::Node* definition = nullptr;
        Activation* caller = nullptr;
        Heap::Mark mark = 0;
        std::size_t branches = 0;
        std::vector<Exit> exits;
        Value exitNumber = nullptr;
        Value result = nullptr; ///< Of a function with one way out, which needs no `exits`.
        Value yielded = nullptr;
        Loop* loop = nullptr;
        std::vector<Action> finalizers;
    };
    struct Checkpoint {
        Heap::Mark mark = 0;
        std::size_t birth = 0;
        std::size_t statements = 0;
        std::size_t gaps = 0;
        std::size_t exits = 0;
    };
    using Round = std::function<void(Value element)>;

    // evaluator.cpp
    /// False if the code is unreachable, or a limit is passed.
    bool spend(Span span, std::size_t steps = 1);
    Block collect(const Action& work);
    Value newVariable(std::string_view name, Values sources, bool isCounter = false);
    Value joinOrigins(Value first, Value second);
    Cell* cellOf(const python::Name& name);
    void bind(const python::Name& name, Value value);
    void forgetWhatFunctionsChange();
    /// After code that can rebind any of the module's names.
    void forgetGlobals(Span span);
    bool changesOuterState(const python::Node& definition) const;

    // branches.cpp
    /// A boolean, which is constant if the value or an enclosing branch decides it.
    Value conditionOf(Value value, Span span);
    Value branchOn(Value condition, Span span, const std::function<Value()>& then,
                   const std::function<Value()>& otherwise);
    void runDeadCode(Span span, const std::function<Value()>& code);
    /// Applies the changes of the one exit that `selector` picks. Null stands for one that cannot be taken.
    Value join(Value selector, const std::vector<const Exit*>& exits, Span span);
    Value distribute(Value choice, Span span, const std::function<Value(Value)>& work);

    // statements.cpp
    void runStatement(const python::Stmt& statement);
    void runAssign(const python::Expr& value, python::Exprs targets);
    void runAugAssign(const python::AugAssign& statement);
    void runImport(const python::Import& statement);
    void runWith(const python::With& statement, std::size_t item);
    void runTry(const python::Try& statement);
    void runMatch(const python::Match& statement, Value subject, std::size_t first);
    void runFinally(const Action& body, const Action& finalizer);
    void assign(const python::Expr& target, Value value);
    void unpack(const python::Collection& targets, Value value);

    // loops.cpp
    void runFor(const python::For& loop);
    void runWhile(const python::While& loop);
    /// Gives whether it ended without a `break`, as a condition.
    Value iterate(const python::Node& site, Value iterable, const Round& round);
    /// Runs `round` until it gives false. Nothing if a run decides the rounds, and then it has no effect.
    std::optional<bool> unroll(const std::function<std::optional<bool>()>& round);
    Value emitLoop(const python::Node& site, Value range, const Round& round);
    void jump(Statement::Kind kind, Span span);
    void carryToNextRound(Loop& loop, Span span);
    Value patternOf(std::string_view name, Value entry, Value sample, Span span);
    bool connect(Value pattern, Value value, std::size_t birth, std::vector<Assignment>& assignments);
    Checkpoint checkpoint() const;
    void undoKeepingNewObjects(Heap::Mark mark, std::size_t birth);
    void restore(const Checkpoint& checkpoint);

    // expressions.cpp
    Value evaluateKind(const python::Expr& expression);
    Value evaluateName(const python::Name& name);
    Value evaluateConstant(const python::Constant& constant);
    Value evaluateString(const python::FormattedString& string);
    Value evaluateBoolean(const python::BoolOp& expression);
    Value evaluateComparison(const python::Compare& expression, Value left, std::size_t step);
    Value evaluateYield(const python::Yield& expression);

    // containers.cpp
    Value evaluateCollection(const python::Collection& collection);
    Value evaluateDict(const python::Dict& dict);
    Value evaluateComprehension(const python::Comprehension& comprehension);
    void comprehend(const python::Comprehension& comprehension, std::size_t generator, std::size_t condition,
                    Object& result);
    Value contentsOf(const Object& container, Span span);
    Value sequenceOf(Value element, Span span);
    Value tupleOf(const Values& items, Span span) { return make({.kind = Kind::List, .items = items}, span); }
    Value concatenate(Value first, Value second, Span span);
    /// Null unless it is `+` or `*` on a collection.
    Value operateOnCollections(Operator op, Value left, Value right, Span span);
    void append(Object& list, Value item, Span span);
    void setEntry(Object& dict, Value key, Value value, Span span);
    void addEntries(Object& dict, Value source, Span span);
    /// `missing` may be null.
    Value entryOf(const Object& dict, Value key, Value missing, Span span);

    // access.cpp
    Value memberOf(Value owner, std::string_view name, Span span);
    /// Null if neither the class nor its bases have it.
    static Value classMember(const Object& type, std::string_view name, int depth = 0);
    /// Whether assigning that attribute of an instance runs code of its class.
    static bool isIntercepted(const Object& type, std::string_view name);
    Value sliceOf(Value elements, Value slice, Span span);
    void setItem(Value owner, Value index, Value value, Span span);

    // calls.cpp
    Value evaluateCall(const python::Call& expression, const python::Expr* target = nullptr);
    void addArgument(Arguments& arguments, const python::Expr& argument);
    void addKeyword(Arguments& arguments, const python::Keyword& keyword);
    void bindParameters(const Object& function, const Arguments& arguments);
    Value collectArguments(const python::Parameter& parameter, std::span<const Argument> given, Value rest);
    void leave(Value value, Span span);
    bool isRunawayRecursion(const python::Node& definition) const;

    // definitions.cpp
    Value makeFunction(const python::Node& definition, std::string_view name,
                       python::List<python::Parameter> parameters);
    void defineClass(const python::ClassDef& definition);
    Value decorate(python::Exprs decorators, Value definition);
    Value instantiate(Value type, const Arguments& arguments);
    Value partial(Value function, std::vector<Argument> bound);

    // builtins.cpp and methods.cpp. These give null for what they leave to the domain.
    Value callBuiltin(std::string_view name, const Arguments& arguments);
    /// Forgets what a builtin that reaches into objects and scopes may change.
    void noteReflection(std::string_view name, const Arguments& arguments);
    Value callOnNumbers(std::string_view name, const Arguments& arguments);
    Value callOnCollections(std::string_view name, const Arguments& arguments);
    Value callOnFunctions(std::string_view name, const Arguments& arguments);
    Value defineNamedTuple(Value name, Value fields, Span span);
    Value reduce(Value iterable, Value start, Span span, const std::function<Value(Value, Value)>& combine);
    Value zip(const Values& iterables, Span span);
    Value map(Value iterable, Span span, const std::function<Value(Value)>& function);
    Value callMethod(Value owner, std::string_view name, const Arguments& arguments);
    Value callListMethod(Object& list, std::string_view name, const Arguments& arguments);
    Value callDictMethod(Object& dict, std::string_view name, const Arguments& arguments);

    const python::SemanticModel& m_model;
    Function m_output;
    Heap m_heap;
    Frame* m_globals;
    std::unordered_map<const python::Node*, Value> m_functions;
    /// By loop and chain of calls, so that a loop within a loop need not find them again.
    std::map<std::pair<const python::Node*, std::size_t>, std::vector<Carried>> m_carried;
    std::size_t m_fileStepsLeft;

    // Of the current run:
    Domain* m_domain = nullptr;
    Frame* m_frame = nullptr;
    Activation* m_activation = nullptr;
    Block* m_block = nullptr;
    std::vector<Gap> m_gaps;
    std::vector<std::pair<Value, std::size_t>> m_assumptions; ///< The selector and arm of each open branch.
    Value m_guard = nullptr;
    Section m_section = Section::None;
    std::optional<std::size_t> m_call;
    std::size_t m_callChain = 0; ///< A hash of the calls in progress.
    std::size_t m_stepsLeft = 0;
    int m_depth = 0;
    bool m_isReachable = true;
    std::optional<Span> m_limitPassedAt;
};

} // namespace kshelf::ir
