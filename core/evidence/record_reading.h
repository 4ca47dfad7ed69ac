// Reads what a sample's record says: whether it is a pass, and for which kernels.
//
// Every sentence must be understood, as a result or as a remark (core/kb/vocabulary.h). Each is read on its own, so
// further text can add doubt and never take any away.
#pragma once

#include "core/kb/header.h"

#include <map>

namespace kshelf {

/// Words of a record that are not understood as a pass.
struct Doubt {
    int line = 0;
    std::string words;
    std::string reason; ///< It quotes them.
};

/// What a record reports, from the weakest to the strongest. A timing shows only that there was a run.
enum class Reported { Nothing, Run, Accuracy };

struct KernelMention {
    Reported reported = Reported::Nothing; ///< For this kernel, or for all kernels together.
    Strings words;                         ///< The record's own words on it.
};

struct RecordReading {
    std::vector<Doubt> doubts;
    Reported reported = Reported::Nothing;
    Strings results;                              ///< The sentences that report something.
    std::map<std::string, KernelMention> kernels; ///< By name, for each of `kernelNames`.
};

/// `fileName` and `kernelNames` are words that the record may use.
RecordReading readRecord(const Header& header, const std::string& fileName, const Strings& kernelNames);

} // namespace kshelf
