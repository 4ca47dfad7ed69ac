#include "core/run/session/session.h"

#include "core/base/phrase.h"
#include "core/ir/buffers.h"
#include "core/ir/queries.h"
#include "core/kernel/kernel_file.h"
#include "core/run/session/broken_conditions.h"
#include "core/run/session/given_values.h"
#include "core/run/session/own_launch.h"
#include "core/run/session/random_values.h"
#include "core/run/session/tensor_plan.h"
#include "core/run/specialise.h"

#include <algorithm>

namespace kshelf::run {
namespace {

using Plans = std::vector<TensorPlan>;

constexpr std::string_view mismatchRule = "result-mismatch";
constexpr std::string_view notModelledRule = "not-modelled";

void takeOwnCores(const KernelFile& file, const Kernel& kernel, const KnownShapes& shapes, Session& session) {
    const auto launches = ir::ownLaunchesOf(file, kernel);
    if (const ir::TestedLaunch* launch = launchForCores(launches, shapes)) {
        session.cores = *launch->cores;
        session.launchLine = launch->line;
    }
}

/// The tensors have no bytes yet.
Result<std::vector<Argument>> argumentsFor(const ir::Function& function, const Plans& plans, const Texts& values) {
    std::vector<Argument> arguments;
    for (const ir::Parameter& parameter : function.parameters) {
        const auto operand = parameter.isMemory() ? Operand() : operandFor(function, parameter, values);
        if (!operand)
            return Failure(operand.error());
        arguments.emplace_back(*operand);
    }
    for (const TensorPlan& plan : plans)
        arguments[plan.parameter] = Tensor{.dtype = plan.dtype, .shape = plan.shape};
    return arguments;
}

Filling fillingOf(const TensorPlan& plan, const ParameterUse& use) {
    if (plan.input)
        return Filling::File;
    return use.isAccumulated ? Filling::Zeros : use.direction == Direction::Out ? Filling::Nothing : Filling::Random;
}

/// Real work grows with the tensors, so at a small shape an endless loop is ended within seconds.
long long usualSteps(const Plans& plans) {
    constexpr long long stepsPerByte = 50;
    long long steps = 100'000'000;
    for (const TensorPlan& plan : plans)
        steps = std::min(steps + stepsPerByte * bytesOf(plan.dtype, plan.shape), Launch().mostSteps);
    return steps;
}

/// False, with a finding, if the tensors are too large.
bool fitsInMemory(const Request& request, Session& session) {
    long long bytes = 0;
    for (const SessionTensor& tensor : session.tensors) {
        bytes += bytesOf(tensor.dtype, tensor.shape);
        if (bytes <= request.mostBytes)
            continue;
        const ir::Function& function = *session.function;
        session.report.findings.push_back(
            findingOf(notModelledRule, request.path, function.rangeOf(function.parameters[tensor.parameter].span),
                      phrase("With `{}` at {}, the tensors pass the dry run's memory limit of {} MiB.", tensor.name,
                             shapeText(tensor.shape), request.mostBytes >> 20)));
        session.report.findings.back().remedy = phrase("Try a smaller shape with the same tails.");
        return false;
    }
    return true;
}

void fillTensors(const Plans& plans, std::uint64_t seed, Session& session, Launch& launch) {
    for (std::size_t index = 0; index < plans.size(); ++index) {
        SessionTensor& tensor = session.tensors[index];
        const std::optional<Npy>& input = plans[index].input;
        tensor.values = input ? input->valuesAs(tensor.dtype) : HostTensor(tensor.dtype, tensor.shape);
        if (tensor.filling == Filling::Random)
            fillRandomly(*tensor.values, seed, tensor.parameter);
        auto& argument = std::get<Tensor>(launch.arguments[tensor.parameter]);
        argument.bytes = tensor.values->bytes();
        argument.isDefined = tensor.filling != Filling::Nothing;
    }
    launch.suppliesOutputs = std::ranges::count(session.tensors, Filling::Nothing, &SessionTensor::filling) == 0 &&
                             std::ranges::any_of(session.tensors, [](const SessionTensor& tensor) {
                                 return tensor.use.direction == Direction::Out;
                             });
}

/// The last operation that writes it, or else its name.
Span placeOfOutput(const ir::Function& function, std::size_t parameter) {
    Span place = function.parameters[parameter].span;
    for (const ir::Operation& operation : function.operations) {
        for (const ir::Argument& argument : operation.arguments) {
            if (ir::writes(argument.role) &&
                std::ranges::count(ir::referentsOf(function, argument.value).buffers, ir::Buffer{false, parameter}) > 0)
                place = operation.span;
        }
    }
    return place;
}

Tolerance toleranceFor(Dtype dtype, const Request& request) {
    const Tolerance usual = toleranceOf(dtype);
    if (!request.relativeTolerance && !request.absoluteTolerance)
        return usual;
    return {request.relativeTolerance.value_or(usual.relative), request.absoluteTolerance.value_or(usual.absolute)};
}

void judgeOutputs(const Plans& plans, const Request& request, Session& session) {
    Report& report = session.report;
    const bool hasResults = session.hasResults();
    for (std::size_t index = 0; index < plans.size(); ++index) {
        SessionTensor& tensor = session.tensors[index];
        if (const auto found = std::ranges::find(report.outputs, tensor.parameter, &Output::parameter);
            found != report.outputs.end())
            tensor.output = *found;
        if (!plans[index].expected || !hasResults)
            continue;
        if (!tensor.output)
            tensor.output = {.parameter = tensor.parameter, .elements = tensor.values->size()};
        tensor.comparison = compare(tensor.name, *tensor.values, plans[index].expected->referenceFor(tensor.dtype),
                                    toleranceFor(tensor.dtype, request), *tensor.output, report.cores);
        if (!tensor.comparison->mismatch.empty()) {
            const Range range = session.function->rangeOf(placeOfOutput(*session.function, tensor.parameter));
            report.findings.push_back(findingOf(mismatchRule, request.path, range, tensor.comparison->mismatch));
        }
    }
}

struct Prepared {
    Session session;
    Plans plans;
    Launch launch;
};

Result<Prepared> prepare(const KernelFile& file, const Kernel& kernel, const Request& request) {
    auto general = ir::lowerKernel(file, kernel, request.overrides);
    if (general == nullptr)
        return badInput(phrase("`{}` is no PyPTO-Pro kernel, so it has no dry run.", kernel.name));
    const auto overrides = overridesFor(*general, request);
    if (!overrides)
        return Failure(overrides.error());
    if (*overrides != request.overrides)
        general = ir::lowerKernel(file, kernel, *overrides);
    auto plans = requireTensors(*general, request.outputs, request).and_then([&] {
        return planTensors(Anatomy(general), request, *overrides);
    });
    auto arguments = plans ? argumentsFor(*general, *plans, request.values) : Failure(plans.error());
    const auto function = arguments ? specialise(file, kernel, *overrides, *arguments) : Failure(arguments.error());
    if (!function)
        return Failure(function.error());

    Session session{.function = *function, .cores = request.cores.value_or(1)};
    const Anatomy anatomy(*function);
    KnownShapes shapes(anatomy.uses.size());
    for (const TensorPlan& plan : *plans) {
        shapes[plan.parameter] = plan.shape;
        const ParameterUse& use = anatomy.uses[plan.parameter];
        session.tensors.push_back({plan.parameter, (*function)->parameters[plan.parameter].name, plan.dtype, plan.shape,
                                   use, fillingOf(plan, use)});
    }
    if (!request.cores)
        takeOwnCores(file, kernel, shapes, session);
    session.brokenConditions = brokenConditionsOf(anatomy, shapes);
    Launch launch{.path = request.path,
                  .arguments = std::move(*arguments),
                  .blocks = session.cores,
                  .target = request.target,
                  .keepsTrace = request.showsTrace || !request.trace.empty(),
                  .mayCutTrace = request.trace.empty(),
                  .needsValues = request.needsValues,
                  .mostSteps = request.mostSteps.value_or(usualSteps(*plans))};
    return Prepared{std::move(session), std::move(*plans), std::move(launch)};
}

} // namespace

const char* fillingName(Filling filling) {
    constexpr std::array names{"nothing", "random", "zeros", "file"};
    return names.at(static_cast<std::size_t>(filling));
}

bool Session::hasResults() const {
    return report.isFinished && std::ranges::count(report.findings, notModelledRule, &Finding::rule) == 0;
}

Outcomes Session::outcomes() const {
    const bool compared =
        std::ranges::any_of(tensors, [](const SessionTensor& tensor) { return tensor.comparison.has_value(); });
    Outcomes all;
    for (const Rule& rule : dryRunRules()) {
        Outcome& outcome = all.emplace_back(Outcome{.rule = rule});
        std::ranges::copy_if(report.findings, std::back_inserter(outcome.findings),
                             [&](const Finding& finding) { return finding.rule == rule.name; });
        if (outcome.findings.empty() && !hasResults())
            outcome.skipped = phrase("not all of the kernel ran");
        else if (rule.name == mismatchRule && !compared)
            outcome.skipped = phrase("no values were given with --expect");
        else
            outcome.examined = 1;
    }
    return all;
}

Result<Session> runSession(const KernelFile& file, const Kernel& kernel, const Request& request, Progress* progress) {
    auto prepared = prepare(file, kernel, request);
    if (!prepared) {
        Error& error = prepared.error();
        if (error.path.empty()) {
            error.path = request.path;
            error.line = error.line > 0 ? error.line : kernel.line;
        }
        return Failure(error);
    }
    auto& [session, plans, launch] = *prepared;
    if (fitsInMemory(request, session)) {
        fillTensors(plans, request.seed, session, launch);
        session.report = dryRun(*session.function, launch, progress);
        judgeOutputs(plans, request, session);
    }
    return std::move(session);
}

} // namespace kshelf::run
