# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# values[i, j] = table[indices[i, j]], for an fp32 table small enough to stay in UB.
# Every index must lie inside the table: the kernel does not check.

import pypto_pro.language as pl
import pytest
import torch
import torch_npu

TABLE_SIZE = 4096
WIDTH = 128
TILE_ROWS = 32
TILE_BYTES = TILE_ROWS * WIDTH * 4  # int32 indices and fp32 values alike

INDEX_ADDR = TABLE_SIZE * 4
VALUE_ADDR = INDEX_ADDR + 2 * TILE_BYTES
SCRATCH_ADDR = VALUE_ADDR + 2 * TILE_BYTES


@pl.jit(auto_mutex=True)
def table_gather_kernel(
    table: pl.Tensor[[1, TABLE_SIZE], pl.DT_FP32],
    indices: pl.Tensor[[pl.DYNAMIC, WIDTH], pl.DT_INT32],
    values: pl.Tensor[[pl.DYNAMIC, WIDTH], pl.DT_FP32],
):
    table_type = pl.TileType(shape=[1, TABLE_SIZE], dtype=pl.DT_FP32)
    index_type = pl.TileType(shape=[TILE_ROWS, WIDTH], dtype=pl.DT_INT32, valid_shape=[-1, -1])
    value_type = pl.TileType(shape=[TILE_ROWS, WIDTH], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    tables = pl.make_tile_group(type=table_type, addrs=0, mutex_ids=[0])
    index_blocks = pl.make_tile_group(type=index_type, addrs=INDEX_ADDR, mutex_ids=[1, 2])
    value_blocks = pl.make_tile_group(type=value_type, addrs=VALUE_ADDR, mutex_ids=[3, 4])
    # The gather's scratch has the type of the indices, not of the values.
    scratches = pl.make_tile_group(type=index_type, addrs=SCRATCH_ADDR, mutex_ids=[5])

    with pl.section_vector():
        resident = tables.current()
        scratch = scratches.current()
        pl.load(resident, table, [0, 0])

        rows = indices.shape[0]
        for row in pl.range(pl.get_block_idx() * TILE_ROWS, rows, pl.get_block_num() * TILE_ROWS):
            live_rows = pl.min(TILE_ROWS, rows - row)
            index_block = index_blocks.next()
            value_block = value_blocks.next()
            pl.set_validshape(index_block, [live_rows, WIDTH])
            pl.set_validshape(value_block, [live_rows, WIDTH])
            pl.set_validshape(scratch, [live_rows, WIDTH])

            pl.load(index_block, indices, [row, 0])
            pl.gather(value_block, resident, index_block, scratch)
            pl.store(values, value_block, [row, 0])


DEVICE = "npu:0"


@pytest.mark.parametrize("rows, cores", [(32, 1), (170, 3)])
def test_table_gather(rows, cores):
    torch.manual_seed(23)
    table = torch.randn(1, TABLE_SIZE)
    indices = torch.randint(0, TABLE_SIZE, (rows, WIDTH), dtype=torch.int32)
    indices[0, 0], indices[-1, -1] = 0, TABLE_SIZE - 1
    values = torch.empty((rows, WIDTH), dtype=torch.float32, device=DEVICE)
    table_gather_kernel[None, cores](table.to(DEVICE), indices.to(DEVICE), values)
    torch_npu.npu.synchronize()
    assert torch.equal(values.cpu(), table[0][indices.long()])
