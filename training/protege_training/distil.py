"""Learning from a teacher's whole distribution (Hinton et al., 2015), and from its grades."""

import hashlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn import functional

from . import examples, fit, lora, objective
from .adapter import Adapter
from .dual import DualEncoder
from .examples import Batch, Example

LABELS, NEW_LABELS = 0.1, 0.8  # the labels' share of a target: those the teacher knows, and others


class Teacher:
    """An adapter whose outputs are kept in a folder, for further passes and other students."""

    def __init__(self, name: str, folder: Path, unseen: set[str]) -> None:
        adapter = Adapter.load(name)
        state = {k: v for k, v in adapter.model.state_dict().items() if v.is_floating_point()}
        self.identity = hashlib.sha256(save(state)).digest()
        self.model = lora.merge(adapter.model.to(fit.device())).requires_grad_(False)
        self.shortlist, self.folder = adapter.shortlist, folder
        self.unseen = unseen  # the passages whose labels it was not trained on
        folder.mkdir(exist_ok=True)

    def states(self, example: Example) -> Tensor:
        """Return the teacher's `DualEncoder.states`."""
        key = hashlib.sha256(self.identity + examples.dump([example]).encode()).hexdigest()
        path = self.folder / key[:32]
        if not path.exists():
            with fit.replacing(path) as partial:
                partial.write_bytes(save({"states": self.model.states([example]).half()}))
        return load_file(path, str(self.model.head.device))["states"].float()

    def loss(self, student: DualEncoder, batch: Batch) -> Tensor:
        """Return how far the student is from a blend of the teacher and the labels."""
        taught, states = torch.cat([self.states(e) for e in batch]), student.states(batch)
        questions = [q for e in batch for q in e.questions]
        shares = [NEW_LABELS if e.id in self.unseen else LABELS for e in batch for _ in e.questions]

        # Only the tokens that Go would score, and the targets, take part.
        own = [e.context for e in batch] + [q.ids + q.target for q in questions]
        tokens = torch.tensor(sorted(self.shortlist.union(*own)), device=states.device)
        targets = tokens.new_tensor([token for q in questions for token in q.target])
        rows = zip(questions, shares, strict=True)
        share = taught.new_tensor([s * q.good for q, s in rows for _ in q.target])[:, None]
        want = functional.linear(taught, self.model.head[tokens]).float().softmax(1)
        want = want.lerp((targets[:, None] == tokens).float(), share)
        got = functional.linear(states, student.head[tokens]).float().log_softmax(1)
        total = functional.kl_div(got, want, reduction="batchmean")

        grades = self.model.grades(batch, taught).sigmoid()
        for i, q in enumerate(questions):
            if q.marks:
                grades[i] = grades[i].lerp(grades.new_tensor(objective.earned(q)), shares[i])
        total = total + objective.grades_loss(student.grades(batch, states), grades)
        if states.shape == taught.shape:
            total = total + functional.mse_loss(states.float(), taught) / taught.var(0).mean()
        return total
