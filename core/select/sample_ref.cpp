#include "core/select/sample_ref.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/kb/locate.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

const KernelRow* rowOf(const Snapshot& snapshot, const std::string& path) {
    const auto found = std::ranges::find(snapshot.rows(), path, &KernelRow::path);
    return found != snapshot.rows().end() ? &*found : nullptr;
}

Sample analysedSample(const SnapshotPtr& snapshot, const std::string& path) {
    Sample sample = sampleOf(snapshot, rowOf(*snapshot, path), path, patternsByLinkedFile(*snapshot));
    analyse(sample);
    return sample;
}

template <typename Test>
Strings pathsWhere(const Snapshot& snapshot, Test test) {
    Strings paths;
    for (const KernelRow& row : snapshot.rows()) {
        if (!row.path.empty() && test(row.path))
            appendOnce(paths, row.path);
    }
    // With no index, any source file can be meant.
    for (const std::string& path : snapshot.isKnowledgeBase() ? Strings() : snapshot.paths()) {
        if (isSourcePath(path) && test(path))
            paths.push_back(path);
    }
    return paths;
}

Sample sampleOn(const OpenShelf& shelf, const std::string& path, const Shelves& shelves) {
    Sample sample = analysedSample(shelf.snapshot, path);
    if (shelves.size() > 1)
        placeAmongShelves(sample, shelf.name, leadingShelf(shelves).snapshot->map());
    return sample;
}

using Places = std::vector<std::pair<const OpenShelf*, std::string>>;

template <typename Test>
Places placesWhere(const Shelves& shelves, Test test) {
    Places places;
    for (const OpenShelf& shelf : shelves) {
        for (std::string& path : pathsWhere(*shelf.snapshot, test))
            places.emplace_back(&shelf, std::move(path));
    }
    return places;
}

std::string placeList(const Places& places, const Shelves& shelves) {
    Strings ids;
    for (const auto& [shelf, path] : places)
        ids.push_back(onShelf(shelves.size() > 1 ? shelf->name : "", path));
    return boost::join(ids, "\n  ");
}

std::string candidateList(const Sample& sample, const std::vector<const Kernel*>& kernels) {
    std::string list;
    for (const Kernel* kernel : kernels)
        list.append("\n  ").append(sample.id()).append("::").append(referenceTo(*kernel, sample));
    return list;
}

Result<const Kernel*> defaultKernel(const Sample& sample) {
    const KernelFile& code = *sample.source->code();
    if (sample.kernels.empty()) {
        const auto hostTest = std::ranges::find_if(
            code.definitions, [](const Kernel& other) { return other.kind == Kernel::Kind::HostTest; });
        return hostTest != code.definitions.end()
                   ? Result<const Kernel*>(&*hostTest)
                   : refusal(phrase("holds no kernel of PyPTO-Pro, pyasc, Triton-Ascend or Ascend C"), sample.path());
    }
    if (sample.kernelNames().size() > 1)
        return badInput(phrase("holds several kernels; name one of them:{}", candidateList(sample, sample.kernels)),
                        sample.path());
    return chooseKernel(sample, {.kernel = sample.kernels.front()->name});
}

} // namespace

Result<SampleRef> SampleRef::parse(std::string_view text) {
    static const Regex form(R"((?s)^(.+)::([^@/]+)(?:@([1-9]\d{0,8}))?$)");
    if (const auto match = form.first(text))
        return SampleRef{(*match)[1], (*match)[2], (*match)[3].empty() ? 0 : std::atoi((*match)[3].c_str())};
    if (text.empty() || boost::contains(fs::path(text).filename().string(), "::"))
        return badInput(phrase("\"{}\" is not of the form SAMPLE, SAMPLE::NAME or SAMPLE::NAME@LINE", text));
    return SampleRef{.sample = std::string(text)};
}

Result<Sample> findSample(const SnapshotPtr& snapshot, const std::string& pathOrStem) {
    return findSample(shelvesOf({snapshot}), pathOrStem);
}

