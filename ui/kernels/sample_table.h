#pragma once

#include "core/select/selection.h"

#include <QAbstractTableModel>
#include <QTreeView>

namespace kshelf::ui {

class SampleModel final : public QAbstractTableModel {
public:
    enum Column { Technique, Dtype, StateColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// In the order they have while no column is sorted. They must outlive the next call.
    void setSamples(std::vector<Match> matches);
    const Match* matchAt(const QModelIndex& index) const;
    const Sample* sampleAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Sample* sample) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void arrange();

    std::vector<Match> m_given;
    std::vector<const Match*> m_shown;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

/// A sortable table over the model, with a badge for each state.
QTreeView* sampleTable(SampleModel* model);

} // namespace kshelf::ui
