#include "core/run/session/form.h"

#include "core/anatomy/describe.h"
#include "core/base/phrase.h"
#include "core/kernel/kernel_file.h"
#include "core/run/session/given_values.h"
#include "core/run/session/own_launch.h"
#include "core/run/session/tensor_plan.h"
#include "core/run/specialise.h"

#include <algorithm>
#include <charconv>

namespace kshelf::run {
namespace {

Strings everyDtype() {
    Strings names;
    for (int dtype = static_cast<int>(Dtype::Fp32); dtype >= 0; --dtype)
        names.emplace_back(nameOf(static_cast<Dtype>(dtype)));
    return names;
}

template <typename Value>
std::string causeOf(const Result<Value>& result) {
    return result ? "" : result.error().cause;
}

template <typename Number>
std::optional<Number> wholeNumberIn(const std::string& text) {
    Number number{};
    const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
    return read.ec == std::errc() && read.ptr == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

class FormFiller final {
public:
    FormFiller(const Anatomy& anatomy, std::vector<ir::TestedLaunch> launches, const FormEntries& entries)
        : m_anatomy(anatomy), m_function(*anatomy.function), m_launches(std::move(launches)), m_entries(entries),
          m_shapes(m_function.parameters.size()), m_bases(m_shapes.size()), m_inputs(m_shapes.size()) {
        for (std::size_t index = 0; index < m_shapes.size(); ++index) {
            if (m_function.parameters[index].isMemory())
                m_tensors.push_back(index);
        }
    }

    Form fill(const ir::Overrides& overrides, const Shape& firstShape) && {
        m_form.request.overrides = overrides;
        m_mayChoose = !firstShape.empty();
        for (const std::size_t index : m_tensors)
            addFiles(index);
        addShapes(firstShape);
        for (const std::size_t index : m_tensors)
            addDtype(index);
        for (const ir::Parameter& parameter : m_function.parameters)
            addArguments(parameter);
        for (const ir::Setting& setting : m_function.settings)
            addSetting(setting);
        addLaunch();
        checkFiles();
        m_form.shapes = m_shapes;
        std::ranges::stable_sort(m_form.fields, {}, [](const FormField& field) { return field.key.kind; });
        return std::move(m_form);
    }

private:
    std::string entryOf(const FieldKey& key) const {
        const auto found = m_entries.find(key);
        return found != m_entries.end() ? std::string(trim(found->second)) : "";
    }

    std::string valueOf(const FormField& field) const {
        const std::string entry = entryOf(field.key);
        return entry.empty() ? field.derived : entry;
    }

    bool isNone(std::size_t index) const {
        return entryOf({FieldKind::Extents, m_function.parameters[index].name}) == "None";
    }

    /// Adds a field that must have a value. `check` says what is wrong with one.
    void require(FormField field, Texts& into, const std::function<std::string(const std::string&)>& check) {
        const std::string value = valueOf(field);
        field.fault = value.empty() ? phrase("`{}` needs a value.", field.key.name) : check(value);
        into[field.key.name] = value;
        m_form.fields.push_back(std::move(field));
    }

    void addFiles(std::size_t index) {
        const ir::Parameter& parameter = m_function.parameters[index];
        for (const FieldKind kind : {FieldKind::Input, FieldKind::Expected}) {
            const bool isInput = kind == FieldKind::Input;
            if (!isInput && m_anatomy.uses[index].direction == Direction::In)
                continue;
            FormField& field = m_form.fields.emplace_back(FormField{.key = {kind, parameter.name}});
            const std::string path = entryOf(field.key);
            if (path.empty() || isNone(index))
                continue;
            (isInput ? m_form.request.inputs : m_form.request.expected)[parameter.name] = path;
            const auto opened = openNpy(path);
            field.fault = opened ? "" : opened.error().message();
            if (opened && isInput)
                m_inputs[index] = *opened;
        }
    }

    /// The shape that was typed, else its file's, else the one that was asked of the first input.
    FormField takeShape(std::size_t index, const Shape& asked) {
        const ir::Parameter& parameter = m_function.parameters[index];
        FormField field{.key = {FieldKind::Extents, parameter.name},
                        .about = std::string(trim(parameter.dtype + ' ' + describeDirection(m_anatomy.uses[index]))),
                        .pattern = shapePattern(parameter)};
        if (m_inputs[index] || !asked.empty())
            field.derived = shapeText(m_inputs[index] ? m_inputs[index]->shape : asked);
        if (valueOf(field).empty() || isNone(index))
            return field;
        const auto shape = readShape(parameter, valueOf(field));
        field.fault =
            shape && parameter.kind == ir::Parameter::Kind::Tensor ? faultOfShape(parameter, *shape) : causeOf(shape);
        if (field.fault.empty())
            m_shapes[index] = *shape;
        return field;
    }

    void findShapes() {
        m_launch = launchForShapes(m_launches, m_shapes);
        KnownShapes usual(m_shapes.size());
        for (const std::size_t index : m_tensors) {
            if (const ir::TestedLaunch::Tensor* tested = testedTensor(index))
                usual[index] = tested->shape;
        }
        const auto isKnown = [](const std::optional<Shape>& shape) { return shape.has_value(); };
        const bool isAnyGiven = std::ranges::any_of(m_shapes, isKnown);
        const auto isAsTested = [&](std::size_t index) { return !m_shapes[index] || m_shapes[index] == usual[index]; };
        const bool isOtherShape = isAnyGiven && !std::ranges::all_of(m_tensors, isAsTested);
        if (isOtherShape) {
            borrowShapes(m_anatomy, m_shapes);
            for (const std::size_t index : m_tensors)
                chooseInputShape(index, usual[index]);
        }
        const KnownShapes before = m_shapes;
        adoptShapes(m_anatomy, usual, m_shapes);
        if (m_shapes != before)
            m_form.launchLine = m_launch->line;
        borrowShapes(m_anatomy, m_shapes);
        for (const std::size_t index : m_tensors) {
            if (isOtherShape && !before[index])
                m_bases[index] = Basis::Guessed;
        }
    }

    /// An output's size is never chosen: it follows from the inputs, in a way that is not known.
    void chooseInputShape(std::size_t index, const std::optional<Shape>& usual) {
        if (m_shapes[index] || hasOpenRank(m_function.parameters[index]) ||
            m_anatomy.uses[index].direction != Direction::In)
            return;
        Shape shape = partialShape(m_anatomy, m_shapes, index);
        const bool isUsual = usual && usual->size() == shape.size();
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            const Axis& walk = m_anatomy.shapes.axes[index][axis];
            if (shape[axis] == 0 && (walk.group == 0 || !(isUsual || m_mayChoose)))
                return;
            if (shape[axis] == 0)
                shape[axis] = isUsual ? (*usual)[axis] : walk.step;
        }
        if (isUsual)
            m_form.launchLine = m_launch->line;
        m_shapes[index] = std::move(shape);
        m_bases[index] = Basis::Chosen;
        borrowShapes(m_anatomy, m_shapes);
    }

    void addShapes(const Shape& firstShape) {
        const auto first = firstInputOf(m_anatomy);
        std::map<std::size_t, FormField> fields;
        for (const std::size_t index : m_tensors)
            fields[index] = takeShape(index, first == index ? firstShape : Shape());
        const bool areGivenRight =
            std::ranges::all_of(fields, [](const auto& each) { return each.second.fault.empty(); });
        if (first)
            m_form.firstShape = m_shapes[*first].value_or(firstShape);
        findShapes();
        for (auto& [index, field] : fields) {
            if (valueOf(field).empty() && m_shapes[index])
                field.derived = shapeText(*m_shapes[index]);
            field.basis = m_bases[index];
            // A shape that is open may follow from one that is wrong, once that is mended.
            if (valueOf(field).empty() && areGivenRight)
                field.fault = phrase("`{}` needs a shape, in the form {}.", field.key.name, field.pattern);
            (isNone(index) ? m_form.request.values : m_form.request.shapes)[field.key.name] = valueOf(field);
            m_form.fields.push_back(field);
        }
    }

    const ir::TestedLaunch::Tensor* testedTensor(std::size_t index) const {
        if (m_launch == nullptr)
            return nullptr;
        const auto found = std::ranges::find(m_launch->tensors, index, &ir::TestedLaunch::Tensor::parameter);
        return found != m_launch->tensors.end() ? &*found : nullptr;
    }

    /// That of its file, else that which the file's own launch passes. Empty if neither says.
    std::string passedDtype(std::size_t index) const {
        if (const auto dtype = m_inputs[index] ? m_inputs[index]->dtype() : std::nullopt)
            return std::string(nameOf(*dtype));
        const ir::TestedLaunch::Tensor* tested = testedTensor(index);
        return tested != nullptr && dtypeCalled(tested->dtype) ? tested->dtype : "";
    }

    void addDtype(std::size_t index) {
        const ir::Parameter& parameter = m_function.parameters[index];
        const auto declared = dtypeCalled(parameter.dtype);
        if (isNone(index) || !datatypeNameOf(m_function, parameter).empty() ||
            (parameter.kind == ir::Parameter::Kind::Tensor && !parameter.dtype.empty()))
            return;
        const bool isFree = !declared || declared == Dtype::Uint8;
        const std::string passed = isFree ? passedDtype(index) : "";
        require({.key = {FieldKind::ElementType, parameter.name},
                 .about = phrase("dtype"),
                 .choices = everyDtype(),
                 .derived = passed.empty() ? parameter.dtype : passed,
                 .basis = passed.empty() ? Basis::Follows : Basis::Chosen},
                m_form.request.dtypes, [](const std::string&) { return std::string(); });
    }

    void addArguments(const ir::Parameter& parameter) {
        if (!parameter.isMemory() && parameter.kind != ir::Parameter::Kind::Tiling) {
            const auto dtype = dtypeCalled(parameter.dtype);
            require({.key = {FieldKind::Value, parameter.name},
                     .about = parameter.dtype,
                     .derived = m_mayChoose && dtype && isFloat(*dtype) ? "1" : "",
                     .basis = Basis::Chosen},
                    m_form.request.values, [&](const std::string& text) {
                        return causeOf(operandFor(m_function, parameter, {{parameter.name, text}}));
                    });
        }
        for (const ir::TilingField& member : parameter.fields) {
            if (!readsField(m_function, member.name))
                continue;
            const std::string name = parameter.name + '.' + member.name;
            require({.key = {FieldKind::Value, name},
                     .about = member.count > 0 ? fmt::format("{}[{}]", member.dtype, member.count) : member.dtype},
                    m_form.request.values,
                    [&](const std::string& text) { return causeOf(fieldValue(name, member, &text)); });
        }
    }

    void addSetting(const ir::Setting& setting) {
        if (setting.kind == ir::Setting::Kind::Constant)
            return;
        const bool isKey = setting.kind == ir::Setting::Kind::TilingKey;
        FormField field{.key = {FieldKind::Value, setting.name},
                        .about = isKey ? phrase("tiling key") : phrase("dtype"),
                        .choices = setting.choices,
                        .derived = setting.value};
        if (const auto given = m_form.request.overrides.find(setting.name); given != m_form.request.overrides.end())
            field.derived = given->second;
        if (field.derived.empty())
            field.basis = Basis::Chosen;
        for (const std::size_t index : m_tensors) {
            if (field.derived.empty() && datatypeNameOf(m_function, m_function.parameters[index]) == setting.name)
                field.derived = passedDtype(index);
        }
        if (field.derived.empty() && field.choices.size() == 1)
            field.derived = field.choices.front();
        require(std::move(field), m_form.request.values,
                [&](const std::string& text) { return ir::faultOfOverride(setting, text); });
    }

    void addLaunch() {
        const ir::TestedLaunch* const own = launchForCores(m_launches, m_shapes);
        FormField cores{.key = {FieldKind::Cores, {}}, .derived = std::to_string(own != nullptr ? *own->cores : 1)};
        if (own == nullptr || !hasShapes(*own, m_shapes))
            cores.basis = Basis::Guessed;
        m_form.request.cores = wholeNumberIn<long long>(valueOf(cores));
        if (m_form.request.cores < 1)
            cores.fault = phrase("The cores must be a whole number from 1 up, not `{}`.", valueOf(cores));
        FormField seed{.key = {FieldKind::Seed, {}}, .derived = "0"};
        if (const auto number = wholeNumberIn<std::uint64_t>(valueOf(seed)))
            m_form.request.seed = *number;
        else
            seed.fault = phrase("The seed must be a whole number from 0 up, not `{}`.", valueOf(seed));
        m_form.fields.insert(m_form.fields.end(), {cores, seed});
    }

    /// Whether a file suits its tensor is known only once all the rest is.
    void checkFiles() {
        const auto overrides = m_form.hasFaults() ? refusal({}) : overridesFor(m_function, m_form.request);
        const auto plans = overrides ? planTensors(m_anatomy, m_form.request, *overrides) : refusal({});
        if (plans || plans.error().path.empty())
            return;
        for (FormField& field : m_form.fields) {
            if (field.key.kind >= FieldKind::Input && entryOf(field.key) == plans.error().path &&
                plans.error().cause.find('`' + field.key.name + '`') != std::string::npos)
                field.fault = plans.error().cause;
        }
    }

    const Anatomy& m_anatomy;
    const ir::Function& m_function;
    std::vector<ir::TestedLaunch> m_launches;
    const ir::TestedLaunch* m_launch = nullptr;
    const FormEntries& m_entries;
    std::vector<std::size_t> m_tensors; ///< The parameters that are tensors or pointers.
    KnownShapes m_shapes;
    std::vector<Basis> m_bases; ///< Of each shape.
    std::vector<std::optional<Npy>> m_inputs;
    bool m_mayChoose = false;
    Form m_form;
};

} // namespace

bool Form::hasFaults() const {
    return std::ranges::any_of(fields, [](const FormField& field) { return !field.fault.empty(); });
}

std::optional<std::size_t> firstInputOf(const Anatomy& anatomy) {
    for (std::size_t index = 0; index < anatomy.uses.size(); ++index) {
        if (anatomy.function->parameters[index].isMemory() && anatomy.uses[index].direction != Direction::Out)
            return index;
    }
    return std::nullopt;
}

Result<Form> fillForm(const KernelFile& file, const Kernel& kernel, const ir::Overrides& overrides,
                      const FormEntries& entries, const Shape& firstShape) {
    const auto function = ir::lowerKernel(file, kernel, overrides);
    if (function == nullptr)
        return badInput(phrase("`{}` is no PyPTO-Pro kernel, so it has no dry run.", kernel.name));
    const Anatomy anatomy(function);
    return FormFiller(anatomy, ir::ownLaunchesOf(file, kernel), entries).fill(overrides, firstShape);
}

} // namespace kshelf::run
