# Copyright (c) 2026 The Kernel Shelf authors.
# SPDX-License-Identifier: MIT
# ----------------------------------------------------------------------------------------------------
# CPU reference for rms_norm_impl.py: fp32 throughout, rounded to fp16 once.
# VALIDATED-CODE-SHA256: ce0598ce877e333d9b81a49d8a136c05da6e820c932c25018e3033fa0d1462ed

import torch


def rms_norm_golden(x: torch.Tensor, gamma: torch.Tensor, epsilon: float) -> torch.Tensor:
    wide = x.cpu().float()
    inverse_rms = torch.rsqrt(wide.square().mean(dim=-1, keepdim=True) + epsilon)
    return (wide * inverse_rms * gamma.cpu().float()).half()
