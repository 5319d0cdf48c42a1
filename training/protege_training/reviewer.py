"""Tune the answerability model further, to tell usable quiz drafts from the rest.

    python -m protege_training.reviewer READINGS --from ANSWERABILITY --out OUT.safetensors

READINGS are what training/quiz wrote. The result holds only what is added to the first adapter.
"""

import argparse
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from . import fit
from .answerability import Checker, Example, batch_up, read

FAULTS = "LGTAVK"  # the marks of a draft that is not usable; docs/quiz.md names them
RANK, RATE, BATCH = 16, 1.5e-3, 32


def start(answerability: Path) -> Checker:
    """Return that model with its update frozen, and with a logit for "usable" and each fault."""
    model = Checker()
    model.load_adapter(answerability)
    model.encoder.stack(RANK)
    good = model.weight.detach()[:1]
    model.weight = nn.Parameter(torch.cat([good / 2, good.new_zeros(len(FAULTS), good.shape[1])]))
    model.bias = nn.Parameter(good.new_tensor([0.8] + [-3.0] * len(FAULTS)))
    return model.to(fit.device())


def shares(marks: str) -> list[float]:
    """Return how usable a reading with these marks is, and the share of them that is each fault."""
    counts = [marks.count("+") + marks.count("?") / 2, *map(marks.count, FAULTS)]
    return [count / len(marks) for count in counts]


def loss(model: Checker, batch: list[Example]) -> Tensor:
    """Return the cross-entropy of "usable", and a part of that of each fault."""
    logits = model(batch)
    wanted = logits.new_tensor([shares(e.marks) for e in batch])
    each = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none").mean(0)
    return each[0] + 0.4 * each[1:].sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readings", type=Path)
    parser.add_argument("--from", dest="start", required=True, type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--passes", type=int, default=3)
    args = parser.parse_args()
    torch.manual_seed(0)
    model, examples = start(args.start), read(args.readings)
    plan = [batch for seed in range(args.passes) for batch in batch_up(examples, BATCH, seed)]
    checkpoint = args.out.with_suffix(".checkpoint")
    schedule = fit.Schedule(len(plan), RATE, decay=0.8)
    fit.fit(model, lambda step: loss(model, plan[step]), schedule, checkpoint)
    save_file(model.adapter(), args.out)
    checkpoint.unlink()


if __name__ == "__main__":
    main()
