"""Faults in the sound, and a film that ends too soon."""

import subprocess
from dataclasses import replace
from random import Random

import numpy as np
from fault_kind import Fault, Span, narration, script_has_narration, words_are_known
from film_plan import Plan, Scene
from film_style import Style
from narrator import Recording, Word
from neural_voices import RATE


def mute(scenes: list[Scene]) -> list[Span]:
    for scene in scenes:
        scene.muted = True
    return [(scenes[0].voice_start, scenes[-1].speech[1])]


def one_scene_unspoken(plan: Plan, rng: Random) -> list[Span]:
    return mute([rng.choice(plan.scenes[1:])])


def voice_stops(plan: Plan, rng: Random) -> list[Span]:
    return mute(plan.scenes[1:])


def no_voice_at_all(plan: Plan, rng: Random) -> list[Span]:
    return mute(plan.scenes)


def too_quiet(plan: Plan, rng: Random) -> list[Span]:
    plan.gain = rng.uniform(-52, -45) - plan.style.voice_level
    return [(0, plan.seconds)]


def clipped(plan: Plan, rng: Random) -> list[Span]:
    plan.gain = rng.uniform(4, 8) - plan.style.voice_level
    return [(0, plan.seconds)]


def one_scene_louder(plan: Plan, rng: Random) -> list[Span]:
    odd, difference = rng.choice(plan.scenes), rng.uniform(13, 17)
    odd.gain = difference * rng.choice((1, -1))
    return [narration(plan)]


def one_ear(plan: Plan, rng: Random) -> list[Span]:
    plan.channel_gains = rng.choice(((1.0, 0.0), (0.0, 1.0)))
    return [(0, plan.seconds)]


def channels_cancel(plan: Plan, rng: Random) -> list[Span]:
    plan.channel_gains = (1.0, -1.0)
    return [(0, plan.seconds)]


def music_over_the_voice(plan: Plan, rng: Random) -> list[Span]:
    plan.style = replace(plan.style, music_level=rng.randint(5, 10))
    plan.has_dense_music = True
    return [narration(plan)]


def sped_up(recording: Recording, pace: float) -> Recording:
    raw = f"-f f32le -ar {RATE}"
    command = f"ffmpeg -v error {raw} -i - -af atempo={pace} {raw} -".split()
    samples = np.frombuffer(subprocess.check_output(command, input=recording.samples.tobytes()), np.float32)
    words = tuple(Word(word.text, word.start / pace, word.end / pace) for word in recording.words)
    return Recording(samples, words, recording.run_up / pace)


def gabbled(plan: Plan, rng: Random) -> list[Span]:
    scene = rng.choice(plan.scenes)
    scene.recording = sped_up(scene.recording, rng.uniform(2.1, 2.5))
    plan.schedule()
    return [scene.speech]


def spoken_over(plan: Plan, rng: Random) -> list[Span]:
    """A line is longer than its scene, so the next one begins before it is over."""
    number = rng.randrange(len(plan.scenes) - 1)
    scene, following = plan.scenes[number : number + 2]
    scene.voice_start = following.voice_start + rng.uniform(1.3, 1.8) - scene.recording.seconds
    return [(following.voice_start, scene.speech[1])]


def long_silence(plan: Plan, rng: Random) -> list[Span]:
    plan.schedule(tail=rng.uniform(6, 8))
    return [(narration(plan)[1], plan.seconds)]


def ends_in_a_word(plan: Plan, rng: Random) -> list[Span]:
    word = max(plan.scenes[-1].words[1:-2], key=lambda word: word.end - word.start)
    plan.seconds = (word.start + word.end) / 2
    return [(plan.seconds - 1, plan.seconds)]


def stereo(style: Style) -> bool:
    return style.channels == 2


def no_music(style: Style) -> bool:
    return style.music_level is None


SOUND_FAULTS = (
    Fault("voice_missing", one_scene_unspoken, (words_are_known,)),
    Fault("voice_missing", voice_stops, (words_are_known,)),
    Fault("voice_missing", no_voice_at_all, (script_has_narration,)),
    Fault("sound_level", too_quiet),
    Fault("sound_level", clipped),
    Fault("sound_level", one_scene_louder),
    Fault("sound_level", one_ear, (stereo,)),
    Fault("sound_level", channels_cancel, (stereo,)),
    Fault("voice_unclear", music_over_the_voice, (words_are_known,)),
    Fault("voice_unclear", gabbled, (words_are_known,)),
    Fault("voice_unclear", spoken_over, (words_are_known,)),
    Fault("dead_air", long_silence, (no_music,)),
    Fault("film_truncated", ends_in_a_word),
)
