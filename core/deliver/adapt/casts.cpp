#include "core/anatomy/memory_map.h"
#include "core/anatomy/traversal.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/layout.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/deliver/adapt/placement.h"
#include "core/deliver/adapt/retype.h"
#include "core/ir/buffers.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf::adapt {
namespace {

constexpr long long mutexIdCount = 32;

/// A load or a store whose two sides differ in dtype.
struct Transfer {
    const ir::Operation* operation = nullptr;
    const ir::Argument* operand = nullptr; ///< The tile, as written.
    const ir::Tile* tile = nullptr;
    std::string tensor;
    std::string dtype; ///< The tensor's.
    bool isLoad = false;
};

std::vector<Transfer> transfersOf(const ir::Function& function, const Adaptation::Pairs& dtypes) {
    std::vector<Transfer> transfers;
    for (const ir::Operation& operation : function.operations) {
        const bool isLoad = isOneOf(operation.name, {"load", "load_tile"});
        const ir::Argument* tile = operation.find(isLoad ? "dst_tile" : "src_tile");
        const ir::Argument* tensor = operation.find(isLoad ? "src_tensor" : "dst_tensor");
        if (tile == nullptr || tensor == nullptr)
            continue;
        const auto tiles = checks::tilesOf(function, tile->value);
        const ir::Buffers tensors = ir::referentsOf(function, tensor->value).buffers;
        const std::string dtype = checks::elementTypeOf(function, tensor->value);
        if (!tiles.empty() && tiles.front()->space == ir::Space::Ub && dtypes.contains(tiles.front()->dtype) &&
            !tensors.empty() && dtype == dtypes.at(tiles.front()->dtype))
            transfers.push_back(
                {&operation, tile, tiles.front(), ir::nameOf(function, tensors.front()), dtype, isLoad});
    }
    return transfers;
}

/// The `set_validshape` that the transfer's tile had last, if only plain operations of one block lie between the two.
const ir::Operation* narrowingBefore(const ir::Function& function, const ir::Block& block, const Transfer& transfer) {
    const ir::Operation* last = nullptr;
    for (const ir::Statement& statement : block) {
        const ir::Operation* operation =
            statement.kind == ir::Statement::Kind::Operation ? &function.operations[statement.index] : nullptr;
        if (operation == transfer.operation)
            return last;
        const ir::Argument* tile =
            operation != nullptr && operation->name == "set_validshape" ? operation->find("tile") : nullptr;
        const auto tiles = tile != nullptr ? checks::tilesOf(function, tile->value) : std::vector<const ir::Tile*>();
        if (tile != nullptr && tile->value == transfer.operand->value)
            last = operation;
        else if (operation == nullptr ||
                 (tile != nullptr && (tiles.empty() || std::ranges::count(tiles, transfer.tile) > 0)))
            last = nullptr;
    }
    return nullptr;
}

/// One slot is enough for a staging tile: it is free again as soon as its cast is done.
class Stager final {
public:
    explicit Stager(const Draft& draft) : m_draft(draft), m_function(draft.function()), m_layout(m_function) {
        for (const SpaceMap& map : memoryOf(m_function, ir::targetFor({}, nullptr)))
            m_end = map.space == ir::Space::Ub ? map.end : m_end;
        for (const ir::Tile& tile : m_function.tiles) {
            for (const ir::Slot& slot : tile.slotList)
                m_mutexIds.insert(slot.mutexIds.begin(), slot.mutexIds.end());
        }
        for (const python::Stmt* statement : draft.model().module().body) {
            python::walk(*statement, [&](const python::Node& node) {
                if (const auto* name = node.as<python::Name>())
                    m_names.emplace(name->id);
            });
        }
    }

    Result<void> add(const Transfer& transfer) {
        const ir::Operation& declaration = m_function.operations[transfer.tile->declaration];
        const python::Stmt* statement = m_draft.statementOf(transfer.operation->span);
        const python::Expr* operand = m_draft.expressionAt(transfer.operand->span);
        if (transfer.tile->shape.size() != 2 || transfer.tile->shape[1] == 1)
            return refuse(transfer, phrase("it is a column, and a cast takes rows"));
        if (statement == nullptr || operand == nullptr || operand->is<python::Call>())
            return refuse(transfer, phrase("it needs a name, in a statement on a line of its own"));
        if (transfer.operation->call != declaration.call)
            return refuse(transfer, phrase("it is declared in another function than the one that moves it"));
        const auto stage = stageFor(transfer);
        if (!stage)
            return Failure(stage.error());
        rewrite(transfer, *statement, *stage);
        return {};
    }

