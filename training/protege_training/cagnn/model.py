"""The tuned encoder with the network on top, and the file that holds both."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from .. import minilm
from .batches import Graphs, bits, places
from .network import Network, Output, inside, mean

TYPES = "embeddings.token_type_embeddings.weight"
TYPE_FLAGS = 6  # a token's type is a sum of flags; see internal/gnn/tokens.go
TYPE_SCALE = 0.1  # lets one learning rate serve embeddings too
RANK, ROUNDS = 20, 2


def by_word(g: Graphs, rows: Tensor) -> Tensor:
    """Turns a row for each token into their mean for each word."""
    return mean(rows, inside(g.word_tokens, rows.shape[1]))


class Model(nn.Module):
    def __init__(self, rank: int = RANK, rounds: int = ROUNDS, dropout: float = 0) -> None:
        super().__init__()
        self.encoder = minilm.MiniLM(*minilm.SENTENCES, rank, dropout)
        self.flags = nn.Parameter(torch.zeros(TYPE_FLAGS, minilm.WIDTH))
        self.network = Network(rounds)
        self.dropout = nn.Dropout(dropout)

    def forward(self, g: Graphs, hidden: Tensor | None = None) -> Output:
        """The network does not see the vectors of the hidden words."""
        states = self.encoder(g.ids, self.embed_types(g.types))
        with torch.autocast(states.device.type, enabled=False):  # only the encoder is large
            vectors = self.dropout(by_word(g, states.float()))
            out: Output = self.network(
                g, vectors if hidden is None else vectors * ~hidden[..., None]
            )
        return out

    def embed_types(self, types: Tensor) -> Tensor:
        learned = bits(types, TYPE_FLAGS).float() @ self.flags
        return self.encoder.table("token_type")[0] + TYPE_SCALE * learned

    def save(self, path: Path) -> None:
        tensors = self.encoder.adapter() | self.network.state_dict()
        tensors[TYPES] = self.embed_types(places(2**TYPE_FLAGS, self.flags))
        save_file({name: t.detach().cpu().half() for name, t in tensors.items()}, path)

    def load(self, path: Path) -> None:
        tensors = load_file(path)
        self.encoder.load_adapter(tensors)
        self.network.load_state_dict({name: tensors[name] for name in self.network.state_dict()})
        types = tensors[TYPES].float()
        self.flags.data = (types[2 ** torch.arange(TYPE_FLAGS)] - types[0]) / TYPE_SCALE
