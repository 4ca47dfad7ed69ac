// Finds which parameters of a pyasc or Triton kernel are pointers, and which it reads and writes, helpers included.
#pragma once

#include "core/kernel/pointer_flow.h"
#include "core/python/semantic/model.h"

namespace kshelf {

/// One for all the kernels of a file, so that each helper is read once.
class JitPointers final {
public:
    explicit JitPointers(const python::SemanticModel& model) : m_model(model) {}

    void describe(Kernel& kernel);

private:
    void enter(const python::FunctionDef& function);
    void follow(const python::Node& node);
    void noteAccess(const python::Call& call);
    std::string baseOf(const python::Expr* address) const;

    const python::SemanticModel& m_model;
    std::vector<const python::FunctionDef*> m_pending;
    std::set<const python::FunctionDef*> m_entered;
    PointerFlow m_flow;
};

} // namespace kshelf
