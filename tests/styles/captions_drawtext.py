"""Captions as a chain of ffmpeg's drawtext filters."""

from pathlib import Path

from caption_layout import FADE, Caption, Line, lines_of, text_of
from film_style import Style


def options(line: Line, caption: Caption, style: Style) -> str:
    look = caption.look
    shadow = max(1, round(0.08 * line.size))
    decorations = {
        "outline": f":borderw={max(1, round(look.border * line.size))}",
        "box": f":box=1:boxcolor=black@{look.box_opacity}:boxborderw={round(0.22 * line.size)}",
        "shadow": f":borderw=1:bordercolor=black@0.6:shadowx={shadow}:shadowy={shadow}",
        "bare": "",
    }
    fade = f":alpha='min(1,min(t-{caption.start:.3f},{caption.end:.3f}-t)/{FADE})'" if look.effect == "fade" else ""
    left = round((style.width - look.face.width(text_of(line.words), line.size)) / 2)
    return (
        f"fontfile='{look.face.path}':fontsize={line.size}:fontcolor={look.fill}@{look.opacity}:expansion=none"
        f":x={left if look.effect == 'typed' else '(w-text_w)/2'}:y={round(line.baseline)}-ascent"
        f"{decorations[look.decoration]}{fade}"
    )


def states(line: Line, caption: Caption) -> list[tuple[str, float, float]]:
    if caption.look.effect != "typed":
        return [(text_of(line.words), caption.start, caption.end)]
    begun = [turn for turn in caption.turns() if turn[0] >= line.first]
    return [(text_of(line.words[: current + 1 - line.first]), start, end) for current, start, end in begun]


def drawtext_filter(captions: list[Caption], style: Style, folder: Path) -> str:
    filters: list[str] = []
    for caption in captions:
        for line in lines_of(caption, style):
            for text, start, end in states(line, caption):
                name = f"line{len(filters)}.txt"
                (folder / name).write_text(text, encoding="utf-8")
                shown = f"gte(t,{start:.3f})*lt(t,{end:.3f})"
                filters.append(f"drawtext=textfile={name}:{options(line, caption, style)}:enable='{shown}'")
    return ",".join(filters)
