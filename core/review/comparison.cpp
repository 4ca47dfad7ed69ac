#include "core/review/comparison.h"

#include "core/base/diff.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/checks/tiles/tile_checks.h"
#include "core/deliver/export_plan.h"
#include "core/kernel/anatomy/dataflow.h"
#include "core/kernel/anatomy/memory_table.h"
#include "core/kernel/anatomy/signature_text.h"
#include "core/kernel/languages.h"
#include "core/select/sample_ref.h"

#include <boost/algorithm/string/join.hpp>

#include <map>

namespace kshelf {
namespace {

using Facts = std::vector<std::pair<std::string, std::string>>;

Facts signatureOf(const ComparedKernel& side, const Platform*) {
    const Anatomy* anatomy = side.kernel.anatomy.get();
    Facts facts{{phrase("Dialect"), dialectTitle(side.kernel.dialect)}};
    int number = 0;
    for (const ParameterText& parameter : parametersOf(side.kernel, anatomy))
        facts.emplace_back(phrase("Parameter {}", ++number), parameter.name + ": " + parameter.type +
                                                                 (parameter.direction.empty() ? "" : ", ") +
                                                                 parameter.direction);
    if (anatomy == nullptr)
        return facts;
    for (const Trait& trait : traitsOf(*anatomy))
        facts.emplace_back(trait.label, trait.value);
    Strings limits;
    for (const Limit& limit : anatomy->limits)
        limits.push_back(describeLimit(*anatomy, limit));
    facts.emplace_back(phrase("Limits"), boost::join(limits, "; "));
    return facts;
}

Facts evidenceOf(const ComparedKernel& side, const Platform* platform) {
    const auto& record = side.sample.source->header().record;
    Strings rules;
    for (const Finding& finding : tileFindings(side.sample.path(), side.kernel, platform))
        appendOnce(rules, finding.rule);
    return {{phrase("State"), stateTitle(standingOf(side.sample.evidence, &side.kernel).state)},
            {phrase("Target"), record ? record->target : ""},
            {phrase("Date"), record ? record->date : ""},
            {phrase("Stamps"), describeHash(*side.sample.source)},
            {phrase("Findings"), boost::join(rules, ", ")}};
}

Facts memoryUseOf(const ComparedKernel& side, const Platform* given) {
    if (!side.kernel.anatomy)
        return {};
    const Platform& platform = platformFor(*side.kernel.anatomy, given);
    Facts facts{{phrase("Capacities"), platform.describe()}};
    for (const SpaceMap& map : memoryOf(*side.kernel.anatomy, platform))
        facts.emplace_back(spaceName(map.space), describeUse(map));
    return facts;
}

Facts operationsOf(const ComparedKernel& side, const Platform*) {
    if (!side.kernel.anatomy)
        return {};
    Strings flows;
    for (const auto& [from, to] : flowsOf(*side.kernel.anatomy))
        flows.push_back(std::string(spaceName(from)) + " → " + spaceName(to));
    Facts facts{{phrase("Dataflow"), boost::join(flows, ", ")}};
    std::map<std::string, int> counts;
    for (const Operation& operation : side.kernel.anatomy->operations)
        ++counts[operation.name];
    for (const auto& [name, count] : counts)
        facts.emplace_back(name, "×" + std::to_string(count));
    return facts;
}

/// A row that only the right has goes after the right's row before it, so each side keeps its order.
std::vector<Comparison::Row> paired(const Facts& left, const Facts& right) {
    std::vector<Comparison::Row> rows;
    for (const auto& [label, value] : left)
        rows.push_back({label, value});
    std::ptrdiff_t next = 0;
    for (const auto& fact : right) {
        auto row = std::find_if(rows.begin(), rows.end(),
                                [&](const Comparison::Row& each) { return each.label == fact.first; });
        if (row == rows.end())
            row = rows.insert(rows.begin() + next, {fact.first});
        row->right = fact.second;
        next = row - rows.begin() + 1;
    }
    std::erase_if(rows, [](const Comparison::Row& row) { return row.left.empty() && row.right.empty(); });
    return rows;
}

std::string sourceTextOf(const ComparedKernel& side) {
    const SourceFile& file = *side.sample.source;
    const auto plan = planExport(side.sample, side.kernel);
    return plan ? plan->code : std::string(file.code()->statements[side.kernel.statement].span.in(file.text())) + '\n';
}

} // namespace

std::string ComparedKernel::label() const {
    return fs::path(sample.path()).stem().string() + "::" + referenceTo(kernel, sample);
}

Comparison compareKernels(const ComparedKernel& left, const ComparedKernel& right, const Platform* platform) {
    Comparison comparison{.diff = unifiedDiff(sourceTextOf(left), sourceTextOf(right), left.label(), right.label())};
    const auto add = [&](const char* key, std::string title, Facts (*factsOf)(const ComparedKernel&, const Platform*)) {
        comparison.parts.push_back({key, std::move(title), paired(factsOf(left, platform), factsOf(right, platform))});
    };
    add("signature", phrase("Signature"), signatureOf);
    add("evidence", phrase("Evidence"), evidenceOf);
    add("memory", phrase("Memory"), memoryUseOf);
    add("operations", phrase("Operations"), operationsOf);
    return comparison;
}

} // namespace kshelf
