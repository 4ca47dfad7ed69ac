#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

using Relation = OperationInfo::Shape;

void requireLength(const KernelSubject& subject, const Operation& operation, const Argument& list,
                   std::optional<std::size_t> rank, const Argument& indexed, Outcome& outcome) {
    if (!rank || !list.value->is(Kind::List)) {
        subject.skip(outcome, list.span);
        return;
    }
    ++outcome.examined;
    if (list.value->items.size() != *rank)
        subject.report(outcome, operation,
                       phrase("`{}` of `{}` has length {}, but `{}` has rank {}.", list.parameter,
                              spelt(operation.name), list.value->items.size(), subject.function.textOf(indexed.span),
                              *rank),
                       list.span);
}

void examineTransfer(const KernelSubject& subject, const Operation& operation, const Argument& offsets,
                     Outcome& outcome) {
    const Argument* tensor =
        operation.find(operation.info->parameters[0].takes(Sort::Tensor) ? "dst_tensor" : "src_tensor");
    if (tensor == nullptr)
        return;
    const auto rank = tensorRankOf(subject.function, tensor->value);
    requireLength(subject, operation, offsets, rank, *tensor, outcome);
    const Argument* order = operation.find("order");
    if (order == nullptr || !rank)
        return;
    for (const long long axis : order->value->asIntegers().value_or(Shape())) {
        if (axis < 0 || std::cmp_greater_equal(axis, *rank))
            subject.report(outcome, operation,
                           phrase("`order` names axis {}, but `{}` has rank {}.", axis,
                                  subject.function.textOf(tensor->span), *rank),
                           order->span);
    }
}

void checkOffsetRank(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    for (const Operation& operation : subject.function.operations) {
        const Relation relation = operation.info != nullptr ? operation.info->shape : Relation::None;
        if (relation == Relation::Offsets) {
            if (const Argument* offsets = operation.find(operation.info->parameters[2].name))
                examineTransfer(subject, operation, *offsets, outcome);
        } else if (relation == Relation::Move || relation == Relation::Insert || relation == Relation::Window) {
            if (const Argument* list = operation.find(relation == Relation::Window ? "shape" : "offset"))
                requireLength(subject, operation, *list, 2, operation.arguments.front(), outcome);
        }
    }
}

} // namespace

KernelCheck offsetRank() {
    return {
        {.name = "offset-rank",
         .severity = Severity::Error,
         .summary = phrase("A list of offsets has more or fewer entries than its tensor or tile has axes."),
         .reason = phrase(
             "A load or store needs one offset for each axis of the tensor, and `order` may name only those axes. Places and windows within a tile have a row and a column."),
         .remedy = phrase("Give one entry for each axis.")},
        checkOffsetRank};
}

} // namespace kshelf::checks
