"""A voice that says other words than are written."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from fault_kind import Fault, Span, narration, script_has_narration, words_are_known
from film_plan import Plan, Scene
from film_style import Style
from narrator import Recording, Word

SHORTEST_CLAUSE = 12  # letters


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


def misread(plan: Plan, scene: Scene, change: Callable[[list[str]], list[str]]) -> list[Span]:
    said = " ".join(change(scene.sentence.text.split()))
    dub(scene, plan.narrator.say(said, plan.style.voice))
    plan.schedule()
    return [(scene.voice_start, scene.end)]


def with_another_digit(digits: str, rng: Random) -> str:
    place = len(digits) - rng.randint(1, min(2, len(digits)))
    other = rng.choice([digit for digit in "23456789" if digit != digits[place]])
    return digits[:place] + other + digits[place + 1 :]


def another_number(plan: Plan, rng: Random) -> list[Span]:
    def changed(number: re.Match[str]) -> str:
        return with_another_digit(number[0], rng)

    scene = rng.choice([scene for scene in plan.scenes if re.search(r"\d", scene.sentence.text)])
    return misread(plan, scene, lambda words: [re.sub(r"\d+", changed, word) for word in words])


def clause_skipped(plan: Plan, rng: Random) -> list[Span]:
    def without_a_clause(words: list[str]) -> list[str]:
        runs = [(start, start + count) for count in (3, 4) for start in range(1, len(words) - count + 1)]
        start, end = rng.choice([run for run in runs if len("".join(words[run[0] : run[1]])) >= SHORTEST_CLAUSE])
        return words[:start] + words[end:]

    return misread(plan, max(plan.scenes, key=lambda scene: len(scene.words)), without_a_clause)


def clause_added(plan: Plan, rng: Random) -> list[Span]:
    clause = rng.choice(plan.phrasebook.stray_clauses)
    return misread(plan, rng.choice(plan.scenes), lambda words: [*words[:3], clause, *words[3:]])


def phrase_looped(plan: Plan, rng: Random) -> list[Span]:
    def with_a_loop(words: list[str]) -> list[str]:
        phrase = " ".join(words[-3:]).rstrip(".")
        return [*words[:-3], f"{phrase}, {phrase}, {phrase}."]

    return misread(plan, rng.choice(plan.scenes), with_a_loop)


def stars_read(plan: Plan, rng: Random) -> list[Span]:
    def with_stars(words: list[str]) -> list[str]:
        stars, place = [plan.phrasebook.star] * rng.randint(1, 2), rng.randrange(1, len(words) - 1)
        return [*words[:place], *stars, words[place], *stars, *words[place + 1 :]]

    return misread(plan, rng.choice(plan.scenes), with_stars)


def label_read(plan: Plan, rng: Random) -> list[Span]:
    return misread(plan, plan.scenes[0], lambda words: [rng.choice(plan.phrasebook.labels), *words])


def emoji_read(plan: Plan, rng: Random) -> list[Span]:
    return misread(plan, rng.choice(plan.scenes), lambda words: [*words, rng.choice(plan.phrasebook.emoji) + "."])


def hashtags_read(plan: Plan, rng: Random) -> list[Span]:
    tags = [f"hashtag {word}" for word in rng.sample(plan.phrasebook.stray_words, 2)]
    return misread(plan, plan.scenes[-1], lambda words: [*words, " ".join(tags) + "."])


def has_numbers(style: Style) -> bool:
    """Every talk and demo has a number in digits, and only some of the monuments do."""
    return style.family != "photos"


def over_music(style: Style) -> bool:
    return style.music_level is not None


WORD_FAULTS = (
    Fault("voice_mismatch", another_sentence, (words_are_known,)),
    Fault("voice_mismatch", sentence_said_twice, (words_are_known,)),
    Fault("voice_mismatch", another_narration, (words_are_known,)),
    Fault("voice_mismatch", another_number, (words_are_known, has_numbers, over_music)),
    Fault("voice_mismatch", clause_added, (script_has_narration, over_music)),
    Fault("voice_mismatch", phrase_looped, (words_are_known, over_music)),
    Fault("voice_missing", clause_skipped, (words_are_known, over_music)),
    Fault("voice_reads_markup", stars_read, (over_music,)),
    Fault("voice_reads_markup", label_read, (over_music,)),
    Fault("voice_reads_markup", emoji_read, (over_music,)),
    Fault("voice_reads_markup", hashtags_read, (over_music,)),
)
