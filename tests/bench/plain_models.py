"""The embedded judge's models run plainly in onnxruntime: each once for each frame, on one thread."""

import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

WIDTH, HEADS, LAYERS = 768, 12, 12


def siglip_encoder(tokens: int) -> bytes:
    """SigLIP2 has no official ONNX file. This is one tower, less its embedding and its head, with random weights."""
    generator = np.random.default_rng(1)
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(value: Any) -> str:
        constants.append(onnx.numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(constants)}"))
        return f"c{len(constants) - 1}"

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(onnx.helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return f"n{len(nodes) - 1}"

    def random(*shape: int) -> str:
        return constant(generator.standard_normal(shape, np.float32) * 0.02)

    def normalised(values: str) -> str:
        return node("LayerNormalization", values, constant(np.ones(WIDTH, np.float32)), random(WIDTH))

    def linear(values: str, inputs: int = WIDTH, outputs: int = WIDTH) -> str:
        return node("Add", node("MatMul", values, random(inputs, outputs)), random(outputs))

    def heads(values: str, order: list[int]) -> str:
        shape = constant(np.array([tokens, HEADS, WIDTH // HEADS]))
        return node("Transpose", node("Reshape", linear(values), shape), perm=order)

    state = "input"
    for _ in range(LAYERS):
        normal = normalised(state)
        query, key, value = (heads(normal, order) for order in ([1, 0, 2], [1, 2, 0], [1, 0, 2]))
        shares = node("Softmax", node("Mul", node("MatMul", query, key), constant(np.float32(0.125))))
        by_token = node("Transpose", node("MatMul", shares, value), perm=[1, 0, 2])
        state = node("Add", state, linear(node("Reshape", by_token, constant(np.array([tokens, WIDTH])))))
        wide = node("Gelu", linear(normalised(state), outputs=4 * WIDTH), approximate="tanh")
        state = node("Add", state, linear(wide, inputs=4 * WIDTH))
    ends = [
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [tokens, WIDTH])] for name in ("input", state)
    ]
    graph = onnx.helper.make_graph(nodes, "tower", ends[0], ends[1], constants)
    return bytes(
        onnx.helper.make_model(
            graph, opset_imports=[onnx.helper.make_opsetid("", 20)], ir_version=9
        ).SerializeToString()
    )


def cpu_of(model: bytes, shape: tuple[int, ...]) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The detector has subnormal weights, which would flatter frameaudit on Intel processors.
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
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
    detector, recogniser = (
        (models / f"PaddlePaddle/PP-OCRv6_small_{part}_onnx/inference.onnx").read_bytes() for part in ("det", "rec")
    )
    ocr = cpu_of(detector, (1, 3, 352, 640)) + cpu_of(recogniser, (1, 3, 48, 960))
    return ocr + sum(cpu_of(siglip_encoder(tokens), (tokens, WIDTH)) for tokens in (196, 64))


if __name__ == "__main__":
    print(cpu_per_frame(Path(sys.argv[1])))
