// What a kernel prints.
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/run/engine/views.h"
#include "core/run/model/tile_access.h"
#include "core/run/operations/operations.h"

#include <fmt/printf.h>

#include <algorithm>

namespace kshelf::run {
namespace {

std::string formatted(Step& step) {
    static const Regex piece("(?s)(%[-+ #0]*\\d{0,3}(?:\\.\\d{1,3})?[diuxfp])|.[^%]*");
    const auto* format = std::get_if<Word>(step.find("format_str"));
    const std::vector<const Operand*> values = step.all("args");
    step.ignore("loc");
    std::string text;
    auto next = values.begin();
    for (const Strings& match : piece.all(format != nullptr ? format->text : "")) {
        if (match.size() < 2 || match[1].empty() || next == values.end()) {
            text += match[0];
        } else if (const auto* scalar = std::get_if<Scalar>(*next++); scalar == nullptr || match[1].ends_with('p')) {
            text += "(pointer)";
        } else if (match[1].ends_with('f')) {
            text += fmt::sprintf(match[1], scalar->asReal());
        } else {
            text += fmt::sprintf(match[1], scalar->as(Dtype::Int64).integer);
        }
    }
    return text;
}

/// It only logs, as on the device.
void checkAssertion(Step& step) {
    const std::string message = formatted(step);
    if (step.scalar("condition").asReal() == 0)
        step.print(fmt::format("Assertion failed: {}\n{}{}",
                               step.function().textOf(step.operation().find("condition")->span), message,
                               message.empty() || message.ends_with('\n') ? "" : "\n"));
}

/// The part of a tile or tensor that is dumped, as an offset and an extent for each axis.
struct DumpedWindow {
    DumpedWindow(Step& step, const std::vector<long long>& whole)
        : offsets(step.integers("offsets")), extents(step.integers("shapes")) {
        if (offsets.empty() && extents.empty()) {
            offsets.resize(whole.size());
            extents = whole;
        }
        if (whole.empty() || offsets.size() != whole.size() || extents.size() != whole.size())
            step.lacks(fmt::format("shapes=[{}]", fmt::join(extents, ", ")));
    }

    std::vector<long long> offsets;
    std::vector<long long> extents;
};

constexpr long long mostDumpedRows = 256;
constexpr long long mostDumpedColumns = 1024;

/// A line for each row. What nothing wrote is a question mark.
std::string textOfRows(const Array& array) {
    std::string text;
    for (long long at = 0; at < array.size(); ++at) {
        if (array.origins[at] != 0)
            text += '?';
        else if (isFloat(array.dtype))
            text += fmt::to_string(array.reals[at]);
        else if (isUnsigned(array.dtype))
            text += fmt::to_string(static_cast<std::uint64_t>(array.integers[at]));
        else
            text += fmt::to_string(array.integers[at]);
        text += (at + 1) % array.columns == 0 ? '\n' : ' ';
    }
    return text;
}

std::string textOfTile(Step& step, const TileView& tile, const DumpedWindow& window) {
    const TileView part =
        windowOf(tile, window.offsets[0], window.offsets[1], std::min(window.extents[0], mostDumpedRows),
                 std::min(window.extents[1], mostDumpedColumns));
    return textOfRows(readGrid(openTile(step, part, Access::Read)));
}

/// Rows count over all axes but the last.
std::string textOfTensor(Step& step, const TensorView& tensor, const DumpedWindow& window) {
    if (tensor.layout != "ND" || tensor.strides.back() != 1 || bitsOf(tensor.dtype) < 8)
        return phrase("A dry run does not show what `{}` would print.", step.function().textOf(step.operation().span)) +
               '\n';
    std::string text;
    for (long long row = 0; row < mostDumpedRows && std::ranges::min(window.extents) > 0; ++row) {
        Grid line{.dtype = tensor.dtype,
                  .start = advanced(0, window.offsets.back(), 1),
                  .lines = 1,
                  .length = std::min(window.extents.back(), mostDumpedColumns)};
        long long rest = row;
        for (std::size_t axis = window.extents.size() - 1; axis-- > 0; rest /= window.extents[axis]) {
            const long long index = advanced(rest % window.extents[axis], window.offsets[axis], 1);
            line.start = advanced(line.start, index, tensor.strides[axis]);
        }
        if (rest > 0)
            break;
        text += textOfRows(readGrid(opened(step, tensor, line, Access::Read)));
    }
    return text;
}

void dump(Step& step) {
    for (const char* parameter : {"workspace", "loc", "flag"})
        step.ignore(parameter);
    const auto* const tile = std::get_if<TileView>(step.find("data"));
    const DumpedWindow window(step, tile != nullptr ? std::vector{tile->validRows, tile->validColumns}
                                                    : step.tensor("data").shape);
    const std::string rows =
        tile != nullptr ? textOfTile(step, *tile, window) : textOfTensor(step, step.tensor("data"), window);
    step.print(fmt::format("{}: [{}]\n{}", squeeze(step.function().textOf(step.operation().span)),
                           fmt::join(window.extents, ", "), rows));
}

} // namespace

void addDebugOperations(Operations& operations) {
    operations["printf"] = [](Step& step) { step.print(formatted(step)); };
    operations["pto_assert"] = checkAssertion;
    operations["dump_data"] = dump;
    operations["trap"] = [](Step& step) {
        step.halt(Fault::NotModelled, phrase("The kernel reaches `trap`, which stops it with a device error."));
    };
}

} // namespace kshelf::run
