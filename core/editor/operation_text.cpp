#include "core/editor/operation_text.h"

#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/checks/kernel/kernel_subject.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <array>

namespace kshelf::editor {
namespace {

using namespace ir;
using Passing = ir::ParameterInfo::Passing;

std::string describeRole(Role role) {
    switch (role) {
    case Role::Read:
        return phrase("is read");
    case Role::Write:
        return phrase("is written");
    case Role::ReadWrite:
        return phrase("is read and written");
    case Role::Scratch:
        return phrase("is used as scratch");
    default:
        return {};
    }
}

std::string describeSorts(const ParameterInfo& parameter) {
    constexpr std::array names{"any",    "tile", "group", "tensor", "register",
                               "scalar", "list", "str",   "dtype",  "TileType"};
    Strings sorts;
    for (const Sort sort : parameter.sorts) {
        if (sort != Sort::Enum)
            sorts.emplace_back(names.at(static_cast<std::size_t>(sort)));
    }
    std::ranges::copy(parameter.enums, std::back_inserter(sorts));
    Strings spaces;
    std::ranges::transform(parameter.spaces, std::back_inserter(spaces), spaceName);
    return boost::join(sorts, " / ") + (spaces.empty() ? "" : " (" + boost::join(spaces, ", ") + ')');
}

std::string describePipes(const OperationInfo& info) {
    Strings routes;
    for (const Route& route : info.routes)
        routes.push_back(fmt::format("{} → {}: {}", spaceName(route.from), spaceName(route.to), pipeName(route.pipe)));
    if (!routes.empty())
        return phrase("Its route decides its pipe: {}.", boost::join(routes, "; "));
    return info.pipe ? phrase("It runs on pipe {}.", pipeName(*info.pipe)) : std::string();
}

std::string describeDtypes(const DtypeRule& rule) {
    const std::string names = '`' + boost::join(rule.parameters, "`, `") + '`';
    return rule.dtypes.empty() ? phrase("{} have dtypes of one width.", names)
                               : phrase("The dtype of {} is one of {}.", names, boost::join(rule.dtypes, ", "));
}

std::string describeRow(const OperationInfo& info) {
    Strings parameters;
    for (const ParameterInfo& parameter : info.parameters)
        parameters.push_back(fmt::format("- `{}`: {}", parameter.name, describeParameter(parameter)));
    Strings parts{"```python\n" + signatureOf(info) + "\n```", info.description, describeVersion(info.only),
                  boost::join(parameters, "\n"), describePipes(info)};
    if (info.section != Section::None)
        parts.push_back(phrase("It belongs in a {} section.", sectionName(info.section)));
    std::ranges::transform(info.dtypes, std::back_inserter(parts), describeDtypes);
    std::erase(parts, "");
    return boost::join(parts, "\n\n");
}

} // namespace

std::string signatureOf(const OperationInfo& info) {
    Strings items;
    Passing previous = Passing::Either;
    for (const ParameterInfo& parameter : info.parameters) {
        if (previous == Passing::Position && parameter.passing != previous)
            items.emplace_back("/");
        if (parameter.passing == Passing::Keyword && previous != Passing::Keyword &&
            previous != Passing::OtherPositions)
            items.emplace_back("*");
        previous = parameter.passing;
        if (previous == Passing::OtherPositions || previous == Passing::OtherKeywords)
            items.push_back((previous == Passing::OtherKeywords ? "**" : "*") + parameter.name);
        else
            items.push_back(parameter.name + (parameter.isOptional ? "=..." : ""));
    }
    if (previous == Passing::Position)
        items.emplace_back("/");
    return checks::spelt(info.name) + '(' + boost::join(items, ", ") + ')';
}

std::string describeParameter(const ParameterInfo& parameter) {
    Strings parts{describeSorts(parameter), describeRole(parameter.role), describeVersion(parameter.only)};
    std::erase(parts, "");
    return boost::join(parts, "; ");
}

std::string describeOperation(std::string_view name) {
    Strings rows;
    for (const OperationInfo& info : operationTable()) {
        if (info.name == name)
            rows.push_back(describeRow(info));
    }
    return boost::join(rows, "\n\n---\n\n");
}

std::string describeVersion(const OnlyVersion& only) {
    return only.empty() ? std::string() : phrase("only in {}", versionTitle(only));
}

std::string codeSpan(std::string_view text) {
    const std::string shown = printable(squeeze(text));
    std::string fence = "`";
    while (boost::contains(shown, fence))
        fence += '`';
    return fence.size() == 1 ? fence + shown + fence : fence + ' ' + shown + ' ' + fence;
}

} // namespace kshelf::editor
