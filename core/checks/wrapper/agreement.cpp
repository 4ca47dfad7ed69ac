#include "core/checks/wrapper/agreement.h"

#include "core/anatomy/anatomy.h"
#include "core/base/phrase.h"
#include "core/kb/source_file.h"
#include "core/python/syntax/ast.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::audit {
namespace {

/// Judges the arguments of one launch in their own places, and in each other's.
class Placing final {
public:
    Placing(const Subject& subject, const Launch& launch) : m_launch(launch) {
        const std::vector<Kernel>& kernels = subject.file.code()->definitions;
        const auto kernel = std::ranges::find_if(
            kernels, [&](const Kernel& each) { return each.function != nullptr && each.function == launch.function; });
        // An earlier launch may have filled what this one reads.
        if (kernel != kernels.end() && !launch.repeats && !launch.inLoop)
            m_anatomy = subject.file.anatomyOf(*kernel);
    }

    /// The places of the arguments that are named after each other's parameters, all the way round.
    std::vector<std::size_t> namedOtherwise() const {
        std::vector<std::size_t> places;
        std::vector<std::size_t> meant;
        for (std::size_t place = 0; place < count(); ++place) {
            if (const auto named = namesake(place); named && *named != place) {
                places.push_back(place);
                meant.push_back(*named);
            }
        }
        return std::ranges::is_permutation(places, meant) ? places : std::vector<std::size_t>();
    }

    /// Two arguments of which neither fits its own parameter, and each fits the other's.
    std::vector<std::size_t> fittingOtherwise() const {
        const auto strays = [&](std::size_t from, std::size_t to) {
            return namesake(from) != from && m_launch.signature[to].isMemory() && !conflicts(from, to) &&
                   (conflicts(from, from) || (m_launch.passed[from].isCallers && directionOf(from) == Direction::Out));
        };
        for (std::size_t first = 0; first < count(); ++first) {
            for (std::size_t second = first + 1; second < count(); ++second) {
                if (strays(first, second) && strays(second, first) &&
                    (conflicts(first, first) || conflicts(second, second)))
                    return {first, second};
            }
        }
        return {};
    }

    bool conflicts(std::size_t argument, std::size_t place) const {
        const TensorClaims& passed = m_launch.passed[argument];
        const ir::Parameter& parameter = m_launch.signature[place];
        return dtypeDisagreement(passed, parameter) || shapeDisagreement(passed, parameter) ||
               (passed.isResult && directionOf(place) == Direction::In);
    }

private:
    /// Keyword arguments have no order.
    std::size_t count() const { return std::min(m_launch.arguments.size(), m_launch.passed.size()); }

    std::optional<std::size_t> namesake(std::size_t argument) const {
        const auto& signature = m_launch.signature;
        const auto found = std::ranges::find(signature, m_launch.arguments[argument].written, &ir::Parameter::name);
        return found != signature.end() ? std::optional<std::size_t>(found - signature.begin()) : std::nullopt;
    }

    Direction directionOf(std::size_t place) const {
        return m_anatomy && place < m_anatomy->uses.size() ? m_anatomy->uses[place].direction : Direction::Unknown;
    }

    const Launch& m_launch;
    AnatomyPtr m_anatomy;
};

} // namespace

bool hasCheckedDtype(const ir::Parameter& parameter) {
    return parameter.kind == ir::Parameter::Kind::Tensor && !parameter.shape.empty() &&
           isOneOf(parameter.dtype, {"fp32", "fp16", "bf16", "int8", "int16", "int32", "int64", "uint8", "bool"});
}

std::optional<Disagreement> dtypeDisagreement(const TensorClaims& passed, const ir::Parameter& parameter) {
    for (const TensorClaims::Dtypes& claim : passed.dtypes) {
        if (!hasCheckedDtype(parameter) || contains(claim.dtypes, parameter.dtype))
            continue;
        const std::string given = boost::join(claim.dtypes, ", ");
        return Disagreement{claim.site, passed.allocation
                                            ? phrase("the kernel's `{}` is {}, but the wrapper allocates {}",
                                                     parameter.name, parameter.dtype, given)
                                            : phrase("the kernel's `{}` is {}, but the wrapper accepts only {}",
                                                     parameter.name, parameter.dtype, given)};
    }
    return std::nullopt;
}

std::optional<Disagreement> shapeDisagreement(const TensorClaims& passed, const ir::Parameter& parameter) {
    using Kind = ir::Dimension::Kind;
    const std::vector<ir::Dimension>& shape = parameter.shape;
    if (parameter.kind != ir::Parameter::Kind::Tensor || shape.empty() || shape.back().kind == Kind::Rest)
        return std::nullopt;
    const long long rank = std::ssize(shape);
    for (const TensorClaims::Rank& claim : passed.ranks) {
        if (claim.rank != rank)
            return Disagreement{claim.site, phrase("the kernel's `{}` has rank {}, but in the wrapper it has rank {}",
                                                   parameter.name, rank, claim.rank)};
    }
    for (const TensorClaims::Size& claim : passed.sizes) {
        const long long axis = claim.axis < 0 ? claim.axis + rank : claim.axis;
        if (axis >= 0 && axis < rank && shape[axis].kind == Kind::Fixed && shape[axis].size != claim.size)
            return Disagreement{claim.site, phrase("axis {} of the kernel's `{}` is {}, but in the wrapper it is {}",
                                                   axis, parameter.name, shape[axis].size, claim.size)};
    }
    return std::nullopt;
}

Misorder misorderOf(const Subject& subject, const Launch& launch) {
    // A wrong number of arguments shifts them all, and is a fault of the launch's form.
    if (launch.arguments.size() + launch.keywords.size() != launch.passed.size() || launch.open)
        return {};
    const Placing placing(subject, launch);
    if (const auto named = placing.namedOtherwise(); !named.empty())
        return {named, std::ranges::any_of(named, [&](std::size_t at) { return placing.conflicts(at, at); })};
    return {placing.fittingOtherwise(), true};
}

void reportDisagreements(const Subject& subject, Outcome& outcome,
                         std::optional<Disagreement> (*find)(const TensorClaims&, const ir::Parameter&)) {
    for (const Launch& launch : subject.launches) {
        if (launch.passed.empty() || launch.arguments.size() + launch.keywords.size() != launch.passed.size())
            continue;
        ++outcome.examined;
        const std::vector<std::size_t> misplaced = misorderOf(subject, launch).places;
        for (std::size_t index = 0; index < launch.passed.size(); ++index) {
            const ir::Parameter& parameter = launch.signature[index];
            const auto found = find(launch.passed[index], parameter);
            if (found && std::ranges::find(misplaced, index) == misplaced.end())
                subject.report(outcome, found->site, found->message)
                    .related.push_back(
                        {subject.file.path(), subject.lines.rangeOf(parameter.span), phrase("the kernel's parameter")});
        }
    }
}

} // namespace kshelf::audit
