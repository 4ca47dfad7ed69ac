#include "ui/kernels/adapt/refusal_card.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {
namespace {

/// What the user would change in the controls.
QString stepsBetween(const Adaptation& refused, const Adaptation& other) {
    QStringList steps;
    for (const auto& [name, value] : other.values) {
        if (!refused.values.contains(name) || refused.values.at(name) != value)
            steps << qs(name) + " = " + qs(value);
    }
    if (other.values.empty() && !refused.values.empty())
        steps << say("Back to the source's values");
    if (other.casts && !refused.casts)
        steps << say("Cast at loads and stores");
    if (other.repacks && !refused.repacks)
        steps << say("Lay the tiles out again");
    return steps.join("  +  ");
}

} // namespace

RefusalCard::RefusalCard() {
    setObjectName("adaptRefusal");
    setLayout(column({}, 0, {12, 10, 12, 4}));
    hide();
}

void RefusalCard::present(const AdaptPreview& preview, const Adaptation& refused) {
    if (QWidget* old = std::exchange(m_card, nullptr)) {
        old->hide();
        old->deleteLater();
    }
    setVisible(preview.refusal.has_value());
    if (!preview.refusal)
        return;
    const Error& error = *preview.refusal;
    QVBoxLayout* offers = column({}, 2, {24, 0, 0, 0});
    if (!preview.alternatives.empty())
        offers->addWidget(new TextBlock(say("What would work:"), Face::Small, Ink::Muted));
    for (const Adaptation& other : preview.alternatives) {
        QPushButton* offer = button(withoutMnemonics(stepsBetween(refused, other)), "adaptAlternative", "link");
        connect(offer, &QPushButton::clicked, this, [this, other] { emit chosen(other); });
        offers->addWidget(offer);
    }
    const QString reason = error.line > 0 ? say("Line {}: {}", error.line, error.cause) : qs(error.cause);
    m_card = card(Tone::Bad, column({remark("error", Tone::Bad, reason), offers}, 6));
    layout()->addWidget(m_card);
}

} // namespace kshelf::ui
