"""The peers' side of a trial, which trial.go describes."""

import json
import math
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

ANSWERABILITY = "cross-encoder/ms-marco-MiniLM-L6-v2"
SHORTLIST = 4000  # as many tokens as Protege always scores
PAIRS_AT_ONCE = 8

Trial = dict[str, Any]
Writer = Callable[[list[str]], list[str]]  # from prompts joined to their passages, to questions


def convert(repo: str, folder: Path, tokenizer: Tokenizer) -> None:
    """Write the model, with a vocabulary map of common tokens and the source's own."""
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(repo).convert(str(folder), quantization="int8", force=True)
    ids = tokenizer.get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    lines = ["\t" + " ".join(tokens[:SHORTLIST])] + [f"{t}\t{t}" for t in tokens[SHORTLIST:]]
    (folder / "vmap.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def ctranslate2_writer(trial: Trial, repo: str, tokenizer: Tokenizer, length: int) -> Writer:
    """Return greedy search for exactly length tokens, in int8."""
    folder, setting = Path(trial["Folder"]) / f"ctranslate2-{trial['Model']}", trial["Setting"]
    if not (folder / "vmap.txt").exists():
        convert(repo, folder, tokenizer)
    elif not trial["Work"]["Page"]:
        # Its converters would import these, and take time and memory that a user need not spend.
        sys.modules.update(dict.fromkeys(["torch", "transformers"]))  # type: ignore[arg-type]
    import ctranslate2

    workers = setting["Workers"]
    translator = ctranslate2.Translator(
        str(folder),
        compute_type="int8",
        inter_threads=workers,
        intra_threads=trial["Threads"] // workers,
    )

    def write(sources: list[str]) -> list[str]:
        results = translator.translate_batch(
            [e.tokens for e in tokenizer.encode_batch(sources)],
            beam_size=1,
            max_batch_size=min(setting["Batch"], math.ceil(len(sources) / workers)),
            min_decoding_length=length,
            max_decoding_length=length,
            use_vmap=setting["VocabularyMap"],
        )
        return ["".join(r.hypotheses[0]) for r in results]

    return write


def pytorch_writer(trial: Trial, repo: str, tokenizer: Tokenizer, length: int) -> Writer:
    """Return the same search on transformers, in float32, over batches of like length."""
    import torch
    from transformers import T5ForConditionalGeneration

    torch.set_num_threads(trial["Threads"])
    model, batch = T5ForConditionalGeneration.from_pretrained(repo), trial["Setting"]["Batch"]

    def write(sources: list[str]) -> list[str]:
        rows = sorted((torch.tensor(e.ids) for e in tokenizer.encode_batch(sources)), key=len)
        written = []
        for start in range(0, len(rows), batch):
            ids = torch.nn.utils.rnn.pad_sequence(rows[start : start + batch], batch_first=True)
            written += model.generate(
                ids, attention_mask=ids > 0, min_new_tokens=length, max_new_tokens=length
            ).tolist()
        return tokenizer.decode_batch(written)

    return write


def selector(trial: Trial) -> Callable[[], object]:
    """Return what scores every pair with the answerability model's network and keeps the top 10.

    It scores Protege's questions, since the peer's own are those of an untrained model.
    """
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(trial["Threads"])
    tokenizer = AutoTokenizer.from_pretrained(ANSWERABILITY)
    model = AutoModelForSequenceClassification.from_pretrained(ANSWERABILITY)
    passages = trial["Work"]["Passages"]
    quotes = [f"{p['Title']} | {p['Heading']} | {s}" for p in passages for s in p["Prompts"]]
    pairs = sorted(zip(trial["Ours"], quotes, strict=True), key=lambda pair: len("".join(pair)))

    @torch.inference_mode()
    def select() -> object:
        scores = []
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            batch = pairs[start : start + PAIRS_AT_ONCE]
            inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            scores += model(**inputs).logits[:, 0].tolist()
        return sorted(zip(scores, pairs, strict=True))[-10:]

    return select


def peak_mb() -> float:
    """Return the most resident memory so far, or 0 but on Linux."""
    status = Path("/proc/self/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


def main() -> None:
    """Run the trial that is on standard input."""
    trial = json.load(sys.stdin)
    repo = f"google/flan-t5-{trial['Model']}"
    tokenizer = Tokenizer.from_file(hf_hub_download(repo, "tokenizer.json"))
    ours = tokenizer.encode_batch(trial["Ours"])
    length = round(sum(len(e.ids) for e in ours) / len(ours))
    writer = {"ctranslate2": ctranslate2_writer, "pytorch": pytorch_writer}[trial["System"]]
    write = writer(trial, repo, tokenizer, length)
    select = selector(trial) if trial["Work"]["Page"] else lambda: None
    sources = [
        f"{sentence} Title: {p['Title']}. Section: {p['Heading']}. Text: {p['Text']}"
        for p in trial["Work"]["Passages"]
        for sentence in p["Prompts"]
    ]
    print(json.dumps(write(sources[:1])), flush=True)
    select()

    seconds = []
    for _ in range(trial["Repeats"]):
        start = time.perf_counter()
        write(sources)
        select()
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"Seconds": min(seconds), "PeakMB": peak_mb()}))


if __name__ == "__main__":
    main()
