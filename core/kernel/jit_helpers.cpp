#include "core/kernel/jit_helpers.h"

#include "core/kernel/dialect.h"
#include "core/kernel/statements.h"
#include "core/python/semantic/model.h"

#include <algorithm>
#include <set>

namespace kshelf {

using namespace python;

namespace {

bool returnsValue(Body body) {
    return std::ranges::any_of(body, [](const Stmt* statement) {
        if (const auto* exit = statement->as<Return>()) {
            const Constant* constant = exit->value != nullptr ? exit->value->as<Constant>() : nullptr;
            return exit->value != nullptr && (constant == nullptr || constant->type != Constant::Type::None);
        }
        return !statement->is<FunctionDef>() && !statement->is<ClassDef>() &&
               std::ranges::any_of(blocksOf(*statement), returnsValue);
    });
}

/// A method, or a function that takes what only device code can make.
bool takesDeviceObject(const SemanticModel& model, const FunctionDef& function) {
    return std::ranges::any_of(function.parameters, [&](const python::Parameter& parameter) {
        const std::string type = parameter.annotation != nullptr ? sdkName(model, *parameter.annotation) : "";
        return parameter.name->id == "self" ||
               (type.starts_with("asc.") &&
                isOneOf(type.substr(type.rfind('.') + 1),
                        {"LocalTensor", "GlobalTensor", "TQue", "TQueBind", "TBuf", "TPipe", "Matmul"}));
    });
}

} // namespace

void tellHelpersFromKernels(KernelFile& file) {
    const auto isCandidate = [](const Kernel& kernel) {
        return kernel.kind == Kernel::Kind::Kernel && kernel.dialect != pyptoDialect().name;
    };
    if (std::ranges::none_of(file.definitions, isCandidate))
        return;
    const SemanticModel& model = *file.model;
    std::set<const Symbol*> launched;
    for (const Stmt* statement : model.module().body) {
        walk(*statement, [&](const Node& node) {
            const Subscript* brackets = node.is<Call>() ? node.as<Call>()->function->as<Subscript>() : nullptr;
            if (brackets != nullptr && brackets->value->is<Name>())
                launched.insert(&model.symbolOf(*brackets->value->as<Name>()));
        });
    }
    std::set<const Symbol*> usedOnDevice;
    for (const Kernel& kernel : file.definitions) {
        for (const Reference* read : file.statements[kernel.statement].reads) {
            if (read->name->id != kernel.name && bodyOf(*kernel.function).holds(read->name->span.begin))
                usedOnDevice.insert(read->symbol);
        }
    }
    for (Kernel& kernel : file.definitions) {
        const Symbol* symbol = &symbolOf(file, kernel);
        if (isCandidate(kernel) && !launched.contains(symbol) &&
            (usedOnDevice.contains(symbol) || returnsValue(kernel.function->body) ||
             takesDeviceObject(model, *kernel.function)))
            kernel.kind = Kernel::Kind::Helper;
    }
}

} // namespace kshelf
