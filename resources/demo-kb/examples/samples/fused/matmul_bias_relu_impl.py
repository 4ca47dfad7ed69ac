# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# relu(x @ weights + bias) with the epilogue on the vector cores. One UB tile carries every block
# across, so the two sides take turns with a pair of events. Rows come in multiples of BLOCK_M.

import pypto_pro.language as pl
import torch
import torch_npu

BLOCK_M = 64
HALF_M = BLOCK_M // 2
DEPTH = 128
FEATURES = 128

X_L1_ADDR = DEPTH * FEATURES * 2
HALF_BYTES = HALF_M * FEATURES * 4
HANDOFF_FULL, HANDOFF_FREE = 0, 1  # cross-core events


@pl.jit(auto_mutex=True)
def matmul_bias_relu_kernel(
    x: pl.Tensor[[pl.DYNAMIC, DEPTH], pl.DT_FP16],
    weights: pl.Tensor[[DEPTH, FEATURES], pl.DT_FP16],
    bias: pl.Tensor[[1, FEATURES], pl.DT_FP32],
    y: pl.Tensor[[pl.DYNAMIC, FEATURES], pl.DT_FP32],
):
    weight_l1_type = pl.TileType(shape=[DEPTH, FEATURES], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Mat)
    x_l1_type = pl.TileType(shape=[BLOCK_M, DEPTH], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Mat)
    left_type = pl.TileType(shape=[BLOCK_M, DEPTH], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Left)
    right_type = pl.TileType(shape=[DEPTH, FEATURES], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Right)
    product_type = pl.TileType(shape=[BLOCK_M, FEATURES], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Acc)
    half_type = pl.TileType(shape=[HALF_M, FEATURES], dtype=pl.DT_FP32)
    bias_type = pl.TileType(shape=[1, FEATURES], dtype=pl.DT_FP32)

    staged_weights = pl.make_tile_group(type=weight_l1_type, addrs=0, mutex_ids=[0])
    staged_xs = pl.make_tile_group(type=x_l1_type, addrs=X_L1_ADDR, mutex_ids=[1, 2])
    lefts = pl.make_tile_group(type=left_type, addrs=0, mutex_ids=[3, 4])
    rights = pl.make_tile_group(type=right_type, addrs=0, mutex_ids=[5])
    products = pl.make_tile_group(type=product_type, addrs=0, mutex_ids=[6, 7])
    handoff = pl.make_tile_group(type=half_type, addrs=0, mutex_ids=[11]).current()
    outputs = pl.make_tile_group(type=half_type, addrs=HALF_BYTES, mutex_ids=[8, 9])
    biases = pl.make_tile_group(type=bias_type, addrs=3 * HALF_BYTES, mutex_ids=[10])

    with pl.section_cube():
        staged_weight = staged_weights.current()
        right = rights.current()
        pl.load(staged_weight, weights, [0, 0])
        pl.move(right, staged_weight)
        for row in pl.range(pl.get_block_idx() * BLOCK_M, x.shape[0], pl.get_block_num() * BLOCK_M):
            staged_x = staged_xs.next()
            left = lefts.next()
            product = products.next()
            pl.load(staged_x, x, [row, 0])
            pl.move(left, staged_x)
            pl.matmul(product, left, right)
            pl.system.wait_cross_core(pipe=pl.PipeType.FIX, event_id=HANDOFF_FREE)
            pl.move(handoff, product, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)
            pl.system.set_cross_core(pipe=pl.PipeType.FIX, event_id=HANDOFF_FULL)
        # The vector side signals once more than the loop waits.
        pl.system.wait_cross_core(pipe=pl.PipeType.FIX, event_id=HANDOFF_FREE)

    with pl.section_vector():
        # There is no broadcasting add, so subtract the negated bias.
        minus_bias = biases.current()
        pl.load(minus_bias, bias, [0, 0])
        pl.neg(minus_bias, minus_bias)

        # Here the block index counts vector cores, two to each cube core.
        cube_core = pl.get_block_idx() // pl.get_subblock_num()
        half_start = pl.get_subblock_idx() * HALF_M
        pl.system.set_cross_core(pipe=pl.PipeType.V, event_id=HANDOFF_FREE)
        for row in pl.range(cube_core * BLOCK_M, x.shape[0], pl.get_block_num() * BLOCK_M):
            result = outputs.next()
            pl.system.wait_cross_core(pipe=pl.PipeType.V, event_id=HANDOFF_FULL)
            pl.expand_sub(result, handoff, minus_bias, dim=1)
            pl.system.set_cross_core(pipe=pl.PipeType.V, event_id=HANDOFF_FREE)
            pl.relu(result, result)
            pl.store(y, result, [row + half_start, 0])


DEVICE = "npu:0"
TEST_ROWS = 448
TEST_CORES = 2


def test_matmul_bias_relu():
    torch.manual_seed(20)
    x = torch.randn(TEST_ROWS, DEPTH).half()
    weights = torch.randn(DEPTH, FEATURES).half()
    bias = torch.randn(1, FEATURES)
    y = torch.empty((TEST_ROWS, FEATURES), dtype=torch.float32, device=DEVICE)
    matmul_bias_relu_kernel[None, TEST_CORES](x.to(DEVICE), weights.to(DEVICE), bias.to(DEVICE), y)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(y.cpu(), torch.relu(x.float() @ weights.float() + bias), rtol=1e-3, atol=1e-3)
