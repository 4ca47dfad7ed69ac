#include "core/base/paths.h"
#include "core/select/ranking.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// The names of the kernels that match, best first.
Strings kernelsIn(const Catalogue& catalogue, const std::string& text) {
    const Query query(text);
    const auto found = select(catalogue, query);
    const auto matches = ranked(found, fitsOf(fitSubjectsOf(found), readShape(query.shape()).value()));
    Strings names;
    for (const auto& [sample, kernel] : bestFirst(matches))
        names.push_back(kernel->kernel().name + (kernel->fit ? std::string(" ") + fitName(kernel->fit->fit) : ""));
    return names;
}

/// A plain folder whose file names list several kernels.
Catalogue namedKernels(const Shelf& shelf) {
    const auto kernel = [](const std::string& name, const std::string& body) {
        return "@pl.jit\ndef " + name + "(x: pl.Ptr[pl.DT_FP32]):\n    " + body + "\n\n";
    };
    const std::string head = "# A licence that says nothing of a swish.\nimport pypto_pro.language as pl\n\n";
    shelf.write("src/a_softmax_rms_gelu.py", head + kernel("softmax_k", "pl.exp(x, x)  # no rmsnorm, and no bias") +
                                                 kernel("rmsnorm_k", "pl.rsqrt(x, x)") + kernel("fast_gelu_k", "pass"));
    shelf.write("src/b_layernorm_rope.py", head + "def gelu_step():\n    vf.exp(a)\n\n" + kernel("rope_k", "pass") +
                                               "# Welford's method\n" + kernel("ln_k", "gelu_step()"));
    shelf.write("src/c.py", head + kernel("LayerNorm", "'''Two passes.'''") + kernel("gelu_k", "foreign(x)"));
    return shelf.catalogue("src");
}

} // namespace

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

    void aWordFindsTheKernelAndNotItsNeighbours() {
        const Shelf shelf;
        const Catalogue catalogue = namedKernels(shelf);
        for (const char* spelling : {"rms norm", "rms_norm", "RMSNorm", "\"rms norm\"", "rms-norm"})
            CHECK_TEXT(kernelsIn(catalogue, spelling), "rmsnorm_k | softmax_k");
        for (const char* spelling : {"layer norm", "layer_norm", "layernorm"})
            CHECK_TEXT(kernelsIn(catalogue, spelling), "LayerNorm | ln_k");
        CHECK_TEXT(kernelsIn(catalogue, "层归一化"), "ln_k | LayerNorm");
        CHECK_TEXT(kernelsIn(catalogue, "rope"), "rope_k");
        CHECK_TEXT(kernelsIn(catalogue, "tgel"), "");
        CHECK_TEXT(kernelsIn(m_catalogue, "leaky"), "leaky_relu_kernel");
    }

    void aNameRanksAboveAHelperAndACommentComesLast() {
        const Shelf shelf;
        const Catalogue catalogue = namedKernels(shelf);
        CHECK_TEXT(kernelsIn(catalogue, "gelu"), "gelu_k | fast_gelu_k | ln_k");
        CHECK_TEXT(kernelsIn(catalogue, "welford"), "ln_k");
        CHECK_TEXT(kernelsIn(catalogue, "\"two passes\""), "LayerNorm");
        CHECK_TEXT(kernelsIn(catalogue, "swish"), "");
        CHECK_TEXT(kernelsIn(catalogue, "softmax -bias"), "softmax_k");
        CHECK_TEXT(kernelsIn(catalogue, "a_softmax_rms -gelu"), "softmax_k | rmsnorm_k");
    }

    void chineseFindsKernelsThroughBuiltInTermsAndTheTerminologyPage() {
        CHECK_TEXT(kernelsIn(m_catalogue, "均方根归一化").at(0), "rms_norm_kernel");
        CHECK_HAS(kernelsIn(m_catalogue, "归一化"), "long_row_l2_norm_kernel");
        CHECK_TEXT(kernelsIn(m_catalogue, "RMS归一化"), "rms_norm_kernel");
        CHECK_TEXT(kernelsIn(m_catalogue, "L2 归一化"), "long_row_l2_norm_kernel");
        CHECK_TEXT(kernelsIn(m_catalogue, "尾块").at(0), "matrix_add_kernel");
        const Shelf shelf;
        CHECK_TEXT(kernelsIn(namedKernels(shelf), "尾块"), "");
    }

    void callsAreThoseOfTheKernelAndItsHelpers() {
        const Shelf shelf;
        const Catalogue catalogue = namedKernels(shelf);
        CHECK_TEXT(kernelsIn(catalogue, "calls:pl.exp"), "softmax_k");
        CHECK_TEXT(kernelsIn(catalogue, "calls:vf.*"), "ln_k");
        CHECK_TEXT(kernelsIn(catalogue, "calls:rsqrt,VF.exp"), "rmsnorm_k | ln_k");
        CHECK_TEXT(kernelsIn(catalogue, "calls:rsqrt calls:exp"), "");
        // What `foreign` calls is unknown, so gelu_k is in neither list.
        CHECK_TEXT(kernelsIn(catalogue, "-calls:exp,vf.exp"), "rmsnorm_k | fast_gelu_k | rope_k | LayerNorm");
        CHECK_HAS(unknownValueIn(Query("calls:matmull"), catalogue).value_or(Error()).cause, "near: matmul");
        CHECK_HAS(unknownValueIn(Query("-calls:sync_src"), catalogue).value_or(Error()).cause, "system.sync_src");
        QVERIFY(!unknownValueIn(Query("calls:matmul,vf.add calls:row_*"), catalogue));
    }

    void aShapePutsTheBestFitFirst() {
        const Strings found = kernelsIn(m_catalogue, "topology:row-reduction shape:70x200");
        QVERIFY(found.front().ends_with(" fits") && found.back().ends_with(" fails"));
        CHECK_HAS(found, "row_softmax_kernel fits");
        CHECK_TEXT(kernelsIn(m_catalogue, "row_sum shape:70x200").at(0), "row_sum_kernel fails");
        for (const char* spelling : {"70X200", " 70 × 200", "[70, 200]"})
            CHECK_TEXT(writeShape(readShape(spelling).value()), "70x200");
        for (const char* wrong : {"70x", "0x4", "-1", "MxN", "99999999999999999999"})
            QVERIFY2(unknownValueIn(Query(std::string("shape:") + wrong), m_catalogue), wrong);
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
                            "calls:load,matmul",
                            "-calls:exp",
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
