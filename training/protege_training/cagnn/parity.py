"""Writes the scores that the Go side must reproduce, and the word vectors behind them."""

import argparse
import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from .batches import Examples, read
from .model import Model, by_word


def rounded(probabilities: Tensor) -> list[float]:
    return [float(f"{p:.5g}") for p in probabilities.tolist()]


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("testdata", type=Path, help="holds graphs.jsonl, and receives the rest")
    args = parser.parse_args()
    rows, counts = read(args.testdata / "graphs.jsonl")
    model = Model().eval()
    model.load(args.weights)
    # One batch, so that padding is checked too.
    g = Examples(rows, counts, torch.device("cpu")).batch(torch.arange(len(counts["ids"])))
    vectors = by_word(g, model.encoder(g.ids, model.embed_types(g.types))).half()
    out = model.network(g, vectors.float())
    scores = [
        {
            "answers": rounded(out.answers[i, :answers]),
            "good": rounded(out.good[i, :answers].sigmoid()),
            "phrases": [
                rounded(out.phrases[i, w, :n].sigmoid()) for w, n in enumerate(g.reach[i]) if n
            ],
        }
        for i, answers in enumerate(counts["gold_answers"])
    ]
    (args.testdata / "scores.json").write_text(json.dumps(scores, separators=(",", ":")) + "\n")
    save_file({"vectors": vectors[g.reach > 0]}, args.testdata / "vectors.safetensors")


if __name__ == "__main__":
    main()
