#include "core/ir/lower.h"

#include "core/ir/device/device_domain.h"
#include "core/ir/device/extract.h"
#include "core/ir/device/signature.h"
#include "core/ir/evaluator/settings.h"
#include "core/ir/host/host_domain.h"
#include "core/ir/names.h"
#include "core/kernel/dialect.h"
#include "core/kernel/kernel_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace kshelf::ir {
namespace {

bool isLowered(const Kernel& kernel) {
    return kernel.kind == Kernel::Kind::Kernel && kernel.dialect == pyptoDialect().name && kernel.function != nullptr;
}

/// The code around the kernels. Its constants are their settings.
class ImportDomain final : public HostDomain {
public:
    ImportDomain(Evaluator& evaluator, Settings& settings, const KernelFile& file)
        : HostDomain(evaluator), m_evaluator(evaluator), m_settings(settings) {
        for (const Kernel& kernel : file.definitions) {
            const python::Scope* scope =
                isLowered(kernel) ? evaluator.model().scopeOf(*kernel.function).parent : nullptr;
            for (; scope != nullptr; scope = scope->parent)
                m_scopes.insert(scope);
        }
    }

    Value assigned(const python::Name& name, Value value) override {
        return m_scopes.contains(m_evaluator.model().symbolOf(name).scope) ? m_settings.constant(name.id, value)
                                                                           : value;
    }

    /// The annotation `pl.Tensor(shape, dtype)` means `pl.Tensor[shape, dtype]`.
    Value call(Value callee, const Arguments& arguments) override {
        const Value shape = arguments.find("shape", 0);
        const Value dtype = arguments.find("dtype", 1);
        if (!callee->is(Kind::Name) || dslWord(callee->text) != "Tensor" || shape == nullptr || dtype == nullptr)
            return HostDomain::call(callee, arguments);
        Values items{m_evaluator.freeze(shape), dtype};
        if (const Value layout = arguments.find("layout"))
            items.push_back(layout);
        return m_evaluator.terms().make({.kind = Kind::Item}, {callee, m_evaluator.terms().list(items)});
    }

    /// A factory that nobody is seen to call is read with its defaults.
    Value unseenArgument(const python::Parameter& parameter, Value fallback, Value /*rest*/) override {
        return fallback != nullptr ? fallback : m_evaluator.unknown(parameter.span);
    }

private:
    Evaluator& m_evaluator;
    Settings& m_settings;
    std::set<const python::Scope*> m_scopes;
};

class Lowering final {
public:
    Lowering(const KernelFile& file, const Overrides& overrides)
        : m_model(file.model), m_overrides(overrides), m_evaluator(*m_model), m_settings(m_evaluator, overrides),
          m_host(m_evaluator, m_settings, file) {
        m_evaluator.importModule(m_host);
    }

    std::shared_ptr<const Function> lower(const Kernel& kernel) {
        auto lowered = std::make_shared<Function>(
            Function{.name = kernel.name, .nameSpan = kernel.nameSpan, .source = {m_model, &m_model->module()}});
        const Object& function = functionOf(kernel);
        const Value options = jitOptionsOf(function);
        lowered->options = options != nullptr ? options : m_evaluator.terms().make({.kind = Kind::Record});

        Arguments arguments{.span = kernel.nameSpan};
        Values shapes;
        std::map<std::string_view, Value> injected;
        m_evaluator.run(m_host, m_evaluator.globals(), [&] {
            injected = injectedBy(lowered->options);
            for (const python::Parameter& parameter : kernel.function->parameters) {
                const Value value = m_evaluator.terms().make({.kind = Kind::Parameter, .integer = std::ssize(shapes)});
                lowered->parameters.push_back(readParameter(m_evaluator, function, parameter));
                settleRank(lowered->parameters.back());
                shapes.push_back(extentsOf(lowered->parameters.back(), value));
                const bool isNamed = parameter.kind == python::Parameter::Kind::KeywordOnly;
                arguments.list.push_back({.keyword = isNamed ? parameter.name->id : "", .value = value});
            }
        });

        DeviceDomain device(m_evaluator, *lowered, std::move(shapes), std::move(injected));
        const Heap::Mark imported = m_evaluator.heap().mark();
        Evaluator::Run run =
            m_evaluator.run(device, m_evaluator.globals(), [&] { m_evaluator.runBody(function, arguments); });
        m_evaluator.heap().undo(imported);
        lowered->settings = m_settings.behind(device.tileInputs());
        extract(m_evaluator.output(), std::move(run), device.declarations(), *lowered);
        return lowered;
    }

private:
    /// What the kernel's name stands for after the import, if that is the kernel; else what its `def` makes.
    const Object& functionOf(const Kernel& kernel) {
        const python::Symbol* const symbol = m_model->moduleScope().find(kernel.name);
        const Value bound = symbol != nullptr ? m_evaluator.globals().cells[symbol->index].value : nullptr;
        const Object* const product = bound != nullptr ? objectOf(bound, Object::Type::Function) : nullptr;
        return product != nullptr && product->definition == kernel.function ? *product : reach(*kernel.function);
    }

