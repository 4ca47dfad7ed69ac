#include "ui/route/candidates_pane.h"

#include "core/base/paths.h"
#include "core/select/sample_ref.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kshelf::ui {

CandidatesPane::CandidatesPane() : Sheet({16, 16, 16, 16}) {
    setObjectName("routedSamples");
    setAccessibleName(say("Samples"));
    setMinimumWidth(300);
}

void CandidatesPane::present(const std::vector<RoutedSample>& samples) {
    constexpr std::size_t mostShown = 30;
    rebuild(
        [&] {
            QVBoxLayout* list = section(say("Samples ({})", samples.size()));
            const Tone tone = isCovered(samples) ? Tone::Good : Tone::Warning;
            list->addWidget(
                card(tone, remark(isCovered(samples) ? "validated" : "warning", tone, qs(describeCoverage(samples)))));
            for (std::size_t i = 0; i < samples.size() && i < mostShown; ++i)
                list->addWidget(sampleCard(samples[i]));
            if (samples.size() > mostShown)
                list->addWidget(
                    new TextBlock(say("{} more are further from the request. The Kernels view lists them all.",
                                      samples.size() - mostShown),
                                  Face::Small, Ink::Muted));
        },
        true);
}

QWidget* CandidatesPane::sampleCard(const RoutedSample& each) {
    const std::string path = each.sample->path();
    const std::string kernel = each.kernel != nullptr ? referenceTo(*each.kernel, *each.sample) : std::string();
    QPushButton* inspecting = button(say("See its evidence"), "inspectSample", "link");
    QPushButton* scaffolding = button(say("Scaffold…"), ("scaffold:" + fs::path(path).stem().string()).c_str());
    scaffolding->setEnabled(each.kernel != nullptr);
    connect(inspecting, &QPushButton::clicked, this, [this, path, kernel] { emit sampleRequested(path, kernel, 0); });
    connect(scaffolding, &QPushButton::clicked, this, [this, path, kernel] { emit scaffoldRequested(path, kernel); });

    QHBoxLayout* heading = row();
    heading->addLayout(column({new TextBlock(qs(each.sample->technique), Face::Strong),
                               new TextBlock(qs(kernel.empty() ? fs::path(path).filename().string() : kernel),
                                             Face::SmallCode, Ink::Muted)},
                              1),
                       1);
    heading->addWidget(new Badge(markOf(each.state)), 0, Qt::AlignTop);
    QVBoxLayout* body = column({heading}, 6);
    for (const std::string& gap : each.gaps)
        body->addLayout(remark("minus", Tone::Warning, qs(gap)));
    body->addLayout(row({stretch, inspecting, scaffolding}));
    return card(Tone::Neutral, body);
}

} // namespace kshelf::ui
