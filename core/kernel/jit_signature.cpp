#include "core/kernel/jit_signature.h"

#include "core/kernel/dialect.h"
#include "core/kernel/jit_pointers.h"
#include "core/kernel/signature.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf {

using namespace python;

namespace {

constexpr std::size_t mostTuningRows = 64;

/// The node, if it calls that function of Triton's; else null.
const Call* callOf(const SemanticModel& model, const Node& node, std::string_view function) {
    const std::string meaning = node.is<Call>() ? sdkName(model, *node.as<Call>()->function) : std::string();
    return meaning.starts_with("triton.") && meaning.substr(meaning.rfind('.') + 1) == function ? node.as<Call>()
                                                                                                : nullptr;
}

List<DictItem> itemsOf(const Expr* dictionary) {
    return dictionary != nullptr && dictionary->is<Dict>() ? dictionary->as<Dict>()->items : List<DictItem>();
}

void markTuned(const Expr* dictionary, Kernel& kernel) {
    for (const DictItem& item : itemsOf(dictionary)) {
        for (kshelf::Parameter& parameter : kernel.parameters)
            parameter.isTuned = parameter.isTuned || stringOf(item.key) == parameter.name;
    }
}

std::string tuningRow(const SemanticModel& model, const Call& config, const Expr* values) {
    Strings cells;
    for (const DictItem& item : itemsOf(values))
        cells.push_back((item.key != nullptr ? std::string(stringOf(item.key).value_or("")) + '=' : "**") +
                        sourceOf(model, item.value));
    for (const Expr* option : config.arguments) {
        if (option != values)
            cells.push_back(sourceOf(model, option));
    }
    for (const Keyword& option : config.keywords) {
        if (option.value != values)
            cells.push_back(squeeze(option.span.in(model.module().text)));
    }
    return cells.empty() ? sourceOf(model, &config) : boost::join(cells, ", ");
}

/// The value or the plain function that a name of an outer scope stands for, or null.
const Node* placeOf(const SemanticModel& model, const Name& name, const Node& reader) {
    const Binding* binding = model.bindingOf(name);
    if (binding == nullptr || reader.span.holds(binding->name->span.begin))
        return nullptr;
    const auto* function = binding->kind == Binding::Kind::Function ? binding->statement->as<FunctionDef>() : nullptr;
    if (function == nullptr)
        return binding->value;
    const auto isJit = [&](const Expr* decorator) { return jitDialectOf(model, *decorator) != nullptr; };
    return std::ranges::any_of(function->decorators, isJit) ? nullptr : function;
}

/// The table may stand in the decorator, in a constant, or in functions that build it.
void readTuning(const SemanticModel& model, const Expr& table, Kernel& kernel) {
    std::set<const Node*> seen{&table};
    std::vector<const Node*> places{&table};
    for (std::size_t next = 0; next < places.size(); ++next) {
        walk(*places[next], [&](const Node& part) {
            if (const Call* config = callOf(model, part, "Config")) {
                const Expr* values = argumentOf(*config, 0, "kwargs");
                markTuned(values, kernel);
                if (kernel.tuning.size() < mostTuningRows)
                    kernel.tuning.push_back(tuningRow(model, *config, values));
            }
            const Node* place = part.is<Name>() ? placeOf(model, *part.as<Name>(), *places[next]) : nullptr;
            if (place != nullptr && seen.insert(place).second)
                places.push_back(place);
        });
    }
}

void readDecorators(const SemanticModel& model, Kernel& kernel) {
    for (const Expr* written : kernel.decorators) {
        if (jitDialectOf(model, *written) != nullptr)
            continue;
        kernel.qualifiers.push_back('@' + shorten(sourceOf(model, &withoutOptions(model, *written)), 60));
        const Call* autotune = callOf(model, model.valueOf(*written), "autotune");
        if (const Expr* table = autotune != nullptr ? argumentOf(*autotune, 0, "configs") : nullptr)
            readTuning(model, *table, kernel);
        const Call* heuristics = callOf(model, model.valueOf(*written), "heuristics");
        if (const Expr* values = heuristics != nullptr ? argumentOf(*heuristics, 0, "values") : nullptr)
            markTuned(&model.valueOf(*values), kernel);
    }
}

void readAnnotations(const SemanticModel& model, Kernel& kernel) {
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Expr* annotation = kernel.function->parameters[index].annotation;
        if (annotation == nullptr)
            continue;
        const Expr* type = &typeOf(model, *annotation);
        type = type->is<Subscript>() ? type->as<Subscript>()->value
               : type->is<Call>()    ? type->as<Call>()->function
                                     : type;
        // Triton's compiler goes by the spelling too.
        const std::string meaning = sdkName(model, *type).empty() ? sourceOf(model, type) : sdkName(model, *type);
        const std::string name = meaning.substr(meaning.rfind('.') + 1);
        kernel.parameters[index].isConstant = name == "constexpr" || name == "ConstExpr";
        kernel.parameters[index].isTensor = name == "GlobalAddress";
    }
}

} // namespace

void readJitSignatures(KernelFile& file) {
    JitPointers pointers(*file.model);
    for (Kernel& kernel : file.definitions) {
        if (kernel.dialect == pyptoDialect().name)
            continue;
        readAnnotations(*file.model, kernel);
        if (kernel.kind != Kernel::Kind::Kernel)
            continue;
        readDecorators(*file.model, kernel);
        pointers.describe(kernel);
    }
}

} // namespace kshelf
