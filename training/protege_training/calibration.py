"""Fit the logistic regressions that turn the checker's logit and other evidence into a score.

    python -m protege_training.calibration EXAMPLES ADAPTER.safetensors OUT.json

It reads judged pairs that no model was trained on, and reports how it does on each page of
them when fitted to other pages. There is one regression for each kind of generator.
"""

import argparse
import json
import zlib
from pathlib import Path

import torch
from torch import Tensor

from . import fit
from .answerability import Checker, Example, batch_up, read
from .examples import MARKS

FOLDS = 10
PENALTY = 1.0  # on the squares of the weights

# What a generator can tell of its question, and the features that are then unknown.
KINDS = {
    "confidence": [],
    "log-probability": ["confidence"],
    "text": ["confidence", "log-probability"],
}
# A generator that tells nothing is taken to be a chat model, with this share of good pairs.
CHAT_GOOD = torch.tensor(0.85)


def add_logit(model: Checker, examples: list[Example]) -> None:
    """Put the checker's logit of a good pair among each example's features."""
    for batch in batch_up(examples, 32):
        with torch.no_grad():
            for example, row in zip(batch, model(batch).tolist(), strict=True):
                example.features["good"] = row[0]


def regress(x: Tensor, good: Tensor) -> Tensor:
    """Return the weights of a penalised logistic regression, by Newton's method."""
    weights = torch.zeros(x.shape[1])
    for _ in range(15):
        p = (x @ weights).sigmoid()
        gradient = x.T @ (p - good) + PENALTY * weights
        hessian = (x.T * p * (1 - p)) @ x + PENALTY * torch.eye(x.shape[1])
        weights -= torch.linalg.solve(hessian, gradient)
    return weights


def report(score: Tensor, good: Tensor) -> None:
    """Print the AUC, what floors keep, and the good rate by score."""
    print(f"  {len(score)} pairs, {good.mean():.0%} good, AUC {fit.auc(score, good):.3f}")
    for floor in (0.5, 0.6, 0.7, 0.75, 0.8):
        kept = score >= floor
        print(f"  floor {floor} keeps {kept.float().mean():.0%}, {good[kept].mean():.0%} good")
    for tenth in range(1, 10):
        near = (score * 10).round() == tenth
        print(f"  scored near 0.{tenth}: {near.sum()} pairs, {good[near].mean():.0%} good")


def calibrate(examples: list[Example], unknown: list[str]) -> dict[str, float]:
    """Report the cross-validated scores of examples, and return the weights fitted to all."""
    names = sorted(examples[0].features.keys() - unknown)
    x = torch.tensor([[e.features[name] for name in names] for e in examples])
    good = torch.tensor([e.marks == MARKS for e in examples]).float()
    folds = torch.tensor([zlib.crc32(e.page.encode()) % FOLDS for e in examples])
    score = torch.zeros(len(examples))
    for fold in range(FOLDS):
        held = folds == fold
        score[held] = (x[held] @ regress(x[~held], good[~held])).sigmoid()
    report(score, good)
    weights = regress(x, good)
    if "log-probability" in unknown:
        weights[names.index("bias")] += CHAT_GOOD.logit() - good.mean().logit()
    return {name: round(w, 4) for name, w in zip(names, weights.tolist(), strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("examples", "adapter", "out"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    model, examples = Checker(), read(args.examples)
    model.load_adapter(args.adapter)
    add_logit(model, examples)
    weights = {}
    for kind, unknown in KINDS.items():
        print(kind)
        weights[kind] = calibrate(examples, unknown)
    args.out.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
