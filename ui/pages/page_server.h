#pragma once

#include "ui/pages/page_canvas.h"

#include <QWebEngineUrlSchemeHandler>

class QWebEngineProfile;

namespace kshelf::ui {

/// Hands the engine one page and its images, from memory. It opens no file, and lets no other request through.
class PageServer final : public QWebEngineUrlSchemeHandler {
public:
    explicit PageServer(QWebEngineProfile& profile);

    /// Replaces what is served, under a new address. Null gives a blank page.
    void serve(PagePtr page);
    const PagePtr& page() const { return m_page; }
    QUrl address() const;
    /// Whether the address lies below the current page's.
    bool owns(const QUrl& url) const;

    void requestStarted(QWebEngineUrlRequestJob* job) override;

private:
    QByteArray document() const;

    PagePtr m_page;
    int m_serial = 0;
};

} // namespace kshelf::ui
