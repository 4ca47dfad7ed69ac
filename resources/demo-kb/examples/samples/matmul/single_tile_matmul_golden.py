# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# CPU reference for single_tile_matmul_impl.py. It accumulates in fp32, as L0C does.
# VALIDATED-CODE-SHA256: c5158a802c08e12798db10bdc9087b1ebf2204b65787c1d1701be91637dc6f37

import torch


def single_tile_matmul_golden(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return a.cpu().float() @ b.cpu().float()
