#include "ui/widgets/text_block.h"

#include "core/base/text.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QAbstractTextDocumentLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QtMath>

namespace kshelf::ui {
namespace {

QColor colourOf(Ink ink) {
    const Theme& now = theme();
    const std::array colours{now.text,
                             now.muted,
                             now.colour(Tone::Accent),
                             now.colour(Tone::Good),
                             now.colour(Tone::Warning),
                             now.colour(Tone::Bad)};
    return colours.at(static_cast<std::size_t>(ink));
}

} // namespace

TextBlock::TextBlock(const QString& text, Face face, Ink ink) : m_face(face), m_ink(ink) {
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    setFocusPolicy(Qt::ClickFocus);
    m_document.setDocumentMargin(0);
    m_document.setUndoRedoEnabled(false);
    m_document.setDefaultFont(fontFor(face));
    setText(text);
}

void TextBlock::setText(const QString& text) {
    constexpr std::size_t mostCharacters = 20'000; // laying out more would hold up the window
    const std::string shown = printable(shorten(text.toStdString(), mostCharacters));
    m_document.clear();
    m_selection = QTextCursor(&m_document);
    QTextBlockFormat paragraph;
    paragraph.setLineHeight(2, QTextBlockFormat::LineDistanceHeight);
    paragraph.setTopMargin(3);
    m_selection.setBlockFormat(paragraph);
    const bool isVerbatim = m_face == Face::Code || m_face == Face::SmallCode;
    for (const ProseRun& run : isVerbatim ? std::vector<ProseRun>{{shown}} : proseRuns(shown))
        m_selection.insertText(qs(run.text), formatOf(run, m_face));
    setAccessibleName(m_document.toPlainText());
    updateGeometry();
    update();
}

void TextBlock::setInk(Ink ink) {
    m_ink = ink;
    update();
}

TextBlock* TextBlock::centred() {
    QTextOption option = m_document.defaultTextOption();
    option.setAlignment(Qt::AlignHCenter);
    m_document.setDefaultTextOption(option);
    return this;
}

void TextBlock::layOut(int width) const {
    if (qRound(m_document.textWidth()) != width)
        m_document.setTextWidth(width);
}

QSize TextBlock::sizeHint() const {
    constexpr int widest = 640;
    layOut(-1);
    const int width = std::min(qCeil(m_document.idealWidth()) + 1, widest);
    return {width, heightForWidth(width)};
}

QSize TextBlock::minimumSizeHint() const {
    return {8, QFontMetrics(m_document.defaultFont()).height()};
}

int TextBlock::heightForWidth(int width) const {
    layOut(width);
    return qCeil(m_document.size().height());
}

void TextBlock::paintEvent(QPaintEvent*) {
    layOut(width());
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, colourOf(m_ink));
    if (m_selection.hasSelection()) {
        context.selections.append({m_selection, {}});
        context.selections.last().format.setBackground(theme().textSelection());
    }
    QPainter painter(this);
    m_document.documentLayout()->draw(&painter, context);
}

void TextBlock::moveSelection(QPointF point, QTextCursor::MoveMode mode) {
    layOut(width());
    m_selection.setPosition(std::max(0, m_document.documentLayout()->hitTest(point, Qt::FuzzyHit)), mode);
    update();
}

void TextBlock::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        moveSelection(event->position(), QTextCursor::MoveAnchor);
}

void TextBlock::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton))
        moveSelection(event->position(), QTextCursor::KeepAnchor);
}

void TextBlock::mouseDoubleClickEvent(QMouseEvent*) {
    m_selection.select(QTextCursor::WordUnderCursor);
    update();
}

void TextBlock::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        copy();
    else
        QWidget::keyPressEvent(event);
}

void TextBlock::focusOutEvent(QFocusEvent* event) {
    if (event->reason() != Qt::PopupFocusReason)
        m_selection.clearSelection();
    update();
}

void TextBlock::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(say("&Copy"), this, &TextBlock::copy);
    menu->popup(event->globalPos());
}

void TextBlock::copy() const {
    QGuiApplication::clipboard()->setText(
        m_selection.hasSelection() ? m_selection.selectedText().replace(QChar::ParagraphSeparator, '\n') : text());
}

} // namespace kshelf::ui
