// What the window shows of a dry run: its form, the map of an output and the timeline.
#include "core/base/files.h"
#include "core/kernel/kernel_file.h"
#include "core/run/session/form.h"
#include "core/run/session/npy.h"
#include "core/run/session/output_map.h"
#include "core/run/session/timeline.h"
#include "tests/support/check.h"
#include "tests/support/dry_kernel.h"
#include "tests/support/shelf.h"

#include <random>

using namespace kshelf;
using namespace kshelf::test;
using run::FieldKind;
using run::Flaw;

namespace {

class Kernels final {
public:
    explicit Kernels(const std::string& path = "tests/fixtures/run/kernels.txt")
        : m_file(readKernelFile(readBytes(KSHELF_SOURCE_DIR "/" + path, path).value(), "k.py").value()) {}

    run::Form form(const std::string& name, const run::FormEntries& entries = {}, const run::Shape& first = {}) const {
        return run::fillForm(m_file, kernel(name), {}, entries, first).value();
    }
    run::Session session(const std::string& name, const run::FormEntries& entries) const {
        return run::runSession(m_file, kernel(name), form(name, entries).request).value();
    }

private:
    const Kernel& kernel(const std::string& name) const {
        return *std::ranges::find(m_file.definitions, name, &Kernel::name);
    }

    KernelFile m_file;
};

/// "name=derived" for each field but the files, with a "!" after one that has a fault.
Strings fieldsOf(const run::Form& form) {
    Strings fields;
    for (const run::FormField& field : form.fields) {
        if (field.key.kind < FieldKind::Input)
            fields.push_back(field.key.name + '=' + field.derived + (field.fault.empty() ? "" : "!"));
    }
    return fields;
}

std::string faultOf(const run::Form& form, const run::FieldKey& key) {
    return std::ranges::find(form.fields, key, &run::FormField::key)->fault;
}

DryKernel copying(const std::string& body) {
    DryKernel kernel(R"(
@pl.jit(auto_mutex=False)
def k(x: pl.Tensor[[32, 64], pl.DT_FP32], y: pl.Tensor[[32, 64], pl.DT_FP32]):
    t = pl.make_tile(pl.TileType(shape=[8, 64], dtype=pl.DT_FP32, valid_shape=[-1, -1]), addr=0, size=2048)
    with pl.section_vector():
        for i in pl.range(4):
            pl.set_validshape(t, [8, 64]))" +
                     body);
    kernel.input("fp32", {32, 64}, {1}).output("fp32", {32, 64});
    kernel.launch.keepsTrace = true;
    return kernel;
}

const std::string orderedCopy = R"(
            pl.load(t, x, [i * 8, 0])
            pl.system.bar_all()
            pl.store(y, t, [i * 8, 0])
            pl.system.bar_all())";

} // namespace

class RunDisplayTest final : public QObject {
    Q_OBJECT

private slots:
    void aFormStartsFromTheFilesOwnLaunch() {
        const Kernels kernels;
        CHECK_TEXT(fieldsOf(kernels.form("double")), "x=16x64 | y=16x64 | =2 | =0");
        QVERIFY(kernels.form("double").launchLine > 0);
        CHECK_TEXT(fieldsOf(kernels.form("double", {}, {99, 64})), "x=99x64 | y=99x64 | =3 | =0");
        const run::Form typed = kernels.form("double", {{{FieldKind::Extents, "x"}, " 7x64"}}, {99, 64});
        CHECK_TEXT(typed.request.shapes.at("y"), "7x64");
        QCOMPARE(typed.firstShape, run::Shape({7, 64}));
        QCOMPARE(typed.launchLine, 0);
    }

    void anAxisThatFollowsFromNothingIsAsTested() {
        const Kernels kernels("resources/demo-kb/examples/samples/matmul/k_loop_matmul_impl.py");
        const run::Texts own = kernels.form("k_loop_matmul_kernel").request.shapes;
        const run::Texts asked = kernels.form("k_loop_matmul_kernel", {}, {1280, 2560}).request.shapes;
        CHECK_TEXT(asked.at("b"), fmt::format("2560x{}", run::parseShape(own.at("b"))->back()));
    }

