#include "core/deliver/ascendc/ascend_export.h"

#include "core/ascendc/words.h"
#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/deliver/ascendc/ascend_excerpt.h"
#include "core/deliver/ascendc/sides.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <filesystem>

namespace kshelf {

using ascendc::Item;
using ascendc::Reference;
using ItemKind = Item::Kind;

namespace {

SourcePtr fileBeside(const Sample& sample, const std::string& path) {
    return sample.snapshot ? sample.snapshot->file(path)
                           : std::make_shared<const SourceFile>(path, readText(path, path));
}

std::string whyLeftOut(const Item& item) {
    if (item.isKernel())
        return phrase("another kernel");
    if (item.kind == ItemKind::Include)
        return kindOfHeader(item) == HeaderKind::Standard ? phrase("a header that the kernel does not use")
                                                          : phrase("a header for the host");
    if (item.launches)
        return phrase("host code that launches a kernel");
    if (isHostCode(item))
        return phrase("host code");
    return item.hasDeviceCode ? phrase("device code that the kernel does not use")
                              : phrase("a definition that the kernel does not use");
}

std::vector<LeftOut> leftOutOf(const Program& program, const Excerpt& excerpt) {
    std::vector<LeftOut> items;
    for (const Item& item : program.items) {
        const LineRange lines{program.placeAt(item.span.begin).mainLine, program.placeAt(item.span.end).mainLine};
        const bool named = item.isDeclaration() || item.kind == ItemKind::Include || item.kind == ItemKind::Macro;
        if (named && program.segmentAt(item.span.begin).includeLine == 0 && !excerpt.takenLines[lines.first])
            items.push_back({lines, item.name.empty() ? shorten(squeeze(item.span.in(*program.text)), 60) : item.name,
                             whyLeftOut(item)});
    }
    for (const auto& [line, header] : program.localIncludes) {
        if (!excerpt.takenLines[line])
            items.push_back({{line, line}, header, phrase("a header that the kernel does not use")});
    }
    for (const int line : excerpt.scrubbedLines)
        items.push_back({{line, line}, phrase("validation claim"), phrase("a copy inherits no validation")});
    std::ranges::stable_sort(items, {}, [](const LeftOut& item) { return item.lines.first; });
    return items;
}

std::vector<Caution> cautionsOf(const Sample& sample, const Program& program, const Kernel& kernel,
                                const Needs& needs) {
    std::vector<Caution> cautions;
    const auto add = [&](std::size_t offset, std::string message) {
        if (std::ranges::count(cautions, message, &Caution::message) == 0)
            cautions.push_back({program.placeAt(offset).mainLine, std::move(message)});
    };
    const Item& entry = program.items[needs.entry];
    for (const std::size_t index : needs.items) {
        const Item& item = program.items[index];
        const Program::Segment& segment = program.segmentAt(item.span.begin);
        if (item.kind == ItemKind::Include && kindOfHeader(item) == HeaderKind::Unknown)
            add(item.span.begin,
                phrase(
                    "`{}` was not found beside the sample, so its `#include` is kept: keep that header on the include path.",
                    item.name));
        else if (segment.includeLine > 0 && item.isDeclaration())
            add(item.span.begin, phrase("What the kernel needs of `{}` is copied into the export.",
                                        std::filesystem::path(segment.file->path()).filename().string()));
        if (item.isKernel() && item.name != entry.name)
            add(item.span.begin,
                item.span.begin < entry.span.end && entry.span.begin < item.span.end
                    ? phrase("The same macro call makes the kernel `{}`, so that is kept too.", item.name)
                    : phrase("The kernel uses the kernel `{}`, so that is kept too.", item.name));
    }
    for (const Reference* read : needs.takenAsSdk)
        add(read->offset,
            phrase("`{}` is taken to be the library's function; the host function of that name is left out.",
                   read->name));
    const Strings macros = buildMacrosOf(sample, needs);
    Strings unresolved;
    for (const Reference* read : needs.unresolved) {
        if (std::ranges::count(macros, read->name) == 0)
            unresolved.push_back(read->name);
    }
    if (!unresolved.empty())
        add(needs.unresolved.front()->offset,
            phrase("The export does not declare `{}`, and the SDK is not known to: a header or your build must.",
                   boost::join(unresolved, "`, `")));
    if (entry.name != kernel.name)
        add(entry.nameSpan.begin, phrase("A macro of a header names this kernel `{}`.", entry.name));
    if (!macros.empty())
        add(entry.nameSpan.begin,
            phrase("The code depends on `{}`, which the sample leaves to its build: define that in yours.",
                   boost::join(macros, "`, `")));
    std::ranges::stable_sort(cautions, {}, &Caution::line);
    return cautions;
}

Result<void> checkNewName(const Program& program, const Needs& needs, const std::string& name) {
    const Item& entry = program.items[needs.entry];
    if (!ascendc::isIdentifier(name) || name == "main")
        return refusal(phrase("\"{}\" is not a free C++ identifier, so it cannot name a kernel", name));
    for (const std::size_t index : needs.items) {
        const Item& item = program.items[index];
        const Program::Place place = program.placeAt(item.span.begin);
        if (needs.names.contains(name) || std::ranges::count(item.binds, name) > 0)
            return refusal(phrase("\"{}\" already names something that the kernel needs", name), program.main().path());
        const bool isEntry = item.has("__global__") && item.name == entry.name;
        if (isEntry && item.nameSpan.in(*program.text) != entry.name)
            return refusal(phrase("`{}` cannot be renamed: its name comes from `{}`", entry.name,
                                  shorten(squeeze(item.nameSpan.in(*program.text)), 60)),
                           place.file->path(), place.line);
        if (!isEntry && entry.nameSpan.in(*program.text) == entry.name &&
            !std::ranges::binary_search(item.declares, entry.name) &&
            std::ranges::any_of(
                item.reads, [&](const Reference& read) { return read.name == entry.name && read.qualifier.empty(); }))
            return refusal(phrase("`{}` cannot be renamed: code that it needs uses that name", entry.name),
                           place.file->path(), place.line);
    }
    return {};
}

} // namespace

Result<Program> programOf(const Sample& sample) {
    return readProgram(sample.source, [&](const std::string& path) { return fileBeside(sample, path); });
}

std::string buildFileOf(const Sample& sample) {
    static const Regex comment("#.*");
    const auto path = std::filesystem::path(sample.path()).replace_filename("CMakeLists.txt");
    return comment.replaced(fileBeside(sample, path.string())->text(), "");
}

Strings buildMacrosOf(const Sample& sample, const Needs& needs) {
    static const Regex definition(R"((?:-D|[\s:"])([A-Z][A-Z0-9_]*)=)");
    Strings macros = needs.buildMacros;
    for (const Strings& match : definition.all(buildFileOf(sample))) {
        if (std::ranges::count(needs.unresolved, match[1], &Reference::name) > 0)
            appendOnce(macros, match[1]);
    }
    return macros;
}

