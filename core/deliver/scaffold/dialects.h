#pragma once

#include "core/deliver/scaffold/scaffold.h"

#include <map>

namespace kshelf::scaffold {

// Each dialect's generator, and what they share. Generated text is English, so one kernel always gives one scaffold.

/// A Python export, read again. It has what was copied in from other modules, which the sample's own file lacks.
struct Exported {
    const KernelFile& file;
    const Kernel& kernel;
};

Result<void> addPyptoFiles(const Exported& exported, const Anatomy& anatomy, const std::string& op, Scaffold& made);
Result<void> addPyascFile(const Exported& exported, const std::string& op, Scaffold& made);
Result<void> addTritonFile(const Exported& exported, const std::string& op, Scaffold& made);
Result<Scaffold> ascendPackage(const Sample& sample, const Kernel& kernel, const ScaffoldOptions& options);

using Fields = std::map<std::string, std::string, std::less<>>;
/// `resources/templates/<name>` with each `@field@` filled in. What is filled in is never expanded again.
std::string filled(const std::string& name, const Fields& fields);
/// The export, the line that ends it, and then the host code.
std::string afterKernel(const ExportPlan& kernel, const std::string& hostCode);
/// Adds the file that holds the export and Python host code. `entry` is the one name in that code that may not yield to
/// a name of the export's, or is empty.
Result<void> addProgram(const Exported& exported, const std::string& path, const std::string& hostCode,
                        const std::string& entry, Scaffold& made);
/// `wanted`, with underscores after it until no parameter has that name.
std::string freeName(std::string wanted, const Kernel& kernel);
/// "torch.float16" for "fp16". Empty for a dtype that torch lacks.
std::string torchDtype(const std::string& dtype);
/// As Python writes it, with the comma that one item needs.
std::string tupleOf(const Strings& items);

} // namespace kshelf::scaffold