    Edits edits() const {
        Edits all = m_edits;
        for (const auto& [offset, text] : m_declarations)
            all.push_back({{offset, offset}, text});
        return all;
    }

private:
    Failure refuse(const Transfer& transfer, const std::string& why) const {
        return m_draft.refuse(phrase("No cast can be added for `{}`: {}. Export the kernel as it is, and add a tile of "
                                     "{} and a `pl.cast` by hand.",
                                     m_draft.textOf(transfer.operand->span), why, transfer.dtype),
                              transfer.operation->span);
    }

    /// What starts a further line that is indented like the statement.
    std::string lineBreakAt(const python::Stmt& statement) const {
        const LineIndex& lines = m_draft.model().module().lines;
        return '\n' + m_draft.textOf({lines.span(lines.lineAt(statement.span.begin)).begin, statement.span.begin});
    }

    std::size_t endOfLine(const python::Stmt& statement) const {
        const LineIndex& lines = m_draft.model().module().lines;
        return lines.span(lines.linesOf(statement.span).last).end;
    }

    std::string freeName(std::string name) {
        while (m_names.contains(name) || m_names.contains(name + "_type") || m_names.contains(name + "_group"))
            name += '_';
        m_names.insert(name);
        return name;
    }

    std::string typeText(const python::Call& type, const std::string& dtype) const {
        const auto textOf = [&](const python::Expr* value) {
            return value == python::argumentOf(type, 1, "dtype") ? m_draft.speltDtype(dtype)
                                                                 : m_draft.textOf(value->span);
        };
        Strings arguments;
        std::ranges::transform(type.arguments, std::back_inserter(arguments), textOf);
        for (const python::Keyword& keyword : type.keywords)
            arguments.push_back(fmt::format("{}={}", keyword.name, textOf(keyword.value)));
        return fmt::format("{}({})", m_draft.textOf(type.function->span), boost::join(arguments, ", "));
    }

    /// The name of the staging tile, which is declared after the tile that it serves.
    Result<std::string> stageFor(const Transfer& transfer) {
        const auto key = std::pair(transfer.tile, transfer.isLoad);
        if (m_stages.contains(key))
            return m_stages[key];
        const python::Stmt* statement = m_draft.statementOf(m_function.operations[transfer.tile->declaration].span);
        const python::Call* type = typeCallOf(m_draft, *transfer.tile);
        long long id = 0;
        while (m_mutexIds.contains(id))
            ++id;
        if (statement == nullptr || type == nullptr)
            return refuse(transfer, phrase("its declaration cannot be copied"));
        if (id >= mutexIdCount || m_function.autoMutex() != true ||
            std::ranges::any_of(m_function.tiles, &ir::Tile::picksMutexIds))
            return refuse(transfer,
                          phrase("a further tile needs `auto_mutex` and a mutex id that is known to be free"));
        m_mutexIds.insert(id);
        const long long address = roundedUp(m_end, ir::alignmentOf(ir::Space::Ub));
        m_end = address + transfer.tile->shape[0] * transfer.tile->shape[1] * dtypeBits(transfer.dtype) / 8;
        std::string name = m_stages[key] = freeName(transfer.tensor + '_' + transfer.dtype);
        m_declarations[endOfLine(*statement)] +=
            fmt::format("{0}{1}_type = {2}{0}{1}_group = {3}(type={1}_type, addrs=0x{4:X}, mutex_ids=[{5}])",
                        lineBreakAt(*statement), name, typeText(*type, transfer.dtype),
                        m_draft.spelt("make_tile_group"), address, id);
        return name;
    }

