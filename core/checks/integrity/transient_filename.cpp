#include "core/checks/integrity/rules.h"

namespace kshelf::integrity {

IntegrityCheck transientFilename() {
    return {
        {.name = "transient-filename",
         .summary = phrase("A file's name holds a date, a version or a word such as \"final\"."),
         .reason = phrase("Such a name tells when a file was made and not what it is, and soon it tells that wrongly."),
         .remedy = phrase("Name the file for its subject; git keeps its history.")},
        [](const Subject& subject, Outcome& outcome) {
            static const Regex label(
                R"((?<![^-_.\s])(?:wip|te?mp|draft|final|old|new|backup|todo|fixme|status|score|copy|202[56]0|(?:19|20)\d{6}|run\d*|v\d+)(?![^-_.\s]))");
            outcome.examined = subject.paths().size();
            for (const std::string& path : subject.paths()) {
                if (const auto match = label.first(lower(fs::path(path).stem().string())))
                    outcome.report(path, 0, 0, phrase("its name holds the passing label \"{}\"", match->front()));
            }
        }};
}

} // namespace kshelf::integrity
