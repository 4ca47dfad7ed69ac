// What is known of the libraries that kernel files import.
#pragma once

#include "core/python/semantic/model.h"

#include <map>

namespace kshelf::closure {

/// What a function does with the objects that it is given.
enum class Treatment {
    Reads,   ///< Its result has no part of them.
    Shares,  ///< Its result may hold them.
    Unknown, ///< It may change them.
    Changes,
};

Treatment treatmentByFunction(std::string_view qualifiedName);
/// What a method does with its own object.
Treatment treatmentByMethod(std::string_view name);

/// The SDK, the standard library, torch and NumPy, which every machine that runs kernels has.
bool isCommonPackage(std::string_view qualifiedName);

/// Whether a bare call of `setter` may change what `read` gives.
bool mayConfigure(std::string_view setter, std::string_view read, bool readIsCalled);

/// Whether the value is used up by being read.
bool isIterator(const python::SemanticModel& model, const python::Expr& value);

/// The `self` or `cls` of each method that may change the class itself, and not only an instance.
std::vector<const python::Name*> receiversOfClassState(const python::SemanticModel& model,
                                                       const python::ClassDef& defined);

/// Tells the variables that hold only numbers, strings, tuples of them and the like, which nothing can change.
class Immutables final {
public:
    explicit Immutables(const python::SemanticModel& model) : m_model(model) {}

    bool holds(const python::Symbol& symbol, int depth = 0);

private:
    bool holds(const python::Expr& value, int depth);

    const python::SemanticModel& m_model;
    std::map<const python::Symbol*, bool> m_known;
};

} // namespace kshelf::closure
