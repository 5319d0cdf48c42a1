"""Write what the shipped adapters give in float32, for the Go engine's parity test.

Run it whenever they change. The input is built here with the reference tokenizer, not by
the Go code, so that the test checks the templates and the tokenizer as well as the model.
"""

import json
from pathlib import Path
from typing import Any

import torch

from . import hub
from .adapter import Adapter
from .dual import DualEncoder
from .examples import Example, Question

FOLDER = Path(__file__).resolve().parents[2] / "generate" / "testdata"

# A title, a heading, sentences that are each a prompt, and a free-text prompt.
# The text is ASCII, so its code points are its bytes.
PASSAGES = [
    (
        "Alto 3 Rice Cooker",
        "Cooking and cleaning",
        ["White rice is ready in 25 minutes.", "The inner pot must be washed by hand."],
        "inner pot",
    ),
    ("", "", ["The museum is closed on Mondays."], "museum"),
]


def expected(model: DualEncoder) -> list[dict[str, Any]]:
    """Return each passage with its span, free-text and empty prompts, and what they give."""
    tokenizer = hub.t5_tokenizer()
    records = []
    for title, heading, sentences, keyword in PASSAGES:
        head = f"Generate a question about this page. Title: {title}. Section: {heading}. Text: "
        text = " ".join(sentences)
        context = tokenizer.encode(head + text)
        prompts: list[dict[str, Any]] = [{"text": keyword}, {}]
        questions = [Question(ids=tokenizer.encode(f"Ask about: {keyword}").ids), Question()]
        for sentence in sentences:
            start, end = text.index(sentence), text.index(sentence) + len(sentence)
            first, last = (context.char_to_token(len(head) + at) for at in (start, end - 1))
            assert first is not None and last is not None
            prompts.append({"answer": {"start": start, "end": end}})
            questions.append(Question(start=first, end=last + 1))
        outputs = model.write([Example(context.ids, questions)])
        for prompt, (ids, mean, _) in zip(prompts, outputs, strict=True):
            prompt.update(question=tokenizer.decode(ids), ids=ids, log_prob=round(mean, 5))
        records.append({"title": title, "heading": heading, "text": text, "prompts": prompts})
    return records


def with_attention_mixup(size: str) -> DualEncoder:
    """Return a shipped model in the attention form, with queries that a test can make again.

    Element i of layer n's mix_query, flattened, is ((i + n) mod 7 - 3) / 64.
    """
    model = Adapter.load(size, "attention").model
    for n, block in enumerate(model.blocks):
        assert block.mix_query is not None
        i = torch.arange(block.mix_query.numel()).view_as(block.mix_query)
        block.mix_query.data = ((i + n) % 7 - 3) / 64
    return model


def write(name: str, model: DualEncoder) -> None:
    lines = ",\n".join(json.dumps(record) for record in expected(model))
    (FOLDER / f"{name}.expected.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    for size in hub.T5_REVISIONS:
        write(size, Adapter.load(size).model)
    write("attention", with_attention_mixup("small"))
