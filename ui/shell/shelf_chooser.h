#pragma once

#include <QWidget>

class QComboBox;
class QLabel;

namespace kshelf::ui {

class Library;

/// Says in the header which shelf the current view is about, and switches it. Hidden while one shelf is open.
class ShelfChooser final : public QWidget {
public:
    enum class Scope { EveryShelf, ChosenShelf, LeadingKnowledgeBase };

    explicit ShelfChooser(Library& library);

    /// `words` stand before the shelf's name, as in "Pages of".
    void present(Scope scope, const QString& words);

private:
    void refresh();

    Library& m_library;
    Scope m_scope = Scope::EveryShelf;
    QLabel* m_words;
    QComboBox* m_choice;
};

} // namespace kshelf::ui
