#include "ui/widgets/code_view.h"

#include "ui/widgets/theme.h"

#include <QPainter>
#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace kshelf::ui {
namespace {

using Shade = CodeText::Shade;

constexpr int linesAbove = 4;

class Highlighter final : public QSyntaxHighlighter {
public:
    Highlighter(QTextDocument* document, const CodeText& code) : QSyntaxHighlighter(document), m_code(code) {}

protected:
    void highlightBlock(const QString& text) override {
        const auto number = static_cast<std::size_t>(currentBlock().blockNumber());
        if (number >= m_code.lines.size())
            return;
        const Theme& now = theme();
        if (m_code.lines[number].shade == Shade::Left)
            return setFormat(0, static_cast<int>(text.size()), now.faint);
        for (const CodeText::Run& run : m_code.lines[number].runs)
            setFormat(run.start, run.length, now.syntax.at(static_cast<std::size_t>(run.style)));
    }

private:
    const CodeText& m_code;
};

QColor backgroundOf(Shade shade) {
    constexpr double strength = 0.13;
    if (shade == Shade::Removed || shade == Shade::Error)
        return theme().tint(Tone::Bad, strength);
    if (shade == Shade::Added || shade == Shade::Warning)
        return theme().tint(shade == Shade::Added ? Tone::Good : Tone::Warning, strength);
    return shade == Shade::Left ? theme().window : theme().surface;
}

} // namespace

CodeView::CodeView(const char* name, const QString& accessibleName)
    : m_gutter(new QWidget(this)), m_highlighter(new Highlighter(document(), m_code)) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setAcceptDrops(false);
    QFont face = fontFor(Face::Code);
    face.setStyleStrategy(QFont::PreferNoShaping); // ligatures would redraw `->` and `==`
    setFont(face);
    setTabStopDistance(4 * QFontMetricsF(face).horizontalAdvance(' '));
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::cursorPositionChanged, m_gutter, qOverload<>(&QWidget::update));
    // The labels stay at the right edge, so the view cannot be scrolled by shifting its pixels.
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, viewport(), qOverload<>(&QWidget::update));
}

void CodeView::setCode(CodeText code, bool keepPosition) {
    const int position = verticalScrollBar()->value();
    const int line = textCursor().blockNumber() + 1;
    // Text that had no opening line, or was never moved from it, has no position that the reader chose.
    const bool isUntouched = line == std::max(m_code.openingLine, 1) && position == std::max(line - 1 - linesAbove, 0);
    m_code = std::move(code);
    setPlainText(m_code.text);
    placeGutter();
    if (!keepPosition || isUntouched)
        return goToLine(m_code.openingLine);
    goToLine(line);
    verticalScrollBar()->setValue(position);
}

void CodeView::goToLine(int line) {
    setTextCursor(QTextCursor(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1)));
    verticalScrollBar()->setValue(line - 1 - linesAbove);
    horizontalScrollBar()->setValue(0);
}

template <typename Visitor>
void CodeView::forVisibleLines(Visitor visitor) const {
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF bounds = blockBoundingGeometry(block).translated(contentOffset());
        if (bounds.top() > viewport()->height() || static_cast<std::size_t>(block.blockNumber()) >= m_code.lines.size())
            break;
        visitor(block.blockNumber() + 1, m_code.lines[block.blockNumber()],
                QRectF(0, bounds.top(), viewport()->width(), bounds.height()));
    }
}

void CodeView::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(viewport());
        forVisibleLines([&](int, const CodeText::Line& line, const QRectF& rect) {
            painter.fillRect(rect, backgroundOf(line.shade));
        });
    }
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    QFont labelFont = fontFor(Face::Small);
    labelFont.setPixelSize(11);
    painter.setFont(labelFont);
    QString drawn;
    forVisibleLines([&](int number, const CodeText::Line& line, const QRectF& rect) {
        const qreal width = painter.fontMetrics().horizontalAdvance(line.label) + 14;
        const QRectF pill(rect.right() - width - 6, rect.top() + 0.5, width, fontMetrics().height() - 1);
        const qreal textEnd =
            contentOffset().x() + document()->findBlockByNumber(number - 1).layout()->lineAt(0).naturalTextWidth();
        if (line.label == drawn || textEnd + 12 > pill.left())
            return;
        drawn = line.label;
        if (drawn.isEmpty())
            return;
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().border);
        painter.drawRoundedRect(pill, 4, 4);
        painter.setPen(theme().colour(Tone::Neutral));
        painter.drawText(pill, Qt::AlignCenter, line.label);
    });
}

void CodeView::paintGutter() {
    QPainter painter(m_gutter);
    painter.setFont(font());
    const int current = textCursor().blockNumber() + 1;
    forVisibleLines([&](int number, const CodeText::Line& line, QRectF rect) {
        rect.setWidth(m_gutter->width());
        const bool taken = line.shade == Shade::Taken;
        painter.fillRect(rect, taken ? theme().tint(Tone::Accent) : backgroundOf(line.shade));
        if (taken)
            painter.fillRect(QRectF(rect.right() - 3, rect.top(), 3, rect.height()), theme().colour(Tone::Accent));
        painter.setPen(number == current ? theme().text : taken ? theme().colour(Tone::Accent) : theme().faint);
        if (m_code.numbered)
            painter.drawText(rect.adjusted(0, 0, -9, 0), Qt::AlignRight | Qt::AlignTop, QString::number(number));
    });
}

void CodeView::placeGutter() {
    const int digits = std::max(3, static_cast<int>(QString::number(blockCount()).size()));
    const int width = m_code.numbered ? 20 + digits * fontMetrics().horizontalAdvance('9') : 8;
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(0, 0, width, viewport()->height());
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void CodeView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        m_highlighter->rehighlight();
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched != m_gutter || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paintGutter();
    return true;
}

} // namespace kshelf::ui
