#include "core/run/session/broken_conditions.h"

#include <algorithm>

namespace kshelf::run {

std::vector<ShapeCondition> brokenConditionsOf(const Session& session) {
    std::vector<ShapeCondition> conditions = Anatomy(session.function).shapes.conditions;
    std::erase_if(conditions, [&](const ShapeCondition& condition) {
        const auto tensor = std::ranges::find(session.tensors, condition.parameter, &SessionTensor::parameter);
        return tensor == session.tensors.end() || tensor->use.direction == Direction::Out ||
               condition.axis >= tensor->shape.size() || condition.holdsFor(tensor->shape[condition.axis]);
    });
    return conditions;
}

} // namespace kshelf::run
