#include "core/deliver/adapt/repack.h"

#include "core/anatomy/memory_table.h"
#include "core/base/phrase.h"
#include "core/deliver/adapt/placement.h"
#include "core/ir/print.h"
#include "core/kernel/dtype.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace kshelf::adapt {
namespace {

using python::Expr;
using Chain = std::vector<const Expr*>;

/// The IR as text, without addresses and sizes.
std::string withoutLayout(ir::Function function) {
    for (ir::Operation& operation : function.operations) {
        if (operation.name.starts_with("make_tile"))
            std::erase_if(operation.arguments, [](const ir::Argument& argument) {
                return isOneOf(argument.parameter, {"addr", "addrs", "size"});
            });
    }
    function.gaps.clear();
    return ir::print(function);
}

std::optional<long long> valueOf(const ir::Function& function, const Goal& goal) {
    if (goal.tile >= function.tiles.size())
        return std::nullopt;
    const ir::Tile& tile = function.tiles[goal.tile];
    if (!goal.slot)
        return tile.bytes;
    return *goal.slot < tile.slotList.size() ? tile.slotList[*goal.slot].address : std::nullopt;
}

/// Where the goal's value is written, and then the definition of each name on the way. Empty if it has no text of its
/// own.
Chain chainOf(const Draft& draft, const Goal& goal) {
    const ir::Tile& tile = draft.function().tiles[goal.tile];
    const ir::Operation& declaration = draft.function().operations[tile.declaration];
    const ir::Argument* argument = declaration.find(!goal.slot ? "size" : tile.isGroup ? "addrs" : "addr");
    const Expr* written = argument != nullptr ? draft.expressionAt(argument->span) : nullptr;
    if (written == nullptr)
        return {};
    Chain chain = draft.definitionsOf(*written, declaration.call);
    if (!argument->value->is(ir::Kind::List))
        return chain;
    const auto* list = chain.back()->as<python::Collection>();
    const std::size_t slot = goal.slot.value_or(0);
    return list != nullptr && slot < list->items.size() ? draft.definitionsOf(*list->items[slot], declaration.call)
                                                        : Chain();
}

/// In the base, the case and the width of the literal that it replaces.
std::string literalLike(const std::string& old, long long value) {
    if (!old.starts_with("0x") && !old.starts_with("0X"))
        return std::to_string(value);
    const std::size_t width = old.size() - 2;
    return old.find_first_of("abcdef") != std::string::npos ? fmt::format("0x{:0{}x}", value, width)
                                                            : fmt::format("0x{:0{}X}", value, width);
}

/// The integer literals that a formula is computed from, the last one first.
struct Literals {
    std::vector<const Expr*> factors;
    std::vector<const Expr*> terms;

    Literals(const Draft& draft, const Expr& formula) { add(draft, formula, false); }

private:
    void add(const Draft& draft, const Expr& part, bool isFactor) {
        constexpr std::size_t mostParts = 256;
        const Expr& value = *draft.definitionsOf(part).back();
        if (m_seen.size() > mostParts || !m_seen.insert(&value).second)
            return;
        if (integerOf(value))
            (isFactor && &value == &part ? factors : terms).push_back(&value);
        if (const auto* operation = value.as<python::BinOp>()) {
            add(draft, *operation->right, operation->op == python::BinaryOperator::Multiply);
            add(draft, *operation->left, operation->op == python::BinaryOperator::Multiply);
        }
    }

    std::set<const Expr*> m_seen;
};

/// Reaches one goal after another. Each takes the least edit that lowering shows to change nothing else.
class Rewriter final {
public:
    Rewriter(const Draft& draft, std::vector<Goal> goals, Others others)
        : m_draft(draft), m_goals(std::move(goals)), m_others(others), m_rest(restOf(draft)) {}

