#include "core/ir/host/tested_launches.h"

#include "core/base/text.h"
#include "core/ir/arithmetic.h"
#include "core/ir/host/host_domain.h"
#include "core/ir/names.h"
#include "core/kernel/dialect.h"
#include "core/kernel/kernel_file.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

using Case = std::vector<Argument>;

constexpr std::size_t mostCases = 256;
constexpr std::size_t mostLaunches = 4096;

/// A test is called with its defaults, and the file's last block sees itself as the program.
class TestDomain final : public HostDomain {
public:
    explicit TestDomain(Evaluator& evaluator) : HostDomain(evaluator), m_evaluator(evaluator) {}

    void runAsMain() { m_isMain = true; }

    Value unseenArgument(const python::Parameter& parameter, Value fallback, Value /*rest*/) override {
        return fallback != nullptr ? fallback : m_evaluator.unknown(parameter.span);
    }
    Value injected(std::string_view name) override {
        return m_isMain && name == "__name__" ? m_evaluator.terms().text("__main__") : nullptr;
    }

private:
    Evaluator& m_evaluator;
    bool m_isMain = false;
};

class TestReader final {
public:
    /// It follows the functions whose names start with `prefix`.
    TestReader(const KernelFile& file, std::string_view prefix)
        : m_file(file), m_prefix(prefix), m_evaluator(*file.model), m_host(m_evaluator) {}

    TestedLaunches run() {
        m_evaluator.importModule(m_host);
        for (const python::Stmt* statement : m_file.model->module().body)
            readTests(*statement);
        m_host.runAsMain();
        const python::Symbol* const name = m_file.model->moduleScope().find("__name__");
        for (const python::Reference& reference :
             name != nullptr ? name->references : std::vector<python::Reference>()) {
            if (reference.statement->is<python::If>() && reference.scope->node == nullptr)
                follow("__main__", [&] { m_evaluator.runBlock({&reference.statement, 1}); });
        }
        return std::move(m_found);
    }

private:
    void readTests(const python::Stmt& statement) {
        const auto* definition = statement.as<python::FunctionDef>();
        if (definition == nullptr) {
            for (const python::Body block : python::blocksOf(statement))
                std::ranges::for_each(block, [&](const python::Stmt* inner) { readTests(*inner); });
            return;
        }
        const Value test = definition->name->id.starts_with(m_prefix) ? m_evaluator.functionOf(*definition) : nullptr;
        for (const Case& given : test != nullptr ? casesOf(*test->object) : std::vector<Case>())
            follow(definition->name->id,
                   [&] { m_evaluator.runBody(*test->object, {.list = given, .span = definition->span}); });
    }

    std::vector<Case> casesOf(const Object& test) {
        std::vector<Case> cases(1);
        for (const Value mark : test.decorators) {
            if (!mark->text.ends_with("mark.parametrize") || mark->items.size() < 2 || !mark->items[1]->is(Kind::List))
                continue;
            std::vector<Case> product;
            for (const Value row : mark->items[1]->items) {
                for (Case given : cases) {
                    std::ranges::copy(argumentsOf(mark->items[0], row), std::back_inserter(given));
                    if (product.size() < mostCases)
                        product.push_back(std::move(given));
                    else
                        m_found.isComplete = false;
                }
            }
            cases = std::move(product);
        }
        return cases;
    }

    /// One row of a `parametrize` mark.
    Case argumentsOf(Value spelling, Value row) {
        std::vector<std::string_view> names =
            spelling->is(Kind::Text) ? split(spelling->text, ',') : std::vector<std::string_view>();
        std::ranges::transform(spelling->items, std::back_inserter(names), &Term::text);
        Values values =
            names.size() == 1 || !row->is(Kind::List) ? Values{row} : Values(row->items.begin(), row->items.end());
        if (row->is(Kind::Result) && m_evaluator.output().operations[row->integer].name == "pytest.param")
            values = Arguments{.list = m_evaluator.output().operations[row->integer].arguments}.positional();
        Case given;
        for (std::size_t index = 0; values.size() == names.size() && index < names.size(); ++index)
            given.push_back({.keyword = trim(names[index]), .value = values[index]});
        return given;
    }

