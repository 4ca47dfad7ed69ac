// A knowledge base at its base and today, side by side: what the rules about changes examine.
#pragma once

#include "core/select/catalogue.h"

namespace kshelf {

class Branch final {
public:
    /// Both catalogues are analysed. `renames` leads from a path at the base to today's.
    Branch(const Catalogue& before, const Catalogue& after, std::map<std::string, std::string> renames);

    const Catalogue& before() const { return m_before; }
    const Catalogue& after() const { return m_after; }
    const std::map<std::string, std::string>& renames() const { return m_renames; }
    std::string pathNow(const std::string& pathThen) const;
    std::string pathThen(const std::string& pathNow) const;

    // Each takes today's path, and gives null if there is no such thing.
    const Sample* sampleThen(const std::string& path) const;
    const Sample* sampleNow(const std::string& path) const;
    const Pattern* patternThen(const std::string& path) const;
    SourcePtr fileThen(const std::string& path) const;

private:
    const Catalogue& m_before;
    const Catalogue& m_after;
    std::map<std::string, std::string> m_renames;
    std::map<std::string, std::string> m_oldPaths;
    std::map<std::string, const Sample*> m_samplesThen;
    std::map<std::string, const Sample*> m_samplesNow;
    std::map<std::string, const Pattern*> m_patternsThen;
};

} // namespace kshelf
