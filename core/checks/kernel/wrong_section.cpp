#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

/// A transfer belongs to the core that owns its source, or its destination if it comes from GM.
Section sectionNeededBy(const Function& function, const Operation& operation) {
    if (operation.info->section != Section::None || operation.info->family != OperationInfo::Family::Transfer)
        return operation.info->section;
    const Argument* source = operation.find("src_tile");
    const Argument* tile = source != nullptr ? source : operation.find("dst_tile");
    const Space space = tile != nullptr ? spaceOfValue(function, tile->value) : Space::Unknown;
    if (space == Space::Unknown || space == Space::Gm)
        return Section::None;
    return space == Space::Ub ? Section::Vector : Section::Cube;
}

void checkWrongSection(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    std::set<std::size_t> reportedCalls;
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr || operation.section == Section::None)
            continue;
        const Section needed = sectionNeededBy(subject.function, operation);
        outcome.examined += needed != Section::None ? 1 : 0;
        if (needed == Section::None || needed == operation.section)
            continue;
        const auto message = [&](std::string_view name) {
            return phrase("`{}` needs `section_{}`, but stands in `section_{}`.", name, sectionName(needed),
                          sectionName(operation.section));
        };
        const auto call = vectorCallOf(subject.function, operation);
        if (!call)
            subject.report(outcome, operation, message(spelt(operation.name)));
        else if (reportedCalls.insert(*call).second)
            subject.report(outcome, subject.function.calls[*call].span, message(subject.function.calls[*call].name));
    }
}

} // namespace

KernelCheck wrongSection() {
    return {
        {.name = "wrong-section",
         .severity = Severity::Error,
         .summary = phrase("An operation stands in the section of a core that cannot run it."),
         .reason = phrase(
             "The cube core has L1, the L0 buffers and the pipes MTE1, M and FIX. The vector cores have UB and pipe V. Each section is compiled for its own kind of core alone."),
         .remedy = phrase("Move the operation into the other kind of section.")},
        checkWrongSection};
}

} // namespace kshelf::checks
