#include "ui/widgets/item_list.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTextLayout>

namespace kshelf::ui {
namespace {

constexpr int titleHeight = 19;
constexpr int detailHeight = 17;
constexpr int itemPadding = 5;

struct SetText {
    QString text;
    QList<QTextLayout::FormatRange> formats;
};

/// On one line, with its code set apart and its matches highlighted.
SetText typeset(const MarkedText& marked, Face face) {
    QTextCharFormat match;
    match.setBackground(theme().tint(Tone::Warning, theme().dark ? 0.3 : 0.2));
    match.setForeground(theme().text);
    SetText set;
    for (const ProseRun& run : proseRuns(marked.text)) {
        const auto placeOf = [&](std::size_t offset) {
            const std::size_t before = std::max(offset, run.offset) - run.offset;
            return static_cast<int>(set.text.size() + qs(std::string_view(run.text).substr(0, before)).size());
        };
        set.formats.append({placeOf(0), static_cast<int>(qs(run.text).size()), formatOf(run, face)});
        for (const Span mark : marked.marks)
            set.formats.append({placeOf(mark.begin), placeOf(mark.end) - placeOf(mark.begin), match});
        set.text += qs(run.text).replace('\n', ' ');
    }
    set.formats.removeIf([](const QTextLayout::FormatRange& range) { return range.length == 0; });
    return set;
}

/// Wraps into the rectangle's lines, and ends the last with an ellipsis if it must.
void drawMarked(QPainter& painter, const QRect& rect, const MarkedText& marked, Face face, int lineHeight) {
    const QFont font = fontFor(face);
    const SetText set = typeset(marked, face);
    QTextLayout layout(set.text, font);
    layout.setFormats(set.formats);
    const int lines = rect.height() / lineHeight;
    const auto layOut = [&] {
        QTextLine last;
        layout.beginLayout();
        for (int number = 0; number < lines; ++number) {
            QTextOption wrapping;
            wrapping.setWrapMode(number + 1 < lines ? QTextOption::WrapAtWordBoundaryOrAnywhere : QTextOption::NoWrap);
            layout.setTextOption(wrapping);
            QTextLine line = layout.createLine();
            if (!line.isValid())
                break;
            line.setLineWidth(rect.width());
            line.setPosition({0, number * lineHeight + lineHeight * 0.74 - line.ascent()});
            last = line;
        }
        layout.endLayout();
        return last;
    };
    if (const QTextLine last = layOut(); last.isValid() && last.naturalTextWidth() > rect.width()) {
        const int room = rect.width() - QFontMetrics(font).horizontalAdvance("…");
        layout.setText(set.text.left(last.xToCursor(room, QTextLine::CursorOnCharacter)) + "…");
        layOut();
    }
    layout.draw(&painter, rect.topLeft());
}

class ItemDelegate final : public QStyledItemDelegate {
public:
    ItemDelegate(ItemList& list, int detailLines)
        : QStyledItemDelegate(&list), m_list(list), m_detailLines(detailLines) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override {
        const ListItem& item = m_list.items().at(index.row());
        const int above = item.isHeading && index.row() > 0 ? 10 : 0;
        return {1,
                above + 2 * itemPadding + titleHeight + (item.detail.text.empty() ? 0 : m_detailLines * detailHeight)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const ListItem& item = m_list.items().at(index.row());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        paintBackground(*painter, option, item);
        QRect rect = option.rect.adjusted(14 + 12 * item.indent, itemPadding, -14, -itemPadding);
        if (item.isHeading)
            rect.setTop(rect.bottom() - titleHeight + 1);
        if (!item.icon.isEmpty()) {
            paintIcon(*painter, QRectF(rect.left(), rect.top() + 2, 15, 15), item.icon, theme().colour(item.tone));
            rect.setLeft(rect.left() + 23);
        }
        if (item.mark) {
            rect.setRight(rect.right() - item.mark->size().width() - 8);
            item.mark->paint(*painter, {rect.right() + 8, rect.center().y() - item.mark->size().height() / 2 + 1});
        }
        QRect title(rect.topLeft(), QSize(rect.width(), titleHeight));
        painter->setFont(fontFor(Face::Small));
        painter->setPen(theme().muted);
        if (!item.note.isEmpty()) {
            const QString note =
                painter->fontMetrics().elidedText(withoutMarks(item.note), Qt::ElideLeft, rect.width() * 2 / 5);
            painter->drawText(title, Qt::AlignRight | Qt::AlignVCenter, note);
            title.setRight(title.right() - painter->fontMetrics().horizontalAdvance(note) - 12);
        }
        if (!item.detail.text.empty())
            drawMarked(*painter, rect.adjusted(0, titleHeight, 0, 0), item.detail, Face::Small, detailHeight);
        const bool caption = item.isHeading && item.icon.isEmpty();
        painter->setPen(caption ? theme().muted : theme().text);
        drawMarked(*painter, title, item.title,
                   caption          ? Face::Caption
                   : item.isHeading ? Face::Strong
                                    : Face::Body,
                   titleHeight);
        painter->restore();
    }

private:
    static void paintBackground(QPainter& painter, const QStyleOptionViewItem& option, const ListItem& item) {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        if (item.isHeading || (!selected && !option.state.testFlag(QStyle::State_MouseOver)))
            return;
        painter.setPen(selected && option.widget->hasFocus() ? QPen(theme().tint(Tone::Accent, 0.55))
                                                             : QPen(Qt::NoPen));
        painter.setBrush(selected ? theme().selection() : theme().hover);
        painter.drawRoundedRect(QRectF(option.rect).adjusted(6.5, 0.5, -6.5, -0.5), 6, 6);
    }

    const ItemList& m_list;
    int m_detailLines;
};

} // namespace

class ItemList::Model final : public QAbstractListModel {
public:
    explicit Model(ItemList& list) : QAbstractListModel(&list), m_items(list.m_items) {}

