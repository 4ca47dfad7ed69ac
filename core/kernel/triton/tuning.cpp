#include "core/kernel/triton/tuning.h"

#include "core/kernel/dialect.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf::triton {
namespace {

using namespace python;

constexpr std::size_t mostRows = 64;

/// A dictionary, as far as the source spells it out.
struct Entries {
    Strings keys;
    Strings cells; ///< "BLOCK=128".
    bool isComplete = true;
};

class TuningReader final {
public:
    explicit TuningReader(const SemanticModel& model) : m_model(model) {}

    void read(const Expr& written) {
        const Expr& decorator = m_model.valueOf(written);
        const Call* call = decorator.as<Call>();
        const Expr& function = call != nullptr ? *call->function : decorator;
        bool isClear = jitDialectOf(m_model, written) != nullptr;
        if (call != nullptr && names(function, "autotune")) {
            isClear = readTable(argumentOf(*call, 0, "configs"));
        } else if (call != nullptr && names(function, "heuristics")) {
            const Entries values = entriesOf(argumentOf(*call, 0, "values"));
            std::ranges::copy(values.keys, std::back_inserter(m_tuning.supplied));
            isClear = values.isComplete;
        }
        if (!isClear)
            m_tuning.unclear.push_back('@' + shorten(textOf(function), 60));
    }

    Tuning take() { return std::move(m_tuning); }

private:
    std::string textOf(const Node& node) const { return squeeze(m_model.module().textOf(node)); }

    bool names(const Expr& expression, std::string_view function) const {
        const std::string name = sdkName(m_model, expression);
        return name.starts_with("triton.") && name.substr(name.rfind('.') + 1) == function;
    }

    bool isJit(const FunctionDef& function) const {
        return std::ranges::any_of(function.decorators,
                                   [&](const Expr* decorator) { return jitDialectOf(m_model, *decorator) != nullptr; });
    }

    Entries entriesOf(const Expr* written) const {
        Entries entries;
        const auto add = [&](std::string_view key, const Expr& value) {
            entries.isComplete = entries.isComplete && !key.empty();
            entries.cells.push_back((key.empty() ? "**" : std::string(key) + '=') + textOf(value));
            if (!key.empty())
                entries.keys.emplace_back(key);
        };
        const Expr* value = written != nullptr ? &m_model.valueOf(*written) : nullptr;
        const Call* call = value != nullptr ? value->as<Call>() : nullptr;
        if (value != nullptr && value->is<Dict>()) {
            for (const DictItem& item : value->as<Dict>()->items)
                add(stringOf(item.key).value_or(""), *item.value);
        } else if (call != nullptr && call->arguments.empty() && sdkName(m_model, *call->function) == "builtins.dict") {
            for (const Keyword& keyword : call->keywords)
                add(keyword.name, *keyword.value);
        } else if (written != nullptr) {
            add("", *written);
        }
        // One that has a name may get more entries later.
        entries.isComplete = entries.isComplete && written != nullptr && value == written;
        return entries;
    }

    /// The table may stand in the decorator, in a constant, or in functions that build it.
    std::vector<const Call*> configsIn(const Expr& table) const {
        std::vector<const Call*> configs;
        std::set<const Node*> seen{&table};
        std::vector<const Node*> places{&table};
        const auto visit = [&](const Node& part) {
            if (const auto* call = part.as<Call>(); call != nullptr && names(*call->function, "Config") &&
                                                    std::ranges::find(configs, call) == configs.end())
                configs.push_back(call);
            if (!part.is<Name>())
                return;
            for (const Binding& binding : m_model.symbolOf(*part.as<Name>()).bindings) {
                const Node* place = binding.value;
                // Another kernel has a table of its own.
                if (binding.kind == Binding::Kind::Function && !isJit(*binding.statement->as<FunctionDef>()))
                    place = binding.statement;
                if (place != nullptr && seen.insert(place).second)
                    places.push_back(place);
            }
        };
        // NOLINTNEXTLINE(modernize-loop-convert): the visit adds places
        for (std::size_t next = 0; next < places.size(); ++next)
            walk(*places[next], visit);
        return configs;
    }

    /// Whether every row is known to set the same names.
    bool readTable(const Expr* table) {
        const auto configs = table != nullptr ? configsIn(*table) : std::vector<const Call*>();
        Strings inAll;
        bool isClear = !configs.empty();
        for (const Call* config : configs) {
            Entries entries = entriesOf(argumentOf(*config, 0, "kwargs"));
            if (config == configs.front())
                inAll = entries.keys;
            const auto dropped = std::erase_if(inAll, [&](const auto& key) { return !contains(entries.keys, key); });
            isClear = isClear && entries.isComplete && dropped == 0 && inAll.size() == entries.keys.size();
            addRow(*config, std::move(entries.cells));
        }
        std::ranges::copy(inAll, std::back_inserter(m_tuning.supplied));
        return isClear;
    }

    void addRow(const Call& config, Strings cells) {
        for (std::size_t index = 1; index < config.arguments.size(); ++index)
            cells.push_back(textOf(*config.arguments[index]));
        for (const Keyword& option : config.keywords) {
            if (option.name != "kwargs")
                cells.push_back(squeeze(option.span.in(m_model.module().text)));
        }
        if (m_tuning.rows.size() < mostRows)
            m_tuning.rows.push_back(cells.empty() ? textOf(config) : boost::join(cells, ", "));
    }

    const SemanticModel& m_model;
    Tuning m_tuning;
};

} // namespace

Tuning tuningOf(const SemanticModel& model, const Kernel& kernel) {
    TuningReader reader(model);
    for (const Expr* decorator : kernel.decorators)
        reader.read(*decorator);
    return reader.take();
}

} // namespace kshelf::triton
