#include "core/kernel/jit_signature.h"

#include "core/kernel/dialect.h"
#include "core/kernel/jit_pointers.h"
#include "core/kernel/signature.h"
#include "core/kernel/triton/tuning.h"
#include "core/python/semantic/model.h"

namespace kshelf {

using namespace python;

namespace {

void readDecorators(const SemanticModel& model, Kernel& kernel) {
    for (const Expr* written : kernel.decorators) {
        if (jitDialectOf(model, *written) == nullptr)
            kernel.qualifiers.push_back('@' + shorten(sourceOf(model, &withoutOptions(model, *written)), 60));
    }
    triton::Tuning tuning = triton::tuningOf(model, kernel);
    kernel.tuning = std::move(tuning.rows);
    for (kshelf::Parameter& parameter : kernel.parameters)
        parameter.isTuned = contains(tuning.supplied, parameter.name);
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
