// Views of tiles and tensors, and changes to what describes them. None touches data.
#include "core/base/phrase.h"
#include "core/run/engine/device.h"
#include "core/run/engine/views.h"
#include "core/run/operations/operations.h"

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

void setStride(Step& step) {
    TensorView view = step.tensor("tensor");
    const std::vector<long long> steps = boundedIntegers(step, "stride");
    if (steps.size() != 2)
        step.lacks("stride");
    view.steps = {steps[0], steps[1]};
    view.hasOwnStrides = true;
    if (!step.core().frame().rebind(step.operation().find("tensor")->value, std::make_shared<const TensorView>(view)))
        step.lacks("stride");
}

void narrowSlice(Step& step, TileView slice, const std::vector<long long>& shape) {
    slice.validRows = shape[0];
    slice.validColumns = shape[1];
    const ir::Argument& given = *step.operation().find("tile");
    if (!given.value->is(ir::Kind::Item) || given.value->items.size() != 3 ||
        !step.core().frame().rebind(given.value->items[2], slice))
        step.lacks(step.function().textOf(given.span));
}

void setValidShape(Step& step) {
    const std::vector<long long> shape = step.integers("shape");
    const Bindings& bindings = step.core().device().bindings();
    const auto* group = std::get_if<Group>(step.find("tile"));
    const TileView& view = group != nullptr ? bindings.slotViews[bindings.firstSlots[group->tile]] : step.tile("tile");
    const ir::Tile& tile = step.function().tiles[view.tile];
    if (shape.size() != 2)
        step.lacks("shape");
    if (shape[0] < 0 || shape[1] < 0 || shape[0] > view.rows || shape[1] > view.columns)
        step.halt(Fault::OutOfBounds, phrase("A valid shape of {}x{} does not lie within `{}`, which is {}x{}.",
                                             shape[0], shape[1], tile.name, view.rows, view.columns));
    if (view.window == Frame::fixedWindow)
        return narrowSlice(step, view, shape);
    for (std::size_t slot = 0; slot < (group != nullptr ? tile.slotList.size() : 1); ++slot)
        step.core().frame().setWindow(view.window + slot, shape[0], shape[1]);
}

void getValidShape(Step& step) {
    const TileView& tile = step.tile("tile");
    const long long axis = step.integer("axis");
    if (axis != 0 && axis != 1)
        step.lacks(fmt::format("axis={}", axis));
    step.yield(Scalar::ofInteger(axis == 0 ? tile.validRows : tile.validColumns));
}

} // namespace

void addDescriptorOperations(Operations& operations) {
    operations["make_tensor"] = makeTensor;
    operations["make_ptr"] = makePointer;
    operations["addptr"] = [](Step& step) { step.yield(pointerPast(step.tensor("ptr"), step.integer("offset"))); };
    operations["set_stride"] = setStride;
    operations["set_validshape"] = setValidShape;
    operations["tile_valid_shape"] = getValidShape;
}

} // namespace kshelf::run
