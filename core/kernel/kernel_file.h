// What a source file of any dialect holds: its kernels, and what each of its statements is for.
#pragma once

#include "core/base/lines.h"
#include "core/base/result.h"
#include "core/base/text.h"

#include <memory>
#include <optional>

namespace kshelf {

namespace python {
class SemanticModel;
struct Expr;
struct FunctionDef;
struct Reference;
struct Stmt;
} // namespace python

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
    Strings binds; ///< The names that it binds in the scope where it stands.

    // Only in Python:
    const python::Stmt* node = nullptr;
    std::vector<const python::Reference*> reads; ///< Of the variables outside it, in source order.
    /// Statements are listed in source order, each followed by those inside it if it holds a nested kernel.
    std::optional<std::size_t> parent;
    std::size_t block = 0;   ///< Which of its parent's blocks it stands in.
    bool opensScope = false; ///< A function or a class.
    bool holdsKernel = false;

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

/// Something that the driver does around a launch, which the kernel may rely on.
struct DriverStep {
    int line = 0;
    std::string meaning;
    std::string code;
};

struct Anatomy;
struct Dialect;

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
    std::string factory; ///< The function whose call it is assigned from, if any.

    // Only in Python:
    const python::FunctionDef* function = nullptr; ///< The `def` that gives its signature and its body.
    std::size_t functionStatement = 0;
    /// The jit decorator, with its options if it has any. Null for a helper that has another decorator.
    const python::Expr* jit = nullptr;
    /// `k = factory(...)`, `k = pl.jit(...)(f)` or `k = triton.autotune(...)(other)`. Null for a decorated `def`.
    const python::Stmt* assignment = nullptr;
    std::vector<const python::Expr*> decorators; ///< Outermost first, with those that an assignment applies.

    int jitDecorators = 0;
    std::vector<Parameter> parameters;
    Strings injectedNames; ///< Bound by the compiler, from `tiling_key=` and `datatype=`.
    bool injectsUnknownNames = false;
    std::vector<DriverStep> driverSteps;

    std::string launchForm;     ///< As code: "k[stream, cores](x, y)". Empty for a helper.
    std::string launchNote;     ///< What the items of that form mean.
    Strings launchDictionaries; ///< "tiling_key" and "datatype", where a PyPTO-Pro kernel declares them.
    Strings qualifiers;         ///< Its decorators beside jit, or its Ascend C attributes.
    Strings tuning;             ///< The rows of its autotune table.
    std::vector<Parameter> templateParameters;
};

struct KernelFile {
    std::vector<Statement> statements;
    std::vector<Kernel> definitions;                    ///< Of every kind, in source order.
    std::shared_ptr<const python::SemanticModel> model; ///< With the parsed module. Null for Ascend C.
    const Dialect* dialect = nullptr;                   ///< PyPTO-Pro, unless it uses only another. Null for Ascend C.
    std::shared_ptr<const ascendc::Unit> unit;          ///< Null for Python. Its items are the statements, one for one.

    /// Those of kind Kernel.
    std::vector<const Kernel*> kernels() const;
    /// The first of a Python file, or null. The other statements are read all the same.
    const Error* syntaxError() const;
    /// The innermost of `statements` around an offset that lies in one.
    std::size_t statementAt(std::size_t offset) const;
};

/// The extension of `path` tells Ascend C from Python. Python fails only past a limit: see `syntaxError`.
Result<KernelFile> readKernelFile(std::string_view text, const std::string& path);

} // namespace kshelf