    void everyArgumentHasAFieldAndTheWholeRequestRuns() {
        const Kernels kernels;
        CHECK_TEXT(
            fieldsOf(kernels.form("general")),
            "x=! | y=! | unused=! | unused=fp32 | tiling.sizes=! | tiling.factor=! | Negates=! | Item=! | =1 | =0");
        for (const run::FormField& field : kernels.form("general").fields)
            CHECK_LACKS(field.fault, "--");
        const run::Session session = kernels.session("general", {{{FieldKind::Extents, "x"}, "16x64"},
                                                                 {{FieldKind::Extents, "y"}, "16x64"},
                                                                 {{FieldKind::Extents, "unused"}, "None"},
                                                                 {{FieldKind::Value, "tiling.sizes"}, "16,64"},
                                                                 {{FieldKind::Value, "tiling.factor"}, "2"},
                                                                 {{FieldKind::Value, "Negates"}, "1"},
                                                                 {{FieldKind::Value, "Item"}, "fp16"},
                                                                 {{FieldKind::Value, "gone"}, "1"},
                                                                 {{FieldKind::Cores, ""}, "2"}});
        QCOMPARE(session.report.verdict(), run::Verdict::Clean);
        QCOMPARE(session.cores, 2);
    }

    void aWrongEntryIsTheFaultOfItsOwnField() {
        const Kernels kernels;
        const Shelf shelf;
        shelf.write("small.npy", run::formatNpy({run::Dtype::Fp32, {4, 64}}));
        const std::vector<std::tuple<run::FieldKey, std::string, std::string>> cases{
            {{FieldKind::Extents, "x"}, "8x", "in the form Mx64"},
            {{FieldKind::Extents, "y"}, "8x65", "Axis 1 of `y` must be 64"},
            {{FieldKind::Value, "factor"}, "big", "must be a number"},
            {{FieldKind::Cores, ""}, "0", "from 1 up"},
            {{FieldKind::Seed, ""}, "-1", "from 0 up"},
            {{FieldKind::Input, "x"}, shelf.path("none.npy"), "none.npy: no such file"},
            {{FieldKind::Expected, "y"}, shelf.path("small.npy"), "its file has 4x64"}};
        for (const auto& [key, text, words] : cases) {
            run::FormEntries entries{{{FieldKind::Value, "factor"}, "2"}};
            QVERIFY(!kernels.form("scale", entries, {8, 64}).hasFaults());
            entries[key] = text;
            const run::Form form = kernels.form("scale", entries, {8, 64});
            CHECK_HAS(faultOf(form, key), words);
            QCOMPARE(std::ranges::count(form.fields, "", &run::FormField::fault), std::ssize(form.fields) - 1);
        }
    }

    void wrongElementsAreThoseOutsideTheTolerance() {
        const Shelf shelf;
        run::HostTensor values(run::Dtype::Fp32, {16, 64});
        shelf.write("x.npy", run::formatNpy(values));
        run::Array piece = values.pieceAt(0);
        piece.reals[9 * 64 + 5] = piece.reals[9 * 64 + 6] = 1;
        values.setPiece(0, piece);
        shelf.write("y.npy", run::formatNpy(values));
        const run::Session session = Kernels().session("double", {{{FieldKind::Input, "x"}, shelf.path("x.npy")},
                                                                  {{FieldKind::Expected, "y"}, shelf.path("y.npy")}});
        const run::OutputMap map = run::mapOutput(session.tensors[1], run::wholeOf({16, 64}), 2, 8);
        QCOMPARE(map.at(1, 0).wrong, 2);
        QCOMPARE(map.at(1, 0).core, 1U);
        QCOMPARE(std::ranges::count(map.cells, Flaw::None, &run::OutputCell::flaw), 15);
    }

    void undefinedElementsAreKnownOneByOne() {
        DryKernel kernel = copying(R"(
            pl.set_validshape(t, [8, 56])
            pl.load(t, x, [i * 8, 0])
            pl.system.bar_all()
            pl.set_validshape(t, [8, 64])
            pl.store(y, t, [i * 8, 0])
            pl.system.bar_all())");
        const auto undefined = kernel.run().outputs.at(0).undefined;
        QCOMPARE(undefined.size(), 32U);
        QCOMPARE(std::pair(undefined[1].begin, undefined[1].end), std::pair(120LL, 128LL));
        QVERIFY(copying(orderedCopy).run().outputs.at(0).undefined.empty());
    }

