# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# CPU reference for row_softmax_impl.py, computed in float64.
# VALIDATED-CODE-SHA256: 64477712597654b005c3eadaf8838918457b784f5f2469dcde65425a651b9063

import torch


def row_softmax_golden(logits: torch.Tensor) -> torch.Tensor:
    wide = logits.cpu().double()
    weights = torch.exp(wide - wide.amax(dim=-1, keepdim=True))
    return (weights / weights.sum(dim=-1, keepdim=True)).float()
