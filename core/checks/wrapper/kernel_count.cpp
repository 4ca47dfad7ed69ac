#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"
#include "core/kb/source_file.h"

namespace kshelf::audit {
namespace {

void checkKernelCount(const Subject& subject, Outcome& outcome) {
    if (subject.wrappers.empty() && !subject.isDeliverable)
        return;
    ++outcome.examined;
    std::vector<const Kernel*> decorated;
    for (const Kernel& definition : subject.file.code()->definitions) {
        if (definition.dialect == "pypto" && definition.jitDecorators > 0)
            decorated.push_back(&definition);
    }
    // A factory makes several kernels with one decorator.
    const auto made = subject.file.code()->kernels();
    const auto& kernels = made.size() > decorated.size() ? made : decorated;
    const auto report = [&](const Kernel& kernel, const std::string& message) {
        subject.report(outcome, {kernel.nameSpan}, message);
    };
    if (kernels.empty())
        outcome.report(subject.file.path(), 0, 0, phrase("the file defines no `@pl.jit` kernel"));
    for (const Kernel* kernel : kernels) {
        if (kernel != kernels.front())
            report(*kernel, phrase("`{}` is a second `@pl.jit`, beside `{}`", kernel->name, kernels.front()->name));
        else if (kernel->jitDecorators > 1)
            report(*kernel, phrase("`{}` has `@pl.jit` more than once", kernel->name));
    }
}

} // namespace

WrapperCheck kernelCount() {
    return {{.name = "kernel-count",
             .summary = phrase("A file with a wrapper does not have exactly one `@pl.jit`."),
             .reason = phrase("A deliverable is one kernel in one file."),
             .remedy = phrase("Keep one `@pl.jit` kernel in this file. Its helpers are plain functions or "
                              "`@pl.vector_function`.")},
            checkKernelCount};
}

} // namespace kshelf::audit
