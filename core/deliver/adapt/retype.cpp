#include "core/deliver/adapt/retype.h"

#include "core/anatomy/anatomy.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/deliver/adapt/vector_code.h"
#include "core/ir/evaluator/settings.h"
#include "core/ir/names.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::adapt {
namespace {

using python::Expr;
using python::Node;

bool isInteger(std::string_view dtype) {
    return dtype.find("int") != std::string_view::npos;
}

class Retyper final {
public:
    Retyper(const Draft& draft, const Adaptation& adaptation)
        : m_draft(draft), m_function(draft.function()), m_anatomy(draft.sharedFunction()), m_dtypes(adaptation.dtypes),
          m_casts(adaptation.casts) {}

    Result<void> checkRequest() const {
        for (const auto& [from, to] : m_dtypes) {
            if (!contains(m_anatomy.dtypes, from))
                return m_draft.refuse(phrase("`{}` has no tensor or tile of {}. Its dtypes are: {}", m_function.name,
                                             from, boost::join(m_anatomy.dtypes, ", ")),
                                      m_function.nameSpan);
            if (!contains(replacementsFor(from), to))
                return m_draft.refuse(
                    phrase("From {} to {} changes what the kernel computes, not only its precision.", from, to),
                    m_function.nameSpan);
        }
        const auto gap = std::ranges::find(m_function.gaps, true, &ir::Gap::hidesCode);
        if (gap != m_function.gaps.end())
            return m_draft.refuse(phrase("A dtype cannot be changed in code that is not all known. {}", gap->reason),
                                  gap->span);
        return m_casts ? Result<void>() : checkVectorCode(m_draft, m_dtypes);
    }

    /// Each tensor and tile is given its dtype where it is declared. Without casts, every other mention changes too.
    Edits edits() {
        const auto& parameters = m_draft.kernel().function->parameters;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            if (const ir::Parameter& parameter = m_function.parameters[index]; parameter.isMemory())
                declare(dtypeIn(parameters[index].annotation), parameter.dtype, wantedFor(parameter));
        }
        for (const ir::Tile& tile : m_function.tiles)
            declare(dtypeOf(tile), tile.dtype, wantedFor(tile), m_function.operations[tile.declaration].call);
        for (const ir::Operation& operation : m_function.operations) {
            const ir::Argument* dtype =
                isOneOf(operation.name, {"make_tensor", "make_ptr"}) ? operation.find("dtype") : nullptr;
            if (const std::string old = dtype != nullptr ? knownDtype(dtype->value->text) : ""; !old.empty())
                declare(m_draft.expressionAt(dtype->span), old, changed(old));
        }
        if (!m_casts) {
            for (const python::Stmt* statement : m_draft.model().module().body)
                changeMentions(*statement);
        }
        return m_edits;
    }

    /// Whether each tensor and tile came out as it should.
    Result<void> check(const ir::Function& result, Strings& remarks) const {
        const auto examine = [&](const auto& old, const std::string& now, Span span) -> Result<void> {
            if (now != wantedFor(old))
                return m_draft.refuse(phrase("`{}` should be {}, but its dtype is written in a way that cannot be "
                                             "changed for it alone.",
                                             old.name, wantedFor(old)),
                                      span);
            if (m_dtypes.contains(now) && now == old.dtype && isAccumulator(old))
                remarks.push_back(phrase("`{}` is an accumulator, and keeps {}.", old.name, now));
            return {};
        };
        Result<void> checked;
        for (std::size_t index = 0; checked && index < m_function.parameters.size(); ++index) {
            if (const ir::Parameter& old = m_function.parameters[index]; old.isMemory())
                checked = examine(old, result.parameters[index].dtype, old.span);
        }
        for (std::size_t index = 0; checked && index < m_function.tiles.size(); ++index) {
            const ir::Tile& old = m_function.tiles[index];
            checked = examine(old, result.tiles.size() == m_function.tiles.size() ? result.tiles[index].dtype : "",
                              m_function.operations[old.declaration].span);
        }
        return checked;
    }

private:
    std::string changed(const std::string& dtype) const {
        return m_dtypes.contains(dtype) ? m_dtypes.at(dtype) : dtype;
    }

    bool isAccumulator(const ir::Parameter& parameter) const { return m_anatomy.useOf(parameter).isAccumulated; }
    static bool isAccumulator(const ir::Tile& tile) {
        return tile.space == ir::Space::L0C || tile.space == ir::Space::Bias;
    }

    template <typename Holder>
    std::string wantedFor(const Holder& holder) const {
        if constexpr (std::is_same_v<Holder, ir::Tile>) {
            if (m_casts && holder.space == ir::Space::Ub)
                return holder.dtype;
        }
        const std::string next = changed(holder.dtype);
        return isAccumulator(holder) && dtypeBits(next) < dtypeBits(holder.dtype) ? holder.dtype : next;
    }

    /// The `DT_FP32` of `Tensor[shape, DT_FP32]` or `Ptr[DT_FP32]`. Null if it is written in another way.
    const Expr* dtypeIn(const Expr* annotation) const {
        const Expr& written = *m_draft.definitionsOf(*annotation).back();
        if (const auto* call = written.as<python::Call>())
            return python::argumentOf(*call, 1, "dtype");
        const auto* subscript = written.as<python::Subscript>();
        if (subscript == nullptr)
            return nullptr;
        const auto* list = subscript->index->as<python::Collection>();
        const python::Exprs items = list != nullptr ? list->items : python::Exprs(&subscript->index, 1);
        const std::string family = ir::dslWord(m_draft.model().qualifiedName(*subscript->value));
        const std::size_t position = family == "Tensor" ? 1 : 0;
        if (position >= items.size())
            return nullptr;
        return family == "Input" || family == "Output" ? dtypeIn(items.front()) : items[position];
    }

