#pragma once

#include "core/read/page.h"

#include <QWidget>

#include <memory>

namespace kshelf::ui {

using PagePtr = std::shared_ptr<const Page>;

/// What draws a page. Links are told by their number in the page's list.
class PageCanvas : public QWidget {
    Q_OBJECT

public:
    /// Scrolls to `position` if that is above 0, else to `place`.
    virtual void present(PagePtr page, const Place& place, int position) = 0;
    virtual int position() const = 0;
    virtual void findText(const QString& text, bool backwards) = 0;
    virtual void setZoom(int percent) = 0;

signals:
    void linkClicked(int link, bool inNewTab);
    /// -1 when the pointer leaves it.
    void linkHovered(int link);
    void found(int current, int total);
    /// The source line that is now at the top.
    void scrolled(int line);
    void failed(const QString& why);
};

/// N for an address that ends in `kind/N`; else -1.
int numberIn(const QUrl& address, const QString& kind);

} // namespace kshelf::ui
