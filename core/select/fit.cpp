#include "core/select/fit.h"

#include "core/anatomy/describe.h"
#include "core/base/phrase.h"
#include "core/run/engine/replay.h"
#include "core/run/session/session.h"
#include "core/run/session/shape_request.h"
#include "core/run/specialise.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// The first that the inputs' shapes break. `isDoubtful` chooses those that the author may have meant.
std::optional<ShapeFit> brokenCondition(const Anatomy& anatomy, const run::KnownShapes& shapes, bool isDoubtful) {
    for (const ShapeCondition& condition : anatomy.shapes.conditions) {
        const auto& shape = shapes[condition.parameter];
        if (condition.unlessMeant != isDoubtful || !shape || condition.axis >= shape->size() ||
            anatomy.uses[condition.parameter].direction == Direction::Out ||
            condition.holdsFor((*shape)[condition.axis]))
            continue;
        return ShapeFit{isDoubtful ? Fit::Caution : Fit::Fails,
                        phrase("{}. {}", describeCondition(*anatomy.function, condition), explainCondition(condition)),
                        condition.line};
    }
    return std::nullopt;
}

std::optional<ShapeFit> firstFinding(const run::Session& session, Severity severity, Fit fit) {
    const Findings& findings = session.report.findings;
    const auto found = std::ranges::find(findings, severity, &Finding::severity);
    if (found == findings.end())
        return std::nullopt;
    return ShapeFit{fit, found->message, found->line};
}

/// Random indices or lengths may be ones that the kernel is never meant to get.
bool mayBlameValues(const run::Session& session) {
    return run::isSteeredByValues(*session.function) &&
           std::ranges::any_of(session.tensors, [](const run::SessionTensor& tensor) {
               return tensor.filling == run::Filling::Random && !run::isFloat(tensor.dtype);
           });
}

ShapeFit fitOfRun(const Result<run::Session>& session) {
    if (!session)
        return {Fit::Unknown, session.error().cause};
    const run::Report& report = session->report;
    if (auto fault = firstFinding(*session, Severity::Error, Fit::Fails)) {
        if (mayBlameValues(*session))
            return {Fit::Unknown,
                    phrase("It depends on the integers in its inputs. With random ones: {}", fault->reason),
                    fault->line};
        return *fault;
    }
    if (report.verdict() == run::Verdict::Unknown) {
        const Finding& gap = *std::ranges::find(report.findings, "not-modelled", &Finding::rule);
        return {Fit::Unknown, gap.message, gap.line};
    }
    return firstFinding(*session, Severity::Warning, Fit::Caution)
        .value_or(ShapeFit{Fit::Fits, session->cores == 1
                                          ? phrase("A dry run on one core finds no fault.")
                                          : phrase("A dry run on {} cores finds no fault.", session->cores)});
}

} // namespace

const char* fitName(Fit fit) {
    constexpr std::array names{"fits", "caution", "fails", "unknown"};
    return names.at(static_cast<std::size_t>(fit));
}

ShapeFit fitOf(const SourceFile& source, const Kernel& kernel, const std::vector<long long>& shape,
               Progress* progress) {
    const AnatomyPtr& anatomy = source.anatomyOf(kernel);
    if (anatomy == nullptr)
        return {Fit::Unknown, phrase("Only a PyPTO-Pro kernel has a dry run.")};
    const ir::Function& function = *anatomy->function;
    const auto first = run::firstInputOf(*anatomy);
    if (!first)
        return {Fit::Unknown, phrase("It has no input to give the shape to.")};
    const ir::Parameter& input = function.parameters[*first];
    if (input.kind == ir::Parameter::Kind::Tensor && !run::faultOfShape(input, shape).empty())
        return {Fit::Fails, phrase("Its signature fixes `{}` as {}.", input.name, describeType(input)),
                function.lineOf(input.span)};

    run::ShapeRequest asked = run::requestForShape(*source.code(), kernel, *anatomy, shape);
    asked.request.path = source.path();
    asked.request.needsValues = false;
    ShapeFit fit =
        asked.open.empty()
            ? fitOfRun(run::runSession(*source.code(), kernel, asked.request, progress))
            : ShapeFit{Fit::Unknown, phrase("It depends on `{}`, which the shape does not give.", asked.open)};
    // A dry run tells the consequence, but only a condition knows of input that is left out or scaled wrongly.
    if (fit.fit != Fit::Fails)
        fit = brokenCondition(*anatomy, asked.shapes, false).value_or(fit);
    if (fit.fit == Fit::Fits)
        fit = brokenCondition(*anatomy, asked.shapes, true).value_or(fit);
    if (!asked.chosen.empty() && asked.open.empty())
        fit.reason = phrase("{} It was given {}.", fit.reason, boost::join(asked.chosen, ", "));
    return fit;
}

} // namespace kshelf
