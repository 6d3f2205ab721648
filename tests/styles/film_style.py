"""Every choice that makes one film look and sound unlike another, drawn at random."""

from dataclasses import dataclass
from random import Random
from typing import TypeVar

from typefaces import DISPLAY, FAMILIES, MONOSPACED, SANS, SERIF, Typeface

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Palette:
    ground: str
    ink: str
    accent: str
    dark: bool


PALETTES = (
    Palette("#000000", "#ffffff", "#ffd60a", True),
    Palette("#0f172a", "#f1f5f9", "#38bdf8", True),
    Palette("#1e1e1e", "#ffffff", "#4ade80", True),
    Palette("#3b0764", "#ffffff", "#fbbf24", True),
    Palette("#064e3b", "#ecfdf5", "#fde047", True),
    Palette("#ffffff", "#111827", "#2563eb", False),
    Palette("#faf3e3", "#292524", "#c2410c", False),
    Palette("#e8f0fb", "#0b2545", "#be123c", False),
    Palette("#ffd93b", "#161616", "#b91c1c", False),
)
SHAPES = {"16:9": (16, 9), "9:16": (9, 16), "1:1": (1, 1), "4:3": (4, 3)}
KARAOKE = ("colour", "box", "sweep")
EFFECTS = {
    "libass": {"plain": 3, "fade": 2, "pop": 2, "colour": 3, "box": 2, "sweep": 3, "typed": 1},
    "drawtext": {"plain": 4, "fade": 2, "typed": 1},
    "browser": {"plain": 2, "fade": 1, "pop": 2, "colour": 2, "box": 2, "typed": 1},
}
LAYOUTS = {
    "photos": {"filled": 4, "fitted": 1},
    "slides": {"paraphrased": 4, "read": 2, "read_list": 1, "cards": 2},
    "screen": {"web_app": 2, "terminal": 1, "code": 1},
    "kinetic": {"one_ground": 1, "changing_ground": 1},
}


@dataclass(frozen=True)
class CaptionStyle:
    renderer: str
    effect: str
    grouping: str  # "words", "line" or "sentence"
    words: int  # in a caption, when they are grouped by words
    position: str
    margin: float  # of the height
    face: Typeface
    size: int  # pixels in an em
    capitals: bool
    decoration: str  # "outline", "box", "shadow" or "bare"
    border: float  # an outline's width, in ems
    box_opacity: float
    fill: str
    highlight: str
    held: bool  # stays up through pauses
    opacity: float = 1.0


@dataclass(frozen=True)
class Style:
    family: str
    layout: str
    language: str
    voice: str
    width: int
    height: int
    frame_rate: str
    codec: str
    container: str
    compression: int  # 0 is the lightest
    captions: CaptionStyle | None
    script: str | None
    palette: Palette
    face: Typeface
    monospaced: Typeface
    motion: str
    cross_fade: bool
    fade_from_black: bool
    title_card: bool
    end_card: bool
    lower_third: bool
    logo: bool
    pause: float  # seconds after a sentence
    voice_level: int  # dBFS, RMS
    music_level: int | None  # dB relative to the voice
    channels: int

    @property
    def short_side(self) -> int:
        return min(self.width, self.height)

    @property
    def maker(self) -> str:
        captions = f"{self.captions.renderer}/{self.captions.effect}" if self.captions else "uncaptioned"
        return f"{self.family}/{captions}"


def weighted(rng: Random, weights: dict[Choice, int]) -> Choice:
    return rng.choices(list(weights), list(weights.values()))[0]


def random_decoration(rng: Random, family: str, palette: Palette) -> str:
    if family == "kinetic":
        return "bare"
    if family == "photos":
        return weighted(rng, {"outline": 5, "box": 3, "shadow": 2})
    if palette.dark:
        return weighted(rng, {"outline": 2, "box": 2, "shadow": 1, "bare": 2})
    return weighted(rng, {"outline": 1, "box": 3, "bare": 2})


def random_highlight(rng: Random, effect: str, decoration: str, palette: Palette) -> str:
    dark_text = decoration == "bare" and not palette.dark
    if effect == "box":
        return rng.choice(("#5eead4", "#f9a8d4") if dark_text else ("#7c3aed", "#dc2626", "#2563eb"))
    return palette.accent if decoration == "bare" else rng.choice(("#ffe600", "#39ff6a", "#22d3ee", "#ff9f1c"))


