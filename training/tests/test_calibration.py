import torch

from protege_training.calibration import regress
from protege_training.fit import auc


def test_regression_recovers_the_weights_that_made_the_data():
    torch.manual_seed(0)
    x, weights = torch.randn(20000, 3), torch.tensor([1.5, -0.5, 0.0])
    good = torch.bernoulli((x @ weights).sigmoid())
    assert torch.allclose(regress(x, good), weights, atol=0.08)


def test_auc_counts_ordered_pairs():
    assert auc(torch.tensor([0.1, 0.4, 0.35, 0.8]), torch.tensor([0, 0, 1, 1])) == 0.75
