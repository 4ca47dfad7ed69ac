#include "tests/support/desk.h"

#include "ui/widgets/theme.h"
#include "ui/widgets/view.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>

#ifdef __SANITIZE_ADDRESS__
/// Keeps the graphics driver loaded: once it is gone, what its globals held looks leaked, and by nobody.
extern "C" int dlclose(void*) {
    return 0;
}
#endif

namespace kshelf::test {
namespace {

/// Xvfb has no window manager to hand the focus to a dialog, and back.
QWidget* focusedWidget() {
    QWidget* top = QApplication::activeModalWidget();
    for (QWidget* window : QApplication::topLevelWidgets()) {
        if (top == nullptr && window->isVisible() && qobject_cast<QMainWindow*>(window) != nullptr)
            top = window;
    }
    top->activateWindow();
    if (!QTest::qWaitFor([&] { return QApplication::activeWindow() == top; }))
        throw std::runtime_error("the window does not become active");
    return top->focusWidget() != nullptr ? top->focusWidget() : top;
}

} // namespace

Desk::Desk() {
    copyDemo("kb");
}

Desk::~Desk() {
    close();
}

void Desk::close() {
    if (m_desktop)
        window().close();
    m_desktop.reset();
    m_settings.reset();
}

void Desk::start(const Strings& arguments) {
    QStringList paths;
    for (const std::string& argument : arguments)
        paths << shown(argument);
    close();
    m_settings = std::make_unique<ui::Settings>(shown(path("settings.ini")));
    m_desktop = std::make_unique<ui::Desktop>(*m_settings, paths);
}

void Desk::launch(const std::string& argument) {
    start(argument);
    if (!QTest::qWaitForWindowExposed(&window()))
        throw std::runtime_error("the window does not appear");
    waitUntilRead();
}

void Desk::waitUntilRead() {
    const ui::Library& library = window().library();
    if (!QTest::qWaitFor(
            [&] { return library.progress() == nullptr && library.catalogue() && library.catalogue()->analysed; },
            30'000))
        throw std::runtime_error("the knowledge base is not read");
}

QObject* Desk::named(const QString& name, const QMetaObject& type) const {
    QObjectList found = window().findChildren<QObject*>(name);
    found.removeIf([&](QObject* each) { return type.cast(each) == nullptr; });
    const auto isInHiddenView = [](QObject* object) {
        while (object != nullptr && !object->inherits("kshelf::ui::View"))
            object = object->parent();
        return object != nullptr && !static_cast<QWidget*>(object)->isVisible();
    };
    const auto shown = std::ranges::find_if_not(found, isInHiddenView);
    return shown != found.end() ? *shown : found.value(0);
}

void Desk::click(const QString& name) const {
    QWidget* widget = find(name);
    if (!QTest::qWaitFor([&] { return widget->isVisible() && widget->isEnabled(); }))
        throw std::runtime_error("cannot click " + name.toStdString());
    QTest::mouseClick(widget, Qt::LeftButton);
}

void Desk::type(const QString& text) {
    for (const QChar character : text) {
        if (character.unicode() < 0x80)
            QTest::keyClick(focusedWidget(), character.toLatin1());
        else
            QTest::sendKeyEvent(QTest::Click, focusedWidget(), Qt::Key_unknown, QString(character), Qt::NoModifier);
    }
}

void Desk::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(focusedWidget(), key, modifiers);
}

QString Desk::wordsIn(const QString& name) const {
    QWidget* top = find(name);
    QStringList words;
    for (const QWidget* widget : QList{top} + top->findChildren<QWidget*>()) {
        const auto* label = qobject_cast<const QLabel*>(widget);
        if (widget->isVisibleTo(&window()))
            words << (label != nullptr ? label->text() : widget->accessibleName());
    }
    words.removeAll(QString());
    return words.join('\n');
}

QStringList Desk::rowsOf(const QString& name) const {
    const QAbstractItemModel* model = find<QAbstractItemView>(name)->model();
    QStringList rows;
    for (int row = 0; row < model->rowCount(); ++row)
        rows << model->index(row, 0).data().toString();
    return rows;
}

void Desk::clickRow(const QString& name, const QString& words) const {
    auto* view = find<QAbstractItemView>(name);
    QStringList rows;
    if (!QTest::qWaitFor([&] { return view->isVisible() && !(rows = rowsOf(name).filter(words)).isEmpty(); }, 20'000))
        throw std::runtime_error("no row " + words.toStdString() + " in " + rowsOf(name).join(" | ").toStdString());
    const QModelIndex index = view->model()->index(static_cast<int>(rowsOf(name).indexOf(rows.first())), 0);
    view->scrollTo(index);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
}

QString Desk::currentView() const {
    for (const ui::View* view : window().findChildren<ui::View*>()) {
        if (view->isVisible())
            return view->objectName();
    }
    return {};
}

} // namespace kshelf::test
