#include "core/select/known_fits.h"

#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/run/session/host_tensor.h"

#include <boost/algorithm/string/join.hpp>

#include <array>

namespace kshelf {

Result<Extents> readShape(std::string_view text) {
    static const Regex brackets(R"(^[(\[（]\s*|\s*[)\]）]$)");
    static const Regex times(R"(\s*[xX×*,，]\s*)");
    if (trim(text).empty())
        return Extents();
    if (auto shape = run::parseShape(times.replaced(brackets.replaced(trim(text), ""), "x")))
        return std::move(*shape);
    return badInput(phrase("\"{}\" is no shape; give sizes above 0, such as 1000x512", text));
}

std::string writeShape(const Extents& shape) {
    return run::shapeText(shape);
}

std::string fitTitle(Fit fit) {
    switch (fit) {
    case Fit::Fits:
        return phrase("Fits");
    case Fit::Caution:
        return phrase("Caution");
    case Fit::Fails:
        return phrase("Fails");
    case Fit::Unknown:
        break;
    }
    return phrase("Unknown");
}

FitSubject::FitSubject(const Sample& sample, const Kernel& wanted)
    : source(sample.source), kernel(&wanted), key(sample.digest + std::to_string(source->indexOf(wanted))) {}

std::optional<ShapeFit> knownFitOf(const KnownFits& fits, const Sample& sample, const Kernel& kernel) {
    const auto found = fits.empty() ? fits.end() : fits.find(FitSubject(sample, kernel).key);
    return found != fits.end() ? std::optional(found->second) : std::nullopt;
}

int fitRank(const std::optional<ShapeFit>& fit) {
    return fit ? static_cast<int>(fit->fit) : static_cast<int>(Fit::Unknown) + 1;
}

KnownFits fitsOf(const std::vector<FitSubject>& subjects, const Extents& shape, const ir::Target* platform) {
    std::vector<ShapeFit> found(shape.empty() ? 0 : subjects.size());
    forEachInParallel(found.size(), [&](std::size_t at) {
        found[at] = fitOf(*subjects[at].source, *subjects[at].kernel, shape, platform);
    });
    KnownFits fits;
    for (std::size_t at = 0; at < found.size(); ++at)
        fits.emplace(subjects[at].key, std::move(found[at]));
    return fits;
}

std::string summariseFits(const std::vector<FitSubject>& subjects, const KnownFits& fits, const Extents& shape) {
    std::array<int, static_cast<std::size_t>(Fit::Unknown) + 2> counts{};
    for (const FitSubject& subject : subjects) {
        const auto found = fits.find(subject.key);
        ++counts.at(found != fits.end() ? static_cast<std::size_t>(found->second.fit) : counts.size() - 1);
    }
    const std::array words{phrase("{} fit", counts[0]), phrase("{} with caution", counts[1]),
                           phrase("{} fail", counts[2]), phrase("{} unknown", counts[3]),
                           phrase("{} still being tried", counts[4])};
    Strings parts;
    for (std::size_t at = 0; at < counts.size(); ++at) {
        if (counts.at(at) > 0 || at == 0)
            parts.push_back(words.at(at));
    }
    return phrase("Kernels at {}: {}", writeShape(shape), boost::join(parts, ", "));
}

} // namespace kshelf
