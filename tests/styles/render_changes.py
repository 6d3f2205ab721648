"""Render pairs of films in random styles, the second of each with one change, and write their changes.json.

A pair depends only on the seed, its own number and the voice cache. One that is already in OUT is not rendered again.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from random import Random

from browser_sheet import Browser
from change_kind import Change, joined
from fault_kind import Span
from film_encoder import encode
from film_plan import Plan, random_topic
from film_style import random_style
from narration_changes import NARRATOR, SCENE_ADDED, SCENE_DROPPED, SPOKEN_NUMBER, narrate
from narrator import Narrator
from picture_changes import LOGO, PHOTO
from render import write_json
from script_files import write_script
from text_changes import CARD_WORD, FONT

CHANGES = (CARD_WORD, LOGO, FONT, PHOTO, SPOKEN_NUMBER, NARRATOR, SCENE_ADDED, SCENE_DROPPED)
NO_CHANGE = Change("none", lambda before, after, rng: [], lambda style, topic: True)


def change_of(seed: int, number: int) -> tuple[Change, bool]:
    """The kinds take turns, and each has its narration synthesised again in every other lap."""
    lap, place = divmod(number, len(CHANGES))
    return CHANGES[place], (seed + lap + place) % 2 == 1


def plan_for(change: Change, rng: Random, narrator: Narrator) -> Plan:
    """It is not fitted to a length, or a change to one scene would alter the cards and pauses of the rest."""
    while True:
        style = random_style(rng)
        topic = random_topic(rng, style)
        if change.suits(style, topic):
            break
    plan = Plan(style, topic.title, [], narrator)
    plan.scenes = [replace(plan.scene_of(sentence), motion_seed=rng.getrandbits(32)) for sentence in topic.sentences]
    plan.place_scenes(style.pause)
    return plan


def planned_pair(name: str, change: Change, resynthesised: bool, narrator: Narrator) -> tuple[Plan, Plan, list[Span]]:
    rng = Random(name)
    before = plan_for(change, rng, narrator)
    after = replace(before, scenes=[replace(scene) for scene in before.scenes], sibling=before)
    before.sibling = after
    if resynthesised:
        narrate(after, take=name)
    return before, after, joined(change.apply(before, after, rng))


def render_pair(
    name: str, change: Change, resynthesised: bool, out: Path, narrator: Narrator, browser: Browser
) -> dict[str, object]:
    before, after, spans = planned_pair(name, change, resynthesised, narrator)
    label: dict[str, object] = {}
    for side, plan in (("before", before), ("after", after)):
        film = out / f"{name}_{side}.{plan.style.container}"
        encode(plan, Random(f"{name} drawn"), browser, film)
        write_script(plan, film)
        label[side] = film.name
    return label | {"change": change.kind, "resynthesised": resynthesised, "spans": spans}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--films", type=int, default=40, help="how many pairs with a change")
    parser.add_argument("--unchanged", type=int, default=8, help="how many pairs that are only narrated again")
    parser.add_argument("--voices", type=Path, help="where spoken sentences are kept (default: OUT/voices)")
    args = parser.parse_args()
    pairs = {f"seed{args.seed}_changed_{number:03}": change_of(args.seed, number) for number in range(args.films)}
    pairs |= {f"seed{args.seed}_unchanged_{number:03}": (NO_CHANGE, True) for number in range(args.unchanged)}
    finished = args.out / "finished"  # a pair's label is written last, so an interrupted pair is rendered again
    finished.mkdir(parents=True, exist_ok=True)
    narrator = Narrator(args.voices or args.out / "voices")
    labels = []
    with Browser() as browser:
        for name, (change, resynthesised) in pairs.items():
            path = finished / f"{name}.json"
            if not path.exists():
                write_json(path, render_pair(name, change, resynthesised, args.out, narrator, browser))
                print(name, change.kind, flush=True)
            labels.append(json.loads(path.read_text(encoding="utf-8")))
    write_json(args.out / "changes.json", labels)


if __name__ == "__main__":
    main()
