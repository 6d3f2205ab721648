"""Lays out a list of real films, with its labels.json, from their makers' public repositories."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from json import loads
from pathlib import Path


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", str(repository), *arguments], check=True, capture_output=True).stdout


def fetch(address: str, blobs: dict[Path, str]) -> None:
    """A clone with no blobs fetches only those that are asked for."""
    with tempfile.TemporaryDirectory() as folder:
        git(Path(folder), "clone", "--bare", "--filter=blob:none", "--", address, ".")
        for path, blob in blobs.items():
            path.write_bytes(git(Path(folder), "cat-file", "blob", blob))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--address", default="https://github.com/{owner}/{name}", help="of a repository")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(arguments.labels, arguments.out / "labels.json")
    has_failed = False
    for label in loads(arguments.labels.read_text(encoding="utf-8")):
        paths = {arguments.out / file: blob for file, blob in label["blobs"].items()}
        wanted = {path: blob for path, blob in paths.items() if not path.exists()}
        owner, name = label["maker"].split("/")
        try:
            if wanted:
                fetch(arguments.address.format(owner=owner, name=name), wanted)
        except subprocess.CalledProcessError as error:
            print(f"{label['film']}: {error.stderr.decode(errors='replace').strip()}", file=sys.stderr)
            has_failed = True
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
