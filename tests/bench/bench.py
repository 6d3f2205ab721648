"""Prints the table of docs/performance.md. It takes cargo's target folder, and optionally a folder of films."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import film_folder
import growth
import servers
from measure import Command, paired

TARGET = Path(sys.argv[1]).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
MODELS = Path(os.environ.get("FRAMEAUDIT_MODELS", CACHE / "frameaudit/models"))
CALL_SECONDS = 2
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def row(measure: str, figure: str, target: str) -> None:
    print(f"| {measure} | {figure} | {target} |", flush=True)


def audit(film: Path, *options: str) -> Command:
    return [TARGET / "release/frameaudit", "audit", film, *options]


def without_a_model(film: Path) -> None:
    decode: Command = ["ffmpeg", "-nostdin", "-i", film, "-f", "null", "-"]
    detect: Command = [
        Path(sys.executable).with_name("scenedetect"),
        "-i",
        film,
        "-o",
        film.parent,
        "detect-adaptive",
        "save-images",
    ]
    scripted, alone, ffmpeg, scenes = paired(
        [audit(film, "--judge=none"), audit(film, "--judge=none", "--no-script"), decode, detect], 5
    )
    for baseline, name, target in ((ffmpeg, "ffmpeg's decode", 1.5), (scenes, "PySceneDetect", 0.5)):
        ratios = f"{scripted.cpu / baseline.cpu:.2f}; {alone.cpu / baseline.cpu:.2f}"
        row(
            f"CPU of `--judge none` at {film.stem} over {name} ({baseline.cpu:.2f} s): with a script; without",
            ratios,
            f"{target}",
        )
    row(f"Peak memory of `--judge none` at {film.stem}", f"{scripted.mebibytes:.0f} MiB", "300 MiB")


def with_models(film: Path) -> None:
    # In a process of its own, since a child's peak memory starts at its parent's.
    plain = float(subprocess.check_output([sys.executable, Path(__file__).with_name("plain_models.py"), MODELS]))
    hosted_options = ("--fresh", "--judge=openai", f"--base-url={servers.slow_model(CALL_SECONDS)}")
    alone, none, hosted, embedded = paired(
        [
            audit(film, "--fresh", "--no-script"),
            audit(film, "--judge=none"),
            audit(film, *hosted_options),
            audit(film, "--fresh"),
        ],
        3,
    )
    verdict = json.loads((film.with_suffix(".audit") / "verdict.json").read_text())
    frames, length = len(verdict["frames"]), verdict["duration"]
    row(
        f"CPU for each frame of the embedded judge, over onnxruntime ({plain:.2f} s)",
        f"{(embedded.cpu - none.cpu) / frames / plain:.2f}",
        "0.9",
    )
    row(
        f"Wall time of an embedded audit over the film's {length:.0f} s: with a script; without",
        f"{embedded.wall / length:.2f}; {alone.wall / length:.2f}",
        "0.5",
    )
    row("Peak memory, embedded", f"{max(embedded.mebibytes, alone.mebibytes):.0f} MiB", "800 MiB")
    row("Peak memory, hosted", f"{hosted.mebibytes:.0f} MiB", "300 MiB")
    row(
        f"Calls' time that {frames} frames add to extraction, at {CALL_SECONDS} s a call",
        f"{(hosted.wall - none.wall) / CALL_SECONDS:.1f}",
        "3",
    )


def ten_times_as_long(film: Path) -> None:
    long = film.with_stem("long")
    # Encoded as the short one is. Copied packets leave a gap at each joint, which makes the frame rate variable.
    encoding = ["-r", "25", "-preset", "superfast", "-crf", "24", "-b:a", "48k"]
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", film, *encoding, long], check=True)
    one, ten = paired([audit(own, "--judge=none", "--no-script") for own in (film, long)], 3)
    row(
        "A film ten times as long: time; memory",
        f"{ten.wall / one.wall:.1f}; {ten.mebibytes / one.mebibytes:.2f}",
        "11; 1.3",
    )


def listening(folder: Path) -> None:
    """On films that are a voice and a tiny still, so that hearing is nearly all of the work."""
    sentences = sorted(Path(__file__).parents[1].glob("voice/*.flac"))
    voice = folder / "voice.wav"
    inputs = [argument for sentence in sentences for argument in ("-i", str(sentence))]
    subprocess.run(
        ["ffmpeg", "-v", "error", *inputs, "-filter_complex", f"concat={len(sentences)}:0:1", voice], check=True
    )
    options = ("--fresh", "--no-script", "--judge=openai", f"--base-url={servers.slow_model(0)}")
    commands = []
    for minutes in (1, 10):
        film = folder / f"voice-{minutes}.mp4"
        sources = ["-f", "lavfi", "-i", "smptebars=s=128x72:r=10", "-stream_loop", "-1", "-i", str(voice)]
        subprocess.run(["ffmpeg", "-v", "error", *sources, "-t", str(minutes * 60), film], check=True)
        commands.append(audit(film, *options))
    one, ten = paired(commands, 3)
    row(
        f"Hearing ten minutes over one ({one.cpu:.1f} s, {one.mebibytes:.0f} MiB): CPU; memory",
        f"{ten.cpu / one.cpu:.1f}; {ten.mebibytes / one.mebibytes:.2f}",
        "11; 1.3",
    )


def main() -> None:
    print("| Measure | Figure | Target, at most |\n| --- | --- | --- |")
    for given in sys.argv[2:]:
        for figures in film_folder.rows(Path(given), TARGET / "release/frameaudit"):
            row(*figures)
    weights = sum(file.stat().st_size for file in MODELS.rglob("*") if file.is_file())
    row("Weights on disk", f"{weights / 1e6:.0f} MB", "800 MB")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FRAMEAUDIT_CACHE"] = folder
        films = {size: Path(folder, f"{size[1]}p.mp4") for size in ((1280, 720), (1920, 1080))}
        for (width, height), film in films.items():
            subprocess.run([TARGET / "release/bench-film", film, str(width), str(height)], check=True)
            without_a_model(film)
        with_models(films[1280, 720])
        ten_times_as_long(films[1280, 720])
        listening(Path(folder))
    for figures in growth.rows():
        row(*figures)
    start_up = statistics.median(
        servers.start_up_seconds(TARGET / "lambda/frameaudit-scorer/bootstrap") for _ in range(7)
    )
    row("Start-up of the scorer with a hosted judge", f"{start_up * 1000:.0f} ms", "")
    row(
        "Zips",
        ", ".join(f"{zip.stem} {zip.stat().st_size / 1e6:.0f} MB" for zip in sorted((TARGET / "zips").glob("*.zip"))),
        "",
    )


if __name__ == "__main__":
    main()
