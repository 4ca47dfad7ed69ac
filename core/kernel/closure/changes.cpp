#include "core/kernel/closure/changes.h"

#include "core/kernel/dialect.h"
#include "core/kernel/statements.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <utility>

namespace kshelf::closure {

using namespace python;
using Kind = Effect::Kind;

std::vector<ChangeFinder::Found> ChangeFinder::next() {
    const QScopedValueRollback frozen(m_needs.modules.isFrozen, true);
    for (const auto& [symbol, module] : m_needs.variables) {
        if (m_variables.insert(symbol).second)
            watchVariable(*module, *symbol);
    }
    for (SourceModule& module : m_needs.modules.all()) {
        for (const Effect& effect : module.kept.empty() ? List<Effect>() : module.effects.onAnyName)
            report({.module = &module}, effect, Certainty::Certain, true);
    }
    // What one module imports of another can be told only once the other has been examined.
    do {
        drain();
        for (SourceModule& module : m_needs.modules.all()) {
            for (const Place& place : module.effects.imported)
                watchImported(module, place);
        }
    } while (!m_pending.empty());
    std::ranges::stable_sort(m_found, {}, [](const Found& found) {
        return std::tie(found.change.module->path, found.change.offset, found.change.name);
    });
    return std::exchange(m_found, {});
}

void ChangeFinder::watchVariable(SourceModule& module, const Symbol& symbol) {
    const std::string name(symbol.name);
    reportAll(module, {&symbol}, Kind::Rebind, name);
    if (symbol.bindings.empty() || isImported(symbol))
        return;
    // A default is made once, so a function can keep a count in it.
    const auto* function = symbol.bindings.back().statement->as<FunctionDef>();
    for (const python::Parameter& parameter : function != nullptr ? function->parameters : List<python::Parameter>()) {
        if (parameter.defaultValue != nullptr &&
            (parameter.defaultValue->is<Collection>() || parameter.defaultValue->is<Dict>()))
            add({&module,
                 {&module.model.symbolOf(*parameter.name)},
                 false,
                 Certainty::Certain,
                 Certainty::Certain,
                 name});
    }
    // Even a function can be given an attribute.
    const bool isFunction = symbol.bindings.back().kind == Binding::Kind::Function ||
                            &symbol == &symbolOf(m_needs.modules.own().file, m_needs.kernel);
    if (isFunction || !module.immutables.holds(symbol))
        add({&module,
             {&symbol},
             false,
             Certainty::Certain,
             isFunction ? Certainty::Certain : Certainty::Possible,
             name});
}

void ChangeFinder::watchImported(SourceModule& module, const Place& place) {
    const auto member = m_needs.modules.follow(module, *place.symbol, place.tail);
    if (!member || member->target.symbol == nullptr)
        return;
    const Symbol& origin = *member->target.symbol;
    std::string_view rest = place.tail;
    for (std::size_t count = 0; count < member->attributes; ++count)
        rest.remove_prefix(std::min(rest.find('.', 1), rest.size()));
    const bool isRead = m_needs.variables.contains(&origin);
    if (isRead && member->attributes > 0 && rest.empty())
        reportAll(module, place, Kind::Rebind, std::string(origin.name), true);
    for (const bool isCall : {false, true}) {
        const auto watched = m_watched.find({{&origin}, isCall});
        if (watched == m_watched.end() || &origin == place.symbol)
            continue;
        Watch watch = watched->second;
        watch.module = &module;
        watch.place = place;
        if (!isCall && !rest.empty())
            reportAll(module, place, Kind::Rebind, watch.name);
        add(std::move(watch));
    }
    for (const std::string& meaning : isImported(origin) ? origin.meanings : Strings()) {
        if (!meaning.empty())
            watchForeign(module, place, meaning + std::string(rest));
    }
}

/// Code that stays behind cannot be seen, so only what plainly changes it counts.
void ChangeFinder::watchForeign(SourceModule& module, const Place& place, const std::string& meaning) {
    const std::string name = std::string(place.symbol->name) + place.tail;
    for (const auto& [read, isCalled] : m_needs.foreignReads) {
        if (isWithin(read, meaning) || isWithin(meaning, read) || (meaning == "os.environ" && read == "os.getenv")) {
            reportAll(module, place, Kind::Rebind, name);
            add({&module, place, false, Certainty::Certain, Certainty::Certain, name});
        }
        if (mayConfigure(meaning, read, isCalled))
            reportAll(module, place, Kind::BareCall, read);
    }
}

void ChangeFinder::add(Watch watch) {
    const auto [known, isNew] = m_watched.try_emplace({watch.place, watch.isCall}, watch);
    Watch& earlier = known->second;
    if (!isNew && earlier.certainty >= watch.certainty && earlier.threshold <= watch.threshold)
        return;
    earlier.certainty = std::max(earlier.certainty, watch.certainty);
    earlier.threshold = std::min(earlier.threshold, watch.threshold);
    m_pending.push_back(std::move(watch));
}

void ChangeFinder::drain() {
    while (!m_pending.empty()) {
        const Watch watch = std::move(m_pending.back());
        m_pending.pop_back();
        examine(watch);
    }
}

void ChangeFinder::examine(const Watch& watch) {
    const Effects& effects = watch.module->effects;
    for (auto [entry, end] = effects.on.equal_range(watch.place); entry != end; ++entry) {
        const Effect& effect = entry->second;
        Certainty certainty = effect.kind == Kind::Call && watch.isCall ? watch.certainty : Certainty::None;
        if (!watch.isCall && effect.kind == Kind::Change)
            certainty = std::min(watch.certainty, effect.certainty);
        if (!watch.isCall && effect.kind == Kind::Pass)
            certainty = std::min({watch.certainty, effect.certainty, effects.changeOf(*effect.parameter)});
        if (certainty >= watch.threshold)
            report(watch, effect, certainty);
    }
    for (auto [entry, end] = effects.holders.equal_range(watch.place); entry != end; ++entry) {
        const Holder& holder = entry->second;
        Watch next = watch;
        next.place = holder.place;
        next.certainty = holder.kind == Holder::Kind::Part ? Certainty::Possible : watch.certainty;
        if (next.certainty >= next.threshold && (watch.isCall || holder.kind != Holder::Kind::Result))
            add(std::move(next));
    }
}

void ChangeFinder::reportAll(SourceModule& module, const Place& place, Kind kind, const std::string& name,
                             bool cannotBeCopied) {
    for (auto [entry, end] = module.effects.on.equal_range(place); entry != end; ++entry) {
        if (entry->second.kind == kind)
            report({.module = &module, .name = name}, entry->second, entry->second.certainty, cannotBeCopied);
    }
}

void ChangeFinder::report(const Watch& watch, const Effect& effect, Certainty certainty, bool cannotBeCopied) {
    if (!m_reported.emplace(&effect, certainty).second)
        return;
    // A kernel that is lifted out of the `__main__` block sees what that block does.
    const SourceModule& own = m_needs.modules.own();
    const bool runsMain = watch.module == &own && isInMainBlock(own.file, m_needs.kernel.nameSpan.begin);
    const bool runsOnImport =
        effect.runner == nullptr && (runsMain || !isInMainBlock(watch.module->file, effect.offset));
    if (runsOnImport || !watch.isCall)
        m_found.push_back({{watch.module, effect.offset, watch.name}, certainty, runsOnImport, cannotBeCopied});
    if (effect.runner != nullptr)
        add({watch.module, {effect.runner}, true, certainty, Certainty::Possible, watch.name});
}

} // namespace kshelf::closure
