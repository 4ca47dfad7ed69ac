#include "core/kernel/anatomy/dissector.h"

#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/kernel/anatomy/device.h"
#include "core/kernel/anatomy/interpreter.h"
#include "core/kernel/kernel_file.h"
#include "core/python/names.h"

namespace kshelf {
namespace {

using folding::Value;
using folding::Values;
using python::Node;
using Kind = Value::Kind;

struct Definition {
    const Kernel& kernel;
    const Node* function = nullptr;
    const Node* jit = nullptr;
};

struct Outline {
    Outline(const KernelFile& file, const Node& root) : statements(file.statements) {
        std::map<std::size_t, const Node*> starting;
        python::walk(root, [&](const Node& node) {
            if (node.kind.ends_with("_statement") || node.kind.ends_with("_definition") || node.is("elif_clause"))
                starting.emplace(node.span.begin, &node);
        });
        for (const Statement& statement : statements) {
            const auto found = starting.find(statement.span.begin);
            nodes.push_back(found != starting.end() ? found->second : &python::emptyNode());
        }
        for (const Node& statement : root.children) {
            for (const python::Change& change : python::namesOf(statement).changes) {
                if (change.deferred)
                    unsteady.emplace(change.name());
            }
        }
    }

    Definition definitionOf(const Kernel& kernel, const ModuleView& module) const {
        const Node& decorated = *nodes[kernel.functionStatement];
        const auto decorators = module.jitDecorators(decorated);
        const Node& call = python::expressionOf(*nodes[kernel.statement])["right"];
        const Node* applied = call["function"].is("call") ? &call["function"] : &call;
        return {kernel, &python::undecorated(decorated), decorators.empty() ? applied : decorators.front()};
    }

    const std::vector<Statement>& statements;
    std::vector<const Node*> nodes;
    std::set<std::string> unsteady;
};

Dimension dimensionOf(const Value& size) {
    if (size.is(Kind::Integer) && size.integer >= 0)
        return {Dimension::Kind::Fixed, size.integer};
    if (size.is(Kind::Integer) || (size.is(Kind::Word) && size.text == "DYNAMIC"))
        return {Dimension::Kind::Dynamic};
    if (size.is(Kind::Word) && (size.text == "STATIC" || size.text == "..."))
        return {size.text == "STATIC" ? Dimension::Kind::Static : Dimension::Kind::Rest};
    return {};
}

Port portOf(const Value& annotation) {
    Port port{.dtype = folding::dtypeOf(annotation)};
    if (!port.dtype.empty() || (annotation.is(Kind::Foreign) && isOneOf(annotation.text, {"int", "float", "bool"})))
        port.kind = Port::Kind::Scalar;
    if (annotation.is(Kind::Record))
        port.kind = Port::Kind::Tiling;
    if (!annotation.is(Kind::Annotation))
        return port;
    if (annotation.text != "Tensor") {
        port.kind = annotation.text == "Ptr" ? Port::Kind::Pointer : Port::Kind::Scalar;
        port.dtype = folding::dtypeOf(annotation.item(0));
        return port;
    }
    port.kind = Port::Kind::Tensor;
    port.dtype = folding::dtypeOf(annotation.item(1));
    for (const Value& size : annotation.item(0).items())
        port.shape.push_back(dimensionOf(size));
    if (!annotation.item(0).is(Kind::List))
        port.shape.push_back({Dimension::Kind::Rest});
    if (const Value& layout = annotation.item(2); layout.is(Kind::Word))
        port.layout = layout.text.substr(layout.text.rfind('.') + 1);
    return port;
}

class Reader final {
public:
    Reader(const ModuleView& module, const Outline& outline, const Trial& trial)
        : m_module(module), m_outline(outline), m_knobs(trial),
          m_interpreter(module, m_knobs, {outline.unsteady.begin(), outline.unsteady.end()}) {
        m_interpreter.loadModule();
    }

