#include "core/run/engine/outputs.h"

#include "core/base/phrase.h"
#include "core/run/engine/device.h"
#include "core/run/model/origins.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace kshelf::run {
namespace {

class Examination final {
public:
    Examination(Device& device, std::size_t parameter)
        : m_device(device), m_parameter(device.function().parameters[parameter]),
          m_tensor(std::get<Tensor>(device.launch().arguments[parameter])), m_placement(device.placements()[parameter]),
          m_bits(bitsOf(m_tensor.dtype)), m_output{.parameter = parameter, .elements = m_placement.size * 8 / m_bits} {}

    Output run(bool isFinished) {
        for (const auto& [address, segment] : m_placement.memory->shadow.segments()) {
            const long long begin = std::max(address - m_placement.begin, 0LL);
            const long long end = std::min(segment.end - m_placement.begin, m_placement.size);
            const auto atomic = std::ranges::find_if(segment.reads, &Mark::isAtomic);
            const Mark& writer = atomic != segment.reads.end() ? *atomic : segment.write;
            if (begin >= end || !writer)
                continue;
            addPart({begin * 8 / m_bits, end * 8 / m_bits, writer.core});
            // What the kernel reads back is its work space, where padding may lie.
            if (isFinished && std::ranges::all_of(segment.reads, &Mark::isAtomic))
                findUndefined(begin, end, writer);
        }
        reportUndefined();
        if (isFinished && m_output.written < m_output.elements && !m_placement.isRead)
            reportUnwritten();
        return std::move(m_output);
    }

private:
    struct Undefined {
        long long count = 0;
        long long first = 0;
        Origin origin = 0;
        std::size_t core = 0;
    };

    void addPart(const Written& part) {
        m_output.written += part.end - part.begin;
        if (!m_output.parts.empty() && m_output.parts.back().end == part.begin &&
            m_output.parts.back().core == part.core)
            m_output.parts.back().end = part.end;
        else if (part.end > part.begin)
            m_output.parts.push_back(part);
    }

    void findUndefined(long long begin, long long end, const Mark& writer) {
        const std::span origins(m_placement.memory->at(m_placement.begin + begin).origins, end - begin);
        if (areDefined(origins))
            return;
        const auto first = std::ranges::find_if(origins, std::identity());
        const Undefined found{0, (begin + (first - origins.begin())) * 8 / m_bits, *first, writer.core};
        m_undefined.try_emplace(writer.operation, found).first->second.count +=
            std::ranges::count_if(origins, std::identity());
        for (long long at = begin; at < end; ++at) {
            if (origins[at - begin] != 0)
                appendRange(m_output.undefined, {at * 8 / m_bits, (at * 8 + 7) / m_bits + 1});
        }
    }

    void reportUndefined() const {
        for (const auto& [operation, undefined] : m_undefined)
            m_device.log().undefined(
                m_device.function().operations[operation].span, m_device.nameOfCore(undefined.core),
                phrase("{} elements of `{}`, from {} on, are computed from bytes that nothing wrote.",
                       (undefined.count * 8 + m_bits - 1) / m_bits, m_parameter.name, indexOf(undefined.first)),
                undefined.origin);
    }

    std::string indexOf(long long flat) const {
        std::vector<long long> index(m_tensor.shape.size());
        for (std::size_t axis = index.size(); axis-- > 0; flat /= std::max(m_tensor.shape[axis], 1LL))
            index[axis] = flat % std::max(m_tensor.shape[axis], 1LL);
        return fmt::format("[{}]", fmt::join(index, ", "));
    }

    /// Rows count over all axes but the last.
    void reportUnwritten() const {
        const long long width = m_tensor.shape.empty() ? 1 : std::max(m_tensor.shape.back(), 1LL);
        long long firstRow = -1;
        long long lastRow = 0;
        long long firstColumn = width;
        long long lastColumn = 0;
        long long next = 0;
        const auto skipTo = [&](long long end) {
            if (end <= next)
                return;
            firstRow = firstRow < 0 ? next / width : firstRow;
            lastRow = (end - 1) / width;
            const bool isInOneRow = next / width == lastRow;
            firstColumn = std::min(firstColumn, isInOneRow ? next % width : 0);
            lastColumn = std::max(lastColumn, isInOneRow ? (end - 1) % width : width - 1);
        };
        for (const Written& part : m_output.parts) {
            skipTo(part.begin);
            next = part.end;
        }
        skipTo(m_output.elements);
        const long long missing = m_output.elements - m_output.written;
        const bool isWholeRows = missing == (lastRow - firstRow + 1) * width && lastRow > firstRow;
        Finding* const finding = m_device.log().add(
            Fault::UnwrittenOutput, m_parameter.span, {},
            isWholeRows
                ? phrase("Rows {} to {} of `{}` are never written: {} of its {} elements.", firstRow, lastRow,
                         m_parameter.name, missing, m_output.elements)
                : phrase(
                      "{} of the {} elements of `{}` are never written. They lie in rows {} to {}, columns {} to {}.",
                      missing, m_output.elements, m_parameter.name, firstRow, lastRow, firstColumn, lastColumn));
        if (finding != nullptr && m_device.launch().suppliesOutputs)
            finding->severity = Severity::Note;
    }

    Device& m_device;
    const ir::Parameter& m_parameter;
    const Tensor& m_tensor;
    const Placement& m_placement;
    long long m_bits;
    Output m_output;
    std::map<std::size_t, Undefined> m_undefined; ///< By the operation that stored them. Counted in bytes.
};

} // namespace

void examineOutputs(Device& device, Report& report) {
    for (std::size_t parameter = 0; parameter < device.placements().size(); ++parameter) {
        if (const Placement& placement = device.placements()[parameter]; placement.memory && placement.isWritten)
            report.outputs.push_back(Examination(device, parameter).run(report.isFinished));
    }
}

} // namespace kshelf::run
