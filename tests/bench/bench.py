"""Prints the table of docs/performance.md. It takes cargo's target folder, and optionally a folder of films."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import comparing
import film_folder
import growth
from measure import Row, cold_audit, paired

TARGET = Path(sys.argv[1]).resolve()
FRAMEAUDIT = TARGET / "release/frameaudit"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def render_scrolling_code(ordinary: Path, film: Path) -> None:
    """It has the ordinary film's size, length and sound. The code rests for a second in every three."""
    code = "".join(path.read_text() for path in sorted(Path(__file__).parent.glob("*.py")))
    film.with_name("code.txt").write_text("\n".join(code.splitlines()[:160]))
    scrolled = "120*(2*floor(t/3)+min(mod(t,3),2))"
    text = f"drawtext=textfile=code.txt:expansion=none:font=monospace:fontsize=18:line_spacing=6:x=40:y='20-{scrolled}'"
    picture = f"drawbox=c=0x1e1e1e:t=fill,{text}:fontcolor=0xd4d4d4"
    command = ["ffmpeg", "-v", "error", "-i", str(ordinary), "-vf", picture, "-preset", "superfast", "-c:a", "copy"]
    subprocess.run([*command, film], cwd=film.parent, check=True)


def rendered_rows(folder: Path) -> Iterator[Row]:
    ordinary, code = folder / "ordinary.mp4", folder / "code.mp4"
    subprocess.run([TARGET / "release/bench-film", ordinary], check=True)
    render_scrolling_code(ordinary, code)
    usual, scrolling = cold_audit(FRAMEAUDIT, ordinary, folder / "out"), cold_audit(FRAMEAUDIT, code, folder / "code")
    name = f"A screen of scrolling code over an ordinary film of its size and length ({usual.cpu:.1f} s)"
    yield name, f"{scrolling.cpu / usual.cpu:.1f}", "3"
    yield from comparing.rows(TARGET, folder / "out", usual)
    decode: list[str | Path] = ["ffmpeg", "-nostdin", "-i", ordinary, "-f", "null", "-"]
    none, ffmpeg = paired([[FRAMEAUDIT, "audit", ordinary, "--judge=none"], decode], 3)
    yield f"CPU of `--judge none` over ffmpeg's decode ({ffmpeg.cpu:.1f} s)", f"{none.cpu / ffmpeg.cpu:.1f}", ""


def print_rows(rows: Iterator[Row]) -> None:
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def main() -> None:
    print("| Measure | Figure | Target, at most |\n| --- | --- | --- |")
    for given in sys.argv[2:]:
        print_rows(film_folder.rows(Path(given), FRAMEAUDIT))
    with tempfile.TemporaryDirectory() as folder:
        print_rows(rendered_rows(Path(folder)))
    print_rows(growth.rows())


if __name__ == "__main__":
    main()
