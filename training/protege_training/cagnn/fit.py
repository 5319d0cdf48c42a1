"""Fits the graph model to the examples that training/cagnn/examples wrote."""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity

from .batches import MAX_PHRASE, Graphs, collate, group, read
from .model import ENCODER_WIDTH, ROUNDS, WIDTH, Network, inside, mean, present

BATCH = 32
MASKED = 0.1  # the share of word vectors hidden in training
CHANNEL_DROPOUT = 0.15
TRAINING = {"runs": False, "scraps": False, "phrases": True}  # does the set label phrases?


def span_loss(answers: Tensor, phrases: Tensor | None, g: Graphs) -> Tensor:
    """Cross-entropy, summed over a passage's candidates of whichever kind is labelled."""
    if phrases is None:
        logits, gold, real = answers, g.gold_answers, present(g.answer_words)
    else:
        logits, gold, real = phrases, g.gold_phrases, torch.arange(MAX_PHRASE) < g.reach[..., None]
    return binary_cross_entropy_with_logits(logits, gold, real.float(), reduction="sum") / len(
        logits
    )


class AutoEncoder(nn.Module):
    """Hides some word vectors, and rebuilds them and each sentence's mean from the final nodes."""

    def __init__(self) -> None:
        super().__init__()
        self.word, self.sentence = nn.Linear(WIDTH, ENCODER_WIDTH), nn.Linear(WIDTH, ENCODER_WIDTH)

    def forward(self, network: Network, g: Graphs, phrases: bool) -> tuple[Tensor, Tensor]:
        """Returns the span loss and the reconstruction loss."""
        hidden = (torch.rand(g.reach.shape) < MASKED) & (g.reach > 0)
        vectors, noisy = g.words[..., :ENCODER_WIDTH], g.words.clone()
        noisy[..., :ENCODER_WIDTH] *= nn.functional.dropout(
            torch.ones_like(vectors[:, :1]), CHANNEL_DROPOUT
        )
        noisy[..., :ENCODER_WIDTH][hidden] = 0
        out = network(replace(g, words=noisy), phrases)

        real = present(g.sentence_words)
        means = mean(vectors, inside(g.sentence_words, vectors.shape[1]))
        likeness = cosine_similarity(self.word(out.words[hidden]), vectors[hidden]).mean()
        likeness = (
            likeness + cosine_similarity(self.sentence(out.sentences[real]), means[real]).mean()
        )
        return span_loss(out.answers, out.phrases, g), 2 - likeness


@torch.no_grad()
def tuning_loss(network: Network, graphs: list[Graphs], phrases: bool) -> float:
    total = 0.0
    for part in group(graphs, BATCH, random.Random(0)):
        batch = collate(part)
        out = network(batch, phrases)
        total += len(part) * span_loss(out.answers, out.phrases, batch).item()
    return total / len(graphs)


def fit(args: argparse.Namespace) -> Network:
    rng = random.Random(args.seed)
    torch.manual_seed(args.seed)
    sets = {name: read(args.examples / name) for name in TRAINING}
    tuning = {
        phrases: read(args.examples / name)
        for name, phrases in (("runs-tune", False), ("phrases-tune", True))
    }
    network, coder = Network(sets["runs"][0], args.rounds), AutoEncoder()
    parameters = [*network.parameters(), *coder.parameters()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
    steps = args.epochs * sum(len(group(graphs, BATCH, rng)) for graphs in sets.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        args.rate,
        total_steps=steps,
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for epoch in range(1, args.epochs + 1):
        network.train()
        batches = [
            (part, TRAINING[name])
            for name, graphs in sets.items()
            for part in group(graphs, BATCH, rng)
        ]
        rng.shuffle(batches)
        for part, phrases in batches:
            spans, rebuilt = coder(network, collate(part), phrases)
            optimizer.zero_grad()
            # Phrases far outnumber runs, and their loss would drown that of the runs.
            (spans * (0.3 if phrases else 1) + args.reconstruction * rebuilt).backward()
            nn.utils.clip_grad_norm_(parameters, 5)
            optimizer.step()
            schedule.step()
        network.eval()
        runs, short = (tuning_loss(network, graphs, phrases) for phrases, graphs in tuning.items())
        spent = f"{time.process_time():.0f} CPU seconds"
        print(
            f"epoch {epoch}: tuning loss {runs:.3f} runs, {short:.3f} phrases; {spent}", flush=True
        )
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, help="the folder that training/cagnn/examples wrote")
    parser.add_argument("weights", type=Path, help="the safetensors file to write")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="0 removes the graph")
    parser.add_argument(
        "--reconstruction", type=float, default=2, help="the weight of the auto-encoder's loss"
    )
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_flush_denormal(True)
    save_file(fit(args).half().state_dict(), args.weights)


if __name__ == "__main__":
    main()
