"""Inputs whose cost could grow with the square of their size, each timed at two sizes.

The argument is cargo's target folder.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Command, Row, run

FRAMEAUDIT = Path(sys.argv[1]).resolve() / "release/frameaudit"
ROUNDS = 3
# It prepares a folder for one size, and gives frameaudit's arguments.
Case = Callable[[Path, int], Command]


def clock(millis: int) -> str:
    return f"{millis // 3_600_000:02}:{millis // 60_000 % 60:02}:{millis // 1000 % 60:02},{millis % 1000:03}"


def write_srt(path: Path, cues: list[tuple[int, int, str]]) -> None:
    path.write_text("".join(f"{clock(start)} --> {clock(end)}\n{text}\n\n" for start, end, text in cues))


def render(path: Path, source: str, seconds: int) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-t", str(seconds), path], check=True)


def write_scenes(path: Path, count: int, subject: str) -> None:
    narration = f"Scene {{}} tells of {subject}, at about the length that a sentence of narration has."
    scenes = [{"start": at, "end": at + 1, "narration": narration.format(at)} for at in range(count)]
    path.write_text(json.dumps({"version": 1, "scenes": scenes}))


def comparison(folder: Path, scenes: int) -> Command:
    """Every scene has a defect in both verdicts, and no narration is the same."""
    film, out = folder / "film.mp4", folder / "baseline"
    render(film, "smptebars=s=64x64:r=2", scenes)
    write_scenes(folder / "film.json", scenes, "harbours")
    subprocess.run([FRAMEAUDIT, "audit", film, "--judge=none", "--out", out], capture_output=True, check=False)
    verdict = json.loads((out / "verdict.json").read_text())
    finding = {"rule": "blank_picture", "severity": "error", "message": "", "basis": "measured", "points": 60}
    verdict["findings"] = [
        {**finding, "start": at, "end": at + 1, "frames": [frame["id"]]} for at, frame in enumerate(verdict["frames"])
    ]
    (out / "verdict.json").write_text(json.dumps(verdict))
    film.unlink()
    render(film, "smptebars=s=64x64:r=10,drawbox=t=fill:enable='lt(mod(t,1),0.7)'", scenes)
    write_scenes(folder / "film.json", scenes, "mountains")
    return ["audit", film, "--judge=none", "--baseline", out]


def rescore(folder: Path, frames: int) -> Command:
    render(folder / "film.mp4", "smptebars=s=64x64:r=2", frames)
    write_scenes(folder / "film.json", frames, "harbours")
    return ["rescore", folder, "--judge=none", "--max-cost=0"]


def long_cue(folder: Path, cues: int) -> Command:
    step = 36
    render(folder / "film.mp4", "smptebars=s=64x64:r=2", cues * step // 1000)
    short = [(at * step, at * step + step, f"Word {at}") for at in range(cues)]
    write_srt(folder / "film.srt", [(0, cues * step, "A caption that stays"), *short])
    return ["audit", folder / "film.mp4", "--judge=none"]


def open_tags(folder: Path, count: int) -> Command:
    write_srt(folder / "film.srt", [(0, 1000, "<" * count), (1000, 2000, "A usual cue")])
    return ["script", folder / "film.srt"]


def karaoke(folder: Path, cues: int) -> Command:
    lines = ["<b><u>one</u> two three</b>", "<b>one <u>two</u> three</b>", "<b>one two <u>three</u></b>"]
    write_srt(folder / "film.srt", [(at * 100, at * 100 + 100, lines[at % 3]) for at in range(cues)])
    return ["script", folder / "film.srt"]


CASES: list[tuple[str, Case, int]] = [
    ("defects to compare with the last render", comparison, 400),
    ("frames to re-score", rescore, 2000),
    ("cues beside one that lasts the whole film", long_cue, 100_000),
    ("open tags in one cue", open_tags, 100_000),
    ("karaoke cues of one line", karaoke, 100_000),
]


def cpu_seconds(case: Case, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arguments = case(Path(folder), size)
        # A job that finds its own results has nothing to do.
        outs = [["--out", f"{folder}/.out-{at}"] if arguments[0] != "script" else [] for at in range(ROUNDS)]
        return min(run([FRAMEAUDIT, *arguments, *out]).cpu for out in outs)


def rows() -> Iterator[Row]:
    growths = [(cpu_seconds(case, size) / cpu_seconds(case, size // 10), name) for name, case, size in CASES]
    worst, name = max(growths)
    yield f"An input ten times as large, for the worst of {len(CASES)} kinds ({name})", f"{worst:.1f}", "15"
