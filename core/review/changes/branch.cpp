#include "core/review/changes/branch.h"

namespace kshelf {
namespace {

template <typename Value>
Value valueOr(const std::map<std::string, Value>& map, const std::string& key,
              const std::type_identity_t<Value>& fallback) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : fallback;
}

/// Of several rows for one file, the one with the best state stands for it.
void add(std::map<std::string, const Sample*>& samples, const std::string& path, const Sample& sample) {
    const Sample*& known = samples[path];
    if (known == nullptr || sample.evidence.state < known->evidence.state)
        known = &sample;
}

} // namespace

Branch::Branch(const Catalogue& before, const Catalogue& after, std::map<std::string, std::string> renames)
    : m_before(before), m_after(after), m_renames(std::move(renames)) {
    for (const auto& [then, now] : m_renames)
        m_oldPaths[now] = then;
    for (const Sample& sample : before.samples)
        add(m_samplesThen, pathNow(sample.path()), sample);
    for (const Sample& sample : after.samples)
        add(m_samplesNow, sample.path(), sample);
    for (const Pattern& pattern : before.snapshot->patterns())
        m_patternsThen.emplace(pathNow(pattern.path), &pattern);
}

std::string Branch::pathNow(const std::string& pathThen) const {
    return valueOr(m_renames, pathThen, pathThen);
}

std::string Branch::pathThen(const std::string& pathNow) const {
    return valueOr(m_oldPaths, pathNow, pathNow);
}

const Sample* Branch::sampleThen(const std::string& path) const {
    return valueOr(m_samplesThen, path, nullptr);
}

const Sample* Branch::sampleNow(const std::string& path) const {
    return valueOr(m_samplesNow, path, nullptr);
}

const Pattern* Branch::patternThen(const std::string& path) const {
    return valueOr(m_patternsThen, path, nullptr);
}

SourcePtr Branch::fileThen(const std::string& path) const {
    return m_before.snapshot->has(pathThen(path)) ? m_before.snapshot->file(pathThen(path)) : nullptr;
}

} // namespace kshelf
