"""The network of Dara et al. (2023). internal/gnn runs the same one in Go."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .. import minilm
from .batches import MAX_PHRASE, WORD_FEATURES, Graphs, places

WORD, SENTENCE, ANSWER = range(3)
SENTENCE_FEATURES, ANSWER_FEATURES = 19, 15
WIDTH = 64
PHRASE_WIDTH = 48
DROPOUT = 0.2


@dataclass
class Output:
    answers: Tensor  # probabilities [batch, answers]
    good: Tensor  # logits [batch, answers]
    phrases: Tensor  # logits [batch, words, MAX_PHRASE]
    words: Tensor  # final states, for the auto-encoder
    sentences: Tensor


def inside(ranges: Tensor, count: int) -> Tensor:
    """[batch, nodes, 2] -> [batch, nodes, count]: is each index in each node's range?"""
    index = places(count, ranges)
    return (ranges[..., :1] <= index) & (index < ranges[..., 1:])


def present(ranges: Tensor) -> Tensor:
    """Tells nodes from padding."""
    return ranges[..., 1] > 0


def take(rows: Tensor, indexes: Tensor) -> Tensor:
    return rows.gather(1, indexes.clamp(min=0)[..., None].expand(-1, -1, rows.shape[-1]))


def mean(rows: Tensor, mask: Tensor) -> Tensor:
    return (mask / mask.sum(-1, keepdim=True).clamp(min=1)) @ rows


def summary(rows: Tensor, ranges: Tensor) -> Tensor:
    """Joins the first, the last and the mean row of each range."""
    ends = [take(rows, ranges[..., 0]), take(rows, ranges[..., 1] - 1)]
    return torch.cat([*ends, mean(rows, inside(ranges, rows.shape[1]))], -1)


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    scores = (queries @ keys.mT / WIDTH**0.5).masked_fill(~mask, -1e9)
    return torch.matmul(scores.softmax(-1) * mask, values)


def edges(g: Graphs) -> list[tuple[int, int, Tensor]]:
    """Returns (to, from, mask) for the four kinds of edge, each followed by its reverse."""
    sentences = g.sentence_words.shape[1]
    cover = inside(g.answer_sentences, sentences)
    near = inside(g.answer_sentences + 2 * places(2, cover) - 1, sentences)  # one more each way
    hold = cover.float() @ inside(g.sentence_words, g.reach.shape[1]).float() > 0
    border = (
        near & ~cover & present(g.answer_sentences)[..., None] & present(g.sentence_words)[:, None]
    )
    forward = [
        (WORD, SENTENCE, g.mentions),
        (ANSWER, WORD, hold),
        (ANSWER, SENTENCE, cover),
        (ANSWER, SENTENCE, border),
    ]
    return [e for to, source, mask in forward for e in ((to, source, mask), (source, to, mask.mT))]


def marginals(g: Graphs, logits: Tensor) -> Tensor:
    """Returns the probability that each answer is part of the passage's segmentation.

    A segmentation is a path over the boundaries of the sentences. It takes an answer at a weight
    of exp(logit), or passes a sentence over at 1. All paths together weigh (I - steps)⁻¹.
    """
    starts, ends = g.answer_sentences.unbind(-1)
    weights = logits.double().exp() * present(g.answer_sentences)
    n = g.sentence_words.shape[1] + 1
    steps = weights.new_zeros(len(logits), n * n).scatter_add(1, starts * n + ends, weights)
    steps = steps.view(-1, n, n) + weights.new_ones(n - 1).diag(1)
    identity = weights.new_ones(len(logits), n).diag_embed()
    paths = torch.linalg.solve_triangular(identity - steps, identity, upper=True)
    before, after = paths[:, 0], paths[:, :, -1]
    shares: Tensor = before.gather(1, starts) * weights * after.gather(1, ends) / after[:, :1]
    return shares


