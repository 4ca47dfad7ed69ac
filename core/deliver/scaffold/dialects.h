#pragma once

#include "core/deliver/scaffold/scaffold.h"

#include <map>

namespace kshelf::scaffold {

// Each dialect's generator, and what they share. Generated text is English, so one kernel always gives one scaffold.

void addPyptoFiles(const Kernel& kernel, const Anatomy& anatomy, const std::string& op, Scaffold& made);
void addPyascFile(const Kernel& kernel, const std::string& op, Scaffold& made);
void addTritonFile(const Kernel& kernel, const std::string& op, Scaffold& made);
Result<Scaffold> ascendPackage(const Sample& sample, const Kernel& kernel, const ScaffoldOptions& options);

/// The tests of a PyPTO-Pro deliverable, as far as the signature admits them.
std::string pyptoTests(const Anatomy& anatomy, const std::string& op, Strings& gaps);

using Fields = std::map<std::string, std::string, std::less<>>;
/// `resources/templates/<name>` with each `@field@` filled in. What is filled in is never expanded again.
std::string filled(const std::string& name, const Fields& fields);
/// The export, the line that ends it, and then the host code.
std::string afterKernel(const ExportPlan& kernel, const std::string& hostCode);
/// `wanted`, with underscores after it until no parameter has that name.
std::string freeName(std::string wanted, const Kernel& kernel);
/// "torch.float16" for "fp16". Empty for a dtype that torch lacks.
std::string torchDtype(const std::string& dtype);
/// As Python writes it, with the comma that one item needs.
std::string tupleOf(const Strings& items);

} // namespace kshelf::scaffold
