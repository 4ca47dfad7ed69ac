#include "core/checks/kernel/analysis/operands.h"

#include "core/base/text.h"
#include "core/ir/buffers.h"
#include "core/ir/names.h"

#include <algorithm>

namespace kshelf::checks {
namespace {

using namespace ir;
using Yield = OperationInfo::Result;

/// A register's dtype may come from a long chain of others.
constexpr int longestChain = 64;
constexpr Term defaultMaskDtype{.kind = Kind::Name, .text = "pypto_pro.language.DT_FP32"};

/// Follows views and registers back to where the dtype is stated. Null if it is not.
Value sourceOfDtype(const Function& function, Value value) {
    for (int link = 0; link < longestChain; ++link) {
        if (value->is(Kind::Item) || (value->is(Kind::Operator) && value->op == Operator::Add))
            value = value->items.front();
        const Operation* producer = producerOf(function, value);
        if (producer == nullptr)
            return value;
        if (const Argument* dtype = producer->find("dtype"))
            return dtype->value->is(Kind::Name) ? dtype->value : nullptr;
        if (isOneOf(producer->name, {"vf.create_mask", "vf.update_mask"}))
            return &defaultMaskDtype;
        const bool keepsDtype = producer->info != nullptr && producer->name != "vf.exp_sub" &&
                                isOneOf(producer->arguments.empty() ? "" : producer->arguments.front().parameter,
                                        {"src", "src0", "ptr", "tile", "tensor"}) &&
                                producer->info->result != Yield::Mask && producer->info->result != Yield::Accumulator;
        if (!keepsDtype)
            return nullptr;
        value = producer->arguments.front().value;
    }
    return nullptr;
}

std::optional<Sort> sortOfResult(const Operation& producer) {
    static const std::map<Yield, Sort> sorts{{Yield::Scalar, Sort::Scalar},
                                             {Yield::Register, Sort::Register},
                                             {Yield::Accumulator, Sort::Register},
                                             {Yield::Mask, Sort::Register},
                                             {Yield::Tensor, Sort::Tensor}};
    const auto found = producer.info != nullptr ? sorts.find(producer.info->result) : sorts.end();
    return found != sorts.end() ? std::optional(found->second) : std::nullopt;
}

void findLoops(const Function& function, const Block& block, bool isInVectorCall, std::size_t& next,
               std::vector<LoopExtent>& loops) {
    for (const Statement& statement : block) {
        if (statement.kind == Statement::Kind::Operation)
            next = statement.index + 1;
        const std::size_t begin = next;
        const bool entersVectorCall = statement.kind == Statement::Kind::Call &&
                                      function.calls[statement.index].kind == Call::Kind::VectorFunction;
        findLoops(function, statement.body, isInVectorCall || entersVectorCall, next, loops);
        findLoops(function, statement.orElse, isInVectorCall, next, loops);
        if (next > begin && (statement.kind == Statement::Kind::For || statement.kind == Statement::Kind::While))
            loops.push_back({begin, next, isInVectorCall});
    }
}

} // namespace

std::vector<const Tile*> tilesOf(const Function& function, Value value) {
    const Referents referents = referentsOf(function, value);
    std::vector<const Tile*> tiles;
    if (referents.isCertain && std::ranges::all_of(referents.buffers, &Buffer::isTile)) {
        for (const Buffer buffer : referents.buffers)
            tiles.push_back(&function.tiles[buffer.index]);
    }
    return tiles;
}

std::string elementTypeOf(const Function& function, Value value) {
    const Value source = sourceOfDtype(function, value);
    if (source == nullptr)
        return {};
    if (source->is(Kind::Slot) || source->is(Kind::Group))
        return function.tiles[source->integer].dtype;
    if (source->is(Kind::Parameter) && function.parameters[source->integer].isMemory())
        return function.parameters[source->integer].dtype;
    if (source->is(Kind::Choice)) {
        const std::string first = elementTypeOf(function, source->items.back());
        return std::ranges::all_of(source->alternatives(),
                                   [&](Value each) { return elementTypeOf(function, each) == first; })
                   ? first
                   : std::string();
    }
    return dtypeOf(source);
}

Shape shapeOf(const Function& function, Value value) {
    if (value->is(Kind::Slot) || value->is(Kind::Group))
        return function.tiles[value->integer].shape;
    if (!value->is(Kind::Choice))
        return {};
    const Shape first = shapeOf(function, value->items.back());
    return std::ranges::all_of(value->alternatives(), [&](Value each) { return shapeOf(function, each) == first; })
               ? first
               : Shape();
}

std::optional<std::size_t> tensorRankOf(const Function& function, Value value) {
    if (value->is(Kind::Parameter)) {
        const Parameter& parameter = function.parameters[value->integer];
        if (parameter.kind == Parameter::Kind::Tensor && !parameter.shape.empty() &&
            parameter.shape.back().kind != Dimension::Kind::Rest)
            return parameter.shape.size();
    }
    const Operation* view = producerOf(function, value);
    const Argument* shape = view != nullptr ? view->find("shape") : nullptr;
    return shape != nullptr && shape->value->is(Kind::List) ? std::optional(shape->value->items.size()) : std::nullopt;
}

std::optional<Sort> sortOf(const Function& function, Value value) {
    switch (value->kind) {
    case Kind::Boolean:
    case Kind::Integer:
    case Kind::Real:
    case Kind::Extent:
        return Sort::Scalar;
    case Kind::Text:
        return Sort::Text;
    case Kind::List:
        return Sort::List;
    case Kind::Slot:
        return Sort::Tile;
    case Kind::Group:
        return Sort::Group;
    case Kind::Name:
        if (!dtypeOf(value).empty())
            return Sort::Dtype;
        return memberOf(value).empty() ? std::nullopt : std::optional(Sort::Enum);
    case Kind::Parameter:
        if (function.parameters[value->integer].isMemory())
            return Sort::Tensor;
        return function.parameters[value->integer].kind == Parameter::Kind::Scalar ? std::optional(Sort::Scalar)
                                                                                   : std::nullopt;
    case Kind::Result:
        return sortOfResult(function.operations[value->integer]);
    default:
        return std::nullopt;
    }
}

const Operation* producerOf(const Function& function, Value value) {
    return value->is(Kind::Result) ? &function.operations[value->integer] : nullptr;
}

std::optional<std::size_t> vectorCallOf(const Function& function, const Operation& operation) {
    std::optional<std::size_t> outermost;
    for (auto call = operation.call; call; call = function.calls[*call].parent) {
        const Call::Kind kind = function.calls[*call].kind;
        if (kind == Call::Kind::VectorFunction || kind == Call::Kind::SimtFunction)
            outermost = call;
    }
    return outermost;
}

std::vector<LoopExtent> loopsOf(const Function& function) {
    std::vector<LoopExtent> loops;
    std::size_t next = 0;
    findLoops(function, function.body, false, next, loops);
    return loops;
}

} // namespace kshelf::checks
