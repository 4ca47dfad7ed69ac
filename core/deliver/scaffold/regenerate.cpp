#include "core/deliver/scaffold/regenerate.h"

#include "core/base/phrase.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/scaffold/dialects.h"
#include "core/python/semantic/model.h"

#include <algorithm>

namespace kshelf {
namespace {

using namespace python;

/// The last top-level `def` of that name, or null.
const Stmt* functionNamed(const SemanticModel& model, const std::string& name) {
    const Symbol* symbol = model.moduleScope().find(name);
    const bool isFunction =
        symbol != nullptr && !symbol->bindings.empty() && symbol->bindings.back().kind == Binding::Kind::Function;
    return isFunction ? symbol->bindings.back().statement : nullptr;
}

/// The operator with an `<op>_kernel` above the end of the export and an `<op>_wrapper` below it.
struct Operator {
    std::string name;
    const Kernel* kernel = nullptr;
    const Stmt* wrapper = nullptr;
};

Operator operatorIn(const SourceFile& file, std::size_t exportEnd) {
    constexpr std::string_view suffix = "_kernel";
    Operator found;
    for (const Kernel* kernel : file.code()->kernels()) {
        if (!isNamedAfterOperator(*kernel) || !kernel->name.ends_with(suffix) || kernel->nameSpan.begin >= exportEnd)
            continue;
        const std::string name = kernel->name.substr(0, kernel->name.size() - suffix.size());
        const Stmt* wrapper = functionNamed(*file.code()->model, name + "_wrapper");
        if (wrapper != nullptr && wrapper->span.begin >= exportEnd)
            found = {name, kernel, wrapper};
    }
    return found;
}

/// The deliverable as a scaffold of today's kernel would be.
Result<KernelFile> freshDeliverable(const SourceFile& file, const Operator& op) {
    Scaffold made{{.name = op.kernel->name, .fileName = file.path(), .text = std::string(exportedPart(file.text()))}};
    const auto exported = readKernelFile(made.kernel.text, file.path());
    if (!exported)
        return Failure(exported.error());
    return scaffold::addPyptoFiles({*exported, *op.kernel}, *file.anatomyOf(*op.kernel), op.name, made).and_then([&] {
        return readKernelFile(made.files.front().text, file.path());
    });
}

/// The imports that the fresh wrapper reads and the old file lacks, each with its line end.
std::string missingImports(const SemanticModel& fresh, const Stmt& wrapper, const SemanticModel& old) {
    std::string imports;
    for (const Symbol* symbol : fresh.moduleScope().symbols) {
        const Symbol* known = old.moduleScope().find(symbol->name);
        const auto isInWrapper = [&](const Reference& read) { return wrapper.span.holds(read.name->span.begin); };
        if ((known == nullptr || known->bindings.empty()) && !symbol->bindings.empty() &&
            symbol->bindings.back().kind == Binding::Kind::Import &&
            std::ranges::any_of(symbol->references, isInWrapper))
            imports.append(fresh.module().textOf(*symbol->bindings.back().statement)).append("\n");
    }
    return imports;
}

} // namespace

Result<RegeneratedWrapper> regenerateWrapper(const SourceFile& file) {
    if (!file.code())
        return Failure(file.code().error());
    if (const Error* error = file.code()->syntaxError())
        return Failure(*error);
    const std::size_t exportEnd = exportedPart(file.text()).size();
    const Operator op = operatorIn(file, exportEnd);
    if (op.kernel == nullptr || !file.anatomyOf(*op.kernel))
        return refusal(phrase("is no PyPTO-Pro scaffold: it needs `<op>_kernel` above the `{}` line, and "
                              "`<op>_wrapper` below it",
                              exportEndLabel),
                       file.path());
    const auto fresh = freshDeliverable(file, op);
    if (!fresh)
        return Failure(fresh.error());

    const SemanticModel& old = *file.code()->model;
    RegeneratedWrapper made{op.name + "_wrapper", std::string(file.text()),
                            file.code()->statements[op.kernel->statement].lines,
                            old.module().lines.linesOf(op.wrapper->span)};
    const Stmt& wrapper = *functionNamed(*fresh->model, made.name);
    made.text.replace(op.wrapper->span.begin, op.wrapper->span.end - op.wrapper->span.begin,
                      fresh->model->module().textOf(wrapper));
    const std::size_t hostCode = made.text.find('\n', made.text.find(exportEndLabel)) + 1;
    made.text.insert(hostCode, missingImports(*fresh->model, wrapper, old));
    return made;
}

} // namespace kshelf
