from dataclasses import replace
from pathlib import Path

import torch

from protege_training.cagnn import fit
from protege_training.cagnn.batches import Examples, read
from protege_training.cagnn.model import Model

GRAPHS = Path(__file__).parents[2] / "internal/gnn/testdata/graphs.jsonl"


def examples():
    rows, counts = read(GRAPHS)
    rows["labelled"][::2] = 1
    rows["gold_answers"][0] = 1
    return Examples(rows, counts, fit.device())


def test_training_lowers_the_loss_and_survives_saving(tmp_path):
    data, recipe = examples(), fit.Recipe(passes=1, dropout=0)
    briefly, model = fit.learn(data, recipe), fit.learn(data, replace(recipe, passes=8))
    assert fit.tuning_losses(model, data)[0] < fit.tuning_losses(briefly, data)[0]

    model.save(tmp_path / "weights")
    loaded = Model().eval()
    loaded.load(tmp_path / "weights")
    g = data.batch(torch.arange(2))
    torch.testing.assert_close(
        loaded.to(fit.device())(g).answers, model(g).answers, atol=2e-3, rtol=0
    )
