"""What a change between two renders of a film is, and the seconds in which one shows."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from fault_kind import Span
from film_plan import Plan, Scene
from film_style import Style
from picture_track import CROSS_FADE
from sentences import Topic
from word_faults import with_another_digit


@dataclass(frozen=True)
class Change:
    kind: str
    apply: Callable[[Plan, Plan, Random], list[Span]]  # takes before and after, and says when after shows the change
    suits: Callable[[Style, Topic], bool]


def on_screen(scene: Scene, plan: Plan) -> Span:
    overlap = CROSS_FADE / 2 * plan.style.cross_fade
    return scene.start - overlap * (scene is not plan.scenes[0]), scene.end + overlap * (scene is not plan.scenes[-1])


def joined(spans: list[Span]) -> list[Span]:
    runs: list[Span] = []
    for start, end in sorted((round(start, 2), round(end, 2)) for start, end in spans):
        if runs and start <= runs[-1][1]:
            runs[-1] = (runs[-1][0], max(runs[-1][1], end))
        else:
            runs.append((start, end))
    return runs


def has_number(text: str) -> bool:
    return any(map(str.isdigit, text))


def with_another_number(text: str, rng: Random) -> str:
    number = rng.choice(list(re.finditer(r"\d+", text)))
    return text[: number.start()] + with_another_digit(number[0], rng) + text[number.end() :]
