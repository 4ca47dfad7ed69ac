#include "core/deliver/scaffold/scaffold.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/deliver/adapt/adapt.h"
#include "core/deliver/scaffold/dialects.h"
#include "core/deliver/scaffold/rewrite.h"
#include "core/deliver/usage_file.h"
#include "core/kernel/languages.h"
#include "core/kernel/launch_form.h"

#include <algorithm>

namespace kshelf {
namespace {

Result<void> addPythonHost(const Sample& sample, const Kernel& kernel, const std::string& op, Scaffold& made) {
    const auto file = readKernelFile(made.kernel.text, made.kernel.fileName);
    if (!file)
        return Failure(file.error());
    const auto kernels = file->kernels();
    const auto found = std::ranges::find(kernels.rbegin(), kernels.rend(), made.kernel.name, &Kernel::name);
    if (!made.kernel.factory.empty() || found == kernels.rend())
        return refusal(phrase("`{}` exists only once its factory is called, so it has no scaffold: export it, "
                              "assign the factory's result to a name there, and scaffold that",
                              kernel.name),
                       sample.path(), kernel.line);
    const scaffold::Exported exported{*file, **found};
    if (const auto& anatomy = made.kernel.adapted ? made.kernel.adapted->anatomy : sample.source->anatomyOf(kernel))
        return scaffold::addPyptoFiles(exported, *anatomy, op, made);
    return (kernel.dialect == "pyasc" ? scaffold::addPyascFile : scaffold::addTritonFile)(exported, op, made);
}

} // namespace

const Strings& npuArches() {
    static const Strings arches{"dav-2201", "dav-3510", "dav-2002"};
    return arches;
}

const Strings& kernelTypes() {
    static const Strings types{"vector", "cube", "mix"};
    return types;
}

bool needsKernelType(const Kernel& kernel) {
    return kernel.dialect == ascendcDialect && entryTypeOf(kernel).empty();
}

bool isNamedAfterOperator(const Kernel& kernel) {
    return kernel.dialect == "pypto" && kernel.kind == Kernel::Kind::Kernel;
}

Result<Scaffold> planScaffold(const Sample& sample, const Kernel& kernel, const ScaffoldOptions& options) {
    static const Regex identifier(R"(^[A-Za-z_][A-Za-z0-9_]*\z)");
    if (!identifier.finds(options.op))
        return refusal(phrase(
            "\"{}\" cannot name an operator: use ASCII letters, digits and `_`, and start with no digit", options.op));
    if (kernel.kind != Kernel::Kind::Kernel)
        return refusal(phrase("`{}` is no kernel that the host can launch, so it has no scaffold", kernel.name),
                       sample.path(), kernel.line);
    if (kernel.dialect == ascendcDialect)
        return scaffold::ascendPackage(sample, kernel, options);
    if (!options.npuArch.empty() || !options.kernelType.empty())
        return badInput(phrase("an NPU architecture and a kernel type are for Ascend C only"));
    if (isNamedAfterOperator(kernel) && options.kernelName.value_or(options.op + "_kernel") != options.op + "_kernel")
        return badInput(
            phrase("a PyPTO-Pro deliverable's kernel is named after its operator, so it takes no other name"));
    auto plan = planExport(sample, kernel, isNamedAfterOperator(kernel) ? options.op + "_kernel" : options.kernelName,
                           options.adapted);
    if (!plan)
        return Failure(plan.error());
    Scaffold made{std::move(*plan)};
    if (const auto added = addPythonHost(sample, kernel, options.op, made); !added)
        return Failure(added.error());
    if (isNamedAfterOperator(kernel) && !options.workspace.empty())
        addUsageDrafts(sample.snapshot ? sample.snapshot->map() : TopologyMap(), options.workspace, options.op, made);
    return made;
}

Result<std::vector<ExportWrite>> planWrites(const Scaffold& scaffold, const std::string& workspace) {
    if (workspace.empty() || (pathExists(workspace) && !isFolder(workspace)))
        return badInput(phrase("a scaffold needs a folder to be written into"), workspace);
    std::vector<ExportWrite> writes;
    for (const Scaffold::File& file : scaffold.files) {
        // JSON has no comments.
        auto write =
            planFile(joinPath(workspace, file.path),
                     file.path.ends_with(".json") ? file.text : scaffold::withGeneratedLine(file.path, file.text),
                     scaffold.kernel.sourceDiskPath);
        if (!write)
            return Failure(write.error());
        write->executable = file.executable;
        writes.push_back(std::move(*write));
    }
    scaffold::keepEdits(writes);
    return writes;
}

} // namespace kshelf
