#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "core/select/selection.h"

#include <boost/algorithm/string/join.hpp>

#include <ranges>

namespace kshelf::cli {
namespace {

Query queryOf(const Arguments& arguments) {
    Query query(boost::join(arguments.all("QUERY"), " "));
    for (const Facet facet : allFacets) {
        for (const std::string& values : arguments.all(std::string("--") + facetName(facet))) {
            for (const std::string_view value : split(values, ','))
                query.set(facet, value, true);
        }
    }
    return query;
}

void printMatches(const std::vector<Match>& matches, Console& console) {
    std::vector<StyledLine> rows{{{"STATE", Colour::Bold},
                                  {"DTYPE", Colour::Bold},
                                  {"TECHNIQUE", Colour::Bold},
                                  {"SAMPLE", Colour::Bold},
                                  {"TOPOLOGIES", Colour::Bold}}};
    for (const Match& shown : matches) {
        const Sample* sample = shown.sample;
        const State state = shown.state.value_or(sample->evidence.state);
        Strings topologies;
        for (const TopologyMatch& match : sample->topologies)
            topologies.push_back(match.label());
        rows.push_back({{stateName(state), colourOf(state)},
                        boost::join(sample->dtypes, ","),
                        shorten(sample->technique, 48),
                        sample->path(),
                        {topologies.empty() ? "-" : boost::join(topologies, ", "), Colour::Dim}});
        if (const Strings notes = shown.notes(); !notes.empty())
            rows.back().push_back({'[' + boost::join(notes, "; ") + ']', Colour::Yellow});
    }
    console.table(rows);
}

/// A plain folder has no index to give a technique or a topology.
void printFolderTable(const std::vector<Match>& matches, Console& console) {
    std::vector<StyledLine> rows{
        {{"STATE", Colour::Bold}, {"DIALECT", Colour::Bold}, {"SAMPLE", Colour::Bold}, {"KERNELS", Colour::Bold}}};
    for (const Sample* sample : std::views::transform(matches, &Match::sample))
        rows.push_back({{stateName(sample->evidence.state), colourOf(sample->evidence.state)},
                        boost::join(sample->dialects(), ","),
                        sample->path(),
                        {shorten(boost::join(sample->kernelNames(), ", "), 60), Colour::Dim}});
    console.table(rows);
}

Result<Exit> list(const Arguments& arguments, Console& console) {
    const auto snapshot = openKnowledgeBase(arguments, console);
    if (!snapshot)
        return Failure(snapshot.error());
    const Catalogue catalogue = analysed(catalogueOf(*snapshot));
    console.warnings(catalogue.findings);
    const Query query = queryOf(arguments);
    if (const auto unknown = unknownValueIn(query, catalogue))
        return Failure(*unknown);
    const auto samples = select(catalogue, query);
    if (arguments.format() == "json") {
        console.document(formatJson(listJson(catalogue, samples)));
        return Exit::Done;
    }
    if (!samples.empty())
        (catalogue.snapshot->isKnowledgeBase() ? printMatches : printFolderTable)(samples, console);
    console.notice(summarise(samples, catalogue));
    return Exit::Done;
}

} // namespace

Command listCommand() {
    return {.name = "list",
            .summary = "List samples by topology, dtype, state and dialect",
            .details = "Repeats of a flag are alternatives; different flags must all hold.\n"
                       "The state is what the evidence supports, not what the index claims.\n"
                       "A topology and a state must hold of the same kernel of a file.\n"
                       "--kb may name any folder: its kernels are found and listed as unindexed.\n\n"
                       "Examples:\n"
                       "  kshelf list --topology row-reduction --state validated\n"
                       "  kshelf list 'dtype:fp16,bf16 matmul -bias'",
            .options =
                {{.name = "QUERY",
                  .help = "As in the window: topology:scan dtype:fp32 -word \"a phrase\"",
                  .repeats = true},
                 {.name = "--topology", .value = "KEY", .help = "A topology that the map declares", .repeats = true},
                 {.name = "--dtype",
                  .value = "DTYPE",
                  .help = "A dtype in any usual spelling: fp16, float16, half",
                  .repeats = true},
                 {.name = "--state",
                  .value = "STATE",
                  .help = "validated, stale, unproven, study, unindexed, or excluded (hidden unless asked for)",
                  .repeats = true},
                 {.name = "--dialect", .value = "DIALECT", .help = "pypto, pyasc, triton or ascendc", .repeats = true}},
            .takesQuery = true,
            .run = list};
}

} // namespace kshelf::cli
