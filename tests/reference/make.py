"""Prints values.json: what the models' reference implementations give for the tests' own photo and voice.

It needs torch, transformers, pillow, onnxruntime and ffmpeg. Its argument is silero_vad.onnx, from `silero-vad` 6.3.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
import torch  # noqa: E402
import transformers  # noqa: E402
from PIL import Image  # noqa: E402

TESTS = Path(__file__).resolve().parents[1]
SIGLIP, WHISPER = "google/siglip2-base-patch16-224", "openai/whisper-tiny"
SENTENCES = ["Three rows of Roman arches cross the river.", "L'été, 49 chevaux — größer!", "两只猫守着一双鞋 🐈"]
UNSPOKEN = "It's 49 euros for the blue train, señor."


def rounded(values: Any) -> list[float]:
    return [round(float(value), 4) for value in values]


def siglip() -> dict[str, Any]:
    model = transformers.AutoModel.from_pretrained(SIGLIP)
    processor = transformers.AutoProcessor.from_pretrained(SIGLIP)
    lowered = [sentence.lower() for sentence in SENTENCES]
    photo = Image.open(TESTS / "photos/aqueduct.jpg")
    inputs = processor(text=lowered, images=photo, padding="max_length", max_length=64, return_tensors="pt")
    output = model(input_ids=inputs["input_ids"], pixel_values=inputs["pixel_values"])
    sentences = [
        {"text": text, "tokens": [int(token) for token in ids if token], "embedding": rounded(embedding[:48])}
        for text, ids, embedding in zip(SENTENCES, inputs["input_ids"], output.text_embeds, strict=True)
    ]
    return {"picture": rounded(output.image_embeds[0][:48]), "sentences": sentences}


def whisper(samples: Any) -> dict[str, Any]:
    model = transformers.WhisperForConditionalGeneration.from_pretrained(WHISPER)
    processor = transformers.WhisperProcessor.from_pretrained(WHISPER)
    features = processor(samples, sampling_rate=16000, return_tensors="pt").input_features
    heard = processor.batch_decode(model.generate(features, language="en"), skip_special_tokens=True)[0]
    words = [processor.tokenizer.encode(" " + word, add_special_tokens=False) for word in UNSPOKEN.split()]
    tokens = [token for word in words for token in word]
    logits = model(features, decoder_input_ids=torch.tensor([[50258, 50259, 50359, 50363, *tokens]])).logits[0]
    chances = iter(logits[3:-1, :50258].log_softmax(-1)[range(len(tokens)), tokens])
    means = [sum(next(chances) for _ in word) / len(word) for word in words]
    return {"heard": heard.strip(), "unspoken": UNSPOKEN, "log_chances": rounded(means)}


def silero(samples: Any) -> list[float]:
    session = onnxruntime.InferenceSession(sys.argv[1])
    padded, state, chances = np.pad(samples, (64, 0)), np.zeros((2, 1, 128), np.float32), []
    for start in range(0, len(samples) - 511, 512):
        step = {"input": padded[None, start : start + 576], "state": state, "sr": np.array(16000)}
        chance, state = session.run(None, step)
        chances.append(chance.item())
    return rounded(chances)


def main() -> None:
    decode = ["ffmpeg", "-v", "error", "-i", str(TESTS / "voice/eiffel.flac"), "-f", "f32le", "-"]
    samples = np.frombuffer(subprocess.check_output(decode), np.float32)
    with torch.no_grad():
        values = {"siglip": siglip(), "whisper": whisper(samples), "silero": silero(samples)}
    print(json.dumps({"transformers": transformers.__version__, **values}, ensure_ascii=False))


if __name__ == "__main__":
    main()
