#include "core/run/session/comparison.h"

#include "core/base/phrase.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace kshelf::run {
namespace {

template <typename Number>
struct Extremes {
    Number least = std::numeric_limits<Number>::max();
    Number most = std::numeric_limits<Number>::lowest();

    void add(Number value) {
        least = std::min(least, value);
        most = std::max(most, value);
    }
};

double valueAt(const Array& values, long long at) {
    if (isFloat(values.dtype))
        return values.reals[at];
    const long long integer = values.integers[at];
    return values.dtype == Dtype::Uint64 ? static_cast<double>(static_cast<unsigned long long>(integer))
                                         : static_cast<double>(integer);
}

double errorAt(const Array& actual, const Array& expected, long long at) {
    const double ours = valueAt(actual, at);
    const double theirs = valueAt(expected, at);
    // Large integers that differ may be one double.
    if (!isFloat(actual.dtype))
        return std::max(std::abs(ours - theirs), actual.integers[at] != expected.integers[at] ? 1.0 : 0.0);
    if (ours == theirs || (std::isnan(ours) && std::isnan(theirs)))
        return 0;
    return std::isfinite(ours - theirs) ? std::abs(ours - theirs) : std::numeric_limits<double>::infinity();
}

std::string elementText(const HostTensor& tensor, long long at) {
    const long long inPiece = at % HostTensor::piece;
    const Array values = tensor.pieceAt(at - inPiece);
    if (isFloat(values.dtype))
        return fmt::to_string(values.reals[inPiece]);
    return values.dtype == Dtype::Uint64 ? fmt::to_string(static_cast<unsigned long long>(values.integers[inPiece]))
                                         : fmt::to_string(values.integers[inPiece]);
}

/// The elements that are outside the tolerance. They are added in order.
class Outliers final {
public:
    Outliers(const Shape& shape, const Output& output)
        : m_shape(shape), m_parts(output.parts), m_ahead(m_parts), m_indices(shape.size()) {}

    void add(long long at, double error, double ratio) {
        ++count;
        appendRange(ranges, {at, at + 1});
        if (error > worstError) {
            worstError = error;
            worst = at;
        }
        m_ratios.add(std::isfinite(ratio) ? ratio : 0);
        for (long long rest = at, axis = std::ssize(m_shape); axis-- > 0; rest /= m_shape[axis])
            m_indices[axis].add(rest % m_shape[axis]);
        while (!m_ahead.empty() && m_ahead.front().end <= at)
            m_ahead = m_ahead.subspan(1);
        if (m_ahead.empty() || at < m_ahead.front().begin)
            ++m_unwritten;
        else
            m_writers.add(m_ahead.front().core);
    }

    /// A sentence for each thing that they have in common.
    std::vector<std::string> pattern(const std::vector<std::string>& cores) const {
        std::vector<std::string> sentences;
        for (std::size_t axis = 0; count > 1 && axis < m_shape.size(); ++axis) {
            if (isBunched(axis))
                sentences.push_back(describeAxis(axis));
        }
        const auto isOthers = [&](const Written& part) { return part.core != m_writers.least; };
        if (m_unwritten == count)
            sentences.push_back(phrase("No core stored any of them."));
        else if (m_unwritten > 0)
            sentences.push_back(phrase("No core stored {} of them.", m_unwritten));
        else if (m_writers.least == m_writers.most && std::ranges::any_of(m_parts, isOthers))
            sentences.push_back(phrase("All were stored by {}.", cores.at(m_writers.least)));
        if (count > 1 && sentences.empty())
            sentences.push_back(phrase("They are spread over the whole output."));
        if (count > 1 && m_ratios.most - m_ratios.least < std::abs(m_ratios.most) / 200)
            sentences.push_back(phrase("Each is about {} times what was expected.",
                                       fmt::format("{:.4g}", (m_ratios.least + m_ratios.most) / 2)));
        return sentences;
    }

