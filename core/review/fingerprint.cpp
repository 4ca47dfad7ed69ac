#include "core/review/fingerprint.h"

#include "core/base/regex.h"
#include "core/base/sha256.h"

#include <map>
#include <set>

namespace kshelf {

Strings subjectsOf(const std::string& message) {
    static const Regex subject(
        R"re(`([^`]+)`|"([^"]+)"|“([^”]+)”|(§\d+(?:\.\d+)*|\b[IVX]+-\d+|(?<![\w./-])[\w./-]+\.[A-Za-z]\w*))re");
    std::set<std::string> subjects;
    for (const Strings& match : subject.all(message))
        subjects.insert(match.begin() + 1, match.end());
    subjects.erase("");
    return {subjects.begin(), subjects.end()};
}

std::vector<Fingerprint> fingerprintsOf(const Findings& findings,
                                        const std::function<SourcePtr(const Finding&)>& sourceOf) {
    constexpr std::size_t digits = 16;
    struct File {
        SourcePtr source;
        std::vector<std::string_view> lines;
        std::map<int, std::string> hashes;
    };
    std::map<std::string, File> files;
    std::vector<Fingerprint> fingerprints;
    for (const Finding& finding : findings) {
        File& file = files[finding.path];
        if (!file.source && finding.line > 0) {
            file.source = sourceOf(finding);
            file.lines = splitLines(file.source->text());
        }
        std::string& hash = file.hashes[finding.line];
        if (hash.empty() && finding.line > 0 && finding.line <= std::ssize(file.lines))
            hash = sha256(squeeze(file.lines[finding.line - 1])).substr(0, digits);
        fingerprints.push_back({finding.path, finding.rule, hash, subjectsOf(finding.message)});
    }
    return fingerprints;
}

} // namespace kshelf
