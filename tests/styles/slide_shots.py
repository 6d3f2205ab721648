"""Slides on one template, drawn by the browser."""

from html import escape
from random import Random

from browser_sheet import Browser
from film_plan import Picture, Plan, Scene
from PIL import Image

ORNAMENTS = (
    "h1{border-bottom:.15rem solid var(--accent);padding-bottom:.3rem}",
    "h1{color:var(--accent)}",
    "h1{border-left:.4rem solid var(--accent);padding-left:.6rem}",
    "li{list-style:none;background:#8883;border-radius:.4rem;padding:.3rem .7rem} ul{padding:0}",
    "section{background-image:linear-gradient(135deg,#0000,#8885)} li{list-style:decimal}",
)


def template(plan: Plan, rng: Random) -> str:
    style, palette = plan.style, plan.style.palette
    top, bottom = plan.free_rows()
    edge = 0.11 * style.short_side  # the logo stands in this margin
    centred = "text-align:center;align-items:center;" if style.layout == "cards" else ""
    justified = "center" if centred or style.height > style.width else "start"
    return (
        f"html{{font-size:{style.short_side * rng.uniform(0.055, 0.075):.1f}px;--accent:{palette.accent}}}"
        f"section{{background:{palette.ground};color:{palette.ink};font-family:'{style.face.family}';line-height:1.3}}"
        f".fit{{position:absolute;inset:{top + edge}px 8% {style.height - bottom + edge / 2}px;padding:.2rem 0;"
        f"display:flex;flex-direction:column;gap:.7rem;justify-content:safe {justified};{centred}}}"
        "h1{font-size:1.55rem} ul{padding-left:1.3rem} li{margin-bottom:.4rem} li::marker{color:var(--accent)}"
        f"small{{position:absolute;right:4%;bottom:{style.height - bottom + 4}px;font-size:.55rem;opacity:.7}}"
        + ("" if centred else rng.choice(ORNAMENTS))
    )


def bullets(points: list[str], shown: int) -> str:
    items = (f"<li {'style=visibility:hidden' * (n >= shown)}>{escape(point)}</li>" for n, point in enumerate(points))
    return f"<ul>{''.join(items)}</ul>"


def builds(number: int, plan: Plan) -> list[str]:
    """The states of one scene's slide, in order."""
    scene, layout = plan.scenes[number], plan.style.layout
    sentence = scene.sentence
    if layout == "read_list":
        bodies = [bullets([other.sentence.text for other in plan.scenes], number + 1)]
    elif layout == "paraphrased":
        bodies = [bullets(list(sentence.points), shown) for shown in (1, 2)]
    else:
        bodies = [f"<p>{escape(sentence.text if layout == 'read' else sentence.points[0])}</p>"]
    title = plan.title if layout == "read_list" else sentence.heading
    is_numbered = plan.numbers_slides and layout in ("paraphrased", "read")
    page = f"<small>{number + 1} / {len(plan.scenes)}</small>" if is_numbered else ""
    if scene.heading_overflows:
        return [overflowing(f"{plan.title}: {title}", body, plan) for body in bodies]
    heading = escape(title)
    if scene.second_heading:
        both = (f"<span style=grid-area:1/1>{escape(text)}</span>" for text in (title, scene.second_heading))
        heading = f"<span style=display:grid>{''.join(both)}</span>"
    return [f"<div class=fit><h1>{heading}</h1>{body}</div>{page}" for body in bodies]


def overflowing(title: str, body: str, plan: Plan) -> str:
    """A slide whose heading neither wraps nor shrinks, and so leaves the frame."""
    size = plan.style.face.size_for(title, 1.2 * plan.style.width)
    heading = f'<h1 style="white-space:nowrap;font-size:{size}px">{escape(title)}</h1>'
    return f"<div class='fit unfitted'>{heading}{body}</div>"


def slide_shot(scene: Scene, states: list[Image.Image]) -> Picture:
    def frame(time: float) -> Image.Image:
        return states[0] if time < sum(scene.speech) / 2 else states[-1]

    return frame


def slides_of(plan: Plan) -> list[list[str]]:
    return [builds(number, plan) for number in range(len(plan.scenes))]


def slide_shots(plan: Plan, rng: Random, browser: Browser) -> list[Picture]:
    slides = slides_of(plan)
    cells = [state for slide in slides for state in slide]
    if plan.sibling:
        cells += [state for slide in slides_of(plan.sibling) for state in slide if state not in cells]
    drawn = iter(browser.draw(cells, template(plan, rng), plan.style.width, plan.style.height))
    states = [[next(drawn).convert("RGB") for _ in slide] for slide in slides]
    return [slide_shot(scene, images) for scene, images in zip(plan.scenes, states, strict=True)]
