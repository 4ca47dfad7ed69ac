#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "core/base/json.h"
#include "core/read/shelf_search.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <list>

namespace kshelf::cli {
namespace {

void addMarked(StyledLine& line, const MarkedText& marked, Colour plain) {
    std::size_t at = 0;
    for (const Span mark : marked.marks) {
        line.emplace_back(marked.text.substr(at, mark.begin - at), plain);
        line.emplace_back(std::string(mark.in(marked.text)), Colour::Yellow);
        at = mark.end;
    }
    line.emplace_back(marked.text.substr(at), plain);
}

Json resultsJson(const SearchResults& results, const Shelves& shelves) {
    Json list = Json::array();
    for (const SearchResult& result : results.best)
        list.push_back({{"path", result.path},
                        {"line", result.line},
                        {"title", result.title.text},
                        {"snippet", result.snippet.text},
                        {"kind", resultKindName(result.kind)},
                        {"opens", result.opens.path},
                        {"shelf", result.shelf.empty() ? shelves.front().name : result.shelf}});
    return {{"results", list}, {"truncated", results.isCutShort}};
}

Result<Exit> searchAll(const Arguments& arguments, Console& console) {
    const std::string limitText = arguments.one("--limit").value_or(std::to_string(usualResultCount));
    std::size_t limit = 0;
    const auto [end, failure] = std::from_chars(limitText.data(), limitText.data() + limitText.size(), limit);
    if (failure != std::errc() || *end != '\0' || limit == 0)
        return badInput("--limit takes a whole number above 0, not \"" + limitText + '"');
    const std::string text = boost::join(arguments.all("QUERY"), " ");
    if (trim(text).empty())
        return badInput("give some words to search for");
    const auto shelves = openShelves(arguments, console);
    if (!shelves)
        return Failure(shelves.error());
    warnOfProblems(*shelves, console);
    std::list<SearchIndex> indexes;
    std::vector<SearchedShelf> searched;
    for (const OpenShelf& shelf : *shelves) {
        searched.push_back({shelves->size() > 1 ? shelf.name : "", &indexes.emplace_back(*shelf.snapshot)});
        for (const SearchedFile& file : indexes.back().files()) {
            if (const Error* problem = file.source->problem())
                console.warning(onShelf(searched.back().name, problem->message()));
        }
    }
    const SearchResults results = search(searched, text, limit);
    if (arguments.format() == "json") {
        console.document(formatJson(resultsJson(results, *shelves)));
        return Exit::Done;
    }
    for (const SearchResult& result : results.best) {
        StyledLine line{{placeOf(onShelf(result.shelf, result.path), result.line), Colour::Blue},
                        {std::string("  ") + resultKindName(result.kind) + "  ", Colour::Dim}};
        addMarked(line, result.title, Colour::Bold);
        line.emplace_back("\n    ");
        addMarked(line, result.snippet, Colour::None);
        console.line(line);
    }
    if (results.best.empty())
        console.notice("Nothing was found.");
    if (results.isCutShort)
        console.notice(fmt::format("There are more results than these {}. Add a word, or raise --limit.", limit));
    return Exit::Done;
}

} // namespace

Command searchCommand() {
    return {
        .name = "search",
        .summary = "Search the kernels, titles, router tasks and full text",
        .details = "Titles rank above text, and may hold a small typo. With a terminology.md, a Chinese term\n"
                   "also finds its English name, and the reverse.\n\n"
                   "Examples:\n"
                   "  kshelf search pl.set_validshape\n"
                   "  kshelf search 尾块 --limit 5",
        .options = {{.name = "QUERY",
                     .help = "Words, all of which must be found, or a \"quoted phrase\"",
                     .required = true,
                     .repeats = true},
                    {"--limit", "N", "The most results to print (default: " + std::to_string(usualResultCount) + ')'}},
        .takesShelves = true,
        .takesQuery = true,
        .run = searchAll};
}

} // namespace kshelf::cli
