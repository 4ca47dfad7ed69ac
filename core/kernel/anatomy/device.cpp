#include "core/kernel/anatomy/device.h"

#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/kernel/anatomy/knobs.h"
#include "core/kernel/anatomy/operation_roles.h"
#include "core/kernel/anatomy/tile_declaration.h"

#include <algorithm>
#include <utility>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;
using python::Node;

// Ten times what the largest real kernels have. Rules and views compare these in pairs.
constexpr std::size_t mostTiles = 512;
constexpr std::size_t mostSlots = 2048;
constexpr std::size_t mostOperations = 4096;
constexpr std::size_t mostNotes = 512;

void addOperand(Operation& operation, char role, const Value& value) {
    const Buffers buffers = value.allBuffers();
    if (role == 'R' || role == 'B')
        addBuffers(operation.reads, buffers);
    if (role == 'W' || role == 'B')
        addBuffers(operation.writes, buffers);
    if (role == 'S')
        addBuffers(operation.scratch, buffers);
}

bool samePlacement(const Tile& a, const Tile& b) {
    return a.line == b.line && a.column == b.column && a.space == b.space && a.shape == b.shape && a.dtype == b.dtype &&
           a.bytes == b.bytes && a.slotList == b.slotList;
}

Value tensorView(const Call& call) {
    Value view = Value::compound(Kind::Tensor, call.get("shape", 1).items());
    // Its axes are not the parameter's, so sizes in it say nothing of the parameter's limits.
    view.text = "view";
    view.buffers = call.get("ptr", 0).buffers;
    return view;
}

} // namespace

Value Device::call(std::string_view name, const Call& call) {
    if (name == "make_tile" || name == "make_tile_group")
        return declare(call, name == "make_tile_group");
    if (name == "make_tensor")
        return tensorView(call);
    if (name == "make_ptr" || name == "addptr")
        return {.kind = Kind::Tensor, .buffers = call.get("ptr", 0).buffers};

    const Marks marks = unknownFrom(call.all()).marks;
    if (name == "range") {
        m_extents.loopOver(marks);
    } else if (name == "get_block_idx" || name == "simt.block_idx") {
        m_anatomy.multiCore = true;
    } else if (name == "set_validshape") {
        m_extents.setValidShape(call.get("tile", 0), call.get("shape", 1));
        m_axes.setValidShape(call);
        for (std::size_t index = 1; index < call.all().size(); ++index)
            noteTail(call.all()[index]);
    } else if (name == "set_vec_mask") {
        noteTail(Value::list(call.all()));
    } else if (name.starts_with("vf.")) {
        operateOnRegisters(name, call);
    } else {
        operate(name, call);
        // What is read from memory does not depend on where it was read.
        return {};
    }
    return {.marks = marks};
}

void Device::noteTail(const Value& size) {
    if (size.is(Kind::Integer) || size.asIntegers())
        return;
    m_anatomy.handlesTails = true;
    m_extents.trimBy(size.allMarks());
}

Value Device::declare(const Call& call, bool isGroup) {
    Declaration declaration = declarationOf(call, isGroup);
    Tile& tile = declaration.tile;
    tile.line = lineOf(call.node);
    tile.column = m_lines.columnAt(call.node.span.begin);
    dependOn(declaration.marks);

    auto& tiles = m_anatomy.tiles;
    const Tile* known = findIf(tiles, [&](const Tile& other) { return samePlacement(tile, other); });
    const std::size_t index = known != nullptr ? known - tiles.data() : tiles.size();
    if (known == nullptr) {
        std::size_t slotCount = tile.slotList.size();
        for (const Tile& other : tiles)
            slotCount += other.slotList.size();
        if (index == mostTiles || slotCount > mostSlots) {
            giveUp(call.node,
                   phrase("More than {} tiles or {} slots are declared; the rest are left out.", mostTiles, mostSlots));
            return {};
        }
        tiles.push_back(std::move(tile));
        for (std::string& part : declaration.unfolded)
            unresolved(call.node, std::move(part));
        noteIds(call, "mutex_ids", true);
        noteIds(call, "fwd_ids", false);
        noteIds(call, "bwd_ids", false);
    }
    return {.kind = isGroup ? Kind::Group : Kind::Tile, .buffers = {{true, index}}};
}

void Device::noteIds(const Call& call, std::string_view keyword, bool isMutex) {
    const Node& written = python::keywordArgument(call.node, keyword);
    const Node& place = written ? written : call.node;
    Values pending{call.get(keyword)};
    for (std::size_t index = 0; index < pending.size(); ++index) {
        const Value value = pending[index];
        if (value.is(Kind::List))
            append(pending, value.items());
        if (!value.is(Kind::Integer))
            continue;
        const SyncId id{isMutex, value.integer, lineOf(place), m_lines.columnAt(place.span.begin)};
        auto& ids = m_anatomy.syncIds;
        if (ids.size() < mostOperations && std::find(ids.begin(), ids.end(), id) == ids.end())
            ids.push_back(id);
    }
}

