#include "tests/support/check.h"
#include "tests/support/dry_kernel.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

using namespace kshelf;
using namespace kshelf::run;
using kshelf::test::counting;
using kshelf::test::DryKernel;

namespace {

using Values = std::vector<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();

std::string typeName(const std::string& dtype) {
    return "pl.DT_" + boost::to_upper_copy(dtype);
}

struct Tile {
    std::string name;
    std::string dtype;
    long long rows = 1;
    long long columns = 16;
    Values values; ///< Loaded first, if there are any.
    std::string options;
};

struct Outcome {
    std::string rules;
    Values values;

    Values first(std::size_t count) const { return {values.begin(), values.begin() + count}; }
};

/// Runs the statements of `body`, which `;` parts, on these tiles. Then it stores the first tile.
Outcome outcomeOf(const std::string& body, const std::vector<Tile>& tiles) {
    std::string parameters;
    std::string declarations;
    std::string loads;
    for (std::size_t index = 0; const Tile& tile : tiles) {
        const std::string shape = fmt::format("[{}, {}]", tile.rows, tile.columns);
        const std::string tensor = fmt::format("pl.Tensor[{}, {}]", shape, typeName(tile.dtype));
        if (index == 0)
            parameters = "result: " + tensor;
        declarations += fmt::format(
            "    {}_group = pl.make_tile_group(type=pl.TileType(shape={}, dtype={}, target_memory=pl.MemorySpace.Vec, "
            "valid_shape=[-1, -1], {}{}), addrs={}, mutex_ids=[{}])\n",
            tile.name, shape, typeName(tile.dtype), tile.columns == 1 ? "layout=pl.DN, " : "", tile.options,
            index * 0x4000, index);
        loads += fmt::format("        {0} = {0}_group.next()\n", tile.name);
        if (!tile.values.empty()) {
            parameters += fmt::format(", {}_in: {}", tile.name, tensor);
            loads += fmt::format("        pl.load({0}, {0}_in, [0, 0])\n", tile.name);
        }
        ++index;
    }
    DryKernel kernel(fmt::format("@pl.jit()\ndef k({}):\n{}    with pl.section_vector():\n{}        {}\n"
                                 "        pl.store(result, {}, [0, 0])\n",
                                 parameters, declarations, loads, body, tiles[0].name));
    kernel.output(tiles[0].dtype, {tiles[0].rows, tiles[0].columns});
    for (const Tile& tile : tiles) {
        if (!tile.values.empty())
            kernel.input(tile.dtype, {tile.rows, tile.columns}, tile.values);
    }
    return {kernel.rules(), kernel.valuesOf(0)};
}

/// The first values of a clean run. Nothing for any other.
Values cleanValues(const std::string& body, const std::vector<Tile>& tiles, std::size_t count) {
    const Outcome outcome = outcomeOf(body, tiles);
    if (!outcome.rules.empty())
        qWarning("%s: %s", body.c_str(), outcome.rules.c_str());
    return outcome.rules.empty() ? outcome.first(count) : Values();
}

/// One row of `out`, `a`, `b` and `tmp`.
std::vector<Tile> row(const std::string& dtype, const Values& a, const Values& b = {1}, const Values& out = {}) {
    return {{"out", dtype, 1, 32, out}, {"a", dtype, 1, 32, a}, {"b", dtype, 1, 32, b}, {"tmp", dtype, 1, 32}};
}

Values computed(const std::string& body, const std::string& dtype, const Values& a, const Values& b = {1},
                const Values& out = {}) {
    return cleanValues(body, row(dtype, a, b, out), a.size());
}

Values castOf(const std::string& from, const std::string& to, const std::string& mode, const Values& values) {
    return cleanValues(fmt::format("pl.cast(out, a{})", mode.empty() ? "" : ", mode=pl.RoundMode.CAST_" + mode),
                       {{"out", to, 1, 32}, {"a", from, 1, 32, values}}, values.size());
}

/// One thread's `expression` of `x` and `y`.
Outcome simtOutcome(const std::string& expression, const std::string& from, const std::string& to, const Values& xy) {
    DryKernel kernel(fmt::format(R"(
@pl.simt.function(max_threads=32)
def body(out: pl.Tensor[[1, 1], {1}], a: pl.Tensor[[1, 2], {0}]):
    x = a[0, 0]
    y = a[0, 1]
    out[0, 0] = pl.simt.{2}

@pl.jit()
def k(out: pl.Tensor[[1, 1], {1}], a: pl.Tensor[[1, 2], {0}]):
    with pl.section_vector():
        pl.simt.launch(body, threads=1, args=(out, a))
)",
                                 typeName(from), typeName(to), expression));
    kernel.output(to, {1, 1}).input(from, {1, 2}, xy);
    return {kernel.rules(), kernel.valuesOf(0)};
}

