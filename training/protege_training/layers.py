"""T5's layers, on packed sequences: [tokens, width], with no padding."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from .groups import HEAD_WIDTH, MASKED, Groups, KeysValues, Lengths
from .lora import Linear

Weights = dict[str, Tensor]

BUCKETS, FARTHEST = 32, 128
DROPOUT = 0.1


class PositionBias(nn.Module):
    """T5's relative positions: exact when near, in logarithmic buckets when far."""

    table: Tensor

    def __init__(self, weights: Weights, side: str) -> None:
        super().__init__()
        table = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        self.register_buffer("table", table.T, persistent=False)
        self.causal = side == "decoder"

    def forward(self, length: int) -> Tensor:
        """Return the bias of a sequence on itself, [heads, length, length]."""
        positions = torch.arange(length, device=self.table.device)
        ahead = positions[None, :] - positions[:, None]
        if self.causal:
            bias = self.table[:, _bucket((-ahead).clamp(min=0), BUCKETS)]
            return bias.masked_fill(ahead > 0, MASKED)
        half = BUCKETS // 2
        return self.table[:, _bucket(ahead.abs(), half) + half * (ahead > 0)]

    def groups(self, queries: Lengths, keys: Lengths) -> Groups:
        """Let the last queries[i] tokens of each packed sequence attend to its keys[i] tokens."""
        return Groups(queries, keys, self.table.device, lambda q, k: self(k)[:, k - q :])


def _bucket(distance: Tensor, buckets: int) -> Tensor:
    exact = buckets // 2
    growth = torch.log(distance.clamp(min=exact) / exact) / math.log(FARTHEST / exact)
    far = (exact + (growth * exact).long()).clamp(max=buckets - 1)
    return torch.where(distance < exact, distance, far)


class Norm(nn.Module):
    """RMS normalisation whose weight is W * gain."""

    weight: Tensor

    def __init__(self, weight: Tensor, tuned: bool) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.gain = nn.Parameter(torch.ones_like(weight)) if tuned else None

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight if self.gain is None else self.weight * self.gain
        normed = functional.rms_norm(x, weight.shape, weight, eps=1e-6)
        if torch.is_autocast_enabled(x.device.type):  # once, not in each layer that reads it
            return normed.to(torch.get_autocast_dtype(x.device.type))
        return normed


class Branch(nn.Module):
    """Layers that fan out to units, which are heads or channels, and one that joins them."""

    unit_width = 1
    kept: Tensor  # which of the frozen model's units it has

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.register_buffer("kept", torch.arange(columns // self.unit_width, dtype=torch.int32))

    @property
    def linears(self) -> list[Linear]:
        """Its linear layers. The last is the one that joins."""
        return [layer for layer in self.children() if isinstance(layer, Linear)]

    def columns(self, units: Tensor) -> Tensor:
        within = torch.arange(self.unit_width, device=units.device)
        return (units[:, None] * self.unit_width + within).flatten()

    def keep(self, units: Tensor) -> None:
        """Drop all but these of its present units."""
        *spread, join = self.linears
        for layer in spread:
            layer.keep_outputs(self.columns(units))
        join.keep_inputs(self.columns(units))
        self.kept = self.kept[units]


class Attention(Branch):
    """Attention up to its output projection `o`, which the caller applies."""

    unit_width = HEAD_WIDTH

    def __init__(self, weights: Weights, name: str, rank: int) -> None:
        super().__init__(len(weights[f"{name}.q.weight"]))
        self.q = Linear(weights[f"{name}.q.weight"], rank)
        self.k = Linear(weights[f"{name}.k.weight"], rank)
        self.v = Linear(weights[f"{name}.v.weight"], rank)
        self.o = Linear(weights[f"{name}.o.weight"], rank)

    def remember(self, x: Tensor) -> KeysValues:
        return KeysValues(self.k(x), self.v(x))

    def forward(self, x: Tensor, memory: KeysValues, groups: Groups) -> Tensor:
        return groups.attend(self.q(x), memory, self.kept)


class FeedForward(Branch):
    def __init__(self, weights: Weights, name: str, rank: int) -> None:
        super().__init__(len(weights[f"{name}.DenseReluDense.wi_0.weight"]))
        self.norm = Norm(weights[f"{name}.layer_norm.weight"], rank > 0)
        self.wi_0 = Linear(weights[f"{name}.DenseReluDense.wi_0.weight"], rank)
        self.wi_1 = Linear(weights[f"{name}.DenseReluDense.wi_1.weight"], rank)
        self.wo = Linear(weights[f"{name}.DenseReluDense.wo.weight"], rank)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(x)
        hidden = functional.gelu(self.wi_0(x), approximate="tanh") * self.wi_1(x)
        out: Tensor = self.wo(hidden)
        return out


class EncoderBlock(nn.Module):
    """An encoder block. A gated one scales its two branches, and starts near the identity."""

    def __init__(self, weights: Weights, index: int, rank: int, gated: bool = False) -> None:
        super().__init__()
        name = f"encoder.block.{index}.layer"
        self.norm = Norm(weights[f"{name}.0.layer_norm.weight"], rank > 0)
        self.attn = Attention(weights, f"{name}.0.SelfAttention", rank)
        self.ff = FeedForward(weights, f"{name}.1", rank)
        self.gate = nn.Parameter(torch.full((2, len(self.norm.weight)), 0.1)) if gated else None
        self.drop = nn.Dropout(DROPOUT)

    def forward(self, x: Tensor, groups: Groups) -> Tensor:
        normed = self.norm(x)
        x = self._add(x, 0, self.attn.o(self.attn(normed, self.attn.remember(normed), groups)))
        return self._add(x, 1, self.ff(x))

    def _add(self, x: Tensor, branch: int, update: Tensor) -> Tensor:
        out: Tensor = x + self.drop(update if self.gate is None else self.gate[branch] * update)
        return out
