#include "ui/kernels/kernel_list.h"

#include "core/select/sample_ref.h"
#include "ui/kernels/match_model.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/fit_badge.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace kshelf::ui {
namespace {

constexpr int cellPadding = 12;
constexpr int kernelIndent = 18;

/// A row has two lines: its cells, and a subtitle that runs under all of them.
class MatchDelegate final : public QStyledItemDelegate {
public:
    MatchDelegate(const MatchModel& model, QTreeView* list)
        : QStyledItemDelegate(list), m_model(model), m_list(*list) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {100, 48}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int indent = index.parent().isValid() ? kernelIndent : 0;
        painter->save();
        painter->setClipRect(option.rect);
        paintBackground(*painter, option, index);
        const int left = option.rect.left() + cellPadding + (index.column() == 0 ? indent : 0);
        paintCell(*painter,
                  QRect(QPoint(left, option.rect.top() + 4), QPoint(option.rect.right(), option.rect.top() + 25)),
                  index);
        const auto [subtitle, warns] = m_model.subtitleAt(index);
        write(*painter,
              QRect(cellPadding + indent, option.rect.top() + 26, m_list.viewport()->width() - 2 * cellPadding - indent,
                    18),
              withoutMarks(qs(subtitle)), Face::Small, warns ? theme().colour(Tone::Warning) : theme().muted);
        painter->restore();
    }

private:
    static void write(QPainter& painter, const QRect& rect, const QString& text, Face face, const QColor& colour) {
        painter.setFont(fontFor(face));
        painter.setPen(colour);
        painter.drawText(rect, Qt::AlignVCenter, painter.fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
    }

    void paintBackground(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
        const Theme& now = theme();
        const QRect& rect = option.rect;
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter.fillRect(rect, selected                                         ? now.selection()
                               : option.state.testFlag(QStyle::State_MouseOver) ? now.window
                                                                                : now.surface);
        // No rule parts a sample from its kernels, and a line down their left ties them to it.
        const bool groupGoesOn = m_list.indexBelow(index.siblingAtColumn(0)).parent().isValid();
        if (!selected && !groupGoesOn)
            painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), now.hover);
        if (index.column() == 0 && index.parent().isValid())
            painter.fillRect(QRect(rect.left() + cellPadding + 3, rect.top(), 1, rect.height() - (groupGoesOn ? 0 : 8)),
                             now.strongBorder);
        if (selected && index.column() == 0)
            painter.fillRect(QRect(rect.topLeft(), QSize(3, rect.height())),
                             m_list.hasFocus() ? now.colour(Tone::Accent) : now.faint);
    }

    void paintCell(QPainter& painter, const QRect& cell, const QModelIndex& index) const {
        const QString text = index.data().toString();
        const auto state = m_model.stateAt(index);
        const KernelMatch* kernel = m_model.kernelAt(index);
        if (index.column() == MatchModel::Technique)
            write(painter, cell, text, index.parent().isValid() ? Face::Code : Face::Body, theme().text);
        else if (index.column() == MatchModel::Dtype)
            write(painter, cell, text, Face::Code, theme().muted);
        else if (index.column() == MatchModel::StateColumn && state)
            markOf(*state).paint(painter, {cell.left() - 4, cell.top()});
        else if (index.column() == MatchModel::FitColumn && !text.isEmpty() && kernel->fit)
            paintFitBadge(painter, {cell.left() - 4, cell.top() + 1}, kernel->fit->fit);
        else
            write(painter, cell, text, Face::Small, theme().faint);
    }

    const MatchModel& m_model;
    const QTreeView& m_list;
};

} // namespace

KernelList::KernelList() : m_model(new MatchModel(this)) {
    setObjectName("sampleTable");
    setAccessibleName(say("Samples"));
    QTreeView::setModel(m_model);
    setItemDelegate(new MatchDelegate(*m_model, this));
    setRootIsDecorated(false);
    setIndentation(0);
    setItemsExpandable(false);
    setUniformRowHeights(true);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    viewport()->setAttribute(Qt::WA_Hover);
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setSortIndicatorClearable(true);
    header()->setSectionsMovable(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(MatchModel::Technique, QHeaderView::Stretch);
    header()->resizeSection(MatchModel::Dtype, 86);
    header()->resizeSection(MatchModel::StateColumn, 110);
    header()->resizeSection(MatchModel::FitColumn, 98);
    setSortingEnabled(true);

    connect(header(), &QHeaderView::sectionPressed, this, &KernelList::keepSelected);
    connect(m_model, &QAbstractItemModel::modelAboutToBeReset, this, &KernelList::notePosition);
    connect(m_model, &QAbstractItemModel::modelReset, this, &KernelList::restorePosition);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        if (m_selecting)
            return;
        keepSelected();
        emit selected();
    });
}

void KernelList::present(std::vector<Match> matches, bool withFits) {
    m_model->setMatches(std::move(matches), withFits);
    // There is no room for both. The dtype moves to the subtitle.
    setColumnHidden(MatchModel::Dtype, withFits);
    setColumnHidden(MatchModel::FitColumn, !withFits);
}

void KernelList::notePosition() {
    m_position = verticalScrollBar()->value();
    m_selectionWasInView = !currentIndex().isValid() || visualRect(currentIndex()).intersects(viewport()->rect());
}

void KernelList::restorePosition() {
    expandAll();
    selectChoice();
    verticalScrollBar()->setValue(m_position);
    if (m_selectionWasInView)
        scrollTo(currentIndex());
    emit selected();
}

void KernelList::selectChoice() {
    const QScopedValueRollback selecting(m_selecting, true);
    QModelIndex wanted = m_model->indexOf(m_choice.diskPath, m_choice.kernel);
    if (!wanted.isValid())
        wanted = m_model->index(0, 0);
    setCurrentIndex(m_model->rowCount(wanted) > 0 ? m_model->index(0, 0, wanted) : wanted);
}

void KernelList::choose(Choice choice) {
    m_choice = std::move(choice);
    selectChoice();
    scrollTo(currentIndex());
    emit selected();
}

void KernelList::keepSelected() {
    m_choice.kernel.clear();
    if (const Sample* shown = sample())
        m_choice = {shown->diskPath, kernel()};
}

bool KernelList::lists(const Sample& sample, const std::string& kernel) const {
    const Match* match = m_model->matchAt(m_model->indexOf(sample.diskPath, {}));
    return match != nullptr && (kernel.empty() || std::ranges::any_of(match->kernels, [&](const KernelMatch& each) {
                                    return each.kernel().name == kernel || referenceTo(each.kernel(), sample) == kernel;
                                }));
}

const Sample* KernelList::sample() const {
    const Match* match = m_model->matchAt(currentIndex());
    return match != nullptr ? match->sample : nullptr;
}

std::string KernelList::kernel() const {
    // The details let the user choose a kernel that the query leaves out.
    if (sample() != nullptr && sample()->diskPath == m_choice.diskPath && !m_choice.kernel.empty())
        return m_choice.kernel;
    const KernelMatch* best = m_model->kernelAt(currentIndex());
    return best != nullptr ? referenceTo(best->kernel(), *sample()) : std::string();
}

} // namespace kshelf::ui
