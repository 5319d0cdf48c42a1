"""The training of Guo et al. (2024): a forward and a backward model that improve each other.

The forward model writes a question for facts; the backward one writes facts for a question, with
the answer in brackets. docs/triples.md gives the commands.
"""

import argparse
import gzip
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor

from . import examples, fit, hub, train
from .adapter import Adapter
from .dual import EOS
from .examples import Example, Question
from .minilm import SENTENCES, MiniLM

OPEN, CLOSE = 784, 908  # the tokens "[" and "]"
FACTS_LIMIT = 64  # tokens that the backward model may write
QUESTION_LIMIT = 40  # as in Go
GPU_TOKENS = 480_000  # in a batch, over all that is written for an example

ROUND_TRIP = 0.85  # rule 1: the least cosine of an external question and its round trip
RELEVANT = 0.7  # rule 2: the least cosine of a generated question and the reference
CANDIDATES = 5  # rule 2 chooses among this many samples and the greedy question

T = TypeVar("T")


def batched(items: list[T], size: int) -> list[list[T]]:
    return [items[i : i + size] for i in range(0, len(items), size)]


class Meaning:
    """Compares questions by the cosine of all-MiniLM-L6-v2's embeddings."""

    def __init__(self) -> None:
        self.t5 = hub.t5_tokenizer()
        self.bert = Tokenizer.from_file(str(hub.download(*SENTENCES, "tokenizer.json")))
        self.bert.enable_padding()  # to the longest, not the file's fixed length
        self.model = MiniLM(*SENTENCES, rank=0, dropout=0).to(fit.device())

    @torch.no_grad()
    def embed(self, texts: list[str]) -> Tensor:
        parts = []
        for part in batched(texts, 4096):
            encoded = self.bert.encode_batch(part)
            ids = torch.tensor([e.ids for e in encoded], device=fit.device())
            states = self.model(ids, self.model.table("token_type")[0])
            parts.append((states * (ids != 0)[..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(parts), dim=-1)

    def cosines(self, pairs: list[tuple[list[int], list[int]]]) -> list[float]:
        """Return the cosine of each pair of questions, which are T5's tokens."""
        if not pairs:
            return []
        a, b = (self.embed(self.t5.decode_batch(list(side))) for side in zip(*pairs, strict=True))
        return (a * b).sum(1).tolist()


class Directions:
    """Turns a pair round. Both models' contexts start as the forward one's do."""

    def __init__(self, data: list[Example], tokenizer: Tokenizer) -> None:
        context = data[0].context
        self.head = context[: context.index(tokenizer.get_vocab()["▁For"])]

    def ask(self, question: list[int], facts: list[int] | None = None) -> Example:
        """Return the backward model's example for a question."""
        return Example(self.head + question, [Question(facts or [])])

    def backward(self, example: Example, question: list[int] | None = None) -> Example:
        """Return the example of writing a forward example's facts for its question, or another."""
        q, context = example.questions[0], example.context
        before, after = context[len(self.head) : q.start], context[q.end :]
        facts = [*before, OPEN, *context[q.start : q.end], CLOSE, *after]
        return self.ask(question or q.target, facts)

    def forward(self, facts: list[int], question: list[int]) -> Example | None:
        """Return the example of asking for what the backward model wrote, if that is whole."""
        if facts[-1] != EOS or facts.count(OPEN) != 1 or facts.count(CLOSE) != 1:
            return None
        start, end = (len(self.head) + facts.index(mark) for mark in (OPEN, CLOSE))
        context = self.head + [token for token in facts if token not in (OPEN, CLOSE)]
        return Example(context, [Question(question, start, end - 1)]) if end > start + 1 else None


def written(
    adapter: Adapter, data: list[Example], limit: int, samples: int = 0
) -> Iterator[list[list[int]]]:
    """Yield each example's greedy output, and then that many samples."""
    model = adapter.model.to(fit.device())
    tokens = GPU_TOKENS // (3 + samples) if fit.device().type == "cuda" else 2400
    for batch in examples.batches(data, tokens):
        with fit.autocast(fit.device()):
            rows = model.write(batch, None, limit, samples)
        yield from ([w.ids for w in own] for own in batched(rows, 1 + samples))


def distance(a: list[int], b: list[int]) -> float:
    """Return the paper's diversity of two questions, over their tokens."""
    return len(set(a) ^ set(b)) / len(set(a) | set(b))


def round_trips(
    forward: Adapter,
    backward: Adapter,
    questions: list[list[int]],
    turn: Directions,
    meaning: Meaning,
) -> list[Example]:
    """Rule 1: keep the external questions whose invented facts lead back to their meaning."""
    facts = written(backward, [turn.ask(q) for q in questions], FACTS_LIMIT)
    pairs = [e for [f], q in zip(facts, questions, strict=True) if (e := turn.forward(f, q))]
    again = zip(written(forward, pairs, QUESTION_LIMIT), pairs, strict=True)
    cosines = meaning.cosines([(q, e.questions[0].target) for [q], e in again])
    return [e for e, cosine in zip(pairs, cosines, strict=True) if cosine >= ROUND_TRIP]


def rewordings(
    forward: Adapter, data: list[Example], turn: Directions, meaning: Meaning
) -> list[Example]:
    """Rule 2: for each set of facts, keep the relevant question least like the reference."""
    drafts = list(written(forward, data, QUESTION_LIMIT, CANDIDATES))
    references = [e.questions[0].target for e in data]
    pairs = [(q, r) for own, r in zip(drafts, references, strict=True) for q in own]
    cosines = batched(meaning.cosines(pairs), 1 + CANDIDATES)
    kept = []
    for example, reference, own, near in zip(data, references, drafts, cosines, strict=True):
        relevant = [q for q, c in zip(own, near, strict=True) if c >= RELEVANT and q[-1] == EOS]
        if distances := [(distance(q, reference), q) for q in relevant]:
            kept.append(turn.backward(example, max(distances)[1]))
    return kept


def external(path: Path, tokenizer: Tokenizer) -> list[list[int]]:
    """Return the questions of a gzipped file, spaced as the paper's data sets are."""
    lines = gzip.decompress(path.read_bytes()).decode().lower().splitlines()
    spaced = [re.sub(r"\s*('s\b|[?,])", r" \1", line) for line in lines if line]
    return [encoded.ids for encoded in tokenizer.encode_batch(spaced)]


def short(data: list[Example]) -> list[Example]:
    return [e for e in data if len(e.questions[0].target) <= FACTS_LIMIT]


def start(args: argparse.Namespace, data: list[Example]) -> None:
    """Step 1: train one model on the pairs."""
    if args.backward:
        turn = Directions(data, hub.t5_tokenizer())
        data = short([turn.backward(e) for e in data])
    adapter = Adapter.new("small", args.rank, tuned_layers=8, mixup="learned")
    train.learn(adapter, data, args.steps, args.rate, args.batch)
    adapter.save(args.out, train.calibration(data))


def improve(args: argparse.Namespace, data: list[Example]) -> None:
    """Step 2: improve the models in turns. Each keeps the pairs in its data, so as not to drift."""
    forward, backward, meaning = Adapter.load(args.forward), Adapter.load(args.backward), Meaning()
    turn, pool = Directions(data, meaning.t5), external(args.external, meaning.t5)
    for i in range(args.turns):
        some = random.sample(data, min(args.sample, len(data)))
        reworded = rewordings(forward, some, turn, meaning)
        pairs = short(reworded + [turn.backward(e) for e in some])
        train.learn(backward, pairs, args.steps // 2, args.rate, args.batch, seed=i + 1)
        questions = random.sample(pool, min(3 * args.sample, len(pool)))
        invented = round_trips(forward, backward, questions, turn, meaning)
        print(
            f"turn {i + 1}: rule 2 kept {len(reworded)} of {len(some)},",
            f"rule 1 kept {len(invented)} of {len(questions)}",
            file=sys.stderr,
        )
        train.learn(forward, data + invented, args.steps, args.rate, args.batch, seed=i + 1)
        forward.save(args.out, train.calibration(data))


def control(args: argparse.Namespace, data: list[Example]) -> None:
    """Give the forward model the steps that `improve` would, on the pairs alone."""
    forward = Adapter.load(args.forward)
    for i in range(args.turns):
        train.learn(forward, data, args.steps, args.rate, args.batch, seed=i + 1)
    forward.save(args.out, train.calibration(data))


def parser() -> argparse.ArgumentParser:
    p = argparse.ArgumentParser(description=__doc__)
    commands = p.add_subparsers(required=True)
    for run in (start, improve, control):
        command = commands.add_parser(run.__name__, help=run.__doc__)
        command.set_defaults(run=run)
        add = command.add_argument
        add("examples", type=Path)
        add("--out", type=Path, required=True)
        if run is start:
            add("--backward", action="store_true", help="train the backward model")
            add("--rank", type=int, default=24)
        else:
            add("--forward", required=True, help="the forward model's adapter")
            add("--turns", type=int, default=2)
        add("--steps", type=int, default=600 if run is start else 100, help="in all, or in a turn")
        add("--rate", type=train.positive, default=3e-3 if run is start else 1.5e-3)
        add("--batch", type=int, default=24000, help="tokens in a batch")
        if run is improve:
            add("--backward", required=True, help="the backward model's adapter")
            add("--external", type=Path, required=True, help="natural questions (.txt.gz)")
            add("--sample", type=int, default=4000, help="pairs that a turn rewords")
    return p


def main() -> None:
    args = parser().parse_args()
    random.seed(0)
    torch.manual_seed(0)
    args.run(args, examples.parse(args.examples.read_bytes()))


if __name__ == "__main__":
    main()