double simt(const std::string& expression, const std::string& from, const std::string& to, const Values& xy) {
    const Outcome outcome = simtOutcome(expression, from, to, xy);
    return outcome.rules.empty() ? outcome.values[0] : -12345;
}

/// A kernel that walks two matrices tile by tile, with what it should give. Every value stays a whole number that the
/// dtype holds exactly, so the reference is plain arithmetic.
class RandomKernel final {
public:
    explicit RandomKernel(unsigned seed) : m_random(seed) {
        static const std::pair<std::string, double> dtypes[]{
            {"fp32", 1 << 24}, {"fp16", 2048}, {"int32", 1 << 30}, {"int16", 32767}};
        std::tie(m_dtype, m_limit) = dtypes[below(4)];
        for (Values& matrix : m_inputs)
            std::generate_n(std::back_inserter(matrix), m_rows * m_columns, [&] { return below(19) - 9; });
        m_values = {m_inputs[0], m_inputs[1]};
        for (long long count = 2 + below(7); count > 0; --count)
            addOperation();
    }

    /// Empty if the dry run is clean and agrees.
    std::string difference() {
        DryKernel kernel(source());
        kernel.input(m_dtype, {m_rows, m_columns}, m_inputs[0]).input(m_dtype, {m_rows, m_columns}, m_inputs[1]);
        kernel.output(m_dtype, {m_rows, m_columns});
        const bool agrees = kernel.rules(1 + below(5)).empty() && kernel.valuesOf(2) == m_values[m_last];
        return agrees ? "" : fmt::format("{} x {}\n{}{}", m_rows, m_columns, kernel.messages(), source());
    }

private:
    using Function = double (*)(double, double);
    struct Named {
        const char* name;
        Function function;
    };

    static constexpr Function sum = [](double x, double y) { return x + y; };
    static constexpr Function less = [](double x, double y) { return x - y; };
    static constexpr Function times = [](double x, double y) { return x * y; };
    static constexpr Function most = [](double x, double y) { return std::max(x, y); };
    static constexpr Function least = [](double x, double y) { return std::min(x, y); };

    long long below(long long end) { return static_cast<long long>(m_random() % end); }
    Named oneOf(std::initializer_list<Named> choices) { return choices.begin()[below(std::ssize(choices))]; }

    /// For each element, the reduction of its row or its column within its own tile.
    Values reduced(const Values& values, Function function, bool byRow) const {
        Values result;
        for (long long index = 0; index < m_rows * m_columns; ++index) {
            const long long place = byRow ? index % m_columns : index / m_columns;
            const long long extent = byRow ? m_tileColumns : m_tileRows;
            const long long stride = byRow ? 1 : m_columns;
            const long long first = place / extent * extent;
            double total = values[index + (first - place) * stride];
            for (long long next = first + 1; next < std::min(first + extent, byRow ? m_columns : m_rows); ++next)
                total = function(total, values[index + (next - place) * stride]);
            result.push_back(total);
        }
        return result;
    }

    void addOperation() {
        const long long out = below(2);
        const long long left = below(2);
        Values right = m_values[1 - left];
        const std::string operands = fmt::format("t{}, t{}", out, left);
        Named how = oneOf({{"add", sum}, {"sub", less}, {"mul", times}, {"maximum", most}, {"minimum", least}});
        std::string text = fmt::format("pl.{}({}, t{})", how.name, operands, 1 - left);
        const long long kind = below(6);
        if (kind == 0) {
            right.assign(right.size(), static_cast<double>(below(7) - 3));
            text = fmt::format("pl.{}({}, {})", how.name, operands, right[0]);
        } else if (kind == 1) {
            how = oneOf(
                {{"neg", [](double x, double) { return -x; }}, {"abs", [](double x, double) { return std::abs(x); }}});
            text = fmt::format("pl.{}({})", how.name, operands);
        } else if (kind == 2) {
            how = oneOf({{"lt", least}, {"ge", most}});
            text = fmt::format("pl.{0}(mask, t{1}, t{2}); pl.select(t{3}, mask, t{1}, t{2}, tmp)", how.name, left,
                               1 - left, out);
        } else if (kind > 3) {
            const Named reduction = oneOf({{"sum", sum}, {"maximum", most}, {"minimum", least}});
            // No partial sum may round, in whichever order they are taken.
            if (!isExact(reduced(
                    right, [](double x, double y) { return std::abs(x) + std::abs(y); }, kind == 4)))
                return;
            right = reduced(right, reduction.function, kind == 4);
            how = oneOf({{"sub", less}, {"mul", times}, {"max", most}, {"min", least}});
            text = fmt::format("pl.{0}({1}, t{2}, tmp, dim={3}); pl.expand_{4}({5}, {1}, dim={3})", reduction.name,
                               kind == 4 ? "by_row" : "by_column", 1 - left, kind - 4, how.name, operands);
        }
        std::ranges::transform(m_values[left], right, right.begin(), how.function);
        if (!isExact(right))
            return;
        m_values[out] = right;
        m_last = out;
        m_body += "            " + text + "\n";
    }

