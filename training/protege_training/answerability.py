"""Tune the MiniLM cross-encoder, with LoRA, to predict the marks of a question and its quote.

    python -m protege_training.answerability EXAMPLES... --out OUT.safetensors

It makes one pass over the examples that training/answerability wrote. Name a file twice
to give it two.
"""

import argparse
import json
import random
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from . import fit, hub, lora, objective
from .examples import MARKS
from .minilm import MiniLM

REPO = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
RANK, RATE = 40, 2e-3


@dataclass
class Example:
    ids: list[int]
    types: list[int]
    marks: str = ""
    grades: list[float] = field(default_factory=list)
    page: str = ""
    features: dict[str, float] = field(default_factory=dict)


class Checker(nn.Module):
    """The cross-encoder, with a logit for "good" and one for each mark."""

    def __init__(self) -> None:
        super().__init__()
        stored = load_file(hub.download(REPO, REVISION, "model.safetensors"))
        self.encoder = MiniLM(REPO, REVISION, RANK, dropout=0)
        self.pooler = lora.Linear(
            stored["bert.pooler.dense.weight"], 0, stored["bert.pooler.dense.bias"]
        )
        self.weight = nn.Parameter(stored["classifier.weight"].repeat(1 + len(MARKS), 1) / 5)
        self.bias = nn.Parameter(torch.zeros(1 + len(MARKS)))
        self.to(fit.device())

    def forward(self, batch: list[Example]) -> Tensor:
        """Return [batch, logits]."""
        ids, types = pad([e.ids for e in batch]), pad([e.types for e in batch])
        first = self.encoder(ids, self.encoder.table("token_type")[types], first=1)[:, 0]
        return functional.linear(self.pooler(first).tanh(), self.weight, self.bias).float()

    def load_adapter(self, path: Path) -> None:
        """Take the tensors that `adapter` returned."""
        tensors = load_file(path, str(fit.device()))
        self.encoder.load_adapter(tensors)
        self.weight.data = tensors["classifier.weight"].float()
        self.bias.data = tensors["classifier.bias"].float()

    def adapter(self) -> dict[str, Tensor]:
        """Return the tuned tensors, named as the Go side reads them."""
        tensors = {"classifier.weight": self.weight, "classifier.bias": self.bias}
        return {
            name: t.detach().half().cpu() for name, t in (self.encoder.adapter() | tensors).items()
        }


def pad(rows: list[list[int]]) -> Tensor:
    """Return rows as a matrix, filled out with zeros."""
    matrix = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for padded, row in zip(matrix, rows, strict=True):
        padded[: len(row)] = row
    return torch.as_tensor(matrix, device=fit.device())


def batch_up(examples: list[Example], size: int, seed: int = 0) -> list[list[Example]]:
    """Return shuffled batches, each of examples of about one length."""
    shuffler = random.Random(len(examples) + seed)
    ordered = sorted(examples, key=lambda e: len(e.ids) + 16 * shuffler.random())
    batches = [ordered[i : i + size] for i in range(0, len(ordered), size)]
    shuffler.shuffle(batches)
    return batches


def read(path: Path) -> list[Example]:
    """Return the examples that Go wrote to path."""
    return [Example(**json.loads(line)) for line in path.read_bytes().splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="+", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--batch", type=int, default=512, help="pairs in a batch")
    args = parser.parse_args()
    torch.manual_seed(0)
    model, plan = Checker(), batch_up([e for path in args.examples for e in read(path)], args.batch)
    schedule, checkpoint = (
        fit.Schedule(len(plan), RATE, decay=0.7),
        args.out.with_suffix(".checkpoint"),
    )
    fit.fit(
        model,
        lambda step: objective.marks_loss(model(plan[step]), plan[step]),
        schedule,
        checkpoint,
    )
    save_file(model.adapter(), args.out)
    checkpoint.unlink()


if __name__ == "__main__":
    main()