class BiLSTM(nn.Module):
    """Two plain LSTMs are faster on a CPU than one on packed sequences."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, WIDTH // 2, batch_first=True)
        self.back = nn.LSTM(inputs, WIDTH // 2, batch_first=True)

    def forward(self, rows: Tensor, mask: Tensor) -> Tensor:
        flip = mask.sum(1, keepdim=True) - 1 - places(rows.shape[1], rows)
        return torch.cat([self.ahead(rows)[0], take(self.back(take(rows, flip))[0], flip)], -1)


class Round(nn.Module):
    """Every node attends to its neighbours, and an LSTM cell takes in what it hears."""

    def __init__(self) -> None:
        super().__init__()
        self.queries = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(8))
        self.values = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(8))
        self.updates = nn.ModuleList(nn.LSTMCell(WIDTH, WIDTH) for _ in range(3))

    def forward(
        self, sets: list[tuple[int, int, Tensor]], states: list[Tensor], memory: list[Tensor]
    ) -> list[Tensor]:
        messages = [torch.zeros_like(state) for state in states]
        for (to, source, mask), query, value in zip(sets, self.queries, self.values, strict=True):
            messages[to] = messages[to] + value(
                attend(query(states[to]), states[source], states[source], mask)
            )
        updated = []
        for kind, update in enumerate(self.updates):
            change, memory[kind] = update(
                messages[kind].flatten(0, 1), (states[kind].flatten(0, 1), memory[kind])
            )
            updated.append(states[kind] + change.view_as(states[kind]))
        return updated


class Network(nn.Module):
    """With no rounds there is no graph: only the encoders and the co-attention are left."""

    def __init__(self, rounds: int) -> None:
        super().__init__()
        self.word_in = nn.Linear(minilm.WIDTH + WORD_FEATURES, WIDTH)
        self.sentence_in = nn.Linear(3 * WIDTH + SENTENCE_FEATURES, WIDTH)
        self.answer_in = nn.Linear(3 * WIDTH + ANSWER_FEATURES, WIDTH)
        self.word_lstm, self.sentence_lstm, self.context = (
            BiLSTM(WIDTH),
            BiLSTM(WIDTH),
            BiLSTM(3 * WIDTH),
        )
        self.rounds = nn.ModuleList(Round() for _ in range(rounds))
        self.answer_key, self.answer_hidden = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.good_hidden, self.good_out = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.phrase_key, self.phrase_first, self.phrase_last = (
            nn.Linear(WIDTH, PHRASE_WIDTH) for _ in range(3)
        )
        self.phrase_lengths = nn.Parameter(torch.zeros(MAX_PHRASE, PHRASE_WIDTH))
        self.answer_out, self.phrase_out = nn.Linear(WIDTH, 1), nn.Linear(PHRASE_WIDTH, 1)
        nn.init.constant_(self.answer_out.bias, -2)  # about the log-odds of a labelled span
        nn.init.constant_(self.phrase_out.bias, -5)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, g: Graphs, vectors: Tensor) -> Output:
        states = self.encode(g, vectors)
        states[SENTENCE] = self.coattend(g, states[SENTENCE], states[ANSWER])
        sets, memory = edges(g), [torch.zeros_like(state).flatten(0, 1) for state in states]
        for one in self.rounds:
            states = one(sets, states, memory)
        words, sentences, answers = states
        return Output(
            marginals(g, self.score_answers(g, answers, sentences)),
            self.good_out(self.good_hidden(answers).relu())[..., 0],
            self.score_phrases(g, words, sentences),
            words,
            sentences,
        )

    def encode(self, g: Graphs, vectors: Tensor) -> list[Tensor]:
        """Returns the paper's W0, c0 and a0."""
        words = self.word_in(torch.cat([vectors, g.word_features], -1)).relu()
        words = words + self.word_lstm(words, g.reach > 0)
        pooled = self.dropout(summary(words, g.sentence_words))
        sentences = self.sentence_in(torch.cat([pooled, g.sentence_features], -1)).relu()
        sentences = sentences + self.sentence_lstm(sentences, present(g.sentence_words))
        answers = self.answer_in(
            torch.cat([summary(sentences, g.answer_sentences), g.answer_features], -1)
        ).relu()
        return [words, sentences, answers]

    def coattend(self, g: Graphs, context: Tensor, answers: Tensor) -> Tensor:
        """Equations 1 to 5."""
        real = present(g.sentence_words)
        joined = torch.cat([answers, attend(answers, context, context, real[:, None])], -1)
        heard = attend(context, answers, joined, present(g.answer_sentences)[:, None])
        return context.add(self.context(torch.cat([context, heard], -1), real))

    def score_answers(self, g: Graphs, answers: Tensor, sentences: Tensor) -> Tensor:
        """Equation 6 before its sigmoid, with a term for the answer alone."""
        key = self.answer_key(mean(sentences, present(g.sentence_words)[:, None]))
        alone: Tensor = self.answer_out(self.answer_hidden(answers).relu())[..., 0]
        return torch.mean(answers * key, -1) + alone

    def score_phrases(self, g: Graphs, words: Tensor, sentences: Tensor) -> Tensor:
        keys = inside(g.sentence_words, words.shape[1]).mT.float() @ self.phrase_key(sentences)
        lasts = (
            nn.functional.pad(self.phrase_last(words), (0, 0, 0, MAX_PHRASE - 1))
            .unfold(1, MAX_PHRASE, 1)
            .mT
        )
        phrases = (self.phrase_first(words)[:, :, None] + lasts + self.phrase_lengths).relu()
        weights = keys / PHRASE_WIDTH + self.phrase_out.weight
        return torch.sum(phrases * weights[:, :, None], -1) + self.phrase_out.bias
