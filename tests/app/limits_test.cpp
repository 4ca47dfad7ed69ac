#include "core/base/files.h"
#include "core/base/paths.h"
#include "tests/support/check.h"
#include "tests/support/exporting.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/predicate.hpp>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* victim = "examples/samples/scan/cumulative_sum_impl.py";

std::string repeated(std::string_view text, int count) {
    std::string whole;
    for (int i = 0; i < count; ++i)
        whole += text;
    return whole;
}

/// With a cap on memory and on processor time. Past either, the exit is not one of the three.
Run capped(const Shelf& shelf, const Strings& arguments) {
#ifdef __SANITIZE_ADDRESS__
    const std::string caps = "ulimit -t 120"; // ASan's shadow memory is past any cap
#else
    const std::string caps = "ulimit -t 30; ulimit -d 1500000";
#endif
    Strings words{"-c", caps + "; exec \"$@\"", "sh", KSHELF_PROGRAM};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run("sh", words, shelf.path());
}

void checkThatTheRestWorks(const Shelf& shelf, const std::string& named, const std::string& cause) {
    const Run listed = capped(shelf, {"list"});
    QCOMPARE(listed.exit, 0);
    CHECK_HAS(listed.out, "rms_norm_impl");
    std::string said = listed.err;
    for (const Strings& call : {Strings{"check"},
                                {"search", "tile"},
                                {"audit", named},
                                {"export", named, "--stdout"},
                                {"report", "--to", "report.html", "--force"}}) {
        const Run ran = capped(shelf, call);
        QVERIFY2(ran.exit >= 0 && ran.exit <= 2 && !boost::contains(ran.err, "bad_alloc"),
                 (call.front() + ": " + ran.err).c_str());
        said += ran.out + ran.err;
    }
    shelf.remove("report.html");
    if (!cause.empty())
        QVERIFY2(std::ranges::any_of(splitLines(said),
                                     [&](std::string_view line) {
                                         return boost::contains(line, named) && boost::contains(line, cause);
                                     }),
                 said.c_str());
}

std::map<std::string, std::string> contentsOf(const Shelf& shelf) {
    std::map<std::string, std::string> contents;
    for (const std::string& path : filesBelow(shelf.path()).paths)
        contents[path] = shelf.read(path);
    return contents;
}

} // namespace

