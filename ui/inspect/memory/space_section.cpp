#include "ui/inspect/memory/space_section.h"

#include "core/anatomy/memory_table.h"
#include "ui/inspect/memory/space_bar.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/sheet.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace kshelf::ui {
namespace {

QWidget* tableOf(const ir::Function& function, const SpaceMap& map, const LineOpener& open) {
    using Kind = MemoryRow::Kind;
    constexpr int rowHeight = 22;
    constexpr int mostRowsShown = 40;
    auto* table = new QTreeWidget;
    table->setObjectName(QString("slots:") + ir::spaceName(map.space));
    table->setAccessibleName(ir::spaceName(map.space));
    table->setProperty("compact", true);
    table->setFont(fontFor(Face::SmallCode));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QStringList titles;
    for (const std::string& title : memoryColumns())
        titles << qs(title);
    table->setHeaderLabels(titles);
    table->header()->setFont(fontFor(Face::Small));
    for (const MemoryRow& row : rowsOf(function, map)) {
        auto* item = new QTreeWidgetItem(table);
        item->setData(0, Qt::UserRole, row.line);
        item->setSizeHint(table->columnCount() - 1, {0, rowHeight});
        const Tone tone = row.kind == Kind::Faulty                                 ? Tone::Bad
                          : row.kind == Kind::Overlap || row.kind == Kind::Unknown ? Tone::Warning
                                                                                   : Tone::Neutral;
        for (int at = 0; at < titles.size(); ++at) {
            item->setText(at, qs(row.cells()[at]));
            item->setToolTip(at, plainToolTip(item->text(at)));
            if (row.kind != Kind::Slot)
                item->setForeground(at, theme().colour(tone));
        }
    }
    for (int at = 0; at + 1 < table->columnCount(); ++at) {
        table->resizeColumnToContents(at);
        table->setColumnWidth(at, table->columnWidth(at) + 10);
    }
    table->setFixedHeight(table->header()->sizeHint().height() +
                          rowHeight * std::min(table->topLevelItemCount(), mostRowsShown) + 4);
    QObject::connect(table, &QTreeWidget::itemActivated, table, [open](const QTreeWidgetItem* item) {
        if (const int line = item->data(0, Qt::UserRole).toInt(); line > 0 && open)
            open(line);
    });
    return table;
}

} // namespace

void addSpace(Sheet& sheet, const ir::Function& function, const SpaceMap& map, const LineOpener& open) {
    QVBoxLayout* space = sheet.section({}, 6);
    QHBoxLayout* title = row(
        {new TextBlock(map.space == ir::Space::Unknown ? say("Unknown") : ir::spaceName(map.space), Face::Strong)}, 10);
    title->addWidget(new TextBlock(qs(describeUse(map)), Face::Body,
                                   map.overflows() ? Ink::Bad
                                   : map.complete  ? Ink::Muted
                                                   : Ink::Warning),
                     1);
    space->addLayout(title);
    if (!map.regions.empty()) {
        auto* bar = new SpaceBar(function, map);
        if (open)
            QObject::connect(bar, &SpaceBar::lineRequested, bar, open);
        space->addWidget(bar);
    }
    space->addWidget(tableOf(function, map, open));
}

} // namespace kshelf::ui
