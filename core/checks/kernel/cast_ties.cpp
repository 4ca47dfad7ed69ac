#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkCastTies(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    for (const Operation& operation : function.operations) {
        const Argument* out = operation.name == "cast" ? operation.find("out") : nullptr;
        const Argument* source = out != nullptr ? operation.find("src") : nullptr;
        if (source == nullptr)
            continue;
        const std::string from = elementTypeOf(function, source->value);
        const std::string to = elementTypeOf(function, out->value);
        if (!dtypeBits(from) || !dtypeBits(to) || !operation.hasAllArguments) {
            subject.skip(outcome, operation.span);
            continue;
        }
        ++outcome.examined;
        if (operation.find("mode") != nullptr || from != "fp32" || (to != "fp16" && to != "bf16"))
            continue;
        Finding& finding =
            subject.report(outcome, operation, phrase("This cast from {} to {} rounds ties away from zero.", from, to));
        // What stands before `cast` is the file's own name for the module.
        const std::string_view module = function.textOf({operation.span.begin, operation.nameSpan.begin});
        const std::size_t end = operation.arguments.back().span.end;
        if (!module.empty() && operation.arguments.size() == 2)
            finding.fix = Fix{phrase("Round ties to even"),
                              {{function.rangeOf({end, end}), fmt::format(", mode={}RoundMode.CAST_RINT", module)}}};
    }
}

} // namespace

KernelCheck castTies() {
    return {
        {.name = "cast-ties",
         .severity = Severity::Note,
         .summary = phrase("`pl.cast` narrows a float with its default rounding."),
         .reason = phrase(
             "The default, `CAST_ROUND`, rounds ties away from zero, and torch rounds them to even. The results differ in the last bit of a few elements."),
         .remedy = phrase("Pass `mode=pl.RoundMode.CAST_RINT` to agree with torch.")},
        checkCastTies};
}

} // namespace kshelf::checks