void Device::operate(std::string_view name, const Call& call) {
    const OperationRoles& roles = rolesOf(name, call.find("dim") != nullptr);
    if (roles.kind == OperationRoles::Kind::Sync) {
        appendOnce(m_anatomy.manualSync, name.substr(name.find('.') + 1));
        noteIds(call, "event_id", false);
        noteIds(call, "mutex_id", true);
        noteIds(call, "mutex_ids", true);
    }
    if (roles.kind == OperationRoles::Kind::Sync || roles.kind == OperationRoles::Kind::WithoutData)
        return;

    Operation operation{
        .name = std::string(name), .line = lineOf(call.node), .isMove = roles.kind == OperationRoles::Kind::Move};
    for (std::size_t position = 0; position < call.positional.size(); ++position)
        addOperand(operation, roles.at(position), call.positional[position]);
    for (const auto& [keyword, value] : call.keywords)
        addOperand(operation, roles.of(keyword), value);

    const bool lostTarget = operation.writes.empty() && name != "getval";
    if (lostTarget || (operation.isMove && operation.reads.empty()))
        unresolved(call.node, phrase("An operand of `{}` cannot be traced to a tile or a tensor.", name));
    m_lostStore = m_lostStore || (lostTarget && (name.starts_with("store") || name == "setval"));

    const auto spaceOf = [&](const Buffers& buffers) {
        return buffers.empty() ? Space::Unknown : m_anatomy.spaceOf(buffers.front());
    };
    const Buffers& source = call.get({}, 1).buffers;
    operation.pipe = pipeOf(name, spaceOf(source.empty() ? operation.reads : source), spaceOf(operation.writes));
    if (name.starts_with("load") || name.starts_with("store"))
        m_axes.access(m_anatomy, name, call);
    if (name.starts_with("load"))
        m_extents.load(m_anatomy, call, name == "load_tile", operation.line);
    if (const Value* atomic = call.find("atomic"); atomic != nullptr && !atomic->text.ends_with("AtomicNone")) {
        for (const Buffer& buffer : operation.writes) {
            if (!buffer.isTile)
                m_anatomy.ports[buffer.index].accumulated = true;
        }
    }
    record(std::move(operation));
}

void Device::operateOnRegisters(std::string_view name, const Call& call) {
    if (name == "vf.update_mask")
        noteTail(call.get("scalar", 0));
    // Registers are not memory: only loads and stores say which way data goes.
    const bool stores = name.starts_with("vf.store") || name == "vf.scatter";
    Operation operation{.name = std::string(name), .line = lineOf(call.node), .steps = {std::string(name)}};
    for (const Value& argument : call.all())
        addOperand(operation, stores ? 'W' : 'R', argument);
    record(std::move(operation));
}

void Device::accessElement(const Value& container, const Node& node, bool writes) {
    Operation operation{.name = writes ? "setval" : "getval", .line = lineOf(node), .pipe = Pipe::Scalar};
    addOperand(operation, writes ? 'W' : 'R', container);
    record(std::move(operation));
}

void Device::record(Operation operation) {
    if (m_routineDepth > 0) {
        addBuffers(m_routine.reads, operation.reads);
        addBuffers(m_routine.writes, operation.writes);
        for (const std::string& step : operation.steps)
            appendOnce(m_routine.steps, step);
        return;
    }
    if (operation.reads.empty() && operation.writes.empty())
        return;
    operation.section = m_section;
    auto& operations = m_anatomy.operations;
    for (auto [entry, end] = m_operationsByLine.equal_range(operation.line); entry != end; ++entry) {
        const Operation& known = operations[entry->second];
        if (known.name == operation.name && known.section == operation.section && known.reads == operation.reads &&
            known.writes == operation.writes && known.scratch == operation.scratch)
            return;
    }
    if (operations.size() < mostOperations) {
        m_operationsByLine.emplace(operation.line, operations.size());
        operations.push_back(std::move(operation));
    } else if (std::exchange(m_anatomy.followedAll, false)) {
        m_lostStore = true;
        m_anatomy.unresolved.push_back(
            {operation.line, phrase("There are more than {} operations; the rest are left out.", mostOperations)});
    }
}

void Device::callUnknown(const Call& call) {
    addBuffers(m_escaped, unknownFrom(call.all()).buffers);
    m_anatomy.followedAll = false;
    unresolved(call.node, phrase("`{}` cannot be followed, so the tiles and moves in it are not shown.",
                                 shorten(squeeze(call.node["function"].text), 60)));
}

void Device::giveUp(const Node& node, std::string why) {
    m_anatomy.followedAll = false;
    m_lostStore = true;
    for (std::size_t index = 0; index < m_anatomy.ports.size(); ++index)
        addBuffers(m_escaped, {{false, index}});
    unresolved(node, std::move(why));
}

