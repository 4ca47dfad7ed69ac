#include "core/base/phrase.h"
#include "core/checks/wrapper/agreement.h"

namespace kshelf::audit {

WrapperCheck wrapperDtype() {
    return {
        {.name = "wrapper-dtype",
         .summary = phrase("A wrapper checks for, or allocates, another dtype than its kernel takes."),
         .reason = phrase("`jit` refuses a tensor that contradicts the kernel's signature, so no call can succeed."),
         .remedy = phrase("Correct the wrapper, or regenerate it from the kernel with `kshelf regenerate`.")},
        [](const Subject& subject, Outcome& outcome) { reportDisagreements(subject, outcome, dtypeDisagreement); }};
}

} // namespace kshelf::audit
