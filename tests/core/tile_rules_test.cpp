#include "core/checks/tiles/tile_checks.h"
#include "core/kernel/anatomy/platform.h"
#include "tests/support/check.h"
#include "tests/support/tiles.h"

using namespace kshelf;
using namespace kshelf::test;

namespace {

Strings found(const std::string& body, const Platform* platform = nullptr) {
    Strings rules;
    for (const Finding& finding : tileFindings("a.py", "k", anatomyOf(tileKernel(body)), platform))
        rules.push_back(finding.rule + ':' + severityName(finding.severity));
    return rules;
}

} // namespace

class TileRulesTest final : public QObject {
    Q_OBJECT

private slots:
    void eachRuleFiresAndKeepsQuiet_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("findings");
        const QString copy = "\npl.load(a, x, [0, 0])\npl.store(y, a, [0, 0])";
        const QString left =
            "a = pl.make_tile(pl.TileType(shape=[16, 16], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Left), addr=%1)";
        const QString sync = "pl.system.sync_src(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE3, event_id=%1)";
        const auto add = [](const char* name, const QString& body, const char* findings) {
            QTest::newRow(name) << body << findings;
        };
        add("fills UB exactly", "a = pl.make_tile(T, addr=253952 - 2048)", "");
        add("small, but too high", "a = pl.make_tile(T, addr=253952)", "tile-overflow:warning");
        add("aligned for UB", "a = pl.make_tile(T, addr=32)", "");
        add("off UB's alignment", "a = pl.make_tile(T, addr=16)", "tile-alignment:error");
        add("aligned for L0A", left.arg(512), "");
        add("off L0A's alignment", left.arg(32), "tile-alignment:error");
        add("adjacent", "a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=2048)", "");
        add("alias", "a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=0)", "");
        add("view", "a = pl.make_tile(T, addr=0, size=8192)\nb = pl.make_tile(T, addr=2048)", "");
        add("partial overlap", "a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=1024)", "tile-overlap:note");
        add("highest mutex", "a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[31])", "");
        add("mutex too high", "a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[30 + 2])", "mutex-range:error");
        add("highest event", sync.arg(15), "");
        add("event too high", sync.arg(16), "mutex-range:error");
        add("event known at run time", sync.arg("x.shape[0]"), "");
        add("no guard", "a = pl.make_tile(T, addr=0)" + copy, "unguarded-tile:warning");
        add("a mutex", "a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[0]).next()" + copy, "");
        add("manual sync", "a = pl.make_tile(T, addr=0)" + copy + '\n' + sync.arg(0), "");
        add("one pipe", "a = pl.make_tile(T, addr=0)\npl.exp(a, a)", "");
    }

    void eachRuleFiresAndKeepsQuiet() {
        QFETCH(QString, body);
        QFETCH(QString, findings);
        CHECK_TEXT(found(body.toStdString()), findings);
    }

    void anOverflowOfAGivenPlatformIsAnError() {
        const Platform small = parsePlatform("[AICoreSpec]\nub_size=1024\n", "small.ini").value();
        CHECK_TEXT(found("a = pl.make_tile(T, addr=0)", &small), "tile-overflow:error");
    }

    void withNoTileEveryRuleSkips() {
        const Outcomes outcomes = checkTiles({sampleWith(importLine + kernelDoing("pass")).source}, nullptr);
        QCOMPARE(outcomes.size(), 5U);
        for (const Outcome& outcome : outcomes)
            QCOMPARE(outcome.verdict(), Verdict::Skip);
    }
};

QTEST_GUILESS_MAIN(TileRulesTest)
#include "tile_rules_test.moc"
