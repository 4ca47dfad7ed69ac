#include "core/anatomy/anatomy.h"

#include "core/anatomy/traversal.h"
#include "core/ir/buffers.h"
#include "core/ir/operation_table.h"
#include "core/kernel/dtype.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace kshelf {
namespace {

/// Whether a parameter is read, or written.
enum class Answer { No, Maybe, Yes };

class DirectionFinder final {
public:
    explicit DirectionFinder(const ir::Function& function)
        : m_function(function), m_reads(function.parameters.size()), m_writes(m_reads), m_adds(m_reads) {
        for (const ir::Gap& gap : function.gaps) {
            // Code that was skipped whole may name any parameter.
            if (gap.hidesCode && gap.escaped.empty())
                m_reads = m_writes = std::vector(m_reads.size(), Answer::Maybe);
            for (const ir::Value value : gap.escaped) {
                note(m_reads, value, Answer::Maybe, false);
                note(m_writes, value, Answer::Maybe, false);
            }
        }
        for (const ir::Operation& operation : function.operations) {
            for (const ir::Argument& argument : operation.arguments)
                noteArgument(operation, argument);
        }
    }

    ParameterUse useOf(std::size_t index) const {
        const ir::Parameter& parameter = m_function.parameters[index];
        const bool adds = m_adds[index] == Answer::Yes;
        const Answer reads = adds ? Answer::Yes : m_reads[index];
        const Answer writes = m_writes[index];
        if (parameter.kind == ir::Parameter::Kind::Scalar || parameter.kind == ir::Parameter::Kind::Tiling)
            return {Direction::In};
        if (reads == Answer::Yes && writes != Answer::Maybe)
            return {writes == Answer::Yes ? Direction::InOut : Direction::In, adds};
        if (reads == Answer::No && writes == Answer::Yes)
            return {Direction::Out};
        // The code leaves it open, but the signature may say.
        return {parameter.direction == "Input" && writes != Answer::Yes   ? Direction::In
                : parameter.direction == "Output" && reads != Answer::Yes ? Direction::Out
                                                                          : Direction::Unknown};
    }

private:
    /// With `isTensor`, a value that cannot be traced may be any parameter.
    void note(std::vector<Answer>& answers, ir::Value value, Answer answer, bool isTensor) const {
        const ir::Referents referents = ir::referentsOf(m_function, value);
        for (const ir::Buffer buffer : referents.buffers) {
            if (!buffer.isTile)
                answers[buffer.index] = std::max(answers[buffer.index], answer);
        }
        if (isTensor && !referents.isCertain)
            std::ranges::replace(answers, Answer::No, Answer::Maybe);
    }

    void noteArgument(const ir::Operation& operation, const ir::Argument& argument) {
        const ir::Role role = argument.role;
        // The workspace of a dump is written all the same.
        if (role == ir::Role::Option || role == ir::Role::Described || role == ir::Role::Viewed ||
            (role == ir::Role::Read && isForDebugging(operation)))
            return;
        const ir::ParameterInfo* wanted =
            role == ir::Role::Unknown ? nullptr : operation.info->parameter(argument.parameter);
        const bool isTensor = wanted != nullptr && wanted->takes(ir::Sort::Tensor);
        const Answer answer = role == ir::Role::Unknown ? Answer::Maybe : Answer::Yes;
        if (role != ir::Role::Write && role != ir::Role::Scratch)
            note(m_reads, argument.value, answer, isTensor);
        if (role != ir::Role::Read)
            note(m_writes, argument.value, answer, isTensor);
        const ir::Argument* atomic = role == ir::Role::Write ? operation.find("atomic") : nullptr;
        if ((atomic != nullptr && ir::memberOf(atomic->value) != "AtomicNone") ||
            (role == ir::Role::ReadWrite && operation.name.starts_with("simt.atomic_add")))
            note(m_adds, argument.value, answer, false);
    }

