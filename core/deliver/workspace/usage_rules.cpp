#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/deliver/selection_file.h"
#include "core/deliver/usage_file.h"
#include "core/deliver/workspace/checks.h"
#include "core/python/lexer.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf::workspace {
namespace {

/// A file may be named from the usage file's folder, the operator's, or the workspace.
std::string implementationFile(const Inspection& inspection, const std::string& usagePath, const std::string& name) {
    for (std::string folder = fs::path(usagePath).parent_path().string();;
         folder = fs::path(folder).parent_path().string()) {
        if (std::string path = joinPath(folder, name); contains(inspection.paths, path))
            return path;
        if (folder.empty())
            return {};
    }
}

/// In its code, not in a comment or a string. `a.b` needs both names.
bool holdsSymbol(std::string_view text, std::string_view symbol) {
    const auto tokens = python::tokenize(text);
    return std::ranges::all_of(split(symbol, '.'), [&](std::string_view name) {
        return std::ranges::any_of(tokens, [&](const python::Token& token) {
            return token.kind == python::Token::Kind::Name && token.span.in(text) == name;
        });
    });
}

bool isUnfilled(const Json& entry) {
    return stringOf(entry, "invariant").starts_with(unfilledMark) ||
           stringOf(memberOf(entry, "implementation"), "status").starts_with(unfilledMark) ||
           stringOf(entry, "justification").starts_with(unfilledMark);
}

/// Empty if there is none.
std::string faultOfInvariant(const Inspection& inspection, const std::string& path, const Json& entry) {
    const Json& implementation = memberOf(entry, "implementation");
    const std::string status = stringOf(implementation, "status");
    Strings statuses = stringsOf(memberOf(inspection.snapshot->map().contract(), "implementation_statuses"));
    std::erase(statuses, "verified");
    if (trim(stringOf(entry, "invariant")).empty())
        return phrase("it states no \"invariant\"");
    if (inspection.snapshot->isKnowledgeBase() && !contains(statuses, status))
        return phrase("its status \"{}\" is none of: {}", status, boost::join(statuses, ", "));
    if (status != "implemented" && trim(stringOf(entry, "justification")).empty())
        return phrase("it is not implemented, and has no \"justification\"");
    if (status == "not_applicable")
        return {};
    const std::string file = implementationFile(inspection, path, stringOf(implementation, "file"));
    if (file.empty())
        return phrase("its file \"{}\" is not in the workspace", stringOf(implementation, "file"));
    const std::string text = readText(joinPath(inspection.folder, file), file).value_or(DecodedText()).text;
    const std::string symbol = stringOf(implementation, "symbol");
    return !symbol.empty() && holdsSymbol(text, symbol) ? "" : phrase("{} has no symbol \"{}\"", file, symbol);
}

} // namespace

Rules usageRules() {
    return {
        {.name = "usage-shape",
         .summary = phrase("A usage file is malformed, or names a status, a file or a symbol that does not exist."),
         .reason = phrase(
             "It is the author's claim of where the code meets each page, and a reviewer must be able to follow it. Only a reviewer can call something verified."),
         .remedy = phrase(
             "Give each invariant a selected page, a status that the map declares, a real file and symbol unless it is not_applicable, and a justification unless it is implemented.")},
        {.name = "usage-incomplete",
         .summary = phrase("A selected page has no entry in the usage file, or one that is still a TODO."),
         .reason = phrase("Nothing then says whether the code obeys that page."),
         .remedy = phrase("Add an invariant for the page, even if only to say why it does not apply.")}};
}

bool inspectUsage(Inspection& inspection, const std::string& path, const Json& selection) {
    Outcome& shape = inspection.outcome("usage-shape");
    Outcome& coverage = inspection.outcome("usage-incomplete");
    const std::size_t before = shape.findings.size() + coverage.findings.size();
    ++shape.examined;
    const auto json = readJsonObject(joinPath(inspection.folder, path), path);
    if (!json || !memberOf(*json, "invariants").is_array()) {
        shape.report(path, json ? 0 : json.error().line, 0,
                     json ? phrase("\"{}\" is not a list", "invariants") : json.error().cause);
        return false;
    }
    for (const char* key : {"schema_version", "op", "class_id"}) {
        if (memberOf(*json, key) != memberOf(selection, key))
            inspection.report("usage-shape", path, key, phrase("\"{}\" is not what the selection says", key));
    }
    if (!inspection.snapshot->isKnowledgeBase())
        inspection.skip("usage-shape", phrase("its statuses are not checked: {}", noKnowledgeBaseOpen()));
    const Strings selected = selectedPages(selection);
    const auto& entries = itemsOf(memberOf(*json, "invariants"));
    for (const Json& entry : entries) {
        const std::string page = stringOf(entry, "reference");
        if (contains(selected, page) && isUnfilled(entry)) {
            inspection.report("usage-incomplete", path, page, phrase("the entry for \"{}\" is still a TODO", page));
            continue;
        }
        const std::string fault =
            contains(selected, page) ? faultOfInvariant(inspection, path, entry) : phrase("that page is not selected");
        if (!fault.empty())
            inspection.report("usage-shape", path, page, phrase("the entry for \"{}\": {}", page, fault));
    }
    ++coverage.examined;
    for (const std::string& page : selected) {
        if (std::ranges::none_of(entries, [&](const Json& entry) { return stringOf(entry, "reference") == page; }))
            inspection.report("usage-incomplete", path, "invariants", phrase("{} is selected, and has no entry", page));
    }
    return shape.findings.size() + coverage.findings.size() == before;
}

} // namespace kshelf::workspace
