# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# The smallest cube kernel: one fp16 product with an fp32 result, every pipe synchronized by hand.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   single_tile_matmul_kernel matches single_tile_matmul_golden.py at its one shape, M = 64,
#   K = 128 and N = 96, on one core.
# VALIDATED-CODE-SHA256: c532756598b57dba33020de945654daf0f3ab6625ee16aac3237cfe896e059c6

import pypto_pro.language as pl
import torch
import torch_npu
from single_tile_matmul_golden import single_tile_matmul_golden

# Three different sizes, so that a swapped axis cannot go unnoticed.
M = 64
K = 128
N = 96
B_L1_ADDR = M * K * 2


@pl.jit(auto_mutex=False)
def single_tile_matmul_kernel(
    a: pl.Tensor[[M, K], pl.DT_FP16],
    b: pl.Tensor[[K, N], pl.DT_FP16],
    c: pl.Tensor[[M, N], pl.DT_FP32],
):
    a_l1_type = pl.TileType(shape=[M, K], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Mat)
    b_l1_type = pl.TileType(shape=[K, N], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Mat)
    left_type = pl.TileType(shape=[M, K], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Left)
    right_type = pl.TileType(shape=[K, N], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Right)
    product_type = pl.TileType(shape=[M, N], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Acc)

    staged_a = pl.make_tile(a_l1_type, addr=0)
    staged_b = pl.make_tile(b_l1_type, addr=B_L1_ADDR)
    left = pl.make_tile(left_type, addr=0)
    right = pl.make_tile(right_type, addr=0)
    product = pl.make_tile(product_type, addr=0)

    with pl.section_cube():
        # GM to L1
        pl.load(staged_a, a, [0, 0])
        pl.load(staged_b, b, [0, 0])
        pl.system.sync_src(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE1, event_id=0)
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE1, event_id=0)

        # L1 to L0A and L0B
        pl.move(left, staged_a)
        pl.move(right, staged_b)
        pl.system.sync_src(set_pipe=pl.PipeType.MTE1, wait_pipe=pl.PipeType.M, event_id=1)
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE1, wait_pipe=pl.PipeType.M, event_id=1)

        pl.matmul(product, left, right)
        pl.system.sync_src(set_pipe=pl.PipeType.M, wait_pipe=pl.PipeType.FIX, event_id=2)
        pl.system.sync_dst(set_pipe=pl.PipeType.M, wait_pipe=pl.PipeType.FIX, event_id=2)

        # L0C straight to GM
        pl.store(c, product, [0, 0])


DEVICE = "npu:0"


def test_single_tile_matmul():
    torch.manual_seed(18)
    a = torch.randn(M, K).half()
    b = torch.randn(K, N).half()
    c = torch.empty((M, N), dtype=torch.float32, device=DEVICE)
    single_tile_matmul_kernel(a.to(DEVICE), b.to(DEVICE), c)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(c.cpu(), single_tile_matmul_golden(a, b), rtol=1e-3, atol=1e-3)


if __name__ == "__main__":
    test_single_tile_matmul()
