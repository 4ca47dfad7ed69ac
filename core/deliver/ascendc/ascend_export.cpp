#include "core/deliver/ascendc/ascend_export.h"

#include "core/ascendc/words.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/deliver/ascendc/ascend_excerpt.h"
#include "core/deliver/ascendc/sides.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {

using ascendc::Item;
using Kind = Item::Kind;

namespace {

SourcePtr fileBeside(const Sample& sample, const std::string& path) {
    return sample.snapshot ? sample.snapshot->file(path)
                           : std::make_shared<const SourceFile>(path, readText(path, path));
}

std::string whyLeftOut(const Program::Piece& piece) {
    const Item& item = *piece.item;
    if (item.isKernel())
        return describeRole(Role::Kernel);
    if (item.kind == Kind::Include)
        return piece.isLocalInclude || kindOfHeader(item) == HeaderKind::Standard
                   ? phrase("a header that the kernel does not use")
                   : phrase("a header for the host");
    if (item.launches)
        return phrase("host code that launches a kernel");
    if (isHostCode(item))
        return phrase("host code");
    return item.hasDeviceCode ? phrase("device code that the kernel does not use")
                              : phrase("a definition that the kernel does not use");
}

std::vector<LeftOut> leftOutOf(const Program& program, const Needs& needs, const Excerpt& excerpt) {
    std::vector<LeftOut> items;
    for (std::size_t i = 0; i < program.pieces().size(); ++i) {
        const Program::Piece& piece = program.pieces()[i];
        const Statement& statement = program.main().code()->statements[piece.root];
        const bool named =
            piece.item->isDeclaration() || piece.item->kind == Kind::Include || piece.item->kind == Kind::Macro;
        if (piece.file == &program.main() && named && !needs.pieces.contains(i) &&
            !excerpt.takenLines[statement.lines.first])
            items.push_back({statement.lines,
                             piece.item->name.empty() ? statement.label(program.main().text()) : piece.item->name,
                             whyLeftOut(piece)});
    }
    for (const int line : excerpt.scrubbedLines)
        items.push_back({{line, line}, phrase("validation claim"), phrase("a copy inherits no validation")});
    std::stable_sort(items.begin(), items.end(),
                     [](const LeftOut& a, const LeftOut& b) { return a.lines.first < b.lines.first; });
    return items;
}

std::vector<Caution> cautionsOf(const Sample& sample, const Program& program, const Kernel& kernel,
                                const Needs& needs) {
    std::vector<Caution> cautions = needs.cautions;
    const auto add = [&](int line, std::string message) {
        if (std::ranges::none_of(cautions, [&](const Caution& known) { return known.message == message; }))
            cautions.push_back({line, std::move(message)});
    };
    for (const std::size_t index : needs.pieces) {
        const Program::Piece& piece = program.pieces()[index];
        const auto unread = program.unreadHeaders().find(piece.item->name);
        if (piece.item->kind == Kind::Include && unread != program.unreadHeaders().end())
            add(program.lineOf(index), phrase("`{}` could not be read, so its `#include` is kept: {}", piece.item->name,
                                              unread->second.message()));
        else if (piece.item->kind == Kind::Include && kindOfHeader(*piece.item) == HeaderKind::Unknown)
            add(program.lineOf(index),
                phrase(
                    "`{}` was not found beside the sample, so its `#include` is kept: keep that header on the include path.",
                    piece.item->name));
        else if (piece.file != &program.main() && piece.item->isDeclaration())
            add(program.lineOf(index), phrase("What the kernel needs of `{}` is copied into the export.",
                                              fs::path(piece.file->path()).filename().string()));
        if (piece.item->isKernel() && piece.item->name != kernel.name)
            add(program.lineOf(index),
                phrase("The kernel uses the kernel `{}`, so that is kept too.", piece.item->name));
    }
    if (entryTypeOf(kernel).empty())
        add(kernel.line, untypedEntryWarning(kernel.name));
    if (const Strings macros = buildMacrosOf(sample, program, needs); !macros.empty())
        add(kernel.line, phrase("The code depends on `{}`, which the sample leaves to its build: define that in yours.",
                                boost::join(macros, "`, `")));
    std::stable_sort(cautions.begin(), cautions.end(), [](const auto& a, const auto& b) { return a.line < b.line; });
    return cautions;
}

} // namespace

Program programOf(const Sample& sample) {
    return {sample.source, [&](const std::string& path) { return fileBeside(sample, path); }};
}

Strings buildMacrosOf(const Sample& sample, const Program& program, const Needs& needs) {
    static const Regex definition(R"((?:-D|[\s:"])([A-Z][A-Z0-9_]*)=)");
    Strings macros = needs.buildMacros;
    const SourcePtr build =
        fileBeside(sample, joinPath(fs::path(sample.path()).parent_path().string(), "CMakeLists.txt"));
    for (const Strings& match : definition.all(build->text())) {
        if (needs.names.contains(match[1]) && !program.binds(match[1]))
            appendOnce(macros, match[1]);
    }
    return macros;
}

Result<Extraction> extractAscendKernel(const Sample& sample, const Program& program, const Kernel& kernel,
                                       const std::string& name, const std::vector<std::size_t>& hostRoots) {
    if (name != kernel.name && (!ascendc::isIdentifier(name) || name == "main"))
        return refusal(phrase("\"{}\" is not a free C++ identifier, so it cannot name a kernel", name));
    const auto needs = needsOf(program, kernel, hostRoots);
    if (!needs)
        return Failure(needs.error());
    const bool taken = needs->names.contains(name) || std::ranges::any_of(needs->pieces, [&](std::size_t piece) {
                           return contains(program.item(piece).binds, name);
                       });
    if (name != kernel.name && taken)
        return refusal(phrase("\"{}\" already names something that the kernel needs", name), sample.path());
    Extraction extraction{.excerpt = ascendExcerptOf(program, *needs, kernel, name),
                          .cautions = cautionsOf(sample, program, kernel, *needs)};
    extraction.leftOut = leftOutOf(program, *needs, extraction.excerpt);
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
