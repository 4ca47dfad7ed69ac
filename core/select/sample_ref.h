#pragma once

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

/// Any file on disk, as its row if a knowledge base around it names it. Analysed.
/// `opened`, which may be null, is used if the file lies in it.
Result<Sample> openSample(const std::string& diskPath, const SnapshotPtr& opened);

/// The file's only kernel, or the one named: the last of that name, or the one at the line.
/// Ambiguity is an error that lists the candidates.
Result<const Kernel*> chooseKernel(const Sample& sample, const SampleRef& ref);

/// `NAME`, or `NAME@LINE` if the file has several of that name.
std::string referenceTo(const Kernel& kernel, const Sample& sample);

} // namespace kshelf
