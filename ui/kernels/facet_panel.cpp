#include "ui/kernels/facet_panel.h"

#include "core/kernel/languages.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QCheckBox>
#include <QPainter>

#include <algorithm>

namespace kshelf::ui {

class FacetBox final : public QCheckBox {
public:
    explicit FacetBox(const QString& label) : QCheckBox(withoutMnemonics(label)), m_label(label) {
        setAttribute(Qt::WA_Hover);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    void present(const FacetValue& value, bool checked) {
        m_count = value.count;
        setChecked(checked);
        setAccessibleDescription(QString::number(m_count));
        setToolTip(proseToolTip(value.note.empty() ? QString() : m_label + '\n' + qs(value.note)));
        update();
    }

    QSize sizeHint() const override { return {120, 24}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool hitButton(const QPoint& point) const override { return rect().contains(point); }

    void paintEvent(QPaintEvent*) override {
        const Theme& now = theme();
        const QColor accent = now.colour(Tone::Accent);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? QPen(accent) : Qt::NoPen);
        painter.setBrush(underMouse() ? QBrush(now.hover) : Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

        const QRectF box(6.5, (height() - 14) / 2.0 + 0.5, 13, 13);
        painter.setPen(isChecked() ? accent : now.strongBorder);
        painter.setBrush(isChecked() ? accent : now.surface);
        painter.drawRoundedRect(box, 3, 3);
        if (isChecked())
            paintIcon(painter, box, "check", now.onAccent);

        const QString count = QString::number(m_count);
        const QRect words = rect().adjusted(27, 0, -6, 0);
        const bool empty = m_count == 0 && !isChecked();
        painter.setFont(fontFor(Face::Small));
        painter.setPen(empty ? now.faint : now.muted);
        painter.drawText(words, Qt::AlignRight | Qt::AlignVCenter, count);
        const int room = words.width() - painter.fontMetrics().horizontalAdvance(count) - 6;
        painter.setFont(fontFor(Face::Body));
        painter.setPen(empty ? now.faint : now.text);
        painter.drawText(words, Qt::AlignVCenter, painter.fontMetrics().elidedText(m_label, Qt::ElideRight, room));
    }

private:
    QString m_label;
    int m_count = 0;
};

namespace {

bool hasDialect(const Catalogue& catalogue, std::string_view dialect, bool wanted) {
    return std::ranges::any_of(catalogue.samples, [&](const Sample& sample) {
        return std::ranges::any_of(sample.kernels,
                                   [&](const Kernel* kernel) { return (kernel->dialect == dialect) == wanted; });
    });
}

QString titleOf(Facet facet) {
    return facet == Facet::Topology ? say("Topology")
           : facet == Facet::Dtype  ? say("Dtype")
           : facet == Facet::Shelf  ? say("Shelf")
           : facet == Facet::State  ? say("State")
                                    : say("Dialect");
}

QHBoxLayout* remark(const QString& words) {
    return row({new TextBlock(words, Face::Small, Ink::Muted)}, 0, {6, 0, 0, 0});
}

std::string labelOf(Facet facet, const std::string& value) {
    const auto state = facet == Facet::State ? stateNamed(value) : std::nullopt;
    return state ? stateTitle(*state) : facet == Facet::Dialect ? dialectTitle(value) : value;
}

/// Dialects and the two unusual states get a box only where they occur. A plain folder has no other state.
bool deservesBox(Facet facet, const FacetValue& value, const Catalogue& catalogue, const Query& query) {
    const bool indexed = catalogue.snapshot->isKnowledgeBase();
    if (facet == Facet::Shelf)
        return catalogue.hasSeveralShelves();
    if (facet == Facet::Dialect)
        return query.has(facet, value.value) ||
               (hasDialect(catalogue, value.value, true) && (!indexed || hasDialect(catalogue, "pypto", false)));
    const auto state = facet == Facet::State ? stateNamed(value.value) : std::nullopt;
    if (!state || (indexed && state != State::Excluded && state != State::Unindexed))
        return true;
    return query.has(facet, value.value) || std::ranges::any_of(catalogue.samples, [&](const Sample& sample) {
               return sample.analysed && sample.evidence.state == state;
           });
}

} // namespace

FacetPanel::FacetPanel() : Sheet({8, 14, 8, 8}) {
    setObjectName("facets");
    setAccessibleName(say("Filters"));
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(150);
    rebuild([this] { section({})->addLayout(remark(say("Filters appear once all rows are read."))); });
}

void FacetPanel::present(const Catalogue& catalogue, const Query& query) {
    std::vector<Key> keys;
    std::vector<FacetValue> values;
    for (const Facet facet : allFacets) {
        for (FacetValue& value : facetValues(catalogue, query, facet)) {
            if (!deservesBox(facet, value, catalogue, query))
                continue;
            keys.emplace_back(facet, value.value);
            values.push_back(std::move(value));
        }
    }
    // Boxes are kept while the values are the same, so that focus stays where it is.
    if (keys != m_keys || m_indexed != catalogue.snapshot->isKnowledgeBase()) {
        m_indexed = catalogue.snapshot->isKnowledgeBase();
        m_keys = std::move(keys);
        rebuild([this] { addBoxes(); }, true);
    }
    for (std::size_t i = 0; i < m_boxes.size(); ++i)
        m_boxes[i]->present(values[i], query.has(m_keys[i].first, m_keys[i].second));
}

void FacetPanel::addBoxes() {
    m_boxes.assign(m_keys.size(), nullptr);
    for (const Facet facet : {Facet::Shelf, Facet::Dialect, Facet::Topology, Facet::Dtype, Facet::State}) {
        const bool expected = m_indexed && facet != Facet::Dialect && facet != Facet::Shelf;
        if (!expected && std::ranges::none_of(m_keys, [&](const Key& key) { return key.first == facet; }))
            continue;
        QVBoxLayout* group = section({}, 0);
        group->addLayout(row({caption(titleOf(facet))}, 0, {6, 0, 0, 4}));
        for (const Key& key : m_keys) {
            if (key.first != facet)
                continue;
            auto* box = new FacetBox(qs(printable(labelOf(facet, key.second))));
            box->setObjectName(qs(facetName(facet)) + ':' + qs(key.second));
            connect(box, &QCheckBox::clicked, this,
                    [this, key](bool wanted) { emit toggled(key.first, key.second, wanted); });
            group->addWidget(box);
            m_boxes[&key - m_keys.data()] = box;
        }
        if (group->count() == 1)
            group->addLayout(remark(say("None could be read.")));
    }
}

} // namespace kshelf::ui
