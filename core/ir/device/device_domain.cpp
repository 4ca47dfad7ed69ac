#include "core/ir/device/device_domain.h"

#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/ir/device/gemm.h"
#include "core/ir/device/tiles.h"
#include "core/ir/names.h"
#include "core/ir/operation_table.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

// Ten times what the largest real kernels have. Rules and views compare these in pairs.
constexpr std::size_t mostTiles = 512;
constexpr std::size_t mostKernelSlots = 2048;
constexpr long long longestStructArray = 256;

bool holds(Span outer, Span inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

bool hasSlice(Value index) {
    return index->is(Kind::Slice) || (index->is(Kind::List) && std::ranges::any_of(index->items, hasSlice));
}

/// A slice keeps the valid shape that its tile had when it was taken, so a variable holds it.
Value sliceOf(Evaluator& evaluator, Value owner, Value index, Span span) {
    const Value slice = evaluator.make({.kind = Kind::Item, .items = Values{owner, index}, .span = span}, span);
    const std::size_t number = evaluator.output().variables.size();
    evaluator.output().variables.push_back({.sources = {slice}});
    evaluator.addStatement({.kind = Statement::Kind::Assign, .span = span, .assignments = {{number, slice}}});
    return evaluator.make({.kind = Kind::Item,
                           .integer = static_cast<long long>(number) + 1,
                           .items = Values{owner, index},
                           .span = span},
                          span);
}

Values valuesOf(const Arguments& arguments) {
    Values values;
    std::ranges::transform(arguments.list, std::back_inserter(values), &Argument::value);
    return values;
}

} // namespace

DeviceDomain::DeviceDomain(Evaluator& evaluator, Function& kernel, Values shapes,
                           std::map<std::string_view, Value> injected)
    : m_evaluator(evaluator), m_kernel(kernel), m_shapes(std::move(shapes)), m_injected(std::move(injected)) {
    for (const auto& [name, value] : m_injected)
        m_tileInputs.push_back(value);
}

Value DeviceDomain::call(Value callee, const Arguments& arguments) {
    if (const std::string word = callee->is(Kind::Name) ? dslWord(callee->text) : ""; !word.empty())
        return callDsl(m_evaluator.terms().keep(word), arguments);
    if (const Object* function = objectOf(callee, Object::Type::Function))
        return callDecorated(*function, arguments);
    if (callee->is(Kind::Item) && objectOf(callee->items[0], Object::Type::Function) != nullptr)
        return launchThreads(callee->items[0], callee->items[1], arguments);
    if (callee->is(Kind::Attribute) && groupUnder(callee->items[0]) != nullptr) {
        if (isOneOf(callee->text, {"next", "current", "previous"}))
            return slotOf(callee->items[0], callee->text, arguments.span);
        // The method holds its group, which so escapes too.
        Arguments withGroup = arguments;
        withGroup.list.push_back({.value = callee, .span = arguments.calleeSpan});
        return callUnknown(withGroup);
    }
    const bool onlyComputes = callee->text.starts_with("math.") ||
                              isOneOf(callee->text, {"builtins.print", "builtins.len", "builtins.isinstance",
                                                     "builtins.round", "builtins.str"});
    return callee->is(Kind::Name) && onlyComputes ? m_evaluator.unknown(arguments.span) : callUnknown(arguments);
}

Value DeviceDomain::callUnknown(const Arguments& arguments) {
    const std::string reason = phrase("`{}` cannot be followed, so the tiles and moves in it are not shown.",
                                      shorten(squeeze(m_kernel.textOf(arguments.calleeSpan)), 60));
    const Values given = valuesOf(arguments);
    m_evaluator.addGap({arguments.span, reason, true, given});
    for (const Value value : given)
        m_evaluator.forget(value, arguments.span);
    return m_evaluator.unknown(arguments.span, reason);
}

