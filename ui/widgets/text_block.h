#pragma once

#include "ui/widgets/theme.h"

#include <QTextCursor>
#include <QTextDocument>
#include <QWidget>

namespace kshelf::ui {

enum class Ink { Text, Muted, Accent, Good, Warning, Bad };

/// Selectable text that wraps anywhere it must, which QLabel's does not. It never reads its text as
/// HTML; only words between backticks are set apart, in the code font.
class TextBlock final : public QWidget {
    Q_OBJECT

public:
    explicit TextBlock(const QString& text = {}, Face face = Face::Body, Ink ink = Ink::Text);

    QString text() const { return m_document.toPlainText(); }
    void setText(const QString& text);
    void setInk(Ink ink);
    TextBlock* centred();

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void layOut(int width) const;
    void moveSelection(QPointF point, QTextCursor::MoveMode mode);
    void copy() const;

    mutable QTextDocument m_document;
    QTextCursor m_selection;
    Face m_face;
    Ink m_ink;
};

} // namespace kshelf::ui
