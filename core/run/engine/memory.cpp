#include "core/run/engine/memory.h"

#include "core/ir/buffers.h"
#include "core/ir/queries.h"

#include <algorithm>

namespace kshelf::run {
namespace {

void findUses(const ir::Function& function, std::vector<Placement>& placements) {
    using ir::Role;
    for (const ir::Operation& operation : function.operations) {
        for (const ir::Argument& argument : operation.arguments) {
            const bool reads = ir::reads(argument.role);
            const bool writes = ir::writes(argument.role) || argument.role == Role::Scratch;
            if (!reads && !writes)
                continue;
            const ir::Referents referents = ir::referentsOf(function, argument.value);
            for (std::size_t index = 0; index < placements.size(); ++index) {
                Placement& placement = placements[index];
                const bool isNamed = std::ranges::binary_search(referents.buffers, ir::Buffer{false, index});
                placement.isRead |= isNamed && (reads || argument.role == Role::Scratch);
                placement.isWritten |= isNamed && writes;
                if (placement.memory != nullptr && writes && (isNamed || !referents.isCertain))
                    placement.memory->isWatched = placement.memory->mayBeUndefined = true;
            }
        }
    }
}

} // namespace

Memory::Memory(long long size)
    : m_size(size), m_own(zeroedBytes(size)), m_data(m_own.get()), m_origins(zeroedBytes(size)) {
    markUntouched(0, size);
}

Memory::Memory(std::span<std::uint8_t> bytes)
    : isWatched(false), mayBeUndefined(false), m_size(std::ssize(bytes)), m_data(bytes.data()),
      m_origins(zeroedBytes(m_size)) {}

void Memory::markUntouched(long long begin, long long length) const {
    std::fill_n(m_origins.get() + begin, length, untouched);
}

std::vector<Placement> placeTensors(const ir::Function& function, const Launch& launch) {
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (std::holds_alternative<Tensor>(launch.arguments[index]))
            order.push_back(index);
    }
    const auto tensorAt = [&](std::size_t index) -> const Tensor& { return std::get<Tensor>(launch.arguments[index]); };
    std::ranges::sort(order, {}, [&](std::size_t index) { return tensorAt(index).bytes.data(); });

    std::vector<Placement> placements(launch.arguments.size());
    for (auto first = order.begin(); first != order.end();) {
        std::uint8_t* const begin = tensorAt(*first).bytes.data();
        std::uint8_t* end = begin;
        auto last = first;
        for (; last != order.end() && (last == first || std::less()(tensorAt(*last).bytes.data(), end)); ++last)
            end = std::max(end, std::to_address(tensorAt(*last).bytes.end()));
        const auto memory = std::make_shared<Memory>(std::span(begin, end));
        for (; first != last; ++first) {
            const Tensor& tensor = tensorAt(*first);
            placements[*first] = {memory, tensor.bytes.data() - begin, std::ssize(tensor.bytes)};
            memory->mayBeUndefined |= !tensor.isDefined;
            if (!tensor.isDefined)
                memory->markUntouched(placements[*first].begin, placements[*first].size);
        }
    }
    findUses(function, placements);
    return placements;
}

} // namespace kshelf::run
