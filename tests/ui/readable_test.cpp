#include "tests/support/desk_reader.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QScrollBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QThreadPool>

using namespace kshelf;
using namespace kshelf::test;

namespace {

void settle() {
    for (int round = 0; round < 2; ++round) {
        for (QThreadPool* pool : QCoreApplication::instance()->findChildren<QThreadPool*>())
            pool->waitForDone();
        QTest::qWait(5);
    }
}

void addCells(const QAbstractItemModel& model, const QModelIndex& parent, QStringList& texts) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const QModelIndex first = model.index(row, 0, parent);
        for (QModelIndex cell = first; cell.isValid(); cell = cell.siblingAtColumn(cell.column() + 1)) {
            for (const int role : {Qt::DisplayRole, Qt::ToolTipRole, Qt::AccessibleDescriptionRole})
                texts << cell.data(role).toString();
        }
        if (qobject_cast<const QAbstractListModel*>(&model) == nullptr &&
            qobject_cast<const QAbstractTableModel*>(&model) == nullptr)
            addCells(model, first, texts);
    }
}

/// All that is visible in a widget, with its tool tips, but for source code.
QStringList textsIn(QWidget& top) {
    QStringList texts;
    for (const QWidget* widget : top.findChildren<QWidget*>()) {
        if (!widget->isVisible())
            continue;
        texts << widget->toolTip() << widget->accessibleName() << widget->property("placeholderText").toString();
        if (qobject_cast<const QLabel*>(widget) != nullptr || qobject_cast<const QAbstractButton*>(widget) != nullptr)
            texts << widget->property("text").toString();
        if (const auto* view = qobject_cast<const QAbstractItemView*>(widget); view && view->model() != nullptr)
            addCells(*view->model(), {}, texts);
        if (const auto* box = qobject_cast<const QComboBox*>(widget))
            addCells(*box->model(), {}, texts);
    }
    return texts;
}

/// Opens each tab under `part` in turn.
void walk(QWidget& top, QWidget& part, QSet<QString>& texts) {
    settle();
    for (const QString& text : textsIn(top))
        texts << text;
    for (QTabWidget* tabs : part.findChildren<QTabWidget*>()) {
        for (int at = 0; tabs->isVisible() && at < tabs->count(); ++at) {
            tabs->setCurrentIndex(at);
            walk(top, *tabs->widget(at), texts);
        }
    }
}

void walkEveryRow(Desk& desk, QSet<QString>& texts) {
    auto* table = desk.find<QAbstractItemView>("sampleTable");
    for (int row = 0; row < table->model()->rowCount(); ++row) {
        table->setCurrentIndex(table->model()->index(row, 0));
        walk(desk.window(), desk.window(), texts);
    }
}

QString lineAtCursor(const QPlainTextEdit& code) {
    return code.isVisible() && code.viewport()->rect().contains(code.cursorRect().center())
               ? code.textCursor().block().text()
               : "(out of sight)";
}

} // namespace

class ReadableTest final : public QObject {
    Q_OBJECT

private slots:
    void marksAreSetApartAndTagsStayText() {
        const QString text = "**Use** `a<b>` and <i>x</i> ** 2";
        CHECK_TEXT(ui::TextBlock(text).text(), "Use a<b> and <i>x</i> ** 2");
        CHECK_TEXT(ui::TextBlock(text, ui::Face::Code).text(), text);
        CHECK_HAS(ui::proseToolTip(text), "<b>Use</b> <code>a&lt;b&gt;</code> and &lt;i&gt;x&lt;/i&gt; ** 2");
        ui::ItemList list("list", "List");
        list.setItems({{.title = marked(text.toStdString(), {"use", "x"})}});
        CHECK_TEXT(list.model()->index(0, 0).data().toString(), "Use a<b> and <i>x</i> ** 2");
    }

    void codeOpensAtTheKernel() {
        Desk desk;
        desk.launch();
        desk.clickRow("sampleTable", "RMS");
        settle();
        desk.find<QTabWidget>("detailTabs")->setCurrentIndex(1);
        auto* code = desk.find<QTabWidget>("detailTabs")->findChild<ui::CodeView*>("sourceCode");
        TRY_HAS(lineAtCursor(*code), "def rms");
        QVERIFY(code->verticalScrollBar()->value() > 0);
        code->verticalScrollBar()->setValue(0);
        desk.clickRow("sampleTable", "elementwise add");
        TRY_HAS(lineAtCursor(*code), "def matrix_add_kernel");

        desk.click("compareButton");
        auto* diff = desk.find<ui::CodeView>("compareDiff");
        desk.find("compareDialog")->findChild<QTabWidget*>()->setCurrentWidget(diff);
        TRY_HAS(lineAtCursor(*diff), "def matrix_add_kernel");
        desk.find("compareDialog")->close();

        desk.click("exportButton");
        TRY_HAS(lineAtCursor(*desk.find<ui::CodeView>("exportPreview")), "def matrix_add_kernel");
    }

