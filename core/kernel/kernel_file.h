#pragma once

#include "core/base/result.h"
#include "core/python/imports.h"
#include "core/python/names.h"

#include <memory>
#include <optional>

namespace kshelf {

/// What a statement is for.
enum class Role {
    Docstring,
    Import,
    Constant,
    Class,
    Function,
    DeviceHelper,
    Factory,
    Kernel,
    Block, ///< `if`, `try`, `for` or `with`.
    Other,
    // The driver:
    Wrapper,
    Test,
    Golden,
    Profiler,
    MainBlock,
    Launch,
};

bool isDriver(Role role);
/// "a test", "a wrapper that launches a kernel", ...
std::string describeRole(Role role);

struct Statement {
    Span span;
    LineRange lines;
    Role role = Role::Other;
    python::Names names;
    python::Import import;
    std::vector<python::Import> innerImports; ///< Those in its blocks or its body.
    std::vector<Span> docstrings;
    /// Statements are listed in source order, each followed by those inside it if it holds a nested kernel.
    std::optional<std::size_t> parent;
    std::size_t branch = 0;  ///< The same for statements in one branch of their parent.
    bool opensScope = false; ///< A function or a class.
    bool holdsKernel = false;
    bool callsTorch = false;
    bool readsEnvironment = false;
    Strings locals; ///< Of a function that holds a kernel.

    /// The names it binds, or its first line.
    std::string label(std::string_view text) const;
};

struct Parameter {
    std::string name;
    std::string annotation;
    std::string dtype;     ///< Empty if the annotation gives none.
    bool isTensor = false; ///< Outside PyPTO-Pro, a pointer to global memory.
    std::string defaultValue;

    // Only outside PyPTO-Pro, whose parameters `Anatomy` describes:
    bool isConstant = false; ///< Fixed at compile time: `tl.constexpr`, `asc.ConstExpr`.
    bool isTuned = false;    ///< A decorator supplies it, so a launch does not.
    bool isRead = false;     ///< Neither this nor the next is set where the code could not be followed.
    bool isWritten = false;
};

/// One axis of a Triton grid: `cdiv(extent, block)` programs. Each is a parameter, or empty if unknown.
struct GridAxis {
    std::string extent;
    std::string block;
};

/// Something that the driver does around a launch, which the kernel may rely on.
struct DriverStep {
    int line = 0;
    std::string meaning;
    std::string code;
};

struct Anatomy;

namespace ascendc {
struct Unit;
}

struct Kernel {
    enum class Kind {
        Kernel,
        Helper,   ///< Exported when named; never listed or chosen by default.
        HostTest, ///< Carries the jit decorator by mistake.
    };

    std::string name;
    std::string dialect; ///< "pypto", "pyasc", "triton" or "ascendc".
    Kind kind = Kind::Kernel;
    int line = 0; ///< Of its `def`, or of the assignment that makes it.
    Span nameSpan;
    std::size_t statement = 0;
    std::string factory; ///< The function that makes it, if any.
    int jitDecorators = 0;
    std::vector<Parameter> parameters;
    Strings injectedNames; ///< Bound by the compiler, from `tiling_key=` and `datatype=`.
    bool injectsUnknownNames = false;
    Strings operations; ///< The dialect's calls, helpers included: "matmul", "vf.add", "sum(dim=1)".
    Strings dataDtypes; ///< Of its tensors and tiles.
    std::vector<DriverStep> driverSteps;

    std::string launchForm;     ///< As code: "k[stream, cores](x, y)". Empty for a helper.
    std::string launchNote;     ///< What the items of that form mean.
    Strings launchDictionaries; ///< "tiling_key" and "datatype", where a PyPTO-Pro kernel declares them.
    Strings qualifiers;         ///< Its decorators beside jit, or its Ascend C attributes.
    Strings tuning;             ///< The rows of its autotune table.
    std::vector<GridAxis> grid;
    std::vector<Parameter> templateParameters;
    std::shared_ptr<const Anatomy> anatomy; ///< Null unless it is a PyPTO-Pro kernel.
};

/// The facts about one source file. It outlives the syntax tree.
struct KernelFile {
    std::vector<Statement> statements;
    std::vector<Kernel> definitions; ///< Of every kind, in source order.
    Strings ambientNames;
    std::string dialectModule;
    std::shared_ptr<const ascendc::Unit> unit; ///< Null for Python. Its items are the statements, one for one.

    /// Those of kind Kernel.
    std::vector<const Kernel*> kernels() const;
};

/// The extension of `path` tells Ascend C from Python. A syntax error names `path` and its line.
Result<KernelFile> readKernelFile(std::string_view text, const std::string& path);

} // namespace kshelf