Result<Sample> findSample(const Shelves& shelves, const std::string& name) {
    const auto [named, rest] = splitShelf(shelves, name);
    const Shelves searched = named != nullptr ? Shelves{*named} : shelves;
    const std::string path = joinPath("", rest);
    const auto stemOf = [](const std::string& other) { return fs::path(other).stem().string(); };
    Places places;
    for (const OpenShelf& shelf : searched) {
        if (shelf.snapshot->has(path) || (!path.empty() && rowOf(*shelf.snapshot, path) != nullptr))
            places.emplace_back(&shelf, path);
    }
    if (places.empty())
        places = placesWhere(searched, [&](const std::string& other) {
            return stemOf(other) == path || ('/' + other).ends_with('/' + path);
        });
    if (places.empty())
        places = placesWhere(searched, [&](const std::string& other) { return stemOf(other) == path + "_impl"; });
    if (places.size() == 1)
        return sampleOn(*places.front().first, places.front().second, shelves);
    if (places.size() > 1)
        return badInput(
            phrase("\"{}\" names several samples; give one of these paths:\n  {}", name, placeList(places, shelves)));
    places = placesWhere(searched,
                         [&](const std::string& other) { return boost::contains(lower(other), lower(stemOf(path))); });
    places.resize(std::min<std::size_t>(places.size(), 8));
    Strings names;
    for (const OpenShelf& shelf : searched)
        names.push_back(shelves.size() > 1 ? shelf.name : shelf.snapshot->name());
    const std::string cause = phrase("is no file, and no sample of {}", boost::join(names, ", "));
    return badInput(places.empty() ? cause : phrase("{}. These are near:\n  {}", cause, placeList(places, shelves)),
                    name);
}

Result<Sample> openSample(const std::string& diskPath, const Shelves& shelves) {
    const std::string real = realPath(diskPath);
    const OpenShelf* innermost = nullptr;
    for (const OpenShelf& shelf : shelves) {
        const std::string& folder = shelf.snapshot->folder();
        if (pathBelow(folder, real) && (innermost == nullptr || folder.size() > innermost->snapshot->folder().size()))
            innermost = &shelf;
    }
    // A knowledge base knows more of the file than a plain folder does, even if it is not open.
    const auto around = real.empty() ? std::nullopt : knowledgeBaseAround(real);
    if (const auto path = around ? pathBelow(*around, real) : std::nullopt;
        path && (innermost == nullptr || innermost->snapshot->folder() != *around))
        return analysedSample(std::make_shared<const Snapshot>(*around), *path);
    if (innermost != nullptr)
        return sampleOn(*innermost, pathBelow(innermost->snapshot->folder(), real).value_or(""), shelves);
    Sample sample = looseSample(diskPath);
    if (const Error* problem = sample.source->problem())
        return Failure(*problem);
    analyse(sample);
    return sample;
}

Result<const Kernel*> chooseKernel(const Sample& sample, const SampleRef& ref) {
    const auto& code = sample.source->code();
    if (!code)
        return Failure(code.error());
    // The broken statement may be the kernel that is wanted.
    const Error* syntaxError = code->syntaxError();
    if (syntaxError != nullptr &&
        (ref.kernel.empty() ? sample.kernels.empty()
                            : std::ranges::count(code->definitions, ref.kernel, &Kernel::name) == 0))
        return Failure(*syntaxError);
    if (ref.kernel.empty())
        return defaultKernel(sample);
    std::vector<const Kernel*> named;
    const Kernel* lastAtTopLevel = nullptr;
    for (const Kernel& kernel : code->definitions) {
        const Statement& statement = code->statements[kernel.statement];
        if (kernel.name != ref.kernel || (ref.line != 0 && !statement.lines.holds(ref.line)))
            continue;
        named.push_back(&kernel);
        const auto outer = statement.parent;
        if (!outer || (!code->statements[*outer].opensScope && !code->statements[*outer].parent))
            lastAtTopLevel = &kernel;
    }
    if (lastAtTopLevel != nullptr || named.size() == 1)
        return lastAtTopLevel != nullptr ? lastAtTopLevel : named.front();
    if (!named.empty())
        return badInput(
            phrase("holds several kernels named {}; name one of them:{}", ref.kernel, candidateList(sample, named)),
            sample.path());
    const std::string wanted = ref.line != 0 ? ref.kernel + '@' + std::to_string(ref.line) : ref.kernel;
    if (sample.kernels.empty())
        return badInput(phrase("holds no kernel named {}, nor any other", wanted), sample.path());
    return badInput(phrase("holds no kernel named {}; it has:{}", wanted, candidateList(sample, sample.kernels)),
                    sample.path());
}

std::string referenceTo(const Kernel& kernel, const Sample& sample) {
    const bool shared = std::ranges::any_of(
        sample.kernels, [&](const Kernel* other) { return other != &kernel && other->name == kernel.name; });
    return shared ? kernel.name + '@' + std::to_string(kernel.line) : kernel.name;
}

} // namespace kshelf
