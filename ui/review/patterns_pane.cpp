#include "ui/review/patterns_pane.h"

#include "core/kb/layout.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QPushButton>

namespace kshelf::ui {
namespace {

QLayout* recordFacts(const PatternRecord& record) {
    return facts({{say("Target"), qs(record.target)},
                  {say("Scope"), qs(record.scope)},
                  {say("Result"), qs(record.result)},
                  {say("Excludes"), qs(record.exclusions)}});
}

QWidget* pair(QLayout* claim, QLayout* evidence) {
    QHBoxLayout* both = row({}, 24);
    both->addLayout(claim, 2);
    both->addLayout(evidence, 3);
    return card(Tone::Neutral, both);
}

} // namespace

PatternsPane::PatternsPane() {
    setObjectName("patternsPane");
    setAccessibleName(say("Patterns"));
}

void PatternsPane::present(const Snapshot& snapshot) {
    const auto link = [this](const std::string& name, const Place& place, const Mark& mark) {
        QPushButton* made = button(withoutMnemonics(qs(shorten(name, 40))), "patternPage", "link");
        connect(made, &QPushButton::clicked, this, [this, place] { emit placeRequested(place); });
        return row({new Badge(mark), made, stretch}, 4);
    };
    auto patterns = snapshot.patterns();
    std::stable_sort(patterns.begin(), patterns.end(),
                     [](const Pattern& a, const Pattern& b) { return a.level < b.level; });
    rebuild(
        [&] {
            QVBoxLayout* cards = section({});
            cards->addWidget(new TextBlock(
                patterns.empty()
                    ? say("There are no patterns. They are the rows of `{}`.", layout::patternIndex)
                    : say("A record does not make a pattern validated. Where the page and its record differ, the narrower scope holds."),
                Face::Body, Ink::Muted));
            for (const Pattern& pattern : patterns) {
                QVBoxLayout* records = column({}, 10);
                for (const PatternRecord* record : snapshot.recordsOf(pattern))
                    records->addLayout(recordFacts(*record));
                if (snapshot.recordsOf(pattern).empty())
                    records->addWidget(new TextBlock(say("It has no validation record."), Face::Body, Ink::Muted));
                records->addStretch();
                const Place place = pattern.path.empty() ? Place{.path = layout::patternIndex, .line = pattern.line}
                                                         : Place{pattern.path};
                cards->addWidget(
                    pair(column({link(pattern.name, place, markOf(pattern.level)),
                                 new TextBlock(qs(pattern.validationText), Face::Small, Ink::Muted), stretch},
                                6),
                         records));
            }
            for (const PatternRecord& record : snapshot.records()) {
                if (record.patternPath.empty())
                    cards->addWidget(
                        pair(column({link(record.name, {.path = layout::validationRecords, .line = record.line},
                                          {say("Names no pattern"), Tone::Warning, "warning"}),
                                     stretch}),
                             recordFacts(record)));
            }
        },
        true);
}

} // namespace kshelf::ui
