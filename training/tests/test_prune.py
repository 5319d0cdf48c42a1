import pytest
import torch

from protege_training import parity, prune, shrink
from protege_training.adapter import Adapter
from protege_training.distil import Teacher
from protege_training.examples import Example, Question

WHOLE = f"{parity.FOLDER}/format1.safetensors"
BATCH = [
    Example([37, 7071, 19, 3168, 30, 2089, 7, 5, 1], [Question([366, 19, 34, 3168, 58, 1], 0, 8)]),
    Example([94, 1358, 305, 5, 1], [Question([571, 231, 58, 1], 1, 3, marks="FSPAW")], "new"),
]


def test_dropping_units_is_the_same_as_silencing_them():
    pruned, silenced = (Adapter.load(WHOLE, "attention").model for _ in range(2))
    for model in pruned, silenced:
        model.blocks[2].mix_query.data[1, 64:128] = 0.1  # on a head that stays
    for name, branch in prune.branches(pruned).items():
        branch.keep(branch.kept[1:])
        join = prune.branches(silenced)[name].linears[-1]
        join.weight, join.rank = join.merged().detach().clone(), 0
        join.weight[:, : branch.unit_width] = 0
    torch.testing.assert_close(pruned.loss(BATCH), silenced.loss(BATCH), atol=1e-3, rtol=1e-3)


def test_a_cut_is_partly_repaired():
    whole, bare, repaired = (Adapter.load(WHOLE) for _ in range(3))
    kept = {name: branch.kept.long() for name, branch in prune.branches(whole.model).items()}
    kept["decoder.7.ff"] = torch.arange(256)
    bare.model.blocks[7].ff.keep(kept["decoder.7.ff"])
    prune.cut(repaired, kept, [BATCH])
    want = whole.model.states(BATCH)
    assert repaired.model.states(BATCH).dist(want) < bare.model.states(BATCH).dist(want) / 2


def test_shrinking_makes_the_cut_and_resumes(tmp_path):
    teacher = Teacher(WHOLE, tmp_path / "lessons", {"new"})
    plan, stages = [BATCH] * 4, [(0.25, 0.2), (0.25, 0.3), (0.5, 0.3)]
    first = shrink.shrink(WHOLE, teacher, plan, stages, 1e-4, tmp_path)
    assert prune.cost(first.model) / prune.cost(teacher.model) == pytest.approx(0.7, abs=0.02)
    (tmp_path / "2.safetensors").unlink()
    again = shrink.shrink(WHOLE, teacher, plan, stages, 1e-4, tmp_path)
    torch.testing.assert_close(again.model.loss(BATCH), first.model.loss(BATCH))
