"""Fit the logistic regression that turns the checker's logits and cheap features into a score.

    python -m protege_training.calibration EXAMPLES ADAPTER.safetensors OUT.json

It reads pairs that the checker was not trained on, and reports how it does on each page of
them when fitted to other pages.
"""

import argparse
import json
import zlib
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from .answerability import BATCH, MARKS, Checker, Example, pad, read

FOLDS = 10
LOGITS = {"good": 0, "quote answers": 4}  # the others add nothing
PENALTY = 1.0  # on the squares of the weights


def add_logits(model: Checker, examples: list[Example]) -> None:
    """Put the checker's logits among each example's features."""
    ordered = sorted(examples, key=lambda e: len(e["ids"]))
    for i in range(0, len(ordered), BATCH):
        batch = ordered[i : i + BATCH]
        with torch.no_grad():
            logits = model(pad(batch, "ids"), pad(batch, "types"))
        for example, row in zip(batch, logits.tolist(), strict=True):
            example["features"] |= {name: row[n] for name, n in LOGITS.items()}


def regress(x: Tensor, good: Tensor) -> Tensor:
    """Return the weights of a penalised logistic regression, by Newton's method."""
    weights = torch.zeros(x.shape[1])
    for _ in range(15):
        p = (x @ weights).sigmoid()
        gradient = x.T @ (p - good) + PENALTY * weights
        hessian = (x.T * p * (1 - p)) @ x + PENALTY * torch.eye(x.shape[1])
        weights -= torch.linalg.solve(hessian, gradient)
    return weights


def without_log_probability(examples: list[Example]) -> list[Example]:
    """Return some of the generator's pairs with their probabilities hidden.

    A generator that gives none is most often a chat model, whose pairs are like the references.
    Those are all good, so they are mixed with enough others that about one in six is bad.
    """
    hidden = {"log-probability": 0, "no log-probability": 1}
    sample = [e for e in examples if e["system"] == "base-oracle"][::3]
    return [e | {"system": "hidden", "features": e["features"] | hidden} for e in sample]


def auc(score: Tensor, good: Tensor) -> float:
    """Return the chance that a good pair outscores a bad one."""
    return (score[good == 1, None] > score[good == 0]).float().mean().item()


def report(examples: list[Example], score: Tensor, good: Tensor) -> None:
    """Print each system's AUC and what floors keep of it, then the good rate by score."""
    for system in sorted({e["system"] for e in examples}):
        rows = torch.tensor([e["system"] == system for e in examples])
        s, g = score[rows], good[rows]
        print(f"{system}: {len(s)} pairs, {g.mean():.0%} good, AUC {auc(s, g):.3f}")
        for floor in (0.5, 0.6, 0.7, 0.8):
            kept = s >= floor
            print(f"  floor {floor} keeps {kept.float().mean():.0%}, {g[kept].mean():.0%} good")
    generated = torch.tensor([not e["features"]["no log-probability"] for e in examples])
    for tenth in range(1, 10):
        near = generated & ((score * 10).round() == tenth)
        print(f"scored near 0.{tenth}: {near.sum()} generated pairs, {good[near].mean():.0%} good")


def calibrate(examples: list[Example]) -> dict[str, float]:
    """Report the cross-validated scores of examples, and return the weights fitted to all."""
    examples = examples + without_log_probability(examples)
    names = sorted(examples[0]["features"])
    x = torch.tensor([[e["features"][name] for name in names] for e in examples])
    good = torch.tensor([e["marks"] == MARKS for e in examples]).float()
    folds = torch.tensor([zlib.crc32(e["page"].encode()) % FOLDS for e in examples])
    score = torch.zeros(len(examples))
    for fold in range(FOLDS):
        held = folds == fold
        score[held] = (x[held] @ regress(x[~held], good[~held])).sigmoid()
    report(examples, score, good)
    return {name: round(w, 4) for name, w in zip(names, regress(x, good).tolist(), strict=True)}


def main() -> None:
    """Score the held-out pairs and write the weights."""
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("examples", "adapter", "out"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    model, examples = Checker(), read(args.examples / "held-out.jsonl")
    model.load_adapter(load_file(args.adapter))
    add_logits(model, examples)
    args.out.write_text(json.dumps(calibrate(examples), indent=1) + "\n")


if __name__ == "__main__":
    main()
