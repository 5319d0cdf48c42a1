"""Scores pairs with the Python packages that the metrics are checked against.

Reads a JSON list of {"candidate", "reference"} and prints, for the metric named on the
command line, {"package", "values", "seconds"}. main.go runs it.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import sacrebleu
from nltk.stem.snowball import SnowballStemmer
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

Pairs = list[tuple[str, str]]
ROBERTA = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"


def corpus_bleu(pairs: Pairs) -> list[float]:
    candidates, references = zip(*pairs, strict=True)
    return [sacrebleu.BLEU(force=True).corpus_score(candidates, [references]).score / 100]


def sentence_bleu(pairs: Pairs) -> list[float]:
    methods = ("exp", "floor", "add-k", "none")
    scorers = [sacrebleu.BLEU(smooth_method=m, effective_order=True) for m in methods]
    return [s.sentence_score(c, [r]).score / 100 for s in scorers for c, r in pairs]


def rouge(kind: str) -> Callable[[Pairs], list[float]]:
    scorer = RougeScorer([kind])
    return lambda pairs: [scorer.score(r, c)[kind].fmeasure for c, r in pairs]


class NoWordNet:
    def synsets(self, _word: str) -> list[object]:
        return []


def meteor(pairs: Pairs) -> list[float]:
    tokenizer, stemmer, wordnet = Tokenizer13a(), SnowballStemmer("english"), NoWordNet()

    def split(text: str) -> list[str]:
        return list(tokenizer(text.lower().rstrip()).split())

    return [
        single_meteor_score(split(r), split(c), stemmer=stemmer, wordnet=wordnet) for c, r in pairs
    ]


def bertscore(pairs: Pairs) -> list[float]:
    from bert_score import BERTScorer  # imports torch, which nothing else here needs
    from huggingface_hub import snapshot_download

    files = ["config.json", "model.safetensors", "tokenizer.json"]
    folder = snapshot_download("FacebookAI/roberta-base", revision=ROBERTA, allow_patterns=files)
    scorer = BERTScorer(model_type=folder, num_layers=10)
    scorer._tokenizer.model_max_length = 512  # it is in none of those files
    candidates, references = zip(*pairs, strict=True)
    return [float(f1) for f1 in scorer.score(list(candidates), list(references))[2]]


METRICS: dict[str, tuple[str, Callable[[Pairs], list[float]]]] = {
    "corpus BLEU": ("sacrebleu", corpus_bleu),
    "sentence BLEU": ("sacrebleu", sentence_bleu),
    "ROUGE-1": ("rouge-score", rouge("rouge1")),
    "ROUGE-2": ("rouge-score", rouge("rouge2")),
    "ROUGE-L": ("rouge-score", rouge("rougeL")),
    "METEOR": ("nltk", meteor),
    "BERTScore": ("bert-score", bertscore),
}


def measure(name: str, pairs: Pairs) -> dict[str, Any]:
    package, score = METRICS[name]
    start = time.process_time()
    values = score(pairs)
    seconds = time.process_time() - start
    return {"package": f"{package} {version(package)}", "values": values, "seconds": seconds}


if __name__ == "__main__":
    given = [(p["candidate"], p["reference"]) for p in json.load(sys.stdin.buffer)]
    print(json.dumps(measure(sys.argv[1], given)))
