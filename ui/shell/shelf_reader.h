#pragma once

#include "core/read/corpus.h"
#include "core/select/catalogue.h"
#include "ui/widgets/job.h"

#include <QTimer>

namespace kshelf::ui {

/// Reads one open shelf in the background: after its rows their evidence, and then its text.
/// It then follows the disk by polling, which, unlike notifications, also works on network folders.
class ShelfReader final : public QObject {
    Q_OBJECT

public:
    explicit ShelfReader(CataloguePtr rows);

    void reload();
    void cancel();

    const std::string& folder() const { return m_catalogue->snapshot->folder(); }
    const CataloguePtr& catalogue() const { return m_catalogue; }
    /// As `catalogue`, with the rows that have been analysed since.
    const CataloguePtr& latest() const { return m_latest; }
    /// Null until the text has been read once.
    const CorpusPtr& corpus() const { return m_corpus; }
    /// Null when idle.
    const Progress* progress() const { return m_job.progress(); }
    /// The folder has vanished, and the last reading stays.
    bool isGone() const { return m_gone; }

signals:
    /// A new reading is in `catalogue()`.
    void changed();
    /// More rows are analysed in `latest()`.
    void progressed();
    void textChanged();
    void goneChanged();
    void busyChanged();

private:
    void analyse();
    void publish(CataloguePtr catalogue);
    void poll();
    void setGone(bool gone);

    CataloguePtr m_catalogue;
    CataloguePtr m_latest;
    CorpusPtr m_corpus;
    bool m_gone = false;
    Job m_job;
    Job m_polling;
    QTimer m_pollTimer;
};

} // namespace kshelf::ui
