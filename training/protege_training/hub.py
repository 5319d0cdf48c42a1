"""The frozen weights that adapters are fitted to."""

from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

T5_REVISIONS = {
    "base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}


def download(repo: str, revision: str, name: str) -> Path:
    """Return a file of a Hugging Face repository, from the cache if it is there."""
    return Path(hf_hub_download(repo, name, revision=revision))


def t5_file(size: str, name: str) -> Path:
    """Return a file of the pinned Flan-T5 of that size."""
    return download(f"google/flan-t5-{size}", T5_REVISIONS[size], name)


@cache
def t5_tokenizer() -> Tokenizer:
    """Return the tokenizer that both sizes share."""
    return Tokenizer.from_file(str(t5_file("small", "tokenizer.json")))