    Anatomy read(const Definition& definition) {
        Anatomy anatomy;
        folding::Device device(anatomy, m_module.lines());
        const Value function = functionOf(definition);
        const Values arguments = readPorts(*definition.function, *function.closure, anatomy, device);

        const auto option = [&](std::string_view name) {
            const Node& given =
                definition.jit != nullptr ? python::keywordArgument(*definition.jit, name) : python::emptyNode();
            return m_interpreter.fold(given, *function.closure);
        };
        anatomy.autoMutex = option("auto_mutex").truth().value_or(true);
        if (const Value arch = option("arch"); arch.is(Kind::Text))
            anatomy.arch = lower(arch.text);
        folding::Interpreter::Bindings injected = injectedBy(option("tiling_key"), option("datatype"));
        for (const auto& binding : injected)
            device.dependOn(binding.second.marks);

        m_interpreter.runKernel(function, arguments, std::move(injected), device);
        device.finish();
        anatomy.knobs = m_knobs.among(device.layoutMarks());
        return anatomy;
    }

private:
    /// The kernel's function, with the scope that it was defined in.
    Value functionOf(const Definition& definition) {
        const Value* product =
            definition.kernel.factory.empty() ? nullptr : m_interpreter.globals().own(definition.kernel.name);
        if (product != nullptr && product->is(Kind::Function) &&
            &python::undecorated(*product->definition) == definition.function)
            return *product;
        return reach(*definition.function, m_outline.statements[definition.kernel.statement].parent);
    }

    Value reach(const Node& function, std::optional<std::size_t> parent) {
        while (parent && !python::undecorated(*m_outline.nodes[*parent]).is("function_definition"))
            parent = m_outline.statements[*parent].parent;
        if (parent && m_interpreter.functionOf(function) == nullptr)
            m_interpreter.enter(
                reach(python::undecorated(*m_outline.nodes[*parent]), m_outline.statements[*parent].parent), function);
        if (const Value* found = m_interpreter.functionOf(function))
            return *found;
        return {.kind = Kind::Function, .definition = &function, .closure = &m_interpreter.globals()};
    }

    Values readPorts(const Node& function, folding::Scope& scope, Anatomy& anatomy, folding::Device& device) {
        Values arguments;
        for (const Node& parameter : function["parameters"].children) {
            const Node& name = python::parameterName(parameter);
            if (!name)
                continue;
            const Value annotation = m_interpreter.fold(parameter["type"], scope);
            Port& port = anatomy.ports.emplace_back(portOf(annotation));
            port.name = name.text;
            port.line = m_module.lines().lineAt(name.span.begin);
            arguments.push_back(port.isMemory() ? tensorOf(port, arguments.size(), annotation.item(0), device)
                                                : Value());
        }
        return arguments;
    }

    Value tensorOf(const Port& port, std::size_t index, const Value& shape, folding::Device& device) {
        Values sizes;
        for (std::size_t axis = 0; axis < port.shape.size(); ++axis) {
            const Dimension::Kind kind = port.shape[axis].kind;
            Value size = kind == Dimension::Kind::Static
                             ? m_knobs.open({.name = port.name + ".shape[" + std::to_string(axis) + ']'})
                             : shape.item(axis);
            if (kind == Dimension::Kind::Dynamic || (kind == Dimension::Kind::Static && size.is(Kind::Unknown)))
                size = device.extents()
                           .dimension(index, axis)
                           .markedWith(kind == Dimension::Kind::Static ? size.marks : folding::Marks());
            sizes.push_back(std::move(size));
        }
        if (!port.shape.empty() && port.shape.back().kind == Dimension::Kind::Rest)
            sizes.clear();
        Value tensor = Value::compound(Kind::Tensor, std::move(sizes));
        tensor.buffers = {{false, index}};
        return tensor;
    }

