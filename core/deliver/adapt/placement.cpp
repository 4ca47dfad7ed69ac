#include "core/deliver/adapt/placement.h"

#include "core/anatomy/memory_map.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/deliver/adapt/sharing.h"

#include <algorithm>
#include <limits>

namespace kshelf::adapt {
namespace {

using checks::SlotPlace;
using ir::Space;

constexpr long long registerBytes = 256;
/// For the bias and scaling buffers, whose alignment the API does not state.
constexpr long long cautiousAlignment = 128;
/// An MX scale tile lies at its data's address divided by this.
constexpr long long scaleDivisor = 16;

/// Slots that move as one: each with its offset from the lowest.
struct Cluster {
    Space space = Space::Unknown;
    long long order = std::numeric_limits<long long>::max();
    std::map<std::size_t, long long> offsets;
};

class Packer final {
public:
    Packer(const Draft& draft, const ir::Function& original)
        : m_draft(draft), m_pairing(original, draft.function()), m_isStoredByRegister(m_pairing.after.tiles.size()),
          m_addresses(m_pairing.now.places.size()) {
        for (const ir::Operation& operation : m_pairing.after.operations) {
            const ir::Argument* stored = operation.name.starts_with("vf.") ? operation.find("dst") : nullptr;
            for (const ir::Tile* tile :
                 stored != nullptr ? checks::tilesOf(m_pairing.after, stored->value) : std::vector<const ir::Tile*>())
                m_isStoredByRegister[tile - m_pairing.after.tiles.data()] = true;
        }
    }

    Result<std::vector<Goal>> pack(const ir::Target& target) {
        const auto clusters = deliberateShares(m_draft, m_pairing).and_then([&](std::vector<Share> shares) {
            addAdjacentSlots(shares);
            return clustersOf(shares);
        });
        if (!clusters)
            return Failure(clusters.error());
        std::vector<Goal> goals;
        for (std::size_t tile = 0; tile < m_pairing.after.tiles.size(); ++tile) {
            if (argumentOf(tile, "size") != nullptr)
                goals.push_back({tile, std::nullopt, sizeOf(m_pairing.now.firstPlace[tile])});
        }
        std::map<Space, long long> ends;
        for (const Cluster& cluster : *clusters)
            place(cluster, ends[cluster.space], goals);
        for (const auto& [space, end] : ends) {
            if (const auto capacity = target.capacityOf(space); capacity && end > *capacity)
                return m_draft.refuse(
                    phrase("Packed tightly, the tiles of `{}` need {} bytes of {}, which holds {} ({}).",
                           m_pairing.after.name, end, ir::spaceName(space), *capacity, target.describe()),
                    m_pairing.after.nameSpan);
        }
        return goals;
    }

private:
    const ir::Argument* argumentOf(std::size_t tile, std::string_view parameter) const {
        return m_pairing.after.operations[m_pairing.after.tiles[tile].declaration].find(parameter);
    }

    /// A slot of a group with one base address follows the slot before it.
    bool followsAnother(const SlotPlace& place) const {
        const ir::Argument* addresses = argumentOf(place.tile, "addrs");
        return place.slot > 0 && addresses != nullptr && !addresses->value->is(ir::Kind::List);
    }

    /// A `size=` that was exactly the data's follows the data. One that reserved more keeps doing so.
    long long sizeOf(std::size_t slot) const {
        const SlotPlace& place = m_pairing.now.places[slot];
        const long long data = place.end - place.begin;
        if (const auto former = m_pairing.formerly[slot]) {
            const SlotPlace& old = m_pairing.old.places[*former];
            if (m_pairing.before.tiles[old.tile].bytes == old.end - old.begin)
                return data;
        }
        return std::max(data, m_pairing.tileOf(slot).bytes.value_or(0));
    }

    /// A store of a whole register may run past a small tile, into room that its author left there.
    long long roomOf(std::size_t slot) const {
        const auto former = m_pairing.formerly[slot];
        if (!former || !m_isStoredByRegister[m_pairing.now.places[slot].tile])
            return sizeOf(slot);
        const SlotPlace& old = m_pairing.old.places[*former];
        const bool hadNeighbour = std::ranges::any_of(m_pairing.old.places, [&](const SlotPlace& other) {
            return other.begin == old.end && m_pairing.before.tiles[other.tile].space == Space::Ub;
        });
        return hadNeighbour ? sizeOf(slot) : roundedUp(sizeOf(slot), registerBytes);
    }

    void addAdjacentSlots(std::vector<Share>& shares) const {
        for (std::size_t slot = 0; slot < m_pairing.now.places.size(); ++slot) {
            if (followsAnother(m_pairing.now.places[slot]))
                shares.push_back({slot - 1, slot, sizeOf(slot - 1)});
        }
    }

