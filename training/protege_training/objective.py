"""What the generator learns: to write good questions, to prefer them, and to know them."""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

from .dual import DualEncoder
from .examples import MARKS, Batch
from .groups import MASKED

SHARPNESS = 0.5  # scales log-probabilities where a prompt's questions compete
PREFERENCE = 1.0  # the weight of that contest


class Judged(Protocol):
    """A pair with a judge's marks or with the critic's grades."""

    @property
    def marks(self) -> str: ...
    @property
    def grades(self) -> list[float]: ...


def loss(model: DualEncoder, batch: Batch) -> Tensor:
    """Return the sum of the three losses, each over the questions that it applies to."""
    questions = [q for example in batch for q in example.questions]
    reading = model.read(batch)
    good = reading.losses.new_tensor([q.good for q in questions])[reading.owners]
    total = (reading.losses * good).sum() / good.sum().clamp(min=1)
    if judged := [i for i, q in enumerate(questions) if q.marks or q.grades]:
        total = total + marks_loss(reading.grades[judged], [questions[i] for i in judged])
    if any(q.grades for q in questions):
        log_probs = good.new_zeros(len(questions)).index_add(0, reading.owners, -reading.losses)
        total = total + PREFERENCE * preference_loss(log_probs, batch)
    return total


def earned(pair: Judged) -> Sequence[float]:
    """Return the chances that a pair is good and earns each mark."""
    return pair.grades or ["-" not in pair.marks] + [mark in pair.marks for mark in MARKS]


def marks_loss(logits: Tensor, pairs: Sequence[Judged]) -> Tensor:
    return grades_loss(logits, logits.new_tensor([earned(pair) for pair in pairs]))


def grades_loss(logits: Tensor, chances: Tensor) -> Tensor:
    """Return the cross-entropy of "good", which counts five times, and of each mark."""
    weight = logits.new_tensor([len(MARKS)] + [1] * len(MARKS)) * 0.6
    return functional.binary_cross_entropy_with_logits(logits, chances, weight)


def preference_loss(log_probs: Tensor, batch: Batch) -> Tensor:
    """Return minus the log of the chance of a good pair, drawing among each prompt's rivals."""
    runs = [run for example in batch for run in example.rivals]
    chances = log_probs.new_tensor([q.grades[0] if q.grades else 1 for run in runs for q in run])
    sizes = torch.tensor([len(run) for run in runs], device=log_probs.device)
    present = torch.arange(max(map(len, runs)), device=sizes.device) < sizes[:, None]
    drawn, good = (
        x.new_full(present.shape, MASKED).masked_scatter(present, x)
        for x in (SHARPNESS * log_probs, chances.clamp(min=0.02).log())
    )
    return -(drawn.log_softmax(1) + good).logsumexp(1).mean()