    folding::Interpreter::Bindings injectedBy(const Value& tilingKey, const Value& datatypes) {
        folding::Interpreter::Bindings injected;
        for (std::size_t index = 0; index < tilingKey.keys().size(); ++index) {
            const Value* values = tilingKey.item(index).field("values");
            if (values == nullptr)
                continue;
            Knob knob{.name = tilingKey.keys()[index].text, .kind = Knob::Kind::TilingKey};
            for (const long long choice : values->asIntegers().value_or(std::vector<long long>()))
                knob.choices.push_back(std::to_string(choice));
            injected[knob.name] = knob.choices.size() == 1 ? values->item(0) : m_knobs.open(knob);
        }
        for (const Value& name : datatypes.items()) {
            if (name.is(Kind::Text))
                injected[name.text] =
                    m_knobs.open({.name = name.text, .kind = Knob::Kind::Datatype, .choices = folding::tileDtypes()});
        }
        return injected;
    }

    const ModuleView& m_module;
    const Outline& m_outline;
    folding::Knobs m_knobs;
    folding::Interpreter m_interpreter;
};

} // namespace

void addAnatomies(KernelFile& file, std::string_view text, const std::string& path) {
    std::vector<Kernel*> kernels;
    for (Kernel& kernel : file.definitions) {
        if (kernel.kind == Kernel::Kind::Kernel && kernel.dialect == pyptoDialect().name)
            kernels.push_back(&kernel);
    }
    if (kernels.empty())
        return;
    const auto root = file.syntaxError() == nullptr ? python::parse(text, path) : Failure(*file.syntaxError());
    if (!root) {
        for (Kernel* kernel : kernels) {
            Anatomy anatomy;
            for (const Parameter& parameter : kernel->parameters)
                anatomy.ports.emplace_back().name = parameter.name;
            anatomy.unresolved.emplace_back().line = root.error().line;
            anatomy.unresolved.back().what = root.error().cause;
            kernel->anatomy = std::make_shared<const Anatomy>(anatomy);
        }
        return;
    }
    const ModuleView module(*root, text);
    const Outline outline(file, *root);
    const Trial trial;
    Reader reader(module, outline, trial);
    for (Kernel* kernel : kernels)
        kernel->anatomy = std::make_shared<const Anatomy>(reader.read(outline.definitionOf(*kernel, module)));
}

std::string faultOfSetting(const Knob& knob, std::string_view value) {
    const Value tried = folding::valueOfSetting(value);
    const auto isTried = [&](const std::string& choice) {
        return folding::alike(folding::valueOfSetting(choice), tried);
    };
    if (!knob.choices.empty())
        return anyOf(knob.choices, isTried) || (isTried(knob.value) && !knob.value.empty())
                   ? std::string()
                   : phrase("`{}` must be one of {}.", knob.name, join(knob.choices, ", "));
    if (tried.is(Kind::Integer) || (knob.value.empty() && tried.is(Kind::Word)))
        return {};
    return knob.value.empty() ? phrase("`{}` must be an integer or a dtype.", knob.name)
                              : phrase("`{}` must be an integer, such as 128 or 0x80.", knob.name);
}

Result<std::shared_ptr<const Anatomy>> anatomyWith(const Trial& trial, const Kernel& kernel, std::string_view text,
                                                   const std::string& path) {
    if (!kernel.anatomy)
        return badInput(phrase("`{}` is no PyPTO-Pro kernel, so it has no values to try", kernel.name), path,
                        kernel.line);
    if (trial.empty())
        return kernel.anatomy;
    const auto root = python::parse(text, path);
    if (!root)
        return Failure(root.error());
    const ModuleView module(*root, text);
    const auto file = readKernelFile(text, path);
    if (!file || kernel.statement >= file->statements.size())
        return badInput(phrase("`{}` is no longer in this file", kernel.name), path, kernel.line);
    const Outline outline(*file, *root);
    return std::make_shared<const Anatomy>(Reader(module, outline, trial).read(outline.definitionOf(kernel, module)));
}

} // namespace kshelf
