#include "app/cli/adapt_options.h"
#include "app/cli/anatomy_output.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "app/cli/platform_option.h"
#include "core/anatomy/signature_text.h"
#include "core/evidence/coverage.h"
#include "core/kernel/languages.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace kshelf::cli {
namespace {

void heading(Console& console, const std::string& title) {
    console.line({"\n", {title, Colour::Bold}});
}

void printSummary(const Sample& sample, const Kernel* chosen, Console& console) {
    const Standing standing = standingOf(sample.evidence, chosen);
    console.line({{sample.technique, Colour::Bold}, "  ", sample.id()});
    std::vector<StyledLine> rows{{"State", {stateName(standing.state), colourOf(standing.state)}},
                                 {"Why", standing.why}};
    if (!sample.dtypes.empty())
        rows.push_back({"Dtype", boost::join(sample.dtypes, ", ")});
    if (const auto& record = sample.source->header().record) {
        rows.push_back({"Target", record->target.empty() ? "Not recorded" : record->target});
        rows.push_back({"Date", record->date.empty() ? "Not recorded" : record->date});
        rows.push_back({"SDK", describeSdk(*record)});
    }
    for (const std::string& caution : sample.evidence.cautions)
        rows.push_back({{"Caution", Colour::Yellow}, caution});
    console.table(rows, "  ");
}

void printCoverage(const Evidence& evidence, const Kernel* chosen, Console& console) {
    if (!evidence.kernels.empty())
        heading(console, "What the record covers");
    for (const CoverageRow& row : coverageRows(evidence)) {
        if (chosen != nullptr && row.evidence->kernel != chosen)
            continue;
        console.line(
            {"  ", {row.evidence->kernel->name, Colour::Bold}, "  ", {row.verdict, colourOf(row.evidence->state)}});
        std::vector<StyledLine> lines;
        for (const CoverageRow::Fact& fact : row.facts) {
            for (const std::string& line : fact.lines)
                lines.push_back({&line == fact.lines.data() ? fact.label : "", line});
        }
        for (const std::string& caution : row.cautions)
            lines.push_back({{"Caution", Colour::Yellow}, caution});
        console.table(lines, "    ");
    }
}

void printHeader(const Header& header, Console& console) {
    bool first = true;
    for (const HeaderPart& part : header.parts) {
        if (part.kind == HeaderPart::Kind::Licence || part.kind == HeaderPart::Kind::Stamp)
            continue;
        if (std::exchange(first, false))
            heading(console, "Header, in its own words");
        if (!part.label.empty())
            console.line({"  ", {part.label + ':', Colour::Yellow}});
        for (const std::string_view line : splitLines(part.text))
            console.line({part.label.empty() ? "  " : "    ",
                          {std::string(line), part.kind == HeaderPart::Kind::Marker ? Colour::Dim : Colour::None}});
    }
}

void printStamps(const Evidence& evidence, Console& console) {
    heading(console, "Stamps");
    for (const SourcePtr& file : evidence.files) {
        const auto& stamp = file->stamp();
        const Colour colour = stamp.state == HashState::Match    ? Colour::Green
                              : stamp.state == HashState::Absent ? Colour::Dim
                                                                 : Colour::Red;
        console.line({"  ", file->path(), ": ", {describeHash(*file), colour}});
        if (!stamp.recorded.empty())
            console.line({{"    recorded  " + stamp.recorded, Colour::Dim}});
        if (!stamp.actual.empty())
            console.line({{"    actual    " + stamp.actual, Colour::Dim}});
    }
}

void printKernels(const Sample& sample, const std::vector<ShownKernel>& kernels, Console& console) {
    heading(console, "Kernels");
    if (kernels.empty())
        console.line({"  None found."});
    for (const ShownKernel& shown : kernels) {
        const Kernel* kernel = shown.kernel;
        const Standing standing = standingOf(sample.evidence, kernel);
        console.line({&shown == kernels.data() ? "  " : "\n  ",
                      {kernel->name, Colour::Bold},
                      {"  line " + std::to_string(kernel->line), Colour::Dim},
                      {kernel->factory.empty() ? "" : ", made by " + kernel->factory, Colour::Dim}});
        if (standing.state != sample.evidence.state)
            console.line({"    ", {stateName(standing.state), colourOf(standing.state)}, ": ", standing.why});
        std::vector<StyledLine> usage;
        for (const Trait& trait : usageOf(*kernel))
            usage.push_back({trait.label, trait.value});
        console.table(usage, "    ");
        console.line({"\n    ", {"Parameters", Colour::Bold}});
        std::vector<StyledLine> rows;
        for (const ParameterText& parameter : parametersOf(*kernel, shown.anatomy.get()))
            rows.push_back({parameter.name, parameter.type, {parameter.direction, Colour::Dim}});
        console.table(rows, "      ");
        if (shown.anatomy)
            printAnatomy(shown, console);
    }
}

void printRelations(const Sample& sample, Console& console) {
    std::vector<StyledLine> topologies;
    topologies.reserve(sample.topologies.size());
    for (const TopologyMatch& match : sample.topologies)
        topologies.push_back({match.key, {boost::join(match.basis(), ", "), Colour::Dim}, match.reason});
    if (!topologies.empty())
        heading(console, "Topologies");
    console.table(topologies, "  ");
    if (!sample.patterns.empty())
        heading(console, "Patterns");
    for (const RelatedPattern& related : sample.patterns) {
        console.line({"  ", related.pattern->path, " (", patternLevelName(related.pattern->level), ")"});
        std::vector<StyledLine> rows{{{related.meaning(), Colour::Dim}}, {"Index", related.pattern->validationText}};
        for (const PatternRecord* record : related.records)
            rows.insert(rows.end(), {{"Target", record->target},
                                     {"Scope", record->scope},
                                     {"Result", record->result},
                                     {"Excludes", record->exclusions}});
        console.table(rows, "    ");
    }
}

Result<Exit> printSample(const Sample& sample, const Kernel* chosen, const ir::Target* platform,
                         const Arguments& arguments, Console& console) {
    const auto adaptation = givenAdaptation(arguments);
    const auto kernels = adaptation
                             ? examineKernels(sample.source, chosen != nullptr ? std::vector{chosen} : sample.kernels,
                                              *adaptation, platform, console)
                             : Failure(adaptation.error());
    if (!kernels)
        return Failure(kernels.error());
    printAdaptationNotice(*adaptation, console);
    if (arguments.has("--ir"))
        return printIr(*kernels, sample.path(), arguments.format() == "json", console);
    if (arguments.format() == "json") {
        for (const std::string& caution : sample.evidence.cautions)
            console.warning(caution);
        console.document(
            formatJson(merged(showJson(sample, *kernels),
                              Json{{"tried", arguments.all("--set")}, {"adaptation", adaptationJson(*adaptation)}})));
        return Exit::Done;
    }
    printSummary(sample, chosen, console);
    printCoverage(sample.evidence, chosen, console);
    printHeader(sample.source->header(), console);
    printStamps(sample.evidence, console);
    printKernels(sample, *kernels, console);
    printRelations(sample, console);
    console.line({"\n", rerunReminder()});
    return Exit::Done;
}

Result<Exit> show(const Arguments& arguments, Console& console) {
    const auto platform = givenPlatform(arguments);
    if (!platform)
        return Failure(platform.error());
    const auto ref = SampleRef::parse(arguments.one("SAMPLE").value_or(""));
    const auto sample = ref ? resolveSample(ref->sample, arguments, console) : Failure(ref.error());
    if (!sample)
        return Failure(sample.error());
    const auto chosen = ref->kernel.empty() ? Result<const Kernel*>(nullptr) : chooseKernel(*sample, *ref);
    if (!chosen)
        return Failure(chosen.error());
    // A row is worth showing even without its code; any other file is only its code.
    const Error* problem = sample->problem();
    const bool fails = problem != nullptr && sample->row == nullptr;
    if (problem != nullptr && !fails)
        console.warning(problem->message());
    if (const auto& code = sample->source->code(); code && code->syntaxError() != nullptr) {
        for (const Error& further : std::span(code->model->module().syntaxErrors).subspan(1))
            console.warning(further.message());
    }
    if (fails && sample->kernels.empty())
        return Failure(*problem);
    const auto exit = printSample(*sample, *chosen, platform->get(), arguments, console);
    return fails && exit ? Failure(*problem) : exit;
}

} // namespace

Command showCommand() {
    return withAdaptOptions(
        {.name = "show",
         .summary = "Show what a sample's evidence proves, and its kernels' dataflow and memory",
         .details = "Add ::NAME to pick one kernel, or ::NAME@LINE for one of several of that name.\n\n"
                    "Examples:\n"
                    "  kshelf show row_softmax_impl\n"
                    "  kshelf show row_softmax_impl --set TILE_ROWS=32\n"
                    "  kshelf show row_statistics_impl::row_mean_kernel --format json",
         .options = {{.name = "SAMPLE",
                      .help = "A path in the knowledge base, a file stem in its index, or any source file",
                      .required = true},
                     platformOption(),
                     {.name = "--ir",
                      .help = "Print the kernels' IR, from which the anatomy and the kernel rules are derived"}},
         .takesShelves = true,
         .run = show});
}

} // namespace kshelf::cli
