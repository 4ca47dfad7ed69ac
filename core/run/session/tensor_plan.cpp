#include "core/run/session/tensor_plan.h"

#include "core/anatomy/describe.h"
#include "core/base/phrase.h"
#include "core/kernel/dtype.h"
#include "core/run/session/given_values.h"
#include "core/run/session/open_shapes.h"
#include "core/run/specialise.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::run {
namespace {

template <typename Map>
const std::string* findIn(const Map& texts, const std::string& name) {
    const auto found = texts.find(name);
    return found != texts.end() ? &found->second : nullptr;
}

class Planner final {
public:
    Planner(const Anatomy& anatomy, const Request& request, const ir::Overrides& overrides)
        : m_anatomy(anatomy), m_function(*anatomy.function), m_request(request), m_overrides(overrides),
          m_shapes(m_function.parameters.size()) {
        for (std::size_t index = 0; index < m_shapes.size(); ++index) {
            if (m_function.parameters[index].isMemory() && !isLeftOut(m_function.parameters[index], request.values))
                m_plans.push_back({.parameter = index});
        }
    }

    Result<std::vector<TensorPlan>> plan() {
        for (const Texts* named : {&m_request.shapes, &m_request.dtypes, &m_request.inputs, &m_request.expected}) {
            if (const auto known = requireTensors(m_function, *named, m_request); !known)
                return Failure(known.error());
        }
        return forEach(&Planner::openFiles)
            .and_then([&] { return forEach(&Planner::takeGivenShape); })
            .and_then([&] { return findShapes(); })
            .and_then([&] { return forEach(&Planner::findDtype); })
            .and_then([&] { return forEach(&Planner::checkFiles); })
            .map([&] { return std::move(m_plans); });
    }

private:
    using Step = Result<void> (Planner::*)(TensorPlan&, const ir::Parameter&);

    Result<void> forEach(Step step) {
        for (TensorPlan& plan : m_plans) {
            if (auto done = (this->*step)(plan, m_function.parameters[plan.parameter]); !done)
                return done;
        }
        return {};
    }

    Result<void> openFiles(TensorPlan& plan, const ir::Parameter& parameter) {
        for (const auto& [paths, file] :
             {std::pair(&m_request.inputs, &plan.input), std::pair(&m_request.expected, &plan.expected)}) {
            const std::string* const path = findIn(*paths, parameter.name);
            if (path == nullptr)
                continue;
            auto opened = openNpy(*path);
            if (!opened) {
                return badInput(phrase("{}. It is given for `{}`, which is {}.", opened.error().cause, parameter.name,
                                       describeType(parameter)),
                                *path);
            }
            *file = std::move(*opened);
        }
        return {};
    }

    Result<void> takeGivenShape(TensorPlan& plan, const ir::Parameter& parameter) {
        std::optional<Shape>& shape = m_shapes[plan.parameter];
        if (const std::string* const text = findIn(m_request.shapes, parameter.name)) {
            const auto read = readShape(parameter, *text);
            if (!read)
                return Failure(read.error());
            shape = *read;
        }
        const bool isFromFile = !shape && plan.input;
        if (isFromFile)
            shape = plan.input->shape;
        // A shape that the signature refuses would be passed on to others, and the message would name one of them.
        if (const std::string fault =
                shape && parameter.kind == ir::Parameter::Kind::Tensor ? faultOfShape(parameter, *shape) : "";
            !fault.empty())
            return badInput(fault, isFromFile ? m_request.inputs.at(parameter.name) : "");
        return {};
    }

    Result<void> findShapes() {
        deriveShapes(m_anatomy, m_shapes);
        for (const TensorPlan& plan : m_plans) {
            if (!m_shapes[plan.parameter] && plan.expected)
                m_shapes[plan.parameter] = plan.expected->shape;
        }
        borrowShapes(m_anatomy, m_shapes);
        for (TensorPlan& plan : m_plans) {
            const ir::Parameter& parameter = m_function.parameters[plan.parameter];
            if (!m_shapes[plan.parameter]) {
                return badInput(phrase("The shape of `{0}` is open: pass --shape {0}={1} or --input {0}=FILE.npy.",
                                       parameter.name, shapePattern(parameter)));
            }
            plan.shape = *m_shapes[plan.parameter];
        }
        return {};
    }

    /// From `--dtype`. Else, where the signature allows any, from its file.
    std::string ownDtype(const TensorPlan& plan) const {
        const ir::Parameter& parameter = m_function.parameters[plan.parameter];
        if (const std::string* const text = findIn(m_request.dtypes, parameter.name))
            return dtypeName(*text);
        const auto declared = dtypeCalled(parameter.dtype);
        const bool isFree = !declared || (parameter.kind == ir::Parameter::Kind::Pointer &&
                                          (declared == Dtype::Uint8 || !datatypeNameOf(m_function, parameter).empty()));
        if (!isFree)
            return parameter.dtype;
        return plan.input && plan.input->dtype() ? std::string(nameOf(*plan.input->dtype())) : "";
    }

