#pragma once

#include "core/read/corpus.h"
#include "core/select/catalogue.h"
#include "ui/widgets/job.h"

#include <QTimer>

namespace kshelf::ui {

/// The knowledge base that is open. It reads in the background, in three steps: rows, their evidence, text.
/// It then follows the disk by polling, which, unlike notifications, also works on network folders.
class Library final : public QObject {
    Q_OBJECT

public:
    /// It starts on `path` at once, so that the reading goes on while the window is built.
    explicit Library(const QString& path);

    /// Takes a knowledge base, a file in one, a checkout around one, a plain folder of kernels, or a lone source file.
    void open(const QString& path);
    void reload();
    void cancel();

    /// Null until something is open.
    const CataloguePtr& catalogue() const { return m_catalogue; }
    /// Null until the text has been read once.
    const CorpusPtr& corpus() const { return m_corpus; }
    /// Null when idle.
    const Progress* progress() const { return m_job.progress(); }

signals:
    /// A new reading is in `catalogue()`.
    void changed();
    /// More of the rows in `catalogue()` are analysed, in this copy of it.
    void progressed(const kshelf::CataloguePtr& partial);
    void textChanged();
    /// The folder has vanished, and the last reading stays; or it is back.
    void goneChanged(bool gone);
    /// The kernels are read too. `path` is the file that was asked for inside it, if any.
    void opened(const std::string& path);
    /// The path is a source file in no knowledge base.
    void loneFileOpened(const QString& path);
    /// What was open stays open.
    void failed(const QString& message);
    void busyChanged();

private:
    void analyse(const CataloguePtr& rows, const std::string& pathInside);
    void publish(CataloguePtr catalogue);
    void poll();
    void setGone(bool gone);

    CataloguePtr m_catalogue;
    CorpusPtr m_corpus;
    bool m_gone = false;
    Job m_job;
    Job m_polling;
    QTimer m_pollTimer;
};

} // namespace kshelf::ui
