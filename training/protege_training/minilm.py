"""A six-layer MiniLM (Wang et al., 2020) with LoRA. internal/bert runs the same one in Go."""

from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from . import hub, lora

LAYERS, HEADS, WIDTH, EPSILON = 6, 12, 384, 1e-12
SENTENCES = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


class MiniLM(nn.Module):
    """The frozen encoder of a repository, with an update of that rank to every linear layer."""

    def __init__(self, repo: str, revision: str, rank: int, dropout: float) -> None:
        super().__init__()
        stored = load_file(hub.download(repo, revision, "model.safetensors"))
        stored = {name.removeprefix("bert."): t for name, t in stored.items()}
        self.linears = {
            name: lora.Linear(w, rank, stored[f"{name}.bias"])
            for key, w in stored.items()
            if (name := key.removesuffix(".weight")).startswith("encoder") and w.dim() == 2
        }
        self.tuned = nn.ModuleList(self.linears.values())
        self.dropout = nn.Dropout(dropout)
        for name, t in stored.items():
            if "LayerNorm" in name or "_embeddings" in name:
                self.register_buffer(name.replace(".", "/"), t, persistent=False)

    def frozen(self, name: str) -> Tensor:
        """Return the weight or bias of a layer norm, or a table of embeddings."""
        return self.get_buffer(name.replace(".", "/"))

    def table(self, kind: str) -> Tensor:
        """Return the embeddings of each "word", "position" or "token_type"."""
        return self.frozen(f"embeddings.{kind}_embeddings.weight")

    def stack(self, rank: int) -> None:
        """Freeze the updates into the weights, and start new ones of that rank."""
        for name, layer in self.linears.items():
            self.linears[name] = lora.Linear(layer.merged().detach(), rank, layer.bias)
        self.tuned = nn.ModuleList(self.linears.values())

    def forward(self, ids: Tensor, types: Tensor, first: int | None = None) -> Tensor:
        """Return the states of ids [batch, tokens], or of their first few, given their types'."""
        x = self.table("word")[ids] + types + self.table("position")[: ids.shape[1]]
        x = self.dropout(self.norm("embeddings", x))
        mask = (ids != 0)[:, None, None]
        for i in range(LAYERS):
            x = self.layer(f"encoder.layer.{i}.", x[:, :first] if i == LAYERS - 1 else x, x, mask)
        return x

    def layer(self, name: str, x: Tensor, heard: Tensor, mask: Tensor) -> Tensor:
        """Return the next states of x, which attends to heard."""
        q, k, v = (
            self.linears[f"{name}attention.self.{part}"](states)
            .unflatten(2, (HEADS, -1))
            .transpose(1, 2)
            for part, states in (("query", x), ("key", heard), ("value", heard))
        )
        mixed = functional.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)
        mixed = self.linears[name + "attention.output.dense"](mixed)
        x = self.norm(name + "attention.output", x + self.dropout(mixed))
        inner = functional.gelu(self.linears[name + "intermediate.dense"](x))
        return self.norm(
            name + "output", x + self.dropout(self.linears[name + "output.dense"](inner))
        )

    def norm(self, name: str, x: Tensor) -> Tensor:
        """Apply the named module's layer norm."""
        weight, bias = (self.frozen(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(x, weight.shape, weight, bias, EPSILON)

    def adapter(self) -> dict[str, Tensor]:
        """Return the updates, named as the Go side reads them."""
        tensors: dict[str, Tensor] = {}
        for name, layer in self.linears.items():
            if layer.rank:
                tensors |= {f"{name}.lora_a": layer.a, f"{name}.lora_b": layer.b * layer.scale}
        return tensors

    def load_adapter(self, tensors: dict[str, Tensor]) -> None:
        """Take the tensors that `adapter` returned."""
        for name, layer in self.linears.items():
            if layer.rank:
                layer.a.data = tensors[f"{name}.lora_a"].float()
                layer.b.data = tensors[f"{name}.lora_b"].float() / layer.scale