    void newCodeKeepsOnlyAPositionThatTheReaderChose() {
        ui::CodeText code = ui::CodeText::python(std::string(200, '\n') + "def k():" + std::string(200, '\n'));
        ui::CodeView view("code", "Code");
        view.setCode(code);
        view.setCode(code.openAt("k"), true);
        QCOMPARE(view.textCursor().block().text(), "def k():");
        view.verticalScrollBar()->setValue(0);
        view.setCode(code, true);
        QCOMPARE(view.verticalScrollBar()->value(), 0);
    }

    void aWideTableScrolls() {
        Desk desk;
        std::string head = "|";
        std::string rule = "|";
        std::string cells = "|";
        for (int column = 0; column < 12; ++column) {
            head += " Column |";
            rule += "---|";
            cells += " many short words that a narrow column would stack one on top of the other |";
        }
        desk.write("kb/references/wide.md", "# Zebra table\n\n" + head + '\n' + rule + '\n' + cells + '\n');
        desk.launch();
        readPage(desk, "Zebra table", "short words");
        QVERIFY(evaluate(desk, "document.querySelector('td').offsetWidth").toInt() > 120);
        QVERIFY(evaluate(desk, "(t => t.scrollWidth > t.clientWidth)(document.querySelector('.table'))").toBool());
        QVERIFY(evaluate(desk, "document.documentElement.scrollWidth <= innerWidth").toBool());
    }

    void noViewShowsRawMarks_data() {
        QTest::addColumn<QString>("language");
        QTest::newRow("English") << "en";
        QTest::newRow("Chinese") << "zh_CN";
    }

    // KSHELF_WALK names another knowledge base to walk through instead of the demo.
    void noViewShowsRawMarks() {
        QFETCH(QString, language);
        Desk desk;
        const std::string sample = "kb/examples/samples/elementwise/matrix_add_impl.py";
        desk.edit(sample, "TILE_ROWS = 32", "TILE_ROWS = 128");
        desk.write(sample, "# A **stressed** word and a `spanned` one.\n" + desk.read(sample));
        desk.append("kb/README.md", "\n[gone](gone.md)\n");
        desk.write("settings.ini", "[General]\nversion=1\n[appearance]\nlanguage=" + language.toStdString() + '\n');
        desk.launch(qEnvironmentVariable("KSHELF_WALK", shown(desk.path("kb"))).toStdString());
        QSet<QString> texts;
        walkEveryRow(desk, texts);
        desk.click("shape");
        Desk::type("70x200");
        QTRY_VERIFY_WITH_TIMEOUT(!desk.wordsIn("summary").contains(QRegularExpression("being tried|仍在试运行")),
                                 60'000);
        walk(desk.window(), desk.window(), texts);
        desk.click("go:routeView");
        desk.click("route:row-reduction");
        desk.click("routeShape");
        Desk::type("70x200");
        desk.click("go:kernelsView");
        for (const char* opener : {"exportButton", "compareButton"}) {
            desk.click(opener);
            QTRY_VERIFY(QApplication::activeModalWidget() != nullptr);
            walk(desk.window(), *QApplication::activeModalWidget(), texts);
            QApplication::activeModalWidget()->close();
        }
        for (const Qt::Key view : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_5}) {
            Desk::press(view, Qt::ControlModifier);
            walk(desk.window(), desk.window(), texts);
        }
        Desk::press(Qt::Key_K, Qt::ControlModifier);
        for (const char* query : {"stressed", "tile", "stamp"}) {
            Desk::press(Qt::Key_A, Qt::ControlModifier);
            Desk::type(query);
            walk(desk.window(), desk.window(), texts);
        }
        const QStringList all = texts.values();
        QVERIFY(all.size() > 300);
        // A power, a glob and `**kwargs` are code, and keep their stars.
        CHECK_TEXT(all.filter(QRegularExpression("`|[*]{2}[^ *\"/][^*]*[*]{2}")).join('\n'), "");
    }
};

QTEST_MAIN(ReadableTest)
#include "readable_test.moc"
