#include "core/checks/kernel/kernel_subject.h"

#include "core/anatomy/memory_table.h"

namespace kshelf::checks {

using namespace ir;

KernelSubject::KernelSubject(const std::string& file, const Function& kernel, const Target* given)
    : path(file), function(kernel), target(targetFor(kernel.arch(), given)), memory(memoryOf(kernel, target)),
      layout(kernel) {
    if (!function.isComplete() || layout.isTooCrowded)
        return;
    traces = tracesOf(function, layout);
    hazards = hazardsOf(function, layout, traces);

    std::vector<bool> isTraced(function.operations.size());
    for (const Trace& trace : traces) {
        for (std::size_t index = 0; index < trace.steps.size(); ++index) {
            const Step& step = trace.steps[index];
            if (step.pipe && !trace.isTentative(index) && std::ranges::all_of(step.accesses, [](const Access& access) {
                    return access.isCertain || access.argument->role == Role::Scratch;
                }))
                isTraced[step.operation - function.operations.data()] = true;
        }
    }
    for (std::size_t index = 0; index < isTraced.size(); ++index) {
        const Operation& operation = function.operations[index];
        if (std::ranges::none_of(operation.arguments, [&](const Argument& argument) {
                return (reads(argument.role) || writes(argument.role) || argument.role == Role::Unknown) &&
                       !argument.value->is(Kind::Parameter) && !argument.value->isNumber() &&
                       !argument.value->is(Kind::Result) && !argument.value->is(Kind::Record);
            }))
            continue;
        m_traced += isTraced[index] ? 1 : 0;
        if (!isTraced[index] && m_firstUntraced == nullptr)
            m_firstUntraced = &operation;
    }
}

Finding& KernelSubject::report(Outcome& outcome, Span span, std::string message) const {
    return outcome.report(path, function.rangeOf(span), std::move(message));
}

Finding& KernelSubject::report(Outcome& outcome, const Operation& operation, std::string message,
                               std::optional<Span> span) const {
    Finding& finding = report(outcome, span.value_or(operation.span), std::move(message));
    for (auto call = operation.call; call; call = function.calls[*call].parent)
        relate(finding, function.calls[*call].span, phrase("`{}` is called here.", function.calls[*call].name));
    return finding;
}

Finding& KernelSubject::report(Outcome& outcome, const Tile& tile, std::string message) const {
    return report(outcome, function.operations[tile.declaration], std::move(message));
}

void KernelSubject::relate(Finding& finding, Span span, std::string message) const {
    finding.related.push_back({path, function.rangeOf(span), std::move(message)});
}

Fix KernelSubject::replacement(Span span, std::string text) const {
    return {phrase("Write `{}`", text), {{function.rangeOf(span), std::move(text)}}};
}

void KernelSubject::skip(Outcome& outcome, Span span) const {
    if (outcome.skipped.empty())
        outcome.skipped = phrase("What the source does not settle was not examined; the first is in `{}`, at {}.",
                                 function.name, placeOf(path, function.lineOf(span)));
}

void KernelSubject::countPlaced(Outcome& outcome) const {
    if (std::ranges::any_of(memory, [](const SpaceMap& map) { return !map.regions.empty(); }))
        ++outcome.examined;
    if (outcome.skipped.empty() && !hasCompleteMemory(function))
        outcome.skipped =
            phrase("Tiles that cannot be placed were not examined; the first are in `{}` of {}.", function.name, path);
}

void KernelSubject::countTraced(Outcome& outcome) const {
    outcome.examined += m_traced;
    if (!requireComplete(outcome))
        return;
    if (m_firstUntraced != nullptr || traces.empty())
        skip(outcome, m_firstUntraced != nullptr ? m_firstUntraced->span : function.nameSpan);
}

bool KernelSubject::requireComplete(Outcome& outcome) const {
    const auto gap = std::ranges::find_if(function.gaps, &Gap::hidesCode);
    if (gap != function.gaps.end() && outcome.skipped.empty())
        outcome.skipped = phrase("Code that cannot be followed was not examined; the first is in `{}`, at {}.",
                                 function.name, placeOf(path, function.lineOf(gap->span)));
    return gap == function.gaps.end();
}

std::string KernelSubject::nameOf(const Access& access) const {
    return slotName(tileOf(access), layout.places[access.place].slot);
}

std::string spelt(std::string_view name) {
    return (name.starts_with("vf.") ? "" : "pl.") + std::string(name);
}

} // namespace kshelf::checks