    bool isExact(const Values& values) const {
        return std::ranges::all_of(values, [&](double value) { return std::abs(value) <= m_limit; });
    }

    std::string source() const {
        return fmt::format(R"(
R = {1}
C = {2}
Matrix = pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], {0}]

def group(number, shape, dtype={0}, layout=pl.ND):
    kind = pl.TileType(shape=shape, dtype=dtype, target_memory=pl.MemorySpace.Vec, layout=layout, valid_shape=[-1, -1])
    return pl.make_tile_group(type=kind, addrs=[number * 0x8000, number * 0x8000 + 0x4000],
                              mutex_ids=[2 * number, 2 * number + 1])

def taken(tiles, rows, columns):
    tile = tiles.next()
    pl.set_validshape(tile, [rows, columns])
    return tile

@pl.jit()
def k(a: Matrix, b: Matrix, out: Matrix):
    g0 = group(0, [R, C])
    g1 = group(1, [R, C])
    tmps = group(2, [R, C])
    masks = group(3, [R, 32], pl.DT_UINT8)
    columns_of_one = group(4, [R, 1], layout=pl.DN)
    rows_of_one = group(5, [1, C])
    with pl.section_vector():
        across = (a.shape[1] + C - 1) // C
        for part in pl.range(pl.get_block_idx(), (a.shape[0] + R - 1) // R * across, pl.get_block_num()):
            top = part // across * R
            left = part % across * C
            rows = pl.min(R, a.shape[0] - top)
            columns = pl.min(C, a.shape[1] - left)
            t0 = taken(g0, rows, columns)
            t1 = taken(g1, rows, columns)
            tmp = taken(tmps, rows, columns)
            mask = masks.next()
            by_row = taken(columns_of_one, rows, 1)
            by_column = taken(rows_of_one, 1, columns)
            pl.load(t0, a, [top, left])
            pl.load(t1, b, [top, left])
{3}            pl.store(out, t{4}, [top, left])
)",
                           typeName(m_dtype), m_tileRows, m_tileColumns, m_body, m_last);
    }

    std::mt19937 m_random;
    long long m_rows = 1 + below(50);
    long long m_columns = 1 + below(150);
    long long m_tileRows = 16 << below(2);
    long long m_tileColumns = 16 << below(4);
    std::string m_dtype;
    double m_limit = 0;
    std::array<Values, 2> m_inputs;
    std::array<Values, 2> m_values;
    long long m_last = 0;
    std::string m_body;
};

} // namespace

class RunTilesTest final : public QObject {
    Q_OBJECT

private slots:
    void smallFloatsKeepTheirBits() {
        using enum Dtype;
        for (const Dtype dtype : {Fp4e1m2, Fp4e2m1, Fp8e4m3, Fp8e5m2, Fp8e8m0, Hf8, Fp16, Bf16}) {
            for (std::uint32_t bits = 0; bits < 1U << bitsOf(dtype); ++bits) {
                const float value = realOfBits(bits, dtype);
                QVERIFY(std::isnan(value) || bitsOfReal(value, dtype) == bits);
            }
        }
        QCOMPARE(realOfBits(0x7e, Fp8e4m3), 448.0F);
        QCOMPARE(realOfBits(0x7b, Fp8e5m2), 57344.0F);
        QCOMPARE(realOfBits(0xf, Fp4e2m1), -6.0F);
        QCOMPARE(realOfBits(0x5, Fp4e1m2), 1.25F);
        QCOMPARE(realOfBits(130, Fp8e8m0), 8.0F);
        QCOMPARE(realOfBits(0x29, Hf8), 9.0F);
        QCOMPARE(realOfBits(0x0001, Fp16), 0x1p-24F);
    }

