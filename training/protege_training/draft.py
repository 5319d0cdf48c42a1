"""Write an adapter's questions for the prompts of some examples, as pairs to be judged.

python -m protege_training.draft EXAMPLES --model base --samples 2 > pairs.jsonl
"""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from tokenizers import Tokenizer

from . import examples, fit, hub
from .adapter import Adapter
from .dual import EOS, DualEncoder, Written
from .examples import Example, Question

ROWS_TOKENS = 400_000  # over the questions written for a prompt, a batch's tokens on a GPU
LIMIT = 28  # tokens in a question; the rare longer one would hold up its whole batch


def drafts(
    model: DualEncoder, data: list[Example], samples: int, temperature: float
) -> Iterator[tuple[Example, Question, list[Written]]]:
    """Yield each prompt with its finished, distinct questions; the greedy one is first."""
    device = model.head.device
    tokens = ROWS_TOKENS // (3 + samples) if device.type == "cuda" else 2400
    for batch in examples.batches(data, tokens):
        with fit.autocast(device):
            written = iter(model.write(batch, None, LIMIT, samples, temperature))
        for example in batch:
            for prompt in example.questions:
                own = [next(written) for _ in range(1 + samples)]
                distinct = {tuple(w.ids): w for w in own if w.ids[-1] == EOS}
                yield example, replace(prompt, target=[]), list(distinct.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--model", default="base", help="base, small or an adapter")
    parser.add_argument("--samples", type=int, default=0, help="questions beside the greedy one")
    parser.add_argument("--temperature", type=float, default=0.8)
    args = parser.parse_args()
    torch.manual_seed(0)
    model = Adapter.load(args.model).model.to(fit.device())
    tokenizer = Tokenizer.from_file(str(hub.t5_file("small", "tokenizer.json")))
    data = examples.parse(args.examples.read_bytes())
    for example, prompt, written in drafts(model, data, args.samples, args.temperature):
        for w in written:
            pair = {
                "passage": example.id,
                "answer": prompt.answer,
                "question": tokenizer.decode(w.ids),
            }
            scores = {"logp": round(w.log_prob, 3), "confidence": round(w.confidence, 3)}
            sys.stdout.write(json.dumps(pair | scores, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
