#include "ui/shell/status_bar.h"

#include "ui/shell/library.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QLabel>
#include <QProgressBar>
#include <QTimer>

namespace kshelf::ui {
namespace {

QLabel* statusLabel(const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setFont(fontFor(Face::Small));
    label->setMinimumWidth(1);
    return label;
}

} // namespace

StatusBar::StatusBar(Library& library) : m_summary(statusLabel("summary")), m_news(statusLabel("news")) {
    auto* bar = new QProgressBar;
    bar->setAccessibleName(say("Reading…"));
    bar->setTextVisible(false);
    bar->setFixedWidth(140);
    QPushButton* cancel = button(say("Cancel"), "cancelReading", "link");
    auto* busy = new QWidget;
    busy->setLayout(row({bar, cancel}));
    setSizeGripEnabled(false);
    setMinimumHeight(28);
    addWidget(m_summary, 1);
    addPermanentWidget(m_news);
    addPermanentWidget(busy);
    busy->hide();

    // The bar shows only after a first tick, so quick work never flashes it. Each tick repaints the window.
    auto* ticker = new QTimer(this);
    ticker->setInterval(400);
    ticker->start();
    connect(ticker, &QTimer::timeout, this, [&library, bar, busy] {
        if (const Progress* progress = library.progress()) {
            bar->setMaximum(progress->total);
            bar->setValue(progress->done);
            busy->show();
        }
    });
    connect(&library, &Library::busyChanged, this, [&library, ticker, busy] {
        if (library.progress() != nullptr)
            return ticker->start();
        ticker->stop();
        busy->hide();
    });
    connect(cancel, &QPushButton::clicked, this, [this, &library] {
        library.cancel();
        announce(say("Reading was cancelled. File > Reload starts it again."));
    });
}

void StatusBar::setSummary(const QString& summary) {
    m_summary->setText(withoutMarks(summary));
}

void StatusBar::announce(const QString& news) {
    constexpr int shownFor = 12'000;
    m_news->setText(withoutMarks(news));
    QTimer::singleShot(shownFor, m_news, [this, shown = m_news->text()] {
        if (m_news->text() == shown)
            m_news->clear();
    });
}

} // namespace kshelf::ui
