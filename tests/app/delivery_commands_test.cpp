#include "core/base/files.h"
#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <future>

using namespace kshelf;
using namespace kshelf::test;

class DeliveryCommandsTest final : public QObject {
    Q_OBJECT

private slots:

    void aRequestGoesToAnAuditedWorkspace() {
        const Shelf shelf;
        const Run routed =
            kshelfIn(shelf.path(), {"route", "--topology", "row-reduction", "--property", "dtypes=float16,float32",
                                    "--op", "norm", "--to", "ws", "--format", "json"});
        CHECK_TEXT(stringOf(routed.json().at("required_constraints").at(0), "path"), "constraints/vec.md");
        CHECK_TEXT(stringOf(routed.json().at("candidate_patterns").at(0), "validation"), "validated");
        QCOMPARE(kshelfIn(shelf.path(), {"export", "rms_norm_impl", "--scaffold", "--op", "norm", "--to", "ws"}).exit,
                 0);
        const Run unfilled = kshelfIn(shelf.path(), {"status", "ws"});
        QCOMPARE(unfilled.exit, 1);
        CHECK_HAS(unfilled.out, "KB_USAGE.json");
        shelf.remove("ws/custom/norm/KB_USAGE.json");
        const Run status = kshelfIn(shelf.path(), {"status", "ws"});
        QCOMPARE(status.exit, 0);
        CHECK_HAS(status.out, "valid, complete, fresh");
        shelf.edit("ws/custom/norm/test_norm.py", "auto_mutex=True", "auto_mutex=1");
        CHECK_HAS(kshelfIn(shelf.path(), {"status", "ws"}).out, "edited here");
        CHECK_LACKS(kshelfIn(shelf.path(), {"status", "ws"}).out, "export-edited");
        shelf.edit("ws/custom/norm/test_norm.py", "    return y\n", "    return y.float()\n");
        for (const char* command : {"audit", "status"}) {
            const Run failed = kshelfIn(shelf.path(), {command, "ws", "--format", "json"});
            QCOMPARE(failed.exit, 1);
            CHECK_TEXT(stringOf(failed.json().at("findings").at(0), "rule"), "open-todo");
            CHECK_TEXT(stringOf(failed.json().at("findings").back(), "rule"), "host-cast");
        }
    }

    void aWrapperIsRegeneratedOnlyFromTheDiffThatWasShown() {
        const Shelf shelf;
        const std::string file = "ws/custom/norm/test_norm.py";
        kshelfIn(shelf.path(), {"export", "row_softmax_impl", "--scaffold", "--op", "norm", "--to", "ws"});
        QCOMPARE(kshelfIn(shelf.path(), {"audit", "ws"}).exit, 0);
        shelf.write(file, withLineEnds(shelf.read(file), "\r\n"));
        const std::string sound = shelf.read(file);
        shelf.edit(file, "logits.dtype != torch.float32", "logits.dtype != torch.float16");
        CHECK_HAS(kshelfIn(shelf.path(), {"audit", "ws"}).out, "the wrapper accepts only fp16");
        const auto shownId = [&] {
            return stringOf(kshelfIn(shelf.path(), {"regenerate", file, "--format", "json"}).json(), "id");
        };
        CHECK_HAS(kshelfIn(shelf.path(), {"regenerate", file}).out, "+    if logits.dtype != torch.float32:");
        const std::string outdated = shownId();
        shelf.append(file, "# Mine.\r\n");
        QCOMPARE(kshelfIn(shelf.path(), {"regenerate", file, "--apply", outdated}).exit, 1);
        CHECK_HAS(shelf.read(file), "logits.dtype != torch.float16");
        QCOMPARE(kshelfIn(shelf.path(), {"regenerate", file, "--apply", shownId()}).exit, 0);
        CHECK_TEXT(shelf.read(file), sound + "# Mine.\r\n");

        shelf.append(file, "# Another line end.\n");
        CHECK_HAS(kshelfIn(shelf.path(), {"regenerate", file}).err, "one kind of line end");
        QCOMPARE(kshelfIn(shelf.path(), {"regenerate", "ws/custom/norm/norm_golden.py"}).exit, 1);
        QCOMPARE(kshelfIn(shelf.path(), {"regenerate", "absent.py"}).exit, 2);
    }

