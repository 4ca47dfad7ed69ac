#include "core/deliver/left_out.h"

#include "core/base/phrase.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

using NameSet = std::set<std::string_view>;

/// Every name that is read, directly or not, from the statements that `isRoot` picks.
template <typename Test>
NameSet namesReadFrom(const KernelFile& file, Test isRoot) {
    std::multimap<std::string_view, const Statement*> binders;
    std::vector<const Statement*> pending;
    for (const Statement& statement : file.statements) {
        if (isRoot(statement))
            pending.push_back(&statement);
        for (const std::string& name : statement.binds) {
            if (statement.role != Role::Kernel && !statement.parent)
                binders.emplace(name, &statement);
        }
    }
    NameSet names;
    while (!pending.empty()) {
        const Statement* reader = pending.back();
        pending.pop_back();
        for (const python::Reference* read : reader->reads) {
            if (!names.insert(read->name->id).second)
                continue;
            for (auto [binder, end] = binders.equal_range(read->name->id); binder != end; ++binder)
                pending.push_back(binder->second);
        }
    }
    return names;
}

class Reasons final {
public:
    explicit Reasons(const KernelFile& file)
        : m_forKernels(namesReadFrom(file, [](const Statement& statement) { return statement.role == Role::Kernel; })),
          m_forDriver(namesReadFrom(file, [](const Statement& statement) { return isDriver(statement.role); })) {}

    std::string of(Role role, const Strings& binds) const {
        const auto among = [&](const NameSet& names) {
            return std::ranges::any_of(binds, [&](const std::string& name) { return names.contains(name); });
        };
        if (isDriver(role))
            return phrase("driver: {}", describeRole(role));
        if (role == Role::Kernel || role == Role::Docstring)
            return describeRole(role);
        if (among(m_forKernels))
            return phrase("{} for another kernel", describeRole(role));
        if (among(m_forDriver))
            return phrase("{} for the driver", describeRole(role));
        return phrase("{} that the kernel does not use", describeRole(role));
    }

private:
    NameSet m_forKernels;
    NameSet m_forDriver;
};

void addHeader(const SourceFile& source, const Excerpt& excerpt, std::vector<LeftOut>& items) {
    using Kind = HeaderPart::Kind;
    const std::string claimReason = phrase("a copy inherits no validation");
    bool lastIsClaim = false;
    for (const HeaderPart& part : source.header().parts) {
        const bool isClaim = part.kind == Kind::Marker || part.kind == Kind::Status || part.kind == Kind::Stamp;
        const bool inDocstring = source.code()->statements.front().lines.holds(part.lines.first);
        if (part.kind == Kind::Licence || excerpt.takenLines[part.lines.first] || inDocstring)
            continue;
        if (!items.empty() && lastIsClaim == isClaim)
            items.back().lines.last = part.lines.last;
        else
            items.push_back({part.lines, isClaim ? phrase("validation record") : phrase("header comment"),
                             isClaim ? claimReason : phrase("it describes the sample, not the copy")});
        lastIsClaim = isClaim;
    }
    for (const int line : excerpt.scrubbedLines) {
        if (lastIsClaim && items.back().lines.last + 1 >= line && items.back().lines.first <= line) {
            items.back().lines.last = line;
        } else if (std::ranges::none_of(items, [&](const LeftOut& item) { return item.lines.holds(line); })) {
            items.push_back({{line, line}, phrase("validation claim"), claimReason});
            lastIsClaim = true;
        }
    }
}

} // namespace

std::vector<LeftOut> leftOutOf(const SourceFile& source, const Kernel& kernel, const Closure& closure,
                               const Excerpt& excerpt) {
    const KernelFile& file = *source.code();
    const Reasons reasons(file);
    std::vector<LeftOut> items;
    addHeader(source, excerpt, items);
    for (std::size_t index = 0; index < file.statements.size(); ++index) {
        const Statement& statement = file.statements[index];
        if (const auto taken = closure.taken.find(index); taken != closure.taken.end()) {
            const Strings& dropped = taken->second;
            if (!dropped.empty())
                items.push_back({statement.lines, boost::join(dropped, ", "), reasons.of(Role::Import, dropped)});
        } else if (!statement.parent &&
                   !(statement.role == Role::Docstring && excerpt.takenLines[statement.lines.first])) {
            const bool around = statement.span.holds(kernel.nameSpan.begin);
            items.push_back(
                {statement.lines, statement.label(source.text()),
                 around ? phrase("the kernel is lifted out of it") : reasons.of(statement.role, statement.binds)});
        }
    }
    std::stable_sort(items.begin(), items.end(),
                     [](const LeftOut& a, const LeftOut& b) { return a.lines.first < b.lines.first; });
    return items;
}

} // namespace kshelf
