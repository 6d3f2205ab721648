"""One headless Chromium for the whole run, which draws many pictures in each screenshot."""

import io
import os
import tempfile
from contextlib import ExitStack
from functools import cached_property

from PIL import Image
from playwright.sync_api import Page, sync_playwright

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --disable-lcd-text"
).split()
# Everything is sized in rem, so that the slides of a template shrink together until the fullest one fits.
SHRINK_TO_FIT = """() => {
  const root = document.documentElement;
  const overflows = box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
  const boxes = [...document.querySelectorAll('.fit:not(.unfitted)')];
  let size = parseFloat(getComputedStyle(root).fontSize);
  while (size > 8 && boxes.some(overflows)) root.style.fontSize = `${size -= 0.5}px`;
}"""


class Browser(ExitStack):
    @cached_property
    def page(self) -> Page:
        profile = self.enter_context(tempfile.TemporaryDirectory())
        chromium = self.enter_context(sync_playwright()).chromium
        context = chromium.launch_persistent_context(
            profile, executable_path="/usr/bin/chromium", args=FLAGS, chromium_sandbox=os.geteuid() != 0, timeout=0
        )
        self.callback(context.close)
        context.set_default_timeout(180_000)
        return context.pages[0]

    def draw(self, cells: list[str], css: str, width: int, height: int) -> list[Image.Image]:
        """One RGBA picture for each piece of HTML."""
        frame = f"section{{position:relative;overflow:hidden;width:{width}px;height:{height}px}}"
        body = "".join(f"<section>{cell}</section>" for cell in cells)
        self.page.set_viewport_size({"width": width, "height": height * len(cells)})
        self.page.set_content(f"<!doctype html><style>*{{margin:0;box-sizing:border-box}}{frame}{css}</style>{body}")
        self.page.evaluate(SHRINK_TO_FIT)
        sheet = Image.open(io.BytesIO(self.page.screenshot(omit_background=True))).convert("RGBA")
        return [sheet.crop((0, row * height, width, (row + 1) * height)) for row in range(len(cells))]
