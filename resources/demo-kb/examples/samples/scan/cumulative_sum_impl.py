# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# Cumulative sum along rows of 64 fp32 values, as a product with an upper triangle of ones.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   cumulative_sum_kernel matches torch on finite inputs of 512 rows by 64 columns, on two
#   cores.
# VALIDATED-CODE-SHA256: b1775c9f63e57d8e0d8c55a6511d4b51deeac3490bff12f4f87876e8c2cbe11b
# NOT A DELIVERY SHAPE: the driver builds the triangle on the host.

import pypto_pro.language as pl
import torch
import torch_npu

LENGTH = 64
BLOCK_ROWS = 128
BLOCK_L1_ADDR = LENGTH * LENGTH * 4


@pl.jit(auto_mutex=True)
def cumulative_sum_kernel(
    x: pl.Tensor[[pl.DYNAMIC, LENGTH], pl.DT_FP32],
    triangle: pl.Tensor[[LENGTH, LENGTH], pl.DT_FP32],
    prefixes: pl.Tensor[[pl.DYNAMIC, LENGTH], pl.DT_FP32],
):
    triangle_l1_type = pl.TileType(shape=[LENGTH, LENGTH], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Mat)
    block_l1_type = pl.TileType(shape=[BLOCK_ROWS, LENGTH], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Mat)
    left_type = pl.TileType(shape=[BLOCK_ROWS, LENGTH], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Left)
    right_type = pl.TileType(shape=[LENGTH, LENGTH], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Right)
    product_type = pl.TileType(shape=[BLOCK_ROWS, LENGTH], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Acc)

    staged_triangles = pl.make_tile_group(type=triangle_l1_type, addrs=0, mutex_ids=[0])
    staged_blocks = pl.make_tile_group(type=block_l1_type, addrs=BLOCK_L1_ADDR, mutex_ids=[1, 2])
    lefts = pl.make_tile_group(type=left_type, addrs=0, mutex_ids=[3, 4])
    rights = pl.make_tile_group(type=right_type, addrs=0, mutex_ids=[5])
    products = pl.make_tile_group(type=product_type, addrs=0, mutex_ids=[6, 7])

    with pl.section_cube():
        # Column j of the triangle has ones in rows 0 to j, and so picks out that prefix.
        staged_triangle = staged_triangles.current()
        right = rights.current()
        pl.load(staged_triangle, triangle, [0, 0])
        pl.move(right, staged_triangle)

        for row in pl.range(pl.get_block_idx() * BLOCK_ROWS, x.shape[0], pl.get_block_num() * BLOCK_ROWS):
            staged_block = staged_blocks.next()
            left = lefts.next()
            product = products.next()
            pl.load(staged_block, x, [row, 0])
            pl.move(left, staged_block)
            pl.matmul(product, left, right)
            pl.store(prefixes, product, [row, 0])


DEVICE = "npu:0"
CORES = 2


def cumulative_sum(x):
    if x.shape[0] % BLOCK_ROWS:
        raise ValueError(f"the row count must be a multiple of {BLOCK_ROWS}")
    triangle = torch.ones(LENGTH, LENGTH).triu().to(x.device)
    prefixes = torch.empty_like(x)
    cumulative_sum_kernel[None, CORES](x, triangle, prefixes)
    return prefixes


def test_cumulative_sum():
    torch.manual_seed(21)
    x = torch.randn(512, LENGTH)
    prefixes = cumulative_sum(x.to(DEVICE))
    torch_npu.npu.synchronize()
    torch.testing.assert_close(prefixes.cpu(), x.cumsum(dim=1), rtol=1e-4, atol=1e-4)
