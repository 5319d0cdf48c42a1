import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from protege_training import examples, fit, parity, train
from protege_training.adapter import SHIPPED, Adapter
from protege_training.dual import MIXUPS, DualEncoder
from protege_training.examples import Example, Question

SPAN, FREE, NONE = Question([5, 6, 1], 1, 3), Question([7, 1], ids=[8, 9, 1]), Question([4, 1])
BATCH = [Example([3, 4, 5, 6, 1], [SPAN, FREE, NONE]), Example([9, 8, 1], [NONE])]


def tiny(mixup="learned"):
    """Return a dual encoder over a random T5 of two layers and one head."""
    torch.manual_seed(0)
    shapes = {"shared": (10, 64), "lm_head": (10, 64)}
    for side, attentions in ("encoder", ["Self"]), ("decoder", ["Self", "EncDec"]):
        shapes[f"{side}.final_layer_norm"] = (64,)
        shapes[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias"] = (32, 1)
        layers = [[f"{a}Attention.{m}" for m in "qkvo"] for a in attentions]
        layers.append([f"DenseReluDense.{m}" for m in ("wi_0", "wi_1", "wo")])
        for block in range(2):
            for i, matrices in enumerate(layers):
                name = f"{side}.block.{block}.layer.{i}"
                shapes[f"{name}.layer_norm"] = (64,)
                shapes |= {f"{name}.{m}": (64, 64) for m in matrices}
    weights = {
        f"{name}.weight": torch.randn(shape) / 8 + (len(shape) == 1)
        for name, shape in shapes.items()
    }
    return DualEncoder(weights, rank=2, tuned_layers=1, mixup=mixup)


def fitted(model, steps, checkpoint=None):
    schedule = fit.Schedule(steps, 1e-2, warmup=0, decay=0)
    fit.fit(model, lambda step: model.loss([BATCH[step % 2]]).mean(), schedule, checkpoint)
    return model


def test_a_question_does_not_depend_on_its_batch():
    model = tiny()
    alone = [model.loss([Example(e.context, [q])]) for e in BATCH for q in e.questions]
    torch.testing.assert_close(model.loss(BATCH), torch.cat(alone))


def test_greedy_search_agrees_with_the_loss():
    model, example = tiny(), BATCH[0]
    for q, (ids, mean, _) in zip(example.questions, model.write([example], limit=6), strict=True):
        forced = Example(example.context, [Question(ids, q.start, q.end, q.ids)])
        assert -model.loss([forced]).mean().item() == pytest.approx(mean, abs=1e-4)


def test_with_no_prompt_the_context_has_the_whole_share():
    model = tiny()
    before = model.loss(BATCH[1:])
    model.blocks[0].mix.data.fill_(1)
    torch.testing.assert_close(model.loss(BATCH[1:]), before)


@pytest.mark.parametrize("mixup", MIXUPS)
def test_each_mixup_trains_what_it_should(mixup):
    model = fitted(tiny(mixup), 20)
    block = model.blocks[0]
    assert model.loss(BATCH).mean() < tiny(mixup).loss(BATCH).mean() / 2
    assert bool(block.mix.any()) == (mixup != "fixed")
    assert (block.mix_query is not None and bool(block.mix_query.any())) == (mixup == "attention")


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    fitted(tiny(), 3, tmp_path / "run")
    resumed = fitted(tiny(), 6, tmp_path / "run")
    torch.testing.assert_close(resumed.state_dict(), fitted(tiny(), 6).state_dict())


def test_a_pass_holds_every_example_once():
    data = [Example([n] * n, [NONE]) for n in range(1, 30)]
    first = [e for batch in next(examples.epochs(data, 50, seed=1)) for e in batch]
    assert first != data
    assert sorted(first, key=lambda e: e.tokens) == data


@pytest.mark.parametrize("adapter", ["small", f"{parity.FOLDER}/format1.safetensors"])
def test_the_parity_fixture_is_its_adapters(adapter):
    stored = json.loads((parity.FOLDER / f"{Path(adapter).stem}.expected.json").read_text())
    for got, want in zip(parity.expected(Adapter.load(adapter).model), stored, strict=True):
        assert [p["ids"] for p in got["prompts"]] == [p["ids"] for p in want["prompts"]]


def test_an_faq_becomes_an_adapter(tmp_path):
    faq, out = tmp_path / "faq.csv", tmp_path / "mine.safetensors"
    faq.write_text("question,answer\nMay I bring a ferret?,Small pets are welcome.\n")
    arguments = [str(faq), "--from=small", f"--out={out}", "--steps=2", "--mixup=attention"]
    train.train(train.parser().parse_args(arguments))

    data = examples.parse(examples.write([faq], "--plain"))
    shipped, mine = Adapter.load("small"), Adapter.load(str(out))
    assert mine.model.loss(data).mean() < shipped.model.loss(data).mean()
    assert mine.shortlist >= set(data[0].questions[0].target) - set(data[0].context)
    after, before = load_file(out).keys(), load_file(SHIPPED / "small.safetensors").keys()
    assert after - before == {f"decoder.{n}.mix_query" for n in range(8)}
    assert before - after == {"grade", "marks"}  # no judged pairs kept them true
    assert sorted(tmp_path.iterdir()) == [faq, out]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out=a"], "either"),
        (["a.md", "--out=absent/a"], "folder that exists"),
        (["a.md", "--out=a", "--steps=-1"], "negative"),
        ([f"--examples={__file__}", "--out=a"], "not the examples"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        train.train(train.parser().parse_args(arguments))
