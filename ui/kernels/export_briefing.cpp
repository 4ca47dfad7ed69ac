#include "ui/kernels/export_briefing.h"

#include "core/kb/locate.h"
#include "ui/inspect/kernel_remarks.h"
#include "ui/kernels/evidence_pane.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::ui {

ExportBriefing::ExportBriefing() : Sheet({16, 14, 16, 16}) {
    setObjectName("exportBriefing");
    setAccessibleName(say("About this export"));
}

void ExportBriefing::present(const Sample& sample, const Kernel* kernel, const ExportPreview& preview) {
    const AdaptPreview& adapting = preview.adapting;
    rebuild(
        [&] {
            const Standing standing = standingOf(sample.evidence, kernel);
            QVBoxLayout* source = section({}, 6);
            source->addLayout(row({column({caption(say("The source is"))}, 0, {0, 4, 0, 0}),
                                   new Badge(markOf(standing.state)), stretch}));
            source->addWidget(new TextBlock(qs(standing.why), Face::Small, Ink::Muted));
            if (sample.isDemo())
                source->addWidget(new TextBlock(qs(demoNotice()), Face::Small, Ink::Muted));
            source->addWidget(new TextBlock(qs(inheritsNothing()), Face::Strong));
            const bool mayBeFilledIn = preview.writes && keepsUsersWork(*preview.writes);
            QVBoxLayout* todo = preview.gaps.empty() ? nullptr
                                                     : section(mayBeFilledIn ? say("Fill in, if you have not yet")
                                                                             : say("It fails until you fill in"));
            for (const std::string& gap : preview.gaps)
                todo->addLayout(remark("edit", Tone::Accent, qs(gap)));
            for (const std::string& words : adapting.adapted ? adapting.adapted->remarks : Strings())
                source->addLayout(remark("info", Tone::Accent, qs(words)));
            addFindings(*this, adapting.findings, {});
            if (adapting.adapted && adapting.findings.empty())
                section(say("What the kernel rules find"))
                    ->addLayout(remark("check", Tone::Good, say("Nothing in the adapted kernel.")));
            addShapeConditions(*this, adapting.anatomy.get(), {});
            if (preview.plan) {
                addPreconditions(*preview.plan);
                addLeftOut(*preview.plan);
            }
        },
        true);
}

void ExportBriefing::addPreconditions(const ExportPlan& plan) {
    QVBoxLayout* warnings = plan.cautions.empty() ? nullptr : section(say("Warnings"));
    for (const Caution& caution : plan.cautions)
        warnings->addLayout(remark("stale", Tone::Warning, say("Line {}: {}", caution.line, caution.message)));
    QVBoxLayout* steps = plan.driverSteps.empty() ? nullptr : section(say("What the driver did around the launch"));
    for (const DriverStep& step : plan.driverSteps)
        steps->addLayout(
            column({new TextBlock(qs(step.meaning)),
                    new TextBlock(QString::number(step.line) + "  " + qs(step.code), Face::SmallCode, Ink::Muted)},
                   1));
    QVBoxLayout* notes = plan.notes.empty() ? nullptr : section(say("Notes in the header"));
    for (const HeaderPart& note : plan.notes)
        notes->addWidget(noteCard(note));
}

void ExportBriefing::addLeftOut(const ExportPlan& plan) {
    Strings reasons;
    std::map<std::string, Strings> things;
    for (const LeftOut& item : plan.leftOut) {
        appendOnce(reasons, item.why);
        appendOnce(things[item.why], item.what);
    }
    QVBoxLayout* list = section(say("Left out"));
    if (reasons.empty())
        list->addWidget(new TextBlock(say("Nothing: the kernel needs the whole file."), Face::Body, Ink::Muted));
    for (const std::string& reason : reasons)
        list->addLayout(column({new TextBlock(qs(boost::join(things[reason], ", ")), Face::Code),
                                new TextBlock(qs(reason), Face::Small, Ink::Muted)},
                               1));
}

} // namespace kshelf::ui
