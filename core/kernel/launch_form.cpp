#include "core/kernel/launch_form.h"

#include "core/base/phrase.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

std::string argumentsOf(const std::vector<Parameter>& parameters, bool constantsByKeyword = false) {
    Strings names;
    bool byKeyword = false;
    for (const Parameter& parameter : parameters) {
        byKeyword = byKeyword || (constantsByKeyword && (parameter.isConstant || parameter.isTuned));
        if (!parameter.isTuned)
            names.push_back(byKeyword ? parameter.name + "=..." : parameter.name);
    }
    return boost::join(names, ", ");
}

void describePypto(Kernel& kernel) {
    Strings items{"stream", "cores"};
    std::ranges::copy(kernel.launchDictionaries, std::back_inserter(items));
    kernel.launchForm =
        fmt::format("{}[{}]({})", kernel.name, boost::join(items, ", "), argumentsOf(kernel.parameters));
    kernel.launchNote =
        kernel.launchDictionaries.empty()
            ? phrase("The stream comes first; `None` is the current one. `k[cores]` works too.")
            : phrase("The stream comes first; `None` is the current one. Each item after the cores is a dictionary.");
}

void describeTriton(Kernel& kernel) {
    Strings tuned;
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.isTuned)
            tuned.push_back(parameter.name);
    }
    kernel.launchForm = fmt::format("{}[grid]({})", kernel.name, argumentsOf(kernel.parameters, true));
    kernel.launchNote =
        tuned.empty()
            ? phrase("The grid is a tuple of up to three counts, or a function that gives one.")
            : phrase(
                  "The grid is a tuple of up to three counts, or a function that gives one. Its decorators supply `{}`.",
                  boost::join(tuned, "`, `"));
}

void describeAscendC(Kernel& kernel) {
    const bool simt = entryTypeOf(kernel) == "simt";
    const std::string instance =
        kernel.templateParameters.empty() ? "" : '<' + argumentsOf(kernel.templateParameters) + '>';
    kernel.launchForm = fmt::format("{}{}<<<{}, 0, stream>>>({})", kernel.name, instance,
                                    simt ? "blocks, threads" : "cores", argumentsOf(kernel.parameters));
    kernel.launchNote = phrase("The 0 is the size of the dynamic UB, in bytes.");
}

} // namespace

void describeLaunch(Kernel& kernel) {
    if (kernel.dialect == "pyasc") {
        kernel.launchForm = fmt::format("{}[cores, stream]({})", kernel.name, argumentsOf(kernel.parameters));
        kernel.launchNote = phrase("The cores come first, unlike in PyPTO-Pro. The stream may be left out.");
    } else if (kernel.dialect == "triton") {
        describeTriton(kernel);
    } else if (kernel.dialect == ascendcDialect) {
        describeAscendC(kernel);
    } else {
        describePypto(kernel);
    }
}

std::string entryTypeOf(const Kernel& kernel) {
    for (std::string type : {"vector", "cube", "mix", "aicpu"}) {
        if (std::ranges::any_of(kernel.qualifiers,
                                [&](const std::string& word) { return word.starts_with("__" + type + "__"); }))
            return type;
    }
    return contains(kernel.qualifiers, "__aicore__") ? "" : "simt";
}

} // namespace kshelf
