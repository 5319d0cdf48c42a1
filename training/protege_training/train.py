"""Fit the question generator to pages, FAQs or a mix of data sets, and write its adapter."""

import argparse
import hashlib
import math
import sys
from itertools import chain, islice
from pathlib import Path

import torch

from . import examples, fit, hub
from .adapter import Adapter
from .dual import MIXUPS

BATCH_TOKENS = 1200
CALIBRATION_BATCHES = 6
RANK = 16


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
    add("--mixup", choices=MIXUPS, help="the MIXUP form (default: the starting adapter's)")
    add("--steps", type=int, help="batches to train on (default: one pass over the examples)")
    add("--rate", type=positive, default=1e-3, help="the learning rate (default: %(default)s)")
    add("--seed", type=int, default=0)
    add("--data", type=Path, default=Path(), help="the folder of the data sets that a mix names")
    add("--examples", type=Path, help="read examples that were written before, in place of files")
    return p


def check(args: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail after the training."""
    if bool(args.files) == bool(args.examples):
        raise ValueError("give either the files to learn from or --examples")
    if args.out.is_dir() or not args.out.parent.is_dir():
        raise ValueError(f"--out {args.out} must name a file in a folder that exists")
    if min(args.steps or 0, args.fresh or 0, args.seed) < 0:
        raise ValueError("--steps, --fresh and --seed cannot be negative")
    if args.fresh is not None and args.start not in hub.T5_REVISIONS:
        raise ValueError("--fresh needs --from base or --from small")


def train(args: argparse.Namespace) -> None:
    check(args)
    options = f"--data={args.data.absolute()}", f"--seed={args.seed}"
    lines = args.examples.read_bytes() if args.examples else examples.write(args.files, *options)
    data = examples.parse(lines)

    torch.manual_seed(args.seed)
    if args.fresh is None:
        adapter = Adapter.load(args.start, args.mixup)
    else:
        adapter = Adapter.new(args.start, RANK, args.fresh, args.mixup or "learned")
    model = adapter.model.to(fit.device())

    passes = examples.epochs(data, BATCH_TOKENS, args.seed)
    first = next(passes)
    steps = len(first) if args.steps is None else args.steps
    plan = list(islice(chain(first, chain.from_iterable(passes)), steps))
    schedule = fit.Schedule(steps, args.rate, warmup=min(20, steps // 5), decay=0.5)

    # Only the same run may resume: --steps and --rate can change, the data and the start cannot.
    run = hashlib.sha256(lines + f"{args.start} {args.fresh} {model.mixup} {args.seed}".encode())
    checkpoint = args.out.with_name(f"{args.out.stem}.{run.hexdigest()[:8]}.checkpoint")
    fit.fit(model, lambda step: model.loss(plan[step]).mean(), schedule, checkpoint, args.seed)

    adapter.extend_shortlist(data)
    adapter.save(args.out, first[:CALIBRATION_BATCHES])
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