Result<Extraction> extractAscendKernel(const Sample& sample, const Kernel& kernel, const std::string& name) {
    auto extraction = programOf(sample).and_then([&](const Program& program) {
        return needsOf(program, kernel).and_then([&](const Needs& needs) {
            return extractAscendKernel(sample, kernel, name, program, needs);
        });
    });
    if (extraction && entryTypeOf(kernel).empty())
        extraction->cautions.push_back({kernel.line, untypedEntryWarning(kernel.name)});
    return extraction;
}

Result<Extraction> extractAscendKernel(const Sample& sample, const Kernel& kernel, const std::string& name,
                                       const Program& program, const Needs& needs) {
    const auto newName = name != kernel.name ? std::optional(name) : std::nullopt;
    if (const auto checked = newName ? checkNewName(program, needs, name) : Result<void>(); !checked)
        return Failure(checked.error());
    for (const std::size_t index : needs.items) {
        const Item& item = program.items[index];
        const Program::Place place = program.placeAt(item.span.begin);
        if (item.kind == ItemKind::Include && !item.reads.empty())
            return refusal(phrase("the macro `{}` chooses a header, which cannot be copied in", item.name),
                           place.file->path(), place.line);
    }
    Extraction extraction{.excerpt = ascendExcerptOf(program, needs, newName),
                          .cautions = cautionsOf(sample, program, kernel, needs)};
    extraction.leftOut = leftOutOf(program, extraction.excerpt);
    if (const auto split = ascendc::splitUnit(extraction.excerpt.code, {}); !split)
        return refusal(phrase("`{}` cannot be taken out whole: {}", kernel.name, split.error().cause), sample.path(),
                       kernel.line);
    return extraction;
}

std::string untypedEntryWarning(const std::string& kernel) {
    return phrase(
        "`{}` is marked only `__aicore__`. The ASC build may need an explicit type: `__vector__`, `__cube__` or `__mix__(1, 2)`.",
        kernel);
}

} // namespace kshelf
