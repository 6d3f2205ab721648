"""Draws a plan's frames, burns in its captions and encodes the film."""

import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path
from random import Random

from browser_sheet import Browser
from captions_browser import with_browser_captions
from captions_drawtext import drawtext_filter
from captions_libass import libass_filter
from film_plan import Plan
from film_style import Style
from picture_track import picture_of
from sound_track import write_sound

BURNERS = {"libass": libass_filter, "drawtext": drawtext_filter}


def codec_options(style: Style) -> list[str]:
    level = style.compression
    video = {
        "h264": f"libx264 -preset {'superfast' if level == 2 else 'ultrafast'} -crf {21 + 3 * level}",
        "hevc": f"libx265 -preset ultrafast -crf {22 + 3 * level} -x265-params pools=none:log-level=error",
        "vp9": f"libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 0 -crf {28 + 4 * level}",
        "vp8": f"libvpx -deadline realtime -cpu-used -12 -b:v 3M -qmax 36 -crf {10 + 6 * level}",
        "mpeg4": f"mpeg4 -q:v {3 + level}",
    }
    audio = {"webm": "libopus -compression_level 2", "avi": "libmp3lame -compression_level 9 -ar 44100"}
    sound = audio.get(style.container, "aac -aac_coder fast -ar 44100")
    return f"-c:v {video[style.codec]} -threads 1 -c:a {sound} -b:a 96k -ac {style.channels}".split()


def encode(plan: Plan, rng: Random, browser: Browser, film: Path) -> None:
    style = plan.style
    renderer = style.captions.renderer if style.captions else None
    picture = picture_of(plan, rng, browser)
    if renderer == "browser":
        picture = with_browser_captions(picture, plan.captions, style, browser)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_sound(plan, rng, folder / "sound.wav")
        filters = ["format=yuv420p"]
        if renderer in BURNERS:
            filters.append(BURNERS[renderer](plan.captions, style, folder))
        frames = f"-f rawvideo -pix_fmt rgb24 -s {style.width}x{style.height} -r {style.frame_rate} -i -"
        command = f"ffmpeg -v error -y -filter_threads 1 {frames} -i sound.wav -sws_flags fast_bilinear".split()
        command += ["-vf", ",".join(filters), *codec_options(style), str(film.resolve())]
        rate = Fraction(style.frame_rate)
        with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=folder, pipesize=1 << 20) as ffmpeg:
            assert ffmpeg.stdin is not None
            for number in range(round((plan.picture_ends or plan.seconds) * rate)):
                ffmpeg.stdin.write(picture(float(number / rate)).tobytes())
        if ffmpeg.returncode:
            raise SystemExit(f"ffmpeg could not encode {film}")
