#include "ui/shell/shelf_chooser.h"

#include "ui/shell/library.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QComboBox>
#include <QLabel>

namespace kshelf::ui {

ShelfChooser::ShelfChooser(Library& library)
    : m_library(library), m_words(new QLabel), m_choice(choice("shelfChoice", say("Shelf"))) {
    setObjectName("shelfChooser");
    m_words->setTextFormat(Qt::PlainText);
    m_words->setBuddy(m_choice);
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_choice->setMaximumWidth(240);
    setLayout(row({m_words, m_choice}));
    hide();
    connect(&library, &Library::shelvesChanged, this, &ShelfChooser::refresh);
    connect(
        m_choice, &QComboBox::activated, this,
        [this](int index) { m_library.choose(m_choice->itemData(index).toString().toStdString()); },
        Qt::QueuedConnection);
}

void ShelfChooser::present(Scope scope, const QString& words) {
    m_scope = scope;
    m_words->setText(words);
    refresh();
}

void ShelfChooser::refresh() {
    m_choice->clear();
    for (const OpenShelf& shelf : m_library.shelves()) {
        if (m_scope == Scope::LeadingKnowledgeBase && !shelf.snapshot->isKnowledgeBase())
            continue;
        m_choice->addItem(qs(shelf.name), qs(shelf.snapshot->folder()));
        if (&shelf == &(m_scope == Scope::ChosenShelf ? m_library.chosen() : m_library.leading()))
            m_choice->setCurrentIndex(m_choice->count() - 1);
    }
    m_choice->setToolTip(plainToolTip(m_choice->currentData().toString()));
    setVisible(m_scope != Scope::EveryShelf && m_library.shelves().size() > 1 && m_choice->count() > 0);
}

} // namespace kshelf::ui
