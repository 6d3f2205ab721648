"""Writes the part of the recogniser's inference.yml that frameaudit reads, with the library that wrote the hub's.

Its arguments are a file with one letter a line, and the file to write.
"""

import sys
from pathlib import Path

import yaml

letters = Path(sys.argv[1]).read_text(encoding="utf-8").removesuffix("\n").split("\n")
settings = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": letters}}
Path(sys.argv[2]).write_text(yaml.safe_dump(settings, allow_unicode=True, sort_keys=False), encoding="utf-8")
