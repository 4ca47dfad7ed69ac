#include "ui/inspect/kernel_remarks.h"

#include "core/anatomy/describe.h"
#include "ui/widgets/findings_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

QLayout* remarkAt(int line, QLayout* content, const LineOpener& open) {
    if (!open)
        return content;
    QHBoxLayout* both = row();
    both->addLayout(content, 1);
    QPushButton* link = button(say("line {}", line), "lineLink", "link");
    QObject::connect(link, &QPushButton::clicked, link, [open, line] { open(line); });
    both->addWidget(link, 0, Qt::AlignTop);
    return both;
}

void addFindings(Sheet& sheet, const Findings& findings, const LineOpener& open) {
    QVBoxLayout* list = findings.empty() ? nullptr : sheet.section(say("What the kernel rules find"));
    for (const Finding& finding : findings) {
        const Mark mark = markOf(finding.severity);
        QVBoxLayout* words =
            column({remark(mark.icon, mark.tone, qs(finding.message)),
                    column({new TextBlock(qs('`' + finding.rule + "`  " + finding.remedy), Face::Small, Ink::Muted)}, 0,
                           {24, 0, 0, 0})},
                   3);
        list->addWidget(card(mark.tone, remarkAt(finding.line, words, open)));
    }
}

void addShapeConditions(Sheet& sheet, const Anatomy* anatomy, const LineOpener& open) {
    if (anatomy == nullptr || anatomy->shapes.conditions.empty())
        return;
    QVBoxLayout* list = sheet.section(say("Limits of this sample"), 4);
    for (const ShapeCondition& condition : anatomy->shapes.conditions)
        list->addLayout(remarkAt(condition.line,
                                 column({new TextBlock(qs(describeCondition(*anatomy->function, condition))),
                                         new TextBlock(qs(explainCondition(condition)), Face::Small, Ink::Muted)},
                                        1),
                                 open));
}

} // namespace kshelf::ui
