#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkCastMaskWidth(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    for (const Operation& operation : function.operations) {
        if (operation.name != "vf.astype" || optionOf(operation, "layout", "ZERO") != "ONE")
            continue;
        const Argument* source = operation.find("src");
        const Argument* mask = operation.find("mask");
        const Argument* dtype = operation.find("dtype");
        if (source == nullptr || mask == nullptr || dtype == nullptr)
            continue;
        const Operation* maker = producerOf(function, mask->value);
        const bool isPlainMask =
            maker != nullptr && (maker->name == "vf.create_mask" || maker->name == "vf.update_mask");
        const std::string from = elementTypeOf(function, source->value);
        const std::string masked = elementTypeOf(function, mask->value);
        const auto toBits = dtypeBits(elementTypeOf(function, dtype->value));
        if (!isPlainMask || !dtypeBits(from) || !dtypeBits(masked) || !toBits) {
            subject.skip(outcome, operation.span);
            continue;
        }
        ++outcome.examined;
        if (toBits <= dtypeBits(from) || dtypeBits(masked) <= std::max(dtypeBits(from).value_or(0), 8))
            continue;
        Finding& finding = subject.report(
            outcome, operation,
            phrase("This mask is for {}, so it selects none of the odd {} lanes that layout `ONE` widens.", masked,
                   from),
            mask->span);
        subject.relate(finding, maker->span, phrase("The mask is made here."));
    }
}

} // namespace

KernelCheck castMaskWidth() {
    return {
        {.name = "cast-mask-width",
         .severity = Severity::Warning,
         .summary = phrase("`vf.astype` widens the odd lanes under a mask made for the wider dtype."),
         .reason = phrase(
             "The mask selects lanes of the source. One made for the wider dtype has no bit for the source's odd lanes, so with layout `ONE` the whole result is zero."),
         .remedy = phrase("Make the mask with the dtype of the source.")},
        checkCastMaskWidth};
}

} // namespace kshelf::checks
