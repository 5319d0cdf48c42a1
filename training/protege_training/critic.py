"""Fit the critic, which grades pairs as a judge would, and write its weights.

    python -m protege_training.critic JUDGED OUT --held-out JUDGED

It is Flan-T5 base reading passage, question and quote together. That is too slow to ship, so
it teaches the generators and the answerability model.
"""

import argparse
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import torch
from torch import Tensor

from . import examples, fit, hub, lora, objective
from .adapter import Adapter
from .dual import EOS
from .examples import Example, Question

RANK, LAYERS, RATE = 64, 12, 1e-3
BATCH_TOKENS, GRADING_TOKENS = 28_000, 150_000


class Critic:
    """A dual encoder that is given no prompt, and whose grade is read at the first step."""

    def __init__(self, weights: Path | None = None) -> None:
        self.model = Adapter.new("base", RANK, LAYERS, "fixed").model
        tokenizer = hub.t5_tokenizer()
        self.phrases = [
            tokenizer.encode(text, add_special_tokens=False).ids
            for text in (
                "Question:",
                "Answer:",
                "Is it a good question, with its answer?",
                "yes no",
            )
        ]
        yes, no = self.model.head[self.phrases[3]]
        self.model.grade.data[:-1] = self.model.marks.data[:, :-1] = (yes - no) / 2
        if weights:
            self.model.load_state_dict(torch.load(weights, map_location="cpu"))
        self.model.to(fit.device())

    def join(self, example: Example, q: Question) -> Example:
        """Return the critic's input for a question that is prompted by its answer."""
        question, answer, verdict, _ = self.phrases
        quote = example.context[q.start : q.end]
        parts = example.context[:-1], question, q.target[:-1], answer, quote, verdict, [EOS]
        return Example(list(chain(*parts)), [Question([EOS], marks=q.marks)])

    def learn(self, data: list[Example], passes: int, steps: int | None, checkpoint: Path) -> None:
        """Fit the marks of the judged questions."""
        pairs = [self.join(e, q) for e in data for q in e.questions if q.marks]
        plan = list(chain(*islice(examples.epochs(pairs, BATCH_TOKENS, 0), passes)))[:steps]

        def loss(step: int) -> Tensor:
            judged = [pair.questions[0] for pair in plan[step]]
            return objective.marks_loss(self.model.read(plan[step]).grades, judged)

        fit.fit(self.model, loss, fit.Schedule(len(plan), RATE, decay=0.7), checkpoint)

    @torch.no_grad()
    def grade(self, data: list[Example]) -> list[Example]:
        """Return data with each question's grades. The critic can learn no more after this."""
        pairs = [self.join(e, q) for e in data for q in e.questions]
        order = sorted(range(len(pairs)), key=lambda i: pairs[i].tokens)
        device = lora.merge(self.model).head.device
        tokens = GRADING_TOKENS if device.type == "cuda" else 2400
        with fit.autocast(device):
            batches = examples.batches([pairs[i] for i in order], tokens)
            logits = torch.cat([self.model.read(batch).grades for batch in batches])
        chances = logits.cpu().sigmoid()[torch.tensor(order).argsort()]
        grades = iter(chances.double().round(decimals=3).tolist())
        return [
            replace(e, questions=[replace(q, grades=next(grades)) for q in e.questions])
            for e in data
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judged", type=Path, help="examples with marks")
    parser.add_argument("out", type=Path)
    parser.add_argument("--held-out", type=Path, help="more of them, on which to report the AUC")
    parser.add_argument("--passes", type=int, default=2)
    parser.add_argument("--steps", type=int, help="stop early")
    args = parser.parse_args()
    torch.manual_seed(0)
    critic, checkpoint = Critic(), args.out.with_suffix(".checkpoint")
    critic.learn(examples.parse(args.judged.read_bytes()), args.passes, args.steps, checkpoint)
    torch.save(critic.model.state_dict(), args.out)
    checkpoint.unlink()
    if args.held_out:
        graded = critic.grade(examples.parse(args.held_out.read_bytes()))
        rows = torch.tensor(
            [[q.grades[0], "-" not in q.marks] for e in graded for q in e.questions]
        )
        print(f"AUC {fit.auc(*rows.T):.3f} on {len(rows)} pairs")


if __name__ == "__main__":
    main()
