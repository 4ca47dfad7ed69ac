#pragma once

#include "core/base/finding.h"
#include "core/kb/source_file.h"

#include <functional>

// What tells one finding from another in a later run, when lines have moved or a message has been reworded.
namespace kshelf {

struct Fingerprint {
    std::string path;
    std::string rule;
    std::string lineHash; ///< Of the line's text, whatever its spacing. Empty for a finding about a whole file.
    Strings subjects;     ///< `subjectsOf` its message.

    auto operator<=>(const Fingerprint&) const = default;
};

/// What a message is about: the words that it quotes, and the paths and sections that it names. Sorted.
Strings subjectsOf(const std::string& message);

/// One for each finding. `sourceOf` gives the file of a finding.
std::vector<Fingerprint> fingerprintsOf(const Findings& findings,
                                        const std::function<SourcePtr(const Finding&)>& sourceOf);

} // namespace kshelf
