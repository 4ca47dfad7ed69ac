#pragma once

#include "core/kb/shelves.h"
#include "core/select/sample.h"

namespace kshelf {

/// `SAMPLE`, `SAMPLE::NAME` or `SAMPLE::NAME@LINE`.
struct SampleRef {
    std::string sample;
    std::string kernel; ///< Empty if none is named.
    int line = 0;

    static Result<SampleRef> parse(std::string_view text);
};

/// The sample at a path in the knowledge base, else the one whose file stem is unique in the index. Analysed.
Result<Sample> findSample(const SnapshotPtr& snapshot, const std::string& pathOrStem);

/// As above, on the one shelf that has it. `SHELF:PATH` and `SHELF:STEM` name the shelf.
Result<Sample> findSample(const Shelves& shelves, const std::string& name);

/// Any file on disk: as a sample of the knowledge base around it, else of the innermost of `shelves` that it lies in,
/// else on its own. Analysed.
Result<Sample> openSample(const std::string& diskPath, const Shelves& shelves = {});

/// The file's only kernel, or the one named: the last of that name, or the one at the line.
/// Ambiguity is an error that lists the candidates.
Result<const Kernel*> chooseKernel(const Sample& sample, const SampleRef& ref);

/// `NAME`, or `NAME@LINE` if the file has several of that name.
std::string referenceTo(const Kernel& kernel, const Sample& sample);

} // namespace kshelf
