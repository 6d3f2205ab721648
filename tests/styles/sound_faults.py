"""Faults in the sound, and a film that ends too soon."""

from dataclasses import replace
from random import Random

from fault_kind import Fault, Span, captioned, narration
from film_plan import Plan, Scene
from film_style import Style
from narrator import Recording, Word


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


def dub(scene: Scene, other: Recording) -> None:
    """The captions keep their words, and are spread over the other recording."""
    pace = other.seconds / scene.recording.seconds
    words = tuple(Word(word.text, word.start * pace, word.end * pace) for word in scene.recording.words)
    scene.recording = replace(other, words=words)


def another_sentence(plan: Plan, rng: Random) -> list[Span]:
    scene = rng.choice(plan.scenes)
    dub(scene, plan.scene_of(rng.choice(plan.phrasebook.unrelated)).recording)
    plan.schedule()
    return [scene.speech]


def sentence_said_twice(plan: Plan, rng: Random) -> list[Span]:
    number = rng.randrange(1, len(plan.scenes))
    dub(plan.scenes[number], plan.scenes[number - 1].recording)
    plan.schedule()
    return [plan.scenes[number].speech]


def another_narration(plan: Plan, rng: Random) -> list[Span]:
    for scene, other in zip(plan.scenes, plan.phrasebook.unrelated, strict=True):
        dub(scene, plan.scene_of(other).recording)
    plan.schedule()
    return [narration(plan)]


def too_quiet(plan: Plan, rng: Random) -> list[Span]:
    plan.gain = rng.uniform(-52, -45) - plan.style.voice_level
    return [(0, plan.seconds)]


def clipped(plan: Plan, rng: Random) -> list[Span]:
    plan.gain = rng.uniform(4, 8) - plan.style.voice_level
    return [(0, plan.seconds)]


def ends_in_a_word(plan: Plan, rng: Random) -> list[Span]:
    word = max(plan.scenes[-1].words[1:-2], key=lambda word: word.end - word.start)
    plan.seconds = (word.start + word.end) / 2
    return [(plan.seconds - 1, plan.seconds)]


def script_has_narration(style: Style) -> bool:
    return style.script in ("json", "txt")


def words_are_known(style: Style) -> bool:
    return captioned(style) or script_has_narration(style)


SOUND_FAULTS = (
    Fault("voice_missing", one_scene_unspoken, (words_are_known,)),
    Fault("voice_missing", voice_stops, (words_are_known,)),
    Fault("voice_missing", no_voice_at_all, (script_has_narration,)),
    Fault("voice_mismatch", another_sentence, (words_are_known,)),
    Fault("voice_mismatch", sentence_said_twice, (words_are_known,)),
    Fault("voice_mismatch", another_narration, (words_are_known,)),
    Fault("sound_level", too_quiet),
    Fault("sound_level", clipped),
    Fault("film_truncated", ends_in_a_word),
)
