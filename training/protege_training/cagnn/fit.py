"""Fits the graph model to the examples that training/cagnn/examples wrote."""

import argparse
from dataclasses import dataclass, fields
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, softplus

from .. import minilm
from ..fit import Schedule, device, fit
from .batches import MAX_PHRASE, Examples, Graphs, places, read
from .model import RANK, ROUNDS, Model, by_word
from .network import WIDTH, Output, inside, mean, present

HIDDEN = 0.1  # the share of word vectors hidden in training
TINY = 1e-9


@dataclass(frozen=True)
class Recipe:
    passes: int = 4  # over the runs; the phrases are spread over them, once each
    batch: int = 96
    rate: float = 3e-3
    dropout: float = 0.1
    rank: int = RANK  # 0 freezes the encoder's layers
    rounds: int = ROUNDS  # 0 removes the graph
    phrases: float = 0.2  # the weight of their loss, which would drown that of the runs
    reconstruction: float = 1.0  # the weight of the auto-encoder's loss
    seed: int = 0


def losses(g: Graphs, out: Output) -> Tensor:
    """Returns a passage's mean cross-entropy for its runs, its verdicts and its phrases."""
    right = torch.where(g.gold_answers == 1, out.answers, 1 - out.answers)
    runs = -(right + TINY).log().float().sum(1)
    verdicts = (softplus(torch.stack([out.good, -out.good], -1)) * g.verdicts).sum((1, 2))
    real = places(MAX_PHRASE, g.reach) < g.reach[..., None]
    phrases = (softplus(out.phrases * (1 - 2 * g.gold_phrases)) * real).sum((1, 2))
    return torch.stack([runs * g.labelled[:, 0], verdicts, phrases * g.labelled[:, 1]]).mean(1)


class AutoEncoder(nn.Module):
    """Rebuilds the hidden words, and each sentence's mean word, from the final nodes.

    The targets are the frozen input embeddings: the tuned states could make themselves easy.
    """

    def __init__(self) -> None:
        super().__init__()
        self.word, self.sentence = nn.Linear(WIDTH, minilm.WIDTH), nn.Linear(WIDTH, minilm.WIDTH)

    def forward(self, g: Graphs, out: Output, words: Tensor, hidden: Tensor) -> Tensor:
        sentences = mean(words, inside(g.sentence_words, words.shape[1]))
        return distance(self.word(out.words), words, hidden) + distance(
            self.sentence(out.sentences), sentences, present(g.sentence_words)
        )


def distance(rows: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
    """Returns the mean cosine distance of the rows in the mask."""
    distances = 1 - cosine_similarity(rows.float(), targets.float(), -1)
    return torch.sum(distances * mask) / mask.sum().clamp(min=1)


def plan(examples: Examples, recipe: Recipe) -> list[Tensor]:
    """Returns the examples of each step."""
    runs, phrases = examples.has_runs.nonzero()[:, 0], (~examples.has_runs).nonzero()[:, 0]
    shares = phrases[torch.randperm(len(phrases))].tensor_split(recipe.passes)
    return [step for s in shares for step in examples.group(torch.cat([runs, s]), recipe.batch)]


def learn(examples: Examples, recipe: Recipe) -> Model:
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan anew for every shape of batch
    torch.manual_seed(recipe.seed)
    steps = plan(examples, recipe)
    model, coder = Model(recipe.rank, recipe.rounds, recipe.dropout), AutoEncoder()

    def loss(step: int) -> Tensor:
        g = examples.batch(steps[step])
        hidden = (torch.rand_like(g.reach.float()) < HIDDEN) & (g.reach > 0)
        out = model(g, hidden)
        runs, verdicts, phrases = losses(g, out)
        rebuilt = coder(g, out, by_word(g, model.encoder.table("word")[g.ids]), hidden)
        spans = runs + verdicts + recipe.phrases * phrases
        return torch.add(spans, rebuilt, alpha=recipe.reconstruction)

    schedule = Schedule(len(steps), recipe.rate, warmup=len(steps) // 15, decay=0.8)
    fit(nn.ModuleList([model, coder]).to(device()), loss, schedule, seed=recipe.seed)
    return model.eval()


@torch.no_grad()
def tuning_losses(model: Model, examples: Examples) -> list[float]:
    """Returns what `losses` does, for a whole set."""
    count = len(examples.tokens)
    batches = (examples.batch(chosen) for chosen in examples.group(torch.arange(count), 64))
    return (
        torch.stack([losses(g, model(g)) * len(g.ids) for g in batches]).sum(0) / count
    ).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, help="the folder that training/cagnn/examples wrote")
    parser.add_argument("weights", type=Path, help="the safetensors file to write")
    for field in fields(Recipe):
        parser.add_argument(f"--{field.name}", type=type(field.default), default=field.default)
    options = vars(parser.parse_args())
    folder, weights = options.pop("examples"), options.pop("weights")

    def load(*names: str) -> Examples:
        return Examples(*read(*(folder / f"{name}.jsonl" for name in names)), device())

    model = learn(load("runs", "phrases"), Recipe(**options))
    model.save(weights)
    runs, verdicts, _ = tuning_losses(model, load("runs-tune"))
    phrases = tuning_losses(model, load("phrases-tune"))[2]
    print(f"tuning loss: {runs:.3f} runs, {verdicts:.3f} verdicts, {phrases:.3f} phrases")


if __name__ == "__main__":
    main()
