from pathlib import Path

import torch

from protege_training import reviewer
from protege_training.answerability import Checker, Example

SHIPPED = Path(__file__).parents[2] / "internal/weights/answerability/adapter.safetensors"


def test_marks_are_shared_out():
    assert reviewer.shares("+?LK") == [0.375, 0.25, 0, 0, 0, 0, 0.25]


def test_it_starts_as_the_answerability_model_and_stores_only_what_it_adds():
    batch = [Example([101, 2054, 2003, 102, 2009, 102], [0, 0, 0, 0, 1, 1], "+")]
    first, model = Checker(), reviewer.start(SHIPPED)
    first.load_adapter(SHIPPED)
    good = first(batch)[0, 0] - first.bias[0]
    assert torch.allclose(2 * (model(batch)[0, 0] - model.bias[0]), good, atol=1e-3)
    assert not any(t.any() for name, t in model.adapter().items() if name.endswith("lora_b"))
