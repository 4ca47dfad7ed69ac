#include "ui/kernels/fit_line.h"

#include "ui/widgets/fit_badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {

FitLine::FitLine()
    : m_badge(new FitBadge), m_shape(new TextBlock({}, Face::Small, Ink::Muted)), m_reason(new TextBlock),
      m_lineLink(button({}, "fitReasonLine", "link")) {
    setObjectName("fitLine");
    setAccessibleName(say("Fit"));
    QHBoxLayout* heading = row({m_badge}, 8);
    heading->addWidget(m_shape, 1, Qt::AlignVCenter);
    heading->addWidget(m_lineLink);
    setLayout(column({heading, m_reason}, 2, {0, 8, 0, 2}));
    hide();
    connect(m_lineLink, &QPushButton::clicked, this, [this] { emit lineRequested(m_line); });
}

void FitLine::present(const Extents& shape, const std::optional<ShapeFit>& fit) {
    const ShapeFit shown = fit.value_or(ShapeFit{.reason = phrase("Trying…")});
    setVisible(!shape.empty());
    m_line = shown.line;
    m_badge->setFit(shown.fit);
    m_badge->setVisible(fit.has_value());
    m_shape->setText(say("first input {}", writeShape(shape)));
    m_reason->setText(qs(shown.reason));
    m_lineLink->setText(say("line {}", m_line));
    m_lineLink->setVisible(m_line > 0);
}

} // namespace kshelf::ui
