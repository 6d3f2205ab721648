"""Screen recordings: a web app with a pointer, a terminal and a code editor, in a window clear of the captions."""

from html import escape
from random import Random

import numpy as np
from browser_sheet import Browser
from film_plan import Picture, Plan
from PIL import Image, ImageDraw

CUSTOMERS = ("Alder & Sons", "Béranger SA", "Casa Muñoz", "Dunmore Ltd", "Eriksen AS", "Fjord Café", "Okafor Labs")
POINTER = ((0, 0), (0, 15), (4, 12), (7, 18), (9, 17), (7, 11), (11, 11))
CHECKS = ("total", "discount", "address", "refund", "stock", "tax", "currency", "coupon", "invoice", "shipping")
CASES = ("empty", "large", "rounded", "late", "split", "valid", "twice", "abroad", "zero", "mixed", "gift", "bulk")
CODE_COLOURS = {"def": "#569cd6", "for": "#c586c0", "if": "#c586c0", "return": "#c586c0", "#": "#6a9955"}


def window_box(plan: Plan) -> tuple[int, int, int, int]:
    """Left, top, width and height."""
    top, bottom = plan.free_rows()
    margin = round(0.03 * plan.style.short_side) if plan.captions else 0
    return margin, top + margin, plan.style.width - 2 * margin, bottom - top - 2 * margin


def on_desktop(window: Image.Image, plan: Plan) -> Image.Image:
    left, top, width, height = window_box(plan)
    desktop = Image.new("RGB", (plan.style.width, plan.style.height), plan.style.palette.ground)
    ImageDraw.Draw(desktop).rectangle((left - 1, top - 1, left + width, top + height), "#888888")
    desktop.paste(window, (left, top))
    return desktop


def app_page(plan: Plan, invoices: list[tuple[str, str, str, bool]], step: int) -> str:
    book = plan.phrasebook
    rows = "".join(f"<th>{column}</th>" for column in book.columns)
    for number, (code, customer, amount, paid) in enumerate(invoices):
        chosen = number == 2
        paid = step == 2 if chosen else paid
        status = f"<td style=color:{'#16a34a' if paid else '#d97706'}>{book.statuses[not paid]}</td>"
        rows += (
            f"<tr class={'chosen' if chosen and step else 'row'}><td>{code}<td>{escape(customer)}<td>{amount}{status}"
        )
    code, customer, amount, _ = invoices[2]
    details = f"<p>{escape(customer)}<p>{code} · {amount}</p><button>{'✓ ' * (step == 2)}{book.statuses[0]}</button>"
    panel = f"<aside><b>{plan.scenes[step].sentence.heading}</b>{details}</aside>" if step else ""
    menu = "".join(f"<span>{item}</span>" for item in book.menu)
    return f"<nav><b>Ledgerly</b>{menu}</nav><h2>{book.menu[1]} (24)</h2><table>{rows}</table>{panel}"


def web_app(plan: Plan, rng: Random, browser: Browser) -> Picture:
    left, top, width, height = window_box(plan)
    em = min(width / 33, plan.style.short_side * rng.uniform(0.028, 0.036))
    ground, ink = rng.choice((("#ffffff", "#1f2937"), ("#f6f7f9", "#111111"), ("#171a21", "#e5e7eb")))
    css = (
        f"section{{background:{ground};color:{ink};font:{em:.1f}px '{plan.style.face.family}';white-space:nowrap}}"
        "nav{display:flex;gap:1em;align-items:center;height:2.6em;padding:0 1em;background:#3730a3;color:#fff}"
        "h2{font-size:1.5em;line-height:2em;padding-left:.67em} table{width:100%;border-collapse:collapse}"
        "td,th{height:2em;padding:0 0 0 1em;text-align:left;border-bottom:1px solid #8884}"
        ".chosen{background:#6366f133}"
        f"aside{{position:absolute;right:0;top:2.6em;bottom:0;width:50%;padding:1em;background:{ground};"
        "line-height:2em;border-left:1px solid #888;box-shadow:-.3em 0 1em #0004}"
        "button{font:inherit;border:0;border-radius:.3em;padding:0 1.5em;background:#16a34a;color:#fff}"
    )
    invoices = [
        (f"N-{1040 + n}", rng.choice(CUSTOMERS), f"{rng.randint(40, 990)} €", rng.random() < 0.6)
        for n in range(min(24, int((height / em - 8) / 2.1)))
    ]
    pages = browser.draw([app_page(plan, invoices, step) for step in range(3)], css, width, height)
    screens = [on_desktop(page.convert("RGB"), plan) for page in pages]
    clicks = [scene.voice_start + 0.7 for scene in plan.scenes[1:]]
    times = (0, clicks[0] - 2, clicks[0] - 0.2, clicks[1] - 1.2, clicks[1] - 0.2, clicks[1] + 0.8, plan.seconds)
    across = (0.8, 0.55, 0.33, 0.33, 0.5 + 4 * em / width, 0.5 + 4 * em / width, 0.85)
    down = (4, 9, 12.6, 12.6, 10.8, 10.8, 14)  # ems

    def frame(time: float) -> Image.Image:
        image = screens[sum(time >= click for click in clicks)].copy()
        x, y = left + width * np.interp(time, times, across), top + em * np.interp(time, times, down)
        ImageDraw.Draw(image).polygon([(x + dx * em / 11, y + dy * em / 11) for dx, dy in POINTER], "black", "white")
        return image

    return frame


