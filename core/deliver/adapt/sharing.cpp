#include "core/deliver/adapt/sharing.h"

#include "core/anatomy/memory_table.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/checks/kernel/kernel_checks.h"

#include <algorithm>

namespace kshelf::adapt {
namespace {

using checks::Layout;
using checks::SlotPlace;

long long bytesOf(const SlotPlace& place) {
    return place.end - place.begin;
}

/// Addresses alone do not tell a purpose from a slip, so this also looks at how the tiles are used.
class Purposes final {
public:
    Purposes(const ir::Function& function, const Layout& layout)
        : m_function(function), m_places(layout.places), m_isRead(function.tiles.size()), m_isWritten(m_isRead),
          m_destroys(m_isRead) {
        for (const ir::Operation& operation : function.operations) {
            for (const ir::Argument& argument : operation.arguments)
                note(argument);
        }
        const auto shares = [](const SlotPlace& place) { return place.sharers.size() > 1; };
        if (std::ranges::any_of(m_places, shares))
            findDestroyers();
    }

    /// In the layout's numbers.
    std::vector<Share> shares() const {
        std::vector<Share> found;
        for (std::size_t outer = 0; outer < m_places.size(); ++outer) {
            for (const std::size_t inner : m_places[outer].sharers) {
                if (rank(outer) < rank(inner) && isDeliberate(m_places[outer], m_places[inner]))
                    found.push_back({outer, inner, m_places[inner].begin - m_places[outer].begin});
            }
        }
        return found;
    }

private:
    std::tuple<long long, long long, std::size_t> rank(std::size_t slot) const {
        return {m_places[slot].begin, -m_places[slot].end, slot};
    }

    void note(const ir::Argument& argument) {
        if (argument.role == ir::Role::Option || argument.role == ir::Role::Described)
            return;
        const bool isScratch = argument.role == ir::Role::Scratch;
        for (const ir::Tile* tile : checks::tilesOf(m_function, argument.value)) {
            const std::size_t index = tile - m_function.tiles.data();
            m_isRead[index] = m_isRead[index] || isScratch || ir::reads(argument.role);
            m_isWritten[index] = m_isWritten[index] || isScratch || ir::writes(argument.role);
        }
    }

    void findDestroyers() {
        for (const Finding& finding : kernelFindings({}, m_function, nullptr)) {
            if (finding.rule != "tile-overlap" || finding.severity != Severity::Warning)
                continue;
            for (std::size_t index = 0; index < m_function.tiles.size(); ++index) {
                const Span declaration = m_function.operations[m_function.tiles[index].declaration].span;
                if (m_function.rangeOf(declaration).begin == Position{finding.line, finding.column})
                    m_destroys[index] = true;
            }
        }
    }

    /// Its data comes from another tile's name, or goes to one.
    bool needsAnother(const SlotPlace& place) const { return m_isRead[place.tile] != m_isWritten[place.tile]; }

    /// It runs into a neighbour, as a tile does that has outgrown its place.
    bool spills(const SlotPlace& place) const {
        return std::ranges::any_of(place.sharers, [&](std::size_t other) {
            return m_places[other].begin != place.begin && !place.covers(m_places[other]) &&
                   !m_places[other].covers(place);
        });
    }

    bool hasTwin(const SlotPlace& place) const {
        return std::ranges::any_of(place.sharers, [&](std::size_t other) {
            return m_places[other].tile != place.tile && m_places[other].begin == place.begin;
        });
    }

    bool isDeliberate(const SlotPlace& outer, const SlotPlace& inner) const {
        const ir::Tile& a = m_function.tiles[outer.tile];
        const ir::Tile& b = m_function.tiles[inner.tile];
        const bool startsAlike = outer.begin == inner.begin;
        if (outer.tile == inner.tile)
            return startsAlike;
        if (startsAlike && outer.end == inner.end && (a.shape != b.shape || a.dtype != b.dtype))
            return true;
        if ((needsAnother(outer) && (startsAlike || !hasTwin(outer))) ||
            (needsAnother(inner) && (startsAlike || !hasTwin(inner))))
            return true;
        return !m_destroys[outer.tile] && !m_destroys[inner.tile] &&
               (startsAlike || (outer.covers(inner) && !spills(outer)));
    }

