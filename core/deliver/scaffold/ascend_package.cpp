#include "core/ascendc/lexer.h"
#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/deliver/ascendc/ascend_export.h"
#include "core/deliver/ascendc/sides.h"
#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/ascend_host.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/join.hpp>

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
    std::vector<std::size_t> functions;
    for (std::size_t at = 0; at < program.items.size() && std::ranges::any_of(kernel.parameters, isTilingParameter);
         ++at) {
        const ascendc::Item& item = program.items[at];
        const bool touchesDevice = std::ranges::any_of(
            item.reads, [](const ascendc::Reference& read) { return read.name.starts_with("aclrt"); });
        if (item.hasBody && item.owner.empty() && isHostCode(item) &&
            lower(item.name).find("tiling") != std::string::npos && !item.launches && !touchesDevice &&
            !usesFiles(item))
            functions.push_back(at);
    }
    return functions;
}

/// Puts the type before each `__global__`, which may stand in a macro.
void addEntryType(std::string& code, const std::string& type) {
    std::vector<std::size_t> offsets;
    for (const ascendc::Token& token : ascendc::tokenize(code)) {
        const bool isDirective = token.kind == ascendc::Token::Kind::Directive;
        for (const ascendc::Token& word : isDirective ? directiveTokens(token) : std::vector{token}) {
            if (word.text == "__global__")
                offsets.push_back(word.span.begin);
        }
    }
    for (const std::size_t offset : offsets | std::views::reverse)
        code.insert(offset, type == "mix" ? "__mix__(1, 2) " : "__" + type + "__ ");
}

/// The user's choice, else what the code needs, else what the sample is built for. The text is for the README.
ArchSign chooseArch(const Sample& sample, const Kernel& kernel, const std::string& asked, ExportPlan& plan) {
    const ArchSign needed = entryTypeOf(kernel) == "simt" ? ArchSign{"dav-3510", "SIMT"} : archNeededBy(plan.code);
    if (!asked.empty() && !needed.arch.empty() && asked != needed.arch)
        plan.cautions.push_back({kernel.line, phrase("`{}` uses `{}`, which needs {}, not {}.", kernel.name,
                                                     needed.text, needed.arch, asked)});
    if (!asked.empty())
        return {asked, "It was asked for."};
    if (!needed.arch.empty())
        return {needed.arch, "The kernel uses `" + needed.text + "`, which needs it."};
    if (const std::string built = archOfBuildFile(buildFileOf(sample)); !built.empty())
        return {built, "The sample's own `CMakeLists.txt` builds for it."};
    plan.cautions.push_back(
        {kernel.line,
         phrase("Neither the code nor a `CMakeLists.txt` beside it shows which NPU `{}` is for. The package "
                "has the default, {}; `--npu-arch` gives another.",
                kernel.name, npuArches().front())});
    return {npuArches().front(), "This is only the default: nothing in the sample shows which NPU it is for."};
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
    const auto program = programOf(sample);
    if (!program)
        return Failure(program.error());
    auto roots = tilingFunctionsOf(*program, kernel);
    auto needs = needsOf(*program, kernel, roots);
    // Tiling code that cannot be had without the sample's file I/O or its launch stays behind.
    if (!needs || std::ranges::any_of(needs->items, [&](std::size_t at) { return usesFiles(program->items[at]); })) {
        roots.clear();
        needs = needsOf(*program, kernel);
    }
    if (!needs)
        return Failure(needs.error());
    if (const std::string& defined = program->items[needs->entry].name; defined != kernel.name)
        return refusal(phrase("A macro of a header names this kernel `{}`.", defined), sample.path(), kernel.line);
    auto extraction = extractAscendKernel(sample, kernel, name, *program, *needs);
    if (extraction && entryTypeOf(kernel).empty())
        addEntryType(extraction->excerpt.code, options.kernelType);
    auto plan = planExportOf(sample, kernel, name, std::move(extraction));
    if (!plan)
        return Failure(plan.error());

    Scaffold made{std::move(*plan)};
    Strings tilingFunctions;
    for (const std::size_t root : roots)
        appendOnce(tilingFunctions, program->items[root].name);
    const std::string host =
        ascendHostCode(kernel, name, tilingFunctions, dynamicUbOf(*program, kernel, made.kernel.code), made.gaps);
    const std::string gaps = listed(made.gaps);
    const std::string macros = boost::join(buildMacrosOf(sample, *needs), ", ");
    if (!macros.empty())
        made.gaps.push_back("the definitions of " + macros + " in CMakeLists.txt");
    const ArchSign arch = chooseArch(sample, kernel, options.npuArch, made.kernel);
    const Fields fields{
        {"op", options.op},
        {"kernel", name},
        {"arch", arch.arch},
        {"hardware", hardwareOf(arch.arch) + ". " + arch.text},
        {"gaps", gaps},
        // The flag is for pure SIMT: with it, `kernel_operator.h` refuses to compile.
        {"simt", entryTypeOf(kernel) == "simt" ? " --enable-simt" : ""},
        {"libraries",
         std::ranges::any_of(kernel.parameters, isTilingParameter) ? "tiling_api register platform m dl" : "m dl"},
        {"macros", macros.empty()
                       ? ""
                       : "message(FATAL_ERROR \"TODO: the kernel depends on " + macros +
                             ". Set what you need with target_compile_definitions, and delete this line.\")\n"}};
    const std::string folder = options.op + std::string(packageSuffix) + '/';
    made.files = {{folder + options.op + ".asc", afterKernel(made.kernel, host)},
                  {folder + "kshelf_verify.h", resourceText("templates/ascend-verify.txt")},
                  {folder + "CMakeLists.txt", filled("ascend-cmake.txt", fields)},
                  {folder + "run.sh", resourceText("templates/ascend-run.sh"), true},
                  {folder + "README.md", filled("ascend-readme.txt", fields)}};
    return made;
}

} // namespace kshelf::scaffold
