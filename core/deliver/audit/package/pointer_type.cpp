#include "core/ascendc/words.h"
#include "core/deliver/audit/package/package_rules.h"
#include "core/kernel/ascendc/parameters.h"
#include "core/kernel/dtype.h"

#include <algorithm>

namespace kshelf::package {
namespace {

/// What a variable points to, by its last declaration before `end`. Empty if that is no plain pointer.
std::string declaredPointee(const ascendc::Code& code, std::string_view name, std::size_t end) {
    for (std::size_t at = end; at-- > 2;) {
        if (code[at] != name || !isOneOf(code[at + 1], {"=", ";", ",", ")", "{"}))
            continue;
        if (code[at - 1] == "GM_ADDR")
            return "uint8_t";
        if (code[at - 1] == "*" && code.isName(at - 2) &&
            isOneOf(code[at - 3], {";", "{", "}", "(", ",", "const", "__gm__", "::"}))
            return std::string(code[at - 2]);
    }
    return {};
}

/// An alias or a template parameter could be any type, so only these are compared. Empty for the rest.
std::string plainType(const std::string& type) {
    return type == "void" ? type : ascendc::isUpperCase(type) ? "" : knownDtype(type == "int" ? "int32" : type);
}

void comparePointers(const PackageFile& subject, Outcome& outcome) {
    const auto kernels = subject.kernels();
    for (const HostFunction& function : subject.hostFunctions) {
        const ascendc::Code& code = function.code;
        for (const ascendc::Launch& launch : code.launches()) {
            const auto named = [&](const Kernel* kernel) { return kernel->name == code[launch.name]; };
            if (std::count_if(kernels.begin(), kernels.end(), named) != 1)
                continue;
            ++outcome.examined;
            const auto& parameters = (*std::ranges::find_if(kernels, named))->parameters;
            for (std::size_t at = 0; at < std::min(parameters.size(), launch.arguments.size()); ++at) {
                const ascendc::Range argument = launch.arguments[at];
                const std::string wanted = hostTypeOf(parameters[at].annotation);
                const std::string given =
                    argument.end == argument.begin + 1 ? declaredPointee(code, code[argument.begin], launch.name) : "";
                const std::string element = plainType(pointeeOf(wanted));
                if (parameters[at].isTensor && !isOneOf(element, {"", "void"}) && !plainType(given).empty() &&
                    plainType(given) != element)
                    subject.report(outcome, code.token(argument.begin).span.begin,
                                   phrase("`{}` is a `{}*`, but the parameter `{}` takes a `{}`", code[argument.begin],
                                          given, parameters[at].name, wanted));
            }
        }
    }
}

} // namespace

PackageCheck pointerType() {
    return {{.name = "asc-pointer-type",
             .summary = phrase("A launch passes a device pointer of another type than its parameter's."),
             .reason = phrase("The launch is an ordinary call to the compiler, which converts no pointer."),
             .remedy = phrase("Declare the pointer as the parameter is, without `__gm__`. `GM_ADDR` is `uint8_t*`.")},
            comparePointers};
}

} // namespace kshelf::package
