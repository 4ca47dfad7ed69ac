#include "ui/pages/plain_canvas.h"

#include "core/base/files.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QGuiApplication>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace kshelf::ui {

class PlainCanvas::Browser final : public QTextBrowser {
public:
    /// Never null, or Qt would go on to look for a file of that name.
    QVariant loadResource(int, const QUrl& name) override {
        const int image = page ? numberIn(name, "image") : -1;
        const bool listed = image >= 0 && image < static_cast<int>(page->images.size());
        return listed ? QImage::fromData(QByteArray::fromStdString(page->images[image].bytes))
                      : QImage(1, 1, QImage::Format_Mono);
    }

    PagePtr page;
};

PlainCanvas::PlainCanvas() : m_browser(new Browser) {
    m_browser->setObjectName("plainView");
    m_browser->setAccessibleName(say("Page"));
    m_browser->setOpenLinks(false);
    m_browser->setAcceptDrops(false);
    m_browser->setFrameShape(QFrame::NoFrame);
    m_browser->document()->setDocumentMargin(28);
    setLayout(column({m_browser}));
    setFocusProxy(m_browser);
    connect(m_browser, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        emit linkClicked(numberIn(url, "link"), QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier));
    });
    connect(m_browser, &QTextBrowser::highlighted, this,
            [this](const QUrl& url) { emit linkHovered(numberIn(url, "link")); });
}

void PlainCanvas::present(PagePtr page, const Place& place, int position) {
    if (std::exchange(m_browser->page, std::move(page)) != m_browser->page)
        fill();
    m_browser->verticalScrollBar()->setValue(position);
    if (position == 0)
        reveal(place);
}

void PlainCanvas::fill() {
    const int before = position();
    m_browser->document()->clear(); // it remembers images by their number
    m_browser->document()->setDefaultStyleSheet(withThemeColours(qs(resourceText("reader/plain.css"))));
    m_browser->setHtml(m_browser->page ? qs(m_browser->page->html) : QString());
    m_browser->verticalScrollBar()->setValue(before);
}

/// Rich text keeps no source lines, so this goes to the heading above the line, and on to the first word.
void PlainCanvas::reveal(const Place& place) {
    std::string anchor = place.anchor;
    for (const markdown::Heading& heading : m_browser->page->outline) {
        if (place.anchor.empty() && heading.line <= place.line)
            anchor = heading.anchor;
    }
    m_browser->scrollToAnchor(qs(anchor));
    if (place.words.empty())
        return;
    m_browser->setTextCursor(m_browser->cursorForPosition({0, 0}));
    m_browser->find(qs(place.words.front()));
}

int PlainCanvas::position() const {
    return m_browser->verticalScrollBar()->value();
}

void PlainCanvas::findText(const QString& text, bool backwards) {
    QTextCursor cursor = m_browser->textCursor();
    if (cursor.selectedText().compare(text, Qt::CaseInsensitive) != 0)
        cursor.setPosition(cursor.selectionStart()); // the word has grown: try the same spot first
    m_browser->setTextCursor(cursor);
    const QString whole = m_browser->toPlainText();
    const auto total = static_cast<int>(text.isEmpty() ? 0 : whole.count(text, Qt::CaseInsensitive));
    const auto direction = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    if (total > 0 && !m_browser->find(text, direction)) {
        m_browser->moveCursor(backwards ? QTextCursor::End : QTextCursor::Start);
        m_browser->find(text, direction);
    }
    emit found(static_cast<int>(
                   total > 0 ? whole.left(m_browser->textCursor().selectionEnd()).count(text, Qt::CaseInsensitive) : 0),
               total);
}

void PlainCanvas::setZoom(int percent) {
    QFont font = fontFor(Face::Body);
    font.setPixelSize(15 * percent / 100);
    m_browser->setFont(font);
}

void PlainCanvas::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange)
        fill();
}

} // namespace kshelf::ui