    long long count = 0;
    long long worst = 0;
    double worstError = 0;
    std::vector<ElementRange> ranges;

private:
    long long spanOf(std::size_t axis) const { return m_indices[axis].most - m_indices[axis].least + 1; }

    /// Scattered errors may miss an axis's ends by chance, so a wide range counts only if they nearly fill it.
    bool isBunched(std::size_t axis) const {
        long long box = 1;
        for (std::size_t each = 0; each < m_shape.size(); ++each)
            box *= spanOf(each);
        return spanOf(axis) < m_shape[axis] && (2 * spanOf(axis) <= m_shape[axis] || 10 * count >= 9 * box);
    }

    std::string describeAxis(std::size_t axis) const {
        const auto [least, most] = m_indices[axis];
        const std::size_t fromEnd = m_shape.size() - axis;
        std::string place = least == most ? phrase("index {} of axis {}", least, axis)
                                          : phrase("{} to {} of axis {}", least, most, axis);
        if (m_shape.size() > 1 && fromEnd == 1)
            place = least == most ? phrase("column {}", least) : phrase("columns {} to {}", least, most);
        if (fromEnd == 2)
            place = least == most ? phrase("row {}", least) : phrase("rows {} to {}", least, most);
        return most + 1 == m_shape[axis] ? phrase("All lie in the tail: {}.", place) : phrase("All lie in {}.", place);
    }

    const Shape& m_shape;
    std::span<const Written> m_parts;
    std::span<const Written> m_ahead;
    std::vector<Extremes<long long>> m_indices;
    Extremes<double> m_ratios;
    Extremes<std::size_t> m_writers;
    long long m_unwritten = 0;
};

} // namespace

Tolerance toleranceOf(Dtype dtype) {
    switch (dtype) {
    case Dtype::Fp32:
        return {0x1p-10, 0x1p-16, 0.01};
    case Dtype::Fp16:
        return {0x1p-9, 0x1p-9, 0.1};
    case Dtype::Bf16:
        return {0x1p-6, 0x1p-6, 1};
    default:
        return {};
    }
}

Comparison compare(const std::string& name, const HostTensor& actual, const HostTensor& expected,
                   const Tolerance& tolerance, const Output& output, const std::vector<std::string>& cores) {
    Comparison result;
    Outliers outliers(actual.shape(), output);
    double largestValue = 0;
    for (long long first = 0; first < actual.size(); first += HostTensor::piece) {
        const Array ours = actual.pieceAt(first);
        Array theirs = expected.pieceAt(first);
        // These must be exact, which they can be only against a reference that is as coarse.
        if (isFloat(ours.dtype) && bitsOf(ours.dtype) <= 8)
            theirs = converted(theirs, ours.dtype);
        for (long long at = 0; at < ours.size(); ++at) {
            const double error = errorAt(ours, theirs, at);
            const double wanted = valueAt(theirs, at);
            const double size = std::isfinite(wanted) ? std::abs(wanted) : 0;
            largestValue = std::max(largestValue, size);
            result.largestError = std::max(result.largestError, error);
            if (error > tolerance.absolute + tolerance.relative * size)
                outliers.add(first + at, error, size > 0 ? valueAt(ours, at) / wanted : 0);
        }
    }
    result.outside = outliers.count;
    // A sum that cancels is off in proportion to its terms. A wrong tail is off by more, however short it is.
    const double stray = std::min(tolerance.stray, tolerance.absolute + tolerance.relative * largestValue);
    if (100 * outliers.count <= actual.size() && outliers.worstError <= stray)
        return result;
    result.mismatch = phrase("`{}` is not as expected in {} of {} elements. The worst is [{}]: {}, not {}.", name,
                             outliers.count, actual.size(), indexText(actual.shape(), outliers.worst),
                             elementText(actual, outliers.worst), elementText(expected, outliers.worst));
    for (const std::string& sentence : outliers.pattern(cores))
        result.mismatch += ' ' + sentence;
    result.wrong = std::move(outliers.ranges);
    return result;
}

} // namespace kshelf::run
