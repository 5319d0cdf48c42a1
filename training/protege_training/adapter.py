"""The generator's adapter file. docs/training.md describes its format."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from . import fit, hub
from .dual import EOS, DualEncoder
from .examples import Batch, Example
from .layers import Branch
from .lora import Linear, record_peaks

FORMATS = ("protege-adapter-1", "protege-adapter-2")  # the first has no `kept`
SHIPPED = Path(__file__).resolve().parents[2] / "internal" / "weights" / "t5"
OPTIONAL = ("mix_query", "grade", "marks", "kept")
SHORTLIST = 4000
SHORTLIST_GROWTH = 250  # what further training may add to a full shortlist


@dataclass
class Adapter:
    """A model, the Flan-T5 it adapts, and the tokens it may write besides its passage's."""

    model: DualEncoder
    size: str
    shortlist: set[int]
    peaks: dict[str, torch.Tensor] = field(default_factory=dict)

    @classmethod
    def new(cls, size: str, rank: int, tuned_layers: int, mixup: str) -> "Adapter":
        """Return an untrained adapter."""
        weights = load_file(hub.t5_file(size, "model.safetensors"))
        return cls(DualEncoder(weights, rank, tuned_layers, mixup), size, {EOS})

    @classmethod
    def load(cls, name: str, mixup: str | None = None) -> "Adapter":
        """Return "base", "small" or the adapter at a path, in another MIXUP form if asked."""
        path = SHIPPED / f"{name}.safetensors" if name in hub.T5_REVISIONS else Path(name)
        metadata, tensors = _metadata(path), load_file(path)
        rank = len(tensors["top.0.attn.q.a"])
        tuned = sum(key.startswith("shared.") and key.endswith("attn.q.a") for key in tensors)
        adapter = cls.new(metadata["size"], rank, tuned, mixup or metadata["mixup"])
        _reshape(adapter.model, tensors)
        state = adapter.model.state_dict()
        # Those that it lacks start at values that leave the model as it was.
        tensors = {key: state[key] for key in state if key.endswith(OPTIONAL)} | tensors
        adapter.model.load_state_dict({key: tensors[key] for key in state})
        adapter.shortlist = set(tensors["shortlist"].tolist())
        adapter.peaks = {key: peak for key, peak in tensors.items() if key.endswith(".peak")}
        return adapter

    def extend_shortlist(self, examples: list[Example]) -> None:
        """Add the tokens that the examples' questions most often use and their passages lack."""
        counts = Counter(
            token
            for example in examples
            for question in example.questions
            if question.good
            for token in sorted(set(question.target) - set(example.context) - self.shortlist)
        )
        room = max(SHORTLIST - len(self.shortlist), SHORTLIST_GROWTH)
        self.shortlist.update(token for token, _ in counts.most_common(room))

    def save(self, path: Path, calibration: list[Batch]) -> None:
        """Write the adapter, raising its activation peaks to what `calibration` reaches."""
        with torch.no_grad(), record_peaks(self.model) as peaks:
            for batch in calibration:
                self.model.loss(batch)
        tensors = {
            name: tensor.cpu() if name.endswith((".scale", ".kept")) else tensor.cpu().half()
            for name, tensor in self.model.state_dict().items()
        }
        if not self.model.grade.any():  # it has seen no judged pairs
            del tensors["grade"], tensors["marks"]
        # A small set of examples must not narrow the peaks. They overflow float16.
        tensors |= self.peaks
        for name, peak in peaks.items():
            reached = peak.cpu().bfloat16()
            tensors[name] = torch.maximum(reached, self.peaks.get(name, reached))
        tensors["shortlist"] = torch.tensor(sorted(self.shortlist), dtype=torch.int32)
        metadata = {"format": FORMATS[-1], "size": self.size, "mixup": self.model.mixup}
        with fit.replacing(path) as partial:
            partial.write_bytes(save(tensors, metadata))


def _reshape(model: DualEncoder, tensors: dict[str, torch.Tensor]) -> None:
    """Give a whole model the units and the ranks of a pruned one's tensors."""
    for name, module in model.named_modules():  # a branch comes before its layers
        if isinstance(module, Branch) and f"{name}.kept" in tensors:
            module.keep(tensors[f"{name}.kept"])
        if isinstance(module, Linear) and module.rank:
            b, a = (tensors[f"{name}.{part}"].float() for part in "ba")
            module.extend(b[:, module.rank :], a[module.rank :])


def _metadata(path: Path) -> dict[str, str]:
    try:
        with safe_open(path, "pt") as file:
            metadata: dict[str, str] = file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise ValueError(f"{path} is not base, small or an adapter file: {error}") from error
    if metadata.get("format") not in FORMATS:
        raise ValueError(f"{path} is not an adapter of the format {' or '.join(FORMATS)}")
    return metadata