    /// That of a `datatype=` name.
    std::string sharedDtype(const std::string& name) const {
        if (const std::string* const text = findIn(m_overrides, name))
            return dtypeName(*text);
        for (const TensorPlan& plan : m_plans) {
            if (datatypeNameOf(m_function, m_function.parameters[plan.parameter]) == name && !ownDtype(plan).empty())
                return ownDtype(plan);
        }
        return {};
    }

    Result<void> findDtype(TensorPlan& plan, const ir::Parameter& parameter) {
        const std::string shared = datatypeNameOf(m_function, parameter);
        std::string name =
            shared.empty() || m_request.dtypes.contains(parameter.name) ? ownDtype(plan) : sharedDtype(shared);
        if (name.empty() && shared.empty())
            name = parameter.dtype;
        if (name.empty()) {
            return badInput(phrase("The dtype of `{}` is open: pass {}=fp16 or the like.", parameter.name,
                                   shared.empty() ? "--dtype " + parameter.name : "--arg " + shared));
        }
        const auto dtype = dtypeCalled(name);
        if (!dtype)
            return badInput(phrase("`{}` cannot be {}: a dry run has no such dtype.", parameter.name, name));
        // A caller packs 4-bit elements into bytes, which the shape counts. A datatype may have to follow the tensor.
        const bool isPacked = bitsOf(*dtype) == 4 && (shared.empty() || findIn(m_overrides, shared) != nullptr);
        plan.dtype = isPacked ? Dtype::Uint8 : *dtype;
        return {};
    }

    Result<void> checkFiles(TensorPlan& plan, const ir::Parameter& parameter) {
        for (const bool isInput : {true, false}) {
            const std::optional<Npy>& file = isInput ? plan.input : plan.expected;
            if (!file)
                continue;
            const std::string& path = (isInput ? m_request.inputs : m_request.expected).at(parameter.name);
            if (isInput ? !file->canHold(plan.dtype) : !file->canBeReferenceFor(plan.dtype)) {
                return badInput(phrase("`{}` is {}, so its file must hold {}, but it holds {}.", parameter.name,
                                       nameOf(plan.dtype), npyTypeName(plan.dtype), file->typeName()),
                                path);
            }
            if (file->shape != plan.shape) {
                return badInput(phrase("`{}` has the shape {}, but its file has {}.", parameter.name,
                                       shapeText(plan.shape), shapeText(file->shape)),
                                path);
            }
        }
        return {};
    }

    const Anatomy& m_anatomy;
    const ir::Function& m_function;
    const Request& m_request;
    const ir::Overrides& m_overrides;
    KnownShapes m_shapes;
    std::vector<TensorPlan> m_plans;
};

} // namespace

std::string shapePattern(const ir::Parameter& parameter) {
    Strings extents;
    for (const ir::Dimension& dimension : parameter.shape) {
        if (dimension.kind == ir::Dimension::Kind::Rest)
            return "MxN";
        const auto letter = static_cast<char>('M' + extents.size() % ('Z' - 'L'));
        extents.push_back(dimension.kind == ir::Dimension::Kind::Fixed ? std::to_string(dimension.size)
                                                                       : std::string(1, letter));
    }
    return extents.empty() ? "MxN" : boost::join(extents, "x");
}

Result<Shape> readShape(const ir::Parameter& parameter, const std::string& text) {
    if (auto shape = parseShape(text))
        return std::move(*shape);
    return badInput(phrase("The shape of `{}` must be whole numbers above 0 in the form {}, not `{}`.", parameter.name,
                           shapePattern(parameter), text));
}

Result<std::vector<TensorPlan>> planTensors(const Anatomy& anatomy, const Request& request,
                                            const ir::Overrides& overrides) {
    return Planner(anatomy, request, overrides).plan();
}

Result<void> requireTensors(const ir::Function& function, const Texts& named, const Request& request) {
    Strings names;
    for (const ir::Parameter& parameter : function.parameters) {
        if (parameter.isMemory() && !isLeftOut(parameter, request.values))
            names.push_back(parameter.name);
    }
    for (const auto& [name, text] : named) {
        if (!contains(names, name))
            return badInput(
                phrase("`{}` has no tensor called `{}`. It has: {}.", function.name, name, boost::join(names, ", ")));
    }
    return {};
}

} // namespace kshelf::run
