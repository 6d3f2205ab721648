"""A film's script, in each format."""

import json
from dataclasses import asdict
from pathlib import Path

from caption_layout import Caption
from captions_libass import dialogue, document
from film_plan import Plan
from film_style import KARAOKE


def clock(seconds: float, mark: str) -> str:
    minutes, millis = divmod(round(seconds * 1000), 60_000)
    return f"00:{minutes:02}:{millis // 1000:02}{mark}{millis % 1000:03}"


def srt(plan: Plan) -> str:
    cues = enumerate(plan.cues, 1)
    return "".join(f"{n}\n{clock(cue.start, ',')} --> {clock(cue.end, ',')}\n{cue.text}\n\n" for n, cue in cues)


def vtt_cue(cue: Caption) -> str:
    stamped = cue.words[0].text + "".join(f" <{clock(word.start, '.')}>{word.text}" for word in cue.words[1:])
    text = stamped if cue.look.effect in KARAOKE else cue.text
    return f"{clock(cue.start, '.')} --> {clock(cue.end, '.')}\n{text}\n\n"


def vtt(plan: Plan) -> str:
    return "WEBVTT\n\n" + "".join(map(vtt_cue, plan.cues))


def ass_text(cue: Caption) -> str:
    if cue.look.effect not in KARAOKE:
        return cue.text
    ends = [word.start for word in cue.words[1:]] + [cue.words[-1].end]
    words = zip(cue.words, ends, strict=True)
    return " ".join(rf"{{\k{round(end * 100) - round(word.start * 100)}}}{word.text}" for word, end in words)


def ass(plan: Plan) -> str:
    return document(plan.style, [dialogue(cue.start, cue.end, ass_text(cue)) for cue in plan.cues])


def json_cue(cue: Caption) -> dict[str, object]:
    words = {"words": [asdict(word) for word in cue.words]} if cue.look.effect in KARAOKE else {}
    return {"start": cue.start, "end": cue.end, "text": cue.text, **words}


def product_json(plan: Plan) -> str:
    scenes = [
        {"id": f"scene-{number}", "start": scene.start, "end": scene.end, "narration": scene.sentence.text}
        for number, scene in enumerate(plan.scenes, 1)
    ]
    subtitles = {"subtitles": [json_cue(cue) for cue in plan.cues]} if plan.style.captions else {}
    script = {"version": 1, "language": plan.style.language, "scenes": scenes, **subtitles}
    rounded = json.loads(json.dumps(script), parse_float=lambda seconds: round(float(seconds), 3))
    return json.dumps(rounded, ensure_ascii=False, indent=1)


def plain_text(plan: Plan) -> str:
    return " ".join(scene.sentence.text for scene in plan.scenes) + "\n"


WRITERS = {"srt": srt, "vtt": vtt, "ass": ass, "json": product_json, "txt": plain_text}


def write_script(plan: Plan, film: Path) -> Path | None:
    if not plan.style.script:
        return None
    script = film.with_suffix(f".{plan.style.script}")
    script.write_text(WRITERS[plan.style.script](plan), encoding="utf-8")
    return script
