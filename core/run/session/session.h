// One dry run from start to end, for a caller that has a kernel and a request, but no tensors.
#pragma once

#include "core/anatomy/anatomy.h"
#include "core/base/result.h"
#include "core/run/session/comparison.h"
#include "core/run/session/request.h"

namespace kshelf::run {

/// What a tensor holds at the launch.
enum class Filling {
    Nothing, ///< An output.
    Random,
    Zeros, ///< The kernel adds to it.
    File,
};
const char* fillingName(Filling filling);

struct SessionTensor {
    std::size_t parameter = 0;
    std::string name;
    Dtype dtype = Dtype::Fp32;
    Shape shape;
    ParameterUse use;
    Filling filling = Filling::Nothing;
    std::optional<HostTensor> values; ///< As the run left them. Nothing if the tensors were too large to start it.
    std::optional<Output> output;     ///< Nothing if the kernel has no code to write it.
    std::optional<Comparison> comparison;
};

struct Session {
    std::shared_ptr<const ir::Function> function; ///< The variant that ran.
    long long cores = 1;
    int launchLine = 0; ///< Of the file's own launch, if that gave `cores`.
    std::vector<SessionTensor> tensors;
    Report report;                                ///< Its findings include those of the comparisons.
    std::vector<ShapeCondition> brokenConditions; ///< They change no verdict.

    /// All of the kernel ran, so the tensors hold what it computes.
    bool hasResults() const;
    /// One for each rule of a dry run. A rule passes only if the whole kernel ran.
    Outcomes outcomes() const;
};

/// It fails only on a wrong request. What is wrong with the kernel is in the report.
Result<Session> runSession(const KernelFile& file, const Kernel& kernel, const Request& request,
                           Progress* progress = nullptr);

} // namespace kshelf::run
