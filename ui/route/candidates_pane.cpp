#include "ui/route/candidates_pane.h"

#include "core/base/paths.h"
#include "core/select/sample_ref.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/fit_badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kshelf::ui {

CandidatesPane::CandidatesPane() : Sheet({16, 16, 16, 16}) {
    setObjectName("routedSamples");
    setAccessibleName(say("Samples"));
    setMinimumWidth(340);
}

void CandidatesPane::present(const RoutedKernels& kernels, const Extents& shape) {
    constexpr std::size_t mostShown = 30;
    const RoutedKernels shown(kernels.begin(),
                              kernels.begin() + static_cast<std::ptrdiff_t>(std::min(kernels.size(), mostShown)));
    rebuild(
        [&] {
            QVBoxLayout* list = section(say("Kernels ({})", kernels.size()));
            const bool covered = isCovered(kernels, shape);
            const Tone tone = covered ? Tone::Good : Tone::Warning;
            const bool isOpen = !covered && !shape.empty() && std::ranges::any_of(kernels, [](const auto& each) {
                return each.gaps.empty() && !each.fit;
            });
            list->addWidget(isOpen ? card(Tone::Neutral, remark("info", Tone::Neutral, say("Trying…")))
                                   : card(tone, remark(covered ? "validated" : "warning", tone,
                                                       qs(describeCoverage(kernels, shape)))));
            for (const RoutedKernels& ofSample : bySample(shown))
                list->addWidget(sampleCard(ofSample, !shape.empty()));
            if (kernels.size() > shown.size())
                list->addWidget(
                    new TextBlock(say("{} more are further from the request. The Kernels view lists them all.",
                                      kernels.size() - shown.size()),
                                  Face::Small, Ink::Muted));
        },
        true);
}

QWidget* CandidatesPane::sampleCard(const RoutedKernels& kernels, bool withFits) {
    const Sample& sample = *kernels.front().sample;
    QHBoxLayout* heading = row();
    heading->addWidget(new TextBlock(qs(sample.technique), Face::Strong), 1);
    if (sample.amongShelves)
        heading->addWidget(new Badge({qs(printable(shorten(sample.shelf, 20))), Tone::Neutral, "folder"}));
    QVBoxLayout* body = column({heading}, 6);
    for (const RoutedKernel& each : kernels)
        body->addLayout(kernelLines(each, withFits));
    return card(Tone::Neutral, body);
}

QLayout* CandidatesPane::kernelLines(const RoutedKernel& each, bool withFits) {
    const std::string id = each.sample->id();
    const std::string kernel = each.kernel != nullptr ? referenceTo(*each.kernel, *each.sample) : std::string();
    const std::string name = fs::path(id).stem().string() + (each.sample->kernels.size() > 1 ? "::" + kernel : "");
    QPushButton* inspecting = button(say("See its evidence"), ("inspect:" + name).c_str(), "link");
    QPushButton* scaffolding = button(say("Scaffold…"), ("scaffold:" + name).c_str(), "link");
    scaffolding->setEnabled(each.kernel != nullptr);
    for (QPushButton* link : {inspecting, scaffolding})
        link->setAccessibleDescription(qs(kernel));
    connect(inspecting, &QPushButton::clicked, this, [this, id, kernel] { emit sampleRequested(id, kernel, 0); });
    connect(scaffolding, &QPushButton::clicked, this, [this, id, kernel] { emit scaffoldRequested(id, kernel); });

    QHBoxLayout* heading = row({}, 6);
    heading->addWidget(new TextBlock(qs(kernel.empty() ? fs::path(id).filename().string() : kernel), Face::Code), 1,
                       Qt::AlignVCenter);
    heading->addWidget(new Badge(markOf(each.state)));
    if (each.fit)
        heading->addWidget(new FitBadge(each.fit->fit));
    QVBoxLayout* lines = column({heading}, 4);
    if (withFits && each.kernel != nullptr)
        lines->addWidget(new TextBlock(each.fit ? qs(each.fit->reason) : say("Trying…"), Face::Small, Ink::Muted));
    for (const std::string& gap : each.gaps)
        lines->addLayout(remark("minus", Tone::Warning, qs(gap)));
    lines->addLayout(row({stretch, inspecting, scaffolding}));
    return lines;
}

} // namespace kshelf::ui