class LimitsTest final : public QObject {
    Q_OBJECT

private slots:
    void aMonstrousFileCostsOnlyItself_data() {
        for (const char* name : {"file", "text", "cause"})
            QTest::addColumn<QString>(name);
        const auto add = [](const char* name, const char* file, const std::string& text, const char* cause) {
            QTest::newRow(name) << file << shown(text) << cause;
        };
        const auto tileAt = [](const std::string& address) {
            return kernelDoing("pl.make_tile(pl.TileType(shape=[8], dtype=pl.DT_FP32), addr=" + address + ')');
        };
        const char* source = "examples/samples/deep.asc";
        add("deep brackets", victim,
            importLine + "X = " + repeated("(", 50'000) + repeated(")", 50'000) + '\n' + kernelDoing("X"), "limit");
        add("a long chain", victim, importLine + "X = 1" + repeated(" + 1", 50'000) + '\n' + tileAt("X"), "limit");
        add("comment lines", victim, importLine + repeated("# note\n", 50'000) + kernelDoing("pass"), "");
        add("a tower of powers", victim, importLine + tileAt("9**9**9"), "");
        add("a huge list", victim, importLine + tileAt("len([0] * 10**12) + len('a' * 10**12)"), "");
        add("cyclic constants", victim, importLine + "A = B\nB = A\n" + tileAt("A"), "");
        add("recursive helpers", victim,
            importLine + "def f(n):\n    return g(n) + g(n)\ndef g(n):\n    return f(n) + f(n)\n" + tileAt("f(1)") +
                "def op_wrapper(x):\n    k(f(x))\n",
            "");
        add("deep JSON", "topology-map.json", repeated("[", 50'000), "nested deeper");
        add("deep quotes", "constraints/vec.md", repeated("> ", 50'000) + repeated("[", 50'000), "nested deeper");
        add("a wide table", "constraints/vec.md",
            repeated("|a", 5'000) + "|\n" + repeated("|-", 5'000) + "|\n" + repeated("x\n", 5'000), "cells");
        add("open images", "constraints/vec.md", repeated("![[]()", 50'000), "images");
        add("a line of links", "constraints/vec.md", repeated("[a](vec.md) ", 30'000), "");
        add("many headings", "constraints/vec.md", repeated("# Same\n\n[a](#same)\n", 20'000), "");
        add("deep braces", source, "__global__ __vector__ void k() " + repeated("{", 50'000) + repeated("}", 50'000),
            "");
        add("deep namespaces", source,
            repeated("namespace a {", 50'000) + "__global__ __vector__ void k() {}" + repeated("}", 50'000), "nested");
    }

    void aMonstrousFileCostsOnlyItself() {
        QFETCH(QString, file);
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const Shelf shelf;
        shelf.copyDemo();
        shelf.write(file.toStdString(), text.toStdString());
        checkThatTheRestWorks(shelf, file.toStdString(), cause.toStdString());
    }

    void whatIsNoOrdinaryFileCostsOnlyItself() {
        const Shelf shelf;
        shelf.copyDemo();
        std::filesystem::create_directory_symlink(shelf.path(), shelf.path("examples/loop"));
        std::filesystem::resize_file(shelf.path(victim), std::uintmax_t(4) << 30U);
        checkThatTheRestWorks(shelf, victim, "larger than the limit");
        shelf.remove(victim);
        QCOMPARE(mkfifo(shelf.path(victim).c_str(), 0600), 0);
        checkThatTheRestWorks(shelf, victim, "not a regular file");
        shelf.remove(victim);
        std::filesystem::create_symlink(shelf.path(victim), shelf.path(victim));
        checkThatTheRestWorks(shelf, victim, "no such file");
    }

    void anUnreadableFileIsNamed() {
        const Shelf shelf;
        shelf.copyDemo();
        std::filesystem::permissions(shelf.path(victim), std::filesystem::perms::none);
        if (obeyingPermissions({"cat", victim}, shelf.path()).err.find("denied") == std::string::npos)
            QSKIP("Permissions do not bind this user.");
        const Run listed = obeyingPermissions({KSHELF_PROGRAM, "list"}, shelf.path());
        CHECK_HAS(listed.err, std::string(victim) + ": cannot be read");
        CHECK_HAS(listed.out, "rms_norm_impl");
    }

    void aFaultAtAnyStepLeavesNoDamagedFile_data() {
        QTest::addColumn<QString>("call");
        QTest::addColumn<int>("signal");
        for (const char* call :
             {"export rms_norm_impl --to ws/new.py", "export rms_norm_impl --to ws/custom/op/op_golden.py --force",
              "export rms_norm_impl --scaffold --op op --to ws --force", "route --topology scan --op op --to ws",
              "export rms_norm_impl --scaffold --op fresh --to ws",
              "stamp rms_norm_impl rms_norm_golden --revalidated"}) {
            QTest::addRow("a full disk in %s", call) << call << 0;
            QTest::addRow("a kill in %s", call) << call << SIGKILL;
            QTest::addRow("an interrupt in %s", call) << call << SIGINT;
        }
    }

    void aFaultAtAnyStepLeavesNoDamagedFile() {
        QFETCH(QString, call);
        QFETCH(int, signal);
        const auto attempt = [&](const Shelf& shelf, int step) {
            Strings variables{"LD_PRELOAD=" KSHELF_WRITE_FAULT, "ASAN_OPTIONS=verify_asan_link_order=0", "KSHELF_KB=kb",
                              "FAULT_STEP=" + std::to_string(step)};
            if (signal != 0)
                variables.push_back("FAULT_SIGNAL=" + std::to_string(signal));
            const std::string text = call.toStdString();
            const auto words = split(text, ' ');
            return kshelfIn(shelf.path(), {words.begin(), words.end()}, variables);
        };
        const auto prepare = [](const Shelf& shelf) {
            shelf.copyDemo("kb");
            shelf.append("kb/examples/samples/norms/rms_norm_impl.py", "EDITED = 1\n");
            shelf.append("kb/examples/samples/norms/rms_norm_golden.py", "EDITED = 1\n");
            shelf.write("ws/custom/op/op_golden.py", "my own");
            shelf.write("ws/custom/op/test_op.py", "my own too");
            shelf.write("ws/custom/op/KB_SELECTION.json", "{}");
            return contentsOf(shelf);
        };
        const Shelf undisturbed;
        const auto before = prepare(undisturbed);
        QCOMPARE(attempt(undisturbed, 0).exit, 0);
        const auto after = contentsOf(undisturbed);
        for (int step = 1;; ++step) {
            const Shelf shelf;
            prepare(shelf);
            const Run ran = attempt(shelf, step);
            auto now = contentsOf(shelf);
            if (ran.exit == 0) {
                QVERIFY(step > 1 && now == after);
                break;
            }
            QVERIFY2(signal != 0 || (now == before && boost::contains(ran.err, "cannot be written")), ran.err.c_str());
            QVERIFY(signal != SIGINT || now == after);
            QCOMPARE(now.contains("ws/custom/fresh/test_fresh.py"), now.contains("ws/custom/fresh/fresh_golden.py"));
            for (const auto& [path, text] : after)
                QVERIFY2(now[path] == text || now[path] == (before.contains(path) ? before.at(path) : ""),
                         path.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
