#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/checks/wrapper/rules.h"
#include "core/kb/source_file.h"

#include <algorithm>

namespace kshelf::audit {
namespace {

bool isVectorOnly(const Subject& subject, const std::string& kernel) {
    return std::ranges::any_of(subject.file.functions(), [&](const auto& function) {
        return function && function->name == kernel && function->isComplete() &&
               ir::hasSection(*function, ir::Section::Vector) && !ir::hasSection(*function, ir::Section::Cube);
    });
}

void checkHalfTheCores(const Subject& subject, Outcome& outcome) {
    for (const Launch& launch : subject.launches) {
        if (!launch.brackets || launch.dialect.empty())
            continue;
        ++outcome.examined;
        if (std::ranges::any_of(*launch.brackets, &Operand::isCubeCoreCount) && isVectorOnly(subject, launch.kernel))
            subject.report(outcome, launch.site,
                           phrase("`{}` runs on vector cores alone, but is launched on at most `core_num` of them",
                                  launch.kernel));
    }
}

} // namespace

WrapperCheck halfTheCores() {
    return {
        {.name = "half-the-cores",
         .severity = Severity::Note,
         .summary = phrase("A vector-only kernel is launched with the number of cube cores."),
         .reason = phrase(
             "The platform's `core_num` counts blocks, each with two vector cores. A vector-only launch counts vector cores, so half of them stay idle."),
         .remedy = phrase("Use `vector_core_num`.")},
        checkHalfTheCores};
}

} // namespace kshelf::audit
