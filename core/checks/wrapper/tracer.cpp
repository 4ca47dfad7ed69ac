#include "core/checks/wrapper/tracer.h"

#include "core/checks/wrapper/allowed_calls.h"
#include "core/checks/wrapper/launch_paths.h"
#include "core/checks/wrapper/passed_tensors.h"

#include <algorithm>

namespace kshelf::audit {
namespace {

using ir::Kind;
using ir::Value;
using StepKind = ir::HostStep::Kind;

/// Only a tensor takes `x[:, 1]`, `x[..., 0]` or `x[None]`.
bool indexesLikeTensor(Value index) {
    const auto isAxis = [](Value item) { return item->is(Kind::Slice) || item->isName("builtins.Ellipsis"); };
    return index->is(Kind::None) || index->isName("builtins.Ellipsis") ||
           (index->is(Kind::List) && std::ranges::any_of(index->items, isAxis));
}

Sort sortOfParameter(const ir::Parameter& parameter) {
    if (parameter.isMemory())
        return Sort::Tensor;
    return parameter.kind == ir::Parameter::Kind::Tiling   ? Sort::Object
           : parameter.kind == ir::Parameter::Kind::Scalar ? Sort::Number
                                                           : Sort::Unknown;
}

class Tracer final {
public:
    Tracer(const ir::Evaluator& evaluator, const ir::HostDomain& host, Trace& trace)
        : m_evaluator(evaluator), m_code(evaluator.output()), m_source(evaluator.model().module().text), m_host(host),
          m_values(m_code, host), m_trace(trace) {}

    void run(const ir::Evaluator::Run& run, Value result) {
        const std::size_t earlierLaunches = m_trace.launches.size();
        m_values.learnFrom(run.body);
        m_paths = launchPathsOf(run.body, m_host, m_values);
        m_body = &run.body;
        read(run.body);
        if (run.limitPassedAt) {
            m_trace.steps.push_back({.kind = Step::Kind::Unfollowed, .site = {*run.limitPassedAt, {m_trace.wrapper}}});
            m_trace.complete = false;
            return;
        }
        m_trace.returns = m_paths.returns;
        for (const auto& [span, call] : m_paths.skips)
            m_trace.skips.push_back(siteOf(span, call));
        readImportedTensors(result);
        m_kept.push_back(result);
        std::set<Identity> kept;
        for (const std::size_t source : m_values.sourcesOf(m_kept))
            kept.insert(identityOf(source));
        for (const std::size_t allocation : m_allocations) {
            if (m_trace.returns && !kept.contains(identityOf(allocation)))
                m_trace.workspaces.push_back(
                    siteOf(m_code.operations[allocation].span, m_code.operations[allocation].call));
        }
        for (Launch& launch : std::span(m_trace.launches).subspan(earlierLaunches)) {
            for (TensorClaims& passed : launch.passed)
                passed.isResult = passed.allocation && kept.contains(identityOf(*passed.allocation));
        }
    }

private:
    using Identity = std::vector<std::size_t>;

    /// A place and the calls that lead there: one helper can allocate an output for one caller and a workspace for
    /// another.
    Identity identityOf(std::size_t operation) const {
        Identity identity{m_code.operations[operation].span.end};
        for (auto call = m_code.operations[operation].call; call; call = m_code.calls[*call].parent)
            identity.push_back(m_code.calls[*call].span.end);
        return identity;
    }

    Site siteOf(Span span, std::optional<std::size_t> call) const {
        Site site{span};
        for (; call; call = m_code.calls[*call].parent)
            site.chain.emplace_back(m_code.calls[*call].name);
        if (site.chain.empty() || site.chain.back() != m_trace.wrapper)
            site.chain.push_back(m_trace.wrapper);
        std::ranges::reverse(site.chain);
        return site;
    }

    std::string shown(Span span) const { return shorten(squeeze(span.in(m_source).substr(0, 400)), 50); }

    void add(Step step, const ir::Operation& operation, Span span) {
        step.site = siteOf(span, operation.call);
        step.shown = step.shown.empty() ? shown(span) : step.shown;
        m_trace.steps.push_back(std::move(step));
    }

    void keepArguments(const ir::Operation& operation) {
        for (const ir::Argument& argument : operation.arguments)
            m_kept.push_back(argument.value);
    }

    bool takesTensor(const ir::Operation& operation) {
        const auto holdsTensor = [&](Value value) {
            return m_values.isTensor(value) ||
                   (ir::Evaluator::isConcrete(value) &&
                    std::ranges::any_of(value->items, [&](Value item) { return m_values.isTensor(item); }));
        };
        return std::ranges::any_of(operation.arguments, holdsTensor, &ir::Argument::value);
    }

    /// A tensor that was made on import, or as a default, is the wrapper's too.
    void readImportedTensors(Value result) {
        m_used.push_back(result);
        for (const std::size_t source : m_values.sourcesOf(m_used)) {
            if (!m_read.contains(source) && !m_code.operations[source].call &&
                isOfTorch(m_code.operations[source].name))
                read(source);
        }
    }