void Device::unresolved(const Node& node, std::string what) {
    const int line = lineOf(node);
    auto& list = m_anatomy.unresolved;
    if (list.size() < mostNotes &&
        !anyOf(list, [&](const Unresolved& known) { return known.line == line && known.what == what; }))
        list.push_back({line, std::move(what)});
}

Value Device::attributeOf(const Value& buffer, std::string_view name) const {
    if (name == "shape" && buffer.is(Kind::Tensor))
        return buffer.items().empty() ? Value() : Value::list(buffer.items());
    if (buffer.buffers.size() != 1)
        return {};
    const Buffer only = buffer.buffers.front();
    if (name == "dtype" && buffer.text.empty())
        return valueOfSetting(only.isTile ? m_anatomy.tiles[only.index].dtype : m_anatomy.ports[only.index].dtype);
    if (name != "shape" || !only.isTile || !buffer.text.empty() || m_anatomy.tiles[only.index].shape.empty())
        return {};
    Values sizes;
    for (const long long size : m_anatomy.tiles[only.index].shape)
        sizes.push_back(Value::of(size));
    return Value::list(std::move(sizes));
}

void Device::divide(const Value& dividend, const Value& divisor, const Node& node, Value& quotient) {
    if (dividend.dimension && divisor.is(Kind::Integer) && divisor.integer > 1)
        quotient.marks |= m_extents.quotient(*dividend.dimension, divisor.integer, lineOf(node));
}

Section Device::enterSection(Section section) {
    m_sections.insert(section);
    return std::exchange(m_section, section);
}

void Device::beginRoutine(std::string_view name, const Node& call) {
    if (m_routineDepth++ == 0)
        m_routine = {.name = std::string(name), .line = lineOf(call)};
}

void Device::endRoutine() {
    if (--m_routineDepth == 0)
        record(std::move(m_routine));
}

void Device::nameTiles(const std::string& name, const Value& value, std::size_t countBefore, bool renames) {
    if (countBefore == tileCount())
        return;
    if (value.buffers.size() == 1 && value.buffers[0].isTile && value.buffers[0].index >= countBefore) {
        std::string& current = m_anatomy.tiles[value.buffers[0].index].name;
        if (renames || current.empty())
            current = name;
    }
    for (std::size_t index = 0; index < value.items().size(); ++index) {
        const bool keyed = value.is(Kind::Record) && value.keys()[index].is(Kind::Text);
        nameTiles(keyed ? value.keys()[index].text : name + '[' + std::to_string(index) + ']', value.item(index),
                  countBefore, false);
    }
}

void Device::settleDirections() {
    Buffers read;
    Buffers written;
    for (const Operation& operation : m_anatomy.operations) {
        addBuffers(read, operation.reads);
        addBuffers(written, operation.writes);
    }
    for (std::size_t index = 0; index < m_anatomy.ports.size(); ++index) {
        Port& port = m_anatomy.ports[index];
        const auto among = [&](const Buffers& buffers) {
            return std::binary_search(buffers.begin(), buffers.end(), Buffer{false, index});
        };
        const bool reads = among(read) || port.accumulated;
        const bool isValue = port.kind == Port::Kind::Scalar || port.kind == Port::Kind::Tiling;
        if (isValue || (reads && !among(written) && !among(m_escaped) && !m_lostStore))
            port.direction = Direction::In;
        else if (reads && among(written))
            port.direction = Direction::InOut;
        else if (among(written) && !among(m_escaped))
            port.direction = Direction::Out;
    }
}

void Device::settleNames() {
    std::map<std::string, int> uses;
    for (const Port& port : m_anatomy.ports)
        ++uses[port.name];
    for (Tile& tile : m_anatomy.tiles) {
        if (tile.name.empty())
            tile.name = "tile@" + std::to_string(tile.line);
        if (const int use = ++uses[tile.name]; use > 1)
            tile.name += '#' + std::to_string(use);
    }
}

void Device::finish() {
    const bool cube = m_sections.contains(Section::Cube);
    if (m_sections.contains(Section::Vector))
        m_anatomy.kind = cube ? CoreKind::Mixed : CoreKind::Vector;
    else if (cube)
        m_anatomy.kind = CoreKind::Cube;
    if (m_anatomy.followedAll)
        m_anatomy.limits = m_extents.limits();
    std::sort(m_anatomy.manualSync.begin(), m_anatomy.manualSync.end());
    m_axes.settle(m_anatomy);
    settleDirections();
    settleNames();
    std::stable_sort(m_anatomy.unresolved.begin(), m_anatomy.unresolved.end(),
                     [](const Unresolved& a, const Unresolved& b) { return a.line < b.line; });
}

} // namespace kshelf::folding
