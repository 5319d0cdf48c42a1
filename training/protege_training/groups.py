"""Attention among packed sequences, in a few calls however many sequences there are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

HEAD_WIDTH = 64
MASKED = -1e9
SIZE_CLASSES = (64, 160, 288)  # groups are padded only to the longest of like size
ALIGNMENT = 16  # of a mask's rows; CUDA would otherwise copy it in every layer

Lengths = Sequence[int] | NDArray[np.int64]


class KeysValues(NamedTuple):
    keys: Tensor
    values: Tensor


class Groups:
    """Who attends to whom: group i is the next queries[i] queries and the next keys[i] keys.

    bias(q, k) gives the [heads, q, k] position bias that all groups of that size share.
    """

    def __init__(
        self,
        queries: Lengths,
        keys: Lengths,
        device: torch.device,
        bias: Callable[[int, int], Tensor] | None = None,
    ) -> None:
        rows, columns = np.asarray(queries), np.asarray(keys)
        size = np.searchsorted(SIZE_CLASSES, columns)
        classes = [np.flatnonzero(size == s) for s in np.unique(size)]
        self.queries, self.keys = (
            _Padding(rows, classes, device),
            _Padding(columns, classes, device),
        )
        dtype = torch.float32
        if torch.is_autocast_enabled(device.type):
            dtype = torch.get_autocast_dtype(device.type)
        self.masks = []
        for members, (n, q), (_, k) in zip(
            classes, self.queries.shapes, self.keys.shapes, strict=True
        ):
            absent = torch.as_tensor(np.arange(k) >= columns[members, None], device=device)
            mask = MASKED * absent.view(n, 1, 1, k)
            if bias:
                mask = mask + bias(q, k)
            self.masks.append(functional.pad(mask.to(dtype), (0, -k % ALIGNMENT))[..., :k])

    def attend(self, queries: Tensor, memory: KeysValues, heads: Tensor) -> Tensor:
        """Return softmax(q k' + bias) v for some heads; T5 does not scale the product."""
        masks = [mask[:, heads] if mask.shape[1] > len(heads) else mask for mask in self.masks]
        keys, values = map(self.keys.pad, memory)
        parts = zip(self.queries.pad(queries), keys, values, masks, strict=True)
        attention = functional.scaled_dot_product_attention
        return self.queries.pack([attention(q, k, v, mask, scale=1.0) for q, k, v, mask in parts])


class _Padding:
    """Moves packed tokens to one [sequences, heads, longest, width] tensor a class, and back."""

    def __init__(
        self, lengths: NDArray[np.int64], classes: list[NDArray[np.int64]], device: torch.device
    ) -> None:
        starts = lengths.cumsum() - lengths
        self.shapes = [(len(members), int(lengths[members].max())) for members in classes]
        sources, real = [], []
        for members, (_, longest) in zip(classes, self.shapes, strict=True):
            place, own = np.arange(longest), lengths[members, None]
            sources.append((starts[members, None] + place % own).ravel())
            real.append((place < own).ravel())
        source, kept = np.concatenate(sources), np.flatnonzero(np.concatenate(real))
        self.source = torch.as_tensor(source, device=device)
        self.back = torch.as_tensor(kept[source[kept].argsort()], device=device)

    def pad(self, x: Tensor) -> list[Tensor]:
        parts = x.index_select(0, self.source).split([n * length for n, length in self.shapes])
        return [
            part.view(*shape, -1, HEAD_WIDTH).transpose(1, 2)
            for part, shape in zip(parts, self.shapes, strict=True)
        ]

    def pack(self, parts: list[Tensor]) -> Tensor:
        flat = [part.transpose(1, 2).flatten(2).flatten(0, 1) for part in parts]
        return torch.cat(flat).index_select(0, self.back)
