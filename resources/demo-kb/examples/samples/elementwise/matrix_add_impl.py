# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# The sum of two fp16 matrices of any size. Tiles are dealt to the cores in turn.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   matrix_add_kernel matches torch on one full tile, a row tail, tails on both axes, and
#   two tiles per core.
# VALIDATED-CODE-SHA256: fef88b14eb3bf23780dca031097f3782ca67411e23e56e139e526fd39d9a77b9

import pypto_pro.language as pl
import pytest
import torch
import torch_npu
from pypto_pro.runtime.platform import get_platform_info

TILE_ROWS = 32
TILE_COLS = 256
PAIR_BYTES = 2 * TILE_ROWS * TILE_COLS * 2  # both slots of one operand


@pl.jit(auto_mutex=True)
def matrix_add_kernel(
    first: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
    second: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
    total: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
):
    block_type = pl.TileType(shape=[TILE_ROWS, TILE_COLS], dtype=pl.DT_FP16, valid_shape=[-1, -1])
    firsts = pl.make_tile_group(type=block_type, addrs=0, mutex_ids=[0, 1])
    seconds = pl.make_tile_group(type=block_type, addrs=PAIR_BYTES, mutex_ids=[2, 3])
    totals = pl.make_tile_group(type=block_type, addrs=2 * PAIR_BYTES, mutex_ids=[4, 5])

    with pl.section_vector():
        rows = first.shape[0]
        cols = first.shape[1]
        tiles_across = (cols + TILE_COLS - 1) // TILE_COLS
        tile_count = tiles_across * ((rows + TILE_ROWS - 1) // TILE_ROWS)
        for tile in pl.range(pl.get_block_idx(), tile_count, pl.get_block_num()):
            row = (tile // tiles_across) * TILE_ROWS
            col = (tile % tiles_across) * TILE_COLS
            live_rows = pl.min(TILE_ROWS, rows - row)
            live_cols = pl.min(TILE_COLS, cols - col)
            first_block = firsts.next()
            second_block = seconds.next()
            total_block = totals.next()
            pl.set_validshape(first_block, [live_rows, live_cols])
            pl.set_validshape(second_block, [live_rows, live_cols])
            pl.set_validshape(total_block, [live_rows, live_cols])

            pl.load(first_block, first, [row, col])
            pl.load(second_block, second, [row, col])
            pl.add(total_block, first_block, second_block)
            pl.store(total, total_block, [row, col])


DEVICE = "npu:0"


def matrix_add(first, second):
    if first.shape != second.shape:
        raise ValueError("the operands must have the same shape")
    rows, cols = first.shape
    tile_count = ((rows + TILE_ROWS - 1) // TILE_ROWS) * ((cols + TILE_COLS - 1) // TILE_COLS)
    cores = min(tile_count, get_platform_info().vector_core_num)
    total = torch.empty((rows, cols), dtype=first.dtype, device=first.device)
    matrix_add_kernel[None, cores](first, second, total)
    return total


@pytest.mark.parametrize("shape", [(32, 256), (45, 256), (45, 300), (2048, 1024)])
def test_matrix_add(shape):
    torch.manual_seed(17)
    first = torch.randn(shape).half()
    second = torch.randn(shape).half()
    total = matrix_add(first.to(DEVICE), second.to(DEVICE))
    torch_npu.npu.synchronize()
    torch.testing.assert_close(total.cpu(), first + second)
