"""The rows that are measured on a folder of films."""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measure import Row, Usage, cold_audit, run

EXTENSIONS = {".mp4", ".mov", ".mkv", ".webm", ".avi", ".ts"}
# Loading the models is most of the cost of a shorter film.
LEAST_SECONDS = 10


@dataclass
class Costs:
    seconds: float
    audit: Usage
    glue: Usage


def audited(film: Path, frameaudit: Path) -> tuple[float, Usage]:
    with tempfile.TemporaryDirectory() as out:
        usage = cold_audit(frameaudit, film, Path(out))
        return json.loads(Path(out, "verdict.json").read_text())["duration"], usage


def glued(film: Path) -> Usage:
    return run([sys.executable, Path(__file__).with_name("glue.py"), film, Path(sys.prefix, "whisper-base")], (0,))


def costs_of(films: list[Path], frameaudit: Path) -> Iterator[Costs]:
    """An audit uses every core. The glued tools use one, so they run on as many films at once."""
    audits = [audited(film, frameaudit) for film in films]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for film, (seconds, audit), glue in zip(films, audits, pool.map(glued, films), strict=True):
            figures = f"{audit.cpu:.1f} CPU-seconds in {audit.wall:.1f} s and {audit.mebibytes:.0f} MiB"
            print(f"{film.name}, {seconds:.0f} s long: {figures}; glued, {glue.cpu:.1f}", file=sys.stderr)
            yield Costs(seconds, audit, glue)


def rows(folder: Path, frameaudit: Path) -> Iterator[Row]:
    films = sorted(path for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS)
    if not films:
        sys.exit(f"{folder}: it holds no film")
    costs = list(costs_of(films, frameaudit))
    cpu, glue = sum(film.audit.cpu for film in costs), sum(film.glue.cpu for film in costs)
    seconds = sum(film.seconds for film in costs)
    yield f"CPU-seconds for a second of film, over {len(films)} films ({seconds:.0f} s)", f"{cpu / seconds:.2f}", ""
    worst = max(film.audit.cpu / film.glue.cpu for film in costs)
    yield f"CPU over the glued tools ({glue:.0f} s); for the worst film", f"{cpu / glue:.2f}; {worst:.2f}", "0.25; 0.7"
    if rates := [film.audit.cpu / film.seconds for film in costs if film.seconds >= LEAST_SECONDS]:
        name = f"CPU for a second of film, the worst film of {LEAST_SECONDS} s or more over the median"
        yield name, f"{max(rates) / statistics.median(rates):.1f}", "3"
    yield "Wall time over CPU time", f"{sum(film.audit.wall for film in costs) / cpu:.2f}", "0.55"
    yield "Peak memory", f"{max(film.audit.mebibytes for film in costs):.0f} MiB", "700 MiB"
