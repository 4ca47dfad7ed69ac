#pragma once

#include "core/review/matrix.h"

#include <QWidget>

namespace kshelf::ui {

/// The evidence matrix. Each cell is a button that asks for its samples.
class MatrixGrid final : public QWidget {
    Q_OBJECT
public:
    explicit MatrixGrid(const EvidenceMatrix& matrix);

    static QLayout* legend();

signals:
    void queryRequested(const QString& query);
};

} // namespace kshelf::ui