Value DeviceDomain::callDecorated(const Object& function, const Arguments& arguments) {
    Call::Kind kind = Call::Kind::Helper;
    for (const Value decorator : function.decorators) {
        const std::string word = dslWord(decorator->text);
        if (word.empty() && !decorator->text.starts_with("pypto_pro."))
            return callUnknown(arguments);
        const Value mode = decorator->field("mode");
        if (word == "simt.function" || (word == "vector_function" && mode != nullptr && mode->text == "simt"))
            kind = Call::Kind::SimtFunction;
        else if (word == "vector_function")
            kind = Call::Kind::VectorFunction;
        else if (word == "pipeline.stage")
            kind = Call::Kind::Stage;
    }
    return m_evaluator.inlineCall(function, arguments, kind);
}

Value DeviceDomain::launchThreads(Value function, Value threads, Arguments arguments) {
    arguments.list.push_back({.keyword = "threads", .value = threads, .span = arguments.calleeSpan});
    return m_evaluator.inlineCall(*function->object, arguments, Call::Kind::SimtFunction);
}

Value DeviceDomain::callDsl(std::string_view word, const Arguments& arguments) {
    if (const Value folded = arguments.rest == nullptr ? foldDsl(word, arguments) : nullptr)
        return folded;
    if (word == "make_tile" || word == "make_tile_group")
        return declare(arguments, word == "make_tile_group");
    if (word == "simt.launch")
        return callUnknown(arguments);
    if ((word == "gemm" || word == "gemm_mx") && expandGemm(m_evaluator, *this, m_kernel, word, arguments))
        return m_evaluator.terms().none();
    const Value result = record(word, arguments);
    if (const Value target = word == "ssbuf_load" ? arguments.find("struct_var", 0) : nullptr)
        receiveStruct(target, result, arguments.span);
    return word == "TileType" ? tileTypeOf(m_evaluator, arguments) : result;
}

Value DeviceDomain::foldDsl(std::string_view word, const Arguments& arguments) {
    const Span span = arguments.span;
    const Values given = arguments.positional();
    if (word == "range" && given.size() == arguments.list.size() && !given.empty() && given.size() <= 3)
        return m_evaluator.rangeOf(given, span);
    if ((word == "min" || word == "max") && given.size() == 2 && arguments.list.size() == 2 && !isMemory(given[0]))
        return m_evaluator.operate(word == "min" ? Operator::Min : Operator::Max, given[0], given[1], span);
    if ((word == "constexpr" || word == "const") && !given.empty())
        return given[0];
    if (word == "section_cube" || word == "section_vector")
        return m_evaluator.make({.kind = Kind::Record, .text = word}, span);
    if (word == "struct" || word == "make_tuple")
        return m_evaluator.newInstance(given.empty() ? word : given[0]->text, arguments);
    if (word == "struct_array")
        return makeStructArray(arguments);
    const Value function = word == "simt.launch" ? arguments.at(0) : nullptr;
    if (function == nullptr || objectOf(function, Object::Type::Function) == nullptr)
        return nullptr;
    const Value threads = arguments.find("threads");
    const Value listed = arguments.find("args");
    const Value passed = listed != nullptr ? m_evaluator.elementsOf(listed, span) : m_evaluator.terms().list({});
    if (threads == nullptr || passed == nullptr || !passed->is(Kind::List))
        return nullptr;
    Arguments inner{.span = span, .calleeSpan = arguments.calleeSpan};
    for (const Value value : passed->items)
        inner.list.push_back({.value = value, .span = span});
    return launchThreads(function, threads, inner);
}

Value DeviceDomain::makeStructArray(const Arguments& arguments) {
    const long long count = arguments.at(0) != nullptr ? arguments.at(0)->asInteger().value_or(0) : 0;
    if (count < 1 || count > longestStructArray || arguments.at(1) == nullptr)
        return nullptr;
    Values structs;
    for (long long index = 0; index < count; ++index)
        structs.push_back(m_evaluator.newInstance(arguments.at(1)->text, arguments));
    return m_evaluator.make({.kind = Kind::List, .items = structs}, arguments.span);
}

