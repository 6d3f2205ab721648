"""Corner logos: an initial on a coloured badge, with or without the name beside it."""

from dataclasses import dataclass
from random import Random

from film_style import Style
from PIL import Image, ImageDraw
from typefaces import SANS, SERIF, Typeface

NAMES = ("Northlight", "Atlas", "Brightly", "Kite", "Orbit", "Verdi", "Moka", "Juno")
COLOURS = ("#dc2626", "#2563eb", "#16a34a", "#9333ea", "#ea580c", "#0891b2", "#db2777")
SHAPES = ("circle", "square", "diamond", "hexagon")
SIDE = 240  # pixels: Pillow's shapes have jagged edges until they are scaled down


@dataclass(frozen=True)
class Logo:
    name: str
    colour: str
    shape: str
    face: Typeface
    shows_name: bool


def unlike_logos(rng: Random, count: int) -> list[Logo]:
    designs = zip(rng.sample(NAMES, count), rng.sample(COLOURS, count), rng.sample(SHAPES, count), strict=True)
    return [Logo(*design, Typeface(rng.choice((*SANS, *SERIF)), True), rng.random() < 0.5) for design in designs]


def draw_badge(draw: ImageDraw.ImageDraw, logo: Logo) -> None:
    middle = SIDE // 2
    if logo.shape in ("circle", "square"):
        draw.rounded_rectangle((0, 0, SIDE, SIDE), middle if logo.shape == "circle" else SIDE // 5, logo.colour)
    else:
        sides, turn = (4, 45) if logo.shape == "diamond" else (6, 0)
        draw.regular_polygon((middle, middle, middle), sides, turn, logo.colour)
    draw.text((middle, middle), logo.name[0], "white", logo.face.sized(round(0.55 * SIDE)), "mm")


def logo_sprite(logo: Logo, height: int, style: Style) -> Image.Image:
    size, left = round(0.55 * SIDE), round(1.2 * SIDE)
    width = round(left + logo.face.width(logo.name, size) + 0.1 * SIDE) if logo.shows_name else SIDE
    sprite = Image.new("RGBA", (width, SIDE))
    draw = ImageDraw.Draw(sprite)
    draw_badge(draw, logo)
    if logo.shows_name:
        ink, outline = ("white", SIDE // 30) if style.family == "photos" else (style.palette.ink, 0)
        font = logo.face.sized(size)
        draw.text((left, SIDE / 2), logo.name, ink, font, "lm", stroke_width=outline, stroke_fill="black")
    return sprite.resize((round(width * height / SIDE), height), Image.Resampling.LANCZOS)
