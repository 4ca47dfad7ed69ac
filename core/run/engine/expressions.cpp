// Evaluates the IR's terms in a frame.
#include "core/base/phrase.h"
#include "core/ir/print.h"
#include "core/run/engine/frame.h"
#include "core/run/engine/halt.h"
#include "core/run/engine/scalars.h"
#include "core/run/engine/views.h"

#include <algorithm>

namespace kshelf::run {
namespace {

using ir::Kind;
using RecordPointer = std::shared_ptr<const Record>;
using TensorPointer = std::shared_ptr<const TensorView>;

[[noreturn]] void cannotEvaluate(const ir::Function& function, ir::Value value) {
    const bool saysWhy = value->is(Kind::Unknown) && !value->text.empty();
    throw Halt{Fault::NotModelled, saysWhy ? std::string(value->text)
                                           : phrase("The model has no value for `{}`.", ir::print(function, value))};
}

Operand listOfIntegers(const std::vector<long long>& integers) {
    std::vector<Operand> items;
    std::ranges::transform(integers, std::back_inserter(items), Scalar::ofInteger);
    return listOf(std::move(items));
}

/// Counts from the end if it is negative.
std::size_t checkedIndex(long long index, std::size_t size) {
    const auto count = static_cast<long long>(size);
    if (index < -count || index >= count)
        throw Halt{Fault::OutOfBounds, phrase("Index {} is outside a list of {}.", index, size)};
    return index < 0 ? index + count : index;
}

} // namespace

Operand Frame::evaluate(ir::Value value) const {
    switch (value->kind) {
    case Kind::None:
        return {};
    case Kind::Boolean:
    case Kind::Integer:
        return Scalar::ofInteger(value->integer);
    case Kind::Real:
        return Scalar::ofReal(value->real);
    case Kind::Text:
    case Kind::Name:
        return Word{value->text};
    case Kind::List:
    case Kind::Record:
        return collect(value);
    case Kind::Parameter:
        return m_parameters[value->integer];
    case Kind::Extent: {
        const Operand owner = evaluate(value->items[0]);
        const auto* tensor = std::get_if<TensorPointer>(&owner);
        if (tensor == nullptr)
            break;
        return Scalar::ofInteger((*tensor)->shape[checkedIndex(value->integer, (*tensor)->shape.size())]);
    }
    case Kind::OnCube:
        return Scalar::ofInteger(m_isCube ? 1 : 0);
    case Kind::Variable:
        return refreshed(m_variables[value->integer]);
    case Kind::Result:
        return refreshed(m_results[value->integer]);
    case Kind::Operator:
        return apply(value);
    case Kind::Choice:
        return evaluate(
            value->alternatives()[checkedIndex(integerOf(evaluate(value->items[0])), value->alternatives().size())]);
    case Kind::Attribute:
        return attributeOf(value);
    case Kind::Item:
        return itemOf(value);
    case Kind::Group:
        return Group{static_cast<std::size_t>(value->integer)};
    case Kind::Slot:
        return slotOf(value->integer, integerOf(evaluate(value->items[0])));
    default:
        break;
    }
    cannotEvaluate(m_bindings->function, value);
}

long long Frame::integerOf(const Operand& operand) const {
    const auto* scalar = std::get_if<Scalar>(&operand);
    if (scalar == nullptr)
        throw Halt{Fault::NotModelled, phrase("A number is needed here, and the model has none.")};
    if (scalar->origin != 0)
        m_onUndefined(scalar->origin);
    return isFloat(scalar->dtype) ? scalar->as(Dtype::Int64).integer : scalar->integer;
}

Scalar Frame::scalarOf(ir::Value value) const {
    const Operand operand = evaluate(value);
    if (const auto* scalar = std::get_if<Scalar>(&operand))
        return *scalar;
    cannotEvaluate(m_bindings->function, value);
}

/// A handle follows its slot's valid shape, whenever that was set.
Operand Frame::refreshed(Operand operand) const {
    if (auto* view = std::get_if<TileView>(&operand); view != nullptr && view->window != fixedWindow) {
        view->validRows = m_windows[view->window].rows;
        view->validColumns = m_windows[view->window].columns;
        view->address = m_windows[view->window].address;
    }
    return operand;
}

Operand Frame::collect(ir::Value value) const {
    auto record = std::make_shared<Record>(Record{.names = {value->names.begin(), value->names.end()}});
    record->items.reserve(value->items.size());
    for (const ir::Value item : value->items)
        record->items.push_back(evaluate(item));
    return record;
}

bool Frame::holds(ir::Value term, const Record& container, long long wanted) const {
    if (container.names.empty())
        return std::ranges::any_of(container.items, [&](const Operand& item) { return integerOf(item) == wanted; });
    // For a range that counts down, the compiler's test is not Python's.
    if (term->text != "range" || container.items.size() != 3 || integerOf(container.items[2]) <= 0)
        cannotEvaluate(m_bindings->function, term);
    const long long start = integerOf(container.items[0]);
    const auto distance = static_cast<unsigned long long>(wanted) - start;
    return wanted >= start && wanted < integerOf(container.items[1]) && distance % integerOf(container.items[2]) == 0;
}

Operand Frame::apply(ir::Value value) const {
    using ir::Operator;
    Operand left = evaluate(value->items.front());
    const Operand right = value->items.size() > 1 ? evaluate(value->items[1]) : left;
    const auto* number = std::get_if<Scalar>(&left);
    if (const auto* other = std::get_if<Scalar>(&right); number != nullptr && other != nullptr)
        return operate(value->op, *number, *other);

    const bool isNegated = value->op == Operator::NotIn || value->op == Operator::IsNot;
    if (const auto* list = std::get_if<RecordPointer>(&right);
        number != nullptr && list != nullptr && (value->op == Operator::In || value->op == Operator::NotIn)) {
        return Scalar::ofInteger(holds(value->items[1], **list, integerOf(left)) != isNegated ? 1 : 0);
    }
    if ((value->op == Operator::Is || value->op == Operator::IsNot) && value->items[1]->is(Kind::None))
        return Scalar::ofInteger(std::holds_alternative<std::monostate>(left) != isNegated ? 1 : 0);
    if (value->op != Operator::Add && value->op != Operator::Subtract)
        cannotEvaluate(m_bindings->function, value);
    const long long offset = integerOf(operate(value->op, {}, scalarOf(value->items[1])));
    if (auto* tile = std::get_if<TileView>(&left)) {
        tile->offset = advanced(tile->offset, offset, 1);
        return left;
    }
    const auto* pointer = std::get_if<TensorPointer>(&left);
    if (pointer == nullptr)
        cannotEvaluate(m_bindings->function, value);
    return pointerPast(**pointer, offset);
}

Operand Frame::attributeOf(ir::Value value) const {
    const Operand owner = evaluate(value->items[0]);
    if (const auto* record = std::get_if<RecordPointer>(&owner)) {
        const auto& names = (*record)->names;
        if (const auto field = std::ranges::find(names, value->text); field != names.end())
            return (*record)->items[field - names.begin()];
    }
    if (const auto* tile = std::get_if<TileView>(&owner); tile != nullptr && value->text == "valid_shape")
        return listOfIntegers({tile->validRows, tile->validColumns});
    if (const auto* tile = std::get_if<TileView>(&owner); tile != nullptr && value->text == "shape")
        return listOfIntegers({tile->rows, tile->columns});
    if (const auto* tensor = std::get_if<TensorPointer>(&owner); tensor != nullptr && value->text == "shape")
        return listOfIntegers((*tensor)->shape);
    cannotEvaluate(m_bindings->function, value);
}

Operand Frame::itemOf(ir::Value value) const {
    if (value->integer != 0) // a slice, as it was when it was taken
        return m_variables[value->integer - 1];
    const Operand owner = evaluate(value->items[0]);
    const ir::Value index = value->items[1];
    if (const auto* list = std::get_if<RecordPointer>(&owner))
        return refreshed((*list)->items[checkedIndex(integerOf(evaluate(index)), (*list)->items.size())]);
    if (const auto* group = std::get_if<Group>(&owner))
        return slotOf(group->tile, integerOf(evaluate(index)));
    const auto isSlice = [](ir::Value part) { return part->is(Kind::Slice); };
    const auto* tile = std::get_if<TileView>(&owner);
    if (tile != nullptr && index->is(Kind::List) && index->items.size() == 2 &&
        std::ranges::all_of(index->items, isSlice))
        return sliceOf(*tile, index);
    // The element that an atomic changes.
    if (tile != nullptr || std::holds_alternative<TensorPointer>(owner))
        return listOf({owner, evaluate(index)});
    cannotEvaluate(m_bindings->function, value);
}

TileView Frame::slotOf(std::size_t tile, long long slot) const {
    const ir::Tile& declared = m_bindings->function.tiles[tile];
    if (slot < 0 || slot >= std::ssize(declared.slotList))
        throw Halt{Fault::OutOfBounds, phrase("`{}` has {} slots, and slot {} is asked for. The index does not wrap.",
                                              declared.name, declared.slotList.size(), slot)};
    TileView view = m_bindings->slotViews[m_bindings->firstSlots[tile] + slot];
    view.validRows = m_windows[view.window].rows;
    view.validColumns = m_windows[view.window].columns;
    view.address = m_windows[view.window].address;
    view.subblock = m_subblock;
    return view;
}

TileView Frame::sliceOf(TileView view, ir::Value index) const {
    const auto bound = [&](std::size_t axis, std::size_t part, long long otherwise) {
        const ir::Value given = index->items[axis]->items[part];
        return given->is(Kind::None) ? otherwise : integerOf(evaluate(given));
    };
    if (bound(0, 2, 1) != 1 || bound(1, 2, 1) != 1)
        cannotEvaluate(m_bindings->function, index);
    const long long row = bound(0, 0, 0);
    const long long column = bound(1, 0, 0);
    return partOf(view, row, column, advanced(bound(0, 1, view.rows), row, -1),
                  advanced(bound(1, 1, view.columns), column, -1));
}

} // namespace kshelf::run
