#include "core/kb/index_table.h"
#include "core/kb/indexes.h"
#include "core/markdown/link_target.h"

namespace kshelf {
namespace {

std::vector<RouterTask::Reference> referencesIn(const markdown::Cell& cell, const std::string& router) {
    std::vector<RouterTask::Reference> references;
    for (const markdown::Link& link : cell.links) {
        if (const auto destination = markdown::resolveLink(router, link.target); !destination.external)
            references.push_back({link.text, destination.path, destination.fragment, link.sections});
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
