#include "core/base/work.h"
#include "core/checks/integrity/rules.h"
#include "core/evidence/test_functions.h"

#include <algorithm>

namespace kshelf::integrity {
namespace {

void findAssertless(const Subject& subject, Outcome& outcome) {
    const auto& rows = subject.snapshot().rows();
    Outcomes parts(rows.size(), {.rule = outcome.rule});
    forEachInParallel(rows.size(), [&](std::size_t i) {
        const SourcePtr file = rows[i].claim == Claim::Validated ? subject.snapshot().file(rows[i].path) : nullptr;
        std::vector<TestFunction> tests =
            file && file->code() ? testFunctionsOf(*file->code()) : std::vector<TestFunction>();
        std::erase_if(tests, [](const TestFunction& test) { return test.isMainBlock; });
        parts[i].examined = tests.empty() ? 0 : 1;
        if (!tests.empty() && std::ranges::none_of(tests, &TestFunction::canFail))
            parts[i].report(file->path(), tests.front().line, 0,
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
