#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/deliver/ascendc/ascend_export.h"
#include "core/deliver/ascendc/sides.h"
#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/ascend_host.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <ranges>

namespace kshelf::scaffold {
namespace {

Result<void> checkOptions(const Sample& sample, const Kernel& kernel, const ScaffoldOptions& options) {
    const std::string type = entryTypeOf(kernel);
    if (!options.npuArch.empty() && !contains(npuArches(), options.npuArch))
        return badInput(phrase("there is no NPU architecture \"{}\"; choose one of: {}", options.npuArch,
                               boost::join(npuArches(), ", ")));
    if (!options.kernelType.empty() && !contains(kernelTypes(), options.kernelType))
        return badInput(phrase("there is no kernel type \"{}\"; choose one of: {}", options.kernelType,
                               boost::join(kernelTypes(), ", ")));
    if (type == "aicpu")
        return refusal(phrase("`{}` runs on the AI CPU, for which there is no scaffold", kernel.name), sample.path(),
                       kernel.line);
    if (type.empty() && options.kernelType.empty())
        return refusal(
            phrase(
                "`{}` is marked only `__aicore__`, which ASC may not build: give its type (`--kernel-type vector|cube|mix`)",
                kernel.name),
            sample.path(), kernel.line);
    if (!type.empty() && !options.kernelType.empty() && options.kernelType != type)
        return refusal(phrase("`{}` already has a type, and keeps it", kernel.name), sample.path(), kernel.line);
    return {};
}

/// The one kind of host code that a real launch needs from the sample.
std::vector<std::size_t> tilingFunctionsOf(const Program& program, const Kernel& kernel) {
    std::vector<std::size_t> pieces;
    for (std::size_t at = 0; at < program.pieces().size() && std::ranges::any_of(kernel.parameters, isTilingParameter);
         ++at) {
        const ascendc::Item& item = program.item(at);
        const bool touchesDevice = std::ranges::any_of(
            item.reads, [](const ascendc::Reference& read) { return read.name.starts_with("aclrt"); });
        if (item.kind == ascendc::Item::Kind::Function && item.hasBody && item.owner.empty() && isHostCode(item) &&
            boost::contains(lower(item.name), "tiling") && !item.launches && !touchesDevice && !usesFiles(item))
            pieces.push_back(at);
    }
    return pieces;
}

void addEntryType(std::string& code, const std::string& name, const std::string& type) {
    const ascendc::Unit unit = ascendc::splitUnit(code, {}).value_or(ascendc::Unit());
    for (const ascendc::Item& item : std::views::reverse(unit.items)) {
        if (item.name == name && contains(item.qualifiers, "__global__"))
            code.insert(code.find("__global__", item.span.begin),
                        type == "mix" ? "__mix__(1, 2) " : "__" + type + "__ ");
    }
}

std::string hardwareOf(const std::string& arch) {
    return arch == "dav-2201" ? "Atlas A2 and A3" : arch == "dav-3510" ? "Ascend 950" : "an NPU of that architecture";
}

std::string listed(const Strings& items) {
    return "- " + boost::join(items, "\n- ") + '\n';
}

} // namespace

Result<Scaffold> ascendPackage(const Sample& sample, const Kernel& kernel, const ScaffoldOptions& options) {
    if (const auto checked = checkOptions(sample, kernel, options); !checked)
        return Failure(checked.error());
    const std::string name = options.kernelName.value_or(kernel.name);
    const Program program = programOf(sample);
    auto roots = tilingFunctionsOf(program, kernel);
    auto extraction = extractAscendKernel(sample, program, kernel, name, roots);
    // Tiling code that cannot be had without the sample's file I/O or its launch stays behind.
    const auto needs = needsOf(program, kernel, roots);
    if (!roots.empty() && (!extraction || std::ranges::any_of(needs->pieces, [&](std::size_t piece) {
            return usesFiles(program.item(piece));
        }))) {
        roots.clear();
        extraction = extractAscendKernel(sample, program, kernel, name);
    }
    if (extraction && entryTypeOf(kernel).empty()) {
        addEntryType(extraction->excerpt.code, name, options.kernelType);
        std::erase_if(extraction->cautions,
                      [&](const Caution& caution) { return caution.message == untypedEntryWarning(kernel.name); });
    }
    auto plan = planExportOf(sample, kernel, name, std::move(extraction));
    if (!plan)
        return Failure(plan.error());

    Scaffold made{std::move(*plan)};
    Strings tilingFunctions;
    for (const std::size_t root : roots)
        appendOnce(tilingFunctions, program.item(root).name);
    const std::string host = ascendHostCode(kernel, name, tilingFunctions, made.gaps);
    const Strings macros = needs ? buildMacrosOf(sample, program, *needs) : Strings();
    const std::string arch = options.npuArch.empty() ? npuArches().front() : options.npuArch;
    const bool isSimt = entryTypeOf(kernel) == "simt" || boost::contains(made.kernel.code, "__simt_");
    if (isSimt && arch != "dav-3510")
        made.kernel.cautions.push_back(
            {kernel.line,
             phrase("`{}` uses SIMT, which the vendor's samples build only for dav-3510, not {}.", kernel.name, arch)});
    const Fields fields{{"op", options.op},
                        {"kernel", name},
                        {"arch", arch},
                        {"hardware", hardwareOf(arch)},
                        {"gaps", listed(made.gaps)},
                        {"simt", isSimt ? " --enable-simt" : ""},
                        {"libraries", std::ranges::any_of(kernel.parameters, isTilingParameter)
                                          ? "tiling_api register platform m dl"
                                          : "m dl"},
                        {"macros", macros.empty() ? ""
                                                  : "# TODO: the kernel depends on " + boost::join(macros, ", ") +
                                                        ". Set them with target_compile_definitions.\n"}};
    const std::string folder = options.op + std::string(packageSuffix) + '/';
    made.files = {{folder + options.op + ".asc", afterKernel(made.kernel, host)},
                  {folder + "kshelf_verify.h", resourceText("templates/ascend-verify.txt")},
                  {folder + "CMakeLists.txt", filled("ascend-cmake.txt", fields)},
                  {folder + "run.sh", resourceText("templates/ascend-run.sh"), true},
                  {folder + "README.md", filled("ascend-readme.txt", fields)}};
    return made;
}

} // namespace kshelf::scaffold
