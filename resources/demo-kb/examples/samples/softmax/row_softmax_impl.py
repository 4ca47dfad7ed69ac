# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# Softmax over the last axis of an fp32 matrix whose rows each fit in one tile.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   row_softmax_kernel matches row_softmax_golden.py on full tiles, a row tail, tails on both
#   axes and large logits.
# VALIDATED-CODE-SHA256: 22fabc286812ba3141e506550429b729bc493a960d0615677e5caf92e99b7a09

import pypto_pro.language as pl
import pytest
import torch
import torch_npu
from row_softmax_golden import row_softmax_golden

TILE_ROWS = 16
MAX_COLS = 512
TILE_BYTES = TILE_ROWS * MAX_COLS * 4

# UB layout: two input slots, two output slots, the reduction's scratch, one value per row.
INPUT_ADDR = 0
OUTPUT_ADDR = INPUT_ADDR + 2 * TILE_BYTES
SCRATCH_ADDR = OUTPUT_ADDR + 2 * TILE_BYTES
STAT_ADDR = SCRATCH_ADDR + TILE_BYTES


@pl.jit(auto_mutex=True)
def row_softmax_kernel(
    logits: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
    probs: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
):
    block_type = pl.TileType(shape=[TILE_ROWS, MAX_COLS], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    stat_type = pl.TileType(shape=[TILE_ROWS, 1], dtype=pl.DT_FP32, layout=pl.DN, valid_shape=[-1, -1])
    inputs = pl.make_tile_group(type=block_type, addrs=INPUT_ADDR, mutex_ids=[0, 1])
    outputs = pl.make_tile_group(type=block_type, addrs=OUTPUT_ADDR, mutex_ids=[2, 3])
    scratches = pl.make_tile_group(type=block_type, addrs=SCRATCH_ADDR, mutex_ids=[4])
    stats = pl.make_tile_group(type=stat_type, addrs=STAT_ADDR, mutex_ids=[5])

    with pl.section_vector():
        rows = logits.shape[0]
        cols = logits.shape[1]
        scratch = scratches.current()
        stat = stats.current()
        for row in pl.range(pl.get_block_idx() * TILE_ROWS, rows, pl.get_block_num() * TILE_ROWS):
            live_rows = pl.min(TILE_ROWS, rows - row)
            block = inputs.next()
            result = outputs.next()
            pl.set_validshape(block, [live_rows, cols])
            pl.set_validshape(result, [live_rows, cols])
            pl.set_validshape(scratch, [live_rows, cols])
            pl.set_validshape(stat, [live_rows, 1])

            pl.load(block, logits, [row, 0])
            # With the row's maximum removed, no exponent is above zero.
            pl.maximum(stat, block, scratch, dim=0)
            pl.expand_sub(result, block, stat, dim=0)
            pl.exp(result, result)
            pl.sum(stat, result, scratch, dim=0)
            pl.expand_div(result, result, stat, dim=0)
            pl.store(probs, result, [row, 0])


DEVICE = "npu:0"
MAX_CORES = 8


def row_softmax(logits):
    rows, cols = logits.shape
    if cols > MAX_COLS:
        raise ValueError(f"a row holds at most {MAX_COLS} values, not {cols}")
    probs = torch.empty((rows, cols), dtype=torch.float32, device=logits.device)
    cores = min(MAX_CORES, (rows + TILE_ROWS - 1) // TILE_ROWS)
    row_softmax_kernel[None, cores](logits, probs)
    return probs


@pytest.mark.parametrize("rows, cols, spread", [(64, 512, 1), (70, 512, 1), (301, 200, 1), (16, 512, 100)])
def test_row_softmax(rows, cols, spread):
    torch.manual_seed(11)
    logits = torch.randn(rows, cols) * spread
    probs = row_softmax(logits.to(DEVICE))
    torch_npu.npu.synchronize()
    torch.testing.assert_close(probs.cpu(), row_softmax_golden(logits), rtol=1e-4, atol=1e-6)


if __name__ == "__main__":
    test_row_softmax(301, 200, 1)
