#include "core/ir/device/extract.h"

#include "core/base/phrase.h"
#include "core/ir/names.h"
#include "core/ir/operation_table.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace kshelf::ir {
namespace {

using Numbering = std::unordered_map<std::size_t, std::size_t>;

constexpr std::size_t mostGaps = 512;

/// For terms whose items are already unique.
struct ShallowHash {
    std::size_t operator()(Value term) const {
        std::size_t hash = boost::hash_range(term->items.begin(), term->items.end());
        boost::hash_combine(hash, term->integer * 64 + static_cast<int>(term->kind));
        boost::hash_combine(hash, std::hash<std::string_view>()(term->text));
        boost::hash_combine(hash, term->real);
        return hash;
    }
};

struct ShallowEqual {
    bool operator()(Value a, Value b) const {
        return a->kind == b->kind && a->op == b->op && a->integer == b->integer && a->real == b->real &&
               a->text == b->text && std::ranges::equal(a->items, b->items) && std::ranges::equal(a->names, b->names);
    }
};

class Extractor final {
public:
    Extractor(const Function& emitted, const std::map<std::size_t, std::size_t>& declarations, Function& kernel)
        : m_emitted(emitted), m_declarations(declarations), m_kernel(kernel),
          m_declared(std::exchange(kernel.tiles, {})) {}

    void run(Evaluator::Run evaluated) {
        m_kernel.terms = std::make_shared<Terms>();
        number(evaluated.body);
        m_kernel.options = copy(m_kernel.options);
        m_kernel.result = m_kernel.terms->none();
        for (Tile& tile : m_kernel.tiles)
            tile.type = copy(tile.type != nullptr ? tile.type : &m_nothingKnown);
        copyOperands(evaluated.body);
        copyGaps(std::move(evaluated.gaps));
        // A variable is kept if something reads it, and then so is all that is assigned to it.
        for (std::size_t index = 0; index < m_liveVariables.size(); ++index) {
            const Values sources = copy(m_sources[m_liveVariables[index]]);
            m_kernel.variables[index].sources = sources;
        }
        prune(evaluated.body, true);
        m_kernel.body = std::move(evaluated.body);
        nameTilesApart();
        for (Operation& operation : m_kernel.operations)
            bindOperation(m_kernel, operation);
    }

private:
    /// Numbers the operations, calls and tiles in the order of the code. An operation with no name was withdrawn.
    void number(Block& block) {
        std::erase_if(block, [&](const Statement& statement) {
            return statement.kind == Statement::Kind::Operation && m_emitted.operations[statement.index].name.empty();
        });
        for (Statement& statement : block) {
            if (statement.kind == Statement::Kind::Operation) {
                keepTileOf(statement.index);
                m_kernel.operations.push_back(m_emitted.operations[statement.index]);
                statement.index = m_operations[statement.index] = m_kernel.operations.size() - 1;
            } else if (statement.kind == Statement::Kind::Call) {
                m_kernel.calls.push_back(m_emitted.calls[statement.index]);
                statement.index = m_calls[statement.index] = m_kernel.calls.size() - 1;
            } else if (statement.kind == Statement::Kind::For) {
                m_sources[statement.index] = m_emitted.variables[statement.index].sources;
            }
            for (const Assignment& assignment : statement.assignments)
                m_sources[assignment.variable].push_back(assignment.value);
            number(statement.body);
            number(statement.orElse);
        }
    }

    void keepTileOf(std::size_t operation) {
        const auto declared = m_declarations.find(operation);
        if (declared == m_declarations.end() || !m_tiles.emplace(declared->second, m_kernel.tiles.size()).second)
            return;
        m_kernel.tiles.push_back(m_declared[declared->second]);
        m_kernel.tiles.back().declaration = m_kernel.operations.size();
    }

    void copyOperands(Block& block) {
        for (Statement& statement : block) {
            if (statement.kind == Statement::Kind::Operation) {
                Operation& operation = m_kernel.operations[statement.index];
                operation.name = keep(operation.name);
                operation.targets = copy(operation.targets);
                operation.call = operation.call ? renumbered(m_calls, *operation.call) : std::nullopt;
                copy(operation.arguments);
            } else if (statement.kind == Statement::Kind::Call) {
                Call& call = m_kernel.calls[statement.index];
                call.parent = call.parent ? renumbered(m_calls, *call.parent) : std::nullopt;
                copy(call.arguments);
            } else if (statement.kind == Statement::Kind::For) {
                statement.index = variableFor(statement.index).value_or(0);
            } else if (statement.kind == Statement::Kind::If) {
                statement.condition = copy(statement.condition);
            }
            copyOperands(statement.body);
            copyOperands(statement.orElse);
        }
    }

    void copyGaps(std::vector<Gap> gaps) {
        std::ranges::stable_sort(gaps, {}, [](const Gap& gap) { return gap.span.begin; });
        std::vector<Gap>& kept = m_kernel.gaps;
        for (const Gap& gap : gaps) {
            const auto repeats = [&](const Gap& known) { return known.span == gap.span && known.reason == gap.reason; };
            auto into = std::ranges::find_if(kept, repeats);
            if (into == kept.end())
                into = kept.size() < mostGaps ? kept.insert(kept.end(), {gap.span, gap.reason}) : kept.end() - 1;
            into->hidesCode = into->hidesCode || gap.hidesCode;
            std::ranges::copy(copy(gap.escaped), std::back_inserter(into->escaped));
        }
    }

