"""Measures whether the differences from an approved film are listed at the right seconds, and nowhere else.

FOLDER has a changes.json, as tests/styles/render_changes.py writes it. With --copies it needs only films.
"""

import argparse
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

NEAR = 1.0  # seconds within which a difference finds a span
REACH = 1.5  # seconds that a difference may reach outside the spans
GAP = 1.5  # seconds under which two spans are one
FILMS = (".mp4", ".mov", ".mkv", ".webm", ".avi", ".ts")
SCRIPTS = (".json", ".srt", ".vtt", ".ass", ".ssa", ".txt")

Span = tuple[float, float]
Json = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    pair: Json
    differences: list[Json] | None  # None if the pair could not be compared

    @property
    def spans(self) -> list[Span]:
        return joined(self.pair["spans"], GAP)

    @property
    def listed(self) -> list[Span]:
        return [(difference["start"], difference["end"]) for difference in self.differences or []]

    @property
    def is_found(self) -> bool:
        return self.differences is not None and all(overlaps(span, self.listed) for span in widened(self.spans, NEAR))

    @property
    def is_right(self) -> bool:
        allowed = joined(widened(self.spans, REACH), 0)
        return self.is_found and all(lies_within(span, allowed) for span in self.listed)


def joined(spans: list[Span], gap: float) -> list[Span]:
    runs: list[Span] = []
    for start, end in sorted(spans):
        if runs and start - runs[-1][1] < gap:
            runs[-1] = (runs[-1][0], max(runs[-1][1], end))
        else:
            runs.append((start, end))
    return runs


def widened(spans: list[Span], seconds: float) -> list[Span]:
    return [(start - seconds, end + seconds) for start, end in spans]


def overlaps(span: Span, others: list[Span]) -> bool:
    return any(start <= span[1] and span[0] <= end for start, end in others)


