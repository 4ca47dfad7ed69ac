#pragma once

#include "core/read/corpus.h"
#include "core/select/catalogue.h"
#include "ui/widgets/job.h"

#include <QStringList>

namespace kshelf::ui {

class ShelfReader;

/// The shelves that are open, and one catalogue of them all.
/// One of them is *chosen*, for the views that show one shelf. The knowledge base chosen last *leads*: its map applies.
class Library final : public QObject {
    Q_OBJECT

public:
    /// It starts on `paths` at once, so that the reading goes on while the window is built.
    /// The shelf in `chosenFolder` is chosen if it is among them.
    Library(const QStringList& paths, const QString& chosenFolder);
    ~Library() override;

    /// In place of what is open. Each path is a knowledge base, a file in one, a checkout around one, a plain folder of
    /// kernels, or a lone source file.
    void open(const QStringList& paths);
    /// Beside what is open.
    void add(const QStringList& paths);
    /// The last shelf stays open.
    void close(const std::string& folder);
    /// Makes it the chosen one, and leaves the leading one as it is.
    void turnTo(const std::string& folder);
    /// As `turnTo`, but a knowledge base also takes the lead.
    void choose(const std::string& folder);
    void reload();
    void cancel();

    /// Empty until something is open. The next three need a shelf.
    const Shelves& shelves() const { return m_shelves; }
    const OpenShelf& chosen() const;
    /// The chosen shelf if none is a knowledge base.
    const OpenShelf& leading() const;
    /// Of the chosen shelf alone.
    const CataloguePtr& chosenCatalogue() const;

    /// Of every shelf. Null until something is open.
    const CataloguePtr& catalogue() const { return m_catalogue; }
    /// The text of that shelf, or of the chosen one. Null until it has been read once.
    CorpusPtr corpus(const std::string& folder) const;
    CorpusPtr corpus() const { return corpus(m_chosen); }
    /// The names of the shelves whose folders have vanished. Their last readings stay.
    Strings gone() const;
    /// Null when idle.
    const Progress* progress() const;

signals:
    /// A shelf has been opened, closed, chosen or read again.
    void shelvesChanged();
    /// A new reading is in `catalogue()`.
    void changed();
    /// More of the rows in `catalogue()` are analysed, in this copy of it.
    void progressed(const kshelf::CataloguePtr& partial);
    void textChanged();
    void goneChanged();
    /// Other shelves are open, and their kernels are read. `id` is the file that was asked for in one, if any.
    void opened(const std::string& id);
    /// The path is a source file in no knowledge base.
    void loneFileOpened(const QString& path);
    /// What was open stays open.
    void failed(const QString& message);
    void busyChanged();

private:
    struct Opening;

    void request(const QStringList& paths, bool replaces);
    void take(const std::vector<Result<Opening>>& openings);
    void shelve(const Opening& opening);
    ShelfReader* readerOf(const std::string& folder) const;
    void refresh();
    void listShelves();
    void setChosen(const std::string& folder, const std::string& leading);
    void combine();
    void publish(const CataloguePtr& whole);

    std::vector<std::unique_ptr<ShelfReader>> m_readers;
    Shelves m_shelves; ///< One for each reader.
    std::string m_chosen;
    std::string m_leading;
    CataloguePtr m_catalogue;
    QStringList m_requested;
    bool m_replaces = false;
    bool m_isNewReading = false;         ///< The next catalogue is more than progress.
    std::optional<std::string> m_opened; ///< What `opened` has yet to tell: a path on the chosen shelf.
    Job m_opening;
    Job m_combining;
};

} // namespace kshelf::ui
