// Finds the code that may change what a kernel reads, through aliases, calls and other modules.
#pragma once

#include "core/kernel/closure/needs.h"

namespace kshelf::closure {

class ChangeFinder final {
public:
    struct Found {
        Change change;
        Certainty certainty = Certainty::Possible;
        bool runsOnImport = false;
        bool cannotBeCopied = false; ///< It sets a name by a string, or as a module's attribute.
    };

    explicit ChangeFinder(Needs& needs) : m_needs(needs) {}

    /// What has not been found before, given what is needed by now.
    std::vector<Found> next();

private:
    /// A place whose object must not change unnoticed, or whose call changes one that must not.
    struct Watch {
        SourceModule* module = nullptr;
        Place place;
        bool isCall = false;
        Certainty certainty = Certainty::Certain;
        Certainty threshold = Certainty::Possible; ///< Less certain changes are ignored.
        std::string name;
    };

    void add(Watch watch);
    void drain();
    void examine(const Watch& watch);
    void watchVariable(SourceModule& module, const python::Symbol& symbol);
    void watchImported(SourceModule& module, const Place& place);
    void watchForeign(SourceModule& module, const Place& place, const std::string& meaning);
    void reportAll(SourceModule& module, const Place& place, Effect::Kind kind, const std::string& name,
                   bool cannotBeCopied = false);
    void report(const Watch& watch, const Effect& effect, Certainty certainty, bool cannotBeCopied = false);

    Needs& m_needs;
    std::vector<Watch> m_pending;
    std::map<std::pair<Place, bool>, Watch> m_watched;
    std::set<const python::Symbol*> m_variables;
    std::set<std::pair<const Effect*, Certainty>> m_reported;
    std::vector<Found> m_found;
};

} // namespace kshelf::closure
