#include "core/run/session/shape_request.h"

#include "core/ir/host/tested_launches.h"
#include "core/run/specialise.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::run {
namespace {

class RequestBuilder final {
public:
    RequestBuilder(const KernelFile& file, const Kernel& kernel, const Anatomy& anatomy)
        : m_file(file), m_kernel(kernel), m_anatomy(anatomy), m_function(*anatomy.function) {}

    ShapeRequest build(const Shape& shape) {
        m_built.shapes.resize(m_function.parameters.size());
        m_built.shapes[*firstInputOf(m_anatomy)] = shape;
        borrowShapes(m_anatomy, m_built.shapes);
        for (std::size_t index = 0; index < m_function.parameters.size(); ++index) {
            const ir::Parameter& parameter = m_function.parameters[index];
            if (!(parameter.isMemory() ? settleShape(index) && settleDtype(index) : settleValue(parameter)))
                leaveOpen(parameter.name);
        }
        for (const ir::Setting& setting : m_function.settings) {
            if (setting.kind == ir::Setting::Kind::TilingKey && setting.value.empty())
                leaveOpen(setting.name);
        }
        return std::move(m_built);
    }

private:
    void leaveOpen(const std::string& name) {
        if (m_built.open.empty())
            m_built.open = name;
    }

    void choose(const std::string& name, const std::string& value) {
        m_built.chosen.push_back(fmt::format("`{}` = {}", name, value));
    }

    /// The first that `has` accepts, of what the file's own launches pass for the parameter.
    template <typename Has>
    std::optional<ir::TestedLaunch::Tensor> launched(std::size_t index, Has has) {
        if (!m_launches)
            m_launches = ir::ownLaunchesOf(m_file, m_kernel);
        for (const ir::TestedLaunch& launch : *m_launches) {
            for (const ir::TestedLaunch::Tensor& tensor : launch.tensors) {
                if (tensor.parameter == index && has(tensor))
                    return tensor;
            }
        }
        return std::nullopt;
    }

    /// An output's size is never chosen: it follows from the inputs, in a way that is not known.
    bool chooseShape(std::size_t index) {
        const ir::Parameter& parameter = m_function.parameters[index];
        if (hasOpenRank(parameter) || m_anatomy.uses[index].direction != Direction::In)
            return false;
        Shape shape = partialShape(m_anatomy, m_built.shapes, index);
        const auto own =
            launched(index, [&](const auto& each) { return each.shape && each.shape->size() == shape.size(); });
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            const Axis& walk = m_anatomy.shapes.axes[index][axis];
            if (shape[axis] == 0 && walk.group == 0)
                return false;
            if (shape[axis] == 0)
                shape[axis] = own ? (*own->shape)[axis] : walk.step;
        }
        choose(parameter.name, shapeText(shape));
        m_built.shapes[index] = std::move(shape);
        borrowShapes(m_anatomy, m_built.shapes);
        return true;
    }

    bool settleShape(std::size_t index) {
        if (!m_built.shapes[index] && !chooseShape(index))
            return false;
        m_built.request.shapes[m_function.parameters[index].name] = shapeText(*m_built.shapes[index]);
        return true;
    }

    bool settleDtype(std::size_t index) {
        const ir::Parameter& parameter = m_function.parameters[index];
        const std::string shared = datatypeNameOf(m_function, parameter);
        if (shared.empty())
            return !parameter.dtype.empty();
        if (m_built.request.values.contains(shared))
            return true;
        const auto own = launched(index, [](const auto& each) { return !each.dtype.empty(); });
        if (own)
            choose(shared, m_built.request.values[shared] = own->dtype);
        return own.has_value();
    }

    bool settleValue(const ir::Parameter& parameter) {
        const auto dtype = dtypeCalled(parameter.dtype);
        if (parameter.kind != ir::Parameter::Kind::Scalar || !dtype || !isFloat(*dtype))
            return false;
        choose(parameter.name, m_built.request.values[parameter.name] = "1");
        return true;
    }

    const KernelFile& m_file;
    const Kernel& m_kernel;
    const Anatomy& m_anatomy;
    const ir::Function& m_function;
    std::optional<std::vector<ir::TestedLaunch>> m_launches;
    ShapeRequest m_built;
};

} // namespace

std::optional<std::size_t> firstInputOf(const Anatomy& anatomy) {
    for (std::size_t index = 0; index < anatomy.uses.size(); ++index) {
        if (anatomy.function->parameters[index].isMemory() && anatomy.uses[index].direction != Direction::Out)
            return index;
    }
    return std::nullopt;
}

ShapeRequest requestForShape(const KernelFile& file, const Kernel& kernel, const Anatomy& anatomy, const Shape& shape) {
    return RequestBuilder(file, kernel, anatomy).build(shape);
}

} // namespace kshelf::run
