"""PROTEGE's dual encoder (Puranik et al., 2023) over a frozen Flan-T5.

Modules are named as the adapter's tensors are. The Go package generate runs the same model.
"""

from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from .examples import Batch
from .layers import (
    Attention,
    EncoderBlock,
    FeedForward,
    Groups,
    KeysValues,
    Norm,
    PositionBias,
    Weights,
)

PAD, EOS = 0, 1
MIXUPS = ("fixed", "learned", "attention")

Memory = tuple[KeysValues, KeysValues]  # one decoder layer's: the contexts', then the prompts'


@dataclass(frozen=True)
class Reach:
    """What each packed decoder token may read."""

    itself: Groups
    context: Groups
    prompt: Groups
    prompted: Tensor  # [tokens, 1]: 1 if its question has a prompt, else 0


class DecoderBlock(nn.Module):
    """A decoder block with two cross-attentions, blended by MIXUP."""

    def __init__(self, weights: Weights, index: int, rank: int, mixup: str) -> None:
        super().__init__()
        name = f"decoder.block.{index}.layer"
        self.norm = Norm(weights[f"{name}.0.layer_norm.weight"], tuned=True)
        self.attn = Attention(weights, f"{name}.0.SelfAttention", rank)
        self.cross_norm = Norm(weights[f"{name}.1.layer_norm.weight"], tuned=True)
        self.context = Attention(weights, f"{name}.1.EncDecAttention", rank)
        self.prompt = Attention(weights, f"{name}.1.EncDecAttention", rank)
        self.ff = FeedForward(weights, f"{name}.2", rank)
        self.mix = nn.Parameter(torch.zeros(1), requires_grad=mixup != "fixed")
        inner = len(self.context.q.weight)
        self.mix_query = nn.Parameter(torch.zeros(2, inner)) if mixup == "attention" else None

    def share(self, context: Tensor, prompt: Tensor) -> Tensor:
        """Return the prompt's share, given the attentions' outputs before their projections."""
        logit = 4 * self.mix
        if self.mix_query is not None:
            logit = logit + (prompt @ self.mix_query[1] - context @ self.mix_query[0])[:, None]
        return logit.sigmoid()

    def forward(self, x: Tensor, memory: Memory, reach: Reach, past: list[KeysValues]) -> Tensor:
        """Advance x. If `past` has entries, it and x hold one token a question; x's is added."""
        normed = self.norm(x)
        past.append(self.attn.remember(normed))
        own = KeysValues(*(torch.stack(part, 1).flatten(0, 1) for part in zip(*past, strict=True)))
        x = x + self.attn.o(self.attn(normed, own, reach.itself))
        normed = self.cross_norm(x)
        context = self.context(normed, memory[0], reach.context)
        prompt = self.prompt(normed, memory[1], reach.prompt)
        share = self.share(context, prompt) * reach.prompted
        x = x + (1 - share) * self.context.o(context) + share * self.prompt.o(prompt)
        out: Tensor = x + self.ff(x)
        return out