    void arraysRoundAsSingleValuesDo() {
        std::mt19937 random(1);
        for (const Dtype dtype : {Dtype::Fp16, Dtype::Bf16}) {
            Array array(dtype, 1, 20000);
            // With the low bits cleared, many are ties.
            std::ranges::generate(array.reals, [&] { return std::bit_cast<float>(std::uint32_t(random()) & ~0xffeU); });
            std::erase_if(array.reals, [](float value) { return std::isnan(value); });
            array.columns = std::ssize(array.reals);
            std::ranges::fill(array.origins, 0);
            std::vector<std::uint8_t> data(2 * array.size());
            std::vector<run::Origin> origins(data.size());
            array.encode(0, {data.data(), origins.data()}, array.size());
            Array decoded = array;
            decoded.decode(0, {data.data(), origins.data()}, array.size());
            const Array rounded = converted(array, dtype);
            for (long long index = 0; index < array.size(); ++index) {
                const float wanted = realOfBits(bitsOfReal(array.reals[index], dtype), dtype);
                QVERIFY(decoded.reals[index] == wanted && rounded.reals[index] == wanted);
            }
        }
    }

    void tooLargeAValueOverflowsOrSaturates() {
        using enum Rounding;
        QCOMPARE(bitsOfReal(65519, Dtype::Fp16), 0x7bffU);
        QCOMPARE(bitsOfReal(65520, Dtype::Fp16), 0x7c00U);
        QCOMPARE(bitsOfReal(1e9, Dtype::Fp16, TowardZero), 0x7bffU);
        QCOMPARE(bitsOfReal(500, Dtype::Fp8e4m3), 0x7fU);
        QCOMPARE(bitsOfReal(-infinity, Dtype::Fp8e4m3, NearestEven, true), 0xfeU);
        QCOMPARE(saturated(1e30, Dtype::Int64, Floor), std::numeric_limits<long long>::max());
        QCOMPARE(saturated(-3, Dtype::Uint8, Floor), 0);
        QCOMPARE(wrapped(13, Dtype::Int4), -3);
        QCOMPARE(roundedReal(realOfInteger((1LL << 60) + (1LL << 36) + 1, Dtype::Int64), Dtype::Fp32), 0x1.000002p60F);
    }

    void computesEachElement() {
        QCOMPARE(computed("pl.div(out, a, b)", "fp32", {1, -3}, {4, 2}), (Values{0.25, -1.5}));
        QCOMPARE(computed("pl.div(out, a, b)", "int32", {7, -7}, {2}), (Values{3, -3}));
        QCOMPARE(computed("pl.rem(out, a, 4.0)", "fp32", {7, -7}), (Values{3, 1}));
        QCOMPARE(computed("pl.add(out, a, b)", "int8", {127}, {2}), Values{-127});
        QCOMPARE(computed("pl.add(out, a, b)", "fp16", {2048, 2050}, {1}), (Values{2048, 2052}));
        QCOMPARE(computed("pl.mul(out, a, a)", "fp16", {300}), Values{infinity});
        QCOMPARE(computed("pl.shr(out, a, b)", "int16", {-8, 8}, {2}), (Values{-2, 2}));
        QCOMPARE(computed("pl.shl(out, a, b)", "uint8", {0x81}, {1}), Values{2});
        QCOMPARE(computed("pl.xor(out, a, b, tmp)", "int32", {12}, {10}), Values{6});
        QCOMPARE(computed("pl.and_(out, a, 10)", "int32", {12}), Values{8});
        QCOMPARE(computed("pl.exp(out, a)", "fp32", {0, -infinity, -200, 100}), (Values{1, 0, 0, infinity}));
        QCOMPARE(computed("pl.rsqrt(out, a)", "fp32", {16}), Values{0.25});
        QCOMPARE(computed("pl.relu(out, a)", "fp16", {-2, 3}), (Values{0, 3}));
        QCOMPARE(computed("pl.axpy(out, a, 3.0)", "fp32", {2}, {1}, {10}), Values{16});
        QCOMPARE(computed("pl.subc(out, a, b, a)", "fp32", {5}, {2}), Values{8});
    }

