# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# Rotary position embedding on interleaved fp32 pairs. The caller supplies one row of cosines and
# one of sines for each token, so the kernel looks nothing up.

import pypto_pro.language as pl
import torch
import torch_npu

PAIRS = 64  # one fp32 register
HEAD_DIM = 2 * PAIRS
TILE_TOKENS = 32

HEAD_BYTES = TILE_TOKENS * HEAD_DIM * 4
ANGLE_BYTES = TILE_TOKENS * PAIRS * 4
OUTPUT_ADDR = 2 * HEAD_BYTES
COS_ADDR = OUTPUT_ADDR + 2 * HEAD_BYTES
SIN_ADDR = COS_ADDR + 2 * ANGLE_BYTES


@pl.vector_function
def rotate_pairs_vf(source, cosines, sines, target, tokens: pl.DT_INT64):
    every_lane = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for token in pl.range(0, tokens):
        front = vf.load_align(source, token * HEAD_DIM)
        back = vf.load_align(source, token * HEAD_DIM + PAIRS)
        cosine = vf.load_align(cosines, token * PAIRS)
        sine = vf.load_align(sines, token * PAIRS)

        # Treat each pair as a complex number and multiply it by cos + i sin.
        real, imaginary = vf.de_interleave(front, back)
        real_cos = vf.mul(real, cosine, every_lane)
        real_sin = vf.mul(real, sine, every_lane)
        imaginary_cos = vf.mul(imaginary, cosine, every_lane)
        imaginary_sin = vf.mul(imaginary, sine, every_lane)
        turned_real = vf.sub(real_cos, imaginary_sin, every_lane)
        turned_imaginary = vf.add(real_sin, imaginary_cos, every_lane)

        turned_front, turned_back = vf.interleave(turned_real, turned_imaginary)
        vf.store_align(target + token * HEAD_DIM, turned_front, every_lane)
        vf.store_align(target + (token * HEAD_DIM + PAIRS), turned_back, every_lane)


@pl.jit(auto_mutex=True)
def rotary_embedding_kernel(
    x: pl.Tensor[[pl.DYNAMIC, HEAD_DIM], pl.DT_FP32],
    cos: pl.Tensor[[pl.DYNAMIC, PAIRS], pl.DT_FP32],
    sin: pl.Tensor[[pl.DYNAMIC, PAIRS], pl.DT_FP32],
    y: pl.Tensor[[pl.DYNAMIC, HEAD_DIM], pl.DT_FP32],
):
    head_type = pl.TileType(shape=[TILE_TOKENS, HEAD_DIM], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    angle_type = pl.TileType(shape=[TILE_TOKENS, PAIRS], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    inputs = pl.make_tile_group(type=head_type, addrs=0, mutex_ids=[0, 1])
    outputs = pl.make_tile_group(type=head_type, addrs=OUTPUT_ADDR, mutex_ids=[2, 3])
    cos_blocks = pl.make_tile_group(type=angle_type, addrs=COS_ADDR, mutex_ids=[4, 5])
    sin_blocks = pl.make_tile_group(type=angle_type, addrs=SIN_ADDR, mutex_ids=[6, 7])

    with pl.section_vector():
        tokens = x.shape[0]
        for start in pl.range(pl.get_block_idx() * TILE_TOKENS, tokens, pl.get_block_num() * TILE_TOKENS):
            live_tokens = pl.min(TILE_TOKENS, tokens - start)
            block = inputs.next()
            result = outputs.next()
            cos_block = cos_blocks.next()
            sin_block = sin_blocks.next()
            pl.set_validshape(block, [live_tokens, HEAD_DIM])
            pl.set_validshape(result, [live_tokens, HEAD_DIM])
            pl.set_validshape(cos_block, [live_tokens, PAIRS])
            pl.set_validshape(sin_block, [live_tokens, PAIRS])

            pl.load(block, x, [start, 0])
            pl.load(cos_block, cos, [start, 0])
            pl.load(sin_block, sin, [start, 0])
            rotate_pairs_vf(block, cos_block, sin_block, result, live_tokens)
            pl.store(y, result, [start, 0])


DEVICE = "npu:0"
ROTARY_BASE = 10000.0
TEST_TOKENS = 150


def test_rotary_embedding():
    torch.manual_seed(22)
    x = torch.randn(TEST_TOKENS, HEAD_DIM)
    angles = torch.outer(torch.arange(TEST_TOKENS).float(), ROTARY_BASE ** (-torch.arange(PAIRS) / PAIRS))
    y = torch.empty((TEST_TOKENS, HEAD_DIM), dtype=torch.float32, device=DEVICE)
    rotary_embedding_kernel[None, 2](x.to(DEVICE), angles.cos().to(DEVICE), angles.sin().to(DEVICE), y)
    torch_npu.npu.synchronize()
    turned = torch.view_as_complex(x.view(TEST_TOKENS, PAIRS, 2)) * torch.polar(torch.ones_like(angles), angles)
    torch.testing.assert_close(y.cpu(), torch.view_as_real(turned).flatten(1), rtol=1e-5, atol=1e-5)
