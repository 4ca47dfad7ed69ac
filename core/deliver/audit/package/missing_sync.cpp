#include "core/deliver/audit/package/package_rules.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace kshelf::package {
namespace {

/// Follows the host's calls in the order in which they are written, into the file's own functions.
class SyncFollower final {
public:
    SyncFollower(const PackageFile& subject, Outcome& outcome) : m_subject(subject), m_outcome(outcome) {
        for (const HostFunction& function : subject.hostFunctions)
            m_functions.emplace(function.item.name, &function);
        for (const ascendc::Item& item : subject.file.code()->unit->items) {
            if (item.kind == ascendc::Item::Kind::Macro &&
                boost::contains(item.span.in(subject.file.text()), "aclrtSynchronize"))
                m_waitingMacros.insert(item.name);
        }
    }

    /// Gives whether a kernel may be running at its end.
    bool follow(const HostFunction& function, bool running, int depth = 0) {
        constexpr int deepest = 16;
        const auto [known, isNew] = m_ends.emplace(std::pair(&function, running), running);
        if (!isNew || depth > deepest)
            return known->second;
        const ascendc::Code& code = function.code;
        std::set<std::size_t> launches;
        for (const ascendc::Launch& launch : code.launches())
            launches.insert(launch.name);
        for (std::size_t at = 0; at < code.size(); ++at) {
            const auto callee =
                code[at + 1] == "(" || code[at + 1] == "<" ? m_functions.find(code[at]) : m_functions.end();
            if (launches.contains(at))
                running = true;
            else if (code[at].starts_with("aclrtSynchronize") || m_waitingMacros.contains(code[at]))
                running = false;
            else if (running && code[at] == "aclrtMemcpy" &&
                     boost::contains(code.text({at, std::min(code.partner(at + 1), code.size())}), "DEVICE_TO_HOST"))
                running = reportAt(code.token(at).span.begin);
            else if (callee != m_functions.end() && callee->second != &function)
                running = follow(*callee->second, running, depth + 1);
        }
        return known->second = running;
    }

private:
    bool reportAt(std::size_t offset) {
        if (m_reported.insert(offset).second)
            m_subject.report(m_outcome, offset,
                             phrase("this copies from the device while the kernel may still be running"));
        return false;
    }

    const PackageFile& m_subject;
    Outcome& m_outcome;
    std::map<std::string_view, const HostFunction*> m_functions;
    std::set<std::string_view> m_waitingMacros;
    std::map<std::pair<const HostFunction*, bool>, bool> m_ends;
    std::set<std::size_t> m_reported;
};

} // namespace

PackageCheck missingSync() {
    return {{.name = "asc-missing-sync",
             .summary = phrase("Results are copied back before the stream is synchronised."),
             .reason = phrase("A launch returns at once, so the copy may read what the kernel has not yet written."),
             .remedy = phrase("Call `aclrtSynchronizeStream` between the launch and the copy.")},
            [](const PackageFile& subject, Outcome& outcome) {
                if (std::ranges::none_of(subject.hostFunctions,
                                         [](const HostFunction& function) { return function.item.launches; }))
                    return;
                ++outcome.examined;
                SyncFollower follower(subject, outcome);
                for (const HostFunction& function : subject.hostFunctions)
                    follower.follow(function, false);
            }};
}

} // namespace kshelf::package