def terminal_lines(rng: Random) -> list[tuple[str, str]]:
    tests = [f"test_{check}_{case}" for check in CHECKS for case in CASES]
    rng.shuffle(tests)
    results = [(f"{test:<24} ok {rng.randint(1, 99):>3} ms", rng.choice(("#d4d4d4", "#6ee787"))) for test in tests]
    start = [("~/shop $ ./check-orders --all", "#ffffff"), ("collected 120 tests", "#79c0ff")]
    return [*start, *results, ("120 passed in 6.41s", "#6ee787"), ("~/shop $", "#ffffff")]


def code_lines(rng: Random) -> list[tuple[str, str]]:
    lines = ['GREETING = "Dear {{name}},"', ""]  # a template's marks, shown on purpose
    for check in rng.sample(CHECKS, len(CHECKS)):
        lines += [f"def check_{check}(order):", f"  # at most {rng.randint(2, 60)} in one order"]
        lines += ["  for item in order.items:", f"    if item.{check} is None:", "      return False"]
        lines += [f"  log({check}={rng.randint(0, 9)})"] * rng.randint(0, 1) + ["  return True", ""]
    colours = [CODE_COLOURS.get(line.strip().split(" ")[0], "#d4d4d4") for line in lines]
    return [(f"{n:>2} {line}", colour) for n, (line, colour) in enumerate(zip(lines, colours, strict=True), 1)]


def scrolling_text(plan: Plan, rng: Random) -> Picture:
    _, _, width, height = window_box(plan)
    terminal, face = plan.style.layout == "terminal", plan.style.monospaced
    lines = terminal_lines(rng) if terminal else code_lines(rng)
    size = min(round(plan.style.short_side * rng.uniform(0.032, 0.048)), face.size_for("m" * 40, width))
    pitch, ground = round(1.4 * size), rng.choice(("#000000", "#1e1e1e", "#0d1117", "#300a24"))
    page = Image.new("RGB", (width, pitch * len(lines)), ground)
    for row, (text, colour) in enumerate(lines):
        ImageDraw.Draw(page).text((size, row * pitch), text, colour, face.sized(size))
    window = Image.new("RGB", (width, height), ground)
    bar = ImageDraw.Draw(window)
    bar.rectangle((0, 0, width, pitch + 4), "#3c3c3c")
    bar.text((width / 2, pitch / 2 + 2), "bash" if terminal else "orders.py", "#dddddd", face.sized(size), "mm")
    view = (height // pitch - 2) * pitch
    times = (plan.scenes[0].voice_start + 0.5, plan.scenes[1].start, plan.scenes[2].voice_start + 1)

    def frame(time: float) -> Image.Image:
        if terminal:
            end = pitch * int(np.interp(time, times, (2, 14, len(lines))))
        else:
            end = round(np.interp(time, times, (view, view + 6 * pitch, min(page.height, view + 40 * pitch))))
        image = window.copy()
        image.paste(page.crop((0, max(0, end - view), width, end)), (0, round(1.6 * pitch)))
        return on_desktop(image, plan)

    return frame


def screen_recording(plan: Plan, rng: Random, browser: Browser) -> Picture:
    return web_app(plan, rng, browser) if plan.style.layout == "web_app" else scrolling_text(plan, rng)
