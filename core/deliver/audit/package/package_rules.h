#pragma once

#include "core/ascendc/code.h"
#include "core/ascendc/unit.h"
#include "core/base/phrase.h"
#include "core/base/rule.h"
#include "core/kb/source_file.h"

namespace kshelf::package {

struct HostFunction {
    const ascendc::Item& item;
    ascendc::Code code;
};

/// An Ascend C source, or a `CMakeLists.txt`, which has no functions and no kernels.
struct PackageFile {
    const SourceFile& file;
    LineIndex lines;
    std::vector<HostFunction> hostFunctions;

    bool isBuildFile() const { return file.path().ends_with(".txt"); }
    std::vector<const Kernel*> kernels() const {
        return isBuildFile() ? std::vector<const Kernel*>() : file.code()->kernels();
    }
    void report(Outcome& outcome, std::size_t offset, std::string message) const {
        outcome.report(file.path(), lines.lineAt(offset), lines.columnAt(offset), std::move(message));
    }
};

using PackageCheck = Check<PackageFile>;

PackageCheck legacyBuild();
PackageCheck pointerType();
PackageCheck missingSync();
PackageCheck untypedEntry();
PackageCheck uncheckedResult();
PackageCheck noVerdict();

} // namespace kshelf::package
