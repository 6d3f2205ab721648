"""The rows about comparing a render with its approval."""

import base64
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import Row, Usage

TIMES = {"start", "end", "time", "times", "cuts"}


def delayed(value: Any, seconds: float, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: delayed(inner, seconds, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [delayed(inner, seconds, name) for inner in value]
    return value + seconds if name in TIMES else value


def repeated(record: dict[str, Any], count: int) -> dict[str, Any]:
    """The record of a film that is this one, so many times over."""
    copies = [delayed(record, record["duration"] * at) for at in range(count)]
    lists = [name for name, value in record.items() if isinstance(value, list)]
    return record | {
        **{name: [item for copy in copies for item in copy[name]] for name in lists},
        "duration": record["duration"] * count,
        "loudness": record["loudness"] * count,
        "spectrum": base64.b64encode(base64.b64decode(record["spectrum"]) * count).decode(),
    }


def seconds_to_compare(target: Path, audit: Path, count: int) -> float:
    paths = []
    for name in ("approval.json", "record.json"):
        # A file with the approved hash would not be compared at all.
        record = repeated(json.loads((audit / name).read_text()), count) | {"sha256": name}
        paths.append(audit / f"{count}-{name}")
        paths[-1].write_text(json.dumps(record))
    return float(subprocess.check_output([target / "release/bench-compare", *paths]))


def rows(target: Path, audit: Path, usage: Usage) -> Iterator[Row]:
    """`usage` is that of the audit in the folder `audit`."""
    command: list[str | Path] = [target / "release/frameaudit", "approve", audit, "--out", audit / "approval.json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    once, ten_times = (seconds_to_compare(target, audit, count) for count in (1, 10))
    yield f"Comparing with an approval ({once * 1000:.0f} ms) over an audit", f"{once / usage.cpu:.3f}", "0.1"
    yield "Comparing at ten times the length", f"{ten_times / once:.1f}", "15"