    Result<Draft> run() {
        for (std::size_t index = 0; index < m_goals.size(); ++index) {
            const Goal& goal = m_goals[index];
            if (valueOf(m_draft.function(), goal) == goal.value ||
                std::ranges::any_of(editsFor(index), [&](const Edit& edit) { return take(edit, index); }))
                continue;
            const ir::Tile& tile = m_draft.function().tiles[goal.tile];
            return m_draft.refuse(
                goal.slot ? phrase("`{}` belongs at {}, but its address is computed in a way that cannot be rewritten. "
                                   "Give it an address of its own.",
                                   slotName(tile, *goal.slot), hexAddress(goal.value))
                          : phrase("`{}` needs {} bytes, but its size is computed in a way that cannot be rewritten.",
                                   tile.name, goal.value),
                tile);
        }
        return m_draft;
    }

private:
    std::string restOf(const Draft& draft) const {
        std::string rest = withoutLayout(draft.function());
        for (const auto& other : draft.functions()) {
            if (m_others == Others::Stay && other && other != draft.sharedFunction())
                rest += ir::print(*other);
        }
        return rest;
    }

    bool take(const Edit& edit, std::size_t index) {
        auto next = m_draft.rewritten({edit});
        const auto isReached = [&](const Goal& goal) { return valueOf(next->function(), goal) == goal.value; };
        if (!next || !std::ranges::all_of(std::span(m_goals).first(index + 1), isReached) || restOf(*next) != m_rest)
            return false;
        m_draft = std::move(*next);
        return true;
    }

    Edit replaced(const Expr& literal, long long value) const {
        return {literal.span, literalLike(m_draft.textOf(literal.span), value)};
    }

    /// A formula stays, if one number in it is all that is wrong: a count of bytes, or the size of an element.
    void addCorrections(const Expr& formula, std::size_t index, Edits& edits) const {
        constexpr long long fewestBytes = 32;
        constexpr std::size_t mostTerms = 3;
        const Goal& goal = m_goals[index];
        const long long current = valueOf(m_draft.function(), goal).value_or(0);
        // An address counts the bytes of the tile below it.
        const std::size_t counted = goal.slot && index > 0 ? m_goals[index - 1].tile : goal.tile;
        const long long elementBytes = (dtypeBits(m_draft.function().tiles[counted].dtype) + 7) / 8;
        const Literals literals(m_draft, formula);
        for (const Expr* term : std::span(literals.terms).first(std::min(literals.terms.size(), mostTerms))) {
            const long long old = integerOf(*term).value_or(0);
            if (old >= fewestBytes && old + goal.value > current)
                edits.push_back(replaced(*term, old + goal.value - current));
            if (old >= fewestBytes && current > old && current % old == 0 && goal.value % (current / old) == 0)
                edits.push_back(replaced(*term, goal.value / (current / old)));
        }
        // These come second, since the 2 of `2 * SLOT` only looks like the size of an element.
        for (const Expr* factor : literals.factors) {
            const long long old = integerOf(*factor).value_or(0);
            if (old != elementBytes && (old == 1 || old == 2 || old == 4 || old == 8))
                edits.push_back(replaced(*factor, elementBytes));
        }
    }

    /// The best first.
    Edits editsFor(std::size_t index) const {
        const Goal& goal = m_goals[index];
        const Chain chain = chainOf(m_draft, goal);
        Edits edits;
        if (chain.empty())
            return edits;
        const Expr& definition = *chain.back();
        if (integerOf(definition))
            edits.push_back(replaced(definition, goal.value));
        else
            addCorrections(definition, index, edits);
        const Goal* below = goal.slot && index > 0 && m_goals[index - 1].slot ? &m_goals[index - 1] : nullptr;
        const Chain previous = below != nullptr && below->value < goal.value ? chainOf(m_draft, *below) : Chain();
        if (!previous.empty() && previous.front()->is<python::Name>() && definition.is<python::BinOp>())
            edits.push_back({definition.span, fmt::format("{} + {}", m_draft.textOf(previous.front()->span),
                                                          goal.value - below->value)});
        for (const Expr* link : std::views::reverse(chain))
            edits.push_back({link->span, literalLike(goal.slot ? "0x0" : "0", goal.value)});
        return edits;
    }

    Draft m_draft;
    std::vector<Goal> m_goals;
    Others m_others;
    std::string m_rest;
};

} // namespace

Result<Draft> repacked(const Draft& draft, const ir::Function& original, const ir::Target& target, Others others) {
    return placeTiles(draft, original, target).and_then([&](std::vector<Goal> goals) {
        return Rewriter(draft, std::move(goals), others).run();
    });
}

} // namespace kshelf::adapt
