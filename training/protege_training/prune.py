"""Structured pruning: drop the heads and channels that do least for their cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from .adapter import Adapter
from .dual import DualEncoder
from .examples import Batch
from .layers import Attention, Branch, FeedForward
from .lora import hooked

CONTEXT, PROMPTS, WRITTEN = 190, 140, 104  # a usual passage's tokens; the last are slower
ATTENDING = 768  # what attention itself costs, as the inputs of a linear layer that takes as long
CHANNELS = 16  # the matrix kernels' block, and so the step of a feed-forward layer's size
RANKS = 4  # what each cut adds to a joining layer
RIDGE = 0.1


def branches(model: DualEncoder) -> dict[str, Branch]:
    return {name: module for name, module in model.named_modules() if isinstance(module, Branch)}


def unit_cost(name: str, branch: Branch) -> float:
    """Return the time that one unit takes in Go for a usual passage, in multiplications."""
    width = len(branch.linears[-1].weight)
    stack, index, kind = name.split(".")
    tokens = (
        WRITTEN if stack == "decoder" else PROMPTS if (stack, index) == ("top", "1") else CONTEXT
    )
    match stack, kind:
        case _, "ff":
            column = 3.0 * width * tokens
        case _, "context":
            column = 2 * width * (CONTEXT + tokens) + 3.6 * ATTENDING * tokens
        case _, "prompt":
            column = 2 * width * (PROMPTS + tokens) + 2.0 * ATTENDING * tokens
        case "decoder", _:
            column = (4 * width + 1.2 * ATTENDING) * tokens
        case _:
            column = (4 * width + 1.8 * ATTENDING) * tokens
    return column * branch.unit_width


def cost(model: DualEncoder) -> float:
    return sum(unit_cost(name, b) * len(b.kept) for name, b in branches(model).items())


class Saliency(nn.Module):
    """A model, and how much its loss depends on each unit (Molchanov et al., 2019)."""

    squares: Tensor

    def __init__(self, model: DualEncoder) -> None:
        super().__init__()
        self.model = model
        self.sizes = [len(b.kept) for b in branches(model).values()]
        self.register_buffer("squares", model.head.new_zeros(sum(self.sizes)))

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Sum the squared gradient of a gate on each unit, by token and by batch."""

        def watch(total: Tensor, _: nn.Module, inputs: tuple[Tensor]) -> None:
            x = inputs[0].requires_grad_()  # in a frozen layer too
            x.register_hook(partial(add, total, x.detach()))

        def add(total: Tensor, x: Tensor, gradient: Tensor) -> None:
            effect = (gradient * x).float().view(len(x), len(total), -1).sum(2)
            total += effect.square().sum(0) + effect.sum(0).square()

        pairs = zip(branches(self.model).values(), self.squares.split(self.sizes), strict=True)
        with hooked({b.linears[-1]: partial(watch, total) for b, total in pairs}):
            yield

    def choose(self, budget: float) -> dict[str, Tensor]:
        """Return the units of each branch that are most worth their cost, within a total cost."""
        named = branches(self.model)
        costs = torch.cat([torch.full((len(b.kept),), unit_cost(n, b)) for n, b in named.items()])
        worth = self.squares.cpu() / costs
        order = worth.argsort(descending=True)
        least = worth[order][costs[order].cumsum(0) <= budget][-1]
        kept = {}
        for (name, branch), own in zip(named.items(), worth.split(self.sizes), strict=True):
            step = CHANNELS if isinstance(branch, FeedForward) else 1
            count = step * max(1, round(int((own >= least).sum()) / step))
            kept[name] = own.topk(count).indices.sort().values.to(self.squares.device)
        return kept


@torch.no_grad()
def cut(adapter: Adapter, kept: dict[str, Tensor], calibration: list[Batch]) -> None:
    """Keep only the given units, and predict from them what the others added."""
    shrunk = {n: b for n, b in branches(adapter.model).items() if len(kept[n]) < len(b.kept)}
    grams = _grams(adapter.model, shrunk, calibration)
    for name, branch in shrunk.items():
        join, columns = branch.linears[-1], branch.columns(kept[name])
        repair = _repair(join.merged(), grams[name], columns)
        branch.keep(kept[name])
        if join.rank:
            join.extend(*repair)
        peak = f"{name}.{'o' if isinstance(branch, Attention) else 'wo'}.peak"
        if peak in adapter.peaks:
            adapter.peaks[peak] = adapter.peaks[peak][columns.cpu()]


def _grams(model: DualEncoder, named: dict[str, Branch], batches: list[Batch]) -> dict[str, Tensor]:
    """Return x'x for what each branch joins."""
    grams: dict[str, Tensor] = {}

    def add(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        norms = inputs[0].norm(dim=1, keepdim=True)
        x = inputs[0] * (norms.median() / norms).clamp(max=1)  # T5 has a few enormous tokens
        grams[name] = x.T @ x + grams.get(name, 0)

    with hooked({b.linears[-1]: partial(add, name) for name, b in named.items()}):
        for batch in batches:
            model.states(batch)
    return grams


def _repair(weight: Tensor, gram: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
    """Return b and a, where b @ a on the kept columns best stands in for the others."""
    inner = gram[kept][:, kept]
    ridge = torch.diag(RIDGE * inner.diag() + 1e-8)
    change = torch.linalg.solve(
        inner + ridge, gram[kept] @ weight.index_fill(1, kept.long(), 0).T
    ).T
    b = torch.linalg.eigh((change @ inner @ change.T).double()).eigenvectors[:, -RANKS:].float()
    a = b.T @ change
    norms = a.norm(dim=1).clamp(min=1e-8)  # rows of about 1, as LoRA's own, suit the learning rate
    return b * norms, a / norms[:, None]
