// Executes a kernel's IR on the CPU, and finds what would go wrong on the device. It is a model, never validation.
#pragma once

#include "core/base/rule.h"
#include "core/base/work.h"
#include "core/ir/ir.h"
#include "core/ir/target.h"
#include "core/run/model/operand.h"

namespace kshelf::run {

/// The caller's memory, which the run reads and writes in place. Two tensors may share bytes.
struct Tensor {
    Dtype dtype = Dtype::Fp32;
    std::vector<long long> shape;
    std::span<std::uint8_t> bytes;
    bool isDefined = true;    ///< False for an output that nothing has filled.
    bool isContiguous = true; ///< A launch sends no strides, so the kernel takes it to be.
};

/// An `Operand` is a `Scalar`, tiling data as a `Record`, or `None`.
using Argument = std::variant<Operand, Tensor>;

struct Launch {
    std::string path;                ///< Of the kernel's file, for findings.
    std::vector<Argument> arguments; ///< One for each parameter.
    long long blocks = 1;
    const ir::Target* target = nullptr; ///< Null for the one that the kernel names.
    bool suppliesOutputs = false;       ///< The caller filled them, so one that is written in part is only a note.
    bool keepsTrace = false;
    bool mayCutTrace = false; ///< Too long a trace ends early, and the run goes on.
    bool needsValues = true;  ///< If not, most arithmetic is spared, and what the outputs hold means nothing.
    long long mostSteps = 2'000'000'000;
};

/// Elements `begin` up to `end`, counted flat, which one core wrote last.
struct Written {
    long long begin = 0;
    long long end = 0;
    std::size_t core = 0;
};

/// Elements `begin` up to `end`, counted flat.
struct ElementRange {
    long long begin = 0;
    long long end = 0;
};

/// In order. A range that touches the last one extends it.
void appendRange(std::vector<ElementRange>& ranges, ElementRange range);

/// A tensor that the kernel has code to write.
struct Output {
    std::size_t parameter = 0;
    long long elements = 0;
    long long written = 0;
    std::vector<Written> parts;          ///< In order.
    std::vector<ElementRange> undefined; ///< Written, but computed from bytes that nothing wrote.
};

/// An operation or a wait, in steps of the model, which say nothing of time.
struct TraceEvent {
    std::size_t core = 0;
    ir::Pipe pipe = ir::Pipe::Scalar;
    std::string_view name; ///< Lives as long as the function.
    Span span;
    long long begin = 0;
    long long end = 0;
    bool isWait = false;
};

/// The two operations of a `data-race`, the first time that it happened.
struct Race {
    struct End {
        std::size_t core = 0;
        ir::Pipe pipe = ir::Pipe::Scalar;
        long long ordinal = 0; ///< Among the operations that the trace has for that pipe, from 1.
    };

    std::size_t finding = 0;
    std::array<End, 2> ends; ///< That of the finding's own place, then that of its related one.
};

struct Traffic {
    long long read = 0;
    long long written = 0;
};

enum class Verdict { Clean, Faulty, Unknown };

struct Report {
    Findings findings;
    bool isFinished = false;        ///< Every core reached its end, so the outputs are whole.
    std::vector<std::string> cores; ///< For a person: "vector core 3".
    std::vector<Output> outputs;
    std::map<ir::Space, Traffic> bytes;
    std::map<ir::Pipe, long long> operations;
    std::vector<Race> races; ///< Those within one vector function are left out.
    std::vector<TraceEvent> trace;
    bool isTraceCut = false;
    std::string printed;

    /// `Faulty` with any error; else `Unknown` unless the run finished with nothing left out.
    Verdict verdict() const;
};

const char* verdictName(Verdict verdict);

/// The eight rules of a dry run.
const Rules& dryRunRules();
/// A finding of one of them, with its severity and remedy.
Finding findingOf(std::string_view rule, std::string path, Range range, std::string message);

/// The function has no setting left open, and the arguments suit its parameters. `progress` counts the cores.
Report dryRun(const ir::Function& function, const Launch& launch, Progress* progress = nullptr);

} // namespace kshelf::run
