#include "tests/support/desk_reader.h"

#include <QPointer>
#include <QWebEnginePage>
#include <QWebEngineScript>
#include <QWebEngineView>

namespace kshelf::test {

QVariant evaluate(const Desk& desk, const QString& script) {
    const auto answer = std::make_shared<std::optional<QVariant>>();
    desk.find<QWebEngineView>("webView")->page()->runJavaScript(script, QWebEngineScript::ApplicationWorld,
                                                                [answer](const QVariant& value) { *answer = value; });
    return QTest::qWaitFor([&] { return answer->has_value(); }, 60'000) ? **answer : QVariant();
}

QString pageText(const Desk& desk) {
    return evaluate(desk, "document.readyState == 'complete' ? document.body.textContent : ''").toString();
}

void readPage(const Desk& desk, const QString& title, const QString& words) {
    Desk::press(Qt::Key_K, Qt::ControlModifier);
    Desk::type(title);
    Desk::press(Qt::Key_Return);
    if (!QTest::qWaitFor([&] { return desk.currentView() == "pagesView" && pageText(desk).contains(words); }, 120'000))
        throw std::runtime_error("the page does not show " + words.toStdString());
}

void clickLink(const Desk& desk, const QString& text, Qt::MouseButton button) {
    const QString script = "(() => { const link = [...document.links].find(each => each.textContent == '" + text +
                           "'); link.scrollIntoView({block: 'center'}); const box = link.getClientRects()[0];"
                           " return [box.left + 4, box.top + box.height / 2]; })()";
    const QVariantList point = evaluate(desk, script).toList();
    if (point.size() != 2)
        throw std::runtime_error("no link " + text.toStdString());
    // The engine drops input until it has drawn the page.
    QWidget* surface = desk.find<QWebEngineView>("webView")->focusProxy();
    const QPoint at(point[0].toInt(), point[1].toInt());
    int nudge = 0;
    const auto hovered = [&] {
        QMouseEvent move(QEvent::MouseMove, at + QPoint(++nudge % 2, 0), surface->mapToGlobal(at), Qt::NoButton, {},
                         {});
        QCoreApplication::sendEvent(surface, &move);
        return evaluate(desk, "document.querySelector('a:hover')?.textContent").toString() == text;
    };
    if (!QTest::qWaitFor(hovered, 20'000))
        throw std::runtime_error("the pointer does not reach " + text.toStdString());
    QTest::mouseClick(surface, button, {}, at);
}

} // namespace kshelf::test
