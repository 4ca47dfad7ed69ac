#include "core/base/phrase.h"
#include "core/checks/wrapper/agreement.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::audit {
namespace {

void checkWrapperOrder(const Subject& subject, Outcome& outcome) {
    for (const Launch& launch : subject.launches) {
        outcome.examined += launch.passed.empty() ? 0 : 1;
        const Misorder found = misorderOf(subject, launch);
        if (found.places.empty())
            continue;
        Strings given;
        Strings taken;
        for (const std::size_t place : found.places) {
            given.push_back(launch.arguments[place].written);
            taken.push_back(launch.signature[place].name);
        }
        subject
            .report(outcome, launch.site,
                    phrase("the wrapper passes `{}` where `{}` takes `{}`", boost::join(given, ", "), launch.kernel,
                           boost::join(taken, ", ")))
            .severity = found.isCertain ? Severity::Error : Severity::Warning;
    }
}

} // namespace

WrapperCheck wrapperOrder() {
    return {{.name = "wrapper-order",
             .summary = phrase("A wrapper passes arguments in another order than its kernel takes them."),
             .reason = phrase("Tensors of one type pass every check in each other's places, and the result is wrong. "
                              "Where only their names show it, this is a warning."),
             .remedy = phrase("Pass them in the order of the kernel's parameters, or regenerate the wrapper with "
                              "`kshelf regenerate`.")},
            checkWrapperOrder};
}

} // namespace kshelf::audit
