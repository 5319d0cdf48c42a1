from dataclasses import replace

import pytest
import torch
from test_generator import BATCH, tiny

from protege_training import examples, fit, lora, objective, practice
from protege_training.examples import Example, Question
from protege_training.groups import HEAD_WIDTH, Groups, KeysValues

CONTEXT = [3, 4, 5, 6, 1]


def trained(questions, steps=40):
    model, batch = tiny(), [Example(CONTEXT, questions)]
    fit.fit(model, lambda _: objective.loss(model, batch), fit.Schedule(steps, 2e-2, warmup=0))
    return model, batch


@pytest.mark.parametrize("seed", range(5))
def test_groups_attend_as_each_would_alone(seed):
    torch.manual_seed(seed)
    rows, columns = torch.randint(1, 9, (12,)).tolist(), torch.randint(1, 400, (12,)).tolist()
    q, k, v = (torch.randn(sum(n), HEAD_WIDTH) / 2 for n in (rows, columns, columns))
    parts = zip(q.split(rows), k.split(columns), v.split(columns), strict=True)
    alone = torch.cat([(a @ b.T).softmax(1) @ c for a, b, c in parts])
    together = Groups(rows, columns, q.device).attend(q, KeysValues(k, v), torch.arange(1))
    torch.testing.assert_close(together, alone)


def test_a_good_question_is_learned_and_a_bad_one_is_known():
    good, bad = Question([5, 6, 1], 1, 3, marks="FSPAW"), Question([7, 8, 1], 1, 3, marks="FSP-W")
    model, batch = trained([bad, good])
    written = model.write([Example(CONTEXT, [good])])[0]
    assert written.ids == good.target
    assert written.confidence > 0.8
    assert model.read(batch).grades[0, 0] < -1


def test_the_better_graded_rival_becomes_the_likelier():
    rivals = [Question([n, 1], 1, 3, grades=[grade] * 6) for n, grade in ((5, 0.1), (6, 0.7))]
    for pair in rivals, [replace(q, target=[11 - q.target[0], 1]) for q in rivals]:
        model, batch = trained(pair)
        worse, better = model.loss(batch).view(2, 2).sum(1)
        assert better < worse - 2


def test_only_a_good_enough_best_is_imitated():
    def imitated(*grades):
        rivals = [Question([n, 1], grades=[grade] * 6) for n, grade in enumerate(grades, 2)]
        return [q.good for q in practice.choose(rivals)]

    assert imitated(0.85, 0.95, 0.1) == [False, True, False]
    assert imitated(0.3, 0.6) == [False, False]


def test_samples_follow_the_greedy_question_and_merging_changes_nothing():
    model, _ = trained(BATCH[0].questions, steps=3)
    greedy = [w.ids for w in model.write(BATCH, limit=6)]
    sampled = [w.ids for w in lora.merge(model).write(BATCH, limit=6, samples=3)]
    assert sampled[::4] == greedy
    assert sampled[1::4] != greedy


def test_examples_survive_a_file():
    data = [Example(CONTEXT, [Question([5, 1], 1, 3, answer=[0, 4], grades=[0.5], best=True)], "a")]
    assert examples.parse(examples.dump(data).encode()) == data
