// One kernel as the kernel rules see it, and the rules themselves.
#pragma once

#include "core/anatomy/memory_map.h"
#include "core/base/phrase.h"
#include "core/base/rule.h"
#include "core/checks/kernel/analysis/hazards.h"
#include "core/checks/kernel/analysis/operands.h"

#include <algorithm>

namespace kshelf::checks {

struct KernelSubject {
    KernelSubject(const std::string& file, const ir::Function& kernel, const ir::Target* given);

    const std::string& path;
    const ir::Function& function;
    const ir::Target& target;
    MemoryMap memory;
    Layout layout;
    std::vector<Trace> traces; ///< None if code that may hold tiles or sync was not followed.
    std::vector<Hazard> hazards;

    Finding& report(Outcome& outcome, Span span, std::string message) const;
    /// At `span`, or else at the whole operation. The calls that lead to it are related places.
    Finding& report(Outcome& outcome, const ir::Operation& operation, std::string message,
                    std::optional<Span> span = {}) const;
    /// At the tile's declaration.
    Finding& report(Outcome& outcome, const ir::Tile& tile, std::string message) const;
    void relate(Finding& finding, Span span, std::string message) const;
    /// A fix that replaces the span.
    Fix replacement(Span span, std::string text) const;

    /// Says that something at the span was not examined, unless the outcome says so of something else.
    void skip(Outcome& outcome, Span span) const;
    /// Counts the kernel as examined if it has a placed slot, and notes what could not be placed.
    void countPlaced(Outcome& outcome) const;
    /// Counts the operations that the traces show with certainty, and notes the first that they do not.
    void countTraced(Outcome& outcome) const;
    /// False, with a note of it, if code was not followed.
    bool requireComplete(Outcome& outcome) const;

    const ir::Tile& tileOf(const Access& access) const { return function.tiles[layout.places[access.place].tile]; }
    /// `name[slot]`, or the name alone for a tile with one slot.
    std::string nameOf(const Access& access) const;

private:
    std::size_t m_traced = 0;
    const ir::Operation* m_firstUntraced = nullptr;
};

/// As a kernel spells it: "pl.load", "vf.add".
std::string spelt(std::string_view name);

using KernelCheck = Check<KernelSubject>;

KernelCheck unknownOperation();
KernelCheck apiVersion();
KernelCheck wrongArguments();
KernelCheck offsetRank();
KernelCheck operandDtype();
KernelCheck operandShape();
KernelCheck operandSpace();
KernelCheck wrongSection();
KernelCheck nestedVf();
KernelCheck cppName();

KernelCheck tileOverflow();
KernelCheck tileAlignment();
KernelCheck tileOverlap();
KernelCheck rowBytes();
KernelCheck scaleAddress();

KernelCheck readBeforeWrite();
KernelCheck unstoredResult();
KernelCheck mrgsort2Order();

KernelCheck mutexRange();
KernelCheck unguardedTile();
KernelCheck keywordTile();
KernelCheck waitWithoutSet();
KernelCheck inertEventIds();
KernelCheck mixBarrier();
KernelCheck eventAcrossBarrier();
KernelCheck cubeVPipe();
KernelCheck unphasedStore();
KernelCheck phaseThenMove();

KernelCheck castMaskWidth();
KernelCheck shortUnalign();
KernelCheck castTies();
KernelCheck maskPerRegister();
KernelCheck neverRotates();

// Where two rules would find one mistake, the more specific one has it.

/// The access of the hazard that `keyword-tile` reports; else null.
const Touch* keywordTouchOf(const KernelSubject& subject, const Hazard& hazard);
/// `mrgsort2-order` reports it.
bool hasDocumentedOrder(const KernelSubject& subject, const ir::Operation& operation);

enum class Drain { Store, Move };
/// Reports each drain of that kind that has no phase, though the accumulator was last written with one.
void reportUnphased(Drain kind, const KernelSubject& subject, Outcome& outcome);

} // namespace kshelf::checks
