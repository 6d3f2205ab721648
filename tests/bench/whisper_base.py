"""Writes Whisper base for faster-whisper, in int8, to the folder that is its argument.

It is converted from OpenAI's own weights. CTranslate2's converter would do the same, but needs PyTorch.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

LAYERS, HEADS = 6, 8


def published(file: str) -> Path:
    return Path(hf_hub_download("openai/whisper-base", file, revision="e37978b90ca9030d5170a5c07aadb050351a65bb"))


class Weights:
    def __init__(self) -> None:
        self.tensors = {
            name.removeprefix("model."): value for name, value in load_file(published("model.safetensors")).items()
        }

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers are stacked into one. The keys have no bias."""
        weights = [self.tensors[f"{name}.weight"] for name in names]
        zeros = np.zeros(len(weights[0]), np.float32)
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate([self.tensors.get(f"{name}.bias", zeros) for name in names])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.tensors[f"{name}.weight"]
        spec.beta = self.tensors[f"{name}.bias"]

    def attention(self, spec: Any, name: str, stacks: list[str]) -> None:
        for linear, parts in zip(spec.linear, stacks, strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in parts.split()))
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def half(self, spec: Any, name: str) -> None:
        """What the encoder and the decoder have in common."""
        spec.position_encodings.encodings = self.tensors[f"{name}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(spec.layer):
            own = f"{name}.layers.{number}"
            self.attention(layer.self_attention, f"{own}.self_attn", ["q k v", "out"])
            self.linear(layer.ffn.linear_0, f"{own}.fc1")
            self.linear(layer.ffn.linear_1, f"{own}.fc2")
            self.norm(layer.ffn.layer_norm, f"{own}.final_layer_norm")


def convert(folder: Path) -> None:
    weights = Weights()
    spec = WhisperSpec(LAYERS, HEADS, LAYERS, HEADS)
    weights.half(spec.encoder, "encoder")
    weights.half(spec.decoder, "decoder")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    for number, layer in enumerate(spec.decoder.layer):
        weights.attention(layer.attention, f"decoder.layers.{number}.encoder_attn", ["q", "k v", "out"])
    words = weights.tensors["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = words
    spec.decoder.projection.weight = words

    tokenizer = Tokenizer.from_file(str(published("tokenizer.json")))
    spec.register_vocabulary([tokenizer.id_to_token(token) for token in range(len(words))])
    settings = json.loads(published("generation_config.json").read_text())
    spec.config.suppress_ids = settings["suppress_tokens"]
    spec.config.suppress_ids_begin = settings["begin_suppress_tokens"]
    spec.config.alignment_heads = settings["alignment_heads"]
    spec.config.lang_ids = sorted(settings["lang_to_id"].values())

    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(published("tokenizer.json"), folder / "tokenizer.json")
    spec.save(str(folder))


if __name__ == "__main__":
    convert(Path(sys.argv[1]))
