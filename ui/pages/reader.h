#pragma once

#include "ui/pages/page_canvas.h"

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace kshelf::ui {

class SearchField;
class TextBlock;

/// A page with a find bar. If the web engine fails it says so and goes on in plain rich text.
class Reader final : public QWidget {
    Q_OBJECT

public:
    Reader();

    void present(PagePtr page, const Place& place, int position);
    const PagePtr& page() const { return m_page; }
    int position() const { return m_canvas->position(); }
    void setZoom(int percent);
    void beginFind();
    void findNext(bool backwards);

signals:
    void linkClicked(const kshelf::PageLink& link, bool inNewTab);
    /// Empty when the pointer leaves it.
    void linkHovered(const QString& description);
    void scrolled(int line);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addFindBar();
    void use(PageCanvas* canvas);
    void fallBack(const QString& why);
    void endFind();

    PagePtr m_page;
    int m_zoom = 100;
    QVBoxLayout* m_body;
    PageCanvas* m_canvas = nullptr;
    TextBlock* m_failureText;
    QWidget* m_failure;
    SearchField* m_find;
    QLabel* m_matches;
    QWidget* m_findBar = nullptr;
};

} // namespace kshelf::ui
