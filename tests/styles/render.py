"""Render clean films in random styles, and films with one fault each, and write their labels.json.

A film depends only on the seed, its own number and the voice cache (Piper never says a sentence the same way twice).
One that is already in OUT is not rendered again.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from random import Random

from browser_sheet import Browser
from caption_faults import CAPTION_FAULTS
from fault_kind import Fault
from film_encoder import encode
from film_plan import clean_plan
from film_style import Style, random_style
from narrator import Narrator
from picture_faults import PICTURE_FAULTS
from script_files import write_script
from sound_faults import SOUND_FAULTS
from specs import SPEC_FAULTS, met_spec
from text_faults import TEXT_FAULTS
from word_faults import WORD_FAULTS

FAULTS = (*CAPTION_FAULTS, *TEXT_FAULTS, *PICTURE_FAULTS, *SPEC_FAULTS, *SOUND_FAULTS, *WORD_FAULTS)


def fault_of(seed: int, number: int, wanted: list[Fault]) -> Fault:
    """Rules take turns, and so do the faults of each rule."""
    rules = sorted({fault.rule for fault in wanted})
    lap, place = divmod(number, len(rules))
    faults = [fault for fault in wanted if fault.rule == rules[place]]
    return faults[(seed + lap) % len(faults)]


def style_for(fault: Fault | None, rng: Random) -> Style:
    while True:
        style = random_style(rng)
        if fault is None or all(need(style) for need in fault.needs):
            return style


def render(name: str, fault: Fault | None, out: Path, narrator: Narrator, browser: Browser) -> dict[str, object]:
    rng = Random(name)
    plan = clean_plan(rng, style_for(fault, rng), narrator)
    label: dict[str, object] = {"film": f"{name}.{plan.style.container}", "expect": []}
    if fault:
        spans = fault.apply(plan, rng)
        label["expect"] = [{"rule": fault.rule, "start": round(start, 2), "end": round(end, 2)} for start, end in spans]
        label["fault"] = fault.apply.__name__
    elif rng.random() < 0.5:
        plan.spec = met_spec(plan)
    if plan.spec:
        label["spec"] = plan.spec
    film = out / str(label["film"])
    encode(plan, rng, browser, film)
    if script := write_script(plan, film):
        label["script"] = script.name
    return label | {"absent": "all", "ship": fault is None, "maker": plan.style.maker, "style": asdict(plan.style)}


def write_json(path: Path, value: object) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    partial.rename(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clean", type=int, default=150, help="how many clean films")
    parser.add_argument("--faulty", type=int, default=60, help="how many films with a fault")
    parser.add_argument("--voices", type=Path, help="where spoken sentences are kept (default: OUT/voices)")
    names = [fault.apply.__name__ for fault in FAULTS]
    parser.add_argument("--faults", nargs="+", choices=names, default=names, metavar="NAME", help="(default: all)")
    args = parser.parse_args()
    wanted = [fault for fault in FAULTS if fault.apply.__name__ in args.faults]
    films: dict[str, Fault | None] = {f"seed{args.seed}_clean_{number:03}": None for number in range(args.clean)}
    for number in range(args.faulty):
        films[f"seed{args.seed}_faulty_{number:03}"] = fault_of(args.seed, number, wanted)
    finished = args.out / "finished"  # a film's label is written last, so an interrupted film is rendered again
    finished.mkdir(parents=True, exist_ok=True)
    narrator = Narrator(args.voices or args.out / "voices")
    labels = []
    with Browser() as browser:
        for name, fault in films.items():
            path = finished / f"{name}.json"
            if not path.exists():
                write_json(path, render(name, fault, args.out, narrator, browser))
                print(name, flush=True)
            labels.append(json.loads(path.read_text(encoding="utf-8")))
    write_json(args.out / "labels.json", labels)


if __name__ == "__main__":
    main()
