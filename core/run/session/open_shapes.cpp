#include "core/run/session/open_shapes.h"

#include "core/anatomy/windows.h"

#include <algorithm>

namespace kshelf::run {
namespace {

using Kind = ir::Dimension::Kind;

/// 0 if no known shape has an axis of that group.
long long sizeOfGroup(const Anatomy& anatomy, const KnownShapes& shapes, int group) {
    for (std::size_t index = 0; group != 0 && index < shapes.size(); ++index) {
        const std::vector<Axis>& axes = anatomy.shapes.axes[index];
        const auto found = std::ranges::find(axes, group, &Axis::group);
        if (found != axes.end() && shapes[index] && shapes[index]->size() == axes.size())
            return (*shapes[index])[found - axes.begin()];
    }
    return 0;
}

/// Takes an open axis to be 1 if the kernel touches only its first index, as with a row's sum.
void settleSingleAxes(const Anatomy& anatomy, KnownShapes& shapes) {
    const auto windows = windowsOf(*anatomy.function, kshelf::Scalars(*anatomy.function));
    const auto isFirstAlone = [](const Window& window) {
        return window.offset.isConstant() && window.offset.range->low == 0 && window.length.isConstant() &&
               window.length.range->low == 1;
    };
    for (std::size_t index = 0; anatomy.isComplete && index < shapes.size(); ++index) {
        if (shapes[index] || hasOpenRank(anatomy.function->parameters[index]) || windows[index].empty())
            continue;
        Shape shape = partialShape(anatomy, shapes, index);
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (shape[axis] == 0 && std::ranges::all_of(windows[index][axis], isFirstAlone))
                shape[axis] = 1;
        }
        if (std::ranges::count(shape, 0) == 0)
            shapes[index] = std::move(shape);
    }
}

/// One tile of another extent covers our axis, or the code ties it to a third, as a matmul does its result's columns.
bool seemToDiffer(const Anatomy& anatomy, const Axis& ours, const Axis& theirs) {
    const auto isInOurGroup = [&](const std::vector<Axis>& axes) {
        return std::ranges::count(axes, ours.group, &Axis::group) > 0;
    };
    return ours.group != 0 && theirs.group != 0 &&
           ((!ours.isTiled && ours.step != theirs.step) ||
            std::ranges::count_if(anatomy.shapes.axes, isInOurGroup) > 1);
}

bool mayBorrow(const Anatomy& anatomy, const KnownShapes& shapes, std::size_t index, std::size_t lender) {
    const ir::Parameter& ours = anatomy.function->parameters[index];
    const ir::Parameter& theirs = anatomy.function->parameters[lender];
    const auto isAlike = [](ir::Dimension a, ir::Dimension b) { return a.kind == b.kind && a.size == b.size; };
    if (!shapes[lender] || ours.kind != ir::Parameter::Kind::Tensor || theirs.kind != ours.kind ||
        !std::ranges::equal(ours.shape, theirs.shape, isAlike))
        return false;
    const Shape partial = partialShape(anatomy, shapes, index);
    for (std::size_t axis = 0; axis < std::min(partial.size(), shapes[lender]->size()); ++axis) {
        const Axis& own = anatomy.shapes.axes[index][axis];
        if (partial[axis] != 0 ? partial[axis] != (*shapes[lender])[axis]
                               : seemToDiffer(anatomy, own, anatomy.shapes.axes[lender][axis]))
            return false;
    }
    return true;
}

} // namespace

bool hasOpenRank(const ir::Parameter& parameter) {
    return parameter.kind != ir::Parameter::Kind::Tensor ||
           std::ranges::find(parameter.shape, Kind::Rest, &ir::Dimension::kind) != parameter.shape.end();
}

Shape partialShape(const Anatomy& anatomy, const KnownShapes& shapes, std::size_t index) {
    Shape shape;
    for (const ir::Dimension& dimension : anatomy.function->parameters[index].shape) {
        const int group = anatomy.shapes.axes[index][shape.size()].group;
        shape.push_back(dimension.kind == Kind::Fixed ? dimension.size : sizeOfGroup(anatomy, shapes, group));
    }
    return shape;
}

void deriveShapes(const Anatomy& anatomy, KnownShapes& shapes) {
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index] || hasOpenRank(anatomy.function->parameters[index]))
            continue;
        if (Shape shape = partialShape(anatomy, shapes, index); std::ranges::count(shape, 0) == 0)
            shapes[index] = std::move(shape);
    }
}

void borrowShapes(const Anatomy& anatomy, KnownShapes& shapes) {
    deriveShapes(anatomy, shapes);
    if (std::ranges::any_of(shapes, [](const auto& shape) { return shape.has_value(); }))
        settleSingleAxes(anatomy, shapes);
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        for (std::size_t lender = 0; !shapes[index] && lender < shapes.size(); ++lender) {
            if (mayBorrow(anatomy, shapes, index, lender)) {
                shapes[index] = shapes[lender];
                deriveShapes(anatomy, shapes);
            }
        }
    }
}

void adoptShapes(const Anatomy& anatomy, const KnownShapes& usual, KnownShapes& shapes) {
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index] || !usual[index])
            continue;
        Shape shape = *usual[index];
        const Shape partial =
            hasOpenRank(anatomy.function->parameters[index]) ? Shape() : partialShape(anatomy, shapes, index);
        for (std::size_t axis = 0; partial.size() == shape.size() && axis < shape.size(); ++axis)
            shape[axis] = partial[axis] != 0 ? partial[axis] : shape[axis];
        shapes[index] = std::move(shape);
    }
}

} // namespace kshelf::run
