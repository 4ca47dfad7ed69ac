#include "core/base/text.h"
#include "core/checks/kernel/kernel_subject.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::checks {
namespace {

using namespace ir;

void examineRoute(const KernelSubject& subject, const Operation& operation, Outcome& outcome) {
    const Argument* to = operation.find("dst_tile");
    const Argument* from = operation.find("src_tile");
    if (operation.pipe || to == nullptr || from == nullptr)
        return;
    const Space source = spaceOfValue(subject.function, from->value);
    const Space destination = spaceOfValue(subject.function, to->value);
    if (source != Space::Unknown && destination != Space::Unknown && source != Space::Gm && destination != Space::Gm)
        subject.report(outcome, operation,
                       phrase("`{}` has no route from {} to {}.", spelt(operation.name), spaceName(source),
                              spaceName(destination)));
}

void examineSpaceOf(const KernelSubject& subject, const Operation& operation, const Argument& argument,
                    Outcome& outcome) {
    const ParameterInfo* parameter = operation.info->parameter(argument.parameter);
    if (parameter == nullptr || argument.role == Role::Option || !parameter->takes(Sort::Tile))
        return;
    const Space space = spaceOfValue(subject.function, argument.value);
    if (space == Space::Unknown) {
        subject.skip(outcome, argument.span);
        return;
    }
    ++outcome.examined;
    if (space == Space::Gm || parameter->spaces.empty() || std::ranges::count(parameter->spaces, space) > 0)
        return;
    Strings spaces;
    for (const Space each : parameter->spaces)
        spaces.emplace_back(spaceName(each));
    subject.report(outcome, operation,
                   phrase("`{}` is in {}, but `{}` of `{}` must be in {}.", subject.function.textOf(argument.span),
                          spaceName(space), parameter->name, spelt(operation.name),
                          boost::join(spaces, phrase(" or "))),
                   argument.span);
}

void checkOperandSpace(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr)
            continue;
        for (const Argument& argument : operation.arguments)
            examineSpaceOf(subject, operation, argument, outcome);
        if (!operation.info->routes.empty())
            examineRoute(subject, operation, outcome);
    }
}

} // namespace

KernelCheck operandSpace() {
    return {
        {.name = "operand-space",
         .severity = Severity::Error,
         .summary = phrase("A tile is in a memory space that the operation cannot reach."),
         .reason = phrase(
             "Vector operations work in UB, and a matrix product reads L0A and L0B and writes L0C. Loads reach UB and L1, stores leave UB and L0C, and `move` has a fixed set of routes."),
         .remedy = phrase("Correct `target_memory`, or move the data there first.")},
        checkOperandSpace};
}

} // namespace kshelf::checks
