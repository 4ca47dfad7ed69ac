#include "app/cli/console.h"
#include "app/cli/fit_output.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "app/cli/platform_option.h"
#include "core/select/ranking.h"
#include "core/select/sample_ref.h"

#include <boost/algorithm/string/join.hpp>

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

/// A plain folder has no index to give a technique or a topology.
StyledLine headingsOf(bool indexed) {
    StyledLine headings = indexed ? StyledLine{"STATE", "DTYPE", "TECHNIQUE AND KERNELS", "SAMPLE", "TOPOLOGIES"}
                                  : StyledLine{"STATE", "DIALECT", "SAMPLE AND KERNELS"};
    for (Styled& heading : headings)
        heading.colour = Colour::Bold;
    return headings;
}

StyledLine sampleLine(const Match& shown, bool indexed) {
    const Sample& sample = *shown.sample;
    const State state = shown.state.value_or(sample.evidence.state);
    if (!indexed)
        return {{stateName(state), colourOf(state)}, boost::join(sample.dialects(), ","), sample.id()};
    Strings topologies;
    for (const TopologyMatch& match : sample.topologies)
        topologies.push_back(match.label());
    StyledLine line{{stateName(state), colourOf(state)},
                    boost::join(sample.dtypes, ","),
                    shorten(sample.technique, 48),
                    sample.id(),
                    {topologies.empty() ? "-" : boost::join(topologies, ", "), Colour::Dim}};
    if (const Strings notes = shown.notes(); !notes.empty())
        line.push_back({'[' + boost::join(notes, "; ") + ']', Colour::Yellow});
    return line;
}

/// A kernel's state is given only where it is not that of the line above.
StyledLine kernelLine(const Match& shown, const KernelMatch& kernel) {
    const State state = kernel.evidence->state;
    StyledLine line{{state != shown.state ? stateName(state) : "", colourOf(state)},
                    "",
                    "  " + referenceTo(kernel.kernel(), *shown.sample)};
    if (kernel.fit)
        line.push_back({fitWord(*kernel.fit).text + ": " + fitReason(*kernel.fit), fitWord(*kernel.fit).colour});
    return line;
}

void printMatches(const std::vector<Match>& matches, bool indexed, Console& console) {
    std::vector<StyledLine> rows{headingsOf(indexed)};
    for (const Match& shown : matches) {
        rows.push_back(sampleLine(shown, indexed));
        for (const KernelMatch& kernel : shown.kernels)
            rows.push_back(kernelLine(shown, kernel));
    }
    console.table(rows);
}

Result<Exit> list(const Arguments& arguments, Console& console) {
    const auto shelves = openShelves(arguments, console);
    if (!shelves)
        return Failure(shelves.error());
    const Catalogue catalogue = analysed(*shelves);
    console.warnings(catalogue.findings);
    const Query query = queryOf(arguments);
    if (const auto unknown = unknownValueIn(query, catalogue))
        return Failure(*unknown);
    const auto shape = readShape(arguments.one("--shape").value_or(query.shape()));
    const auto platform = shape ? givenPlatform(arguments) : Failure(shape.error());
    if (!platform)
        return Failure(platform.error());
    const auto samples = select(catalogue, query);
    const auto kernels = fitSubjectsOf(samples);
    const KnownFits fits = fitsOf(kernels, *shape, platform->get());
    if (arguments.format() == "json") {
        console.document(formatJson(listJson(catalogue, samples, fits)));
        return Exit::Done;
    }
    if (!samples.empty())
        printMatches(ranked(samples, fits), catalogue.snapshot->isKnowledgeBase(), console);
    console.notice(summarise(samples, catalogue));
    if (!fits.empty())
        console.notice(summariseFits(kernels, fits, *shape));
    return Exit::Done;
}

} // namespace

Command listCommand() {
    return {.name = "list",
            .summary = "List kernels by words, topology, dtype, state and fit to a shape",
            .details = "Repeats of a flag are alternatives; different flags must all hold.\n"
                       "The state is what the evidence supports, not what the index claims.\n"
                       "The whole query must hold of one kernel. The best match comes first.\n"
                       "--kb may name any folder: its kernels are found and listed as unindexed.\n"
                       "Repeat it to list several shelves; shelf:NAME in the query keeps one.\n\n"
                       "Examples:\n"
                       "  kshelf list --topology row-reduction --state validated\n"
                       "  kshelf list 'dtype:fp16,bf16 matmul -bias'\n"
                       "  kshelf list rmsnorm --shape 1000x512\n"
                       "  kshelf list calls:vf.exp",
            .options =
                {{.name = "QUERY",
                  .help = "As in the window: topology:scan dtype:fp32 calls:matmul -word \"a phrase\"",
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
                 {.name = "--dialect", .value = "DIALECT", .help = "pypto, pyasc, triton or ascendc", .repeats = true},
                 shapeOption(),
                 platformOption()},
            .takesShelves = true,
            .takesQuery = true,
            .run = list};
}

} // namespace kshelf::cli
