#include "core/base/work.h"
#include "core/checks/integrity/rules.h"
#include "core/python/lexer.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <set>

namespace kshelf::integrity {
namespace {

bool canFail(std::string_view code) {
    return std::ranges::any_of(python::tokenize(code), [&](const python::Token& token) {
        const std::string_view word = token.span.in(code);
        return token.kind == python::Token::Kind::Name &&
               (boost::contains(word, "assert") || isOneOf(word, {"raise", "raises", "fail"}));
    });
}

bool isTestFunction(const Statement& statement) {
    return statement.opensScope && std::ranges::any_of(statement.binds, [](const std::string& name) {
               return lower(name).starts_with("test");
           });
}

/// Follows the file's own helpers, but not into a kernel or its wrapper, whose checks are of arguments, not of results.
bool someTestAsserts(const SourceFile& file) {
    const auto& statements = file.code()->statements;
    std::vector<const Statement*> pending;
    std::set<const Statement*> seen;
    for (const Statement& statement : statements) {
        if (isTestFunction(statement))
            pending.push_back(&statement);
    }
    while (!pending.empty()) {
        const Statement* statement = pending.back();
        pending.pop_back();
        if (!seen.insert(statement).second)
            continue;
        if (canFail(statement->span.in(file.text())))
            return true;
        for (const Statement& other : statements) {
            const bool isUsed = std::ranges::any_of(
                statement->reads, [&](const python::Reference* read) { return contains(other.binds, read->name->id); });
            if (isUsed && other.opensScope && other.role != Role::Kernel &&
                !boost::contains(other.label(file.text()), "wrapper"))
                pending.push_back(&other);
        }
    }
    return false;
}

void findAssertless(const Subject& subject, Outcome& outcome) {
    const auto& rows = subject.snapshot().rows();
    Outcomes parts(rows.size(), {.rule = outcome.rule});
    forEachInParallel(rows.size(), [&](std::size_t i) {
        const SourcePtr file = rows[i].claim == Claim::Validated ? subject.snapshot().file(rows[i].path) : nullptr;
        if (!file || !file->code())
            return;
        const auto test = std::ranges::find_if(file->code()->statements, isTestFunction);
        parts[i].examined = test != file->code()->statements.end() ? 1 : 0;
        if (parts[i].examined > 0 && !someTestAsserts(*file))
            parts[i].report(file->path(), test->lines.first, 0,
                            phrase("no test of this validated sample asserts anything"));
    });
    for (const Outcome& part : parts)
        outcome.merge(part);
}

} // namespace

IntegrityCheck assertlessTest() {
    return {{.name = "assertless-test",
             .severity = Severity::Warning,
             .summary = phrase("A validated sample has tests, and none of them can fail on a wrong result."),
             .reason = phrase(
                 "A test that only prints passes whatever the kernel computes, so running it again proves nothing."),
             .remedy = phrase("Compare the result with a reference, with `assert` or `torch.testing.assert_close`.")},
            findAssertless};
}

} // namespace kshelf::integrity
