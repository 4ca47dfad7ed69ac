#include "core/checks/wrapper/rules.h"

#include "core/base/phrase.h"
#include "core/kb/source_file.h"

#include <boost/algorithm/string/join.hpp>

#include <set>
#include <tuple>

namespace kshelf::audit {

Finding& Subject::report(Outcome& outcome, const Site& site, const std::string& message) const {
    Strings chain = site.chain;
    std::erase(chain, "");
    return outcome.report(file.path(), lines.rangeOf(site.span),
                          chain.empty() ? message : phrase("{} (in {})", message, boost::join(chain, " → ")));
}

std::vector<const Step*> Subject::stepsThat(bool (*test)(const Step&), Outcome& outcome) const {
    std::vector<const Step*> steps;
    for (const Trace& trace : wrappers) {
        outcome.examined += trace.complete ? 1 : 0;
        for (const Step& step : trace.steps) {
            if (test(step))
                steps.push_back(&step);
        }
    }
    return steps;
}

void dropRepeats(Findings& findings) {
    std::set<std::tuple<int, int, int, int, std::string>> seen;
    std::erase_if(findings, [&](const Finding& finding) {
        return !seen.emplace(finding.line, finding.column, finding.end.line, finding.end.column, finding.remedy).second;
    });
}

} // namespace kshelf::audit
