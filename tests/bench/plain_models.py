"""The embedded judge's models run plainly in onnxruntime: each once for each frame, on one thread."""

import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from safetensors import safe_open

WIDTH, HEADS, LAYERS = 768, 12, 12


def siglip_encoder(weights: Path, tower: str, tokens: int) -> bytes:
    """SigLIP2 has no official ONNX file. This is one tower, less its embedding and its head."""
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(value: Any) -> str:
        constants.append(onnx.numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(constants)}"))
        return f"c{len(constants) - 1}"

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(onnx.helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return f"n{len(nodes) - 1}"

    with safe_open(weights, "numpy") as file:

        def pair(name: str) -> tuple[str, str]:
            weight, bias = (file.get_tensor(f"{tower}.encoder.layers.{name}.{part}") for part in ("weight", "bias"))
            return constant(weight.T), constant(bias)

        def linear(values: str, name: str) -> str:
            weight, bias = pair(name)
            return node("Add", node("MatMul", values, weight), bias)

        def heads(values: str, name: str, order: list[int]) -> str:
            shape = constant(np.array([tokens, HEADS, WIDTH // HEADS]))
            return node("Transpose", node("Reshape", linear(values, name), shape), perm=order)

        state = "input"
        for layer in range(LAYERS):
            normal = node("LayerNormalization", state, *pair(f"{layer}.layer_norm1"))
            query, key, value = (
                heads(normal, f"{layer}.self_attn.{part}_proj", order)
                for part, order in (("q", [1, 0, 2]), ("k", [1, 2, 0]), ("v", [1, 0, 2]))
            )
            shares = node("Softmax", node("Mul", node("MatMul", query, key), constant(np.float32(0.125))))
            mixed = node(
                "Reshape",
                node("Transpose", node("MatMul", shares, value), perm=[1, 0, 2]),
                constant(np.array([tokens, WIDTH])),
            )
            state = node("Add", state, linear(mixed, f"{layer}.self_attn.out_proj"))
            wide = linear(node("LayerNormalization", state, *pair(f"{layer}.layer_norm2")), f"{layer}.mlp.fc1")
            state = node("Add", state, linear(node("Gelu", wide, approximate="tanh"), f"{layer}.mlp.fc2"))
    ends = [
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [tokens, WIDTH])] for name in ("input", state)
    ]
    graph = onnx.helper.make_graph(nodes, tower, ends[0], ends[1], constants)
    return bytes(
        onnx.helper.make_model(
            graph, opset_imports=[onnx.helper.make_opsetid("", 20)], ir_version=9
        ).SerializeToString()
    )


def cpu_of(model: bytes, shape: tuple[int, ...]) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    inputs = {session.get_inputs()[0].name: np.random.default_rng(1).random(shape, np.float32)}
    seconds = []
    for _ in range(5):
        began = time.process_time()
        session.run(None, inputs)
        seconds.append(time.process_time() - began)
    return statistics.median(seconds)


def cpu_per_frame(models: Path) -> float:
    """Text detection on the whole frame at 640 pixels, one line read, the picture, and its sentence."""
    siglip = models / "google/siglip2-base-patch16-224/model.safetensors"
    detector, recogniser = (
        (models / f"PaddlePaddle/PP-OCRv6_small_{part}_onnx/inference.onnx").read_bytes() for part in ("det", "rec")
    )
    ocr = cpu_of(detector, (1, 3, 352, 640)) + cpu_of(recogniser, (1, 3, 48, 960))
    towers = (("vision_model", 196), ("text_model", 64))
    return ocr + sum(cpu_of(siglip_encoder(siglip, tower, tokens), (tokens, WIDTH)) for tower, tokens in towers)


if __name__ == "__main__":
    print(cpu_per_frame(Path(sys.argv[1])))
