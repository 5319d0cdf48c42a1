"""Have adapters write several questions for each prompt, and the critic grade them.

    python -m protege_training.practice PROMPTS CRITIC OUT --model base --model small

OUT.examples is for further training of the generators, and OUT.pairs for the answerability model.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

from . import examples, fit, hub, lora
from .adapter import Adapter
from .critic import Critic
from .dual import EOS
from .examples import Example, Question

GPU_TOKENS, CPU_TOKENS = 200_000, 2400  # in a batch
TEMPERATURE = 0.8
LIMIT = 28  # tokens in a question; the rare longer one would hold up its whole batch
WORTH_LEARNING = 0.8  # the least chance of being good for which a prompt's best is imitated
TYPICAL = 0.3  # how much agreeing with its rivals counts towards being the best


def attempts(name: str, data: list[Example], samples: int) -> Iterator[list[tuple[int, ...]]]:
    """Yield the finished questions that an adapter writes for each prompt."""
    device = fit.device()
    model = lora.merge(Adapter.load(name).model.to(device))
    for batch in examples.batches(data, GPU_TOKENS if device.type == "cuda" else CPU_TOKENS):
        with fit.autocast(device):
            written = model.write(batch, None, LIMIT, samples, TEMPERATURE)
        for i in range(0, len(written), 1 + samples):
            yield [tuple(w.ids) for w in written[i : i + 1 + samples] if w.ids[-1] == EOS]


def pooled(data: list[Example], models: list[str], samples: int) -> list[Example]:
    """Return data with each prompt's distinct questions from all the models."""
    written = zip(*[list(attempts(name, data, samples)) for name in models], strict=True)
    distinct = (dict.fromkeys(ids for own in each for ids in own) for each in written)
    filled = [
        replace(
            e, questions=[replace(q, target=list(t)) for q in e.questions for t in next(distinct)]
        )
        for e in data
    ]
    return [e for e in filled if e.questions]


def choose(rivals: list[Question]) -> list[Question]:
    """Mark the one to imitate: the best graded, with a lean towards what the others also say."""
    words = [set(q.target) for q in rivals]
    agreement = [sum(len(a & b) / len(a | b) for b in words) / len(words) for a in words]
    best, _ = max(
        zip(rivals, agreement, strict=True), key=lambda r: r[0].grades[0] + TYPICAL * r[1]
    )
    return [replace(q, best=q is best and q.grades[0] >= WORTH_LEARNING) for q in rivals]


def pair(example: Example, q: Question) -> str:
    """Return a line of a file of pairs, which the Go package internal/dataset reads."""
    question = hub.t5_tokenizer().decode(q.target)
    record = {"passage": example.id, "answer": q.answer, "question": question, "grades": q.grades}
    return json.dumps(record) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("prompts", "critic", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--model", action="append", required=True, help="an adapter; repeatable")
    parser.add_argument("--samples", type=int, default=3, help="questions beside the greedy one")
    args = parser.parse_args()
    torch.manual_seed(0)
    data = pooled(examples.parse(args.prompts.read_bytes()), args.model, args.samples)
    data = [
        replace(e, questions=[q for rivals in e.rivals for q in choose(rivals)])
        for e in Critic(args.critic).grade(data)
    ]
    args.out.with_suffix(".examples").write_text(examples.dump(data))
    args.out.with_suffix(".pairs").write_text(
        "".join(pair(e, q) for e in data for q in e.questions)
    )


if __name__ == "__main__":
    main()
