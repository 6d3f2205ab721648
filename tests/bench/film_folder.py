"""The rows that are measured on a folder of films."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Row, Usage, paired, run

EXTENSIONS = {".mp4", ".mov", ".mkv", ".webm", ".avi", ".ts"}
# Starting ffmpeg and ffprobe is most of the cost of a film that decodes faster.
LEAST_DECODE_SECONDS = 1.0


@dataclass
class Costs:
    seconds: float
    embedded: Usage
    glue: Usage
    none: Usage
    decode: Usage


def costs_of(film: Path, frameaudit: Path) -> Costs:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FRAMEAUDIT_CACHE"] = f"{scratch}/cache"
        audit: Command = [frameaudit, "audit", film, "--out", f"{scratch}/out"]
        embedded = run(audit)
        seconds = json.loads(Path(scratch, "out/verdict.json").read_text())["duration"]
        glue = run([sys.executable, Path(__file__).with_name("glue.py"), film, Path(sys.prefix, "whisper-base")], (0,))
        none, decode = paired([[*audit, "--judge=none"], ["ffmpeg", "-nostdin", "-i", film, "-f", "null", "-"]], 3)
    figures = (
        f"{embedded.cpu:.1f} embedded, {glue.cpu:.1f} glued, {none.cpu:.1f} with no judge, {decode.cpu:.1f} decoding"
    )
    print(f"{film.name}, {seconds:.0f} s long. CPU-seconds: {figures}", file=sys.stderr)
    return Costs(seconds, embedded, glue, none, decode)


def rows(folder: Path, frameaudit: Path) -> Iterator[Row]:
    films = sorted(path for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS)
    if not films:
        sys.exit(f"{folder}: it holds no film")
    costs = [costs_of(film, frameaudit) for film in films]
    cpu = sum(own.embedded.cpu for own in costs)
    seconds = sum(own.seconds for own in costs)
    worst = max(own.embedded.cpu / own.seconds for own in costs)
    yield (
        f"CPU-seconds for a second of film, over {len(films)} films ({seconds:.0f} s); for the worst film",
        f"{cpu / seconds:.2f}; {worst:.2f}",
        "0.28; 0.9",
    )
    glue = sum(own.glue.cpu for own in costs)
    yield f"CPU over RapidOCR, faster-whisper and PySceneDetect together ({glue:.0f} s)", f"{cpu / glue:.2f}", "0.3"
    ratios = [own.none.cpu / own.decode.cpu for own in costs if own.decode.cpu >= LEAST_DECODE_SECONDS]
    if ratios:
        yield (
            f"CPU of `--judge none` over one decode, for the worst of {len(ratios)} films",
            f"{max(ratios):.2f}",
            "1.6",
        )
    yield (
        "Peak memory, embedded, for the worst film",
        f"{max(own.embedded.mebibytes for own in costs):.0f} MiB",
        "800 MiB",
    )
