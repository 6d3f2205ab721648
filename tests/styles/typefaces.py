"""The fonts of packages.txt, and their measurements."""

import logging
import subprocess
from dataclasses import dataclass
from functools import cache

from fontTools.ttLib import TTFont
from PIL import ImageFont

logging.getLogger("fontTools").setLevel(logging.ERROR)  # it complains of some fonts' dates

MONOSPACED = ("DejaVu Sans Mono", "JetBrains Mono", "Liberation Mono", "PT Mono")
SANS = (
    *("Cabin", "Carlito", "DejaVu Sans", "Gillius ADF", "Inter", "Karla", "Lato", "Liberation Sans", "Manrope"),
    *("Nimbus Sans", "Open Sans", "PT Sans", "PT Sans Caption", "Roboto", "URW Gothic"),
)
NARROW = ("Liberation Sans Narrow", "Nimbus Sans Narrow", "PT Sans Narrow", "Roboto Condensed")
SERIF = ("C059", "Caladea", "DejaVu Serif", "Liberation Serif", "Nimbus Roman", "P052", "PT Serif")
DISPLAY = ("Bebas Neue", "Comfortaa", "Comic Neue", "League Spartan", "Lobster Two", "Quicksand", "URW Bookman")
FAMILIES = (*SANS, *NARROW, *SERIF, *DISPLAY, *MONOSPACED)


@dataclass(frozen=True)
class Typeface:
    family: str
    bold: bool

    @property
    def path(self) -> str:
        return font_file(self)

    def sized(self, size: int) -> ImageFont.FreeTypeFont:
        return sized_font(self.path, size)

    def width(self, text: str, size: int) -> float:
        return float(self.sized(size).getlength(text))

    def size_for(self, text: str, width: float) -> int:
        """The largest size at which the text is no wider than `width`."""
        return int(200 * width / self.width(text, 200))

    def css(self) -> str:
        return f"font-family:'{self.family}';font-weight:{700 if self.bold else 400};"


@cache
def font_file(face: Typeface) -> str:
    pattern = f"{face.family}:{'bold' if face.bold else 'regular'}"
    matches = subprocess.check_output(["fc-match", "--all", "-f", "%{family}\t%{file}\n", pattern], text=True)
    # Some families are also installed as Type 1, which has none of the metrics that libass uses.
    families, path = next(match for match in matches.splitlines() if match.endswith((".otf", ".ttf"))).split("\t")
    if face.family not in families.split(","):
        raise SystemExit(f"The font {face.family} is missing. Install the packages in tests/styles/packages.txt.")
    return path


@cache
def sized_font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@cache
def libass_extent(face: Typeface) -> tuple[float, float]:
    """Ascent and descent in ems. libass takes their sum, and not the em, as a font's size."""
    font = TTFont(face.path, lazy=True)
    em = font["head"].unitsPerEm
    return font["OS/2"].usWinAscent / em, font["OS/2"].usWinDescent / em
