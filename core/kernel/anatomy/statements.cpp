#include "core/base/algorithms.h"
#include "core/kernel/anatomy/arithmetic.h"
#include "core/kernel/anatomy/builtins.h"
#include "core/kernel/anatomy/device.h"
#include "core/kernel/anatomy/interpreter.h"

#include <utility>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;
using python::Node;

bool isPattern(const Node& target) {
    return isOneOf(target.kind, {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"});
}

/// `a` in `a.b[c].d`.
const Node& rootOf(const Node& target) {
    return target.is("attribute") || target.is("subscript") ? rootOf(target.at(0)) : target;
}

const Node& blockOf(const Node& clause) {
    const Node* block = findIf(clause.children, [](const Node& child) { return child.is("block"); });
    return block != nullptr ? *block : python::emptyNode();
}

} // namespace

Interpreter::Flow Interpreter::run(const Node& statement) {
    const Step step(*this);
    if (statement.is("expression_statement")) {
        runExpression(statement.at(0));
    } else if (statement.is("if_statement")) {
        return runIf(statement, 0);
    } else if (statement.is("for_statement")) {
        return runFor(statement);
    } else if (statement.is("while_statement")) {
        return runWhile(statement);
    } else if (statement.is("with_statement")) {
        return runWith(statement);
    } else if (statement.is("try_statement")) {
        return runTry(statement);
    } else if (statement.is("match_statement")) {
        return runMatch(statement);
    } else if (statement.kind.ends_with("_definition")) {
        define(statement);
    } else if (statement.is("return_statement")) {
        const Value value =
            (statement.at(0) ? evaluate(statement.at(0)) : Value{.kind = Kind::None}).markedWith(m_conditions);
        m_frame->result = m_frame->result ? either(*m_frame->result, value) : value;
        return Flow::Return;
    } else if (statement.is("raise_statement")) {
        return Flow::Return;
    } else if (statement.is("break_statement") || statement.is("continue_statement")) {
        return statement.is("break_statement") ? Flow::Break : Flow::Continue;
    }
    for (const python::ImportedName& name : python::importOf(statement).names) {
        const std::size_t place = statement.text.rfind(name.bound);
        if (place != std::string_view::npos)
            scope().set(statement.text.substr(place, name.bound.size()), valueOfPath(name.meaning));
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::runBlock(const Node& block) {
    for (const Node& statement : block.children) {
        if (const Flow flow = run(statement); flow != Flow::Next)
            return flow;
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::runEither(const std::function<Flow()>& first, const std::function<Flow()>& second) {
    const Step step(*this);
    scope().beginBranch();
    const Flow firstFlow = first();
    const Scope::Changes firstChanges = scope().endBranch();
    scope().beginBranch();
    const Flow secondFlow = second();
    const Scope::Changes secondChanges = scope().endBranch();
    spend(firstChanges.size() + secondChanges.size());

    // What a returning branch assigned is not seen afterwards.
    scope().merge(firstFlow == Flow::Return ? secondChanges : firstChanges,
                  secondFlow == Flow::Return ? firstChanges : secondChanges);
    m_frame->leftEarly = m_frame->leftEarly || firstFlow != secondFlow;
    if (firstFlow == secondFlow)
        return firstFlow;
    return firstFlow == Flow::Next || secondFlow == Flow::Next ? Flow::Next : Flow::Continue;
}

Interpreter::Flow Interpreter::runIf(const Node& statement, std::size_t clause) {
    const Step step(*this);
    // The statement's children are its condition, its block, and then its further clauses.
    const Node& current = clause == 0 ? statement : statement.at(clause + 1);
    if (!current["condition"])
        return runBlock(blockOf(current));
    const Value condition = evaluate(current["condition"]);
    const Marks outer = m_conditions;
    m_conditions.knobs |= condition.marks.knobs;
    const auto taken = [&] { return runBlock(current["consequence"]); };
    const auto passed = [&] { return runIf(statement, clause + 1); };
    const auto truth = condition.truth();
    const Flow flow = !truth ? runEither(taken, passed) : *truth ? taken() : passed();
    m_conditions = outer;
    return flow;
}

Interpreter::Flow Interpreter::runAnyOf(const std::vector<const Node*>& blocks, std::size_t first) {
    const auto runFirst = [&] { return runBlock(*blocks[first]); };
    return first + 1 == blocks.size() ? runFirst() : runEither(runFirst, [&] { return runAnyOf(blocks, first + 1); });
}

Interpreter::Flow Interpreter::runTry(const Node& statement) {
    const Node& body = statement["body"];
    // An import that fails leaves no kernel to look at.
    const bool importsOnly = allOf(body.children, [](const Node& inner) { return contains(inner.kind, "import"); });
    std::vector<const Node*> ways{&body};
    for (const Node& clause : statement.children) {
        if (clause.kind.starts_with("except") && !importsOnly)
            ways.push_back(&blockOf(clause));
    }
    Flow flow = runAnyOf(ways, 0);
    for (const Node& clause : statement.children) {
        if (flow == Flow::Next && clause.is("else_clause"))
            flow = runAnyOf({&blockOf(clause), ways.size() > 1 ? &python::emptyNode() : &blockOf(clause)}, 0);
        else if (clause.is("finally_clause"))
            runBlock(blockOf(clause));
    }
    return flow;
}

Interpreter::Flow Interpreter::runMatch(const Node& statement) {
    std::vector<const Node*> ways{&python::emptyNode()};
    for (const Node& clause : statement["body"].children)
        ways.push_back(&blockOf(clause));
    return runAnyOf(ways, 0);
}

Interpreter::Flow Interpreter::runWith(const Node& statement) {
    Section section = Section::None;
    for (const Node& item : statement.at(0).children) {
        const Node& value = item["value"].is("as_pattern") ? item["value"].at(0) : item["value"];
        const Value callee = evaluate(value["function"]);
        if (callee.is(Kind::Word) && isOneOf(callee.text, {"section_cube", "section_vector"}))
            section = callee.text == "section_cube" ? Section::Cube : Section::Vector;
        assign(item["value"]["alias"].at(0), {}, 0);
    }
    if (section == Section::None || m_device == nullptr)
        return runBlock(statement["body"]);

    // Each kind of core runs only its own sections, so what follows may or may not see this one's assignments.
    const Section outer = m_device->enterSection(section);
    scope().beginBranch();
    runBlock(statement["body"]);
    scope().merge(scope().endBranch(), {});
    m_device->enterSection(outer);
    return Flow::Next;
}

Interpreter::Flow Interpreter::runFor(const Node& loop) {
    const Value sequence = evaluate(loop["right"]);
    const bool holdsConstants = std::exchange(m_frame->holdsConstants, false);
    Flow flow = Flow::Next;
    if (sequence.is(Kind::List)) {
        std::size_t round = 0;
        flow = runRounds(loop, [&]() -> std::optional<bool> {
            if (round < sequence.items().size())
                assign(loop["left"], sequence.item(round).markedWith(sequence.marks), SIZE_MAX);
            return round++ < sequence.items().size();
        });
    } else {
        runOpenLoop(loop, [&] { assign(loop["left"], unknownFrom({sequence}), SIZE_MAX); });
    }
    m_frame->holdsConstants = holdsConstants;
    return flow;
}

Interpreter::Flow Interpreter::runWhile(const Node& loop) {
    const bool holdsConstants = std::exchange(m_frame->holdsConstants, false);
    const Flow flow = runRounds(loop, [&] {
        const auto truth = evaluate(loop["condition"]).truth();
        // In a kernel the loop runs on the device, however well its bounds are known.
        return m_frame->leftEarly || (m_device != nullptr && truth.value_or(true)) ? std::nullopt : truth;
    });
    m_frame->holdsConstants = holdsConstants;
    return flow;
}

/// Goes round by round while `nextRound` knows whether there is another.
Interpreter::Flow Interpreter::runRounds(const Node& loop, const std::function<std::optional<bool>()>& nextRound) {
    const bool leftBefore = std::exchange(m_frame->leftEarly, false);
    Flow flow = Flow::Next;
    std::optional<bool> another = true;
    while (flow != Flow::Break && flow != Flow::Return) {
        spend(1);
        another = nextRound();
        if (!another.value_or(false))
            break;
        flow = runBlock(loop["body"]);
    }
    if (!another)
        runOpenLoop(loop, [&] { evaluate(loop["condition"]); });
    else if (m_frame->leftEarly)
        loosenAssigned(loop);
    else if (!*another)
        flow = runBlock(blockOf(loop["alternative"]));
    m_frame->leftEarly = m_frame->leftEarly || leftBefore;
    return flow == Flow::Return ? flow : Flow::Next;
}

/// A loop that runs an unknown number of times.
void Interpreter::runOpenLoop(const Node& loop, const std::function<void()>& startRound) {
    // A further round is needed only when handles change places between rounds.
    constexpr int mostRounds = 4;
    loosenAssigned(loop);
    bool settled = false;
    for (int round = 0; round < mostRounds && !settled; ++round) {
        scope().beginBranch();
        startRound();
        runBlock(loop["body"]);
        const Scope::Changes changes = scope().endBranch();
        spend(changes.size());
        settled = allOf(changes, [&](const auto& change) {
            const Value* before = scope().own(change.first);
            return before == nullptr || before->allBuffers() == either(*before, change.second).allBuffers();
        });
        scope().merge(changes, {});
    }
    runAnyOf({&blockOf(loop["alternative"]), &python::emptyNode()}, 0);
}

void Interpreter::loosenAssigned(const Node& node) {
    spend(1);
    if (node.kind.ends_with("assignment") || node.is("for_statement")) {
        python::walk(node["left"], [&](const Node& name) {
            const bool assigned = name.is("identifier") && (isPattern(node["left"]) || &name == &node["left"]);
            if (const Value* value = assigned ? scope().own(name.text) : nullptr)
                scope().set(name.text, loosened(*value));
        });
    }
    for (const Node& child : node.children) {
        if (child.is("block") || child.kind.ends_with("_statement") || child.kind.ends_with("_clause") ||
            child.kind.ends_with("assignment"))
            loosenAssigned(child);
    }
}

void Interpreter::runExpression(const Node& expression) {
    if (expression.kind.ends_with("assignment")) {
        runAssignment(expression);
        return;
    }
    const Node& object = rootOf(expression["function"]["object"]);
    const Scope* owner = object.is("identifier") ? scope().ownerOf(object.text) : nullptr;
    const Value* value = owner != nullptr ? owner->own(object.text) : nullptr;
    if (value != nullptr && ((value->is(Kind::List) && &object == &expression["function"]["object"]) ||
                             (m_device == nullptr && value->parts)))
        mutate(expression);
    else if (m_device != nullptr)
        evaluate(expression);
}

Value Interpreter::runAssignment(const Node& assignment) {
    const Step step(*this);
    const Node& right = assignment["right"];
    if (!right)
        return {};
    const std::size_t tilesBefore = m_device != nullptr ? m_device->tileCount() : 0;
    Value value = right.is("assignment") ? runAssignment(right) : evaluate(right);
    if (const std::string_view operation = assignment["operator"].text; !operation.empty())
        value = applyBinary(operation.substr(0, operation.size() - 1), evaluate(assignment["left"]), value);
    assign(assignment["left"], value, tilesBefore);
    return value;
}

void Interpreter::assign(const Node& target, const Value& value, std::size_t tilesBefore) {
    if (target.is("identifier")) {
        if (m_device != nullptr && tilesBefore < m_device->tileCount())
            m_device->nameTiles(std::string(target.text), value, tilesBefore);
        bind(target.text, value);
    } else if (isPattern(target)) {
        const bool fits = (value.is(Kind::List) || value.is(Kind::Record)) && value.text != "dict" &&
                          value.items().size() == target.children.size();
        for (std::size_t index = 0; index < target.children.size(); ++index)
            assign(target.at(index), fits ? value.item(index).markedWith(value.marks) : unknownFrom({value}),
                   tilesBefore);
    } else if (target.is("list_splat_pattern")) {
        assign(target.at(0), unknownFrom({value}), SIZE_MAX);
    } else if (target.is("subscript") || target.is("attribute")) {
        assignInto(target);
    }
}

/// `x[i] = ...` or `x.field = ...`.
void Interpreter::assignInto(const Node& target) {
    const Value container = evaluate(target.at(0));
    if (m_device != nullptr && target.is("subscript")) {
        for (std::size_t index = 1; index < target.children.size(); ++index)
            evaluate(target.at(index));
        if (!container.buffers.empty())
            m_device->accessElement(container, target, true);
    }
    const std::string_view name = rootOf(target).text;
    Scope* owner = container.is(Kind::List) || container.is(Kind::Record) ? scope().ownerOf(name) : nullptr;
    if (owner != nullptr)
        owner->set(name, m_device != nullptr ? loosened(*owner->own(name)) : Value());
}

/// A statement such as `addresses.append(...)`.
void Interpreter::mutate(const Node& call) {
    const Node& object = call["function"]["object"];
    const std::string_view name = rootOf(object).text;
    const std::string_view method = call["function"]["attribute"].text;
    const Call arguments = argumentsOf(call);
    Scope* owner = scope().ownerOf(name);
    Value changed{.buffers = owner->own(name)->allBuffers()};
    if (owner == &scope() && object.is("identifier") && (method == "append" || method == "extend"))
        changed = applyBinary("+", *owner->own(name),
                              method == "append" ? Value::list(arguments.positional) : arguments.get({}, 0));
    spend(changed.weight());
    owner->set(name, std::move(changed));
}

void Interpreter::define(const Node& statement) {
    const Node& definition = python::undecorated(statement);
    Value value = definition.is("class_definition") ? makeClass(definition) : makeFunction(statement);
    if (m_device == nullptr && value.is(Kind::Function))
        m_functions.insert_or_assign(&definition, value);
    scope().set(definition["name"].text, std::move(value));
}

} // namespace kshelf::folding
