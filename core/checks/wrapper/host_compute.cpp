#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {
namespace {

bool readsData(const Step& step) {
    return step.kind == Step::Kind::Read ||
           (step.ofTorch && isOneOf(step.word, {"item", "tolist", "cpu", "npu", "cuda", "numpy", "data_ptr"}));
}

bool isArithmetic(std::string word) {
    if (word.ends_with('_'))
        word.pop_back();
    return isOneOf(word, {"abs",       "add",     "addmm",   "all",         "amax",         "amin",        "any",
                          "argmax",    "argmin",  "argsort", "bmm",         "ceil",         "clamp",       "clamp_max",
                          "clamp_min", "clip",    "copy",    "cos",         "cumprod",      "cumsum",      "div",
                          "dot",       "einsum",  "eq",      "equal",       "erf",          "exp",         "floor",
                          "gather",    "ge",      "gt",      "index_add",   "index_select", "isfinite",    "isinf",
                          "isnan",     "le",      "log",     "log_softmax", "lt",           "masked_fill", "matmul",
                          "max",       "maximum", "mean",    "min",         "minimum",      "mm",          "mul",
                          "ne",        "neg",     "nonzero", "norm",        "pow",          "prod",        "reciprocal",
                          "relu",      "round",   "rsqrt",   "scatter",     "sigmoid",      "sign",        "sin",
                          "softmax",   "sort",    "sqrt",    "square",      "std",          "sub",         "sum",
                          "tanh",      "topk",    "tril",    "triu",        "unique",       "var",         "where"});
}

void checkHostCompute(const Subject& subject, Outcome& outcome) {
    for (const Step* step : subject.stepsThat(computes, outcome)) {
        if (readsData(*step))
            subject.report(outcome, step->site, phrase("`{}` reaches for a tensor's data on the host", step->shown))
                .remedy = phrase("Pass the tensor itself, and read the value in the kernel.");
        else
            subject.report(outcome, step->site, phrase("`{}` computes on a tensor on the host", step->shown));
    }
}

} // namespace

bool computes(const Step& step) {
    if (step.kind == Step::Kind::Arithmetic || readsData(step))
        return true;
    if (!step.ofTorch || casts(step) || changesLayout(step) || allocates(step) || synchronises(step))
        return false;
    return isArithmetic(step.word) || (step.onTensor && (!step.isMethod || step.word.ends_with('_')));
}

WrapperCheck hostCompute() {
    return {{.name = "host-compute",
             .summary = phrase("A wrapper computes on a tensor, or reads its data or its address."),
             .reason = phrase("The operator's arithmetic belongs to its one kernel, and reading a value on the host "
                              "waits for the device."),
             .remedy = phrase("Do this in the kernel.")},
            checkHostCompute};
}

} // namespace kshelf::audit
