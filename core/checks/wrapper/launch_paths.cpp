#include "core/checks/wrapper/launch_paths.h"

#include <algorithm>
#include <utility>

namespace kshelf::audit {
namespace {

using ir::Kind;
using ir::Operator;
using ir::Value;

constexpr std::size_t mostPaths = 64;

struct Path {
    std::map<std::string, long long> facts; ///< What it took each condition and variable to be.
    bool hasLaunched = false;
    const ir::Statement* skip = nullptr; ///< The first return that left a function without its launch.
    std::optional<std::size_t> skipCall;

    bool operator==(const Path&) const = default;
};

using Paths = std::vector<Path>;

void merge(Paths& into, Paths more) {
    const auto addOnce = [](Paths& paths, Path& path) {
        if (std::ranges::find(paths, path) == paths.end())
            paths.push_back(std::move(path));
    };
    for (Path& path : more)
        addOnce(into, path);
    if (into.size() <= mostPaths)
        return;
    // Forgetting the conditions can only add paths that do not exist, never lose one.
    for (Path& path : std::exchange(into, {})) {
        path.facts.clear();
        addOnce(into, path);
    }
}

class PathFinder final {
public:
    PathFinder(const ir::HostDomain& host, const HostValues& values) : m_host(host), m_values(values) {}

    LaunchPaths run(const ir::Block& body) {
        Paths paths(1);
        walk(body, paths);
        m_found.returns = !paths.empty();
        for (const Path& path : paths) {
            if (!path.hasLaunched && path.skip != nullptr)
                m_found.skips.emplace_back(path.skip->span, path.skipCall);
        }
        return std::move(m_found);
    }

private:
    struct Target {
        Paths returned;
        Paths broken;
        Paths continued;
        std::optional<std::size_t> call;
        bool launches = false;
    };

    bool isLaunch(const ir::Statement& statement) const {
        return statement.kind == ir::Statement::Kind::Operation &&
               m_host.stepOf(statement.index).kind == ir::HostStep::Kind::Launch;
    }

    bool launches(const ir::Block& block) const {
        return std::ranges::any_of(block, [&](const ir::Statement& statement) {
            const bool isDead = statement.kind == ir::Statement::Kind::If && statement.condition->is(Kind::Boolean);
            return isLaunch(statement) || (!isDead && (launches(statement.body) || launches(statement.orElse)));
        });
    }

    /// Whether the block can launch, jump or decide a later branch.
    bool steers(const ir::Block& block) const {
        return std::ranges::any_of(block, [&](const ir::Statement& statement) {
            const bool isPlain =
                statement.kind == ir::Statement::Kind::Operation || statement.kind == ir::Statement::Kind::If;
            return !isPlain || isLaunch(statement) || steers(statement.body) || steers(statement.orElse);
        });
    }

    /// The condition's key, shared with its opposite, and whether it is that opposite.
    std::pair<std::string, bool> factOf(Value condition) const {
        static const std::map<Operator, Operator> opposites{{Operator::NotEqual, Operator::Equal},
                                                            {Operator::GreaterEqual, Operator::Less},
                                                            {Operator::Greater, Operator::LessEqual},
                                                            {Operator::IsNot, Operator::Is},
                                                            {Operator::NotIn, Operator::In}};
        if (!condition->is(Kind::Operator))
            return {m_values.keyOf(condition), false};
        if (condition->op == Operator::Not || condition->op == Operator::Truth) {
            auto fact = factOf(condition->items[0]);
            return {std::move(fact.first), fact.second != (condition->op == Operator::Not)};
        }
        ir::Term plain = *condition;
        const auto opposite = opposites.find(condition->op);
        plain.op = opposite != opposites.end() ? opposite->second : plain.op;
        return {m_values.keyOf(&plain), opposite != opposites.end()};
    }

    std::optional<long long> decide(Value value, const Path& path) const {
        if (const auto constant = value->is(Kind::None) ? 0 : value->asInteger())
            return constant;
        const auto first =
            value->is(Kind::Choice) || value->is(Kind::Operator) ? decide(value->items[0], path) : std::nullopt;
        if (first && value->is(Kind::Choice) && static_cast<std::size_t>(*first) < value->alternatives().size())
            return decide(value->alternatives()[*first], path);
        if (first && value->is(Kind::Operator) && (value->op == Operator::Not || value->op == Operator::Truth))
            return (*first != 0) == (value->op == Operator::Truth) ? 1 : 0;
        const auto [key, isOpposite] = factOf(value);
        const auto known = path.facts.find(key);
        if (known == path.facts.end())
            return std::nullopt;
        return isOpposite ? (known->second == 0 ? 1 : 0) : known->second;
    }

