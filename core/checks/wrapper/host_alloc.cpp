#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {
namespace {

bool leavesUnfilled(const Step& step) {
    return isOneOf(step.word, {"empty_like", "new_empty", "empty_strided"});
}

void checkHostAlloc(const Subject& subject, Outcome& outcome) {
    const bool strict = subject.profile == Profile::Strict;
    for (const Step* step : subject.stepsThat(allocates, outcome)) {
        if (!leavesUnfilled(*step))
            subject.report(outcome, step->site, phrase("`{}` fills a tensor on the host", step->shown));
        else if (strict || step->word != "empty_like")
            subject.report(outcome, step->site, phrase("`{}` allocates, which only `torch.empty` may", step->shown))
                .remedy = phrase("Write `torch.empty(x.shape, dtype=x.dtype, device=x.device)`.");
    }
    for (const Trace& trace : subject.wrappers) {
        for (const Site& site : strict ? trace.workspaces : std::vector<Site>())
            subject.report(outcome, site, phrase("`torch.empty` allocates a workspace that is never returned")).remedy =
                phrase("Keep intermediate results in the kernel's tiles. A wrapper allocates only its outputs.");
    }
}

} // namespace

bool allocates(const Step& step) {
    return step.ofTorch && (step.word.ends_with("_like") || step.word.starts_with("new_") || leavesUnfilled(step) ||
                            isOneOf(step.word, {"zeros", "ones", "full", "arange", "linspace", "logspace", "eye",
                                                "rand", "randn", "randint", "randperm", "tensor", "Tensor", "as_tensor",
                                                "scalar_tensor", "from_numpy", "clone", "zero_", "fill_"}));
}

WrapperCheck hostAlloc() {
    return {
        {.name = "host-alloc",
         .summary = phrase("A wrapper allocates with anything but `torch.empty`, or allocates what it never returns."),
         .reason = phrase("Filling a tensor is a device kernel of its own, and a wrapper may allocate only its "
                          "outputs. The relaxed profile allows `empty_like` and workspaces."),
         .remedy = phrase("Allocate with `torch.empty`. In the kernel, write every element and compute indices.")},
        checkHostAlloc};
}

} // namespace kshelf::audit
