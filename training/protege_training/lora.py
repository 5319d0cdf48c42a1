"""Low-rank adaptation (Hu et al., 2021). A layer's state_dict holds only what an adapter stores."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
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

    def merged(self) -> Tensor:
        return self.weight + self.scale * self.b @ self.a if self.rank else self.weight

    def keep_outputs(self, kept: Tensor) -> None:
        self.weight = self.weight[kept]
        if self.rank:
            self.b = nn.Parameter(self.b.detach()[kept])

    def keep_inputs(self, kept: Tensor) -> None:
        self.weight = self.weight[:, kept]
        if self.rank:
            self.a = nn.Parameter(self.a.detach()[:, kept])

    def extend(self, b: Tensor, a: Tensor) -> None:
        """Add b @ a to the weight of a tuned layer, as further ranks."""
        self.a = nn.Parameter(torch.cat([self.a.detach(), a]))
        self.b = nn.Parameter(torch.cat([self.b.detach(), b / self.scale], 1))
        self.rank = len(self.a)


@torch.no_grad()
def merge(model: Model) -> Model:
    """Fold each low-rank update into its weight. The model is then quicker, and cannot be saved."""
    for layer in model.modules():
        if isinstance(layer, Linear):
            layer.weight, layer.rank = layer.merged(), 0
    return model


@contextmanager
def hooked(hooks: Mapping[Linear, Callable[[nn.Module, tuple[Tensor]], None]]) -> Iterator[None]:
    """Show each layer's inputs to its hook."""
    with ExitStack() as stack:
        for layer, hook in hooks.items():
            stack.enter_context(layer.register_forward_pre_hook(hook))
        yield


@contextmanager
def record_peaks(model: nn.Module) -> Iterator[dict[str, Tensor]]:
    """Collect, as NAME.peak, the largest magnitude that each input channel of each Linear meets."""
    peaks: dict[str, Tensor] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        if inputs[0].numel():
            peak = inputs[0].detach().flatten(0, -2).abs().amax(0)
            peaks[name] = torch.maximum(peak, peaks.get(name, peak))

    layers = {layer: name for name, layer in model.named_modules() if isinstance(layer, Linear)}
    with hooked({layer: partial(record, f"{name}.peak") for layer, name in layers.items()}):
        yield peaks
