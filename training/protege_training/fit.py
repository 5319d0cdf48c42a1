"""The training loop: seeded, resumable, and the same for every model."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

REPORT_SECONDS = 20


@dataclass(frozen=True)
class Schedule:
    """A learning rate that warms up, stays level and falls to zero.

    The level part does not depend on `steps`, so a run can be resumed with another end.
    """

    steps: int
    rate: float
    warmup: int = 20
    decay: float = 0.3  # the share of the steps over which the rate falls

    def at(self, step: int) -> float:
        """Return the rate for a step, counted from 0."""
        rising = (step + 1) / max(1, self.warmup)
        falling = (self.steps - step) / max(1.0, self.decay * self.steps)
        return self.rate * min(rising, 1.0, falling)


def device() -> torch.device:
    """Return the CUDA device if there is one, else the CPU."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew for each shape of batch
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def autocast(on: torch.device) -> torch.autocast:
    """Compute in bfloat16 where the hardware does; emulated, it is slower than float32."""
    if on.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(on.type, torch.bfloat16, enabled=native)


def fit(
    model: nn.Module,
    loss: Callable[[int], Tensor],
    schedule: Schedule,
    checkpoint: Path | None = None,
    seed: int = 0,
) -> None:
    """Minimise loss(step) over the model's trainable parameters, reporting on standard error.

    The run is saved to `checkpoint` as it goes, and continues from there if the file exists.
    If `loss` depends only on the step, a resumed run ends as an unbroken one would.
    """
    parameters = [p for p in model.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0, fused=True)
    first = _resume(checkpoint, model, optimizer) if checkpoint and checkpoint.exists() else 0
    torch.set_flush_denormal(True)
    started = reported = time.monotonic()
    recent = []
    model.train()
    for step in range(first, schedule.steps):
        torch.manual_seed(seed << 32 | step)
        optimizer.param_groups[0]["lr"] = schedule.at(step)
        with autocast(parameters[0].device):
            value = loss(step)
        torch.autograd.backward(value)
        nn.utils.clip_grad_norm_(parameters, 1.0, error_if_nonfinite=True)
        optimizer.step()
        optimizer.zero_grad()
        recent.append(value.item())
        done = step + 1
        if time.monotonic() - reported > REPORT_SECONDS or done == schedule.steps:
            reported = time.monotonic()
            left = (reported - started) / (done - first) * (schedule.steps - done) / 60
            mean = sum(recent) / len(recent)
            print(
                f"step {done}/{schedule.steps}  loss {mean:.3f}  {left:.0f} min left",
                file=sys.stderr,
            )
            recent.clear()
            if checkpoint:
                _save(checkpoint, model, optimizer, done)
    model.eval()


def auc(score: Tensor, good: Tensor) -> float:
    """Return the chance that a good pair outscores a bad one; a tie counts half."""
    return ((score[good == 1, None] - score[good == 0]).sign().mean().item() + 1) / 2


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which then replaces path, so that a stop never leaves half of one."""
    partial = path.with_name(path.name + ".partial")
    yield partial
    partial.replace(path)


def _save(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, step: int) -> None:
    state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
    with replacing(path) as partial:
        torch.save(state, partial)


def _resume(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    state = torch.load(path, map_location="cpu")
    model.load_state_dict(state["model"])
    optimizer.load_state_dict(state["optimizer"])
    print(f"resuming {path} after step {state['step']}", file=sys.stderr)
    return int(state["step"])
