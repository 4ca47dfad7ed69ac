#include "core/base/text.h"
#include "core/checks/kernel/analysis/names.h"
#include "core/checks/kernel/kernel_subject.h"

#include <boost/algorithm/string/join.hpp>

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

using Passing = ParameterInfo::Passing;

std::string sortName(Sort sort) {
    switch (sort) {
    case Sort::Tile:
        return phrase("a tile");
    case Sort::Group:
        return phrase("a tile group");
    case Sort::Tensor:
        return phrase("a tensor");
    case Sort::Register:
        return phrase("a register");
    case Sort::Scalar:
        return phrase("a scalar");
    case Sort::List:
        return phrase("a list");
    case Sort::Text:
        return phrase("a string");
    case Sort::Dtype:
        return phrase("a dtype");
    default:
        return "`pl.TileType`";
    }
}

std::string whatItTakes(const ParameterInfo& parameter) {
    Strings sorts;
    for (const Sort sort : parameter.sorts) {
        if (sort != Sort::Enum)
            sorts.push_back(sortName(sort));
    }
    for (const std::string& name : parameter.enums)
        sorts.push_back(phrase("a member of `{}`", spelt(name)));
    return boost::join(sorts, phrase(" or "));
}

void examineSort(const KernelSubject& subject, const Operation& operation, const Argument& argument,
                 const ParameterInfo& parameter, Outcome& outcome) {
    const auto sort = sortOf(subject.function, argument.value);
    if (!sort || parameter.takes(Sort::Any))
        return;
    const std::string_view text = argument.value->text;
    if (*sort == Sort::Enum ? contains(parameter.enums, text.substr(0, text.find('.'))) : parameter.takes(*sort))
        return;
    subject.report(outcome, operation,
                   phrase("`{}` of `{}` must be {}, not {}.", parameter.name, spelt(operation.name),
                          whatItTakes(parameter),
                          *sort == Sort::Enum ? fmt::format("`{}`", spelt(text)) : sortName(*sort)),
                   argument.span);
}

void reportKeyword(const KernelSubject& subject, const Operation& operation, const Argument& argument,
                   Outcome& outcome) {
    std::vector<std::string_view> keywords;
    for (const ParameterInfo& parameter : operation.info->parameters) {
        if ((parameter.passing == Passing::Either || parameter.passing == Passing::Keyword) &&
            operation.find(parameter.name) == nullptr)
            keywords.emplace_back(parameter.name);
    }
    const std::string_view nearest = nearestTo(argument.keyword, keywords);
    const std::size_t begin =
        operation.span.begin +
        subject.function.textOf({operation.span.begin, argument.span.begin}).rfind(argument.keyword);
    const bool isWritten = begin >= operation.span.begin && begin < argument.span.begin; // and does not come by `**`
    const Span span = isWritten ? Span{begin, begin + argument.keyword.size()} : argument.span;
    Finding& finding =
        subject.report(outcome, operation,
                       nearest.empty() ? phrase("`{}` takes no keyword `{}`.", spelt(operation.name), argument.keyword)
                                       : phrase("`{}` takes no keyword `{}`. The nearest is `{}`.",
                                                spelt(operation.name), argument.keyword, nearest),
                       span);
    if (!nearest.empty() && isWritten)
        finding.fix = subject.replacement(span, std::string(nearest));
}

/// False if the argument has no parameter.
bool examineArgument(const KernelSubject& subject, const Operation& operation, const Argument& argument,
                     Outcome& outcome) {
    const auto& parameters = operation.info->parameters;
    if (!argument.keyword.empty() && !parameters.empty() && parameters.back().passing == Passing::OtherKeywords)
        return true;
    const ParameterInfo* parameter = operation.info->parameter(argument.parameter);
    if (parameter == nullptr && argument.keyword.empty()) {
        subject.report(
            outcome, operation,
            phrase("`{}` takes at most {} positional arguments.", spelt(operation.name),
                   std::ranges::count_if(parameters,
                                         [](const ParameterInfo& each) { return each.passing <= Passing::Either; })),
            argument.span);
        return false;
    }
    if (parameter == nullptr || (!argument.keyword.empty() && (parameter->passing == Passing::Position ||
                                                               parameter->passing == Passing::OtherPositions))) {
        reportKeyword(subject, operation, argument, outcome);
        return false;
    }
    if (parameter->passing != Passing::OtherPositions &&
        &*std::ranges::find(operation.arguments, argument.parameter, &Argument::parameter) != &argument)
        subject.report(outcome, operation, phrase("`{}` is given `{}` twice.", spelt(operation.name), parameter->name),
                       argument.span);
    else
        examineSort(subject, operation, argument, *parameter, outcome);
    return true;
}

