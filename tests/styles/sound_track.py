"""The narration, over music of synthesised chords."""

import wave
from copy import copy
from pathlib import Path
from random import Random

import numpy as np
from film_plan import Plan
from neural_voices import RATE
from numpy.typing import NDArray

CHORDS = ((0, 4, 7), (-5, -1, 2), (-3, 0, 4), (-7, -3, 0))  # semitones above the key


def at_level(samples: NDArray[np.float32], decibels: float) -> NDArray[np.float32]:
    return np.asarray(samples * 10 ** (decibels / 20) / np.sqrt(np.mean(samples**2)), np.float32)


def music(length: int, is_dense: bool, rng: Random) -> NDArray[np.float32]:
    """Plucked notes or, if it is dense, held ones with overtones through the whole range of speech."""
    key, beat, decay = rng.uniform(170, 300), round(RATE * rng.uniform(0.25, 0.5)), rng.uniform(2, 7)
    time = np.arange(4 * beat, dtype=np.float32) / RATE
    envelope = np.minimum(1, time * 80) * np.exp(-decay * time * (not is_dense)) * (1 - time / time[-1])
    track = np.zeros(length + time.size, np.float32)
    for number, start in enumerate(range(0, length, beat)):
        chord = CHORDS[number // 4 % len(CHORDS)]
        for semitones in (chord[0] - 12, rng.choice(chord), rng.choice(chord) + 12):
            phase = 2 * np.pi * key * 2 ** (semitones / 12) * time
            note = (phase / np.pi) % 2 - 1 if is_dense else np.sin(phase) + 0.3 * np.sin(2 * phase)
            track[start : start + time.size] += envelope * note
    return np.asarray(track[:length] * np.minimum(1, np.arange(length, 0, -1) / RATE), np.float32)


def mix(plan: Plan, rng: Random) -> NDArray[np.float32]:
    style = plan.style
    track = np.zeros(round((plan.scenes[-1].end + 3) * RATE), np.float32)
    for scene in plan.scenes:
        if not scene.muted:
            first = round((scene.voice_start - scene.recording.run_up) * RATE)
            samples = at_level(scene.recording.samples, style.voice_level + scene.gain)[max(0, -first) :]
            track[max(0, first) :][: samples.size] += samples
    track = track[: round(plan.seconds * RATE)]
    if style.music_level is not None:
        track += at_level(music(track.size, plan.has_dense_music, rng), style.voice_level + style.music_level)
    return track


def write_sound(plan: Plan, rng: Random, path: Path) -> None:
    sibling_peak = float(np.abs(mix(plan.sibling, copy(rng))).max()) if plan.sibling else 0
    track = mix(plan, rng)
    track *= 10 ** (plan.gain / 20) * 0.8 / max(0.8, sibling_peak, float(np.abs(track).max()))
    with wave.open(str(path), "wb") as file:
        file.setparams((len(plan.channel_gains), 2, RATE, 0, "NONE", ""))
        file.writeframes((np.outer(np.clip(track, -1, 1), plan.channel_gains) * 32767).astype("<i2").tobytes())
