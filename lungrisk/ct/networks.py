"""A pretrained backbone as a feature extractor, and where in a slice its evidence lies."""

import logging
from contextlib import suppress
from typing import Any

import numpy as np
import timm
import torch
from torch import nn
from torch.nn import functional as F

from lungrisk.ct import weights
from lungrisk.ct.settings import hub_name
from lungrisk.ct.slices import SIDE
from lungrisk.errors import LungRiskError, reason
from lungrisk.progress import Progress, silent

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
#: Half the memory traffic and twice the arithmetic, where the hardware has it.
_HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu.get_capabilities().get("avx512_bf16")
)
PRECISION = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
#: Features come from the last three depths, each averaged over the four quarters of the slice.
_DEPTHS, _GRID = 3, 2
_BATCH = 64 if DEVICE == "cuda" else 8


def _config(name: str) -> Any:
    # A plain name only: timm would also take a folder or any repository.
    if ":" not in name and timm.is_model(hub_name(name)):
        with suppress(RuntimeError):
            return timm.get_pretrained_cfg(hub_name(name))
    raise LungRiskError(f"{name!r} is not one of the paper's backbones or a timm name.")


def input_side(name: str) -> int:
    """In pixels: the size on which it was trained."""
    return _config(name).input_size[-1]


class Backbone(nn.Module):
    def __init__(self, name: str, pretrained: bool = True) -> None:
        super().__init__()
        logging.getLogger("timm").setLevel(logging.ERROR)
        config, self.side = _config(name), input_side(name)
        file = weights.fetched(name) if pretrained else None
        try:
            options: dict[str, Any] = {}
            if hub_name(name).startswith("vit_"):
                # A transformer's last three blocks are alike, so its depths are spread out.
                options["out_indices"] = (-7, -4, -1)
            # Given the file, timm does not ask the hub whether it has changed, which offline takes a minute.
            options |= {"pretrained_cfg_overlay": {"file": str(file)}} if file else {}
            self.body = timm.create_model(hub_name(name), pretrained, features_only=True, **options)
        except Exception as error:
            raise LungRiskError(f"It could not be loaded: {reason(error)}") from None
        self.mean, self.std = (
            torch.tensor(values, device=DEVICE)[:, None, None] for values in (config.mean, config.std)
        )
        self.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[unused-ignore, call-overload]

    def frozen(self) -> "Backbone":
        return self.eval().requires_grad_(False).to(PRECISION)

    def maps(self, greys: torch.Tensor) -> list[torch.Tensor]:
        """From greys of 0 to 255, (images, 1, side, side), to a map (images, channels, h, w) for each depth."""
        images = (greys.to(DEVICE) / 255 - self.mean) / self.std
        maps = self.body(images.to(next(self.parameters()).dtype, memory_format=torch.channels_last))
        last = getattr(self.body, "output_fmt", None) == "NHWC"
        return [depth.permute(0, 3, 1, 2) if last else depth for depth in maps[-_DEPTHS:]]

    def forward(self, greys: torch.Tensor) -> torch.Tensor:
        return pooled(self.maps(greys))

    def features(self, pixels: np.ndarray, progress: Progress = silent, doing: str = "") -> np.ndarray:
        batches = []
        with torch.inference_mode():
            for start in range(0, len(pixels), _BATCH):
                progress(start / len(pixels), doing)
                batches.append(self(torch.tensor(pixels[start : start + _BATCH, None])).cpu().numpy())
        return np.vstack(batches)


def _quarters(depth: torch.Tensor) -> torch.Tensor:
    return F.adaptive_avg_pool2d(depth, _GRID).float().flatten(1)


def pooled(maps: list[torch.Tensor]) -> torch.Tensor:
    """Signed square roots, of unit length for each depth. Nothing here is learnt from other slices."""
    return torch.cat([F.normalize(q / (q.abs() + 1e-6).sqrt()) for q in map(_quarters, maps)], dim=1)


def activation_map(maps: list[torch.Tensor], evidence: np.ndarray) -> np.ndarray:
    """Spread each feature's `evidence` for a class over the places that activated it: (SIDE, SIDE), same sum."""
    sizes = [depth.shape[1] * _GRID**2 for depth in maps]
    heat = torch.zeros(SIDE, SIDE)
    for depth, share in zip(maps, torch.tensor(evidence, dtype=torch.float32).split(sizes), strict=True):
        strength = (depth.float().abs().cpu() + 1e-9).requires_grad_()
        quarters = _quarters(strength)
        (quarters * share / quarters.detach()).sum().backward()
        assert strength.grad is not None
        places = (strength.detach() * strength.grad).sum(dim=1, keepdim=True)
        heat += F.interpolate(places, SIDE, mode="bilinear")[0, 0] * places.numel() / SIDE**2
    return heat.numpy()
