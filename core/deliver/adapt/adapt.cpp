#include "core/deliver/adapt/adapt.h"

#include "core/anatomy/memory_map.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/adapt/constants.h"
#include "core/deliver/adapt/padding.h"
#include "core/deliver/adapt/repack.h"
#include "core/deliver/adapt/retype.h"
#include "core/deliver/adapt/sharing.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

using adapt::Draft;

/// The first error or warning of a rule that finds more than it did, with a dtype that is lacking before all others.
Result<void> checkFindings(const Findings& before, Findings after) {
    const auto count = [](const Findings& findings, const std::string& rule) {
        return std::ranges::count_if(
            findings, [&](const Finding& each) { return each.rule == rule && each.severity != Severity::Note; });
    };
    std::ranges::stable_partition(after, [](const Finding& finding) { return finding.rule == "operand-dtype"; });
    for (const Finding& finding : after) {
        const auto isSame = [&](const Finding& old) {
            return old.rule == finding.rule && old.message == finding.message;
        };
        if (finding.severity != Severity::Note && count(after, finding.rule) > count(before, finding.rule) &&
            std::ranges::none_of(before, isSame))
            return refusal(finding.message, finding.path, finding.line);
    }
    return {};
}

/// An overflow that the original has already is no new finding, but it must not grow.
Result<void> checkCapacity(const Draft& draft, const ir::Function& original, const ir::Target& target) {
    const MemoryMap before = memoryOf(original, target);
    for (const SpaceMap& map : memoryOf(draft.function(), target)) {
        const auto old = std::ranges::find(before, map.space, &SpaceMap::space);
        if (map.overflows() && (old == before.end() || old->end < map.end))
            return draft.refuse(phrase("`{}` would need {} bytes of {}, which holds {} ({}).", original.name, map.end,
                                       ir::spaceName(map.space), map.capacity.value_or(0), target.describe()),
                                draft.kernel().nameSpan);
    }
    return {};
}

Result<void> checkStillKnown(const Draft& draft, const ir::Function& original) {
    const auto& gaps = draft.function().gaps;
    const auto isNew = [&](const ir::Gap& gap) {
        return std::ranges::count(original.gaps, gap.reason, &ir::Gap::reason) == 0;
    };
    if (const auto gap = std::ranges::find_if(gaps, isNew); gap != gaps.end() && gaps.size() > original.gaps.size())
        return draft.refuse(gap->reason, gap->span);
    return {};
}

std::optional<Error> omissionOf(const Draft& draft) {
    if (draft.overrides().empty())
        return std::nullopt;
    const std::string& name = draft.overrides().begin()->first;
    const std::string cause =
        adapt::launchSetting(draft.function(), name) != nullptr
            ? phrase("`{}` is chosen at each launch, so an export cannot fix it. Leave it out.", name)
            : phrase("`{}` gets its value from a call or an assignment that cannot be rewritten. "
                     "Export the kernel as it is, and adapt that export.",
                     name);
    return draft.refuse(cause, draft.kernel().nameSpan).value();
}

std::vector<TextEdit> editsBetween(std::string_view before, std::string_view after) {
    const LineIndex lines(before);
    std::vector<std::string_view> olds = splitLines(before);
    std::vector<std::string_view> news = splitLines(after);
    if (olds.size() != news.size()) {
        olds = {before};
        news = {after};
    }
    std::vector<TextEdit> edits;
    for (std::size_t index = 0; index < olds.size(); ++index) {
        const auto begin = static_cast<std::size_t>(olds[index].data() - before.data());
        if (olds[index] != news[index])
            edits.push_back({lines.rangeOf({begin, begin + olds[index].size()}), std::string(news[index])});
    }
    return edits;
}

} // namespace

Result<AdaptedPtr> tryAdaptation(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                                 const ir::Target* target) {
    const auto first = Draft::of(source, kernel);
    if (!first)
        return Failure(first.error());
    const ir::Function& original = first->function();
    const ir::Target& chip = ir::targetFor(original.arch(), target);
    Adapted adapted{.adaptation = adaptation, .remarks = adapt::leftoverLiterals(*first, adaptation.values)};

    auto draft = adapt::withValues(*first, adaptation.values);
    if (draft && !adaptation.dtypes.empty())
        draft = adapt::retyped(*draft, adaptation, adapted.remarks);
    if (draft && adaptation.repacks)
        draft = adapt::padded(*draft, original, adapted.remarks);
    if (draft && adaptation.repacks)
        draft = adapt::repacked(*draft, original, chip, adapt::Others::MayChange);
    Result<void> sharing = draft ? adapt::checkSharing(*draft, original) : Result<void>();
    if (draft && adaptation.casts)
        draft = adapt::withCasts(*draft, adaptation.dtypes);
    if (!draft)
        return Failure(draft.error());

    adapted.source = draft->source();
    adapted.kernel = &draft->kernel();
    adapted.anatomy = std::make_shared<const Anatomy>(draft->sharedFunction());
    adapted.findings = kernelFindings(source->path(), draft->function(), target);
    adapted.overrides = draft->overrides();
    adapted.omission = omissionOf(*draft);
    const auto checked =
        checkStillKnown(*draft, original)
            .and_then([&] { return sharing; })
            .and_then([&] { return checkCapacity(*draft, original, chip); })
            .and_then([&] { return checkFindings(kernelFindings(*source, kernel, target), adapted.findings); });
    if (!checked)
        adapted.objection = checked.error();
    return std::make_shared<const Adapted>(std::move(adapted));
}

Result<AdaptedPtr> adaptKernel(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                               const ir::Target* target) {
    auto adapted = tryAdaptation(source, kernel, adaptation, target);
    if (adapted && !(*adapted)->objection)
        return adapted;
    Error error = adapted ? (*adapted)->objection.value_or(Error()) : adapted.error();
    Strings flags;
    if (error.kind == Error::Kind::Refusal)
        std::ranges::transform(alternativesTo(source, kernel, adaptation, target), std::back_inserter(flags), flagsOf);
    if (!flags.empty())
        error.cause += '\n' + phrase("What would work:") + "\n  " + boost::join(flags, "\n  ");
    return Failure(std::move(error));
}

bool canSet(const SourcePtr& source, const Kernel& kernel, std::string_view name) {
    const auto draft = Draft::of(source, kernel);
    return draft && (std::ranges::count(draft->function().settings, name, &ir::Setting::name) != 0 ||
                     std::ranges::count(adapt::constantsOf(*draft), name, &adapt::Constant::name) != 0);
}

Result<std::vector<TextEdit>> repackEdits(const SourcePtr& source, const Kernel& kernel, const ir::Target* target) {
    const auto first = Draft::of(source, kernel);
    const auto packed = first ? adapt::repacked(*first, first->function(),
                                                ir::targetFor(first->function().arch(), target), adapt::Others::Stay)
                              : first;
    if (!packed)
        return Failure(packed.error());
    return checkFindings(kernelFindings(*source, kernel, target),
                         kernelFindings(source->path(), packed->function(), target))
        .map([&] { return editsBetween(source->text(), packed->source()->text()); });
}

} // namespace kshelf
