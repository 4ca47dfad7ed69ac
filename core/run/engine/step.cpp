// A step's arguments and findings.
#include "core/run/model/step.h"

#include "core/base/phrase.h"
#include "core/run/engine/device.h"
#include "core/run/engine/halt.h"

#include <algorithm>

namespace kshelf::run {
namespace {

/// Arguments past the 64th share a bit.
std::uint64_t bitOf(std::size_t argument) {
    return std::uint64_t{1} << std::min<std::size_t>(argument, 63);
}

/// Names such as `src0` and `src1` differ at the end, and a call to compare them costs more than the rest of a search.
bool isSameName(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a.empty() || (a.back() == b.back() && std::ranges::mismatch(a, b).in1 == a.end()));
}

} // namespace

Step::Step(Core& core, std::size_t operation, std::span<const Operand> arguments, std::span<const Operand> targets)
    : m_core(core), m_number(operation), m_operation(core.device().function().operations[operation]),
      m_arguments(arguments), m_targets(targets) {}

const ir::Function& Step::function() const {
    return m_core.device().function();
}

const Operand* Step::find(std::string_view parameter) {
    for (std::size_t index = 0; index < m_operation.arguments.size(); ++index) {
        if (isSameName(m_operation.arguments[index].parameter, parameter)) {
            m_asked |= bitOf(index);
            return std::holds_alternative<std::monostate>(m_arguments[index]) ? nullptr : &m_arguments[index];
        }
    }
    return nullptr;
}

std::vector<const Operand*> Step::all(std::string_view parameter) {
    std::vector<const Operand*> operands;
    for (std::size_t index = 0; index < m_operation.arguments.size(); ++index) {
        if (isSameName(m_operation.arguments[index].parameter, parameter)) {
            m_asked |= bitOf(index);
            operands.push_back(&m_arguments[index]);
        }
    }
    return operands;
}

template <typename Sort>
const Sort& Step::require(std::string_view parameter) {
    const Sort* const value = std::get_if<Sort>(find(parameter));
    if (value == nullptr)
        halt(Fault::NotModelled, phrase("The `{}` of `{}` is missing, or is not of a sort that the model takes.",
                                        parameter, m_operation.name));
    return *value;
}

const TileView& Step::tile(std::string_view parameter) {
    return require<TileView>(parameter);
}

const TensorView& Step::tensor(std::string_view parameter) {
    return *require<std::shared_ptr<const TensorView>>(parameter);
}

const Register& Step::vector(std::string_view parameter) {
    return *require<std::shared_ptr<const Register>>(parameter);
}

const Scalar& Step::scalar(std::string_view parameter) {
    return require<Scalar>(parameter);
}

long long Step::integer(std::string_view parameter) {
    return integerOf(scalar(parameter));
}

long long Step::integer(std::string_view parameter, long long otherwise) {
    return find(parameter) != nullptr ? integer(parameter) : otherwise;
}

long long Step::integerOf(const Operand& operand) {
    return m_core.frame().integerOf(operand);
}

std::vector<long long> Step::integers(std::string_view parameter) {
    const Operand* const given = find(parameter);
    std::vector<long long> values;
    for (const Operand& item : given != nullptr ? itemsOf(*given) : std::span<const Operand>())
        values.push_back(integerOf(item));
    return values;
}

std::string_view Step::option(std::string_view parameter, std::string_view otherwise) {
    if (find(parameter) == nullptr)
        return otherwise;
    const std::string_view text = require<Word>(parameter).text;
    return text.substr(text.rfind('.') + 1);
}

std::optional<Dtype> Step::dtype(std::string_view parameter) {
    if (find(parameter) == nullptr)
        return std::nullopt;
    const std::string_view word = require<Word>(parameter).text;
    const auto named = m_core.device().dtypeOfWord(word);
    if (!named)
        lacks(fmt::format("{}={}", parameter, word));
    return named;
}

bool Step::needsValues() const {
    return m_core.device().replays() == nullptr;
}

void Step::requireDefined(Origin origin) {
    m_core.requireDefined(origin);
}

Origin Step::undefinedHere() {
    return m_core.device().log().originFor(m_number, {});
}

std::any& Step::stateSlot(std::type_index type, bool isOfCall) {
    if (Replays* const replays = m_core.device().replays(); replays != nullptr && !isOfCall)
        replays->noteState();
    return m_core.stateSlot(type, isOfCall);
}

void Step::report(Fault fault, std::string message, std::optional<std::size_t> other) {
    const auto otherSpan = other ? std::optional(function().operations[*other].span) : std::nullopt;
    if (Log& log = m_core.device().log(); log.isNew(fault, m_operation.span, otherSpan))
        log.add(fault, m_operation.span, m_core.place(), std::move(message), otherSpan, phrase("The other access."));
}

void Step::warn(Fault fault, std::string message, std::string remedy) {
    m_core.device().log().warn(fault, m_operation.span, m_core.place(), std::move(message), std::move(remedy));
}

void Step::halt(Fault fault, std::string message) {
    throw Halt{fault, std::move(message)};
}

void Step::lacks(std::string_view what) {
    halt(Fault::NotModelled, phrase("The model lacks `{}` with `{}`.", m_operation.name, what));
}

void Step::print(std::string_view text) {
    m_core.device().print(text);
}

Operand Step::finish() {
    for (std::size_t index = 0; index < m_operation.arguments.size(); ++index) {
        const ir::Argument& argument = m_operation.arguments[index];
        if ((m_asked & bitOf(index)) == 0 && !std::holds_alternative<std::monostate>(m_arguments[index]))
            lacks(argument.keyword.empty() ? std::string(function().textOf(argument.span))
                                           : fmt::format("{}={}", argument.keyword, function().textOf(argument.span)));
    }
    return std::move(m_result);
}

} // namespace kshelf::run
