#include "core/checks/kernel/analysis/names.h"
#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void reportName(const KernelSubject& subject, const Operation& operation, std::string_view name, Span span,
                const std::vector<std::string_view>& known, Outcome& outcome) {
    const std::string_view nearest = nearestTo(name, known);
    Finding& finding = subject.report(
        outcome, operation,
        nearest.empty() ? phrase("PyPTO-Pro has no `{}`.", spelt(name))
                        : phrase("PyPTO-Pro has no `{}`. The nearest name is `{}`.", spelt(name), spelt(nearest)),
        span);
    // Only the words that are written at the span can be replaced.
    const std::string_view written = subject.function.textOf(span);
    const std::string_view words = written.ends_with(name) ? name : lastWordOf(name);
    const std::string_view unwritten = name.substr(0, name.size() - words.size());
    if (!nearest.empty() && written.ends_with(words) && nearest.starts_with(unwritten) &&
        (!unwritten.empty() || !nearest.starts_with("vf.")))
        finding.fix =
            subject.replacement({span.end - words.size(), span.end}, std::string(nearest.substr(unwritten.size())));
}

std::vector<std::string_view> operationNames() {
    std::vector<std::string_view> names;
    for (const OperationInfo& info : operationTable())
        names.emplace_back(info.name);
    return names;
}

std::vector<std::string_view> otherNames() {
    std::vector<std::string_view> names;
    for (const auto& [name, version] : apiNames())
        names.emplace_back(name);
    return names;
}

void run(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    for (const Operation& operation : subject.function.operations) {
        ++outcome.examined;
        if (operation.info == nullptr && !apiNames().contains(operation.name))
            reportName(subject, operation, operation.name, operation.nameSpan, operationNames(), outcome);
        for (const Argument& argument : operation.arguments) {
            for (const Value name : dslNamesIn(argument.value)) {
                if (!apiNames().contains(name->text) && findOperation(name->text) == nullptr)
                    reportName(subject, operation, name->text, argument.span, otherNames(), outcome);
            }
        }
    }
}

} // namespace

KernelCheck unknownOperation() {
    return {
        {.name = "unknown-operation",
         .severity = Severity::Error,
         .summary = phrase("A kernel uses a name that no known version of the API has."),
         .reason = phrase(
             "The compiler passes a name that it does not know on to its back end, so a misspelt operation fails late and far from its cause. Enums, their members and dtypes are examined too."),
         .remedy = phrase(
             "Correct the name. If your SDK is newer than this program and has it, add the finding to a baseline.")},
        run};
}

} // namespace kshelf::checks