    void fusedOperationsOverwriteTheirFirstSource() {
        QCOMPARE(computed("pl.mul_add_dst(out, a, b)", "fp32", {2}, {3}, {10}), Values{16});
        QCOMPARE(computed("pl.fused_mul_add_relu(out, a, b)", "fp32", {2, -2}, {3}, {10}), (Values{23, 0}));
        QCOMPARE(computed("pl.mul_add_dst(out, a, b); pl.add(out, a, 0)", "fp32", {2}, {3}, {10}), Values{6});
        QCOMPARE(computed("pl.sub_relu(out, a, b); pl.sub(out, out, a)", "fp32", {2, 5}, {3}), (Values{1, 0}));
    }

    void whatTheApiLeavesOpenIsNotModelled() {
        QCOMPARE(outcomeOf("pl.div(out, a, b)", row("int32", {1}, {1, 0})).rules, "not-modelled");
        QCOMPARE(outcomeOf("pl.shl(out, a, b)", row("int16", {1}, {16})).rules, "not-modelled");
        QCOMPARE(outcomeOf("pl.exp(out, a)", row("int32", {1})).rules, "not-modelled");
        QCOMPARE(outcomeOf("pl.cast(out, a)", {{"out", "fp16"}, {"a", "fp32", 1, 16, {1e6}}}).rules, "not-modelled");
    }

    void theResultsWindowDecides() {
        const std::string narrow = "pl.set_validshape(tmp, [1, 5]); pl.add(tmp, a, b); ";
        QCOMPARE(outcomeOf(narrow + "pl.add(out, tmp, b)", row("fp32", {1})).rules, "undefined-result");
        QCOMPARE(cleanValues(narrow + "pl.partadd(out, tmp, b)", row("fp32", {1}), 6), (Values{3, 3, 3, 3, 3, 1}));
    }

    void castsRoundByMode() {
        const Values ties{2.5, -2.5, 3.5, 0.3};
        QCOMPARE(castOf("fp32", "int32", "", ties), (Values{3, -3, 4, 0}));
        QCOMPARE(castOf("fp32", "int32", "RINT", ties), (Values{2, -2, 4, 0}));
        QCOMPARE(castOf("fp32", "int32", "FLOOR", ties), (Values{2, -3, 3, 0}));
        QCOMPARE(castOf("fp32", "int32", "CEIL", ties), (Values{3, -2, 4, 1}));
        QCOMPARE(castOf("fp32", "int32", "TRUNC", ties), (Values{2, -2, 3, 0}));
        QCOMPARE(castOf("fp32", "fp16", "", {2049, -2049}), (Values{2050, -2050}));
        QCOMPARE(castOf("fp32", "fp16", "RINT", {2049, 2051}), (Values{2048, 2052}));
        QCOMPARE(castOf("fp32", "fp16", "ODD", {2048.5, 2051.5, 2048}), (Values{2050, 2050, 2048}));
        QCOMPARE(castOf("fp16", "uint8", "", {257}), Values{1});
        QCOMPARE(castOf("int32", "uint8", "", {257, -1}), (Values{255, 0}));
    }

    void quantisesEachRow() {
        const Tile scale{"scale", "fp32", 8, 1, {2, 100}};
        const Tile offset{"offset", "fp32", 8, 1, {3}};
        const Tile reals{"a", "fp32", 8, 32, {1.25, -4}};
        const Values symmetric = cleanValues("pl.quant(out, a, scale)", {{"out", "int8", 8, 32}, reals, scale}, 34);
        QCOMPARE((Values{symmetric.at(0), symmetric.at(1), symmetric.at(32), symmetric.at(33)}),
                 (Values{2, -8, 125, -128}));
        // A tile that is passed by keyword takes no lock.
        QCOMPARE(cleanValues("pl.system.bar_all(); pl.quant(out, a, scale, mode=pl.QuantMode.ASYM, offset=offset)",
                             {{"out", "uint8", 8, 32}, {"a", "fp32", 8, 32, {1, -4}}, scale, offset}, 2),
                 (Values{5, 0}));
        QCOMPARE(cleanValues("pl.dequant(out, a, scale, offset)",
                             {{"out", "fp32", 8, 32}, {"a", "int8", 8, 32, {5, -1}}, scale, offset}, 2),
                 (Values{4, -8}));
    }

