#include "ui/pages/page_server.h"

#include "core/base/files.h"
#include "ui/pages/web_engine.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QBuffer>
#include <QWebEngineProfile>
#include <QWebEngineUrlRequestInterceptor>
#include <QWebEngineUrlRequestJob>

namespace kshelf::ui {
namespace {

class OwnSchemeOnly final : public QWebEngineUrlRequestInterceptor {
public:
    using QWebEngineUrlRequestInterceptor::QWebEngineUrlRequestInterceptor;

    void interceptRequest(QWebEngineUrlRequestInfo& request) override {
        request.block(request.requestUrl().scheme() != pageScheme);
    }
};

void reply(QWebEngineUrlRequestJob* job, const std::string& mediaType, const QByteArray& bytes) {
    auto* buffer = new QBuffer(job);
    buffer->setData(bytes);
    job->reply(QByteArray::fromStdString(mediaType), buffer);
}

} // namespace

PageServer::PageServer(QWebEngineProfile& profile) : QWebEngineUrlSchemeHandler(&profile) {
    profile.installUrlSchemeHandler(pageScheme, this);
    profile.setUrlRequestInterceptor(new OwnSchemeOnly(&profile));
}

void PageServer::serve(PagePtr page) {
    m_page = std::move(page);
    ++m_serial;
}

QUrl PageServer::address() const {
    return {QString("%1://page/%2/").arg(pageScheme).arg(m_serial)};
}

bool PageServer::owns(const QUrl& url) const {
    return m_page && address().isParentOf(url);
}

void PageServer::requestStarted(QWebEngineUrlRequestJob* job) {
    const int image = owns(job->requestUrl()) ? numberIn(job->requestUrl(), "image") : -1;
    if (job->requestUrl() == address())
        reply(job, "text/html", document());
    else if (image >= 0 && image < static_cast<int>(m_page->images.size()))
        reply(job, m_page->images[image].mediaType, QByteArray::fromStdString(m_page->images[image].bytes));
    else
        job->fail(QWebEngineUrlRequestJob::RequestAborted);
}

QByteArray PageServer::document() const {
    // The language only picks the Simplified forms of Chinese characters.
    return QByteArray::fromStdString(fmt::format(
        R"(<!doctype html><html lang="zh-Hans" style="color-scheme:{}"><meta charset="utf-8">)"
        R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src {}:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">)"
        "<title>{}</title><style>{}</style><body>{}",
        theme().dark ? "dark" : "light", pageScheme, m_page ? escapedHtml(m_page->title) : "",
        withThemeColours(qs(resourceText("reader/page.css"))), m_page ? m_page->html : ""));
}

} // namespace kshelf::ui
