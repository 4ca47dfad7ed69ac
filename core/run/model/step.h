// One execution of one operation: its arguments, and the memory and state of the core that runs it.
#pragma once

#include "core/ir/ir.h"
#include "core/run/model/operand.h"

#include <any>
#include <typeindex>

namespace kshelf::run {

/// `count` runs of `length` bytes. Each starts `stride` bytes after the one before.
struct Runs {
    long long begin = 0;
    long long length = 0;
    long long count = 1;
    long long stride = 0;
};

enum class Access {
    Read,
    Write,
    Atomic,  ///< Reads and writes, and does not race with another of its kind.
    Scratch, ///< Writes, and leaves the bytes undefined.
};

/// The rules that an operation can break. dry_run.h has their names and texts.
enum class Fault { OutOfBounds, UndefinedResult, UnwrittenOutput, ClobberedTile, DataRace, Deadlock, NotModelled };

class Core;

/// Arguments go by the parameter's name in the operation table. One that is missing, or of another sort than was
/// asked for, halts the run as not modelled. So does one that was given but never asked for: no option is dropped.
class Step final {
public:
    Step(Core& core, std::size_t operation, std::span<const Operand> arguments, std::span<const Operand> targets);

    const ir::Function& function() const;
    const ir::Operation& operation() const { return m_operation; }
    std::size_t operationNumber() const { return m_number; }
    /// The engine's side, which only its own operations need.
    Core& core() const { return m_core; }

    /// Null if it is not given, or is `None`.
    const Operand* find(std::string_view parameter);
    /// All that a `*args` parameter took.
    std::vector<const Operand*> all(std::string_view parameter);
    /// For an argument that changes nothing that the model shows.
    void ignore(std::string_view parameter) { all(parameter); }

    const TileView& tile(std::string_view parameter);
    const TensorView& tensor(std::string_view parameter);
    const Register& vector(std::string_view parameter);
    const Scalar& scalar(std::string_view parameter);
    /// For an address, a count or a choice, so an undefined value is reported.
    long long integer(std::string_view parameter);
    long long integer(std::string_view parameter, long long otherwise);
    long long integerOf(const Operand& operand);
    /// Of a list, or of one integer. Empty if it is not given.
    std::vector<long long> integers(std::string_view parameter);
    /// The last word of an enum's member, or a text.
    std::string_view option(std::string_view parameter, std::string_view otherwise = {});
    std::optional<Dtype> dtype(std::string_view parameter);
    /// What the registers that the call is assigned to held before: `None` for a new one.
    std::span<const Operand> targets() const { return m_targets; }

    /// If not, costly arithmetic may be left out, as long as every access is made and every origin set.
    bool needsValues() const;

    /// Several results are a list.
    void yield(Operand result) { m_result = std::move(result); }

    /// The only way to memory. It halts the run if a byte lies outside the slot or the tensor, looks for races, and
    /// gives the place of byte `runs.begin`. The caller touches those runs alone, and sets the origins of what it
    /// writes. `runs` count from the view's `address`.
    Bytes access(const TileView& view, const Runs& runs, Access kind);
    Bytes access(const TensorView& view, const Runs& runs, Access kind);
    /// As `access`, but bounded only by the memory: a register may be loaded from past the end of its tile.
    Bytes accessBeyond(const TileView& view, const Runs& runs, Access kind);
    /// Reports an undefined value that decides an address or a branch.
    void requireDefined(Origin origin);
    /// The origin of a value that this operation leaves undefined.
    Origin undefinedHere();

    /// What a family of operations keeps for as long as the core runs, or for one call of a vector function.
    template <typename State>
    State& coreState() {
        return stateIn<State>(stateSlot(typeid(State), false));
    }
    template <typename State>
    State& callState() {
        return stateIn<State>(stateSlot(typeid(State), true));
    }

    /// A finding at this operation, after which the run goes on. The engine adds the core and the loop indices.
    /// `other` is the number of the operation at the other end.
    void report(Fault fault, std::string message, std::optional<std::size_t> other = {});
    /// The same as a warning, which leaves the verdict alone: for a fault on which the sources disagree.
    void warn(Fault fault, std::string message, std::string remedy);
    /// As `report`, but it ends the run.
    [[noreturn]] void halt(Fault fault, std::string message);
    /// Halts: the model lacks this use of the operation. `what` is code, such as "dist=NORM_B8".
    [[noreturn]] void lacks(std::string_view what);
    /// What `printf` and its like show.
    void print(std::string_view text);

    /// For the engine, once the operation has run.
    Operand finish();

private:
    template <typename State>
    static State& stateIn(std::any& slot) {
        return slot.has_value() ? *std::any_cast<State>(&slot) : slot.emplace<State>();
    }
    std::any& stateSlot(std::type_index type, bool isOfCall);
    template <typename Sort>
    const Sort& require(std::string_view parameter);

    Core& m_core;
    std::size_t m_number;
    const ir::Operation& m_operation;
    std::span<const Operand> m_arguments;
    std::span<const Operand> m_targets;
    std::uint64_t m_asked = 0; ///< A bit for each argument.
    Operand m_result;
};

} // namespace kshelf::run
