#include "core/ir/device/gemm.h"

#include "core/base/text.h"
#include "core/ir/arithmetic.h"
#include "core/ir/names.h"

#include <algorithm>
#include <array>

namespace kshelf::ir {
namespace {

using Extents = std::array<long long, 2>;

constexpr long long fractalColumns = 16;
constexpr long long elementsPerScale = 32;
// More than any L1 has room for.
constexpr long long longestAxis = 1 << 20;
constexpr long long mostSplits = 256;

class Gemm final {
public:
    Gemm(Evaluator& evaluator, DeviceDomain& domain, const Function& kernel, bool isScaled, const Arguments& arguments)
        : m_evaluator(evaluator), m_domain(domain), m_kernel(kernel), m_isScaled(isScaled), m_arguments(arguments) {}

    bool canExpand() {
        const auto starts = flag("init", true);
        const auto turnsLeft = flag("trans_a", false);
        const auto turnsRight = flag("trans_b", false);
        if (!hasItsArguments() || !starts || !turnsLeft || !turnsRight)
            return false;
        m_starts = *starts;
        m_left = {m_arguments.at(1), *turnsLeft};
        m_right = {m_arguments.at(2), *turnsRight};
        const auto left = extentsOf(m_left);
        const auto right = extentsOf(m_right);
        if (!left || !right || (*left)[1] != (*right)[0] || (given("bias") != nullptr && !m_starts))
            return false;
        m_m = extent("m", (*left)[0]);
        m_k = extent("k", (*left)[1]);
        m_n = extent("n", (*right)[1]);
        if (given("splitn") == nullptr)
            return given("splitk") == nullptr || canSplit("splitk", m_k);
        return canSplit("splitn", m_n) && given("splitn")->integer % fractalColumns == 0 && given("m") == nullptr &&
               given("splitk") == nullptr && given("bias") == nullptr &&
               shapeOf(m_arguments.at(0)) == Extents{(*left)[0], (*right)[1]};
    }

    void expand() {
        const Value accumulator = m_arguments.at(0);
        const Value left = viewOf(m_left);
        const Value right = viewOf(m_right);
        narrow(accumulator, m_m, m_n);
        if (const Value columns = given("splitn"))
            return splitColumns(accumulator, left, right, columns->integer);
        if (const Value depth = given("splitk"))
            return splitDepth(accumulator, left, right, depth->integer);
        Values staged{stage("l0a", left, m_m, m_k), stage("l0b", right, m_k, m_n)};
        if (m_isScaled) {
            const Value groups =
                m_evaluator.operate(Operator::FloorDivide, m_k, number(elementsPerScale), m_arguments.span);
            staged.push_back(stage("scale_a", m_arguments.at(3), m_m, groups));
            staged.push_back(stage("scale_b", m_arguments.at(4), groups, m_n));
        }
        multiply(accumulator, staged, m_starts);
    }

private:
    /// An operand in L1.
    struct Factor {
        Value tile = nullptr;
        bool isTransposed = false;
    };

    Value given(std::string_view keyword) const { return m_arguments.find(keyword); }
    Value number(long long value) const { return m_evaluator.terms().integer(value); }
    Value pair(Value first, Value second) const { return m_evaluator.terms().list(Values{first, second}); }

    std::optional<bool> flag(std::string_view keyword, bool otherwise) const {
        return given(keyword) != nullptr ? truthOf(given(keyword)) : otherwise;
    }

    Value extent(std::string_view keyword, long long otherwise) const {
        return given(keyword) != nullptr ? given(keyword) : number(otherwise);
    }

    bool hasItsArguments() const {
        const auto isKnown = [&](const Argument& each) {
            return isOneOf(each.keyword, {"", "l0a", "l0b", "m", "n", "k", "init", "trans_a", "trans_b"}) ||
                   (m_isScaled ? isOneOf(each.keyword, {"scale_a", "scale_b"})
                               : isOneOf(each.keyword, {"splitn", "splitk", "bias"}));
        };
        Values tiles = m_arguments.positional();
        const bool hasAll = tiles.size() == (m_isScaled ? 5 : 3) && m_arguments.rest == nullptr;
        tiles.insert(tiles.end(), {given("l0a"), given("l0b")});
        if (m_isScaled)
            tiles.insert(tiles.end(), {given("scale_a"), given("scale_b")});
        return hasAll && std::ranges::all_of(m_arguments.list, isKnown) &&
               std::ranges::all_of(tiles, [&](Value tile) { return tile != nullptr && shapeOf(tile); });
    }

    bool canSplit(std::string_view keyword, Value whole) const {
        const auto step = given(keyword)->asInteger();
        return step > 0 && step <= longestAxis && whole->asInteger() > 0 && whole->integer <= longestAxis &&
               whole->integer / *step <= mostSplits;
    }

