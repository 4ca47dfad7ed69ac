# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# RMS normalization of fp16 rows: y = x / sqrt(mean(x * x) + epsilon) * gamma, in fp32 on chip.
# SAMPLE PROVENANCE -- the record below is illustrative: nothing was run, and DemoChip1 does not exist.
# A copy, an export or an edited version inherits nothing from it.
# Leave this header behind, and test your own kernel on your own target.
# STATUS: VALIDATED on DemoChip1 (2026-12-25).
#   rms_norm_kernel matches rms_norm_golden.py at a width of 1024, with one row, whole tiles,
#   a row tail, and large inputs.
# VALIDATED-CODE-SHA256: 6987f088764fce9fb8d067ad75951f874b7575d6444c46bb897fb31f545ebc83

from dataclasses import dataclass

import pypto_pro.language as pl
import pytest
import torch
import torch_npu
from rms_norm_golden import rms_norm_golden

HIDDEN = 1024
TILE_ROWS = 8
EPSILON = 1e-6

HALF_BYTES = TILE_ROWS * HIDDEN * 2
WIDE_BYTES = TILE_ROWS * HIDDEN * 4
INPUT_ADDR = 0
OUTPUT_ADDR = INPUT_ADDR + 2 * HALF_BYTES
WIDE_ADDR = OUTPUT_ADDR + 2 * HALF_BYTES
SQUARE_ADDR = WIDE_ADDR + WIDE_BYTES
SCRATCH_ADDR = SQUARE_ADDR + WIDE_BYTES
GAMMA_HALF_ADDR = SCRATCH_ADDR + WIDE_BYTES
GAMMA_WIDE_ADDR = GAMMA_HALF_ADDR + HIDDEN * 2
STAT_ADDR = GAMMA_WIDE_ADDR + HIDDEN * 4


@pl.jit(auto_mutex=True)
def rms_norm_kernel(
    x: pl.Tensor[[pl.DYNAMIC, HIDDEN], pl.DT_FP16],
    gamma: pl.Tensor[[1, HIDDEN], pl.DT_FP16],
    y: pl.Tensor[[pl.DYNAMIC, HIDDEN], pl.DT_FP16],
):
    half_type = pl.TileType(shape=[TILE_ROWS, HIDDEN], dtype=pl.DT_FP16, valid_shape=[-1, -1])
    wide_type = pl.TileType(shape=[TILE_ROWS, HIDDEN], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    gamma_half_type = pl.TileType(shape=[1, HIDDEN], dtype=pl.DT_FP16)
    gamma_wide_type = pl.TileType(shape=[1, HIDDEN], dtype=pl.DT_FP32)
    column_type = pl.TileType(shape=[TILE_ROWS, 1], dtype=pl.DT_FP32, layout=pl.DN, valid_shape=[-1, -1])
    line_type = pl.TileType(shape=[1, TILE_ROWS], dtype=pl.DT_FP32, valid_shape=[-1, -1])

    inputs = pl.make_tile_group(type=half_type, addrs=INPUT_ADDR, mutex_ids=[0, 1])
    outputs = pl.make_tile_group(type=half_type, addrs=OUTPUT_ADDR, mutex_ids=[2, 3])
    wides = pl.make_tile_group(type=wide_type, addrs=WIDE_ADDR, mutex_ids=[4])
    squares = pl.make_tile_group(type=wide_type, addrs=SQUARE_ADDR, mutex_ids=[5])
    scratches = pl.make_tile_group(type=wide_type, addrs=SCRATCH_ADDR, mutex_ids=[6])
    gamma_halves = pl.make_tile_group(type=gamma_half_type, addrs=GAMMA_HALF_ADDR, mutex_ids=[7])
    gamma_wides = pl.make_tile_group(type=gamma_wide_type, addrs=GAMMA_WIDE_ADDR, mutex_ids=[8])
    # The same bytes twice: reductions write a column, and rsqrt takes only a row-major tile.
    stat_columns = pl.make_tile_group(type=column_type, addrs=STAT_ADDR, mutex_ids=[9])
    stat_lines = pl.make_tile_group(type=line_type, addrs=STAT_ADDR, mutex_ids=[10])

    with pl.section_vector():
        wide = wides.current()
        square = squares.current()
        scratch = scratches.current()
        gamma_half = gamma_halves.current()
        gamma_wide = gamma_wides.current()
        stat_column = stat_columns.current()
        stat_line = stat_lines.current()
        pl.load(gamma_half, gamma, [0, 0])
        pl.cast(gamma_wide, gamma_half, mode=pl.RoundMode.CAST_NONE)

        rows = x.shape[0]
        for row in pl.range(pl.get_block_idx() * TILE_ROWS, rows, pl.get_block_num() * TILE_ROWS):
            live_rows = pl.min(TILE_ROWS, rows - row)
            block = inputs.next()
            result = outputs.next()
            pl.set_validshape(block, [live_rows, HIDDEN])
            pl.set_validshape(result, [live_rows, HIDDEN])
            pl.set_validshape(wide, [live_rows, HIDDEN])
            pl.set_validshape(square, [live_rows, HIDDEN])
            pl.set_validshape(scratch, [live_rows, HIDDEN])
            pl.set_validshape(stat_column, [live_rows, 1])
            pl.set_validshape(stat_line, [1, live_rows])

            pl.load(block, x, [row, 0])
            pl.cast(wide, block, mode=pl.RoundMode.CAST_NONE)
            pl.mul(square, wide, wide)
            pl.sum(stat_column, square, scratch, dim=0)
            pl.mul(stat_line, stat_line, 1.0 / HIDDEN)
            pl.add(stat_line, stat_line, EPSILON)
            pl.rsqrt(stat_line, stat_line)
            pl.expand_mul(wide, wide, stat_column, dim=0)
            pl.expand_mul(wide, wide, gamma_wide, dim=1)
            pl.cast(result, wide, mode=pl.RoundMode.CAST_RINT)
            pl.store(y, result, [row, 0])


DEVICE = "npu:0"


@dataclass(frozen=True)
class Case:
    rows: int
    cores: int
    spread: float = 1.0


def rms_norm(x, gamma, cores):
    y = torch.empty(x.shape, dtype=x.dtype, device=x.device)
    rms_norm_kernel[None, cores](x, gamma, y)
    return y


@pytest.mark.parametrize("case", [Case(1, 1), Case(64, 4), Case(203, 4), Case(16, 2, spread=500.0)])
def test_rms_norm(case):
    torch.manual_seed(12)
    x = (torch.randn(case.rows, HIDDEN) * case.spread).half()
    gamma = (torch.rand(1, HIDDEN) + 0.5).half()
    y = rms_norm(x.to(DEVICE), gamma.to(DEVICE), case.cores)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(y.cpu(), rms_norm_golden(x, gamma, EPSILON), rtol=2e-3, atol=2e-3)
