// The parameters and the tiles of a launch, as operands.
#include "core/base/phrase.h"
#include "core/ir/operation_table.h"
#include "core/ir/queries.h"
#include "core/run/dry_run.h"
#include "core/run/engine/frame.h"
#include "core/run/engine/halt.h"
#include "core/run/engine/views.h"

namespace kshelf::run {
namespace {

std::string_view defaultLayoutOf(ir::Space space) {
    switch (space) {
    case ir::Space::L1:
    case ir::Space::L0A:
    case ir::Space::L0C:
        return "NZ";
    case ir::Space::L0B:
        return "ZN";
    case ir::Space::ScaleLeft:
        return "ZZ";
    case ir::Space::ScaleRight:
        return "NN";
    default:
        return "ND";
    }
}

class TileReader final {
public:
    TileReader(const ir::Function& function, const ir::Tile& tile) : m_function(function), m_tile(tile) {}

    TileView view() const {
        const auto dtype = dtypeCalled(m_tile.dtype);
        if (!dtype || !m_tile.isPlaced() || m_tile.shape.empty() || m_tile.shape.size() > 2)
            refuse();
        TileView view{.space = m_tile.space,
                      .dtype = *dtype,
                      .bytes = *m_tile.bytes,
                      .rows = m_tile.shape.size() == 2 ? m_tile.shape[0] : 1,
                      .columns = m_tile.shape.back(),
                      .layout = word("layout", defaultLayoutOf(m_tile.space)),
                      .pad = pad(),
                      .fractal = number("fractal"),
                      .compact = static_cast<int>(number("compact"))};
        const ir::Value given = field("valid_shape");
        const auto valid = given != nullptr ? given->asIntegers() : std::vector<long long>{-1, -1};
        if (!valid || valid->size() != 2 || (*valid)[0] > view.rows || (*valid)[1] > view.columns)
            refuse();
        view.validRows = (*valid)[0] < 0 ? view.rows : (*valid)[0];
        view.validColumns = (*valid)[1] < 0 ? view.columns : (*valid)[1];
        return view;
    }

private:
    [[noreturn]] void refuse() const {
        throw Halt{Fault::NotModelled,
                   phrase("The type or the address of `{}` is not one that the model has.", m_tile.name)};
    }

    /// A keyword of `make_tile` wins over the type's field.
    ir::Value field(std::string_view name) const {
        const ir::Argument* given = m_function.operations[m_tile.declaration].find(name);
        return given != nullptr ? given->value : ir::typeField(m_tile, name);
    }

    std::string_view word(std::string_view name, std::string_view otherwise) const {
        const ir::Value value = field(name);
        if (value != nullptr && !value->isOfDsl())
            refuse();
        return value != nullptr ? value->text.substr(value->text.rfind('.') + 1) : otherwise;
    }

    long long number(std::string_view name) const {
        const ir::Value value = field(name);
        if (value != nullptr && !value->asInteger())
            refuse();
        return value != nullptr ? value->integer : 0;
    }

    std::string_view pad() const {
        static constexpr std::array<std::string_view, 4> pads{"null", "zero", "max", "min"};
        const ir::Value value = field("pad");
        const auto code = value != nullptr ? value->asInteger() : std::nullopt;
        return code >= 0 && code < std::ssize(pads) ? pads.at(*code) : word("pad", {});
    }

    const ir::Function& m_function;
    const ir::Tile& m_tile;
};

Operand operandOf(const ir::Parameter& parameter, std::size_t index, const Argument& argument) {
    const auto declared = dtypeCalled(parameter.dtype);
    if (const auto* operand = std::get_if<Operand>(&argument)) {
        const auto* scalar = std::get_if<Scalar>(operand);
        return scalar != nullptr && declared ? Operand(scalar->as(*declared)) : *operand;
    }
    const auto& tensor = std::get<Tensor>(argument);
    TensorView view{.parameter = index, .dtype = declared.value_or(tensor.dtype)};
    if (parameter.kind != ir::Parameter::Kind::Pointer) {
        view.shape = tensor.shape;
        view.strides = stridesOf(tensor.shape);
        view.layout = parameter.layout.empty() ? std::string_view("ND") : parameter.layout;
    }
    return std::make_shared<const TensorView>(std::move(view));
}

} // namespace

Bindings::Bindings(const ir::Function& kernel, const Launch& launch) : function(kernel) {
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index)
        parameters.push_back(operandOf(kernel.parameters[index], index, launch.arguments.at(index)));
    for (std::size_t index = 0; index < kernel.tiles.size(); ++index) {
        const ir::Tile& tile = kernel.tiles[index];
        TileView view = TileReader(kernel, tile).view();
        view.tile = index;
        firstSlots.push_back(slotViews.size());
        for (view.slot = 0; view.slot < tile.slotList.size(); ++view.slot) {
            view.address = *tile.slotList[view.slot].address;
            view.window = slotViews.size();
            slotViews.push_back(view);
        }
    }
}

} // namespace kshelf::run
