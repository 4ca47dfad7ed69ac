#include "core/anatomy/memory_table.h"
#include "core/editor/features.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>

namespace kshelf::editor {
namespace {

/// "UB 0x00000..0x10000", with slots that follow one another as one run.
std::string addressesOf(const ir::Tile& tile) {
    std::vector<ByteRange> runs;
    for (const ir::Slot& slot : tile.slotList) {
        if (runs.empty() || runs.back().end() != slot.address)
            runs.push_back({slot.address.value_or(0)});
        runs.back().bytes += tile.bytes.value_or(0);
    }
    Strings texts;
    for (const ByteRange& run : runs)
        texts.push_back(hexAddress(run.address) + ".." + hexAddress(run.end()));
    return fmt::format("{} {}", spaceName(tile.space), boost::join(texts, ", "));
}

} // namespace

std::vector<Hint> addressHints(const Document& document, Range range) {
    constexpr std::size_t longestLabel = 80;
    if (!document.isPython())
        return {};
    // A declaration in a helper or a loop may make several tiles.
    std::map<std::pair<int, int>, Strings> labels;
    for (const auto& function : document.source()->functions()) {
        for (const ir::Tile& tile : function ? std::span(function->tiles) : std::span<const ir::Tile>()) {
            const Position end = function->rangeOf(function->operations[tile.declaration].span).end;
            if (LineRange{range.begin.line, range.end.line}.holds(end.line))
                appendOnce(labels[{end.line, end.column}], tile.isPlaced() ? addressesOf(tile) : "?");
        }
    }
    std::vector<Hint> hints;
    for (const auto& [place, texts] : labels) {
        if (texts != Strings{"?"})
            hints.push_back({{place.first, place.second}, shorten(boost::join(texts, "; "), longestLabel)});
    }
    return hints;
}

} // namespace kshelf::editor
