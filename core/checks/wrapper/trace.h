// What a wrapper does, as facts. The rules judge them.
#pragma once

#include "core/base/lines.h"
#include "core/base/text.h"
#include "core/ir/host/host_sort.h"
#include "core/ir/ir.h"

#include <optional>

namespace kshelf::python {
struct Stmt;
}

namespace kshelf::audit {

struct Site {
    Span span;
    Strings chain; ///< The wrapper, then each helper on the way here.
};

/// Anything a wrapper does that is not on the list of what it may do.
struct Step {
    enum class Kind {
        Call,
        View, ///< An attribute such as `.T`.
        Index,
        Iteration,
        Arithmetic,
        Read,       ///< A tensor's data used as a Python value.
        Unfollowed, ///< The work limit ended the audit here.
    };

    Kind kind = Kind::Call;
    Site site;
    std::string shown;     ///< ".to", "torch.zeros", or an expression.
    std::string word;      ///< The last part of a called name.
    bool ofTorch = false;  ///< A function of torch, or a method of something that may be a tensor.
    bool onTensor = false; ///< It is given something that is known to be a tensor.
    bool isMethod = false;
};

using Sort = ir::HostSort;

/// A kernel's parameter, or an argument of a launch.
struct Operand {
    std::string name; ///< The parameter's name, or the argument's keyword.
    Sort sort = Sort::Unknown;
    bool hasDefault = false;
    bool isZero = false;          ///< The constant 0, which also stands for the default stream.
    bool isCubeCoreCount = false; ///< No more than the platform's `core_num` or `cube_core_num`.
    std::string written;          ///< An argument as it stands in the launch.
};

/// What a wrapper says about a tensor that it passes, by checking it or by allocating it.
struct TensorClaims {
    struct Dtypes {
        Strings dtypes; ///< It has one of these.
        Site site;
    };
    struct Rank {
        long long rank = 0;
        Site site;
    };
    struct Size {
        long long axis = 0; ///< From the end if negative.
        long long size = 0;
        Site site;
    };

    std::vector<Dtypes> dtypes;
    std::vector<Rank> ranks;
    std::vector<Size> sizes;
    std::optional<std::size_t> allocation; ///< The operation, if the wrapper makes the tensor.
    bool isCallers = false;                ///< One of the wrapper's own arguments.
    bool isResult = false;                 ///< Allocated, and returned.
};

struct Launch {
    Site site;
    std::string kernel;
    std::string dialect; ///< Empty for a kernel from another file, of which nothing is known.
    std::vector<Operand> parameters;
    bool variadic = false;
    bool decorated = false; ///< Another decorator, such as `autotune`, may supply arguments.
    Strings dictionaries;   ///< "tiling_key" and "datatype", as far as the kernel declares them.
    std::optional<std::vector<Operand>> brackets;
    bool bracketsKnown = true; ///< False if one value stands for all the items, and may be a tuple.
    bool bracketsHoldTuple = false;
    std::vector<Operand> arguments;
    std::vector<Operand> keywords;
    bool open = false;    ///< It has `*` or `**` arguments of unknown length.
    bool repeats = false; ///< Some path has launched before.
    bool inLoop = false;
    // Only of a PyPTO-Pro kernel in this file:
    const python::Stmt* function = nullptr;
    std::vector<ir::Parameter> signature;
    std::vector<TensorClaims> passed; ///< For each parameter of the signature.
};

struct Trace {
    std::string wrapper;
    Site site;
    std::vector<Step> steps;
    std::vector<Launch> launches;
    std::vector<Site> skips;      ///< Returns that can be reached without a launch.
    std::vector<Site> workspaces; ///< Allocations that are never returned.

    bool returns = false;
    bool complete = true;
};

} // namespace kshelf::audit
