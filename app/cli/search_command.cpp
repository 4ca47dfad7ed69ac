#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "core/read/search.h"

#include <boost/algorithm/string/join.hpp>

#include <charconv>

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

Data resultJson(const SearchResult& result) {
    return Data::object()
        .set("path", result.path)
        .set("line", result.line)
        .set("title", result.title.text)
        .set("snippet", result.snippet.text)
        .set("kind", resultKindName(result.kind))
        .set("opens", result.opens.path);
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
    const auto snapshot = openKnowledgeBase(arguments, console);
    if (!snapshot)
        return Failure(snapshot.error());
    console.warnings((*snapshot)->findings());
    std::vector<Error> unreadable;
    const auto results = searchOnce(**snapshot, text, limit, unreadable);
    for (const Error& problem : unreadable)
        console.warning(problem.message());
    if (arguments.format() == "json") {
        console.document(Data::object().set("results", listOf(results, resultJson)).toJson());
        return Exit::Done;
    }
    for (const SearchResult& result : results) {
        StyledLine line{{placeOf(result.path, result.line), Colour::Blue},
                        {std::string("  ") + resultKindName(result.kind) + "  ", Colour::Dim}};
        addMarked(line, result.title, Colour::Bold);
        line.emplace_back("\n    ");
        addMarked(line, result.snippet, Colour::None);
        console.line(line);
    }
    if (results.empty())
        console.notice("Nothing was found.");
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
        .takesQuery = true,
        .run = searchAll};
}

} // namespace kshelf::cli
