#include "core/base/algorithms.h"
#include "core/deliver/audit/follow/follower.h"
#include "core/python/imports.h"

#include <utility>

namespace kshelf::audit {

using python::Node;

namespace {

/// The condition without brackets and `not`s, which flip `holds`.
const Node& bare(const Node& condition, bool& holds) {
    const Node* node = &condition;
    for (; node->is("not_operator") || node->is("parenthesized_expression"); node = &node->at(0))
        holds = holds != node->is("not_operator");
    return *node;
}

/// One spelling for `a == b` and `a != b`, and for the other pairs of opposites.
std::string spellingOf(const Node& condition, bool& holds) {
    static const std::map<std::string_view, std::string_view> opposites{
        {"!=", "=="}, {"is not", "is"}, {"not in", "in"}, {">=", "<"}, {"<=", ">"}};
    if (!condition.is("comparison_operator") || condition.children.size() != 3)
        return std::string(condition.text.substr(0, 200)) + ' ' + std::to_string(condition.text.size());
    std::string_view sign = condition.at(1).kind;
    if (const auto found = opposites.find(sign); found != opposites.end()) {
        sign = found->second;
        holds = !holds;
    }
    return std::string(condition.at(0).text) + ' ' + std::string(sign) + ' ' + std::string(condition.at(2).text);
}

bool isSplat(const Node& node) {
    return node.kind.starts_with("list_splat");
}

const Node& blockOf(const Node& clause) {
    const Node* block = findIf(clause.children, [](const Node& child) { return child.is("block"); });
    return block != nullptr ? *block : python::emptyNode();
}

} // namespace

void Follower::run(const Node& statement) {
    nest(statement, [&] {
        if (statement.is("block")) {
            for (const Node& inner : statement.children)
                run(inner);
            return;
        }
        if (!statement || runSimple(statement))
            return;
        ++frame().branches;
        if (statement.is("if_statement"))
            runIf(statement);
        else if (statement.is("for_statement") || statement.is("while_statement"))
            runLoop(statement);
        else if (statement.is("try_statement"))
            runTry(statement);
        else if (statement.is("with_statement"))
            runWith(statement);
        else if (statement.is("match_statement"))
            runMatch(statement);
        --frame().branches;
    });
}

bool Follower::runSimple(const Node& statement) {
    const std::string_view kind = statement.kind;
    if (kind.ends_with("_definition")) {
        bind(python::undecorated(statement)["name"].text, define(statement));
    } else if (kind.starts_with("import")) {
        for (const python::ImportedName& name : python::importOf(statement).names)
            bind(name.bound, valueOf(Kind::External, name.meaning));
    } else if (kind == "return_statement") {
        const Value value = statement.at(0) ? evaluate(statement.at(0)) : valueOf(Kind::None);
        merge(frame().returned, value);
        frame().exits.emplace_back(statement.span.begin, std::exchange(m_paths, {}));
    } else if (kind == "assert_statement") {
        const Value value = condition(statement.at(0));
        evaluate(statement.at(1));
        test(statement.at(0), true, value);
    } else if (isOneOf(kind, {"expression_statement", "raise_statement", "print_statement"})) {
        for (const Node& part : statement.children)
            evaluate(part);
        if (kind == "raise_statement")
            m_paths = {};
    } else if (isOneOf(kind, {"break_statement", "continue_statement"}) && !frame().loops.empty()) {
        Loop& loop = frame().loops.back();
        join(kind == "break_statement" ? loop.broken : loop.continued, save(statement));
        m_paths = {};
    } else if (isOneOf(kind, {"global_statement", "nonlocal_statement"})) {
        for (const Node& name : statement.children)
            appendOnce(frame().outerNames, name.text);
    } else {
        return false;
    }
    return true;
}

/// Goes on with the paths on which the condition, whose value is `value`, comes out as `holds`.
void Follower::test(const Node& condition, bool holds, const Value& value) {
    if (truthOf(value) == !holds)
        m_paths = {};
    const Node& core = bare(condition, holds);
    narrow(core, holds);
    const std::string spelling = spellingOf(core, holds);
    m_paths.assume(std::to_string(frame().calledAt) + ' ' + spelling, holds);
}

/// A value that may be a tensor or something else is no tensor where a test of its type has said so.
void Follower::narrow(const Node& condition, bool holds) {
    const std::string_view function = condition["function"].text;
    const Node& tested = condition["arguments"].at(0);
    if (!tested.is("identifier") || (function != "isinstance" && !function.ends_with("is_tensor")))
        return;
    const std::string_view types = condition["arguments"].at(1).text;
    const bool asksForTensor = types.empty() || contains(types, "Tensor");
    const auto variable = frame().scope->fields.find(tested.text);
    if (asksForTensor == holds || variable == frame().scope->fields.end())
        return;
    for (Atom& atom : variable->second) {
        if (atom.is(Kind::Unknown))
            atom = {.name = originAt(condition)};
    }
}

void Follower::runIf(const Node& statement) {
    State after;
    const auto branch = [&](const Node& clause) {
        const Value value = condition(clause["condition"]);
        const State before = save(clause);
        test(clause["condition"], true, value);
        run(clause["consequence"]);
        join(after, save(clause));
        restore(before);
        test(clause["condition"], false, value);
    };
    branch(statement);
    for (const Node& clause : statement.children) {
        if (clause.is("elif_clause"))
            branch(clause);
        else if (clause.is("else_clause"))
            run(clause["body"]);
    }
    join(after, save(statement));
    restore(after);
}

/// Twice shows what one round hands to the next. A loop is taken to run at least once.
void Follower::repeat(const Node& at, const Action& body, const Action& otherwise) {
    const Fields before = save(at).variables;
    frame().loops.emplace_back();
    ++m_loops;
    State ended;
    for (int round = 0; round < 2; ++round) {
        body();
        State state = save(at);
        join(state, std::exchange(frame().loops.back().continued, {}));
        join(ended, state);
        restore(state);
    }
    --m_loops;
    const State broken = std::move(frame().loops.back().broken);
    frame().loops.pop_back();
    for (const auto& [name, value] : before)
        merge(ended.variables[name], value);
    restore(ended);
    if (otherwise)
        otherwise();
    State after = save(at);
    join(after, broken);
    restore(after);
}

void Follower::runLoop(const Node& statement) {
    const bool isFor = statement.is("for_statement");
    const Value elements = isFor ? elementsOf(evaluate(statement["right"]), statement["right"]) : Value();
    const auto body = [&] {
        if (isFor)
            assign(statement["left"], elements);
        else
            condition(statement["condition"]);
        run(statement["body"]);
    };
    repeat(statement, body, [&] {
        if (statement["condition"].is("true"))
            m_paths = {};
        run(statement["alternative"]["body"]);
    });
}

void Follower::runTry(const Node& statement) {
    State before = save(statement);
    run(statement["body"]);
    // A handler sees what the body has assigned, but a launch that raised does not count.
    for (const auto& [name, value] : save(statement).variables)
        merge(before.variables[name], value);
    const auto clausesOf = [&](std::string_view start, const std::function<void(const Node&)>& action) {
        for (const Node& clause : statement.children) {
            if (clause.kind.starts_with(start))
                action(blockOf(clause));
        }
    };
    clausesOf("else", [&](const Node& block) { run(block); });
    State after = save(statement);
    clausesOf("except", [&](const Node& block) {
        restore(before);
        run(block);
        join(after, save(block));
    });
    restore(after);
    clausesOf("finally", [&](const Node& block) { run(block); });
}

void Follower::runWith(const Node& statement) {
    for (const Node& item : statement.at(0).children) {
        const Node& written = item["value"];
        const Value manager = evaluate(written.is("as_pattern") ? written.at(0) : written);
        if (sortOf(manager) == Sort::Object) {
            for (const char* method : {"__enter__", "__exit__"})
                call(attribute(manager, method, item), {.open = true}, item);
        }
        if (written.is("as_pattern"))
            assign(written["alias"].at(0), manager);
    }
    run(statement["body"]);
}

void Follower::runMatch(const Node& statement) {
    evaluate(statement["subject"]);
    const State before = save(statement);
    State after;
    bool exhaustive = false;
    for (const Node& clause : statement["body"].children) {
        restore(before);
        python::walk(clause.at(0), [&](const Node& part) {
            if (part.is("dotted_name") && part.children.size() == 1 && !clause.at(0).at(0).is("class_pattern"))
                bind(part.text, valueOf(Kind::Unknown, originAt(part)));
        });
        condition(clause["guard"].at(0));
        run(clause["consequence"]);
        join(after, save(clause));
        const Node& pattern = clause.at(0).at(0);
        const bool takesAll = clause.at(0).text == "_" || (pattern.is("dotted_name") && pattern.children.size() == 1);
        exhaustive = exhaustive || (takesAll && !clause["guard"]);
    }
    if (!exhaustive)
        join(after, before);
    restore(after);
}

void Follower::assign(const Node& target, const Value& value) {
    if (target.is("identifier"))
        return bind(target.text, value);
    if (!target.is("attribute") && !target.is("subscript"))
        return nest(target, [&] { unpack(target, value); });
    const Value owner = evaluate(target.at(0));
    const Value key = target.is("subscript") ? evaluate(target.at(1)) : Value();
    if (target.is("subscript") && isTensor(owner))
        recordUse(Step::Kind::Index, target, target.text);
    for (const Atom& atom : owner) {
        if (atom.is(Kind::Instance) && target.is("attribute")) {
            merge(atom.object->fields[std::string(target["attribute"].text)], value);
        } else if (atom.is(Kind::Sequence) || atom.is(Kind::Mapping)) {
            atom.object->absorb(target.at(1).is("slice") ? elementsOf(value, target) : value);
            if (key.size() == 1 && key.front().is(Kind::Plain) && !key.front().name.empty())
                merge(atom.object->fields[key.front().name], value);
        }
    }
}

void Follower::unpack(const Node& target, const Value& value) {
    const std::size_t count = target.children.size();
    const bool splat = anyOf(target.children, isSplat);
    if (count == 1 && !splat && !contains(target.text, ",") && !target.text.starts_with('['))
        return assign(target.at(0), value);
    for (std::size_t index = 0; index < count; ++index) {
        Value part;
        for (const Atom& atom : value) {
            const bool ordered = atom.is(Kind::Sequence) || atom.is(Kind::Instance);
            if (ordered && atom.object->exact && atom.object->items.size() == count && !splat)
                merge(part, atom.object->items[index]);
            else if (atom.is(Kind::Unknown)) // the items of a pair need not be of one kind
                merge(part, valueOf(Kind::Unknown, originAt(target.at(index))));
            else if (!atom.is(Kind::Tensor) || isTensor(value))
                merge(part, elementsOf({atom}, target));
        }
        if (isSplat(target.at(index)))
            assign(target.at(index).at(0), sequenceOf(part));
        else
            assign(target.at(index), part);
    }
}

} // namespace kshelf::audit
