"""Another logo or another photo."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from change_kind import Change, on_screen
from fault_kind import Span
from film_plan import Picture, Plan
from logo_designs import logo_sprite, unlike_logos
from PIL.Image import Image


def with_logo(picture: Picture, plan: Plan, corner: str, sprite_at: Callable[[float], Image | None]) -> Picture:
    top, bottom = plan.free_rows()
    margin = round(0.025 * plan.style.short_side)

    def frame(time: float) -> Image:
        image = picture(time).copy()
        if sprite := sprite_at(time):
            x = margin if "left" in corner else image.width - margin - sprite.width
            y = top + margin if "top" in corner else bottom - margin - sprite.height
            image.paste(sprite, (x, y), sprite)
        return image

    return frame


def logo(before: Plan, after: Plan, rng: Random) -> list[Span]:
    style = before.style
    has_free_bottom = style.family != "slides" and not style.lower_third
    corner = rng.choice(["top left", "top right"] + ["bottom left", "bottom right"] * has_free_bottom)
    height = round(style.short_side * rng.uniform(0.06, 0.085))
    usual, other = (logo_sprite(design, height, style) for design in unlike_logos(rng, 2))
    stand_in = rng.choice((other, None))
    scene = rng.choice(after.scenes)
    start, end = rng.choice(((0.0, after.seconds), (scene.start, scene.end)))

    def sprite_after(time: float) -> Image | None:
        return stand_in if start <= time < end else usual

    before.spoil_picture = lambda picture: with_logo(picture, before, corner, lambda _: usual)
    after.spoil_picture = lambda picture: with_logo(picture, after, corner, sprite_after)
    return [(start, end)]


def photo(before: Plan, after: Plan, rng: Random) -> list[Span]:
    shown = {scene.sentence.photo for scene in before.scenes}
    others = [sentence.photo for sentence in before.phrasebook.monuments.sentences if sentence.photo not in shown]
    scene = rng.choice(after.scenes)
    scene.sentence = replace(scene.sentence, photo=rng.choice(others))
    return [on_screen(scene, after)]


LOGO = Change("logo", logo, lambda style, _: style.family != "screen" and not style.logo)
PHOTO = Change("photo", photo, lambda style, _: style.family == "photos")
