"""Captions drawn by the browser, and laid over the picture."""

from html import escape

import numpy as np
from browser_sheet import Browser
from caption_layout import FADE, POP, Caption, lines_of
from film_plan import Picture
from film_style import Style
from PIL import Image

PADDING = 12  # pixels above and below the lines, for shadows
BY_WORD = ("colour", "box", "typed")


def word_css(caption: Caption, number: int, current: int) -> str:
    look = caption.look
    if look.effect == "typed" and number > current:
        return "visibility:hidden"
    if look.effect == "colour" and number == current:
        return f"color:{look.highlight}"
    if look.effect == "box" and number == current:
        return f"background:{look.highlight};border-radius:.2em;padding:0 .14em;margin:0 -.14em"
    return ""


def caption_html(caption: Caption, current: int, style: Style) -> str:
    look = caption.look
    lines = lines_of(caption, style)
    decorations = {
        "outline": f"-webkit-text-stroke:{2 * look.border}em #000;paint-order:stroke fill",
        "box": f"background:rgba(0,0,0,{look.box_opacity});border-radius:.3em;padding:0 .45em",
        "shadow": "text-shadow:0 0 .12em #000,0 .06em .2em #000,0 .06em .35em #000",
        "bare": "",
    }
    rows = []
    for line in lines:
        words = enumerate(line.words, line.first)
        rows.append(
            " ".join(f'<span style="{word_css(caption, n, current)}">{escape(w.text)}</span>' for n, w in words)
        )
    css = f"{look.face.css()}font-size:{lines[0].size}px;line-height:{lines[0].height}px;color:{look.fill}"
    return f'<div style="{css};opacity:{look.opacity};{decorations[look.decoration]}">{"<br>".join(rows)}</div>'


def animated(sprite: Image.Image, caption: Caption, time: float) -> Image.Image:
    age = time - caption.start
    if caption.look.effect == "pop" and age < POP[-1][0]:
        scale = float(np.interp(age, *zip(*POP, strict=True)))
        return sprite.resize((round(sprite.width * scale), round(sprite.height * scale)))
    opacity = min(age, caption.end - time) / FADE
    if caption.look.effect == "fade" and opacity < 1:
        sprite = sprite.copy()
        sprite.putalpha(sprite.getchannel("A").point(lambda level: round(level * opacity)))
    return sprite


def with_browser_captions(picture: Picture, captions: list[Caption], style: Style, browser: Browser) -> Picture:
    states = []
    tallest = 0.0
    for caption in captions:
        lines = lines_of(caption, style)
        height = lines[0].height * len(lines)
        tallest = max(tallest, height)
        turns = caption.turns() if caption.look.effect in BY_WORD else [(0, caption.start, caption.end)]
        states += [(caption, current, start, end, lines[0].top + height / 2) for current, start, end in turns]
    css = "section{display:flex;align-items:center;justify-content:center;text-align:center;white-space:nowrap}"
    cells = [caption_html(caption, current, style) for caption, current, *_ in states]
    sprites = browser.draw(cells, css, style.width, round(tallest) + 2 * PADDING)

    def frame(time: float) -> Image.Image:
        image = picture(time)
        for (caption, _, start, end, middle), drawn in zip(states, sprites, strict=True):
            if start <= time < end:
                sprite = animated(drawn, caption, time)
                image = image.copy()
                image.paste(sprite, ((style.width - sprite.width) // 2, round(middle - sprite.height / 2)), sprite)
        return image

    return frame
