"""Another word on a card, or another typeface."""

import re
from dataclasses import replace
from random import Random

from change_kind import Change, has_number, on_screen, with_another_number
from fault_kind import Span
from film_plan import Plan, Scene
from film_style import Style
from picture_track import lower_third_span
from typefaces import MONOSPACED, SERIF, Typeface


def with_another_word(text: str, plan: Plan, rng: Random) -> str:
    if has_number(text):
        return with_another_number(text, rng)
    old = rng.choice(list(re.finditer(r"\w{3,}", text)))
    new = rng.choice(plan.phrasebook.stray_words)
    return text[: old.start()] + (new.capitalize() if old[0][0].isupper() else new) + text[old.end() :]


def narrated_span(plan: Plan) -> Span:
    return plan.scenes[0].start, plan.scenes[-1].end


def title_spans(plan: Plan) -> list[Span]:
    card = [(0.0, plan.scenes[0].start)] * plan.style.title_card
    return card + [narrated_span(plan)] * (plan.style.layout == "read_list")


def another_title(plan: Plan, rng: Random) -> list[Span]:
    plan.title = with_another_word(plan.title, plan, rng)
    return title_spans(plan)


def another_heading(plan: Plan, rng: Random) -> list[Span]:
    scene = rng.choice(plan.scenes)
    scene.sentence = replace(scene.sentence, heading=with_another_word(scene.sentence.heading, plan, rng))
    return [lower_third_span(scene) if plan.style.lower_third else on_screen(scene, plan)]


def point_span(number: int, scene: Scene, plan: Plan) -> Span:
    start, end = on_screen(scene, plan)
    return sum(scene.speech) / 2 if number else start, end


def another_point(plan: Plan, rng: Random) -> list[Span]:
    scene = rng.choice(plan.scenes)
    number = rng.randrange(2) if plan.style.layout == "paraphrased" else 0
    points = list(scene.sentence.points)
    points[number] = with_another_word(points[number], plan, rng)
    scene.sentence = replace(scene.sentence, points=tuple(points))
    return [point_span(number, scene, plan)]


def shows_title(style: Style) -> bool:
    return style.title_card or style.layout == "read_list"


def shows_headings(style: Style) -> bool:
    return style.lower_third or style.layout in ("paraphrased", "read", "cards")


def shows_points(style: Style) -> bool:
    return style.layout in ("paraphrased", "cards")


def has_cards(style: Style) -> bool:
    return shows_title(style) or shows_headings(style)


def card_word(before: Plan, after: Plan, rng: Random) -> list[Span]:
    places = {another_title: shows_title, another_heading: shows_headings, another_point: shows_points}
    return rng.choice([alter for alter, is_shown in places.items() if is_shown(after.style)])(after, rng)


def fallback_for(face: Typeface, rng: Random) -> Typeface:
    if face.family in (*SERIF, "URW Bookman"):
        return replace(face, family=rng.choice(("DejaVu Sans", "Liberation Sans")))
    monospaced = [] if face.family in MONOSPACED else ["DejaVu Sans Mono"]
    return replace(face, family=rng.choice(["DejaVu Serif", "Liberation Serif", *monospaced]))


def captions_font(plan: Plan, rng: Random) -> list[Span]:
    """The cues stay as they were cut, since a pipeline does not know that its font is missing."""
    look = plan.captions[0].look
    look = replace(look, face=fallback_for(look.face, rng))
    plan.captions = [replace(caption, look=look) for caption in plan.captions]
    return [(caption.start, caption.end) for caption in plan.captions]


def cards_font(plan: Plan, rng: Random) -> list[Span]:
    style = plan.style = replace(plan.style, face=fallback_for(plan.style.face, rng))
    spans = title_spans(plan) + [(plan.scenes[-1].end, plan.seconds)] * style.end_card
    if style.family == "slides" or style.layout == "web_app" or style.logo:
        spans.append(narrated_span(plan))
    if style.lower_third:
        spans += map(lower_third_span, plan.scenes)
    return spans


def font(before: Plan, after: Plan, rng: Random) -> list[Span]:
    return rng.choice([captions_font] * bool(after.captions) + [cards_font] * has_cards(after.style))(after, rng)


CARD_WORD = Change("card_word", card_word, lambda style, _: has_cards(style))
FONT = Change("font", font, lambda style, _: style.captions is not None or has_cards(style))
