"""PROTEGE's dual encoder (Puranik et al., 2023) over a frozen Flan-T5.

Modules are named as the adapter's tensors are. The Go package generate runs the same model.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .examples import MARKS, Batch
from .groups import Groups, KeysValues
from .layers import DROPOUT, Attention, EncoderBlock, FeedForward, Norm, PositionBias, Weights

PAD, EOS = 0, 1
MIXUPS = ("fixed", "learned", "attention")
SAMPLED_TOKENS = 16  # sampling draws among the likeliest

Memory = tuple[KeysValues, KeysValues]  # one decoder layer's: the contexts', then the prompts'


@dataclass(frozen=True)
class Reach:
    """What each packed decoder token may read."""

    itself: Groups
    context: Groups
    prompt: Groups
    prompted: Tensor  # [tokens, 1]: 1 if its question has a prompt, else 0


class Reading(NamedTuple):
    """What the model makes of a batch's targets."""

    losses: Tensor  # the cross-entropy of each token
    owners: Tensor  # the question that each token belongs to
    grades: Tensor  # [questions, logits]: of being good, and of earning each mark


class Written(NamedTuple):
    """A question that the model wrote. It ends in EOS unless it reached the limit."""

    ids: list[int]
    log_prob: float  # the mean of its tokens'
    confidence: float  # the model's own estimate that it makes a good pair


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
        self.drop = nn.Dropout(DROPOUT)

    def share(self, context: Tensor, prompt: Tensor) -> Tensor:
        """Return the prompt's share, given the attentions' outputs before their projections."""
        logit = 4 * self.mix
        if self.mix_query is not None:
            u_context = self.mix_query[0, self.context.columns(self.context.kept)]
            u_prompt = self.mix_query[1, self.prompt.columns(self.prompt.kept)]
            logit = logit + (prompt @ u_prompt - context @ u_context)[:, None]
        return logit.sigmoid()

    def forward(self, x: Tensor, memory: Memory, reach: Reach, past: list[KeysValues]) -> Tensor:
        """Advance x. If `past` has entries, it and x hold one token a question; x's is added."""
        normed = self.norm(x)
        past.append(self.attn.remember(normed))
        own = KeysValues(*(torch.stack(part, 1).flatten(0, 1) for part in zip(*past, strict=True)))
        x = x + self.drop(self.attn.o(self.attn(normed, own, reach.itself)))
        normed = self.cross_norm(x)
        context = self.context(normed, memory[0], reach.context)
        prompt = self.prompt(normed, memory[1], reach.prompt)
        share = self.share(context, prompt) * reach.prompted
        x = x + self.drop((1 - share) * self.context.o(context) + share * self.prompt.o(prompt))
        out: Tensor = x + self.drop(self.ff(x))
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
        # Read where a question ends; the last weight of each row is its bias.
        self.grade = nn.Parameter(torch.zeros(self.head.shape[1] + 1))
        self.marks = nn.Parameter(torch.zeros(len(MARKS), self.head.shape[1] + 1))
        self.eval()

    def encode(self, batch: Batch) -> list[Memory]:
        """Return every decoder layer's keys and values for the contexts and the prompts."""
        contexts = [example.context for example in batch]
        sequences, spans = list(contexts), []
        start, end = 0, sum(map(len, contexts))
        for example in batch:
            for q, *_ in example.rivals:
                if q.ids:
                    sequences.append(q.ids)
                    spans.append(range(end, end := end + len(q.ids)))
                else:  # an empty prompt holds a token that is given no share
                    spans.append(range(start + q.start, start + max(q.end, q.start + 1)))
            start += len(example.context)
        lengths = [len(s) for s in sequences]
        x, groups = (
            self.embedding[self._pack(sequences)],
            self.encoder_bias.groups(lengths, lengths),
        )
        for block in self.shared:
            x = block(x, groups)
        context = self._finish(0, x[:start], lengths[: len(batch)])
        prompt = self._finish(1, x.index_select(0, self._pack(spans)), [len(s) for s in spans])
        return [(b.context.remember(context), b.prompt.remember(prompt)) for b in self.blocks]

    def states(self, batch: Batch, memories: list[Memory] | None = None) -> Tensor:
        """Return the decoder's output where it is to write each token of the batch's targets."""
        targets = [q.target for example in batch for q in example.questions]
        lengths = [len(t) for t in targets]
        reach = Reach(self.decoder_bias.groups(lengths, lengths), *self._reach(batch, lengths))
        inputs = self._pack([[PAD, *t[:-1]] for t in targets])
        return self._decode(
            inputs, memories or self.encode(batch), reach, [[] for _ in self.blocks]
        )

    def read(self, batch: Batch, memories: list[Memory] | None = None) -> Reading:
        """Run the model over the batch's targets."""
        targets = [q.target for example in batch for q in example.questions]
        states = self.states(batch, memories)
        logits = functional.linear(states, self.head)
        losses = functional.cross_entropy(logits, self._pack(targets), reduction="none")
        owners = self._pack([np.repeat(range(len(targets)), [len(t) for t in targets])])
        return Reading(losses, owners, self.grades(batch, states))

    def grades(self, batch: Batch, states: Tensor) -> Tensor:
        """Return the logits that each target is good and earns each mark, given its states."""
        lengths = [len(q.target) for example in batch for q in example.questions]
        return self._grades(states[self._pack([np.cumsum(lengths) - 1])])

    def loss(self, batch: Batch, memories: list[Memory] | None = None) -> Tensor:
        """Return the cross-entropy of each target token."""
        return self.read(batch, memories).losses

    @torch.no_grad()
    def write(
        self,
        batch: Batch,
        memories: list[Memory] | None = None,
        limit: int = 32,
        samples: int = 0,
        temperature: float = 1.0,
    ) -> list[Written]:
        """Return, for each prompt in turn, its greedy question and then that many sampled ones."""
        memories = memories or self.encode(batch)
        prompts = sum(len(example.questions) for example in batch)
        cross, rows = self._reach(batch, [1 + samples] * prompts), (1 + samples) * prompts
        heat, one = (
            self.head.new_tensor([0] + [temperature] * samples).repeat(prompts),
            np.ones(rows, int),
        )
        pasts: list[list[KeysValues]] = [[] for _ in self.blocks]
        steps: list[Tensor] = []
        last = self._pack([[PAD] * rows])
        live, totals, grades = last == PAD, heat * 0, heat * 0
        while len(steps) < limit and live.any():
            itself = self.decoder_bias.groups(one, one * (len(steps) + 1))
            states = self._decode(last, memories, Reach(itself, *cross), pasts)
            scores = functional.linear(states, self.head).log_softmax(-1, dtype=torch.float32)
            best, tokens = scores.topk(min(SAMPLED_TOKENS, scores.shape[1]))
            gumbel = -torch.empty_like(best).exponential_().log()
            choice = (best + heat[:, None] * gumbel).argmax(1, keepdim=True)
            last = tokens.gather(1, choice)[:, 0]
            steps.append(last.where(live, -1))
            totals += best.gather(1, choice)[:, 0] * live
            grades = self._grades(states)[:, 0].sigmoid().where(live, grades)
            live = live & (last != EOS)
        written = ([t for t in row if t >= 0] for row in torch.stack(steps, 1).tolist())
        return [
            Written(ids, total / len(ids), grade)
            for ids, total, grade in zip(written, totals.tolist(), grades.tolist(), strict=True)
        ]

    def _pack(self, sequences: Iterable[Iterable[int]]) -> Tensor:
        packed = np.fromiter(chain.from_iterable(sequences), np.int64)
        return torch.as_tensor(packed, device=self.head.device)

    def _finish(self, side: int, states: Tensor, lengths: list[int]) -> Tensor:
        groups = self.encoder_bias.groups(lengths, lengths)
        out: Tensor = self.top_norm[side](self.top[side](states, groups))
        return out

    def _reach(self, batch: Batch, lengths: list[int]) -> tuple[Groups, Groups, Tensor]:
        """Give question i, of lengths[i] tokens, its passage's context and its own prompt."""
        remaining, device = iter(lengths), self.head.device
        rows = [[sum(next(remaining) for _ in run) for run in example.rivals] for example in batch]
        runs = list(chain.from_iterable(rows))
        prompts = np.array([run[0].prompt_length for example in batch for run in example.rivals])
        return (
            Groups(list(map(sum, rows)), [len(example.context) for example in batch], device),
            Groups(runs, prompts.clip(min=1), device),
            self._pack([np.repeat(prompts > 0, runs)])[:, None],
        )

    def _decode(
        self, ids: Tensor, memories: list[Memory], reach: Reach, pasts: list[list[KeysValues]]
    ) -> Tensor:
        x = self.embedding[ids]
        for block, memory, past in zip(self.blocks, memories, pasts, strict=True):
            x = block(x, memory, reach, past)
        states: Tensor = self.final(x)
        return states

    def _grades(self, states: Tensor) -> Tensor:
        rows = torch.cat([self.grade[None], self.marks])
        return functional.linear(states, rows[:, :-1]).float() + rows[:, -1]