def lies_within(span: Span, others: list[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def probe(film: Path, entry: str) -> str:
    command = ["ffprobe", "-v", "error", "-select_streams", "V:0", "-show_entries", entry, "-of", "default=nw=1:nk=1"]
    return subprocess.check_output([*command, str(film)], text=True).split()[0]


def seconds_of(film: Path) -> float:
    return float(probe(film, "format=duration"))


def succeeds(command: list[str | Path], normal: tuple[int, ...]) -> bool:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode not in normal:
        print(*command, f"exited with {result.returncode}: {result.stderr.strip()}", file=sys.stderr)
    return result.returncode in normal


def audit_folder(film: Path) -> Path:
    return film.parent / "audits" / film.stem


def audit(frameaudit: str, film: Path, *options: str | Path) -> bool:
    return succeeds([frameaudit, "audit", film, "--out", audit_folder(film), *options], (0, 1))


def approve(frameaudit: str, film: Path) -> Path | None:
    approval = film.parent / "audits" / f"{film.stem}.approved.json"
    command: list[str | Path] = [frameaudit, "approve", audit_folder(film), "--out", approval]
    return approval if audit(frameaudit, film) and succeeds(command, (0,)) else None


def compare(frameaudit: str, folder: Path, approvals: dict[Path, Path], pair: Json) -> Outcome:
    after, approval = folder / pair["after"], approvals.get(folder / pair["before"])
    if approval is None or not audit(frameaudit, after, "--approved", approval):
        return Outcome(pair, None)
    verdict = json.loads((audit_folder(after) / "verdict.json").read_text(encoding="utf-8"))
    return Outcome(pair, verdict.get("differences"))


def difference_text(difference: Json) -> str:
    texts = (json.dumps(difference.get(side), ensure_ascii=False) for side in ("before", "after"))
    return f"{difference['kind']} {difference['start']:.1f}-{difference['end']:.1f} {' -> '.join(texts)}"


def wrong_line(outcome: Outcome) -> str:
    pair = outcome.pair
    kind = pair["change"] + ", resynthesised" * pair["resynthesised"]
    spans = ", ".join(f"{start:.1f}-{end:.1f}" for start, end in outcome.spans) or "none"
    listed = "not compared" if outcome.differences is None else "; ".join(map(difference_text, outcome.differences))
    return f"{pair['after']} ({kind}): spans {spans}; differences: {listed or 'none'}"


def table_row(name: str, outcomes: list[Outcome]) -> str:
    found = "-" if name == "none" else sum(outcome.is_found for outcome in outcomes)
    return f"| {name} | {len(outcomes)} | {found} | {sum(outcome.is_right for outcome in outcomes)} |"


def table(outcomes: list[Outcome]) -> str:
    by_kind: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        by_kind.setdefault(outcome.pair["change"], []).append(outcome)
    unchanged = by_kind.pop("none", [])
    changed = [outcome for group in by_kind.values() for outcome in group]
    groups = by_kind | {"all changes": changed, "none": unchanged}
    rows = [table_row(name, group) for name, group in groups.items() if group]
    return "\n".join(["| Change | Pairs | Found | Right |", "|---|---:|---:|---:|", *rows])


def size_line(approvals: dict[Path, Path]) -> str:
    sizes = [(approval.stat().st_size / 1000, seconds_of(film), film.name) for film, approval in approvals.items()]
    size, seconds, name = max(sizes, key=lambda row: row[0] / max(row[1], 60))
    return f"Largest approval (a longer film counts by the minute): {size:.0f} kB for {seconds:.0f} s of {name}"


def measure(frameaudit: str, folder: Path, jobs: int) -> int:
    pairs = json.loads((folder / "changes.json").read_text(encoding="utf-8"))
    befores = sorted({folder / pair["before"] for pair in pairs})
    with ThreadPoolExecutor(jobs) as pool:
        attempts = zip(befores, pool.map(partial(approve, frameaudit), befores), strict=True)
        approvals = {film: approval for film, approval in attempts if approval}
        outcomes = list(pool.map(partial(compare, frameaudit, folder, approvals), pairs))
    for outcome in outcomes:
        if not outcome.is_right:
            print(wrong_line(outcome))
    print(f"\n{table(outcomes)}\n")
    if approvals:
        print(size_line(approvals))
    return int(any(outcome.differences is None for outcome in outcomes))


def chosen_films(folder: Path, count: int, seed: int, longest: float | None) -> list[Path]:
    by_stem = {path.stem: path for path in sorted(folder.iterdir()) if path.suffix.lower() in FILMS}
    films = [film for film in by_stem.values() if longest is None or seconds_of(film) <= longest]
    if len(films) < count:
        raise SystemExit(f"{folder} has only {len(films)} such films")
    return Random(seed).sample(films, count)


def ways_to_save(film: Path) -> dict[str, str]:
    rate = 30 if round(Fraction(probe(film, "stream=r_frame_rate"))) == 24 else 24
    even = "scale=trunc(iw/2)*2:trunc(ih/2)*2"  # H.264 in 4:2:0 has no odd sizes
    return {
        "crf33": f"-crf 33 -vf {even}",
        "scaled": "-crf 23 -vf scale=trunc(iw*3/8)*2:trunc(ih*3/8)*2",
        f"fps{rate}": f"-crf 23 -vf {even},fps={rate}",
    }


def save_copy(film: Path, options: str, copy: Path) -> None:
    """A text track is kept, since it may be the film's script."""
    streams = "-map 0:V:0 -map 0:a? -map 0:s? -c:v libx264 -preset veryfast -pix_fmt yuv420p -c:a aac -c:s mov_text"
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", str(film), *streams.split(), *options.split()]
    subprocess.run([*command, str(copy)], check=True)


def copy_scripts(film: Path, copy: Path) -> None:
    for suffix in SCRIPTS:
        if film.with_suffix(suffix).exists():
            shutil.copyfile(film.with_suffix(suffix), copy.with_suffix(suffix))


def copies_of(film: Path, out: Path) -> list[Json]:
    link = out / film.name
    link.unlink(missing_ok=True)
    link.symlink_to(film.resolve())
    copy_scripts(film, link)
    pairs = []
    for way, options in ways_to_save(film).items():
        copy = out / f"{film.stem}_{way}.mp4"
        save_copy(film, options, copy)
        copy_scripts(film, copy)
        pairs.append({"before": link.name, "after": copy.name, "change": "none", "resynthesised": False, "spans": []})
    return pairs


def write_copies(films: list[Path], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    pairs = [pair for film in films for pair in copies_of(film, out)]
    (out / "changes.json").write_text(json.dumps(pairs, indent=1) + "\n", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frameaudit", metavar="FRAMEAUDIT")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--jobs", type=int, default=2, help="how many audits at once")
    parser.add_argument("--copies", type=int, metavar="N", help="measure N films of FOLDER, saved three other ways")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the copies go")
    parser.add_argument("--seed", type=int, default=1, help="chooses the films to copy")
    parser.add_argument("--longest", type=float, metavar="SECONDS", help="of a film to copy")
    args = parser.parse_args()
    if args.copies is None:
        return measure(args.frameaudit, args.folder, args.jobs)
    if args.out is None or args.out.resolve() == args.folder.resolve():
        parser.error("--copies needs an --out that is not FOLDER")
    write_copies(chosen_films(args.folder, args.copies, args.seed, args.longest), args.out)
    return measure(args.frameaudit, args.out, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