def random_captions(rng: Random, family: str, palette: Palette, short_side: int) -> CaptionStyle:
    renderer = weighted(rng, {"libass": 5, "drawtext": 2, "browser": 3})
    effect = weighted(rng, EFFECTS[renderer])
    kinetic = family == "kinetic"
    by_words = {"pop": 12, "fade": 0, "typed": 0}.get(effect, 2)
    grouping = weighted(rng, {"words": by_words, "line": 3, "sentence": 0 if kinetic else 3})
    decoration = random_decoration(rng, family, palette)
    size = rng.uniform(0.07, 0.1) if grouping == "words" else rng.uniform(0.05, 0.07)
    position = weighted(rng, {"bottom": 6, "middle": 3 if family == "photos" else 0, "top": 1})
    name = rng.choice(FAMILIES)
    over_detail = family == "photos" and decoration != "box"  # where thin letters are hard to read
    fill = "#ffffff" if effect in KARAOKE else weighted(rng, {"#ffffff": 5, "#ffe94a": 1, "#fff4d6": 1})
    return CaptionStyle(
        renderer=renderer,
        effect=effect,
        grouping=grouping,
        words=rng.randint(2 if effect in KARAOKE else 1, 3),
        position="middle" if kinetic else position,
        margin=round(rng.uniform(0.04, 0.14 if family == "photos" else 0.06), 3),
        face=Typeface(name, name in DISPLAY or rng.random() < 0.7 or over_detail),
        size=round(short_side * (rng.uniform(0.13, 0.18) if kinetic else size)),
        capitals=name != "Lobster Two" and rng.random() < (0.6 if grouping == "words" else 0.15),
        decoration=decoration,
        border=round(rng.uniform(0.07, 0.13), 2),
        box_opacity=rng.choice((0.65, 0.8, 1.0)),
        fill=palette.ink if decoration == "bare" else fill,
        highlight=random_highlight(rng, effect, decoration, palette),
        held=kinetic or rng.random() < 0.4,
    )


def random_voice(rng: Random, language: str, family: str) -> str:
    """Kokoro takes ten times Piper's CPU, so in English it narrates only the photos."""
    english = {"john": 1, "ljspeech": 1, "af_heart": 2 if family == "photos" else 0}
    return {"en": weighted(rng, english), "fr": "ff_siwis", "es": "ef_dora"}[language]


def random_style(rng: Random) -> Style:
    family = weighted(rng, {"photos": 40, "slides": 30, "screen": 20, "kinetic": 10})
    language = weighted(rng, {"en": 4, "fr": 3, "es": 3})
    shape = SHAPES[weighted(rng, {"16:9": 9, "9:16": 2 if family == "screen" else 6, "1:1": 3, "4:3": 2})]
    short_side = weighted(rng, {360: 34, 432: 6, 480: 6, 540: 3, 720: 1})
    width, height = (2 * round(side * short_side / min(shape) / 2) for side in shape)
    palette = rng.choice(PALETTES)
    captioned = rng.random() < {"photos": 0.87, "kinetic": 1}.get(family, 0.65)
    codec = weighted(rng, {"h264": 15, "hevc": 1, "vp9": 1, "vp8": 1, "mpeg4": 2})
    h264_container = weighted(rng, {"mp4": 10, "mov": 1, "mkv": 1, "ts": 1})
    rates = {"12": 1, "15": 6, "20": 2, "24000/1001": 3, "24": 8, "25": 8, "30000/1001": 3, "30": 6, "50": 1, "60": 1}
    return Style(
        family=family,
        layout=weighted(rng, LAYOUTS[family]),
        language=language,
        voice=random_voice(rng, language, family),
        width=width,
        height=height,
        frame_rate=weighted(rng, rates),
        codec=codec,
        container={"h264": h264_container, "hevc": "mp4", "mpeg4": "avi"}.get(codec, "webm"),
        compression=rng.randrange(3),
        captions=random_captions(rng, family, palette, short_side) if captioned else None,
        script=weighted(rng, {None: 10, "srt": 3, "vtt": 2, "ass": 1, "json": 2, "txt": 2}),
        palette=palette,
        face=Typeface(rng.choice(SANS if family == "screen" else (*SANS, *SERIF)), True),
        monospaced=Typeface(rng.choice(MONOSPACED), False),
        motion=rng.choice(("still", "pan", "zoom", "mixed")) if family == "photos" else "still",
        cross_fade=family in ("photos", "slides") and rng.random() < 0.45,
        fade_from_black=family != "kinetic" and rng.random() < 0.2,
        title_card=family != "kinetic" and rng.random() < 0.35,
        end_card=family != "kinetic" and rng.random() < 0.3,
        lower_third=family == "photos" and rng.random() < 0.35,
        logo=family != "screen" and rng.random() < 0.3,
        pause=round(rng.uniform(0.25, 0.55), 2),
        voice_level=rng.randint(-25, -18),
        music_level=rng.choice((None, None, -18, -21, -25)),
        channels=rng.choice((1, 2)),
    )
