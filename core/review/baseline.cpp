#include "core/review/baseline.h"

#include "core/base/atomic_write.h"
#include "core/base/data.h"
#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/review/check.h"

namespace kshelf {
namespace {

constexpr const char* versionKey = "kshelf_baseline";
constexpr int baselineVersion = 1;

} // namespace

class Baseline::Keys final {
public:
    explicit Keys(const Snapshot& snapshot) : m_snapshot(snapshot) {}

    Key of(const Finding& finding) {
        constexpr std::size_t digits = 16;
        if (!m_file || m_file->path() != finding.path) {
            m_file = sourceOf(m_snapshot, finding);
            m_lines = splitLines(m_file->text());
        }
        const bool hasLine = finding.line > 0 && finding.line <= static_cast<int>(m_lines.size());
        return {finding.path, finding.rule,
                hasLine ? sha256(squeeze(m_lines[finding.line - 1])).substr(0, digits) : ""};
    }

private:
    const Snapshot& m_snapshot;
    SourcePtr m_file;
    std::vector<std::string_view> m_lines;
};

Result<Baseline> Baseline::read(const std::string& path) {
    const auto json =
        readText(path, path).and_then([&](const DecodedText& file) { return Data::parse(file.text, path); });
    if (!json)
        return Failure(json.error());
    const auto version = (*json)[versionKey].integer();
    if (!version || (*json)["findings"].type() != Data::Type::List)
        return badInput(phrase("is no baseline file"), path);
    if (*version > baselineVersion)
        return badInput(phrase("is a baseline of version {}, which needs a later Kernel Shelf", *version), path);
    Baseline baseline;
    for (const Data& item : (*json)["findings"].items()) {
        Entry& entry = baseline.m_entries[{item["path"].text(), item["rule"].text(), item["line_hash"].text()}];
        entry = {entry.count + std::clamp(item["count"].integer().value_or(1), 0LL, 1LL << 32), item["message"].text()};
    }
    return baseline;
}

void Baseline::record(const Outcomes& outcomes, const Snapshot& snapshot) {
    Keys keys(snapshot);
    for (const Outcome& outcome : outcomes) {
        std::erase_if(m_entries, [&](const auto& entry) { return entry.first.rule == outcome.rule.name; });
        for (const Finding& finding : outcome.findings) {
            Entry& entry = m_entries[keys.of(finding)];
            entry = {entry.count + 1, finding.message};
        }
    }
}

std::size_t Baseline::apply(Outcomes& outcomes, const Snapshot& snapshot) const {
    Keys keys(snapshot);
    auto left = m_entries;
    std::size_t gone = 0;
    for (Outcome& outcome : outcomes) {
        outcome.baselined = std::erase_if(outcome.findings, [&](const Finding& finding) {
            const auto known = left.find(keys.of(finding));
            return known != left.end() && known->second.count-- > 0;
        });
        for (const auto& [key, entry] : left)
            gone += key.rule == outcome.rule.name ? std::max(entry.count, 0LL) : 0;
    }
    return gone;
}

std::string Baseline::toJson() const {
    Data findings = Data::list();
    for (const auto& [key, entry] : m_entries)
        findings.add(Data::object()
                         .set("path", key.path)
                         .set("rule", key.rule)
                         .set("line_hash", key.lineHash)
                         .set("count", entry.count)
                         .set("message", entry.message));
    return Data::object().set(versionKey, baselineVersion).set("findings", findings).toJson();
}

Result<void> writeBaseline(const std::string& path, const Outcomes& outcomes, const Snapshot& snapshot) {
    const bool exists = pathExists(path);
    auto baseline = exists ? Baseline::read(path) : Baseline();
    if (!baseline)
        return refusal(phrase("{}, so it is not replaced", baseline.error().cause), path);
    baseline->record(outcomes, snapshot);
    return exists ? replaceFile(path, baseline->toJson()) : createFile(path, baseline->toJson());
}

} // namespace kshelf
