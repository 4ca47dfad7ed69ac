#pragma once

#include "core/select/catalogue.h"
#include "ui/widgets/job.h"

namespace kshelf::ui {

/// The knowledge base that is open. It reads in the background, in two steps: rows, then kernels.
class Library final : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Takes a knowledge base, a file in one, a checkout around one, or a lone Python file.
    void open(const QString& path);
    void reload();
    void cancel();

    /// Null until something is open.
    const CataloguePtr& catalogue() const { return m_catalogue; }
    /// Null when idle.
    const Progress* progress() const { return m_job.progress(); }

signals:
    /// A new reading is in `catalogue()`.
    void changed();
    /// The kernels are read too. `path` is the file that was asked for inside it, if any.
    void opened(const std::string& path);
    /// The path is a Python file in no knowledge base.
    void loneFileOpened(const QString& path);
    /// What was open stays open.
    void failed(const QString& message);
    void busyChanged();

private:
    void publish(CataloguePtr catalogue);

    CataloguePtr m_catalogue;
    Job m_job;
};

} // namespace kshelf::ui
