"""The picture under the captions: shots joined by cuts or cross-fades, with cards, lower thirds and a logo."""

from random import Random

from browser_sheet import Browser
from film_plan import Label, Picture, Plan, Scene
from film_style import PALETTES, Style
from photo_shots import photo_shot
from PIL import Image, ImageDraw
from screen_shots import screen_recording
from slide_shots import slide_shots

CROSS_FADE = 0.4  # seconds, as is a fade from black
BRANDS = ("NORTHLIGHT", "atlas.tv", "@dailybrief", "Studio 9")


def flat(style: Style, colour: str) -> Image.Image:
    return Image.new("RGB", (style.width, style.height), colour)


def still(image: Image.Image) -> Picture:
    return lambda _: image


def card(style: Style, title: str, byline: str, scale: float) -> Picture:
    image = flat(style, style.palette.ground)
    size = min(round(scale * style.short_side), style.face.size_for(title, 0.85 * style.width))
    x, y = style.width / 2, 0.47 * style.height
    draw = ImageDraw.Draw(image)
    draw.text((x, y), title, style.palette.ink, style.face.sized(size), "mm")
    draw.text((x, y + size), byline, style.palette.accent, style.face.sized(style.short_side // 22), "ma")
    return still(image)


def scene_shots(plan: Plan, rng: Random, browser: Browser) -> list[Picture]:
    style = plan.style
    if style.family == "photos":
        return [photo_shot(scene, plan, rng) for scene in plan.scenes]
    if style.family == "slides":
        return slide_shots(plan, rng, browser)
    if style.family == "screen":
        return [screen_recording(plan, rng, browser)] * len(plan.scenes)
    grounds = [style.palette.ground] * len(plan.scenes)
    if style.layout == "changing_ground":
        grounds = rng.sample([other.ground for other in PALETTES if other.dark == style.palette.dark], len(grounds))
    return [still(flat(style, ground)) for ground in grounds]


def joined(plan: Plan, shots: list[Picture]) -> Picture:
    def frame(time: float) -> Image.Image:
        for number, scene in enumerate(plan.scenes[1:]):
            share = (time - scene.start) / CROSS_FADE + 0.5
            if plan.style.cross_fade and 0 < share < 1:
                return Image.blend(shots[number](time), shots[number + 1](time), share)
        return shots[sum(time >= scene.start for scene in plan.scenes[1:])](time)

    return frame


def lower_third_span(scene: Scene) -> tuple[float, float]:
    return scene.start + 0.3, scene.end - 0.3


def branding(plan: Plan, brand: str) -> list[Label]:
    style = plan.style
    top, bottom = plan.free_rows()
    margin = 0.045 * style.short_side
    labels = []
    if style.logo:
        size, plate = style.short_side // 28, style.family == "photos"
        labels.append(Label(brand, size, style.width - margin, top + margin, "rt", 0, plan.seconds, plate))
    if style.lower_third:
        for scene in plan.scenes:
            shown = lower_third_span(scene)
            labels.append(
                Label(scene.sentence.heading, style.short_side // 19, 2 * margin, bottom - margin, "ld", *shown)
            )
    return labels


def sprite_of(label: Label, style: Style) -> tuple[Image.Image, tuple[int, int]]:
    layer = Image.new("RGBA", (style.width, style.height))
    draw, font, place = ImageDraw.Draw(layer), style.face.sized(label.size), (label.x, label.y)
    if label.plate:
        left, top, right, bottom = draw.textbbox(place, label.text, font, label.anchor)
        pad = 0.35 * label.size
        draw.rectangle((left - 2 * pad, top - pad, right + pad, bottom + pad), style.palette.ground)
        draw.rectangle((left - 2 * pad, top - pad, left - 1.3 * pad, bottom + pad), style.palette.accent)
    ink = style.palette.ink if label.opacity is None else (255, 255, 255, round(255 * label.opacity))
    draw.text(place, label.text, ink, font, label.anchor)
    box = layer.getbbox()
    assert box is not None
    return layer.crop(box), box[:2]


def labelled(picture: Picture, labels: list[Label], style: Style) -> Picture:
    sprites = [(label, *sprite_of(label, style)) for label in labels]

    def frame(time: float) -> Image.Image:
        image = picture(time).copy()
        for label, sprite, corner in sprites:
            if label.start <= time < label.end:
                image.paste(sprite, corner, sprite)
        return image

    return frame if labels else picture


def picture_of(plan: Plan, rng: Random, browser: Browser) -> Picture:
    style, brand = plan.style, rng.choice(BRANDS)
    shots = scene_shots(plan, rng, browser)
    for number, scene in enumerate(plan.scenes):
        if scene.error_card:
            shots[number] = card(style, scene.error_card, "", 0.08)
    body = labelled(joined(plan, shots), branding(plan, brand) + plan.labels, style)
    title = card(style, plan.title, rng.choice((brand, "")), rng.uniform(0.07, 0.14))
    farewell = card(style, rng.choice(plan.phrasebook.farewells), rng.choice((brand, "")), rng.uniform(0.06, 0.1))

    def frame(time: float) -> Image.Image:
        shot = title if time < plan.scenes[0].start else farewell if time >= plan.scenes[-1].end else body
        if style.fade_from_black and time < CROSS_FADE:
            return Image.blend(flat(style, "black"), shot(time), time / CROSS_FADE)
        return shot(time)

    return plan.spoil_picture(frame) if plan.spoil_picture else frame
