"""Score fidelity on a GPU, by the formula of metrics/fidelity, for the experiments' cache.

python fidelity.py pending.jsonl >> WORK/cache.jsonl
"""

import argparse
import json
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import snapshot_download
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaForQuestionAnswering

REPO, REVISION = "deepset/roberta-base-squad2", "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4"
FILES = ["config.json", "model.safetensors", "vocab.json", "merges.txt"]
BEGIN, PAD, END = 0, 1, 2
WINDOW, OVERLAP, MAX_ANSWER = 384, 128, 30


class Window(NamedTuple):
    """A question and as much of its passage as the model reads at once."""

    key: str
    ids: list[int]
    passage: int  # where the passage's tokens start


def windows(key: str, question: list[int], passage: list[int]) -> Iterator[Window]:
    head = [BEGIN, *question, END, END]
    size = WINDOW - len(head) - 1
    for start in range(0, max(len(passage) - OVERLAP, 1), size - OVERLAP):
        yield Window(key, [*head, *passage[start : start + size], END], len(head))


@torch.no_grad()
def answerable(model: RobertaForQuestionAnswering, batch: list[Window]) -> list[float]:
    """Return the probability that each window holds an answer."""
    device, width = model.device, max(len(w.ids) for w in batch)
    ids = torch.tensor([w.ids + [PAD] * (width - len(w.ids)) for w in batch], device=device)
    first, last = torch.tensor([(w.passage, len(w.ids) - 1) for w in batch], device=device).T
    with torch.autocast(device.type, torch.float16, enabled=device.type == "cuda"):
        read = model(input_ids=ids, attention_mask=(ids != PAD).long())
    start, end = read.start_logits.float(), read.end_logits.float()
    at = torch.arange(width, device=device)
    inside = (first[:, None] <= at) & (at < last[:, None])
    length = at - at[:, None]
    allowed = inside[:, :, None] & inside[:, None, :] & (length >= 0) & (length < MAX_ANSWER)
    best = (start[:, :, None] + end[:, None, :]).masked_fill(~allowed, -torch.inf).amax((1, 2))
    probabilities: list[float] = (best - start[:, 0] - end[:, 0]).sigmoid().tolist()
    return probabilities


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pending", type=Path, help="what the experiments' --pending wrote")
    parser.add_argument("--model", type=Path, help=f"a folder to use in place of {REPO}")
    parser.add_argument("--batch", type=int, default=128, help="windows at a time")
    args = parser.parse_args()
    folder = args.model or Path(snapshot_download(REPO, revision=REVISION, allow_patterns=FILES))
    tokenizer = ByteLevelBPETokenizer(str(folder / "vocab.json"), str(folder / "merges.txt"))
    encode = cache(lambda text: tokenizer.encode(text.strip()).ids)
    model = RobertaForQuestionAnswering.from_pretrained(folder).eval()
    if torch.cuda.is_available():
        torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew for each shape of batch
        model.cuda()

    pairs = [json.loads(line) for line in args.pending.read_bytes().splitlines()]
    scores = {pair["key"]: 0.0 for pair in pairs}
    parts = (
        window
        for pair in pairs
        if encode(pair["question"])
        for window in windows(pair["key"], encode(pair["question"]), encode(pair["passage"]))
    )
    shortest_first = iter(sorted(parts, key=lambda w: len(w.ids)))
    while batch := list(islice(shortest_first, args.batch)):
        for window, probability in zip(batch, answerable(model, batch), strict=True):
            scores[window.key] = max(scores[window.key], probability)
    for key, value in scores.items():
        print(json.dumps({"key": key, "value": round(value, 6)}))


if __name__ == "__main__":
    main()
