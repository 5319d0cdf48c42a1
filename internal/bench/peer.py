"""Times CTranslate2 int8 on the workloads that the Go program sends.

Arguments: the model's size, the threads, and a folder for the converted model.
"""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

SHORTLIST = 4000  # as many tokens as Protege always scores
TRIAL = 32  # questions on which each setting is tried


@dataclass
class Setting:
    """One way to run the peer."""

    translator: ctranslate2.Translator
    workers: int
    batch: int
    vocabulary_map: bool

    def __str__(self) -> str:
        scored = "vocabulary map" if self.vocabulary_map else "whole vocabulary"
        return f"workers {self.workers}, batch {self.batch}, {scored}"

    def seconds(self, sources: list[list[str]], length: int) -> float:
        """Times greedy decoding of exactly length tokens for each source."""
        start = time.perf_counter()
        self.translator.translate_batch(
            sources,
            beam_size=1,
            max_batch_size=self.batch,
            min_decoding_length=length,
            max_decoding_length=length,
            use_vmap=self.vocabulary_map,
        )
        return time.perf_counter() - start


def convert(repo: str, folder: Path, tokenizer: Tokenizer) -> None:
    """Writes the model, with a vocabulary map of common tokens and the source's own."""
    if not folder.exists():
        ctranslate2.converters.TransformersConverter(repo).convert(str(folder), quantization="int8")
    ids = tokenizer.get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    lines = ["\t" + " ".join(tokens[:SHORTLIST])] + [f"{t}\t{t}" for t in tokens[SHORTLIST:]]
    (folder / "vmap.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def fastest(settings: list[Setting], sources: list[list[str]], length: int) -> Setting:
    """Picks a setting, leaving out batches that the sources could not fill."""
    trial = sources[:TRIAL]
    fitting = [s for s in settings if s.batch * s.workers < 2 * len(trial) <= 8 * s.batch]
    return min(fitting or settings[:1], key=lambda s: s.seconds(trial, length))


def main() -> None:
    """Reads the workloads from standard input and prints a result for each."""
    size, threads, work = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    repo, folder = f"google/flan-t5-{size}", work / f"ctranslate2-{size}"
    tokenizer = Tokenizer.from_file(hf_hub_download(repo, "tokenizer.json"))
    convert(repo, folder, tokenizer)
    settings = []
    for workers in sorted({1, threads}):
        translator = ctranslate2.Translator(
            str(folder),
            compute_type="int8",
            inter_threads=workers,
            intra_threads=threads // workers,
        )
        settings += [Setting(translator, workers, b, True) for b in (1, 2, 4, 8, 16, 32)]

    results = []
    for workload in json.load(sys.stdin):
        sources = [e.tokens for e in tokenizer.encode_batch(workload["sources"])]
        ours = tokenizer.encode_batch(workload["questions"])
        length = round(sum(len(e.ids) for e in ours) / len(ours))
        mapped = fastest(settings, sources, length)
        whole = Setting(mapped.translator, mapped.workers, mapped.batch, False)
        seconds, name = min((s.seconds(sources, length), str(s)) for s in (mapped, whole))
        results.append({"seconds": seconds, "setting": name})
    print(json.dumps(results))


if __name__ == "__main__":
    main()
