#include "core/base/atomic_write.h"
#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/desk_reader.h"
#include "ui/widgets/view.h"

#include <QAction>
#include <QFile>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScopeGuard>
#include <QTabBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QWebEnginePage>
#include <QWebEngineView>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <csignal>

using namespace kshelf;
using namespace kshelf::test;

namespace {

std::string filler(int paragraphs) {
    std::string text;
    for (int i = 0; i < paragraphs; ++i)
        text += "Paragraph " + std::to_string(i) + " fills the page with words about tiles and pipes.\n\n";
    return text;
}

QString targetText(const Desk& desk) {
    return evaluate(desk, "document.querySelector('.target')?.textContent").toString();
}

} // namespace

class PagesTest final : public QObject {
    Q_OBJECT
private slots:
    void aRouterTaskOpensItsSection() {
        Desk desk;
        desk.launch();
        Desk::press(Qt::Key_2, Qt::ControlModifier);
        Desk::type("hangs");
        desk.clickRow("tasks", "kernel that hangs");
        TRY_HAS(targetText(desk), "2.");
        CHECK_HAS(desk.rowsOf("outline").join('|'), "Synchronization");
        CHECK_HAS(desk.rowsOf("relations").join('|'), "Router");
    }

    void linksTabsAndHistory() {
        Desk desk;
        desk.write(
            "kb/first.md",
            "# Zebra crossing\n\nSee [second](第%202%20页.md) §2, [beside](../pypto-x/SKILL.md) and [gone](gone.md).\n");
        desk.write("kb/第 2 页.md", "# Second\n\n## 1. One\n\n" + filler(60) + "## 2. Two\n\n" + filler(60));
        desk.write("pypto-x/SKILL.md", "# A sibling skill\n");
        desk.launch();
        readPage(desk, "Zebra crossing", "See second");
        CHECK_TEXT(evaluate(desk, "document.querySelector('a.broken').textContent").toString(), "gone");
        clickLink(desk, "§2");
        TRY_HAS(targetText(desk), "2. Two");
        QVERIFY(evaluate(desk, "scrollY").toInt() > 500);
        desk.click("backButton");
        TRY_HAS(pageText(desk), "See second");
        clickLink(desk, "beside", Qt::MiddleButton);
        TRY_HAS(pageText(desk), "A sibling skill");
        QCOMPARE(desk.find<QTabBar>("pageTabs")->count(), 2);
        Desk::press(Qt::Key_W, Qt::ControlModifier);
        TRY_HAS(pageText(desk), "See second");
        desk.click("forwardButton");
        TRY_HAS(pageText(desk), "2. Two");
    }

    void aSampleAndItsPatternLinkToEachOther() {
        Desk desk;
        desk.append("kb/patterns/row-reduce-broadcast.md", std::string("\n[the sample](../") + demo::softmax + ")\n");
        desk.launch(desk.path(std::string("kb/") + demo::softmax));
        desk.click("patternLink");
        TRY_HAS(pageText(desk), "Excludes");
        CHECK_HAS(desk.rowsOf("relations").join('|'), "row-reduction");
        clickLink(desk, "the sample");
        QTRY_COMPARE(desk.currentView(), "kernelsView");
        CHECK_HAS(desk.wordsIn("sampleTitle"), "softmax");
    }

    void aSearchForACallOpensTheCodeThere() {
        Desk desk;
        desk.launch();
        Desk::press(Qt::Key_K, Qt::ControlModifier);
        Desk::type("pl.expand_sub");
        Desk::press(Qt::Key_Return);
        auto* code = desk.find<QPlainTextEdit>("sourceCode");
        TRY_HAS(code->textCursor().block().text(), "pl.expand_sub(");
        QVERIFY(code->isVisible());
    }

    void aSearchRunsACommand() {
        Desk desk;
        desk.launch();
        Desk::press(Qt::Key_K, Qt::ControlModifier);
        Desk::type("dark");
        desk.clickRow("paletteResults", "Dark");
        QTRY_COMPARE(desk.settings().text(ui::Settings::theme), "dark");
    }

    void findZoomAndBookmarksLastOverARestart() {
        Desk desk;
        desk.write("kb/long.md", "# Zebra crossing\n\n" + filler(80) + "A 尾块 needle, and another needle.\n");
        desk.launch();
        readPage(desk, "Zebra crossing", "needle");
        Desk::press(Qt::Key_D, Qt::ControlModifier);
        Desk::press(Qt::Key_Equal, Qt::ControlModifier);
        Desk::press(Qt::Key_F, Qt::ControlModifier);
        Desk::type("another");
        TRY_HAS(desk.find<QLabel>("findCount")->text(), "1 of 1");
        QTRY_VERIFY(desk.find<ui::View>("pagesView")->state()["tabs"].toStringList()[0].section(' ', 0, 0).toInt() >
                    500);

        desk.launch("");
        TRY_HAS(pageText(desk), "needle");
        CHECK_TEXT(desk.currentView(), "pagesView");
        QTRY_VERIFY(evaluate(desk, "scrollY").toInt() > 500);
        QCOMPARE(desk.find<QWebEngineView>("webView")->zoomFactor(), 1.1);
        CHECK_HAS(desk.rowsOf("bookmarks").join('|'), "long.md");
    }

