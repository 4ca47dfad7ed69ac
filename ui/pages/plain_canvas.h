#pragma once

#include "ui/pages/page_canvas.h"

namespace kshelf::ui {

/// Pages in Qt's own rich text, for when the web engine is not to be had.
class PlainCanvas final : public PageCanvas {
public:
    PlainCanvas();

    void present(PagePtr page, const Place& place, int position) override;
    int position() const override;
    void findText(const QString& text, bool backwards) override;
    void setZoom(int percent) override;

protected:
    void changeEvent(QEvent* event) override;

private:
    class Browser;

    void fill();
    void reveal(const Place& place);

    Browser* m_browser;
};

} // namespace kshelf::ui
