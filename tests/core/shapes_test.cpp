#include "core/anatomy/describe.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"
#include "tests/support/tiles.h"

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// `a` and `b` hold 8 by 64 floats. `r` is a column of 8, and `line` the same bytes as a row.
Anatomy kernelOf(const std::string& body) {
    return anatomyOf(tileKernel("a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=2048)\n"
                                "r = pl.make_tile(pl.TileType(shape=[8, 1], dtype=pl.DT_FP32), addr=4096)\n"
                                "line = pl.make_tile(pl.TileType(shape=[1, 8], dtype=pl.DT_FP32), addr=4096)\n"
                                "m = x.shape[0]\nn = x.shape[1]\n" +
                                    body,
                                "@pl.vector_function\n"
                                "def mean(source, target, count, divisor):\n"
                                "    lanes = vf.update_mask(count)\n"
                                "    total = vf.full(0.0, lanes)\n"
                                "    for i in pl.range(count):\n"
                                "        value = vf.load_align(source, i * 64)\n"
                                "        part = vf.reduce_sum(value, lanes)\n"
                                "        total = vf.add(total, part, lanes)\n"
                                "    width = vf.full(divisor, lanes)\n"
                                "    total = vf.div(total, width, lanes)\n"
                                "    vf.store_align(target, total, lanes)"));
}

Strings conditionsOf(const Anatomy& anatomy) {
    Strings texts;
    for (const ShapeCondition& condition : anatomy.shapes.conditions)
        texts.push_back(describeCondition(*anatomy.function, condition));
    return texts;
}

Anatomy demoKernel(const std::string& stem) {
    static const auto snapshot = std::make_shared<const Snapshot>(":/demo-kb");
    const Sample sample = findSample(snapshot, stem).value();
    return *sample.source->anatomyOf(*sample.kernels.at(0));
}

/// Loads each block of 8 rows into `a`, narrowed to the tensor.
const char* const eachBlock = "for i in pl.range(0, m, 8):\n"
                              "    pl.set_validshape(a, [pl.min(8, m - i), n])\n"
                              "    pl.load(a, x, [i, 0])\n";

} // namespace

class ShapesTest final : public QObject {
    Q_OBJECT

private slots:
    void conditionsAreTrueOrAbsent_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("conditions");
        const QString blocks = eachBlock;
        const QString columns = "`x`: columns up to 64, and no fewer";
        const QString eights = "`x`: rows in multiples of 8 | " + columns;
        QTest::newRow("narrowed") << blocks << "`x`: columns up to 64";
        QTest::newRow("one tile") << "pl.load(a, x, [0, 0])"
                                  << "`x`: rows up to 8, and no fewer | " + columns;
        QTest::newRow("transposed") << "pl.load(a, x, [0, 0], order=[1, 0])"
                                    << "`x`: rows up to 64, and no fewer | `x`: columns up to 8, and no fewer";
        QTest::newRow("a constant loop") << "for i in pl.range(3):\n    pl.load_tile(a, x, [i, 0])"
                                         << "`x`: rows up to 24, and no fewer | " + columns;
        QTest::newRow("a constant valid shape") << "pl.set_validshape(a, [5, 64])\npl.load(a, x, [0, 0])"
                                                << "`x`: rows up to 5, and no fewer | " + columns;
        QTest::newRow("a second tile if needed") << "pl.load(a, x, [0, 0])\nif m > 8:\n    pl.load(b, x, [8, 0])"
                                                 << "`x`: rows up to 16 | " + columns;
        QTest::newRow("floored") << "for i in pl.range(m // 8):\n    pl.load(a, x, [i * 8, 0])" << eights;
        QTest::newRow("rounded up") << "for i in pl.range((m + 7) // 8):\n    pl.load_tile(a, x, [i, 0])" << eights;
        QTest::newRow("while") << "i = 0\nwhile i < m:\n    pl.load(a, x, [i, 0])\n    i = i + 8" << eights;
        QTest::newRow("two tiles a round")
            << "for i in pl.range(m // 16):\n    pl.load(a, x, [i * 16, 0])\n    pl.load(b, x, [i * 16 + 8, 0])"
            << "`x`: rows in multiples of 16 | " + columns;
        QTest::newRow("a tail after the loop") << "for i in pl.range(m // 8):\n    pl.load(a, x, [i * 8, 0])\n"
                                                  "pl.set_validshape(b, [m % 8, 64])\npl.load(b, x, [m // 8 * 8, 0])"
                                               << columns;
        QTest::newRow("a last tile that overlaps")
            << "for i in pl.range(0, m, 8):\n    pl.load(a, x, [pl.min(i, m - 8), 0])" << columns;
        QTest::newRow("a tail in a branch")
            << "for i in pl.range(0, m, 8):\n    if m - i < 8:\n        pl.set_validshape(a, [m - i, 64])\n"
               "    pl.load(a, x, [i, 0])"
            << columns;
        QTest::newRow("only the store is narrowed")
            << "for i in pl.range(0, m, 8):\n    pl.load(a, x, [i, 0])\n"
               "    pl.set_validshape(b, [pl.min(8, m - i), 64])\n    pl.store(y, b, [i, 0])"
            << columns;
        QTest::newRow("a length from memory")
            << "for i in pl.range(pl.getval(y, 0)):\n    pl.load_tile(a, x, [i, 0])" << columns;
        QTest::newRow("a part") << "pl.load(a, x, [16, 0])"
                                << "";
        QTest::newRow("a part of a given size") << "pl.set_validshape(a, [pl.getval(y, 0), 64])\npl.load(a, x, [0, 0])"
                                                << "";
        QTest::newRow("also by element") << "pl.load(a, x, [0, 0])\nv = pl.getval(x, 9999)"
                                         << "";
        QTest::newRow("also through a view") << "pl.load(a, x, [0, 0])\npl.load(b, pl.make_tensor(x, [8, 64]), [0, 0])"
                                             << "";
        QTest::newRow("an unknown operation") << "pl.load(a, x, [0, 0])\npl.lod(b, x, [8, 0])"
                                              << "";
        QTest::newRow("an output") << "pl.store(y, a, [0, 0])"
                                   << "";