    void follow(std::string_view test, const Evaluator::Action& work) {
        const Heap::Mark imported = m_evaluator.heap().mark();
        const Evaluator::Run run = m_evaluator.run(m_host, m_evaluator.globals(), work);
        m_evaluator.heap().undo(imported);
        m_found.isComplete = m_found.isComplete && !run.limitPassedAt;
        addLaunches(test, run.body);
    }

    void addLaunches(std::string_view test, const Block& block) {
        for (const Statement& statement : block) {
            if (statement.kind == Statement::Kind::Operation && m_host.stepOf(statement.index).launch.kernel != nullptr)
                addLaunch(test, m_evaluator.output().operations[statement.index],
                          m_host.stepOf(statement.index).launch);
            addLaunches(test, statement.body);
            addLaunches(test, statement.orElse);
        }
    }

    /// A factory's products share one `def`, and differ in the name that each is bound to.
    std::optional<std::size_t> kernelOf(const Object& launched) {
        std::optional<std::size_t> found;
        for (std::size_t index = 0; index < m_file.definitions.size(); ++index) {
            const Kernel& kernel = m_file.definitions[index];
            if (kernel.function != launched.definition)
                continue;
            const python::Symbol* const symbol = m_file.model->moduleScope().find(kernel.name);
            const Value bound = symbol != nullptr ? m_evaluator.globals().cells[symbol->index].value : nullptr;
            if (bound != nullptr && bound->object == &launched)
                return index;
            if (kernel.assignment == nullptr)
                found = index;
        }
        return found;
    }

    static std::optional<long long> coresOf(const Launch& launch) {
        if (launch.brackets == nullptr)
            return 1;
        if (!launch.brackets->is(Kind::List))
            return launch.brackets->asInteger();
        const std::span<const Value> items = launch.brackets->items;
        if (launch.dialect != tritonDialect().name)
            return items.empty()
                       ? std::nullopt
                       : items[launch.dialect == pyptoDialect().name && items.size() > 1 ? 1 : 0]->asInteger();
        std::optional<long long> programs = 1;
        for (const Value size : items)
            programs = programs && size->asInteger() ? foldIntegers(Operator::Multiply, *programs, size->integer)
                                                     : std::nullopt;
        return programs;
    }

    void addLaunch(std::string_view test, const Operation& operation, const Launch& launch) {
        const auto kernel = kernelOf(*launch.kernel);
        if (!kernel)
            return;
        TestedLaunch tested{
            std::string(test), *kernel, m_file.model->module().lines.lineAt(operation.span.begin), {}, coresOf(launch)};
        const Arguments given{.list = operation.arguments};
        for (std::size_t index = 0; index < launch.parameters.size(); ++index) {
            const Value value = given.find(launch.parameters[index].name, index);
            const Value shape = value != nullptr ? m_host.shapeOf(value) : nullptr;
            const Value dtype = value != nullptr ? m_host.dtypeOfTensor(value) : nullptr;
            if (launch.parameters[index].isMemory() || shape != nullptr || dtype != nullptr)
                tested.tensors.push_back({index, launch.parameters[index].name,
                                          shape != nullptr ? shape->asIntegers() : std::nullopt,
                                          dtype != nullptr ? dtypeOf(dtype) : ""});
        }
        if (m_found.launches.size() == mostLaunches)
            m_found.isComplete = false;
        else if (std::ranges::find(m_found.launches, tested) == m_found.launches.end())
            m_found.launches.push_back(std::move(tested));
    }

    const KernelFile& m_file;
    std::string_view m_prefix;
    Evaluator m_evaluator;
    TestDomain m_host;
    TestedLaunches m_found;
};

} // namespace

TestedLaunches testedLaunchesOf(const KernelFile& file) {
    return file.model != nullptr ? TestReader(file, "test").run() : TestedLaunches();
}

std::vector<TestedLaunch> ownLaunchesOf(const KernelFile& file, const Kernel& kernel) {
    std::vector<TestedLaunch> launches;
    for (const std::string_view prefix : {"test", ""}) {
        launches = TestReader(file, prefix).run().launches;
        std::erase_if(launches, [&](const TestedLaunch& each) { return &file.definitions[each.kernel] != &kernel; });
        if (std::ranges::any_of(launches, [](const TestedLaunch& each) { return each.cores.has_value(); }))
            break;
    }
    return launches;
}

} // namespace kshelf::ir
