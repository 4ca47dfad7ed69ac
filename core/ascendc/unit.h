// Splits Ascend C into its directives and outermost declarations, with the names that each binds and reads.
#pragma once

#include "core/base/lines.h"
#include "core/base/result.h"
#include "core/base/text.h"

#include <algorithm>
#include <optional>

namespace kshelf::ascendc {

/// A name that an item uses. A member after `.` or `->` is none, nor is what is surely a local.
struct Reference {
    enum class Use {
        Plain,
        Possible, ///< In a macro's body or arguments, where it may mean anything.
        Pasted,   ///< An operand of `##`: the start or the end of a name.
        Tested,   ///< By an `#if`.
    };

    std::string qualifier; ///< The `a` of `a::name`.
    std::string name;
    std::size_t offset = 0; ///< Of its first use.
    Use use = Use::Plain;
};

/// One directive or declaration outside any function or class.
struct Item {
    enum class Kind {
        Include,
        Macro, ///< `#define` and `#undef`.
        If,
        Else, ///< `#elif` too.
        EndIf,
        Directive, ///< Any other.
        Open,      ///< `namespace n {` or `extern "C" {`.
        Close,
        UsingNamespace,
        Function,
        Type,
        Variable, ///< Aliases too.
        Assertion,
        MacroCall,
    };

    Kind kind = Kind::Directive;
    Span span;        ///< The items that one macro call makes share it.
    std::string name; ///< Of an include, the header; of another directive, its own: "pragma".
    Span nameSpan;
    Strings binds;
    std::string owner; ///< The `a` of a declaration of `a::name`.
    std::string scope; ///< The named namespaces around it: "a::b::".
    /// The `#if`, `#else` or namespace that it stands in. `Else`, `EndIf` and `Close` give what they continue.
    std::optional<std::size_t> parent;

    Strings qualifiers;        ///< The words before a function's name, attributes with their arguments.
    std::string templateList;  ///< Between the angle brackets.
    std::string parameterList; ///< Between the parentheses.
    bool isSpecialization = false;
    bool isDoubtful = false; ///< Its name comes from a macro with several definitions.
    bool hasBody = false;
    bool isQuoted = false;      ///< An include in quotes.
    bool hasDeviceCode = false; ///< It is, or holds, a device function.
    bool launches = false;
    std::vector<Reference> reads;
    Strings declares; ///< What may be its members, parameters and locals.

    bool has(std::string_view qualifier) const { return std::ranges::count(qualifiers, qualifier) > 0; }
    bool isKernel() const { return kind == Kind::Function && hasBody && has("__global__"); }
    bool isDeclaration() const { return kind >= Kind::Function; }
};

struct Unit {
    std::vector<Item> items;
};

/// The text's own macros are expanded. Every branch of an `#if` is read, except `#if 0`.
/// Brackets or conditions that do not pair are an error that names `path` and the line.
Result<Unit> splitUnit(std::string_view text, const std::string& path);

} // namespace kshelf::ascendc
