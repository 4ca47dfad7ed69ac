#include "core/base/text.h"
#include "core/checks/kernel/analysis/names.h"
#include "core/checks/kernel/kernel_subject.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::checks {
namespace {

using namespace ir;

struct VersionedUse {
    Span first;
    Strings names;
};

void checkApiVersion(const KernelSubject& subject, Outcome& outcome) {
    std::map<OnlyVersion, VersionedUse> uses;
    const auto note = [&](const OnlyVersion& version, Span span, std::string_view name, std::string_view keyword = {}) {
        if (version.empty())
            return;
        appendOnce(uses.try_emplace(version, VersionedUse{span}).first->second.names,
                   keyword.empty() ? fmt::format("`{}`", spelt(name)) : fmt::format("`{}({}=)`", spelt(name), keyword));
    };
    for (const Parameter& parameter : subject.function.parameters) {
        if (const auto known = apiNames().find(parameter.direction); known != apiNames().end())
            note(known->second, parameter.span, known->first);
    }
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr)
            continue;
        ++outcome.examined;
        if (const OperationInfo* written = findOperation(operation.partOf)) {
            note(written->only, operation.nameSpan, written->name);
            continue;
        }
        note(operation.info->only, operation.nameSpan, operation.name);
        for (const Argument& argument : operation.arguments) {
            if (const ParameterInfo* parameter = operation.info->parameter(argument.parameter))
                note(parameter->only, argument.span, operation.name, parameter->name);
            for (const Value name : dslNamesIn(argument.value)) {
                if (const auto known = apiNames().find(name->text); known != apiNames().end())
                    note(known->second, argument.span, name->text);
            }
        }
    }
    for (const auto& [version, use] : uses)
        subject.report(outcome, use.first,
                       phrase("`{}` uses what only {} is known to have: {}.", subject.function.name,
                              versionTitle(version), boost::join(use.names, ", ")));
}

} // namespace

KernelCheck apiVersion() {
    return {
        {.name = "api-version",
         .severity = Severity::Note,
         .summary = phrase("A kernel uses names that only one known version of the API has."),
         .reason = phrase(
             "The API moves: operations, keywords and enum members come and go. Such a name is no mistake, but it ties the kernel to an SDK."),
         .remedy = phrase("Make sure that your SDK has these names.")},
        checkApiVersion};
}

} // namespace kshelf::checks
