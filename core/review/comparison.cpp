#include "core/review/comparison.h"

#include "core/anatomy/dataflow.h"
#include "core/anatomy/memory_table.h"
#include "core/anatomy/signature_text.h"
#include "core/base/diff.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/export_plan.h"
#include "core/kernel/languages.h"
#include "core/select/sample_ref.h"

#include <boost/algorithm/string/join.hpp>

#include <map>

namespace kshelf {
namespace {

using Facts = std::vector<std::pair<std::string, std::string>>;

Facts signatureOf(const ComparedKernel& side, const ir::Target*) {
    const Anatomy* anatomy = side.anatomy();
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
    for (const ShapeCondition& condition : anatomy->shapes.conditions)
        limits.push_back(describeCondition(*anatomy->function, condition));
    facts.emplace_back(phrase("Limits"), boost::join(limits, "; "));
    return facts;
}

Facts evidenceOf(const ComparedKernel& side, const ir::Target* platform) {
    const auto& record = side.sample.source->header().record;
    Strings rules;
    for (const Finding& finding : kernelFindings(*side.sample.source, side.kernel, platform))
        appendOnce(rules, finding.rule);
    return {{phrase("State"), stateTitle(standingOf(side.sample.evidence, &side.kernel).state)},
            {phrase("Target"), record ? record->target : ""},
            {phrase("Date"), record ? record->date : ""},
            {phrase("Stamps"), describeHash(*side.sample.source)},
            {phrase("Findings"), boost::join(rules, ", ")}};
}

Facts memoryUseOf(const ComparedKernel& side, const ir::Target* given) {
    const Anatomy* anatomy = side.anatomy();
    if (anatomy == nullptr)
        return {};
    const ir::Target& target = ir::targetFor(anatomy->function->arch(), given);
    Facts facts{{phrase("Capacities"), target.describe()}};
    for (const SpaceMap& map : memoryOf(*anatomy->function, target))
        facts.emplace_back(ir::spaceName(map.space), describeUse(map));
    return facts;
}

Facts operationsOf(const ComparedKernel& side, const ir::Target*) {
    const Anatomy* anatomy = side.anatomy();
    if (anatomy == nullptr)
        return {};
    Facts facts{{phrase("Dataflow"), describeFlows(*anatomy->function)}};
    std::map<std::string_view, int> counts;
    for (const FlowStep& step : stepsOf(*anatomy->function))
        ++counts[step.name];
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

const Anatomy* ComparedKernel::anatomy() const {
    return sample.source->anatomyOf(kernel).get();
}

std::string ComparedKernel::label() const {
    return sample.idOf(fs::path(sample.path()).stem().string()) + "::" + referenceTo(kernel, sample);
}

Comparison compareKernels(const ComparedKernel& left, const ComparedKernel& right, const ir::Target* platform) {
    Comparison comparison{.diff = unifiedDiff(sourceTextOf(left), sourceTextOf(right), left.label(), right.label())};
    const auto add = [&](const char* key, std::string title,
                         Facts (*factsOf)(const ComparedKernel&, const ir::Target*)) {
        comparison.parts.push_back({key, std::move(title), paired(factsOf(left, platform), factsOf(right, platform))});
    };
    add("signature", phrase("Signature"), signatureOf);
    add("evidence", phrase("Evidence"), evidenceOf);
    add("memory", phrase("Memory"), memoryUseOf);
    add("operations", phrase("Operations"), operationsOf);
    return comparison;
}

} // namespace kshelf