    void walkIf(const ir::Statement& statement, Paths& paths) {
        const auto [key, isOpposite] = factOf(statement.condition);
        Paths taken;
        Paths passed;
        for (Path& path : std::exchange(paths, {})) {
            if (const auto holds = decide(statement.condition, path)) {
                (*holds != 0 ? taken : passed).push_back(std::move(path));
                continue;
            }
            taken.emplace_back(path).facts[key] = isOpposite ? 0 : 1;
            passed.emplace_back(std::move(path)).facts[key] = isOpposite ? 1 : 0;
        }
        walk(statement.body, taken);
        walk(statement.orElse, passed);
        merge(paths, std::move(taken));
        merge(paths, std::move(passed));
    }

    void walkLoop(const ir::Statement& loop, Paths& paths) {
        Paths broken = std::exchange(m_target->broken, {});
        Paths continued = std::exchange(m_target->continued, {});
        // A launch in a loop is reported as that, and not also as one that an empty loop skips.
        const bool hasLaunch = launches(loop.body);
        Paths after = hasLaunch ? Paths() : paths;
        ++m_loops;
        for (int round = 0; round < (hasLaunch && m_loops <= 4 ? 2 : 1); ++round) {
            for (Path& path : paths)
                path.facts.clear();
            walk(loop.body, paths);
            merge(paths, std::exchange(m_target->continued, {}));
        }
        --m_loops;
        if (loop.kind == ir::Statement::Kind::For)
            merge(after, std::move(paths));
        merge(after, std::exchange(m_target->broken, std::move(broken)));
        m_target->continued = std::move(continued);
        paths = std::move(after);
    }

    void walkCall(const ir::Statement& call, Paths& paths) {
        Target own{.call = call.index, .launches = launches(call.body)};
        Target* const outer = std::exchange(m_target, &own);
        walk(call.body, paths);
        m_target = outer;
        merge(paths, std::move(own.returned));
    }

    void step(const ir::Statement& statement, Path& path) {
        if (isLaunch(statement) && std::exchange(path.hasLaunched, true))
            m_found.repeats.insert(statement.index);
        for (const ir::Assignment& assignment : statement.assignments) {
            const ir::Term variable{.kind = Kind::Variable, .integer = static_cast<long long>(assignment.variable)};
            if (assignment.value->asInteger())
                path.facts[m_values.keyOf(&variable)] = assignment.value->integer;
            else
                path.facts.erase(m_values.keyOf(&variable));
        }
        if (statement.kind == ir::Statement::Kind::Return && m_target->launches && !path.hasLaunched &&
            path.skip == nullptr) {
            path.skip = &statement;
            path.skipCall = m_target->call;
        }
    }

    void walk(const ir::Block& block, Paths& paths) {
        for (const ir::Statement& statement : block) {
            for (Path& path : paths)
                step(statement, path);
            if (isLaunch(statement) && m_loops > 0)
                m_found.inLoops.insert(statement.index);
            switch (statement.kind) {
            case ir::Statement::Kind::If:
                if (steers(statement.body) || steers(statement.orElse))
                    walkIf(statement, paths);
                break;
            case ir::Statement::Kind::For:
            case ir::Statement::Kind::While:
                walkLoop(statement, paths);
                break;
            case ir::Statement::Kind::Call:
                walkCall(statement, paths);
                break;
            case ir::Statement::Kind::Break:
                merge(m_target->broken, std::exchange(paths, {}));
                break;
            case ir::Statement::Kind::Continue:
                merge(m_target->continued, std::exchange(paths, {}));
                break;
            case ir::Statement::Kind::Return:
                merge(m_target->returned, std::exchange(paths, {}));
                break;
            case ir::Statement::Kind::Raise:
                paths.clear();
                break;
            default:
                break;
            }
        }
    }

    const ir::HostDomain& m_host;
    const HostValues& m_values;
    LaunchPaths m_found;
    Target m_outermost;
    Target* m_target = &m_outermost;
    int m_loops = 0;
};

} // namespace

LaunchPaths launchPathsOf(const ir::Block& body, const ir::HostDomain& host, const HostValues& values) {
    return PathFinder(host, values).run(body);
}

} // namespace kshelf::audit