    void selectionDropsWhatItDoesNotTake() {
        std::vector<Tile> tiles = row("fp32", {1, 5});
        tiles.push_back({"mask", "uint8", 1, 32});
        QCOMPARE(cleanValues("pl.gt(mask, a, 2.0); pl.select(out, mask, a, -1.0, tmp)", tiles, 2), (Values{-1, 5}));
        QCOMPARE(outcomeOf("pl.gt(mask, a, 0.0); pl.select(out, mask, a, tmp, tmp)", tiles).rules, "");
        QCOMPARE(outcomeOf("pl.gt(mask, a, 2.0); pl.select(out, mask, a, tmp, tmp)", tiles).rules, "undefined-result");
    }

    void reducesRowsAndColumns() {
        const Tile source{"a", "fp32", 8, 200, counting(1600)};
        const Tile tmp{"tmp", "fp32", 8, 200};
        QCOMPARE(cleanValues("pl.sum(out, a, tmp)", {{"out", "fp32", 8, 1}, source, tmp}, 2), (Values{19900, 59900}));
        QCOMPARE(cleanValues("pl.col_sum(out, a, tmp)", {{"out", "fp32", 1, 200}, source, tmp}, 2),
                 (Values{5600, 5608}));
        const Tile peaks{"a", "fp32", 8, 200, {1, 7, 7}};
        QCOMPARE(cleanValues("pl.argmax(out, a, tmp)", {{"out", "int32", 8, 1}, peaks, tmp}, 3), (Values{1, 0, 0}));
        QCOMPARE(cleanValues("pl.argmin(out, a, tmp, dim=1)", {{"out", "int32", 1, 200}, peaks, tmp}, 3),
                 (Values{0, 1, 2}));
    }

    void onlyFillpadWritesPadding() {
        const std::vector<Tile> tiles{{"out", "fp32", 8, 1},
                                      {"a", "fp32", 8, 8, {-3}},
                                      {"part", "fp32", 8, 8, {}, "pad=pl.TilePad.min"},
                                      {"tmp", "fp32", 8, 8}};
        const std::string tail = "pl.set_validshape(a, [7, 5]); pl.set_validshape(part, [7, 5]); pl.add(part, a, 1.0); "
                                 "pl.set_validshape(part, [8, 8]); ";
        const std::string reduce = "pl.maximum(out, part, tmp, dim=0)";
        QCOMPARE(outcomeOf(tail + reduce, tiles).rules, "undefined-result");
        QCOMPARE(cleanValues(tail + "pl.fillpad(part, a); " + reduce, tiles, 8),
                 (Values{-3, -3, -3, -3, -3, -3, -3, -infinity}));
    }

    void rearranges() {
        QCOMPARE(cleanValues("pl.transpose(out, a)", {{"out", "fp32", 16, 8}, {"a", "fp32", 8, 16, counting(128)}}, 9),
                 (Values{0, 16, 32, 48, 64, 80, 96, 112, 1}));
        QCOMPARE(cleanValues("pl.gathermask(out, a, pattern_mode=4)",
                             {{"out", "fp32", 2, 8}, {"a", "fp32", 2, 32, counting(64)}}, 9),
                 (Values{1, 5, 9, 13, 17, 21, 25, 29, 33}));
        QCOMPARE(cleanValues("pl.gatherb(out, a, at)",
                             {{"out", "fp32"}, {"a", "fp32", 1, 16, counting(16)}, {"at", "uint32", 1, 8, {32, 0}}}, 9),
                 (Values{8, 9, 10, 11, 12, 13, 14, 15, 0}));
        QCOMPARE(computed("pl.gather(out, a, b, tmp)", "int32", {5, 6, 7}, {2, 31, 0}), (Values{7, 6, 5}));
        QCOMPARE(computed("pl.fill_index(b, 0); pl.sub(b, b, 31); pl.abs(b, b); pl.scatter(out, a, b)", "int32",
                          {5, 6, 7, 8}),
                 (Values{8, 7, 6, 5}));
    }

    void anIndexMustBeInsideAndDefined() {
        QCOMPARE(outcomeOf("pl.gather(out, a, b, tmp)", row("int32", {1}, {32})).rules, "out-of-bounds");
        QCOMPARE(outcomeOf("pl.scatter(out, a, b)", row("int32", {1}, {-1})).rules, "out-of-bounds");
        QVERIFY(outcomeOf("pl.gather(out, a, tmp)", row("int32", {1})).rules.find("undefined-result") !=
                std::string::npos);
    }

