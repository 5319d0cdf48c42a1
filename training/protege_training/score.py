"""Score adapters against reference questions, each prompted by its answer, in float32."""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import torch
from rouge_score.rouge_scorer import RougeScorer

from . import examples, fit, hub
from .adapter import Adapter
from .dual import DualEncoder

BATCH_TOKENS = 2400


@dataclass
class Scores:
    losses: list[float] = field(default_factory=list)  # one a token
    rouges: list[float] = field(default_factory=list)  # one a question
    pairs: list[tuple[str, str]] = field(default_factory=list)  # written, reference

    def __str__(self) -> str:
        loss, rouge = fmean(self.losses), fmean(self.rouges)
        return f"loss {loss:.3f}  ROUGE-L {rouge:.3f}  on {len(self.pairs)} questions"


@torch.no_grad()
def score(model: DualEncoder, data: list[examples.Example]) -> Scores:
    """Return the references' cross-entropy, and the ROUGE-L F1 of greedy questions."""
    tokenizer = hub.t5_tokenizer()
    rouge, scores = RougeScorer(["rougeL"]), Scores()
    for batch in examples.batches(data, BATCH_TOKENS):
        memories = model.encode(batch)
        scores.losses += model.loss(batch, memories).tolist()
        references = [q.target for example in batch for q in example.questions]
        for question, target in zip(model.write(batch, memories), references, strict=True):
            written, reference = tokenizer.decode(question.ids), tokenizer.decode(target)
            scores.pairs.append((written, reference))
            scores.rouges.append(rouge.score(reference, written)["rougeL"].fmeasure)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(prog="protege-score", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, help="pages, FAQs (.csv) or passages (.jsonl), held out")
    add("--model", action="append", required=True, help="base, small or an adapter; repeatable")
    add("--show", action="store_true", help="print each question, a tab and its reference")
    args = parser.parse_args()
    try:
        data = examples.parse(examples.write(args.files, "--plain"))
        for name in args.model:
            scores = score(Adapter.load(name).model.to(fit.device()), data)
            if args.show:
                print(*("\t".join(pair) for pair in scores.pairs), sep="\n")
            print(f"{name}: {scores}", flush=True)
    except (ValueError, OSError) as error:
        sys.exit(f"protege-score: {error}")


if __name__ == "__main__":
    main()