    /// As declared: of a slot, a group, or a `reinterpret` of either.
    std::optional<Extents> shapeOf(Value value) const {
        std::vector<long long> shape;
        if (value->is(Kind::Slot) || value->is(Kind::Group)) {
            shape = m_kernel.tiles[value->integer].shape;
        } else if (value->is(Kind::Item) && value->integer == 0) {
            return shapeOf(value->items[0]);
        } else if (value->is(Kind::Result)) {
            const Operation& view = m_evaluator.output().operations[value->integer];
            const Arguments arguments{.list = view.arguments};
            if (view.name != "reinterpret" || arguments.at(0) == nullptr)
                return std::nullopt;
            if (arguments.find("shape") == nullptr)
                return shapeOf(arguments.at(0));
            shape = arguments.find("shape")->asIntegers().value_or(shape);
        }
        return shape.size() == 2 ? std::optional(Extents{shape[0], shape[1]}) : std::nullopt;
    }

    std::optional<Extents> extentsOf(const Factor& factor) const {
        auto shape = shapeOf(factor.tile);
        if (shape && factor.isTransposed)
            std::ranges::reverse(*shape);
        return shape;
    }

    /// Each stands where the call does.
    Value issue(std::string_view name, const Values& positional, std::vector<Argument> keywords = {}) const {
        const Span callee = m_arguments.calleeSpan;
        Operation operation{.name = name,
                            .partOf = m_isScaled ? "gemm_mx" : "gemm",
                            .span = m_arguments.span,
                            .nameSpan = {callee.begin + (m_kernel.textOf(callee).rfind('.') + 1), callee.end}};
        for (const Value value : positional)
            operation.arguments.push_back({.value = value});
        std::ranges::move(keywords, std::back_inserter(operation.arguments));
        for (Argument& argument : operation.arguments)
            argument.span = m_arguments.span;
        return m_evaluator.addOperation(std::move(operation));
    }

    Value viewOf(const Factor& factor) const {
        if (!factor.isTransposed)
            return factor.tile;
        const auto [rows, columns] = extentsOf(factor).value_or(Extents());
        return issue("reinterpret", {factor.tile},
                     {{.keyword = "shape", .value = pair(number(rows), number(columns))},
                      {.keyword = "layout", .value = m_evaluator.terms().name(dslName("ZN"))}});
    }

    void narrow(Value tile, Value rows, Value columns) const { issue("set_validshape", {tile, pair(rows, columns)}); }

    /// Moves the operand into the tile that the keyword names, or into the next slot of that group.
    Value stage(std::string_view keyword, Value from, Value rows, Value columns, Extents at = {}) const {
        const Value named = given(keyword);
        const Value to =
            m_domain.groupUnder(named) != nullptr ? m_domain.slotOf(named, "next", m_arguments.span) : named;
        narrow(to, rows, columns);
        const bool isWhole = at == Extents{} && shapeOf(to) == shapeOf(from);
        issue("move", isWhole ? Values{to, from} : Values{to, from, pair(number(at[0]), number(at[1]))});
        return to;
    }

    void multiply(Value accumulator, Values operands, bool starts) const {
        operands.insert(operands.begin(), starts ? 1 : 2, accumulator);
        if (starts && given("bias") != nullptr)
            operands.push_back(given("bias"));
        if (m_isScaled)
            issue(starts ? "matmul_mx" : "matmul_mx_acc", operands);
        else
            issue(starts ? "matmul" : "matmul_acc", operands);
    }

    void splitDepth(Value accumulator, Value left, Value right, long long step) const {
        for (long long first = 0; first < m_k->integer; first += step) {
            const Value depth = number(std::min(step, m_k->integer - first));
            multiply(accumulator,
                     {stage("l0a", left, m_m, depth, {0, first}), stage("l0b", right, depth, m_n, {first, 0})},
                     m_starts && first == 0);
        }
    }

    /// Each strip of the accumulator is a tile of its own, of whole fractals.
    void splitColumns(Value accumulator, Value left, Value right, long long step) const {
        const Value staged = stage("l0a", left, m_m, m_k);
        const auto between = [&](Value begin, Value end) {
            return m_evaluator.terms().make({.kind = Kind::Slice}, {begin, end, m_evaluator.terms().none()});
        };
        for (long long first = 0; first < m_n->integer; first += step) {
            const long long width =
                (std::min(step, m_n->integer - first) + fractalColumns - 1) / fractalColumns * fractalColumns;
            const Value part = m_evaluator.itemOf(
                accumulator, pair(between(number(0), m_m), between(number(first), number(first + width))),
                m_arguments.span);
            const Value strip = issue("reinterpret", {part}, {{.keyword = "shape", .value = pair(m_m, number(width))}});
            multiply(strip, {staged, stage("l0b", right, m_k, number(width), {0, first})}, m_starts);
        }
    }

    Evaluator& m_evaluator;
    DeviceDomain& m_domain;
    const Function& m_kernel;
    bool m_isScaled;
    const Arguments& m_arguments;
    bool m_starts = true;
    Factor m_left;
    Factor m_right;
    Value m_m = nullptr;
    Value m_k = nullptr;
    Value m_n = nullptr;
};

} // namespace

bool expandGemm(Evaluator& evaluator, DeviceDomain& domain, const Function& kernel, std::string_view name,
                const Arguments& arguments) {
    Gemm gemm(evaluator, domain, kernel, name == "gemm_mx", arguments);
    const bool canExpand = gemm.canExpand();
    if (canExpand)
        gemm.expand();
    return canExpand;
}

} // namespace kshelf::ir
