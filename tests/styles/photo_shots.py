"""Photos that stand still, pan or zoom."""

from pathlib import Path
from random import Random

from film_plan import Picture, Plan, Scene
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

PHOTOS = Path(__file__).resolve().parent.parent / "photos"
TRAVEL = 1.2  # a moving shot's largest zoom


def framed(scene: Scene, plan: Plan, size: tuple[int, int]) -> Image.Image:
    photo = Image.open(PHOTOS / f"{scene.sentence.photo}.jpg").convert("RGB")
    photo = ImageOps.crop(photo, round(photo.height * (1 - 1 / scene.zoom) / 2))
    if scene.source_lines:
        photo = photo.resize((scene.source_lines * photo.width // photo.height, scene.source_lines))
    if scene.is_stretched:
        photo = ImageOps.fit(photo, (size[1], size[0])).resize(size)
    if scene.mirrored:
        photo = ImageOps.mirror(photo)
    if plan.style.captions and plan.style.captions.decoration == "shadow":
        photo = ImageEnhance.Brightness(photo).enhance(0.65)  # a shadow alone does not hold against white clouds
    if plan.style.layout == "filled":
        return ImageOps.fit(photo, size)
    ground = ImageOps.fit(photo, (size[0] // 8, size[1] // 8)).filter(ImageFilter.GaussianBlur(3)).resize(size)
    fitted = ImageOps.contain(photo, size)
    ground.paste(fitted, ((size[0] - fitted.width) // 2, (size[1] - fitted.height) // 2))
    return ground


def photo_shot(scene: Scene, plan: Plan, rng: Random) -> Picture:
    size = (plan.style.width, plan.style.height)
    rng = rng if scene.motion_seed is None else Random(scene.motion_seed)
    motion = rng.choice(("still", "pan", "zoom")) if plan.style.motion == "mixed" else plan.style.motion
    if motion == "still":
        still = framed(scene, plan, size)
        return lambda _: still
    source = framed(scene, plan, (round(size[0] * TRAVEL), round(size[1] * TRAVEL)))
    backwards = rng.random() < 0.5

    def frame(time: float) -> Image.Image:
        progress = min(1.0, max(0.0, (time - scene.start + 0.3) / (scene.end - scene.start + 0.6)))
        progress = 1 - progress if backwards else progress
        zoom, across = (TRAVEL - 0.02, progress) if motion == "pan" else (1.001 + (TRAVEL - 1) * progress, 0.5)
        width, height = source.width / zoom, source.height / zoom
        left, top = (source.width - width) * across * 0.999, (source.height - height) * 0.3
        return source.resize(size, Image.Resampling.BILINEAR, (left, top, left + width, top + height))

    return frame
