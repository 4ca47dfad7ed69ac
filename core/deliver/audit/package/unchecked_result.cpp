#include "core/deliver/audit/package/package_rules.h"

namespace kshelf::package {
namespace {

void findUnchecked(const PackageFile& subject, Outcome& outcome) {
    for (const HostFunction& function : subject.hostFunctions) {
        const ascendc::Code& code = function.code;
        std::vector<std::size_t> dropped;
        for (std::size_t at = 1; at < code.size(); ++at) {
            if (code[at + 1] != "(" ||
                !(code[at].starts_with("aclrt") || isOneOf(code[at], {"aclInit", "aclFinalize"})))
                continue;
            ++outcome.examined;
            if (isOneOf(code[at - 1], {";", "{", "}", ")", "else"}) && code[code.partner(at + 1) + 1] == ";")
                dropped.push_back(at);
        }
        if (!dropped.empty())
            subject.report(outcome, code.token(dropped.front()).span.begin,
                           phrase("the result of `{}` is dropped; in all of `{}`, such calls: {}",
                                  code[dropped.front()], function.item.name, dropped.size()));
    }
}

} // namespace

PackageCheck uncheckedResult() {
    return {{.name = "asc-unchecked-result",
             .severity = Severity::Warning,
             .summary = phrase("The result of an ACL call is not looked at."),
             .reason = phrase(
                 "After a failed allocation or launch the program goes on, and compares whatever was in memory."),
             .remedy = phrase("Compare each result with `ACL_SUCCESS`, and exit with an error if it differs.")},
            findUnchecked};
}

} // namespace kshelf::package
