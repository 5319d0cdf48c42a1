"""Fit the question generator to pages, FAQs or a mix of data sets, and write its adapter."""

import argparse
import hashlib
import math
import sys
from itertools import chain, islice
from pathlib import Path

import torch

from . import examples, fit, hub, objective
from .adapter import Adapter
from .dual import MIXUPS

CALIBRATION_TOKENS = 7200


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parser() -> argparse.ArgumentParser:
    p = argparse.ArgumentParser(prog="protege-train", description=__doc__)
    add = p.add_argument
    add("files", nargs="*", type=Path, help="pages, FAQs (.csv), passages (.jsonl) or a mix")
    add("--out", required=True, type=Path, help="the adapter file to write")
    add("--from", dest="start", default="base", help="base (the default), small or an adapter file")
    add("--fresh", type=int, metavar="N", help="start from Flan-T5 alone; tune N encoder layers")
    add("--rank", type=int, default=16, help="of a --fresh adapter (default: %(default)s)")
    add("--mixup", choices=MIXUPS, help="the MIXUP form (default: the starting adapter's)")
    add("--steps", type=int, help="batches to train on (default: one pass over the examples)")
    add("--batch", type=int, default=1200, help="tokens in a batch; 10000 suits a GPU")
    add("--rate", type=positive, default=1e-3, help="the learning rate (default: %(default)s)")
    add("--seed", type=int, default=0)
    add("--data", type=Path, default=Path(), help="the folder of the data sets that a mix names")
    add("--examples", type=Path, action="append", help="examples written before; repeatable")
    return p


def check(args: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail after the training."""
    if bool(args.files) == bool(args.examples):
        raise ValueError("give either the files to learn from or --examples")
    if args.out.is_dir() or not args.out.parent.is_dir():
        raise ValueError(f"--out {args.out} must name a file in a folder that exists")
    if min(args.steps or 0, args.fresh or 0, args.seed) < 0:
        raise ValueError("--steps, --fresh and --seed cannot be negative")
    if min(args.rank, args.batch) < 1:
        raise ValueError("--rank and --batch must be 1 or more")
    if args.fresh is not None and args.start not in hub.T5_REVISIONS:
        raise ValueError("--fresh needs --from base or --from small")


def learn(
    adapter: Adapter,
    data: list[examples.Example],
    steps: int | None,
    rate: float,
    batch: int,
    seed: int = 0,
    checkpoint: Path | None = None,
) -> None:
    """Fit adapter to data for that many batches of `batch` tokens, or for one pass."""
    model = adapter.model.to(fit.device())
    if not any(q.marks or q.grades for example in data for q in example.questions):
        # The states are about to move, and nothing here would keep the grade true to them.
        model.grade.data.zero_()
    passes = examples.epochs(data, batch, seed)
    first = next(passes)
    steps = len(first) if steps is None else steps
    plan = list(islice(chain(first, chain.from_iterable(passes)), steps))
    schedule = fit.Schedule(steps, rate, warmup=min(20, steps // 5), decay=0.5)
    fit.fit(model, lambda step: objective.loss(model, plan[step]), schedule, checkpoint, seed)
    adapter.extend_shortlist(data)


def calibration(data: list[examples.Example]) -> list[examples.Batch]:
    """Return a few batches from all over the data, on which to measure activations."""
    return next(examples.epochs(data, CALIBRATION_TOKENS // 6, seed=0))[:6]


def train(args: argparse.Namespace) -> None:
    check(args)
    options = f"--data={args.data.absolute()}", f"--seed={args.seed}"
    written = b"".join(path.read_bytes() for path in args.examples or [])
    lines = examples.write(args.files, *options) if args.files else written
    data = examples.parse(lines)

    torch.manual_seed(args.seed)
    if args.fresh is None:
        adapter = Adapter.load(args.start, args.mixup)
    else:
        adapter = Adapter.new(args.start, args.rank, args.fresh, args.mixup or "learned")

    # Only the same run may resume: --steps and --rate can change, the data and the start cannot.
    start = args.start, args.fresh, args.rank, adapter.model.mixup, args.batch, args.seed
    run = hashlib.sha256(lines + repr(start).encode())
    checkpoint = args.out.with_name(f"{args.out.stem}.{run.hexdigest()[:8]}.checkpoint")
    learn(adapter, data, args.steps, args.rate, args.batch, args.seed, checkpoint)
    adapter.save(args.out, calibration(data))
    checkpoint.unlink(missing_ok=True)
    print(f"wrote {args.out}", file=sys.stderr)


def main() -> None:
    try:
        train(parser().parse_args())
    except (ValueError, OSError) as error:
        sys.exit(f"protege-train: {error}")
    except KeyboardInterrupt:
        sys.exit("protege-train: stopped; the same command resumes from the last progress line")


if __name__ == "__main__":
    main()
