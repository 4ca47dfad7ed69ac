#include "core/base/files.h"
#include "core/base/paths.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

Run testIn(const Shelf& shelf, Strings arguments) {
    // Debian's packages are for its own Python, which need not be the first on the path.
    arguments.insert(arguments.begin(), {"test", "--python", "/usr/bin/python3"});
    return kshelfIn(shelf.path(), arguments);
}

void copyFixtures(const Shelf& shelf) {
    for (const std::string name : {"launches", "library"})
        shelf.write(name + ".py", readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/pytest/" + name + ".txt", {}).value());
}

} // namespace

class TestCommandTest final : public QObject {
    Q_OBJECT

private slots:
#ifdef __SANITIZE_ADDRESS__
    void initTestCase() {
        QSKIP("Python cannot load a library that was built with ASan");
    }
#endif

    void launchesAreDryRuns() {
        const Shelf shelf;
        copyFixtures(shelf);
        const Run ran = testIn(shelf, {"launches.py", "--format", "json", "--", "--strict-markers"});
        QCOMPARE(ran.exit, 1);
        const Json tests = ran.json().at("tests");
        QCOMPARE(tests.size(), 22U);
        Strings failures;
        for (const Json& test : tests) {
            const bool mustFail = stringOf(test, "id").find("::test_fails") != std::string::npos;
            const bool mustSkip = stringOf(test, "id").find("::test_skipped") != std::string::npos;
            const char* const outcome = mustSkip ? "skipped" : "passed";
            QVERIFY2(stringOf(test, "outcome") == (mustFail ? "failed" : outcome), test.dump(1).c_str());
            if (mustFail && !test.at("launches").empty()) {
                const Json& launch = test.at("launches").at(0);
                failures.push_back(stringOf(launch, "verdict") + ' ' + stringOf(launch.at("findings").at(0), "rule"));
            }
        }
        CHECK_TEXT(failures,
                   "faulty undefined-result | faulty data-race | faulty undefined-result | unknown not-modelled");
        CHECK_HAS(ran.err, "library.py:9:9: error: ");
        CHECK_HAS(ran.err, "    9 |         dsl.mul(tile, tile, factor)");
        CHECK_HAS(ran.err, "= note: launches.py:28:17: ");
        CHECK_HAS(ran.err, "[unwritten-output]");
        CHECK_HAS(ran.err, "for_want_of_a_profile was skipped. It needs a device's profile");
        CHECK_HAS(ran.err, "No NPU ran.");
        QVERIFY(!pathExists(shelf.path("__pycache__")));
    }

    void everyDemoKernelPassesItsOwnTests() {
        const Shelf shelf;
        shelf.copyDemo();
        Strings arguments = filesBelow(shelf.path()).paths;
        std::erase_if(arguments, [](const std::string& path) { return !path.ends_with("_impl.py"); });
        const Strings files = arguments;
        arguments.insert(arguments.end(), {"--format", "json"});
        const Run ran = testIn(shelf, arguments);
        QVERIFY2(ran.exit == 0, ran.err.c_str());
        Strings launching;
        for (const Json json = ran.json(); const Json& test : json.at("tests")) {
            CHECK_TEXT(stringOf(test, "outcome"), "passed");
            const std::string id = stringOf(test, "id");
            if (!test.at("launches").empty())
                appendOnce(launching, id.substr(0, id.find("::")));
        }
        CHECK_TEXT(launching, files);
    }

    void aScaffoldPassesOnceItsGoldenIsRight() {
        const Shelf shelf;
        for (const std::string op : {"right", "wrong"}) {
            QCOMPARE(kshelfIn(shelf.path(), {"export", "rms_norm_impl", "--scaffold", "--op", op, "--to", "."}).exit,
                     0);
            shelf.edit(fmt::format("custom/{0}/{0}_golden.py", op), "    raise NotImplementedError",
                       fmt::format("    return x * gamma / (x.square().{}(1, keepdim=True) + 1e-6).sqrt()  # ",
                                   op == "right" ? "mean" : "sum"));
        }
        const Run ran = testIn(shelf, {"custom", "--", "-rA"});
        QCOMPARE(ran.exit, 1);
        CHECK_HAS(ran.out, "PASSED custom/right/test_right.py::test_right_tail");
        CHECK_HAS(ran.out, "FAILED custom/wrong/test_wrong.py::test_wrong_tail");
        CHECK_HAS(ran.out, "3 failed, 3 passed");
    }

    void itSaysWhatIsMissing() {
        const Shelf shelf;
        shelf.write("test_a.py", "");
        shelf.write("bare", "#!/bin/sh\nexec /usr/bin/python3 -S -E \"$@\"\n");
        fs::permissions(shelf.path("bare"), fs::perms::owner_all);
        const std::vector<std::pair<Strings, const char*>> cases{
            {{"test", "--python", "./bare", "test_a.py"}, "-m pip install torch pytest"},
            {{"test", "--python", "./absent", "test_a.py"}, "./absent: cannot be started"},
            {{"test", "absent.py::test_a"}, "absent.py: there is no such file"},
            {{"test", "--", "test_a.py"}, "PATH is required"}};
        for (const auto& [arguments, message] : cases) {
            const Run ran = kshelfIn(shelf.path(), arguments);
            QCOMPARE(ran.exit, 2);
            CHECK_HAS(ran.err, message);
        }
    }
};

QTEST_GUILESS_MAIN(TestCommandTest)
#include "test_command_test.moc"
