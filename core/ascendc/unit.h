#pragma once

#include "core/base/lines.h"
#include "core/base/result.h"
#include "core/base/text.h"

#include <optional>

namespace kshelf::ascendc {

/// A name that an item uses and does not declare itself. A member after `.` or `->` is none.
struct Reference {
    std::string qualifier; ///< The `a` of `a::name`.
    std::string name;
    std::size_t offset = 0; ///< Of its first use.
    bool called = false;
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
    Span span;
    std::string name; ///< Of an include, the header; of another directive, its own: "pragma".
    Span nameSpan;
    Strings binds;
    std::string owner; ///< The class of a member that is defined outside it.
    std::string scope; ///< The named namespaces around it: "a::b::".
    /// The `#if`, `#else` or namespace that it stands in. `Else`, `EndIf` and `Close` give what they continue.
    std::optional<std::size_t> parent;

    Strings qualifiers; ///< The words before a function's name, attributes with their arguments.
    Span templateList;  ///< Between the angle brackets.
    Span parameterList; ///< Between the parentheses.
    bool hasBody = false;
    bool isQuoted = false;      ///< An include in quotes.
    bool hasDeviceCode = false; ///< It is, or holds, a device function.
    bool launches = false;
    std::vector<Reference> reads;
    Strings members; ///< Of a class.

    bool isKernel() const { return kind == Kind::Function && hasBody && contains(qualifiers, "__global__"); }
    bool isDeclaration() const { return kind >= Kind::Function; }
};

struct Unit {
    std::vector<Item> items;
};

/// Needs no preprocessor: every branch of an `#if` is read, except `#if 0`.
/// Brackets or conditions that do not pair are an error that names `path` and the line.
Result<Unit> splitUnit(std::string_view text, const std::string& path);

} // namespace kshelf::ascendc
