#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::audit {
namespace {

// Each of these gives what is wrong, or nothing.

bool isStream(const Operand& operand) {
    return operand.sort == Sort::None || operand.sort == Sort::Stream;
}

std::string pyptoBrackets(const Launch& launch) {
    const std::vector<Operand> items = launch.brackets.value_or(std::vector<Operand>());
    if (!launch.bracketsKnown)
        return {};
    if (items.size() > 1 && (isStream(items[1]) || (items[0].sort == Sort::Number && !items[0].isZero)))
        return phrase("`{}` takes the stream first and the core count second", launch.kernel);
    if (items.size() == 1 && isStream(items[0]))
        return phrase("`{}` is given a stream and no core count", launch.kernel);
    if (launch.dialect.empty())
        return {};
    if (launch.dictionaries.empty())
        return items.size() > 2 ? phrase("`{}` declares no `tiling_key` or `datatype`, so its brackets take at most a "
                                         "stream and a core count",
                                         launch.kernel)
                                : std::string();
    if (items.size() == 2 + launch.dictionaries.size())
        return {};
    return phrase("`{}` must be launched as `[stream, cores, {}]`, with a dictionary for each option that it declares",
                  launch.kernel, boost::join(launch.dictionaries, ", "));
}

std::string otherBrackets(const Launch& launch) {
    const bool pyasc = launch.dialect == "pyasc";
    if (!launch.brackets)
        return phrase("`{}` is called from the host without `{}`", launch.kernel, pyasc ? "[cores]" : "[grid]");
    const std::vector<Operand>& items = *launch.brackets;
    if (!launch.bracketsKnown || items.empty())
        return {};
    if (!pyasc)
        return items.size() > 3 || std::ranges::any_of(items, isStream) ||
                       (items[0].sort == Sort::Number && !launch.bracketsHoldTuple)
                   ? phrase("`{}` takes a grid: a tuple of one to three sizes, or a function that gives one",
                            launch.kernel)
                   : std::string();
    if (items.size() > 2)
        return phrase("`{}` takes at most a core count and a stream in its brackets", launch.kernel);
    return isStream(items[0]) || (items.size() == 2 && items[1].sort == Sort::Number && !items[1].isZero)
               ? phrase("`{}` takes the core count first and the stream second", launch.kernel)
               : std::string();
}

std::string argumentCount(const Launch& launch) {
    if (launch.dialect.empty())
        return {};
    if (launch.arguments.size() > launch.parameters.size() && !launch.variadic)
        return phrase("`{}` is given {} arguments, and takes {}", launch.kernel, launch.arguments.size(),
                      launch.parameters.size());
    Strings missing;
    for (std::size_t index = 0; index < launch.parameters.size(); ++index) {
        const Operand& parameter = launch.parameters[index];
        const bool named =
            std::ranges::any_of(launch.keywords, [&](const Operand& given) { return given.name == parameter.name; });
        if (named && index < launch.arguments.size())
            return phrase("`{}` is given `{}` twice", launch.kernel, parameter.name);
        if (!named && index >= launch.arguments.size() && !parameter.hasDefault)
            missing.push_back(parameter.name);
    }
    // The other dialects take launch options as keywords.
    for (const Operand& given :
         launch.dialect == "pypto" && !launch.variadic ? launch.keywords : std::vector<Operand>()) {
        if (std::ranges::none_of(launch.parameters,
                                 [&](const Operand& parameter) { return parameter.name == given.name; }))
            return phrase("`{}` has no parameter `{}`", launch.kernel, given.name);
    }
    if (missing.empty() || launch.open || (launch.decorated && launch.dialect != "pypto"))
        return {};
    return phrase("`{}` is given no argument for `{}`", launch.kernel, shorten(boost::join(missing, "`, `"), 80));
}

std::string argumentOrder(const Launch& launch) {
    if (launch.dialect != "pypto")
        return {};
    for (std::size_t index = 0; index < launch.parameters.size(); ++index) {
        const Operand& parameter = launch.parameters[index];
        const Sort given = index < launch.arguments.size() ? launch.arguments[index].sort : Sort::Unknown;
        if (index + 1 < launch.parameters.size() && (parameter.sort == Sort::Object || given == Sort::Object))
            return phrase("the tiling object of `{}` must come last", launch.kernel);
        if (parameter.sort == Sort::Number && given == Sort::Tensor)
            return phrase("`{}` is given a tensor for the scalar `{}`", launch.kernel, parameter.name);
    }
    return {};
}

void checkLaunchForm(const Subject& subject, Outcome& outcome) {
    for (const Launch& launch : subject.launches) {
        ++outcome.examined;
        const bool pypto = isOneOf(launch.dialect, {"", "pypto"});
        if (const std::string fault = pypto ? pyptoBrackets(launch) : otherBrackets(launch); !fault.empty())
            subject.report(outcome, launch.site, fault);
        if (const std::string fault = argumentCount(launch); !fault.empty())
            subject.report(outcome, launch.site, fault).remedy = phrase("Pass one argument for each parameter.");
        else if (const std::string order = argumentOrder(launch); !order.empty())
            subject.report(outcome, launch.site, order).remedy =
                phrase("Pass the arguments in the order of the parameters, with the tiling object last in both.");
    }
}

} // namespace

WrapperCheck launchForm() {
    return {
        {.name = "launch-form",
         .summary = phrase("A launch has the wrong arguments, or its stream and core count are swapped."),
         .reason = phrase("Such a launch fails only once it runs on a device, and each language orders its brackets "
                          "differently."),
         .remedy = phrase("Write `kernel[stream, cores](...)` in PyPTO-Pro, `kernel[cores, stream](...)` in pyasc, and "
                          "`kernel[grid](...)` in Triton-Ascend.")},
        checkLaunchForm};
}

} // namespace kshelf::audit