/// Another core filled in the struct, so each field is now a part of the operation's result.
void DeviceDomain::receiveStruct(Value target, Value result, Span span) {
    const Object* const one = objectOf(Evaluator::leavesOf(target).front(), Object::Type::Instance);
    for (const std::string_view field : one != nullptr ? one->fieldOrder : std::vector<std::string_view>())
        m_evaluator.setAttribute(target, field, m_evaluator.attributeOf(result, field, span), span);
}

Value DeviceDomain::record(std::string_view word, const Arguments& arguments) {
    const std::string_view written = m_kernel.textOf(arguments.calleeSpan);
    Operation operation{.name = word,
                        .arguments = arguments.list,
                        .hasAllArguments = arguments.rest == nullptr,
                        .span = arguments.span,
                        .nameSpan = {arguments.calleeSpan.begin + (written.rfind('.') + 1), arguments.calleeSpan.end}};
    // An atomic is written with the element that it changes, which Python's syntax makes a read. That is withdrawn.
    const Value first = word.starts_with("simt.atomic") ? arguments.at(0) : nullptr;
    if (first != nullptr && first->is(Kind::Result)) {
        if (Operation& read = m_evaluator.output().operations[first->integer];
            read.name == "getval" && read.arguments.size() == 2 && holds(arguments.span, read.span)) {
            operation.arguments[0].value =
                m_evaluator.terms().make({.kind = Kind::Item}, {read.arguments[0].value, read.arguments[1].value});
            read.name = {};
        }
    }
    if (arguments.target != nullptr && word.starts_with("vf.")) {
        const auto* several = arguments.target->as<python::Collection>();
        for (const python::Expr* target : several != nullptr ? several->items : python::Exprs(&arguments.target, 1)) {
            const Value old = target->is<python::Name>() ? m_evaluator.valueOf(*target->as<python::Name>()) : nullptr;
            operation.targets.push_back(old != nullptr ? m_evaluator.freeze(old) : m_evaluator.terms().none());
        }
    }
    return m_evaluator.addOperation(std::move(operation));
}

Value DeviceDomain::declare(Arguments arguments, bool isGroup) {
    const Span span = arguments.span;
    for (Argument& argument : arguments.list) {
        argument.value = m_evaluator.freeze(argument.value);
        m_tileInputs.push_back(argument.value);
    }
    m_tileInputs.push_back(m_evaluator.guard());
    TileDeclaration declared = declareTile(arguments, isGroup, m_kernel.source->text);
    Tile& tile = declared.tile;
    tile.declaration = record(isGroup ? "make_tile_group" : "make_tile", arguments)->integer;
    const auto placement = [&](const Tile& one) {
        return std::tie(m_evaluator.output().operations[one.declaration].span, one.space, one.shape, one.dtype,
                        one.bytes, one.slotList);
    };
    std::vector<Tile>& tiles = m_kernel.tiles;
    const std::size_t index = std::ranges::find(tiles, placement(tile), placement) - tiles.begin();
    if (index == tiles.size() && (index == mostTiles || m_slotCount + tile.slotList.size() > mostKernelSlots)) {
        m_evaluator.addGap(
            {span,
             phrase("More than {} tiles or {} slots are declared; the rest are left out.", mostTiles, mostKernelSlots),
             true});
        return m_evaluator.unknown(span);
    }
    for (std::string& part : declared.unfolded)
        m_evaluator.addGap({span, std::move(part)});
    m_declarations[tile.declaration] = index;
    if (index == tiles.size()) {
        m_slotCount += tile.slotList.size();
        tiles.push_back(std::move(tile));
    }
    Terms& terms = m_evaluator.terms();
    const auto number = static_cast<long long>(index);
    if (!isGroup)
        return terms.make({.kind = Kind::Slot, .integer = number}, {terms.integer(0)});
    // The cursor starts on the last slot, so that the first `next()` gives slot 0.
    Object& cursor = m_evaluator.heap().newObject(Object::Type::List);
    cursor.contents.name = "cursor";
    m_evaluator.heap().set(cursor.contents, terms.integer(std::ssize(tiles[index].slotList) - 1));
    return terms.make({.kind = Kind::Group, .integer = number, .object = &cursor});
}

