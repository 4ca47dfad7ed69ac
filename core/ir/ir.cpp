#include "core/ir/ir.h"

#include "core/ir/arithmetic.h"
#include "core/python/syntax/module.h"

#include <QString>

#include <algorithm>

namespace kshelf::ir {

bool Tile::isPlaced() const {
    return space != Space::Unknown && bytes && !slotList.empty() &&
           std::ranges::all_of(slotList, [](const Slot& slot) { return slot.address.has_value(); });
}

const Argument* Operation::find(std::string_view parameter) const {
    const auto found = std::ranges::find(arguments, parameter, &Argument::parameter);
    return found != arguments.end() && !found->value->is(Kind::None) ? &*found : nullptr;
}

bool Function::isComplete() const {
    return std::ranges::none_of(gaps, &Gap::hidesCode);
}

std::optional<bool> Function::autoMutex() const {
    const Value option = options->field("auto_mutex");
    return option != nullptr ? truthOf(option) : true;
}

std::string Function::arch() const {
    const Value option = options->field("arch");
    return option != nullptr && option->is(Kind::Text) ? QString::fromUtf8(option->text).toLower().toStdString() : "";
}

Range Function::rangeOf(Span span) const {
    return source->lines.rangeOf(span);
}

int Function::lineOf(Span span) const {
    return source->lines.lineAt(span.begin);
}

std::string_view Function::textOf(Span span) const {
    return span.in(source->text);
}

} // namespace kshelf::ir
