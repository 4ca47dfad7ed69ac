// A kernel's file at one step of being rewritten. Each step is lowered again, so that it can be checked.
#pragma once

#include "core/ir/lower.h"
#include "core/kb/source_file.h"
#include "core/python/semantic/model.h"

namespace kshelf::adapt {

struct Edit {
    Span span;
    std::string text;
};
using Edits = std::vector<Edit>;

class Draft final {
public:
    /// Fails unless it is a PyPTO-Pro kernel.
    static Result<Draft> of(const SourcePtr& source, const Kernel& kernel);

    /// Of edits that overlap, the outer one counts. `overrides` are added to those in force.
    Result<Draft> rewritten(Edits edits, const ir::Overrides& overrides = {}) const;

    const SourcePtr& source() const { return m_source; }
    const Kernel& kernel() const { return m_source->code()->definitions[m_index]; }
    const python::SemanticModel& model() const { return *m_source->code()->model; }
    const ir::Function& function() const { return *m_functions[m_index]; }
    const std::shared_ptr<const ir::Function>& sharedFunction() const { return m_functions[m_index]; }
    /// Of every definition in the file, as in `SourceFile`.
    const std::vector<std::shared_ptr<const ir::Function>>& functions() const { return m_functions; }
    /// The values that it is lowered with, and that its text does not hold.
    const ir::Overrides& overrides() const { return m_overrides; }
    std::string textOf(Span span) const { return std::string(span.in(m_source->text())); }

    Failure refuse(std::string cause, Span span) const;
    Failure refuse(std::string cause, const ir::Tile& tile) const;

    /// Null if none has exactly that span.
    const python::Expr* expressionAt(Span span) const;
    /// The statement that is nothing but the expression, or that assigns it, and has its lines to itself. Else null.
    const python::Stmt* statementOf(Span expression) const;
    /// The expression, and then what each name on the way stands for. `call` is the inlined call that it is read in.
    std::vector<const python::Expr*> definitionsOf(const python::Expr& expression,
                                                   std::optional<std::size_t> call = {}) const;
    /// A word of the DSL as this file writes it: "pl.cast".
    std::string spelt(std::string_view word) const;
    std::string speltDtype(std::string_view dtype) const;

private:
    Draft(SourcePtr source, std::size_t index, ir::Overrides overrides);

    SourcePtr m_source;
    std::size_t m_index;
    ir::Overrides m_overrides;
    std::vector<std::shared_ptr<const ir::Function>> m_functions;
};

/// The right side of `name = value`, or its part in `a, name = 1, value`. Else null.
const python::Expr* assignedValue(const python::Binding& binding);
/// What the call gives for that parameter of the function. Null if it gives nothing.
const python::Expr* argumentFor(const python::Call& call, const python::FunctionDef& function, std::string_view name);
/// Null if the function has none of that name.
const python::Parameter* parameterOf(const python::FunctionDef& function, std::string_view name);
/// Nothing unless it is an integer literal.
std::optional<long long> integerOf(const python::Expr& expression);

} // namespace kshelf::adapt
