"""Tune the MiniLM cross-encoder, with LoRA, to predict the marks of a question and its quote.

    python -m protege_training.answerability EXAMPLES OUT.safetensors

The first stage mixes synthetic pairs with judged ones. It is kept in EXAMPLES/first.pt, so
that pairs added to EXAMPLES/tuning.jsonl cost only the second, which reads judged pairs alone.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from . import hub, lora
from .fit import Schedule, fit

REPO = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
LAYERS, HEADS, EPSILON = 6, 12, 1e-12
MARKS = "FSPAW"
RANK, RATE, BATCH = 16, 1e-3, 24
SYNTHETIC = 16000  # pairs, about four to each judged one

Example = dict[str, Any]


class Checker(nn.Module):
    """BERT with a logit for "good" and one for each mark. Its first layer stays frozen."""

    def __init__(self) -> None:
        super().__init__()
        path = hub.download(REPO, REVISION, "model.safetensors")
        self.frozen = {name.removeprefix("bert."): t for name, t in load_file(path).items()}
        self.linears = {
            name: lora.Linear(w, 0 if ".0." in name else RANK, self.frozen[f"{name}.bias"])
            for key, w in self.frozen.items()
            if (name := key.removesuffix(".weight")).startswith("encoder") and w.dim() == 2
        }
        self.tuned = nn.ModuleList(self.linears.values())
        relevance = self.frozen["classifier.weight"]
        self.weight = nn.Parameter(relevance.repeat(1 + len(MARKS), 1) / 5)
        self.bias = nn.Parameter(torch.zeros(1 + len(MARKS)))

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        """[batch, tokens] -> [batch, logits]."""
        table = "embeddings.{}_embeddings.weight".format
        x = self.frozen[table("word")][ids] + self.frozen[table("token_type")][types]
        x = self.norm("embeddings", x + self.frozen[table("position")][: ids.shape[1]])
        for i in range(LAYERS):
            queries = x[:, :1] if i == LAYERS - 1 else x  # only [CLS] is read at the end
            x = self.layer(f"encoder.layer.{i}.", queries, x, (ids != 0)[:, None, None])
        pooled = x[:, 0] @ self.frozen["pooler.dense.weight"].T + self.frozen["pooler.dense.bias"]
        return functional.linear(pooled.tanh(), self.weight, self.bias)

    def layer(self, name: str, queries: Tensor, x: Tensor, mask: Tensor) -> Tensor:
        """Return the next states of queries, which attend to x."""
        q, k, v = (
            self.linears[f"{name}attention.self.{part}"](t)
            .unflatten(2, (HEADS, -1))
            .transpose(1, 2)
            for part, t in (("query", queries), ("key", x), ("value", x))
        )
        mixed = functional.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)
        mixed = self.linears[name + "attention.output.dense"](mixed)
        x = self.norm(name + "attention.output", queries + mixed)
        inner = functional.gelu(self.linears[name + "intermediate.dense"](x))
        return self.norm(name + "output", x + self.linears[name + "output.dense"](inner))

    def norm(self, name: str, x: Tensor) -> Tensor:
        """Apply the named module's layer norm."""
        weight, bias = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, weight.shape, weight, bias, EPSILON)

    def load_adapter(self, tensors: dict[str, Tensor]) -> None:
        """Take the tensors that `adapter` returned."""
        self.weight.data = tensors["classifier.weight"].float()
        self.bias.data = tensors["classifier.bias"].float()
        for name, layer in self.linears.items():
            if layer.rank:
                layer.a.data = tensors[f"{name}.lora_a"].float()
                layer.b.data = tensors[f"{name}.lora_b"].float() / layer.scale

    def adapter(self) -> dict[str, Tensor]:
        """Return the tuned tensors, named as the Go side reads them."""
        tensors: dict[str, Tensor] = {
            "classifier.weight": self.weight,
            "classifier.bias": self.bias,
        }
        for name, layer in self.linears.items():
            if layer.rank:
                tensors |= {f"{name}.lora_a": layer.a, f"{name}.lora_b": layer.b * layer.scale}
        return {name: t.detach().half() for name, t in tensors.items()}


def pad(batch: list[Example], key: str) -> Tensor:
    """Return one field of the examples as a matrix, filled out with zeros."""
    return nn.utils.rnn.pad_sequence([torch.tensor(e[key]) for e in batch], batch_first=True)


def loss(model: Checker, batch: list[Example]) -> Tensor:
    """Return the cross-entropy of the marks that are known; "good" counts double."""
    marks = [e["marks"] for e in batch]
    want = torch.tensor([[m == MARKS] + [mark in m for mark in MARKS] for m in marks]).float()
    weight = torch.tensor([[2] + [mark != "?" for mark in m] for m in marks]).float()
    logits = model(pad(batch, "ids"), pad(batch, "types"))
    return functional.binary_cross_entropy_with_logits(logits, want, weight)


def batch_up(examples: list[Example]) -> list[list[Example]]:
    """Return shuffled batches, each of examples of about one length."""
    shuffler = random.Random(len(examples))
    ordered = sorted(examples, key=lambda e: len(e["ids"]) + shuffler.random())
    batches = [ordered[i : i + BATCH] for i in range(0, len(ordered), BATCH)]
    shuffler.shuffle(batches)
    return batches


def read(path: Path) -> list[Example]:
    """Return the examples that Go wrote to path."""
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def main() -> None:
    """Run both stages and write the adapter."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    synthetic, judged, tuning = (
        read(args.examples / f"{name}.jsonl") for name in ("synthetic", "judged", "tuning")
    )
    torch.manual_seed(0)
    model = Checker()
    first = batch_up(synthetic[:SYNTHETIC] + judged)
    schedule = Schedule(len(first), RATE, decay=0.2)
    fit(model, lambda step: loss(model, first[step]), schedule, args.examples / "first.pt")
    second = batch_up(judged + tuning)
    schedule = Schedule(len(second), RATE * 0.6, decay=0.9)
    fit(model, lambda step: loss(model, second[step]), schedule)
    save_file(model.adapter(), args.out)


if __name__ == "__main__":
    main()
