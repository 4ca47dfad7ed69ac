#include "core/base/text.h"
#include "core/checks/kernel/kernel_subject.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::checks {
namespace {

using namespace ir;

void examineDtypes(const KernelSubject& subject, const Operation& operation, const DtypeRule& rule, Outcome& outcome) {
    const Argument* first = nullptr;
    std::string firstDtype;
    for (const std::string& parameter : rule.parameters) {
        const Argument* argument = operation.find(parameter);
        if (argument == nullptr || (argument->role == Role::Option && !operation.name.starts_with("vf.")))
            continue;
        const std::string dtype = elementTypeOf(subject.function, argument->value);
        if (!dtypeBits(dtype)) {
            subject.skip(outcome, argument->span);
            continue;
        }
        ++outcome.examined;
        const std::string_view written = subject.function.textOf(argument->span);
        if (first == nullptr && !rule.dtypes.empty() && !contains(rule.dtypes, dtype)) {
            subject.report(outcome, operation,
                           phrase("`{}` is {}, but `{}` takes only {} there.", written, dtype, spelt(operation.name),
                                  boost::join(rule.dtypes, ", ")),
                           argument->span);
            return;
        }
        if (first == nullptr) {
            first = argument;
            firstDtype = dtype;
            continue;
        }
        // 4-bit elements lie two to a byte, so they travel in tensors of bytes.
        const auto widthOf = [](const std::string& each) { return std::max(dtypeBits(each).value_or(0), 8); };
        if (rule.dtypes.empty() ? widthOf(dtype) == widthOf(firstDtype) : dtype == firstDtype)
            continue;
        subject.report(outcome, operation,
                       phrase("`{}` is {} and `{}` is {}, but `{}` does not convert between them.",
                              subject.function.textOf(first->span), firstDtype, written, dtype, spelt(operation.name)),
                       argument->span);
        return;
    }
}

/// The fixpipe converts what it carries, and so does a move to the bias table.
bool mayConvert(const Function& function, const Operation& operation) {
    const Argument* destination = operation.find("dst_tile");
    return !operation.info->routes.empty() &&
           (operation.pipe.value_or(Pipe::Fix) == Pipe::Fix ||
            (destination != nullptr && spaceOfValue(function, destination->value) == Space::Bias));
}

void checkOperandDtype(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr)
            continue;
        for (const DtypeRule& rule : operation.info->dtypes) {
            if (!rule.dtypes.empty() || !mayConvert(subject.function, operation))
                examineDtypes(subject, operation, rule, outcome);
        }
    }
}

} // namespace

KernelCheck operandDtype() {
    return {
        {.name = "operand-dtype",
         .severity = Severity::Error,
         .summary = phrase("An operand has a dtype that the operation does not take."),
         .reason = phrase(
             "Most operations need one dtype for all their operands, and many take only some dtypes. A load copies bytes and converts nothing."),
         .remedy = phrase("Convert with `pl.cast` or `vf.astype` first, or declare the tile with the right dtype.")},
        checkOperandDtype};
}

} // namespace kshelf::checks
