#include "core/select/shortfall.h"

#include "core/anatomy/describe.h"
#include "core/anatomy/memory_map.h"
#include "core/anatomy/signature_text.h"
#include "core/base/phrase.h"
#include "core/ir/target.h"
#include "core/kernel/dtype.h"
#include "core/select/routing.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// A gap with how much it sets the sample back. Code of the right kind and dtype is worth more than its state.
struct Gap {
    int weight = 0;
    std::string text;
};
using Gaps = std::vector<Gap>;

void addEvidenceGaps(const RoutedKernel& routed, const Request& request, Gaps& gaps) {
    const auto& record = routed.sample->source->header().record;
    if (routed.state == State::Study)
        gaps.push_back({3, phrase("study only: it proves nothing")});
    else if (routed.state == State::Stale)
        gaps.push_back({3, phrase("stale: the code has changed since it was validated")});
    else if (routed.state != State::Validated)
        gaps.push_back({3, phrase("unproven: no record and stamp vouch for this kernel")});
    else if (record && !namesTarget(record->target, request.target))
        gaps.push_back({1, record->target.empty() ? phrase("its record names no target")
                                                  : phrase("another target: its record says \"{}\", not {}",
                                                           record->target, request.target)});
}

void addTopologyGaps(const RoutedKernel& routed, const Request& request, Gaps& gaps) {
    for (const std::string& key : request.topologies) {
        const TopologyMatch* match = routed.sample->topology(key);
        if (match != nullptr && !match->inferred)
            gaps.push_back({6, phrase("only cited for {}: its code shows no sign of it", key)});
        else if (match == nullptr || (routed.kernel != nullptr && !match->holdsOf(*routed.kernel)))
            gaps.push_back({8, phrase("another topology: it is no {}", key)});
    }
}

void addDtypeGaps(const RoutedKernel& routed, const Request& request, Gaps& gaps) {
    Strings all;
    Strings inputs;
    for (std::size_t at = 0; routed.kernel != nullptr && at < routed.kernel->parameters.size(); ++at) {
        const Parameter& parameter = routed.kernel->parameters[at];
        if (parameter.isTensor && !parameter.dtype.empty())
            appendOnce(all, parameter.dtype);
        if (parameter.isTensor &&
            directionOf(*routed.kernel, routed.sample->source->anatomyOf(*routed.kernel).get(), at) != Direction::Out)
            appendOnce(inputs, parameter.dtype);
    }
    if (all.empty() && routed.sample->row != nullptr) {
        const std::string& cell = routed.sample->row->dtypeText;
        all = routed.sample->dtypes;
        inputs = dtypesIn(cell.substr(0, std::min(cell.find("→"), cell.find("->"))));
    }
    const Strings wanted = request.dtypes();
    const bool takesOne =
        std::ranges::any_of(wanted, [&](const std::string& dtype) { return contains(inputs, dtype); });
    for (const std::string& dtype : wanted) {
        if (!contains(all, dtype))
            gaps.push_back(
                {5, phrase("another dtype: it has {}, not {}", all.empty() ? "?" : boost::join(all, ", "), dtype)});
        else if (!takesOne)
            gaps.push_back({4, phrase("another dtype: {} is only its output", dtype)});
    }
}

void addShapeGaps(const Anatomy& anatomy, const Request& request, Gaps& gaps) {
    using Kind = ShapeCondition::Kind;
    const bool wantsTails = request.holds("tail_blocks") || request.holds("unaligned_shapes");
    if (anatomy.hasFixedShapes() && (request.holds("dynamic_dims") || wantsTails))
        gaps.push_back({2, phrase("fixed shapes")});
    if (wantsTails && !anatomy.shapes.handlesTails)
        gaps.push_back({2, phrase("no tail handling")});
    for (const ShapeCondition& condition : anatomy.shapes.conditions) {
        const bool barsLength =
            request.holds("long_axis") && (condition.kind == Kind::AtMost || condition.kind == Kind::Exactly);
        if (barsLength || (wantsTails && anatomy.shapes.handlesTails && condition.kind != Kind::AtMost))
            gaps.push_back({1, describeCondition(*anatomy.function, condition)});
    }
    for (const std::string& rank : request.property("ranks").items.value_or(Strings())) {
        if (std::ranges::none_of(anatomy.function->parameters, [&](const ir::Parameter& tensor) {
                return tensor.isMemory() && rank == std::to_string(tensor.shape.size());
            }))
            gaps.push_back({1, phrase("no tensor of rank {}", rank)});
    }
    const ir::Target& target = ir::targetFor(anatomy.function->arch(), ir::findTarget(request.target));
    for (const SpaceMap& map : memoryOf(*anatomy.function, target)) {
        if (map.overflows())
            gaps.push_back({3, phrase("its tiles do not fit {} by the built-in capacity", ir::spaceName(map.space))});
    }
}

