"""Another number or another voice, and a scene more or less."""

from dataclasses import replace
from random import Random

from change_kind import Change, has_number, on_screen, with_another_number
from fault_kind import Span
from film_plan import Plan
from film_style import Style
from sentences import Sentence, Topic

VOICES = {"en": ("john", "ljspeech", "af_heart"), "es": ("ef_dora", "em_alex")}  # Kokoro has only one in French
NOTICED = 0.3  # seconds by which a scene is plainly longer or shorter


def narrate(plan: Plan, take: str = "") -> None:
    for scene in plan.scenes:
        scene.recording = plan.narrator.say(scene.sentence.text, plan.style.voice, take)
    plan.place_scenes(plan.style.pause)


def spoken_number(before: Plan, after: Plan, rng: Random) -> list[Span]:
    pairs = zip(before.scenes, after.scenes, strict=True)
    old, scene = rng.choice([pair for pair in pairs if has_number(pair[0].sentence.text)])
    scene.sentence = replace(scene.sentence, text=with_another_number(scene.sentence.text, rng))
    scene.recording = after.narrator.say(scene.sentence.text, after.style.voice)
    after.place_scenes(after.style.pause)
    if after.style.layout == "read_list":
        return [(scene.start, after.scenes[-1].end)]
    if after.style.layout == "read" or abs(scene.recording.seconds - old.recording.seconds) > NOTICED:
        return [on_screen(scene, after)]
    old_texts = {cue.text for cue in before.cues}
    cues = [cue for cue in after.cues if scene.start <= cue.start < scene.end]
    return [(cue.start, cue.end) for cue in cues if cue.text not in old_texts]


def narrator(before: Plan, after: Plan, rng: Random) -> list[Span]:
    others = [voice for voice in VOICES[before.style.language] if voice != before.style.voice]
    after.style = replace(after.style, voice=rng.choice(others))
    narrate(after)
    return [(0.0, after.seconds)]


def unused_sentences(plan: Plan) -> list[Sentence]:
    topics = (plan.phrasebook.monuments,) if plan.style.family == "photos" else plan.phrasebook.talks
    used = [scene.sentence for scene in plan.scenes]
    return [sentence for topic in topics for sentence in topic.sentences if sentence not in used]


def scene_added(before: Plan, after: Plan, rng: Random) -> list[Span]:
    before.numbers_slides = after.numbers_slides = False
    scene = replace(after.scene_of(rng.choice(unused_sentences(after))), motion_seed=rng.getrandbits(32))
    after.scenes.insert(rng.randint(0, len(after.scenes)), scene)
    after.place_scenes(after.style.pause)
    return [on_screen(scene, after)]


def scene_dropped(before: Plan, after: Plan, rng: Random) -> list[Span]:
    before.numbers_slides = after.numbers_slides = False
    join = after.scenes.pop(rng.randrange(len(after.scenes))).start
    after.place_scenes(after.style.pause)
    return [(join, join)]


def says_a_number(style: Style, topic: Topic) -> bool:
    return any(has_number(sentence.text) for sentence in topic.sentences)


def has_separate_scenes(style: Style, topic: Topic) -> bool:
    """No scene's picture depends on the other scenes."""
    return style.family != "screen" and style.layout not in ("read_list", "changing_ground")


SPOKEN_NUMBER = Change("spoken_number", spoken_number, says_a_number)
NARRATOR = Change("narrator", narrator, lambda style, _: style.language in VOICES)
SCENE_ADDED = Change("scene_added", scene_added, has_separate_scenes)
SCENE_DROPPED = Change("scene_dropped", scene_dropped, has_separate_scenes)
