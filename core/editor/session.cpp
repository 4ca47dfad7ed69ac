#include "core/editor/session.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/checks/integrity/rules.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/audit/package_audit.h"
#include "core/deliver/project_files.h"
#include "core/kb/locate.h"
#include "core/review/check.h"

namespace kshelf::editor {

Document::Document(const std::string& path, std::string_view text) {
    // The editor has decoded the text already, so no path is given by which a `coding:` line would count.
    Result<DecodedText> decoded = decode(text, {});
    if (path.starts_with('/')) {
        m_shelf = knowledgeBaseAround(path).value_or("");
        m_unsaved.emplace(path, decoded);
    }
    m_source = std::make_shared<const SourceFile>(path, std::move(decoded));
}

bool Document::isPython() const {
    return extensionOf(m_source->path()) == "py" && m_source->code().has_value();
}

Session::Shelf& Session::current(const std::string& folder) {
    Shelf& shelf = m_shelves[folder];
    if (!shelf.snapshot || !shelf.snapshot->isCurrent())
        shelf = {std::make_shared<const Snapshot>(folder, shelf.snapshot.get())};
    return shelf;
}

SnapshotPtr Session::shelfFor(const Document& document) {
    return current(document.shelf().empty() ? m_shelf : document.shelf()).snapshot;
}

Findings Session::integrityFindingsIn(const Document& document) {
    Shelf& shelf = current(document.shelf());
    if (!shelf.findings) {
        CheckOptions options;
        for (const auto& check : integrity::allChecks())
            options.rules.push_back(check.rule.name);
        shelf.findings = findingsOf(checkKnowledgeBase(*shelf.snapshot, options).value_or(Outcomes()));
    }
    const std::string& path = document.source()->path();
    const std::string own = pathBelow(shelf.snapshot->folder(), realPath(path)).value_or("");
    Findings findings;
    for (const Finding& finding : *shelf.findings) {
        if (finding.path != own)
            continue;
        findings.push_back(finding);
        findings.back().path = path;
        for (RelatedPlace& place : findings.back().related)
            place.path = place.path == own ? path : joinPath(shelf.snapshot->folder(), place.path);
    }
    return findings;
}

Findings Session::findingsIn(const Document& document) {
    const SourcePtr& source = document.source();
    const bool isPython = extensionOf(source->path()) == "py";
    Findings findings = document.shelf().empty() ? Findings() : integrityFindingsIn(document);
    // A sample's driver is not bound by the rules on wrappers.
    const bool isAudited = document.shelf().empty() || !operatorAt(source->path()).empty();
    if (isAudited && (isPython || isPackageFile(source->path())))
        std::ranges::move(auditSource(source, m_options), std::back_inserter(findings));
    else if (isPython)
        std::ranges::move(findingsOf(checkKernels({source}, m_options.platform.get())), std::back_inserter(findings));
    return findings;
}

} // namespace kshelf::editor
