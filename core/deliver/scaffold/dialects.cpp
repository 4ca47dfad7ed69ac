#include "core/deliver/scaffold/dialects.h"

#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/scaffold/host_names.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::scaffold {

std::string filled(const std::string& name, const Fields& fields) {
    const std::string text = resourceText("templates/" + name);
    std::string result;
    bool inField = false;
    for (const std::string_view part : split(text, '@')) {
        result += inField ? fields.at(std::string(part)) : std::string(part);
        inField = !inField;
    }
    return result;
}

std::string afterKernel(const ExportPlan& kernel, const std::string& hostCode) {
    return kernel.text + (isCppPath(kernel.fileName) ? "\n// " : "\n\n# ") + std::string(exportEndLabel) +
           ": what follows was generated from the kernel's signature. Fill in each TODO.\n" + hostCode;
}

Result<void> addProgram(const Exported& exported, const std::string& path, const std::string& hostCode,
                        const std::string& entry, Scaffold& made) {
    if (exported.file.model->moduleScope().find(entry) != nullptr)
        return refusal(phrase("the host code must define `{}`, and the export already uses that name", entry));
    return withFinalNames(hostCode, exported.file.model.get(), made.kernel.name).map([&](const std::string& text) {
        made.files.push_back({path, afterKernel(made.kernel, text)});
    });
}

std::string freeName(std::string wanted, const Kernel& kernel) {
    while (std::ranges::any_of(kernel.parameters, [&](const Parameter& parameter) { return parameter.name == wanted; }))
        wanted += '_';
    return wanted;
}

std::string torchDtype(const std::string& dtype) {
    static const std::map<std::string, std::string> floats{{"fp64", "float64"},
                                                           {"fp32", "float32"},
                                                           {"fp16", "float16"},
                                                           {"bf16", "bfloat16"},
                                                           {"fp8e4m3fn", "float8_e4m3fn"},
                                                           {"fp8e5m2", "float8_e5m2"}};
    if (floats.contains(dtype))
        return "torch." + floats.at(dtype);
    return isOneOf(dtype, {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "bool"})
               ? "torch." + dtype
               : "";
}

std::string tupleOf(const Strings& items) {
    return '(' + boost::join(items, ", ") + (items.size() == 1 ? ",)" : ")");
}

} // namespace kshelf::scaffold