        const QString sum = blocks + "    pl.row_sum(r, a, b)\n    ";
        const QString only = "`x`: only 64 columns, unless that is meant";
        const QString upTo = "`x`: columns up to 64";
        QTest::newRow("a sum divided") << sum + "pl.div(r, r, 64.0)" << only;
        QTest::newRow("a reciprocal, on an alias") << sum + "pl.mul(line, line, 1.0 / 64)" << only;
        QTest::newRow("as a scalar") << sum + "pl.setval(y, i, pl.getval(r, 0) / 64)" << only;
        QTest::newRow("scaled first") << blocks + "    pl.mul(a, a, 0.015625)\n    pl.sum(r, a, b, dim=0)" << only;
        QTest::newRow("in registers") << blocks + "    mean(a, b, n, 64)" << only;
        QTest::newRow("in registers, by the size") << blocks + "    mean(a, b, n, n)" << upTo;
        QTest::newRow("by the size") << sum + "pl.div(r, r, n)" << upTo;
        QTest::newRow("by another constant") << sum + "pl.div(r, r, 8.0)" << upTo;
        const QString narrower = upTo + " | `x`: only 48 columns, unless that is meant";
        QTest::newRow("by a width that is not the tile's") << sum + "pl.div(r, r, 48.0)" << narrower;
        QTest::newRow("by that width's reciprocal") << blocks + "    mean(a, b, n, 48)" << narrower;
        QTest::newRow("by an epsilon") << sum + "pl.mul(r, r, 1e-6)" << upTo;
        QTest::newRow("after a softmax") << sum + "pl.row_expand_div(a, a, r)\n    pl.mul(a, a, 64.0)" << upTo;
        QTest::newRow("a maximum") << blocks + "    pl.row_max(r, a, b)\n    pl.div(r, r, 64.0)" << upTo;
        QTest::newRow("along the other axis") << blocks + "    pl.sum(b, a, b, dim=1)\n    pl.div(b, b, 64.0)"
                                              << "`x`: only 64 rows, unless that is meant | " + upTo;
    }

    void conditionsAreTrueOrAbsent() {
        QFETCH(QString, body);
        QFETCH(QString, conditions);
        CHECK_TEXT(conditionsOf(kernelOf(body.toStdString())), conditions.toStdString());
    }

    void aChainWhoseFirstRoundIsPartialNeedsTwo() {
        CHECK_HAS(conditionsOf(demoKernel("k_loop_matmul_impl")), "`a`: columns from 256 up");
        const auto chain = [](const std::string& first) {
            return conditionsOf(kernelOf("for k in pl.range(0, n, 64):\n    if k == 0:\n        " + first +
                                         "\n    else:\n        pl.matmul_acc(a, a, b, b, phase=pl.AccPhase.Final)"));
        };
        CHECK_TEXT(chain("pl.matmul(a, b, b, phase=pl.AccPhase.Partial)"), "`x`: columns from 65 up");
        CHECK_TEXT(chain("pl.matmul(a, b, b, phase=pl.AccPhase.Final)"), "");
    }

    void axesGoInStepWhereTheirOffsetsAreEqual() {
        const auto axes = demoKernel("k_loop_matmul_impl").shapes.axes;
        QVERIFY(axes[0][0].group == axes[2][0].group && axes[0][1].group == axes[1][0].group);
        QVERIFY(axes[1][1].group == axes[2][1].group && axes[0][0].group != axes[0][1].group);
        QVERIFY(axes[0][1].step == 128 && axes[0][1].isTiled && !axes[0][1].takesTail);

        const auto inStep = [](const std::string& offset) {
            const auto found = kernelOf("for i in pl.range(m // 8):\n    pl.load_tile(a, x, [i, 0])\n"
                                        "for j in pl.range(m // 8):\n    pl.store(y, a, [" +
                                        offset + ", 0])")
                                   .shapes.axes;
            return found[0][0].group == found[1][0].group;
        };
        QVERIFY(inStep("8 * j"));
        QVERIFY(!inStep("16 * j"));
    }

    void aKernelWithTailsOnBothAxesHasNoCondition() {
        const Shapes shapes = demoKernel("matrix_add_impl").shapes;
        QVERIFY(shapes.handlesTails && shapes.axes[0][0].takesTail && shapes.axes[2][1].takesTail);
        QVERIFY(shapes.conditions.empty());
    }
};

QTEST_GUILESS_MAIN(ShapesTest)
#include "shapes_test.moc"
