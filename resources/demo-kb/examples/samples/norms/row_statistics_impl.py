# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# Sum, maximum and mean of each row of an fp32 matrix. The row count is a whole number of tiles.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   row_sum_kernel and row_max_kernel agree with torch on 256 rows of 256 values, with rows that
#   are below zero throughout.
#   Also contains row_mean_kernel.
# VALIDATED-CODE-SHA256: 3b10c22002f90bf3c2183d9d61685e5871245668012d6d78dd69b42d065ed763

import pypto_pro.language as pl
import torch
import torch_npu

COLS = 256
ROW_BYTES = COLS * 4

SUM_ROWS = 32
SUM_BYTES = SUM_ROWS * ROW_BYTES


@pl.jit(auto_mutex=True)
def row_sum_kernel(x: pl.Tensor[[pl.DYNAMIC, COLS], pl.DT_FP32], sums: pl.Tensor[[pl.DYNAMIC, 1], pl.DT_FP32]):
    block_type = pl.TileType(shape=[SUM_ROWS, COLS], dtype=pl.DT_FP32)
    column_type = pl.TileType(shape=[SUM_ROWS, 1], dtype=pl.DT_FP32, layout=pl.DN)
    inputs = pl.make_tile_group(type=block_type, addrs=0, mutex_ids=[0, 1])
    scratches = pl.make_tile_group(type=block_type, addrs=2 * SUM_BYTES, mutex_ids=[2])
    columns = pl.make_tile_group(type=column_type, addrs=3 * SUM_BYTES, mutex_ids=[3, 4])

    with pl.section_vector():
        scratch = scratches.current()
        for row in pl.range(pl.get_block_idx() * SUM_ROWS, x.shape[0], pl.get_block_num() * SUM_ROWS):
            block = inputs.next()
            column = columns.next()
            pl.load(block, x, [row, 0])
            pl.sum(column, block, scratch, dim=0)
            pl.store(sums, column, [row, 0])


PEAK_ROWS = 64
PEAK_BYTES = PEAK_ROWS * ROW_BYTES


@pl.jit(auto_mutex=True)
def row_max_kernel(x: pl.Tensor[[pl.DYNAMIC, COLS], pl.DT_FP32], peaks: pl.Tensor[[pl.DYNAMIC, 1], pl.DT_FP32]):
    block_type = pl.TileType(shape=[PEAK_ROWS, COLS], dtype=pl.DT_FP32)
    column_type = pl.TileType(shape=[PEAK_ROWS, 1], dtype=pl.DT_FP32, layout=pl.DN)
    inputs = pl.make_tile_group(type=block_type, addrs=0, mutex_ids=[0, 1])
    scratches = pl.make_tile_group(type=block_type, addrs=2 * PEAK_BYTES, mutex_ids=[2])
    columns = pl.make_tile_group(type=column_type, addrs=3 * PEAK_BYTES, mutex_ids=[3, 4])

    with pl.section_vector():
        scratch = scratches.current()
        for row in pl.range(pl.get_block_idx() * PEAK_ROWS, x.shape[0], pl.get_block_num() * PEAK_ROWS):
            block = inputs.next()
            column = columns.next()
            pl.load(block, x, [row, 0])
            # Without dim=, this would be an elementwise maximum of block and scratch.
            pl.maximum(column, block, scratch, dim=0)
            pl.store(peaks, column, [row, 0])


MEAN_ROWS = 16
MEAN_BYTES = MEAN_ROWS * ROW_BYTES
MEAN_WEIGHT = 1.0 / COLS


@pl.jit(auto_mutex=True)
def row_mean_kernel(x: pl.Tensor[[pl.DYNAMIC, COLS], pl.DT_FP32], means: pl.Tensor[[pl.DYNAMIC, 1], pl.DT_FP32]):
    block_type = pl.TileType(shape=[MEAN_ROWS, COLS], dtype=pl.DT_FP32)
    column_type = pl.TileType(shape=[MEAN_ROWS, 1], dtype=pl.DT_FP32, layout=pl.DN)
    inputs = pl.make_tile_group(type=block_type, addrs=0, mutex_ids=[0, 1])
    scratches = pl.make_tile_group(type=block_type, addrs=2 * MEAN_BYTES, mutex_ids=[2])
    columns = pl.make_tile_group(type=column_type, addrs=3 * MEAN_BYTES, mutex_ids=[3, 4])

    with pl.section_vector():
        scratch = scratches.current()
        for row in pl.range(pl.get_block_idx() * MEAN_ROWS, x.shape[0], pl.get_block_num() * MEAN_ROWS):
            block = inputs.next()
            column = columns.next()
            pl.load(block, x, [row, 0])
            # Scaling first means the column needs no row-major alias.
            pl.mul(block, block, MEAN_WEIGHT)
            pl.sum(column, block, scratch, dim=0)
            pl.store(means, column, [row, 0])


DEVICE = "npu:0"
TEST_ROWS = 256
TEST_CORES = 2


def _operands():
    torch.manual_seed(13)
    x = torch.randn(TEST_ROWS, COLS)
    x[::2] = -x[::2].abs() - 1.0
    return x, torch.empty((TEST_ROWS, 1), dtype=torch.float32, device=DEVICE)


def test_row_sum():
    x, sums = _operands()
    row_sum_kernel[None, TEST_CORES](x.to(DEVICE), sums)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(sums.cpu(), x.sum(dim=1, keepdim=True), rtol=1e-4, atol=1e-4)


def test_row_max():
    x, peaks = _operands()
    row_max_kernel[None, TEST_CORES](x.to(DEVICE), peaks)
    torch_npu.npu.synchronize()
    assert torch.equal(peaks.cpu(), x.amax(dim=1, keepdim=True))


def test_row_mean():
    x, means = _operands()
    row_mean_kernel[None, TEST_CORES](x.to(DEVICE), means)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(means.cpu(), x.mean(dim=1, keepdim=True), rtol=1e-4, atol=1e-5)
