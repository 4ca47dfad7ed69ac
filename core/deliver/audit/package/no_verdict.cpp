#include "core/deliver/audit/package/package_rules.h"

namespace kshelf::package {

PackageCheck noVerdict() {
    return {{.name = "asc-no-verdict",
             .severity = Severity::Warning,
             .summary = phrase("A program launches a kernel and does not print whether the result is right."),
             .reason = phrase("A run that ends without an error shows only that the kernel was launched."),
             .remedy = phrase("Compare with a reference, and print `[PRECISION PASS]` or `[PRECISION FAIL]`.")},
            [](const PackageFile& subject, Outcome& outcome) {
                const HostFunction* entry =
                    findIf(subject.hostFunctions, [](const HostFunction& each) { return each.item.name == "main"; });
                if (entry == nullptr ||
                    !anyOf(subject.hostFunctions, [](const HostFunction& each) { return each.item.launches; }))
                    return;
                ++outcome.examined;
                const bool printsOne = anyOf(ascendc::tokenize(subject.file.text()), [](const ascendc::Token& token) {
                    return token.kind == ascendc::Token::Kind::String && contains(token.text, "[PRECISION ");
                });
                if (!printsOne)
                    subject.report(outcome, entry->item.nameSpan.begin,
                                   phrase("this program prints no `[PRECISION PASS]` or `[PRECISION FAIL]`"));
            }};
}

} // namespace kshelf::package
