// Turns what goes wrong in a run into findings, each once.
#pragma once

#include "core/run/dry_run.h"
#include "core/run/model/step.h"

#include <set>

namespace kshelf::run {

std::string_view ruleOf(Fault fault);

class Log final {
public:
    Log(const ir::Function& function, std::string path, Report& report)
        : m_function(function), m_path(std::move(path)), m_report(report) {}

    /// `other` is the other end. Asking first saves wording what would be dropped.
    bool isNew(Fault fault, Span span, std::optional<Span> other = {}) const;
    /// Null if it has been reported. `place` is the core and the loop indices, and may be empty.
    Finding* add(Fault fault, Span span, const std::string& place, std::string message, std::optional<Span> other = {},
                 std::string otherMessage = {});
    /// Gives the finding that was just added its two operations.
    void addRace(Race::End own, Race::End other) {
        m_report.races.push_back({m_report.findings.size() - 1, {own, other}});
    }
    /// Once for each place. It hides no error there.
    void warn(Fault fault, Span span, const std::string& place, std::string message, std::string remedy);

    /// The origin of values that this operation reads from unwritten bytes of a tile or tensor.
    Origin originFor(std::size_t operation, std::string_view buffer);
    /// `what` is a sentence about the use of an undefined value.
    void undefined(Span span, const std::string& place, std::string what, Origin origin);
    void undefinedControl(Span span, const std::string& place, Origin origin);

    /// One wait of a deadlock. One for a mutex is most often the effect of another.
    void waiting(Span span, const std::string& place, std::string message, bool isForMutex);
    /// Makes one finding of all the waits.
    void closeDeadlock();

private:
    using Key = std::tuple<Fault, std::size_t, std::size_t>;

    struct Source {
        std::size_t operation = 0;
        std::string_view buffer;

        bool operator==(const Source&) const = default;
    };
    struct Wait {
        Span span;
        std::string place;
        std::string message;
        bool isForMutex = false;
        std::size_t others = 0; ///< Cores that wait at the same statement.
    };

    static Key keyOf(Fault fault, Span span, std::optional<Span> other);

    const ir::Function& m_function;
    std::string m_path;
    Report& m_report;
    std::set<Key> m_reported;
    std::set<Key> m_warned;
    std::vector<Source> m_sources; ///< Origin 1 is the first.
    std::vector<Wait> m_waits;
};

} // namespace kshelf::run
