#include "core/run/session/broken_conditions.h"

namespace kshelf::run {

std::vector<ShapeCondition> brokenConditionsOf(const Anatomy& anatomy, const KnownShapes& shapes) {
    std::vector<ShapeCondition> conditions = anatomy.shapes.conditions;
    std::erase_if(conditions, [&](const ShapeCondition& condition) {
        const std::optional<Shape>& shape = shapes[condition.parameter];
        return !shape || anatomy.uses[condition.parameter].direction == Direction::Out ||
               condition.axis >= shape->size() || condition.holdsFor((*shape)[condition.axis]);
    });
    return conditions;
}

} // namespace kshelf::run
