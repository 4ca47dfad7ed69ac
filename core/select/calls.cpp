#include "core/select/calls.h"

#include "core/anatomy/anatomy.h"
#include "core/base/phrase.h"
#include "core/ir/operation_table.h"

#include <QAnyStringView>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// `operation` may carry its axis: "sum(dim=1)".
bool isCalled(std::string_view operation, std::string_view name) {
    const bool isPrefix = name.ends_with('*');
    name.remove_suffix(isPrefix ? 1 : 0);
    operation = operation.substr(0, isPrefix ? name.size() : operation.find('('));
    return operation.size() == name.size() && QAnyStringView::compare(operation, name, Qt::CaseInsensitive) == 0;
}

/// The operations whose last word shares most with that of `name`.
Strings nearestOperations(std::string_view name) {
    constexpr std::size_t leastShared = 3;
    constexpr std::size_t mostNamed = 6;
    const auto lastWord = [](std::string_view whole) { return whole.substr(whole.rfind('.') + 1); };
    const std::string_view typed = lastWord(name);
    std::size_t most = leastShared;
    Strings nearest;
    for (const ir::OperationInfo& operation : ir::operationTable()) {
        const std::string_view word = lastWord(operation.name);
        const std::size_t shared =
            boost::contains(word, typed) ? typed.size() : std::ranges::mismatch(word, typed).in1 - word.begin();
        if (shared > most)
            nearest.clear();
        if (shared >= most)
            appendOnce(nearest, operation.name);
        most = std::max(most, shared);
    }
    std::ranges::stable_sort(nearest, {}, [&](const std::string& each) { return lastWord(each).size(); });
    nearest.resize(std::min(nearest.size(), mostNamed));
    return nearest;
}

/// A kernel may call an operation that is newer than the table.
bool isOperation(std::string_view name, const Catalogue& catalogue) {
    return std::ranges::any_of(ir::operationTable(), [&](const auto& row) { return isCalled(row.name, name); }) ||
           std::ranges::any_of(catalogue.samples, [&](const Sample& sample) {
               return std::ranges::any_of(sample.kernels, [&](const Kernel* kernel) {
                   return callsOneOf(sample, *kernel, name).value_or(false);
               });
           });
}

} // namespace

std::optional<bool> callsOneOf(const Sample& sample, const Kernel& kernel, std::string_view names) {
    const AnatomyPtr& anatomy = sample.source->anatomyOf(kernel);
    if (!anatomy)
        return std::nullopt;
    for (const std::string_view name : split(names, ',')) {
        if (std::ranges::any_of(anatomy->operations, [&](const std::string& call) { return isCalled(call, name); }))
            return true;
    }
    return anatomy->function->isComplete() ? std::optional(false) : std::nullopt;
}

std::optional<Error> unknownCallIn(std::string_view names, const Catalogue& catalogue) {
    for (const std::string_view name : split(names, ',')) {
        if (isOperation(name, catalogue))
            continue;
        const Strings nearest = nearestOperations(name);
        return Error{.cause = nearest.empty()
                                  ? phrase("there is no operation \"{}\"; name one as the code does, such as matmul "
                                           "or vf.exp",
                                           name)
                                  : phrase("there is no operation \"{}\"; these are near: {}", name,
                                           boost::join(nearest, ", "))};
    }
    return std::nullopt;
}

} // namespace kshelf
