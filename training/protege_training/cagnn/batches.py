"""Reads the graphs that training/cagnn/examples wrote, and pads them into batches."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

MAX_PHRASE = 8


@dataclass
class Graphs:
    """One graph, or a padded batch with one more dimension in front."""

    words: Tensor  # [words, features]
    sentences: Tensor  # [sentences, features]
    answers: Tensor  # [answers, features]
    reach: Tensor  # [words]; 0 for padding
    mentions: Tensor  # [words, sentences]
    sentence_words: Tensor  # [sentences, 2]: from, to
    answer_words: Tensor  # [answers, 2]
    answer_sentences: Tensor  # [answers, 2]
    gold_answers: Tensor  # [answers]
    gold_phrases: Tensor  # [words, MAX_PHRASE]


def read(stem: Path) -> list[Graphs]:
    """Reads STEM.jsonl, and the word features in STEM.f16."""
    rows = [json.loads(line) for line in stem.with_suffix(".jsonl").read_text().splitlines()]
    counts = [len(row["words"]) for row in rows]
    vectors = torch.from_numpy(np.fromfile(stem.with_suffix(".f16"), "<f2"))
    features = vectors.view(sum(counts), -1).split(counts)
    return [parse(row, words) for row, words in zip(rows, features, strict=True)]


def parse(row: dict[str, Any], words: Tensor) -> Graphs:
    def ranges(kind: str, of: str) -> Tensor:
        return torch.tensor([[node[of]["from"], node[of]["to"]] for node in row[kind]])

    mentions = np.zeros((len(words), len(row["sentences"])), bool)
    for i, word in enumerate(row["words"]):
        mentions[i, word["mentions"]] = True
    gold_answers = torch.zeros(len(row["answers"]))
    gold_answers[row["gold_answers"] or []] = 1
    gold_phrases = torch.zeros(len(words), MAX_PHRASE)
    for phrase in row["gold_phrases"] or []:
        gold_phrases[phrase["from"], phrase["to"] - phrase["from"] - 1] = 1
    return Graphs(
        words=words,
        sentences=torch.tensor([node["features"] for node in row["sentences"]]).float(),
        answers=torch.tensor([node["features"] for node in row["answers"]]).float(),
        reach=torch.tensor([word["reach"] for word in row["words"]]),
        mentions=torch.from_numpy(mentions),
        sentence_words=ranges("sentences", "words"),
        answer_words=ranges("answers", "words"),
        answer_sentences=ranges("answers", "sentences"),
        gold_answers=gold_answers,
        gold_phrases=gold_phrases,
    )


def collate(graphs: list[Graphs]) -> Graphs:
    most = max(len(g.sentences) for g in graphs)
    fields = {name: [getattr(g, name) for g in graphs] for name in vars(graphs[0])}
    fields["mentions"] = [
        torch.nn.functional.pad(m, (0, most - m.shape[1])) for m in fields["mentions"]
    ]
    batch = Graphs(
        **{name: pad_sequence(values, batch_first=True) for name, values in fields.items()}
    )
    batch.words = batch.words.float()
    return batch


def group(graphs: list[Graphs], size: int, rng: random.Random) -> list[list[Graphs]]:
    """Groups graphs of about one length, so that little is spent on padding."""
    ordered = sorted(graphs, key=lambda g: len(g.words) * rng.uniform(0.9, 1.1))
    return [ordered[i : i + size] for i in range(0, len(ordered), size)]
