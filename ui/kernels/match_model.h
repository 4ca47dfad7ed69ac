#pragma once

#include "core/select/selection.h"

#include <QAbstractItemModel>

namespace kshelf::ui {

/// The samples that match a query. One with several matching kernels has a row for each of them below its own.
class MatchModel final : public QAbstractItemModel {
public:
    enum Column { Technique, Dtype, StateColumn, FitColumn, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    /// In the order they have while no column is sorted. Their samples must outlive the next call.
    void setMatches(std::vector<Match> matches, bool withFits);
    const Match* matchAt(const QModelIndex& index) const;
    /// The kernel that the row opens: for a sample's row, its best. Null if it has none.
    const KernelMatch* kernelAt(const QModelIndex& index) const;
    /// Nothing until it is known.
    std::optional<State> stateAt(const QModelIndex& index) const;
    /// The second line of a row, and whether that is a warning.
    std::pair<std::string, bool> subtitleAt(const QModelIndex& index) const;
    /// The kernel's own row if it has one, else its sample's. Invalid if the sample is not listed.
    QModelIndex indexOf(const std::string& diskPath, const std::string& kernel) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void arrange();
    std::string textAt(const QModelIndex& index) const;
    std::string toolTipAt(const QModelIndex& index) const;

    std::vector<Match> m_given;
    std::vector<const Match*> m_shown;
    bool m_withFits = false;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace kshelf::ui
