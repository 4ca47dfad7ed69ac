#include "ui/pages/web_canvas.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "ui/pages/page_server.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPointer>
#include <QWebEngineContextMenuRequest>
#include <QWebEngineFindTextResult>
#include <QWebEngineLoadingInfo>
#include <QWebEngineNavigationRequest>
#include <QWebEngineNewWindowRequest>
#include <QWebEngineProfile>
#include <QWebEngineScript>
#include <QWebEngineSettings>
#include <QWebEngineView>

#include <nlohmann/json.hpp>

namespace kshelf::ui {
namespace {

constexpr int longestLoad = 60'000; // ms

QString scriptCalling(const std::string& call) {
    return qs(resourceText("reader/reader.js") + call);
}

} // namespace

WebCanvas::WebCanvas()
    : m_profile(new QWebEngineProfile(this)), m_server(new PageServer(*m_profile)),
      m_view(new QWebEngineView(m_profile, this)) {
    QWebEnginePage* page = m_view->page();
    for (const auto feature :
         {QWebEngineSettings::JavascriptEnabled, QWebEngineSettings::LocalStorageEnabled,
          QWebEngineSettings::ErrorPageEnabled, QWebEngineSettings::PdfViewerEnabled, QWebEngineSettings::WebGLEnabled,
          QWebEngineSettings::AutoLoadIconsForPage, QWebEngineSettings::NavigateOnDropEnabled})
        page->settings()->setAttribute(feature, false);
    page->settings()->setUnknownUrlSchemePolicy(QWebEngineSettings::DisallowUnknownUrlSchemes);
    m_view->setObjectName("webView");
    m_view->setAccessibleName(say("Page"));
    m_view->setAcceptDrops(false);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    setLayout(column({m_view}));
    setFocusProxy(m_view);
    m_watchdog.setSingleShot(true);

    connect(page, &QWebEnginePage::navigationRequested, this, [this](QWebEngineNavigationRequest& request) {
        if (request.url() == m_server->address())
            return;
        request.reject();
        if (request.navigationType() == QWebEngineNavigationRequest::LinkClickedNavigation &&
            linkAt(request.url()) >= 0)
            QTimer::singleShot(0, this, [this, link = linkAt(request.url())] { emit linkClicked(link, false); });
    });
    connect(page, &QWebEnginePage::newWindowRequested, this, [this](QWebEngineNewWindowRequest& request) {
        if (request.isUserInitiated() && linkAt(request.requestedUrl()) >= 0)
            emit linkClicked(linkAt(request.requestedUrl()), true);
    });
    connect(page, &QWebEnginePage::linkHovered, this,
            [this](const QString& url) { emit linkHovered(linkAt(QUrl(url))); });
    connect(page, &QWebEnginePage::loadingChanged, this, [this](const QWebEngineLoadingInfo& loading) {
        if (loading.url() != m_server->address() || loading.status() != QWebEngineLoadingInfo::LoadSucceededStatus ||
            m_loaded)
            return;
        m_watchdog.stop();
        m_loaded = true;
        m_view->setZoomFactor(m_zoom / 100.0);
        arrive();
    });
    connect(page, &QWebEnginePage::scrollPositionChanged, this, &WebCanvas::reportTopLine);
    connect(page, &QWebEnginePage::findTextFinished, this, [this](const QWebEngineFindTextResult& result) {
        emit found(result.activeMatch(), result.numberOfMatches());
    });
    connect(page, &QWebEnginePage::renderProcessTerminated, this,
            [this] { emit failed(say("The page renderer has stopped.")); });
    connect(&m_watchdog, &QTimer::timeout, this, [this] { emit failed(say("The page renderer does not answer.")); });
    connect(m_view, &QWidget::customContextMenuRequested, this, &WebCanvas::offerMenu);
    // The first load into a window that is already shown would destroy that window and make it anew.
    load(nullptr);
}

WebCanvas::~WebCanvas() {
    delete m_view; // before its profile
}

void WebCanvas::present(PagePtr page, const Place& place, int position) {
    m_place = place;
    m_position = position;
    m_arrived = false;
    if (page != m_server->page())
        load(std::move(page));
    else
        arrive();
}

void WebCanvas::load(PagePtr page) {
    m_loaded = false;
    m_arrived = false;
    m_dark = theme().dark;
    m_server->serve(std::move(page));
    m_view->page()->setBackgroundColor(theme().surface);
    m_view->load(m_server->address());
    m_watchdog.start(longestLoad);
}

void WebCanvas::arrive() {
    // A hidden view has no size yet to scroll in.
    if (!m_loaded || m_arrived || !isVisible())
        return;
    m_arrived = true;
    const Json place{
        {"anchor", m_place.anchor}, {"line", m_place.line}, {"words", m_place.words}, {"position", m_position}};
    m_view->page()->runJavaScript(scriptCalling("reveal(" + formatJson(place) + ')'),
                                  QWebEngineScript::ApplicationWorld);
    reportTopLine();
}

void WebCanvas::reportTopLine() {
    if (!m_arrived)
        return;
    m_view->page()->runJavaScript(
        scriptCalling("[topLine(), scrollY]"), QWebEngineScript::ApplicationWorld,
        [self = QPointer<WebCanvas>(this), address = m_server->address()](const QVariant& answer) {
            if (!answer.isValid() || !self || !self->m_arrived || self->m_server->address() != address)
                return;
            self->m_position = answer.toList().value(1).toInt();
            self->m_place = {};
            emit self->scrolled(answer.toList().value(0).toInt());
        });
}

int WebCanvas::position() const {
    return m_position;
}

void WebCanvas::findText(const QString& text, bool backwards) {
    m_view->findText(text, backwards ? QWebEnginePage::FindBackward : QWebEnginePage::FindFlags());
}

void WebCanvas::setZoom(int percent) {
    m_zoom = percent;
    m_view->setZoomFactor(percent / 100.0);
}

int WebCanvas::linkAt(const QUrl& url) const {
    return m_server->owns(url) ? numberIn(url, "link") : -1;
}

void WebCanvas::offerMenu(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const int link = linkAt(m_view->lastContextMenuRequest()->linkUrl()); link >= 0) {
        const PageLink& target = m_server->page()->links.at(link);
        menu->addAction(say("Open in a New Tab"), this, [this, link] { emit linkClicked(link, true); });
        menu->addAction(say("Copy the Address"), this,
                        [address = qs(target.place.path.empty() ? target.description : target.place.path)] {
                            QGuiApplication::clipboard()->setText(address);
                        });
    }
    menu->addAction(say("Copy"), this, [this] { m_view->triggerPageAction(QWebEnginePage::Copy); })
        ->setEnabled(m_view->hasSelection());
    menu->addAction(say("Select All"), this, [this] { m_view->triggerPageAction(QWebEnginePage::SelectAll); });
    menu->popup(m_view->mapToGlobal(point));
}

void WebCanvas::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange && m_dark != theme().dark)
        load(m_server->page());
}

void WebCanvas::showEvent(QShowEvent*) {
    arrive();
}

} // namespace kshelf::ui
