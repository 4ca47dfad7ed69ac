// Comparisons, which make a mask.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <utility>

namespace kshelf::run::vf {
namespace {

/// For which outcomes a comparison holds.
struct Relation {
    const char* name;
    bool less;
    bool equal;
    bool greater;
    bool unordered;
};

constexpr Relation relations[] = {
    {"vf.eq", false, true, false, false}, {"vf.ne", true, false, true, true},   {"vf.lt", true, false, false, false},
    {"vf.le", true, true, false, false},  {"vf.gt", false, false, true, false}, {"vf.ge", false, true, true, false},
};

template <typename T>
bool holds(const Relation& relation, T a, T b) {
    if (a == b)
        return relation.equal;
    if (a < b)
        return relation.less;
    return a > b ? relation.greater : relation.unordered;
}

template <typename T>
void compareAs(Step& step, const Relation& relation, Register& result) {
    const int width = widthOf(result.dtype);
    Lanes<T> a;
    Lanes<T> b;
    // Registers are taken bit for bit as the dtype that is compared.
    const auto read = [&](std::string_view parameter, Lanes<T>& to) {
        const Operand& operand = operandOf(step, parameter);
        if (registerIn(&operand) == nullptr)
            return readOperand(step, operand, result, to);
        readLanes(dataOf(step, parameter), result.dtype, to);
        inherit(result, dataOf(step, parameter), width);
    };
    read("src0", a);
    read("src1", b);
    for (int lane = 0; lane < registerBytes / width; ++lane) {
        const bool isTrue = result.dtype == Dtype::Uint64
                                ? holds<std::uint64_t>(relation, static_cast<std::uint64_t>(a[lane]),
                                                       static_cast<std::uint64_t>(b[lane]))
                                : holds(relation, a[lane], b[lane]);
        setBits(result, lane, width, isTrue ? 1 : 0);
    }
}

void compare(Step& step, const Relation& relation) {
    Dtype compared = dataOf(step, "src0").dtype;
    Result result = newResult(step, compared, true);
    // The compiler drops `cmp_dtype` when the other side is a scalar.
    if (const auto chosen = step.dtype("cmp_dtype"); chosen && registerIn(step.find("src1")) != nullptr)
        compared = *chosen;
    if (bitsOf(compared) < (isFloat(compared) ? 16 : 8))
        lacksDtype(step, compared);
    const Dtype declared = std::exchange(result->dtype, compared);
    if (isFloat(compared))
        compareAs<double>(step, relation, *result);
    else
        compareAs<long long>(step, relation, *result);
    result->dtype = declared;
    applyMask(step, *result, maskOf(step), widthOf(compared));
    yieldResult(step, std::move(result));
}

} // namespace

void addComparisons(Operations& operations) {
    for (const Relation& relation : relations)
        operations[relation.name] = [&relation](Step& step) { compare(step, relation); };
}

} // namespace kshelf::run::vf
