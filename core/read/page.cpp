#include "core/read/page.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/prose.h"
#include "core/kb/layout.h"
#include "core/kb/links.h"
#include "core/kb/locate.h"
#include "core/read/page_hooks.h"

#include <algorithm>

namespace kshelf {
namespace {

std::vector<PageRoute> routesTo(const TopologyMap& map, const std::string& path) {
    std::vector<PageRoute> routes;
    for (const auto* section : {&map.topologies, &map.modifiers}) {
        for (const Route& route : *section) {
            if (contains(route.constraints, path) || contains(route.patterns, path))
                routes.push_back({route.key,
                                  contains(route.constraints, path) ? phrase("required") : phrase("offered"),
                                  {},
                                  section == &map.topologies});
        }
    }
    for (const RoutedPage& gate : map.targetGated) {
        if (gate.path == path)
            routes.push_back({phrase("By target"), {}, gate.reason});
    }
    if (std::ranges::any_of(map.mandatory, [&](const RoutedPage& page) { return page.path == path; }))
        routes.push_back({phrase("Every operator"), phrase("required")});
    return routes;
}

std::string fact(const std::string& label, const std::string& value) {
    return value.empty() ? value
                         : fmt::format(R"(<tr><td class="label">{}</td><td>{}</td></tr>)", label, proseHtml(value));
}

std::string patternBanner(const Snapshot& snapshot, const Pattern& pattern, PageHooks& hooks) {
    std::string facts = fact(phrase("Use when"), pattern.useWhen) + fact(phrase("Index"), pattern.validationText);
    std::string footer = phrase("It has no validation record.");
    for (const PatternRecord* record : snapshot.recordsOf(pattern)) {
        facts += fact(phrase("Target"), record->target) + fact(phrase("Scope"), record->scope) +
                 fact(phrase("Result"), record->result) + fact(phrase("Excludes"), record->exclusions);
        footer = phrase("Where the page and its record differ, the narrower scope holds.") + ' ' +
                 hooks.openLinkTo(layout::validationRecords, record->line) + phrase("See the record") + "</a>";
    }
    return fmt::format(
        R"(<div class="banner {}"><p class="title">{}</p><table>{}</table><p class="footer">{}</p></div>)",
        patternLevelName(pattern.level), phrase("Pattern: {}", patternLevelTitle(pattern.level)), facts, footer);
}

std::string folderHtml(const Snapshot& snapshot, const std::string& path, PageHooks& hooks) {
    std::string html = "<h1>" + escapedHtml(path == "." ? snapshot.name() : path) + "/</h1><ul>";
    for (const std::string& name : snapshot.entriesOf(path)) {
        if (!name.starts_with('.'))
            html += "<li>" + hooks.openLinkTo(joinPath(path, name)) + escapedHtml(name) + "</a></li>";
    }
    return html + "</ul>";
}

std::string sourceHtml(const SourceFile& file, PageHooks& hooks) {
    std::string html = "<h1>" + escapedHtml(fs::path(file.path()).filename().string()) + R"(</h1><pre class="source">)";
    const std::string code = hooks.code(extensionOf(file.path()), file.text());
    int number = 0;
    for (const std::string_view line : splitLines(code))
        html += fmt::format("<span class=\"line\" data-line=\"{}\">{}</span>\n", ++number, line);
    return html + "</pre>";
}

} // namespace

bool Page::looksLike(const Page& other) const {
    return html == other.html && links == other.links && images == other.images;
}

Page pageAt(const Corpus& corpus, const std::string& path) {
    const Snapshot& snapshot = corpus.snapshot();
    const std::string diskPath = snapshot.nearbyDiskPath(path);
    Page page{.path = path,
              .title = path == "." ? snapshot.name() : fs::path(path).filename().string(),
              .readable = true,
              .routes = routesTo(snapshot.map(), path),
              .backlinks = corpus.backlinksTo(path)};
    PageHooks hooks(corpus, page);
    if (isFolder(diskPath)) {
        page.html = folderHtml(snapshot, path, hooks);
        return page;
    }
    if (!diskPath.empty() && !imageTypeOf(path).empty()) {
        page.html = "<h1>" + escapedHtml(page.title) + "</h1>" + hooks.imageAt(path, {}, 0);
        return page;
    }
    const SourcePtr file = snapshot.nearbyFile(path);
    if (const Error* problem = file->problem()) {
        page.readable = false;
        page.html = fmt::format(R"(<div class="banner problem"><p class="title">{}</p><p>{}</p></div>)",
                                phrase("This page cannot be shown"), proseHtml(problem->message()));
        return page;
    }
    page.diskPath = snapshot.folder() == demoFolder ? std::string() : diskPath;
    page.title = titleOf(*file);
    if (!isPage(path)) {
        page.html = sourceHtml(*file, hooks);
        return page;
    }
    if (const auto pattern =
            std::ranges::find_if(snapshot.patterns(), [&](const Pattern& each) { return each.path == path; });
        pattern != snapshot.patterns().end())
        page.html = patternBanner(snapshot, *pattern, hooks);
    page.html += trim(file->text()).empty() ? "<p>" + phrase("This page is empty.") + "</p>"
                                            : markdown::renderHtml(file->text(), file->page(), hooks);
    page.outline = file->page().headings;
    return page;
}

} // namespace kshelf
