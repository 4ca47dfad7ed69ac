#include "core/anatomy/memory_table.h"
#include "core/base/phrase.h"
#include "core/editor/buffer.h"
#include "core/editor/cursor.h"
#include "core/editor/features.h"
#include "core/editor/operation_text.h"
#include "core/ir/buffers.h"
#include "core/select/catalogue.h"

#include <boost/algorithm/string/join.hpp>

#include <set>

namespace kshelf::editor {
namespace {

constexpr std::size_t mostShown = 8;

std::string firstOf(Strings items, const char* separator) {
    if (const std::size_t count = items.size(); count > mostShown) {
        items.resize(mostShown);
        return boost::join(items, separator) + "\n\n" + phrase("There are {} more.", count - mostShown);
    }
    return boost::join(items, separator);
}

bool uses(const SourceFile& file, std::string_view operation) {
    return std::ranges::any_of(file.functions(), [&](const auto& function) {
        return function && std::ranges::count(function->operations, operation, &ir::Operation::name) > 0;
    });
}

/// Empty if none is seen to use it. The IR has no trace of some operations, such as `range`, so that proves nothing.
std::string samplesUsing(const SnapshotPtr& shelf, std::string_view operation) {
    std::vector<Sample> samples = analysed(catalogueOf(shelf)).samples;
    std::ranges::stable_sort(samples, {}, [](const Sample& sample) { return sample.evidence.state; });
    Strings items;
    for (const Sample& sample : samples) {
        if (sample.evidence.state != State::Excluded && uses(*sample.source, operation))
            appendOnce(items, fmt::format("- {} ({})", codeSpan(sample.path()), stateTitle(sample.evidence.state)));
    }
    if (items.empty())
        return {};
    return "\n\n" +
           (shelf->isDemo() ? phrase("Samples that use it in the demo, whose records are illustrative:")
                            : phrase("Samples that use it:")) +
           "\n\n" + firstOf(items, "\n");
}

/// The code that stands for the same value as the name at the span: what it was assigned, and each read of that.
std::vector<Span> equalsOf(const python::SemanticModel& model, Span word) {
    const python::Name* name = nullptr;
    for (const python::Stmt* statement : model.module().body) {
        python::walk(*statement, [&](const python::Node& node) {
            if (node.span == word && node.is<python::Name>())
                name = node.as<python::Name>();
        });
    }
    if (name == nullptr)
        return {};
    const python::Symbol& symbol = model.symbolOf(*name);
    const auto own = std::ranges::find(symbol.bindings, name, &python::Binding::name);
    const python::Binding* binding = own != symbol.bindings.end() ? &*own : model.bindingOf(*name);
    std::vector<Span> spans{word};
    if (binding != nullptr && binding->value != nullptr)
        spans.push_back(binding->value->span);
    for (const python::Reference& read : symbol.references) {
        if (binding != nullptr && model.bindingOf(*read.name) == binding)
            spans.push_back(read.name->span);
    }
    return spans;
}

/// The tiles that are declared or passed at one of the spans.
std::set<std::size_t> tilesAt(const ir::Function& function, const std::vector<Span>& spans) {
    const auto isThere = [&](Span span) { return std::ranges::count(spans, span) > 0; };
    std::set<std::size_t> tiles;
    const auto addPassed = [&](const std::vector<ir::Argument>& arguments) {
        for (const ir::Argument& argument : arguments) {
            for (const ir::Buffer buffer :
                 isThere(argument.span) ? referentsOf(function, argument.value).buffers : ir::Buffers()) {
                if (buffer.isTile)
                    tiles.insert(buffer.index);
            }
        }
    };
    for (const ir::Operation& operation : function.operations)
        addPassed(operation.arguments);
    for (const ir::Call& call : function.calls)
        addPassed(call.arguments);
    for (std::size_t index = 0; index < function.tiles.size(); ++index) {
        if (isThere(function.operations[function.tiles[index].declaration].span))
            tiles.insert(index);
    }
    return tiles;
}

std::string describeSlot(const MemoryRow& row) {
    return fmt::format("- {}: {}{}{}", codeSpan(row.name), row.address,
                       row.mutex.empty() ? "" : ", " + phrase("mutex id {}", row.mutex),
                       row.note.empty() ? "" : "; " + row.note);
}

std::string describeTile(const ir::Function& function, std::size_t index, const ir::Target* given) {
    const ir::Tile& tile = function.tiles[index];
    const MemoryMap memory = memoryOf(function, targetFor(function.arch(), given));
    const SpaceMap& map = *std::ranges::find(memory, tile.space, &SpaceMap::space);
    Strings rows;
    for (const Region& region : map.regions) {
        if (region.tile == index)
            rows.push_back(describeSlot(rowOf(function, map, region)));
    }
    Strings parts{phrase("{} is {} in {}. Bytes in a slot: {}. Slots: {}.", codeSpan(tile.name), describeType(tile),
                         spaceName(tile.space), tile.bytes ? std::to_string(*tile.bytes) : "?",
                         tile.slotList.empty() ? "?" : std::to_string(tile.slotList.size())),
                  firstOf(rows, "\n"),
                  tile.isPlaced() ? "" : phrase("The source does not settle where all of it lies."),
                  phrase("Use of {} in {}: {}.", spaceName(tile.space), codeSpan(function.name), describeUse(map))};
    std::erase(parts, "");
    return boost::join(parts, "\n\n");
}

std::string describeTilesAt(const SourceFile& file, Span word, const ir::Target* target) {
    const std::vector<Span> spans = equalsOf(*file.code()->model, word);
    Strings tiles;
    for (const auto& function : file.functions()) {
        for (const std::size_t index : function ? tilesAt(*function, spans) : std::set<std::size_t>())
            appendOnce(tiles, describeTile(*function, index, target));
    }
    return firstOf(tiles, "\n\n---\n\n");
}

} // namespace

std::optional<Hover> hoverAt(Session& session, const Document& document, Position position) {
    if (!document.isPython())
        return std::nullopt;
    const SourceFile& file = *document.source();
    const python::SemanticModel& model = *file.code()->model;
    const Cursor cursor(model, offsetIn(file.text(), position));
    const std::string word = cursor.dslWord();
    std::string text = ir::findOperation(word) != nullptr
                           ? describeOperation(word) + samplesUsing(session.shelfFor(document), word)
                           : describeTilesAt(file, cursor.word(), session.options().platform.get());
    if (text.empty())
        return std::nullopt;
    return Hover{model.module().lines.rangeOf(cursor.word()), std::move(text)};
}

} // namespace kshelf::editor