    void oneBadRowOfALargeOutputStaysVisible() {
        const long long row = 1024;
        const run::SessionTensor tensor{
            .shape = {8192, row}, .output = run::Output{.parts = {{0, 5000 * row, 0}, {5001 * row, 8192 * row, 1}}}};
        const run::OutputMap map = run::mapOutput(tensor, run::wholeOf(tensor.shape), 96, 128);
        QCOMPARE(std::ranges::count(map.cells, Flaw::Unwritten, &run::OutputCell::flaw), 128);
        QVERIFY(map.at(58, 0).hasSeveralCores && !map.at(57, 0).hasSeveralCores);
        CHECK_TEXT(run::describeArea(tensor.shape, map.areaOf(58, 0)), "[4950, 0] to [5034, 7]");
        CHECK_TEXT(run::describeArea({2, 3, 4}, {4, 5, 1, 2}), "[1, 1, 1]");
        CHECK_TEXT(run::describeArea({100}, run::wholeOf({100})), "[0] to [99]");
    }

    void aCellCountsExactlyItsOwnElements() {
        std::mt19937 random(7);
        const auto upTo = [&](long long most) { return 1 + static_cast<long long>(random() % most); };
        for (int round = 0; round < 200; ++round) {
            run::SessionTensor tensor{.shape = run::Shape(upTo(3)), .output = run::Output()};
            std::ranges::generate(tensor.shape, [&] { return upTo(12); });
            std::vector<bool> isWritten(run::elementsOf(tensor.shape));
            for (long long at = upTo(9) - 1, end = 0; at < std::ssize(isWritten); at = end + upTo(9)) {
                end = std::min<long long>(at + upTo(30), std::ssize(isWritten));
                tensor.output->parts.push_back({at, end, 0});
                std::fill(isWritten.begin() + at, isWritten.begin() + end, true);
            }
            run::OutputArea area = run::wholeOf(tensor.shape);
            area.top = upTo(area.bottom) - 1;
            area.left = upTo(area.right) - 1;
            const run::OutputMap map = run::mapOutput(tensor, area, 5, 3);
            long long covered = 0;
            for (int cell = 0; cell < map.rows * map.columns; ++cell) {
                const run::OutputArea own = map.areaOf(cell / map.columns, cell % map.columns);
                long long unwritten = 0;
                for (long long row = own.top; row < own.bottom; ++row) {
                    const auto first = isWritten.begin() + row * tensor.shape.back();
                    unwritten += std::count(first + own.left, first + own.right, false);
                }
                QCOMPARE(map.cells[cell].unwritten, unwritten);
                covered += own.rows() * own.columns();
            }
            QCOMPARE(covered, area.rows() * area.columns());
        }
    }

    void aRaceHasBothItsOperationsOnTheTimeline() {
        DryKernel late = copying(R"(
            pl.load(t, x, [i * 8, 0])
            if i != 2:
                pl.system.bar_all()
            pl.store(y, t, [i * 8, 0])
            pl.system.bar_all())");
        const run::Timeline timeline = run::timelineOf(late.run());
        QCOMPARE(timeline.races.size(), 1U);
        Strings ends;
        for (const run::EventPlace end : timeline.races[0].ends)
            ends.push_back(
                fmt::format("{} {}", timeline.at(end).name, timeline.tracks[end.track].loadsBefore[end.event].busy));
        CHECK_TEXT(ends, "store 2 | load 2");

        DryKernel ordered = copying(orderedCopy);
        QVERIFY(run::timelineOf(ordered.run()).races.empty());
        const run::Timeline shared = run::timelineOf(ordered.run(2));
        QCOMPARE(shared.at(shared.races.at(0).ends[0]).core, 1U);
        QCOMPARE(shared.at(shared.races.at(0).ends[1]).core, 0U);
    }

    void aLoadCountsThePartOfAWaitThatIsInRange() {
        run::Report report{.cores = {"core"}};
        report.trace = {{.begin = 0, .end = 1}, {.begin = 3, .end = 9, .isWait = true}, {.begin = 9, .end = 10}};
        const run::Track track = run::timelineOf(report).tracks.at(0);
        const auto loadIn = [&](long long begin, long long end) {
            return fmt::format("{} {}", track.loadIn(begin, end).busy, track.loadIn(begin, end).waiting);
        };
        CHECK_TEXT(Strings({loadIn(0, 99), loadIn(1, 3), loadIn(2, 5), loadIn(8, 10)}), "2 6 | 0 0 | 0 2 | 1 1");
    }
};

QTEST_GUILESS_MAIN(RunDisplayTest)
#include "run_display_test.moc"
