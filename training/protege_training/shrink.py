"""Make an adapter faster: prune it in stages, while it learns from a teacher to do without."""

import argparse
import hashlib
import math
import shutil
import sys
from itertools import chain, islice
from pathlib import Path

from torch import nn

from . import examples, fit, prune, train
from .adapter import Adapter
from .distil import Teacher

# Each stage's share of the steps, and the share of the whole cut that is made by its end.
GRADUAL = [(0.05, 0.55), (0.1, 0.75), (0.12, 0.9), (0.13, 1.0), (0.6, 1.0)]
AT_ONCE = [(0.35, 1.0), (0.65, 1.0)]
REPAIR_BATCHES = 10


def shrink(
    name: str,
    teacher: Teacher,
    plan: list[examples.Batch],
    stages: list[tuple[float, float]],
    rate: float,
    work: Path,
) -> Adapter:
    """Return the named adapter less a share of its cost.

    A stage is a share of the plan, and the cut that is made by its end. Each is kept in `work`.
    """
    adapter = Adapter.load(name)
    whole, remaining = prune.cost(adapter.model), iter(plan)
    for stage, (share, cut) in enumerate(stages):
        batches = list(islice(remaining, math.ceil(share * len(plan))))
        saved, last = work / f"{stage}.safetensors", stage == len(stages) - 1
        if not saved.exists():
            schedule = fit.Schedule(len(batches), rate, warmup=8, decay=0.8 if last else 0)
            saliency = _learn(adapter, teacher, batches, schedule, saved.with_suffix(".checkpoint"))
            if not last:
                kept = saliency.choose(whole * (1 - cut))
                prune.cut(adapter, kept, batches[-REPAIR_BATCHES:])
            adapter.save(saved, [])
        adapter = Adapter.load(str(saved))
        print(f"stage {stage}: {prune.cost(adapter.model) / whole:.0%} is left", file=sys.stderr)
    return adapter


def _learn(
    adapter: Adapter,
    teacher: Teacher,
    batches: list[examples.Batch],
    schedule: fit.Schedule,
    checkpoint: Path,
) -> prune.Saliency:
    model = adapter.model.to(fit.device())
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0  # the teacher's outputs are to be matched, so there is nothing to overfit
    saliency = prune.Saliency(model)
    with saliency.recording():
        fit.fit(saliency, lambda step: teacher.loss(model, batches[step]), schedule, checkpoint)
    return saliency


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("examples", type=Path, help="examples like those that the teacher was trained on")
    add("--new", type=Path, help="judged examples that it has not seen, whose labels outweigh it")
    add("--from", dest="start", required=True, help="the adapter to prune")
    add("--teacher", required=True, help="the adapter to learn from")
    add("--cut", type=float, required=True, help="the share of the work to remove")
    add("--once", action="store_true", help="make the cut at once, which suits a short run")
    add("--out", type=Path, required=True)
    add("--passes", type=int, default=1)
    add("--batch", type=int, default=700, help="tokens in a batch")
    add("--rate", type=float, default=4e-4)
    args = parser.parse_args()
    if not 0 < args.cut < 0.9:
        parser.error("--cut must be above 0 and under 0.9")

    new = examples.parse(args.new.read_bytes()) if args.new else []
    data = examples.parse(args.examples.read_bytes()) + new
    plan = list(chain.from_iterable(islice(examples.epochs(data, args.batch, 0), args.passes)))
    teacher = Teacher(args.teacher, args.examples.with_name("lessons"), {e.id for e in new})
    run = hashlib.sha256((examples.dump(data) + repr(args)).encode())  # only the same run resumes
    (work := args.out.with_suffix(f".{run.hexdigest()[:8]}.stages")).mkdir(exist_ok=True)
    stages = [(share, made * args.cut) for share, made in (AT_ONCE if args.once else GRADUAL)]
    adapter = shrink(args.start, teacher, plan, stages, args.rate, work)
    adapter.extend_shortlist(new)
    adapter.save(args.out, train.calibration(data))
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
