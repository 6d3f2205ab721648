"""Spoken sentences with word times, cached on disk. The times come from the voice model's own phoneme durations."""

import hashlib
import re
import subprocess
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path

import numpy as np
from neural_voices import RATE, Kokoro, Piper
from numpy.typing import NDArray

# As espeak names them.
ACCENTS = {"af_heart": "en-us", "john": "en", "ljspeech": "en", "ff_siwis": "fr-fr", "ef_dora": "es", "em_alex": "es"}
PAUSES = " ,.?!"
SILENCE = 0.02  # of the recording's peak


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float

    def shifted(self, seconds: float) -> "Word":
        return Word(self.text, self.start + seconds, self.end + seconds)


@dataclass(frozen=True)
class Recording:
    """Time 0 is the start of the first word."""

    samples: NDArray[np.float32]
    words: tuple[Word, ...]
    run_up: float  # seconds of samples before the first word

    @property
    def seconds(self) -> float:
        return self.words[-1].end

    def with_words(self, text: str) -> "Recording":
        """The same sound, with the words of `text` spread evenly over it."""
        step = self.seconds / len(text.split())
        words = tuple(Word(word, step * number, step * (number + 1)) for number, word in enumerate(text.split()))
        return Recording(self.samples, words, self.run_up)


def phonemes_of(text: str, accent: str) -> str:
    """espeak drops punctuation, which Kokoro needs for its pauses, so each clause is read alone."""
    clauses = []
    for clause, mark in re.findall(r"([^,.?!]+)([,.?!]?)", text):
        said = subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", accent, clause.strip()], text=True)
        clauses.append(" ".join(re.sub(r"\(.*?\)|-", "", said).split()) + mark)
    return " ".join(clauses)


def word_starts(text: str, phonemes: str, accent: str) -> list[int]:
    """Where each word starts in the sentence's phonemes, in which espeak joins some words and splits numbers."""
    alone = [phonemes_of(word, accent) + " " for word in text.split()]
    position = {}
    for _, first, last, start, end in SequenceMatcher(None, "".join(alone), phonemes, autojunk=False).get_opcodes():
        position.update({index: min(start + index - first, end) for index in range(first, last)})
    return [position[index] for index in accumulate(map(len, alone[:-1]), initial=0)]


def trimmed(word: Word, samples: NDArray[np.float32]) -> Word:
    """The models count the silence around a word as part of its first and last phonemes."""
    level = np.abs(samples[round(word.start * RATE) : round(word.end * RATE)])
    audible = np.flatnonzero(level > SILENCE * np.abs(samples).max())
    if not audible.size:
        return word
    return Word(word.text, word.start + int(audible[0]) / RATE, word.start + int(audible[-1]) / RATE)


def timed_words(text: str, phonemes: str, starts: list[int], edges: list[float]) -> list[Word]:
    words = []
    for word, start, following in zip(text.split(), starts, [*starts[1:], len(phonemes)], strict=True):
        end = start + len(phonemes[start:following].rstrip(PAUSES))
        words.append(Word(word, edges[start], edges[end]))
    return words


class Narrator:
    def __init__(self, cache: Path) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self.cache = cache
        self.models: dict[str, Kokoro | Piper] = {name: Piper(name) for name in Piper.VOICES}
        self.models |= dict.fromkeys(Kokoro.VOICES, Kokoro(cache))

    def say(self, text: str, voice: str, take: str = "") -> Recording:
        """Each `take` of a sentence is synthesised anew."""
        path = self.cache / f"{voice}-{hashlib.sha256((take + text).encode()).hexdigest()[:16]}.npz"
        if not path.exists():
            self.record(text, voice, take, path)
        with np.load(path) as stored:
            samples = stored["samples"]
            edges = np.maximum(0, stored["edges"] - self.models[voice].EARLY).tolist()
            words = timed_words(text, str(stored["phonemes"]), stored["starts"].tolist(), edges)
        words = [trimmed(word, samples) for word in words]
        run_up = words[0].start
        return Recording(samples, tuple(word.shifted(-run_up) for word in words), run_up)

    def record(self, text: str, voice: str, take: str, path: Path) -> None:
        phonemes = phonemes_of(text, ACCENTS[voice])
        samples, edges = self.models[voice].speak(phonemes, voice, take)
        starts = word_starts(text, phonemes, ACCENTS[voice])
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, samples=samples, edges=edges, phonemes=phonemes, starts=starts)
        partial.rename(path)