    void gathersByComparison() {
        QCOMPARE(cleanValues("pl.gather(out, a, key, size, tmp, cmp_mode=4, offset=100)",
                             {{"out", "uint32", 1, 64, {0}},
                              {"a", "int32", 1, 64, counting(64)},
                              {"key", "uint32", 1, 8, {61}},
                              {"size", "uint32", 1, 8},
                              {"tmp", "uint32", 1, 64}},
                             3),
                 (Values{162, 163, 0}));
    }

    void sortsAndMerges() {
        Values values;
        for (int index = 0; index < 128; ++index)
            values.push_back(index * 37 % 128);
        const std::vector<Tile> tiles{{"out", "fp32", 1, 128},  {"a", "fp32", 1, 128, values}, {"at", "uint32", 1, 128},
                                      {"runs", "fp32", 1, 256}, {"whole", "fp32", 1, 256},     {"tmp", "fp32", 1, 512}};
        const std::string sort =
            "pl.fill_index(at, 0); pl.sort32(runs, a, at); pl.mrgsort(whole, runs, block_len=64); ";
        Values descending = counting(128);
        std::ranges::reverse(descending);
        QCOMPARE(cleanValues(sort + "pl.gathermask(out, whole, pattern_mode=1)", tiles, 128), descending);
        QCOMPARE(cleanValues(sort + "pl.gathermask(at, whole, pattern_mode=2); pl.gather(out, a, at)", tiles, 128),
                 descending);
        QCOMPARE(cleanValues(sort + "pl.mrgsort2(runs, whole, tmp, whole); pl.gathermask(out, runs, pattern_mode=1)",
                             tiles, 4),
                 (Values{127, 127, 126, 126}));
    }

    void histogramsAccumulate() {
        const std::vector<Tile> tiles{{"out", "uint32", 1, 256},
                                      {"a", "uint16", 1, 16, {0x0001, 0x0200, 0x0202, 0x0202}},
                                      {"at", "uint8", 32, 1, {2}}};
        QCOMPARE(cleanValues("pl.histogram(out, a, at, is_msb=True)", tiles, 4), (Values{4, 4, 16, 16}));
        QCOMPARE(cleanValues("pl.histogram(out, a, at, is_msb=False)", tiles, 4), (Values{4, 4, 12, 12}));
    }

    void simtRoundsToItsOperandsDtype() {
        QCOMPARE(simt("sqrt(x)", "fp16", "fp16", {2}), 1448.0 / 1024);
        QCOMPARE(simt("atan2(x, y)", "fp32", "fp32", {1, -1}), double{static_cast<float>(0.75 * std::numbers::pi)});
        QCOMPARE(simt("norm3d(x, y, x)", "fp32", "fp32", {2, 1}), 3);
        QCOMPARE(simt("normcdfinv(x)", "fp32", "fp32", {1}), infinity);
        QCOMPARE(simt("sinpi(x)", "fp32", "fp32", {1001.5}), -1);
        QCOMPARE(simt("ldexp(x, 3)", "fp32", "fp32", {1.5}), 12);
        QCOMPARE(simt("round(x)", "fp32", "fp32", {-2.5}), -3);
        QCOMPARE(simt("signbit(x)", "fp32", "int32", {-0.0}), 1);
        QCOMPARE(simt("cast(x, pl.DT_INT32, mode=pl.RoundMode.CAST_FLOOR)", "fp32", "int32", {-0.5}), -1);
        QCOMPARE(simt("bitcast(x, pl.DT_UINT32)", "fp32", "uint32", {1}), 0x3f800000);
        QCOMPARE(simtOutcome("cast(x, pl.DT_INT32)", "fp32", "int32", {1e10}).rules, "not-modelled");
    }