Value DeviceDomain::groupUnder(Value value) const {
    while (value->is(Kind::Result)) {
        const Operation& view = m_evaluator.output().operations[value->integer];
        if (view.name != "reinterpret" || view.arguments.empty())
            return nullptr;
        value = view.arguments.front().value;
    }
    return value->is(Kind::Group) ? value : nullptr;
}

/// A reinterpreted group turns with the one that it views.
Value DeviceDomain::slotOf(Value handle, std::string_view accessor, Span span) {
    const Value group = groupUnder(handle);
    Terms& terms = m_evaluator.terms();
    const long long depth = std::ssize(m_kernel.tiles[group->integer].slotList);
    Cell& cursor = group->object->contents;
    Value slot =
        depth == 0 || cursor.value == nullptr ? m_evaluator.unknown(span) : m_evaluator.underAssumptions(cursor.value);
    if (depth > 1 && accessor != "current") {
        const Value moved =
            m_evaluator.operate(Operator::Add, slot, terms.integer(accessor == "next" ? 1 : depth - 1), span);
        slot = m_evaluator.operate(Operator::Modulo, moved, terms.integer(depth), span);
    }
    if (depth > 1 && accessor == "next")
        m_evaluator.heap().set(cursor, slot);
    return handle == group ? terms.make({.kind = Kind::Slot, .integer = group->integer}, {slot})
                           : terms.make({.kind = Kind::Item}, {handle, slot});
}

bool DeviceDomain::isMemory(Value value, int depth) const {
    constexpr int deepest = 8;
    const auto isInnerMemory = [&](Value inner) { return depth < deepest && isMemory(inner, depth + 1); };
    switch (value->kind) {
    case Kind::Slot:
        return true;
    case Kind::Parameter:
        return static_cast<std::size_t>(value->integer) < m_shapes.size() &&
               m_kernel.parameters[value->integer].isMemory();
    case Kind::Choice:
        return isInnerMemory(value->items.back());
    case Kind::Variable: {
        const Values& sources = m_evaluator.output().variables[value->integer].sources;
        return !sources.empty() && isInnerMemory(sources.front());
    }
    case Kind::Item:
    case Kind::Operator:
        return isInnerMemory(value->items[0]);
    case Kind::Result: {
        const OperationInfo* const info = findOperation(m_evaluator.output().operations[value->integer].name);
        return info != nullptr &&
               (info->result == OperationInfo::Result::Tile || info->result == OperationInfo::Result::Tensor);
    }
    default:
        return false;
    }
}

Value DeviceDomain::attribute(Value owner, std::string_view name, Span span) {
    Terms& terms = m_evaluator.terms();
    const auto dtypeValue = [&](const std::string& dtype) {
        return dtype.empty() ? nullptr : terms.name(dtypeConstant(dtype));
    };
    if ((name != "shape" && name != "dtype") || !isMemory(owner))
        return nullptr;
    if (owner->is(Kind::Parameter))
        return name == "shape" ? m_shapes[owner->integer] : dtypeValue(m_kernel.parameters[owner->integer].dtype);
    if (owner->is(Kind::Slot))
        return m_kernel.tiles[owner->integer].type != nullptr ? m_kernel.tiles[owner->integer].type->field(name)
                                                              : nullptr;
    if (owner->is(Kind::Choice)) {
        Values parts;
        for (const Value alternative : owner->alternatives())
            parts.push_back(m_evaluator.attributeOf(alternative, name, span));
        return m_evaluator.choose(owner->items[0], parts, span);
    }
    if (!owner->is(Kind::Result))
        return nullptr;
    const Operation& view = m_evaluator.output().operations[owner->integer];
    const bool takesShapeSecond = name == "shape" && view.name == "make_tensor";
    return Arguments{.list = view.arguments}.find(name,
                                                  takesShapeSecond ? std::optional<std::size_t>(1) : std::nullopt);
}

