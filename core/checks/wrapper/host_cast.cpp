#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {

bool casts(const Step& step) {
    return step.ofTorch && isOneOf(step.word, {"to", "type", "type_as", "astype", "float", "half", "double", "bfloat16",
                                               "int", "long", "short", "char", "byte", "bool", "npu_dtype_cast"});
}

WrapperCheck hostCast() {
    return {{.name = "host-cast",
             .summary = phrase("A wrapper converts a tensor to another dtype or device."),
             .reason = phrase("A cast on the host is a device kernel of its own. It adds to the operator's time, and "
                              "another CANN version may not have it at all."),
             .remedy = phrase("Load the native dtype, then convert in the kernel with `pl.cast` or `vf.astype`.")},
            [](const Subject& subject, Outcome& outcome) {
                for (const Step* step : subject.stepsThat(casts, outcome))
                    subject.report(outcome, step->site, phrase("`{}` converts a tensor on the host", step->shown));
            }};
}

} // namespace kshelf::audit
