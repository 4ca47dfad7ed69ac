#include "core/base/paths.h"
#include "core/select/selection.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <random>

using namespace kshelf;
using namespace kshelf::test;

class SelectionTest final : public QObject {
    Q_OBJECT

    Strings stemsFor(const std::string& query) const {
        Strings stems;
        for (const Sample* sample : select(m_catalogue, Query(query)) | std::views::transform(&Match::sample))
            stems.push_back(fs::path(sample->path())
                                .stem()
                                .string()
                                .substr(0, fs::path(sample->path()).stem().string().size() - 5));
        return stems;
    }

    Strings inferredFor(const std::string& body, const std::string& technique = {},
                        const std::string& parameter = "pl.DT_FP32") const {
        const std::string code =
            "import pypto_pro.language as pl\ndef helper():\n    vf.reduce_max(a)\n@pl.jit\ndef k(x: pl.Tensor[[1], " +
            parameter + "], n: pl.DT_INT32):\n    " + body + '\n';
        const SourceFile file("a.py", DecodedText{code});
        Strings keys;
        for (const TopologyMatch& match :
             matchTopologies(m_catalogue.snapshot->map(), technique, file, file.code().value().kernels(), {}))
            keys.push_back(match.key);
        return keys;
    }

    Shelf m_shelf;
    Catalogue m_catalogue;

private slots:
    void initTestCase() {
        m_shelf.copyDemo();
        m_shelf.edit(demo::index, "table_gather_impl.py) | study", "table_gather_impl.py) | failed");
        m_catalogue = m_shelf.catalogue();
    }

    void valuesOfOneFacetAreAlternatives() {
        CHECK_TEXT(stemsFor("dtype:bfloat16 dtype:INT8"), "k_loop_matmul | int8_matmul");
        CHECK_TEXT(stemsFor("dtype:bf16,int8 -quantized"), "k_loop_matmul");
        CHECK_TEXT(stemsFor("topology:row-reduction dtype:half state:validated"), "rms_norm");
        CHECK_TEXT(stemsFor("topology:elementwise -state:study"), "matrix_add");
    }

    void wordsAndPhrasesMustAllHold() {
        CHECK_TEXT(stemsFor("matmul ATOMIC"), "matmul_atomic_sum");
        CHECK_TEXT(stemsFor("\"row softmax\""), "row_softmax");
        CHECK_TEXT(stemsFor("\"softmax row\""), "");
        CHECK_TEXT(stemsFor("silu_kernel"), "vf_activations");
        CHECK_TEXT(stemsFor("topology：scan dtype: -\"open"), "cumulative_sum");
    }

    void excludedRowsAreListedOnlyWhenAskedFor() {
        CHECK_TEXT(stemsFor("gather"), "");
        CHECK_TEXT(stemsFor("state:excluded"), "table_gather");
    }

    void bothGroundsRankAboveOne() {
        CHECK_TEXT(stemsFor("topology:multi-phase-fusion topology:elementwise").front(), "matmul_atomic_sum");
        CHECK_TEXT(stemsFor("").front(), "matrix_add");
    }

    void aCitationDoesNotOutweighTheCode() { CHECK_TEXT(stemsFor("topology:quantized-matmul"), "int8_matmul"); }

    void aConceptualPatternOnlyMentions() {
        const Sample& softmax = *m_catalogue.find(demo::softmax);
        QCOMPARE(softmax.patterns.size(), 2U);
        QVERIFY(softmax.patterns.at(0).cites() != softmax.patterns.at(1).cites());
        QCOMPARE(softmax.topologies.size(), 1U);
        CHECK_TEXT(softmax.topologies.front().basis(), "cited | inferred");
        CHECK_HAS(softmax.topologies.front().reason, "row-reduce-broadcast.md");
    }

    void infersFromCallsAndWords() {
        const std::string vector = "with pl.section_vector(): ";
        CHECK_TEXT(inferredFor("pl.matmul_acc(a)"), "cube-matmul");
        CHECK_TEXT(inferredFor("pl.matmul(a)", "", "pl.DT_INT8"), "cube-matmul | quantized-matmul");
        CHECK_TEXT(inferredFor("pl.matmul(pl.make_tile(pl.TileType(dtype=pl.DT_INT32)))"),
                   "cube-matmul | quantized-matmul");
        CHECK_TEXT(inferredFor("with pl.section_cube(), pl.section_vector(): pass"), "multi-phase-fusion");
        CHECK_TEXT(inferredFor(vector + "pl.maximum(a, b, c)"), "elementwise");
        CHECK_TEXT(inferredFor(vector + "pl.maximum(a, b, c, dim=0)"), "row-reduction");
        CHECK_TEXT(inferredFor(vector + "pl.sum(a, b, c, dim=1)"), "");
        CHECK_TEXT(inferredFor(vector + "helper()"), "row-reduction");
        CHECK_TEXT(inferredFor(vector + "sum(x.matmul(a))"), "elementwise");
        CHECK_TEXT(inferredFor(vector + "pl.scatter(a)"), "gather-scatter-indexing");
        CHECK_TEXT(inferredFor("pass", "Prefix sum, RoPE, on a long axis"), "scan | paired-lane-rotation | long-axis");
        CHECK_TEXT(inferredFor("pass", "a proper long row"), "");
        QVERIFY(matchTopologies({}, "prefix sum", SourceFile("a.py", DecodedText()), {}, {}).empty());
    }

    void namesAValueThatCannotExist() {
        CHECK_HAS(unknownValueIn(Query("topology:scna"), m_catalogue).value_or(Error()).cause, "scan");
        QVERIFY(unknownValueIn(Query("state:good"), m_catalogue));
        QVERIFY(unknownValueIn(Query("dtype:fp33"), m_catalogue));
        QVERIFY(!unknownValueIn(Query("dtype:uint64 state:stale topology:SCAN word"), m_catalogue));
    }

    void countsPredictTheResultAndTextRoundTrips() {
        const Strings terms{"topology:scan",
                            "topology:cube-matmul",
                            "-topology:elementwise",
                            "dtype:fp16",
                            "dtype:float32",
                            "state:study",
                            "state:excluded",
                            "row",
                            "-sum",
                            "\"row s\"",
                            "\"-x:y\""};
        std::mt19937 random(7);
        for (int round = 0; round < 200; ++round) {
            std::string text;
            for (auto count = random() % 4; count > 0; --count)
                text += terms[random() % terms.size()] + ' ';
            const Query query(text);
            CHECK_TEXT(stemsFor(query.text()), stemsFor(text));
            const Facet facet = allFacets.at(random() % allFacets.size());
            const auto values = facetValues(m_catalogue, query, facet);
            const FacetValue& value = values[random() % values.size()];
            Query narrowed = query;
            for (const std::string& other : query.valuesOf(facet))
                narrowed.set(facet, other, false);
            QCOMPARE(static_cast<int>(stemsFor(narrowed.text() + ' ' + facetName(facet) + ':' + value.value).size()),
                     value.count);
        }
    }
};

QTEST_GUILESS_MAIN(SelectionTest)
#include "selection_test.moc"