    /// As the source gave it, where that still holds: the kernel's shape conditions are read from those values.
    std::string validShapeOf(const Transfer& transfer) const {
        const ir::Operation* narrowing = narrowingBefore(m_function, m_function.body, transfer);
        forEachStatement(m_function.body, [&](const ir::Statement& statement) {
            for (const ir::Block* block : {&statement.body, &statement.orElse})
                narrowing = narrowing != nullptr ? narrowing : narrowingBefore(m_function, *block, transfer);
        });
        const ir::Argument* shape = narrowing != nullptr ? narrowing->find("shape") : nullptr;
        const python::Expr* written = shape != nullptr ? m_draft.expressionAt(shape->span) : nullptr;
        if (written != nullptr && written->is<python::Collection>() &&
            !mayChangeIn(*written, {written->span.end, transfer.operation->span.begin}))
            return m_draft.textOf(written->span);
        return fmt::format("[{0}.valid_shape[0], {0}.valid_shape[1]]", m_draft.textOf(transfer.operand->span));
    }

    /// It reads a name that is bound in that part of the text, or it reads memory.
    bool mayChangeIn(const python::Expr& expression, Span between) const {
        bool mayChange = std::ranges::any_of(m_function.operations, [&](const ir::Operation& operation) {
            return expression.span.holds(operation.span.begin);
        });
        const auto liesBetween = [&](const auto& binding) { return between.holds(binding.name->span.begin); };
        python::walk(expression, [&](const python::Node& node) {
            if (const auto* name = node.as<python::Name>())
                mayChange = mayChange || std::ranges::any_of(m_draft.model().symbolOf(*name).bindings, liesBetween);
        });
        return mayChange || between.end < between.begin;
    }

    void rewrite(const Transfer& transfer, const python::Stmt& statement, const std::string& stage) {
        const std::string tile = m_draft.textOf(transfer.operand->span);
        const std::string next = lineBreakAt(statement);
        const bool tileIsWider = dtypeBits(transfer.tile->dtype) > dtypeBits(transfer.dtype);
        const bool stageIsWider = dtypeBits(transfer.tile->dtype) < dtypeBits(transfer.dtype);
        const std::string cast =
            fmt::format("{}({}, {}, mode={})", m_draft.spelt("cast"), transfer.isLoad ? tile : stage,
                        transfer.isLoad ? stage : tile,
                        m_draft.spelt((transfer.isLoad ? tileIsWider : stageIsWider) ? "RoundMode.CAST_NONE"
                                                                                     : "RoundMode.CAST_RINT"));
        std::string before = fmt::format("{0} = {0}_group.current(){1}", stage, next);
        if (m_layout.isNarrowed[transfer.tile - m_function.tiles.data()])
            before += fmt::format("{}({}, {}){}", m_draft.spelt("set_validshape"), stage, validShapeOf(transfer), next);
        if (!transfer.isLoad)
            before += cast + next;
        const Span span{statement.span.begin, endOfLine(statement)};
        m_edits.push_back({span, before + m_draft.textOf({span.begin, transfer.operand->span.begin}) + stage +
                                     m_draft.textOf({transfer.operand->span.end, span.end}) +
                                     (transfer.isLoad ? next + cast : "")});
    }

    const Draft& m_draft;
    const ir::Function& m_function;
    checks::Layout m_layout;
    long long m_end = 0;
    std::set<long long> m_mutexIds;
    std::set<std::string> m_names;
    std::map<std::pair<const ir::Tile*, bool>, std::string> m_stages;
    std::map<std::size_t, std::string> m_declarations;
    Edits m_edits;
};

} // namespace

Result<Draft> withCasts(const Draft& draft, const Adaptation::Pairs& dtypes) {
    const std::vector<Transfer> transfers = transfersOf(draft.function(), dtypes);
    if (!transfers.empty() && !hasCompleteMemory(draft.function()))
        return draft.refuse(
            phrase("No tile can be added for a cast, because the places of the others are not all known."),
            draft.kernel().nameSpan);
    Stager stager(draft);
    for (const Transfer& transfer : transfers) {
        if (const auto added = stager.add(transfer); !added)
            return Failure(added.error());
    }
    auto next = draft.rewritten(stager.edits());
    if (next && !transfers.empty() &&
        (!hasCompleteMemory(next->function()) || !transfersOf(next->function(), dtypes).empty()))
        return draft.refuse(phrase("`{}` cannot be read once it is rewritten", draft.kernel().name),
                            draft.kernel().nameSpan);
    return next;
}

} // namespace kshelf::adapt