    /// Runs as much of the code around a `def` as it takes to get there.
    const Object& reach(const python::FunctionDef& definition) {
        const python::Scope* scope = m_model->scopeOf(definition).parent;
        while (scope->node != nullptr &&
               (scope->kind != python::Scope::Kind::Function || !scope->node->is<python::FunctionDef>()))
            scope = scope->parent;
        if (m_evaluator.functionOf(definition) == nullptr && scope->node != nullptr) {
            const Object& outer = reach(*scope->node->as<python::FunctionDef>());
            m_host.setFollowsDeadCode(true);
            m_evaluator.run(m_host, m_evaluator.globals(),
                            [&] { m_evaluator.runBody(outer, {.rest = m_evaluator.unknown({})}); });
            m_host.setFollowsDeadCode(false);
        }
        // It stands in a block that the import skips, such as the one under `__main__`.
        python::Body block = m_model->module().body;
        while (m_evaluator.functionOf(definition) == nullptr && scope->node == nullptr &&
               !(block = innerBlock(block, definition)).empty())
            m_evaluator.run(m_host, m_evaluator.globals(), [&] { m_evaluator.runBlock(block); });
        if (m_evaluator.functionOf(definition) == nullptr)
            m_evaluator.run(m_host, m_evaluator.globals(), [&] { m_evaluator.defineFunction(definition); });
        return *m_evaluator.functionOf(definition)->object;
    }

    /// The block, one level down, that holds the node. Empty if there is none.
    static python::Body innerBlock(python::Body block, const python::Node& node) {
        const auto holdsNode = [&](const python::Stmt* statement) { return statement->span.holds(node.span.begin); };
        const auto outer = std::ranges::find_if(block, holdsNode);
        for (const python::Body inner :
             outer != block.end() ? python::blocksOf(**outer) : std::vector<python::Body>()) {
            if (std::ranges::any_of(inner, holdsNode))
                return inner;
        }
        return {};
    }

    /// A final `...` stands for as many `STATIC` axes as the launch has left.
    void settleRank(Parameter& parameter) const {
        std::vector<Dimension>& shape = parameter.shape;
        const auto rank = m_overrides.find(parameter.name + ".ndim");
        if (rank == m_overrides.end() || shape.empty() || shape.back().kind != Dimension::Kind::Rest)
            return;
        constexpr std::size_t mostAxes = 64;
        shape.pop_back();
        shape.resize(std::clamp<std::size_t>(std::strtoul(rank->second.c_str(), nullptr, 10), shape.size(),
                                             std::max(shape.size(), mostAxes)),
                     {Dimension::Kind::Static});
    }

    /// The value of `tensor.shape`. Null if its rank is open.
    Value extentsOf(const Parameter& parameter, Value tensor) {
        Terms& terms = m_evaluator.terms();
        Values extents;
        for (const Dimension& dimension : parameter.shape) {
            if (dimension.kind == Dimension::Kind::Rest)
                return nullptr;
            Value extent = dimension.kind == Dimension::Kind::Fixed
                               ? terms.integer(dimension.size)
                               : terms.make({.kind = Kind::Extent, .integer = std::ssize(extents)}, {tensor});
            if (dimension.kind == Dimension::Kind::Static)
                extent = m_settings.open({.name = fmt::format("{}.shape[{}]", parameter.name, extents.size())}, extent);
            extents.push_back(extent);
        }
        return parameter.kind == Parameter::Kind::Tensor ? terms.list(extents) : nullptr;
    }

    /// The names that the compiler binds, from `tiling_key=` and `datatype=`.
    std::map<std::string_view, Value> injectedBy(Value options) {
        std::map<std::string_view, Value> injected;
        const Value key = options->field("tiling_key");
        const Object* const fields = key != nullptr ? objectOf(key, Object::Type::Class) : nullptr;
        for (const python::Symbol* field : fields != nullptr && fields->definition != nullptr
                                               ? m_model->scopeOf(*fields->definition).symbols
                                               : std::vector<const python::Symbol*>()) {
            const Value made = m_evaluator.attributeOf(key, field->name, {});
            if (!made->is(Kind::Result))
                continue;
            Setting setting{.name = std::string(field->name), .kind = Setting::Kind::TilingKey};
            const Value values =
                Arguments{.list = m_evaluator.output().operations[made->integer].arguments}.find("values", 1);
            for (const long long choice :
                 values != nullptr ? values->asIntegers().value_or(std::vector<long long>()) : std::vector<long long>())
                setting.choices.push_back(std::to_string(choice));
            injected[field->name] = setting.choices.size() == 1 ? values->items[0] : m_settings.open(setting);
        }
        const Value datatypes = options->field("datatype");
        const Value entries = datatypes != nullptr ? datatypes->field("entries") : nullptr;
        for (const Value entry : entries != nullptr ? entries->items : std::span<const Value>()) {
            if (entry->is(Kind::List) && entry->items[1]->is(Kind::Text) && !injected.contains(entry->items[1]->text)) {
                const std::string_view name = entry->items[1]->text;
                injected[name] = m_settings.open(
                    {.name = std::string(name), .kind = Setting::Kind::Datatype, .choices = tileDtypes()});
            }
        }
        return injected;
    }

    std::shared_ptr<const python::SemanticModel> m_model;
    const Overrides& m_overrides;
    Evaluator m_evaluator;
    Settings m_settings;
    ImportDomain m_host;
};

} // namespace

std::vector<std::shared_ptr<const Function>> lowerKernels(const KernelFile& file, const Overrides& overrides) {
    std::vector<std::shared_ptr<const Function>> lowered(file.definitions.size());
    if (std::ranges::none_of(file.definitions, isLowered))
        return lowered;
    Lowering lowering(file, overrides);
    for (std::size_t index = 0; index < lowered.size(); ++index) {
        if (isLowered(file.definitions[index]))
            lowered[index] = lowering.lower(file.definitions[index]);
    }
    return lowered;
}

std::shared_ptr<const Function> lowerKernel(const KernelFile& file, const Kernel& kernel, const Overrides& overrides) {
    return isLowered(kernel) ? Lowering(file, overrides).lower(kernel) : nullptr;
}

} // namespace kshelf::ir
