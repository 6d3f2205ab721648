"""Runs commands in turn, and gives the median of what each used."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
# A measure, its figure and its target.
Row = tuple[str, str, str]


@dataclass
class Usage:
    cpu: float
    wall: float
    mebibytes: float


def resident_kib(process: int) -> int:
    """Of a process and its children together."""
    try:
        own = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024
        children = [
            child
            for task in Path(f"/proc/{process}/task").iterdir()
            for child in (task / "children").read_text().split()
        ]
    except OSError:
        return 0
    return own + sum(resident_kib(int(child)) for child in children)


def run(command: Command, good_codes: Sequence[int] = (0, 1)) -> Usage:
    """frameaudit exits 1 for a film with a defect."""
    began, peak = time.monotonic(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        ended, status, used = os.wait4(process.pid, os.WNOHANG)
        if ended:
            break
        peak = max(peak, resident_kib(process.pid))
        time.sleep(0.02)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in good_codes:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Usage(used.ru_utime + used.ru_stime, time.monotonic() - began, max(peak, used.ru_maxrss) / 1024)


def paired(commands: Sequence[Command], rounds: int) -> list[Usage]:
    """The commands alternate, so that a machine that speeds up or slows down treats them alike."""
    runs = zip(*[[run(command) for command in commands] for _ in range(rounds)], strict=True)
    return [
        Usage(*map(statistics.median, zip(*[(one.cpu, one.wall, one.mebibytes) for one in own], strict=True)))
        for own in runs
    ]


def cold_audit(frameaudit: Path, film: Path, out: Path) -> Usage:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["FRAMEAUDIT_CACHE"] = cache
        return run([frameaudit, "audit", film, "--out", out])
