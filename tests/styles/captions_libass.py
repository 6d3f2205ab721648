"""Captions as an ASS file for libass to burn in."""

from pathlib import Path

from caption_layout import FADE, POP, Caption, Line, lines_of, text_of
from film_style import CaptionStyle, Style
from typefaces import libass_extent

STYLE_FIELDS = "Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BackColour, Bold, BorderStyle, Alignment"
HIDDEN = r"\alpha&HFF&"


def colour(rgb: str) -> str:
    return f"&H{rgb[5:7]}{rgb[3:5]}{rgb[1:3]}&"


def alpha(opacity: float) -> str:
    return f"&H{round(255 * (1 - opacity)):02X}&"


def dialogue(start: float, end: float, text: str, style: str = "Default", layer: int = 0) -> str:
    times = (f"0:{centis // 6000:02}:{centis % 6000 / 100:05.2f}" for centis in (round(start * 100), round(end * 100)))
    return f"Dialogue: {layer},{','.join(times)},{style},,0,0,0,,{text}\n"


def document(style: Style, events: list[str]) -> str:
    return (
        f"[Script Info]\nScriptType: v4.00+\nPlayResX: {style.width}\nPlayResY: {style.height}\n"
        "WrapStyle: 2\nScaledBorderAndShadow: yes\nKerning: yes\n\n"
        f"[V4+ Styles]\nFormat: {STYLE_FIELDS}\n"
        "Style: Default,Arial,24,&H00FFFFFF,&H00000000,&H00000000,0,1,2\n"
        "Style: Box,Arial,24,&H00FFFFFF,&H00000000,&H00000000,0,3,2\n\n"
        "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n" + "".join(events)
    )


def escaped(text: str) -> str:
    return text.replace("{", r"\{").replace("}", r"\}")


def placement(line: Line, look: CaptionStyle, style: Style) -> str:
    ascent, descent = libass_extent(look.face)
    tags = rf"\pos({style.width / 2},{line.baseline + descent * line.size:.1f})"
    tags += rf"\fn{look.face.family}\b{look.face.bold:d}\fs{line.size * (ascent + descent):.1f}"
    if look.effect == "fade":
        tags += rf"\fad({FADE * 1000:.0f},{FADE * 1000:.0f})"
    if look.effect == "pop":
        since = 0.0
        for time, scale in POP:
            size = rf"\fscx{scale * 100:.0f}\fscy{scale * 100:.0f}"
            tags += rf"\t({since * 1000:.0f},{time * 1000:.0f},{size})" if time else size
            since = time
    return tags


def lettering(line: Line, look: CaptionStyle) -> str:
    decorations = {
        "outline": rf"\bord{look.border * line.size:.1f}",
        "shadow": rf"\bord{0.03 * line.size:.1f}\shad{0.08 * line.size:.1f}",
    }
    return rf"\1c{colour(look.fill)}\alpha{alpha(look.opacity)}" + decorations.get(look.decoration, r"\bord0")


def marked(line: Line, current: int, before: str, now: str, after: str) -> str:
    """The line with one set of tags on the words before the current one, one on it, and one on the rest."""
    pieces = []
    for number, word in enumerate(line.words, line.first):
        tags = before if number < current else now if number == current else after
        pieces.append(f"{{{tags}}}{escaped(word.text)}{{{before if number < current else after}}}")
    return " ".join(pieces)


def swept(line: Line, caption: Caption) -> str:
    text = rf"{{\2c{colour(caption.look.fill)}\1c{colour(caption.look.highlight)}}}"
    time = round(caption.start * 100)
    for word in line.words:
        start = max(time, round(word.start * 100))
        end = max(start, round(word.end * 100))
        text += rf"{{\k{start - time}}}{{\kf{end - start}}}{escaped(word.text)} "
        time = end
    return text.rstrip()


def line_events(line: Line, caption: Caption, style: Style) -> list[str]:
    look = caption.look
    place = placement(line, look, style)
    letters = f"{{{place}{lettering(line, look)}}}"
    box = rf"{{{place}{HIDDEN}\xbord{0.2 * line.size:.1f}\ybord{0.05 * line.size:.1f}}}"
    whole = escaped(text_of(line.words))
    fill, shown = rf"\1c{colour(look.fill)}", rf"\alpha{alpha(look.opacity)}"
    events = []
    if look.decoration == "box":
        events.append(dialogue(caption.start, caption.end, rf"{box}{{\3a{alpha(look.box_opacity)}}}{whole}", "Box"))
    if look.effect not in ("colour", "typed"):
        text = swept(line, caption) if look.effect == "sweep" else whole
        events.append(dialogue(caption.start, caption.end, letters + text, layer=2))
    for current, start, end in caption.turns():
        if look.effect == "colour":
            text = marked(line, current, fill, rf"\1c{colour(look.highlight)}", fill)
            events.append(dialogue(start, end, letters + text, layer=2))
        elif look.effect == "typed":
            events.append(dialogue(start, end, letters + marked(line, current, shown, shown, HIDDEN), layer=2))
        elif look.effect == "box":
            text = marked(line, current, HIDDEN, rf"\3a&H00&\3c{colour(look.highlight)}", HIDDEN)
            events.append(dialogue(start, end, box + text, "Box", layer=1))
    return events


def libass_filter(captions: list[Caption], style: Style, folder: Path) -> str:
    lines = [(line, caption) for caption in captions for line in lines_of(caption, style)]
    events = [event for line, caption in lines for event in line_events(line, caption, style)]
    (folder / "captions.ass").write_text(document(style, events), encoding="utf-8")
    return "ass=captions.ass"
