#include "core/run/engine/log.h"

#include "core/base/phrase.h"
#include "core/run/engine/memory.h"

#include <algorithm>

namespace kshelf::run {
namespace {

/// For all that come after the origins have run out.
constexpr Origin lastOrigin = untouched - 1;
constexpr std::size_t mostFindings = 200;

std::string withPlace(std::string message, const std::string& place) {
    return place.empty() ? std::move(message) : phrase("{} First on {}.", message, place);
}

} // namespace

std::string_view ruleOf(Fault fault) {
    static constexpr std::array<std::string_view, 7> names{"out-of-bounds",  "undefined-result", "unwritten-output",
                                                           "clobbered-tile", "data-race",        "deadlock",
                                                           "not-modelled"};
    return names.at(static_cast<std::size_t>(fault));
}

Log::Key Log::keyOf(Fault fault, Span span, std::optional<Span> other) {
    const std::size_t second = other.value_or(span).begin;
    return {fault, std::min(span.begin, second), std::max(span.begin, second)};
}

bool Log::isNew(Fault fault, Span span, std::optional<Span> other) const {
    return !m_reported.contains(keyOf(fault, span, other)) &&
           (fault != Fault::DataRace || m_reported.size() < mostFindings);
}

Finding* Log::add(Fault fault, Span span, const std::string& place, std::string message, std::optional<Span> other,
                  std::string otherMessage) {
    if (!isNew(fault, span, other))
        return nullptr;
    m_reported.insert(keyOf(fault, span, other));
    Finding& finding = m_report.findings.emplace_back(
        findingOf(ruleOf(fault), m_path, m_function.rangeOf(span), withPlace(std::move(message), place)));
    if (other)
        finding.related.push_back({m_path, m_function.rangeOf(*other), std::move(otherMessage)});
    return &finding;
}

void Log::warn(Fault fault, Span span, const std::string& place, std::string message, std::string remedy) {
    if (!m_warned.insert(keyOf(fault, span, {})).second)
        return;
    Finding& finding = m_report.findings.emplace_back(
        findingOf(ruleOf(fault), m_path, m_function.rangeOf(span), withPlace(std::move(message), place)));
    finding.severity = Severity::Warning;
    finding.remedy = std::move(remedy);
}

Origin Log::originFor(std::size_t operation, std::string_view buffer) {
    const Source source{operation, buffer};
    const auto index = static_cast<std::size_t>(std::ranges::find(m_sources, source) - m_sources.begin());
    if (index == m_sources.size() && index + 1 < lastOrigin)
        m_sources.push_back(source);
    return static_cast<Origin>(index + 1);
}

void Log::undefined(Span span, const std::string& place, std::string what, Origin origin) {
    if (origin > m_sources.size()) {
        add(Fault::UndefinedResult, span, place, std::move(what));
        return;
    }
    const Source& source = m_sources[origin - 1];
    if (source.buffer.empty()) {
        add(Fault::UndefinedResult, span, place, std::move(what), m_function.operations[source.operation].span,
            phrase("This leaves lanes of a register undefined."));
        return;
    }
    add(Fault::UndefinedResult, span, place, phrase("{} Those bytes are in `{}`.", what, source.buffer),
        m_function.operations[source.operation].span, phrase("Unwritten bytes of `{}` are read here.", source.buffer));
}

void Log::undefinedControl(Span span, const std::string& place, Origin origin) {
    undefined(span, place, phrase("An address or a branch depends on bytes that nothing wrote."), origin);
}

void Log::waiting(Span span, const std::string& place, std::string message, bool isForMutex) {
    if (const auto same = std::ranges::find(m_waits, span, &Wait::span); same != m_waits.end())
        ++same->others;
    else
        m_waits.push_back({span, place, std::move(message), isForMutex});
}

void Log::closeDeadlock() {
    if (m_waits.empty())
        return;
    std::ranges::stable_sort(m_waits, {}, &Wait::isForMutex);
    const auto placeOf = [](const Wait& wait) {
        return wait.others == 0 ? wait.place : phrase("{}, and {} more like it", wait.place, wait.others);
    };
    Finding* const finding = add(Fault::Deadlock, m_waits[0].span, placeOf(m_waits[0]), m_waits[0].message);
    for (const Wait& wait : std::span(m_waits).subspan(1))
        finding->related.push_back({m_path, m_function.rangeOf(wait.span), withPlace(wait.message, placeOf(wait))});
}

} // namespace kshelf::run