Value DeviceDomain::item(Value owner, Value index, Span span) {
    if (owner->is(Kind::Group))
        return m_evaluator.make({.kind = Kind::Slot, .integer = owner->integer, .items = {&index, 1}}, span);
    // After a `...` in its signature, a tensor's shape is no list.
    if (owner->is(Kind::Attribute) && owner->text == "shape" && owner->items[0]->is(Kind::Parameter) &&
        isMemory(owner->items[0]) && index->asInteger() >= 0)
        return m_evaluator.make({.kind = Kind::Extent, .integer = index->integer, .items = owner->items}, span);
    if (!isMemory(owner) || groupUnder(owner) != nullptr)
        return nullptr;
    if (hasSlice(index))
        return sliceOf(m_evaluator, owner, m_evaluator.freeze(index), span);
    return m_evaluator.addOperation({.name = "getval",
                                     .arguments = {{.value = owner, .span = span}, {.value = index, .span = span}},
                                     .span = span});
}

void DeviceDomain::setItem(Value owner, Value index, Value value, Span span) {
    m_evaluator.addOperation(
        {.name = "setval",
         .arguments = {{.value = owner, .span = span}, {.value = index, .span = span}, {.value = value, .span = span}},
         .span = span});
}

void DeviceDomain::setAttribute(Value owner, Value /*value*/, Span span) {
    m_evaluator.addGap({span, phrase("What this assignment changes is not followed."), true, {owner}});
}

void DeviceDomain::enter(Value context, Span span, const std::function<void()>& body) {
    if (context->is(Kind::Record) && context->text.starts_with("section_"))
        m_evaluator.runSection(context->text == "section_cube" ? Section::Cube : Section::Vector, span, body);
    else
        body();
}

Value DeviceDomain::assigned(const python::Name& name, Value value) {
    // A handle names its group only if nothing else has, as in `a = make_tile_group(...).current()`.
    const Tile* const tile = value->is(Kind::Slot) ? &m_kernel.tiles[value->integer] : nullptr;
    if (tile != nullptr ? tile->isGroup && !tile->name.empty() : !Evaluator::isConcrete(value))
        return value;
    const auto& bindings = m_evaluator.model().symbolOf(name).bindings;
    const auto binding = std::ranges::find(bindings, &name, &python::Binding::name);
    if (binding != bindings.end() && binding->kind == python::Binding::Kind::Assignment && !m_kernel.tiles.empty())
        nameTiles(std::string(name.id), m_evaluator.freeze(value), binding->statement->span, true);
    return value;
}

/// A tile is called what the outermost statement that declares it assigns it to.
void DeviceDomain::nameTiles(const std::string& name, Value value, Span statement, bool renames) {
    if (value->is(Kind::List) || (value->is(Kind::Record) && value->text != "TileType")) {
        for (std::size_t index = 0; index < value->items.size(); ++index) {
            if (const Value item = value->items[index]; item->is(Kind::Slot) || Evaluator::isConcrete(item))
                nameTiles(value->names.empty() ? fmt::format("{}[{}]", name, index) : std::string(value->names[index]),
                          item, statement, false);
        }
    }
    if (!value->is(Kind::Group) && !value->is(Kind::Slot))
        return;
    Tile& tile = m_kernel.tiles[value->integer];
    const Function& output = m_evaluator.output();
    bool isDeclaredHere = holds(statement, output.operations[tile.declaration].span);
    for (auto call = output.operations[tile.declaration].call; call; call = output.calls[*call].parent)
        isDeclaredHere = isDeclaredHere || holds(statement, output.calls[*call].span);
    if (isDeclaredHere && (renames || tile.name.empty()))
        tile.name = name;
}

Value DeviceDomain::unseenArgument(const python::Parameter& parameter, Value /*fallback*/, Value rest) {
    m_evaluator.addGap({parameter.span, phrase("No argument for `{}` was found.", parameter.name->id), true,
                        rest != nullptr ? Values{rest} : Values()});
    return m_evaluator.unknown(parameter.span);
}

Value DeviceDomain::injected(std::string_view name) {
    const auto found = m_injected.find(name);
    return found != m_injected.end() ? found->second : nullptr;
}

} // namespace kshelf::ir
