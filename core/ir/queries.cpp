#include "core/ir/queries.h"

#include "core/ir/operation_table.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

bool holdsSection(const Block& block, Section section) {
    return std::ranges::any_of(block, [&](const Statement& statement) {
        if (statement.kind == Statement::Kind::Section)
            return statement.section == section;
        return holdsSection(statement.body, section) || holdsSection(statement.orElse, section);
    });
}

} // namespace

std::string_view optionOf(const Operation& operation, std::string_view parameter, std::string_view otherwise) {
    const Argument* argument = operation.find(parameter);
    return argument != nullptr ? memberOf(argument->value) : otherwise;
}

Value typeField(const Tile& tile, std::string_view name) {
    const Value field = tile.type != nullptr && tile.type->is(Kind::Record) ? tile.type->field(name) : nullptr;
    return field != nullptr && !field->is(Kind::None) ? field : nullptr;
}

bool reads(Role role) {
    return role == Role::Read || role == Role::ReadWrite;
}

bool writes(Role role) {
    return role == Role::Write || role == Role::ReadWrite;
}

bool isPhased(const Operation& operation) {
    return optionOf(operation, "phase", "Unspecified") != "Unspecified";
}

bool isPipelined(const Function& function) {
    const Value pipeline = function.options != nullptr ? function.options->field("pipeline") : nullptr;
    return pipeline != nullptr && !pipeline->is(Kind::None);
}

bool hasSection(const Function& function, Section section) {
    return holdsSection(function.body, section);
}

} // namespace kshelf::ir
