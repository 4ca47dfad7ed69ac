#include "ui/pages/reader.h"

#include "ui/pages/plain_canvas.h"
#include "ui/pages/web_canvas.h"
#include "ui/pages/web_engine.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/search_field.h"
#include "ui/widgets/text_block.h"

#include <QAction>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLabel>

namespace kshelf::ui {

Reader::Reader()
    : m_body(column()), m_failureText(new TextBlock({}, Face::Small)),
      m_find(new SearchField("findInPage", "search", say("Find in this page"))), m_matches(new QLabel) {
    QPushButton* retry = button(say("Try again"), "retryEngine", "link");
    retry->setHidden(!engineIsUsable());
    m_failure = banner("engineBanner", Tone::Warning, "warning", m_failureText, retry);
    setLayout(m_body);
    m_body->addWidget(m_failure);
    addFindBar();
    if (engineIsUsable())
        startEngine([this] { use(new WebCanvas); });
    else
        fallBack(say("The page renderer could not start, or is switched off."));
    connect(retry, &QPushButton::clicked, this, [this] {
        m_failure->hide();
        use(new WebCanvas);
    });
}

void Reader::addFindBar() {
    const auto tool = [this](const QString& text, const char* iconName, auto run) {
        auto* action = new QAction(text, this);
        connect(action, &QAction::triggered, this, run);
        return toolButton(action, iconName);
    };
    m_find->setPlaceholderText(say("Find in this page"));
    m_find->setFixedWidth(260);
    m_matches->setObjectName("findCount");
    m_findBar = panel("bar", row({m_find, tool(say("Previous match"), "chevron-up", [this] { findNext(true); }),
                                  tool(say("Next match"), "chevron-down", [this] { findNext(false); }), m_matches,
                                  stretch, tool(say("Close"), "close", [this] { endFind(); })},
                                 4, {10, 5, 8, 5}));
    m_findBar->hide();
    m_body->addWidget(m_findBar);
    connect(m_find, &QLineEdit::textChanged, this, [this] { findNext(false); });
    connect(m_find, &QLineEdit::returnPressed, this,
            [this] { findNext(QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
}

void Reader::use(PageCanvas* canvas) {
    if (PageCanvas* old = std::exchange(m_canvas, canvas)) {
        old->disconnect(this);
        old->hide();
        old->deleteLater();
    }
    m_body->addWidget(canvas, 1);
    setFocusProxy(canvas);
    const auto linkAt = [this](int link) {
        return m_page && link >= 0 && link < static_cast<int>(m_page->links.size()) ? &m_page->links[link] : nullptr;
    };
    connect(canvas, &PageCanvas::linkClicked, this, [this, linkAt](int number, bool inNewTab) {
        if (const PageLink* link = linkAt(number))
            emit linkClicked(PageLink(*link), inNewTab);
    });
    connect(canvas, &PageCanvas::linkHovered, this, [this, linkAt](int number) {
        emit linkHovered(linkAt(number) != nullptr ? qs(printable(linkAt(number)->description)) : QString());
    });
    connect(canvas, &PageCanvas::found, this, [this](int current, int total) {
        m_matches->setText(m_find->text().isEmpty() ? QString()
                           : total > 0              ? say("{} of {}", current, total)
                                                    : say("No match"));
    });
    connect(canvas, &PageCanvas::scrolled, this, &Reader::scrolled);
    connect(canvas, &PageCanvas::failed, this, &Reader::fallBack);
    canvas->setZoom(m_zoom);
    if (m_page)
        canvas->present(m_page, {}, 0);
}

void Reader::fallBack(const QString& why) {
    m_failureText->setText(say("{} Pages are shown in a plainer form.", why));
    m_failure->show();
    use(new PlainCanvas);
}

void Reader::present(PagePtr page, const Place& place, int position) {
    if (m_page && m_page->path != page->path)
        m_matches->clear();
    m_page = std::move(page);
    m_canvas->present(m_page, place, position);
}

void Reader::setZoom(int percent) {
    m_zoom = percent;
    m_canvas->setZoom(percent);
}

void Reader::beginFind() {
    m_findBar->show();
    m_find->setFocus();
    m_find->selectAll();
}

void Reader::findNext(bool backwards) {
    m_canvas->findText(m_find->text(), backwards);
}

void Reader::endFind() {
    m_find->clear();
    m_findBar->hide();
    setFocus();
}

void Reader::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && m_findBar->isVisible())
        endFind();
    else
        QWidget::keyPressEvent(event);
}

} // namespace kshelf::ui
