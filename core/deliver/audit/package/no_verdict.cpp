#include "core/deliver/audit/package/package_rules.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::package {

PackageCheck noVerdict() {
    return {{.name = "asc-no-verdict",
             .severity = Severity::Warning,
             .summary = phrase("A program launches a kernel and does not print whether the result is right."),
             .reason = phrase("A run that ends without an error shows only that the kernel was launched."),
             .remedy = phrase("Compare with a reference, and print `[PRECISION PASS]` or `[PRECISION FAIL]`.")},
            [](const PackageFile& subject, Outcome& outcome) {
                const auto entry = std::ranges::find_if(
                    subject.hostFunctions, [](const HostFunction& each) { return each.item.name == "main"; });
                if (entry == subject.hostFunctions.end() ||
                    std::ranges::none_of(subject.hostFunctions,
                                         [](const HostFunction& each) { return each.item.launches; }))
                    return;
                ++outcome.examined;
                const bool printsOne =
                    std::ranges::any_of(ascendc::tokenize(subject.file.text()), [](const ascendc::Token& token) {
                        return token.kind == ascendc::Token::Kind::String && boost::contains(token.text, "[PRECISION ");
                    });
                if (!printsOne)
                    subject.report(outcome, entry->item.nameSpan.begin,
                                   phrase("this program prints no `[PRECISION PASS]` or `[PRECISION FAIL]`"));
            }};
}

} // namespace kshelf::package