    const Expr* dtypeOf(const ir::Tile& tile) const {
        if (const ir::Argument* given = m_function.operations[tile.declaration].find("dtype"))
            return m_draft.expressionAt(given->span);
        const python::Call* type = typeCallOf(m_draft, tile);
        return type != nullptr ? python::argumentOf(*type, 1, "dtype") : nullptr;
    }

    /// The dtype that the node spells out, as `pl.DT_FP32` does. Else empty.
    std::string mentionedBy(const Node& node) const {
        const auto* attribute = node.as<python::Attribute>();
        return attribute != nullptr && ir::dslWord(m_draft.model().qualifiedName(*attribute)).starts_with("DT_")
                   ? knownDtype(attribute->name)
                   : "";
    }

    /// A name stays a name where its definition changes as it should. A helper's parameter is set by its caller.
    void declare(const Expr* written, const std::string& old, const std::string& wanted,
                 std::optional<std::size_t> call = {}) {
        if (written == nullptr || !m_dtypes.contains(old) || wanted == (m_casts ? old : changed(old)))
            return;
        for (const Expr* link : m_draft.definitionsOf(*written, call)) {
            const auto* name = link->as<python::Name>();
            const python::Binding* binding = name != nullptr && call ? m_draft.model().bindingOf(*name) : nullptr;
            if (binding == nullptr || binding->kind != python::Binding::Kind::Parameter)
                return m_edits.push_back({link->span, m_draft.speltDtype(wanted)});
        }
    }

    void changeMentions(const Node& node) {
        if (const std::string dtype = mentionedBy(node); m_dtypes.contains(dtype))
            return m_edits.push_back({node.span, m_draft.speltDtype(changed(dtype))});
        const auto* function = node.as<python::FunctionDef>();
        python::forEachChild(node, [&](const Node& child) {
            // A scalar parameter is no element of a tensor.
            const bool isScalar = function != nullptr && !mentionedBy(child).empty() &&
                                  std::ranges::count(function->parameters, &child, &python::Parameter::annotation) != 0;
            if (!isScalar)
                changeMentions(child);
        });
    }

    const Draft& m_draft;
    const ir::Function& m_function;
    Anatomy m_anatomy;
    const Adaptation::Pairs& m_dtypes;
    bool m_casts;
    Edits m_edits;
};

/// Below 0 if it narrows and above if it widens. Nothing if it has one dtype on both sides.
std::optional<int> growthOf(const ir::Function& function, const ir::Operation& cast) {
    const auto dtype = [&](std::string_view parameter) {
        const ir::Argument* argument = cast.find(parameter);
        return argument != nullptr ? checks::elementTypeOf(function, argument->value) : "";
    };
    if (dtype("out") == dtype("src"))
        return std::nullopt;
    return std::clamp(dtypeBits(dtype("out")) - dtypeBits(dtype("src")), -1, 1);
}

/// A cast within one dtype rounds to whole numbers, so it becomes a move. One that turns round needs another mode.
Result<Draft> withMendedCasts(const ir::Function& before, const Draft& draft) {
    const ir::Function& after = draft.function();
    if (before.operations.size() != after.operations.size())
        return draft.refuse(phrase("`{}` takes another path with that dtype, which cannot be checked.", after.name),
                            after.nameSpan);
    Edits edits;
    for (std::size_t index = 0; index < after.operations.size(); ++index) {
        const ir::Operation& cast = after.operations[index];
        if (cast.name != "cast" || growthOf(after, cast) == growthOf(before, before.operations[index]))
            continue;
        if (growthOf(after, cast))
            return draft.refuse(phrase("This cast would go another way, so its rounding mode would be wrong."),
                                cast.span);
        edits.push_back({cast.span, fmt::format("{}({}, {})", draft.spelt("move"), draft.textOf(cast.find("out")->span),
                                                draft.textOf(cast.find("src")->span))});
    }
    return draft.rewritten(std::move(edits));
}

} // namespace

Strings replacementsFor(std::string_view dtype) {
    Strings others = ir::tileDtypes();
    std::erase_if(others,
                  [&](const std::string& other) { return other == dtype || isInteger(other) != isInteger(dtype); });
    return others;
}

const python::Call* typeCallOf(const Draft& draft, const ir::Tile& tile) {
    const ir::Operation& declaration = draft.function().operations[tile.declaration];
    const Expr* type = tile.type != nullptr ? draft.expressionAt(tile.type->span) : nullptr;
    if (const ir::Argument* given = declaration.find(tile.isGroup ? "type" : "tile_type")) {
        const Expr* written = draft.expressionAt(given->span);
        const Expr* definition = written != nullptr ? draft.definitionsOf(*written, declaration.call).back() : nullptr;
        type = definition != nullptr && definition->is<python::Call>() ? definition : type;
    }
    const auto* call = type != nullptr ? type->as<python::Call>() : nullptr;
    return call != nullptr && ir::dslWord(draft.model().qualifiedName(*call->function)) == "TileType" ? call : nullptr;
}

Result<Draft> retyped(const Draft& draft, const Adaptation& adaptation, Strings& remarks) {
    Retyper retyper(draft, adaptation);
    const auto next = retyper.checkRequest().and_then([&] { return draft.rewritten(retyper.edits()); });
    if (const auto checked = next ? retyper.check(next->function(), remarks) : Failure(next.error()); !checked)
        return Failure(checked.error());
    return withMendedCasts(draft.function(), *next);
}

} // namespace kshelf::adapt
