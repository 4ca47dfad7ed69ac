#include "core/select/fit.h"

#include "core/anatomy/describe.h"
#include "core/base/phrase.h"
#include "core/run/engine/replay.h"
#include "core/run/session/broken_conditions.h"
#include "core/run/session/form.h"
#include "core/run/session/session.h"
#include "core/run/specialise.h"

#include <QSemaphore>

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// `isDoubtful` chooses those that the author may have meant.
std::optional<ShapeFit> firstBroken(const ir::Function& function, const std::vector<ShapeCondition>& broken,
                                    bool isDoubtful) {
    const auto found = std::ranges::find(broken, isDoubtful, &ShapeCondition::unlessMeant);
    if (found == broken.end())
        return std::nullopt;
    return ShapeFit{isDoubtful ? Fit::Caution : Fit::Fails,
                    phrase("{}. {}", describeCondition(function, *found), explainCondition(*found)), found->line};
}

/// Null if there is none.
const Finding* firstFinding(const run::Session& session, Severity severity) {
    const auto found = std::ranges::find(session.report.findings, severity, &Finding::severity);
    return found != session.report.findings.end() ? &*found : nullptr;
}

/// Random indices, lengths or divisors may be ones that the kernel is never meant to get.
bool mayBlameValues(const run::Session& session, const Finding& fault) {
    const bool mayDivideByZero = fault.rule == "undefined-result" &&
                                 std::ranges::count(session.function->operations, "vf.div", &ir::Operation::name) > 0;
    return (mayDivideByZero || run::isSteeredByValues(*session.function)) &&
           std::ranges::any_of(session.tensors, [](const run::SessionTensor& tensor) {
               return tensor.filling == run::Filling::Random && !run::isFloat(tensor.dtype);
           });
}

ShapeFit fitOfRun(const run::Session& session) {
    if (const Finding* fault = firstFinding(session, Severity::Error)) {
        if (mayBlameValues(session, *fault))
            return {Fit::Unknown,
                    phrase("It depends on the integers in its inputs. With random ones: {}", fault->message),
                    fault->line};
        return {Fit::Fails, fault->message, fault->line};
    }
    if (session.report.verdict() == run::Verdict::Unknown) {
        const Finding& gap = *std::ranges::find(session.report.findings, "not-modelled", &Finding::rule);
        return {Fit::Unknown, gap.message, gap.line};
    }
    if (const Finding* warning = firstFinding(session, Severity::Warning))
        return {Fit::Caution, warning->message, warning->line};
    return {Fit::Fits, session.cores == 1 ? phrase("A dry run on one core finds no fault.")
                                          : phrase("A dry run on {} cores finds no fault.", session.cores)};
}

/// Fits are worked out on every core at once, and together they keep to the memory limit of one dry run.
QSemaphoreReleaser reserveMemory(const run::KnownShapes& shapes) {
    static const long long whole = run::Request().mostBytes >> 20; // in MiB
    static QSemaphore free(static_cast<int>(whole));
    long long bytes = 0;
    for (const auto& shape : shapes)
        bytes += shape ? run::bytesOf(run::Dtype::Fp32, *shape) : 0;
    const int wanted = static_cast<int>(std::min(bytes >> 20, whole));
    free.acquire(wanted);
    return QSemaphoreReleaser(free, wanted);
}

class FitTrial final {
public:
    FitTrial(const SourceFile& source, const Kernel& kernel, run::Form form, const ir::Target* platform,
             Progress* progress)
        : m_source(source), m_kernel(kernel), m_anatomy(*source.anatomyOf(kernel)), m_form(std::move(form)),
          m_progress(progress), m_broken(run::brokenConditionsOf(m_anatomy, m_form.shapes)) {
        m_form.request.path = source.path();
        m_form.request.needsValues = false;
        m_form.request.target = platform;
    }

    ShapeFit judge() {
        const auto open = std::ranges::find_if(m_form.fields, [](const run::FormField& field) {
            return !field.fault.empty() || (field.basis == run::Basis::Guessed && !field.key.name.empty());
        });
        if (open != m_form.fields.end())
            return withConditions(
                {Fit::Unknown, phrase("It depends on `{}`, which the shape does not give.", open->key.name)});
        ShapeFit fit = withConditions(dryRun());
        Strings chosen;
        for (const run::FormField& field : m_form.fields) {
            if (field.basis == run::Basis::Chosen)
                chosen.push_back(fmt::format("`{}` = {}", field.key.name, field.derived));
        }
        if (!chosen.empty())
            fit.reason = phrase("{} It was given {}.", fit.reason, boost::join(chosen, ", "));
        return fit;
    }

private:
    /// A dry run tells the consequence, but only a condition knows of input that is left out or scaled wrongly.
    ShapeFit withConditions(ShapeFit fit) const {
        if (fit.fit != Fit::Fails)
            fit = firstBroken(*m_anatomy.function, m_broken, false).value_or(fit);
        return fit.fit == Fit::Fits ? firstBroken(*m_anatomy.function, m_broken, true).value_or(fit) : fit;
    }

    Result<run::Session> runOn(long long cores) const {
        run::Request request = m_form.request;
        request.cores = cores;
        return run::runSession(*m_source.code(), m_kernel, request, m_progress);
    }

    /// The kernel does not share its work out among however many cores it gets, and their right number is not known.
    bool needsItsCoreCount() const {
        const auto cores = std::ranges::find(m_form.fields, run::FieldKey{run::FieldKind::Cores}, &run::FormField::key);
        return cores->basis == run::Basis::Guessed && m_anatomy.isMultiCore() &&
               !contains(m_anatomy.operations, "get_block_num");
    }

    ShapeFit dryRun() {
        const QSemaphoreReleaser reserved = reserveMemory(m_form.shapes);
        const long long cores = m_form.request.cores.value_or(1);
        Findings findings;
        const auto fit = runOn(cores).map([&](const run::Session& session) {
            findings = session.report.findings;
            m_broken = session.brokenConditions; // of the variant that ran
            return fitOfRun(session);
        });
        if (!fit)
            return {Fit::Unknown, fit.error().cause};
        if (fit->fit != Fit::Fails || !needsItsCoreCount())
            return *fit;
        // What the first core gets wrong, it gets wrong among any number.
        if (cores > 1)
            findings =
                runOn(1).map([](const run::Session& alone) { return alone.report.findings; }).value_or(Findings());
        for (const Finding& finding : findings) {
            if (finding.severity == Severity::Error && !isOneOf(finding.rule, {"unwritten-output", "deadlock"}))
                return {Fit::Fails, finding.message, finding.line};
        }
        return {Fit::Unknown, phrase("It depends on the number of cores. On {}: {}", cores, fit->reason), fit->line};
    }

    const SourceFile& m_source;
    const Kernel& m_kernel;
    const Anatomy& m_anatomy;
    run::Form m_form;
    Progress* m_progress;
    std::vector<ShapeCondition> m_broken;
};

} // namespace

const char* fitName(Fit fit) {
    constexpr std::array names{"fits", "caution", "fails", "unknown"};
    return names.at(static_cast<std::size_t>(fit));
}

ShapeFit fitOf(const SourceFile& source, const Kernel& kernel, const std::vector<long long>& shape,
               const ir::Target* platform, Progress* progress) {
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
    auto form = run::fillForm(*source.code(), kernel, {}, {}, shape);
    if (!form)
        return {Fit::Unknown, form.error().cause};
    return FitTrial(source, kernel, std::move(*form), platform, progress).judge();
}

} // namespace kshelf