    void lanesOfAWarpMeet() {
        const auto lanes = [](std::string body, const std::vector<int>& places) {
            boost::replace_all(body, "\n", "\n    ");
            DryKernel kernel(fmt::format(R"(
@pl.simt.function(max_threads=40)
def work(y):
    me = pl.simt.linear_thread_idx()
    {}

@pl.jit()
def k(y: pl.Tensor[[1, 40], pl.DT_INT64]):
    with pl.section_vector():
        work[40](y)
)",
                                         body));
            const std::string rules = kernel.input("int64", {1, 40}, {0}).rules();
            Values chosen;
            for (const int place : places)
                chosen.push_back(kernel.valuesOf(0).at(place));
            return rules.empty() ? fmt::to_string(fmt::join(chosen, " ")) : rules;
        };
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_reduce_add(me)", {0, 31, 32}), "496 496 284");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_reduce_max(me) - pl.simt.warp_reduce_min(me)", {0, 39}), "31 7");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_shfl(me, 11, 8)", {0, 9, 39}), "3 11 35");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_shfl_up(me, 2, 4)", {1, 2, 5, 7}), "1 0 5 5");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_shfl_down(me, 1, width=8)", {0, 7, 39}), "1 7 39");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_shfl_xor(me, 4)", {1, 6, 33}), "5 2 37");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_shfl_down(me, 1)", {}), "undefined-result");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_ballot(me % 32 < 3)", {0, 39}), "7 7");
        CHECK_TEXT(lanes("y[0, me] = 2 * pl.simt.warp_all(me < 35) + pl.simt.warp_any(me > 35)", {0, 39}), "2 1");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.lanemask_le() ^ pl.simt.lanemask_gt()", {5}), "4294967295");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.lanemask_lt() + pl.simt.lanemask_eq()", {5, 33}), "63 3");
        // The odd lanes skip the branch, and must wait for the even ones before the next round.
        CHECK_TEXT(lanes("for turn in pl.range(2):\n    y[0, me] = pl.simt.warp_reduce_add(1)\n    if me % 2 == 0:\n"
                         "        y[0, me] = pl.simt.warp_active_mask()",
                         {1, 32, 33}),
                   "32 85 8");
        CHECK_TEXT(lanes("y[0, me] = pl.simt.warp_reduce_add(1)\npl.simt.syncthreads()\nv = y[0, 39 - me]\n"
                         "y[0, me] = pl.simt.warp_reduce_min(v)",
                         {0}),
                   "8");
    }

    void atomicCountersGoRound() {
        DryKernel kernel(R"(
@pl.simt.function(max_threads=7)
def count(y):
    pl.simt.atomic_inc(y[0, 0], 4)
    pl.simt.atomic_dec(y[0, 1], 4)

@pl.jit()
def k(y: pl.Tensor[[1, 2], pl.DT_UINT32]):
    with pl.section_vector():
        count[7](y)
)");
        CHECK_TEXT(kernel.input("uint32", {1, 2}, {0}).rules(2), "");
        QCOMPARE(kernel.valuesOf(0), (Values{4, 1}));
    }

    void simtComputesOnBits() {
        QCOMPARE(simt("min(x, y)", "int32", "int32", {3, -4}), -4);
        QCOMPARE(simt("abs(x)", "int32", "int32", {-4}), 4);
        QCOMPARE(simt("clz(x)", "int32", "int32", {256}), 23);
        QCOMPARE(simt("ffs(x)", "int32", "int32", {0}), 0);
        QCOMPARE(simt("brev(x)", "uint32", "uint32", {6}), 0x60000000);
        QCOMPARE(simt("mul_hi(x, y)", "int64", "int64", {-0x1p40, 0x1p30}), -64);
        QCOMPARE(simt("mul_hi(x, x)", "uint32", "uint32", {0xffffffff}), 0xfffffffe);
        QCOMPARE(simt("rhadd(x, y)", "int32", "int32", {-3, 0}), -1);
        QCOMPARE(simt("byte_perm(x, y, 0x0541)", "uint32", "uint32", {0x44332211, 0x88776655}), 0x11665522);
    }

    void aFieldCalledShapeIsNoTensorsShape() {
        DryKernel kernel(R"(
from dataclasses import dataclass

@dataclass
class Tiling:
    shape: int[2]

@pl.jit()
def k(out: pl.Tensor[[1, 1], pl.DT_INT32], tiling: Tiling):
    with pl.section_vector():
        out[0, 0] = tiling.shape[1]
)");
        const run::Record tiling{{listOf({Scalar::ofInteger(3), Scalar::ofInteger(5)})}, {"shape"}};
        kernel.output("int32", {1, 1}).argument(std::make_shared<const run::Record>(tiling));
        QCOMPARE(kernel.rules(), "");
        QCOMPARE(kernel.valuesOf(0), Values{5});
    }

    void randomKernelsAgreeWithAPlainReference() {
        for (unsigned seed = 0; seed < 150; ++seed) {
            const std::string difference = RandomKernel(seed).difference();
            QVERIFY2(difference.empty(), fmt::format("seed {}: {}", seed, difference).c_str());
        }
    }
};

QTEST_GUILESS_MAIN(RunTilesTest)
#include "run_tiles_test.moc"
