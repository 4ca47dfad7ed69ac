#include "core/anatomy/fit.h"

#include "core/anatomy/describe.h"
#include "core/base/phrase.h"

#include <algorithm>

namespace kshelf {
namespace {

using Verdict = Fit::Verdict;
using Kind = ir::Dimension::Kind;

bool meetsSignature(const ir::Parameter& parameter, const std::vector<long long>& shape) {
    const auto& wanted = parameter.shape;
    const bool hasRest = !wanted.empty() && wanted.back().kind == Kind::Rest;
    if (hasRest ? shape.size() + 1 < wanted.size() : shape.size() != wanted.size())
        return false;
    for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
        if (wanted[axis].kind == Kind::Fixed && wanted[axis].size != shape[axis])
            return false;
    }
    return true;
}

Fit fitOfAxis(const Anatomy& anatomy, std::size_t parameter, std::size_t axis, long long size) {
    const Axis& own = anatomy.shapes.axes[parameter][axis];
    const ir::Parameter& tensor = anatomy.function->parameters[parameter];
    Fit fit{Verdict::Fits};
    bool isUnderstood = tensor.shape[axis].kind == Kind::Fixed ||
                        (own.group != 0 && own.isTiled && (own.takesTail || size % own.step == 0));
    for (const ShapeCondition& condition : anatomy.shapes.conditions) {
        const bool applies =
            (condition.parameter == parameter && condition.axis == axis) ||
            (own.group != 0 && anatomy.shapes.axes[condition.parameter][condition.axis].group == own.group);
        isUnderstood = isUnderstood || applies;
        if (!applies || condition.holdsFor(size))
            continue;
        // Whatever was meant, more than one tile that never moves does not fit.
        const bool mayBeMeant = condition.unlessMeant && (own.isTiled || size < condition.size);
        fit = {mayBeMeant ? Verdict::Caution : Verdict::Fails, describeCondition(*anatomy.function, condition)};
        if (!mayBeMeant)
            break;
    }
    if (!isUnderstood)
        return {Verdict::Unknown, phrase("It is not known how the kernel goes through `{}`.", tensor.name)};
    return fit;
}

} // namespace

Fit fitOf(const Anatomy& anatomy, std::size_t parameter, const std::vector<long long>& shape) {
    const ir::Parameter& tensor = anatomy.function->parameters.at(parameter);
    if (tensor.kind != ir::Parameter::Kind::Tensor)
        return {Verdict::Unknown, phrase("The signature gives `{}` no shape.", tensor.name)};
    if (!meetsSignature(tensor, shape))
        return {Verdict::Fails, phrase("`{}` is {}.", tensor.name, describeType(tensor))};
    Fit worst{Verdict::Fits};
    for (std::size_t axis = 0; axis < std::min(shape.size(), tensor.shape.size()); ++axis) {
        if (Fit fit = fitOfAxis(anatomy, parameter, axis, shape[axis]); fit.verdict > worst.verdict)
            worst = std::move(fit);
    }
    return worst;
}

} // namespace kshelf