    const ir::Function& m_function;
    const std::vector<SlotPlace>& m_places;
    std::vector<bool> m_isRead;
    std::vector<bool> m_isWritten;
    std::vector<bool> m_destroys;
};

/// A view that was the n-th of several equal parts stays the n-th.
std::optional<long long> newOffset(const Pairing& pairing, const Share& old, const Share& share) {
    const long long oldOuter = bytesOf(pairing.old.places[old.outer]);
    const long long oldInner = bytesOf(pairing.old.places[old.inner]);
    const long long outer = bytesOf(pairing.now.places[share.outer]);
    const long long inner = bytesOf(pairing.now.places[share.inner]);
    if (old.offset == 0 || (outer == oldOuter && inner == oldInner))
        return old.offset;
    if (old.offset % oldInner == 0 && oldOuter % oldInner == 0 && outer == oldOuter / oldInner * inner)
        return old.offset / oldInner * inner;
    return std::nullopt;
}

bool meet(const Layout& layout, std::size_t a, std::size_t b) {
    return std::ranges::count(layout.places[a].sharers, b) != 0;
}

} // namespace

Pairing::Pairing(const ir::Function& original, const ir::Function& changed)
    : before(original), after(changed), old(original), now(changed), formerly(now.places.size()),
      latterly(old.places.size()) {
    for (std::size_t slot = 0; slot < now.places.size(); ++slot) {
        const SlotPlace& place = now.places[slot];
        const std::size_t tile =
            before.tiles.size() == after.tiles.size()
                ? place.tile
                : std::ranges::find(before.tiles, tileOf(slot).name, &ir::Tile::name) - before.tiles.begin();
        if (tile < before.tiles.size() && old.firstPlace[tile] + place.slot < old.firstPlace[tile + 1]) {
            formerly[slot] = old.firstPlace[tile] + place.slot;
            latterly[old.firstPlace[tile] + place.slot] = slot;
        }
    }
}

std::string Pairing::nameOf(std::size_t slot) const {
    return slotName(tileOf(slot), now.places[slot].slot);
}

Result<std::vector<Share>> deliberateShares(const Draft& draft, const Pairing& pairing) {
    std::vector<Share> shares;
    for (const Share& old : Purposes(pairing.before, pairing.old).shares()) {
        const auto outer = pairing.latterly[old.outer];
        const auto inner = pairing.latterly[old.inner];
        if (!outer || !inner)
            continue;
        const auto offset = newOffset(pairing, old, {*outer, *inner});
        if (!offset)
            return draft.refuse(
                phrase("`{}` starts {} bytes into `{}`. Where it belongs once their sizes change cannot "
                       "be worked out: export the kernel as it is, and place it by hand.",
                       pairing.nameOf(*inner), old.offset, pairing.nameOf(*outer)),
                pairing.tileOf(*inner));
        shares.push_back({*outer, *inner, *offset});
    }
    return shares;
}

Result<void> checkSharing(const Draft& draft, const ir::Function& original) {
    const Pairing pairing(original, draft.function());
    const auto& places = pairing.now.places;
    for (std::size_t a = 0; a < places.size(); ++a) {
        for (const std::size_t b : places[a].sharers) {
            const auto oldA = pairing.formerly[a];
            const auto oldB = pairing.formerly[b];
            const bool wasOpen = pairing.old.isOpen(pairing.tileOf(a).space);
            if (a < b && !wasOpen && !(oldA && oldB && meet(pairing.old, *oldA, *oldB)))
                return draft.refuse(phrase("`{}` and `{}` would share bytes of {}.", pairing.nameOf(a),
                                           pairing.nameOf(b), ir::spaceName(pairing.tileOf(a).space)),
                                    pairing.tileOf(b));
        }
    }
    for (const Share& old : Purposes(original, pairing.old).shares()) {
        const auto outer = pairing.latterly[old.outer];
        const auto inner = pairing.latterly[old.inner];
        if (!outer || !inner || !places[*outer].isPlaced || !places[*inner].isPlaced)
            continue;
        const long long offset = places[*inner].begin - places[*outer].begin;
        if (!meet(pairing.now, *outer, *inner) || newOffset(pairing, old, {*outer, *inner}).value_or(offset) != offset)
            return draft.refuse(phrase("`{}` is a view of `{}`, and would no longer lie on the same part of it.",
                                       pairing.nameOf(*inner), pairing.nameOf(*outer)),
                                pairing.tileOf(*inner));
    }
    return {};
}

} // namespace kshelf::adapt