    void read(const ir::Block& block) {
        for (const ir::Statement& statement : block) {
            if (statement.kind == ir::Statement::Kind::Operation)
                read(statement.index);
            read(statement.body);
            read(statement.orElse);
        }
    }

    void read(std::size_t index) {
        const ir::Operation& operation = m_code.operations[index];
        const ir::HostStep& step = m_host.stepOf(index);
        m_read.insert(index);
        switch (step.kind) {
        case StepKind::Function:
        case StepKind::Decorator:
            if (operation.name == "torch.empty")
                return m_allocations.push_back(index);
            return readFunction(operation);
        case StepKind::Method:
            return readMethod(operation, step.subject);
        case StepKind::Callable:
            keepArguments(operation);
            return add({}, operation, operation.nameSpan.end > 0 ? operation.nameSpan : operation.span);
        case StepKind::Launch:
            return readLaunch(index, step.launch);
        case StepKind::Attribute:
            if (isOneOf(operation.name, {"T", "mT", "H", "mH"}) ||
                (isOneOf(operation.name, {"real", "imag"}) && m_values.isTensor(step.subject)))
                add({.kind = Step::Kind::View, .shown = '.' + std::string(operation.name)}, operation,
                    nameIn(operation.span, operation.name));
            return;
        case StepKind::Item:
            return readItem(operation, step.subject);
        case StepKind::Store:
            return keepArguments(operation);
        case StepKind::Use:
            return readUse(operation, step.use);
        }
    }

    /// Where an attribute's name stands, so that each link of a chain has a place of its own.
    Span nameIn(Span attribute, std::string_view name) const {
        return attribute.in(m_source).ends_with(name) ? Span{attribute.end - name.size(), attribute.end} : attribute;
    }

    void readFunction(const ir::Operation& operation) {
        const std::string name(operation.name.starts_with("builtins.") ? lastWordOf(operation.name) : operation.name);
        const std::string word(lastWordOf(name));
        if (!isAllowedFunction(operation.name)) {
            if (!isOfTorch(name))
                keepArguments(operation);
            return add({.shown = shorten(name, 50),
                        .word = word,
                        .ofTorch = isOfTorch(name),
                        .onTensor = takesTensor(operation)},
                       operation, operation.span);
        }
        const auto isTensor = [&](const ir::Argument& argument) { return m_values.isTensor(argument.value); };
        if (!readsNoData(operation.name) && std::ranges::any_of(operation.arguments, isTensor))
            add({.kind = name.starts_with("operator.") ? Step::Kind::Arithmetic : Step::Kind::Read}, operation,
                operation.span);
    }

    void readMethod(const ir::Operation& operation, Value owner) {
        const std::string word(operation.name);
        const Sort sort = m_values.sortOf(owner);
        const bool mayBeTensor = sort == Sort::Tensor || sort == Sort::Unknown;
        if (sort != Sort::Tensor)
            keepArguments(operation);
        // A string splits at a string, or at nothing; a tensor splits by sizes.
        const bool splitsText = word == "split" && (operation.arguments.empty() ||
                                                    m_values.sortOf(operation.arguments[0].value) == Sort::Plain);
        const bool isOnHostData = sort == Sort::Plain || sort == Sort::Number || sort == Sort::List;
        if (word != "synchronize" &&
            (isOnHostData || isMetadataMethod(word) || (sort != Sort::Tensor && (isHostMethod(word) || splitsText))))
            return;
        add({.shown = '.' + word,
             .word = word,
             .ofTorch = mayBeTensor,
             .onTensor = sort == Sort::Tensor,
             .isMethod = true},
            operation, nameIn(operation.nameSpan, word));
    }

    void readItem(const ir::Operation& operation, Value owner) {
        const Sort sort = m_values.sortOf(owner);
        if (sort == Sort::Tensor || (sort == Sort::Unknown && (m_values.givesTensor(operation.span) ||
                                                               indexesLikeTensor(operation.arguments[0].value))))
            add({.kind = Step::Kind::Index}, operation, operation.span);
        else if (operation.arguments.size() > 1)
            m_kept.push_back(operation.arguments[1].value);
    }

    void readUse(const ir::Operation& operation, ir::Use use) {
        std::vector<Sort> sorts;
        sorts.reserve(operation.arguments.size());
        for (const ir::Argument& argument : operation.arguments)
            sorts.push_back(m_values.sortOf(argument.value));
        const auto some = [&](Sort sort) { return std::ranges::find(sorts, sort) != sorts.end(); };
        if (use != ir::Use::Arithmetic) {
            if (some(Sort::Tensor))
                add({.kind = use == ir::Use::Iteration ? Step::Kind::Iteration : Step::Kind::Read}, operation,
                    operation.span);
            return;
        }
        // Formatting a message, and comparing with `None` or with a list's members, compute nothing.
        if (operation.arguments[0].value->is(Kind::Text) || some(Sort::None) || sorts.back() == Sort::List)
            return;
        if (some(Sort::Tensor) || (some(Sort::Unknown) && m_values.givesTensor(operation.span)))
            add({.kind = Step::Kind::Arithmetic}, operation, operation.span);
    }

