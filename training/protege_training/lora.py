"""Low-rank adaptation (Hu et al., 2021). A layer's state_dict holds only what an adapter stores."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

Model = TypeVar("Model", bound=nn.Module)


class Linear(nn.Module):
    """A frozen linear layer whose weight is W + scale * b @ a. With rank 0 it is W alone."""

    weight: Tensor
    bias: Tensor | None
    scale: Tensor

    def __init__(self, weight: Tensor, rank: int, bias: Tensor | None = None) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        self.rank = rank
        if rank:
            outputs, inputs = weight.shape
            self.a = nn.Parameter(torch.randn(rank, inputs) / math.sqrt(inputs))
            self.b = nn.Parameter(torch.zeros(outputs, rank))
            # One learning rate must serve matrices whose sizes differ a hundredfold.
            self.register_buffer("scale", 4 * weight.std().reshape(1))

    def forward(self, x: Tensor) -> Tensor:
        y = functional.linear(x, self.weight, self.bias)
        if self.rank:
            y = y + functional.linear(functional.linear(x, self.a), self.b * self.scale)
        return y


@torch.no_grad()
def merge(model: Model) -> Model:
    """Fold each low-rank update into its weight. The model is then quicker, and cannot be saved."""
    for layer in model.modules():
        if isinstance(layer, Linear) and layer.rank:
            layer.weight, layer.rank = layer.weight + layer.scale * layer.b @ layer.a, 0
    return model


@contextmanager
def record_peaks(model: nn.Module) -> Iterator[dict[str, Tensor]]:
    """Collect, as NAME.peak, the largest magnitude that each input channel of each Linear meets."""
    peaks: dict[str, Tensor] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        if inputs[0].numel():
            peak = inputs[0].detach().flatten(0, -2).abs().amax(0)
            peaks[name] = torch.maximum(peak, peaks.get(name, peak))

    hooks = [
        layer.register_forward_pre_hook(partial(record, f"{name}.peak"))
        for name, layer in model.named_modules()
        if isinstance(layer, Linear)
    ]
    try:
        yield peaks
    finally:
        for hook in hooks:
            hook.remove()
