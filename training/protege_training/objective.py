"""What the generator is trained to do: write the good questions, and tell them from the bad."""

from torch import Tensor
from torch.nn import functional

from .dual import DualEncoder
from .examples import MARKS, Batch


def loss(model: DualEncoder, batch: Batch) -> Tensor:
    """Return the good questions' cross-entropy, plus that of the judged questions' marks."""
    questions = [q for example in batch for q in example.questions]
    reading = model.read(batch)
    good = reading.losses.new_tensor([q.good for q in questions])[reading.owners]
    total = (reading.losses * good).sum() / good.sum().clamp(min=1)
    if judged := [i for i, q in enumerate(questions) if q.marks]:
        total = total + marks_loss(reading.grades[judged], [questions[i].marks for i in judged])
    return total


def marks_loss(logits: Tensor, marks: list[str]) -> Tensor:
    """Return the cross-entropy of "good" and of each mark, leaving out those written "?"."""
    want = logits.new_tensor([["-" not in m] + [mark in m for mark in MARKS] for m in marks])
    weight = logits.new_tensor([[2] + [mark != "?" for mark in m] for m in marks])
    return functional.binary_cross_entropy_with_logits(logits, want, weight)
