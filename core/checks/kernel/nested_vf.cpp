#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

bool needsAssignment(const Operation& operation) {
    using Yield = OperationInfo::Result;
    if (operation.info == nullptr || operation.name == "vf.bit_cast" ||
        operation.info->family == OperationInfo::Family::Setting)
        return false;
    const Yield result = operation.info->result;
    return result == Yield::Register || result == Yield::Accumulator || result == Yield::Pair || result == Yield::Mask;
}

void checkNestedVf(const KernelSubject& subject, Outcome& outcome) {
    for (const Operation& outer : subject.function.operations) {
        if (!outer.name.starts_with("vf."))
            continue;
        ++outcome.examined;
        for (const Argument& argument : outer.arguments) {
            const Operation* inner = producerOf(subject.function, argument.value);
            if (inner != nullptr && argument.span.holds(inner->span.begin) && needsAssignment(*inner))
                subject.report(outcome, *inner,
                               phrase("`{}` is nested in `{}`.", spelt(inner->name), spelt(outer.name)));
        }
    }
}

} // namespace

KernelCheck nestedVf() {
    return {
        {.name = "nested-vf",
         .severity = Severity::Error,
         .summary = phrase("A `vf` call that gives a register is nested in another call."),
         .reason = phrase(
             "The compiler declares a register from the name that the call is assigned to, and refuses the call anywhere else. Only `vf.bit_cast` and the calls that make masks or addresses may be nested."),
         .remedy = phrase("Assign the inner call to a name first.")},
        checkNestedVf};
}

} // namespace kshelf::checks
