#include "core/review/baseline.h"

#include "core/base/atomic_write.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/phrase.h"
#include "core/review/check.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

constexpr const char* versionKey = "kshelf_baseline";
constexpr int baselineVersion = 2;

/// Takes from `unknown`, the findings on one line, those that an entry of version 1 stands for. Gives how many.
long long takeKnownOnLine(std::vector<const Finding*>& unknown, long long count, const std::string& message) {
    const auto before = std::ssize(unknown);
    const Strings named = subjectsOf(message);
    // An earlier release may have worded it with more subjects, or fewer.
    auto last = std::ranges::find(unknown, message, &Finding::message);
    if (last == unknown.end())
        last = std::ranges::find_if(unknown, [&](const Finding* finding) {
            const Strings subjects = subjectsOf(finding->message);
            return std::ranges::includes(subjects, named) || std::ranges::includes(named, subjects);
        });
    if (count > 0 && last != unknown.end())
        unknown.erase(last);
    // If more are left than were counted, there is no telling which of them is new.
    if (std::ssize(unknown) < count)
        unknown.clear();
    return before - std::ssize(unknown);
}

} // namespace

Result<Baseline> Baseline::read(const std::string& path) {
    return readBytes(path, path).and_then([&](const std::string& bytes) { return parse(bytes, path); });
}

Result<Baseline> Baseline::parse(std::string_view bytes, const std::string& path) {
    const auto json = decode(bytes, path).and_then([&](const DecodedText& file) { return parseJson(file.text, path); });
    if (!json)
        return Failure(json.error());
    const auto version = integerOf(memberOf(*json, versionKey));
    if (!version || !memberOf(*json, "findings").is_array())
        return badInput(phrase("is no baseline file"), path);
    if (*version > baselineVersion)
        return badInput(phrase("is a baseline of version {}, which needs a later Kernel Shelf", *version), path);
    Baseline baseline;
    for (const Json& item : memberOf(*json, "findings")) {
        const auto field = [&](const char* key) { return stringOf(item, key); };
        Entries& entries = item.contains("subjects") ? baseline.m_entries : baseline.m_lineEntries;
        Entry& entry =
            entries[{field("path"), field("rule"), field("line_hash"), stringsOf(memberOf(item, "subjects"))}];
        entry.count += std::clamp(integerOf(memberOf(item, "count")).value_or(1), 0LL, 1LL << 32);
        entry.message = field("message");
    }
    return baseline;
}

void Baseline::record(const Outcomes& outcomes, const Snapshot& snapshot) {
    for (const Outcome& outcome : outcomes) {
        for (Entries* entries : {&m_entries, &m_lineEntries})
            std::erase_if(*entries, [&](const auto& entry) { return entry.first.rule == outcome.rule.name; });
        const auto fingerprints = fingerprintsOf(outcome.findings, snapshot);
        for (std::size_t i = 0; i < fingerprints.size(); ++i) {
            Entry& entry = m_entries[fingerprints[i]];
            entry = {entry.count + 1, outcome.findings[i].message};
        }
    }
}

std::size_t Baseline::apply(Outcomes& outcomes, const Snapshot& snapshot) const {
    Entries left = m_entries;
    Entries linesLeft = m_lineEntries;
    std::size_t gone = 0;
    for (Outcome& outcome : outcomes) {
        std::map<Fingerprint, std::vector<const Finding*>> unknownByLine;
        auto fingerprints = fingerprintsOf(outcome.findings, snapshot);
        for (std::size_t i = 0; i < fingerprints.size(); ++i) {
            if (const auto known = left.find(fingerprints[i]); known != left.end() && known->second.count-- > 0)
                continue;
            fingerprints[i].subjects.clear();
            unknownByLine[fingerprints[i]].push_back(&outcome.findings[i]);
        }
        std::set<const Finding*> shown;
        for (auto& [line, unknown] : unknownByLine) {
            if (const auto known = linesLeft.find(line); known != linesLeft.end())
                known->second.count -= takeKnownOnLine(unknown, known->second.count, known->second.message);
            shown.insert(unknown.begin(), unknown.end());
        }
        Findings rest;
        for (const Finding* finding : shown)
            rest.push_back(*finding);
        outcome.baselined = outcome.findings.size() - rest.size();
        outcome.findings = std::move(rest);
        for (const Entries* entries : {&left, &linesLeft}) {
            for (const auto& [key, entry] : *entries)
                gone += key.rule == outcome.rule.name ? std::max(entry.count, 0LL) : 0;
        }
    }
    return gone;
}

std::size_t Baseline::unnamedCount() const {
    std::size_t count = 0;
    for (const auto& [key, entry] : m_lineEntries)
        count += std::max(entry.count - 1, 0LL);
    return count;
}

std::string Baseline::toJson() const {
    Json findings = Json::array();
    for (const Entries* entries : {&m_entries, &m_lineEntries}) {
        for (const auto& [key, entry] : *entries) {
            Json item{{"path", key.path}, {"rule", key.rule}, {"line_hash", key.lineHash}};
            if (entries == &m_entries)
                item["subjects"] = key.subjects;
            item["count"] = entry.count;
            item["message"] = entry.message;
            findings.push_back(std::move(item));
        }
    }
    return formatJson({{versionKey, baselineVersion}, {"findings", findings}});
}

Result<void> writeBaseline(const std::string& path, const Outcomes& outcomes, const Snapshot& snapshot) {
    const bool exists = pathExists(path);
    const auto before = readBytes(path, path);
    auto baseline =
        exists ? before.and_then([&](const std::string& bytes) { return Baseline::parse(bytes, path); }) : Baseline();
    if (!baseline)
        return refusal(phrase("{}, so it is not replaced", baseline.error().cause), path);
    baseline->record(outcomes, snapshot);
    const std::string json = baseline->toJson();
    return exists ? writeFiles({{path, json, *before}}) : createFile(path, json);
}

} // namespace kshelf
