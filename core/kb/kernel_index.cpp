#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/work.h"
#include "core/kb/claims.h"
#include "core/kb/index_table.h"
#include "core/kb/indexes.h"
#include "core/kernel/dtype.h"
#include "core/kernel/languages.h"
#include "core/markdown/link_target.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>

namespace kshelf {
namespace {

enum Position { Technique, Dtype, Implementation, State, EvidenceColumn };

bool namesSourceFile(const markdown::Cell& cell) {
    static const Regex source(R"(\w\.(?:py|asc|cce|cpp)\b)");
    return source.finds(cell.text) ||
           std::ranges::any_of(cell.links, [](const markdown::Link& link) { return source.finds(link.target); });
}

/// Outside a link, a path may be written from the knowledge base's root or from the index's folder.
std::string writtenPath(const std::string& index, std::string_view path) {
    return joinPath(
        path.starts_with(fs::path(index).parent_path().string() + '/') ? "" : fs::path(index).parent_path().string(),
        path);
}

Strings pathsIn(const markdown::Cell& cell, const std::string& index, bool isImplementation) {
    Strings paths;
    for (const markdown::Link& link : cell.links) {
        if (const auto destination = markdown::resolveLink(index, link.target);
            !destination.external && destination.path != index)
            appendOnce(paths, destination.path);
    }
    for (const std::string& span : cell.codeSpans) {
        if (boost::contains(span, "samples/") || (isImplementation && paths.empty()))
            appendOnce(paths, writtenPath(index, trim(span)));
    }
    if (isImplementation && paths.empty() && isSourcePath(cell.text) && !boost::contains(cell.text, "]("))
        paths.push_back(writtenPath(index, cell.text));
    return paths;
}

KernelRow kernelRow(const IndexRow& row, const std::string& index) {
    KernelRow result{.line = row.line,
                     .technique = row.cells[Technique].text,
                     .dtypes = dtypesIn(row.cells[Dtype].text),
                     .dtypeText = row.cells[Dtype].text,
                     .claim = claimOfCell(row.cells[State].text),
                     .stateText = row.cells[State].text,
                     .evidenceText = row.cells[EvidenceColumn].text,
                     .wellFormed = row.wellFormed};
    const Strings implementations = pathsIn(row.cells[Implementation], index, true);
    for (const std::string& path : implementations) {
        if (isSourcePath(path))
            result.citedFiles.push_back(path);
    }
    if (result.citedFiles.empty() && !implementations.empty())
        result.citedFiles.push_back(implementations.front());
    if (!result.citedFiles.empty())
        result.path = result.citedFiles.front();
    for (const markdown::Cell& cell : row.cells) {
        for (const std::string& path : pathsIn(cell, index, false)) {
            if (isSourcePath(path) || isCppPath(path))
                appendOnce(result.citedFiles, path);
        }
    }
    return result;
}

} // namespace

const char* claimName(Claim claim) {
    return claim == Claim::Validated ? "validated" : claim == Claim::Study ? "study" : "excluded";
}

std::vector<KernelRow> readKernelIndex(const SourceFile& file, Findings& findings) {
    static const std::vector<Column> columns{
        {"topology / technique", {"technique", "topology"}},
        {"dtype", {"dtype"}},
        {"implementation", {"implementation", "sample"}, true, namesSourceFile},
        {"state", {"state", "status"}},
        {"retained evidence", {"evidence"}},
    };
    const auto written = readIndexRows(file, columns, findings);
    std::vector<KernelRow> rows(written.size());
    forEachInParallel(rows.size(), [&](std::size_t i) { rows[i] = kernelRow(written[i], file.path()); });
    std::map<std::string_view, int> firstLines;
    for (const KernelRow& added : rows) {
        const auto [first, isNew] = firstLines.emplace(added.path, added.line);
        if (!isNew && !added.path.empty())
            findings.push_back({.rule = tableShapeRule,
                                .path = file.path(),
                                .line = added.line,
                                .message = phrase("{} is already listed at line {}", added.path, first->second)});
    }
    return rows;
}

} // namespace kshelf
