# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# The L2 norm of fp32 rows too long for a tile. Each row streams through UB in chunks, while one
# register's worth of partial sums is carried from chunk to chunk.

import pypto_pro.language as pl
import pytest
import torch
import torch_npu

LANES = 64  # fp32 values in one vector register
CHUNK = 8192
PARTIAL_ADDR = 2 * CHUNK * 4
NORM_ADDR = PARTIAL_ADDR + LANES * 4


@pl.vector_function
def add_squares_vf(chunk, partial, count: pl.DT_INT64):
    every_lane = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    vf.mem_bar(mode=pl.MemBarMode.VST_VLD)
    running = vf.load_align(partial, 0)
    whole = (count - 1) // LANES
    for index in pl.range(0, whole):
        value = vf.load_align(chunk, index * LANES)
        square = vf.mul(value, value, every_lane)
        running = vf.add(running, square, every_lane)
    live_lanes = vf.update_mask(count - whole * LANES, dtype=pl.DT_FP32)
    last = vf.load_align(chunk, whole * LANES)
    # Masked lanes come out as zero: right for the squares, but it would wipe the running sums.
    last_square = vf.mul(last, last, live_lanes)
    running = vf.add(running, last_square, every_lane)
    vf.store_align(partial, running, every_lane)


@pl.vector_function
def finish_norm_vf(partial, norm):
    every_lane = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    vf.mem_bar(mode=pl.MemBarMode.VST_VLD)
    running = vf.load_align(partial, 0)
    total = vf.reduce_sum(running, every_lane)
    length = vf.sqrt(total, every_lane)
    vf.store_align(norm, length, every_lane)


@pl.jit(auto_mutex=True)
def long_row_l2_norm_kernel(
    x: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
    norms: pl.Tensor[[pl.DYNAMIC, 1], pl.DT_FP32],
):
    chunk_type = pl.TileType(shape=[1, CHUNK], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    register_type = pl.TileType(shape=[1, LANES], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    chunks = pl.make_tile_group(type=chunk_type, addrs=0, mutex_ids=[0, 1])
    partials = pl.make_tile_group(type=register_type, addrs=PARTIAL_ADDR, mutex_ids=[2])
    results = pl.make_tile_group(type=register_type, addrs=NORM_ADDR, mutex_ids=[3, 4])

    with pl.section_vector():
        cols = x.shape[1]
        partial = partials.current()
        pl.set_validshape(partial, [1, LANES])
        for row in pl.range(pl.get_block_idx(), x.shape[0], pl.get_block_num()):
            pl.expands(partial, 0.0)
            for col in pl.range(0, cols, CHUNK):
                count = pl.min(CHUNK, cols - col)
                chunk = chunks.next()
                pl.set_validshape(chunk, [1, count])
                pl.load(chunk, x, [row, col])
                add_squares_vf(chunk, partial, count)

            # The reduction leaves its answer in the first lane.
            result = results.next()
            pl.set_validshape(result, [1, 1])
            finish_norm_vf(partial, result)
            pl.store(norms, result, [row, 0])


DEVICE = "npu:0"
TEST_ROWS = 10
TEST_CORES = 4


@pytest.mark.parametrize("cols", [40, CHUNK, 12 * CHUNK + 37])
def test_long_row_l2_norm(cols):
    torch.manual_seed(24)
    x = torch.randn(TEST_ROWS, cols)
    norms = torch.empty((TEST_ROWS, 1), dtype=torch.float32, device=DEVICE)
    long_row_l2_norm_kernel[None, TEST_CORES](x.to(DEVICE), norms)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(norms.cpu(), x.double().norm(dim=1, keepdim=True).float(), rtol=1e-4, atol=1e-4)
