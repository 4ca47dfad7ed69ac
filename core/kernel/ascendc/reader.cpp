#include "core/kernel/ascendc/reader.h"

#include "core/ascendc/code.h"
#include "core/ascendc/unit.h"
#include "core/ascendc/words.h"
#include "core/base/phrase.h"
#include "core/kernel/ascendc/parameters.h"
#include "core/kernel/ascendc/pointers.h"
#include "core/kernel/languages.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <map>

namespace kshelf {

using ascendc::Code;
using ascendc::Item;

namespace {

constexpr std::size_t mostSteps = 8;    // a test can launch one kernel hundreds of times
constexpr std::size_t mostTraced = 200; // each trace looks at the whole file

Role roleOf(const Item& item) {
    if (item.isKernel())
        return Role::Kernel;
    if (item.kind == Item::Kind::Include)
        return Role::Import;
    if (item.launches)
        return Role::Wrapper;
    if (item.kind == Item::Kind::Function)
        return item.hasDeviceCode ? Role::DeviceHelper : Role::Function;
    return item.kind == Item::Kind::Type ? Role::Class : item.binds.empty() ? Role::Other : Role::Constant;
}

/// CUDA has `__global__` too.
bool usesAscendC(const Item& item) {
    return item.name == "kernel_operator.h" || std::ranges::any_of(item.reads, [](const ascendc::Reference& read) {
               return isOneOf(read.name, {"__aicore__", "__gm__", "GM_ADDR", "__vector__", "__cube__", "__mix__"});
           });
}

/// What the launching function last assigned to a name; else the text itself.
std::string valueAt(const Code& code, ascendc::Range expression) {
    for (std::size_t i = expression.begin; i-- > 0 && expression.end == expression.begin + 1;) {
        if (code[i] != code[expression.begin] || code[i + 1] != "=")
            continue;
        std::size_t end = i;
        while (end < expression.begin && code[end] != ";")
            ++end;
        return code.text({i + 2, end});
    }
    return code.text(expression);
}

void addSteps(const Code& code, const ascendc::Launch& launch, const LineIndex& lines, Kernel& kernel) {
    const auto add = [&](ascendc::Range range, std::string meaning) {
        if (std::ranges::none_of(kernel.driverSteps, [&](const DriverStep& step) { return step.meaning == meaning; }))
            kernel.driverSteps.push_back(
                {lines.lineAt(code.token(range.begin).span.begin), std::move(meaning), shorten(code.text(range), 140)});
    };
    for (std::size_t i = 0; i < launch.name; ++i) {
        const auto arguments = code[i].starts_with("aclrtMemset") ? code.itemsIn(i + 1) : std::vector<ascendc::Range>();
        for (std::size_t n = 0; arguments.size() > 2 && n < std::min(launch.arguments.size(), kernel.parameters.size());
             ++n) {
            if (code[launch.arguments[n].end - 1] == code[arguments[0].end - 1])
                add({i, code.partner(i + 1) + 1}, phrase("`{}` is filled with the byte `{}` before the launch",
                                                         kernel.parameters[n].name, code.text(arguments[2])));
        }
    }
    const ascendc::Range whole{launch.name, launch.end + 1};
    if (!launch.configuration.empty())
        add(whole,
            phrase("Launched with the core count `{}`", shorten(valueAt(code, launch.configuration.front()), 80)));
    const std::size_t ubPosition = entryTypeOf(kernel) == "simt" ? 2 : 1;
    if (ubPosition < launch.configuration.size()) {
        if (const std::string size = valueAt(code, launch.configuration[ubPosition]); !isOneOf(size, {"0", "nullptr"}))
            add(whole, phrase("Launched with `{}` bytes of dynamic UB", shorten(size, 80)));
    }
    Strings instance;
    for (const ascendc::Range argument : launch.templateArguments)
        instance.push_back(valueAt(code, argument));
    if (!instance.empty())
        add(whole, phrase("Instantiated as `<{}>`", shorten(boost::join(instance, ", "), 120)));
}

void addDriverSteps(std::string_view text, const LineIndex& lines, KernelFile& file) {
    std::multimap<std::string_view, Kernel*> kernels;
    for (Kernel& kernel : file.definitions)
        kernels.emplace(kernel.name, &kernel);
    for (const Item& item : file.unit->items) {
        const Code code(text, item.launches ? item.span : Span());
        std::map<const Kernel*, std::size_t> seen;
        for (const ascendc::Launch& launch : code.launches()) {
            for (auto [named, end] = kernels.equal_range(code[launch.name]); named != end; ++named) {
                if (seen[named->second]++ < mostSteps && named->second->driverSteps.size() < mostSteps)
                    addSteps(code, launch, lines, *named->second);
            }
        }
    }
}

Kernel kernelOf(const Item& item, std::size_t index, const LineIndex& lines) {
    Kernel kernel{.name = item.name,
                  .dialect = ascendcDialect,
                  .line = lines.lineAt(item.nameSpan.begin),
                  .nameSpan = item.nameSpan,
                  .statement = index,
                  .parameters = ascendParameters(item.parameterList),
                  .templateParameters = ascendParameters(item.templateList)};
    for (const std::string& word : item.qualifiers) {
        if (ascendc::isAttribute(word.substr(0, word.find('('))))
            kernel.qualifiers.push_back(word);
    }
    describeLaunch(kernel);
    return kernel;
}

} // namespace

Result<KernelFile> readAscendFile(std::string_view text, const std::string& path) {
    auto unit = ascendc::splitUnit(text, path);
    if (!unit)
        return Failure(unit.error());
    KernelFile file{.unit = std::make_shared<const ascendc::Unit>(std::move(*unit))};
    const LineIndex lines(text);
    const bool isAscend = path.ends_with(".asc") || std::ranges::any_of(file.unit->items, usesAscendC);
    for (const Item& item : file.unit->items) {
        if (item.isKernel() && isAscend) {
            file.definitions.push_back(kernelOf(item, file.statements.size(), lines));
            if (file.definitions.size() <= mostTraced)
                traceAscendPointers(text, *file.unit, file.definitions.back());
        }
        file.statements.push_back(
            {.span = item.span, .lines = lines.linesOf(item.span), .role = roleOf(item), .binds = item.binds});
    }
    addDriverSteps(text, lines, file);
    return file;
}

} // namespace kshelf
