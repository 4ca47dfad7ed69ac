#pragma once

#include "tests/support/check.h"
#include "tests/support/shelf.h"
#include "ui/shell/desktop.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/settings.h"

#include <QtTest/qtest_widgets.h>

#include <stdexcept>

namespace kshelf::test {

/// The real window, on a copy of the demo in `kb`, with settings of its own.
class Desk final : public Shelf {
public:
    Desk();
    ~Desk();

    /// Shows a new window, as a new start of the program would. It has handled no event yet.
    void start(const std::string& argument) { start(Strings{argument}); }
    void start(const Strings& arguments);
    /// Starts, and waits until the knowledge base is read.
    void launch(const std::string& argument);
    void launch() { launch(path("kb")); }
    void close();
    void waitUntilRead();
    ui::MainWindow& window() const { return m_desktop->window(); }
    ui::Settings& settings() const { return *m_settings; }

    /// The widget of that object name. Of several, one in the view that is shown. Throws if none appears.
    template <typename Widget = QWidget>
    Widget* find(const QString& name) const {
        Widget* found = nullptr;
        if (!QTest::qWaitFor(
                [&] { return (found = static_cast<Widget*>(named(name, Widget::staticMetaObject))) != nullptr; }))
            throw std::runtime_error("no widget " + name.toStdString());
        return found;
    }

    void click(const QString& name) const;
    /// These go to whatever has the focus, as a user's do.
    static void type(const QString& text);
    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// All the visible words in a widget.
    QString wordsIn(const QString& name) const;
    /// The first column of an item view.
    QStringList rowsOf(const QString& name) const;
    /// Clicks the first row of an item view that holds these words. Throws if none appears.
    void clickRow(const QString& name, const QString& words) const;
    /// The object name of the view that is shown.
    QString currentView() const;

private:
    /// Null if there is none.
    QObject* named(const QString& name, const QMetaObject& type) const;

    std::unique_ptr<ui::Settings> m_settings;
    std::unique_ptr<ui::Desktop> m_desktop;
};

} // namespace kshelf::test

#define TRY_HAS(whole, part)                                                                                           \
    QTRY_VERIFY2_WITH_TIMEOUT(kshelf::test::shown(whole).contains(part), qPrintable(kshelf::test::shown(whole)), 20'000)
