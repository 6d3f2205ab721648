"""Cuts a sentence into captions, and places their lines in the frame. All three renderers draw this layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from film_style import CaptionStyle, Style
from narrator import Word

SAFE_WIDTH = 0.84  # of the frame, which leaves room for a box and a pop
LINE_LETTERS = 32
SHORTEST = 0.14  # seconds: a briefer word shares a caption with the next
FADE = 0.12  # seconds
POP = ((0.0, 0.7), (0.07, 1.1), (0.14, 1.0))  # seconds and scale


@dataclass(frozen=True)
class Caption:
    words: tuple[Word, ...]
    start: float
    end: float
    look: CaptionStyle
    wrapped: bool = True

    @property
    def text(self) -> str:
        return text_of(self.words)

    def shifted(self, seconds: float) -> "Caption":
        words = tuple(word.shifted(seconds) for word in self.words)
        return replace(self, words=words, start=self.start + seconds, end=self.end + seconds)

    def turns(self) -> list[tuple[int, float, float]]:
        """Each word's number, and the stretch of the caption in which it is the current word."""
        starts = [min(max(word.start, self.start), self.end) for word in self.words[1:]]
        stretches = pairwise([self.start, *starts, self.end])
        return [(number, start, end) for number, (start, end) in enumerate(stretches) if end > start]


@dataclass(frozen=True)
class Line:
    words: tuple[Word, ...]
    first: int  # its first word's number in the caption
    size: int
    top: float
    height: float

    @property
    def baseline(self) -> float:
        return self.top + self.height / 2 + 0.34 * self.size


def text_of(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def as_drawn(words: Sequence[Word], look: CaptionStyle) -> tuple[Word, ...]:
    return tuple(replace(word, text=word.text.upper()) if look.capitals else word for word in words)


def width_of(words: Sequence[Word], look: CaptionStyle) -> float:
    return look.face.width(text_of(as_drawn(words, look)), look.size)


def balanced(words: tuple[Word, ...], look: CaptionStyle, room: float, letters: int = 99) -> list[tuple[Word, ...]]:
    """The fewest lines that fit, as even as they can be."""
    spans = {(start, end): width_of(words[start:end], look) for start, end in combinations(range(len(words) + 1), 2)}
    room = max(room, *(spans[number, number + 1] for number in range(len(words))))
    for breaks in range(len(words)):
        splits = [list(pairwise((0, *cuts, len(words)))) for cuts in combinations(range(1, len(words)), breaks)]
        best = min(splits, key=lambda split: sorted((spans[span] for span in split), reverse=True))
        if all(spans[start, end] <= room and len(text_of(words[start:end])) <= letters for start, end in best):
            break
    return [words[start:end] for start, end in best]


def few_words(words: tuple[Word, ...], count: int) -> list[tuple[Word, ...]]:
    groups, first = [], 0
    for number, following in enumerate(words[1:], 1):
        full = number - first >= count or words[number - 1].text[-1] in ",?"
        if full and following.start - words[first].start >= SHORTEST:
            groups.append(words[first:number])
            first = number
    return [*groups, words[first:]]


def captions_of(words: tuple[Word, ...], until: float, look: CaptionStyle, frame_width: int) -> list[Caption]:
    groups = [words]
    if look.grouping == "words":
        groups = few_words(words, look.words)
    elif look.grouping == "line":
        lines = 2 if look.size > 0.07 * frame_width else 1  # large letters would leave one word in a caption
        groups = balanced(words, look, lines * SAFE_WIDTH * frame_width, LINE_LETTERS)
    ends = [group[0].start for group in groups[1:]] + [until]
    return [Caption(group, group[0].start, end, look) for group, end in zip(groups, ends, strict=True)]


def lines_of(caption: Caption, style: Style) -> list[Line]:
    look, room = caption.look, SAFE_WIDTH * style.width
    words = as_drawn(caption.words, look)
    rows, size = [words], look.size
    if caption.wrapped:
        size = min(size, *(look.face.size_for(word.text, room) for word in words))
        rows = balanced(words, replace(look, size=size), room)
    height = size * (1.5 if look.decoration == "box" else 1.3)
    spare, margin = style.height - height * len(rows), look.margin * style.height
    top = {"top": margin, "middle": spare / 2, "bottom": spare - margin}[look.position]
    return [Line(row, sum(map(len, rows[:n])), size, top + n * height, height) for n, row in enumerate(rows)]
