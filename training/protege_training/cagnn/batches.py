"""Reads the graphs that training/cagnn/examples wrote, and pads them into batches."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

MAX_PHRASE = 8
WORD_FEATURES = 19

Columns = dict[str, Tensor]


@dataclass
class Graphs:
    """A batch, padded with zeros. Every shape has the batch's size in front."""

    labelled: Tensor  # [2]: are the runs, and are the phrases?
    ids: Tensor  # [tokens]
    types: Tensor  # [tokens]
    word_tokens: Tensor  # [words, 2]: from, to
    word_features: Tensor  # [words, features]
    mentions: Tensor  # [words, sentences]
    reach: Tensor  # [words]
    gold_phrases: Tensor  # [words, MAX_PHRASE]
    sentence_words: Tensor  # [sentences, 2]
    sentence_features: Tensor  # [sentences, features]
    answer_sentences: Tensor  # [answers, 2]
    answer_features: Tensor  # [answers, features]
    gold_answers: Tensor  # [answers]
    verdicts: Tensor  # [answers, 2]: how many pairs were bad, and how many good


def places(count: int, like: Tensor) -> Tensor:
    """Returns 0 to count - 1, on the device of like."""
    return torch.arange(count, device=like.device)


def bits(numbers: Tensor, count: int) -> Tensor:
    """Unpacks each number into its lowest bits, along a new last dimension."""
    return (numbers[..., None] >> places(count, numbers)) % 2 == 1


def read(*paths: Path) -> tuple[Columns, Columns]:
    """Returns each field with all examples end to end, and how many rows each example has."""
    fields = defaultdict(list)
    for path in paths:
        with path.open() as lines:
            for line in lines:
                for name, rows in json.loads(line).items():
                    real = name in ("sentence_features", "answer_features")
                    fields[name].append(np.array(rows, np.float32 if real else np.int32))
    return (
        {name: torch.from_numpy(np.concatenate(parts)) for name, parts in fields.items()},
        {name: torch.tensor([len(part) for part in parts]) for name, parts in fields.items()},
    )


class Examples:
    """Keeps what `read` returned on a device, and gathers batches there."""

    def __init__(self, rows: Columns, counts: Columns, device: torch.device) -> None:
        self.rows = [rows[name].to(device) for name in counts]
        self.names = list(counts)
        self.counts = torch.stack(list(counts.values()))  # [fields, examples]
        self.starts = self.counts.cumsum(1) - self.counts
        self.tokens = counts["ids"]
        self.has_runs = rows["labelled"][::2] == 1

    def batch(self, chosen: Tensor) -> Graphs:
        counts, starts = self.counts[:, chosen], self.starts[:, chosen]
        widths = counts.amax(1).tolist()
        counts, starts = counts.to(self.rows[0].device), starts.to(self.rows[0].device)
        fields = {}
        for i, (name, rows) in enumerate(zip(self.names, self.rows, strict=True)):
            offsets = places(widths[i], rows)
            real = offsets < counts[i, :, None]
            padded = rows[(starts[i, :, None] + offsets) * real]
            padded = padded * (real if padded.dim() == 2 else real[..., None])
            fields[name] = padded if padded.is_floating_point() else padded.long()
        g = Graphs(**fields)
        g.word_features = bits(g.word_features, WORD_FEATURES).float()
        g.mentions = bits(g.mentions, g.sentence_words.shape[1])
        g.gold_phrases = bits(g.gold_phrases, MAX_PHRASE).float()
        return g

    def group(self, chosen: Tensor, size: int) -> list[Tensor]:
        """Groups examples of about one length, so that little is spent on padding."""
        lengths = self.tokens[chosen] * (1 + torch.rand(len(chosen)) / 2)
        groups = chosen[lengths.argsort()].tensor_split(-(-len(chosen) // size))
        return [groups[i] for i in torch.randperm(len(groups))]
