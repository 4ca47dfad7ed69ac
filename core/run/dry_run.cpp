#include "core/run/dry_run.h"

#include "core/base/phrase.h"
#include "core/ir/queries.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"

#include <algorithm>

namespace kshelf::run {

void appendRange(std::vector<ElementRange>& ranges, ElementRange range) {
    if (!ranges.empty() && ranges.back().end >= range.begin)
        ranges.back().end = range.end;
    else
        ranges.push_back(range);
}

Verdict Report::verdict() const {
    if (countOf(findings, Severity::Error) != 0)
        return Verdict::Faulty;
    const bool isWhole = std::ranges::find(findings, ruleOf(Fault::NotModelled), &Finding::rule) == findings.end();
    return isFinished && isWhole ? Verdict::Clean : Verdict::Unknown;
}

const char* verdictName(Verdict verdict) {
    return verdict == Verdict::Clean ? "clean" : verdict == Verdict::Faulty ? "faulty" : "unknown";
}

Report dryRun(const ir::Function& function, const Launch& launch, Progress* progress) {
    Report report;
    const auto giveUp = [&](Fault fault, Span span, std::string message) {
        report.findings.push_back(findingOf(ruleOf(fault), launch.path, function.rangeOf(span), std::move(message)));
    };
    for (const ir::Gap& gap : function.gaps) {
        if (gap.hidesCode)
            giveUp(Fault::NotModelled, gap.span, gap.reason);
    }
    try {
        if (function.isComplete())
            Device(function, launch, report, progress).run();
    } catch (const Halt& halt) {
        giveUp(halt.fault, function.nameSpan, halt.message);
    } catch (const std::bad_alloc&) {
        giveUp(Fault::NotModelled, function.nameSpan, phrase("The dry run needs more memory than there is."));
    }
    return report;
}

} // namespace kshelf::run