    const ir::Function& m_function;
    std::vector<Answer> m_reads;
    std::vector<Answer> m_writes;
    std::vector<Answer> m_adds;
};

/// `maximum` reduces only with `dim=`, and `dim` says along which axis.
std::string spellingOf(const ir::Operation& operation) {
    const ir::Argument* dim = operation.find("dim");
    if (dim == nullptr)
        return std::string(operation.name);
    const auto axis = dim->value->asInteger();
    return fmt::format("{}(dim={})", operation.name, axis ? std::to_string(*axis) : "?");
}

Strings dtypesOf(const ir::Function& function) {
    Strings dtypes;
    for (const ir::Parameter& parameter : function.parameters)
        appendOnce(dtypes, parameter.isMemory() ? parameter.dtype : "");
    for (const ir::Tile& tile : function.tiles)
        appendOnce(dtypes, tile.dtype);
    for (const ir::Operation& operation : function.operations) {
        const ir::Argument* dtype = operation.name == "make_tensor" ? operation.find("dtype") : nullptr;
        if (dtype != nullptr && dtype->value->is(ir::Kind::Name))
            appendOnce(dtypes, knownDtype(dtype->value->text));
    }
    std::erase(dtypes, "");
    return dtypes;
}

} // namespace

const char* directionName(Direction direction) {
    constexpr std::array names{"unknown", "in", "out", "inout"};
    return names.at(static_cast<std::size_t>(direction));
}

const char* coreKindName(CoreKind kind) {
    constexpr std::array names{"unknown", "cube", "vector", "mixed"};
    return names.at(static_cast<std::size_t>(kind));
}

Anatomy::Anatomy(std::shared_ptr<const ir::Function> lowered)
    : function(std::move(lowered)), dtypes(dtypesOf(*function)), isComplete(function->isComplete()) {
    std::set<std::string> seen;
    const auto note = [&](std::string name) {
        if (seen.insert(name).second)
            operations.push_back(std::move(name));
    };
    forEachStatement(function->body, [&](const ir::Statement& statement) {
        if (statement.kind == ir::Statement::Kind::Section)
            note(fmt::format("section_{}", ir::sectionName(statement.section)));
        if (statement.kind != ir::Statement::Kind::Operation)
            return;
        const ir::Operation& operation = function->operations[statement.index];
        if (!operation.partOf.empty())
            note(std::string(operation.partOf));
        note(spellingOf(operation));
        if (operation.info == nullptr)
            isComplete = false;
        else if (operation.info->family == ir::OperationInfo::Family::Sync && !operation.name.starts_with("vf."))
            appendOnce(manualSync, operation.name.substr(operation.name.find('.') + 1));
    });
    std::ranges::sort(manualSync);
    if (seen.contains("section_cube"))
        kind = seen.contains("section_vector") ? CoreKind::Mixed : CoreKind::Cube;
    else if (seen.contains("section_vector"))
        kind = CoreKind::Vector;

    const DirectionFinder directions(*function);
    for (std::size_t index = 0; index < function->parameters.size(); ++index)
        uses.push_back(directions.useOf(index));
    shapes = shapesOf(*function, isComplete);
}

const ParameterUse& Anatomy::useOf(const ir::Parameter& parameter) const {
    return uses.at(&parameter - function->parameters.data());
}

const std::vector<Axis>& Anatomy::axesOf(const ir::Parameter& parameter) const {
    return shapes.axes.at(&parameter - function->parameters.data());
}

bool Anatomy::isMultiCore() const {
    return contains(operations, "get_block_idx") || contains(operations, "simt.block_idx");
}

bool Anatomy::hasFixedShapes() const {
    const auto isOpen = [](const ir::Parameter& parameter) {
        return parameter.kind == ir::Parameter::Kind::Pointer ||
               std::ranges::any_of(parameter.shape,
                                   [](const ir::Dimension& each) { return each.kind != ir::Dimension::Kind::Fixed; });
    };
    return std::ranges::any_of(function->parameters, &ir::Parameter::isMemory) &&
           std::ranges::none_of(function->parameters, isOpen);
}

} // namespace kshelf