    void replace(std::vector<ListItem> items) {
        beginResetModel();
        m_items = std::move(items);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_items.size());
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return !index.isValid() || m_items.at(index.row()).isHeading ? Qt::NoItemFlags
                                                                     : QAbstractListModel::flags(index);
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const ListItem& item = m_items.at(index.row());
        const QString all = (qs(item.title.text) + '\n' + qs(item.detail.text) + '\n' + item.note).trimmed();
        if (role == Qt::DisplayRole)
            return withoutMarks(qs(item.title.text));
        if (role == Qt::AccessibleTextRole)
            return withoutMarks(item.mark ? all + '\n' + item.mark->word : all);
        return role == Qt::ToolTipRole && !item.isHeading ? proseToolTip(all) : QVariant();
    }

private:
    std::vector<ListItem>& m_items;
};

ListItem listHeading(std::string title, QString note) {
    return {.title = {std::move(title)}, .note = std::move(note), .isHeading = true};
}

ItemList::ItemList(const char* name, const QString& accessibleName, int detailLines) : m_model(new Model(*this)) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setModel(m_model);
    setItemDelegate(new ItemDelegate(*this, detailLines));
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this, &ItemList::openCurrent);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) { emit moved(current.row()); });
}

void ItemList::setItems(std::vector<ListItem> items, bool keepPosition) {
    const int position = verticalScrollBar()->value();
    m_model->replace(std::move(items));
    doItemsLayout();
    verticalScrollBar()->setValue(keepPosition ? position : 0);
}

void ItemList::moveTo(int row) {
    while (row >= 0 && row < static_cast<int>(m_items.size()) && m_items[row].isHeading)
        ++row;
    setCurrentIndex(m_model->index(row));
}

void ItemList::openCurrent() {
    // A copy, since opening may replace the items.
    if (const auto open = currentIndex().isValid() ? m_items.at(currentIndex().row()).open : nullptr)
        open();
}

void ItemList::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        openCurrent();
    else
        QListView::keyPressEvent(event);
}

} // namespace kshelf::ui
