#include "core/select/ranking.h"

#include <algorithm>
#include <tuple>

namespace kshelf {
namespace {

auto rankOf(const KernelMatch& kernel) {
    return std::tuple(kernel.foundIn == FoundIn::Comment, fitRank(kernel.fit), -kernel.score, kernel.evidence->state);
}

auto rankOfFile(const Match& match) {
    if (match.kernels.empty())
        return std::tuple(false, fitRank(std::nullopt), -match.score, State());
    auto rank = rankOf(match.kernels.front());
    if (match.score == 0 && !match.kernels.front().fit)
        std::get<State>(rank) = State();
    return rank;
}

} // namespace

std::vector<Match> ranked(std::vector<Match> matches, const KnownFits& fits) {
    for (Match& match : matches) {
        for (KernelMatch& kernel : match.kernels)
            kernel.fit = knownFitOf(fits, *match.sample, kernel.kernel());
        std::ranges::stable_sort(match.kernels, {}, rankOf);
    }
    std::ranges::stable_sort(matches, {}, rankOfFile);
    return matches;
}

std::vector<std::pair<const Sample*, const KernelMatch*>> bestFirst(const std::vector<Match>& matches) {
    std::vector<std::pair<const Sample*, const KernelMatch*>> kernels;
    for (const Match& match : matches) {
        for (const KernelMatch& kernel : match.kernels)
            kernels.emplace_back(match.sample, &kernel);
    }
    std::ranges::stable_sort(kernels, {}, [](const auto& each) { return rankOf(*each.second); });
    return kernels;
}

std::vector<FitSubject> fitSubjectsOf(const std::vector<Match>& matches) {
    std::vector<FitSubject> subjects;
    for (const Match& match : matches) {
        for (const KernelMatch& kernel : match.kernels)
            subjects.emplace_back(*match.sample, kernel.kernel());
    }
    return subjects;
}

} // namespace kshelf
