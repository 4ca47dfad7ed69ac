#pragma once

#include "tests/support/shelf.h"

namespace kshelf::test {

/// A git work tree laid out as upstream's: the demo, a sibling skill, tools and docs, with something for every rule
/// to examine and nothing for any to find.
class Repository final : public Shelf {
public:
    Repository();

    /// A path of the knowledge base, as `Shelf` takes it.
    static std::string kb(const std::string& relative = {}) { return "cannbot-skills/ops/pypto-pro-op-kb/" + relative; }
    /// Throws if git fails.
    std::string git(const Strings& arguments) const;
    /// Commits everything, and gives the commit.
    std::string commit(const std::string& subject) const;
};

} // namespace kshelf::test
