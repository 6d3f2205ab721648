"""What a user would glue together in frameaudit's place, each tool on one thread.

The arguments are a film and the folder that whisper_base.py wrote. It prints what it read and heard.
"""

import sys

import av
import cv2
import scenedetect
from faster_whisper import WhisperModel
from rapidocr import RapidOCR

SIDE = 640
SECONDS_BETWEEN_READINGS = 0.5


def read(film: str) -> None:
    # With its default of "min", RapidOCR would enlarge each frame again.
    ocr = RapidOCR(params={"Det.limit_type": "max", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
    due = 0.0
    with av.open(film) as container:
        for frame in container.decode(video=0):
            if frame.time < due:
                continue
            due = frame.time - frame.time % SECONDS_BETWEEN_READINGS + SECONDS_BETWEEN_READINGS
            scale = min(1.0, SIDE / max(frame.width, frame.height))
            small = frame.to_ndarray(
                width=round(frame.width * scale), height=round(frame.height * scale), format="bgr24"
            )
            print(frame.time, getattr(ocr(small), "txts", None))


def listen(film: str, whisper: str) -> None:
    with av.open(film) as container:
        if not container.streams.audio:
            return
    model = WhisperModel(whisper, compute_type="int8", cpu_threads=1)
    segments, _ = model.transcribe(film, word_timestamps=True, vad_filter=True)
    for segment in segments:
        print(segment.start, segment.text)


def main(film: str, whisper: str) -> None:
    cv2.setNumThreads(1)
    read(film)
    listen(film, whisper)
    print(len(scenedetect.detect(film, scenedetect.AdaptiveDetector())), "scenes")


if __name__ == "__main__":
    main(*sys.argv[1:])
