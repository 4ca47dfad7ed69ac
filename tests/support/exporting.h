#pragma once

#include "core/deliver/export_plan.h"
#include "core/select/sample_ref.h"

namespace kshelf::test {

inline const std::string importLine = "import pypto_pro.language as pl\n";

/// A kernel `k` whose body is `body`.
inline std::string kernelDoing(const std::string& body, const std::string& name = "k") {
    return "@pl.jit\ndef " + name + "(x: pl.DT_INT32):\n    " + body + '\n';
}

inline Sample sampleWith(const std::string& text) {
    Sample sample{.source = std::make_shared<const SourceFile>("a.py", DecodedText{text})};
    analyse(sample);
    return sample;
}

/// `kernel` is what follows `::`, or empty.
inline Result<ExportPlan> exportOf(const std::string& text, const std::string& kernel = {},
                                   const std::optional<std::string>& name = {}) {
    const Sample sample = sampleWith(text);
    const auto chosen = chooseKernel(sample, SampleRef::parse(kernel.empty() ? "a.py" : "a.py::" + kernel).value());
    return chosen ? planExport(sample, **chosen, name) : Failure(chosen.error());
}

/// The export's lines below the origin line, without blank ones; or the refusal.
inline std::string codeOf(const Result<ExportPlan>& plan) {
    if (!plan)
        return "refused: " + plan.error().message();
    std::string code;
    for (const std::string_view line :
         splitLines(std::string_view(plan->text).substr(plan->text.find("\n\n", plan->text.find("kshelf-origin"))))) {
        if (!line.empty())
            code.append(line).append("\n");
    }
    return code;
}

inline Strings cautionsOf(const Result<ExportPlan>& plan) {
    Strings messages;
    for (const Caution& caution : plan.value().cautions)
        messages.push_back(caution.message);
    return messages;
}

} // namespace kshelf::test