    void aFolderThatCannotBeReadDoesNotPass() {
        for (const std::string folder : {"ws/custom/a", "ws/custom", "ws/other", "ws"}) {
            const Shelf shelf;
            shelf.write(folder + "/a.py", "");
            std::filesystem::permissions(shelf.path(folder), std::filesystem::perms::none);
            const bool isBound = obeyingPermissions({"ls", folder}, shelf.path()).exit != 0;
            const std::array runs{obeyingPermissions({KSHELF_PROGRAM, "audit", "ws"}, shelf.path()),
                                  obeyingPermissions({KSHELF_PROGRAM, "status", "ws"}, shelf.path())};
            std::filesystem::permissions(shelf.path(folder), std::filesystem::perms::owner_all);
            if (!isBound)
                QSKIP("permissions do not bind this user");
            for (const Run& ran : runs) {
                QCOMPARE(ran.exit, folder == "ws" ? 2 : 1);
                CHECK_HAS(ran.out + ran.err, folder + ": ");
            }
        }
    }

    void auditParsesEveryFileOfAFolder() {
        const Shelf shelf;
        shelf.write("project/notes.py", "print 'no kernel here'\nx = (\n");
        const Run bystander = kshelfIn(shelf.path(), {"audit", "project"});
        QCOMPARE(bystander.exit, 0);
        CHECK_HAS(bystander.out, "warning");
        shelf.append("project/notes.py", ")\nimport torch, asc\n)\n");
        QCOMPARE(kshelfIn(shelf.path(), {"audit", "project"}).exit, 1);
        shelf.write("project/notes.py",
                    "import torch, asc\n@asc.jit\ndef clear(out: asc.GlobalAddress):\n    pass\n"
                    "def launch(out):\n    stream = torch.npu.current_stream()\n    clear[stream, 8](out)\n");
        CHECK_HAS(kshelfIn(shelf.path(), {"audit", "project"}).out, "[launch-form]");
    }

    void restatingARequestNamesWhatItDrops() {
        const Shelf shelf;
        const auto route = [&](Strings flags) {
            flags.insert(flags.begin(), {"route", "--op", "a", "--to", "ws"});
            return kshelfIn(shelf.path(), flags);
        };
        route({"--topology", "scan", "--property", "tail_blocks=true"});
        CHECK_LACKS(route({"--target", "a3"}).err, "dropped");
        CHECK_HAS(route({"--topology", "elementwise"}).err, "dropped: tail_blocks, the target a3");
        const Run unknown = route({"--topology", "softmax"});
        QCOMPARE(unknown.exit, 2);
        CHECK_HAS(unknown.err, "row-reduction");
    }

    void callsThatReviseOneSelectionAtOnceAllTakeEffect() {
        const Shelf shelf;
        QCOMPARE(kshelfIn(shelf.path(), {"route", "--topology", "scan", "--op", "a", "--to", "ws"}).exit, 0);
        const Strings keys{"tail_blocks", "dynamic_dims", "unaligned_shapes", "mixed_precision"};
        std::vector<std::future<Run>> calls;
        for (const std::string& key : keys)
            calls.push_back(std::async(std::launch::async, [&] {
                return kshelfIn(shelf.path(), {"route", "--property", key + "=true", "--op", "a", "--to", "ws"});
            }));
        for (auto& call : calls)
            QCOMPARE(call.get().exit, 0);
        for (const std::string& key : keys)
            CHECK_HAS(shelf.read("ws/custom/a/KB_SELECTION.json"), '"' + key + "\": true");
    }

