#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {
namespace {

/// Empty for a word that does not change a layout.
std::string replacementFor(std::string word) {
    if (word.ends_with('_'))
        word.pop_back();
    if (isOneOf(word, {"t", "transpose", "permute", "movedim", "moveaxis", "swapaxes", "swapdims", "flip", "roll",
                       "contiguous", "as_strided", "npu_format_cast", "npu_transpose"}))
        return phrase("Pass the tensor as it is, and index it by stride and offset in the kernel.");
    if (isOneOf(word, {"reshape", "reshape_as", "view", "view_as", "flatten", "unflatten", "ravel", "squeeze",
                       "unsqueeze", "resize", "view_as_real", "view_as_complex", "atleast_1d", "atleast_2d"}))
        return phrase("Pass the tensor as it is and compute offsets in the kernel. A `pl.Ptr` parameter with "
                      "`pl.make_tensor` gives it another shape or dtype.");
    if (isOneOf(word,
                {"expand", "expand_as", "broadcast_to", "broadcast_tensors", "repeat", "repeat_interleave", "tile"}))
        return phrase("Pass the small tensor, and read it repeatedly in the kernel.");
    if (isOneOf(word, {"cat", "concat", "concatenate", "stack", "hstack", "vstack"}))
        return phrase("Pass each operand, and choose between them in the kernel.");
    if (isOneOf(word, {"pad", "constant_pad_nd"}))
        return phrase("Handle the tail in the kernel with `pl.set_validshape`.");
    if (isOneOf(word, {"narrow", "select", "split", "chunk", "unbind", "tensor_split", "unfold", "diagonal", "[]"}))
        return phrase("Pass the whole tensor and an offset, and index it in the kernel.");
    return {};
}

void checkHostLayout(const Subject& subject, Outcome& outcome) {
    for (const Step* step : subject.stepsThat(changesLayout, outcome)) {
        const bool slices = step->kind == Step::Kind::Index || step->kind == Step::Kind::Iteration;
        const std::string message = step->kind == Step::Kind::Iteration
                                        ? phrase("going through `{}` slices a tensor on the host", step->shown)
                                    : slices ? phrase("`{}` slices a tensor on the host", step->shown)
                                             : phrase("`{}` rearranges a tensor on the host", step->shown);
        subject.report(outcome, step->site, message).remedy =
            replacementFor(slices                           ? "[]"
                           : step->kind == Step::Kind::View ? "t"
                                                            : step->word);
    }
}

} // namespace

bool changesLayout(const Step& step) {
    return step.kind == Step::Kind::View || step.kind == Step::Kind::Index || step.kind == Step::Kind::Iteration ||
           (step.ofTorch && !replacementFor(step.word).empty());
}

WrapperCheck hostLayout() {
    return {{.name = "host-layout",
             .summary = phrase("A wrapper transposes, reshapes, slices, joins or pads a tensor."),
             .reason = phrase("Reshaping on the host has cost 10% to 62% of an operator's device time upstream. A view "
                              "that happens to be free is forbidden too."),
             .remedy = phrase("In the kernel, index by stride and offset, take both operands, use `pl.set_validshape` "
                              "for tails, and `pl.Ptr` to reinterpret.")},
            checkHostLayout};
}

} // namespace kshelf::audit
