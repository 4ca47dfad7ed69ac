// A sort's record is two 32-bit words: the value in the low bits of the first, and its index in the second.
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kshelf::run::tile {
namespace {

struct SortRecord {
    float value = 0;
    std::array<long long, 2> words{};
    std::array<Origin, 2> origins{};
};

using SortRecords = std::vector<SortRecord>;

Dtype valueDtype(Step& step) {
    const Dtype dtype = step.tile("dst").dtype;
    requireDtype(step, "dst", dtype == Dtype::Fp16 || dtype == Dtype::Fp32);
    return dtype;
}

SortRecord recordOf(Step& step, Dtype dtype, std::array<long long, 2> words, std::array<Origin, 2> origins) {
    const float value = origins[0] == 0 ? realOfBits(static_cast<std::uint32_t>(words[0]), dtype) : 0;
    if (std::isnan(value))
        step.lacks("isnan(src)");
    return {value, words, origins};
}

/// One undefined value makes the order of all undefined.
void spreadOrigin(std::span<SortRecord> records) {
    Origin largest = 0;
    for (const SortRecord& record : records)
        largest = std::max(largest, record.origins[0]);
    for (SortRecord& record : records)
        record.origins = {largest, std::max(largest, record.origins[1])};
}

SortRecords readRecords(Step& step, const TileView& tile) {
    if (tile.dtype != valueDtype(step) || tile.validRows != 1)
        step.lacks("src.dtype != dst.dtype or src.valid_shape[0] != 1");
    const Array words = readTile(step, retyped(tile, Dtype::Uint32));
    SortRecords records;
    for (long long at = 0; at + 1 < words.size(); at += 2)
        records.push_back(recordOf(step, tile.dtype, {words.integers[at], words.integers[at + 1]},
                                   {words.origins[at], words.origins[at + 1]}));
    return records;
}

void writeRecords(Step& step, const TileView& tile, const SortRecords& records, long long rows) {
    Array words(Dtype::Uint32, rows, rows == 0 ? 0 : std::ssize(records) * 2 / rows);
    for (long long at = 0; at < words.size(); ++at) {
        words.integers[at] = records[at / 2].words.at(at % 2);
        words.origins[at] = records[at / 2].origins.at(at % 2);
    }
    writeTile(step, retyped(tile, Dtype::Uint32), words);
}

void sort32(Step& step) {
    constexpr long long run = 32;
    const Dtype dtype = valueDtype(step);
    const TileView& dst = step.tile("dst");
    const TileView& src = step.tile("src");
    const TileView& idx = step.tile("idx");
    requireDtype(step, "src", src.dtype == dtype);
    requireDtype(step, "idx", bitsOf(idx.dtype) == 32);
    const bool hasTmp = step.find("tmp") != nullptr;
    // Without a work tile, a last run that is short is left out.
    const long long columns = hasTmp ? src.validColumns : src.validColumns / run * run;
    const Array values = readTile(step, window(asBits(src), dst.validRows, columns));
    const Array indices = readTile(step, window(asBits(idx), idx.validRows == 1 ? 1 : dst.validRows, columns));
    if (columns % run != 0)
        spoilTile(step, step.tile("tmp"));

    SortRecords records;
    for (long long at = 0; at < values.size(); ++at) {
        const long long index = at % indices.size();
        records.push_back(recordOf(step, dtype, {values.integers[at], indices.integers[index]},
                                   {values.origins[at], indices.origins[index]}));
    }
    for (long long row = 0; row < values.rows; ++row) {
        for (long long first = 0; first < columns; first += run) {
            const auto part = std::span(records).subspan(row * columns + first, std::min(run, columns - first));
            std::ranges::stable_sort(part, std::greater(), &SortRecord::value);
            spreadOrigin(part);
        }
    }
    writeRecords(step, dst, records, values.rows);
}

/// Takes the largest head again and again, so lists that are not sorted give what they give on the device.
SortRecords merged(std::vector<std::span<const SortRecord>> lists, bool stopsAtEnd) {
    SortRecords result;
    const auto isEmpty = [](std::span<const SortRecord> list) { return list.empty(); };
    Origin undecided = 0;
    while (!(std::erase_if(lists, isEmpty) > 0 && stopsAtEnd) && !lists.empty()) {
        for (const auto& list : lists)
            undecided = std::max(undecided, list.front().origins[0]);
        auto& best = *std::ranges::max_element(lists, {}, [](const auto& list) { return list.front().value; });
        SortRecord& record = result.emplace_back(best.front());
        record.origins = {undecided, std::max(undecided, record.origins[1])};
        best = best.subspan(1);
    }
    return result;
}

void mergeRuns(Step& step) {
    const SortRecords records = readRecords(step, step.tile("src"));
    const long long length = step.integer("block_len");
    const long long perRecord = 64 / bitsOf(valueDtype(step));
    const long long run = length / perRecord;
    if (run < 1 || length % perRecord != 0 || run > std::ssize(records) || std::ssize(records) % (4 * run) != 0)
        lacksOption(step, "block_len", length);
    SortRecords result;
    for (std::span rest(records); !rest.empty(); rest = rest.subspan(4 * run)) {
        const SortRecords part = merged(
            {rest.first(run), rest.subspan(run, run), rest.subspan(2 * run, run), rest.subspan(3 * run, run)}, false);
        result.insert(result.end(), part.begin(), part.end());
    }
    writeRecords(step, step.tile("dst"), result, 1);
}

/// The device merges everything into `tmp`, and copies the window of `dst` from there.
void mergeTiles(Step& step) {
    std::vector<SortRecords> sources{readRecords(step, step.tile("src0")), readRecords(step, step.tile("src1"))};
    for (const Operand* more : step.all("more")) {
        const auto* tile = std::get_if<TileView>(more);
        if (tile == nullptr || sources.size() == 4)
            step.lacks("*more");
        sources.push_back(readRecords(step, *tile));
    }
    const TileView dst = retyped(step.tile("dst"), Dtype::Uint32);
    const TileView tmp = retyped(step.tile("tmp"), Dtype::Uint32);
    writeRecords(step, tmp, merged({sources.begin(), sources.end()}, step.integer("exhausted", 0) != 0), 1);
    const Array result = readTile(step, window(tmp, 1, dst.validColumns));
    spoilTile(step, tmp);
    writeTile(step, dst, result);
}

/// Each row's bin counts the elements whose byte is at most its number.
/// For the lowest byte, only those whose other bytes are as `idx` gives them.
void histogram(Step& step) {
    constexpr long long bins = 256;
    const TileView& src = step.tile("src");
    const TileView& idx = step.tile("idx");
    requireDtype(step, "src", src.dtype == Dtype::Uint16 || src.dtype == Dtype::Uint32);
    requireDtype(step, "dst", step.tile("dst").dtype == Dtype::Uint32);
    requireDtype(step, "idx", idx.dtype == Dtype::Uint8);
    const bool isHighest = step.integer("is_msb") != 0;
    const bool isWide = src.dtype == Dtype::Uint32;
    const Array values = readTile(step, src);
    // One byte for each row of 16-bit elements, and three for all 32-bit ones.
    const Array filter = isHighest ? Array() : readTile(step, window(idx, isWide ? 3 : values.rows, 1));
    Array counts = filled(step, window(step.tile("dst"), values.rows, bins), Scalar::ofInteger(0));
    const long long taken = isHighest ? 0 : bitsOf(src.dtype) / 8 - 1;
    const int shift = isHighest ? bitsOf(src.dtype) - 8 : 0;
    for (long long row = 0; row < values.rows; ++row) {
        Origin origin = originOf(std::span(values.origins).subspan(row * values.columns, values.columns));
        long long wanted = 0;
        for (long long byte = 0; byte < taken; ++byte) {
            wanted = wanted << 8 | filter.integers[isWide ? byte : row];
            origin = std::max(origin, filter.origins[isWide ? byte : row]);
        }
        const auto line = std::span(counts.integers).subspan(row * bins, bins);
        for (const long long value : std::span(values.integers).subspan(row * values.columns, values.columns))
            line[value >> shift & 0xff] += value >> shift >> 8 == wanted ? 1 : 0;
        std::partial_sum(line.begin(), line.end(), line.begin());
        std::fill_n(&counts.origins[row * bins], bins, origin);
    }
    writeTile(step, step.tile("dst"), counts);
}

} // namespace

void addSorts(Operations& operations) {
    operations["sort32"] = sort32;
    operations["mrgsort"] = mergeRuns;
    operations["mrgsort2"] = mergeTiles;
    operations["histogram"] = histogram;
}

} // namespace kshelf::run::tile