    bool isCubeCoreCount(Value value) const {
        if (value->is(Kind::Operator) && (value->op == ir::Operator::Min || value->op == ir::Operator::ToInteger))
            return std::ranges::any_of(value->items, [&](Value item) { return isCubeCoreCount(item); });
        // `max(1, ...)` only keeps a launch from being empty.
        if (value->is(Kind::Operator) && value->op == ir::Operator::Max)
            return std::ranges::all_of(value->items,
                                       [&](Value item) { return item->asInteger() == 1 || isCubeCoreCount(item); });
        return value->is(Kind::Attribute) && isOneOf(value->text, {"core_num", "cube_core_num"}) &&
               value->items[0]->is(Kind::Result) &&
               m_code.operations[value->items[0]->integer].name.ends_with("get_platform_info");
    }

    Operand operandOf(std::string_view name, Value value) {
        return {std::string(name), m_values.sortOf(value), false, value->asInteger() == 0, isCubeCoreCount(value)};
    }

    const PassedTensors& passedTensors() {
        if (!m_passed)
            m_passed =
                passedTensorsOf(*m_body, m_evaluator, m_host,
                                [this](Span span, std::optional<std::size_t> call) { return siteOf(span, call); });
        return *m_passed;
    }

    void readLaunch(std::size_t index, const ir::Launch& described) {
        const ir::Operation& operation = m_code.operations[index];
        Launch launch{.site = siteOf(operation.span, operation.call),
                      .kernel = std::string(operation.name),
                      .dialect = described.dialect,
                      .open = !operation.hasAllArguments,
                      .repeats = m_paths.repeats.contains(index),
                      // A loop over constants is unrolled, and shows as one place that is reached again.
                      .inLoop = m_paths.inLoops.contains(index) || !m_launched.insert(identityOf(index)).second};
        if (described.kernel != nullptr)
            readKernel(described, launch);
        if (described.dialect == "pypto" && !launch.variadic && passedTensors().contains(index)) {
            launch.function = described.kernel->definition->as<python::FunctionDef>();
            launch.signature = described.parameters;
            launch.passed = passedTensors().at(index);
        }
        if (const Value brackets = described.brackets) {
            const Sort sort = m_values.sortOf(brackets);
            launch.bracketsHoldTuple = brackets->is(Kind::List);
            launch.bracketsKnown =
                brackets->is(Kind::List) || brackets->is(Kind::Object) || (sort != Sort::Unknown && sort != Sort::List);
            launch.brackets.emplace();
            for (const Value item : brackets->is(Kind::List) ? brackets->items : std::span(&brackets, 1))
                launch.brackets->push_back(operandOf({}, item));
        }
        for (const ir::Argument& argument : operation.arguments) {
            (argument.keyword.empty() ? launch.arguments : launch.keywords)
                .emplace_back(operandOf(argument.keyword, argument.value))
                .written = shown(argument.span);
            m_used.push_back(argument.value);
        }
        m_trace.launches.push_back(std::move(launch));
    }

    static void readKernel(const ir::Launch& described, Launch& launch) {
        launch.decorated = described.kernel->decorators.size() > 1;
        for (const char* option : {"tiling_key", "datatype"}) {
            if (const Value given = described.options->field(option); given != nullptr && !given->is(Kind::None))
                launch.dictionaries.emplace_back(option);
        }
        for (std::size_t index = 0; index < described.parameters.size(); ++index) {
            const python::Parameter& written =
                described.kernel->definition->as<python::FunctionDef>()->parameters[index];
            if (written.kind == python::Parameter::Kind::VarPositional ||
                written.kind == python::Parameter::Kind::VarKeyword)
                launch.variadic = true;
            else
                launch.parameters.push_back({described.parameters[index].name,
                                             sortOfParameter(described.parameters[index]),
                                             written.defaultValue != nullptr});
        }
    }

    const ir::Evaluator& m_evaluator;
    const ir::Function& m_code;
    std::string_view m_source;
    const ir::HostDomain& m_host;
    HostValues m_values;
    Trace& m_trace;
    LaunchPaths m_paths;
    const ir::Block* m_body = nullptr;
    std::optional<PassedTensors> m_passed;
    std::set<std::size_t> m_read;
    std::vector<std::size_t> m_allocations;
    ir::Values m_kept; ///< What leaves the wrapper, or is handed to code that is not followed.
    std::set<Identity> m_launched;
    ir::Values m_used; ///< What is launched on.
};

} // namespace

void traceRun(const ir::Evaluator& evaluator, const ir::HostDomain& host, const ir::Evaluator::Run& run, Value result,
              Trace& trace) {
    Tracer(evaluator, host, trace).run(run, result);
}

} // namespace kshelf::audit
