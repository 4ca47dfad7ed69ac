# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# Two fp32 activations written on vector registers. One factory supplies the tile loop for both.

import pypto_pro.language as pl
import pytest
import torch
import torch_npu

LANES = 64  # fp32 values in one vector register
WIDTH = 256
TILE_ROWS = 32
TILE_BYTES = TILE_ROWS * WIDTH * 4
REGISTERS_PER_ROW = WIDTH // LANES

NEGATIVE_SLOPE = 0.2


@pl.vector_function
def silu_vf(source, target, registers: pl.DT_INT64):
    """x / (1 + exp(-x))"""
    every_lane = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for index in pl.range(0, registers):
        value = vf.load_align(source, index * LANES)
        negated = vf.neg(value, every_lane)
        decay = vf.exp(negated, every_lane)
        divisor = vf.adds(decay, 1.0, every_lane)
        gated = vf.div(value, divisor, every_lane)
        vf.store_align(target + index * LANES, gated, every_lane)


@pl.vector_function
def leaky_relu_vf(source, target, registers: pl.DT_INT64):
    """x where x >= 0, else NEGATIVE_SLOPE * x"""
    every_lane = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for index in pl.range(0, registers):
        value = vf.load_align(source, index * LANES)
        rectified = vf.leaky_relu(value, NEGATIVE_SLOPE, every_lane)
        vf.store_align(target + index * LANES, rectified, every_lane)


def _make_kernel(body):
    @pl.jit(auto_mutex=True)
    def activation_kernel(
        x: pl.Tensor[[pl.DYNAMIC, WIDTH], pl.DT_FP32],
        y: pl.Tensor[[pl.DYNAMIC, WIDTH], pl.DT_FP32],
    ):
        block_type = pl.TileType(shape=[TILE_ROWS, WIDTH], dtype=pl.DT_FP32, valid_shape=[-1, -1])
        inputs = pl.make_tile_group(type=block_type, addrs=0, mutex_ids=[0, 1])
        outputs = pl.make_tile_group(type=block_type, addrs=2 * TILE_BYTES, mutex_ids=[2, 3])

        with pl.section_vector():
            rows = x.shape[0]
            for row in pl.range(pl.get_block_idx() * TILE_ROWS, rows, pl.get_block_num() * TILE_ROWS):
                live_rows = pl.min(TILE_ROWS, rows - row)
                block = inputs.next()
                result = outputs.next()
                pl.set_validshape(block, [live_rows, WIDTH])
                pl.set_validshape(result, [live_rows, WIDTH])
                pl.load(block, x, [row, 0])
                # A row is a whole number of registers, so a row tail needs no lane mask.
                body(block, result, live_rows * REGISTERS_PER_ROW)
                pl.store(y, result, [row, 0])

    return activation_kernel


silu_kernel = _make_kernel(silu_vf)
leaky_relu_kernel = _make_kernel(leaky_relu_vf)


DEVICE = "npu:0"
TEST_CORES = 2


@pytest.mark.parametrize("rows", [64, 75])
def test_silu(rows):
    x = torch.linspace(-8.0, 8.0, rows * WIDTH).reshape(rows, WIDTH)
    y = torch.empty((rows, WIDTH), dtype=torch.float32, device=DEVICE)
    silu_kernel[None, TEST_CORES](x.to(DEVICE), y)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(y.cpu(), torch.nn.functional.silu(x), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("rows", [64, 75])
def test_leaky_relu(rows):
    x = torch.linspace(-8.0, 8.0, rows * WIDTH).reshape(rows, WIDTH)
    y = torch.empty((rows, WIDTH), dtype=torch.float32, device=DEVICE)
    leaky_relu_kernel[None, TEST_CORES](x.to(DEVICE), y)
    torch_npu.npu.synchronize()
    torch.testing.assert_close(y.cpu(), torch.nn.functional.leaky_relu(x, NEGATIVE_SLOPE))
