#include "core/kernel/side_effects.h"

#include <algorithm>

namespace kshelf {

using python::Change;

bool affects(const Change& change, const Closure& closure, const Surroundings& around) {
    const Statement* definition = around.definitionOf(change.name());
    if (around.isImported(change.name()) || (definition == nullptr && !change.rebinds)) {
        // `torch.manual_seed(0)` and `vf.store(...)` leave their module as it is; `os.environ.update(...)` does not.
        const bool alters =
            isOneOf(change.method, {"", "update", "setdefault", "append", "extend", "insert", "add", "pop"});
        return alters && closure.reads(change.path) && (change.method.empty() || !around.isDialect(change.name()));
    }
    const bool isKernel = definition != nullptr && definition->role == Role::Kernel;
    return !isKernel && closure.reads(change.name());
}

bool affectsWhenRun(std::size_t index, const Closure& closure, const Surroundings& around) {
    const auto matters = [&](const Change& change) { return affects(change, closure, around); };
    const python::Names& names = around.at(index).names;
    if (std::ranges::any_of(names.changes, [&](const Change& change) { return !change.deferred && matters(change); }))
        return true;
    const bool handsOver =
        around.at(index).role == Role::Other && std::ranges::any_of(names.reads, [&](const python::Use& use) {
            return !use.called && !around.isImported(use.name()) && matters({.path = use.path});
        });
    return std::ranges::any_of(around.functionsRunBy(index), [&](std::size_t function) {
        const python::Names& called = around.at(function).names;
        return (handsOver && called.changesParameter) || std::ranges::any_of(called.changes, matters);
    });
}

bool isSetByCall(std::string_view name, const Surroundings& around) {
    const auto sets = [&](std::size_t function) {
        return std::ranges::any_of(around.at(function).names.changes,
                                   [&](const Change& change) { return change.rebinds && change.path == name; });
    };
    return std::ranges::any_of(around.visible(), [&](std::size_t index) {
        return around.mayKeep(index) && std::ranges::any_of(around.functionsRunBy(index), sets);
    });
}

} // namespace kshelf