    void anAtomicSaveAppearsAndKeepsThePosition() {
        Desk desk;
        desk.write("kb/long.md", "# Zebra crossing\n\n" + filler(120));
        desk.launch();
        readPage(desk, "Paragraph 90 fills", "Paragraph 119");
        QTRY_VERIFY(desk.find<ui::View>("pagesView")->state()["tabs"].toStringList()[0].section(' ', 0, 0).toInt() >
                    500);
        const int position = evaluate(desk, "scrollY").toInt();
        QVERIFY(replaceFile(desk.path("kb/long.md"), desk.read("kb/long.md") + "Added later.\n"));
        TRY_HAS(pageText(desk), "Added later.");
        QTRY_COMPARE(evaluate(desk, "scrollY").toInt(), position);
    }

    void aFolderThatVanishesAndReturnsKeepsFilterAndSelection() {
        Desk desk;
        desk.launch();
        Desk::type("topology:row-reduction ");
        desk.clickRow("sampleTable", "softmax");
        const QStringList rows = desk.rowsOf("sampleTable");
        QVERIFY(QFile::rename(shown(desk.path("kb")), shown(desk.path("away"))));
        QTRY_VERIFY_WITH_TIMEOUT(desk.find("goneBanner")->isVisible(), 20'000);
        desk.append(std::string("away/") + demo::softmax, "CHANGED = 1\n");
        QVERIFY(QFile::rename(shown(desk.path("away")), shown(desk.path("kb"))));
        TRY_HAS(desk.wordsIn("stateBadge"), "Stale");
        QVERIFY(!desk.find("goneBanner")->isVisible());
        QCOMPARE(desk.rowsOf("sampleTable"), rows);
        CHECK_HAS(desk.wordsIn("sampleTitle"), "softmax");
    }

    void aPageOfFiveMegabytesRenders() {
        Desk desk;
        const std::string paragraph = std::string(60, 'x') + " 尾块" + boost::join(Strings(400, "tile"), " ") + "\n\n";
        desk.write("kb/large.md",
                   "# Zebra crossing\n\n" + boost::join(Strings(2600, paragraph), "") + "The very end.\n");
        QVERIFY(desk.read("kb/large.md").size() > 5U << 20U);
        desk.launch();
        readPage(desk, "Zebra crossing", "The very end.");
        QVERIFY(!desk.find("engineBanner")->isVisible());
    }

    void aDeadRendererGivesWayToPlainText() {
        Desk desk;
        desk.launch();
        readPage(desk, "Terminology", "Global memory");
        const auto renderer = static_cast<pid_t>(desk.find<QWebEngineView>("webView")->page()->renderProcessPid());
        QVERIFY(renderer > 0);
        QCOMPARE(kill(renderer, SIGKILL), 0);
        TRY_HAS(desk.wordsIn("engineBanner"), "has stopped");
        CHECK_HAS(desk.find<QTextBrowser>("plainView")->toPlainText(), "Global memory");
        QTRY_VERIFY(desk.window().findChild<QWebEngineView*>() == nullptr);
        desk.click("retryEngine");
        TRY_HAS(pageText(desk), "Global memory");
    }

    void withoutTheEnginePagesAreStillShown() {
        qputenv("KSHELF_PLAIN_READER", "1");
        const auto restore = qScopeGuard([] { qunsetenv("KSHELF_PLAIN_READER"); });
        Desk desk;
        desk.launch(desk.path("kb/references/terminology.md"));
        TRY_HAS(desk.find<QTextBrowser>("plainView")->toPlainText(), "Global memory");
        CHECK_HAS(desk.wordsIn("engineBanner"), "could not start");
    }

    void anEngineThatCannotStartRestartsTheProgramWithoutIt() {
        const Desk desk;
        QProcess program;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_CONFIG_HOME", shown(desk.path("config")));
        environment.insert("QTWEBENGINEPROCESS_PATH", shown(desk.path("no-such-program")));
        program.setProcessEnvironment(environment);
        program.setProcessChannelMode(QProcess::ForwardedChannels);
        program.start(KSHELF_WINDOW, {shown(desk.path("kb"))});
        // The recent list is written once the window has read the knowledge base.
        QTRY_VERIFY_WITH_TIMEOUT(isFile(desk.path("config/kernel-shelf/settings.ini")) &&
                                     boost::contains(desk.read("config/kernel-shelf/settings.ini"), desk.path("kb")),
                                 60'000);
        QCOMPARE(program.state(), QProcess::Running);
        program.kill();
        program.waitForFinished();
    }

    void theLanguageChangesAtOnceAndKeepsTheState() {
        Desk desk;
        desk.launch();
        Desk::type("softmax");
        desk.settings().set(ui::Settings::language, "zh_CN");
        TRY_HAS(desk.wordsIn("stateBadge"), "已验证");
        CHECK_TEXT(desk.find<QLineEdit>("query")->text(), "softmax");
        TRY_HAS(desk.wordsIn("evidencePane"), "请在你自己的目标");
    }
};

QTEST_MAIN(PagesTest)
#include "pages_test.moc"
