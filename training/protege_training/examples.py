"""Examples as training/examples writes them: token IDs, and no text."""

import json
import random
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

from . import hub

WRITER = Path(__file__).resolve().parents[1] / "examples"
MARKS = "FSPAW"  # fluent, stands alone, passage answers, quote answers, worth asking


@dataclass(frozen=True)
class Question:
    """A target and its prompt: context[start:end], or `ids` of its own, or neither."""

    target: list[int] = field(default_factory=list)
    start: int = 0
    end: int = 0
    ids: list[int] = field(default_factory=list)
    marks: str = ""  # a judge's, with "-" for each one refused; empty if it was not judged
    answer: tuple[int, int] = (0, 0)  # the bytes of its passage that it asks for
    grades: list[float] = field(default_factory=list)  # the critic's chances of good and each mark
    best: bool = False  # of those that the critic graded for its prompt, and good enough to learn

    @property
    def good(self) -> bool:
        """Whether the generator should learn to write it."""
        return self.best if self.grades else "-" not in self.marks

    @property
    def prompt_length(self) -> int:
        return self.end - self.start + len(self.ids)


@dataclass(frozen=True)
class Example:
    """A passage in its template, and the questions about it."""

    context: list[int]
    questions: list[Question]
    id: str = ""  # its passage's

    @cached_property
    def rivals(self) -> list[list[Question]]:
        """The questions, in runs that have the same prompt."""
        return [list(run) for _, run in groupby(self.questions, lambda q: (q.start, q.end, q.ids))]

    @cached_property
    def tokens(self) -> int:
        prompts = sum(run[0].prompt_length for run in self.rivals)
        return len(self.context) + prompts + sum(len(q.target) for q in self.questions)


Batch = list[Example]


def parse(lines: bytes) -> list[Example]:
    """Return the examples of JSON Lines."""
    try:
        records = map(json.loads, lines.splitlines())
        examples = [
            Example(**r | {"questions": [Question(**q) for q in r["questions"]]}) for r in records
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"these are not the examples of training/examples: {error!r}") from error
    if not examples:
        raise ValueError("there are no examples")
    return examples


def dump(examples: list[Example]) -> str:
    """Return the JSON Lines that `parse` reads."""
    records = ({"id": e.id, "context": e.context, "questions": e.questions} for e in examples)
    return "".join(json.dumps(record, default=vars) + "\n" for record in records)


def write(files: list[Path], *options: str) -> bytes:
    """Return the examples that the Go command training/examples makes of files."""
    if not shutil.which("go"):
        raise ValueError("Go writes the examples, and it is not on the PATH")
    tokenizer = hub.t5_file("small", "tokenizer.json")  # both sizes have the same
    command = ["go", "run", ".", f"--tokenizer={tokenizer}", *options]
    paths = [str(file.absolute()) for file in files]
    done = subprocess.run(command + paths, cwd=WRITER, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise ValueError("no examples were written")
    return done.stdout


def batches(examples: list[Example], tokens: int) -> Iterator[Batch]:
    """Cut examples, in order, into batches that just reach that many tokens."""
    batch: Batch = []
    size = 0
    for example in examples:
        batch.append(example)
        if (size := size + example.tokens) >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def epochs(examples: list[Example], tokens: int, seed: int) -> Iterator[list[Batch]]:
    """Yield the batches of one shuffled pass after another."""
    shuffler = random.Random(seed)
    while True:
        yield list(batches(shuffler.sample(examples, len(examples)), tokens))
