#include "core/deliver/audit/package_audit.h"

#include "core/base/paths.h"
#include "core/deliver/audit/package/package_rules.h"
#include "core/kernel/languages.h"

namespace kshelf {
namespace {

using namespace package;

std::vector<PackageCheck> packageChecks() {
    return {legacyBuild(), pointerType(), missingSync(), untypedEntry(), uncheckedResult(), noVerdict()};
}

} // namespace

Rules packageRules() {
    return rulesOf(packageChecks());
}

bool isPackageFile(std::string_view path) {
    return fs::path(path).filename().string() == "CMakeLists.txt" || (isSourcePath(path) && isCppPath(path));
}

Outcomes auditPackageFiles(const std::vector<SourcePtr>& files) {
    const auto checks = packageChecks();
    Outcomes outcomes;
    for (const PackageCheck& check : checks)
        outcomes.push_back({check.rule});
    for (const SourcePtr& file : files) {
        PackageFile subject{*file, LineIndex(file->text())};
        if (isCppPath(file->path())) {
            for (const ascendc::Item& item : file->code()->unit->items) {
                if (item.kind == ascendc::Item::Kind::Function && item.hasBody && !item.hasDeviceCode &&
                    !item.isKernel())
                    subject.hostFunctions.push_back({item, ascendc::Code(file->text(), item.span)});
            }
        }
        for (std::size_t at = 0; at < checks.size(); ++at)
            checks[at].run(subject, outcomes[at]);
    }
    return outcomes;
}

} // namespace kshelf
