// Views of tiles and tensors, and changes to what describes them. None touches data.
#include "core/base/phrase.h"
#include "core/run/engine/device.h"
#include "core/run/engine/views.h"
#include "core/run/operations/operations.h"

#include <fmt/format.h>

namespace kshelf::run {
namespace {

void yieldTensor(Step& step, TensorView view) {
    step.yield(std::make_shared<const TensorView>(std::move(view)));
}

std::vector<long long> boundedIntegers(Step& step, std::string_view parameter) {
    std::vector<long long> values = step.integers(parameter);
    for (long long& value : values)
        value = advanced(0, value, 1);
    return values;
}

void makeTensor(Step& step) {
    const TensorView& source = step.tensor("ptr");
    TensorView view{.parameter = source.parameter,
                    .dtype = step.dtype("dtype").value_or(source.dtype),
                    .address = source.address,
                    .shape = boundedIntegers(step, "shape"),
                    .strides = boundedIntegers(step, "stride")};
    view.hasOwnStrides = !view.strides.empty();
    if (std::vector<long long> contiguous = stridesOf(view.shape); !view.hasOwnStrides)
        view.strides = std::move(contiguous);
    if (view.strides.size() != view.shape.size())
        step.lacks("stride");
    yieldTensor(step, std::move(view));
}

void makePointer(Step& step) {
    const TensorView& source = step.tensor("ptr");
    yieldTensor(step, {.parameter = source.parameter,
                       .dtype = step.dtype("dtype").value_or(source.dtype),
                       .address = source.address});
}

/// It keeps the strides of what it views.
void viewTensor(Step& step) {
    TensorView view = step.tensor("tensor");
    const std::vector<long long> offsets = step.integers("offset");
    const bool isFlat = std::get_if<Scalar>(step.find("offset")) != nullptr;
    view.shape = boundedIntegers(step, "shape");
    if (view.shape.size() != view.strides.size() || (!isFlat && offsets.size() != view.strides.size()))
        step.lacks(fmt::format("shape=[{}]", fmt::join(view.shape, ", ")));
    if (view.layout != "ND" || view.steps)
        step.lacks(step.function().parameters[view.parameter].name);
    stridesOf(view.shape); // refuses a negative extent
    long long first = 0;
    for (std::size_t axis = 0; axis < offsets.size(); ++axis)
        first = advanced(first, offsets[axis], isFlat ? 1 : view.strides[axis]);
    view.address = std::get<std::shared_ptr<const TensorView>>(pointerPast(view, first))->address;
    yieldTensor(step, std::move(view));
}

std::array<long long, 2> pairOf(Step& step, std::string_view parameter) {
    const std::vector<long long> values = boundedIntegers(step, parameter);
    if (values.size() != 2)
        step.lacks(fmt::format("{}=[{}]", parameter, fmt::join(values, ", ")));
    return {values[0], values[1]};
}

/// The slots of a group, or of a reinterpreted one, which is a list of them. Anything else is its own one slot.
std::vector<TileView> slotsOf(Step& step, std::string_view parameter) {
    std::vector<TileView> views;
    const Operand* const given = step.find(parameter);
    if (const auto* group = std::get_if<Group>(given)) {
        for (long long slot = 0; slot < std::ssize(step.function().tiles[group->tile].slotList); ++slot)
            views.push_back(step.core().frame().slotOf(group->tile, slot));
    } else if (const auto* list = std::get_if<std::shared_ptr<const Record>>(given)) {
        for (const Operand& item : (*list)->items)
            views.push_back(std::holds_alternative<TileView>(item) ? std::get<TileView>(item) : step.tile(parameter));
    }
    return views.empty() ? std::vector{step.tile(parameter)} : views;
}

/// The compiler needs the address, so it cannot follow a slot that only a run picks.
bool isFixedAtCompileTime(ir::Value value) {
    if (value->is(ir::Kind::Item))
        return !value->items[1]->is(ir::Kind::Operator) && !value->items[1]->is(ir::Kind::Variable) &&
               isFixedAtCompileTime(value->items[0]);
    return value->is(ir::Kind::Slot) ? value->items[0]->isNumber()
                                     : value->is(ir::Kind::Group) || value->is(ir::Kind::Result);
}

void reinterpretTile(Step& step) {
    std::vector<Operand> views;
    for (const TileView& view : slotsOf(step, "tile")) {
        const auto [rows, columns] =
            step.find("shape") != nullptr ? pairOf(step, "shape") : std::array{view.rows, view.columns};
        const TileView other = reinterpreted(view, step.dtype("dtype").value_or(view.dtype), rows, columns,
                                             step.option("layout", view.layout));
        views.emplace_back(step.core().frame().withOwnWindow(other, step.operationNumber()));
    }
    if (!isFixedAtCompileTime(step.operation().find("tile")->value))
        step.halt(Fault::NotModelled, phrase("The compiler cannot reinterpret a slot that only a run picks. "
                                             "Reinterpret the group, and take the slot from that."));
    step.yield(std::holds_alternative<TileView>(*step.find("tile")) ? views.front() : listOf(views));
}

void requireValidShape(Step& step, const TileView& view, long long rows, long long columns) {
    if (rows < 0 || columns < 0 || rows > view.rows || columns > view.columns)
        step.halt(Fault::OutOfBounds, phrase("A valid shape of {}x{} does not lie within `{}`, which is {}x{}.", rows,
                                             columns, step.function().tiles[view.tile].name, view.rows, view.columns));
}

/// Unlike a slice, it takes the valid shape as it is given. In a vector function, the offset may be one number.
void viewPart(Step& step) {
    TileView view = step.tile("container");
    const auto [rows, columns] = pairOf(step, "valid_shape");
    if (std::get_if<Scalar>(step.find("offset")) != nullptr) {
        view.offset = advanced(view.offset, step.integer("offset"), 1);
        return step.yield(view);
    }
    // The compiler works out the address as if there were no fractals.
    if (view.layout != "ND" && view.layout != "DN")
        step.lacks(fmt::format("layout={}", view.layout));
    const auto [row, column] = pairOf(step, "offset");
    requireValidShape(step, view, rows, columns);
    view = partOf(view, row, column, rows, columns);
    view.validRows = rows;
    view.validColumns = columns;
    step.yield(step.core().frame().withOwnWindow(view, step.operationNumber()));
}

void setStride(Step& step) {
    TensorView view = step.tensor("tensor");
    view.steps = pairOf(step, "stride");
    view.hasOwnStrides = true;
    if (!step.core().frame().rebind(step.operation().find("tensor")->value, std::make_shared<const TensorView>(view)))
        step.lacks("stride");
}

void narrowSlice(Step& step, TileView slice, const std::vector<long long>& shape) {
    slice.validRows = shape[0];
    slice.validColumns = shape[1];
    const ir::Argument& given = *step.operation().find("tile");
    if (!given.value->is(ir::Kind::Item) || !step.core().frame().rebind(given.value, slice))
        step.lacks(step.function().textOf(given.span));
}

void setValidShape(Step& step) {
    const std::vector<long long> shape = step.integers("shape");
    if (shape.size() != 2)
        step.lacks("shape");
    for (const TileView& slot : slotsOf(step, "tile")) {
        requireValidShape(step, slot, shape[0], shape[1]);
        if (slot.window == Frame::fixedWindow)
            narrowSlice(step, slot, shape);
        else
            step.core().frame().setWindow(slot.window, shape[0], shape[1]);
    }
}

void getValidShape(Step& step) {
    const TileView& tile = step.tile("tile");
    const long long axis = step.integer("axis");
    if (axis != 0 && axis != 1)
        step.lacks(fmt::format("axis={}", axis));
    step.yield(Scalar::ofInteger(axis == 0 ? tile.validRows : tile.validColumns));
}

} // namespace

void reshapeTile(Step& step) {
    const TileView& out = step.tile("out");
    const TileView& source = step.tile("src");
    const auto bitsIn = [](const TileView& view) { return advanced(0, view.rows, view.columns) * bitsOf(view.dtype); };
    if (out.space != source.space || bitsIn(out) != bitsIn(source) || out.window == Frame::fixedWindow)
        step.lacks(step.function().textOf(step.operation().span));
    step.core().frame().setAddress(out.window,
                                   reinterpreted(source, out.dtype, out.rows, out.columns, out.layout).address);
}

void addDescriptorOperations(Operations& operations) {
    operations["make_tensor"] = makeTensor;
    operations["make_ptr"] = makePointer;
    operations["addptr"] = [](Step& step) { step.yield(pointerPast(step.tensor("ptr"), step.integer("offset"))); };
    operations["tensor_view"] = viewTensor;
    operations["reinterpret"] = reinterpretTile;
    operations["subview"] = viewPart;
    // The scalar unit has done the work, and pipe V only takes the mutexes. The compiler drops the shape.
    operations["reshape"] = [](Step& step) {
        for (const char* parameter : {"out", "src", "shape"})
            step.ignore(parameter);
    };
    operations["set_stride"] = setStride;
    operations["set_validshape"] = setValidShape;
    operations["tile_valid_shape"] = getValidShape;
}

} // namespace kshelf::run