Gaps gapsOf(const RoutedKernel& routed, const Request& request) {
    Gaps gaps;
    addEvidenceGaps(routed, request, gaps);
    addTopologyGaps(routed, request, gaps);
    addDtypeGaps(routed, request, gaps);
    const AnatomyPtr anatomy = routed.kernel != nullptr ? routed.sample->source->anatomyOf(*routed.kernel) : nullptr;
    if (!anatomy)
        gaps.push_back({2, phrase("its shapes and tails could not be read")});
    else
        addShapeGaps(*anatomy, request, gaps);
    if (request.holds("mixed_precision") && anatomy && anatomy->dtypes.size() == 1 &&
        std::ranges::none_of(anatomy->operations, [](const std::string& call) { return call.ends_with("astype"); }))
        gaps.push_back({1, phrase("no mixed precision: it is {} throughout", anatomy->dtypes.front())});
    for (const std::string& index : request.property("index_dtypes").items.value_or(Strings())) {
        if (routed.kernel != nullptr && !(anatomy && contains(anatomy->dtypes, dtypeName(index))))
            gaps.push_back({1, phrase("no indices of {}", dtypeName(index))});
    }
    if (request.holds("is_list"))
        gaps.push_back({1, phrase("nothing shows that it takes a list of tensors")});
    return gaps;
}

std::pair<int, RoutedKernel> weighed(const Sample& sample, const Kernel* kernel, const Request& request) {
    RoutedKernel routed{&sample, kernel, standingOf(sample.evidence, kernel).state};
    int weight = 0;
    for (Gap& gap : gapsOf(routed, request)) {
        weight += gap.weight;
        routed.gaps.push_back(std::move(gap.text));
    }
    return {weight, std::move(routed)};
}

/// What else it computes, such as the matmul before a row norm. That is no gap, but it is more to take out.
std::ptrdiff_t furtherTopologies(const RoutedKernel& routed, const Request& request) {
    return std::ranges::count_if(routed.sample->topologies, [&](const TopologyMatch& match) {
        return match.inferred && !contains(request.topologies, match.key) &&
               (routed.kernel == nullptr || match.holdsOf(*routed.kernel));
    });
}

} // namespace

RoutedKernels kernelsFor(const Catalogue& catalogue, const Request& request) {
    std::vector<std::pair<int, RoutedKernel>> found;
    for (const Sample& sample : catalogue.samples) {
        if (sample.evidence.state == State::Excluded)
            continue;
        for (const Kernel* kernel : sample.kernels.empty() ? std::vector<const Kernel*>{nullptr} : sample.kernels) {
            if (std::ranges::any_of(request.topologies, [&](const std::string& key) {
                    const TopologyMatch* match = sample.topology(key);
                    return match != nullptr && (kernel == nullptr || match->holdsOf(*kernel));
                }))
                found.push_back(weighed(sample, kernel, request));
        }
    }
    std::ranges::stable_sort(
        found, {}, [&](const auto& each) { return std::pair(each.first, furtherTopologies(each.second, request)); });
    RoutedKernels kernels;
    kernels.reserve(found.size());
    for (auto& [weight, routed] : found)
        kernels.push_back(std::move(routed));
    return kernels;
}

std::vector<FitSubject> fitSubjectsOf(const RoutedKernels& kernels) {
    std::vector<FitSubject> subjects;
    for (const RoutedKernel& each : kernels) {
        if (each.kernel != nullptr)
            subjects.emplace_back(*each.sample, *each.kernel);
    }
    return subjects;
}

RoutedKernels ranked(RoutedKernels kernels, const KnownFits& fits) {
    for (RoutedKernel& each : kernels)
        each.fit = each.kernel != nullptr ? knownFitOf(fits, *each.sample, *each.kernel) : std::nullopt;
    std::ranges::stable_sort(kernels, {}, [](const RoutedKernel& each) { return fitRank(each.fit); });
    return kernels;
}

std::vector<RoutedKernels> bySample(const RoutedKernels& kernels) {
    std::vector<RoutedKernels> groups;
    std::map<const Sample*, std::size_t> places;
    for (const RoutedKernel& each : kernels) {
        const auto [place, isNew] = places.emplace(each.sample, groups.size());
        (isNew ? groups.emplace_back() : groups[place->second]).push_back(each);
    }
    return groups;
}

bool isCovered(const RoutedKernels& kernels, const Extents& shape) {
    return std::ranges::any_of(kernels, [&](const RoutedKernel& each) {
        return each.gaps.empty() && (shape.empty() || (each.fit && each.fit->fit == Fit::Fits));
    });
}

std::string describeCoverage(const RoutedKernels& kernels, const Extents& shape) {
    return isCovered(kernels, shape)
               ? phrase("A validated sample shows no gap to this request. Its record says which shapes were run.")
               : phrase("No validated sample covers this request.");
}

} // namespace kshelf
