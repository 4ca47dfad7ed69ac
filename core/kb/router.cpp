#include "core/base/regex.h"
#include "core/kb/index_table.h"
#include "core/kb/indexes.h"
#include "core/markdown/link_target.h"

namespace kshelf {
namespace {

std::vector<RouterTask::Reference> referencesIn(const markdown::Cell& cell, const std::string& router) {
    static const Regex section(R"(§\s*(\d+(?:\.\d+)*))");
    std::vector<std::size_t> starts;
    for (const markdown::Link& link : cell.links)
        starts.push_back(std::min(cell.text.find(link.text, starts.empty() ? 0 : starts.back() + 1), cell.text.size()));
    starts.push_back(cell.text.size());

    std::vector<RouterTask::Reference> references;
    for (std::size_t i = 0; i < cell.links.size(); ++i) {
        const auto destination = markdown::resolveLink(router, cell.links[i].target);
        if (destination.external)
            continue;
        references.push_back({cell.links[i].text, destination.path, destination.fragment});
        for (const Strings& match : section.all(Span{starts[i], starts[i + 1]}.in(cell.text)))
            references.back().sections.push_back(match[1]);
    }
    return references;
}

} // namespace

std::vector<RouterTask> readRouter(const SourceFile& file, Findings& findings) {
    static const std::vector<Column> columns{
        {"Task", {"task"}, true}, {"Skill", {"skill"}}, {"Focused reference", {"reference"}}};
    std::vector<RouterTask> tasks;
    for (const IndexRow& row : readIndexRows(file, columns, findings))
        tasks.push_back({row.line, row.cells[0].text, row.cells[1].text, row.cells[2].text,
                         referencesIn(row.cells[2], file.path())});
    return tasks;
}

} // namespace kshelf
