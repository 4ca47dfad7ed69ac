// A dry run's request as a form: each thing that a user may give, what stands in for it, and what is wrong with it.
#pragma once

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/run/session/open_shapes.h"
#include "core/run/session/request.h"

namespace kshelf::run {

enum class FieldKind { Extents, ElementType, Value, Cores, Seed, Input, Expected };

struct FieldKey {
    FieldKind kind = FieldKind::Extents;
    std::string name; ///< As in a request. Empty for the cores and the seed.

    auto operator<=>(const FieldKey&) const = default;
};

/// What the user gave. An empty text counts as none.
using FormEntries = std::map<FieldKey, std::string>;

/// How far a derived value can be relied on.
enum class Basis {
    Follows, ///< From the kernel and what was given.
    Chosen,  ///< Any other would do as well, as for the width of a matmul's second factor.
    Guessed, ///< Only one is right, and this one suits other shapes.
};

struct FormField {
    FieldKey key;
    std::string about;   ///< "fp32 input".
    std::string pattern; ///< Of a shape: "Mx512".
    Strings choices;     ///< Empty if it is typed.
    std::string derived; ///< What applies without an entry. Empty if nothing does.
    std::string fault;   ///< It names no command-line flag.
    Basis basis = Basis::Follows;
};

struct Form {
    std::vector<FormField> fields;
    Request request;    ///< Whole, unless a field has a fault.
    KnownShapes shapes; ///< Those of the request.
    Shape firstShape;   ///< Of the first input, if it was given and not derived.
    int launchLine = 0; ///< Of the file's own launch, if that gave a shape.

    bool hasFaults() const;
};

/// The first tensor or pointer that is no output.
std::optional<std::size_t> firstInputOf(const Anatomy& anatomy);

/// `firstShape`, unless it is empty, stands in for that of the first input. An input's axis that then stays open is one
/// tile long, and a float is 1. No integer is chosen, since it is most often a size. Entries of no field are ignored.
/// It fails only if the kernel is not PyPTO-Pro's.
Result<Form> fillForm(const KernelFile& file, const Kernel& kernel, const ir::Overrides& overrides,
                      const FormEntries& entries, const Shape& firstShape);

} // namespace kshelf::run
