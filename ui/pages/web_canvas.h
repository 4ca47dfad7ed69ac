#pragma once

#include "ui/pages/page_canvas.h"

#include <QTimer>

class QWebEngineProfile;
class QWebEngineView;

namespace kshelf::ui {

class PageServer;

/// Pages in Qt WebEngine. Scripts are off in the page; ours, which scroll and mark, run in a world of their own.
class WebCanvas final : public PageCanvas {
public:
    WebCanvas();
    ~WebCanvas() override;

    void present(PagePtr page, const Place& place, int position) override;
    int position() const override;
    void findText(const QString& text, bool backwards) override;
    void setZoom(int percent) override;

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void load(PagePtr page);
    void arrive();
    void reportTopLine();
    void offerMenu(QPoint point);
    int linkAt(const QUrl& url) const;

    QWebEngineProfile* m_profile;
    PageServer* m_server;
    QWebEngineView* m_view;
    QTimer m_watchdog;
    Place m_place;
    int m_position = 0;
    int m_zoom = 100;
    bool m_loaded = false;
    bool m_arrived = false;
    bool m_dark = false;
};

} // namespace kshelf::ui
