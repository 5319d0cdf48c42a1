"""Writes the scores that the Go network must reproduce."""

import argparse
import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from .batches import collate, read
from .model import ROUNDS, Network


def probabilities(logits: Tensor) -> list[float]:
    return [float(f"{p:.5g}") for p in logits.sigmoid().tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("testdata", type=Path, help="holds graphs.jsonl, and receives scores.json")
    args = parser.parse_args()
    graphs = read(args.testdata / "graphs")
    network = Network(graphs[0], ROUNDS).eval()
    network.load_state_dict(load_file(args.weights))
    with torch.no_grad():
        out = network(collate(graphs))  # one batch, so that padding is checked too
    scores = [
        {
            "answers": probabilities(answers[: len(g.answers)]),
            "phrases": [probabilities(phrases[i, :reach]) for i, reach in enumerate(g.reach)],
        }
        for g, answers, phrases in zip(graphs, out.answers, out.phrases, strict=True)
    ]
    (args.testdata / "scores.json").write_text(json.dumps(scores, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