    /// A new slot goes after all the old ones.
    long long orderOf(std::size_t slot) const {
        const auto former = m_pairing.formerly[slot];
        return former && m_pairing.old.places[*former].isPlaced ? m_pairing.old.places[*former].begin
                                                                : std::numeric_limits<long long>::max();
    }

    Result<std::vector<Cluster>> clustersOf(const std::vector<Share>& shares) const {
        std::vector<Cluster> clusters;
        std::vector<std::size_t> clusterOf;
        for (std::size_t slot = 0; slot < m_pairing.now.places.size(); ++slot) {
            clusterOf.push_back(slot);
            clusters.push_back({m_pairing.tileOf(slot).space, orderOf(slot), {{slot, 0}}});
        }
        for (const Share& share : shares) {
            Cluster& kept = clusters[clusterOf[share.outer]];
            Cluster& joined = clusters[clusterOf[share.inner]];
            const long long shift = kept.offsets[share.outer] + share.offset - joined.offsets[share.inner];
            if (&kept == &joined && shift != 0)
                return m_draft.refuse(phrase("`{}` shares bytes with several tiles, and at the new sizes it cannot go "
                                             "on doing so: export the kernel as it is, and place it by hand.",
                                             m_pairing.nameOf(share.inner)),
                                      m_pairing.tileOf(share.inner));
            if (&kept == &joined)
                continue;
            kept.order = std::min(kept.order, joined.order);
            for (const auto& [slot, offset] : std::exchange(joined.offsets, {})) {
                kept.offsets[slot] = offset + shift;
                clusterOf[slot] = clusterOf[share.outer];
            }
        }
        std::erase_if(clusters, [](const Cluster& cluster) { return cluster.offsets.empty(); });
        std::ranges::stable_sort(clusters, {}, [](const Cluster& each) { return std::pair(each.space, each.order); });
        return clusters;
    }

    /// Where a scale tile must lie, if it followed a data tile. Those are placed first.
    std::optional<long long> scaleAddressOf(const Cluster& cluster) const {
        if (cluster.space != Space::ScaleLeft && cluster.space != Space::ScaleRight)
            return std::nullopt;
        const Space data = cluster.space == Space::ScaleLeft ? Space::L0A : Space::L0B;
        for (std::size_t slot = 0; slot < m_addresses.size(); ++slot) {
            if (m_pairing.tileOf(slot).space == data && orderOf(slot) / scaleDivisor == cluster.order)
                return m_addresses[slot] / scaleDivisor;
        }
        return std::nullopt;
    }

    void place(const Cluster& cluster, long long& end, std::vector<Goal>& goals) {
        std::vector<std::pair<long long, std::size_t>> members;
        members.reserve(cluster.offsets.size());
        for (const auto& [slot, offset] : cluster.offsets)
            members.emplace_back(offset, slot);
        std::ranges::sort(members);
        const long long alignment = ir::alignmentOf(cluster.space);
        const long long start =
            scaleAddressOf(cluster).value_or(roundedUp(end, alignment > 1 ? alignment : cautiousAlignment));
        for (const auto& [offset, slot] : members) {
            const SlotPlace& place = m_pairing.now.places[slot];
            m_addresses[slot] = start + offset - members.front().first;
            end = std::max(end, m_addresses[slot] + roomOf(slot));
            if (!followsAnother(place))
                goals.push_back({place.tile, place.slot, m_addresses[slot]});
        }
    }

    const Draft& m_draft;
    Pairing m_pairing;
    std::vector<bool> m_isStoredByRegister;
    std::vector<long long> m_addresses;
};

} // namespace

long long roundedUp(long long value, long long multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

Result<std::vector<Goal>> placeTiles(const Draft& draft, const ir::Function& original, const ir::Target& target) {
    const ir::Function& function = draft.function();
    if (!hasCompleteMemory(function)) {
        const auto hiding = std::ranges::find(function.gaps, true, &ir::Gap::hidesCode);
        const auto unplaced = std::ranges::find_if_not(function.tiles, &ir::Tile::isPlaced);
        const auto gap =
            hiding != function.gaps.end()
                ? hiding
                : std::ranges::find(function.gaps, function.operations[unplaced->declaration].span, &ir::Gap::span);
        return draft.refuse(phrase("The tiles cannot be laid out again, because not all of them are known. {}",
                                   gap != function.gaps.end() ? gap->reason : ""),
                            gap != function.gaps.end() ? gap->span : function.nameSpan);
    }
    return Packer(draft, original).pack(target);
}

} // namespace kshelf::adapt