class DualEncoder(nn.Module):
    """A shared encoder, one more block each for context and prompt, and a decoder of both."""

    embedding: Tensor
    head: Tensor

    def __init__(self, weights: Weights, rank: int, tuned_layers: int, mixup: str) -> None:
        super().__init__()
        depth = sum(name.endswith("layer.0.SelfAttention.q.weight") for name in weights) // 2
        self.mixup = mixup
        self.register_buffer("embedding", weights["shared.weight"], persistent=False)
        self.register_buffer("head", weights["lm_head.weight"], persistent=False)
        self.encoder_bias = PositionBias(weights, "encoder")
        self.decoder_bias = PositionBias(weights, "decoder")
        self.shared = nn.ModuleList(
            EncoderBlock(weights, i, rank if i >= depth - tuned_layers else 0) for i in range(depth)
        )
        self.top = nn.ModuleList(
            EncoderBlock(weights, depth - 1, rank, gated=True) for _ in range(2)
        )
        self.top_norm = nn.ModuleList(
            Norm(weights["encoder.final_layer_norm.weight"], tuned=True) for _ in range(2)
        )
        self.blocks = [DecoderBlock(weights, i, rank, mixup) for i in range(depth)]
        self.decoder = nn.ModuleList(self.blocks)
        self.final = Norm(weights["decoder.final_layer_norm.weight"], tuned=True)

    def encode(self, batch: Batch) -> list[Memory]:
        """Return every decoder layer's keys and values for the contexts and the prompts."""
        free = [q.ids for example in batch for q in example.questions if q.ids]
        sequences = [example.context for example in batch] + free
        lengths = [len(s) for s in sequences]
        x, groups = self.embedding[self._pack(sequences)], self.encoder_bias.groups(lengths)
        for block in self.shared:
            x = block(x, groups)
        states = list(x.split(lengths))
        contexts, free_states = states[: len(batch)], iter(states[len(batch) :])
        prompts = [
            next(free_states) if q.ids else context[q.start : q.end]
            for example, context in zip(batch, contexts, strict=True)
            for q in example.questions
        ]
        context, prompt = self._finish(0, contexts), self._finish(1, prompts)
        return [(b.context.remember(context), b.prompt.remember(prompt)) for b in self.blocks]

    def loss(self, batch: Batch, memories: list[Memory] | None = None) -> Tensor:
        """Return the cross-entropy of each target token."""
        targets = [q.target for example in batch for q in example.questions]
        lengths = [len(t) for t in targets]
        reach = self._reach(batch, lengths, self.decoder_bias.groups(lengths))
        inputs = self._pack([[PAD, *t[:-1]] for t in targets])
        pasts: list[list[KeysValues]] = [[] for _ in self.blocks]
        logits = self._decode(inputs, memories or self.encode(batch), reach, pasts)
        return functional.cross_entropy(logits, self._pack(targets), reduction="none")

    @torch.no_grad()
    def greedy(
        self, batch: Batch, memories: list[Memory] | None = None, limit: int = 32
    ) -> list[tuple[list[int], float]]:
        """Return each prompt's likeliest tokens, one by one, and their mean log-probability."""
        memories = memories or self.encode(batch)
        rows = sum(len(example.questions) for example in batch)
        pasts: list[list[KeysValues]] = [[] for _ in self.blocks]
        written: list[list[int]] = [[] for _ in range(rows)]
        totals, live, last = [0.0] * rows, set(range(rows)), self._pack([[PAD] * rows])
        while live and len(pasts[0]) < limit:
            itself = Groups([self.decoder_bias(len(pasts[0]) + 1)[:, -1:]] * rows)
            logits = self._decode(last, memories, self._reach(batch, [1] * rows, itself), pasts)
            scores, last = logits.log_softmax(-1).max(-1)
            for row in live:
                written[row].append(int(last[row]))
                totals[row] += float(scores[row])
            live = {row for row in live if written[row][-1] != EOS}
        return [(ids, total / len(ids)) for ids, total in zip(written, totals, strict=True)]

    def _pack(self, sequences: list[list[int]]) -> Tensor:
        return torch.tensor(list(chain.from_iterable(sequences)), device=self.head.device)

    def _finish(self, side: int, states: list[Tensor]) -> Tensor:
        groups = self.encoder_bias.groups([len(s) for s in states])
        out: Tensor = self.top_norm[side](self.top[side](torch.cat(states), groups))
        return out

    def _reach(self, batch: Batch, lengths: list[int], itself: Groups) -> Reach:
        """Give question i, of lengths[i] tokens, its passage's context and its own prompt."""
        remaining = iter(lengths)
        contexts, prompts, prompted = [], [], []
        for example in batch:
            rows = [next(remaining) for _ in example.questions]
            contexts.append(self.head.new_zeros(1, sum(rows), len(example.context)))
            for n, question in zip(rows, example.questions, strict=True):
                prompts.append(self.head.new_zeros(1, n, question.prompt_length))
                prompted.append([int(question.prompt_length > 0)] * n)
        return Reach(itself, Groups(contexts), Groups(prompts), self._pack(prompted)[:, None])

    def _decode(
        self, ids: Tensor, memories: list[Memory], reach: Reach, pasts: list[list[KeysValues]]
    ) -> Tensor:
        x = self.embedding[ids]
        for block, memory, past in zip(self.blocks, memories, pasts, strict=True):
            x = block(x, memory, reach, past)
        return functional.linear(self.final(x), self.head)
