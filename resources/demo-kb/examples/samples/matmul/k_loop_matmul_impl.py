# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# A bf16 matmul that walks K in blocks and accumulates in fp32. Every size is a multiple of its
# block, and K is at least two blocks. The double buffers fill L0A and L0B exactly.

import sys

import pypto_pro.language as pl
import torch
import torch_npu

BLOCK_M, BLOCK_K, BLOCK_N = 128, 128, 128
B_L1_ADDR = 2 * BLOCK_M * BLOCK_K * 2


@pl.jit(auto_mutex=True)
def k_loop_matmul_kernel(
    a: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_BF16],
    b: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_BF16],
    c: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
):
    a_l1_type = pl.TileType(shape=[BLOCK_M, BLOCK_K], dtype=pl.DT_BF16, target_memory=pl.MemorySpace.Mat)
    b_l1_type = pl.TileType(shape=[BLOCK_K, BLOCK_N], dtype=pl.DT_BF16, target_memory=pl.MemorySpace.Mat)
    left_type = pl.TileType(shape=[BLOCK_M, BLOCK_K], dtype=pl.DT_BF16, target_memory=pl.MemorySpace.Left)
    right_type = pl.TileType(shape=[BLOCK_K, BLOCK_N], dtype=pl.DT_BF16, target_memory=pl.MemorySpace.Right)
    total_type = pl.TileType(
        shape=[BLOCK_M, BLOCK_N], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Acc, fractal=1024
    )

    staged_as = pl.make_tile_group(type=a_l1_type, addrs=0, mutex_ids=[0, 1])
    staged_bs = pl.make_tile_group(type=b_l1_type, addrs=B_L1_ADDR, mutex_ids=[2, 3])
    lefts = pl.make_tile_group(type=left_type, addrs=0, mutex_ids=[4, 5])
    rights = pl.make_tile_group(type=right_type, addrs=0, mutex_ids=[6, 7])
    totals = pl.make_tile_group(type=total_type, addrs=0, mutex_ids=[8])

    with pl.section_cube():
        steps = a.shape[1] // BLOCK_K
        blocks_across = b.shape[1] // BLOCK_N
        block_count = blocks_across * (a.shape[0] // BLOCK_M)
        total = totals.current()
        pl.system.set_mm_layout_transform(enabled=True)
        for block in pl.range(pl.get_block_idx(), block_count, pl.get_block_num()):
            block_row = block // blocks_across
            block_col = block % blocks_across
            for step in pl.range(0, steps):
                staged_a = staged_as.next()
                staged_b = staged_bs.next()
                left = lefts.next()
                right = rights.next()
                pl.load_tile(staged_a, a, [block_row, step])
                pl.load_tile(staged_b, b, [step, block_col])
                pl.move(left, staged_a)
                pl.move(right, staged_b)
                # Only the last step is Final: that is what releases the store below.
                if step == 0:
                    pl.matmul(total, left, right, phase=pl.AccPhase.Partial)
                elif step == steps - 1:
                    pl.matmul_acc(total, total, left, right, phase=pl.AccPhase.Final)
                else:
                    pl.matmul_acc(total, total, left, right, phase=pl.AccPhase.Partial)
            pl.store_tile(c, total, [block_row, block_col], phase=pl.STPhase.Final)
        pl.system.set_mm_layout_transform(enabled=False)


DEVICE = "npu:0"
CORES = 4
PROFILE_DIR = "k_loop_profile"
PROFILE_LAUNCHES = 20


def k_loop_matmul(a, b):
    if a.shape[1] < 2 * BLOCK_K:
        raise ValueError("with a single K block no step is Final, and the store would wait for ever")
    c = torch.empty((a.shape[0], b.shape[1]), dtype=torch.float32, device=a.device)
    k_loop_matmul_kernel[None, CORES](a, b, c)
    return c


def test_k_loop_matmul():
    torch.manual_seed(19)
    a = torch.randn(384, 640).bfloat16()
    b = torch.randn(640, 256).bfloat16()
    c = k_loop_matmul(a.to(DEVICE), b.to(DEVICE))
    torch_npu.npu.synchronize()
    torch.testing.assert_close(c.cpu(), a.float() @ b.float(), rtol=1e-3, atol=1e-2)


def profile_k_loop_matmul():
    square = torch.randn(1024, 1024).bfloat16().to(DEVICE)
    with torch_npu.profiler.profile(
        activities=[torch_npu.profiler.ProfilerActivity.NPU],
        on_trace_ready=torch_npu.profiler.tensorboard_trace_handler(PROFILE_DIR),
    ):
        for _ in range(PROFILE_LAUNCHES):
            k_loop_matmul(square, square)
        torch_npu.npu.synchronize()


if __name__ == "__main__":
    test_k_loop_matmul()
    if "--profile" in sys.argv:
        profile_k_loop_matmul()