    /// Drops assignments that nothing reads, and what is then empty. `isLast`: nothing of its function follows.
    void prune(Block& block, bool isLast) {
        for (Statement& statement : block) {
            std::erase_if(statement.assignments,
                          [&](const Assignment& each) { return !m_variables.contains(each.variable); });
            for (Assignment& assignment : statement.assignments)
                assignment = {m_variables[assignment.variable], copy(assignment.value)};
            prune(statement.body, statement.kind == Statement::Kind::Call);
            prune(statement.orElse, false);
        }
        std::erase_if(block, [](const Statement& statement) {
            return (statement.kind == Statement::Kind::Assign && statement.assignments.empty()) ||
                   (statement.kind == Statement::Kind::If && statement.body.empty() && statement.orElse.empty());
        });
        if (isLast && !block.empty() && block.back().kind == Statement::Kind::Return)
            block.pop_back();
        block.shrink_to_fit();
    }

    void nameTilesApart() {
        std::map<std::string, int> uses;
        for (const Parameter& parameter : m_kernel.parameters)
            ++uses[parameter.name];
        for (Tile& tile : m_kernel.tiles) {
            if (tile.name.empty())
                tile.name = fmt::format("tile@{}", m_kernel.lineOf(m_kernel.operations[tile.declaration].span));
            if (const int use = ++uses[tile.name]; use > 1)
                tile.name += fmt::format("#{}", use);
        }
    }

    static std::optional<std::size_t> renumbered(const Numbering& numbering, std::size_t number) {
        const auto found = numbering.find(number);
        return found != numbering.end() ? std::optional(found->second) : std::nullopt;
    }

    std::optional<std::size_t> variableFor(std::size_t number) {
        if (m_sources.contains(number) && m_variables.emplace(number, m_liveVariables.size()).second) {
            m_liveVariables.push_back(number);
            m_kernel.variables.push_back(
                {keep(m_emitted.variables[number].name), {}, m_emitted.variables[number].isCounter});
        }
        return renumbered(m_variables, number);
    }

    std::string_view keep(std::string_view text) {
        const auto known = m_texts.find(text);
        return known != m_texts.end() ? *known : *m_texts.insert(m_kernel.terms->keep(text)).first;
    }

    void copy(std::vector<Argument>& arguments) {
        for (Argument& argument : arguments) {
            argument.parameter = argument.keyword = keep(argument.keyword);
            argument.value = copy(argument.value);
        }
    }

    Values copy(std::span<const Value> values) {
        Values copies;
        copies.reserve(values.size());
        for (const Value value : values)
            copies.push_back(copy(value));
        return copies;
    }

    /// The number that the term has in the kernel. Nothing if it stems from the host or from a trial run.
    std::optional<std::size_t> numberOf(Value value) {
        const auto number = static_cast<std::size_t>(value->integer);
        switch (value->kind) {
        case Kind::Result:
            return renumbered(m_operations, number);
        case Kind::Variable:
            return variableFor(number);
        case Kind::Item: {
            const auto window = number != 0 ? variableFor(number - 1) : std::nullopt;
            return window ? *window + 1 : 0;
        }
        case Kind::Slot:
        case Kind::Group:
            return renumbered(m_tiles, number);
        case Kind::Setting:
            return 0;
        case Kind::Sequence:
        case Kind::Object:
            return std::nullopt;
        default:
            return number;
        }
    }

    Value copy(Value value) {
        if (const auto known = m_copies.find(value); known != m_copies.end())
            return known->second;
        const Values items = copy(value->items);
        std::vector<std::string_view> names;
        for (const std::string_view name : value->names)
            names.push_back(keep(name));
        Term term{.kind = value->kind,
                  .op = value->op,
                  .real = value->real,
                  .text = keep(value->text),
                  .items = items,
                  .names = names,
                  .span = value->span};
        if (const auto number = numberOf(value))
            term.integer = static_cast<long long>(*number);
        else
            term = {.text = keep(phrase("Only running the host's code gives this value.")),
                    .items = items,
                    .span = value->span};
        if (const std::string word = term.is(Kind::Name) ? dslWord(term.text) : ""; !word.empty()) {
            term.text = keep(word);
            term.integer = 1;
        }
        const auto equal = term.is(Kind::Unknown) ? m_unique.end() : m_unique.find(&term);
        const Value kept = equal != m_unique.end() ? *equal : m_kernel.terms->make(term);
        if (!term.is(Kind::Unknown))
            m_unique.insert(kept);
        return m_copies[value] = kept;
    }

    const Function& m_emitted;
    const std::map<std::size_t, std::size_t>& m_declarations;
    Function& m_kernel;
    std::vector<Tile> m_declared;
    Term m_nothingKnown;
    Numbering m_operations;
    Numbering m_calls;
    Numbering m_tiles;
    Numbering m_variables;
    std::vector<std::size_t> m_liveVariables;
    std::unordered_map<std::size_t, Values> m_sources;
    std::unordered_map<Value, Value> m_copies;
    std::unordered_set<Value, ShallowHash, ShallowEqual> m_unique;
    std::unordered_set<std::string_view> m_texts;
};

} // namespace

void extract(const Function& emitted, Evaluator::Run run, const std::map<std::size_t, std::size_t>& declarations,
             Function& kernel) {
    Extractor(emitted, declarations, kernel).run(std::move(run));
}

} // namespace kshelf::ir