    void aForcedScaffoldKeepsWhatTheUserWrote() {
        const Shelf shelf;
        shelf.copyDemo("kb");
        const std::string test = "ws/custom/a/test_a.py";
        const std::string golden = "ws/custom/a/a_golden.py";
        const auto scaffold = [&](const std::string& sample) {
            return kshelfIn(shelf.path(), {"export", sample, "--scaffold", "--op", "a", "--to", "ws", "--force"},
                            {"KSHELF_KB=kb"});
        };
        // What nobody has edited is generated again.
        scaffold("matrix_add_impl");
        QCOMPARE(scaffold("rms_norm_impl").exit, 0);
        CHECK_LACKS(shelf.read(golden), "first, second");
        QVERIFY(!pathExists(shelf.path(test + ".orig")));

        shelf.append(golden, "MY_FORMULA = 1\n");
        shelf.append(test, "MY_TEST = 1\n");
        const std::string filledIn = shelf.read(golden);
        for (const std::string update : {"one", "two"}) {
            shelf.edit("kb/examples/samples/norms/rms_norm_impl.py", "    with pl.",
                       "    " + update + " = 1\n    with pl.");
            CHECK_HAS(scaffold("rms_norm_impl").out, "a_golden.py has your edits");
            CHECK_HAS(shelf.read(test), update + " = 1");
            CHECK_HAS(shelf.read(test), "MY_TEST");
        }
        QVERIFY(!pathExists(shelf.path(test + ".orig")));

        CHECK_LACKS(scaffold("rms_norm_impl").err, "It fails until");

        shelf.edit(test, "one = 1", "one = 1  # my remark");
        CHECK_HAS(scaffold("rms_norm_impl").out, "test_a.py.orig");
        CHECK_HAS(shelf.read(test + ".orig"), "my remark");
        // The host code of one kernel cannot launch another.
        scaffold("matrix_add_impl");
        CHECK_LACKS(shelf.read(test), "MY_TEST");
        CHECK_HAS(shelf.read(test + ".orig2"), "MY_TEST");
        CHECK_TEXT(shelf.read(golden), filledIn);
    }

    void showAndDiffGiveTheAnatomy() {
        const Shelf shelf;
        const Json shown =
            kshelfIn(shelf.path(), {"show", "matrix_add_impl", "--set", "TILE_ROWS=64", "--format", "json"}).json();
        const Json& kernel = shown.at("kernels").at(0);
        QCOMPARE(integerOf(kernel.at("memory").at(0).at("end")), 196608);
        CHECK_TEXT(stringOf(kernel.at("parameters").at(2), "direction"), "out");
        CHECK_TEXT(stringOf(kernel.at("flows").at(0), "from"), "GM");
        CHECK_HAS(kshelfIn(shelf.path(), {"diff", "single_tile_matmul_impl", "k_loop_matmul_impl"}).out,
                  "+def k_loop_matmul_kernel");
    }

    void theManPageAndTheCompletionKnowEveryCommand() {
        const std::string packaging = KSHELF_SOURCE_DIR "/packaging";
        const auto completed = [&](const std::string& words) {
            const std::string script = "source kshelf.bash; COMP_WORDS=(\"$0\" " + words +
                                       "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kshelf; echo -n ${COMPREPLY[@]}";
            return run("bash", {"-c", script, KSHELF_PROGRAM}, packaging).out;
        };
        CHECK_TEXT(completed("export --sc"), "--scaffold");
        CHECK_TEXT(completed("check --format s"), "sarif");
        CHECK_TEXT(completed("explain stale"), "stale-stamp");
        const std::string commands = completed("''");
        QVERIFY(split(commands, ' ').size() >= 12);
        const std::string page = readBytes(packaging + "/man/kshelf.1", {}).value();
        for (const std::string_view command : split(commands, ' '))
            QVERIFY2(Regex(fmt::format("(?m)^[.]B[IR]? {}( |$)", command)).finds(page), std::string(command).c_str());
    }
};

QTEST_GUILESS_MAIN(DeliveryCommandsTest)
#include "delivery_commands_test.moc"
