#include "ui/kernels/sample_table.h"

#include "core/base/paths.h"
#include "core/kernel/languages.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/say.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

namespace kshelf::ui {
namespace {

constexpr int cellPadding = 12;

std::string textOf(const Match& match, int column) {
    const Sample& sample = *match.sample;
    if (column == SampleModel::Technique)
        return sample.technique;
    if (column == SampleModel::StateColumn)
        return match.state ? stateTitle(*match.state) : phrase("Reading…");
    return boost::join(sample.dtypes,
                       sample.row != nullptr && boost::contains(sample.row->dtypeText, "→") ? "→" : ", ");
}

QString subtitleOf(const Sample& sample) {
    Strings keys;
    const bool plainFolder = sample.snapshot && !sample.snapshot->isKnowledgeBase();
    for (const std::string& dialect : sample.dialects()) {
        if (plainFolder || dialect != "pypto")
            keys.push_back(dialectTitle(dialect));
    }
    if (plainFolder && boost::contains(sample.path(), "/"))
        keys.push_back(printable(fs::path(fs::path(sample.path()).parent_path().string()).filename().string()));
    for (const TopologyMatch& match : sample.topologies)
        keys.push_back(match.label());
    return qs(keys.empty() ? fs::path(sample.path()).filename().string() : boost::join(keys, " · "));
}

class SampleDelegate final : public QStyledItemDelegate {
public:
    explicit SampleDelegate(SampleModel* model) : QStyledItemDelegate(model), m_model(*model) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {100, 48}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Match& match = *m_model.matchAt(index);
        const Theme& now = theme();
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->fillRect(option.rect, selected                                         ? now.selection()
                                       : option.state.testFlag(QStyle::State_MouseOver) ? now.window
                                                                                        : now.surface);
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0),
                          selected ? now.selection() : now.hover);
        if (selected && index.column() == 0)
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())),
                              option.widget->hasFocus() ? now.colour(Tone::Accent) : now.faint);

        const QRect cell = option.rect.adjusted(cellPadding, 0, 0, -1);
        const auto write = [&](const QRect& rect, const QString& text, Face face, const QColor& colour) {
            painter->setFont(fontFor(face));
            painter->setPen(colour);
            painter->drawText(rect, Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
        };
        if (index.column() == SampleModel::StateColumn && !match.state) {
            write(cell, index.data().toString(), Face::Small, now.faint);
        } else if (index.column() == SampleModel::StateColumn) {
            const Mark mark = markOf(*match.state);
            mark.paint(*painter, {cell.left() - 4, cell.center().y() - mark.size().height() / 2 + 1});
        } else if (index.column() == SampleModel::Dtype) {
            write(cell, index.data().toString(), Face::Code, now.muted);
        } else {
            write(cell.adjusted(0, 6, 0, -22), index.data().toString(), Face::Body, now.text);
            const QString notes = qs(printable(boost::join(match.notes(), " · ")));
            write(cell.adjusted(0, 24, 0, -5), notes.isEmpty() ? subtitleOf(*match.sample) : notes, Face::Small,
                  notes.isEmpty() ? now.muted : now.colour(Tone::Warning));
        }
    }

private:
    const SampleModel& m_model;
};

} // namespace

void SampleModel::setSamples(std::vector<Match> matches) {
    beginResetModel();
    m_given = std::move(matches);
    arrange();
    endResetModel();
}

const Match* SampleModel::matchAt(const QModelIndex& index) const {
    return index.isValid() ? m_shown.at(index.row()) : nullptr;
}

const Sample* SampleModel::sampleAt(const QModelIndex& index) const {
    return index.isValid() ? matchAt(index)->sample : nullptr;
}

QModelIndex SampleModel::indexOf(const Sample* sample) const {
    return index(static_cast<int>(std::ranges::find(m_shown, sample, &Match::sample) - m_shown.begin()), 0);
}

int SampleModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

int SampleModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant SampleModel::data(const QModelIndex& index, int role) const {
    const Match* match = matchAt(index);
    if (match != nullptr && role == Qt::DisplayRole)
        return qs(printable(textOf(*match, index.column())));
    if (match != nullptr && role == Qt::AccessibleDescriptionRole)
        return qs(printable(boost::join(match->notes(), "; ")));
    if (match != nullptr && role == Qt::ToolTipRole)
        return plainToolTip(qs(index.column() == StateColumn
                                   ? match->why()
                                   : textOf(*match, index.column()) + '\n' + match->sample->path()));
    return {};
}

QVariant SampleModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == Technique ? say("Technique") : section == Dtype ? say("Dtype") : say("State");
}

void SampleModel::sort(int column, Qt::SortOrder order) {
    emit layoutAboutToBeChanged();
    const std::vector<const Match*> before = m_shown;
    m_sortColumn = column;
    m_sortOrder = order;
    arrange();
    for (const QModelIndex& held : persistentIndexList())
        changePersistentIndex(held, indexOf(before.at(held.row())->sample).siblingAtColumn(held.column()));
    emit layoutChanged();
}

void SampleModel::arrange() {
    m_shown.clear();
    for (const Match& match : m_given)
        m_shown.push_back(&match);
    if (m_sortColumn < 0)
        return;
    const auto comesFirst = [this](const Match* a, const Match* b) {
        if (m_sortOrder == Qt::DescendingOrder)
            std::swap(a, b);
        return m_sortColumn == StateColumn ? a->state < b->state
                                           : lower(textOf(*a, m_sortColumn)) < lower(textOf(*b, m_sortColumn));
    };
    std::stable_sort(m_shown.begin(), m_shown.end(), comesFirst);
}

QTreeView* sampleTable(SampleModel* model) {
    auto* table = new QTreeView;
    table->setObjectName("sampleTable");
    table->setAccessibleName(say("Samples"));
    table->setModel(model);
    table->setItemDelegate(new SampleDelegate(model));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);

    table->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->viewport()->setAttribute(Qt::WA_Hover);
    QHeaderView* header = table->header();
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setSortIndicatorClearable(true);
    header->setSectionsMovable(false);
    header->setStretchLastSection(false);
    header->setSectionResizeMode(SampleModel::Technique, QHeaderView::Stretch);
    header->resizeSection(SampleModel::Dtype, 86);
    header->resizeSection(SampleModel::StateColumn, 110);
    table->setSortingEnabled(true);
    return table;
}

} // namespace kshelf::ui
