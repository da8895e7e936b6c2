"""SigLIP's text tower in numpy, so that a new word does not wait seconds for torch to load."""

import json
from typing import Any

import numpy as np
from safetensors import safe_open
from scipy.special import softmax
from tokenizers import Tokenizer

from .checkpoints import Checkpoint, check_length, damage_reported

_PREFIX, _WORDS = "text_model.", "embeddings.token_embedding.weight"


class TextTower:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._config = checkpoint.config.get("text_config", {})
        self._weights: dict[str, Any] = {}
        with damage_reported(checkpoint):
            for path in sorted(checkpoint.folder.glob("model*.safetensors")):
                self._read(str(path))
            self._length = len(self._weights["embeddings.position_embedding.weight"])
            self._tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
            stated = json.loads((checkpoint.folder / "tokenizer_config.json").read_bytes())
            self._tokenizer.no_truncation()
            # The model was trained on text padded to its full length, with no mask.
            self._tokenizer.enable_padding(
                direction=stated.get("padding_side", "right"),
                pad_id=self._tokenizer.token_to_id(stated["pad_token"]),
                length=self._length,
            )

    def embed(self, text: str) -> np.ndarray:
        """A unit embedding."""
        ids = self._tokenizer.encode(text).ids
        check_length(text, len(ids), self._length)
        with damage_reported(self._checkpoint):
            state = np.concatenate([_floats(self._weights[_WORDS][row : row + 1]) for row in ids])
            state += self._weights["embeddings.position_embedding.weight"]
            for number in range(self._config.get("num_hidden_layers", 12)):
                layer = f"encoder.layers.{number}."
                state += self._attend(
                    self._norm(state, layer + "layer_norm1"), layer + "self_attn."
                )
                inner = self._linear(self._norm(state, layer + "layer_norm2"), layer + "mlp.fc1")
                gelu = (
                    inner / 2 * (1 + np.tanh(0.79788456 * inner * (1 + 0.044715 * inner * inner)))
                )
                state += self._linear(gelu, layer + "mlp.fc2")
            pooled = self._linear(self._norm(state[-1], "final_layer_norm"), "head")
        return pooled / np.linalg.norm(pooled)

    def _read(self, path: str) -> None:
        """The table of words is most of the model, so it stays on the disk."""
        file = safe_open(path, "numpy")
        names = [name for name in file.keys() if name.startswith(_PREFIX)]  # noqa: SIM118
        if any(file.get_slice(name).get_dtype() == "BF16" for name in names):
            file = safe_open(path, "pt")  # numpy has no such type.
        for name in names:
            short = name.removeprefix(_PREFIX)
            lazy = short == _WORDS
            self._weights[short] = file.get_slice(name) if lazy else _floats(file.get_tensor(name))

    def _linear(self, values: np.ndarray, name: str) -> np.ndarray:
        return values @ self._weights[name + ".weight"].T + self._weights[name + ".bias"]

    def _norm(self, values: np.ndarray, name: str) -> np.ndarray:
        spread = values.var(axis=-1, keepdims=True) + self._config.get("layer_norm_eps", 1e-6)
        standard = (values - values.mean(axis=-1, keepdims=True)) / np.sqrt(spread)
        return standard * self._weights[name + ".weight"] + self._weights[name + ".bias"]

    def _attend(self, values: np.ndarray, name: str) -> np.ndarray:
        shape = (len(values), self._config.get("num_attention_heads", 12), -1)
        query, key, value = (
            self._linear(values, f"{name}{part}_proj").reshape(shape).swapaxes(0, 1)
            for part in "qkv"
        )
        mixed = softmax(query @ key.mT / query.shape[-1] ** 0.5, axis=-1) @ value
        return self._linear(mixed.swapaxes(0, 1).reshape(values.shape), name + "out_proj")


def _floats(tensor: Any) -> np.ndarray:
    return np.asarray(tensor if isinstance(tensor, np.ndarray) else tensor.float(), np.float32)
