// What a core knows of its place in the launch, and the scalar buffer that a block's cores share.
#include "core/base/phrase.h"
#include "core/run/engine/access.h"
#include "core/run/engine/device.h"
#include "core/run/model/tile_access.h"
#include "core/run/operations/operations.h"

namespace kshelf::run {
namespace {

long long subblockCount(Core& core) {
    return core.device().isMixed() && !core.id().isCube ? 2 : 1;
}

/// Structs are kept whole, and their first word stands for them in the search for races.
Operand& structAt(Step& step, Access kind) {
    constexpr long long word = 4;
    Core& core = step.core();
    Memory& memory = core.device().memoryOf(core.id().block, ir::Space::Unknown, 0);
    const long long offset = step.integer("offset");
    if (offset < 0 || offset > memory.size() - word)
        step.lacks(fmt::format("offset={}", offset));
    touch(step, {memory, ir::Space::Unknown, "SSBUF"}, {offset, word}, kind);
    return core.device().scalarBufferOf(core.id().block)[offset];
}

void loadStruct(Step& step) {
    const Operand& stored = structAt(step, Access::Read);
    if (std::holds_alternative<std::monostate>(stored))
        step.halt(Fault::UndefinedResult, phrase("No struct has been stored at this offset of the scalar buffer."));
    step.yield(stored);
}

void storeStruct(Step& step) {
    const Operand* const fields = step.find("struct_var");
    if (fields == nullptr)
        step.lacks("None");
    structAt(step, Access::Write) = *fields;
}

} // namespace

void addScalarOperations(Operations& operations) {
    const auto add = [&](const char* name, long long (*value)(Core&)) {
        operations[name] = [value](Step& step) { step.yield(Scalar::ofInteger(value(step.core()))); };
    };
    add("get_block_idx", [](Core& core) { return core.id().block * subblockCount(core) + core.id().subblock; });
    add("get_block_num", [](Core& core) { return core.device().launch().blocks; });
    add("get_subblock_idx", [](Core& core) -> long long { return core.id().subblock; });
    add("get_subblock_num", subblockCount);
    operations["astype"] = [](Step& step) {
        const auto dtype = step.dtype("dtype");
        if (!dtype)
            step.lacks("dtype=None");
        step.yield(step.scalar("x").as(requireValues(step, *dtype)));
    };
    operations["ssbuf_store"] = storeStruct;
    operations["ssbuf_load"] = loadStruct;
    // The model has no cache to write back.
    operations["system.dcci"] = [](Step& step) {
        for (const char* parameter : {"target", "offset", "cache_line", "dst"})
            step.ignore(parameter);
    };
    // It orders the scalar unit's own accesses, which the model keeps in order, and waits for no pipe.
    operations["system.dsb"] = [](Step& step) { step.ignore("scope"); };
    // These do nothing unless the kernel is fused with others.
    operations["system.wait_pre_task_end"] =
        operations["system.set_next_task_start"] = [](Step& step) { step.ignore("force"); };
}

} // namespace kshelf::run