void examineCall(const KernelSubject& subject, const Operation& operation, Outcome& outcome) {
    if (!std::ranges::all_of(operation.arguments, [&](const Argument& argument) {
            return examineArgument(subject, operation, argument, outcome);
        }))
        return;
    Strings missing;
    for (const ParameterInfo& parameter : operation.info->parameters) {
        if (!parameter.isOptional &&
            std::ranges::find(operation.arguments, parameter.name, &Argument::parameter) == operation.arguments.end())
            missing.push_back(fmt::format("`{}`", parameter.name));
    }
    if (!missing.empty())
        subject.report(outcome, operation,
                       phrase("`{}` is not given {}.", spelt(operation.name), boost::join(missing, ", ")));
}

void examineJitOptions(const KernelSubject& subject, Outcome& outcome) {
    static const std::vector<std::string_view> keywords{
        "arch", "auto_mutex", "compile_timeout", "datatype", "name", "pipeline", "sanitizer", "target", "tiling_key"};
    const Function& function = subject.function;
    for (const std::string_view keyword : function.options->names) {
        if (std::ranges::count(keywords, keyword) != 0)
            continue;
        const std::string_view nearest = nearestTo(keyword, keywords);
        const std::size_t begin = function.textOf({0, function.nameSpan.begin}).rfind(std::string(keyword) + '=');
        const bool isWritten = begin != std::string_view::npos;
        const Span span = isWritten ? Span{begin, begin + keyword.size()} : function.nameSpan;
        Finding& finding = subject.report(outcome, span,
                                          nearest.empty() ? phrase("`{}` takes no keyword `{}`.", spelt("jit"), keyword)
                                                          : phrase("`{}` takes no keyword `{}`. The nearest is `{}`.",
                                                                   spelt("jit"), keyword, nearest));
        if (!nearest.empty() && isWritten)
            finding.fix = subject.replacement(span, std::string(nearest));
    }
}

/// How many slots an argument of `make_tile_group` asks for. One address, or no ids, will do for any number.
std::optional<long long> slotCountOf(const Argument& argument) {
    if (argument.parameter == "depth")
        return argument.value->asInteger();
    if (isOneOf(argument.parameter, {"addrs", "mutex_ids"}) && argument.value->is(Kind::List) &&
        !argument.value->items.empty())
        return std::ssize(argument.value->items);
    return std::nullopt;
}

void examineSlotCounts(const KernelSubject& subject, const Operation& declaration, Outcome& outcome) {
    std::string_view first;
    long long expected = 0;
    for (const Argument& argument : declaration.arguments) {
        const auto count = slotCountOf(argument);
        if (count && first.empty()) {
            first = argument.parameter;
            expected = *count;
        } else if (count && *count != expected) {
            subject.report(outcome, declaration,
                           phrase("The number of slots is {} by `{}`, but {} by `{}`.", expected, first, *count,
                                  argument.parameter),
                           argument.span);
            return;
        }
    }
}

void examineSlotIndexes(const KernelSubject& subject, Outcome& outcome) {
    std::set<Value> reported;
    for (const Operation& operation : subject.function.operations) {
        for (const Argument& argument : operation.arguments) {
            if (!argument.value->is(Kind::Slot))
                continue;
            const Tile& tile = subject.function.tiles[argument.value->integer];
            const long long index = argument.value->items[0]->asInteger().value_or(0);
            const long long count = std::ssize(tile.slotList);
            if (count != 0 && (index < 0 || index >= count) && reported.insert(argument.value).second)
                subject.report(outcome, argument.span,
                               phrase("`{}` has no slot {}: its slots run from 0 to {}.", tile.name, index, count - 1));
        }
    }
}

void checkWrongArguments(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    examineJitOptions(subject, outcome);
    examineSlotIndexes(subject, outcome);
    for (const Operation& operation : subject.function.operations) {
        if (operation.info == nullptr || !operation.hasAllArguments) {
            subject.skip(outcome, operation.span);
            continue;
        }
        ++outcome.examined;
        examineCall(subject, operation, outcome);
        if (operation.name == "make_tile_group")
            examineSlotCounts(subject, operation, outcome);
    }
}

} // namespace

KernelCheck wrongArguments() {
    return {
        {.name = "wrong-arguments",
         .severity = Severity::Error,
         .summary = phrase(
             "An operation is given too few or too many arguments, an unknown keyword, or the wrong sort of value."),
         .reason = phrase(
             "The compiler refuses such a call, or its back end fails on it. A common case is the order of `store`, which takes the tensor first, and `load`, which takes the tile first."),
         .remedy = phrase("Call the operation as its parameters ask.")},
        checkWrongArguments};
}

} // namespace kshelf::checks
