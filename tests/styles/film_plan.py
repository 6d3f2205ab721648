"""A film before it is drawn: its scenes, captions and script, which a fault may then alter."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from caption_layout import Caption, captions_of, lines_of
from film_style import Style, random_captions
from narrator import Narrator, Recording, Word
from PIL.Image import Image
from sentences import PHRASEBOOKS, Phrasebook, Sentence, Topic

CARD = 1.3  # seconds
BREATH = 0.2  # seconds between a scene's start and its first word
SHORTEST, LONGEST = 8.0, 14.0

Picture = Callable[[float], Image]  # the frame at a time of the film


@dataclass
class Scene:
    sentence: Sentence
    recording: Recording
    start: float = 0.0
    end: float = 0.0
    voice_start: float = 0.0
    muted: bool = False
    gain: float = 0.0  # dB
    mirrored: bool = False
    zoom: float = 1.0
    heading_overflows: bool = False
    error_card: str = ""
    second_heading: str = ""  # drawn in the same place
    source_lines: int | None = None  # of a photo that is a thumbnail
    is_stretched: bool = False
    motion_seed: int | None = None  # keeps a photo's motion when other scenes come and go

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word.shifted(self.voice_start) for word in self.recording.words)

    @property
    def speech(self) -> tuple[float, float]:
        return self.voice_start, self.voice_start + self.recording.seconds


@dataclass(frozen=True)
class Label:
    """Text over the picture that is no caption."""

    text: str
    size: int
    x: float
    y: float
    anchor: str  # as Pillow names them
    start: float
    end: float
    plate: bool = True
    opacity: float | None = None  # of white letters, in place of the palette's ink


@dataclass
class Plan:
    style: Style
    title: str
    scenes: list[Scene]
    narrator: Narrator
    seconds: float = 0.0
    cues: list[Caption] = field(default_factory=list)  # in the script
    captions: list[Caption] = field(default_factory=list)  # in the picture
    labels: list[Label] = field(default_factory=list)
    spoil_picture: Callable[[Picture], Picture] | None = None
    picture_ends: float | None = None
    gain: float = 0.0  # dB
    has_dense_music: bool = False
    channel_gains: tuple[float, ...] = (1.0,)
    spec: dict[str, object] = field(default_factory=dict)  # as in frameaudit.toml
    numbers_slides: bool = True
    # Another render from the same template, which leaves room for the captions, slides and peaks of both.
    sibling: "Plan | None" = field(default=None, repr=False, compare=False)

    @property
    def phrasebook(self) -> Phrasebook:
        return PHRASEBOOKS[self.style.language]

    def scene_of(self, sentence: Sentence) -> Scene:
        return Scene(sentence, self.narrator.say(sentence.text, self.style.voice))

    def schedule(self, lead: float = 0.0, tail: float = 0.0) -> None:
        """Times the scenes and their captions. `lead` and `tail` are extra seconds before and after the narration."""
        narration = sum(BREATH + scene.recording.seconds + self.style.pause for scene in self.scenes)
        cards = (LONGEST - lead - narration - tail) // CARD
        title_card = self.style.title_card and cards >= 1
        end_card = self.style.end_card and cards >= 1 + title_card
        self.style = replace(self.style, title_card=title_card, end_card=end_card)
        pause = self.style.pause + max(0.0, SHORTEST - narration) / len(self.scenes)
        self.place_scenes(pause, lead, tail)

    def place_scenes(self, pause: float, lead: float = 0.0, tail: float = 0.0) -> None:
        time = CARD * self.style.title_card
        for scene in self.scenes:
            scene.start = time
            scene.voice_start = time + BREATH + (lead if scene is self.scenes[0] else 0)
            time = scene.end = scene.speech[1] + pause
        self.scenes[-1].end += tail
        self.seconds = self.scenes[-1].end + CARD * self.style.end_card
        self.cues = self.cut_into_cues(pause)
        self.captions = list(self.cues) if self.style.captions else []

    def cut_into_cues(self, pause: float) -> list[Caption]:
        look = self.style.captions
        if look is None:
            any_look = random_captions(Random(0), "slides", self.style.palette, self.style.short_side)
            look = replace(any_look, grouping="sentence", effect="plain")
        cues = []
        for scene in self.scenes:
            held = pause if scene is self.scenes[-1] else pause + BREATH
            cues += captions_of(scene.words, scene.speech[1] + (held if look.held else 0.2), look, self.style.width)
        return cues

    def free_rows(self) -> tuple[int, int]:
        """The top and bottom of the part of the frame that captions at its edge leave free."""
        captions = self.captions + (self.sibling.captions if self.sibling else [])
        lines = [line for caption in captions for line in lines_of(caption, self.style)]
        gap = 0.025 * self.style.height
        position = self.captions[0].look.position if lines else "middle"
        if position == "top":
            return round(max(line.top + line.height for line in lines) + gap), self.style.height
        if position == "bottom":
            return 0, round(min(line.top for line in lines) - gap)
        return 0, self.style.height


def random_topic(rng: Random, style: Style) -> Topic:
    book = PHRASEBOOKS[style.language]
    if style.family == "photos":
        return Topic(book.monuments.title, tuple(rng.sample(book.monuments.sentences, 3)))
    if style.family == "screen":
        return book.web_app if style.layout == "web_app" else book.terminal
    return rng.choice(book.talks)


def clean_plan(rng: Random, style: Style, narrator: Narrator) -> Plan:
    topic = random_topic(rng, style)
    plan = Plan(style, topic.title, [], narrator)
    plan.scenes = [plan.scene_of(sentence) for sentence in topic.sentences]
    plan.schedule()
    return plan
