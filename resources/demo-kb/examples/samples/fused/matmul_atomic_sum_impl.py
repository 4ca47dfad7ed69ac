# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# Split-K matmul. Each cube core multiplies one slice of K; its two vector cores scale that
# partial product and add it atomically into the shared output.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   matmul_atomic_sum_kernel matches torch in fp32 with M = N = 64 and K = 512 on four cores,
#   over repeated launches.
# VALIDATED-CODE-SHA256: 5bd8cd1a1572769d6eb93d3c97d3eb7d8bab53be4b75151334f831754838416f
# NOT A DELIVERY SHAPE: the driver transposes the weights and zeroes the output on the host.
#   A delivered wrapper must keep both on the device.
# FINDING: the atomic store only ever adds to `total`, so whatever it held before stays in the result.
#   Each core takes one slice of K: the core count must be K / SLICE_K.

import pypto_pro.language as pl
import torch
import torch_npu

ROWS = 64
COLS = 64
SLICE_K = 128
HALF_ROWS = ROWS // 2  # each vector core receives half of the product
OUTPUT_SCALE = 0.125

X_SLICE_BYTES = ROWS * SLICE_K * 4
HALF_BYTES = HALF_ROWS * COLS * 4
PRODUCT_READY = 0  # cross-core event


@pl.jit(auto_mutex=True)
def matmul_atomic_sum_kernel(
    x: pl.Tensor[[ROWS, pl.DYNAMIC], pl.DT_FP32],
    weights_t: pl.Tensor[[pl.DYNAMIC, COLS], pl.DT_FP32],
    total: pl.Tensor[[ROWS, COLS], pl.DT_FP32],
):
    x_l1_type = pl.TileType(shape=[ROWS, SLICE_K], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Mat)
    weight_l1_type = pl.TileType(shape=[SLICE_K, COLS], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Mat)
    left_type = pl.TileType(shape=[ROWS, SLICE_K], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Left)
    right_type = pl.TileType(shape=[SLICE_K, COLS], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Right)
    product_type = pl.TileType(shape=[ROWS, COLS], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Acc)
    half_type = pl.TileType(shape=[HALF_ROWS, COLS], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec)

    staged_xs = pl.make_tile_group(type=x_l1_type, addrs=0, mutex_ids=[0])
    staged_weights = pl.make_tile_group(type=weight_l1_type, addrs=X_SLICE_BYTES, mutex_ids=[1])
    lefts = pl.make_tile_group(type=left_type, addrs=0, mutex_ids=[2])
    rights = pl.make_tile_group(type=right_type, addrs=0, mutex_ids=[3])
    products = pl.make_tile_group(type=product_type, addrs=0, mutex_ids=[4])
    # The event orders the two cores. A move to a bare tile would take no lock, not even the product's.
    handoff = pl.make_tile_group(type=half_type, addrs=0, mutex_ids=[6]).current()
    scaled_halves = pl.make_tile_group(type=half_type, addrs=HALF_BYTES, mutex_ids=[5])

    with pl.section_cube():
        k_start = pl.get_block_idx() * SLICE_K
        staged_x = staged_xs.current()
        staged_weight = staged_weights.current()
        left = lefts.current()
        right = rights.current()
        product = products.current()
        pl.load(staged_x, x, [0, k_start])
        pl.load(staged_weight, weights_t, [k_start, 0])
        pl.move(left, staged_x)
        pl.move(right, staged_weight)
        pl.matmul(product, left, right)
        pl.move(handoff, product, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)
        pl.system.set_cross_core(pipe=pl.PipeType.FIX, event_id=PRODUCT_READY)

    with pl.section_vector():
        first_row = pl.get_subblock_idx() * HALF_ROWS
        scaled = scaled_halves.current()
        pl.system.wait_cross_core(pipe=pl.PipeType.V, event_id=PRODUCT_READY)
        pl.mul(scaled, handoff, OUTPUT_SCALE)
        pl.store(total, scaled, [first_row, 0], atomic=pl.AtomicType.AtomicAdd)


DEVICE = "npu:0"
TEST_DEPTH = 512
TEST_REPEATS = 3


def matmul_atomic_sum(x, weights):
    """OUTPUT_SCALE * x @ weights.T, for weights stored as [COLS, K]."""
    cores = x.shape[1] // SLICE_K
    weights_t = weights.t().contiguous()
    total = torch.zeros((ROWS, COLS), dtype=torch.float32, device=x.device)
    matmul_atomic_sum_kernel[None, cores](x, weights_t, total)
    torch_npu.npu.synchronize()
    return total


def test_matmul_atomic_sum():
    torch.manual_seed(16)
    x = torch.randn(ROWS, TEST_DEPTH)
    weights = torch.randn(COLS, TEST_DEPTH)
    expected = OUTPUT_SCALE * (x @ weights.t())
    for _ in range(TEST_REPEATS):
        total = matmul_atomic_sum(x.to(DEVICE), weights.to(DEVICE))
        torch.testing.assert_close(total.cpu(), expected, rtol=1e-3, atol=1e-3)


if __name__ == "__main__":
    test_matmul_atomic_sum()
