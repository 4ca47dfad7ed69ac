# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# An int8 matmul that accumulates in int32 and leaves L0C as fp16, under one scale for the whole
# tensor. The weights stay in L0B while blocks of activations stream by.

import pypto_pro.language as pl
import torch
import torch_npu

BLOCK_M = 64
DEPTH = 256
FEATURES = 128

# The activations' quantization step times the weights'.
DEQUANT_SCALE = 1.0 / 4096

WEIGHT_L1_ADDR = 0
ACTIVATION_L1_ADDR = WEIGHT_L1_ADDR + DEPTH * FEATURES


@pl.jit(auto_mutex=True)
def int8_matmul_kernel(
    activations: pl.Tensor[[pl.DYNAMIC, DEPTH], pl.DT_INT8],
    weights: pl.Tensor[[DEPTH, FEATURES], pl.DT_INT8],
    out: pl.Tensor[[pl.DYNAMIC, FEATURES], pl.DT_FP16],
):
    weight_l1_type = pl.TileType(shape=[DEPTH, FEATURES], dtype=pl.DT_INT8, target_memory=pl.MemorySpace.Mat)
    block_l1_type = pl.TileType(shape=[BLOCK_M, DEPTH], dtype=pl.DT_INT8, target_memory=pl.MemorySpace.Mat)
    left_type = pl.TileType(shape=[BLOCK_M, DEPTH], dtype=pl.DT_INT8, target_memory=pl.MemorySpace.Left)
    right_type = pl.TileType(shape=[DEPTH, FEATURES], dtype=pl.DT_INT8, target_memory=pl.MemorySpace.Right)
    product_type = pl.TileType(shape=[BLOCK_M, FEATURES], dtype=pl.DT_INT32, target_memory=pl.MemorySpace.Acc)

    staged_weights = pl.make_tile_group(type=weight_l1_type, addrs=WEIGHT_L1_ADDR, mutex_ids=[0])
    staged_blocks = pl.make_tile_group(type=block_l1_type, addrs=ACTIVATION_L1_ADDR, mutex_ids=[1, 2])
    lefts = pl.make_tile_group(type=left_type, addrs=0, mutex_ids=[3, 4])
    rights = pl.make_tile_group(type=right_type, addrs=0, mutex_ids=[5])
    products = pl.make_tile_group(type=product_type, addrs=0, mutex_ids=[6, 7])

    with pl.section_cube():
        staged_weight = staged_weights.current()
        right = rights.current()
        pl.load(staged_weight, weights, [0, 0])
        pl.move(right, staged_weight)

        # The row count must be a multiple of BLOCK_M.
        for row in pl.range(pl.get_block_idx() * BLOCK_M, activations.shape[0], pl.get_block_num() * BLOCK_M):
            staged_block = staged_blocks.next()
            left = lefts.next()
            product = products.next()
            pl.load(staged_block, activations, [row, 0])
            pl.move(left, staged_block)
            pl.matmul(product, left, right)
            # An fp16 destination makes scale= a dequantization.
            pl.store(out, product, [row, 0], scale=DEQUANT_SCALE)


DEVICE = "npu:0"
TEST_ROWS = 384
TEST_CORES = 2


def test_int8_matmul():
    torch.manual_seed(15)
    activations = torch.randint(-128, 128, (TEST_ROWS, DEPTH), dtype=torch.int8)
    weights = torch.randint(-128, 128, (DEPTH, FEATURES), dtype=torch.int8)
    out = torch.empty((TEST_ROWS, FEATURES), dtype=torch.float16, device=DEVICE)
    int8_matmul_kernel[None, TEST_CORES](activations.to(DEVICE), weights.to(DEVICE), out)
    torch_npu.npu.synchronize()
    exact = activations.int() @ weights.int()
    torch.testing.assert_close(out.cpu(), (exact.float() * DEQUANT_SCALE).half(), rtol=2e-3, atol=1e-3)


if __name__ == "__main__":
    test_int8_matmul()
